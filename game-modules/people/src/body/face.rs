//! Expressions, lids and eyes on either face.

use crate::Expression;
use crate::authored::{self, AuthoredBodies, AuthoredBody};
use crate::person::EYE_LIMITS;
use crate::state::State;
use bunraku::{anim::Pose, prelude::*};
use bunraku_figure::FaceWeight::{self, Blink, Brows, Frown, LookLeft, LookUp, Open, Smile};
use std::sync::Arc;

/// Our own expressions, and what those of the pack are named after.
const FEELINGS: &str = "neutral happy surprised focused anger attention boring cry determination \
    disgust doubt effort fear laugh sad sceptical sleep smile stunned \
    surprise threaten vocalize";

pub(crate) enum Face {
    /// The procedural one, moved by morph weights.
    Drawn,
    Authored(Arc<AuthoredBodies>, Box<AuthoredBody>),
}

impl Face {
    pub(crate) fn authored_body(&self) -> Option<&AuthoredBody> {
        match self {
            Self::Drawn => None,
            Self::Authored(_, body) => Some(body),
        }
    }

    /// Refuses a name that the pack lacks or, without the pack, one that names no feeling of its.
    pub(crate) fn check(&self, expression: &Expression) -> Result<()> {
        let Expression::Named(name) = expression else { return Ok(()) };
        match self {
            Self::Authored(pack, _) => pack.expression(name).map(drop),
            Self::Drawn if FEELINGS.split(' ').any(|it| it == feeling(name)) => Ok(()),
            Self::Drawn => {
                let near = bunraku::suggestion(name, FEELINGS.split(' '));
                let all = FEELINGS.replace(' ', ", ");
                Err(Error::other(format!(
                    "there is no expression {name:?}; {near}choose from {all}"
                )))
            }
        }
    }

    /// `eyes` is their yaw and pitch.
    pub(crate) fn pose(&self, state: &State, fraction: f32, eyes: Vec2, pose: &mut Pose) {
        let faces = state.faces.iter().map(|(face, weight)| (face, weight.at(fraction)));
        let lids = state.lids(fraction);
        let clock = state.clock.at(fraction) + (state.seed % 64) as f32;
        match self {
            Self::Authored(pack, body) => {
                let mut face = authored::Face::NEUTRAL;
                for (expression, weight) in faces {
                    if *expression == Expression::Talking {
                        face.talk(clock, weight);
                    } else if let Ok(units) = pack.expression(expression.name()) {
                        face.add(&units, weight);
                    }
                }
                face.blink(lids);
                face.look(eyes.x, eyes.y);
                body.pose_face(&face, pose);
            }
            Self::Drawn => {
                let weights = pose.morph_weights_mut();
                weights.fill(0.0);
                for (expression, weight) in faces {
                    for (part, amount) in drawn(expression.name(), clock) {
                        weights[part as usize] += amount * weight;
                    }
                }
                weights[Blink as usize] = weights[Blink as usize].max(lids);
                [weights[LookLeft as usize], weights[LookUp as usize]] = (eyes / EYE_LIMITS).into();
            }
        }
    }
}

/// The pack's files are named after a feeling, with a number.
fn feeling(name: &str) -> &str {
    name.trim_end_matches(|it: char| it.is_ascii_digit())
}

fn drawn(name: &str, clock: f32) -> [(FaceWeight, f32); 3] {
    let syllables = 0.35 + 0.3 * libm::sinf(15.0 * clock) + 0.15 * libm::sinf(23.0 * clock);
    match feeling(name) {
        "neutral" => [(Smile, 0.0); 3],
        "happy" | "smile" => [(Smile, 1.0), (Open, 0.25), (Blink, 0.12)],
        "laugh" => [(Smile, 1.0), (Open, 0.8), (Blink, 0.4)],
        "surprised" | "surprise" | "stunned" | "fear" => [(Brows, 1.0), (Open, 1.0), (Smile, -0.2)],
        "talking" => [(Open, syllables.max(0.0)), (Smile, 0.2), (Brows, 0.2)],
        "vocalize" => [(Open, 0.8), (Smile, 0.0), (Brows, 0.2)],
        "sad" | "cry" => [(Smile, -0.8), (Frown, -0.7), (Blink, 0.3)],
        "sleep" => [(Blink, 1.0), (Smile, 0.0), (Open, 0.1)],
        _ => [(Frown, 1.0), (Blink, 0.25), (Smile, -0.25)],
    }
}
