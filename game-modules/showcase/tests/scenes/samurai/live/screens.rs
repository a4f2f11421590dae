//! The settings of the look.

use super::plays::{WIDE_AIMS, has_a_play};
use super::{STALE, is_among, live_settings, other_values, stage_with_a_stale_setting};
use crate::samurai::tap;
use bunraku::gpu::{Device, DeviceOptions};
use bunraku::{Headless, InputEvent, Setting, SettingEffect, assets::Image, prelude::*};
use bunraku_ui::{Color, GameUi};
use std::path::Path;

const SIZE: [u32; 2] = [160, 90];
const CHEAP: &str = "samurai.quality=medium samurai.foes=9 shadows.size=256 shadows.spot_size=64 \
    leaves.litter=6 leaves.grass=6 terrain.distance=400 fire.cells=8000";

/// Keys that show only at some moment, and the way there from the moment before.
type Moment = (&'static str, fn(&mut App));

const MOMENTS: &[Moment] = &[
    ("trails particles", |app| {
        app.context.run_command("attack slash").unwrap();
        while app.context.world.query_mut::<&bunraku_combat::Corpse>().into_iter().next().is_none()
        {
            assert!(app.ticks() < 600, "the slash hit nobody");
            wait(app, 1);
        }
        wait(app, 12);
    }),
    ("doubles.color doubles.rim", |app| {
        summon(app, &[Button::V, Button::MouseLeft, Button::MouseLeft]);
    }),
    ("judgement.color judgement.glow decals", |app| summon(app, &[Button::C, Button::MouseLeft])),
    ("flight.color flight.rim", |app| summon(app, &[Button::X])),
    // A flame that is small in the picture needs few cells.
    ("fire.cells", |app| app.context.settings.set("fire.wind", "12,12,-12").unwrap()),
    ("crowd_detail", |app| {
        app.context.settings.set("samurai.horde", "400").unwrap();
        app.context.settings.reset("fire.wind").unwrap();
        summon(app, &[Button::X]);
    }),
    ("sky.rotation sky.sun_from_file", |app| {
        let file = app.context.single::<String>().unwrap().as_str().to_owned();
        app.context.settings.set("sky.file", &file).unwrap();
    }),
    (
        "studio.turn studio.key studio.rim studio.fill studio.exposure studio.contrast \
         studio.saturation studio.vignette",
        |app| tap(app, Button::Tab),
    ),
    ("theme", |app| {
        let show = |game: &Context| _ = game.ui().menu("Menu").button("Resume");
        app.add_system(Stage::Attach, System::new("show a menu", show));
    }),
];

fn wait(app: &mut App, ticks: u64) {
    app.advance_to_tick(app.ticks() + ticks).unwrap();
}

/// Once all that went before is over.
fn summon(app: &mut App, buttons: &[Button]) {
    wait(app, 300);
    app.update_frame().unwrap();
    buttons.iter().for_each(|button| tap(app, *button));
    wait(app, 50);
}

pub(super) fn has_a_moment(setting: &Setting) -> bool {
    MOMENTS.iter().any(|(keys, _)| is_among(setting, keys))
}

/// The stage has no spot light and no debug shape of its own.
fn game(settings: &str) -> App {
    let mut app = stage_with_a_stale_setting(&format!("{CHEAP} {WIDE_AIMS} {settings}"));
    app.on_start(|game| {
        let downward = Quat::from_rotation_x(-1.2);
        let place = Transform::from_xyz(0.0, 4.0, 1.0).with_rotation(downward);
        game.world.spawn((place, SpotLight::new(Vec3::ONE, 60.0)));
        Ok(())
    });
    let outline = |game: &Context| game.debug().sphere(Vec3::new(-2.0, 1.0, 0.0), 0.3, Color::RED);
    app.add_system(Stage::Attach, System::new("show a shape", outline));
    app.send_input(InputEvent::Cursor(Vec2::splat(0.5)));
    app
}

/// A picture and what was done for it, since some settings only save work.
fn look(headless: &mut Headless) -> impl PartialEq + use<> {
    let picture = headless.capture().unwrap();
    let stats = headless.finish().unwrap();
    let passes = Vec::from_iter(stats.passes.into_iter().map(|pass| pass.name));
    (picture.pixels().to_vec(), passes, stats.triangles, stats.skinned_vertices)
}

/// No time passes, and the very next frame must differ from two that were alike.
fn shows(headless: &mut Headless, setting: &Setting, value: &str) -> bool {
    let mut before = look(headless);
    let is_at_rest = (0..8).any(|_| std::mem::replace(&mut before, look(headless)) == before);
    assert!(is_at_rest, "the picture does not stand still for {}", setting.key);
    let pipelines = headless.device().usage().pipelines;
    headless.app.context.settings.set(&setting.key, value).unwrap();
    let has_changed = look(headless) != before;
    let has_compiled = headless.device().usage().pipelines != pipelines;
    assert!(!has_compiled || setting.effect != SettingEffect::Live, "{} compiles", setting.key);
    let settings = &mut headless.app.context.settings;
    if setting.value == setting.default {
        settings.reset(&setting.key).unwrap();
    } else {
        settings.set(&setting.key, &setting.value).unwrap();
    }
    has_changed
}

/// A sky with a sun and a ground, for the settings that name files.
fn write_files(folder: &Path) -> [(&'static str, String); 2] {
    let mut sky = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16 +X 32\n".to_vec();
    sky.extend(
        (0..512_u32)
            .flat_map(|at| [200, (at % 32 * 8) as u8, 90, if at == 170 { 140 } else { 126 }]),
    );
    std::fs::write(folder.join("sky.hdr"), sky).unwrap();
    std::fs::create_dir(folder.join("ground")).unwrap();
    Image::new(4, 4, vec![200; 64]).unwrap().save_png(folder.join("ground/color.png")).unwrap();
    [("sky.file", "sky.hdr"), ("terrain.texture_set", "ground")]
        .map(|(key, name)| (key, folder.join(name).to_str().unwrap().into()))
}

#[test]
#[ignore = "slow"]
fn each_setting_of_the_look_changes_the_next_picture() {
    let folder = tempfile::tempdir().unwrap();
    let files = write_files(folder.path());
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let mut headless = Headless::new(game(""), &device, SIZE).unwrap();
    headless.app.context.world.spawn((files[0].1.clone(),));
    wait(&mut headless.app, 60);
    headless.draw().unwrap();

    let (mut unread, mut tried) = (Vec::new(), 0);
    let mut try_each = |headless: &mut Headless, is_meant: &dyn Fn(&Setting) -> bool| {
        for setting in live_settings(&mut headless.app).into_iter().filter(is_meant) {
            let file = files.iter().filter(|it| it.0 == setting.key).map(|it| it.1.clone());
            if !file.chain(other_values(&setting)).any(|value| shows(headless, &setting, &value)) {
                unread.push(setting.key);
            }
            tried += 1;
        }
    };
    try_each(&mut headless, &|it| it.key == STALE || !(has_a_moment(it) || has_a_play(it)));
    for (keys, reach) in MOMENTS {
        reach(&mut headless.app);
        try_each(&mut headless, &|it| is_among(it, keys));
    }
    println!("{tried} of {} were tried", live_settings(&mut headless.app).len());
    assert_eq!(unread, [STALE]);
    assert_eq!(device.validation_messages(), 0);
}

/// A setting may have several readers, of which one is enough for the other checks.
#[test]
#[ignore = "slow"]
fn a_game_that_is_changed_looks_like_one_that_started_so() {
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let mut changes = live_settings(&mut game(""));
    changes.retain(|it| !has_a_play(it) && !is_among(it, "samurai.quality ui.frame_stats"));
    let change = |app: &mut App| {
        for setting in &changes {
            let value = other_values(setting).into_iter().next();
            value.inspect(|value| app.context.settings.set(&setting.key, value).unwrap());
        }
    };
    let (mut changed, mut started_so) = (Headless::new(game(""), &device, SIZE).unwrap(), game(""));
    changed.draw().unwrap();
    change(&mut changed.app);
    change(&mut started_so);
    let mut started_so = Headless::new(started_so, &device, SIZE).unwrap();
    let mut pictures_are_alike = |started_so: &mut Headless| {
        let [first, second] = [&mut changed, started_so].map(|headless| {
            headless.app.advance_to_tick(20).unwrap();
            headless.capture().unwrap()
        });
        first.pixels() == second.pixels()
    };
    assert!(pictures_are_alike(&mut started_so));

    let mut stale = game("");
    change(&mut stale);
    stale.context.settings.set(STALE, "1").unwrap();
    assert!(!pictures_are_alike(&mut Headless::new(stale, &device, SIZE).unwrap()));
    assert_eq!(device.validation_messages(), 0);
}
