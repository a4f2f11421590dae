//! Starts, ends, pauses and music.

use crate::studio::*;
use bunraku::prelude::*;
use bunraku_audio::{Audio, Group, Mixer, Sound, Speaker};

#[test]
fn a_sound_plays_once_and_whole_at_any_frame_rate() {
    for rate in [24.0, 60.0, 144.0] {
        let mut studio = Studio::new();
        let source = studio.world().spawn((Speaker::once(&pulse(9000)),));
        assert_eq!(bursts(&studio.record_at(rate, 0.5)), [(0, 9000)]);
        assert!(!studio.get::<Speaker>(source).is_playing());
        studio.get::<Speaker>(source).restart();
        studio.get::<Speaker>(source).set_pitch(2.0);
        assert_eq!(bursts(&studio.record_at(rate, 0.5)), [(0, 4500)]);
    }
}

#[test]
fn despawning_ends_a_loop_and_lets_another_sound_finish() {
    let mut studio = Studio::new();
    let speakers = [
        Speaker::looping(&tone(300.0, 0.1)),
        Speaker::once(&tone(400.0, 1.0)),
        Speaker::once(&tone(500.0, 1.0)),
    ];
    let [looped, single, stopped] =
        speakers.map(|it| studio.world().spawn((Transform::from_xyz(0.0, 0.0, 4.0), it)));
    studio.record(0.2);
    let twin = studio.get::<Speaker>(looped).clone().with_pitch(2.0);
    studio.world().spawn((twin,));
    [looped, single].into_iter().for_each(|it| studio.world().despawn(it).unwrap());
    studio.get::<Speaker>(stopped).stop();
    let heard = studio.settled();
    for (hertz, volume) in [(300.0, 0.0), (400.0, 0.5), (500.0, 0.0), (600.0, 1.0)] {
        assert_near(strength(&heard, hertz), [volume; 2]);
    }
}

#[test]
fn a_pause_holds_the_game_where_it_was_and_not_the_menu() {
    let mut studio = Studio::new();
    // Its value tells the time.
    studio.world().spawn((Speaker::once(&Sound::from_fn(1.0, |time| time * 0.5).unwrap()),));
    studio.record(0.2);
    studio.0.context.clocks.set_paused(true);
    assert_eq!(studio.settled().loudness(), [0.0; 2]);
    studio.mixer().play(Speaker::once(&pulse(500)).in_group(Group::Interface));
    assert_eq!(bursts(&studio.record(1.0)), [(0, 500)]);
    studio.0.context.clocks.set_paused(false);
    assert_near(*studio.record(0.1).frames().last().unwrap(), [0.15; 2]);
}

#[test]
fn a_sound_out_of_earshot_keeps_time() {
    let mut studio = Studio::new();
    let clock = Speaker::looping(&Sound::from_fn(1.0, |time| time * 0.5).unwrap());
    let source = studio.world().spawn((Transform::from_xyz(0.0, 0.0, 99.0), clock));
    assert_eq!((studio.record(1.5).loudness(), studio.mixer().voices()), ([0.0; 2], 0));
    studio.get::<Transform>(source).translation = Vec3::ZERO;
    assert_near(*studio.record(0.1).frames().last().unwrap(), [0.3; 2]);
}

#[test]
fn music_crosses_at_equal_power_and_comes_back() {
    let (mut studio, calm, battle) = (Studio::new(), tone(300.0, 0.1), tone(500.0, 0.1));
    studio.mixer().play_music(&calm, 0.0);
    assert_near(strength(&studio.settled(), 300.0), [1.0; 2]);
    studio.mixer().play_music(&battle, 4.0);
    studio.record(1.0);
    studio.mixer().play_music(&battle, 0.0);
    let heard = studio.record(0.1);
    let [old, new] = [300.0, 500.0].map(|hertz| strength(&heard, hertz)[0]);
    let seconds = new.atan2(old) / std::f32::consts::FRAC_PI_2 * 4.0;
    assert!((old.hypot(new) - 1.0).abs() < 0.01 && (1.0..1.06).contains(&seconds), "{old} {new}");
    studio.mixer().play_music(&calm, 1.0);
    studio.record(0.3);
    assert_near(strength(&studio.settled(), 300.0), [1.0; 2]);
    assert_eq!(studio.mixer().voices(), 1);
    studio.mixer().stop_music(0.2);
    studio.record(0.2);
    assert_eq!(studio.settled().loudness(), [0.0; 2]);
}

#[test]
fn pitch_varies_within_its_spread_and_leaves_the_games_streams_alone() {
    let play = |count| {
        let mut studio = Studio::new();
        let mut length = |index| {
            if index < count {
                studio.mixer().play(Speaker::once(&pulse(1200)).with_pitch_spread(0.2));
            }
            bursts(&studio.record(0.05)).first().map(|burst| burst.1)
        };
        let lengths: Vec<_> = (0..30).filter_map(&mut length).collect();
        (lengths, studio.0.state_hash(), studio.0.context.visual_random.bits())
    };
    let (loud, quiet) = (play(30), play(0));
    let (shortest, longest) = (loud.0.iter().min().unwrap(), loud.0.iter().max().unwrap());
    assert!((1000..1100).contains(shortest) && (1350..1503).contains(longest), "{:?}", loud.0);
    assert_eq!(loud, play(30));
    assert_eq!((loud.1, loud.2), (quiet.1, quiet.2));
}

#[test]
fn with_no_output_sounds_still_end() {
    let mut app = App::new();
    let source =
        app.add_module(Audio).unwrap().context.world.spawn((Speaker::once(&pulse(48_000)),));
    let mut is_playing_after = |seconds| {
        app.advance(seconds).and_then(|()| app.update_frame()).unwrap();
        app.context.world.get::<&Speaker>(source).unwrap().is_playing()
    };
    assert_eq!([0.0, 0.9, 0.2].map(&mut is_playing_after), [true, true, false]);
    assert!(app.context.single_mut::<Mixer>().unwrap().take_capture().frames().is_empty());
}
