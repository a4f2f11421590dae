//! Props on joints, placed in metres.

use crate::JointKey;
use bunraku::ecs::World;
use bunraku::prelude::*;

/// A longer chain of parents than this is a cycle, which the engine reports.
const MAX_DEPTH: usize = 1024;

/// Keeps an entity's place and size on its [`Parent`] in metres, whatever the scale of the parent
/// and of its joints. The socket owns the entity's [`Transform`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Socket {
    /// Along the joint's axes, in metres. A change shows after the next tick, paused or not.
    pub offset: Transform,
}

impl Socket {
    /// The components that hang an entity on a joint of `owner`'s model.
    pub fn on(
        world: &World,
        owner: Entity,
        joint: impl JointKey,
        offset: Transform,
    ) -> Result<(Self, Parent, Transform)> {
        let instance = world.get::<&ModelInstance>(owner).map_err(|_| {
            Error::other(format!("{owner:?} has no joints for a socket; give it a `ModelInstance`"))
        })?;
        let (socket, parent) =
            (Self { offset }, Parent::joint(owner, joint.index_in(instance.model())?));
        Ok((socket, parent, socket.transform(world, parent)))
    }

    fn transform(&self, world: &World, parent: Parent) -> Transform {
        let metres = unit_of(world, parent);
        let units = if metres.is_normal() { metres.recip() } else { 1.0 };
        let Transform { translation, scale, .. } = self.offset;
        self.offset.with_translation(translation * units).with_scale(scale * units)
    }
}

/// The metres in a unit of a parent's space. Joints count as they are at rest, so a clip that
/// scales a hand scales what it holds.
fn unit_of(world: &World, parent: Parent) -> f32 {
    let volume = |transform: &Transform| f64::from(transform.scale.abs().element_product());
    let above = |link: &Parent| world.get::<&Parent>(link.entity).ok().map(|parent| *parent);
    let mut total = 1.0;
    for link in std::iter::successors(Some(parent), above).take(MAX_DEPTH) {
        total *= world.get::<&Transform>(link.entity).map_or(1.0, |it| volume(&it));
        if let Ok(instance) = world.get::<&ModelInstance>(link.entity) {
            let skeleton = instance.model().skeleton();
            let joint = link.joint.filter(|joint| *joint < skeleton.joint_count());
            let chain = std::iter::successors(joint, |joint| skeleton.parent(*joint));
            total *= chain.map(|joint| volume(&skeleton.rest(joint))).product::<f64>();
        }
    }
    libm::cbrt(total) as f32
}

pub(crate) fn system() -> System {
    let place = |game: &Context| {
        for (entity, socket, parent) in &mut game.world.query::<(Entity, &Socket, &Parent)>() {
            let placed = socket.transform(&game.world, *parent);
            if let Ok(mut transform) = game.world.get::<&mut Transform>(entity) {
                *transform = placed;
            }
        }
    };
    let system = System::new("place sockets", place).reads::<Socket>().reads::<Parent>();
    system.reads::<ModelInstance>().writes::<Transform>()
}
