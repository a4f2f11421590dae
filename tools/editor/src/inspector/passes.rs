//! The lists of a frame's passes and images.

use super::{
    names::{describe, is_editors_pass, makers, title},
    times::Times,
    units,
    viewer::{Choice, Viewer},
};
use crate::{list_row::ListRow, theme};
use bunraku::graph::{Mention, Outline, OutlinedPass};
use egui::Ui;
use std::collections::HashMap;

#[derive(Default)]
pub(super) struct PassList {
    opened: Option<Mention>,
    pub(super) is_sorted: bool,
}

impl PassList {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        outline: &Outline,
        times: &Times,
        viewer: &mut Viewer,
    ) {
        let (mut counts, mut editor, mut rows) = (HashMap::new(), 0.0, Vec::new());
        for pass in &outline.passes {
            let time = (!pass.is_culled).then(|| {
                let nth = counts.entry(pass.mention.name).and_modify(|it| *it += 1).or_insert(0);
                times.of_pass(pass.mention.name, *nth)
            });
            if is_editors_pass(pass, outline) {
                editor += time.flatten().unwrap_or(0.0);
            } else {
                rows.push((pass, time.flatten()));
            }
        }
        if self.is_sorted {
            rows.sort_by(|a, b| b.1.unwrap_or(-1.0).total_cmp(&a.1.unwrap_or(-1.0)));
        }
        let uploads = times.of_pass("uploads", 0);
        let all = rows.iter().filter_map(|(_, time)| *time).chain(uploads);
        let longest = all.fold(editor, f64::max).max(f64::MIN_POSITIVE);
        let plain_row = |ui: &mut Ui, name, detail, time: f64| {
            let (value, share) = (units::milliseconds(time), (time / longest) as f32);
            let row = ListRow { detail, share, color: theme::FAINT, ..ListRow::new(name, &value) };
            ListRow { can_be_clicked: false, ..row }.show(ui);
        };

        // It is always there, so that the others stay in their places.
        plain_row(ui, "uploads", "", uploads.unwrap_or(0.0));
        for (pass, time) in rows {
            let (value, color) = match time {
                _ if pass.is_culled => ("culled".into(), theme::FAINT),
                time => (time.map(units::milliseconds).unwrap_or_default(), theme::TEXT),
            };
            let (name, share) = (title(pass.mention), (time.unwrap_or(0.0) / longest) as f32);
            let is_selected = self.opened == Some(pass.mention);
            let detail = match pass.barriers {
                _ if !is_selected => String::new(),
                1 => "1 barrier".into(),
                count => format!("{count} barriers"),
            };
            let row = ListRow { color, share, is_selected, ..ListRow::new(&name, &value) };
            if (ListRow { detail: &detail, ..row }).show(ui).clicked() {
                self.opened = (!is_selected).then_some(pass.mention);
            }
            if is_selected {
                show_uses(ui, pass, outline, viewer);
            }
        }
        plain_row(ui, "editor", "all of its passes", editor);
    }
}

fn show_uses(ui: &mut Ui, pass: &OutlinedPass, outline: &Outline, viewer: &mut Viewer) {
    for (verb, uses) in [("writes", &pass.writes), ("reads", &pass.reads)] {
        for (index, part) in uses {
            let resource = &outline.resources[*index];
            let (name, image) = (title(resource.mention), resource.image.as_ref());
            let detail = image.map_or("buffer".into(), |image| describe(&image.of_part(*part)));
            let choice = Choice::new(resource.mention, pass.mention, part.mip, part.layer);
            let row = ListRow {
                color: if image.is_some() { theme::ACCENT } else { theme::FAINT },
                detail: &detail,
                indent: 14.0,
                is_selected: viewer.choice == Some(choice),
                can_be_clicked: image.is_some(),
                ..ListRow::new(&name, verb)
            };
            if row.show(ui).clicked() {
                viewer.choose(choice, outline);
            }
        }
    }
    ui.add_space(4.0);
}

pub(super) fn show_images(ui: &mut Ui, outline: &Outline, viewer: &mut Viewer) {
    for (index, resource) in outline.resources.iter().enumerate() {
        let Some(image) = &resource.image else { continue };
        let Some((last, _)) = makers(index, outline).pop() else { continue };
        let (name, format) = (title(resource.mention), format!("{:?}", image.format()));
        let is_selected = viewer.choice.is_some_and(|it| it.image == resource.mention);
        let detail = &describe(image);
        let format = format.split("_PACK").next().unwrap_or_default();
        if (ListRow { detail, is_selected, ..ListRow::new(&name, format) }).show(ui).clicked() {
            match is_selected {
                true => viewer.choice = None,
                false => viewer.choose(Choice::new(resource.mention, last, 0, 0), outline),
            }
        }
    }
}
