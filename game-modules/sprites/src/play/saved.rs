//! A sprite in a saved game: by names, so that its set may change between versions of the game.

use super::{
    Condition, Sprite,
    cursor::{Cursor, Phase},
};
use crate::set::{SpriteSet, find, outfit::Dress, score::NO_BEAT};
use bunraku::{Result, StateHasher};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedSprite {
    shown: SavedCursor,
    action: SavedCursor,
    has_begun: bool,
    condition: Condition,
    variant: Option<String>,
    palette: Option<String>,
    hidden_layers: Vec<String>,
    scale: f32,
    tint: [u8; 4],
    flags: u8,
}

/// A sequence, and the tick of it.
#[derive(Serialize, Deserialize)]
struct SavedCursor(String, u32, Phase);

impl SavedSprite {
    pub(super) fn of(sprite: &Sprite) -> Self {
        let (score, art) = (&sprite.set().score, &sprite.set().art);
        let saved = |cursor: Cursor| {
            let name = &score.action_names[score.track_of(cursor.beat()).action];
            SavedCursor(name.clone(), cursor.tick(score), cursor.phase)
        };
        let named =
            |number: u8, names: &[String]| Some(names[usize::from(number.checked_sub(1)?)].clone());
        let layers = art.layer_names.iter().enumerate();
        let dress = sprite.outfit.dress;
        let hidden = layers.filter(|(index, _)| dress.hidden_layers >> index & 1 != 0);
        Self {
            shown: saved(sprite.shown),
            action: saved(sprite.action_cursor()),
            has_begun: u32::from(sprite.begun) == sprite.shown.beat(),
            condition: sprite.condition(),
            variant: named(sprite.variant, &score.variant_names),
            palette: named(sprite.palette, &art.palette_names),
            hidden_layers: hidden.map(|(_, name)| name.clone()).collect(),
            scale: dress.scale,
            tint: sprite.colors(),
            flags: sprite.flags & Sprite::SWITCHES,
        }
    }

    /// Forgets the hidden layers that a set lacks.
    pub(super) fn within(mut self, set: &SpriteSet) -> Self {
        self.hidden_layers.retain(|name| set.art.layer_names.contains(name));
        self
    }

    pub(super) fn restore(self, sprite: &mut Sprite) -> Result<()> {
        sprite.set_variant(self.variant.as_deref())?;
        sprite.set_palette(self.palette.as_deref())?;
        let [red, green, blue, flash] = self.tint;
        sprite.wear(Dress { hidden_layers: 0, scale: self.scale, tint: [red, green, blue] });
        self.hidden_layers.iter().try_for_each(|it| sprite.set_layer_visible(it, false))?;
        let (score, variant) = (&sprite.outfit.set.score, sprite.variant);
        let restored = |SavedCursor(name, tick, phase)| -> Result<Cursor> {
            let track = score.track(find("sequence", &name, &score.action_names)?, variant);
            Ok(Cursor::at(score, track, tick, phase))
        };
        (sprite.shown, sprite.waiting) = (restored(self.shown)?, restored(self.action)?);
        sprite.begun = if self.has_begun { sprite.shown.beat() as u16 } else { NO_BEAT };
        sprite.flash = flash;
        sprite.set_state(self.flags, self.condition);
        Ok(())
    }
}

pub(super) fn hash(sprite: &Sprite, hasher: &mut StateHasher) {
    let score = &sprite.set().score;
    for cursor in [sprite.shown, sprite.action_cursor()] {
        hasher.bytes(&score.action_names[score.track_of(cursor.beat()).action]);
        hasher.integer(cursor.tick(score)).integer(cursor.phase as u8);
    }
    hasher.integer(sprite.condition() as u8).integer(sprite.variant);
}
