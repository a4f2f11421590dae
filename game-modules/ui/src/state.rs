//! All that the UI of one game holds.

use crate::{
    Theme, UiSettings,
    debug::Segment,
    interaction::Interaction,
    layout::Layout,
    text::Typesetter,
    tree::{Node, Tree},
};
use bunraku::prelude::*;
use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// The three rates at which stages run, in the order in which their elements are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rate {
    Step,
    Frame,
    Tick,
}

impl Rate {
    pub(crate) const ALL: [Self; 3] = [Self::Step, Self::Frame, Self::Tick];
}

/// The module's one component. Elements and pens hold a copy, and so need no borrow of the game.
#[derive(Clone)]
pub(crate) struct Shared(Arc<Mutex<State>>);

impl Shared {
    pub(crate) fn new() -> Self {
        let mut state = State {
            rate: Rate::Tick,
            trees: Default::default(),
            segments: Default::default(),
            lasting_segments: Vec::new(),
            toasts: VecDeque::new(),
            interaction: Interaction::default(),
            typesetter: Typesetter::new(&[]),
            has_warned_of_stage: false,
            layout_scratch: Vec::new(),
        };
        Rate::ALL.into_iter().for_each(|rate| state.begin(rate));
        Self(Arc::new(Mutex::new(state)))
    }

    #[track_caller]
    pub(crate) fn of(game: &Context) -> Self {
        match game.world.query::<&Self>().iter().next() {
            Some(shared) => shared.clone(),
            None => panic!("the game has no UI; add it with `app.add_module(Ui)`"),
        }
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Toast {
    pub(crate) text: Arc<str>,
    /// The ticks that it has been shown.
    pub(crate) age: u32,
}

pub(crate) struct State {
    /// Of the stage that is running, or that ran last.
    pub(crate) rate: Rate,
    /// What each rate declared when it last ran.
    pub(crate) trees: [Tree; 3],
    pub(crate) segments: [Vec<Segment>; 3],
    /// With the game steps that each has left.
    pub(crate) lasting_segments: Vec<(u64, Segment)>,
    pub(crate) toasts: VecDeque<Toast>,
    pub(crate) interaction: Interaction,
    pub(crate) typesetter: Typesetter,
    pub(crate) has_warned_of_stage: bool,
    layout_scratch: Vec<usize>,
}

impl State {
    /// Drops what this rate declared the last time.
    pub(crate) fn begin(&mut self, rate: Rate) {
        self.rate = rate;
        self.trees[rate as usize].clear(rate as usize);
        self.segments[rate as usize].clear();
        self.typesetter.age();
        if rate == Rate::Step {
            self.lasting_segments.retain_mut(|(steps, _)| {
                *steps -= 1;
                *steps > 0
            });
        }
    }

    /// Lets this tick's input act on the elements of the last tick, which the player has seen.
    pub(crate) fn begin_tick(&mut self, game: &mut Context) {
        let canvas = game.settings.get::<UiSettings>().canvas(&game.input);
        if self.trees[Rate::Tick as usize].nodes.iter().any(Node::is_solid) {
            self.lay_out(Rate::Tick, game.settings.get(), canvas);
        }
        self.interaction.read(&self.trees[Rate::Tick as usize], &mut game.input, canvas);
        self.toasts.iter_mut().for_each(|toast| toast.age += 1);
        self.toasts.retain(|toast| toast.opacity() > 0.0);
        self.begin(Rate::Tick);
    }

    pub(crate) fn lay_out(&mut self, rate: Rate, theme: &Theme, canvas: Vec2) {
        let layout = Layout {
            tree: &mut self.trees[rate as usize],
            typesetter: &mut self.typesetter,
            scrolls: &self.interaction.scrolls,
            theme,
            canvas,
            children: &mut self.layout_scratch,
        };
        layout.run();
    }
}
