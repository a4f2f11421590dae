//! Sizing a model to a height, and standing it on its origin.

use crate::Character;
use bunraku::anim::{Aabb, Pose, Skeleton};
use bunraku::prelude::*;

/// What makes a model of any units a given height, with its soles at the entity's origin.
///
/// Give [`Self::scale`] to the entity's [`Transform`]. As a component, it then raises each pose that
/// a [`Character`] or a [`ClipPlayer`] samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    scale: f32,
    /// In the model's units.
    lift: f32,
}

impl Fit {
    /// Measures the skinned vertices of the visible parts in the instance's pose, so hide a raised
    /// spear first.
    pub fn new(instance: &mut ModelInstance, height: f32) -> Result<Self> {
        instance.resolve();
        let parts = instance.posed_vertices().into_iter().enumerate();
        let visible = parts.filter(|(part, _)| instance.is_part_visible(*part));
        let bounds = Aabb::from_points(visible.flat_map(|(_, vertices)| vertices));
        let scale = height / bounds.size().y;
        if bounds.is_empty() || !scale.is_normal() || scale < 0.0 {
            return Err(Error::other(format!(
                "{} cannot be made {height} m tall; give a positive height, and show a part that has one",
                instance.model().name()
            )));
        }
        Ok(Self { scale, lift: -bounds.min.y })
    }

    /// The scale for the entity's [`Transform`].
    pub fn scale(&self) -> Vec3 {
        Vec3::splat(self.scale)
    }

    /// Raises the instance's present pose. A model that nothing animates needs this once.
    pub fn stand(&self, instance: &mut ModelInstance) {
        let (model, pose) = instance.model_and_pose();
        self.raise(model.skeleton(), pose);
    }

    pub(crate) fn raise(&self, skeleton: &Skeleton, pose: &mut Pose) {
        for root in (0..skeleton.joint_count()).filter(|it| skeleton.parent(*it).is_none()) {
            let mut transform = pose.joint(root);
            transform.translation.y += self.lift;
            pose.set_joint(root, transform);
        }
    }
}

pub(crate) fn system() -> System {
    type Fitted<'a> =
        (&'a Fit, &'a mut ModelInstance, Option<&'a Character>, Option<&'a ClipPlayer>);
    let stand = |game: &Context| {
        game.for_each_in_parallel::<Fitted<'_>>(|(fit, instance, character, player)| {
            if player.is_some() || character.is_some_and(Character::is_posed) {
                fit.stand(instance);
            }
        });
    };
    let system = System::new("stand models", stand).reads::<Fit>().reads::<ClipPlayer>();
    system.reads::<Character>().writes::<ModelInstance>()
}
