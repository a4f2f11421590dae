//! The component, and the step that follows it.

use super::{
    ParticleEffect,
    stream::{Place, Stream},
};
use crate::stepped::{RATE, Stepped, earliest_shown, ensure};
use bunraku::{Random, prelude::*};
use std::collections::BTreeMap;

/// Plays an effect from its entity, on the game clock. Its particles outlive it.
#[derive(Clone, Debug)]
pub struct Emitter {
    /// Multiplies the rates and the bursts. At 0 no more are born.
    pub intensity: f32,
    /// Multiplies the colour and alpha of all its particles.
    pub tint: Vec4,
    pub(super) effect: ParticleEffect,
    pub(super) is_prewarmed: bool,
    despawns: bool,
    seed: Option<u64>,
    /// Among the [`Streams`], from its first step on.
    stream: Option<u64>,
}

impl Emitter {
    /// Starts the effect.
    pub fn new(effect: &ParticleEffect) -> Self {
        Self {
            intensity: 1.0,
            tint: Vec4::ONE,
            effect: effect.clone(),
            is_prewarmed: false,
            despawns: false,
            seed: None,
            stream: None,
        }
    }

    /// Starts the effect, and despawns the entity once the last particle is born.
    pub fn once(effect: &ParticleEffect) -> Self {
        Self { despawns: true, ..Self::new(effect) }
    }

    /// Starts as if it had been running for the longest life of its particles.
    #[must_use]
    pub fn prewarmed(self) -> Self {
        Self { is_prewarmed: true, ..self }
    }

    /// Sets [`Self::intensity`].
    #[must_use]
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets [`Self::tint`].
    #[must_use]
    pub fn with_tint(self, tint: Vec4) -> Self {
        Self { tint, ..self }
    }

    /// Fixes its random numbers, which otherwise follow from the game's seed, the entity and the step.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }
}

/// The particles of all emitters, present or gone. A game has one.
pub(super) struct Streams {
    seed: u64,
    next_key: u64,
    pub(super) all: BTreeMap<u64, Stream>,
}

impl Streams {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, next_key: 0, all: BTreeMap::new() }
    }

    /// A clone of an emitter on another entity names a stream that is not its own.
    pub(super) fn key_of(&self, entity: Entity, emitter: &Emitter) -> Option<u64> {
        emitter.stream.filter(|key| self.all.get(key).is_some_and(|it| it.owner == Some(entity)))
    }

    /// A stream that starts when `step` has ended.
    pub(super) fn start(
        &self,
        entity: Entity,
        emitter: &Emitter,
        place: Place,
        step: u64,
    ) -> Stream {
        let mix = |a: u64, b: u64| Random::new(a).bits() ^ b;
        let seed = emitter.seed.unwrap_or(mix(mix(self.seed, entity.to_bits().get()), step));
        Stream::new(entity, emitter, place, step as f64 / RATE, seed)
    }

    fn stream_of(
        &mut self,
        entity: Entity,
        emitter: &mut Emitter,
        place: Place,
        step: u64,
    ) -> &mut Stream {
        let known = self.key_of(entity, emitter);
        let new = known.is_none().then(|| self.start(entity, emitter, place, step));
        let key = *emitter.stream.insert(known.unwrap_or(self.next_key));
        self.next_key += u64::from(known.is_none());
        self.all.extend(new.map(|stream| (key, stream)));
        self.all.get_mut(&key).unwrap_or_else(|| unreachable!("it was found or added"))
    }
}

pub(super) fn system(seed: u64) -> System {
    let mut finished = Vec::new();
    System::exclusive("emit particles", move |game| {
        ensure(game, || Streams::new(seed));
        let step = game.clocks.steps();
        let (now, earliest) = (step as f64 / RATE, earliest_shown(game));
        let mut streams = game.single_mut::<Streams>()?;
        for (entity, emitter) in &mut game.world.query::<(Entity, &mut Emitter)>() {
            let stepped = Stepped::of(&game.world, entity);
            let place = Place::of(&stepped.affine);
            let stream = streams.stream_of(entity, emitter, place, step - 1);
            stream.advance(emitter, place, stepped.has_jumped, now);
            if emitter.despawns && now - stream.start > emitter.effect.duration() {
                finished.push(entity);
            }
        }
        streams.all.retain(|_, stream| {
            stream.owner = stream.owner.filter(|_| stream.time == now);
            stream.forget_the_dead(earliest) || stream.owner.is_some()
        });
        drop(streams);
        finished.drain(..).for_each(|entity| drop(game.world.despawn(entity)));
        Ok(())
    })
}
