//! Long play under seeded random input, on a device.

use super::{places, stage};
use bunraku::gpu::{Device, DeviceOptions};
use bunraku::{Headless, InputEvent, Random, StateHash, prelude::*};
use bunraku_combat::Corpse;
use bunraku_particles::Decal;
use std::collections::BTreeSet;

const SETTINGS: &str = "samurai.quality=low samurai.farthest=8";
const SIZE: [u32; 2] = [96, 54];
const MINUTES: usize = 10;
/// One in this many of the player's turns is drawn. The rest are only posed.
const DRAWN_TURNS: u32 = 110;
const HEAP_SLACK: i64 = 256 << 10;
/// The pool of skinned vertices doubles and halves with what recent frames needed.
const DEVICE_SLACK: u64 = 4 << 20;
/// The game steps of a minute, and those at its end in which the player lets go.
const MINUTE: u64 = 3600;
const REST: u64 = 600;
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
        match self.random.below(100) {
            0 => (0..2).for_each(|_| super::tap(app, Button::P)),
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

/// Waits out the minute, by when all that was begun is over.
fn rest(app: &mut App) {
    let end = app.context.clocks.steps().next_multiple_of(MINUTE);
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
                if turn % DRAWN_TURNS == 0 { headless.draw() } else { headless.app.update_frame() }
                    .unwrap();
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

/// With every thread and no frame. Gives the final hash and the number who fell.
fn play_unseen() -> (StateHash, usize) {
    let (mut app, mut monkey, mut fallen) = (stage(SETTINGS), Monkey::new(), BTreeSet::new());
    app.send_input(InputEvent::Picture { size: SIZE.into(), scale: 1.0 });
    app.advance_to_tick(1).unwrap();
    for _ in 0..MINUTES {
        while monkey.play_on(&mut app) {
            fallen.extend(app.context.world.query_mut::<Entity>().with::<&Corpse>());
        }
        rest(&mut app);
    }
    assert_eq!(app.context.clocks.steps(), 36_000);
    (app.state_hash(), fallen.len())
}

#[test]
#[ignore = "slow"]
fn ten_minutes_of_random_play_leave_nothing_behind_and_end_alike_twice() {
    let unseen = std::thread::spawn(play_unseen);
    // Only one thread's allocations are counted, so all of the drawn game's jobs run on it.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let (minutes, hash) = pool.install(|| {
        on_a_device(stage(SETTINGS), |headless| (play_drawn(headless), headless.app.state_hash()))
    });
    let (other_hash, fallen) = unseen.join().unwrap();
    println!("{minutes:#?}\n{fallen} fell");
    assert!(fallen > 50);
    assert_eq!(hash, other_hash);

    let counts = |it: &Holdings| (it.entities, it.pipelines);
    assert!(minutes.iter().all(|it| counts(it) == counts(&minutes[0])));
    // Buffers grow to the busiest moment so far, and the first minutes have found most of those.
    let (warm, last) = (&minutes[3], &minutes[MINUTES]);
    assert!(last.heap_bytes < warm.heap_bytes + HEAP_SLACK);
    assert!(last.device_bytes < warm.device_bytes + DEVICE_SLACK);
}
