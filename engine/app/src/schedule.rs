//! Systems, and the order in which they run.

use crate::{Context, Result};
use bunraku_zones::{Kind, Label, intern};
use rayon::prelude::*;
use std::{
    any::TypeId,
    borrow::Cow,
    time::{Duration, Instant},
};

/// Waking the pool costs about this much, so a wave that would save less stays on one thread.
const WORTH_THREADS: Duration = Duration::from_micros(200);

/// When a system runs. The stages run in this order, and within one the engine's systems are first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Each real tick, paused or not: menus, the pause key, camera control.
    Input,
    /// Each game step: the rules of the game.
    Gameplay,
    /// Each game step: animation advances.
    Animate,
    /// Each game step: things move and collide.
    Move,
    /// Each game step: for whatever reads where the step has left things.
    Follow,
    /// Each frame: entities are placed between their last two steps.
    Interpolate,
    /// Each frame: the camera is placed.
    Camera,
    /// Each frame: local poses are sampled, blended and corrected.
    Pose,
    /// Each frame: poses reach model space, and children follow their parents.
    Attach,
}

impl Stage {
    pub(crate) const EACH_STEP: [Self; 4] =
        [Self::Gameplay, Self::Animate, Self::Move, Self::Follow];
    pub(crate) const EACH_FRAME: [Self; 4] =
        [Self::Interpolate, Self::Camera, Self::Pose, Self::Attach];

    pub(crate) fn label(self) -> Label {
        let name = match self {
            Self::Input => "Input",
            Self::Gameplay => "Gameplay",
            Self::Animate => "Animate",
            Self::Move => "Move",
            Self::Follow => "Follow",
            Self::Interpolate => "Interpolate",
            Self::Camera => "Camera",
            Self::Pose => "Pose",
            Self::Attach => "Attach",
        };
        Label::new(Kind::Stage, name)
    }
}

type SharedFunction = Box<dyn FnMut(&Context) + Send>;
type ExclusiveFunction = Box<dyn FnMut(&mut Context) -> Result<()> + Send>;

enum Function {
    Shared(SharedFunction),
    Exclusive(ExclusiveFunction),
}

/// A named function that runs in a [`Stage`], inside a profiling zone of its name.
#[must_use]
pub struct System {
    label: Label,
    function: Function,
    reads: Vec<TypeId>,
    writes: Vec<TypeId>,
    /// How long it last took in a wave of several.
    last_time: Duration,
}

impl System {
    /// A system that changes components through queries. Name them with [`Self::reads`] and
    /// [`Self::writes`], and it runs side by side with neighbours that it cannot disturb.
    /// One that names none runs alone.
    pub fn new(
        name: impl Into<Cow<'static, str>>,
        function: impl FnMut(&Context) + Send + 'static,
    ) -> Self {
        Self::of(name.into(), Function::Shared(Box::new(function)))
    }

    /// A system that runs alone, and so may spawn, despawn and change anything.
    /// Its error ends the game.
    pub fn exclusive(
        name: impl Into<Cow<'static, str>>,
        function: impl FnMut(&mut Context) -> Result<()> + Send + 'static,
    ) -> Self {
        Self::of(name.into(), Function::Exclusive(Box::new(function)))
    }

    /// Declares a component that it reads.
    pub fn reads<T: 'static>(mut self) -> Self {
        self.reads.push(TypeId::of::<T>());
        self
    }

    /// Declares a component that it changes.
    pub fn writes<T: 'static>(mut self) -> Self {
        self.writes.push(TypeId::of::<T>());
        self
    }

    /// Its name.
    pub fn name(&self) -> &str {
        self.label.name
    }

    fn of(name: Cow<'static, str>, function: Function) -> Self {
        let name = match name {
            Cow::Borrowed(name) => name,
            Cow::Owned(name) => intern(&name),
        };
        let label = Label::new(Kind::System, name);
        Self { label, function, reads: Vec::new(), writes: Vec::new(), last_time: Duration::ZERO }
    }

    fn runs_alone(&self) -> bool {
        matches!(self.function, Function::Exclusive(_))
            || (self.reads.is_empty() && self.writes.is_empty())
    }

    fn disturbs(&self, other: &Self) -> bool {
        self.runs_alone()
            || self.writes.iter().any(|it| other.reads.contains(it) || other.writes.contains(it))
    }

    fn run_shared(&mut self, context: &Context) {
        if let Function::Shared(function) = &mut self.function {
            let (_zone, start) = (self.label.enter(), Instant::now());
            function(context);
            self.last_time = start.elapsed();
        }
    }

    fn run(&mut self, context: &mut Context) -> Result<()> {
        let _zone = self.label.enter();
        match &mut self.function {
            Function::Exclusive(function) => function(context)?,
            Function::Shared(function) => function(context),
        }
        Ok(())
    }
}

/// For each stage, waves of systems that can run side by side. The result is that of running
/// them one by one in the order in which they were added.
#[derive(Default)]
pub(crate) struct Schedule {
    stages: [Vec<Vec<System>>; Stage::Attach as usize + 1],
}

impl Schedule {
    pub(crate) fn add(&mut self, stage: Stage, system: System) {
        let waves = &mut self.stages[stage as usize];
        let conflicts = |other: &System| system.disturbs(other) || other.disturbs(&system);
        match waves.last_mut() {
            Some(wave) if !wave.iter().any(conflicts) => wave.push(system),
            _ => waves.push(vec![system]),
        }
    }

    pub(crate) fn add_first(&mut self, stage: Stage, system: System) {
        self.stages[stage as usize].insert(0, vec![system]);
    }

    pub(crate) fn run(&mut self, stage: Stage, context: &mut Context) -> Result<()> {
        for wave in &mut self.stages[stage as usize] {
            match wave.as_mut_slice() {
                [system] => system.run(context)?,
                systems if is_worth_threads(systems) => {
                    systems.par_iter_mut().for_each(|system| system.run_shared(context));
                }
                systems => systems.iter_mut().for_each(|system| system.run_shared(context)),
            }
        }
        Ok(())
    }
}

/// Side by side, a wave takes at least as long as its slowest system.
fn is_worth_threads(wave: &[System]) -> bool {
    let times = wave.iter().map(|system| system.last_time);
    times.clone().sum::<Duration>() > times.max().unwrap_or_default() + WORTH_THREADS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wave_moves_to_the_pool_once_that_would_save_time() {
        let (sender, in_pool) = std::sync::mpsc::channel();
        let mut schedule = Schedule::default();
        for sender in [sender.clone(), sender] {
            let slow = move |_: &Context| {
                std::thread::sleep(2 * WORTH_THREADS);
                sender.send(rayon::current_thread_index().is_some()).unwrap();
            };
            schedule.add(Stage::Move, System::new("slow", slow).reads::<u8>());
        }
        (0..2).for_each(|_| schedule.run(Stage::Move, &mut Context::new(0)).unwrap());
        assert_eq!(Vec::from_iter(in_pool.try_iter()), [false, false, true, true]);
    }

    #[test]
    fn only_systems_that_cannot_disturb_each_other_share_a_wave() {
        let idle = |name| System::new(name, |_| {});
        let mut schedule = Schedule::default();
        for system in [
            idle("a").reads::<u8>().writes::<u16>(),
            idle("b").reads::<u8>().writes::<u32>(),
            idle("c").writes::<u8>(),
            idle("d").reads::<u8>(),
            idle("undeclared"),
            idle("e").reads::<u64>(),
            System::exclusive("exclusive", |_| Ok(())).reads::<i8>(),
        ] {
            schedule.add(Stage::Move, system);
        }
        let waves = schedule.stages[Stage::Move as usize].iter();
        let waves: Vec<_> =
            waves.map(|wave| wave.iter().map(System::name).collect::<Vec<_>>().join("+")).collect();
        assert_eq!(waves, ["a+b", "c", "d", "undeclared", "e", "exclusive"]);
    }
}
