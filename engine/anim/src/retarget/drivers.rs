//! Which of the source's joints turns each of the target's.

use super::rig::Rig;
use crate::humanoid::Bone;
use glam::Quat;

/// A motion part of the way between those of two source joints.
#[derive(Clone, Copy, Debug)]
pub(super) struct Driver {
    from: usize,
    to: usize,
    share: f32,
}

impl Driver {
    fn of(joint: usize) -> Self {
        Self { from: joint, to: joint, share: 0.0 }
    }

    pub(super) fn motion(self, source_motions: &[Quat]) -> Quat {
        source_motions[self.from].lerp(source_motions[self.to], self.share)
    }
}

/// One for each target joint; `None` where the joint just follows its parent.
pub(super) fn pair(source: &Rig<'_>, target: &Rig<'_>) -> Vec<Option<Driver>> {
    let mut drivers = vec![None; target.skeleton.joint_count()];
    for (bone, joint) in target.humanoid.mapped().filter(|it| !matches!(it.0, Bone::Grip(_))) {
        drivers[joint] = source.humanoid.joint(bone).map(Driver::of);
    }
    let (from, to) = (Trunk::of(source), Trunk::of(target));
    let hips = source.joint(Bone::Hips);
    let chest = from.back.last().map_or(hips, |link| link.joint);
    let half_way_to_head = Driver { from: chest, to: source.joint(Bone::Head), share: 0.5 };
    for link in &to.back {
        drivers[link.joint] = Some(along(&from.back, link.middle).unwrap_or(Driver::of(hips)));
    }
    if let Some(link) = to.back.last() {
        // The arms hang from it, so it faces just as the source's does.
        drivers[link.joint] = Some(Driver::of(chest));
    }
    for link in &to.neck {
        drivers[link.joint] = Some(along(&from.neck, link.middle).unwrap_or(half_way_to_head));
    }
    drivers
}

/// All joints between hips and head, whether or not they fill a slot.
struct Trunk {
    back: Vec<Link>,
    neck: Vec<Link>,
}

struct Link {
    joint: usize,
    /// The middle of its bone, as a share of the chain's length.
    middle: f32,
}

impl Trunk {
    fn of(rig: &Rig<'_>) -> Self {
        let head = rig.joint(Bone::Head);
        let neck = rig.humanoid.joint(Bone::Neck).unwrap_or(head);
        let joints = rig.joints_between(rig.joint(Bone::Hips), head);
        let (back, upper) = joints.split_at(joints.partition_point(|joint| *joint < neck));
        Self { back: chain(rig, back, neck), neck: chain(rig, upper, head) }
    }
}

fn chain(rig: &Rig<'_>, joints: &[usize], end: usize) -> Vec<Link> {
    let mut length = 0.0;
    let mut links = Vec::with_capacity(joints.len());
    for (index, &joint) in joints.iter().enumerate() {
        let bone = rig.place(joint).distance(rig.place(*joints.get(index + 1).unwrap_or(&end)));
        links.push(Link { joint, middle: length + bone / 2.0 });
        length += bone;
    }
    links.iter_mut().for_each(|link| link.middle /= length.max(f32::MIN_POSITIVE));
    links
}

/// The motion at a share of a chain's length.
fn along(chain: &[Link], at: f32) -> Option<Driver> {
    let next = chain.partition_point(|link| link.middle < at);
    let (from, to) = (chain.get(next.saturating_sub(1))?, chain.get(next).or(chain.last())?);
    let share =
        if from.joint == to.joint { 0.0 } else { (at - from.middle) / (to.middle - from.middle) };
    Some(Driver { from: from.joint, to: to.joint, share })
}
