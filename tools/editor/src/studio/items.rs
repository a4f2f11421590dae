//! The catalogue, with a column for each category.

use super::{Focus, wearer::Wearer};
use crate::{Host, theme, widgets::named};
use bunraku_equipment::{Category, Item, Placement};
use egui::{Align, Button, Layout, RichText, ScrollArea, Ui};

const COLUMNS: [(&str, Category); 2] =
    [("Weapons", Category::Weapon), ("Attachments", Category::Attachment)];
/// A longer column scrolls.
const ROWS: f32 = 6.5;

pub(super) fn show(ui: &mut Ui, wearer: &Wearer, focus: &mut Focus, host: &mut Host) {
    let (loadout, chosen) = (wearer.loadout(host.game), wearer.chosen(focus, host.game));
    focus.last_worn.extend(loadout.iter().map(|(id, it)| (id.into(), it.clone())));
    let height = ROWS * (ui.spacing().interact_size.y + ui.spacing().item_spacing.y);
    let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 18.0);
    ui.columns(COLUMNS.len(), |columns| {
        for (ui, (title, category)) in columns.iter_mut().zip(COLUMNS) {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.label(RichText::new(title).size(14.0).color(theme::BRIGHT));
            let items = wearer.catalogue.items().iter().filter(|it| it.category == category);
            ScrollArea::vertical().id_salt(title).max_height(height).show(ui, |ui| {
                if items.clone().next().is_none() {
                    ui.weak("None in the catalogue");
                }
                for item in items {
                    let is_worn = loadout.placement(item.id()).is_some();
                    let is_chosen = chosen.as_ref().is_some_and(|it| it.item.id() == item.id());
                    let place = focus.last_worn.get(item.id()).unwrap_or(&item.placement);
                    let row = ui
                        .horizontal(|ui| row(ui, item, place, [is_worn, is_chosen], wearer, host));
                    if row.inner {
                        (focus.item, focus.is_on_fire) = (item.id().into(), false);
                    }
                }
            });
        }
    });
    ui.spacing_mut().item_spacing.x = gap;
}

/// Returns whether it was picked.
fn row(
    ui: &mut Ui,
    item: &Item,
    placement: &Placement,
    [mut is_worn, is_chosen]: [bool; 2],
    wearer: &Wearer,
    host: &mut Host,
) -> bool {
    let switch = named(ui.checkbox(&mut is_worn, ""), &format!("wear {}", item.id()));
    let (color, hint) = if wearer.fault(item.id(), host.game).is_some() {
        (theme::FAULT, "It has a fault; pick it to read that")
    } else if !item.is_loaded(&wearer.body) {
        (theme::FAINT, "Its model is not loaded yet")
    } else {
        (if is_worn { theme::BRIGHT } else { theme::TEXT }, "Puts it on, and picks it")
    };
    let button = Button::selectable(is_chosen, RichText::new(&item.name).color(color)).truncate();
    let name = ui.with_layout(Layout::top_down_justified(Align::Min), |ui| ui.add(button)).inner;
    let is_picked = name.on_hover_text(hint).clicked() || (switch.changed() && is_worn);
    if is_picked || switch.changed() {
        let outcome = wearer.change(host.game, |outfit| {
            if is_picked {
                return outfit.place(item.id(), placement.clone());
            }
            outfit.take_off(item.id());
            Ok(())
        });
        outcome.unwrap_or_else(|error| host.warn(error));
    }
    is_picked
}
