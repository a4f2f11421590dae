//! The list of a model's clips, its own and the borrowed ones.

use super::chooser::Purpose;
use super::fields;
use super::requests::Request;
use super::subject::Subject;
use crate::widgets;
use egui::{ScrollArea, Ui};
use std::sync::Arc;

pub(super) fn list(ui: &mut Ui, subject: &mut Subject) -> Option<Request> {
    let mut request = None;
    ui.horizontal(|ui| {
        let about = "Plays another file's clips on this model, retargeted if the rigs differ";
        if ui.button("Borrow clips…").on_hover_text(about).clicked() {
            request = Some(Request::Choose(Purpose::Borrow));
        }
        if subject.loan.is_some() {
            ui.checkbox(&mut subject.shows_lender, "Beside the source");
            if ui.button("Give back").clicked() {
                subject.set_loan(None);
            }
        }
    });
    if subject.borrowing.is_some() {
        fields::waiting(ui, "Retargeting");
    }
    let matches = fields::search(ui, "Search clips");
    let (model, borrowed) = (Arc::clone(subject.model()), subject.borrowed_count());
    ScrollArea::vertical().id_salt("clips").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let playhead = &mut subject.playhead;
        if fields::line(ui, playhead.clip.is_none(), "Rest pose", "").clicked() {
            playhead.choose(None);
        }
        let lender = subject.loan.as_ref().map_or("", |loan| loan.lender.model.name());
        let groups = [(lender, 0..borrowed), (model.name(), borrowed..model.clips().len())];
        for (owner, indices) in groups.into_iter().filter(|(_, indices)| !indices.is_empty()) {
            widgets::heading(ui, &format!("{owner}: {}", fields::count(indices.len(), "clip")));
            ui.add_space(3.0);
            for index in indices.filter(|index| matches(model.clips()[*index].name())) {
                let (clip, is_chosen) = (&model.clips()[index], playhead.clip == Some(index));
                let length = format!("{:.2} s", clip.duration());
                let line = fields::line(ui, is_chosen, clip.name(), &length);
                if line.clicked() {
                    playhead.choose(Some(index));
                }
                if is_chosen {
                    fields::reveal(ui, &line);
                }
            }
        }
    });
    request
}
