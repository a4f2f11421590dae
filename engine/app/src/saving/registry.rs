//! What a game has chosen to save.

use super::{SaveFormat, text};
use crate::{App, Context, Error, Result};
use hecs::{Component, Entity, TypeInfo, World};
use serde::{Serialize, de::DeserializeOwned};
use std::{any::TypeId, sync::Arc};

/// When a part is restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    /// A whole component: before entities are rebuilt, and again after.
    Whole,
    /// Into a component that the entity has by then.
    Into,
    /// State that belongs to no entity, last.
    State,
}

/// Puts a value that has been read into the game.
pub(super) type Restoration = Box<dyn FnOnce(Entity, &mut Context) -> Result<()>>;
type Write = Box<dyn Fn(&Context, Entity) -> Result<Option<String>> + Send + Sync>;
type Read = Box<dyn Fn(u32, &str) -> Result<Restoration, String> + Send + Sync>;
type Rebuild = Box<dyn Fn(Entity, &mut Context) -> Result<()> + Send + Sync>;

/// A kind of component, or a piece of state. State ignores the entities that it is given.
pub(super) struct Part {
    pub(super) name: &'static str,
    pub(super) version: u32,
    pub(super) pass: Pass,
    /// The component, or what the state is saved as.
    pub(super) kind: TypeInfo,
    pub(super) write: Write,
    pub(super) read: Read,
    pub(super) remove: fn(&mut World, Entity),
}

impl Part {
    /// `take` gives nothing for an entity that has no `T`.
    pub(super) fn new<T: Component, D: Serialize + DeserializeOwned + 'static>(
        format: SaveFormat<D>,
        pass: Pass,
        take: impl Fn(&Context, Entity) -> Result<Option<D>> + Send + Sync + 'static,
        restore: impl Fn(D, Entity, &mut Context) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        let write =
            move |game: &Context, entity| take(game, entity)?.as_ref().map(as_text).transpose();
        Self::writing::<T, D>(format, pass, Box::new(write), restore)
    }

    /// Saves each `T` as the `D` that `take` makes of it.
    pub(super) fn of<T: Component, D: Serialize + DeserializeOwned + 'static>(
        format: SaveFormat<D>,
        pass: Pass,
        take: impl Fn(&T) -> D + Send + Sync + 'static,
        restore: impl Fn(D, Entity, &mut Context) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        let take = move |game: &Context, entity| {
            Ok(game.world.get::<&T>(entity).ok().map(|component| take(&component)))
        };
        Self::new::<T, D>(format, pass, take, restore)
    }

    fn writing<T: Component, D: DeserializeOwned + 'static>(
        format: SaveFormat<D>,
        pass: Pass,
        write: Write,
        restore: impl Fn(D, Entity, &mut Context) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        let (name, version, restore) = (format.name, format.version, Arc::new(restore));
        let read = move |version, saved: &str| -> Result<Restoration, String> {
            let (value, restore) = (format.read(version, saved)?, Arc::clone(&restore));
            Ok(Box::new(move |entity, game| restore(value, entity, game)))
        };
        let remove = |world: &mut World, entity| drop(world.remove_one::<T>(entity));
        Self { name, version, pass, kind: TypeInfo::of::<T>(), write, read: Box::new(read), remove }
    }
}

fn as_text(value: &impl Serialize) -> Result<String> {
    text::write(value).map_err(Error::other)
}

pub(super) fn insert<T: Component>(component: T, entity: Entity, game: &mut Context) -> Result<()> {
    game.world.insert_one(entity, component).map_err(Error::other)
}

/// In the order of registration.
#[derive(Default)]
pub(crate) struct Registry {
    pub(super) parts: Vec<Part>,
    pub(super) rebuilds: Vec<(String, Rebuild)>,
    pub(super) derivations: Vec<fn(&mut Context) -> Result<()>>,
}

impl Registry {
    /// A module that is added twice registers twice, and that is no error.
    fn add(&mut self, part: Part) -> Result<()> {
        let identity =
            |part: &Part| -> (TypeId, Pass, u32) { (part.kind.id(), part.pass, part.version) };
        match self.parts.iter().find(|other| other.name == part.name) {
            None => self.parts.push(part),
            Some(other) if identity(other) == identity(&part) => {}
            Some(_) => {
                let name = part.name;
                return Err(Error::other(format!("two things are saved as {name:?}; rename one")));
            }
        }
        Ok(())
    }
}

impl App {
    /// Saves the `T` of each [`Saved`](super::Saved) entity. A load also takes it from those that
    /// had lost it.
    pub fn save_component<T: Component + Serialize + DeserializeOwned>(
        &mut self,
        format: impl Into<SaveFormat<T>>,
    ) -> Result<&mut Self> {
        let write = |game: &Context, entity| {
            game.world.get::<&T>(entity).ok().map(|component| as_text(&*component)).transpose()
        };
        let part = Part::writing::<T, T>(format.into(), Pass::Whole, Box::new(write), insert);
        self.saved_parts.add(part)?;
        Ok(self)
    }

    /// Saves what `take` gives of each `T`, for components that hold models, graphs and the like.
    /// `restore` runs once the entity has its whole components and has been
    /// [rebuilt](Self::rebuild_saved), so it can change the `T` that is there, or insert one.
    pub fn save_component_as<T: Component, D: Serialize + DeserializeOwned + 'static>(
        &mut self,
        format: impl Into<SaveFormat<D>>,
        take: impl Fn(&T) -> D + Send + Sync + 'static,
        restore: impl Fn(D, Entity, &mut Context) -> Result<()> + Send + Sync + 'static,
    ) -> Result<&mut Self> {
        self.saved_parts.add(Part::of(format.into(), Pass::Into, take, restore))?;
        Ok(self)
    }

    /// Saves state that belongs to no saved entity, such as a module's own. `restore` runs after
    /// all components are back, in a game that has started but has run no tick.
    pub fn save_state<D: Serialize + DeserializeOwned + 'static>(
        &mut self,
        format: impl Into<SaveFormat<D>>,
        take: impl Fn(&Context) -> Result<D> + Send + Sync + 'static,
        restore: impl Fn(D, &mut Context) -> Result<()> + Send + Sync + 'static,
    ) -> Result<&mut Self> {
        self.saved_parts.add(Part::new::<fn() -> D, D>(
            format.into(),
            Pass::State,
            move |game, _| take(game).map(Some),
            move |state, _, game| restore(state, game),
        ))?;
        Ok(self)
    }

    /// Says how an entity that was spawned after the start with [`Saved::new(name)`](super::Saved)
    /// gets back what cannot be saved, such as its model. `rebuild` can read the entity's saved
    /// components, and whatever it inserts in their place is overwritten.
    pub fn rebuild_saved(
        &mut self,
        name: impl Into<String>,
        rebuild: impl Fn(Entity, &mut Context) -> Result<()> + Send + Sync + 'static,
    ) -> &mut Self {
        self.saved_parts.rebuilds.push((name.into(), Box::new(rebuild)));
        self
    }

    /// For a module that makes components from others, as a person's model is made. A load runs
    /// `derive` after the rebuilds, so that what was saved of those components finds them there.
    #[doc(hidden)]
    pub fn derive_on_load(&mut self, derive: fn(&mut Context) -> Result<()>) -> &mut Self {
        self.saved_parts.derivations.push(derive);
        self
    }
}
