//! What systems work on.

use crate::{
    Assets, Camera, Clocks, Error, GlobalTransform, Input, Random, Result, Scenes, Settings, Tool,
    commands::Command, graphics::Drawing, saving::Saves,
};
use bunraku_anim::ground::{Flat, Ground};
use bunraku_anim::obstacles::{NoObstacles, Obstacles};
use bunraku_render::Viewpoint;
use bunraku_zones::Label;
use hecs::{Component, Entity, Query, Ref, RefMut, World};
use rayon::iter::{ParallelBridge, ParallelIterator};
use std::{cmp::Reverse, sync::Arc};

/// Entities for each job. Fewer than this are not worth waking a thread for.
const BATCH_SIZE: u32 = 64;

/// The state of a running game.
#[non_exhaustive]
pub struct Context {
    /// The entities.
    pub world: World,
    /// Real time and game time.
    pub clocks: Clocks,
    /// Keys, the mouse, gamepads and actions.
    pub input: Input,
    /// All that can be tuned. Read it where it is used, and keep no copy.
    pub settings: Settings,
    /// Loads files.
    pub assets: Assets,
    /// What characters stand on: a plane at height 0 until the game sets another.
    pub ground: Arc<dyn Ground>,
    /// What characters bump into: nothing until the game sets some.
    pub obstacles: Arc<dyn Obstacles>,
    /// For whatever changes the course of the game.
    pub random: Random,
    /// For whatever only changes the picture, so that drawing never disturbs [`Self::random`].
    pub visual_random: Random,
    /// Saves and loads the game.
    pub saves: Saves,
    /// Changes the scene.
    pub scenes: Scenes,
    pub(crate) commands: Vec<Command>,
    pub(crate) tools: Vec<Arc<dyn Tool>>,
    pub(crate) drawing: Drawing,
    pub(crate) has_window: bool,
    pub(crate) wants_to_quit: bool,
}

impl Context {
    pub(crate) fn new(seed: u64) -> Self {
        let mut seeds = Random::new(seed);
        Self {
            world: World::new(),
            clocks: Clocks::new(),
            input: Input::default(),
            settings: Settings::of_engine(),
            assets: Assets::default(),
            ground: Arc::new(Flat(0.0)),
            obstacles: Arc::new(NoObstacles),
            random: seeds.fork(),
            visual_random: seeds.fork(),
            saves: Saves::default(),
            scenes: Scenes::default(),
            commands: Vec::new(),
            tools: Vec::new(),
            drawing: Drawing::default(),
            has_window: false,
            wants_to_quit: false,
        }
    }

    /// Where the frame's picture is taken from, once [`Stage::Camera`](crate::Stage::Camera) has
    /// run, or `None` with no camera, or one whose numbers give no picture. It changes with the
    /// frames, so gameplay must not read it.
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        let mut parts = self.world.query_one::<(&Camera, &GlobalTransform)>(self.camera()?);
        let (camera, place) = parts.get().ok()?;
        let view = Viewpoint::new(place.position(), place.rotation(), camera.projection);
        let sees = view.position.is_finite() && view.clip_from_world(1.0).determinant().is_normal();
        sees.then_some(view)
    }

    /// The entity whose [`Camera`] takes the picture.
    pub fn camera(&self) -> Option<Entity> {
        let mut cameras = self.world.query::<(Entity, &Camera)>().with::<&GlobalTransform>();
        Some(cameras.iter().max_by_key(|(entity, it)| (it.priority, Reverse(entity.id())))?.0)
    }

    /// The component of which a game has one, such as a module's own state.
    pub fn single<T: Component>(&self) -> Result<Ref<'_, T>> {
        self.world.get::<&T>(self.owner_of::<T>()?).map_err(Error::other)
    }

    /// As [`Self::single`], to change it. The system must declare that it writes `T`.
    pub fn single_mut<T: Component>(&self) -> Result<RefMut<'_, T>> {
        self.world.get::<&mut T>(self.owner_of::<T>()?).map_err(Error::other)
    }

    fn owner_of<T: Component>(&self) -> Result<Entity> {
        self.world.query::<Entity>().with::<&T>().iter().next().ok_or_else(|| {
            let name = std::any::type_name::<T>();
            Error::other(format!("no entity has a {name}; add its module, or spawn one"))
        })
    }

    /// Runs `work` on each match of a query, spread over the threads and so in no fixed order.
    pub fn for_each_in_parallel<Q: Query>(&self, work: impl Fn(Q::Item<'_>) + Sync)
    where
        for<'a> Q::Item<'a>: Send,
    {
        let mut query = self.world.query::<Q>();
        if query.iter().len() <= BATCH_SIZE as usize {
            query.iter().for_each(work);
        } else {
            let system = bunraku_zones::current();
            query.iter_batched(BATCH_SIZE).par_bridge().for_each(|batch| {
                let _zone = system.map(Label::enter);
                batch.for_each(&work);
            });
        }
    }

    /// Whether somebody plays in a window, so that a module may open devices. Gameplay must not
    /// depend on it.
    pub fn has_window(&self) -> bool {
        self.has_window
    }

    /// Closes the window after this frame.
    pub fn quit(&mut self) {
        self.wants_to_quit = true;
    }
}
