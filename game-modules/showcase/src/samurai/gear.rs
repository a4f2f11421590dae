//! What the samurai wears, and the weapon that its moves and abilities use.

use super::{StageSettings, cast::Cast};
use bunraku::{ecs::World, prelude::*};
use bunraku_combat::Summoner;
use bunraku_equipment::{Catalogue, Loadout, Outfit};
use bunraku_particles::Trail;

/// The most metres of a weapon, back from its point, that leave a streak.
const STREAKING: f32 = 0.51;

/// A loadout that the settings name must be sound. The player's saved one never stops the game.
pub(super) fn put_on(game: &mut Context, cast: &Cast, hero: Entity) -> Result<()> {
    let StageSettings { catalogue: items, loadout: chosen, .. } = game.settings.get();
    let (mut catalogue, body) = (Catalogue::built_in(), cast.hero_model());
    cast.refit(&mut catalogue)?;
    if !items.is_empty() {
        catalogue.read(items)?;
    }
    let (mut outfit, mut is_saved) = (Outfit::new(catalogue), false);
    if !chosen.is_empty() {
        outfit.set_loadout(Loadout::load(chosen, outfit.catalogue(), body)?);
    } else if let Some(file) = Loadout::saved_path(game, body.name()).ok().filter(|it| it.exists())
    {
        let saved = Loadout::load(file, outfit.catalogue(), body);
        is_saved = saved.map(|it| outfit.set_loadout(it)).inspect_err(warn).is_ok();
    }
    game.world.insert_one(hero, outfit).map_err(Error::other)?;
    match Outfit::dress(game, hero) {
        Err(error) if is_saved => warn(&error),
        outcome => outcome?,
    }
    Ok(())
}

fn warn(error: &Error) {
    log::warn!("{error}. The samurai goes without what was saved");
}

/// Gives the abilities the weapon in hand, and that weapon its streak.
pub(super) fn arm(game: &mut Context) -> Result<()> {
    let mut armed = game.world.query_mut::<(&Outfit, &mut Summoner)>().into_iter();
    let Some((outfit, summoner)) = armed.next() else { return Ok(()) };
    summoner.weapon = outfit.weapon();
    let bare = outfit.weapon().filter(|it| !game.world.satisfies::<&Trail>(*it));
    let Some(weapon) = bare else { return Ok(()) };
    let [root, point] = edge_of(&game.world, weapon)?;
    let streak = Trail::between(root, point, 0.12)
        .with_colors(Vec4::new(1.6, 0.9, 0.45, 0.5), Vec4::new(1.0, 0.2, 0.03, 0.0));
    game.world.insert_one(weapon, streak.with_emitting(false)).map_err(Error::other)
}

/// In a weapon's own space: where its streak begins, and its vertex that is farthest from the grip.
pub(super) fn edge_of(world: &World, weapon: Entity) -> Result<[Vec3; 2]> {
    let vertices = world.get::<&ModelInstance>(weapon).map_err(Error::other)?.posed_vertices();
    let points = vertices.into_iter().flatten();
    let point = points.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(Vec3::Y);
    let axis = Vec3::AXES[point.abs().max_position()];
    let (length, scale) = (point.dot(axis), world.get::<&Transform>(weapon).map(|it| it.scale.y));
    let share = (STREAKING / (length * scale.unwrap_or(1.0)).abs()).min(0.6);
    Ok([axis * length * (1.0 - share), point])
}
