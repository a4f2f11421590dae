//! What people cost on the device.

use super::cast;
use crate::{People, Person, Posture};
use bunraku::gpu::{Device, DeviceOptions};
use bunraku::{FrameStats, Headless, STEP, prelude::*};

/// The last of enough frames for all that was dropped to be destroyed.
fn frames(headless: &mut Headless) -> FrameStats {
    let mut frame = || {
        headless.app.advance(STEP.into())?;
        headless.draw()?;
        headless.finish()
    };
    (0..5).map(|_| frame().unwrap()).last().unwrap()
}

#[test]
#[ignore = "slow"]
fn still_people_upload_nothing_and_dropped_ones_leave_nothing() {
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let mut app = App::new();
    app.add_module(People).unwrap();
    for (key, value) in [("shadows.cascades", "0"), ("post.bloom", "0"), ("sky.kind", "uniform")] {
        app.context.settings.set(key, value).unwrap();
    }
    let mut headless = Headless::new(app, &device, [16, 16]).unwrap();
    let counts = || {
        let usage = device.usage();
        (usage.buffers, usage.images, usage.pipelines, usage.allocations, usage.memory_bytes)
    };
    let visit = |headless: &mut Headless| {
        // Built anew, so that nothing else keeps the models.
        let designs =
            cast().into_iter().skip(2).step_by(3).map(|it| (*it.appearance(), it.state.body));
        let people = designs.map(|(look, body)| Person::new(look).unwrap().with_body(body));
        headless
            .app
            .context
            .world
            .extend(people.map(|it| (Transform::IDENTITY, it.with_posture(Posture::Wave))));
        let moving = frames(headless);
        let people = headless.app.context.world.query_mut::<&mut Person>();
        people.into_iter().for_each(|person| person.set_tempo(0.0));
        let (still, present) = (frames(headless), counts());
        headless.app.context.world.clear();
        let empty = frames(headless);
        assert!(moving.skinned_vertices > 0 && moving.uploaded_bytes > still.uploaded_bytes + 2000);
        // One joint or one transform would take 48 bytes.
        assert!(still.skinned_vertices == 0 && still.uploaded_bytes < empty.uploaded_bytes + 16);
        assert_ne!(counts(), present);
        counts()
    };
    // The first visit leaves pipelines and the renderer's shared buffers behind.
    assert_eq!(visit(&mut headless), visit(&mut headless));
    assert_eq!(device.validation_messages(), 0);
}
