//! Recording a frame's staged writes, with a barrier only where two of them meet.
//!
//! Every image of the batch is a transfer destination between steps. The plan's opening barrier,
//! which follows, shows the results to all passes.

use std::ops::Range;

use bunraku_gpu::vk::{
    AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stages,
};
use bunraku_gpu::{Barrier, BufferRange, Encoder, GpuError, Image, Part, Scope, Transition};

use super::resolver::Resolver;
use crate::declare::Staged;

const TRANSFER: Scope = Scope::TRANSFER_WRITE.and(Access::TRANSFER_READ);
const SOURCE: Layout = Layout::TRANSFER_SRC_OPTIMAL;
const DESTINATION: Layout = Layout::TRANSFER_DST_OPTIMAL;

/// What has been written since the last barrier: disjoint ranges of bytes or cells, sorted by the
/// resource's id and then by start.
#[derive(Default)]
pub(super) struct Writes(Vec<(u64, Range<u64>)>);

struct Batch<'a, 'e> {
    encoder: &'e mut Encoder<'a>,
    writes: &'e mut Writes,
    barriers: usize,
}

/// Returns how many barriers were recorded.
pub(super) fn record<'a>(
    encoder: &mut Encoder<'a>,
    resolver: Resolver<'a>,
    writes: &mut Writes,
) -> Result<u64, GpuError> {
    let staging = &resolver.frame.staging;
    let images = || staging.images.iter().map(|staged| &staged.image);
    writes.0.clear();
    let mut batch = Batch { encoder, writes, barriers: 0 };

    let arrivals = images().map(|image| {
        let old =
            if image.is_initialized() { image.desc().read_layout() } else { Layout::UNDEFINED };
        transition(image, image.desc().whole(), (Scope::ALL_WRITES, old), (TRANSFER, DESTINATION))
    });
    batch.barriers(arrivals.chain([Barrier {
        src: Scope::ALL_WRITES,
        dst: TRANSFER,
        image: None,
    }]));
    for blank in staging.images.iter().filter(|it| !it.is_written && !it.image.is_initialized()) {
        batch.claim(blank.image.id(), 0..u64::MAX);
        batch.encoder.zero_image(&blank.image);
    }
    staging.steps.iter().try_for_each(|step| batch.record(step, resolver))?;
    batch.barriers(images().map(|image| {
        let rest = (Scope::new(Stages::ALL_COMMANDS, Access::NONE), image.desc().read_layout());
        transition(image, image.desc().whole(), (Scope::TRANSFER_WRITE, DESTINATION), rest)
    }));
    Ok(batch.barriers as u64)
}

fn transition(
    image: &Image,
    part: Part,
    (src, old): (Scope, Layout),
    (dst, new): (Scope, Layout),
) -> Barrier<'_> {
    Barrier { src, dst, image: Some(Transition { image, part, old, new }) }
}

impl<'a> Batch<'a, '_> {
    fn record(&mut self, step: &'a Staged, resolver: Resolver<'a>) -> Result<(), GpuError> {
        match step {
            Staged::Zero(buffer) => {
                self.claim(buffer.id(), 0..u64::MAX);
                self.encoder.fill_buffer(buffer, 0);
            }
            Staged::Buffer { to, offset, from } => {
                let from = resolver.uploads.range(*from);
                self.claim(to.id(), *offset..offset + from.size);
                self.encoder.copy_buffer(from, BufferRange::from(to).skip(*offset));
            }
            Staged::Image { to, part, from } => {
                let cell = u64::from(part.layer * to.desc().mip_count() + part.mip);
                self.claim(to.id(), cell..cell + 1);
                self.encoder.copy_to_image(resolver.uploads.range(*from), to, *part);
            }
            Staged::Copy { from, to } => {
                // Claiming the source too keeps writes to it on their side of the copy.
                if self.writes.meets(to.id(), &(0..u64::MAX)) {
                    self.flush();
                }
                self.claim(from.id(), 0..u64::MAX);
                self.claim(to.id(), 0..u64::MAX);
                self.encoder.copy_buffer(from.into(), to.into());
            }
            Staged::Mips(image) => self.generate_mips(image)?,
        }
        Ok(())
    }

    fn generate_mips(&mut self, image: &'a Image) -> Result<(), GpuError> {
        let whole = image.desc().whole();
        let level = |mip| Part { mip, mip_count: 1, ..whole };
        self.claim(image.id(), 0..u64::MAX);
        for mip in 1..whole.mip_count {
            let (written, read) =
                ((Scope::TRANSFER_WRITE, DESTINATION), (Scope::TRANSFER_READ, SOURCE));
            self.barriers([transition(image, level(mip - 1), written, read)]);
            self.encoder.blit(image, level(mip - 1), image, level(mip))?;
        }
        let sources = Part { mip_count: whole.mip_count - 1, ..whole };
        let read = (Scope::new(Stages::ALL_TRANSFER, Access::NONE), SOURCE);
        self.barriers([transition(image, sources, read, (TRANSFER, DESTINATION))]);
        Ok(())
    }

    fn claim(&mut self, id: u64, range: Range<u64>) {
        if self.writes.meets(id, &range) {
            self.flush();
        }
        self.writes.0.insert(self.writes.position(id, &range), (id, range));
    }

    fn flush(&mut self) {
        self.writes.0.clear();
        self.barriers([Barrier { src: Scope::TRANSFER_WRITE, dst: TRANSFER, image: None }]);
    }

    fn barriers(&mut self, batch: impl IntoIterator<Item = Barrier<'a>>) {
        self.barriers += self.encoder.barriers(batch);
    }
}

impl Writes {
    /// The first entry that does not end before `range`.
    fn position(&self, id: u64, range: &Range<u64>) -> usize {
        self.0.partition_point(|(other, written)| (*other, written.end) <= (id, range.start))
    }

    fn meets(&self, id: u64, range: &Range<u64>) -> bool {
        let next = self.0.get(self.position(id, range));
        next.is_some_and(|(other, written)| *other == id && written.start < range.end)
    }
}
