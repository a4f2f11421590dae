//! What burns: the faces of a model within a box, baked once.
//!
//! Faces are grouped into rigid pieces by the joint that moves them most. Each piece has a distance
//! field of its own, so a skinned model burns in any pose with no new bake.

mod faces;
mod field;

pub(crate) use faces::Triangle;
pub(crate) use field::DistanceField;

use crate::{FireBox, FireError};
use bunraku::{anim::Aabb, math::Affine3A, prelude::*, zones::zone};
use bytemuck::{Pod, Zeroable};
use std::{collections::BTreeMap, fmt, sync::Arc};

/// Past this, the smallest pieces follow the joint above theirs.
const MAX_PIECES: usize = 20;
/// In all distance fields of a model together, and along its longest piece.
const MAX_SAMPLES: usize = 64_000;
const MAX_SAMPLES_ALONG: f32 = 160.0;

/// `Face` of `births.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Face {
    a: Vec3,
    share: f32,
    b: Vec3,
    piece: u32,
    c: Vec3,
    padding: f32,
}

/// Faces that move as one. All is in the space of the model at rest.
pub(crate) struct Piece {
    joint: Option<usize>,
    /// From that space to the joint's.
    inverse_rest: Affine3A,
    pub(crate) bounds: Aabb,
    pub(crate) area: f32,
    pub(crate) field: DistanceField,
}

impl Piece {
    /// From the rest pose to the one whose joints `joint_at` gives.
    pub(crate) fn pose(&self, joint_at: impl FnOnce(usize) -> Option<Affine3A>) -> Affine3A {
        self.joint.and_then(joint_at).map_or(Affine3A::IDENTITY, |joint| joint * self.inverse_rest)
    }
}

pub(crate) struct Fuel {
    pub(crate) model: Arc<Model>,
    pub(crate) parts: Vec<usize>,
    pub(crate) region: Option<FireBox>,
    pub(crate) faces: Vec<Face>,
    pub(crate) pieces: Vec<Piece>,
    area: f32,
}

impl Fuel {
    pub(crate) fn bake(
        model: &Arc<Model>,
        parts: Vec<usize>,
        region: Option<FireBox>,
    ) -> Result<Self, FireError> {
        let _zone = zone("bake fire");
        let rest = ModelInstance::new(Arc::clone(model));
        let groups = merge_smallest(faces::by_joint(&rest, &parts, region)?, model);
        let bounds: Vec<_> = groups
            .values()
            .map(|it| Aabb::from_points(it.as_flattened().iter().copied()))
            .collect();
        let spacing = spacing_for(&bounds);
        let piece = |((joint, triangles), bounds): ((&Option<usize>, &Vec<Triangle>), Aabb)| {
            let at_rest = joint.and_then(|joint| rest.joint_transform(joint));
            Piece {
                joint: *joint,
                inverse_rest: at_rest.unwrap_or_default().inverse(),
                bounds,
                area: triangles.iter().map(faces::area).sum(),
                field: DistanceField::bake(triangles, bounds, spacing),
            }
        };
        let pieces: Vec<_> = groups.iter().zip(bounds).map(piece).collect();
        let area = pieces.iter().map(|piece| piece.area).sum();
        Ok(Self { model: Arc::clone(model), parts, region, faces: table(&groups), pieces, area })
    }

    /// The middle of the faces, with the pieces at these places.
    pub(crate) fn middle(&self, poses: impl Iterator<Item = Affine3A>) -> Vec3 {
        let weighted = |(piece, pose): (&Piece, Affine3A)| {
            pose.transform_point3(piece.bounds.center()) * (piece.area / self.area)
        };
        self.pieces.iter().zip(poses).map(weighted).sum()
    }

    /// About the square metres that its gas rises through, at a scale and with `margin` metres
    /// around each face. Faces that are stacked behind one another count once.
    pub(crate) fn footprint(&self, scale: f32, margin: f32) -> f32 {
        let of_piece = |piece: &Piece| {
            let sides = piece.bounds.size() * scale + 2.0 * margin;
            let of_box = (sides.x * sides.y + sides.y * sides.z + sides.z * sides.x) / 3.0;
            of_box.min(piece.area * scale * scale / 2.0 + 2.0 * margin * sides.max_element())
        };
        self.pieces.iter().map(of_piece).sum()
    }
}

impl fmt::Debug for Fuel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Fuel({} faces of {})", self.faces.len(), self.model.name())
    }
}

/// Faces by their joint. `None` stands for the model itself.
type Groups = BTreeMap<Option<usize>, Vec<Triangle>>;

fn merge_smallest(mut groups: Groups, model: &Model) -> Groups {
    let area = |triangles: &Vec<Triangle>| triangles.iter().map(faces::area).sum::<f32>();
    let mut areas: BTreeMap<_, _> = groups.iter().map(|(joint, it)| (*joint, area(it))).collect();
    while groups.len() > MAX_PIECES {
        let movable = areas.iter().filter_map(|(joint, area)| Some(((*joint)?, *area)));
        let Some((joint, area)) = movable.min_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let parent = model.skeleton().parent(joint);
        let moved = groups.remove(&Some(joint)).unwrap_or_default();
        groups.entry(parent).or_default().extend(moved);
        areas.remove(&Some(joint));
        *areas.entry(parent).or_default() += area;
    }
    groups
}

fn spacing_for(bounds: &[Aabb]) -> f32 {
    let longest = bounds.iter().map(|it| it.size().max_element()).fold(0.0, f32::max);
    let samples = |spacing| -> usize {
        bounds
            .iter()
            .map(|it| DistanceField::size_for(*it, spacing).element_product() as usize)
            .sum()
    };
    let mut spacing = longest / MAX_SAMPLES_ALONG;
    while samples(spacing) > MAX_SAMPLES {
        spacing *= 1.05;
    }
    spacing
}

/// Each face with the share of the area up to it, so that a search picks faces by area.
fn table(groups: &Groups) -> Vec<Face> {
    let area = |triangle| f64::from(faces::area(triangle));
    let total: f64 = groups.values().flatten().map(area).sum();
    let (mut sum, mut table) = (0.0, Vec::new());
    for (piece, triangles) in (0..).zip(groups.values()) {
        for triangle @ &[a, b, c] in triangles {
            sum += area(triangle);
            table.push(Face { a, share: (sum / total) as f32, b, piece, c, padding: 0.0 });
        }
    }
    table
}
