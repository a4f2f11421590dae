//! What all members of a crowd share.

use crate::{
    Crowd, CrowdError, Parts, bake::Bake, coat::Coat, error::check_range, promotion::Outfit,
};
use bunraku::{
    ClipKey, Context, ModelInstance,
    anim::{Aabb, SkinningMethod},
    assets::Model,
    ecs::Entity,
    math::{Vec2, Vec3},
};
use std::sync::Arc;

/// The radius of a body that stands upright, as a share of its height.
const RADIUS_FOR_HEIGHT: f32 = 0.17;

/// What to bake and how to draw it.
pub(crate) struct Recipe {
    pub(crate) model: Arc<Model>,
    /// Indices into the model's clips. With none, clip 0 is the rest pose.
    pub(crate) clips: Vec<usize>,
    pub(crate) skinning: SkinningMethod,
    /// A bit for each part. With all set, it covers the parts past the last bit too.
    pub(crate) tinted_parts: u32,
    pub(crate) casts_shadows: bool,
    pub(crate) coat: Coat,
}

/// The upright cylinder that stands for a member of scale 1.
#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) keeps_apart: bool,
}

/// Chooses what a [`Crowd`] bakes. A wrong name or number is an error of [`Self::build`].
#[must_use]
pub struct CrowdBuilder {
    recipe: Recipe,
    size: Option<[f32; 2]>,
    keeps_apart: bool,
    field: Option<[Vec2; 2]>,
    outfit: Option<Outfit>,
    error: Option<CrowdError>,
}

impl CrowdBuilder {
    pub(crate) fn new(model: Arc<Model>) -> Self {
        let recipe = Recipe {
            clips: (0..model.clips().len()).collect(),
            skinning: model.skinning_method(),
            tinted_parts: u32::MAX,
            casts_shadows: true,
            coat: Coat::default(),
            model,
        };
        Self { recipe, size: None, keeps_apart: true, field: None, outfit: None, error: None }
    }

    /// Bakes only these of the model's clips.
    pub fn clips(mut self, clips: impl IntoIterator<Item = impl ClipKey>) -> Self {
        self.recipe.clips.clear();
        for clip in clips {
            match clip.index_in(&self.recipe.model) {
                Ok(index) if self.recipe.clips.contains(&index) => {}
                Ok(index) => self.recipe.clips.push(index),
                Err(error) => self.error = Some(CrowdError::Unknown(error.to_string())),
            }
        }
        self
    }

    /// Overrides the file's skinning method.
    pub fn skinning(mut self, method: SkinningMethod) -> Self {
        self.recipe.skinning = method;
        self
    }

    /// Lets a member's tint colour only the parts of these names, instead of all.
    pub fn tinted(mut self, parts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.recipe.tinted_parts = 0;
        for name in parts {
            match Parts::named(&self.recipe.model, name.as_ref()) {
                Ok(parts) => self.recipe.tinted_parts |= parts.0,
                Err(error) => self.error = Some(error),
            }
        }
        self
    }

    /// Covers every material with a matt, linear `color`, by a share from 0 to 1, and adds the
    /// radiance `rim` where a member is seen edge on. It holds at every level and through promotion.
    pub fn coat(mut self, color: Vec3, cover: f32, rim: Vec3) -> Self {
        self.recipe.coat = Coat::new(color, cover, rim);
        let shares = color.extend(cover).to_array();
        let checked = check_range("the colour or the cover of a crowd's coat", shares, 0.0, 1.0)
            .and(check_range("the rim of a crowd's coat", rim.to_array(), 0.0, 1e4));
        self.error = self.error.or(checked.err());
        self
    }

    /// The members cast no shadows.
    pub fn without_shadow(mut self) -> Self {
        self.recipe.casts_shadows = false;
        self
    }

    /// Sets the upright cylinder that members keep apart by and that rays hit, at scale 1.
    /// By default it is as high as the model, and about a third as wide.
    pub fn body(mut self, radius: f32, height: f32) -> Self {
        self.size = Some([radius, height]);
        self
    }

    /// Moving members pass through each other, and pay for no neighbour grid.
    pub fn without_avoidance(mut self) -> Self {
        self.keeps_apart = false;
        self
    }

    /// Samples the ground once, between these corners in X and Z. Without it the samples cover
    /// where the members' courses lead in up to ten minutes, and are taken again when those leave.
    pub fn field(mut self, min: Vec2, max: Vec2) -> Self {
        self.field = Some([min.min(max), min.max(max)]);
        let corners = [min.x, min.y, max.x, max.y];
        let reach = Crowd::MAX_DISTANCE;
        let checked = check_range("a corner of a crowd's field", corners, -reach, reach);
        self.error = self.error.or(checked.err());
        self
    }

    /// Lets members near a [`Focus`](crate::Focus) become full characters. Each is a new entity
    /// with a `Transform`, a `ModelInstance` and a [`Promoted`](crate::Promoted), to which `outfit`
    /// adds what it should have: a graph, IK, a controller. Its error ends the game.
    pub fn promoted(
        mut self,
        outfit: impl Fn(&mut Context, Entity) -> bunraku::Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.outfit = Some(Arc::new(outfit));
        self
    }

    /// Bakes the model. The crowd has no members yet.
    pub fn build(self) -> Result<Crowd, CrowdError> {
        let Self { recipe, size, keeps_apart, field, outfit, error } = self;
        error.map_or(Ok(()), Err)?;
        if recipe.clips.len() > Crowd::MAX_CLIPS {
            return Err(CrowdError::Full {
                model: recipe.model.name().to_owned(),
                what: "clips",
                limit: Crowd::MAX_CLIPS,
                repair: "choose some with `CrowdBuilder::clips`",
            });
        }
        let [radius, height] = size.unwrap_or_else(|| body_size(&recipe.model));
        check_range("the size of a crowd's body", [radius, height], 0.0, 1e6)?;
        let bake = Bake::new(&recipe)?;
        let mut crowd = Crowd::assemble(recipe, bake, Body { radius, height, keeps_apart }, field);
        crowd.promotion.outfit = outfit;
        Ok(crowd)
    }
}

fn body_size(model: &Arc<Model>) -> [f32; 2] {
    let vertices = ModelInstance::new(Arc::clone(model)).posed_vertices();
    let bounds = Aabb::from_points(vertices.into_iter().flatten());
    let height = if bounds.is_empty() { 0.0 } else { bounds.size().y };
    [height * RADIUS_FOR_HEIGHT, height]
}
