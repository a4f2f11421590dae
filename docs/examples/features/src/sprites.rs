//! A pixel-art knight walks on the spot, and shows the side that faces the camera.

use bunraku::{prelude::*, render::PostSettings};
use bunraku_sprites::{Sprite, SpritePlace, Sprites, builtin::Adventurer};

pub(crate) fn add(app: &mut App) -> Result<()> {
    let game = &mut app.add_module(Sprites)?.context;
    // That pass would round off the texels' corners.
    game.settings.get_mut::<PostSettings>().anti_aliasing = false;
    let knight = Sprite::new(&Adventurer::Knight.set()?).with_palette("red")?.playing("walk")?;
    game.world.spawn((knight, SpritePlace::new(Vec3::ZERO, 0.8)));
    Ok(())
}
