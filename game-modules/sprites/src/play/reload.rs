//! Moves sprites onto an edited set, each at the tick that it had reached.

use super::{Flight, Held, Sprite, saved::SavedSprite};
use crate::SpriteSet;
use bunraku::{prelude::*, reload::Reload};
use std::{path::PathBuf, sync::Arc};

pub(super) struct Sets;

impl Reload for Sets {
    type Asset = SpriteSet;
    type Fresh = Arc<SpriteSet>;

    const KIND: &'static str = "sprite set";

    fn find(&self, game: &Context, found: &mut dyn FnMut(&Arc<SpriteSet>)) {
        game.world.query::<&Sprite>().iter().for_each(|sprite| found(sprite.set()));
    }

    fn files(&self, set: &SpriteSet) -> Vec<PathBuf> {
        set.recipe.as_ref().map(|recipe| recipe.files.clone()).unwrap_or_default()
    }

    fn read(&self, old: &SpriteSet) -> Result<Arc<SpriteSet>> {
        let recipe = old.recipe.as_ref().ok_or_else(|| Error::other("it has no file"))?;
        let new = recipe.make()?;
        // The game would end with an error the next time that it named one of these.
        for (kind, old, new) in [
            ("sequence", &old.score.action_names, &new.score.action_names),
            ("variant", &old.score.variant_names, &new.score.variant_names),
            ("palette", &old.art.palette_names, &new.art.palette_names),
            ("point", &old.art.point_names, &new.art.point_names),
        ] {
            if let Some(name) = old.iter().find(|name| !new.contains(name)) {
                let problem = format!(
                    "the {kind} {name:?} is gone, and the game may still name it; put it back, or \
                     start the game again"
                );
                return Err(Error::File { path: recipe.files[0].clone(), problem });
            }
        }
        Ok(new)
    }

    fn replace(&self, game: &mut Context, old: &Arc<SpriteSet>, new: &Self::Fresh) -> Result<()> {
        let mut moved = Vec::new();
        for sprite in game.world.query_mut::<&mut Sprite>() {
            if Arc::ptr_eq(sprite.set(), old) {
                let mut next = Sprite::new(new);
                SavedSprite::of(sprite).within(new).restore(&mut next)?;
                moved.push((sprite, next));
            }
        }
        moved.into_iter().for_each(|(sprite, next)| *sprite = next);

        // A remembered hand names a beat of the old set.
        let beat_of = |holder| {
            let sprite = game.world.get::<&Sprite>(holder).ok()?;
            Arc::ptr_eq(sprite.set(), new).then(|| sprite.shown.beat())
        };
        for held in &mut game.world.query::<&mut Held>() {
            if let Some((hand, beat)) = held.last_hand.as_mut().zip(beat_of(held.holder)) {
                hand.beat = beat;
            }
        }
        for thrower in game.world.query::<&mut Flight>().iter().flat_map(|it| &mut it.thrower) {
            thrower.hand.beat = beat_of(thrower.entity).unwrap_or(thrower.hand.beat);
        }
        Ok(())
    }
}
