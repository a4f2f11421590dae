//! Transparency, masks, mirrors, hidden parts and levels of detail.

use super::Picture;
use crate::studio::{FIGURE, Studio, matte, shape, unlit};
use bunraku::{
    anim::SkeletonBuilder,
    assets::{AlphaMode, Image, ModelBuilder, TextureMap},
    math::DVec3,
    prelude::*,
};
use std::sync::Arc;

#[test]
fn transparent_layers_blend_in_depth_order_from_both_sides() {
    // By height, in an order that is neither side's.
    let layers =
        [(0.0, Vec3::Y, 0.25), (1.0, Vec3::X, 0.5), (-1.0, Vec3::Z, 0.75), (2.0, Vec3::Y, 0.25)];
    Studio::open([16, 16], |studio| {
        studio.set("sky.color=0.2,0.2,0.2");
        let pane = |color: Vec3, alpha| {
            let mut glass = unlit(color).with_alpha_mode(AlphaMode::Blend).with_double_sided(true);
            glass.base_color.w = alpha;
            shape(MeshData::plane(4.0), glass)
        };
        // The green panes share a model, so sorting by material or by batch is not enough.
        let green = pane(Vec3::Y, 0.25);
        for (height, color, alpha) in layers {
            let model = if color == Vec3::Y { green.clone() } else { pane(color, alpha) };
            studio.add(model, Vec3::Y * height);
        }
        for side in [1.0f32, -1.0] {
            let mut far_to_near = layers;
            far_to_near.sort_by(|a, b| (a.0 * side).total_cmp(&(b.0 * side)));
            let over =
                |behind: Vec3, (_, color, alpha): (f32, Vec3, f32)| behind.lerp(color, alpha);
            let expected = far_to_near.into_iter().fold(Vec3::splat(0.2), over);
            studio.look(Vec3::new(0.0, 6.0 * side, 0.5), Vec3::ZERO);
            studio.capture().assert_radiance([8, 8], expected.as_dvec3());
        }

        studio.add(
            shape(MeshData::cuboid(Vec3::new(4.0, 0.1, 4.0)), unlit(Vec3::ONE)),
            Vec3::Y * -0.5,
        );
        studio.capture().assert_radiance([8, 8], DVec3::new(0.25, 0.25, 1.0));
    });
}

#[test]
fn an_alpha_mask_cuts_the_surface_and_its_shadow() {
    let texels = [[255, 0, 0, 255], [0, 255, 0, 100], [0, 0, 255, 0], [255, 255, 255, 160]];
    let mut map = TextureMap::new(Arc::new(Image::new(2, 2, texels.concat()).unwrap()));
    (map.sampling.nearest_mag, map.sampling.nearest_min) = (true, true);
    let mut stencil = unlit(Vec3::ONE).with_alpha_mode(AlphaMode::Mask { cutoff: 0.5 });
    stencil.base_color_map = Some(map);
    Studio::open([64, 32], |studio| {
        studio.add(shape(MeshData::plane(4.0), stencil), Vec3::new(2.0, 4.0, 0.0));
        studio.add(shape(MeshData::plane(40.0), matte(0.8)), Vec3::ZERO);
        studio.sun(Vec3::new(1.0, 1.0, 0.0), 3.0);
        studio.look_down(Vec3::Y * 6.0, 5.0);
        for prepass in [false, true] {
            studio.set(&format!("meshes.depth_prepass={prepass}"));
            let picture = studio.capture();
            let floor = picture.radiance([1, 1]);
            assert!(floor.x > 0.4);
            // The shadow is on the left half, and the stencil on the right.
            let upper = [DVec3::ZERO, floor, DVec3::X, floor];
            let lower = [floor, DVec3::ZERO, floor, DVec3::ONE];
            for (x, (upper, lower)) in
                [13, 26, 38, 51].into_iter().zip(upper.into_iter().zip(lower))
            {
                picture.assert_radiance([x, 10], upper);
                picture.assert_radiance([x, 22], lower);
            }
        }
    });
}

fn flipped(picture: &Picture) -> Picture {
    let (width, height) = (picture.0.width(), picture.0.height());
    let texel = |[x, y]: [u32; 2]| picture.bytes([width - 1 - x, y]).into_iter().chain([255]);
    Picture(Image::new(width, height, picture.places().flat_map(texel).collect()).unwrap())
}

#[test]
fn a_mirrored_instance_or_bone_is_the_mirror_image() {
    let mirror = Transform::IDENTITY.with_scale(Vec3::new(-1.0, 1.0, 1.0));
    Studio::open([96, 96], |studio| {
        studio.set("shadows.cascades=0 meshes.lod_error=0 sky.color=0.1,0.1,0.1");
        studio.look(Vec3::new(0.0, 1.6, 2.8), Vec3::Y * 0.9);
        let mut slanted = MeshData::cuboid(Vec3::ONE);
        slanted.positions.iter_mut().for_each(|it| *it += Vec3::new(0.6 + 0.3 * it.y, 0.5, 0.0));
        for model in [FIGURE.clone(), shape(slanted, matte(0.7))] {
            studio.clear();
            let entity = studio.add(model, Vec3::ZERO);
            studio.change(entity, |it| {
                // What a mirrored bone falls back to.
                it.set_skinning(SkinningMethod::Linear);
                if !it.model().clips().is_empty() {
                    it.sample("run", 0.2).unwrap();
                }
            });
            studio.sun(Vec3::new(1.0, 1.0, 1.0), 3.0);
            let expected = flipped(&studio.capture());

            studio.sun(Vec3::new(-1.0, 1.0, 1.0), 3.0);
            studio.world().insert_one(entity, mirror).unwrap();
            studio.capture().assert_like(&expected, "a mirrored instance");

            studio.world().insert_one(entity, Transform::IDENTITY).unwrap();
            studio.change(entity, |it| it.pose_mut().set_joint(0, mirror));
            studio.capture().assert_like(&expected, "a mirrored root bone");
        }
    });
}

#[test]
fn a_hidden_part_and_its_shadow_go_from_one_instance_only() {
    let pair = |names: &[&str]| {
        let mut skeleton = SkeletonBuilder::new();
        skeleton.joint("sword", None, Transform::from_xyz(0.0, 1.0, -1.0));
        skeleton.joint("shield", None, Transform::from_xyz(0.0, 1.0, 1.0));
        let skeleton = skeleton.build().unwrap();
        let mut model = ModelBuilder::new("pair", skeleton.clone());
        let mesh = model.mesh(MeshData::cuboid(Vec3::splat(0.8)).build().unwrap());
        let material = model.material(matte(0.3));
        for name in names {
            model.rigid_part(*name, skeleton.find(name).unwrap(), mesh, material);
        }
        Arc::new(model.build().unwrap())
    };
    Studio::open([64, 64], |studio| {
        studio.add(shape(MeshData::plane(40.0), matte(0.8)), Vec3::ZERO);
        studio.sun(Vec3::new(1.0, 1.0, 0.0), 3.0);
        studio.look_down(Vec3::Y * 6.0, 6.0);
        let both = pair(&["sword", "shield"]);
        studio.add(both.clone(), Vec3::X * -1.0);
        let unarmed = studio.add(pair(&["shield"]), Vec3::X * 2.0);
        let expected = studio.capture();

        studio.world().despawn(unarmed).unwrap();
        let armed = studio.add(both, Vec3::X * 2.0);
        let whole = studio.capture();
        assert!(whole.pixels_unlike(&expected, 20) > 100);
        studio.change(armed, |it| it.set_visible("sword", false).unwrap());
        assert_eq!(studio.capture().pixels_unlike(&expected, 0), 0);
        studio.change(armed, |it| it.set_visible("sword", true).unwrap());
        assert_eq!(studio.capture().pixels_unlike(&whole, 0), 0);
    });
}

#[test]
fn a_level_of_detail_has_the_full_silhouette_to_within_a_pixel() {
    /// Pictures are this many times finer than the pixel that the error is set to, so that limbs
    /// which are thinner than that pixel are still sampled.
    const FINENESS: u32 = 3;
    Studio::open([288, 288], |studio| {
        studio.set("sky.color=1,1,1 shadows.cascades=0");
        let figure = studio.add(FIGURE.clone(), Vec3::ZERO);
        studio.change(figure, |it| it.sample("run", 0.15).unwrap());
        let mut triangles = Vec::new();
        for distance in [3.0, 7.0, 14.0] {
            studio.look(Vec3::new(0.6, 0.0, 0.8) * distance + Vec3::Y, Vec3::Y * 0.9);
            let [full, coarse] = [0, FINENESS].map(|error| {
                studio.set(&format!("meshes.lod_error={error}"));
                let picture = studio.capture();
                triangles.push(studio.stats().triangles);
                picture
                    .places()
                    .filter(|place| picture.bytes(*place) != [255; 3])
                    .collect::<Vec<_>>()
            });
            for (from, to) in [(&full, &coarse), (&coarse, &full)] {
                for [x, y] in from {
                    let is_near =
                        |[u, v]: &[u32; 2]| x.abs_diff(*u).max(y.abs_diff(*v)) <= FINENESS;
                    assert!(to.iter().any(is_near), "pixel {x}, {y} strays at {distance} m");
                }
            }
        }
        assert!(triangles[5] < triangles[1] && triangles[3] < triangles[2] / 2, "{triangles:?}");
    });
}
