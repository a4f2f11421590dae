//! What a point of a surface has besides its place, and the distance that a change in it is worth.

use super::triangle::Triangle;
use super::{Corner, Guide};
use crate::{Mesh, TextureMap, Wrap};
use glam::{Vec2, Vec3, Vec3A, Vec4};

/// The share of the mesh's size that a change of 1 in a colour is worth.
pub(super) const COLOR_WORTH: f32 = 0.03;
/// The share of a triangle's size that it is worth at least: a wrong colour may fill all of it.
const SMEAR_WORTH: f32 = 0.2;
/// The share of the mesh's size that a change of 1 in a normal is worth.
const NORMAL_WORTH: f32 = 0.005;
/// The same on a glossy material, where a normal moves the whole reflected picture.
const GLOSSY_NORMAL_WORTH: f32 = 0.15;
/// The share of a triangle's size that a change of 1 in skin weights is worth.
const BEND_WORTH: f32 = 0.25;
/// The same where frames of clips already show how the joints bend.
const POSED_BEND_WORTH: f32 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub(super) uv: Vec2,
    /// The vertex colour, with alpha.
    pub(super) tint: Vec4,
    /// Zero on a flat-shaded mesh.
    pub(super) normal: Vec3A,
    /// Three numbers that change wherever the skin weights do, for any number of joints.
    pub(super) skin: Vec3A,
    /// How far a bend would take the skin off the flat triangle here; 0 at a vertex.
    sag: f32,
}

pub(super) struct Looks<'a> {
    vertices: Vec<Look>,
    /// `None` for a mesh without texture coordinates, or one whose material is not known.
    map: Option<&'a TextureMap>,
    any_slide_shows: bool,
    /// Mesh units for each unit of texture coordinates, on average.
    uv_length: f32,
    size: f32,
    pub(super) normal_worth: f32,
    /// Whether the mesh is skinned and no clip shows how it bends.
    bends_unseen: bool,
}

impl<'a> Looks<'a> {
    pub(super) fn new(mesh: &Mesh, guide: &Guide<'a>, size: f32) -> Self {
        let base = guide.map.map(|(map, _)| map);
        let uvs =
            if base.is_some_and(|map| map.uv_set == 1) { mesh.second_uvs() } else { mesh.uvs() };
        let look = |vertex: usize| Look {
            uv: uvs.get(vertex).copied().unwrap_or_default(),
            tint: mesh.colors().get(vertex).map_or(Vec4::ONE, |c| c.clamp(Vec4::ZERO, Vec4::ONE)),
            normal: if mesh.is_flat_shaded() { Vec3A::ZERO } else { mesh.normals()[vertex].into() },
            skin: skin_code(mesh, vertex),
            sag: 0.0,
        };
        Self {
            normal_worth: if guide.is_glossy { GLOSSY_NORMAL_WORTH } else { NORMAL_WORTH },
            vertices: (0..mesh.positions().len()).map(look).collect(),
            map: base.filter(|_| !uvs.is_empty()),
            any_slide_shows: guide.any_slide_shows,
            uv_length: uv_length(mesh, uvs),
            size,
            bends_unseen: mesh.influences().is_some() && guide.poses.is_empty(),
        }
    }

    pub(super) fn of_vertex(&self, vertex: u32) -> &Look {
        &self.vertices[vertex as usize]
    }

    /// The look at a point of a triangle.
    #[inline]
    pub(super) fn at(&self, corners: &[Corner; 3], on: &Triangle, [u, v, w]: [f32; 3]) -> Look {
        let vertex = |i: usize| self.of_vertex(corners[i].vertex);
        let paint = |i: usize| self.of_vertex(corners[i].paint);
        let (a, b, c) = (vertex(0), vertex(1), vertex(2));
        let (p, q, r) = (paint(0), paint(1), paint(2));
        let skin = a.skin * u + b.skin * v + c.skin * w;
        let lever = |i: usize| vertex(i).skin.distance(skin) * on.0[i].distance(on.at([u, v, w]));
        Look {
            uv: p.uv * u + q.uv * v + r.uv * w,
            tint: p.tint * u + q.tint * v + r.tint * w,
            normal: a.normal * u + b.normal * v + c.normal * w,
            skin,
            sag: if self.bends_unseen { lever(0) * u + lever(1) * v + lever(2) * w } else { 0.0 },
        }
    }

    /// The squared distance that it is worth to show `seen`, on this triangle, in place of `wanted`.
    /// A result below the squared distance `enough` may be too high.
    #[inline]
    pub(super) fn difference(&self, wanted: &Look, seen: &Look, on: &Triangle, enough: f32) -> f32 {
        let worth = |share: f32| (share * self.size).powi(2);
        let [a, b, c] = on.0;
        let span = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
        let bend_worth = if self.bends_unseen { BEND_WORTH } else { POSED_BEND_WORTH };
        let reweighting = wanted.skin.distance_squared(seen.skin) * span;
        let bend = reweighting.max((seen.sag - wanted.sag).max(0.0).powi(2)) * bend_worth.powi(2);
        let shading = wanted.normal.distance_squared(seen.normal) * worth(self.normal_worth);
        let color_worth = worth(COLOR_WORTH).max(span * SMEAR_WORTH.powi(2));
        let tint = wanted.tint.distance_squared(seen.tint) * color_worth;
        let mut slide = wanted.uv.distance_squared(seen.uv) * self.uv_length.powi(2);
        if slide > enough {
            slide = slide.min(self.contrast(wanted.uv, seen.uv) * color_worth);
        }
        bend.max(shading).max(tint).max(slide)
    }

    /// The squared difference between what the material shows at two places.
    fn contrast(&self, a: Vec2, b: Vec2) -> f32 {
        const UNKNOWN: f32 = 0.1;
        let mapped = self.map.map_or(0.0, |map| texel(map, a).distance_squared(texel(map, b)));
        if self.any_slide_shows { mapped.max(UNKNOWN) } else { mapped }
    }

    /// The base colour, as stored.
    pub(super) fn color(&self, look: &Look) -> Vec4 {
        self.map.map_or(look.tint, |map| texel(map, look.uv) * look.tint)
    }
}

/// Each slot has a direction, from a low-discrepancy sequence; a vertex has their weighted sum.
fn skin_code(mesh: &Mesh, vertex: usize) -> Vec3A {
    const STEPS: Vec3A = Vec3A::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
    let direction = |slot: u16| ((STEPS * f32::from(slot)).fract() - 0.5).normalize_or(Vec3A::X);
    let influences = mesh.influences().map_or(&[][..], |influences| influences.vertex(vertex));
    influences.iter().map(|i| direction(i.slot) * f32::from(i.weight) / f32::from(u16::MAX)).sum()
}

fn uv_length(mesh: &Mesh, uvs: &[Vec2]) -> f32 {
    if uvs.is_empty() {
        return 0.0;
    }
    let (mut length, mut uv_length) = (0.0, 0.0);
    for &[a, b, c] in mesh.triangles().as_chunks().0 {
        for (from, to) in [(a, b), (b, c), (c, a)].map(|(from, to)| (from as usize, to as usize)) {
            length += f64::from(Vec3::distance(mesh.positions()[from], mesh.positions()[to]));
            uv_length += f64::from(uvs[from].distance(uvs[to]));
        }
    }
    // A palette may give each triangle one point of the texture.
    (length / uv_length.max(1e-6)).min(1e12) as f32
}

/// The stored colour nearest to texture coordinates, from 0 to 1.
fn texel(map: &TextureMap, uv: Vec2) -> Vec4 {
    let uv = map.transform.transform_point2(uv);
    let place = |coordinate: f32, wrap: Wrap, size: u32| {
        let wrapped = match wrap {
            _ if (0.0..1.0).contains(&coordinate) => coordinate,
            Wrap::Repeat => coordinate.rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
            Wrap::Clamp => coordinate,
        };
        ((wrapped * size as f32) as u32).min(size - 1) as usize
    };
    let x = place(uv.x, map.sampling.wrap[0], map.image.width());
    let y = place(uv.y, map.sampling.wrap[1], map.image.height());
    let [r, g, b, a] = map.image.pixels().as_chunks().0[y * map.image.width() as usize + x];
    Vec4::new(r.into(), g.into(), b.into(), a.into()) / 255.0
}
