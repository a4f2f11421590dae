//! The ranges of a member's numbers.

use super::Members;
use crate::{Crowd, CrowdError, Member, Motion, error::check_range};

/// Metres a second.
const MAX_SPEED: f32 = 60.0;

impl Members {
    pub(crate) fn check(&self, member: &Member) -> Result<(), CrowdError> {
        check_position(member)?;
        self.check_rest(member)
    }

    /// A member may have walked past the farthest place at which one can be put.
    pub(crate) fn check_change(&self, before: &Member, after: &Member) -> Result<(), CrowdError> {
        if before.position != after.position {
            check_position(after)?;
        }
        self.check_rest(after)
    }

    fn check_rest(&self, member: &Member) -> Result<(), CrowdError> {
        check_range("a member's heading", [member.yaw], -1e6, 1e6)?;
        check_range("a member's scale", [member.scale], 1e-4, 1e4)?;
        check_range("a member's time", [member.time], -1e6, 1e6)?;
        check_range("a member's speed", [member.speed], -100.0, 100.0)?;
        check_range("a member's fade", [member.fade], 0.0, 4.0)?;
        check_range("a member's tint", member.tint.to_array(), 0.0, 3.92)?;
        if usize::from(member.clip.0) >= self.durations.len().max(1) {
            return Err(foreign("clip", "Crowd::clip"));
        }
        match member.motion {
            Motion::Still => Ok(()),
            Motion::Velocity(velocity) => {
                check_range("a member's velocity", velocity.to_array(), -MAX_SPEED, MAX_SPEED)
            }
            Motion::Path { path, distance, side, speed } => {
                if !self.paths.contains(path) {
                    return Err(foreign("path", "Crowd::add_path"));
                }
                check_range("a member's distance along its path", [distance], -2000.0, 1e6)?;
                check_range("a member's side of its path", [side], -2000.0, 2000.0)?;
                check_range("a member's speed along its path", [speed], 0.0, MAX_SPEED)
            }
        }
    }
}

fn check_position(member: &Member) -> Result<(), CrowdError> {
    let reach = Crowd::MAX_DISTANCE;
    check_range("a member's position", member.position.to_array(), -reach, reach)
}

fn foreign(what: &str, source: &str) -> CrowdError {
    CrowdError::Unknown(format!(
        "a member's {what} is another crowd's; get it from this one with `{source}`"
    ))
}
