//! Exposure, bloom and anti-aliasing.

use crate::studio::{Studio, matte, shape, unlit};
use bunraku::{math::DVec3, prelude::*};

#[test]
fn each_stop_of_exposure_doubles_radiance() {
    Studio::open([8, 8], |studio| {
        studio.set("sky.color=0.05,0.1,0.2");
        for stops in [-1, 0, 2] {
            studio.set(&format!("post.exposure={stops}"));
            studio.capture().assert_radiance([4, 4], DVec3::new(0.05, 0.1, 0.2) * 2f64.powi(stops));
        }
    });
}

#[test]
fn bloom_spreads_bright_light_evenly_and_leaves_dim_light_alone() {
    Studio::open([128, 128], |studio| {
        studio.look_down(Vec3::Y * 4.0, 16.0);
        let mut lamp = |radiance: f32, bloom: f32| {
            studio.clear();
            studio.set(&format!("post.bloom={bloom}"));
            studio.add(
                shape(MeshData::plane(1.0), matte(0.0).with_emissive(Vec3::X * radiance)),
                Vec3::ZERO,
            );
            studio.capture()
        };
        assert_eq!([lamp(40.0, 0.0).lit_pixels(), lamp(0.3, 0.3).lit_pixels()], [64, 64]);

        let glowing = lamp(40.0, 0.3);
        let [near, middle, far] = [70, 76, 90].map(|x| glowing.radiance([x, 64]));
        assert!(near.x > 0.02 && near.x > middle.x && middle.x > far.x, "{near} {middle} {far}");
        assert_eq!((near.y, near.z), (0.0, 0.0));
        for place in [[57, 63], [64, 70], [63, 57]] {
            glowing.assert_radiance(place, near);
        }
    });
}

#[test]
fn anti_aliasing_brings_a_slanted_edge_nearer_to_its_true_coverage() {
    const SLOPE: f64 = 0.17;
    Studio::open([64, 64], |studio| {
        studio.look_down(Vec3::Y * 4.0, 64.0);
        let below_edge = [(-100.0, 0.0), (0.0, 500.0), (100.0, 0.0)]
            .map(|(x, z)| Vec3::new(x, 0.0, z + x * SLOPE as f32));
        studio.add(
            shape(MeshData::new(below_edge.to_vec(), vec![0, 1, 2]), unlit(Vec3::ONE)),
            Vec3::ZERO,
        );
        let [jagged, smooth] = [false, true].map(|is_on| {
            studio.set(&format!("post.anti_aliasing={is_on}"));
            let picture = studio.capture();
            let error = |place| {
                let point = studio.ray(place).on_floor();
                let coverage = (0.5 + point.z - SLOPE * point.x).clamp(0.0, 1.0);
                (f64::from(picture.bytes(place)[0]) / 255.0 - coverage).powi(2)
            };
            picture.places().map(error).sum::<f64>()
        });
        assert!(smooth < jagged / 2.0, "the squared error went from {jagged} to {smooth}");
    });
}
