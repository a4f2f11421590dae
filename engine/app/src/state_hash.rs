//! A fingerprint of the simulation that is the same on every machine and at every frame rate.

use crate::{App, ClipPlayer, Random};
use bunraku_anim::Transform;
use hecs::{Component, Entity, World};
use std::collections::BTreeMap;

/// Feeds every component of one type to a hasher, under a part's name.
pub(crate) type HashedComponent =
    (&'static str, Box<dyn Fn(&World, &mut StateHasher) + Send + Sync>);

/// Takes the values of a component. Unlike [`std::hash::Hasher`], its result is part of the
/// engine's contract: it depends on neither the processor nor the version of Rust.
#[derive(Clone, Debug, Default)]
pub struct StateHasher(u64);

impl StateHasher {
    /// Adds a whole number or a `bool`.
    pub fn integer(&mut self, value: impl Into<i128>) -> &mut Self {
        let value = value.into();
        self.word(value as u64).word((value >> 64) as u64)
    }

    /// Adds a number. Processors differ on the sign of zero and the bits of NaN, so neither counts.
    pub fn float(&mut self, value: impl Into<f64>) -> &mut Self {
        let value = value.into();
        self.word(if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() })
    }

    /// Adds several numbers, such as a vector's `to_array()`.
    pub fn floats(&mut self, values: impl IntoIterator<Item = f32>) -> &mut Self {
        values.into_iter().fold(self, Self::float)
    }

    /// Adds text or other bytes, with their length.
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let bytes = bytes.as_ref();
        bytes.iter().fold(self.word(bytes.len() as u64), |hasher, byte| hasher.word((*byte).into()))
    }

    pub(crate) fn as_text(&self) -> String {
        format!("{:016x}", self.0)
    }

    /// The mix is one-to-one, so a change to any single word always shows.
    fn word(&mut self, word: u64) -> &mut Self {
        self.0 = Random::new(self.0 ^ word).bits();
        self
    }
}

/// The state of a simulation, as one number for each of its named parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateHash(BTreeMap<&'static str, u64>);

impl StateHash {
    /// `clips`, `clocks`, `random`, `transforms` and the game's own, in the order of their names.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.0.iter().map(|(name, hash)| (*name, *hash))
    }

    /// As files hold it.
    pub(crate) fn as_text(&self) -> BTreeMap<String, String> {
        self.parts().map(|(part, hash)| (part.to_owned(), format!("{hash:016x}"))).collect()
    }

    /// The names of the parts in which it differs from a stored one, between commas.
    pub(crate) fn parts_unlike(&self, stored: &BTreeMap<String, String>) -> String {
        let now = self.as_text();
        let differing = stored.iter().filter(|(part, hash)| now.get(*part) != Some(hash));
        differing.map(|(part, _)| part.as_str()).collect::<Vec<_>>().join(", ")
    }
}

impl App {
    /// Makes a component count in [`Self::state_hash`], under the part `name`.
    /// Leave out whatever changes with each frame instead of each step.
    ///
    /// ```
    /// struct Health(f32);
    ///
    /// let mut app = bunraku::App::new();
    /// app.hash_component("health", |health: &Health, hasher| {
    ///     hasher.float(health.0);
    /// });
    /// let before = app.state_hash();
    /// app.context.world.spawn((Health(100.0),));
    /// assert_ne!(app.state_hash(), before);
    /// ```
    pub fn hash_component<T: Component>(
        &mut self,
        name: &'static str,
        feed: impl Fn(&T, &mut StateHasher) + Send + Sync + 'static,
    ) -> &mut Self {
        let feed_all = move |world: &World, hasher: &mut _| hash_each(world, hasher, &feed);
        self.hashed_components.push((name, Box::new(feed_all)));
        self
    }

    /// Hashes the clocks, the gameplay random stream, every [`Transform`] and
    /// [`ClipPlayer`], and what [`Self::hash_component`] added. The same seed, input and
    /// number of ticks give the same hash.
    pub fn state_hash(&self) -> StateHash {
        let (world, clocks) = (&self.context.world, &self.context.clocks);
        let mut parts = BTreeMap::<_, StateHasher>::new();
        clocks.hash(parts.entry("clocks").or_default());
        parts.entry("random").or_default().integer(self.context.random.clone().bits());
        hash_each(world, parts.entry("transforms").or_default(), hash_transform);
        hash_each(world, parts.entry("clips").or_default(), ClipPlayer::hash);
        for (name, feed_all) in &self.hashed_components {
            feed_all(world, parts.entry(name).or_default());
        }
        StateHash(parts.into_iter().map(|(name, hasher)| (name, hasher.0)).collect())
    }
}

fn hash_transform(transform: &Transform, hasher: &mut StateHasher) {
    let Transform { translation, rotation, scale } = transform;
    hasher.floats(translation.to_array()).floats(rotation.to_array()).floats(scale.to_array());
}

/// In the order of the entities, since the world's own order changes with its archetypes.
fn hash_each<T: Component>(
    world: &World,
    hasher: &mut StateHasher,
    feed: impl Fn(&T, &mut StateHasher),
) {
    let mut query = world.query::<(Entity, &T)>();
    let mut components: Vec<_> = query.iter().collect();
    components.sort_unstable_by_key(|(entity, _)| entity.id());
    for (entity, component) in components {
        feed(component, hasher.integer(entity.id()));
    }
}
