//! A member as a game describes it.

use crate::{CrowdError, PathId};
use bunraku::{
    assets::Model,
    math::{Vec2, Vec3},
};
use std::ops::BitOr;

/// Names a member of one [`Crowd`](crate::Crowd). It never comes to name another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl MemberId {
    /// A small number that no other living member of the crowd has, to index a game's own tables.
    /// Until a member is removed, they count up from 0 in the order of spawning.
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

/// One of a crowd's baked clips, from [`Crowd::clip`](crate::Crowd::clip). The default is the
/// first, or the rest pose if the crowd has no clips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClipId(pub(crate) u8);

/// Some of a model's first 32 parts, from [`Crowd::parts`](crate::Crowd::parts). `|` joins two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Parts(pub(crate) u32);

impl Parts {
    /// No part.
    pub const NONE: Self = Self(0);

    /// These, but for `others`.
    #[must_use]
    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub(crate) fn named(model: &Model, name: &str) -> Result<Self, CrowdError> {
        let parts = model.parts_named(name).map_err(|it| CrowdError::Unknown(it.to_string()))?;
        parts.into_iter().try_fold(Self::NONE, |all, part| match 1u32.checked_shl(part as u32) {
            Some(bit) => Ok(all | Self(bit)),
            None => Err(CrowdError::Unknown(format!(
                "{}: \"{name}\" is part {part}, and a crowd hides or tints only the first 32 \
                 one by one; move it up in the file",
                model.name()
            ))),
        })
    }
}

impl BitOr for Parts {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// How the GPU moves a member.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// It stays exactly where it is, and moving members go around it.
    #[default]
    Still,
    /// Metres a second along X and Z. Even at zero it gives way to others and turns smoothly.
    Velocity(Vec2),
    /// It follows a path and faces along it, whatever its position and heading say.
    Path {
        /// From [`Crowd::add_path`](crate::Crowd::add_path).
        path: PathId,
        /// Metres from the path's start. Below 0 it is on a straight line that leads there.
        distance: f32,
        /// Metres to the right of the path.
        side: f32,
        /// Metres a second. It stops at the end of a path that is not closed.
        speed: f32,
    },
}

/// One character of a crowd, at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// Between its feet, in the world.
    pub position: Vec3,
    /// Radians about +Y, from +Z toward +X. A member with a velocity turns to a new heading.
    pub yaw: f32,
    /// Its size, against the model's.
    pub scale: f32,
    /// What it plays, or is fading to.
    pub clip: ClipId,
    /// Seconds into the clip.
    pub time: f32,
    /// 1 is as authored, 0 holds the pose, and a negative speed plays backward.
    pub speed: f32,
    /// Whether the clip starts over at its end, or holds its last pose.
    pub loops: bool,
    /// The seconds over which a change of clip fades, up to 4.
    pub fade: f32,
    /// Multiplies the base colour of the crowd's tinted parts. Linear, from 0 to 3.9.
    pub tint: Vec3,
    /// The parts that it does not have.
    pub hidden: Parts,
    /// How it moves.
    pub motion: Motion,
    /// Whether its height is the ground's.
    pub is_on_ground: bool,
    /// Whether it takes up room. Clear it for the fallen, and the others walk over them.
    pub is_solid: bool,
    /// Counts the calls of [`Self::play`], so that playing the same clip again shows as a change.
    pub(crate) plays: u32,
}

impl Member {
    /// It stands on the ground at or below `position`, faces +Z, and loops `clip`.
    pub fn new(position: Vec3, clip: ClipId) -> Self {
        Self {
            position,
            yaw: 0.0,
            scale: 1.0,
            clip,
            time: 0.0,
            speed: 1.0,
            loops: true,
            fade: 0.25,
            tint: Vec3::ONE,
            hidden: Parts::NONE,
            motion: Motion::Still,
            is_on_ground: true,
            is_solid: true,
            plays: 0,
        }
    }

    /// Sets [`Self::yaw`].
    #[must_use]
    pub fn with_yaw(self, yaw: f32) -> Self {
        Self { yaw, ..self }
    }

    /// Sets [`Self::scale`].
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets [`Self::time`].
    #[must_use]
    pub fn with_time(self, time: f32) -> Self {
        Self { time, ..self }
    }

    /// Sets [`Self::speed`].
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`Self::tint`].
    #[must_use]
    pub fn with_tint(self, tint: Vec3) -> Self {
        Self { tint, ..self }
    }

    /// Sets [`Self::hidden`].
    #[must_use]
    pub fn with_hidden(self, hidden: Parts) -> Self {
        Self { hidden, ..self }
    }

    /// As [`Self::walk`].
    #[must_use]
    pub fn with_velocity(mut self, velocity: Vec2) -> Self {
        self.walk(velocity);
        self
    }

    /// Sets [`Self::motion`].
    #[must_use]
    pub fn with_motion(self, motion: Motion) -> Self {
        Self { motion, ..self }
    }

    /// Holds the clip's last pose instead of looping.
    #[must_use]
    pub fn once(self) -> Self {
        Self { loops: false, ..self }
    }

    /// Keeps the height of its position, whatever the ground.
    #[must_use]
    pub fn floating(self) -> Self {
        Self { is_on_ground: false, ..self }
    }

    /// Fades to the start of a clip, which loops.
    pub fn play(&mut self, clip: ClipId) {
        (self.clip, self.time, self.loops) = (clip, 0.0, true);
        self.plays = self.plays.wrapping_add(1);
    }

    /// Fades to the start of a clip, which holds its last pose.
    pub fn play_once(&mut self, clip: ClipId) {
        self.play(clip);
        self.loops = false;
    }

    /// Moves at `velocity` along X and Z, and faces that way unless it is zero.
    pub fn walk(&mut self, velocity: Vec2) {
        self.motion = Motion::Velocity(velocity);
        if velocity != Vec2::ZERO {
            self.yaw = libm::atan2f(velocity.x, velocity.y);
        }
    }
}
