//! What the editor's console can do on this stage.

use super::{hero, ring, studio};
use bunraku::prelude::*;
use bunraku_characters::Controller;
use bunraku_combat::{Blow, Fighter, Foe};
use bunraku_equipment::Outfit;
use bunraku_landscape::Terrain;

/// The metres from the origin within which `warp` goes, along each axis.
const FARTHEST_WARP: f32 = 10_000.0;

pub(super) fn add_to(app: &mut App) {
    app.add_command("respawn", "Sends the foes away, for a fresh ring", respawn)
        .add_command("fell", "Cuts down every foe around", fell)
        .add_command("attack", "attack kick, slash or slide_cut: at the nearest foe", attack)
        .add_command("warp", "warp X Z: puts the samurai there", warp)
        .add_command("wear", "wear ITEM: puts it on, or takes it off", wear);
}

fn respawn(game: &mut Context, _: &[&str]) -> Result<String> {
    Ok(format!("Sent {} away", ring::dismiss(game, usize::MAX)?))
}

fn fell(game: &mut Context, _: &[&str]) -> Result<String> {
    let foes = foes_around(game)?;
    for (foe, way) in &foes {
        Blow::CUT.remote().land(game, *foe, way.with_y(0.0))?;
    }
    Ok(format!("Felled {}", foes.len()))
}

fn attack(game: &mut Context, words: &[&str]) -> Result<String> {
    let [name] = words else { return Err(Error::other("name one attack, as in: attack slash")) };
    let foes = foes_around(game)?.into_iter();
    let nearest = foes.min_by(|a, b| a.1.length().total_cmp(&b.1.length()));
    let mut fighter = game.world.get::<&mut Fighter>(hero::find(game)?).map_err(Error::other)?;
    match nearest {
        Some((foe, _)) => fighter.attack_foe(name, foe)?,
        None => fighter.attack(name)?,
    }
    Ok(String::new())
}

fn warp(game: &mut Context, words: &[&str]) -> Result<String> {
    let metres = |word: &&str| word.parse().ok().filter(|it: &f32| it.abs() <= FARTHEST_WARP);
    let [Some(x), Some(z)] = Vec::from_iter(words.iter().map(metres))[..] else {
        return Err(Error::other(format!(
            "give X and Z within {FARTHEST_WARP}, as in: warp 40 -25"
        )));
    };
    let (hero, height) = (hero_on_stage(game)?, Terrain::of(game)?.height(x, z));
    let mut body = game.world.get::<&mut Controller>(hero).map_err(Error::other)?;
    body.teleport(Vec3::new(x, height, z));
    Ok(format!("The ground there is at {height:.1} m"))
}

fn wear(game: &mut Context, words: &[&str]) -> Result<String> {
    let mut outfit = game.world.get::<&mut Outfit>(hero::find(game)?).map_err(Error::other)?;
    let [item] = words else {
        let items: Vec<_> = outfit.catalogue().items().iter().map(|it| it.id()).collect();
        return Err(Error::other(format!("name one item of {}", items.join(", "))));
    };
    if outfit.loadout().placement(item).is_some() {
        outfit.take_off(item);
        return Ok(format!("Took off {item}"));
    }
    outfit.wear(item).map(|()| format!("Put on {item}"))
}

fn hero_on_stage(game: &Context) -> Result<Entity> {
    if studio::is_open(game) {
        return Err(Error::other("the samurai is in the studio; leave it first"));
    }
    hero::find(game)
}

/// Each with the way to it from the samurai.
fn foes_around(game: &Context) -> Result<Vec<(Entity, Vec3)>> {
    let hero = *game.world.get::<&Transform>(hero_on_stage(game)?).map_err(Error::other)?;
    let mut foes = game.world.query::<(Entity, &Transform)>().with::<&Foe>();
    Ok(foes.iter().map(|(foe, place)| (foe, place.translation - hero.translation)).collect())
}
