//! A gate, lanterns and maples, which stay on the terrain as its settings change.

use super::trees::{beam, maple};
use crate::figure::turn;
use bunraku::{STEP, anim::ground::Flat, math::vec3, prelude::*};
use bunraku_characters::{Solid, Solids};
use bunraku_landscape::{ContactShadow, Terrain};
use std::sync::Arc;

/// From the gate's middle to each post.
const GATE_REACH: f32 = 1.9;

const STONE: Vec3 = vec3(0.24, 0.24, 0.22);
const VERMILION: Vec3 = vec3(0.62, 0.07, 0.03);
const LACQUER: Vec3 = vec3(0.03, 0.03, 0.035);
const FLAME: Vec3 = vec3(1.0, 0.46, 0.15);
const FLAME_HEIGHT: f32 = 1.12;
const FLAME_INTENSITY: f32 = 11.0;

/// Its origin lies on the terrain.
struct Planted;

/// The light of a lantern.
struct Flame;

/// Where the parts stand.
pub(crate) struct Plan {
    pub gate: Vec3,
    pub lanterns: [Vec3; 3],
    /// Each one's place, turn and size.
    pub maples: [(Vec3, f32, f32); 3],
}

pub(crate) fn build(game: &mut Context, plan: &Plan) -> Result<()> {
    let matte = Material::default().with_roughness(0.9);
    let model = |name, mesh: MeshData, material: &Material| -> Result<_> {
        Ok(Arc::new(Model::from_mesh(name, mesh.build_with_levels(Vec::new())?, material.clone())))
    };
    let mut plant = |model: &Arc<Model>, place: Transform, shadow| {
        game.world.spawn((
            place,
            ModelInstance::new(model.clone()),
            ContactShadow::new(shadow),
            Planted,
        ))
    };

    plant(&model("gate", gate(), &matte)?, Transform::from_translation(plan.gate), 0.0);
    // A little light of its own stands for the moon that shines through the leaves.
    let foliage = matte.clone().with_double_sided(true).with_emissive(vec3(0.012, 0.001, 0.0));
    let tree = Arc::new(Model::from_mesh("maple", maple(4)?, foliage));
    let lamp = model("lantern", lantern(), &matte)?;
    for (at, yaw, size) in plan.maples {
        let place = Transform::from_translation(at).with_rotation(turn(Vec3::Y, yaw));
        plant(&tree, place.with_scale(Vec3::splat(size)), 1.3);
    }
    let paper = Material::colored(FLAME * 4.0).with_unlit(true);
    let paper = model("paper", MeshData::cuboid(vec3(0.24, 0.26, 0.24)), &paper)?;
    for lantern in plan.lanterns.map(|at| plant(&lamp, Transform::from_translation(at), 0.9)) {
        let mut light = PointLight::new(FLAME, FLAME_INTENSITY).with_range(9.0);
        light.radius = 0.5;
        let body = ModelInstance::new(paper.clone()).without_shadow();
        game.world.spawn((
            Transform::from_xyz(0.0, FLAME_HEIGHT, 0.0),
            Parent::new(lantern),
            body,
            light,
            Flame,
        ));
    }

    // So tall that they stand in the way on any terrain.
    let posts = [-GATE_REACH, GATE_REACH].map(|x| plan.gate + Vec3::X * x);
    let places = posts.into_iter().chain(plan.lanterns).chain(plan.maples.map(|it| it.0));
    let pillars = places.map(|at| Solid::cylinder(0.25, 200.0).at(at.with_y(-100.0)));
    game.obstacles = Arc::new(Solids::new(Flat(0.0), pillars)?);
    tend(game)
}

pub(crate) fn tend(game: &mut Context) -> Result<()> {
    let terrain = Terrain::of(game)?;
    for place in game.world.query_mut::<&mut Transform>().with::<&Planted>() {
        place.translation.y = terrain.height(place.translation.x, place.translation.z);
    }
    flicker(game)
}

pub(crate) fn flicker(game: &mut Context) -> Result<()> {
    let mut time = game.clocks.steps() as f32 * STEP;
    for light in game.world.query_mut::<&mut PointLight>().with::<&Flame>() {
        let flicker = libm::sinf(9.0 * time) * libm::sinf(5.3 * time + 1.0);
        light.intensity = FLAME_INTENSITY * (1.0 + 0.12 * flicker);
        time += 1.7;
    }
    Ok(())
}

fn gate() -> MeshData {
    let mut mesh = MeshData::default();
    for x in [-GATE_REACH, GATE_REACH] {
        beam(
            &mut mesh,
            VERMILION,
            10,
            &[(vec3(x, 0.0, 0.0), 0.2), (vec3(0.92 * x, 4.3, 0.0), 0.16)],
        );
        beam(&mut mesh, LACQUER, 10, &[(vec3(x, -1.5, 0.0), 0.25), (vec3(x, 0.55, 0.0), 0.24)]);
    }
    beam(&mut mesh, VERMILION, 4, &[(vec3(-2.5, 3.35, 0.0), 0.16), (vec3(2.5, 3.35, 0.0), 0.16)]);
    beam(&mut mesh, VERMILION, 4, &[(Vec3::Y * 3.4, 0.16), (Vec3::Y * 4.2, 0.16)]);
    for (color, reach, height, radius) in [(VERMILION, 2.7, 4.25, 0.19), (LACQUER, 3.05, 4.5, 0.21)]
    {
        let curved = |step: i8| {
            let x = f32::from(step) / 5.0 * reach;
            (vec3(x, height + 0.011 * x * x * x.abs(), 0.0), radius)
        };
        beam(&mut mesh, color, 4, &(-5..=5).map(curved).collect::<Vec<_>>());
    }
    mesh
}

fn lantern() -> MeshData {
    let mut mesh = MeshData::default();
    let mut turned = |sides, at: Vec3, outline: &[(f32, f32)]| {
        let rings: Vec<_> = outline.iter().map(|(y, radius)| (at.with_y(*y), *radius)).collect();
        beam(&mut mesh, STONE, sides, &rings);
    };
    let foot = [(-0.5, 0.36), (0.14, 0.34), (0.22, 0.15), (0.8, 0.12), (0.92, 0.32), (0.99, 0.32)];
    let roof = [(1.25, 0.44), (1.3, 0.46), (1.37, 0.24), (1.5, 0.06), (1.57, 0.09), (1.68, 0.01)];
    turned(6, Vec3::ZERO, &foot);
    turned(6, Vec3::ZERO, &roof);
    for (x, z) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
        turned(4, vec3(x, 0.0, z) * 0.14, &[(0.99, 0.05), (1.25, 0.05)]);
    }
    mesh
}
