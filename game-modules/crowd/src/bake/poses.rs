//! The model that is baked, and the poses that it takes.

use crate::{CrowdError, recipe::Recipe};
use bunraku::{
    anim::{Aabb, Binding, Clip, ModelPose, Palette, Pose, SkinningMethod},
    assets::{Level, Mesh, Model, Part},
    math::Affine3A,
};

/// The poses that simplifications are measured in: so many for each clip, within a range.
const EXAMPLES_PER_CLIP: usize = 8;
const EXAMPLES: (usize, usize) = (16, 64);
/// Its multiples spread evenly over a clip, however many are taken.
const GOLDEN_RATIO: f32 = 0.618_034;
/// An influence names its slot in 16 bits.
const MAX_SLOTS: usize = 1 << 16;

pub(super) struct Subject<'a> {
    pub(super) model: &'a Model,
    pub(super) skinning: SkinningMethod,
    clips: Vec<&'a Clip>,
    pub(super) rest: Posed,
    /// Poses from all over the clips.
    pub(super) examples: Vec<Posed>,
    /// The diagonal of the rest pose.
    pub(super) size: f32,
    placements: Vec<Placement>,
}

#[derive(Clone)]
pub(super) struct Posed {
    pub(super) pose: Pose,
    joints: ModelPose,
    pub(super) palette: Palette,
}

/// What the clips do to a part as a whole.
struct Placement {
    /// The most model units that a unit of its mesh takes.
    scale: f32,
    is_mirrored: bool,
}

impl<'a> Subject<'a> {
    pub(super) fn new(recipe: &'a Recipe) -> Result<Self, CrowdError> {
        let model = &*recipe.model;
        if model.skin().slots().len() > MAX_SLOTS {
            let (model, repair) = (model.name().to_owned(), "split the model");
            return Err(CrowdError::Full { model, what: "bones", limit: MAX_SLOTS, repair });
        }
        let mut rest = Posed {
            pose: Pose::rest(model.skeleton()),
            joints: ModelPose::rest(model.skeleton()),
            palette: Palette::new(model.skin()),
        };
        rest.palette.update(model.skin(), &rest.joints, recipe.skinning);
        let mut subject = Self {
            model,
            skinning: recipe.skinning,
            clips: recipe.clips.iter().map(|clip| &model.clips()[*clip]).collect(),
            size: diagonal(model, &rest)?,
            rest,
            examples: Vec::new(),
            placements: Vec::new(),
        };
        let clips = subject.clip_count();
        let count = (clips * EXAMPLES_PER_CLIP).clamp(EXAMPLES.0, EXAMPLES.1);
        let example =
            |i: usize| subject.posed(i * clips / count, (i as f32 * GOLDEN_RATIO).fract());
        subject.examples = (0..count).map(example).collect();
        subject.placements = model.parts().iter().map(|part| subject.place(part)).collect();
        Ok(subject)
    }

    /// With no clip, the rest pose counts as one.
    pub(super) fn clip_count(&self) -> usize {
        self.clips.len().max(1)
    }

    pub(super) fn duration(&self, clip: usize) -> f32 {
        self.clips.get(clip).map_or(0.0, |clip| clip.duration())
    }

    /// The even steps that a clip takes at about `rate` a second.
    pub(super) fn intervals(&self, clip: usize, rate: f32) -> usize {
        ((self.duration(clip) * rate).round() as u32).max(1) as usize
    }

    /// `phase` goes from 0 to 1.
    pub(super) fn sample(&self, clip: usize, phase: f32, posed: &mut Posed) {
        if let Some(clip) = self.clips.get(clip) {
            clip.sample(phase * clip.duration(), &mut posed.pose);
            self.model.skeleton().to_model(&posed.pose, &mut posed.joints);
            posed.palette.update(self.model.skin(), &posed.joints, self.skinning);
        }
    }

    pub(super) fn posed(&self, clip: usize, phase: f32) -> Posed {
        let mut posed = self.rest.clone();
        self.sample(clip, phase, &mut posed);
        posed
    }

    pub(super) fn mesh(&self, part: usize) -> &'a Mesh {
        &self.model.meshes()[self.model.parts()[part].mesh]
    }

    pub(super) fn scale(&self, part: usize) -> f32 {
        self.placements[part].scale
    }

    /// The coarsest level of a part that strays no more than `error` model units.
    pub(super) fn level(&self, part: usize, error: f32) -> Level {
        let levels = self.mesh(part).levels();
        let is_near = |level: &&Level| error > 0.0 && level.error * self.scale(part) <= error;
        *levels.iter().rfind(is_near).unwrap_or(&levels[0])
    }

    /// Wound counter-clockwise once posed, even where the part is mirrored.
    pub(super) fn triangles(&self, part: usize, level: Level) -> Vec<[u32; 3]> {
        let indices = &self.mesh(part).indices()[level.first_index as usize..];
        let triangles = indices[..level.index_count as usize].as_chunks::<3>().0.iter();
        let is_mirrored = self.placements[part].is_mirrored;
        triangles.map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }).collect()
    }

    /// The palette slots that move a vertex, with their weights, heaviest first.
    pub(super) fn slots(&self, part: usize, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let (first, listed) = match (self.model.parts()[part].binding, self.mesh(part).influences())
        {
            (Binding::Skinned { first_slot }, Some(all)) => (first_slot, all.vertex(vertex)),
            (Binding::Skinned { first_slot: slot } | Binding::Rigid { slot }, _) => (slot, &[][..]),
        };
        let whole = listed.is_empty().then_some((first, 1.0));
        listed.iter().map(move |it| (first + usize::from(it.slot), it.fraction())).chain(whole)
    }

    /// The joints above a slot's, nearest first.
    pub(super) fn ancestors(&self, slot: usize) -> impl Iterator<Item = usize> {
        let skeleton = self.model.skeleton();
        let parent = skeleton.parent(self.model.skin().slots()[slot].joint);
        std::iter::successors(parent, |joint| skeleton.parent(*joint))
    }

    fn place(&self, part: &Part) -> Placement {
        let slot = match (part.binding, self.model.meshes()[part.mesh].influences()) {
            (Binding::Skinned { first_slot }, Some(influences)) => {
                let vertices = 0..influences.vertex_count();
                let all = vertices.flat_map(|vertex| influences.vertex(vertex));
                first_slot + heaviest(all.map(|it| (usize::from(it.slot), it.fraction())))
            }
            (Binding::Skinned { first_slot: slot } | Binding::Rigid { slot }, _) => slot,
        };
        let matrices = || self.examples.iter().map(|example| example.palette.matrix(slot));
        let longest_axis = |it: Affine3A| {
            it.matrix3
                .x_axis
                .length()
                .max(it.matrix3.y_axis.length())
                .max(it.matrix3.z_axis.length())
        };
        Placement {
            scale: matrices().map(longest_axis).fold(0.0, f32::max),
            is_mirrored: matrices().map(|it| it.matrix3.determinant()).sum::<f32>() < 0.0,
        }
    }
}

/// The slot whose weights have the greatest sum.
pub(super) fn heaviest(weights: impl Iterator<Item = (usize, f32)>) -> usize {
    let mut sums = std::collections::BTreeMap::<usize, f32>::new();
    weights.for_each(|(slot, weight)| *sums.entry(slot).or_default() += weight);
    sums.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(slot, _)| slot)
}

fn diagonal(model: &Model, rest: &Posed) -> Result<f32, CrowdError> {
    let (mut bounds, mut positions) = (Aabb::EMPTY, Vec::new());
    for part in 0..model.parts().len() {
        model.deform_part(part, &rest.palette, rest.pose.morph_weights(), &mut positions);
        bounds = bounds.union(Aabb::from_points(positions.iter().copied()));
    }
    Some(bounds.size().length()).filter(|size| size.is_normal()).ok_or_else(|| {
        CrowdError::Bake(format!(
            "{}: its rest pose has nothing to draw; give the crowd a model with a mesh",
            model.name()
        ))
    })
}
