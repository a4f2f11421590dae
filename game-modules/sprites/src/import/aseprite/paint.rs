//! Lays the cels of a frame over each other.

use super::{
    blend::times,
    document::{Cel, Document},
};
use crate::import::Bitmap;
use std::{borrow::Cow, collections::BTreeMap};

/// The texels that one file may take to paint, so that none holds a game up for long.
const MAX_WORK: usize = 1 << 28;

/// A picture at a place on the canvas.
#[derive(Default)]
pub(super) struct Patch {
    pub(super) at: [i32; 2],
    pub(super) bitmap: Bitmap,
}

/// Takes each layer's number, and the colours that the frame has where that layer just painted.
type Watcher<'a> = dyn FnMut(usize, Patch) -> Result<(), String> + 'a;

/// A cel, or a group that blends as one.
struct Stroke<'a> {
    layer: usize,
    z_index: i16,
    at: [i32; 2],
    bitmap: Cow<'a, Bitmap>,
    opacity: u8,
}

/// From the top left corner to the bottom right one.
#[derive(Clone, Copy)]
struct Area([i32; 2], [i32; 2]);

impl Area {
    fn joined(self, other: Self) -> Self {
        let from = [0, 1].map(|axis| self.0[axis].min(other.0[axis]));
        Self(from, [0, 1].map(|axis| self.1[axis].max(other.1[axis])))
    }

    fn size(self) -> [usize; 2] {
        [0, 1].map(|axis| (self.1[axis] - self.0[axis]) as usize)
    }
}

pub(super) struct Painter<'a> {
    document: &'a Document,
    work_left: usize,
}

impl<'a> Painter<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        Self { document, work_left: MAX_WORK }
    }

    /// The part of the canvas that a frame's visible cels cover.
    pub(super) fn paint(&mut self, frame: usize, watch: &mut Watcher<'_>) -> Result<Patch, String> {
        let cels = self.document.frames[frame].cels.iter();
        let shown = cels.filter(|cel| self.document.shows(cel.layer)).collect();
        self.paint_group(None, shown, watch)
    }

    fn paint_group(
        &mut self,
        group: Option<usize>,
        cels: Vec<&Cel>,
        watch: &mut Watcher<'_>,
    ) -> Result<Patch, String> {
        let strokes = self.strokes(group, cels)?;
        let areas = strokes.iter().filter_map(|stroke| self.area(stroke));
        let Some(whole) = areas.reduce(Area::joined) else { return Ok(Patch::default()) };
        let mut canvas = self.blank(whole)?;
        for stroke in &strokes {
            let Some(area) = self.area(stroke) else { continue };
            let (mut painted, mut is_seen) = (self.blank(area)?, false);
            let mode = self.document.layers[stroke.layer].mode;
            let column = |at: [i32; 2]| (area.0[0] - at[0]) as usize;
            for y in area.0[1]..area.1[1] {
                let tops = &stroke.bitmap.row((y - stroke.at[1]) as usize)[column(stroke.at)..];
                let row = canvas.bitmap.row_mut((y - whole.0[1]) as usize);
                let copies = painted.bitmap.row_mut((y - area.0[1]) as usize);
                let texels = tops.iter().zip(&mut row[column(whole.0)..]).zip(copies);
                for ((top, under), copy) in texels.filter(|((top, _), _)| top[3] > 0) {
                    *under = mode.lay(*top, *under, stroke.opacity);
                    (*copy, is_seen) = (*under, true);
                }
            }
            if is_seen {
                watch(stroke.layer, painted)?;
            }
        }
        Ok(canvas)
    }

    /// What is painted straight on a group's canvas, from the bottom up.
    fn strokes(
        &mut self,
        group: Option<usize>,
        cels: Vec<&Cel>,
    ) -> Result<Vec<Stroke<'a>>, String> {
        let document = self.document;
        let (mut strokes, mut inner) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for cel in cels {
            let within = document.lineage(cel.layer).take_while(|it| Some(*it) != group);
            if let Some(isolated) = within.filter(|it| document.layers[*it].is_isolated).last() {
                inner.entry(isolated).or_default().push(cel);
                continue;
            }
            let Cel { layer, z_index, at, .. } = *cel;
            let opacity = times(cel.opacity.into(), document.layers[layer].opacity.into()) as u8;
            let bitmap = Cow::Borrowed(&document.pictures[cel.picture]);
            strokes.push(Stroke { layer, z_index, at, bitmap, opacity });
        }
        for (layer, cels) in inner {
            let Patch { at, bitmap } = self.paint_group(Some(layer), cels, &mut |_, _| Ok(()))?;
            let opacity = document.layers[layer].opacity;
            strokes.push(Stroke { layer, z_index: 0, at, bitmap: Cow::Owned(bitmap), opacity });
        }
        strokes.sort_by_key(|it| (it.layer as i32 + i32::from(it.z_index), it.z_index));
        Ok(strokes)
    }

    /// What a stroke covers of the canvas.
    fn area(&self, stroke: &Stroke<'_>) -> Option<Area> {
        let (size, limit) = ([stroke.bitmap.width, stroke.bitmap.height], self.document.size);
        let from = stroke.at.map(|it| it.max(0));
        let far = |axis: usize| stroke.at[axis].saturating_add(size[axis] as i32);
        let to = [0, 1].map(|axis| far(axis).min(limit[axis] as i32));
        (from[0] < to[0] && from[1] < to[1]).then_some(Area(from, to))
    }

    fn blank(&mut self, area: Area) -> Result<Patch, String> {
        let [width, height] = area.size();
        let left = self.work_left.checked_sub(width * height);
        self.work_left = left.ok_or("the frames so far have too many pixels; split the file")?;
        Ok(Patch { at: area.0, bitmap: Bitmap::empty(width, height) })
    }
}
