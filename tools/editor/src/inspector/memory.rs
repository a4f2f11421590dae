//! What the device's memory holds.

use super::{
    names::{is_editors, title},
    units::{self, bytes},
};
use crate::{list_row::ListRow, theme, widgets};
use bunraku::{
    gpu::{Device, Usage},
    graph::{Outline, OutlinedResource},
};
use egui::{Align2, Color32, FontId, Rect, Sense, Ui, ecolor::Hsva, vec2};
use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

const MAP_HEIGHT: f32 = 130.0;

pub(super) struct Memory {
    usage: Usage,
    reserved: u64,
    /// Names with their counts and bytes, from the largest.
    owners: Vec<(String, (usize, u64))>,
}

impl Memory {
    pub(super) fn of(device: &Device) -> Self {
        let (report, mut owners) = (device.memory_report(), BTreeMap::<_, (usize, u64)>::new());
        for (name, size) in &report.allocations {
            // A model's allocations all start with its name.
            let owner =
                owners.entry(name.split(',').next().unwrap_or_default().into()).or_default();
            *owner = (owner.0 + 1, owner.1 + size);
        }
        let mut owners: Vec<(String, _)> = owners.into_iter().collect();
        owners.sort_by_key(|(_, (_, size))| Reverse(*size));
        Self { usage: device.usage(), reserved: report.reserved_bytes, owners }
    }

    pub(super) fn show(&self, ui: &mut Ui, outline: &Outline) {
        let row = |ui: &mut Ui, name: &str, detail: &str, size: u64, share: f32| {
            ListRow { detail, share, can_be_clicked: false, ..ListRow::new(name, &bytes(size)) }
                .show(ui);
        };
        let Usage { buffers, images, pipelines, memory_bytes, .. } = self.usage;
        let counts = format!("{buffers} buffers, {images} images, {pipelines} pipelines");
        row(ui, "In use", &counts, memory_bytes, 0.0);
        row(ui, "Reserved", "from the driver, in blocks", self.reserved, 0.0);

        widgets::heading(ui, "Shared within a frame");
        let apart = placed(outline).map(|(_, place)| place.end - place.start).sum();
        let (apart, shared) = (bytes(apart), bytes(outline.heaps.iter().sum()));
        ui.weak(format!("{apart} of images and buffers take turns in {shared}."));
        ui.add_space(4.0);
        show_map(ui, outline);

        widgets::heading(ui, "By name");
        ui.add_space(2.0);
        let largest = self.owners.first().map_or(1, |(_, (_, size))| *size) as f32;
        for (name, (count, size)) in &self.owners {
            let detail = format!("×{}", units::count(*count as u64));
            row(ui, name, if *count > 1 { &detail } else { "" }, *size, *size as f32 / largest);
        }
    }
}

/// Each transient, with its bytes as if the heaps lay end to end.
fn placed(outline: &Outline) -> impl Iterator<Item = (&OutlinedResource, Range<u64>)> {
    outline.resources.iter().filter_map(|resource| {
        let (heap, place) = resource.memory.as_ref()?;
        let base: u64 = outline.heaps[..*heap].iter().sum();
        Some((resource, base + place.start..base + place.end))
    })
}

/// The passes run to the right, and the addresses down.
fn show_map(ui: &mut Ui, outline: &Outline) {
    let size = vec2(ui.available_width(), MAP_HEIGHT);
    let (map, response) = ui.allocate_exact_size(size, Sense::hover());
    ui.painter().rect_filled(map, 3.0, theme::BAR);
    let (passes, total) = (outline.passes.len().max(1), outline.heaps.iter().sum::<u64>().max(1));
    let corner = |pass: usize, byte: u64| {
        map.shrink(3.0).lerp_inside(vec2(pass as f32 / passes as f32, byte as f32 / total as f32))
    };
    let mut pointed = None;
    for (index, (resource, place)) in placed(outline).enumerate() {
        let life = &resource.lifetime;
        let rect = Rect::from_min_max(corner(life.start, place.start), corner(life.end, place.end));
        let rect = rect.with_max_y(rect.bottom().max(rect.top() + 1.5));
        let color: Color32 = match is_editors(resource.mention.name) {
            true => theme::EDGE,
            false => Hsva::new((index as f32 * 0.618).fract(), 0.72, 0.2, 1.0).into(),
        };
        let (painter, name) = (ui.painter_at(rect), title(resource.mention));
        painter.rect_filled(rect.shrink(0.4), 1.0, color);
        let galley =
            painter.layout_no_wrap(name.clone(), FontId::proportional(10.5), theme::BRIGHT);
        let label = Align2::CENTER_CENTER.anchor_size(rect.center(), galley.size());
        if rect.contains_rect(label) {
            painter.galley(label.min, galley, theme::BRIGHT);
        }
        if response.hover_pos().is_some_and(|at| rect.contains(at)) {
            let pass = |index: usize| title(outline.passes[index].mention);
            let (first, last) = (pass(life.start), pass(life.end - 1));
            pointed =
                Some(format!("{name}: {}\n{first} to {last}", bytes(place.end - place.start)));
        }
    }
    let legend = "The passes run to the right, and the addresses down";
    response.on_hover_text_at_pointer(pointed.unwrap_or(legend.into()));
}
