//! Writes a game down.

use super::{
    SaveFile, Saved,
    file::{Contents, SavedEntity, VERSION, Values, unplaced},
    layout::{Layout, write_ids},
    registry::Pass,
};
use crate::{App, Error, Result, components::transform, user_folder::refuse_to_replace};
use hecs::Entity;
use std::path::Path;

impl App {
    /// Saves the game now, where a system would ask [`Saves::save`](super::Saves::save). It refuses
    /// to replace a file that this game cannot read.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let (path, _zone) = (path.as_ref(), bunraku_zones::zone("save game"));
        self.start()?;
        transform::tidy(&mut self.context.world);
        if path.exists() {
            let old = SaveFile::open(path).and_then(|old| old.check(&self.saved_parts));
            old.map_err(refuse_to_replace)?;
        }
        let text = self.snapshot()?.into_text()?;
        Ok(bunraku_assets::write_file(path, text.as_bytes())?)
    }

    fn snapshot(&self) -> Result<Contents> {
        let (world, scenes) = (&self.context.world, &self.context.scenes);
        let Some((scene, roster)) = scenes.current().zip(self.roster.as_ref()) else {
            return Err(Error::other("only a game of a `Scene` can be saved; use `Scene::app`"));
        };
        let mut marked: Vec<_> = world
            .query::<(Entity, &Saved)>()
            .iter()
            .map(|(it, saved)| (it, saved.clone()))
            .collect();
        marked.sort_unstable_by_key(|(entity, _)| *entity);
        let entity = |(entity, saved): (Entity, Saved)| {
            let identity = roster.identities.get(&entity);
            Ok(SavedEntity {
                id: unplaced(write_ids([entity])),
                name: identity.map_or(saved.name(), |(name, _)| name).to_owned(),
                nth: identity.map(|(_, nth)| *nth),
                components: self.values(Some(entity))?,
            })
        };
        let gone = roster.identities.iter().filter(|(entity, _)| !world.contains(**entity));
        let parts = self.saved_parts.parts.iter();
        Ok(Contents {
            version: VERSION,
            checksum: None,
            scene: scene.name().into(),
            seed: unplaced(self.seed().to_string()),
            carried: scenes.carried.clone(),
            start: roster.fingerprint.clone(),
            gone: gone.map(|(_, identity)| identity.clone()).collect(),
            versions: parts.map(|part| (part.name.into(), part.version)).collect(),
            state: self.values(None)?,
            entities: marked.into_iter().map(entity).collect::<Result<_>>()?,
            hash: self.state_hash().as_text(),
            layout: Layout::of(world),
        })
    }

    /// An entity's components, or the state that belongs to none.
    fn values(&self, entity: Option<Entity>) -> Result<Values> {
        let mut values = Values::new();
        for part in &self.saved_parts.parts {
            if (part.pass == Pass::State) == entity.is_none() {
                let text = (part.write)(&self.context, entity.unwrap_or(Entity::DANGLING))
                    .map_err(|error| {
                        Error::other(format!("{:?} cannot be saved: {error}", part.name))
                    })?;
                values.extend(text.map(|text| (part.name.into(), unplaced(text))));
            }
        }
        Ok(values)
    }
}
