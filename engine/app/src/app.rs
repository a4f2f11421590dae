//! A game: its state, its systems, and the loop that runs them.

use crate::{
    Context, Result, Scene, Section, Stage, System,
    clocks::RATE,
    components::{self, transform},
    graphics::{FeatureFactory, RenderFeature},
    input::{Feed, Phase},
    saving::{self, Registry, Roster},
    scenes::Change,
    schedule::Schedule,
    state_hash::HashedComponent,
    threads,
};
use bunraku_zones::zone;

/// A part of a game: components, systems, settings and passes that are added together.
pub trait Module {
    /// Adds them all.
    fn add_to(self, app: &mut App) -> Result<()>;
}

type StartFunction = Box<dyn FnOnce(&mut Context) -> Result<()> + Send>;

/// A game. Add to it, then hand it to [`Headless`](crate::Headless) or [`Display`](crate::Display).
/// [`Self::advance`] and [`Self::update_frame`] also run it with no device at all.
pub struct App {
    /// Its state.
    pub context: Context,
    schedule: Schedule,
    start_functions: Vec<StartFunction>,
    pub(crate) feature_factories: Vec<FeatureFactory>,
    /// How many of those, at the end, belong to tools.
    pub(crate) tool_features: usize,
    pub(crate) hashed_components: Vec<HashedComponent>,
    seed: u64,
    pub(crate) saved_parts: Registry,
    /// The entities as the start left them.
    pub(crate) roster: Option<Roster>,
    pub(crate) feed: Feed,
    /// The scene or the save that is on its way.
    pub(crate) change: Option<Change>,
    /// What a window shows while the start functions run.
    pub(crate) curtain: Option<Scene>,
    /// Tells this game from the one that a load or a change of scene puts in its place.
    pub(crate) serial: u64,
}

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}

impl App {
    /// An empty game with seed 0.
    pub fn new() -> Self {
        Self::with_seed(0)
    }

    /// An empty game. The same seed and input give the same game.
    pub fn with_seed(seed: u64) -> Self {
        threads::start_workers();
        let mut app = Self {
            context: Context::new(seed),
            schedule: Schedule::default(),
            start_functions: Vec::new(),
            feature_factories: Vec::new(),
            tool_features: 0,
            hashed_components: Vec::new(),
            seed,
            saved_parts: Registry::default(),
            roster: None,
            feed: Feed::default(),
            change: None,
            curtain: None,
            serial: 0,
        };
        components::add_systems(&mut app);
        saving::add_engine_parts(&mut app.saved_parts);
        app
    }

    /// Adds a module.
    pub fn add_module(&mut self, module: impl Module) -> Result<&mut Self> {
        module.add_to(self)?;
        Ok(self)
    }

    /// Adds a system after those that the stage has.
    pub fn add_system(&mut self, stage: Stage, system: System) -> &mut Self {
        self.schedule.add(stage, system);
        self
    }

    /// Adds a system before all that the stage has, the engine's too.
    pub fn add_system_first(&mut self, stage: Stage, system: System) -> &mut Self {
        self.schedule.add_first(stage, system);
        self
    }

    /// Adds a section to the settings, with its default values.
    pub fn add_settings<T: Section + Default>(&mut self) -> Result<&mut Self> {
        self.context.settings.add(T::default())?;
        Ok(self)
    }

    /// Adds passes to the frame. The feature is built once the device is there.
    pub fn add_render_feature<T: RenderFeature>(&mut self) -> &mut Self {
        let place = self.feature_factories.len() - self.tool_features;
        self.feature_factories.insert(place, |setup| Ok(Box::new(T::new(setup)?)));
        self
    }

    /// Runs `function` once before the first tick, when presets and overrides have been applied.
    pub fn on_start(
        &mut self,
        function: impl FnOnce(&mut Context) -> Result<()> + Send + 'static,
    ) -> &mut Self {
        self.start_functions.push(Box::new(function));
        self
    }

    /// The seed that it was made with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The real ticks that it has run, as input scripts count them. Unlike
    /// [`Clocks::ticks`](crate::Clocks::ticks), they count on through loads and changes of scene.
    pub fn ticks(&self) -> u64 {
        self.feed.ticks
    }

    /// Lets real time pass, and runs the ticks and game steps that fall due.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        self.start()?;
        self.context.clocks.pass(seconds);
        while self.context.clocks.is_tick_due() {
            // A window closes instead, after its frame.
            if !self.context.has_window {
                crate::interrupt::check()?;
            }
            if !self.finish_change()? {
                self.context.clocks.drop_due_ticks();
                break;
            }
            self.tick()?;
            self.serve_requests();
            if let Some(recording) = self.input_script().recording() {
                recording.check_replay(self);
            }
        }
        Ok(())
    }

    /// Advances until [`Self::ticks`] is `tick`. Time never goes back.
    pub fn advance_to_tick(&mut self, tick: u64) -> Result<()> {
        let ticks = tick as f64 - self.ticks() as f64;
        self.advance((ticks + self.context.clocks.ticks_ahead()) / RATE)
    }

    /// Runs the stages of a frame, after which transforms and poses are those of its picture.
    pub fn update_frame(&mut self) -> Result<()> {
        self.start()?;
        self.context.clocks.begin_frame();
        self.context.for_each_tool(|tool, game| tool.begin_frame(game))?;
        self.run(Phase::Frame, &Stage::EACH_FRAME)?;
        self.context.for_each_tool(|tool, game| tool.end_frame(game))
    }

    pub(crate) fn has_started(&self) -> bool {
        self.roster.is_some()
    }

    pub(crate) fn start(&mut self) -> Result<()> {
        let count = self.start_functions.len();
        for (index, function) in self.start_functions.drain(..).enumerate() {
            let _zone = zone("start");
            function(&mut self.context)?;
            transform::tidy(&mut self.context.world);
            self.context.scenes.note_start(index + 1, count);
        }
        self.roster.get_or_insert_with(|| Roster::of(&self.context.world));
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        let _zone = zone("tick");
        self.context.clocks.tick();
        self.feed.apply(&mut self.context)?;
        self.run(Phase::Tick, &[Stage::Input])?;
        self.context.clocks.pass_game_time();
        if self.context.clocks.is_paused() {
            // What is pressed in a pause menu must not act on the game afterwards.
            self.context.input.forget(Phase::Step);
        }
        while self.context.clocks.step() {
            transform::begin_step(&mut self.context.world);
            self.run(Phase::Step, &Stage::EACH_STEP)?;
            transform::end_step(&mut self.context.world);
        }
        Ok(())
    }

    fn run(&mut self, phase: Phase, stages: &[Stage]) -> Result<()> {
        self.context.input.enter(phase);
        for stage in stages {
            let _zone = stage.label().enter();
            transform::tidy(&mut self.context.world);
            self.schedule.run(*stage, &mut self.context)?;
        }
        transform::tidy(&mut self.context.world);
        self.context.input.forget(phase);
        Ok(())
    }
}
