//! A samurai wears items of a catalogue.

use bunraku::prelude::*;
use bunraku_equipment::{Catalogue, Equipment, Outfit};

pub(crate) fn add(app: &mut App) -> Result<()> {
    let mut outfit = Outfit::new(Catalogue::built_in());
    outfit.wear("naginata")?;
    outfit.wear("banner")?;
    let samurai = bunraku_figure::samurai_with(&[])?;
    let (walking, body) = (ClipPlayer::new(&samurai, "walk")?, ModelInstance::new(samurai));
    app.add_module(Equipment)?.context.world.spawn((Transform::IDENTITY, body, walking, outfit));
    Ok(())
}
