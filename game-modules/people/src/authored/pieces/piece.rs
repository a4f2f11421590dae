//! Triangles on a surface, with their weights and levels of detail.

use super::{Finish, Layer, Paint};
use crate::authored::{
    geometry::{Blend, Quads, Rows, Shaped, Surface},
    pack::Pack,
};
use bunraku::{
    anim::{Influences, MorphDelta},
    math::{Vec2, Vec3},
};
use meshopt::{SimplifyOptions, VertexDataAdapter};
use std::{collections::HashMap, sync::Arc};

/// How far each level of detail may stray, in metres on the base mesh.
pub(crate) const TOLERANCES: [f32; 5] = [0.0, 0.0005, 0.0013, 0.0035, 0.01];
/// What the simplifier keeps besides places: a normal, a mean joint, and three numbers of paint.
const TRAITS: usize = 9;

/// Ties a vertex to the skin under it. It never sinks below that, except by its lift.
#[derive(Clone, Copy)]
pub(crate) struct Hold {
    /// Of base vertices.
    pub(crate) anchor: Blend,
    /// How far it is drawn onto the skin, from 0 to 1.
    pub(crate) hug: f32,
    /// How far it takes the skin's weights for its own, from 0 to 1.
    pub(crate) follow: f32,
    /// For what need not lie along the skin: the skin's normal, and the metres to stay above it.
    pub(crate) clearance: Option<(Vec3, f32)>,
}

impl Hold {
    pub(crate) fn new(anchor: Blend, hug: f32, follow: f32) -> Self {
        Self { anchor, hug, follow, clearance: None }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    /// Of the surface's points.
    pub(crate) on: Blend,
    pub(crate) hold: Option<Hold>,
    /// Along the normal, in metres on the base mesh.
    pub(crate) lift: f32,
    /// Likewise, in any direction.
    pub(crate) offset: Vec3,
    pub(crate) uv: Vec2,
    pub(crate) paint: Paint,
    /// Whether every level of detail keeps it.
    pub(crate) is_pinned: bool,
}

impl Vertex {
    pub(crate) fn new(on: Blend, uv: Vec2, paint: Paint) -> Self {
        Self { on, hold: None, lift: 0.0, offset: Vec3::ZERO, uv, paint, is_pinned: false }
    }

    /// Its position and normal on a body that is `scale` times as tall as the base mesh.
    pub(crate) fn placed(&self, surface: &Shaped, shape: &[Vec3], scale: f32) -> (Vec3, Vec3) {
        let mut position = self.on.of(&surface.positions);
        let normal = self.on.of(&surface.normals).normalize_or(Vec3::Y);
        if let Some(Hold { anchor, hug, clearance, .. }) = self.hold {
            let skin = anchor.of(shape);
            position = position.lerp(skin, hug);
            position += match clearance {
                None => -normal * (position - skin).dot(normal).min(0.0),
                Some((up, least)) => {
                    // Softly, so that layers keep their order.
                    let lack = least * scale - (position - skin).dot(up);
                    up * 0.5 * (lack + Vec2::new(lack, 0.6 * least).length())
                }
            };
        }
        (position + (normal * self.lift + self.offset) * scale, normal)
    }
}

/// A piece, as it is being made.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) triangles: Vec<[u32; 3]>,
}

impl Draft {
    /// The faces that `keeps` wants, with a vertex for each point on each side of a seam.
    /// `vertex` is given a face, one of its points and the texture coordinates there.
    pub(crate) fn of_faces(
        quads: &Quads,
        keeps: impl Fn(usize) -> bool,
        vertex: impl Fn(usize, usize, Vec2) -> Vertex,
    ) -> Self {
        let (mut draft, mut known) = (Self::default(), HashMap::new());
        for face in (0..quads.points.len()).filter(|&face| keeps(face)) {
            let quad = [0, 1, 2, 3].map(|corner| {
                let (point, uv) = (quads.points[face][corner], quads.corners[face][corner]);
                *known.entry((point, uv)).or_insert_with(|| {
                    draft.add(vertex(face, point as usize, quads.uvs[uv as usize]))
                })
            });
            draft.triangles.extend(Quads::triangles(quad));
        }
        draft
    }

    pub(crate) fn add(&mut self, vertex: Vertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }
}

pub(crate) struct Piece {
    pub(crate) layer: Layer,
    pub(crate) surface: Arc<Surface>,
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) influences: Influences,
    /// Its share of the left and the right morph target, on the base mesh.
    pub(crate) armpits: [Vec<MorphDelta>; 2],
    /// The indices for each of the [`TOLERANCES`]. A small thing has none at the coarsest.
    pub(crate) levels: [Vec<u32>; TOLERANCES.len()],
}

impl Piece {
    /// Its coarser levels are simplified from its triangles.
    pub(crate) fn new(pack: &Pack, layer: Layer, surface: Arc<Surface>, draft: Draft) -> Self {
        let (mut piece, weights) = Self::bound(pack, layer, surface, draft.vertices);
        piece.simplify(pack, &weights, draft.triangles.into_flattened());
        piece
    }

    /// For what is blended in the order given. `levels` are the first few, and the rest are empty.
    pub(crate) fn sheer(
        pack: &Pack,
        surface: Arc<Surface>,
        vertices: Vec<Vertex>,
        levels: Vec<Vec<[u32; 3]>>,
    ) -> Self {
        let (mut piece, _) = Self::bound(pack, Layer::Sheer, surface, vertices);
        for (level, triangles) in piece.levels.iter_mut().zip(levels) {
            *level = triangles.into_flattened();
        }
        piece
    }

    fn bound(
        pack: &Pack,
        layer: Layer,
        surface: Arc<Surface>,
        vertices: Vec<Vertex>,
    ) -> (Self, Rows) {
        let (mut weights, mut influences, mut armpits) =
            (Rows::default(), Influences::new(), [Vec::new(), Vec::new()]);
        for (index, Vertex { on, hold, .. }) in (0..).zip(&vertices) {
            let (anchor, follow) = hold.map_or((Blend::point(0), 0.0), |it| (it.anchor, it.follow));
            let own = surface.weights.mixed(on.scaled(1.0 - follow));
            weights.push(own.chain(pack.skin.weights.mixed(anchor.scaled(follow))));
            let row = weights.row(index);
            influences.push_vertex(row.iter().map(|&(joint, it)| (pack.slots[joint as usize], it)));
            if let (Some(own), Some(skin)) = (&surface.hollows, &pack.skin.hollows) {
                let position = on.of(&own.positions).lerp(anchor.of(&skin.positions), follow);
                let (normal, tangent) = (on.of(&own.normals), Vec3::ZERO);
                if position.length() > 1e-4 || normal.length() > 0.01 {
                    let side = usize::from(on.of(&surface.neutral.positions).x < 0.0);
                    armpits[side].push(MorphDelta { vertex: index, position, normal, tangent });
                }
            }
        }
        (
            Self { layer, surface, vertices, influences, armpits, levels: Default::default() },
            weights,
        )
    }

    fn simplify(&mut self, pack: &Pack, weights: &Rows, mut indices: Vec<u32>) {
        let joints: Vec<Vec3> = pack.rig.bones.iter().map(|it| it.frame(&pack.base).1).collect();
        let (mut positions, mut traits) = (Vec::new(), Vec::new());
        for (vertex, joint) in self.vertices.iter().zip(weights.apply(&joints)) {
            let (position, normal) = vertex.placed(&self.surface.neutral, &pack.base, 1.0);
            let Paint { finish, shade, alpha, occlusion, .. } = vertex.paint;
            let hem = if finish == Finish::Swim { vertex.uv.x.min(0.02) } else { 0.0 };
            let paint = Vec3::new(0.01 * shade.y, 0.003 * (alpha - occlusion), 0.6 * hem);
            positions.push(position.to_array());
            // Each is in metres: as bad as the surface straying that far.
            traits.extend([normal * 0.003, joint * 0.15, paint].iter().flat_map(Vec3::to_array));
        }
        let bytes = meshopt::typed_to_bytes(&positions);
        let Ok(adapter) = VertexDataAdapter::new(bytes, size_of::<[f32; 3]>(), 0) else { return };
        let importance = [1.0 / meshopt::simplify_scale(&adapter).max(1e-6); TRAITS];
        let locks: Vec<_> = self.vertices.iter().map(|it| it.is_pinned).collect();
        let mut options = SimplifyOptions::ErrorAbsolute | SimplifyOptions::Prune;
        // The head must meet the neck at every level, and linings must reach under their hems.
        let has = |finish| self.vertices.iter().any(|it| it.paint.finish == finish);
        options.set(SimplifyOptions::LockBorder, has(Finish::Skin));
        // Brows and lashes are all but flat, and would soon be simplified away.
        let is_flat = self.layer == Layer::Sheer && !has(Finish::Hair);
        let care = if is_flat { 0.2 } else { 1.0 };
        for (level, tolerance) in self.levels.iter_mut().zip(TOLERANCES.map(|it| it * care)) {
            if tolerance > 0.0 && !indices.is_empty() {
                indices = meshopt::simplify_with_attributes_and_locks(
                    &indices,
                    &adapter,
                    &traits,
                    &importance,
                    size_of::<[f32; TRAITS]>(),
                    &locks,
                    0,
                    tolerance,
                    options,
                    None,
                );
            }
            *level = meshopt::optimize_vertex_cache(&indices, positions.len());
        }
    }
}
