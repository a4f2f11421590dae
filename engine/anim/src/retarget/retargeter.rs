//! The steps from a source clip to a target clip.

use super::drivers::{self, Driver};
use super::footing::{Feet, Goal};
use super::puppet::Puppet;
use super::sole::Sole;
use super::stance::Stance;
use super::take::{Frame, Reader};
use super::turn::ramp;
use super::{RetargetError, Rig, key_times};
use crate::humanoid::{Bone, Side};
use crate::{Clip, ClipBuilder, Interpolation};
use glam::{Quat, Vec3};

const KEYS_PER_SECOND: f32 = 60.0;

/// Rebuilds the clips of one humanoid for another.
#[derive(Clone, Debug)]
pub struct Retargeter<'a> {
    source: Rig<'a>,
    target: Rig<'a>,
    source_stance: Stance,
    target_stance: Stance,
    /// The target's joints that get a rotation track.
    driven: Vec<(usize, Driver)>,
    scale: f32,
}

/// A source clip, read and measured.
struct Take {
    times: Vec<f32>,
    frames: Vec<Frame>,
    feet: [Feet; 2],
    /// Added to the scaled middle of the source's hips, gives the middle of the target's.
    offset: Vec3,
}

impl<'a> Retargeter<'a> {
    /// Compares the two rest poses, once for any number of clips.
    pub fn new(source: Rig<'a>, target: Rig<'a>) -> Self {
        let drivers = drivers::pair(&source, &target).into_iter().enumerate();
        Self {
            source_stance: Stance::of(&source),
            target_stance: Stance::of(&target),
            driven: drivers.filter_map(|(joint, driver)| Some((joint, driver?))).collect(),
            scale: target.leg_length() / source.leg_length(),
            source,
            target,
        }
    }

    /// The target's leg length over the source's. Travel, stride and so ground speed change by it.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// A clip of the source as a clip of the target, with the same name and duration.
    ///
    /// # Errors
    /// If the clip is longer than [`MAX_SECONDS`](super::MAX_SECONDS), or its poses overflow.
    ///
    /// # Panics
    /// If the clip is of a skeleton with another number of joints than the source.
    pub fn clip(&self, clip: &Clip) -> Result<Clip, RetargetError> {
        let mut take = self.read(clip)?;
        let mut puppet = Puppet::new(&self.target);
        self.clear_ground(&mut take, &mut puppet);
        let goals = self.plan_feet(&take, &mut puppet);
        let mut moved = vec![self.target.joint(Bone::Hips)];
        moved.extend(self.target.humanoid.joint(Bone::Root));
        let mut rotations = vec![Vec::with_capacity(take.times.len()); self.driven.len()];
        let mut translations = vec![Vec::with_capacity(take.times.len()); moved.len()];
        for (index, frame) in take.frames.iter().enumerate() {
            self.pose_on_feet(&take, frame, [goals[0][index], goals[1][index]], &mut puppet);
            for (keys, (joint, _)) in rotations.iter_mut().zip(&self.driven) {
                keys.push(puppet.local_rotation(*joint));
            }
            for (keys, joint) in translations.iter_mut().zip(&moved) {
                keys.push(puppet.local_translation(*joint));
            }
        }
        let mut builder = ClipBuilder::new(clip.name());
        for (keys, (joint, _)) in rotations.into_iter().zip(&self.driven) {
            builder.rotation(*joint, Interpolation::Linear, take.times.clone(), keys);
        }
        for (keys, joint) in translations.into_iter().zip(moved) {
            builder.translation(joint, Interpolation::Linear, take.times.clone(), keys);
        }
        Ok(builder.build(&self.target.skeleton)?)
    }

    fn read(&self, clip: &Clip) -> Result<Take, RetargetError> {
        let times = key_times(clip, KEYS_PER_SECOND)?;
        let mut reader = Reader::new(&self.source, &self.source_stance);
        let drive = |motions: &[Quat]| self.driven.iter().map(|it| it.1.motion(motions)).collect();
        let mut frames: Vec<_> = times.iter().map(|it| reader.frame(clip, *it, drive)).collect();
        let mut soles = Sole::at_rest(&self.source, &self.source_stance);
        let mut home = self.source.between(Bone::UpperLeg);
        if !self.source_stance.stands {
            soles = Sole::in_clip(soles, &frames, self.source.leg_length());
            frames.iter_mut().for_each(|frame| self.level_feet(frame, &soles));
            home = Vec3::ZERO;
        }
        let target_soles = Sole::at_rest(&self.target, &self.target_stance);
        let feet = [0, 1].map(|side| self.feet(soles[side], target_soles[side]));
        let rise: f32 = feet.iter().map(|foot| (foot.levels[1] - foot.levels[0]) / 2.0).sum();
        let offset = (self.target.between(Bone::UpperLeg) - home * self.scale).with_y(rise);
        Ok(Take { times, frames, feet, offset })
    }

    fn level_feet(&self, frame: &mut Frame, soles: &[Sole; 2]) {
        for (leg, sole) in frame.legs.iter_mut().zip(soles) {
            leg.foot *= sole.foot;
            leg.toes *= sole.toes;
        }
        for (motion, (joint, _)) in frame.motions.iter_mut().zip(&self.driven) {
            match self.target.humanoid.bone(*joint) {
                Some(Bone::Foot(side)) => *motion = frame.legs[side as usize].foot,
                Some(Bone::Toes(side)) => *motion = frame.legs[side as usize].toes,
                _ => {}
            }
        }
    }

    /// A rig without toes is taken to have feet like the other's.
    fn feet(&self, source: Sole, target: Sole) -> Feet {
        let balls = [source.ball.map(|ball| ball * self.scale), target.ball];
        Feet {
            scale: self.scale,
            leg_length: self.target.leg_length(),
            least_lift: if self.source_stance.stands { f32::MIN } else { 0.0 },
            levels: [source.level * self.scale, target.level],
            balls: [balls[0].or(balls[1]), balls[1].or(balls[0])].map(Option::unwrap_or_default),
        }
    }

    /// A stout target that lies or kneels needs more room than a slim source.
    fn clear_ground(&self, take: &mut Take, puppet: &mut Puppet<'_>) {
        if !self.target_stance.stands {
            return;
        }
        let trunk = self.target.trunk();
        for index in 0..take.frames.len() {
            self.turn(&take.frames[index], puppet);
            self.place(take, &take.frames[index], 0.0, puppet);
            let frame = &mut take.frames[index];
            // Hips at or below height 0 swim or hang, and there is no ground there.
            let is_on_land = ramp(frame.centre().y / self.source.leg_length(), 0.0, 0.05);
            frame.clearance = (-puppet.lowest(&trunk)).max(0.0) * is_on_land;
        }
    }

    fn plan_feet(&self, take: &Take, puppet: &mut Puppet<'_>) -> [Vec<Goal>; 2] {
        let mut steps = [Vec::new(), Vec::new()];
        for frame in &take.frames {
            self.turn(frame, puppet);
            self.place(take, frame, 0.0, puppet);
            for (index, side) in Side::BOTH.into_iter().enumerate() {
                let dip = |bone| puppet.dip(bone, &self.target_stance.turns).unwrap_or(0.0);
                let dips = [Bone::Foot(side), Bone::Toes(side)].map(dip);
                steps[index].push(take.feet[index].step(
                    &frame.legs[index],
                    puppet.hip(side),
                    dips,
                ));
            }
        }
        let interval = take.times.get(1).copied().unwrap_or(0.0);
        [0, 1].map(|side| take.feet[side].goals(&steps[side], interval))
    }

    fn pose_on_feet(&self, take: &Take, frame: &Frame, goals: [Goal; 2], puppet: &mut Puppet<'_>) {
        self.turn(frame, puppet);
        self.place(take, frame, 0.0, puppet);
        let [left, right] = Side::BOTH.map(|side| {
            puppet.sink_for(side, goals[side as usize], frame.legs[side as usize].extension)
        });
        self.place(take, frame, left.max(right), puppet);
        for (side, goal) in Side::BOTH.into_iter().zip(goals) {
            let thigh = self.target.joint(Bone::UpperLeg(side));
            let index = self.driven.partition_point(|(joint, _)| *joint < thigh);
            puppet.reach(side, goal.ankle, frame.motions[index] * Vec3::Z);
        }
        self.place(take, frame, left.max(right), puppet);
    }

    fn turn(&self, frame: &Frame, puppet: &mut Puppet<'_>) {
        for (motion, (joint, _)) in frame.motions.iter().zip(&self.driven) {
            puppet.turn(*joint, *motion * self.target_stance.turns[*joint]);
        }
    }

    fn place(&self, take: &Take, frame: &Frame, sink: f32, puppet: &mut Puppet<'_>) {
        let centre = frame.centre() * self.scale + take.offset;
        puppet.place(frame.travel * self.scale, centre + Vec3::Y * (frame.clearance - sink));
    }
}
