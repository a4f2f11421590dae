//! Long play under seeded random input, on a device.

use super::{hero, places, stage, tap};
use bunraku::gpu::{Device, DeviceOptions};
use bunraku::{Headless, InputEvent, Random, StateHash, prelude::*};
use bunraku_combat::{Ability, Corpse, Fighter, FoeRing, Readiness, Summoner};
use bunraku_equipment::Outfit;
use bunraku_particles::Decal;
use std::collections::BTreeSet;

/// Little to draw, and an aim that takes any foe in the picture.
const SETTINGS: &str = "samurai.quality=low samurai.farthest=8 \
    leaves.litter=1 leaves.grass=1 terrain.distance=100 meshes.lod_error=8 \
    doubles.tolerance=2 judgement.tolerance=2 flight.tolerance=2";
/// What has draw calls of its own at a high quality, where the hills' shadow takes the place of enlarging.
const DEAR: &str = "post.anti_aliasing=true fire.haze=1 fire.smoke=1";
const SIZE: [u32; 2] = [96, 54];
const MINUTES: usize = 10;
/// One in this many of the player's turns is drawn, and one in so many is posed.
const DRAWN_TURNS: u32 = 110;
const POSED_TURNS: u32 = 6;
/// The draw calls that a picture of 1280x720 has more, for its further levels of bloom.
const CALLS_AT_FULL_SIZE: u64 = 10;
const HEAP_SLACK: i64 = 256 << 10;
/// The pool of skinned vertices doubles and halves with what recent frames needed.
const DEVICE_SLACK: u64 = 4 << 20;
/// The game steps of a minute, and those at its end in which the player lets go.
const MINUTE: u64 = 3600;
const REST: u64 = 840;
const ABILITIES: [(Ability, Button); 3] =
    [(Ability::Shadows, Button::V), (Ability::Judgement, Button::C), (Ability::Flight, Button::X)];
const BUTTONS: [Button; 22] = {
    use Button::*;
    [
        W,
        A,
        S,
        D,
        LeftShift,
        Left,
        Right,
        Space,
        Space,
        E,
        R,
        R,
        T,
        T,
        V,
        C,
        X,
        MouseLeft,
        MouseLeft,
        MouseLeft,
        PadWest,
        RightTrigger,
    ]
};

/// Presses and releases anything, at any time.
struct Monkey {
    random: Random,
    held: Vec<Button>,
}

impl Monkey {
    fn new() -> Self {
        Self { random: Random::new(10), held: Vec::new() }
    }

    /// Does one thing, and lets up to a fifth of a second pass.
    fn play(&mut self, app: &mut App) {
        let mut vector = || Vec2::from([(); 2].map(|()| self.random.between(-1.0..1.0)));
        let (stick, cursor) = (vector(), 0.5 + vector() * Vec2::new(0.4, 0.15));
        let button = BUTTONS[self.random.below(BUTTONS.len())];
        // Flight locks all else, so it is rare to take off and common to land.
        let flies = app.context.single::<Summoner>().unwrap().is_flying();
        let is_held_back = button == Button::X && !flies && self.random.below(5) > 0;
        let button = if is_held_back { Button::MouseLeft } else { button };
        match self.random.below(100) {
            0 => (0..2).for_each(|_| tap(app, Button::P)),
            1..4 => app.send_input(InputEvent::LeftStick(stick)),
            4..7 => app.send_input(InputEvent::LeftStick(Vec2::ZERO)),
            7 => app.send_input(InputEvent::Wheel(2.0 * stick.x)),
            8..30 => app.send_input(InputEvent::Cursor(cursor)),
            _ => {
                self.held.push(button);
                app.send_input(InputEvent::Press(button));
            }
        }
        app.advance_to_tick(app.ticks() + 1 + self.random.below(12) as u64).unwrap();
        while !self.held.is_empty() && self.random.below(3) > 0 {
            app.send_input(InputEvent::Release(self.held.remove(0)));
        }
    }

    /// Plays until the rest at the end of the minute, and then lets go.
    fn play_on(&mut self, app: &mut App) -> bool {
        let is_playing = app.context.clocks.steps() % MINUTE < MINUTE - REST;
        if is_playing {
            self.play(app);
        } else {
            self.held.drain(..).for_each(|it| app.send_input(InputEvent::Release(it)));
            app.send_input(InputEvent::LeftStick(Vec2::ZERO));
        }
        is_playing
    }
}

/// Lands, lowers any aim, and waits out the minute, by when all that was begun is over.
fn rest(app: &mut App) {
    let end = app.context.clocks.steps().next_multiple_of(MINUTE);
    app.advance_to_tick(app.ticks() + 120).unwrap();
    let aiming = app.context.single::<Summoner>().unwrap().aiming();
    if let Some((_, key)) = ABILITIES.into_iter().find(|it| Some(it.0) == aiming) {
        tap(app, key);
    }
    while app.context.clocks.steps() < end {
        app.advance_to_tick(app.ticks() + 1).unwrap();
    }
}

/// A target's ring stays for as long as the samurai faces it, and so does not count.
fn entities(game: &Context) -> u32 {
    game.world.len() - game.world.query::<()>().with::<(&Decal, &Parent)>().iter().len() as u32
}

/// Fails on any validation message, and on anything that outlives the test.
fn on_a_device<T>(app: App, test: impl FnOnce(&mut Headless) -> T) -> T {
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let audit = device.audit();
    let result = test(&mut Headless::new(app, &device, SIZE).unwrap());
    drop(device);
    assert_eq!((audit.validation_messages(), audit.live_allocations()), (0, 0));
    result
}

/// What is held at the end of a minute.
#[derive(Debug)]
struct Holdings {
    entities: u32,
    heap_bytes: i64,
    device_bytes: u64,
    pipelines: usize,
}

fn play_drawn(headless: &mut Headless) -> Vec<Holdings> {
    let holdings = |headless: &mut Headless, heap_bytes| {
        headless.draw().unwrap();
        headless.finish().unwrap();
        let (usage, entities) = (headless.device().usage(), entities(&headless.app.context));
        Holdings {
            entities,
            heap_bytes,
            device_bytes: usage.memory_bytes,
            pipelines: usage.pipelines,
        }
    };
    let (mut monkey, mut heap_bytes) = (Monkey::new(), 0);
    headless.app.advance_to_tick(1).unwrap();
    let mut minutes = Vec::with_capacity(MINUTES + 1);
    minutes.push(holdings(headless, 0));
    for _ in 0..MINUTES {
        let counted = allocation_counter::measure(|| {
            for turn in 1.. {
                if !monkey.play_on(&mut headless.app) {
                    break;
                }
                match (turn % DRAWN_TURNS, turn % POSED_TURNS) {
                    (0, _) => headless.draw().unwrap(),
                    (_, 0) => headless.app.update_frame().unwrap(),
                    _ => continue,
                }
                let game = &headless.app.context;
                assert!(places(game).iter().all(|it| it.is_finite()), "{}", game.clocks.steps());
                assert!(game.viewpoint().unwrap().position.is_finite());
            }
            rest(&mut headless.app);
            minutes.push(holdings(headless, heap_bytes));
        });
        heap_bytes += counted.bytes_current;
        minutes.last_mut().unwrap().heap_bytes = heap_bytes;
    }
    minutes
}

/// At another level of quality, with no frame but the first. Gives the final hash, and checks that the play was a fight.
fn play_unseen() -> StateHash {
    let mut uses = ABILITIES.map(|_| (0, false));
    let (mut app, mut monkey, mut fallen) =
        (stage(&format!("{SETTINGS} samurai.quality=high")), Monkey::new(), BTreeSet::new());
    app.send_input(InputEvent::Picture { size: SIZE.into(), scale: 1.0 });
    app.advance_to_tick(1).unwrap();
    app.update_frame().unwrap();
    for _ in 0..MINUTES {
        while monkey.play_on(&mut app) {
            fallen.extend(app.context.world.query_mut::<Entity>().with::<&Corpse>());
            let summoner = app.context.single::<Summoner>().unwrap();
            for ((count, was_active), (ability, _)) in uses.iter_mut().zip(ABILITIES) {
                let is_active = summoner.readiness(ability) == Readiness::Active;
                *count += u32::from(!std::mem::replace(was_active, is_active) && is_active);
            }
        }
        rest(&mut app);
    }
    assert_eq!(app.context.clocks.steps(), 36_000);
    println!("{} fell; the abilities were used {:?} times", fallen.len(), uses.map(|it| it.0));
    assert!(fallen.len() > 50 && uses.iter().all(|it| it.0 >= 5));
    app.state_hash()
}

#[test]
#[ignore = "slow"]
fn ten_minutes_of_random_play_leave_nothing_behind_and_end_alike_twice() {
    // Only one thread's allocations are counted, so all of a game's jobs run on it.
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let unseen = std::thread::spawn(move || pool().install(play_unseen));
    let (minutes, hash) = pool().install(|| {
        on_a_device(stage(SETTINGS), |headless| (play_drawn(headless), headless.app.state_hash()))
    });
    minutes.iter().for_each(|it| println!("{it:?}"));
    assert_eq!(hash, unseen.join().unwrap());

    let counts = |it: &Holdings| (it.entities, it.pipelines);
    assert!(minutes.iter().all(|it| counts(it) == counts(&minutes[0])));
    // Buffers grow to the busiest moment so far, and the first minutes have found most of those.
    let (warm, last) = (&minutes[3], &minutes[MINUTES]);
    assert!(last.heap_bytes < warm.heap_bytes + HEAP_SLACK);
    assert!(last.device_bytes < warm.device_bytes + DEVICE_SLACK);
}

/// Draws a frame every quarter of a second, and tells how many fell meanwhile.
fn watch(headless: &mut Headless, frames: u32) -> usize {
    let (began, mut fallen) = (headless.app.context.clocks.steps(), BTreeSet::new());
    for _ in 0..frames {
        headless.app.advance(0.25).unwrap();
        headless.draw().unwrap();
        let draw_calls = headless.finish().unwrap().draw_calls;
        assert!(draw_calls + CALLS_AT_FULL_SIZE < 66, "{draw_calls}");
        let corpses = headless.app.context.world.query_mut::<(Entity, &Corpse)>().into_iter();
        fallen.extend(corpses.filter(|it| it.1.fell_at() > began).map(|it| it.0));
    }
    fallen.len()
}

#[test]
#[ignore = "slow"]
fn no_move_and_no_ability_builds_a_pipeline() {
    let app = stage(&format!("{SETTINGS} {DEAR} samurai.foes=8 combat.corpse_time=1"));
    on_a_device(app, |headless| {
        // A window's first frame follows the first tick.
        headless.app.advance_to_tick(1).unwrap();
        headless.draw().unwrap();
        let (built, hero) = (headless.device().usage().pipelines, hero(&headless.app.context));

        watch(headless, 1);
        for attack in ["kick", "slash", "slide_cut"] {
            let game = &headless.app.context;
            let place = |it| game.world.get::<&Transform>(it).unwrap().translation;
            let distance = |foe: &Entity| place(*foe).distance(place(hero)).to_bits();
            let foe = game.single::<FoeRing>().unwrap().foes().min_by_key(distance).unwrap();
            game.world.get::<&mut Fighter>(hero).unwrap().attack_foe(attack, foe).unwrap();
            assert_eq!(watch(headless, 5), 1, "{attack}");
        }
        headless.app.send_input(InputEvent::LeftStick(Vec2::NEG_Y));
        for button in [Button::Space, Button::F, Button::Space, Button::P, Button::P] {
            tap(&mut headless.app, button);
            watch(headless, 2);
        }
        headless.app.send_input(InputEvent::LeftStick(Vec2::ZERO));
        for ((ability, key), marks) in ABILITIES.into_iter().zip([2, 1, 2]) {
            let mut presses = vec![key];
            presses.extend([Button::MouseLeft].repeat(marks));
            presses.extend((ability == Ability::Flight).then_some(Button::Space));
            let fallen = presses.into_iter().map(|button| {
                tap(&mut headless.app, button);
                watch(headless, 1)
            });
            assert!(fallen.sum::<usize>() + watch(headless, 15) >= marks, "{ability:?}");
        }
        for item in ["naginata", "banner"] {
            tap(&mut headless.app, Button::Tab);
            headless.app.context.single_mut::<Outfit>().unwrap().wear(item).unwrap();
            watch(headless, 2);
        }
        for level in ["medium", "high"] {
            headless.app.context.settings.set("samurai.quality", level).unwrap();
            watch(headless, 1);
        }
        assert_eq!(headless.device().usage().pipelines, built);
    });
}
