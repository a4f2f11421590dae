//! The abilities' numbers. Each is read where it is used, so a change shows in a move under way.

use crate::Blow;
use bunraku::prelude::*;

/// How an ability's [`Marker`](crate::Marker) chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// How far from the cursor a body may be, as a share of the picture's height.
    pub tolerance: f32,
    /// The same for a gamepad, which aims with the whole camera.
    pub gamepad_tolerance: f32,
    /// How far from the camera it may be, in metres.
    pub range: f32,
}

/// The settings `doubles.*`, of [`Ability::Shadows`](crate::Ability::Shadows).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DoubleSettings {
    /// Its aim.
    pub aim: Aim,
    /// The marks that it takes. Each gets a double.
    pub count: u32,
    /// The seconds in which they slide out.
    pub split_time: f32,
    /// How far they slide, in metres.
    pub spread: f32,
    /// The seconds for which they crouch.
    pub crouch_time: f32,
    /// How fast they hunt, in metres a second.
    pub speed: f32,
    /// The seconds after which one gives up.
    pub patience: f32,
    /// One whose foe is gone takes another within so many metres of where that was.
    pub second_choice: f32,
    /// The seconds in which they burn away.
    pub fade_time: f32,
    /// The linear colour of their rim.
    pub color: Vec3,
    /// Its radiance.
    pub rim: f32,
}

/// The settings `judgement.*`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JudgementSettings {
    /// Its aim.
    pub aim: Aim,
    /// The seconds in which the seal writes itself.
    pub write_time: f32,
    /// The seconds for which it charges.
    pub charge_time: f32,
    /// The seconds in which the fist falls.
    pub fall_time: f32,
    /// The seconds for which it stays down.
    pub dwell_time: f32,
    /// The seconds in which it withdraws and the seal folds.
    pub withdraw_time: f32,
    /// How high over the foe's feet the seal hangs, in metres.
    pub height: f32,
    /// The radians by which the arm leans away from its summoner, who so sees the seal's face.
    pub lean: f32,
    /// The fist's width, in metres. The seal is about three times as wide.
    pub size: f32,
    /// Other foes within so many metres are thrown clear.
    pub blast: f32,
    /// What it does to the marked foe.
    pub blow: Blow,
    /// The linear colour of the seal.
    pub color: Vec3,
    /// Its radiance once it is charged.
    pub glow: f32,
}

/// The settings `flight.*`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlightSettings {
    /// Its aim.
    pub aim: Aim,
    /// The metres from the ground to the feet.
    pub height: f32,
    /// The seconds that rising takes.
    pub rise_time: f32,
    /// The seconds that landing takes.
    pub land_time: f32,
    /// Multiplies the speed at which the game steers.
    pub pace: f32,
    /// The most blades that hang at once.
    pub blades: u32,
    /// Multiplies the weapon's size for them.
    pub blade_size: f32,
    /// The halo's radius, in metres.
    pub halo_radius: f32,
    /// The radians that it turns in a second.
    pub halo_turn: f32,
    /// The seconds in which a blade is forged.
    pub forge_time: f32,
    /// The seconds between two blades of a volley.
    pub interval: f32,
    /// The seconds for which one winds back.
    pub wind_time: f32,
    /// How fast it strikes, in metres a second.
    pub speed: f32,
    /// The seconds for which it rings in the ground.
    pub ring_time: f32,
    /// The seconds in which it burns away.
    pub burn_time: f32,
    /// What it does to its foe.
    pub blow: Blow,
    /// The linear colour of the halo and of the blades' rim.
    pub color: Vec3,
    /// That rim's radiance as a blade strikes.
    pub rim: f32,
}

impl Aim {
    const USUAL: Self = Self { tolerance: 0.12, gamepad_tolerance: 0.22, range: 50.0 };

    fn fields(&mut self) -> [Field<'_>; 3] {
        [
            Field::number("tolerance", &mut self.tolerance, 0.0..=2.0)
                .about("How far from the cursor a body may be, in the picture's heights"),
            Field::number("gamepad_tolerance", &mut self.gamepad_tolerance, 0.0..=2.0)
                .about("How far from the picture's middle it may be, with a gamepad"),
            Field::number("range", &mut self.range, 0.0..=1000.0)
                .unit("metres")
                .about("How far from the camera it may be"),
        ]
    }
}

fn seconds<'a>(name: &'static str, value: &'a mut f32, about: &'static str) -> Field<'a> {
    Field::number(name, value, 0.0..=60.0).unit("seconds").about(about)
}

fn metres<'a>(name: &'static str, value: &'a mut f32, about: &'static str) -> Field<'a> {
    Field::number(name, value, 0.0..=100.0).unit("metres").about(about)
}

fn speed<'a>(value: &'a mut f32, about: &'static str) -> Field<'a> {
    Field::number("speed", value, 1.0..=200.0).unit("metres a second").about(about)
}

impl Default for DoubleSettings {
    fn default() -> Self {
        Self {
            aim: Aim::USUAL,
            count: 2,
            split_time: 0.6,
            spread: 1.5,
            crouch_time: 0.45,
            speed: 9.0,
            patience: 8.0,
            second_choice: 6.0,
            fade_time: 0.6,
            color: Vec3::new(0.32, 0.1, 1.0),
            rim: 2.2,
        }
    }
}

impl Section for DoubleSettings {
    const NAME: &str = "doubles";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let own = [
            Field::integer("count", &mut self.count, 1..=8).about("How many marks it takes"),
            seconds("split_time", &mut self.split_time, "How long they slide out"),
            metres("spread", &mut self.spread, "How far they slide"),
            seconds("crouch_time", &mut self.crouch_time, "How long they crouch"),
            speed(&mut self.speed, "How fast they hunt"),
            seconds("patience", &mut self.patience, "When one gives up"),
            metres("second_choice", &mut self.second_choice, "How near a lost foe another may be"),
            seconds("fade_time", &mut self.fade_time, "How long they burn away"),
            Field::color("color", &mut self.color, 0.0..=1.0).about("The colour of their rim"),
            Field::number("rim", &mut self.rim, 0.0..=100.0).about("The radiance of that rim"),
        ];
        self.aim.fields().into_iter().chain(own).collect()
    }
}

impl Default for JudgementSettings {
    fn default() -> Self {
        Self {
            aim: Aim::USUAL,
            write_time: 0.6,
            charge_time: 0.5,
            fall_time: 0.22,
            dwell_time: 0.6,
            withdraw_time: 0.8,
            height: 6.0,
            lean: 0.26,
            size: 2.6,
            blast: 2.8,
            blow: Blow {
                push: 60.0,
                lift: -700.0,
                hit_stop: 0.2,
                hit_stop_scale: 0.1,
                shake: 0.05,
                ..Blow::SHOVE
            },
            color: Vec3::new(1.0, 0.46, 0.08),
            glow: 5.0,
        }
    }
}

impl Section for JudgementSettings {
    const NAME: &str = "judgement";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let own = [
            seconds("write_time", &mut self.write_time, "How long the seal writes itself"),
            seconds("charge_time", &mut self.charge_time, "How long it charges"),
            seconds("fall_time", &mut self.fall_time, "How long the fist falls"),
            seconds("dwell_time", &mut self.dwell_time, "How long it stays down"),
            seconds("withdraw_time", &mut self.withdraw_time, "How long it withdraws"),
            metres("height", &mut self.height, "How high the seal hangs"),
            Field::number("lean", &mut self.lean, 0.0..=0.8)
                .unit("radians")
                .about("How far the arm leans away from its summoner"),
            Field::number("size", &mut self.size, 0.1..=20.0)
                .unit("metres")
                .about("The fist's width"),
            metres("blast", &mut self.blast, "How near other foes are thrown clear"),
            Field::color("color", &mut self.color, 0.0..=1.0).about("The seal's colour"),
            Field::number("glow", &mut self.glow, 0.0..=100.0).about("Its radiance, once charged"),
        ];
        self.aim.fields().into_iter().chain(own).chain(self.blow.fields()).collect()
    }
}

impl Default for FlightSettings {
    fn default() -> Self {
        Self {
            aim: Aim::USUAL,
            height: 2.4,
            rise_time: 0.7,
            land_time: 0.55,
            pace: 1.3,
            blades: 8,
            blade_size: 1.8,
            halo_radius: 1.05,
            halo_turn: 0.6,
            forge_time: 0.5,
            interval: 0.16,
            wind_time: 0.3,
            speed: 42.0,
            ring_time: 1.1,
            burn_time: 0.7,
            blow: Blow { push: 170.0, lift: 70.0, ..Blow::CUT }.remote(),
            color: Vec3::new(0.12, 0.55, 1.0),
            rim: 5.0,
        }
    }
}

impl Section for FlightSettings {
    const NAME: &str = "flight";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let own = [
            metres("height", &mut self.height, "How high over the ground it hovers"),
            seconds("rise_time", &mut self.rise_time, "How long rising takes"),
            seconds("land_time", &mut self.land_time, "How long landing takes"),
            Field::number("pace", &mut self.pace, 0.1..=10.0).about("Multiplies the speed"),
            Field::integer("blades", &mut self.blades, 1..=64).about("The most that hang at once"),
            Field::number("blade_size", &mut self.blade_size, 0.1..=10.0)
                .about("Multiplies the weapon's size for them"),
            metres("halo_radius", &mut self.halo_radius, "The halo's radius"),
            Field::number("halo_turn", &mut self.halo_turn, -20.0..=20.0)
                .unit("radians a second")
                .about("How fast the halo turns"),
            seconds("forge_time", &mut self.forge_time, "How long a blade is forged"),
            seconds("interval", &mut self.interval, "The time between two blades of a volley"),
            seconds("wind_time", &mut self.wind_time, "How long one winds back"),
            speed(&mut self.speed, "How fast it strikes"),
            seconds("ring_time", &mut self.ring_time, "How long it rings in the ground"),
            seconds("burn_time", &mut self.burn_time, "How long it burns away"),
            Field::color("color", &mut self.color, 0.0..=1.0).about("The colour of their rim"),
            Field::number("rim", &mut self.rim, 0.0..=100.0).about("Its radiance in a strike"),
        ];
        self.aim.fields().into_iter().chain(own).chain(self.blow.fields()).collect()
    }
}
