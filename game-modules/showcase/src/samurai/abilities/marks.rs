//! What aiming shows: a reticle, a ring round the candidate, and a sign on each mark.

use super::color_of;
use bunraku::prelude::*;
use bunraku_combat::{Ability, DoubleSettings, Foe, Marker, Summoner};
use bunraku_particles::Decal;
use bunraku_ui::{Align, Anchor, Color, GameUi};

/// In the screen's units.
const RETICLE: f32 = 26.0;
const LOCK: f32 = 76.0;

/// On the ground: under whom, and whether that is a mark or only the candidate.
#[derive(Clone, Copy, PartialEq)]
struct Ring(Entity, bool);

pub(super) fn candidate(game: &Context) -> Option<Entity> {
    game.single::<Marker>().ok()?.candidate()
}

pub(super) fn ring(game: &mut Context) -> Result<()> {
    let summoner = game.single::<Summoner>()?;
    let marks = summoner.marks().map(|(foe, ability)| (Ring(foe, true), ability));
    let candidate = candidate(game).map(|foe| Ring(foe, false)).zip(summoner.aiming());
    let mut wanted: Vec<_> = marks.chain(candidate).collect();
    drop(summoner);
    let mut stale = Vec::new();
    for (entity, ring) in game.world.query_mut::<(Entity, &Ring)>() {
        match wanted.iter().position(|it| it.0 == *ring) {
            Some(index) => _ = wanted.remove(index),
            None => stale.push(entity),
        }
    }
    stale.into_iter().try_for_each(|it| game.world.despawn(it)).map_err(Error::other)?;
    for (ring @ Ring(_, is_marked), ability) in wanted {
        let (width, glow) = if is_marked { (0.13, 4.0) } else { (0.045, 2.0) };
        let color = (color_of(game, ability) * glow).extend(1.0);
        let decal = Decal::ring(1.05, width).with_color(color).glowing().with_fades(0.08, 0.0);
        let foe = game.world.get::<&Transform>(ring.0).map_err(Error::other)?.translation;
        game.world.spawn((ring, Transform::from_translation(foe), decal));
    }
    let mut places = game.world.view::<&mut Transform>();
    for (entity, ring) in &mut game.world.query::<(Entity, &Ring)>() {
        if let [Some(own), Some(foe)] = places.get_disjoint_mut([entity, ring.0]) {
            own.translation = foe.translation;
        }
    }
    Ok(())
}

pub(super) fn show(game: &mut Context) -> Result<()> {
    let (ui, summoner) = (game.ui(), game.single::<Summoner>()?);
    let tint = |ability| Color::from(color_of(game, ability)).mix(Color::WHITE, 0.2);
    let height = |foe| game.world.get::<&Foe>(foe).map_or(0.0, |it| it.height);
    for (foe, ability) in summoner.marks() {
        let sign = ui.text("◆").text_size(30.0).color(tint(ability));
        sign.over(foe, Vec3::Y * (0.68 * height(foe))).offset(0.0, 19.0);
    }
    let Some(ability) = summoner.aiming().filter(|_| !game.clocks.is_paused()) else {
        return Ok(());
    };
    let circle = |size: f32, color| ui.row().size(size, size).radius(size / 2.0).border(2.5, color);
    let candidate = candidate(game);
    if let Some(foe) = candidate {
        let size = LOCK + 4.0 * libm::sinf((7.0 * game.clocks.game_time()) as f32);
        let lock = circle(size, tint(ability)).fill(tint(ability).with_alpha(0.1));
        lock.over(foe, Vec3::Y * (0.68 * height(foe))).offset(0.0, size / 2.0);
    }
    let color = if candidate.is_some() { tint(ability) } else { Color::WHITE.with_alpha(0.8) };
    let aim = Marker::aim(game);
    circle(RETICLE, color)
        .at(aim)
        .space()
        .size(5.0, 5.0)
        .radius(2.5)
        .fill(color)
        .anchor(Anchor::Center);

    // A pip for each mark that the ability waits for.
    let count = game.settings.get::<DoubleSettings>().count as usize;
    if ability == Ability::Shadows {
        let pips = ui.row().gap(5.0).align(Align::Center).at(aim).offset(0.0, RETICLE);
        let taken = summoner.marks().filter(|it| it.1 == ability).count();
        for index in 0..count {
            let fill = if index < taken { tint(ability) } else { Color::WHITE.with_alpha(0.35) };
            pips.space().size(9.0, 9.0).radius(4.5).fill(fill);
        }
        if taken > 0 {
            let prompt = ui.row().gap(6.0).text_size(14.0).at(aim).offset(0.0, 2.0 * RETICLE);
            prompt.key_for(&game.input, "shadows");
            prompt.text("Send now");
        }
    }
    Ok(())
}
