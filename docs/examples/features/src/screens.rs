//! Every example, played on a validating device.

use crate::scenes;
use bunraku::gpu::{Device, DeviceOptions};
use bunraku::{Headless, InputEvent, assets::Image, prelude::*};
use bunraku_audio::Mixer;

fn changed_pixels(a: &Image, b: &Image) -> usize {
    let pixels = a.pixels().chunks(4).zip(b.pixels().chunks(4));
    pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 12)).count()
}

#[test]
fn each_example_draws_something_that_moves() {
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    for scene in scenes().unwrap() {
        let mut app = scene.app(0).unwrap();
        for (key, value) in
            [("shadows.size", "256"), ("shadows.cascades", "1"), ("post.bloom", "0")]
        {
            app.context.settings.set(key, value).unwrap();
        }
        app.send_input(InputEvent::Press(Button::W));
        let mut headless = Headless::new(app, &device, [160, 90]).unwrap();
        let mut picture_at = |tick| {
            headless.app.advance_to_tick(tick).unwrap();
            headless.capture().unwrap()
        };
        let early = picture_at(12);
        // One later instant might be a whole cycle on.
        let moves = [47, 58].into_iter().any(|tick| changed_pixels(&early, &picture_at(tick)) > 15);
        assert!(moves, "{scene:?} stands still");
    }
    let audit = device.audit();
    drop(device);
    assert_eq!((audit.validation_messages(), audit.live_allocations()), (0, 0));
}

fn started(name: &str) -> App {
    scenes().unwrap().iter().find(|scene| scene.name() == name).unwrap().app(0).unwrap()
}

#[test]
fn the_hum_passes_from_left_to_right() {
    let mut app = started("sound");
    app.context.single_mut::<Mixer>().unwrap().start_capture();
    let [first, _, last] = [0, 30, 60].map(|start| {
        for tick in start..start + 30 {
            app.advance_to_tick(tick + 1).unwrap();
            app.update_frame().unwrap();
        }
        app.context.single_mut::<Mixer>().unwrap().take_capture().loudness()
    });
    assert!(first[0] > first[1] && last[0] < last[1], "{first:?}, {last:?}");
}

#[test]
fn the_saved_ball_goes_back() {
    let mut app = started("saving");
    let [before, after] = [58, 68].map(|tick| {
        app.advance_to_tick(tick).unwrap();
        let balls = app.context.world.query_mut::<&Transform>().with::<&Saved>();
        balls.into_iter().next().unwrap().translation.x
    });
    assert!(before > 1.0 && after < -1.0, "{before}, {after}");
}
