//! Recording the commands of one pass.

use bunraku_gpu::{
    self as gpu, BindGroup, DescriptorSet, Encoder, GpuError, Pipeline, SET_COUNT, vk,
};
use smallvec::SmallVec;

use super::resolver::Resolver;
use crate::FrameStats;
use crate::compile::Plan;
use crate::declare::{Attachment, Command, Given};
use crate::handle::Source;
use crate::shape::Effect;

type Result<T> = std::result::Result<T, GpuError>;

/// Binds state only when a draw or dispatch needs it.
struct Recorder<'a, 'e> {
    encoder: &'e mut Encoder<'a>,
    resolver: Resolver<'a>,
    counts: &'e mut FrameStats,
    givens: &'a [Given],
    /// The sets filled for this pass. Pipelines with the same bindings share them.
    written: SmallVec<[DescriptorSet<'a>; 8]>,
    pipeline: Option<&'a Pipeline>,
    groups: [Option<&'a BindGroup>; SET_COUNT],
    constants: &'a [u8],
    is_bound: Bound,
}

#[derive(Default)]
struct Bound {
    pipeline: bool,
    sets: [bool; SET_COUNT],
    constants: bool,
}

pub(super) fn record<'a>(
    encoder: &mut Encoder<'a>,
    resolver: Resolver<'a>,
    plan: &Plan,
    pass: usize,
    counts: &mut FrameStats,
) -> Result<()> {
    let (frame, record) = (resolver.frame, &resolver.frame.passes[pass]);
    let attachments = &frame.attachments[record.attachments.clone()];
    if !attachments.is_empty() {
        begin_rendering(encoder, resolver, plan, pass, attachments)?;
    }
    let mut recorder = Recorder {
        encoder,
        resolver,
        counts,
        givens: &frame.givens[record.givens.clone()],
        written: SmallVec::new(),
        pipeline: None,
        groups: [None; SET_COUNT],
        constants: &[],
        is_bound: Bound::default(),
    };
    frame.commands[record.commands.clone()]
        .iter()
        .try_for_each(|command| recorder.record(command))?;
    if !attachments.is_empty() {
        recorder.encoder.end_rendering();
    }
    Ok(())
}

fn begin_rendering<'a>(
    encoder: &mut Encoder<'a>,
    resolver: Resolver<'a>,
    plan: &Plan,
    pass: usize,
    attachments: &[Attachment],
) -> Result<()> {
    use vk::{AttachmentLoadOp as Load, AttachmentStoreOp as Store};
    let shape = &resolver.frame.shape;
    let (mut colors, mut depth) = (SmallVec::<[_; 8]>::new(), None);
    for attachment in attachments {
        let index = shape.passes[pass].uses.start + attachment.usage;
        let usage = &shape.uses[index];
        let real = gpu::Attachment {
            image: resolver.image(Source::Resource(usage.resource)),
            part: usage.part,
            layout: usage.layout,
            load: match (attachment.clear, usage.effect) {
                (Some(_), _) => Load::CLEAR,
                (None, Effect::Overwrite) => Load::DONT_CARE,
                (None, _) => Load::LOAD,
            },
            store: match (usage.effect, plan.is_stored[index]) {
                (Effect::Read, _) => Store::NONE,
                (_, true) => Store::STORE,
                (_, false) => Store::DONT_CARE,
            },
            clear: attachment.clear.unwrap_or_default(),
        };
        match gpu::is_depth_format(attachment.format) {
            true => depth = Some(real),
            false => colors.push(real),
        }
    }
    encoder.begin_rendering(&colors, depth.as_ref())
}

impl<'a> Recorder<'a, '_> {
    fn record(&mut self, command: &Command) -> Result<()> {
        let (resolver, frame) = (self.resolver, self.resolver.frame);
        match command.clone() {
            Command::Pipeline(index) => {
                (self.pipeline, self.is_bound.pipeline) = (Some(&frame.pipelines[index]), false);
            }
            Command::Group { set, group } => {
                self.groups[set as usize] = Some(&frame.groups[group]);
                self.is_bound.sets[set as usize] = false;
            }
            Command::Constants(bytes) => {
                (self.constants, self.is_bound.constants) = (&frame.constants[bytes], false);
            }
            Command::FrontFace(face) => self.encoder.set_front_face(face),
            Command::CullMode(mode) => self.encoder.set_cull_mode(mode),
            Command::Scissor(area) => self.encoder.set_scissor(area),
            Command::Vertices { binding, buffer, offset } => {
                self.encoder.bind_vertices(binding, resolver.buffer(buffer).skip(offset));
            }
            Command::Indices(buffer) => self.encoder.bind_indices(resolver.buffer(buffer)),
            Command::Draw { vertices, instances } => {
                self.before_direct_draw(vertices.len(), instances.len())?.draw(vertices, instances);
            }
            Command::DrawIndexed { indices, vertex_offset, instances } => {
                let encoder = self.before_direct_draw(indices.len(), instances.len())?;
                encoder.draw_indexed(indices, vertex_offset, instances);
            }
            Command::DrawIndirect { draws, offset, bytes, count } => {
                let count =
                    count.map(|(buffer, offset)| resolver.buffer(buffer).skip(offset).take(4));
                self.before_draw()?
                    .draw_indexed_indirect(resolver.buffer(draws).skip(offset).take(bytes), count);
            }
            Command::Dispatch(groups) => self.before_dispatch()?.dispatch(groups),
            Command::DispatchIndirect { arguments, offset } => {
                self.before_dispatch()?
                    .dispatch_indirect(resolver.buffer(arguments).skip(offset).take(12));
            }
            Command::Fill { buffer, value } => {
                self.encoder.fill_buffer(resolver.buffer(buffer).buffer, value);
            }
            Command::Copy { from, to } => {
                self.encoder.copy_buffer(resolver.buffer(from), resolver.buffer(to));
            }
            Command::Blit { from, to } => {
                self.encoder.blit(resolver.image(from.0), from.1, resolver.image(to.0), to.1)?;
            }
            Command::CopyImage { from, part, to } => {
                self.encoder.copy_from_image(resolver.image(from), part, resolver.buffer(to));
            }
            Command::ReadBack { from, part, to } => {
                let to = frame.readbacks[to].buffer.buffer().into();
                match resolver.as_image(from) {
                    Some(image) => self.encoder.copy_from_image(image, part, to),
                    None => self.encoder.copy_buffer(resolver.buffer(from), to),
                }
            }
        }
        Ok(())
    }

    fn before_direct_draw(
        &mut self,
        vertices: usize,
        instances: usize,
    ) -> Result<&mut Encoder<'a>> {
        let triangles = self
            .pipeline
            .and_then(Pipeline::raster)
            .map_or(0, |desc| desc.triangles(vertices as u32));
        self.counts.draws += 1;
        self.counts.triangles += u64::from(triangles) * instances as u64;
        self.before_draw()
    }

    fn before_draw(&mut self) -> Result<&mut Encoder<'a>> {
        self.counts.draw_calls += 1;
        self.bind_state()
    }

    fn before_dispatch(&mut self) -> Result<&mut Encoder<'a>> {
        self.counts.dispatches += 1;
        self.bind_state()
    }

    fn bind_state(&mut self) -> Result<&mut Encoder<'a>> {
        let pipeline = self.pipeline.expect("declaring checks that draws have a pipeline");
        if !self.is_bound.pipeline && self.encoder.bind_pipeline(pipeline)? {
            self.is_bound = Bound::default();
        }
        self.is_bound.pipeline = true;
        for set in (0..SET_COUNT as u32).filter(|&set| pipeline.uses_set(set)) {
            if !std::mem::replace(&mut self.is_bound.sets[set as usize], true) {
                match self.groups[set as usize] {
                    Some(group) => self.encoder.bind_group(set, group)?,
                    None => self.bind_givens(pipeline, set)?,
                }
            }
        }
        if pipeline.interface().push_bytes() > 0
            && !std::mem::replace(&mut self.is_bound.constants, true)
        {
            self.encoder.push_constants(self.constants);
        }
        Ok(self.encoder)
    }

    fn bind_givens(&mut self, pipeline: &Pipeline, set: u32) -> Result<()> {
        let written = match self.written.iter().find(|&&written| self.encoder.accepts(set, written))
        {
            Some(&written) => written,
            None => {
                let descriptors = pipeline.interface().set(set).iter().map(|binding| {
                    let given = self.givens.iter().find(|given| given.key == binding.key());
                    self.resolver
                        .descriptor(given.expect("declaring checks that each binding is given"))
                });
                let written =
                    self.encoder.write_set(set, &descriptors.collect::<SmallVec<[_; 16]>>())?;
                self.written.push(written);
                written
            }
        };
        self.encoder.bind_set(set, written);
        Ok(())
    }
}
