//! What a character can be doing.

use crate::humanoid::Side;
use serde::{Deserialize, Serialize};

/// A state of one of a [`Director`](super::Director)'s machines, from the highest rank down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Act {
    /// Falls, and stays down.
    Death,
    /// Sits on a mount that stands or walks.
    MountIdle,
    /// Sits on a mount that runs.
    MountRun,
    /// Steers a flying mount.
    Flight,
    /// Is carried along a route.
    Taxi,
    /// Is dazed.
    Stun,
    /// Flinches.
    Hit,
    /// Releases a spell.
    Cast,
    /// Gathers or holds a spell.
    Channel,
    /// Rushes at a target.
    Charge,
    /// Strikes or shoots.
    Attack(Weapon),
    /// Stands ready to fight.
    CombatIdle,
    /// Makes a gesture.
    Emote(EmoteId),
    /// Picks something up.
    Loot,
    /// Gets down into a posture.
    Lower(Posture),
    /// Stays in a posture.
    Rest(Posture),
    /// Gets up from a posture.
    Rise(Posture),
    /// Stands.
    Idle,
    /// Walks.
    Walk,
    /// Runs.
    Run,
    /// Sprints.
    Sprint,
    /// Moves backward.
    Backward,
    /// Moves to its left.
    StrafeLeft,
    /// Moves to its right.
    StrafeRight,
    /// Turns left on the spot.
    TurnLeft,
    /// Turns right on the spot.
    TurnRight,
    /// Leaves the ground.
    Jump,
    /// Flies or falls.
    Air,
    /// Meets the ground.
    Land,
    /// Treads water.
    SwimIdle,
    /// Swims.
    Swim,
    /// What stealth shows for [`Act::Idle`]. It is never a machine's state.
    StealthIdle,
    /// What stealth shows for [`Act::Walk`].
    StealthWalk,
    /// What stealth shows for [`Act::Run`].
    StealthRun,
}

/// What an attack is made with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Weapon {
    /// Fists and feet.
    #[default]
    Unarmed,
    /// A sword, an axe or a club.
    OneHanded,
    /// A greatsword or a maul.
    TwoHanded,
    /// A spear or a staff.
    Polearm,
    /// A bow.
    Bow,
    /// A crossbow.
    Crossbow,
    /// A pistol or a rifle.
    Gun,
    /// A knife or a stone.
    Thrown,
}

/// A way to rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Posture {
    /// Seated on the ground.
    Sit,
    /// On one knee or both.
    Kneel,
    /// Lying down.
    Sleep,
}

/// How a mount carries its rider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ride {
    /// Over the ground.
    Ground,
    /// Through the air, with the rider steering.
    Flight,
    /// Along a route, with the rider as a passenger.
    Taxi,
}

/// An emote of one [`Repertoire`](super::Repertoire).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EmoteId(pub(super) usize);

/// A moment that usually makes a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cue {
    /// A foot met the ground.
    Footstep(Side),
    /// The character left the ground upward.
    Jump,
    /// It came down.
    Land,
    /// It began to swim.
    EnterWater,
    /// It stopped swimming.
    LeaveWater,
}

impl Act {
    /// What a model shows if it has no clip for this.
    pub(super) fn fallback(self) -> Option<Self> {
        use Weapon::{Bow, Crossbow, Gun, OneHanded, Polearm, TwoHanded, Unarmed};
        Some(match self {
            Self::Taxi | Self::MountRun => Self::MountIdle,
            Self::Flight => Self::MountRun,
            Self::MountIdle => Self::Rest(Posture::Sit),
            Self::Stun | Self::Channel => Self::CombatIdle,
            Self::CombatIdle | Self::SwimIdle | Self::Walk => Self::Idle,
            Self::Attack(Polearm) => Self::Attack(TwoHanded),
            Self::Attack(TwoHanded) => Self::Attack(OneHanded),
            Self::Attack(OneHanded) => Self::Attack(Unarmed),
            Self::Attack(Bow) => Self::Attack(Crossbow),
            Self::Attack(Crossbow) => Self::Attack(Gun),
            Self::Charge => Self::Sprint,
            Self::Sprint => Self::Run,
            Self::Run | Self::Backward | Self::StrafeLeft | Self::StrafeRight => Self::Walk,
            Self::TurnLeft | Self::TurnRight => Self::Idle,
            Self::Swim => Self::Walk,
            Self::Jump => Self::Air,
            Self::StealthRun => Self::StealthWalk,
            _ => return None,
        })
    }

    /// What stealth shows in its place.
    pub(super) fn stealthy(self) -> Option<Self> {
        match self {
            Self::Idle | Self::TurnLeft | Self::TurnRight => Some(Self::StealthIdle),
            Self::Walk => Some(Self::StealthWalk),
            Self::Run => Some(Self::StealthRun),
            _ => None,
        }
    }

    /// Whether it is over when its clip is. An emote may also loop.
    pub(super) fn is_brief(self) -> bool {
        self.suits_upper_body() && !matches!(self, Self::Channel | Self::Stun)
            || matches!(self, Self::Loot | Self::Lower(_) | Self::Rise(_) | Self::Jump | Self::Land)
    }

    /// Whether it can leave the legs to another act.
    pub(super) fn suits_upper_body(self) -> bool {
        matches!(self, Self::Stun | Self::Hit | Self::Cast | Self::Channel)
            || matches!(self, Self::Attack(_) | Self::Emote(_))
    }

    /// The seconds that it fades in over.
    pub(super) fn fade(self) -> f32 {
        match self {
            Self::Hit | Self::Jump | Self::Land => 0.08,
            Self::Death | Self::Cast | Self::Attack(_) => 0.12,
            Self::Rest(_) | Self::SwimIdle | Self::Swim | Self::Flight | Self::Taxi => 0.35,
            _ => 0.2,
        }
    }
}
