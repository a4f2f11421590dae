//! One side's crowd, and what its soldiers can be told to do.

use super::{
    banner,
    cast::{Moves, Troops},
    formation::{self, Formation, REGIMENT},
};
use bunraku::{
    Random,
    anim::{
        graph::{Graph, Locomotion},
        ragdoll::RagdollRig,
    },
    prelude::*,
};
use bunraku_characters::{FootIk, Ragdoll};
use bunraku_crowd::{ClipId, Crowd, Member, MemberId, Motion, Parts, Promoted};
use std::sync::Arc;

/// Metres a second.
pub(super) const MARCH_SPEED: f32 = 1.3;
pub(super) const CHARGE_SPEED: f32 = 4.6;
/// Metres a second, away from the blow.
const KNOCKBACK: f32 = 2.2;
/// Metres: how far the fallen sink in a step, and in all.
const SINKING: (f32, f32) = (0.012, 1.0);
/// How far a soldier stands from its place in the ranks, in metres.
const RAGGEDNESS: f32 = 0.13;

pub(super) struct Host {
    /// The entity that has the crowd.
    pub(super) entity: Entity,
    /// By the soldiers' numbers.
    pub(super) members: Vec<MemberId>,
    pub(super) eye_height: f32,
    pub(super) portrait: f32,
    moves: Moves<ClipId>,
    /// By regiment.
    attacks: Vec<ClipId>,
    /// The speeds at which the feet of the march and of the charge stand still, at scale 1.
    gaits: [f32; 2],
    ragdoll: Arc<RagdollRig>,
}

/// What a soldier is told.
#[derive(Clone, Copy)]
pub(super) enum Order {
    Stand,
    March(Vec2),
    Charge(Vec2),
    /// These two face the given way.
    Guard(Vec2),
    Attack(Vec2),
    Cheer,
}

impl Host {
    pub(super) fn muster(
        game: &mut Context,
        formation: &Formation,
        side: usize,
        troops: &Troops,
    ) -> Result<Self> {
        let mut crowd = crowd(troops, formation.reach())?;
        let Moves { stand, march, charge, guard, cheer, fall } = troops.moves;
        let [stand, march, charge, guard, cheer, fall] =
            [stand, march, charge, guard, cheer, fall].map(|name| crowd.clip(name));
        let mut host = Self {
            entity: Entity::DANGLING,
            members: Vec::new(),
            eye_height: troops.eye_height,
            portrait: troops.portrait,
            moves: Moves {
                stand: stand?,
                march: march?,
                charge: charge?,
                guard: guard?,
                cheer: cheer?,
                fall: fall?,
            },
            attacks: Vec::new(),
            gaits: gait_speeds(troops)?,
            ragdoll: Arc::new(troops.model.ragdoll_rig().map_err(Error::other)?),
        };
        host.enlist(&mut crowd, formation, side, troops, &mut game.random)?;
        host.entity = game.world.spawn((crowd,));
        Ok(host)
    }

    fn enlist(
        &mut self,
        crowd: &mut Crowd,
        formation: &Formation,
        side: usize,
        troops: &Troops,
        random: &mut Random,
    ) -> Result<()> {
        let gear = parts(crowd, troops.kits.iter().flat_map(|kit| kit.parts))?;
        let banner = crowd.parts(banner::NAME)?;
        let strength = formation.strengths[side];
        for first in (0..strength).step_by(REGIMENT) {
            let mut any = |count| if first == 0 { 0 } else { random.below(count) };
            let (kit, colour) = (any(troops.kits.len()), any(troops.colours.len()));
            let hidden = gear.without(parts(crowd, troops.kits[kit].parts)?);
            self.attacks.push(crowd.clip(troops.kits[kit].attack)?);
            let cadence = random.between(0.0..1.0);
            for soldier in first..strength.min(first + REGIMENT) {
                let mut off = || random.between(-RAGGEDNESS..RAGGEDNESS);
                let place = formation.place(side, soldier) + Vec2::new(off(), off());
                let feet = Vec3::new(place.x, 0.0, place.y);
                let has_banner = random.below(troops.banner_rarity) == 0;
                let mut member = Member::new(feet, self.moves.march)
                    .with_scale(troops.scale * random.between(0.95..1.05))
                    .with_tint(
                        troops.colours[colour] * troops.brightness * random.between(0.8..1.15),
                    )
                    .with_hidden(if has_banner { hidden } else { hidden | banner });
                let order = Order::March(formation::forward(side) * MARCH_SPEED);
                self.obey(&mut member, soldier, order, random);
                member.time += cadence;
                self.members.push(crowd.spawn(member)?);
            }
        }
        Ok(())
    }

    pub(super) fn order(
        &self,
        crowd: &mut Crowd,
        soldier: usize,
        order: Order,
        random: &mut Random,
    ) -> Result<()> {
        Ok(crowd
            .change(self.members[soldier], |member| self.obey(member, soldier, order, random))?)
    }

    fn obey(&self, member: &mut Member, soldier: usize, order: Order, random: &mut Random) {
        let pace = random.between(0.85..1.1);
        let stride = |velocity: Vec2, gait: f32| velocity.length() / (gait * member.scale);
        let (clip, speed, latest_start) = match order {
            Order::Stand => (self.moves.stand, pace, 4.0),
            Order::March(velocity) => (self.moves.march, stride(velocity, self.gaits[0]), 0.15),
            Order::Charge(velocity) => (self.moves.charge, stride(velocity, self.gaits[1]), 0.6),
            Order::Guard(_) => (self.moves.guard, pace, 1.0),
            Order::Attack(_) => (self.attacks[soldier / REGIMENT], pace, 1.0),
            Order::Cheer => (self.moves.cheer, pace, 0.3),
        };
        member.play(clip);
        (member.speed, member.time) = (speed, random.between(0.0..latest_start));
        match order {
            Order::March(velocity) | Order::Charge(velocity) => member.walk(velocity),
            Order::Stand | Order::Cheer => member.walk(Vec2::ZERO),
            Order::Guard(facing) | Order::Attack(facing) => {
                member.walk(Vec2::ZERO);
                member.yaw = libm::atan2f(facing.x, facing.y);
            }
        }
    }

    /// Lowers a fallen soldier, and at last removes it. Until then it returns the seconds after
    /// which to go on.
    pub(super) fn sink(&self, game: &mut Context, soldier: usize) -> Result<Option<f32>> {
        let id = self.members[soldier];
        let crowd = game.world.query_one_mut::<&mut Crowd>(self.entity).map_err(Error::other)?;
        if crowd.character(id).is_some_and(|_| crowd.get(id).is_some_and(|it| it.is_on_ground)) {
            // It may be a ragdoll, which lies where it will.
            return Ok(Some(1.0));
        }
        let feet = crowd.position(id).unwrap_or_default() - Vec3::Y * SINKING.0;
        if game.ground.below(feet).is_none_or(|ground| feet.y < ground.height - SINKING.1) {
            crowd.remove(id)?;
            return Ok(None);
        }
        crowd.change(id, |member| (member.position, member.is_on_ground) = (feet, false))?;
        Ok(Some(bunraku::STEP))
    }

    /// A soldier who is a full character just now falls as a ragdoll.
    pub(super) fn fell(&self, game: &mut Context, soldier: usize) -> Result<()> {
        let id = self.members[soldier];
        let crowd = game.world.query_one_mut::<&mut Crowd>(self.entity).map_err(Error::other)?;
        let character = crowd.character(id).zip(crowd.pose(id)).zip(crowd.transform(id));
        crowd.change(id, |member| {
            member.play_once(self.moves.fall);
            (member.speed, member.motion, member.is_solid) = (1.0, Motion::Still, false);
        })?;
        if let Some(((entity, pose), place)) = character {
            let doll = bunraku::anim::ragdoll::Ragdoll::new(
                self.ragdoll.clone(),
                &pose,
                place.to_affine(),
            );
            let mut doll = Ragdoll::from(doll.map_err(Error::other)?);
            doll.shove(place.rotation * Vec3::NEG_Z * KNOCKBACK);
            game.world.insert_one(entity, doll).map_err(Error::other)?;
        }
        Ok(())
    }
}

fn crowd(troops: &Troops, reach: Vec2) -> Result<Crowd> {
    let Moves { stand, march, charge, guard, cheer, fall } = troops.moves;
    let attacks = troops.kits.iter().map(|kit| kit.attack);
    let feet = FootIk::new(&troops.model)?;
    let builder = Crowd::builder(Arc::clone(&troops.model))
        .clips([stand, march, charge, guard, cheer, fall].into_iter().chain(attacks))
        .tinted(troops.tinted)
        .body(troops.radius, troops.eye_height)
        .field(-reach, reach)
        .promoted(move |game, entity| {
            let promoted = game.world.get::<&Promoted>(entity).map_err(Error::other)?;
            let crowd = game.world.get::<&Crowd>(promoted.crowd()).map_err(Error::other)?;
            let is_alive = crowd.get(promoted.member()).is_some_and(|member| member.is_solid);
            drop((promoted, crowd));
            if is_alive {
                game.world.insert_one(entity, feet.clone()).map_err(Error::other)?;
            }
            Ok(())
        });
    Ok(builder.build()?)
}

fn parts<'a>(crowd: &Crowd, names: impl IntoIterator<Item = &'a &'a str>) -> Result<Parts> {
    names.into_iter().try_fold(Parts::NONE, |all, name| Ok(all | crowd.parts(name)?))
}

fn gait_speeds(Troops { model, moves, .. }: &Troops) -> Result<[f32; 2]> {
    let gaits = Locomotion::new(moves.stand).gait(moves.march).gait(moves.charge);
    let graph = Graph::new().layer(gaits).bind(model.skeleton(), model.clips())?;
    let speed = |clip, otherwise| graph.gait_speed(clip).unwrap_or(otherwise);
    Ok([speed(moves.march, MARCH_SPEED), speed(moves.charge, CHARGE_SPEED)])
}
