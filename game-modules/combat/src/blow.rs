//! Contact: the fall, the hit-stop and the shake, all in one step.

use crate::{CombatSettings, Corpse, Foe, Shake, horde, spray};
use bunraku::anim::humanoid::Bone;
use bunraku::prelude::*;
use bunraku_characters::{Blocking, Character, Ragdoll};

/// The seconds for which a parted body's legs still try to stand.
const BRACING: f32 = 0.4;

/// What landing on a [`Foe`] does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blow {
    /// Newton seconds along its direction: 40 is a punch, and 200 throws.
    pub push: f32,
    /// Newton seconds upward.
    pub lift: f32,
    /// Whether it parts a body that is [severable](Foe::severable).
    pub severs: bool,
    /// The real seconds for which the game slows to a crawl.
    pub hit_stop: f32,
    /// The share of its speed that the game keeps in them. At 0 it stands still.
    pub hit_stop_scale: f32,
    /// The radians by which the camera is shaken.
    pub shake: f32,
}

/// A blow that has landed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Who took it.
    pub victim: Entity,
    /// The middle of that body, in the world.
    pub point: Vec3,
    /// Whether the victim is now a [`Corpse`].
    pub is_fatal: bool,
    /// Whether it is in two pieces.
    pub severed: bool,
}

impl Blow {
    /// Throws a body back, with a short stop.
    pub const SHOVE: Self = Self {
        push: 330.0,
        lift: 90.0,
        severs: false,
        hit_stop: 0.07,
        hit_stop_scale: 0.15,
        shake: 0.014,
    };

    /// Parts a body, with a longer stop.
    pub const CUT: Self = Self {
        push: 125.0,
        lift: 120.0,
        severs: true,
        hit_stop: 0.12,
        hit_stop_scale: 0.08,
        shake: 0.02,
    };

    /// The same as someone else's blow, which stops no time and shakes half as much.
    #[must_use]
    pub fn remote(self) -> Self {
        Self { hit_stop: 0.0, shake: self.shake / 2.0, ..self }
    }

    /// Lands it at once, travelling in `direction`. It does nothing to an entity that is no [`Foe`]
    /// by now. Call it in a game step, outside any query.
    pub fn land(&self, game: &mut Context, victim: Entity, direction: Vec3) -> Result<Option<Hit>> {
        let Ok((foe, place)) = game.world.query_one_mut::<(&mut Foe, &Transform)>(victim) else {
            return Ok(None);
        };
        foe.lives = foe.lives.saturating_sub(1);
        let (foe, point) = (foe.clone(), foe.middle(place));
        let is_fatal = foe.lives == 0;
        let severed = is_fatal && self.severs && foe.halves.is_some();
        let direction = direction.normalize_or_zero();
        if is_fatal {
            self.fell(game, victim, &foe, severed, direction)?;
        } else if let Ok(character) = game.world.query_one_mut::<&mut Character>(victim) {
            // A graph need not have a flinch.
            character.trigger("hit").ok();
        }
        if severed {
            spray::spawn(game, point, direction)?;
        }
        let seconds = self.hit_stop * game.settings.get::<CombatSettings>().hit_stop;
        game.clocks.slow_down(seconds, self.hit_stop_scale);
        game.single_mut::<Shake>()?.add(self.shake);
        Ok(Some(Hit { victim, point, is_fatal, severed }))
    }

    fn fell(
        &self,
        game: &mut Context,
        victim: Entity,
        foe: &Foe,
        severs: bool,
        direction: Vec3,
    ) -> Result<()> {
        let halves = foe.halves.as_ref().filter(|_| severs);
        let mut ragdoll = Ragdoll::of(&game.world, victim, halves.map_or(&foe.rig, |it| &it.rig))?;
        let impulse = direction * self.push + Vec3::Y * self.lift;
        if let Some(halves) = halves {
            halves
                .put_on(&mut *game.world.get::<&mut ModelInstance>(victim).map_err(Error::other)?);
            // The waist is dragged across with the blade, which spins the upper half away, while
            // the legs stand for a moment longer.
            let across = Vec3::Y.cross(direction) * (0.3 * impulse.length());
            ragdoll.strike(halves.waist, 0.45 * impulse + across);
            ragdoll.strike(Bone::Chest, 0.55 * impulse - 0.4 * across);
            ragdoll.strike(Bone::Hips, 0.1 * direction * self.push - 0.15 * across);
            ragdoll.set_bracing(BRACING);
        } else {
            ragdoll.strike(Bone::Chest, 0.3 * impulse);
            ragdoll.strike(Bone::Hips, 0.7 * impulse);
        }
        horde::discharge(&mut game.world, victim);
        game.world.remove_one::<Blocking>(victim).ok();
        game.world.remove_one::<Foe>(victim).ok();
        let corpse = Corpse::new(foe, game.clocks.steps());
        game.world.insert(victim, (ragdoll, corpse)).map_err(Error::other)
    }

    pub(crate) fn fields(&mut self) -> [Field<'_>; 6] {
        let impulse = |name, value| Field::number(name, value, -1e4..=1e4).unit("newton seconds");
        [
            impulse("push", &mut self.push).about("How hard it throws"),
            impulse("lift", &mut self.lift).about("How hard it lifts"),
            Field::toggle("severs", &mut self.severs).about("Whether it parts a body"),
            Field::number("hit_stop", &mut self.hit_stop, 0.0..=10.0)
                .unit("seconds")
                .about("How long it slows the game"),
            Field::number("hit_stop_scale", &mut self.hit_stop_scale, 0.0..=1.0)
                .about("The share of its speed that the game keeps meanwhile"),
            Field::number("shake", &mut self.shake, 0.0..=0.2)
                .unit("radians")
                .about("How far it shakes the camera"),
        ]
    }
}
