//! What an aura draws, on a validating device.

use bunraku::gpu::{Device, DeviceOptions};
use bunraku::{Headless, prelude::*, render::Projection};
use bunraku_combat::Aura;

use crate::game::{game, get};

/// Pixels a side. The picture shows 4 m from the ground up.
const SIDE: u32 = 64;

/// The heights between which something is lit, and the brightest red.
fn seen(headless: &mut Headless) -> ([f32; 2], u8) {
    let picture = headless.capture().unwrap();
    let rows = picture.pixels().chunks(4 * SIDE as usize).rev();
    let reds: Vec<_> = rows.map(|row| row.iter().step_by(4).copied().max().unwrap()).collect();
    let ends =
        [reds.iter().position(|it| *it > 3), reds.iter().rposition(|it| *it > 3).map(|it| it + 1)];
    (ends.map(|row| row.unwrap_or(0) as f32 * 4.0 / SIDE as f32), reds.into_iter().max().unwrap())
}

#[test]
#[ignore = "slow"]
fn an_aura_darkens_dissolves_clips_and_stretches() {
    let mut app = game();
    let settings = "sky.kind=uniform sky.color=0,0,0 sun.intensity=0 shadows.size=256 \
                    post.tone_curve=linear post.bloom=0 post.anti_aliasing=false";
    for (key, value) in settings.split_whitespace().filter_map(|it| it.split_once('=')) {
        app.context.settings.set(key, value).unwrap();
    }
    let lens = Camera::new(Projection::Orthographic { height: 4.0, far: 20.0 });
    app.context.world.spawn((Transform::from_xyz(0.0, 2.0, 5.0), lens));
    let grey = Material::colored(Vec3::splat(0.2)).with_unlit(true);
    let post = Model::from_mesh("post", MeshData::cuboid(Vec3::ONE).build().unwrap(), grey);
    let [owner, post] = [
        app.context.world.spawn(Aura::default().bundle()),
        app.context.world.spawn((ModelInstance::new(post),)),
    ];
    app.context.world.insert_one(owner, Transform::from_xyz(0.0, 1.0, 0.0)).unwrap();
    app.context.world.insert(post, (Transform::IDENTITY, Parent::new(owner))).unwrap();
    app.context.world.insert(post, Aura::default().bundle()).unwrap();

    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let mut headless = Headless::new(app, &device, [SIDE; 2]).unwrap();
    let mut look = |entity, change: &dyn Fn(&mut Aura)| {
        [owner, post].into_iter().for_each(|it| *get(&mut headless.app, it) = Aura::default());
        let aura = get::<Aura>(&mut headless.app, entity);
        aura.burn = 0.0;
        change(aura);
        seen(&mut headless)
    };
    let (low, high) = (Vec3::Y * -0.5, Vec3::Y * 0.5);
    let (ends, plain) = look(post, &|_| {});
    assert_eq!(ends, [0.5, 1.5]);
    assert!(look(post, &|it| it.darkness = 1.0).1 < plain / 4);
    assert_eq!(look(post, &|it| it.dissolve(low, high, 0.0)), (ends, plain));
    assert_eq!(look(post, &|it| it.dissolve(low, high, 1.0)).0, [0.0; 2]);
    let [bottom, top] = look(owner, &|it| it.dissolve(low, high, 0.5)).0;
    assert!((0.8..1.0).contains(&bottom) && top == 1.5, "from {bottom} to {top}");
    for seal in [1.0, 2.0, 3.5] {
        assert_eq!(look(post, &|it| it.clip(Vec3::Y * seal, Vec3::Y)).0, [0.5, seal.min(1.5)]);
        let stretched =
            look(post, &|it| it.clip_stretched(Vec3::Y * seal, Vec3::Y, Vec3::ZERO, high));
        assert_eq!(stretched.0, [0.5, seal]);
    }
    assert_eq!(device.audit().validation_messages(), 0);
}
