//! Clips, as one body plays them.

use super::{Fitted, settle};
use crate::Posture;
use crate::grounding::Footing;
use bunraku::anim::humanoid::Humanoid;
use bunraku::anim::retarget::{Retargeter, Rig};
use bunraku::anim::{Clip, JointMask, Pose, Skeleton};
use bunraku::{prelude::*, suggestion};
use bunraku_figure::{RUN_SPEED, WALK_SPEED};
use parking_lot::Mutex;
use std::borrow::Cow;
use std::sync::{Arc, LazyLock, OnceLock};

static POSTURES: LazyLock<Model> =
    LazyLock::new(|| bunraku_figure::postures().expect("the built-in clips are valid"));

/// A posture's loop.
pub(crate) struct Motion {
    clip: Clip,
    /// What brings a resting body down to the floor.
    correction: Option<(Pose, JointMask)>,
    /// 0 for a pose that does not move.
    pub seconds: f32,
    pub footing: Footing,
}

impl Motion {
    pub(crate) fn sample(&self, time: f32, pose: &mut Pose) {
        self.clip.sample(if self.seconds > 0.0 { time % self.seconds } else { 0.0 }, pose);
        if let Some((difference, all)) = &self.correction {
            pose.add_masked(difference, all, 1.0);
        }
    }
}

/// What a body has learnt. No one waits for a clip that another thread is retargeting.
#[derive(Default)]
pub(super) struct Motions {
    built_in: [OnceLock<Arc<Motion>>; 10],
    borrowed: Mutex<Vec<(Posture, Arc<Motion>)>>,
}

impl Motions {
    fn cell(&self, posture: &Posture) -> Option<&OnceLock<Arc<Motion>>> {
        Some(&self.built_in[Posture::built_in().iter().position(|it| it == posture)?])
    }

    fn get(&self, posture: &Posture) -> Option<Cow<'_, Arc<Motion>>> {
        if let Some(cell) = self.cell(posture) {
            return cell.get().map(Cow::Borrowed);
        }
        let borrowed = self.borrowed.lock();
        borrowed.iter().find(|it| it.0 == *posture).map(|it| Cow::Owned(Arc::clone(&it.1)))
    }

    fn add(&self, posture: &Posture, motion: Motion) {
        match self.cell(posture) {
            Some(cell) => drop(cell.set(Arc::new(motion))),
            None => self.borrowed.lock().push((posture.clone(), Arc::new(motion))),
        }
    }
}

/// How a walk is mixed with standing or with a run, so that its feet keep up with a speed.
pub(crate) struct Gait {
    pub standing: f32,
    pub running: f32,
    /// Strides a second.
    pub cadence: f32,
}

pub(super) fn leg_scale(skeleton: &Skeleton) -> Result<f32> {
    let length = |skeleton| Rig::detect(skeleton).map(|rig| rig.leg_length()).map_err(Error::other);
    Ok(length(skeleton)? / length(POSTURES.skeleton())?)
}

impl Fitted {
    /// Its natural speeds over the figure's. Legs swing as pendulums, so short ones step faster.
    pub(crate) fn pace(&self) -> f32 {
        self.scale.sqrt()
    }

    pub(crate) fn gait(&self, speed: f32) -> Gait {
        let [walk, run] = [Posture::Walk, Posture::Run].map(|it| self.motion(&it).seconds);
        let (walking, speed) = (WALK_SPEED * self.pace(), speed.max(0.0));
        let running =
            ((speed - walking) / (0.8 * RUN_SPEED * self.pace() - walking)).clamp(0.0, 1.0);
        let stride = self.scale * (WALK_SPEED * walk * (1.0 - running) + RUN_SPEED * run * running);
        Gait {
            standing: (1.0 - speed / walking).max(0.0),
            running,
            cadence: speed.max(walking) / stride,
        }
    }

    /// One that it has [learnt](Self::learn).
    pub(crate) fn motion(&self, posture: &Posture) -> Cow<'_, Arc<Motion>> {
        self.motions.get(posture).expect("a posture is learnt before it is used")
    }

    /// Retargets a posture's clip, unless that has been done.
    pub(crate) fn learn(&self, posture: &Posture, libraries: &[Arc<Model>]) -> Result<()> {
        if self.motions.get(posture).is_some() {
            return Ok(());
        }
        let is_borrowed = matches!(posture, Posture::Clip(_));
        let sources: Vec<&Model> =
            if is_borrowed { libraries.iter().map(|it| &**it).collect() } else { vec![&POSTURES] };
        let clip = self.retarget(posture.clip(), &sources)?;
        let seconds = if posture.threshold().is_some() { 0.0 } else { clip.duration() };
        let footing = Footing { is_whole: is_borrowed, ..Footing::UPRIGHT };
        let mut motion = Motion { clip, correction: None, seconds, footing };
        if posture.is_resting() {
            let mut given = Pose::rest(self.model.skeleton());
            motion.sample(0.0, &mut given);
            let mut settled = given.clone();
            let gap = settle::settle(self, posture, &mut settled)?;
            settled.subtract(&given);
            motion.correction = Some((settled, JointMask::all(self.model.skeleton())));
            motion.footing = Footing { resting: 1.0, is_whole: true, gap };
        }
        self.motions.add(posture, motion);
        Ok(())
    }

    fn retarget(&self, name: &str, sources: &[&Model]) -> Result<Clip> {
        let clips =
            || sources.iter().flat_map(|model| model.clips().iter().map(move |it| (model, it)));
        let Some((source, clip)) = clips().find(|(_, clip)| clip.name() == name) else {
            let nearest = suggestion(name, clips().map(|(_, clip)| clip.name()));
            return Err(Error::other(format!(
                "no clip for a person is named {name:?}; {nearest}spawn a `ClipLibrary` that has it"
            )));
        };
        let is_rival = |it: &Model| !std::ptr::eq(it, *source);
        if let Some((rival, _)) = clips().find(|it| it.1.name() == name && is_rival(it.0)) {
            let [first, second] = [source, rival].map(|model| model.name());
            return Err(Error::other(format!(
                "both {first} and {second} have a clip named {name:?}; keep one `ClipLibrary`, or rename a clip"
            )));
        }
        let retargeted = source.rig(Humanoid::detect(source.skeleton())).and_then(|from| {
            Retargeter::new(from, self.model.rig(self.humanoid.clone())?).clip(clip)
        });
        retargeted
            .map_err(|error| Error::other(format!("{}, clip {name:?}: {error}", source.name())))
    }
}
