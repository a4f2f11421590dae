//! Sprites in the world, from step to step. Nothing here depends on the frames.

mod condition;
mod cursor;
mod held;
mod leap;
mod pick;
pub(crate) mod place;
mod reload;
mod saved;
mod sprite;
mod sweep;

pub use condition::Condition;
pub use held::{Flight, Held};
pub use leap::SpriteLeap;
pub use pick::sprite_at;
pub use place::SpritePlace;
pub use sprite::Sprite;

use bunraku::prelude::*;
use saved::SavedSprite;

pub(crate) fn add_to(app: &mut App) -> Result<()> {
    // It declares nothing, and so runs alone: it takes less time than waking a thread for it.
    let advance = |game: &Context| sweep::sweep::<_, 4>(&game.world, Sprite::advance);
    let restore = |saved: SavedSprite, entity, game: &mut Context| {
        saved.restore(&mut *game.world.get::<&mut Sprite>(entity).map_err(Error::other)?)
    };
    app.context.assets.add_reload(reload::Sets);
    app.add_system_first(Stage::Gameplay, place::remember_system())
        .add_system(Stage::Animate, System::new("advance sprites", advance))
        .add_system(Stage::Move, leap::system())
        .add_system(Stage::Move, held::flight_system())
        .add_system(Stage::Follow, held::hold_system())
        .hash_component("sprites", saved::hash)
        .hash_component("sprites", |place: &SpritePlace, hasher| {
            hasher.floats(place.position.to_array()).float(place.yaw);
        })
        .save_component_as("sprite", SavedSprite::of, restore)?
        .save_component::<SpritePlace>("sprite place")?
        .save_component::<Held>("held sprite")?
        .save_component::<Flight>("sprite flight")?
        .save_component::<SpriteLeap>("sprite leap")?;
    Ok(())
}
