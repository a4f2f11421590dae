//! The layout of each cell, and whether it still holds what was written to it.

use bunraku_gpu::trace::{Access, Region, Target};
use bunraku_gpu::vk::ImageLayout as Layout;

use super::Fault;
use super::place::{Place, share_memory};

/// Nothing says when a resource is destroyed. A cell that is forgotten is merely not checked.
const MAX_IDLE_FRAMES: u64 = 16;

/// The known cells of one allocation.
#[derive(Default)]
pub(super) struct Cells(Vec<Cell>);

struct Cell {
    target: Target,
    index: (u32, u32),
    /// `None` for a buffer.
    layout: Option<Layout>,
    /// How the contents were lost.
    loss: Option<String>,
    last_frame: u64,
}

impl Cell {
    fn is(&self, place: &Place) -> bool {
        self.target.id == place.target.id && self.index == place.cell
    }
}

impl Cells {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn forget_idle(&mut self, frame: u64) {
        self.0.retain(|cell| frame - cell.last_frame <= MAX_IDLE_FRAMES);
    }

    /// A transition may claim `UNDEFINED` of any image.
    pub(super) fn check_layout(&self, place: &Place, expected: Layout) -> Option<Fault> {
        let found = self.0.iter().find(|cell| cell.is(place))?.layout?;
        (expected != found && expected != Layout::UNDEFINED)
            .then_some(Fault::Layout { expected, found })
    }

    pub(super) fn check(&self, place: &Place, access: &Access) -> Option<Fault> {
        let loss = self.0.iter().find(|cell| cell.is(place))?.loss.clone();
        let layout = layout_of(access).and_then(|expected| self.check_layout(place, expected));
        loss.filter(|_| access.contents.needed).map(Fault::Lost).or(layout)
    }

    pub(super) fn access(&mut self, place: &Place, access: &Access, frame: u64) {
        let cell = self.entry(place, frame);
        cell.layout = cell.layout.or(layout_of(access));
        if access.scope.writes() {
            cell.loss = (!access.contents.kept).then(|| "an attachment was not stored".to_owned());
            self.evict_others(place);
        }
    }

    pub(super) fn transition(&mut self, place: &Place, old: Layout, new: Layout, frame: u64) {
        let cell = self.entry(place, frame);
        cell.layout = Some(new);
        if old == Layout::UNDEFINED {
            cell.loss = Some("a transition discarded them".to_owned());
        }
        self.evict_others(place);
    }

    fn evict_others(&mut self, place: &Place) {
        for cell in self.0.iter_mut().filter(|cell| share_memory(&cell.target, &place.target)) {
            cell.layout = cell.layout.and(Some(Layout::UNDEFINED));
            cell.loss.get_or_insert_with(|| format!("`{}` took its memory", place.target.name));
        }
    }

    fn entry(&mut self, place: &Place, frame: u64) -> &mut Cell {
        let at = self.0.iter().position(|cell| cell.is(place)).unwrap_or_else(|| {
            let (target, index) = (place.target.clone(), place.cell);
            self.0.push(Cell { target, index, layout: None, loss: None, last_frame: frame });
            self.0.len() - 1
        });
        self.0[at].last_frame = frame;
        &mut self.0[at]
    }
}

fn layout_of(access: &Access) -> Option<Layout> {
    match access.region {
        Region::Texels(_, layout) => Some(layout),
        Region::Bytes(_) => None,
    }
}
