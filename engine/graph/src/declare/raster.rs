//! Raster passes and their attachments.

use bunraku_gpu::{Blend, RasterDesc, RasterPipeline, Scope, is_depth_format, vk};

use super::builder::binding_methods;
use super::{Attachment, Frame, Intent, PassKind, RasterCommands};
use crate::shape::Effect;
use crate::{Buffer, FrameGraph, Image, Misuse};

/// A raster pass being declared. `fullscreen` or `commands` ends it.
///
/// An attachment that is not cleared is loaded if anything has written it. It is stored only if a
/// later pass needs it or it outlives the frame.
#[must_use = "a pass must end with `fullscreen` or `commands`"]
pub struct RasterPass<'a> {
    frame: &'a mut Frame,
}

/// How an attachment is used.
#[derive(Clone, Copy)]
struct Role {
    scope: Scope,
    layout: vk::ImageLayout,
}

const COLOR: Role = Role { scope: Scope::COLOR, layout: vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL };
const DEPTH: Role =
    Role { scope: Scope::DEPTH, layout: vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL };
const DEPTH_READ: Role =
    Role { scope: Scope::DEPTH_READ, layout: vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL };

impl FrameGraph {
    /// Starts a pass that draws.
    pub fn raster(&mut self, name: &'static str) -> RasterPass<'_> {
        self.frame.begin_pass(name, PassKind::Raster);
        RasterPass { frame: &mut self.frame }
    }
}

impl RasterPass<'_> {
    binding_methods!();

    /// Adds the next colour attachment.
    pub fn color(self, image: &mut Image) -> Self {
        self.attach(image, COLOR, None)
    }

    /// Adds the next colour attachment, cleared to `color`.
    pub fn clear_color(self, image: &mut Image, color: [f32; 4]) -> Self {
        self.attach(image, COLOR, Some(color))
    }

    /// Sets the depth attachment.
    pub fn depth(self, image: &mut Image) -> Self {
        self.attach(image, DEPTH, None)
    }

    /// Sets the depth attachment, cleared to `depth`.
    pub fn clear_depth(self, image: &mut Image, depth: f32) -> Self {
        self.attach(image, DEPTH, Some([depth, 0.0, 0.0, 0.0]))
    }

    /// Sets a depth attachment that is only tested. The pass may also sample it.
    pub fn depth_read_only(self, mut image: Image) -> Self {
        self.attach(&mut image, DEPTH_READ, None)
    }

    /// Lets commands take vertices or instances from `buffer`.
    pub fn vertices(self, buffer: Buffer) -> Self {
        self.frame.declare_command_buffer(buffer.handle, Scope::VERTICES);
        self
    }

    /// Lets commands take indices from `buffer`.
    pub fn indices(self, buffer: Buffer) -> Self {
        self.frame.declare_command_buffer(buffer.handle, Scope::INDICES);
        self
    }

    /// Ends the pass with three vertices, of which the shader makes a triangle over the whole
    /// target. A colour that it replaces everywhere is not loaded.
    pub fn fullscreen(self, pipeline: &RasterPipeline) {
        let may_discard = pipeline.interface().may_discard() || self.frame.edit_discards(pipeline);
        if pipeline.desc().depth_format().is_none() && !may_discard {
            self.frame.skip_loading_replaced_colors(pipeline.desc());
        }
        self.commands(|commands| {
            commands.pipeline(pipeline);
            commands.draw(0..3, 0..1);
        });
    }

    /// Ends the pass with the commands that `record` gives. It runs at once.
    pub fn commands(self, record: impl FnOnce(&mut RasterCommands<'_>)) {
        if self.frame.open_attachments().is_empty() {
            self.frame
                .fail("attachments", unfit("the pass has none: add a colour or a depth image"));
        }
        record(&mut RasterCommands::new(self.frame));
        self.frame.end_pass();
    }

    fn attach(self, image: &mut Image, role: Role, clear: Option<[f32; 4]>) -> Self {
        if let Err(problem) = self.frame.attach(*image, role, clear) {
            self.frame.fail(image.handle.name, problem);
        }
        self.frame.advance(&mut image.handle);
        self
    }
}

fn unfit(reason: impl Into<String>) -> Misuse {
    Misuse::Attachments(reason.into())
}

impl Frame {
    fn open_attachments(&self) -> &[Attachment] {
        &self.attachments[self.open.record.attachments.start..]
    }

    fn attach(&mut self, image: Image, role: Role, clear: Option<[f32; 4]>) -> Result<(), Misuse> {
        self.check_valid(&image.handle)?;
        let (format, size, part) = (image.format(), image.size(), image.handle.part);
        let is_depth = role.scope != Scope::COLOR;
        if is_depth != is_depth_format(format) {
            return Err(unfit(format!(
                "{format:?} is the wrong kind of format: swap colour and depth"
            )));
        }
        for other in self.open_attachments() {
            if (other.size, other.part.layer_count) != (size, part.layer_count) {
                return Err(unfit(format!(
                    "{size:?} is beside {:?}: give all one size and layer count",
                    other.size
                )));
            }
            if is_depth && is_depth_format(other.format) {
                return Err(unfit("there are two depth images: keep one"));
            }
        }
        let effect = match clear {
            _ if !role.scope.writes() => Effect::Read,
            None if self.is_partly_written(&image.handle) => Effect::Modify,
            _ => Effect::Overwrite,
        };
        let usage = self.shape.uses.len() - self.open.first_use;
        self.add_use(&image.handle, effect, role.scope, role.layout)?;
        self.attachments.push(Attachment { usage, clear, format, size, part });
        Ok(())
    }

    fn skip_loading_replaced_colors(&mut self, desc: &RasterDesc) {
        let attachments = &self.attachments[self.open.record.attachments.start..];
        let colors = attachments.iter().filter(|attachment| !is_depth_format(attachment.format));
        for (attachment, &(_, blend)) in colors.zip(desc.colors()) {
            if blend == Blend::Replace && attachment.part.layer_count == 1 {
                self.shape.uses[self.open.first_use + attachment.usage].effect = Effect::Overwrite;
            }
        }
    }

    /// Checks that a pipeline was built for the open pass's attachments.
    pub(super) fn check_attachments(&self, desc: &RasterDesc) -> Result<(), Misuse> {
        let attachments = self.open_attachments();
        let colors =
            attachments.iter().map(|it| it.format).filter(|&format| !is_depth_format(format));
        let depth = attachments.iter().find(|it| is_depth_format(it.format));
        let built_for = desc.colors().iter().map(|color| color.0);
        if !colors.clone().eq(built_for.clone()) || depth.map(|it| it.format) != desc.depth_format()
        {
            let pass: Vec<_> = colors.chain(depth.map(|it| it.format)).collect();
            let pipeline: Vec<_> = built_for.chain(desc.depth_format()).collect();
            return Err(unfit(format!(
                "the pass has {pass:?} and the pipeline {pipeline:?}: make them agree"
            )));
        }
        let is_read_only = |it: &Attachment| {
            self.shape.uses[self.open.first_use + it.usage].effect == Effect::Read
        };
        if desc.writes_depth() && depth.is_some_and(is_read_only) {
            return Err(unfit(
                "the pipeline writes depth that is read-only: attach it with `depth`",
            ));
        }
        Ok(())
    }
}
