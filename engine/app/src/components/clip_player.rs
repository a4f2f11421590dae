//! Plays a model's clips.

use crate::{Context, Error, ModelInstance, Result, StateHasher, System, clocks::RATE};
use bunraku_anim::Pose;
use bunraku_assets::Model;
use serde::{Deserialize, Serialize};

/// Names one of a model's clips: by its index, or by text that holds its name or else its index.
pub trait ClipKey {
    /// The clip's index, or an error that lists the clips.
    fn index_in(&self, model: &Model) -> Result<usize>;
}

impl ClipKey for str {
    fn index_in(&self, model: &Model) -> Result<usize> {
        Ok(model.clip_index(self)?)
    }
}

impl ClipKey for String {
    fn index_in(&self, model: &Model) -> Result<usize> {
        self.as_str().index_in(model)
    }
}

impl ClipKey for usize {
    fn index_in(&self, model: &Model) -> Result<usize> {
        let count = model.clips().len();
        let missing = || {
            Error::other(format!(
                "{} has no clip {self}; give an index below {count}",
                model.name()
            ))
        };
        (*self < count).then_some(*self).ok_or_else(missing)
    }
}

impl<T: ClipKey + ?Sized> ClipKey for &T {
    fn index_in(&self, model: &Model) -> Result<usize> {
        (**self).index_in(model)
    }
}

/// A clip and a time in it, which may lie past its ends.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Playhead {
    clip: usize,
    time: f64,
    /// How far the last step moved it.
    last_advance: f64,
    loops: bool,
}

/// A clip that is fading out, into the next one.
#[derive(Clone, Debug)]
struct Fade {
    from: Playhead,
    elapsed: f64,
    seconds: f64,
    /// Room for the pose of the clip that fades in.
    pose: Pose,
}

/// Poses the entity's [`ModelInstance`] from one of its model's clips, on the game clock.
#[derive(Clone, Debug)]
pub struct ClipPlayer {
    playhead: Playhead,
    speed: f32,
    /// The oldest comes first.
    fades: Vec<Fade>,
}

/// What a saved game holds of a [`ClipPlayer`].
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedClips {
    playhead: Playhead,
    speed: f32,
    /// The clip, the elapsed seconds and the length of each.
    fades: Vec<(Playhead, f64, f64)>,
}

impl ClipPlayer {
    /// Loops the clip with this name or index.
    pub fn new(model: &Model, clip: impl ClipKey) -> Result<Self> {
        Ok(Self { playhead: Playhead::start(clip.index_in(model)?), speed: 1.0, fades: Vec::new() })
    }

    /// Holds the clip's last pose instead of looping.
    #[must_use]
    pub fn once(mut self) -> Self {
        self.playhead.loops = false;
        self
    }

    /// As [`Self::seek`].
    #[must_use]
    pub fn with_time(mut self, seconds: f32) -> Self {
        self.seek(seconds);
        self
    }

    /// As [`Self::set_speed`].
    #[must_use]
    pub fn with_speed(mut self, speed: f32) -> Self {
        self.set_speed(speed);
        self
    }

    /// The index of the clip that plays or fades in.
    pub fn clip(&self) -> usize {
        self.playhead.clip
    }

    /// The seconds played, which go on growing as the clip loops.
    pub fn time(&self) -> f64 {
        self.playhead.time
    }

    /// Jumps to a time.
    pub fn seek(&mut self, seconds: f32) {
        self.playhead = Playhead { time: seconds.into(), last_advance: 0.0, ..self.playhead };
    }

    /// 1 is as authored, 0 holds the pose, and a negative speed plays backward.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    /// Fades over `seconds` to the start of another clip, which loops. A fade that is under way
    /// goes on beneath the new one, so the pose never jumps.
    pub fn fade_to(&mut self, model: &Model, clip: impl ClipKey, seconds: f32) -> Result<()> {
        let current = std::mem::replace(&mut self.playhead, Playhead::start(clip.index_in(model)?));
        // A clip that has not begun to show is dropped, so fades do not pile up in a pause.
        let from = self.fades.pop_if(|fade| fade.elapsed == 0.0).map_or(current, |fade| fade.from);
        if seconds > 0.0 {
            let pose = Pose::rest(model.skeleton());
            self.fades.push(Fade { from, elapsed: 0.0, seconds: seconds.into(), pose });
        } else {
            self.fades.clear();
        }
        Ok(())
    }

    /// Goes on with the clips of the same names in an edited model, or else with its first.
    pub(crate) fn move_to(&mut self, old: &Model, new: &Model) {
        let follow = |playhead: &mut Playhead| {
            let name = old.clips().get(playhead.clip).map(|clip| clip.name());
            let is_at = |index: &usize| new.clips().get(*index).map(|clip| clip.name()) == name;
            let mut places = [playhead.clip].into_iter().chain(0..new.clips().len());
            playhead.clip = places.find(is_at).unwrap_or(0);
        };
        follow(&mut self.playhead);
        for fade in &mut self.fades {
            follow(&mut fade.from);
            fade.pose = Pose::rest(new.skeleton());
        }
    }

    pub(crate) fn saved(&self) -> SavedClips {
        let fades = self.fades.iter().map(|fade| (fade.from, fade.elapsed, fade.seconds)).collect();
        SavedClips { playhead: self.playhead, speed: self.speed, fades }
    }

    /// With no model there is nothing to fade.
    pub(crate) fn restored(saved: SavedClips, model: Option<&Model>) -> Self {
        let fade = |(from, elapsed, seconds)| {
            Some(Fade { from, elapsed, seconds, pose: Pose::rest(model?.skeleton()) })
        };
        let fades = saved.fades.into_iter().filter_map(fade).collect();
        Self { playhead: saved.playhead, speed: saved.speed, fades }
    }

    /// Writes the pose at the end of the last step. Unlike the drawn one, gameplay may read it.
    pub fn write_step_pose(&self, model: &Model, pose: &mut Pose) {
        self.clone().sample(model, 0.0, pose);
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.float(self.speed);
        for Playhead { clip, time, loops, .. } in
            (0..=self.fades.len()).map(|index| self.layer(index))
        {
            hasher.integer(clip as u64).float(time).integer(loops);
        }
        for fade in &self.fades {
            hasher.float(fade.elapsed).float(fade.seconds);
        }
    }

    fn advance(&mut self) {
        let seconds = f64::from(self.speed) / RATE;
        self.playhead.advance(seconds);
        // Frames still show the last step of a fade after it has ended.
        if let Some(ended) = self.fades.iter().rposition(|fade| fade.elapsed >= fade.seconds) {
            self.fades.drain(..=ended);
        }
        for fade in &mut self.fades {
            fade.from.advance(seconds);
            fade.elapsed += 1.0 / RATE;
        }
    }

    /// `lag` is how many steps the frame lies before the last one.
    fn sample(&mut self, model: &Model, lag: f64, pose: &mut Pose) {
        self.layer(0).sample(model, lag, pose);
        for index in 0..self.fades.len() {
            let (next, fade) = (self.layer(index + 1), &mut self.fades[index]);
            let progress = ((fade.elapsed - lag / RATE) / fade.seconds).clamp(0.0, 1.0) as f32;
            fade.pose.clone_from(pose);
            next.sample(model, lag, &mut fade.pose);
            pose.blend(&fade.pose, progress * progress * (3.0 - 2.0 * progress));
        }
    }

    /// The clips that show, from the oldest to the one that plays.
    fn layer(&self, index: usize) -> Playhead {
        self.fades.get(index).map_or(self.playhead, |fade| fade.from)
    }
}

impl Playhead {
    fn start(clip: usize) -> Self {
        Self { clip, time: 0.0, last_advance: 0.0, loops: true }
    }

    fn advance(&mut self, seconds: f64) {
        self.time += seconds;
        self.last_advance = seconds;
    }

    fn sample(&self, model: &Model, lag: f64, pose: &mut Pose) {
        let Some(clip) = model.clips().get(self.clip) else { return };
        let mut time = self.time - lag * self.last_advance;
        if self.loops && clip.duration() > 0.0 {
            time = time.rem_euclid(clip.duration().into());
        }
        clip.sample(time as f32, pose);
    }
}

pub(super) fn advance_system() -> System {
    let advance =
        |game: &Context| game.world.query::<&mut ClipPlayer>().iter().for_each(ClipPlayer::advance);
    System::new("advance clips", advance).writes::<ClipPlayer>()
}

pub(super) fn sample_system() -> System {
    let sample = |game: &Context| {
        let lag = f64::from(1.0 - game.clocks.step_fraction());
        game.for_each_in_parallel::<(&mut ClipPlayer, &mut ModelInstance)>(|(player, instance)| {
            let (model, pose) = instance.model_and_pose();
            player.sample(model, lag, pose);
        });
    };
    System::new("sample clips", sample).writes::<ClipPlayer>().writes::<ModelInstance>()
}
