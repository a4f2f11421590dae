//! Draws an [`App`], with a window or without.

mod cpu_clock;
mod drawing;
mod extract;
mod feature;
#[cfg(feature = "gamepads")]
mod gamepads;
mod headless;
mod look;
mod model_lights;
mod settings;
mod stats;
mod window;
mod window_input;

pub(crate) use drawing::Drawing;
pub(crate) use feature::FeatureFactory;
pub use feature::{RenderFeature, RenderSetup};
pub use headless::{Headless, parse_size};
pub use model_lights::LightScale;
pub use settings::DisplaySettings;
pub use stats::{FrameStats, PassTime};
pub use window::{Display, Played, WindowOptions};

use crate::{App, Error, Result, interrupt};
use bunraku_assets::Image as Picture;
use bunraku_gpu::{Device, ImageDesc, vk};
use bunraku_graph::{FrameGraph, Image};
use bunraku_render::{FrameInput, RenderSettings, Renderer};
use bunraku_zones::{self as zones, zone};
use extract::Extractor;

/// All that lives on the device for one app.
struct Graphics {
    graph: FrameGraph,
    renderer: Renderer,
    extractor: Extractor,
    features: Vec<Box<dyn RenderFeature>>,
    settings: RenderSettings,
    format: vk::Format,
    /// The serial of the app that it was made for.
    serial: u64,
}

impl Graphics {
    fn new(device: &Device, format: vk::Format, app: &App) -> Result<Self> {
        let setup = RenderSetup { device, output_format: format };
        let mut graph = FrameGraph::new(device)?;
        Ok(Self {
            renderer: Renderer::new(&mut graph, format)?,
            graph,
            extractor: Extractor::default(),
            features: app
                .feature_factories
                .iter()
                .map(|build| build(&setup))
                .collect::<Result<_>>()?,
            settings: RenderSettings::default(),
            format,
            serial: app.serial,
        })
    }

    /// Starts anew once a load or a change of scene has replaced the app, so that nothing of the
    /// old one stays on the device. The graph must be between frames.
    fn follow(&mut self, app: &App) -> Result<()> {
        if self.serial != app.serial {
            let _zone = zone("renew graphics");
            self.graph.wait()?;
            *self = Self::new(&self.graph.device().clone(), self.format, app)?;
        }
        Ok(())
    }

    /// Runs the frame's stages, and hands what changed to the renderer.
    fn extract(&mut self, app: &mut App) -> Result<()> {
        if !app.context.has_window {
            interrupt::check()?;
        }
        self.inform(&mut app.context);
        app.update_frame()?;
        let _zone = zone("extract");
        app.context.settings.copy_to(&mut self.settings);
        look::apply(&app.context, &mut self.settings);
        self.renderer.scene().set_anisotropy(self.settings.meshes.anisotropy);
        self.extractor.extract(&mut app.context, &mut self.graph, self.renderer.scene())
    }

    /// Declares the passes of the app's next frame. [`Self::submit`] runs them.
    fn declare(&mut self, app: &mut App, output: &mut Image) -> Result<()> {
        self.extract(app)?;
        let _zone = zone("declare passes");
        let game = &app.context;
        let mut input = FrameInput::new(self.extractor.viewpoint(), &self.settings);
        input.lights = self.extractor.lights();
        input.spots = self.extractor.spots();
        input.render_scale = game.settings.get::<DisplaySettings>().render_scale;
        input.time = game.clocks.game_time() as f32;
        let mut result = Ok(());
        self.renderer.draw(&mut self.graph, &input, output, |point, graph, targets| {
            if result.is_ok() {
                let mut features = self.features.iter_mut();
                result = features.try_for_each(|it| it.add_passes(point, graph, targets, game));
            }
        })?;
        result
    }

    /// Runs the declared passes, and ends the frame for profilers.
    fn submit(&mut self, app: &App) -> Result<()> {
        self.graph.execute()?;
        if zones::is_active() {
            self.plot_counts(app);
            zones::frame_mark();
        }
        Ok(())
    }

    /// Draws a frame and waits for its picture.
    fn capture(&mut self, app: &mut App, size: [u32; 2]) -> Result<Picture> {
        self.follow(app)?;
        let mut output = self.graph.image("picture", ImageDesc::new(self.format, size));
        self.declare(app, &mut output)?;
        let readback = self.graph.read_image(output);
        self.submit(app)?;
        self.graph.wait()?;
        let mut pixels = readback
            .take(&self.graph)
            .ok_or_else(|| Error::other("the picture was not read back"))?;
        for pixel in pixels.chunks_exact_mut(4) {
            pixel[3] = u8::MAX;
            if self.format == vk::Format::B8G8R8A8_UNORM {
                pixel.swap(0, 2);
            }
        }
        Ok(Picture::new(size[0], size[1], pixels)?)
    }
}
