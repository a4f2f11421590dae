//! The module's one component, which keeps the game in step with the settings.

use crate::{
    LandscapeSettings, Terrain, TerrainSettings,
    materials::{Maps, TextureSet},
    terrain::Relief,
};
use bunraku::{STEP, math::DVec2, prelude::*};
use std::sync::Arc;

pub(crate) struct Land {
    pub(crate) terrain: Terrain,
    /// As of the last tick or frame.
    pub(crate) relief: Arc<Relief>,
    texture_set: TextureSet,
    /// How far the wind has blown by the last step, and in it.
    blown: DVec2,
    last_gust: DVec2,
}

impl Land {
    /// Metres, at the instant that the frame shows.
    pub(crate) fn blown(&self, game: &Context) -> DVec2 {
        self.blown - self.last_gust * f64::from(1.0 - game.clocks.step_fraction())
    }

    pub(crate) fn maps(&self, game: &Context) -> Arc<Maps> {
        let material = game.settings.get::<TerrainSettings>().material;
        self.texture_set.maps.clone().unwrap_or_else(|| Maps::built_in(material))
    }
}

pub(crate) fn add_to(app: &mut App) {
    let terrain = Terrain::new(app.context.settings.get());
    app.context.ground = terrain.relief();
    keep_land(&mut app.context, &terrain);

    let system = |name: &'static str, run: fn(&mut Context) -> Result<()>| {
        let terrain = terrain.clone();
        System::exclusive(name, move |game| {
            keep_land(game, &terrain);
            run(game)
        })
    };
    app.add_system_first(Stage::Input, system("reshape the terrain", follow_ground));
    app.add_system(Stage::Follow, system("blow the wind", blow));
    app.add_system_first(Stage::Interpolate, system("dress the terrain", dress));
    app.on_start(|game| follow_ground(game).and_then(|()| follow_texture_set(game)));
}

/// A game may clear its world for a new level.
fn keep_land(game: &mut Context, terrain: &Terrain) {
    if game.single::<Land>().is_err() {
        game.world.spawn((Land {
            terrain: terrain.clone(),
            relief: terrain.relief(),
            texture_set: TextureSet::default(),
            blown: DVec2::ZERO,
            last_gust: DVec2::ZERO,
        },));
    }
}

/// A new ground tells crowds to find their footing again. One that the game has set stays.
fn follow_ground(game: &mut Context) -> Result<()> {
    let mut land = game.single_mut::<Land>()?;
    let is_the_ground = std::ptr::addr_eq(Arc::as_ptr(&game.ground), Arc::as_ptr(&land.relief));
    let relief = land.terrain.follow(game.settings.get());
    land.relief = Arc::clone(&relief);
    drop(land);
    if is_the_ground {
        game.ground = relief;
    }
    Ok(())
}

fn follow_texture_set(game: &Context) -> Result<()> {
    let folder = &game.settings.get::<TerrainSettings>().texture_set;
    game.single_mut::<Land>()?.texture_set.follow(folder)
}

/// A folder that is mistyped in play must not end the game.
fn dress(game: &mut Context) -> Result<()> {
    follow_ground(game)?;
    if let Err(error) = follow_texture_set(game) {
        log::warn!("{error}");
    }
    Ok(())
}

fn blow(game: &mut Context) -> Result<()> {
    let gust = (game.settings.get::<LandscapeSettings>().wind() * STEP).as_dvec2();
    let mut land = game.single_mut::<Land>()?;
    (land.blown, land.last_gust) = (land.blown + gust, gust);
    Ok(())
}
