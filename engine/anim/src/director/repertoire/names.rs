//! The names by which clips are recognised.

use crate::director::Act::{self, Attack, Lower, Rest, Rise};
use crate::director::Posture::{Kneel, Sit, Sleep};
use crate::director::Weapon::{Bow, Crossbow, Gun, OneHanded, Polearm, Thrown, TwoHanded, Unarmed};
use crate::graph::{Role, named_like};

const ROLES: [(Act, Role); 16] = [
    (Act::Idle, Role::Idle),
    (Act::Walk, Role::Walk),
    (Act::Run, Role::Run),
    (Act::Sprint, Role::Sprint),
    (Act::Backward, Role::Backward),
    (Act::StrafeLeft, Role::StrafeLeft),
    (Act::StrafeRight, Role::StrafeRight),
    (Act::TurnLeft, Role::TurnLeft),
    (Act::TurnRight, Role::TurnRight),
    (Act::Jump, Role::Jump),
    (Act::Air, Role::Air),
    (Act::Land, Role::Land),
    (Act::StealthIdle, Role::CrouchIdle),
    (Act::StealthWalk, Role::CrouchWalk),
    (Act::Hit, Role::Hit),
    (Act::Death, Role::Death),
];

const PHRASES: [(Act, &str); 30] = [
    (
        Act::MountIdle,
        "mount idle, ride idle, riding idle, mount, driving, sit chair idle, sitting idle",
    ),
    (Act::MountRun, "mount run, ride run, ride, riding"),
    (Act::Flight, "mount flight, mount fly, ride fly"),
    (Act::Taxi, "mount taxi"),
    (Act::Stun, "stun, stunned, dizzy"),
    (Act::Cast, "spell cast, spellcast shoot, spell simple shoot, cast"),
    (Act::Channel, "spell channel, spellcasting, spell simple idle, channel"),
    (Act::Charge, "charge"),
    (
        Attack(Unarmed),
        "unarmed attack, unarmed melee attack punch, punch jab, punch cross, punch, attack",
    ),
    (
        Attack(OneHanded),
        "sword attack, one handed attack, 1 h melee attack slice diagonal, 1 h melee attack chop, \
         sword slash",
    ),
    (Attack(TwoHanded), "two handed attack, 2 h melee attack chop, 2 h melee attack slice"),
    (Attack(Polearm), "polearm attack, spear attack, 2 h melee attack stab"),
    (Attack(Bow), "bow attack, bow shoot, shoot arrow"),
    (Attack(Crossbow), "crossbow attack, crossbow shoot, 2 h ranged shoot"),
    (Attack(Gun), "gun attack, pistol shoot, rifle shoot, 1 h ranged shoot, crossbow attack"),
    (Attack(Thrown), "throw attack, throw"),
    (Act::CombatIdle, "combat idle, fight idle, fighting idle, sword idle, 2 h melee idle"),
    (Act::Loot, "loot, pick up, pickup"),
    (Lower(Sit), "sit down, sit floor down"),
    (Rest(Sit), "sit, sit idle, sit floor idle"),
    (Rise(Sit), "sit up, sit floor stand up"),
    (Lower(Kneel), "kneel down"),
    (Rest(Kneel), "kneel, kneel idle, kneeling idle"),
    (Rise(Kneel), "kneel up"),
    (Lower(Sleep), "sleep down, lie down"),
    (Rest(Sleep), "sleep, sleep idle, sleeping idle, lie idle"),
    (Rise(Sleep), "sleep up, lie stand up"),
    (Act::SwimIdle, "swim idle, treading water"),
    (Act::Swim, "swim, swimming"),
    (Act::StealthRun, "crouch run, sneak run"),
];

/// Each with its phrases, and whether it loops.
const EMOTES: [(&str, &str, bool); 9] = [
    ("wave", "wave, waving", false),
    ("bow", "bow", false),
    ("cheer", "cheer, cheering", false),
    ("point", "point, pointing", false),
    ("clap", "clap, clapping", false),
    ("laugh", "laugh, laughing", false),
    ("salute", "salute", false),
    ("dance", "dance, dancing", true),
    ("talk", "talk, talking, idle talking", true),
];

/// The acts that these names fill, each with its clips. Hits and attacks keep their variants.
pub(super) fn acts<'a>(clips: &[&'a str]) -> Vec<(Act, Vec<&'a str>)> {
    let names = || clips.iter().copied();
    let by_role = ROLES.map(|(act, role)| (act, role.find(names())));
    let by_phrase = PHRASES.map(|(act, phrases)| (act, named_like(phrases, names())));
    let mut found: Vec<_> = by_role.into_iter().chain(by_phrase).collect();
    found.retain(|(_, clips)| !clips.is_empty());
    for (act, clips) in &mut found {
        clips.truncate(if matches!(act, Act::Hit | Attack(_)) { 4 } else { 1 });
    }
    found
}

/// The name, the clip, and whether it loops.
pub(super) fn emotes<'a>(clips: &[&'a str]) -> impl Iterator<Item = (&'static str, &'a str, bool)> {
    EMOTES.into_iter().filter_map(|(name, phrases, loops)| {
        Some((name, *named_like(phrases, clips.iter().copied()).first()?, loops))
    })
}
