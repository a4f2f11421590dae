//! What can be aimed at and felled.

use crate::sever::Halves;
use crate::shaders::AURA_MATERIAL;
use bunraku::anim::humanoid::{Bone, Humanoid, Side};
use bunraku::anim::ragdoll::RagdollRig;
use bunraku::{MaterialShaders, StateHasher, prelude::*};
use std::sync::{Arc, Weak};

/// Makes a humanoid a target for attacks, marks and [blows](crate::Blow). Its entity has a
/// `ModelInstance` of the same model, a `Transform` at its feet and no `Parent`.
///
/// Making one takes milliseconds, so clone it for each entity.
#[derive(Clone, Debug)]
pub struct Foe {
    /// A [`Fighter`](crate::Fighter) or a [`Marker`](crate::Marker) passes over its own team. It
    /// is 1 at first.
    pub team: u32,
    /// The blows that fell it: 1 at first. Each of the others arms its graph's trigger `hit`.
    pub lives: u32,
    /// From its feet to its crown, in metres: 1.8 at first.
    pub height: f32,
    pub(crate) model: Arc<Model>,
    pub(crate) rig: Arc<RagdollRig>,
    pub(crate) halves: Option<Arc<Halves>>,
    /// The joints of the head and of the two feet.
    pub(crate) ends: [usize; 3],
}

impl Foe {
    /// One that falls whole.
    pub fn new(model: &Arc<Model>) -> Result<Self> {
        let unfit = |error| Error::other(format!("{} cannot be a foe: {error}", model.name()));
        let rig = Arc::new(model.ragdoll_rig().map_err(unfit)?);
        let humanoid = Humanoid::detect(model.skeleton());
        let ends = [Bone::Head, Bone::Foot(Side::Left), Bone::Foot(Side::Right)];
        let ends = ends.map(|bone| humanoid.joint(bone).unwrap_or(0));
        Ok(Self {
            team: 1,
            lives: 1,
            height: 1.8,
            model: Arc::clone(model),
            rig,
            halves: None,
            ends,
        })
    }

    /// Lets a blow part it at the waist. The faces of the cut are of this material.
    pub fn severable(self, inside: Material) -> Result<Self> {
        let halves = Halves::of(&self.model, &self.rig, inside)?;
        Ok(Self { halves: Some(Arc::new(halves)), ..self })
    }

    /// The model that it has once it is parted: its own parts, and then the caps of the cuts.
    pub fn severed_model(&self) -> Option<&Arc<Model>> {
        self.halves.as_ref().map(|halves| &halves.model)
    }

    /// About its waist.
    pub(crate) fn middle(&self, place: &Transform) -> Vec3 {
        place.translation + Vec3::Y * (0.6 * self.height)
    }

    /// Has the next frame build all that it and its corpse are drawn with.
    pub(crate) fn prepare(&self, game: &Context, hooks: Option<MaterialShaders>) {
        for model in self.severed_model().into_iter().chain([&self.model]) {
            game.assets.prepare(model, hooks);
            game.assets.prepare(model, Some(AURA_MATERIAL));
        }
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.team).integer(self.lives);
    }
}

/// Has what a foe's corpse needs built as soon as the foe is first drawn.
pub(crate) fn prepare_system() -> System {
    let mut prepared: Vec<Weak<Model>> = Vec::new();
    System::exclusive("prepare corpses", move |game| {
        prepared.retain(|model| model.strong_count() > 0);
        for (foe, hooks) in &mut game.world.query::<(&Foe, Option<&MaterialHooks>)>() {
            let model = foe.severed_model().unwrap_or(&foe.model);
            if !prepared.iter().any(|it| it.as_ptr() == Arc::as_ptr(model)) {
                foe.prepare(game, hooks.map(|hooks| hooks.shaders));
                prepared.push(Arc::downgrade(model));
            }
        }
        Ok(())
    })
}
