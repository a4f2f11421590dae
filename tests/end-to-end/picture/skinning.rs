//! Every way to draw a character gives the same picture.

use super::Picture;
use crate::studio::{FIGURE, Studio, matte, shape};
use bunraku::{
    anim::Binding,
    assets::Part,
    gpu::DeviceOptions,
    math::{Mat3, Mat4},
    prelude::*,
};

const SIZE: [u32; 2] = [160, 96];

fn stage(studio: &mut Studio, origin: Vec3) {
    studio.clear();
    studio.set("sky.color=0.2,0.25,0.3 shadows.cascades=2 shadows.far=25");
    studio.sun(Vec3::new(-0.6, 1.0, 0.7), 2.5);
    studio.add(shape(MeshData::plane(60.0), matte(0.6)), origin);
}

/// A flight past figures that run, by either method, and figures that stand still. Returns each
/// frame, and the vertices skinned in the first.
fn film(studio: &mut Studio, settings: &str) -> (Vec<Picture>, u64) {
    stage(studio, Vec3::ZERO);
    studio.set("meshes.lod_error=0.1 meshes.skinning=compute meshes.pool_mib=192 meshes.depth_prepass=false");
    studio.set(settings);
    for index in 0..24u8 {
        let figure = studio
            .add(FIGURE.clone(), Vec3::new(f32::from(index / 2) - 6.0, 0.0, -f32::from(index % 2)));
        let method =
            [SkinningMethod::Linear, SkinningMethod::DualQuaternion][usize::from(index % 3 == 1)];
        studio.change(figure, |it| it.set_skinning(method));
        let player = ClipPlayer::new(&FIGURE, "run").unwrap().with_time(0.1 * f32::from(index));
        let speed = f32::from(index % 4 != 0);
        studio.world().insert_one(figure, player.with_speed(speed)).unwrap();
    }
    let mut skinned = None;
    let frames = [(0.0, 6.0), (-4.0, 2.5), (-1.0, 2.0), (4.0, 3.0), (0.0, 14.0), (-4.0, 2.5)].map(
        |(x, z)| {
            studio.look(Vec3::new(x, 1.5, z), Vec3::new(x, 0.8, 0.0));
            studio.headless.app.advance(0.05).unwrap();
            let picture = studio.capture();
            skinned.get_or_insert(studio.stats().skinned_vertices);
            picture
        },
    );
    (frames.into(), skinned.unwrap())
}

#[test]
fn the_pool_an_overflowing_pool_the_vertex_shader_the_prepass_and_plain_draws_agree() {
    let compare = |film: &[Picture], expected: &[Picture], name: &str| {
        for (frame, (picture, expected)) in film.iter().zip(expected).enumerate() {
            picture.assert_like(expected, &format!("{name}, frame {frame}"));
        }
    };
    let expected = Studio::open(SIZE, |studio| {
        let (expected, all) = film(studio, "");
        for (settings, wanted) in [
            ("meshes.skinning=vertex", 0..=0),
            ("meshes.pool_mib=1", 1..=all - 1),
            ("meshes.depth_prepass=true", all..=all),
            ("meshes.depth_prepass=true meshes.pool_mib=1", 1..=all - 1),
        ] {
            let (frames, skinned) = film(studio, settings);
            compare(&frames, &expected, settings);
            assert!(
                wanted.contains(&skinned),
                "{settings}: {skinned} of {all} vertices were pooled"
            );
        }
        expected
    });
    Studio::open_with(
        DeviceOptions::default().validate(true).without_draw_indirect_count(),
        SIZE,
        |studio| {
            assert!(!studio.headless.device().info().draw_indirect_count);
            compare(&film(studio, "").0, &expected, "no drawIndirectCount");
        },
    );
}

/// A part as a static mesh, linearly skinned here.
fn frozen(instance: &ModelInstance, part: &Part) -> MeshData {
    let model = instance.model();
    let mesh = &model.meshes()[part.mesh];
    let matrix = |slot: usize| {
        let slot = &model.skin().slots()[slot];
        instance.joint_transform(slot.joint).unwrap() * slot.inverse_bind
    };
    let mut data = MeshData::new(Vec::new(), mesh.triangles().to_vec());
    data.colors = mesh.colors().to_vec();
    for (vertex, (position, normal)) in mesh.positions().iter().zip(mesh.normals()).enumerate() {
        let weighted: Vec<_> = match part.binding {
            Binding::Rigid { slot } => vec![(matrix(slot), 1.0)],
            Binding::Skinned { first_slot } => {
                let influences = mesh.influences().unwrap().vertex(vertex).iter();
                influences
                    .map(|it| (matrix(first_slot + usize::from(it.slot)), it.fraction()))
                    .collect()
            }
        };
        let sum: Mat4 =
            weighted.into_iter().map(|(matrix, weight)| Mat4::from(matrix) * weight).sum();
        data.positions.push(sum.transform_point3(*position));
        data.normals.push(Mat3::from_mat4(sum).inverse().transpose() * *normal);
    }
    data
}

#[test]
fn a_skinned_figure_looks_like_a_mesh_posed_on_the_processor() {
    let mut figure = ModelInstance::new(FIGURE.clone()).with_skinning(SkinningMethod::Linear);
    figure.sample("run", 0.2).unwrap();
    figure.resolve();
    Studio::open(SIZE, |studio| {
        stage(studio, Vec3::ZERO);
        studio.set("meshes.lod_error=0");
        studio.look(Vec3::new(1.2, 1.4, 2.2), Vec3::Y * 0.8);
        for part in FIGURE.parts() {
            studio.add(
                shape(frozen(&figure, part), FIGURE.materials()[part.material].clone()),
                Vec3::ZERO,
            );
        }
        let expected = studio.capture();

        stage(studio, Vec3::ZERO);
        assert!(studio.capture().pixels_unlike(&expected, 10) > 500);
        studio.world().spawn((Transform::IDENTITY, figure));
        for skinning in ["meshes.skinning=compute", "meshes.skinning=vertex"] {
            studio.set(skinning);
            studio.capture().assert_like(&expected, skinning);
        }
    });
}

#[test]
fn the_picture_is_the_same_ten_kilometres_from_the_origin() {
    // Shadow texels lie on a grid of the world's, which stays in step only along the sun's direction.
    let toward_sun = Vec3::new(0.0, 6000.0, 8000.0);
    Studio::open(SIZE, |studio| {
        for (far, shadows) in [(Vec3::new(8000.0, 0.0, -6000.0), 0), (toward_sun, 2)] {
            let [home, away] = [Vec3::ZERO, far].map(|origin| {
                stage(studio, origin);
                studio.sun(toward_sun, 2.0);
                studio.set(&format!("shadows.cascades={shadows}"));
                let figure = studio.add(FIGURE.clone(), origin);
                studio.change(figure, |it| it.sample("run", 0.2).unwrap());
                let lamp = Transform::from_translation(origin + Vec3::new(0.5, 1.0, 0.5));
                studio.world().spawn((PointLight::new(Vec3::X, 1.0), lamp));
                studio.look(origin + Vec3::new(1.25, 1.5, 2.0), origin + Vec3::Y * 0.75);
                studio.capture()
            });
            away.assert_like(&home, &format!("at {far}"));
        }
    });
}

#[test]
fn coincident_instances_give_the_same_bits_from_run_to_run() {
    // Planes of one mesh overlap at one depth, and the scale makes each one's colours its own.
    let mut plane = MeshData::plane(1.0);
    plane.colors = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE].map(|it| it.extend(1.0)).to_vec();
    let plane = shape(plane, matte(1.0));
    let run = || {
        Studio::open([16, 16], |studio| {
            studio.set("sky.color=1,1,1");
            studio.look_down(Vec3::Y * 4.0, 4.0);
            for index in 0..1000u16 {
                let place = Transform::IDENTITY
                    .with_scale(Vec3::splat(2.0 + f32::from(index * 7 % 64) / 32.0));
                studio.world().spawn((place, ModelInstance::new(plane.clone())));
            }
            [(); 4].map(|()| studio.capture())
        })
    };
    let frames: Vec<_> = [run(), run()].into_iter().flatten().collect();
    assert_ne!(frames[0].bytes([5, 5]), frames[0].bytes([11, 11]));
    assert!(frames.iter().all(|frame| frame.pixels_unlike(&frames[0], 0) == 0));
}

#[test]
fn figures_that_hide_return_and_respawn_never_share_vertices_of_the_pool() {
    let film = |studio: &mut Studio, settings: &str| -> Vec<Picture> {
        stage(studio, Vec3::ZERO);
        studio.set(settings);
        studio.look(Vec3::new(0.0, 1.0, 4.0), Vec3::Y);
        let (mut random, mut figures) = (bunraku::Random::new(3), [None; 8]);
        let mut frame = || {
            // Few enough show for the pool to hold them, and each newcomer moves its cursor on.
            let shown = [random.below(8), random.below(8), random.below(8)];
            for (index, figure) in figures.iter_mut().enumerate() {
                if let Some(old) = figure.take_if(|_| random.below(4) == 0) {
                    studio.world().despawn(old).unwrap();
                    continue;
                }
                let place = Vec3::X * (0.6 * index as f32 - 2.1);
                let figure = *figure.get_or_insert_with(|| studio.add(FIGURE.clone(), place));
                studio.change(figure, |it| {
                    it.sample("run", 0.08 * index as f32).unwrap();
                    it.set_visible(FIGURE.skeleton().name(0), shown.contains(&index)).unwrap();
                });
            }
            studio.capture()
        };
        (0..16).map(|_| frame()).collect()
    };
    Studio::open(SIZE, |studio| {
        let expected = film(studio, "meshes.lod_error=0 meshes.skinning=vertex");
        let pooled = film(studio, "meshes.skinning=compute meshes.pool_mib=1");
        for (frame, (picture, expected)) in pooled.iter().zip(&expected).enumerate() {
            picture.assert_like(expected, &format!("frame {frame}"));
        }
    });
}

#[test]
fn a_closed_double_sided_shell_shows_its_inside_from_within() {
    Studio::open([16, 16], |studio| {
        let material = crate::studio::unlit(Vec3::X).with_double_sided(true);
        studio.add(shape(MeshData::cuboid(Vec3::splat(2.0)), material), Vec3::ZERO);
        // From outside, with the near plane just through the wall, and from the middle.
        for z in [5.0, 1.02, 0.0] {
            studio.look(Vec3::Z * z, Vec3::NEG_Z);
            studio.capture().assert_radiance([8, 8], bunraku::math::DVec3::X);
        }
    });
}
