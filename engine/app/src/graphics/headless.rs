//! Draws without a window.

use super::{FrameStats, Graphics, cpu_clock::own_cpu_time};
use crate::{App, Error, InputEvent, ModelInstance, Result};
use bunraku_assets::Image as Picture;
use bunraku_gpu::{self as gpu, Device, ImageDesc, vk};
use bunraku_graph::Diagram;
use glam::Vec3;
use hecs::Entity;
use std::time::Duration;

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
/// The largest image of any current device.
const MAX_SIDE: u32 = 16_384;

/// Reads a picture's size from text such as `1280x720`.
#[doc(hidden)]
pub fn parse_size(text: &str) -> Result<[u32; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| {
        Error::other(format!("give a size as in 1280x720, with sides from 1 to {MAX_SIDE}"))
    })
}

/// An app that draws into an image. Time passes only through [`App::advance`].
pub struct Headless {
    /// The game.
    pub app: App,
    graphics: Graphics,
    size: [u32; 2],
    output: gpu::Image,
    /// The engine's processor time when the last two frames were submitted.
    cpu_marks: [Duration; 2],
}

impl Headless {
    /// Starts the app. `size` is the picture's, in pixels.
    pub fn new(mut app: App, device: &Device, size: [u32; 2]) -> Result<Self> {
        let limit = device.info().max_image_size;
        if size.iter().any(|side| !(1..=limit).contains(side)) {
            let [width, height] = size;
            return Err(Error::other(format!(
                "cannot draw {width}x{height}; give sides from 1 to {limit}"
            )));
        }
        app.send_input(InputEvent::Picture { size: size.into(), scale: 1.0 });
        app.start()?;
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT
            | vk::ImageUsageFlags::SAMPLED
            | vk::ImageUsageFlags::TRANSFER_SRC
            | vk::ImageUsageFlags::TRANSFER_DST;
        let output = device.image("output", ImageDesc::new(FORMAT, size).usage(usage))?;
        let graphics = Graphics::new(device, FORMAT, &app)?;
        Ok(Self { app, graphics, size, output, cpu_marks: [own_cpu_time(); 2] })
    }

    /// The device that it draws on.
    pub fn device(&self) -> &Device {
        self.graphics.graph.device()
    }

    /// The picture's size in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Submits a frame of the present instant, without waiting for it or reading it back.
    pub fn draw(&mut self) -> Result<()> {
        self.graphics.follow(&self.app)?;
        let mut output = self.graphics.graph.import_image("output", &self.output);
        self.graphics.declare(&mut self.app, &mut output)?;
        self.graphics.submit(&self.app)?;
        self.mark_cpu_time();
        Ok(())
    }

    /// Draws a frame of the present instant, and returns its picture.
    pub fn capture(&mut self) -> Result<Picture> {
        let picture = self.graphics.capture(&mut self.app, self.size)?;
        self.mark_cpu_time();
        Ok(picture)
    }

    /// Waits until the device has finished the last frame, and returns what that cost.
    pub fn finish(&mut self) -> Result<FrameStats> {
        self.graphics.graph.wait()?;
        Ok(self.graphics.stats(self.cpu_marks[1].saturating_sub(self.cpu_marks[0])))
    }

    /// The frame graph of the last frame.
    pub fn diagram(&self) -> Option<Diagram> {
        self.graphics.graph.diagram()
    }

    /// As [`ModelInstance::posed_vertices`], but skinned by the device's compute shader.
    pub fn posed_vertices(&mut self, entity: Entity) -> Result<Vec<Vec<Vec3>>> {
        self.graphics.follow(&self.app)?;
        self.graphics.extract(&mut self.app)?;
        let has_model = self.app.context.world.satisfies::<&ModelInstance>(entity);
        let instance = self.graphics.extractor.instance_of(entity).filter(|_| has_model);
        let instance =
            instance.ok_or_else(|| Error::other(format!("{entity:?} has no `ModelInstance`")))?;
        Ok(self.graphics.renderer.read_posed_vertices(&mut self.graphics.graph, instance)?)
    }

    fn mark_cpu_time(&mut self) {
        self.cpu_marks = [self.cpu_marks[1], own_cpu_time()];
    }
}
