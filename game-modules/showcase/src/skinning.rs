//! Two pairs of columns that show what the skinning method and the number of influences change.

use crate::{
    figure::turn,
    stage::{Backdrop, spawn_camera},
};
use bunraku::{
    anim::{ClipBuilder, Influences, Interpolation, SkeletonBuilder},
    assets::ModelBuilder,
    math::Affine3A,
    prelude::*,
};
use std::f32::consts::TAU;

const HEIGHT: f32 = 2.0;
const RADIUS: f32 = 0.2;
const RINGS: u32 = 96;
const STRIPES: u32 = 8;
/// Each stripe has its own vertices, so that its edges are crisp.
const COLUMNS_PER_STRIPE: u32 = 6;
const CLIP_SECONDS: f32 = 4.0;
const KEYS: u16 = 48;

const IVORY: Vec3 = Vec3::new(0.8, 0.75, 0.62);
const VERMILION: Vec3 = Vec3::new(0.7, 0.07, 0.03);
const INDIGO: Vec3 = Vec3::new(0.04, 0.09, 0.42);

/// A column of joints that all lie on its axis.
#[derive(Clone, Copy)]
struct Rig {
    joints: usize,
    /// The heaviest this many weights of a vertex are kept.
    influences: usize,
    /// A joint's weight, before normalising, at a height from 0 to 1.
    weight: fn(joint: usize, height: f32) -> f32,
    /// A joint's motion at a phase of the loop, in radians.
    motion: fn(joint: usize, phase: f32) -> Transform,
}

/// The upper of two joints turns by nearly half a turn each way.
const TWIST: Rig = Rig {
    joints: 2,
    influences: 2,
    weight: |joint, height| {
        let t = ((height - 0.25) / 0.5).clamp(0.0, 1.0);
        let upper = t * t * (3.0 - 2.0 * t);
        if joint == 1 { upper } else { 1.0 - upper }
    },
    motion: |joint, phase| {
        Transform::from_rotation(turn(Vec3::Y, joint as f32 * 2.95 * libm::cosf(phase)))
    },
};

/// Each of 14 joints sways sideways, and a wide bell of weights smooths them into one curve.
const SWAY: Rig = Rig {
    joints: 14,
    influences: 14,
    weight: |joint, height| libm::expf(-30.0 * (height - joint as f32 / 13.0).powi(2)) + 1e-4,
    motion: |joint, phase| {
        let height = joint as f32 / 13.0;
        Transform::from_xyz(0.4 * height * libm::sinf(9.0 * height - phase), 0.0, 0.0)
    },
};

pub(crate) fn scene() -> Scene {
    let about =
        "From the left: linear and dual-quaternion skinning on a twist, then 4 and 14 influences";
    Scene::new("skinning", about, |app| {
        app.add_module(Backdrop)?.on_start(spawn);
        Ok(())
    })
}

fn spawn(game: &mut Context) -> Result<()> {
    for (x, rig, method, color) in [
        (-1.95, TWIST, SkinningMethod::Linear, VERMILION),
        (-1.15, TWIST, SkinningMethod::DualQuaternion, INDIGO),
        (0.4, Rig { influences: 4, ..SWAY }, SkinningMethod::Linear, VERMILION),
        (1.6, SWAY, SkinningMethod::Linear, INDIGO),
    ] {
        let column = column(rig, color)?;
        let player = ClipPlayer::new(&column, "loop")?;
        game.world.spawn((
            Transform::from_xyz(x, 0.0, 0.0),
            ModelInstance::new(column).with_skinning(method),
            player,
        ));
    }
    spawn_camera(game, OrbitCamera::new(Vec3::Y * 0.95, 5.6).with_angles(0.0, 0.18));
    Ok(())
}

fn column(rig: Rig, color: Vec3) -> Result<Model> {
    let (mut skeleton, mut clip) = (SkeletonBuilder::new(), ClipBuilder::new("loop"));
    let phases: Vec<_> = (0..=KEYS).map(|key| f32::from(key) / f32::from(KEYS)).collect();
    let times: Vec<_> = phases.iter().map(|phase| phase * CLIP_SECONDS).collect();
    for joint in 0..rig.joints {
        skeleton.joint(format!("joint {joint}"), None, Transform::IDENTITY);
        let keys = phases.iter().map(|phase| (rig.motion)(joint, phase * TAU));
        let (translations, rotations) = keys.map(|key| (key.translation, key.rotation)).unzip();
        clip.translation(joint, Interpolation::Linear, times.clone(), translations).rotation(
            joint,
            Interpolation::Linear,
            times.clone(),
            rotations,
        );
    }
    let skeleton = skeleton.build()?;
    let clip = clip.build(&skeleton)?;

    let mut model = ModelBuilder::new("column", skeleton);
    let mesh = model.mesh(surface(rig, color).build()?);
    let material = model.material(Material::default().with_roughness(0.35));
    let skin =
        model.skin(&(0..rig.joints).map(|joint| (joint, Affine3A::IDENTITY)).collect::<Vec<_>>());
    model.skinned_part("column", 0, skin, mesh, material);
    model.clip(clip);
    Ok(model.build()?)
}

/// A striped cylinder with a domed top.
fn surface(rig: Rig, color: Vec3) -> MeshData {
    let (mut mesh, mut influences) = (MeshData::default(), Influences::new());
    for (stripe, column) in
        (0..STRIPES).flat_map(|stripe| (0..=COLUMNS_PER_STRIPE).map(move |column| (stripe, column)))
    {
        let around = (stripe * COLUMNS_PER_STRIPE + column) % (STRIPES * COLUMNS_PER_STRIPE);
        let (sine, cosine) =
            libm::sincosf(TAU * around as f32 / (STRIPES * COLUMNS_PER_STRIPE) as f32);
        for ring in 0..=RINGS {
            let (height, slope) = profile(ring as f32 / RINGS as f32);
            let (rise, reach) = libm::sincosf(slope);
            let normal = Vec3::new(sine * reach.max(0.0), rise, cosine * reach.max(0.0));
            if ring > 0 && column > 0 {
                let here = mesh.positions.len() as u32;
                let before = here - (RINGS + 1);
                mesh.indices.extend([before - 1, here - 1, here, before - 1, here, before]);
            }
            mesh.positions.push(Vec3::Y * height + normal * RADIUS);
            mesh.normals.push(normal);
            mesh.colors.push(if stripe % 2 == 0 { color } else { IVORY }.extend(1.0));
            influences.push_vertex(heaviest_weights(rig, height / HEIGHT));
        }
    }
    mesh.influences = Some(influences);
    mesh
}

/// The height on the axis and the normal's elevation, at a fraction of the way to the top.
fn profile(along: f32) -> (f32, f32) {
    const SHAFT_SHARE: f32 = 0.875;
    let dome = (along - SHAFT_SHARE).max(0.0) / (1.0 - SHAFT_SHARE);
    ((along / SHAFT_SHARE).min(1.0) * (HEIGHT - RADIUS), dome * TAU / 4.0)
}

fn heaviest_weights(rig: Rig, height: f32) -> Vec<(u16, f32)> {
    let mut weights: Vec<_> =
        (0..rig.joints).map(|joint| (joint as u16, (rig.weight)(joint, height))).collect();
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    weights.truncate(rig.influences);
    weights
}
