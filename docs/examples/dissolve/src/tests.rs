//! The scene, drawn on a validating device.

use crate::{DissolveSettings, Dissolving, scene};
use bunraku::{
    Headless,
    assets::Image,
    gpu::{Device, DeviceOptions},
    prelude::*,
};

/// Runs `test` on the scene, and fails on any validation message or leak.
fn with_scene(test: impl FnOnce(&mut Headless)) {
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let mut headless = Headless::new(scene().app(0).unwrap(), &device, [192, 108]).unwrap();
    for (key, value) in [("shadows.size", "1024"), ("shadows.cascades", "2"), ("post.bloom", "0")] {
        set(&mut headless, key, value);
    }
    test(&mut headless);
    let audit = device.audit();
    drop((headless, device));
    assert_eq!((audit.validation_messages(), audit.live_allocations()), (0, 0));
}

fn set(headless: &mut Headless, key: &str, value: &str) {
    headless.app.context.settings.set(key, value).unwrap();
}

fn changed_pixels(a: &Image, b: &Image) -> usize {
    let pixels = a.pixels().chunks(4).zip(b.pixels().chunks(4));
    pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 12)).count()
}

#[test]
fn the_figure_and_its_shadow_dissolve_together() {
    with_scene(|headless| {
        let world = &headless.app.context.world;
        let (figure, _) = world.query::<(Entity, &Dissolving)>().iter().next().unwrap();
        let capture = |headless: &mut Headless, casts_shadows| {
            let world = &mut headless.app.context.world;
            world
                .query_one_mut::<&mut ModelInstance>(figure)
                .unwrap()
                .set_casts_shadows(casts_shadows);
            headless.capture().unwrap()
        };
        let half = f64::from(DissolveSettings::default().seconds) / 2.0;
        let [whole, halfway, gone] = [0.0, half, half].map(|seconds| {
            headless.app.advance(seconds).unwrap();
            changed_pixels(&capture(headless, true), &capture(headless, false))
        });
        assert!(
            whole > 100 && (whole / 10..whole * 9 / 10).contains(&halfway),
            "{whole}, {halfway}"
        );
        assert_eq!(gone, 0);

        let dissolved = capture(headless, true);
        headless.app.context.world.despawn(figure).unwrap();
        assert_eq!(changed_pixels(&dissolved, &headless.capture().unwrap()), 0);
    });
}

#[test]
fn the_modules_passes_run_and_show() {
    with_scene(|headless| {
        let plain = headless.capture().unwrap();
        set(headless, "meshes.depth_prepass", "true");
        let mut last = headless.capture().unwrap();
        assert_eq!(changed_pixels(&plain, &last), 0);
        let passes = headless.finish().unwrap().passes;
        for name in ["crystal shadows", "crystal depth", "crystals", "ink"] {
            assert!(passes.iter().any(|pass| pass.name == name), "no {name} in {passes:?}");
        }

        for key in ["dissolve.ink", "dissolve.crystals"] {
            set(headless, key, "0");
            let picture = headless.capture().unwrap();
            assert!(changed_pixels(&last, &picture) > 50, "{key} changes nothing");
            last = picture;
        }
    });
}
