//! The fallen, who lie and then burn away from the feet up.

use crate::heading::share;
use crate::{Aura, CombatSettings, Fighter, Foe};
use bunraku::{STEP, prelude::*};
use bunraku_characters::{Character, FootIk};

/// The steps after which a ragdoll needs nothing more of the graph that it fell out of.
const HANDOVER: u64 = 20;
/// How far flesh and gear reach past the joints, in the body's heights.
const OVERHANG: f32 = 0.17;

/// Takes the place of a [`Foe`] that falls. Its entity is despawned once it has dissolved.
#[derive(Clone, Debug)]
pub struct Corpse {
    fell_at: u64,
    height: f32,
    ends: [usize; 3],
    is_dissolving: bool,
}

impl Corpse {
    pub(crate) fn new(foe: &Foe, step: u64) -> Self {
        Self { fell_at: step, height: foe.height, ends: foe.ends, is_dissolving: false }
    }

    /// The game step in which it fell, as `Clocks::steps` counts them.
    pub fn fell_at(&self) -> u64 {
        self.fell_at
    }

    /// The line that sweeps over all of its joints, from the feet toward the head, in its model.
    fn span(&self, body: &ModelInstance, scale: f32) -> [Vec3; 2] {
        let place =
            |joint| body.joint_transform(joint).map_or(Vec3::ZERO, |it| it.translation.into());
        let [head, left, right] = self.ends.map(place);
        let feet = left.midpoint(right);
        let way = (head - feet).normalize_or(Vec3::Y);
        let skeleton = body.model().skeleton();
        // A root stays behind where the body stood.
        let joints = (0..skeleton.joint_count()).filter(|it| skeleton.parent(*it).is_some());
        let (least, most) = joints
            .map(|joint| (place(joint) - feet).dot(way))
            .fold((0.0_f32, 0.0_f32), |(least, most), it| (least.min(it), most.max(it)));
        let overhang = OVERHANG * self.height / scale;
        [feet + way * (least - overhang / 2.0), feet + way * (most + overhang)]
    }
}

pub(crate) fn age_system() -> System {
    let mut due = Vec::new();
    System::exclusive("age corpses", move |game| {
        let &CombatSettings { corpse_time, dissolve_time, .. } = game.settings.get();
        for (entity, corpse) in game.world.query_mut::<(Entity, &mut Corpse)>() {
            let steps = game.clocks.steps().saturating_sub(corpse.fell_at);
            let past = steps as f32 * STEP - corpse_time;
            let begins = past >= 0.0 && !std::mem::replace(&mut corpse.is_dissolving, true);
            if begins || steps == HANDOVER || past > dissolve_time {
                due.push((entity, begins, steps == HANDOVER, past > dissolve_time));
            }
        }
        for (entity, begins, lets_go, is_gone) in due.drain(..) {
            if lets_go {
                game.world.remove_one::<Character>(entity).ok();
                game.world.remove_one::<FootIk>(entity).ok();
                game.world.remove_one::<Fighter>(entity).ok();
            }
            if begins && !game.world.satisfies::<&Aura>(entity) {
                game.world.insert(entity, Aura::default().bundle()).ok();
            }
            if is_gone {
                game.world.despawn(entity).ok();
            }
        }
        Ok(())
    })
}

pub(crate) fn dissolve_system() -> System {
    let dissolve = |game: &Context| {
        let &CombatSettings { corpse_time, dissolve_time, .. } = game.settings.get();
        type Lying<'a> = (&'a Corpse, &'a ModelInstance, &'a Transform, &'a mut Aura);
        for (corpse, body, place, aura) in &mut game.world.query::<Lying<'_>>() {
            let age = game.clocks.game_time() - corpse.fell_at as f64 * f64::from(STEP);
            if corpse.is_dissolving {
                let [feet, head] = corpse.span(body, place.scale.y.abs());
                aura.dissolve(feet, head, share(0.0, dissolve_time, age as f32 - corpse_time));
            }
        }
    };
    let system = System::new("dissolve corpses", dissolve).reads::<Corpse>().reads::<Transform>();
    system.reads::<ModelInstance>().writes::<Aura>()
}
