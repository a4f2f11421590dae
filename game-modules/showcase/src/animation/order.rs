//! What a character can be told, by a key or by a routine alike.

use super::cast::Ragdolls;
use bunraku::anim::director::{Director, Posture, Ride, Weapon};
use bunraku::anim::humanoid::Bone;
use bunraku::prelude::*;
use bunraku_characters::{Controller, Ragdoll};
use bunraku_figure::Prop;

/// Newton seconds, up and back in the victim's own frame.
const BLOW: Vec3 = Vec3::new(25.0, 45.0, -130.0);

#[derive(Clone, Copy)]
pub(super) enum Order {
    /// Faces a yaw whichever way it moves, or with `None` faces its travel.
    Face(Option<f32>),
    Jump,
    Hold(&'static [Prop]),
    Attack(Weapon),
    Hit,
    Cast,
    Loot,
    Emote(&'static str),
    Rest(Option<Posture>),
    Ride(Ride),
    /// Turns one of the director's switches on or off.
    Set(fn(&mut Director, bool), bool),
    /// Is struck down as a ragdoll.
    Collapse,
    /// Is whole again, at this place on the map.
    Return(f32, f32),
}

impl Order {
    pub(super) fn give(self, game: &mut Context, entity: Entity) -> Result<()> {
        let world = &mut game.world;
        match self {
            Self::Face(yaw) => part::<Controller>(world, entity)?.face(yaw),
            Self::Jump => part::<Controller>(world, entity)?.jump(),
            Self::Hold(held) => {
                let body = part::<ModelInstance>(world, entity)?;
                for prop in crate::figure::ARMOURY {
                    body.set_visible(prop.name(), held.contains(prop))?;
                }
            }
            Self::Attack(weapon) => _ = part::<Director>(world, entity)?.attack(weapon),
            Self::Hit => _ = part::<Director>(world, entity)?.hit(),
            Self::Cast => _ = part::<Director>(world, entity)?.cast(),
            Self::Loot => _ = part::<Director>(world, entity)?.loot(),
            Self::Emote(name) => _ = part::<Director>(world, entity)?.emote(name),
            Self::Rest(posture) => part::<Director>(world, entity)?.set_posture(posture),
            Self::Ride(ride) => part::<Director>(world, entity)?.set_ride(Some(ride)),
            Self::Set(switch, is_on) => switch(part::<Director>(world, entity)?, is_on),
            Self::Collapse => {
                let rig = part::<Ragdolls>(world, entity)?.0.clone();
                let mut ragdoll = Ragdoll::of(world, entity, &rig)?;
                ragdoll.strike(Bone::Chest, part::<Transform>(world, entity)?.rotation * BLOW);
                world.insert_one(entity, ragdoll).map_err(Error::other)?;
            }
            Self::Return(x, z) => {
                world.remove_one::<Ragdoll>(entity).ok();
                part::<Controller>(world, entity)?.teleport(Vec3::new(x, 0.0, z));
            }
        }
        Ok(())
    }
}

pub(super) fn part<T: bunraku::ecs::Component>(
    world: &mut bunraku::ecs::World,
    entity: Entity,
) -> Result<&mut T> {
    world.query_one_mut::<&mut T>(entity).map_err(Error::other)
}
