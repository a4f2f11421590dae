//! The things to pick up.

use super::fight::Fighter;
use super::hero::Hero;
use super::scenery::{GALLERY_HEIGHT, TERRACE_HEIGHT, props};
use super::{find, sounds};
use crate::figure::turn;
use bunraku::anim::director::Director;
use bunraku::math::vec3;
use bunraku::{STEP, prelude::*, saving::Saved};
use bunraku_audio::{Mixer, Speaker};
use bunraku_particles::{Emitter, Outline, ParticleEffect, ParticleLayer};
use bunraku_ui::GameUi;

pub(super) const COUNT: usize = GEMS.len();
/// The ground under each, and its colour.
pub(super) const GEMS: [(Vec3, Vec3); 4] = [
    (vec3(-3.4, 0.0, 3.4), vec3(0.05, 0.55, 1.0)),
    (vec3(-5.2, TERRACE_HEIGHT, -7.3), vec3(0.1, 0.9, 0.25)),
    (vec3(9.4, GALLERY_HEIGHT, -6.6), vec3(1.0, 0.1, 0.35)),
    (vec3(7.6, 0.0, 2.2), vec3(1.0, 0.6, 0.05)),
];
const HOVER: f32 = 0.7;
/// Metres from the hero's feet.
const REACH: f32 = 1.5;

pub(super) struct Gem {
    pub index: usize,
    chime: Speaker,
}

pub(super) fn spawn(game: &mut Context) -> Result<()> {
    let glitter = ParticleEffect::new([ParticleLayer::sparkle()])?;
    for (index, (ground, color)) in GEMS.into_iter().enumerate() {
        game.world.spawn((
            Saved::new("gem"),
            Gem { index, chime: Speaker::once(&sounds::chime(index)?) },
            Transform::from_translation(ground + Vec3::Y * HOVER),
            ModelInstance::new(props::gem(color)?).without_decals(),
            PointLight::new(color, 1.2).with_range(3.0),
            Emitter::new(&glitter).prewarmed(),
            Outline::new(Vec4::ONE.with_w(0.0), 2.5),
        ));
    }
    Ok(())
}

pub(super) fn gathered(game: &Context) -> usize {
    COUNT - game.world.query::<&Gem>().iter().len()
}

/// The gem that the hero can take. They lie too far apart for there to be two.
pub(super) fn within_reach(game: &Context) -> Result<Option<Entity>> {
    let mut hero = game.world.query_one::<(&Transform, &Fighter)>(find::<Hero>(game)?);
    let (hero, fighter) = hero.get().map_err(Error::other)?;
    let mut gems = game.world.query::<(Entity, &Gem)>();
    let near = gems.iter().find(|(_, gem)| GEMS[gem.index].0.distance(hero.translation) < REACH);
    Ok(near.map(|(entity, _)| entity).filter(|_| fighter.is_alive()))
}

pub(super) fn gather(game: &mut Context) -> Result<()> {
    let (near, time) = (within_reach(game)?, game.clocks.steps() as f32 * STEP);
    for (entity, gem, place, outline) in
        game.world.query_mut::<(Entity, &Gem, &mut Transform, &mut Outline)>()
    {
        place.translation.y = GEMS[gem.index].0.y + HOVER + 0.06 * libm::sinf(2.0 * time);
        place.rotation = turn(Vec3::Y, 1.3 * time);
        outline.color.w = f32::from(near == Some(entity));
    }
    match near {
        Some(gem) if game.input.was_pressed("take") => take(game, gem),
        _ => Ok(()),
    }
}

fn take(game: &mut Context, gem: Entity) -> Result<()> {
    let Gem { chime, .. } = game.world.remove_one::<Gem>(gem).map_err(Error::other)?;
    game.world.despawn(gem).map_err(Error::other)?;
    game.single_mut::<Mixer>()?.play(chime);
    game.world.get::<&mut Director>(find::<Hero>(game)?).map_err(Error::other)?.loot();
    if gathered(game) == COUNT {
        game.ui().toast("The gate is opening");
    }
    Ok(())
}
