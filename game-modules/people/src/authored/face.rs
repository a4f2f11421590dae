//! Expressions, as mixes of the pack's pose units.

use super::pack::{Rig, Text, fault};
use bunraku::{
    Result,
    anim::{Pose, Skeleton},
    assets::Model,
    math::{Quat, Vec3},
};
use serde::Deserialize;
use std::{collections::BTreeMap, path::Path, sync::Arc};

/// The pose units, in the order of [`Face`]'s weights.
pub(super) const UNITS: &str = "LeftUpperLidClosed RightUpperLidClosed LeftUpperLidOpen RightUpperLidOpen \
    LeftLowerLidUp RightLowerLidUp JawDrop LipsKiss MouthLeftPullSide MouthRightPullSide \
    lowerLipDown UpperLipUp LeftBrowDown RightBrowDown LeftOuterBrowUp RightOuterBrowUp \
    LeftInnerBrowUp RightInnerBrowUp NoseWrinkler LeftEyeDown RightEyeDown LeftEyeUp RightEyeUp \
    LeftEyeturnRight RightEyeturnRight LeftEyeturnLeft RightEyeturnLeft LeftCheekUp RightCheekUp \
    CheeksPump CheeksSuck NasolabialDeepener ChinLeft ChinRight ChinDown ChinForward lowerLipUp \
    lowerLipBackward lowerLipForward UpperLipBackward UpperLipForward UpperLipStretched \
    JawDropStretched MouthMoveLeft MouthMoveRight MouthLeftPullUp MouthRightPullUp \
    MouthLeftPullDown MouthRightPullDown MouthLeftPlatysma MouthRightPlatysma TongueOut \
    TongueUshape TongueUp TongueDown TongueLeft TongueRight TonguePointUp TonguePointDown Rest";
const UNIT_COUNT: usize = 60;
const LIDS_CLOSED: [usize; 2] = [0, 1];
const LIDS_OPEN: [usize; 2] = [2, 3];
const LOWER_LIDS_UP: [usize; 2] = [4, 5];
const JAW_DROP: usize = 6;
const LIPS_KISS: usize = 7;
const MOUTH_WIDE: [usize; 2] = [8, 9];
const LIPS_APART: [usize; 2] = [10, 11];

/// The farthest that eyes turn sideways, and up or down, in radians.
const GAZE_LIMITS: [f32; 2] = [0.6, 0.4];

/// Our own expressions. A `*` stands for both sides.
const BUILT_IN: [(&str, &[(&str, f32)]); 4] = [
    ("neutral", &[]),
    (
        "happy",
        &[
            ("Mouth*PullUp", 0.66),
            ("Mouth*PullSide", 0.38),
            ("*CheekUp", 0.6),
            ("*LowerLidUp", 0.25),
            ("*OuterBrowUp", 0.15),
            ("lowerLipUp", 0.1),
        ],
    ),
    (
        "surprised",
        &[("*InnerBrowUp", 0.5), ("*OuterBrowUp", 1.0), ("*UpperLidOpen", 0.8), ("JawDrop", 0.5)],
    ),
    ("focused", &[("*BrowDown", 0.7), ("*LowerLidUp", 0.35), ("lowerLipUp", 0.15)]),
];

/// The state of an authored face: a weight for each pose unit, and where the eyes look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    weights: [f32; UNIT_COUNT],
    gaze: [f32; 2],
}

impl Face {
    /// At rest, looking ahead.
    pub const NEUTRAL: Self = Self { weights: [0.0; UNIT_COUNT], gaze: [0.0; 2] };

    /// Adds some of an [expression](crate::AuthoredBodies::expression).
    pub fn add(&mut self, expression: &Self, amount: f32) {
        self.weights.iter_mut().zip(&expression.weights).for_each(|(own, it)| *own += it * amount);
    }

    /// Adds the mouth of someone who has talked for `seconds`, by an `amount` from 0 to 1.
    pub fn talk(&mut self, seconds: f32, amount: f32) {
        let wave = |hertz: f32| libm::sinf(std::f32::consts::TAU * hertz * seconds);
        let open = amount * (0.5 + 0.5 * wave(3.7)) * (0.7 + 0.3 * wave(0.83));
        let round = amount * wave(1.31);
        self.weights[JAW_DROP] += 0.33 * open;
        self.weights[LIPS_KISS] += 0.4 * round.max(0.0);
        for side in 0..2 {
            self.weights[MOUTH_WIDE[side]] -= 0.25 * round.min(0.0);
            self.weights[LIPS_APART[side]] += 0.25 * open;
        }
    }

    /// Closes the lids, from where they are (0) to shut (1). Call it after [`Self::add`].
    pub fn blink(&mut self, closed: f32) {
        let closed = closed.clamp(0.0, 1.0);
        for (units, shut) in [(LIDS_CLOSED, 1.0), (LIDS_OPEN, 0.0), (LOWER_LIDS_UP, 0.2)] {
            units.iter().for_each(|&it| self.weights[it] += (shut - self.weights[it]) * closed);
        }
    }

    /// Turns the eyes in the head, as far as eyes go: toward +X by `yaw`, and up by `pitch`.
    pub fn look(&mut self, yaw: f32, pitch: f32) {
        self.gaze = [0, 1].map(|it| [yaw, pitch][it].clamp(-GAZE_LIMITS[it], GAZE_LIMITS[it]));
    }

    fn from_units<'a>(units: impl Iterator<Item = (&'a str, f32)>) -> Result<Self, String> {
        let mut face = Self::NEUTRAL;
        for (name, weight) in units {
            for name in ["Left", "Right"].map(|side| name.replace('*', side)) {
                let unit = UNITS.split(' ').position(|unit| unit == name);
                let unit = unit.filter(|_| weight.abs() <= 2.0);
                face.weights[unit.ok_or_else(|| format!("{name} = {weight} is no pose unit"))?] =
                    weight;
            }
        }
        Ok(face)
    }
}

#[derive(Deserialize)]
struct UnitsFile {
    framemapping: Vec<String>,
}

#[derive(Deserialize)]
struct ExpressionFile {
    unit_poses: BTreeMap<String, f32>,
}

/// One joint below the head.
struct FaceJoint {
    joint: usize,
    is_eye: bool,
    /// Units, and how each turns it: an axis times an angle.
    turns: Vec<(usize, Vec3)>,
}

/// The pose units and the named expressions. Turns are about the model's axes.
pub(crate) struct FaceLibrary {
    joints: Arc<[FaceJoint]>,
    pub(crate) expressions: BTreeMap<String, Face>,
}

impl FaceLibrary {
    pub(crate) fn read(folder: &Path, rig: &Rig, head: usize) -> Result<Self> {
        let names = Text::read(folder.join("poseunits/face-poseunits.json"))?;
        let frames = names.json::<UnitsFile>()?.framemapping;
        let frame_of = |name: &str| {
            let frame = frames.iter().position(|it| it == name);
            frame.ok_or_else(|| names.fault(format!("framemapping: {name} is missing")))
        };
        let unit_frames = UNITS.split(' ').map(frame_of).collect::<Result<Vec<_>>>()?;
        let path = folder.join("poseunits/face-poseunits.bvh");
        // The importer turns the Z-up file upright. Its joints rest with the model's axes.
        let motion = Model::load(&path)?;
        let clip = motion.clips().first().ok_or_else(|| fault(&path, "it has no frames"))?;

        let below_head =
            (head + 1..rig.bones.len()).take_while(|&it| rig.bones[it].parent >= Some(head));
        let mut joints: Vec<_> = below_head
            .map(|joint| FaceJoint {
                joint,
                is_eye: rig.bones[joint].name.starts_with("eye."),
                turns: Vec::new(),
            })
            .collect();
        let sources = joints.iter().map(|it| {
            let name = &rig.bones[it.joint].name;
            motion.skeleton().find(name).ok_or_else(|| fault(&path, format!("{name} is missing")))
        });
        let sources = sources.collect::<Result<Vec<_>>>()?;
        let mut pose = Pose::rest(motion.skeleton());
        for (unit, frame) in unit_frames.into_iter().enumerate() {
            clip.sample(clip.duration() * frame as f32 / (frames.len() - 1) as f32, &mut pose);
            for (joint, &source) in joints.iter_mut().zip(&sources) {
                let rotation = pose.joint(source).rotation;
                let turn = if rotation.w < 0.0 { -rotation } else { rotation }.to_scaled_axis();
                joint.turns.extend((turn.length() > 1e-3).then_some((unit, turn)));
            }
        }
        Ok(Self { joints: joints.into(), expressions: expressions(&folder.join("expressions"))? })
    }

    /// Brings the turns into the joints' own axes, which differ from shape to shape.
    pub(crate) fn bind(&self, rig: &Rig, shape: &[Vec3]) -> FaceRig {
        let into = |it: &FaceJoint| rig.bones[it.joint].frame(shape).0.inverse();
        FaceRig { joints: Arc::clone(&self.joints), into: self.joints.iter().map(into).collect() }
    }
}

fn expressions(folder: &Path) -> Result<BTreeMap<String, Face>> {
    let mut expressions = BTreeMap::new();
    for entry in std::fs::read_dir(folder).map_err(|error| fault(folder, error))? {
        let path = entry.map_err(|error| fault(folder, error))?.path();
        let is_pose = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("mhpose"));
        let name = path.file_stem().filter(|_| is_pose).and_then(|name| name.to_str());
        let Some(name) = name.filter(|name| !name.starts_with('.')) else { continue };
        let text = Text::read(path.clone())?;
        let units = text.json::<ExpressionFile>()?.unit_poses;
        let face = Face::from_units(units.iter().map(|(name, weight)| (name.as_str(), *weight)));
        expressions.insert(name.to_owned(), face.map_err(|problem| text.fault(problem))?);
    }
    for (name, units) in BUILT_IN {
        let face = Face::from_units(units.iter().copied()).map_err(bunraku::Error::other)?;
        expressions.entry(name.to_owned()).or_insert(face);
    }
    Ok(expressions)
}

/// The joints of one body's face.
pub(crate) struct FaceRig {
    joints: Arc<[FaceJoint]>,
    /// For each, from the model's axes to its own.
    into: Vec<Quat>,
}

impl FaceRig {
    pub(crate) fn pose(&self, face: &Face, skeleton: &Skeleton, pose: &mut Pose) {
        let ([yaw, pitch], mut weights) = (face.gaze, face.weights);
        // Open lids follow the eyes up and down.
        for side in 0..2 {
            let open = 1.0 - weights[LIDS_CLOSED[side]];
            weights[LIDS_CLOSED[side]] -= 0.8 * open * pitch.min(0.0);
            weights[LIDS_OPEN[side]] += 1.5 * open * pitch.max(0.0);
        }
        for (FaceJoint { joint, is_eye, turns }, into) in self.joints.iter().zip(&self.into) {
            let mut turn = if *is_eye { Vec3::new(-pitch, yaw, 0.0) } else { Vec3::ZERO };
            turns.iter().for_each(|&(unit, full)| turn += full * weights[unit]);
            let mut local = skeleton.rest(*joint);
            if turn.is_finite() && turn != Vec3::ZERO {
                local.rotation *= Quat::from_scaled_axis(*into * turn);
            }
            pose.set_joint(*joint, local);
        }
    }
}
