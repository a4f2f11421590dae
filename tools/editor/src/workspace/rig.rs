//! A model, and what is measured on it once.

use super::paint::Census;
use bunraku::anim::Aabb;
use bunraku::anim::humanoid::{Bone, Humanoid};
use bunraku::prelude::*;
use std::sync::Arc;

/// Every model is shown this many metres tall, unless it is much longer than it is tall.
const SHOWN_HEIGHT: f32 = 1.8;
const MOST_SHOWN_LENGTH: f32 = 2.6;

pub(super) struct Rig {
    pub model: Arc<Model>,
    pub humanoid: Humanoid,
    pub census: Census,
    /// By joint: whether it is no part of the body, as the IK controls that files often keep are not.
    pub controls: Vec<bool>,
    /// By part.
    pub visible: Vec<bool>,
    /// Stands it on the origin, at the usual size.
    pub placement: Transform,
    /// In metres, when so placed.
    pub size: Vec3,
}

impl Rig {
    /// With no `visible`, all but the spare props show.
    pub(super) fn measure(model: Arc<Model>, visible: Option<Vec<bool>>) -> Self {
        let mut instance = ModelInstance::new(Arc::clone(&model));
        let visible = visible.unwrap_or_else(|| {
            bunraku_characters::hide_spare_props(&mut instance);
            visible_parts(&instance)
        });
        let parts = instance.posed_vertices().into_iter().zip(&visible).filter(|it| *it.1);
        let mut bounds = Aabb::from_points(parts.flat_map(|(vertices, _)| vertices));
        if bounds.is_empty() {
            // Motion capture rests with its hips at the origin, far from where it plays.
            instance.sample(0_usize, 0.0).ok();
            instance.resolve();
            let joints = (0..).map_while(|joint| instance.joint_transform(joint));
            bounds = Aabb::from_points(joints.map(|joint| joint.translation.into()));
        }
        let size = bounds.size();
        let scale = (SHOWN_HEIGHT / size.y).min(MOST_SHOWN_LENGTH / size.max_element());
        let (placement, size) = if scale.is_normal() && scale > 0.0 {
            let foot = bounds.center().with_y(bounds.min.y);
            (
                Transform::from_translation(-foot * scale).with_scale(Vec3::splat(scale)),
                size * scale,
            )
        } else {
            (Transform::IDENTITY, Vec3::splat(SHOWN_HEIGHT))
        };
        let (humanoid, census) = (Humanoid::detect(model.skeleton()), Census::of(&model));
        let controls = controls(&model, &humanoid, &census);
        Self { model, humanoid, census, controls, visible, placement, size }
    }

    /// How far over the ground a posed instance has gone from its placement.
    pub(super) fn travel(&self, instance: &ModelInstance) -> Vec3 {
        let hips = self.humanoid.joint(Bone::Hips).and_then(|it| instance.joint_transform(it));
        let centre = hips.map_or(instance.bounds().center(), |it| it.translation.into());
        let travel = self.placement.to_affine().transform_point3(centre).with_y(0.0);
        if travel.is_finite() { travel } else { Vec3::ZERO }
    }
}

fn controls(model: &Model, humanoid: &Humanoid, census: &Census) -> Vec<bool> {
    let skeleton = model.skeleton();
    let moves_mesh = |joint: usize| census.by_joint[joint] > 0 || model.parts().is_empty();
    let mut controls = vec![true; skeleton.joint_count()];
    for joint in (0..skeleton.joint_count()).rev() {
        let parent = skeleton.parent(joint);
        let is_tip = parent.is_some_and(moves_mesh);
        controls[joint] &= !(moves_mesh(joint) || is_tip || humanoid.bone(joint).is_some());
        if let Some(parent) = parent {
            controls[parent] &= controls[joint];
        }
    }
    controls
}

pub(super) fn visible_parts(instance: &ModelInstance) -> Vec<bool> {
    (0..instance.model().parts().len()).map(|part| instance.is_part_visible(part)).collect()
}
