//! The settings of the rules. Each is changed in a game that is under way, which must then part
//! from one that was left alone.

use super::{STALE, is_among, live_settings, other_values, stage_with_a_stale_setting};
use crate::samurai::places;
use bunraku::{InputEvent, Setting, StateHash, StateHasher, prelude::*};
use bunraku_audio::{Group, Mixer, Sound, Speaker};
use bunraku_combat::{Aura, Summoner};
use bunraku_particles::Emitter;

/// An aim takes any foe in the picture, unless its setting is changed.
pub(super) const WIDE_AIMS: &str = "doubles.tolerance=2 judgement.tolerance=2 flight.tolerance=2 \
    doubles.gamepad_tolerance=2 judgement.gamepad_tolerance=2 flight.gamepad_tolerance=2";
/// The ticks and frames that a game has had when its setting is changed. No script starts earlier.
const CHANGED_AT: u32 = 2;

#[derive(Clone, Copy)]
enum Act {
    Tap(Button),
    Send(InputEvent),
    Run(&'static str),
    Do(fn(&mut Context)),
}

struct Play {
    /// What it tries, but for the keys of earlier plays.
    keys: &'static str,
    settings: &'static str,
    /// By tick. The last act ends it.
    script: &'static [(u32, Act)],
}

const END: Act = Act::Do(|_| {});
const CLICK: Act = Act::Tap(Button::MouseLeft);
const PULL: Act = Act::Tap(Button::RightTrigger);

const PLAYS: &[Play] = {
    use {Act::*, Button::*};
    &[
        Play { keys: STALE, settings: "", script: &[(8, END)] },
        Play {
            keys: "doubles.gamepad_tolerance",
            settings: "",
            script: &[(3, Tap(LeftBumper)), (6, PULL), (9, PULL), (14, END)],
        },
        Play {
            keys: "judgement.gamepad_tolerance",
            settings: "",
            script: &[(3, Tap(RightBumper)), (6, PULL), (12, END)],
        },
        Play {
            keys: "flight.gamepad_tolerance",
            settings: "flight.rise_time=0.1",
            script: &[(3, Tap(LeftTrigger)), (20, PULL), (26, END)],
        },
        Play {
            keys: "doubles abilities",
            settings: "doubles.second_choice=100 doubles.patience=3",
            script: &[(3, Tap(V)), (6, CLICK), (9, CLICK), (30, Do(lose_a_mark)), (300, END)],
        },
        Play {
            keys: "judgement",
            settings: "judgement.blast=100",
            script: &[(3, Tap(C)), (6, CLICK), (200, END)],
        },
        Play {
            keys: "flight",
            settings: "flight.hit_stop=0.2 flight.blades=2",
            script: &[
                (3, Tap(X)),
                (50, CLICK),
                (53, CLICK),
                (90, Tap(Space)),
                (100, Send(InputEvent::Press(D))),
                (110, Send(InputEvent::Release(D))),
                (120, Tap(X)),
                (300, END),
            ],
        },
        Play {
            keys: "combat",
            settings: "combat.corpse_time=0.5",
            script: &[(3, Run("attack slash")), (150, END)],
        },
        Play {
            keys: "samurai.foes samurai.nearest samurai.farthest",
            settings: "",
            script: &[(3, Run("respawn")), (160, END)],
        },
        Play {
            keys: "samurai.horde horde promotion",
            settings: "samurai.horde=12 horde.clearing=4 promotion.budget=6",
            script: &[(300, END)],
        },
        Play {
            keys: "input",
            settings: "",
            script: &[
                (3, Send(InputEvent::LeftStick(Vec2::new(0.0, 0.5)))),
                (6, Send(InputEvent::LeftTrigger(0.6))),
                (30, END),
            ],
        },
        Play { keys: "audio", settings: "", script: &[(3, Do(hum)), (30, END)] },
        Play { keys: "characters", settings: "characters.full_rate_size=1", script: &[(30, END)] },
        Play { keys: "camera", settings: "", script: &[(8, END)] },
        Play {
            keys: "studio.motion studio.spin",
            settings: "",
            script: &[(3, Tap(Tab)), (30, END)],
        },
    ]
};

fn lose_a_mark(game: &mut Context) {
    let (foe, _) = game.single::<Summoner>().unwrap().marks().next().unwrap();
    game.world.despawn(foe).unwrap();
}

fn hum(game: &mut Context) {
    let hum = Sound::from_fn(1.0, |time| 0.05 * (time * 2000.0).sin()).unwrap();
    for group in [Group::Effects, Group::Ambience, Group::Speech, Group::Music, Group::Interface] {
        game.single_mut::<Mixer>().unwrap().play(Speaker::once(&hum).in_group(group));
    }
}

/// The state of the rules, and all places, poses, glows, sprays and sounds.
fn instant(app: &mut App) -> (StateHash, String) {
    let (game, mut shown) = (&app.context, StateHasher::default());
    let heard = game.single_mut::<Mixer>().unwrap().take_capture();
    shown.floats(places(game).into_iter().flat_map(|it| it.to_array()));
    shown.floats(game.viewpoint().unwrap().rotation.to_array());
    shown.floats(heard.frames().as_flattened().iter().copied());
    shown.bytes(format!("{:?}", Vec::from_iter(&mut game.world.query::<&Aura>())));
    shown.floats(game.world.query::<&Emitter>().iter().flat_map(|it| it.tint.to_array()));
    (app.state_hash(), format!("{shown:?}"))
}

impl Play {
    fn game(&self) -> App {
        stage_with_a_stale_setting(&format!("{WIDE_AIMS} samurai.foes=9 {}", self.settings))
    }

    fn course(&self, change: Option<(&str, &str)>) -> impl Iterator<Item = (StateHash, String)> {
        let mut app = self.game();
        app.context.single_mut::<Mixer>().unwrap().start_capture();
        app.send_input(InputEvent::Cursor(Vec2::splat(0.5)));
        (0..self.script.last().unwrap().0).map(move |tick| {
            if let Some((key, value)) = change.filter(|_| tick == CHANGED_AT) {
                app.context.settings.set(key, value).unwrap();
            }
            for (_, act) in self.script.iter().filter(|it| it.0 == tick) {
                match *act {
                    Act::Tap(button) => {
                        app.send_input(InputEvent::Press(button));
                        app.send_input(InputEvent::Release(button));
                    }
                    Act::Send(event) => app.send_input(event),
                    Act::Run(line) => drop(app.context.run_command(line).unwrap()),
                    Act::Do(act) => act(&mut app.context),
                }
            }
            app.advance_to_tick(app.ticks() + 1).unwrap();
            app.update_frame().unwrap();
            instant(&mut app)
        })
    }

    /// The keys that left its course as it was.
    fn unread(&self) -> Vec<String> {
        let usual = Vec::from_iter(self.course(None));
        let parts = |change| self.course(change).zip(&usual).any(|(now, usual)| now != *usual);
        assert!(!parts(None), "the play of {} is not the same twice", self.keys);

        let mut settings = live_settings(&mut self.game());
        settings.retain(|it| play_of(it).is_some_and(|play| play.keys == self.keys));
        let is_unread = |setting: &Setting| {
            !other_values(setting).iter().any(|value| {
                self.course(Some((&setting.key, value))).zip(&usual).any(|it| it.0 != *it.1)
            })
        };
        settings.into_iter().filter(is_unread).map(|it| it.key).collect()
    }
}

fn play_of(setting: &Setting) -> Option<&'static Play> {
    let is_of_a_look = super::screens::has_a_moment(setting);
    PLAYS.iter().find(|play| is_among(setting, play.keys) && !is_of_a_look)
}

pub(super) fn has_a_play(setting: &Setting) -> bool {
    play_of(setting).is_some()
}

#[test]
#[ignore = "slow"]
fn each_setting_of_the_rules_changes_a_game_under_way() {
    assert_eq!(Vec::from_iter(PLAYS.iter().flat_map(Play::unread)), [STALE]);
}
