//! Hovering over the ground, the halo, and the order in which blades leave it.

use super::seal::{self, Seal};
use super::{Cue, FlightSettings, Phase, Summon, Summoner, blade::Blade};
use crate::Fighter;
use crate::heading::{ahead, ease, rotation, share, short_way, turn};
use bunraku::anim::controller::Footing;
use bunraku::anim::graph::{Animator, Blend};
use bunraku::{STEP, StateHasher, prelude::*};
use bunraku_characters::{Character, Controller};
use std::collections::VecDeque;
use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

/// The share of the way to the ground's height, and to the body's yaw, that a step makes up.
const FLOOR_EASING: f32 = 0.18;
const HALO_EASING: f32 = 0.13;
/// How high and how far behind the halo's middle is, in the body's heights.
const HALO_PLACE: [f32; 2] = [0.8, 0.3];
/// At this many metres a second it has dropped back so many more heights, and leans with the body
/// by so many radians, clear of the trailing legs.
const HALO_GLIDE: [f32; 3] = [5.0, 0.12, 0.5];
/// The seconds in which the halo is written or rubbed out.
const HALO_TIME: f32 = 0.5;
/// The share of a landing after which the legs reach for the ground.
const REACHING: f32 = 0.6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Mode {
    #[default]
    Grounded,
    /// For the fighter to end its move.
    Waiting,
    Aloft,
    Sinking,
    /// The last of the way, under gravity.
    Dropping,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Flight {
    mode: Mode,
    /// The seconds of this mode.
    age: f32,
    /// The ground's height, smoothed, and how far over that the mode began.
    floor: f32,
    start: f32,
    /// The middle of the halo, which lies across its Z and turns about that.
    pub(super) wheel: Transform,
    wheel_yaw: f32,
    wheel_turn: f32,
    /// From 0 in a hover to 1 in a glide.
    glide: f32,
    /// The entity that draws it.
    halo: Option<Entity>,
    /// The blades that wait for a loose, and then those that wait for their turn.
    pub(super) hanging: Vec<Entity>,
    volley: VecDeque<Entity>,
    /// The seconds until the next of those may leave.
    pause: f32,
}

struct Halo {
    owner: Entity,
    written: f32,
}

/// Fades to the state of this name in the layer `base`, or with none to the graph's first state.
/// A graph need not have it.
pub(super) fn play(character: &mut Character, name: Option<&str>, seconds: f32) {
    let graph = character.animator().graph();
    let state = match name {
        Some(name) => graph.state("base", name),
        None => (graph.layer_count() > 0).then(|| Animator::new(Arc::clone(graph), 0).state(0)),
    };
    if let Some(state) = state.filter(|it| character.animator().state(it.layer()) != *it) {
        character.animator_mut().play(state, seconds, Blend::Crossfade);
    }
}

impl Flight {
    pub(super) fn is_flying(&self) -> bool {
        !matches!(self.mode, Mode::Grounded | Mode::Waiting)
    }

    pub(super) fn is_aloft(&self) -> bool {
        self.mode == Mode::Aloft
    }

    pub(super) fn press(
        &mut self,
        game: &mut Context,
        owner: Entity,
        cues: &mut Vec<Cue>,
    ) -> Result<()> {
        match self.mode {
            Mode::Waiting => self.mode = Mode::Grounded,
            Mode::Aloft => {
                let feet = game.world.get::<&Controller>(owner).map_err(Error::other)?.position();
                (self.mode, self.age, self.start) = (Mode::Sinking, 0.0, feet.y - self.floor);
                self.loose(cues);
            }
            Mode::Grounded | Mode::Sinking | Mode::Dropping => self.take_off(game, owner, cues)?,
        }
        Ok(())
    }

    fn take_off(&mut self, game: &mut Context, owner: Entity, cues: &mut Vec<Cue>) -> Result<()> {
        let parts = game.world.query_one_mut::<(&Fighter, &mut Controller, &mut Character)>(owner);
        let (fighter, body, character) = parts.map_err(Error::other)?;
        if fighter.is_busy() {
            self.mode = Mode::Waiting;
            return Ok(());
        }
        body.set_flying(true);
        // Any upward speed takes it off the ground now, where no move can begin.
        body.launch(body.velocity().with_y(0.01));
        play(character, Some("hover"), 0.3);
        let feet = body.position();
        self.floor = game.ground.below(feet).map_or(feet.y, |it| it.height);
        (self.mode, self.age, self.start) = (Mode::Aloft, 0.0, feet.y - self.floor);
        cues.push(Cue::TookOff);
        if self.halo.is_none_or(|halo| !game.world.contains(halo)) {
            let body = game.world.get::<&Controller>(owner).map_err(Error::other)?;
            self.wheel_yaw = body.yaw();
            self.turn_wheel(&body, 0.0);
            drop(body);
            let ((model, hooks), place) = (seal::bundle(game)?, self.halo_place(game));
            self.halo = Some(game.world.spawn((Halo { owner, written: 0.0 }, place, model, hooks)));
        }
        Ok(())
    }

    pub(super) fn loose(&mut self, cues: &mut Vec<Cue>) {
        cues.extend((!self.hanging.is_empty()).then_some(Cue::Loosed));
        self.volley.extend(self.hanging.drain(..));
    }

    pub(super) fn step(
        &mut self,
        game: &mut Context,
        owner: Entity,
        cues: &mut Vec<Cue>,
    ) -> Result<()> {
        if self.mode == Mode::Waiting {
            self.take_off(game, owner, cues)?;
        }
        self.order_blades(game);
        if self.is_flying() {
            let mut parts = game.world.query_one::<(&mut Controller, &mut Character)>(owner);
            let (body, character) = parts.get().map_err(Error::other)?;
            self.hover(game, body, character);
            cues.extend((!self.is_flying()).then_some(Cue::Landed));
        }
        Ok(())
    }

    fn hover(&mut self, game: &Context, body: &mut Controller, character: &mut Character) {
        let &FlightSettings { height, rise_time, land_time, pace, .. } = game.settings.get();
        self.age += STEP;
        // The ground that it will be over once the smoothing has caught up.
        let travel = body.velocity().with_y(0.0) * STEP;
        let coming =
            body.position() + travel * (pace / FLOOR_EASING) + Vec3::Y * body.tuning.height;
        let floor = game.ground.below(coming).map_or(self.floor, |it| it.height);
        self.floor += (floor - self.floor) * FLOOR_EASING;
        let lift = match self.mode {
            Mode::Aloft => {
                let left = 1.0 - share(0.0, rise_time, self.age);
                height + (self.start - height) * left * left * left
            }
            Mode::Sinking => {
                if self.age >= REACHING * land_time {
                    play(character, None, (1.0 - REACHING) * land_time);
                }
                if self.age >= land_time {
                    self.mode = Mode::Dropping;
                }
                self.start * (1.0 - ease(0.0, 1.25 * land_time, self.age))
            }
            _ => {
                body.set_flying(false);
                if !matches!(body.footing(), Footing::Air | Footing::Flight) {
                    self.mode = Mode::Grounded;
                }
                return;
            }
        };
        let rise = self.floor + lift - body.position().y;
        // The speed of the descent is kept for the drop that ends it.
        let falling =
            if self.mode == Mode::Dropping { (rise / STEP).clamp(-8.0, 0.0) } else { 0.0 };
        body.launch(body.velocity().with_y(falling));
        body.displace(travel * (pace - 1.0) + Vec3::Y * (rise - falling * STEP));
    }

    /// Spaces the hanging blades evenly, and sends the volley's next when it is forged and due.
    fn order_blades(&mut self, game: &Context) {
        let phase = |blade: &Entity| game.world.get::<&Summon>(*blade).ok().map(|it| it.phase);
        let is_held = |blade: &Entity| matches!(phase(blade), Some(Phase::Forge | Phase::Hang));
        self.hanging.retain(is_held);
        self.volley.retain(is_held);
        for (index, blade) in self.hanging.iter().enumerate() {
            if let Ok(mut blade) = game.world.get::<&mut Blade>(*blade) {
                blade.station = station(index, self.hanging.len());
            }
        }
        self.pause = (self.pause - STEP).max(0.0);
        let is_next =
            self.pause < STEP / 2.0 && self.volley.front().and_then(phase) == Some(Phase::Hang);
        if is_next && let Some(blade) = self.volley.pop_front() {
            self.pause = game.settings.get::<FlightSettings>().interval;
            game.world.get::<&mut Blade>(blade).map(|mut it| it.is_sent = true).ok();
        }
    }

    fn turn_wheel(&mut self, body: &Controller, radians: f32) {
        self.wheel_yaw =
            short_way(self.wheel_yaw + short_way(body.yaw() - self.wheel_yaw) * HALO_EASING);
        self.wheel_turn = short_way(self.wheel_turn + radians);
        let [speed, trailing, lean] = HALO_GLIDE;
        self.glide +=
            (share(0.0, speed, body.velocity().with_y(0.0).length()) - self.glide) * HALO_EASING;
        let [up, back] = [HALO_PLACE[0], HALO_PLACE[1] + trailing * self.glide]
            .map(|it| it * body.tuning.height);
        let middle = body.smooth_position() + Vec3::Y * up - ahead(self.wheel_yaw) * back;
        let axes = rotation(self.wheel_yaw)
            * turn(Vec3::X, lean * self.glide)
            * turn(Vec3::Z, self.wheel_turn);
        self.wheel = Transform::from_translation(middle).with_rotation(axes);
    }

    fn halo_place(&self, game: &Context) -> Transform {
        let radius = game.settings.get::<FlightSettings>().halo_radius.max(0.01);
        let axes = self.wheel.rotation * turn(Vec3::X, -FRAC_PI_2);
        self.wheel.with_rotation(axes).with_scale(Vec3::splat(radius))
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.mode as u8).floats([self.age, self.floor, self.pause]);
        hasher.integer(self.hanging.len() as u64).integer(self.volley.len() as u64);
    }
}

/// The radians round the halo at which one of so many blades belongs.
pub(super) fn station(index: usize, count: usize) -> f32 {
    TAU * index as f32 / count as f32
}

pub(super) fn halo_system() -> System {
    let mut gone = Vec::new();
    System::exclusive("turn halos", move |game| {
        let radians = game.settings.get::<FlightSettings>().halo_turn * STEP;
        for (summoner, body) in game.world.query_mut::<(&mut Summoner, &Controller)>() {
            summoner.flight.turn_wheel(body, radians);
        }
        for (entity, halo, place) in &mut game.world.query::<(Entity, &mut Halo, &mut Transform)>()
        {
            let owner = game.world.get::<&Summoner>(halo.owner).ok();
            let flight = owner.as_ref().map(|it| &it.flight);
            let is_wanted = flight.is_some_and(|it| it.is_aloft() || !it.volley.is_empty());
            *place = flight.map_or(*place, |it| it.halo_place(game));
            halo.written =
                (halo.written + if is_wanted { STEP } else { -STEP } / HALO_TIME).min(1.0);
            gone.extend((halo.written <= 0.0).then_some(entity));
        }
        gone.drain(..).for_each(|halo| drop(game.world.despawn(halo)));
        Ok(())
    })
}

pub(super) fn show_system() -> System {
    let show = |game: &Context| {
        let &FlightSettings { color, rim, .. } = game.settings.get();
        for (halo, hooks) in &mut game.world.query::<(&Halo, &mut MaterialHooks)>() {
            let (radiance, written) = (color * (0.26 * rim), halo.written);
            Seal { radiance, written, turn: 0.0, hole: 0.0, inside: 0.745 }.write(hooks);
        }
    };
    System::new("show halos", show).reads::<Halo>().writes::<MaterialHooks>()
}
