//! Binding pipelines, descriptor sets and push constants.

use std::marker::PhantomData;

use ash::vk;

use super::{Descriptor, Encoder, write_set};
use crate::error::Result;
use crate::pipeline::PipelineLayout;
use crate::{BindGroup, MAX_PUSH_BYTES, Pipeline};

/// A set that [`Encoder::write_set`] filled, good for the rest of that recording.
#[derive(Debug, Clone, Copy)]
pub struct DescriptorSet<'a> {
    raw: vk::DescriptorSet,
    layout: usize,
    recording: PhantomData<&'a ()>,
}

/// All but [`Encoder::bind_pipeline`] panic if no pipeline is bound, or if it lacks the set.
impl<'a> Encoder<'a> {
    /// Binds a pipeline. Returns whether its layout differs from the last one's, in which case
    /// sets and constants must be given again.
    pub fn bind_pipeline(&mut self, pipeline: &'a Pipeline) -> Result<bool> {
        let (object, raw) = (pipeline.object()?, pipeline.raw(&self.list.device)?);
        let is_new_layout =
            self.pipeline.is_none() || !std::ptr::eq(self.layout(), &*object.layout);
        if is_new_layout {
            self.bound_sets = Default::default();
        }
        self.pipeline = Some(pipeline);
        let (device, commands) = self.vulkan();
        // SAFETY: the buffer is recording, and the pipeline is borrowed until it is submitted.
        unsafe {
            device.cmd_bind_pipeline(commands, object.layout.bind_point, raw);
        };
        Ok(is_new_layout)
    }

    fn layout(&self) -> &'a PipelineLayout {
        let object = self.pipeline.and_then(|pipeline| pipeline.object().ok());
        &object.expect("a pipeline is bound").layout
    }

    /// Fills a set for the bound pipeline, with a descriptor for each of the set's bindings.
    pub fn write_set(
        &mut self,
        set: u32,
        descriptors: &[Descriptor<'a>],
    ) -> Result<DescriptorSet<'a>> {
        let layout = &self.layout().sets[set as usize];
        let raw = self.list.sets.next(layout)?;
        // SAFETY: the set has this layout, and was last used by a submission that has finished.
        unsafe { write_set(&self.list.device, raw, layout, descriptors) }?;
        self.trace(|tracer| tracer.fill_set(raw, layout, descriptors));
        Ok(DescriptorSet { raw, layout: layout.number, recording: PhantomData })
    }

    /// Whether `written` has the names, kinds and stages that the bound pipeline has in `set`.
    pub fn accepts(&self, set: u32, written: DescriptorSet<'a>) -> bool {
        self.layout().sets[set as usize].number == written.layout
    }

    /// Binds a set that the pipeline [accepts](Encoder::accepts).
    pub fn bind_set(&mut self, set: u32, written: DescriptorSet<'a>) {
        assert!(self.accepts(set, written), "the set was written for another layout");
        self.bind_raw_set(set, written.raw);
    }

    /// Binds a group as `set` of the bound pipeline.
    pub fn bind_group(&mut self, set: u32, group: &'a BindGroup) -> Result<()> {
        let layout = &self.layout().sets[set as usize];
        let raw = group.set(layout)?;
        if let Some(tracer) = &mut self.list.tracer {
            tracer.fill_set(raw, layout, &group.descriptors(layout)?);
        }
        self.bind_raw_set(set, raw);
        Ok(())
    }

    fn bind_raw_set(&mut self, set: u32, raw: vk::DescriptorSet) {
        self.bound_sets[set as usize] = raw;
        let (layout, (device, commands)) = (self.layout(), self.vulkan());
        // SAFETY: the set is filled and has the layout that the pipeline has at this index.
        unsafe {
            device.cmd_bind_descriptor_sets(
                commands,
                layout.bind_point,
                layout.object.raw,
                set,
                &[raw],
                &[],
            );
        }
    }

    /// Sets the first push constants. Panics unless they are whole words within the limit.
    pub fn push_constants(&mut self, bytes: &[u8]) {
        assert!((4..=MAX_PUSH_BYTES).contains(&bytes.len()) && bytes.len().is_multiple_of(4));
        let (layout, (device, commands)) = (self.layout(), self.vulkan());
        // SAFETY: every layout has the full range for these stages.
        unsafe {
            device.cmd_push_constants(commands, layout.object.raw, layout.push_stages, 0, bytes);
        };
    }
}
