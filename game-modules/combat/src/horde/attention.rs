//! Has those members promoted whom something aims at or is about to hit, however far off they are.

use super::Horde;
use crate::{Ability, Fighter, JudgementSettings, Marker, Summon};
use bunraku::prelude::*;
use bunraku_crowd::{Crowd, Focus, Promoted};

/// The metres around the member under an aim in which others are promoted too.
const AROUND_THE_AIM: f32 = 2.0;
/// A focus ranks members by the share of its radius, so those under a fist come first in one that
/// is so many times as wide as the blast.
const URGENCY: f32 = 3.0;

/// Adds the places that need whole foes, each with a radius.
fn gather_spots(game: &Context, spots: &mut Vec<(Vec3, f32)>) {
    for crowd in &mut game.world.query::<&Crowd>().with::<&Horde>() {
        for marker in game.world.query::<&Marker>().iter().filter(|it| it.is_aiming) {
            let Some((eye, way)) = Marker::ray(game) else { continue };
            let first = crowd.along_ray(eye, way, marker.range).into_iter().next();
            spots.extend(first.and_then(|it| Some((crowd.position(it.member)?, AROUND_THE_AIM))));
        }
    }
    if let Some(&JudgementSettings { blast, .. }) = game.settings.try_get() {
        let is_coming = |it: &&Summon| it.ability() == Ability::Judgement && it.target().is_some();
        let mut summons = game.world.query::<&Summon>();
        spots.extend(summons.iter().filter(is_coming).map(|it| (it.point(), URGENCY * blast)));
    }
}

/// Keeps those who are marked or attacked from going back to the crowd.
fn keep_the_wanted(game: &Context, wanted: &mut Vec<Entity>) {
    wanted.clear();
    for marker in &mut game.world.query::<&Marker>() {
        wanted.extend(marker.marks().iter().copied().chain(marker.candidate()));
    }
    wanted.extend(game.world.query::<&Summon>().iter().filter_map(Summon::target));
    wanted.extend(game.world.query::<&Fighter>().iter().filter_map(Fighter::locked));
    for (entity, promoted) in &mut game.world.query::<(Entity, &mut Promoted)>() {
        if game.world.satisfies::<&Horde>(promoted.crowd()) {
            promoted.set_kept(wanted.contains(&entity));
        }
    }
}

pub(super) fn system() -> System {
    let (mut spots, mut wanted, mut foci) = (Vec::new(), Vec::new(), Vec::<Entity>::new());
    System::exclusive("attend to hordes", move |game| {
        spots.clear();
        if game.world.query_mut::<&Horde>().into_iter().next().is_some() {
            keep_the_wanted(game, &mut wanted);
            gather_spots(game, &mut spots);
        }
        foci.drain(spots.len().min(foci.len())..).for_each(|it| _ = game.world.despawn(it));
        foci.resize_with(spots.len(), || game.world.spawn(()));
        for (&focus, &(place, radius)) in foci.iter().zip(&spots) {
            game.world.insert(focus, (Transform::from_translation(place), Focus::new(radius))).ok();
        }
        Ok(())
    })
}
