//! Catalogues of equipment, loadouts and people.

use super::{assert_kept, text, written};
use bunraku::prelude::*;
use bunraku_equipment::{Catalogue, Category, Flames, Loadout, Placement};
use bunraku_figure::Prop;
use bunraku_people::{Expression, Outfit, Person, Posture};
use std::path::Path;

fn read_catalogue(path: &Path) -> Catalogue {
    let mut catalogue = Catalogue::new();
    catalogue.supply("stick", || Ok(Prop::ALL[0].model()?)).read(path).unwrap();
    catalogue
}

fn placed(joint: &str, position: [f32; 3], degrees: [f32; 3], scale: f32) -> Placement {
    let mut placement = Placement::on(joint);
    (placement.position, placement.degrees) = (position.into(), degrees.into());
    placement.scale = scale;
    placement
}

fn flames(center: [f32; 3], size: [f32; 3], degrees: [f32; 3], height: f32) -> Flames {
    let mut flames = Flames::new(center.into(), size.into());
    (flames.degrees, flames.height) = (degrees.into(), height);
    flames
}

fn torch_placement() -> Placement {
    let mut torch = placed("hand.r", [0.25, 0.5, -0.125], [10.0, 20.0, 30.0], 1.5);
    torch.fire = Some(flames([0.125, 0.75, 0.25], [0.5, 0.25, 0.125], [40.0, 50.0, 60.0], 0.625));
    torch
}

pub(super) fn catalogue(path: &Path) {
    let catalogue = read_catalogue(path);
    let [torch, badge] = catalogue.items() else { panic!("{catalogue:?}") };
    assert_eq!((torch.id(), torch.name.as_str(), torch.is_worn), ("torch", "Pitch torch", true));
    assert_eq!((torch.category, badge.category), (Category::Weapon, Category::Attachment));
    assert_eq!(torch.hides, ["sword", "shield"]);
    assert_eq!(torch.placement, torch_placement());
    assert_eq!(badge.placement, placed("hand.l", [0.0, 0.125, 0.0], [0.0, 90.0, 0.0], 0.25));
    assert_kept(&text(path), &[torch, badge].map(|it| it.entry(&it.placement)).concat());
}

pub(super) fn loadout(path: &Path) {
    let catalogue = read_catalogue(&path.with_file_name("catalogue-1.toml"));
    let body = bunraku_figure::samurai_with(&[]).unwrap();
    let loadout = Loadout::load(path, &catalogue, &body).unwrap();
    let mut badge = placed("hand.r", [-0.5, 0.25, 0.125], [15.0, 25.0, 35.0], 2.0);
    badge.fire = Some(flames([0.25, 0.5, 0.75], [0.125, 0.25, 0.5], [45.0, 55.0, 65.0], 0.875));
    let worn: Vec<_> = loadout.iter().collect();
    assert_eq!(worn, [("badge", &badge), ("torch", &torch_placement())]);
}

pub(super) fn person(path: &Path) {
    let person = Person::load(path).unwrap();
    let looks = person.appearance();
    assert_eq!((looks.outfit, looks.height), (Outfit::RashGuard, 1.375));
    assert_eq!(looks.hair_color, Vec3::new(0.25, 0.125, 0.0625));
    assert_eq!(*person.posture(), Posture::LieFaceUp);
    assert_eq!(*person.expression(), Expression::Named("smile02".into()));
    assert_kept(&text(path), &written(|again| person.save(again).unwrap()));
}
