//! A model in the world, with its pose.

use crate::{ClipKey, Context, Result, System};
use bunraku_anim::{Aabb, ModelPose, Palette, Pose, SkinningMethod};
use bunraku_assets::Model;
use bunraku_render::{Appearance, MaterialHooks};
use glam::{Affine3A, Vec3, Vec4};
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);

/// Draws a model at the entity's [`Transform`](bunraku_anim::Transform), and holds its pose.
///
/// Changes to the local pose reach model space in [`Stage::Attach`](crate::Stage::Attach), or at
/// once through [`Self::resolve`]. A pose that stays the same is not uploaded or skinned again.
#[derive(Debug)]
pub struct ModelInstance {
    model: Arc<Model>,
    pose: Pose,
    skinning: SkinningMethod,
    hidden_parts: Vec<usize>,
    casts_shadows: bool,
    takes_decals: bool,
    mark: u16,
    /// Whether `pose` was lent out since it was last resolved.
    is_touched: bool,
    resolved: Resolved,
    /// Tells this component from any that replaces it on the entity.
    pub(crate) serial: u64,
}

/// What follows from one local pose.
#[derive(Debug)]
pub(crate) struct Resolved {
    pub(crate) pose: Pose,
    skinning: SkinningMethod,
    joints: ModelPose,
    pub(crate) palette: Palette,
    pub(crate) bounds: Aabb,
    /// Whether the palette and the morph weights hold no NaN and no infinity.
    pub(crate) is_finite: bool,
    /// Counts the poses.
    pub(crate) version: u64,
}

impl ModelInstance {
    /// The whole model in its rest pose, skinned as its file says.
    pub fn new(model: impl Into<Arc<Model>>) -> Self {
        let model: Arc<Model> = model.into();
        let (pose, skinning) = (Pose::rest(model.skeleton()), model.skinning_method());
        let mut resolved = Resolved {
            pose: pose.clone(),
            skinning,
            joints: ModelPose::rest(model.skeleton()),
            palette: Palette::new(model.skin()),
            bounds: Aabb::EMPTY,
            is_finite: true,
            version: 0,
        };
        resolved.update(&model);
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        Self {
            model,
            pose,
            skinning,
            hidden_parts: Vec::new(),
            casts_shadows: true,
            takes_decals: true,
            mark: 0,
            is_touched: false,
            resolved,
            serial,
        }
    }

    /// As [`Self::set_skinning`].
    #[must_use]
    pub fn with_skinning(mut self, method: SkinningMethod) -> Self {
        self.set_skinning(method);
        self
    }

    /// As [`Self::set_casts_shadows`] with false.
    #[must_use]
    pub fn without_shadow(mut self) -> Self {
        self.set_casts_shadows(false);
        self
    }

    /// Keeps decals off it, as they are kept off every skinned model.
    #[must_use]
    pub fn without_decals(self) -> Self {
        Self { takes_decals: false, ..self }
    }

    /// The model.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// How its skin follows the joints.
    pub fn skinning(&self) -> SkinningMethod {
        self.skinning
    }

    /// Overrides the file's skinning method.
    pub fn set_skinning(&mut self, method: SkinningMethod) {
        self.skinning = method;
        self.is_touched = true;
    }

    /// Sets whether the sun and spot lights cast its shadow.
    pub fn set_casts_shadows(&mut self, casts_shadows: bool) {
        self.casts_shadows = casts_shadows;
    }

    /// Also draws it, as this number, into the frame's [`Marks`](crate::render::Marks). 0 stops that.
    pub fn set_mark(&mut self, mark: u16) {
        self.mark = mark;
    }

    /// Shows or hides the parts on the node of this name and below it.
    pub fn set_visible(&mut self, name: &str, is_visible: bool) -> Result<()> {
        for part in self.model.parts_named(name)? {
            self.set_part_visible(part, is_visible);
        }
        Ok(())
    }

    /// Shows or hides the part with this index, if there is one.
    pub fn set_part_visible(&mut self, part: usize, is_visible: bool) {
        match self.hidden_parts.binary_search(&part) {
            Ok(at) if is_visible => _ = self.hidden_parts.remove(at),
            Err(at) if !is_visible && part < self.model.parts().len() => {
                self.hidden_parts.insert(at, part);
            }
            _ => {}
        }
    }

    /// Whether the part with this index is drawn.
    pub fn is_part_visible(&self, part: usize) -> bool {
        part < self.model.parts().len() && self.hidden_parts.binary_search(&part).is_err()
    }

    /// The local pose.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The local pose, to change. It must stay a pose of this model's skeleton.
    pub fn pose_mut(&mut self) -> &mut Pose {
        self.model_and_pose().1
    }

    /// Sets the local pose to a clip of the model at `time`, clamped to the clip's ends.
    pub fn sample(&mut self, clip: impl ClipKey, time: f32) -> Result<()> {
        let (model, pose) = self.model_and_pose();
        model.clips()[clip.index_in(model)?].sample(time, pose);
        Ok(())
    }

    /// Brings joints, bounds and vertices up to date with the local pose.
    pub fn resolve(&mut self) {
        let is_touched = std::mem::take(&mut self.is_touched);
        if is_touched
            && (self.pose != self.resolved.pose || self.skinning != self.resolved.skinning)
        {
            self.resolved.pose.clone_from(&self.pose);
            self.resolved.skinning = self.skinning;
            self.resolved.update(&self.model);
        }
    }

    /// From a joint's space to the model's, or `None` past the last joint.
    pub fn joint_transform(&self, joint: usize) -> Option<Affine3A> {
        self.resolved.joints.joints().get(joint).copied()
    }

    /// A box in model space that holds every posed vertex, with room to spare.
    pub fn bounds(&self) -> Aabb {
        self.resolved.bounds
    }

    /// The posed vertices of each part in model space, as the device draws them.
    pub fn posed_vertices(&self) -> Vec<Vec<Vec3>> {
        let Resolved { palette, pose, .. } = &self.resolved;
        let deform = |part| {
            let mut positions = Vec::new();
            self.model.deform_part(part, palette, pose.morph_weights(), &mut positions);
            positions
        };
        (0..self.model.parts().len()).map(deform).collect()
    }

    /// As [`Self::pose_mut`], with the model at hand.
    pub fn model_and_pose(&mut self) -> (&Model, &mut Pose) {
        self.is_touched = true;
        (&self.model, &mut self.pose)
    }

    /// Shows an edited model. Hidden parts are found by name, and the joints that the game has
    /// moved stay where they are if the model has the same ones.
    pub(crate) fn move_to(&mut self, model: &Arc<Model>) {
        let (old, mut next) = (&*self.model, Self::new(Arc::clone(model)));
        for (index, part) in model.parts().iter().enumerate() {
            let is_named = |it: &&bunraku_assets::Part| it.name == part.name;
            let nth = model.parts()[..index].iter().filter(is_named).count();
            let namesakes = old.parts().iter().enumerate().filter(|(_, it)| is_named(it));
            let before = namesakes.take(nth + 1).last();
            next.set_part_visible(index, before.is_none_or(|(it, _)| self.is_part_visible(it)));
        }
        if self.skinning != old.skinning_method() {
            next.skinning = self.skinning;
        }
        if model.has_joints_of(old) {
            let (rest, mut pose) = (Pose::rest(old.skeleton()), self.pose.clone());
            for joint in
                (0..rest.joint_count()).filter(|it| rest.joint(*it) == self.pose.joint(*it))
            {
                pose.set_joint(joint, next.pose.joint(joint));
            }
            next.pose = pose;
        }
        let Self { casts_shadows, takes_decals, mark, .. } = *self;
        *self = Self { casts_shadows, takes_decals, mark, is_touched: true, ..next };
        self.resolve();
    }

    /// The hidden parts, and whether it casts shadows.
    pub(crate) fn saved(&self) -> (Vec<usize>, bool) {
        (self.hidden_parts.clone(), self.casts_shadows)
    }

    pub(crate) fn restore(&mut self, (hidden_parts, casts_shadows): (Vec<usize>, bool)) {
        self.hidden_parts.clear();
        hidden_parts.into_iter().for_each(|part| self.set_part_visible(part, false));
        self.casts_shadows = casts_shadows;
    }

    pub(crate) fn resolved(&self) -> &Resolved {
        &self.resolved
    }

    pub(crate) fn appearance<'a>(&'a self, hooks: Option<&'a MaterialHooks>) -> Appearance<'a> {
        let mut appearance = Appearance::default();
        appearance.hidden_parts = &self.hidden_parts;
        appearance.skinning = self.resolved.skinning;
        appearance.casts_shadows = self.casts_shadows;
        appearance.takes_decals = self.takes_decals;
        appearance.mark = self.mark;
        appearance.hooks = hooks;
        appearance
    }
}

impl Resolved {
    fn update(&mut self, model: &Model) {
        model.skeleton().to_model(&self.pose, &mut self.joints);
        self.palette.update(model.skin(), &self.joints, self.skinning);
        self.bounds = model.bounds().posed(&self.palette, self.pose.morph_weights());
        let rows =
            self.palette.matrices().iter().fold(Vec4::ZERO, |sum, [x, y, z]| sum + (x + y + z));
        self.is_finite = (rows + self.pose.morph_weights().iter().sum::<f32>()).is_finite();
        self.version += 1;
    }
}

pub(super) fn resolve_system() -> System {
    let resolve = |game: &Context| {
        game.for_each_in_parallel::<&mut ModelInstance>(|instance| instance.resolve());
    };
    System::new("resolve poses", resolve).writes::<ModelInstance>()
}
