//! Who marches where. A member is looked at twice a second, and a promoted one in every step.

use super::Horde;
use crate::heading::{short_way, yaw_of};
use bunraku::math::Vec3Swizzles;
use bunraku::prelude::*;
use bunraku_crowd::{Crowd, Member, MemberId, Motion, Promoted};

/// The steps from one look at a member to the next.
const ROUND: usize = 30;
/// The metres from its goal at which one halts, and at which one sets off again.
const SLACK: [f32; 2] = [0.7, 2.0];
/// The nearest and the farthest that a challenger wants to be, in metres.
const STANDOFF: [f32; 2] = [2.2, 4.4];
/// The radians by which one that stands, and one that marches, may be turned the wrong way.
const ASTRAY: [f32; 2] = [0.5, 0.12];
/// The metres by which those who march past keep clear of the quarry.
const BERTH: f32 = 4.5;
/// The seconds from one clip to the other.
const FADE: f32 = 0.35;

/// To stand or to march, facing some way.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub(super) marches: bool,
    pub(super) way: Vec3,
}

impl Horde {
    fn order(&self, id: MemberId, member: &Member, quarry: Vec2, challenges: bool) -> Order {
        let (post, place) = (self.posts[id.index()], member.position.xz());
        let to_quarry = quarry - place;
        let to_goal = if challenges {
            let standoff = STANDOFF[0] + post.caution * (STANDOFF[1] - STANDOFF[0]);
            to_quarry.normalize_or_zero() * (to_quarry.length() - standoff).max(0.0)
        } else {
            self.centre + post.direction * self.radius_at(post.rank) - place
        };
        let marches = to_goal.length() > SLACK[usize::from(member.clip != self.clips[1])];
        let way = match marches {
            true if challenges => to_goal,
            true => skirting(to_goal, to_quarry),
            false => to_quarry,
        };
        let way = way.normalize_or(Vec2::Y);
        Order { marches, way: Vec3::new(way.x, 0.0, way.y) }
    }

    /// Changes a member only where it must, since each change is an upload.
    fn tell(&self, member: &mut Member, Order { marches, way }: Order) {
        let clip = self.clips[usize::from(marches)];
        let is_astray = short_way(yaw_of(way) - member.yaw).abs() > ASTRAY[usize::from(marches)];
        // One that has just been demoted is still.
        if member.clip != clip || is_astray || member.motion == Motion::Still {
            member.walk(way.xz() * if marches { self.pace(member) } else { 0.0 });
            member.yaw = yaw_of(way);
        }
        self.play(member, marches);
    }

    fn play(&self, member: &mut Member, marches: bool) {
        let clip = self.clips[usize::from(marches)];
        if member.clip != clip {
            member.play(clip);
            member.fade = FADE;
        }
    }

    fn command(
        &self,
        game: &Context,
        crowd: &mut Crowd,
        quarry: Vec2,
        near: &[Near],
    ) -> Result<()> {
        let turn = game.clocks.steps() as usize % ROUND;
        for &id in self.members.iter().skip(turn).step_by(ROUND) {
            if crowd.contains(id) && crowd.character(id).is_none() {
                crowd.change(id, |it| self.tell(it, self.order(id, it, quarry, false)))?;
            }
        }
        for (place, &Near { member: id, entity, is_leaving, .. }) in near.iter().enumerate() {
            let Some(member) = crowd.get(id) else { continue };
            let order = self.order(id, &member, quarry, place < self.challengers);
            let begins = member.clip != self.clips[usize::from(order.marches)];
            self.kit.obey(&game.world, entity, order, self.pace(&member), begins.then_some(FADE));
            crowd.change(id, |it| match is_leaving {
                true => self.tell(it, order),
                false => self.play(it, order.marches),
            })?;
        }
        Ok(())
    }

    /// The ranks stay while the quarry is among them.
    fn follow(&mut self, quarry: Vec2) {
        if self.centre.distance(quarry) > self.radius_at(self.count as f32) {
            self.centre = quarry;
        }
    }
}

/// The way to a goal that does not lead through the fight.
fn skirting(to_goal: Vec2, to_quarry: Vec2) -> Vec2 {
    let berth = BERTH.min(0.9 * to_goal.distance(to_quarry));
    let along = to_goal.dot(to_quarry) / to_goal.length_squared();
    if !(0.0..1.0).contains(&along) || to_quarry.distance(to_goal * along) >= berth {
        return to_goal;
    }
    // Along the tangent to that circle, or around it from within.
    let aside = to_quarry.perp() * to_quarry.perp_dot(to_goal).signum();
    to_quarry * (to_quarry.length_squared() - berth * berth).max(0.0).sqrt() + aside * berth
}

/// A promoted member.
struct Near {
    distance: f32,
    member: MemberId,
    entity: Entity,
    /// Its member may have to march on alone from this step.
    is_leaving: bool,
}

pub(super) fn system() -> System {
    let mut near = Vec::new();
    System::exclusive("command hordes", move |game| {
        for (own, horde, crowd) in &mut game.world.query::<(Entity, &mut Horde, &mut Crowd)>() {
            let Some(quarry) = horde.find_quarry(game) else { continue };
            horde.follow(quarry.xz());
            horde.muster(crowd, quarry.y)?;

            near.clear();
            for (entity, it, place) in &mut game.world.query::<(Entity, &Promoted, &Transform)>() {
                // A game may have members of its own in the crowd.
                if it.crowd() == own && it.member().index() < horde.posts.len() {
                    let distance = place.translation.xz().distance(quarry.xz());
                    let (member, is_leaving) = (it.member(), it.presence() == 0.0);
                    near.push(Near { distance, member, entity, is_leaving });
                }
            }
            near.sort_unstable_by(|a, b| {
                a.distance.total_cmp(&b.distance).then(a.member.cmp(&b.member))
            });
            horde.command(game, crowd, quarry.xz(), &near)?;
        }
        Ok(())
    })
}
