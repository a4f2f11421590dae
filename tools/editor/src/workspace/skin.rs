//! The rig's joints and parts, and how many joints move its vertices.

use super::paint::count_color;
use super::subject::{Shading, Subject};
use super::{fields, humanoid};
use crate::{theme, widgets};
use egui::{Align2, CollapsingHeader, FontId, Rect, ScrollArea, Sense, Ui, vec2};

const INDENT: f32 = 9.0;
const MOST_INDENT: f32 = 140.0;

/// The joints as a tree, each with the vertices that it moves.
pub(super) fn joints(ui: &mut Ui, subject: &mut Subject) {
    let model = subject.rig.model.clone();
    let skeleton = model.skeleton();
    CollapsingHeader::new(fields::count(model.parts().len(), "part")).id_salt("parts").show(
        ui,
        |ui| {
            ScrollArea::vertical().max_height(200.0).auto_shrink([false, true]).show(ui, |ui| {
                for (part, is_visible) in model.parts().iter().zip(&mut subject.rig.visible) {
                    ui.checkbox(is_visible, &part.name);
                }
            });
        },
    );
    widgets::heading(ui, &fields::count(skeleton.joint_count(), "joint"));
    let matches = fields::search(ui, "Search joints");
    let mut children = vec![Vec::new(); skeleton.joint_count()];
    let mut waiting = Vec::new();
    for joint in (0..skeleton.joint_count()).rev() {
        match skeleton.parent(joint) {
            Some(parent) => children[parent].push(joint),
            None => waiting.push((joint, 0.0_f32)),
        }
    }
    ScrollArea::vertical().id_salt("joints").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        while let Some((joint, indent)) = waiting.pop() {
            waiting
                .extend(children[joint].iter().map(|it| (*it, (indent + INDENT).min(MOST_INDENT))));
            let (name, is_chosen) = (skeleton.name(joint), subject.joint == joint);
            if !matches(name) {
                continue;
            }
            let moved = subject.rig.census.by_joint[joint];
            let remark = if moved == 0 { String::new() } else { format!("{moved} vertices") };
            let line = fields::indented_line(ui, indent, is_chosen, name, &remark);
            if line.clicked() {
                (subject.joint, subject.shading) = (joint, Shading::Weights);
            }
            if is_chosen {
                fields::reveal(ui, &line);
            }
        }
    });
}

/// The histogram, the humanoid mapping, and what the importer repaired.
pub(super) fn report(ui: &mut Ui, subject: &mut Subject) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        widgets::heading(ui, "Vertices by influences");
        histogram(ui, &subject.rig.census.by_count);
        if let Some(joint) = humanoid::show(ui, &subject.rig, subject.joint) {
            (subject.joint, subject.shading) = (joint, Shading::Weights);
        }
        if !subject.rig.model.warnings().is_empty() {
            widgets::heading(ui, "From the importer");
        }
        for warning in subject.rig.model.warnings() {
            ui.colored_label(theme::WARNING, warning);
        }
    });
}

fn histogram(ui: &mut Ui, by_count: &[usize]) {
    let most = by_count.iter().copied().max().unwrap_or(0).max(1);
    let is_listed = |(count, vertices): &(usize, &usize)| (1..=4).contains(count) || **vertices > 0;
    for (count, vertices) in by_count.iter().enumerate().filter(is_listed) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
        let label = if count == 0 { "rigid".to_owned() } else { count.to_string() };
        fields::gauge(response, &format!("Influences: {label}"), *vertices as f32);
        let (font, color) = (FontId::proportional(12.0), ui.visuals().text_color());
        let length = (rect.width() - 84.0).max(0.0) * *vertices as f32 / most as f32;
        let bar = Rect::from_min_size(rect.min + vec2(34.0, 1.0), vec2(length.max(1.0), 12.0));
        let (painter, gap) = (ui.painter(), vec2(6.0, 0.0));
        painter.text(bar.left_center() - gap, Align2::RIGHT_CENTER, label, font.clone(), color);
        painter.rect_filled(bar, 2.0, count_color(count));
        painter.text(bar.right_center() + gap, Align2::LEFT_CENTER, vertices, font, color);
    }
}
