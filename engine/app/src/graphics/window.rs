//! Plays in a window.

use super::{DisplaySettings, Graphics, window_input::WindowInput};
use crate::{App, Error, Result, interrupt};
use bunraku_gpu::{Audit, Device, DeviceOptions, Swapchain};
use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{KeyEvent, StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    raw_window_handle::HasDisplayHandle,
    window::{Fullscreen, Window, WindowId},
};

/// After a longer gap the game slows down instead of catching up.
const MAX_FRAME_SECONDS: f64 = 0.25;
/// How often a window that cannot be drawn to is tried again.
const IDLE_INTERVAL: Duration = Duration::from_millis(50);

/// How a window opens.
#[derive(Clone)]
#[must_use]
pub struct WindowOptions {
    title: String,
    size: [u32; 2],
    device: DeviceOptions,
    screenshot_folder: PathBuf,
}

impl WindowOptions {
    /// A 1280x720 window on the best device. [`DisplaySettings`] hold what the player can change.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            size: [1280, 720],
            device: DeviceOptions::default(),
            screenshot_folder: PathBuf::new(),
        }
    }

    /// Its size, before the display's scale factor.
    pub fn size(self, size: [u32; 2]) -> Self {
        Self { size, ..self }
    }

    /// Which device draws, and whether it validates.
    pub fn device(self, device: DeviceOptions) -> Self {
        Self { device, ..self }
    }

    /// Where F12 saves `screenshot-N.png`. By default that is the current folder.
    pub fn screenshot_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { screenshot_folder: folder.into(), ..self }
    }
}

/// What is left when the window has closed.
#[non_exhaustive]
pub struct Played {
    /// The game, as it ended.
    pub app: App,
    /// The frames that were presented.
    pub frames: u64,
    /// The validation messages and leaks of the device, which is closed.
    pub audit: Audit,
}

/// The connection to the window system. A process can make one, on its main thread.
pub struct Display(EventLoop<()>);

impl Display {
    /// Fails with [`Error::NoDisplay`] where there is none.
    pub fn connect() -> Result<Self> {
        EventLoop::new().map(Self).map_err(|error| Error::NoDisplay(error.to_string()))
    }

    /// Tells an app that it will be played here. [`Self::play`] does that too, so call this only to
    /// start the app before.
    pub fn prepare(&self, app: &mut App) {
        app.use_players_folder(None).context.has_window = true;
    }

    /// Runs the app in a window until that is closed, the game quits or it is interrupted.
    pub fn play(self, mut app: App, options: &WindowOptions) -> Result<Played> {
        self.prepare(&mut app);
        let app = app.start_behind_curtain()?;
        let _delay = interrupt::Delay::begin();
        let display = self.0.display_handle().map_err(window_error)?.as_raw();
        let device = options.device.clone().presenting_to(display);
        let mut player =
            Player { app, options, device, audit: None, open: None, frames: 0, outcome: Ok(()) };
        self.0.run_app(&mut player).map_err(window_error)?;
        player.outcome?;
        let audit = player.audit.ok_or_else(|| window_error("it never opened"))?;
        Ok(Played { app: player.app, frames: player.frames, audit })
    }
}

/// A window and all that draws into it.
struct OpenWindow {
    graphics: Graphics,
    swapchain: Swapchain,
    window: Arc<Window>,
    /// In pixels, as the last event had it. Asking a window that was destroyed would panic.
    size: [u32; 2],
    input: WindowInput,
    last_frame: Option<Instant>,
    /// What the window was last told.
    is_fullscreen: bool,
}

struct Player<'a> {
    app: App,
    options: &'a WindowOptions,
    device: DeviceOptions,
    /// From when the window opens.
    audit: Option<Audit>,
    open: Option<OpenWindow>,
    frames: u64,
    outcome: Result<()>,
}

impl Player<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if self.audit.is_some() {
            return Ok(());
        }
        let display = *self.app.context.settings.get::<DisplaySettings>();
        let attributes = Window::default_attributes()
            .with_fullscreen(fullscreen(display.fullscreen))
            .with_title(&self.options.title)
            .with_inner_size(LogicalSize::<u32>::from(self.options.size));
        let window = Arc::new(event_loop.create_window(attributes).map_err(window_error)?);
        let size = window.inner_size().into();
        let (device, swapchain) = Device::for_window(&self.device, |device| {
            Swapchain::new(device, Arc::clone(&window), size, display.vsync)
        })?;
        self.audit = Some(device.audit());
        let graphics = Graphics::new(&device, swapchain.format(), &self.app)?;
        window.request_redraw();
        self.open = Some(OpenWindow {
            graphics,
            swapchain,
            window,
            size,
            input: WindowInput::new(),
            is_fullscreen: display.fullscreen,
            last_frame: None,
        });
        Ok(())
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) -> Result<()> {
        let Some(open) = &mut self.open else { return Ok(()) };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Resized(size) => {
                open.size = (*size).into();
                open.swapchain.resize(open.size);
            }
            // Drawing only here, and not in a loop of our own, keeps vsync from starving input.
            WindowEvent::RedrawRequested => {
                if open.draw(&mut self.app)? {
                    self.frames += 1;
                    event_loop.set_control_flow(ControlFlow::Wait);
                    open.window.request_redraw();
                } else {
                    event_loop.set_control_flow(ControlFlow::wait_duration(IDLE_INTERVAL));
                }
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if asks_for_screenshot(event) =>
            {
                open.save_screenshot(&mut self.app, self.options)?;
            }
            _ => open.input.forward(event, open.size, &mut self.app),
        }
        Ok(())
    }

    fn exit_on(&mut self, outcome: Result<()>, event_loop: &ActiveEventLoop) {
        if outcome.is_err() || self.app.context.wants_to_quit || interrupt::is_requested() {
            event_loop.exit();
        }
        if self.outcome.is_ok() {
            self.outcome = outcome;
        }
    }
}

impl ApplicationHandler for Player<'_> {
    fn new_events(&mut self, _: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(open)) = (cause, &self.open) {
            open.window.request_redraw();
        }
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let outcome = self.open(event_loop);
        self.exit_on(outcome, event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if !event_loop.exiting() {
            let outcome = self.handle(event_loop, &event);
            self.exit_on(outcome, event_loop);
        }
    }

    /// The surface must go while the connection to the display is still open.
    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(mut open) = self.open.take() {
            self.exit_on(open.graphics.graph.wait().map_err(Error::from), event_loop);
        }
    }
}

impl OpenWindow {
    /// Returns false where the window is hidden or has no area. The game goes on regardless.
    fn draw(&mut self, app: &mut App) -> Result<bool> {
        self.follow_settings(app.context.settings.get());
        // Acquiring may wait for the display, and the game is advanced as late as possible.
        let waiting = bunraku_zones::wait("wait for display");
        let image = self.swapchain.acquire()?;
        drop(waiting);
        let now = Instant::now();
        let elapsed = self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f64());
        self.input.poll(&self.window, self.size, app);
        app.advance(elapsed.min(MAX_FRAME_SECONDS))?;
        let Some(image) = image else { return Ok(false) };
        if self.graphics.serial != app.serial {
            // The time that the next scene's first frame takes is no part of the game.
            self.last_frame = None;
        }
        self.graphics.follow(app)?;
        let mut output = self.graphics.graph.import_swapchain(image);
        self.graphics.declare(app, &mut output)?;
        self.window.pre_present_notify();
        self.graphics.submit(app)?;
        Ok(true)
    }

    fn follow_settings(&mut self, display: &DisplaySettings) {
        self.swapchain.set_vsync(display.vsync);
        if std::mem::replace(&mut self.is_fullscreen, display.fullscreen) != display.fullscreen {
            self.window.set_fullscreen(fullscreen(display.fullscreen));
        }
    }

    /// A file that cannot be written does not end the game.
    fn save_screenshot(&mut self, app: &mut App, options: &WindowOptions) -> Result<()> {
        let size = self.size;
        let mut paths =
            (1..).map(|number| options.screenshot_folder.join(format!("screenshot-{number}.png")));
        let Some(path) = paths.find(|path| !path.exists()).filter(|_| !size.contains(&0)) else {
            return Ok(());
        };
        match self.graphics.capture(app, size)?.save_png(&path) {
            Ok(()) => log::info!("saved {}", path.display()),
            Err(error) => log::warn!("{error}"),
        }
        Ok(())
    }
}

/// On the screen that the window is on.
fn fullscreen(is_on: bool) -> Option<Fullscreen> {
    is_on.then_some(Fullscreen::Borderless(None))
}

fn asks_for_screenshot(key: &KeyEvent) -> bool {
    key.physical_key == PhysicalKey::Code(KeyCode::F12) && key.state.is_pressed() && !key.repeat
}

fn window_error(error: impl std::fmt::Display) -> Error {
    Error::Window(error.to_string())
}
