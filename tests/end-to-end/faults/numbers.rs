//! NaN or infinity in one entity leaves the picture as it is without that entity.

use crate::studio::{FIGURE, Studio, matte, shape};
use bunraku::{
    anim::{MorphDelta, MorphTarget, SkeletonBuilder},
    assets::ModelBuilder,
    ecs::World,
    gpu::DeviceOptions,
    prelude::*,
    render::Projection,
};
use bunraku_fire::{Fire, Fires};
use bunraku_particles::{Decal, Effects, Emitter, Outline, ParticleEffect, ParticleLayer, Trail};
use bunraku_sprites::{Sprite, SpritePlace, Sprites, builtin::Item};

/// Spawns an entity that shows if the number is 1.
type Spawn = fn(&mut World, f32) -> Entity;
type SpawnEffect = fn(&mut World) -> Entity;

const ABOVE: Vec3 = Vec3::new(0.5, 1.0, 0.5);

fn figure(world: &mut World, place: Transform) -> Entity {
    world.spawn((place, ModelInstance::new(FIGURE.clone())))
}

/// With `number` in the scale of one joint.
fn posed(joint: usize, number: f32) -> ModelInstance {
    let mut instance = ModelInstance::new(FIGURE.clone());
    let rest = instance.pose().joint(joint);
    instance.pose_mut().set_joint(joint, rest.with_scale(Vec3::new(1.0, number, 1.0)));
    instance
}

fn lamp(world: &mut World, change: impl FnOnce(&mut PointLight)) -> Entity {
    let mut light = PointLight::new(Vec3::ONE, 3.0);
    change(&mut light);
    world.spawn((Transform::from_translation(ABOVE), light))
}

fn spot(world: &mut World, place: Vec3, change: impl FnOnce(&mut SpotLight)) -> Entity {
    let mut light = SpotLight::new(Vec3::ONE, 9.0);
    change(&mut light);
    world.spawn((
        Transform::from_translation(place).with_rotation(Quat::from_rotation_x(-1.0)),
        light,
    ))
}

fn stone() -> Sprite {
    Sprite::new(&Item::Stone.set().unwrap())
}

fn ball() -> ModelInstance {
    ModelInstance::new(shape(MeshData::sphere(0.3), matte(0.5)))
}

/// A ball whose one morph target has `number` as its weight.
fn morphed(number: f32) -> ModelInstance {
    let (mut skeleton, mut mesh) = (SkeletonBuilder::new(), MeshData::sphere(0.3));
    let (joint, weight) =
        (skeleton.joint("ball", None, Transform::IDENTITY), skeleton.morph_weights(&[0.0]));
    let (position, normal, tangent) = (Vec3::Y, Vec3::ZERO, Vec3::ZERO);
    let deltas = vec![MorphDelta { vertex: 0, position, normal, tangent }];
    mesh.morph_targets.push(MorphTarget { name: "horn".into(), deltas });
    let mut model = ModelBuilder::new("ball", skeleton.build().unwrap());
    let (mesh, material) = (model.mesh(mesh.build().unwrap()), model.material(matte(0.5)));
    let part = model.rigid_part("ball", mesh, material, joint);
    model.morph_weights(part, weight);
    let mut instance = ModelInstance::new(model.build().unwrap());
    instance.pose_mut().morph_weights_mut()[0] = number;
    instance
}

/// These get their places later. What one leaves behind outlasts it, so sparks come last.
const EFFECTS: &[(&str, SpawnEffect)] = &[
    ("outline", |world| world.spawn((ball(), Outline::new(Vec4::ONE, 2.0)))),
    ("decal", |world| {
        world.spawn((Decal::disc(1.5).with_reach(2.0).with_fades(0.0, 0.0).glowing(),))
    }),
    ("trail", |world| world.spawn((Trail::behind(0.5, 1.0),))),
    ("emitter", |world| {
        let sparks = ParticleLayer::new().with_rate(600.0).with_size(0.5..=0.5);
        world.spawn((Emitter::new(&ParticleEffect::new([sparks]).unwrap()),))
    }),
];

const SPAWNS: &[(&str, Spawn)] = &[
    ("position", |world, it| figure(world, Transform::from_xyz(it, 0.0, 0.0))),
    ("scale", |world, it| figure(world, Transform::IDENTITY.with_scale(Vec3::new(1.0, it, 1.0)))),
    ("rotation", |world, it| {
        figure(
            world,
            Transform::IDENTITY
                .with_rotation(Quat::from_xyzw(0.0, 0.0, 0.0, it) * Quat::from_rotation_y(1.0)),
        )
    }),
    ("parent", |world, it| {
        let parent = world.spawn((Transform::from_xyz(it, 0.5, 0.0),));
        world.spawn((Transform::IDENTITY, Parent::new(parent), ball()));
        parent
    }),
    ("pose", |world, it| world.spawn((Transform::IDENTITY, posed(3, it)))),
    ("dual quaternions", |world, it| {
        world.spawn((posed(3, it).with_skinning(SkinningMethod::DualQuaternion),))
    }),
    ("morph weight", |world, it| world.spawn((Transform::from_translation(ABOVE), morphed(it)))),
    ("lamp's place", |world, it| {
        world.spawn((Transform::from_xyz(0.0, it, 0.0), PointLight::new(Vec3::ONE, 3.0)))
    }),
    ("lamp's colour", |world, it| lamp(world, |light| light.color.y = it)),
    ("lamp's intensity", |world, it| lamp(world, |light| light.intensity = it)),
    ("lamp's radius", |world, it| lamp(world, |light| light.radius = it)),
    ("spot's place", |world, it| spot(world, ABOVE.with_y(it), |_| {})),
    ("spot's colour", |world, it| spot(world, ABOVE, |light| light.color.z = it)),
    ("spot's range", |world, it| spot(world, ABOVE, |light| light.range = 9.0 * it)),
    ("spot's radius", |world, it| spot(world, ABOVE, |light| light.radius = it)),
    ("sprite's place", |world, it| world.spawn((stone(), SpritePlace::new(ABOVE.with_x(it), 0.0)))),
    ("sprite's transform", |world, it| world.spawn((stone(), Transform::from_xyz(0.0, it, 0.0)))),
    ("sprite's scale", |world, it| {
        world.spawn((stone().with_scale(3.0 * it), SpritePlace::new(ABOVE, 0.0)))
    }),
    ("fire's place", |world, it| {
        world.spawn((Transform::from_xyz(0.0, it, 0.0), Fire::new(&ball()).unwrap(), ball()))
    }),
    ("fire's pose", |world, it| {
        let (mut ball, place) = (ball(), Transform::from_xyz(0.0, it, 0.0));
        let fire = Fire::new(&ball).unwrap();
        ball.pose_mut().set_joint(0, place);
        world.spawn((Transform::IDENTITY, fire, ball))
    }),
];

#[test]
#[ignore = "slow"]
fn one_entity_does_not_spoil_the_frame() {
    let mut app = App::new();
    app.add_module(Fires).unwrap().add_module(Sprites).unwrap().add_module(Effects).unwrap();
    Studio::open_app(app, DeviceOptions::default().validate(true), [48, 32], |studio| {
        studio.set("sky.color=0.1,0.2,0.3 post.bloom=0.3 shadows.size=128 shadows.spot_size=128");
        studio.sun(Vec3::ONE, 1.0);
        studio.look(Vec3::new(0.0, 1.5, 4.0), Vec3::Y * 0.5);
        studio.add(shape(MeshData::plane(9.0), matte(0.5)), Vec3::ZERO);
        studio.add(FIGURE.clone(), Vec3::NEG_X);
        studio.world().spawn((stone().with_scale(3.0), SpritePlace::new(Vec3::X * 1.8, 0.0)));
        let picture = |studio: &mut Studio| {
            studio.headless.app.advance(2.0 / 60.0).unwrap();
            studio.capture()
        };
        let without = picture(studio);
        for (name, spawn) in SPAWNS {
            for number in [1.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
                let entity = spawn(studio.world(), number);
                let changed = picture(studio).pixels_unlike(&without, 0);
                assert_eq!(changed > 0, number == 1.0, "{number} in the {name}: {changed} pixels");
                studio.world().despawn(entity).unwrap();
            }
        }

        // A model comes back with its numbers, and a camera's view stands still until then.
        let twin = figure(studio.world(), Transform::IDENTITY);
        let camera = studio.headless.app.context.camera().unwrap();
        let (with, eye) = (picture(studio), *studio.world().get::<&Transform>(camera).unwrap());
        for number in [f32::NAN, f32::INFINITY] {
            for (x, expected) in [(number, &without), (0.0, &with)] {
                studio.world().insert_one(twin, Transform::from_xyz(x, 0.0, 0.0)).unwrap();
                assert_eq!(picture(studio).pixels_unlike(expected, 0), 0);
            }
            let lens =
                |field_of_view, near| Camera::new(Projection::Perspective { field_of_view, near });
            for (place, lens) in [
                (Transform::from_xyz(number, 0.0, 0.0), lens(1.0, 0.1)),
                (eye.with_rotation(Quat::from_xyzw(number, 0.0, 0.0, 1.0)), lens(1.0, 0.1)),
                (eye, lens(number, 0.1)),
                (eye, lens(1.0, number)),
            ] {
                studio.world().insert(camera, (place, lens)).unwrap();
                assert_eq!(picture(studio).pixels_unlike(&with, 0), 0, "{place:?} {lens:?}");
            }
        }

        studio.world().despawn(twin).unwrap();
        for number in [f32::NAN, f32::INFINITY, 1.0] {
            for (name, spawn) in EFFECTS {
                let before = picture(studio);
                let entity = spawn(studio.world());
                let changed = [0.0, 0.5, 1.0].map(|way| {
                    let place = Transform::from_xyz(number * way, 0.5, 1.0);
                    studio.world().insert_one(entity, place).unwrap();
                    picture(studio).pixels_unlike(&before, 0)
                });
                assert_eq!(changed != [0; 3], number == 1.0, "{number} in the {name}: {changed:?}");
                studio.world().despawn(entity).unwrap();
            }
        }
    });
}
