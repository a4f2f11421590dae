//! The sun's shadows against geometry.

use super::Picture;
use crate::studio::{Ray, Studio, matte, shape};
use bunraku::{
    anim::{Influences, MorphDelta, MorphTarget, SkeletonBuilder},
    assets::ModelBuilder,
    math::{Affine3A, DVec3},
    prelude::*,
};

const SUN: Vec3 = Vec3::new(0.6, 1.0, 0.35);

#[derive(Clone, Copy)]
pub(super) struct Block {
    pub(super) center: Vec3,
    pub(super) size: Vec3,
}

impl Block {
    /// Whether the ray meets the block once that has grown by `margin` on each side.
    pub(super) fn stops(&self, ray: &Ray, margin: f64) -> bool {
        let half = self.size.as_dvec3() / 2.0 + margin;
        let [a, b] =
            [-half, half].map(|side| (self.center.as_dvec3() + side - ray.origin) / ray.direction);
        half.min_element() > 0.0 && a.min(b).max_element().max(0.0) < a.max(b).min_element()
    }
}

fn floor(studio: &mut Studio) {
    studio.add(shape(MeshData::plane(400.0), matte(0.8)), Vec3::ZERO);
    studio.sun(SUN, 3.0);
}

/// Traces the floor's pixels, and returns how many are in each block's shadow. The soft edge, whose
/// width follows the distance, is not judged.
fn assert_traced(studio: &mut Studio, blocks: &[Block]) -> Vec<usize> {
    studio.clear();
    floor(studio);
    let open = studio.capture();
    for block in blocks {
        studio.add(shape(MeshData::cuboid(block.size), matte(0.5)), block.center);
    }
    let (picture, mut shaded) = (studio.capture(), vec![0; blocks.len()]);
    for (place, ray) in picture.places().map(|place| (place, studio.ray(place))) {
        if ray.direction.y >= 0.0 || blocks.iter().any(|block| block.stops(&ray, 0.05)) {
            continue;
        }
        let to_sun = Ray { origin: ray.on_floor(), direction: SUN.as_dvec3() };
        let edge = 0.03 * ray.origin.distance(to_sun.origin);
        if let Some(block) = blocks.iter().position(|block| block.stops(&to_sun, -edge)) {
            picture.assert_radiance(place, DVec3::ZERO);
            shaded[block] += 1;
        } else if !blocks.iter().any(|block| block.stops(&to_sun, edge)) {
            picture.assert_radiance(place, open.radiance(place));
        }
    }
    shaded
}

#[test]
fn shadows_fall_where_rays_say_in_every_cascade_and_from_casters_out_of_view() {
    Studio::open([192, 128], |studio| {
        studio.set("shadows.size=1024");
        studio.look(Vec3::new(0.0, 1.6, 0.0), Vec3::new(0.0, 0.0, -4.5));
        let over = |x: f32, z: f32, height: f32, size: f32| Block {
            center: Vec3::new(x, 0.0, z) + SUN * height,
            size: Vec3::splat(size),
        };
        let blocks = [
            over(-0.7, -2.3, 0.4, 0.4),
            over(1.0, -5.0, 0.8, 1.0),
            over(-3.5, -12.0, 1.5, 2.5),
            over(2.0, -30.0, 6.0, 8.0),
            over(-1.0, -4.0, 300.0, 0.9),
        ];
        let shaded = assert_traced(studio, &blocks);
        assert!(shaded.iter().all(|pixels| *pixels >= 5), "{shaded:?}");
    });
}

#[test]
fn lit_surfaces_do_not_shadow_themselves() {
    Studio::open([96, 64], |studio| {
        studio.add(shape(MeshData::plane(400.0), matte(0.8)), Vec3::ZERO);
        studio.look(Vec3::new(0.0, 1.7, 5.0), Vec3::ZERO);
        for (elevation, filter) in
            [(0.12f32, "wide"), (0.12, "narrow"), (0.6, "wide"), (1.57, "wide")]
        {
            studio.set(&format!("shadows.filter={filter} sun.elevation={elevation}"));
            studio.set(&format!("sun.intensity={}", 2.0 / elevation.sin()));
            let [with, without] = with_and_without_shadows(studio);
            assert_eq!(with.pixels_unlike(&without, 2), 0, "elevation {elevation}, {filter}");
        }

        studio.clear();
        studio.add(shape(MeshData::sphere(1.5), matte(0.8)), Vec3::ZERO);
        studio.sun(SUN, 3.0);
        let [with, without] = with_and_without_shadows(studio);
        let lit: Vec<_> = with.places().filter(|place| without.radiance(*place).x > 0.2).collect();
        assert!(lit.len() > 300);
        lit.into_iter().for_each(|place| with.assert_radiance(place, without.radiance(place)));
    });
}

fn with_and_without_shadows(studio: &mut Studio) -> [Picture; 2] {
    ["shadows.cascades=4", "shadows.cascades=0"].map(|setting| {
        studio.set(setting);
        studio.capture()
    })
}

#[test]
fn shadows_stand_still_while_the_camera_moves() {
    Studio::open([64, 64], |studio| {
        studio.set("shadows.cascades=1 shadows.size=128 shadows.far=20");
        floor(studio);
        studio.add(shape(MeshData::cuboid(Vec3::splat(1.1)), matte(0.5)), Vec3::new(1.0, 2.0, 0.5));
        // A pixel is an eighth of a metre, and no whole number of texels.
        let mut shifted = |pixels: u32| {
            studio.look_down(Vec3::new(pixels as f32 / 8.0, 5.0, 0.0), 8.0);
            studio.capture()
        };
        let first = shifted(0);
        let is_soft = |place: &[u32; 2]| (0.1..0.4).contains(&first.radiance(*place).x);
        assert!(first.radiance([30, 30]).x < 0.05 && first.places().filter(is_soft).count() > 30);
        for pixels in 1..6 {
            let moved = shifted(pixels);
            for [x, y] in moved.places().filter(|[x, _]| x + pixels < 64) {
                moved.assert_radiance([x, y], first.radiance([x + pixels, y]));
            }
        }
    });
}

/// A cube that its joint and its morph target can each carry away.
fn traveller(morph: Vec3) -> Model {
    let mut skeleton = SkeletonBuilder::new();
    let joint = skeleton.joint("root", None, Transform::IDENTITY);
    skeleton.morph_weights(&[0.0]);
    let (mut cube, mut influences) = (MeshData::cuboid(Vec3::ONE), Influences::new());
    let vertices = 0..cube.positions.len() as u32;
    vertices.clone().for_each(|_| assert!(influences.push_vertex([(0, 1.0)])));
    let delta =
        |vertex| MorphDelta { vertex, position: morph, normal: Vec3::ZERO, tangent: Vec3::ZERO };
    cube.influences = Some(influences);
    cube.morph_targets =
        vec![MorphTarget { name: "away".into(), deltas: vertices.map(delta).collect() }];

    let mut model = ModelBuilder::new("traveller", skeleton.build().unwrap());
    let (skin, mesh) =
        (model.skin(&[(joint, Affine3A::IDENTITY)]), model.mesh(cube.build().unwrap()));
    let material = model.material(matte(0.5));
    model.skinned_part("cube", joint, skin, mesh, material);
    model.build().unwrap()
}

#[test]
fn a_pose_or_a_morph_far_from_the_bind_pose_keeps_body_and_shadow() {
    let (place, journey) = (Vec3::new(0.5, 1.5, 0.0), Vec3::new(256.0, 0.0, -128.0));
    Studio::open([96, 64], |studio| {
        floor(studio);
        studio.look(Vec3::new(-1.0, 3.0, 5.0), Vec3::Y * 0.5);
        let empty = studio.capture();
        let still = studio.add(shape(MeshData::cuboid(Vec3::ONE), matte(0.5)), place);
        let expected = studio.capture();
        studio.change(still, |cube| cube.set_casts_shadows(false));
        assert!(studio.capture().pixels_unlike(&expected, 20) > 50);
        studio.world().despawn(still).unwrap();

        let cube = studio.add(traveller(journey), place - journey);
        studio.capture().assert_like(&empty, "the bind pose");
        for method in [SkinningMethod::Linear, SkinningMethod::DualQuaternion] {
            for (by_joint, by_morph) in [(1.0, 0.0), (0.0, 1.0), (2.0, -1.0)] {
                studio.change(cube, |cube| {
                    cube.set_skinning(method);
                    cube.pose_mut().set_joint(0, Transform::from_translation(journey * by_joint));
                    cube.pose_mut().morph_weights_mut()[0] = by_morph;
                });
                studio
                    .capture()
                    .assert_like(&expected, &format!("{method:?} {by_joint} {by_morph}"));
            }
        }
    });
}

#[test]
fn the_back_of_a_surface_casts_a_shadow_only_if_it_is_double_sided() {
    Studio::open([32, 32], |studio| {
        let mut floor_under = |turn: f32, double_sided| {
            studio.clear();
            studio.set("shadows.cascades=1 shadows.far=10");
            floor(studio);
            studio.look_down(Vec3::Y * 2.0, 2.0);
            let card = shape(MeshData::plane(1.0), matte(0.5).with_double_sided(double_sided));
            let card = studio.add(card, Vec3::ZERO);
            let place =
                Transform::from_translation(SUN * 3.0).with_rotation(Quat::from_rotation_x(turn));
            studio.world().insert_one(card, place).unwrap();
            studio.capture()
        };
        let half_turn = std::f32::consts::PI;
        floor_under(0.0, false).assert_radiance([16, 16], DVec3::ZERO);
        floor_under(half_turn, true).assert_radiance([16, 16], DVec3::ZERO);
        let open = floor_under(half_turn, false);
        studio.clear();
        floor(studio);
        studio.look_down(Vec3::Y * 2.0, 2.0);
        open.assert_like(&studio.capture(), "lit from behind");
    });
}
