//! Whom each attack would hit.

use super::Fighter;
use crate::heading::{short_way, yaw_of};
use crate::{Attack, Corpse, Foe};
use bunraku::anim::obstacles::{Capsule, Mobility};
use bunraku::{ecs::Satisfies, prelude::*};
use bunraku_characters::Controller;

/// The metres that a radian off the heading counts as.
const OFF_AXIS: f32 = 1.5;
/// A target may stand so many metres higher or lower, and so many more for each metre away.
const RISE: [f32; 2] = [0.5, 0.5];
/// The metres between the places at which the ground on the way is tried.
const PACE: f32 = 0.4;

/// Lower is better. `None` is out of reach.
fn score(attack: &Attack, fighter: &Controller, foe: Vec3) -> Option<f32> {
    let way = foe - fighter.position();
    let distance = way.with_y(0.0).length();
    let is_near = distance <= attack.range && way.y.abs() <= RISE[0] + RISE[1] * distance;
    let off = is_near.then(|| short_way(yaw_of(way) - fighter.yaw()).abs())?;
    (off <= attack.cone / 2.0).then_some(distance + OFF_AXIS * off)
}

/// Whether it can get from where it stands to the foe, with no wall, gap or cliff between.
fn is_open(game: &Context, fighter: &Controller, foe: Vec3) -> bool {
    let (start, capsule) = (fighter.position(), fighter.capsule());
    let lift = capsule.ends[0].midpoint(capsule.ends[1]) - start;
    let mut is_open = true;
    let path = Capsule::new(start + lift, foe + lift, 0.9 * capsule.radius);
    game.obstacles.contacts(path, 0.0, &mut |contact| {
        is_open &= contact.distance >= 0.0 || contact.mobility == Mobility::Loose;
    });
    let paces = (start.distance(foe) / PACE).ceil().clamp(1.0, 256.0);
    let (mut height, most) = (start.y, fighter.tuning.step_height + RISE[1] * PACE / 2.0);
    is_open
        && (1..=paces as u32).all(|pace| {
            let above = start.lerp(foe, pace as f32 / paces).with_y(height + lift.y);
            let next = game.ground.below(above).map_or(f32::INFINITY, |it| it.height);
            (next - std::mem::replace(&mut height, next)).abs() <= most
        })
}

pub(crate) fn system() -> System {
    let choose = |game: &Context| {
        let mut foes = game.world.query::<(Entity, &Foe, &Transform)>();
        type Chooser<'a> = (Entity, &'a mut Fighter, &'a Controller, Satisfies<&'a Corpse>);
        for (own, fighter, controller, is_dead) in &mut game.world.query::<Chooser<'_>>() {
            let is_ready = !is_dead && !fighter.is_busy() && controller.is_grounded();
            let Fighter { attacks, targets, team, .. } = fighter;
            targets.clear();
            targets.extend(attacks.iter().map(|attack| {
                let mut best = (f32::INFINITY, None);
                for (entity, foe, place) in foes.iter().take_while(|_| is_ready) {
                    if let Some(score) = score(attack, controller, place.translation)
                        && (score < best.0 && foe.team != *team && entity != own)
                        && is_open(game, controller, place.translation)
                    {
                        best = (score, Some(entity));
                    }
                }
                best.1
            }));
        }
    };
    let system = System::new("choose targets", choose).reads::<Foe>().reads::<Transform>();
    system.reads::<Controller>().writes::<Fighter>()
}
