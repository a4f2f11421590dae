//! A copy of the summoner's weapon, from its forging to its burning away.

use super::flight::{Flight, station};
use super::summon::{self, Errand};
use super::{Cue, FlightSettings, Phase, Summon, Summoner, copies};
use crate::heading::{ease, turn};
use crate::{Aura, Corpse};
use bunraku::anim::Aabb;
use bunraku::math::Mat3;
use bunraku::{STEP, prelude::*};
use std::f32::consts::TAU;

/// The share of the way to its station that a step makes up.
const SPACING: f32 = 0.12;
/// The radians by which the halo's blades lean forward.
const RAKE: f32 = 0.25;
/// How far it winds back, and how deep it is planted, in its lengths.
const DRAW: f32 = 0.6;
const DEPTH: f32 = 0.16;
/// It is planted at most so many metres behind its foe, and stands at least about this steep.
const OVERSHOOT: f32 = 2.0;
const STEEPNESS: f32 = 1.9;
/// The radians, the hertz and the time constant of its ringing.
const RINGING: [f32; 3] = [0.13, 11.0, 0.35];
/// The seconds in which it charges.
const CHARGING: f32 = 0.8;

/// A weapon's point is the end of its longest side that is farther from its origin.
#[derive(Clone, Copy)]
struct Form {
    /// In the model's space.
    butt: Vec3,
    point: Vec3,
    /// Turns the model to lie along +Y, with its flat toward Z.
    upright: Quat,
    /// The metres in one of the weapon's units.
    unit: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Blade {
    form: Form,
    /// Where its point is, and how it is turned from upright.
    tip: Vec3,
    axes: Quat,
    /// The radians round the halo at which it is, and at which it belongs.
    angle: f32,
    pub(super) station: f32,
    pub(super) is_sent: bool,
    /// Where it enters the ground, once it has passed its foe.
    bed: Option<Vec3>,
    /// The share of it that is written.
    forged: f32,
}

impl Form {
    fn of(weapon: &ModelInstance, unit: f32) -> Self {
        let parts = weapon.posed_vertices().into_iter().enumerate();
        let shown = parts.filter(|(part, _)| weapon.is_part_visible(*part));
        let points: Vec<_> = shown.flat_map(|(_, points)| points).collect();
        let bounds = Aabb::from_points(points.iter().copied());
        let mut sides = Vec3::AXES;
        sides.sort_by(|a, b| bounds.size().dot(*a).total_cmp(&bounds.size().dot(*b)));
        let [flat, _, long] = sides;
        let long = if bounds.center().dot(long) < 0.0 { -long } else { long };
        let point = points.into_iter().max_by(|a, b| a.dot(long).total_cmp(&b.dot(long)));
        let (point, length) = point.map_or((long, 1.0), |it| (it, bounds.size().dot(long).abs()));
        let upright = Quat::from_mat3(&Mat3::from_cols(long.cross(flat), long, flat)).conjugate();
        Self { butt: point - long * length, point, upright, unit }
    }
}

pub(super) fn spawn(
    game: &mut Context,
    summon: Summon,
    weapon: Entity,
    flight: &mut Flight,
) -> Result<Entity> {
    let unit = copies::size_of(&game.world, weapon);
    let entity = copies::spawn(&mut game.world, weapon);
    let form = Form::of(&*game.world.get::<&ModelInstance>(entity).map_err(Error::other)?, unit);
    let angle = station(flight.hanging.len(), flight.hanging.len() + 1);
    let (tip, axes) = (Vec3::ZERO, Quat::IDENTITY);
    let mut blade =
        Blade { form, tip, axes, angle, station: angle, is_sent: false, bed: None, forged: 0.0 };
    let settings = game.settings.get();
    blade.hang(settings, flight.wheel);
    let place = blade.place(settings, 0.0);
    game.world.insert(entity, (place, summon, blade)).map_err(Error::other)?;
    flight.hanging.push(entity);
    Ok(entity)
}

pub(super) fn step_system() -> System {
    summon::system::<Blade>("step blades")
}

impl Errand for Blade {
    const LAST: Phase = Phase::Burn;

    fn step(&mut self, game: &mut Context, entity: Entity, summon: &mut Summon) -> Result<()> {
        let settings = game.settings.get::<FlightSettings>().clone();
        let mut owner = game.world.query_one::<&Summoner>(summon.owner).without::<&Corpse>();
        let wheel = owner.get().ok().map(|it| it.flight.wheel);
        drop(owner);
        let is_held = matches!(summon.phase, Phase::Forge | Phase::Hang | Phase::WindBack);
        // One that burns in the halo stays in it.
        if let Some(wheel) = wheel.filter(|_| is_held || !self.is_sent) {
            self.angle += (self.station - self.angle) * SPACING;
            self.hang(&settings, wheel);
        }
        match summon.phase {
            Phase::Forge => self.forged = summon.progress(game),
            Phase::WindBack => {
                if let Some(wheel) = wheel {
                    self.wind(&settings, summon, wheel, summon.progress(game));
                }
            }
            Phase::Strike => self.strike(game, &settings, summon)?,
            _ => {}
        }
        let is_idle = summon.target.is_none() || wheel.is_none();
        match summon.phase {
            Phase::Forge | Phase::Hang if is_idle => {
                summon.enter(Phase::Burn);
                summon.target = None;
            }
            Phase::Forge if summon.is_due(game) => {
                self.forged = 1.0;
                summon.enter(Phase::Hang);
            }
            Phase::Hang if self.is_sent => summon.enter(Phase::WindBack),
            Phase::WindBack if summon.is_due(game) => summon.enter(Phase::Strike),
            Phase::Ring if summon.is_due(game) => summon.enter(Phase::Burn),
            _ => {}
        }
        let [radians, hertz, fading] = RINGING;
        let quiver = match (summon.phase, summon.age()) {
            (Phase::Ring, age) => {
                radians * libm::expf(-age / fading) * libm::sinf(TAU * hertz * age)
            }
            _ => 0.0,
        };
        *game.world.get::<&mut Transform>(entity).map_err(Error::other)? =
            self.place(&settings, quiver);
        Ok(())
    }
}

impl Blade {
    fn length(&self, settings: &FlightSettings) -> f32 {
        self.form.butt.distance(self.form.point) * self.form.unit * settings.blade_size
    }

    fn way(&self) -> Vec3 {
        self.axes * Vec3::Y
    }

    /// Turns it about its point, by the share of the way to pointing along `way`.
    fn point_along(&mut self, way: Vec3, share: f32) {
        let Some(way) = way.try_normalize() else { return };
        let arc = Quat::from_rotation_arc(self.way().normalize(), way);
        self.axes = self.axes.lerp(arc * self.axes, share);
    }

    fn place(&self, settings: &FlightSettings, quiver: f32) -> Transform {
        let rotation = self.axes * turn(Vec3::Z, quiver) * self.form.upright;
        let scale = self.form.unit * settings.blade_size;
        let translation = self.tip - rotation * self.form.point * scale;
        Transform { translation, rotation, scale: Vec3::splat(scale) }
    }

    /// It points out of the halo like a ray.
    fn hang(&mut self, settings: &FlightSettings, wheel: Transform) {
        let spoke = wheel.rotation * turn(Vec3::Z, self.angle);
        self.axes = spoke * turn(Vec3::X, RAKE);
        let butt = wheel.translation + spoke * Vec3::Y * (0.9 * settings.halo_radius);
        self.tip = butt + self.way() * self.length(settings);
    }

    /// From its place in the halo, it rises clear of its summoner, turns, and draws back.
    fn wind(
        &mut self,
        settings: &FlightSettings,
        summon: &Summon,
        wheel: Transform,
        progress: f32,
    ) {
        let length = self.length(settings);
        let mut middle = self.tip - self.way() * (length / 2.0);
        middle.y += (wheel.translation.y + settings.halo_radius - middle.y).max(0.0)
            * ease(0.0, 0.6, progress);
        let way = (summon.middle - middle).normalize_or(Vec3::NEG_Y);
        self.point_along(way, ease(0.0, 0.6, progress));
        self.tip =
            middle + self.way() * (length / 2.0) - way * (DRAW * length * ease(0.2, 1.0, progress));
    }

    fn strike(
        &mut self,
        game: &mut Context,
        settings: &FlightSettings,
        summon: &mut Summon,
    ) -> Result<()> {
        let goal = self.bed.unwrap_or(summon.middle);
        let (way, stride) = (goal - self.tip, settings.speed * STEP);
        self.point_along(way, 1.0);
        if way.length() > stride {
            self.tip += way.normalize() * stride;
            return Ok(());
        }
        self.tip = goal;
        let (way, onward) = (self.way(), self.way().with_y(0.0));
        if self.bed.is_some() {
            let standing = way.with_y(way.y.min(-STEEPNESS * onward.length()));
            self.point_along(standing, 1.0);
            self.tip += self.way() * (DEPTH * self.length(settings));
            summon.point = goal;
            summon.enter(Phase::Ring);
            return Ok(());
        }
        if let Some(foe) = summon.target.take()
            && let Some(hit) = settings.blow.land(game, foe, onward)?
        {
            summon.cue(game, Cue::Hit(summon.ability(), hit));
        }
        let run = (goal.y - summon.point.y) / (-way.y).max(1e-3);
        let over = goal + (onward * run).clamp_length_max(OVERSHOOT);
        self.bed = game.ground.below(over).map(|ground| over.with_y(ground.height));
        if self.bed.is_none() {
            summon.enter(Phase::Burn);
        }
        Ok(())
    }
}

pub(super) fn show_system() -> System {
    System::exclusive("show blades", |game| {
        let &FlightSettings { color, rim, .. } = game.settings.get();
        for (entity, summon, blade) in &mut game.world.query::<(Entity, &Summon, &Blade)>() {
            let (age, progress) = summon.shown(game);
            let (written, charge) = match summon.phase {
                Phase::Forge => (progress, 0.15),
                Phase::Hang => (1.0, 0.15 + 0.25 * ease(0.0, CHARGING, age)),
                Phase::WindBack => (1.0, 0.4 + 0.6 * progress),
                Phase::Strike => (1.0, 1.0),
                Phase::Ring => (1.0, 1.0 - 0.6 * ease(0.0, 0.7, progress)),
                _ => (blade.forged * (1.0 - progress), 0.4),
            };
            let mut aura = Aura::glowing(color, rim * charge);
            aura.raggedness = 0.1;
            if written < 1.0 {
                aura.dissolve(blade.form.point, blade.form.butt, 1.0 - written);
            }
            copies::dress(&game.world, entity, aura);
        }
        Ok(())
    })
}
