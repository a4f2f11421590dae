//! Sounds from animation.

use crate::studio::*;
use bunraku::anim::director::{Cue, Director, Repertoire};
use bunraku::anim::graph::{Clock, Graph, State};
use bunraku::{STEP, prelude::*};
use bunraku_audio::{EventSounds, Moment, Speaker};
use bunraku_characters::{Character, Characters, Controller};
use std::sync::LazyLock;

static FIGURE: LazyLock<Model> = LazyLock::new(|| bunraku_figure::model().unwrap());

fn stage() -> Studio {
    let mut studio = Studio::new();
    studio.0.add_module(Characters).unwrap();
    studio
}

fn lengths(studio: &mut Studio, frame_rate: f64, seconds: f64) -> Vec<usize> {
    bursts(&studio.record_at(frame_rate, seconds)).into_iter().map(|burst| burst.1).collect()
}

#[test]
fn an_event_plays_once_a_cycle_at_any_frame_rate_and_on_either_clock() {
    let cycle = FIGURE.clips().iter().find(|clip| clip.name() == "walk").unwrap().duration();
    for (clock, frame_rate) in [(Clock::Game, 20.0), (Clock::Game, 240.0), (Clock::Real, 60.0)] {
        let mut studio = stage();
        let graph = Graph::single(State::clip("walk", "walk")).clock(clock);
        let graph = graph.event("clap", "walk", cycle / 2.0).event("other", "walk", cycle / 4.0);
        let character = Character::new(graph.bind(FIGURE.skeleton(), FIGURE.clips()).unwrap(), 0);
        let table = EventSounds::new().on("clap", Speaker::once(&pulse(300)));
        studio.world().spawn((Transform::IDENTITY, character, table));
        let heard = studio.record_at(frame_rate, 3.0 * f64::from(cycle));
        assert_eq!(bursts(&heard).iter().map(|burst| burst.1).collect::<Vec<_>>(), [300; 3]);
        assert!(heard.frames().iter().all(|frame| frame[0] < 0.11), "it played twice at once");
        studio.0.context.clocks.set_paused(true);
        assert!(lengths(&mut studio, frame_rate, cycle.into()).is_empty());
    }
}

#[test]
fn each_footstep_takes_another_sound_than_the_last() {
    let mut studio = stage();
    let director = Director::new(Repertoire::probe(FIGURE.skeleton(), FIGURE.clips()).unwrap());
    let take = |table: EventSounds, length| {
        table.on(Moment::Footstep, Speaker::once(&pulse(length)).with_range(50.0, 99.0))
    };
    let table = [100, 200, 300].into_iter().fold(EventSounds::new(), take);
    let mut controller = Controller::new(Vec3::ZERO);
    controller.steer(Vec3::Z * 3.0);
    let character = Character::from(director.animator(0));
    let hero = studio.world().spawn((Transform::IDENTITY, character, director, controller, table));
    let mut footsteps = 0;
    for _ in 0..240 {
        studio.0.advance(STEP.into()).and_then(|()| studio.0.update_frame()).unwrap();
        footsteps += studio
            .get::<Director>(hero)
            .cues()
            .iter()
            .filter(|it| matches!(it, Cue::Footstep(_)))
            .count();
    }
    studio.world().despawn(hero).unwrap();
    let heard = lengths(&mut studio, 60.0, 0.1);
    assert!(footsteps > 6 && heard.len() == footsteps, "{footsteps} {heard:?}");
    assert!(heard.windows(2).all(|pair| pair[0] != pair[1]), "{heard:?}");
}

#[test]
fn a_jump_and_its_landing_sound_once_with_a_director_and_without() {
    for is_directed in [true, false] {
        let mut studio = stage();
        let table = EventSounds::new().on(Moment::Jump, Speaker::once(&pulse(100)));
        let table = table.on(Moment::Land, Speaker::once(&pulse(200)));
        let hero = studio.world().spawn((Transform::IDENTITY, Controller::new(Vec3::ZERO), table));
        if is_directed {
            let director =
                Director::new(Repertoire::probe(FIGURE.skeleton(), FIGURE.clips()).unwrap());
            studio.world().insert(hero, (Character::from(director.animator(0)), director)).unwrap();
        }
        studio.record(0.1);
        studio.get::<Controller>(hero).jump();
        assert_eq!(lengths(&mut studio, 60.0, 1.5), [100, 200]);
    }
}
