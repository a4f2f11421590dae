//! Keeps foes standing around a centre.

use crate::heading::{ahead, rotation, share, yaw_of};
use crate::{Aura, Foe};
use bunraku::anim::obstacles::Capsule;
use bunraku::{STEP, prelude::*};
use std::{f32::consts::TAU, fmt, sync::Arc};

/// The places that a slot tries in one step.
const TRIES: usize = 12;
/// The metres above the centre from which the ground is looked for.
const OVERHEAD: f32 = 2.0;
/// The seconds in which a newcomer with an [`Aura`] is written into the air.
const ARRIVAL: f32 = 0.7;

type Spawner = dyn Fn(&mut Context, Transform) -> Result<Entity> + Send + Sync;

/// Keeps a number of [`Foe`]s on a ring around its entity: evenly by area, apart from every other
/// foe, on the ground, clear of obstacles, and facing the centre.
///
/// A slot is free from the moment its foe falls, however long the corpse lies.
#[derive(Clone)]
#[non_exhaustive]
pub struct FoeRing {
    /// The number of slots. Lowering it despawns nobody.
    pub count: usize,
    /// The nearest that one appears, in metres.
    pub inner_radius: f32,
    /// The farthest.
    pub outer_radius: f32,
    /// The least distance from any other foe.
    pub gap: f32,
    /// The seconds from a fall to the next foe.
    pub refill_time: f32,
    /// A foe that is left farther behind than this is despawned, and its slot refills.
    pub leash: f32,
    slots: Vec<Slot>,
    spawn: Arc<Spawner>,
}

#[derive(Clone, Copy, Debug)]
enum Slot {
    Unused,
    /// With the steps for which it has been so, if it is to be seen arriving.
    Taken(Entity, Option<u32>),
    Freed(u32),
}

impl FoeRing {
    /// Slots from 4 to 11 m out, 2.5 m apart, which refill after 2.5 s. `spawn` makes a foe at the
    /// place that it is given.
    pub fn new(
        count: usize,
        spawn: impl Fn(&mut Context, Transform) -> Result<Entity> + Send + Sync + 'static,
    ) -> Self {
        Self {
            count,
            inner_radius: 4.0,
            outer_radius: 11.0,
            gap: 2.5,
            refill_time: 2.5,
            leash: 40.0,
            slots: Vec::new(),
            spawn: Arc::new(spawn),
        }
    }

    /// Those who hold its slots.
    pub fn foes(&self) -> impl Iterator<Item = Entity> {
        self.slots.iter().filter_map(|slot| match slot {
            Slot::Taken(foe, _) => Some(*foe),
            Slot::Unused | Slot::Freed(_) => None,
        })
    }

    fn tend(&self, game: &mut Context, centre: Vec3, slot: Slot) -> Result<Slot> {
        let age = match slot {
            Slot::Taken(foe, age) => return Ok(self.watch(game, centre, foe, age)),
            Slot::Freed(steps) if (steps + 1) as f32 * STEP < self.refill_time - 1e-4 => {
                return Ok(Slot::Freed(steps + 1));
            }
            Slot::Freed(_) => Some(0),
            Slot::Unused => None,
        };
        let Some(place) = (0..TRIES).find_map(|_| self.try_place(game, centre)) else {
            return Ok(slot);
        };
        let facing = rotation(yaw_of(centre - place));
        let foe = (self.spawn)(game, Transform::from_translation(place).with_rotation(facing))?;
        if !game.world.satisfies::<(&Foe, &Transform)>(foe) {
            return Err(Error::other(format!(
                "a ring spawned {foe:?}, which cannot hold its slot; give it a `Foe` and the `Transform`"
            )));
        }
        Ok(self.watch(game, centre, foe, age))
    }

    fn watch(&self, game: &mut Context, centre: Vec3, foe: Entity, age: Option<u32>) -> Slot {
        let found = game.world.query_one_mut::<(Option<&Foe>, &Transform, Option<&mut Aura>)>(foe);
        let Ok((living, place, aura)) = found else { return Slot::Freed(0) };
        let arrived =
            age.filter(|_| living.is_some()).map(|it| share(0.0, ARRIVAL, it as f32 * STEP));
        let arriving = arrived.filter(|it| *it < 1.0);
        match (aura.filter(|_| age.is_some()), arriving.zip(living)) {
            (Some(aura), Some((arrived, living))) => {
                aura.dissolve(Vec3::Y * (living.height / place.scale.y), Vec3::ZERO, 1.0 - arrived);
            }
            (Some(aura), None) => aura.show_whole(),
            (None, _) => {}
        }
        if living.is_none() {
            return Slot::Freed(0);
        }
        if (place.translation - centre).with_y(0.0).length() > self.leash.max(self.outer_radius) {
            game.world.despawn(foe).ok();
            return Slot::Freed(0);
        }
        Slot::Taken(foe, age.filter(|_| arriving.is_some()).map(|it| it + 1))
    }

    fn try_place(&self, game: &mut Context, centre: Vec3) -> Option<Vec3> {
        let [inner, outer] = [self.inner_radius, self.outer_radius].map(|it| it * it);
        let radius = game.random.between(inner..outer).sqrt();
        let place = centre + ahead(game.random.between(0.0..TAU)) * radius;
        let above = Some(place + Vec3::Y * OVERHEAD).filter(|it| it.is_finite())?;
        let place = place.with_y(game.ground.below(above)?.height);
        let mut others = game.world.query_mut::<&Transform>().with::<&Foe>().into_iter();
        let mut is_taken =
            others.any(|it| (it.translation - place).with_y(0.0).length() < self.gap);
        let body = Capsule::new(place + Vec3::Y * 0.8, place + Vec3::Y * 1.4, 0.4);
        game.obstacles.contacts(body, 0.0, &mut |contact| is_taken |= contact.distance < 0.0);
        (!is_taken).then_some(place)
    }
}

impl fmt::Debug for FoeRing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FoeRing").field("slots", &self.slots).finish_non_exhaustive()
    }
}

pub(crate) fn system() -> System {
    let mut rings = Vec::new();
    System::exclusive("refill rings", move |game| {
        // A ring is taken out of the world while its spawner has the run of that.
        for (entity, ring, place) in game.world.query_mut::<(Entity, &mut FoeRing, &Transform)>() {
            let slots = std::mem::take(&mut ring.slots);
            rings.push((entity, ring.clone(), slots, place.translation));
        }
        for (entity, ring, mut slots, centre) in rings.drain(..) {
            slots.resize(ring.count, Slot::Unused);
            for slot in &mut slots {
                *slot = ring.tend(game, centre, *slot)?;
            }
            if let Ok(ring) = game.world.query_one_mut::<&mut FoeRing>(entity) {
                ring.slots = slots;
            }
        }
        Ok(())
    })
}
