//! A lacquered turntable in a round room of paper screens, for a body of the usual height.

use bunraku::anim::SkeletonBuilder;
use bunraku::assets::ModelBuilder;
use bunraku::{Assets, math::vec3, prelude::*};
use std::{f32::consts::TAU, sync::Arc};

/// Metres from the middle to the screens, and from the top of the turntable down to the floor.
pub(super) const RADIUS: f32 = 9.0;
const FLOOR: f32 = -0.15;
const SIDES: usize = 72;

const SLATE: Vec3 = vec3(0.075, 0.078, 0.09);
const BLACK: Vec3 = vec3(0.012, 0.011, 0.014);
const CRIMSON: Vec3 = vec3(0.3, 0.018, 0.014);
const GOLD: Vec3 = vec3(0.75, 0.45, 0.1);
/// The radiance of the paper at its foot, and of the dark above it.
const PAPER: Vec3 = vec3(0.075, 0.125, 0.23);
const DARK: Vec3 = vec3(0.012, 0.016, 0.028);

/// A radius, a height, and the colour there.
type Ring = (f32, f32, Vec3);

#[derive(Clone)]
pub(super) struct Set {
    pub(super) room: Arc<Model>,
    pub(super) table: Arc<Model>,
}

impl Set {
    pub(super) fn new() -> Result<Self> {
        let lacquer = Material::default().with_roughness(0.55);
        let gilt = Material::default().with_metallic(0.7).with_roughness(0.4);
        let (matte, paper) =
            (Material::default().with_roughness(0.9), Material::default().with_unlit(true));
        Ok(Self {
            room: model("room", [(floor(), matte), (screens(), paper)])?,
            table: model("turntable", [(table(), lacquer), (gilding(), gilt)])?,
        })
    }

    pub(super) fn prepare(&self, assets: &Assets) {
        [&self.room, &self.table].into_iter().for_each(|it| assets.prepare(it, None));
    }
}

fn model(name: &str, parts: [(MeshData, Material); 2]) -> Result<Arc<Model>> {
    let mut skeleton = SkeletonBuilder::new();
    let joint = skeleton.joint(name, None, Transform::IDENTITY);
    let mut builder = ModelBuilder::new(name, skeleton.build()?);
    for (mesh, material) in parts {
        let mesh = builder.mesh(mesh.build_with_levels(Vec::new())?);
        let material = builder.material(material);
        builder.rigid_part(name, joint, mesh, material);
    }
    Ok(Arc::new(builder.build()?))
}

fn table() -> MeshData {
    let mut mesh = MeshData::default();
    let profile = [
        (0.0, 0.0, SLATE),
        (0.9, 0.0, SLATE),
        (0.9, 0.0, BLACK),
        (1.06, 0.0, BLACK),
        (1.06, -0.012, CRIMSON),
        (1.06, -0.085, CRIMSON),
        (1.06, -0.085, BLACK),
        (1.17, -0.095, BLACK),
        (1.19, FLOOR, BLACK),
    ];
    add_turned(&mut mesh, &profile, 0.0..1.0, SIDES);
    mesh
}

/// Rims, and marks by which the turning shows.
fn gilding() -> MeshData {
    const MARKS: usize = 24;
    let mut mesh = MeshData::default();
    let rims: [&[(f32, f32)]; 3] = [
        &[(0.894, 0.001), (0.906, 0.001)],
        &[(1.04, 0.001), (1.06, 0.001), (1.068, -0.008), (1.061, -0.02)],
        &[(1.061, -0.074), (1.072, -0.087)],
    ];
    for rim in rims {
        let profile = Vec::from_iter(rim.iter().map(|&(radius, y)| (radius, y, GOLD)));
        add_turned(&mut mesh, &profile, 0.0..1.0, SIDES);
    }
    for mark in 0..MARKS {
        let (turn, inner) = (mark as f32 / MARKS as f32, if mark % 6 == 0 { 0.925 } else { 0.975 });
        let stroke = [(inner, 0.001, GOLD), (1.02, 0.001, GOLD)];
        add_turned(&mut mesh, &stroke, turn - 0.0012..turn + 0.0012, 1);
    }
    mesh
}

fn floor() -> MeshData {
    let mut mesh = MeshData::default();
    let (near, far) = (vec3(0.085, 0.088, 0.105), vec3(0.09, 0.125, 0.2));
    let profile = [(0.0, near), (2.5, near), (5.5, 0.7 * near), (RADIUS + 0.1, far)];
    add_turned(&mut mesh, &profile.map(|(radius, it)| (radius, FLOOR, it)), 0.0..1.0, SIDES);
    mesh
}

/// Paper that is lit from behind and below, in a dark lattice, under a ceiling.
fn screens() -> MeshData {
    const BAYS: usize = 24;
    const PANES: usize = 5;
    const ROWS: usize = 10;
    const SILL: f32 = 0.12;
    const PANE: f32 = 0.62;
    // Half the width of the lattice. Thinner, it would break up in a small picture.
    const BAR: f32 = 0.022;
    let glow = |y: f32| DARK.lerp(PAPER, libm::expf(-0.2 * y * y - 0.15 * y).min(1.0));
    let wood = |y: f32| DARK.lerp(glow(y), 0.45);
    let (mut mesh, top) = (MeshData::default(), SILL + ROWS as f32 * PANE);
    let heights = || (0..=ROWS).map(|row| top - row as f32 * PANE);

    let ceiling = [(0.0, top + 6.0, DARK), (RADIUS, top + 6.0, DARK)];
    let wall = ceiling.into_iter().chain(heights().map(|y| (RADIUS, y, glow(y))));
    add_turned(&mut mesh, &Vec::from_iter(wall.rev()), 0.0..1.0, BAYS * PANES);
    let sill = [FLOOR, SILL + 0.03].map(|y| (RADIUS - 0.08, y, DARK));
    add_turned(&mut mesh, &sill, 0.0..1.0, BAYS * PANES);
    for y in heights() {
        let rail = [y - BAR, y + BAR].map(|y| (RADIUS - 0.02, y, wood(y)));
        add_turned(&mut mesh, &rail, 0.0..1.0, BAYS * PANES);
    }
    for bar in 0..BAYS * PANES {
        let (turn, is_post) = (bar as f32 / (BAYS * PANES) as f32, bar % PANES == 0);
        let ring = |y| (RADIUS - 0.04, y, if is_post { DARK } else { wood(y) });
        let half = if is_post { 0.08 } else { BAR } / (TAU * RADIUS);
        add_turned(
            &mut mesh,
            &Vec::from_iter(heights().rev().map(ring)),
            turn - half..turn + half,
            1,
        );
    }
    mesh
}

/// Sweeps a profile about +Y through a range of whole turns. Where it runs outward its faces look
/// up, and where it runs down they look outward.
fn add_turned(mesh: &mut MeshData, profile: &[Ring], turns: std::ops::Range<f32>, sides: usize) {
    for pair in profile.windows(2) {
        let (outward, rise) = (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
        if (outward, rise) == (0.0, 0.0) {
            continue;
        }
        let first = mesh.positions.len() as u32;
        for side in 0..=sides {
            let turn = turns.start + (turns.end - turns.start) * side as f32 / sides as f32;
            let (sine, cosine) = libm::sincosf(TAU * turn.rem_euclid(1.0));
            for (radius, y, color) in pair {
                mesh.positions.push(vec3(radius * sine, *y, radius * cosine));
                mesh.normals.push(vec3(-rise * sine, outward, -rise * cosine));
                mesh.colors.push(color.extend(1.0));
            }
        }
        for corner in (0..sides as u32).map(|side| first + 2 * side) {
            mesh.indices.extend([0, 1, 3, 0, 3, 2].map(|it| corner + it));
        }
    }
}
