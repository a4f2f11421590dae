//! The list of entities, with children under their parents.

use super::{placement::Placement, units};
use crate::{
    Host,
    list_row::{ListRow, ROW_HEIGHT},
    theme,
    widgets::named,
};
use bunraku::{ecs::EntityRef, prelude::*};
use egui::{Frame, Margin, ScrollArea, TextEdit, Ui};
use std::collections::HashMap;

/// Seconds for which the order of the list stands. The places in it are always this frame's.
const PERIOD: f64 = 0.5;
const MAX_INDENTS: u32 = 6;

#[derive(Default)]
pub(super) struct EntityList {
    search: String,
    /// Each with the number of its ancestors.
    rows: Vec<(Entity, u32)>,
    next_listing: f64,
    selected: Option<Entity>,
    placement: Placement,
}

impl EntityList {
    pub(super) fn show(&mut self, ui: &mut Ui, host: &mut Host) {
        let world = &host.game.world;
        self.selected = self.selected.filter(|it| world.contains(*it));
        if let Some(entity) = self.selected {
            let frame = Frame::NONE.inner_margin(Margin { top: 8, ..Margin::ZERO });
            egui::Panel::bottom("entity").resizable(false).frame(frame).show_inside(ui, |ui| {
                self.selected = Some(self.placement.show(ui, entity, host.game));
            });
        }
        let hint = format!("Search {} entities", units::count(world.len().into()));
        let field = TextEdit::singleline(&mut self.search).hint_text(hint);
        let is_changed = named(ui.add(field.desired_width(f32::INFINITY)), "Search").changed();
        if is_changed || host.desk.time >= self.next_listing {
            self.next_listing = host.desk.time + PERIOD;
            self.rows = rows(host.game, &self.search.trim().to_lowercase());
        }
        if self.rows.is_empty() {
            ui.weak("No entity matches.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().id_salt("entities").auto_shrink(false);
        list.min_scrolled_height(0.0).show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, range| {
            for &(entity, depth) in &self.rows[range] {
                let Ok(parts) = world.entity(entity) else {
                    ui.add_space(ROW_HEIGHT);
                    continue;
                };
                let position = parts.get::<&GlobalTransform>().map(|it| it.position());
                let value = position.map(|it| format!("{:7.2} {:7.2} {:7.2}", it.x, it.y, it.z));
                let (name, value) = (title(parts), value.unwrap_or_default());
                let row = ListRow {
                    color: if position.is_some() { theme::TEXT } else { theme::FAINT },
                    indent: 12.0 * depth.min(MAX_INDENTS) as f32,
                    is_selected: self.selected == Some(entity),
                    ..ListRow::new(&name, &value)
                };
                if row.show(ui).clicked() {
                    self.selected = Some(entity).filter(|_| self.selected != Some(entity));
                }
            }
        });
    }

    pub(super) fn mark_selected(&self, ui: &Ui, host: &Host) {
        if let Some(entity) = self.selected {
            super::placement::mark(ui, entity, host);
        }
    }
}

pub(super) fn title(entity: EntityRef<'_>) -> String {
    let model = entity.get::<&ModelInstance>();
    let name = match &model {
        Some(instance) => instance.model().name(),
        None if entity.has::<Camera>() => "camera",
        None if entity.has::<PointLight>() => "point light",
        None if entity.has::<SpotLight>() => "spot light",
        None => "entity",
    };
    format!("{name} #{}", entity.entity().id())
}

fn rows(game: &Context, search: &str) -> Vec<(Entity, u32)> {
    let (mut waiting, mut children) = (Vec::new(), HashMap::<Entity, Vec<Entity>>::new());
    let is_wanted =
        |it: &EntityRef<'_>| search.is_empty() || title(*it).to_lowercase().contains(search);
    let mut entities = Vec::from_iter(game.world.iter().filter(is_wanted));
    entities.sort_by_key(|it| (it.has::<Transform>(), std::cmp::Reverse(it.entity().id())));
    for parts in entities {
        let parent = parts.get::<&Parent>().map(|it| it.entity);
        match parent.filter(|it| search.is_empty() && game.world.contains(*it)) {
            Some(parent) => children.entry(parent).or_default().push(parts.entity()),
            None => waiting.push((parts.entity(), 0)),
        }
    }
    let mut rows = Vec::new();
    while let Some((entity, depth)) = waiting.pop() {
        rows.push((entity, depth));
        waiting.extend(children.remove(&entity).into_iter().flatten().map(|it| (it, depth + 1)));
    }
    rows
}
