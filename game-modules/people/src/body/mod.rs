//! Either body behind one face: its model, its solvers and its clips.

mod arm;
mod face;
mod joints;
mod leg;
mod motion;
mod probe;
mod procedural;
mod settle;
mod stroll;
mod twist;

pub(crate) use joints::frame_of;
pub(crate) use leg::{Leg, Print};
pub(crate) use motion::Motion;
pub(crate) use probe::{Probe, Skinner};
pub(crate) use settle::move_whole;

use crate::authored::{AuthoredBodies, Detail};
use crate::{Appearance, Side};
use arm::Arm;
use bunraku::anim::ModelPose;
use bunraku::anim::humanoid::{Bone, Humanoid};
use bunraku::anim::ik::{Legs, Look};
use bunraku::{math::Affine3A, prelude::*};
use face::Face;
use motion::Motions;
use probe::Skin;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use twist::Twist;

/// What draws a person.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Body {
    /// Made by code, with no files.
    #[default]
    Procedural,
    /// Anatomical, from the pack `makehuman`. Without that, it is the procedural one.
    Authored,
    /// The same, subdivided once.
    AuthoredFine,
    /// The same, subdivided twice.
    AuthoredFinest,
}

/// The radians by which arms hang farther out for each unit of build over the average.
const SPREAD: f32 = 0.25;

pub(crate) type Design = (Appearance, Body);

/// A built body, which all who look alike share.
pub(crate) struct Fitted {
    pub design: Design,
    pub drawn: Body,
    pub model: Arc<Model>,
    pub hooks: Option<MaterialHooks>,
    pub face: Face,
    pub feet: Arc<Legs>,
    pub legs: [Leg; 2],
    pub arms: [Arm; 2],
    pub look: Look,
    /// The head, and the map from its space to one that faces +Z from between the eyes.
    pub eyes: (usize, Affine3A),
    pub twists: Vec<Twist>,
    /// The points that may be lowest: of the feet, and of the whole body.
    pub soles: Probe,
    pub outline: Probe,
    humanoid: Humanoid,
    /// The length of its legs over that of the figure's.
    scale: f32,
    motions: Motions,
}

impl Fitted {
    pub(crate) fn build(design: Design, pack: Option<&Arc<AuthoredBodies>>) -> Result<Self> {
        let (appearance, body) = design;
        let detail = match body {
            Body::Procedural => None,
            Body::Authored => Some(Detail::Base),
            Body::AuthoredFine => Some(Detail::Fine),
            Body::AuthoredFinest => Some(Detail::Finest),
        };
        let (drawn, model, hooks, face) = match pack.zip(detail) {
            Some((pack, detail)) => {
                let built = pack.build(&appearance, detail)?;
                let (model, hooks) = (Arc::clone(built.model()), built.hooks());
                (body, model, Some(hooks), Face::Authored(Arc::clone(pack), Box::new(built)))
            }
            None => {
                let model = Arc::new(procedural::likeness(&appearance).model()?);
                (Body::Procedural, model, None, Face::Drawn)
            }
        };

        let skeleton = model.skeleton();
        let (humanoid, rest) = (Humanoid::detect(skeleton), ModelPose::rest(skeleton));
        let joint = |bone| joint_of(&humanoid, bone);
        let spread = SPREAD * (appearance.build - Appearance::REGULAR).max(0.0);
        let arm = |side| Arm::new(skeleton, &humanoid, side, spread);
        let leg = |side| Leg::new(skeleton, &humanoid, side);
        let head = rest.joint(joint(Bone::Head));
        let between_eyes = Vec3::from(head.translation) + Vec3::new(0.0, 0.045, 0.08);
        let skin = Skin::of(&model, &humanoid);
        let soles = skin.soles()?;
        Ok(Self {
            design,
            drawn,
            hooks,
            face,
            feet: Arc::new(skin.measure(Legs::of_humanoid(skeleton, &humanoid)?, &soles)),
            legs: [leg(Side::Left)?, leg(Side::Right)?],
            arms: [arm(Side::Left)?, arm(Side::Right)?],
            look: Look::of_humanoid(skeleton, &humanoid)?,
            eyes: (joint(Bone::Head), Affine3A::from_translation(-between_eyes) * head),
            twists: Twist::all(skeleton, &humanoid),
            soles,
            outline: skin.outline()?,
            scale: motion::leg_scale(skeleton)?,
            humanoid,
            motions: Motions::default(),
            model,
        })
    }
}

fn joint_of(humanoid: &Humanoid, bone: Bone) -> usize {
    humanoid.joint(bone).expect("both bodies have a neck and every required bone")
}
