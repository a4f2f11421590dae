//! What each NPC does.

use super::order::Order::{
    Attack, Cast, Collapse, Emote, Face, Hit, Hold, Jump, Loot, Rest, Return, Ride, Set,
};
use super::routine::Step::{Do, Go, Wait};
use super::routine::{Script, Step};
use bunraku::anim::director::{self, Director, Posture, Weapon};
use bunraku_figure::Prop::{Bow, Helmet, Shield, Spear, Sword};
use bunraku_figure::{MOUNT_RUN_SPEED, MOUNT_WALK_SPEED, RUN_SPEED, SPRINT_SPEED, WALK_SPEED};
use std::f32::consts::{FRAC_PI_2, PI};

const SWIM_SPEED: f32 = 1.2;
const CHARGE_SPEED: f32 = 5.2;
const SIDLE_SPEED: f32 = 1.2;
const SNEAK_SPEED: f32 = 0.95;

/// Locomotion: up the stairs, down and up the slopes, and off the terrace.
pub(super) const RUNNER: Script = Script {
    start: (-1.5, -2.0, PI),
    steps: &[
        Go(-1.5, -7.0, WALK_SPEED),
        Go(1.5, -7.0, WALK_SPEED),
        Go(1.5, -4.6, WALK_SPEED),
        Do(Face(Some(FRAC_PI_2))),
        Wait(1.5),
        Do(Face(None)),
        Go(1.5, -1.8, WALK_SPEED),
        Go(-10.5, -0.9, SPRINT_SPEED),
        Go(-11.5, -7.6, RUN_SPEED),
        Go(-1.0, -8.0, RUN_SPEED),
        Go(0.0, -9.4, RUN_SPEED),
        Do(Jump),
        Go(0.0, -13.0, RUN_SPEED),
        Wait(1.0),
        Do(Set(Director::set_charging, true)),
        Go(-11.0, -11.0, CHARGE_SPEED),
        Do(Set(Director::set_charging, false)),
        Go(-11.5, -0.9, RUN_SPEED),
        Go(-1.5, -1.6, RUN_SPEED),
    ],
};

/// Locomotion in water: it swims, treads water, and wades out by the steps.
pub(super) const SWIMMER: Script = Script {
    start: (6.0, -8.0, FRAC_PI_2),
    steps: &[Go(9.0, -8.0, SWIM_SPEED), Wait(2.5), Go(2.5, -8.6, SWIM_SPEED), Wait(1.0)],
};

/// Locomotion at close quarters: strafes, turns, backing off and stealth.
pub(super) const SCOUT: Script = Script {
    start: (5.0, -3.0, 0.0),
    steps: &[
        Do(Face(Some(0.0))),
        Go(8.0, -3.0, SIDLE_SPEED),
        Go(8.0, -5.0, SIDLE_SPEED),
        Go(5.0, -5.0, SIDLE_SPEED),
        Do(Face(None)),
        Do(Set(Director::set_stealthy, true)),
        Wait(1.0),
        Go(5.0, -2.6, SNEAK_SPEED),
        Wait(1.0),
        Do(Set(Director::set_stealthy, false)),
        Wait(0.5),
    ],
};

/// Combat: every weapon in turn. It keeps time with [`VICTIM`], in a round of 20 s.
pub(super) const FIGHTER: Script = Script {
    start: (-6.2, 2.0, FRAC_PI_2),
    steps: &[
        Do(Hold(&[Sword, Shield, Helmet])),
        Do(Set(Director::set_in_combat, true)),
        Wait(0.5),
        Do(Attack(Weapon::OneHanded)),
        Wait(1.5),
        Do(Hold(&[Spear, Helmet])),
        Do(Attack(Weapon::Polearm)),
        Wait(1.5),
        Do(Hold(&[Helmet])),
        Do(Set(Director::set_channelling, true)),
        Wait(1.5),
        Do(Cast),
        Wait(2.0),
        Do(Hold(&[Sword, Helmet])),
        Do(Attack(Weapon::TwoHanded)),
        Wait(2.0),
        Do(Set(Director::set_in_combat, false)),
        Do(Emote("cheer")),
        Wait(3.0),
        Do(Hold(&[Helmet])),
        Do(Set(Director::set_in_combat, true)),
        Wait(0.5),
        Do(Attack(Weapon::Unarmed)),
        Wait(1.0),
        Do(Attack(Weapon::Thrown)),
        Wait(1.5),
        Do(Hold(&[Bow, Helmet])),
        Do(Attack(Weapon::Bow)),
        Wait(5.0),
    ],
};

/// Combat: it is hit and stunned, and falls once as a ragdoll and once by its clip.
pub(super) const VICTIM: Script = Script {
    start: (-4.7, 2.0, -FRAC_PI_2),
    steps: &[
        Do(Set(Director::set_in_combat, true)),
        Wait(0.95),
        Do(Hit),
        Wait(1.5),
        Do(Hit),
        Wait(2.95),
        Do(Set(Director::set_stunned, true)),
        Wait(2.2),
        Do(Collapse),
        Do(Set(Director::set_stunned, false)),
        Wait(4.4),
        Do(Return(-4.7, 2.0)),
        Wait(0.8),
        Do(Hit),
        Wait(1.25),
        Do(Hit),
        Wait(1.95),
        Do(Set(Director::set_dead, true)),
        Wait(4.0),
        Do(Set(Director::set_dead, false)),
    ],
};

/// Activity: the three postures, and looting.
pub(super) const IDLER: Script = Script {
    start: (4.2, 2.0, -0.3),
    steps: &[
        Do(Rest(Some(Posture::Sit))),
        Wait(3.0),
        Do(Emote("wave")),
        Wait(2.5),
        Do(Rest(Some(Posture::Kneel))),
        Wait(5.0),
        Do(Rest(Some(Posture::Sleep))),
        Wait(7.0),
        Do(Rest(None)),
        Wait(3.5),
        Do(Loot),
        Wait(2.5),
    ],
};

/// Activity: the emotes.
pub(super) const DANCER: Script = Script {
    start: (6.0, 1.6, -0.5),
    steps: &[
        Do(Emote("wave")),
        Wait(2.5),
        Do(Emote("dance")),
        Wait(5.0),
        Do(Emote("bow")),
        Wait(3.0),
        Do(Emote("point")),
        Wait(2.5),
        Do(Emote("cheer")),
        Wait(3.0),
    ],
};

/// The mount on the ground stands, walks, and gallops around the course.
pub(super) const HORSE: Script = Script {
    start: (9.5, 0.5, 2.4),
    steps: &[
        Wait(1.0),
        Go(12.0, -2.5, MOUNT_WALK_SPEED),
        Go(14.0, -11.0, MOUNT_RUN_SPEED),
        Go(8.0, -16.0, MOUNT_RUN_SPEED),
        Go(-9.0, -16.0, MOUNT_RUN_SPEED),
        Go(-15.0, -10.0, MOUNT_RUN_SPEED),
        Go(-15.0, 4.0, MOUNT_RUN_SPEED),
        Go(-9.0, 13.0, MOUNT_RUN_SPEED),
        Go(5.0, 13.0, MOUNT_RUN_SPEED),
        Go(9.0, 5.0, MOUNT_RUN_SPEED),
        Go(9.5, 0.5, MOUNT_WALK_SPEED),
    ],
};

pub(super) const RIDER: &[Step] = &[Do(Ride(director::Ride::Ground)), Wait(60.0)];

/// The rider in the air steers, and then is a passenger.
pub(super) const PILOT: &[Step] =
    &[Do(Ride(director::Ride::Flight)), Wait(6.0), Do(Ride(director::Ride::Taxi)), Wait(6.0)];
