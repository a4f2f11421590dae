//! Cuts the triangles of a mesh, at each of its levels of detail.

use super::{cap::Corner, waist::Cut};
use bunraku::anim::Influences;
use bunraku::assets::Mesh;
use bunraku::math::Affine3A;
use bunraku::prelude::*;
use std::collections::HashMap;
use std::ops::{Add, Mul, Sub};

/// A vertex of one half, `share` of the way from one vertex of the whole to another.
#[derive(Clone, Copy)]
struct Blend {
    ends: [usize; 2],
    share: f32,
    is_upper: bool,
}

impl Blend {
    fn of<T>(&self, values: &[T]) -> T
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
    {
        let [from, to] = self.ends.map(|end| values[end]);
        from + (to - from) * self.share
    }

    fn whole(vertex: usize, is_upper: bool) -> Self {
        Self { ends: [vertex; 2], share: 0.0, is_upper }
    }
}

struct Splitter {
    levels: Vec<f32>,
    /// The whole mesh's own come first, in their order, so its morph targets still fit.
    vertices: Vec<Blend>,
    /// For an edge from above the cut to below it, the upper of the two vertices on it.
    crossings: HashMap<[u32; 2], u32>,
    /// The edges that the upper half's caps must have.
    rim: Vec<[Blend; 2]>,
}

impl Splitter {
    /// The vertex on an edge that crosses the cut, in the half of the edge's first end.
    fn crossing(&mut self, own: u32, other: u32) -> u32 {
        let is_upper = self.vertices[own as usize].is_upper;
        // Always from the upper end, so that vertices which share a place are cut at one place.
        let edge = if is_upper { [own, other] } else { [other, own] };
        let upper = *self.crossings.entry(edge).or_insert_with(|| {
            let ends = edge.map(|it| it as usize);
            let share = self.levels[ends[0]] / (self.levels[ends[0]] - self.levels[ends[1]]);
            self.vertices.extend([true, false].map(|is_upper| Blend { ends, share, is_upper }));
            self.vertices.len() as u32 - 2
        });
        upper + u32::from(!is_upper)
    }

    fn split(&mut self, triangles: &[u32]) -> Vec<u32> {
        let mut indices = Vec::with_capacity(triangles.len());
        for &[a, b, c] in triangles.as_chunks().0 {
            let is_upper = |it: u32| self.vertices[it as usize].is_upper;
            let is_alone =
                |[a, b, c]: &[u32; 3]| is_upper(*a) != is_upper(*b) && is_upper(*a) != is_upper(*c);
            let Some([a, b, c]) = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find(is_alone)
            else {
                indices.extend([a, b, c]);
                continue;
            };
            let [ab, ac, ba, ca] =
                [[a, b], [a, c], [b, a], [c, a]].map(|[x, y]| self.crossing(x, y));
            indices.extend([a, ab, ac, ba, b, c, ba, c, ca]);
            let edge = if self.vertices[a as usize].is_upper { [ac, ab] } else { [ba, ca] };
            self.rim.push(edge.map(|it| self.vertices[it as usize]));
        }
        indices
    }
}

/// The mesh of a skinned part in two halves, and the edges of the cut, to be capped.
pub(super) fn parted(mesh: &Mesh, part: usize, cut: &Cut) -> Result<(Mesh, Vec<[Corner; 2]>)> {
    let no_weights = || Error::other("a skinned part has no weights; export it with its skin");
    let weights = mesh.influences().ok_or_else(no_weights)?;
    let level = |(vertex, position): (usize, &Vec3)| cut.level(*position, weights.vertex(vertex));
    let levels: Vec<f32> = mesh.positions().iter().enumerate().map(level).collect();
    let vertices = (0..levels.len()).map(|it| Blend::whole(it, levels[it] >= 0.0)).collect();
    let mut splitter = Splitter { levels, vertices, crossings: HashMap::new(), rim: Vec::new() };
    let finest = splitter.split(mesh.triangles());
    let rim = std::mem::take(&mut splitter.rim);
    let coarser = coarser(mesh).map(|(it, error)| (splitter.split(it), error)).collect();

    let pulls = |&Blend { ends: [from, to], share, .. }: &Blend| {
        [(from, 1.0 - share), (to, share)].into_iter().flat_map(|(end, share)| {
            weights.vertex(end).iter().map(move |it| (it.slot, it.fraction() * share))
        })
    };
    let (mut halves, mut influences) =
        (gathered(mesh, &splitter.vertices, finest), Influences::new());
    for vertex in &splitter.vertices {
        influences
            .push_vertex(pulls(vertex).map(|(slot, it)| (cut.within(vertex.is_upper, slot), it)));
    }
    (halves.influences, halves.morph_targets) = (Some(influences), mesh.morph_targets().to_vec());

    let shares = Some(mesh.dual_quaternion_share()).filter(|it| !it.is_empty());
    let corner = |vertex: Blend| Corner {
        part,
        position: vertex.of(mesh.positions()),
        pulls: pulls(&vertex).collect(),
        dual_quaternion_share: shares.map(|shares| vertex.of(shares)),
    };
    Ok((halves.build_with_levels(coarser)?, rim.into_iter().map(|edge| edge.map(corner)).collect()))
}

/// A rigid mesh, with its levels as they are, in another frame.
pub(super) fn moved(mesh: &Mesh, place: Affine3A) -> Result<Mesh> {
    let vertices: Vec<_> = (0..mesh.positions().len()).map(|it| Blend::whole(it, true)).collect();
    let volume = place.matrix3.determinant();
    let wound = |triangles: &[u32]| -> Vec<u32> {
        let wound = |&[a, b, c]: &[u32; 3]| if volume < 0.0 { [a, c, b] } else { [a, b, c] };
        triangles.as_chunks().0.iter().flat_map(wound).collect()
    };
    let mut data = gathered(mesh, &vertices, wound(mesh.triangles()));
    let for_normals = place.matrix3.inverse().transpose();
    data.positions.iter_mut().for_each(|it| *it = place.transform_point3(*it));
    data.normals.iter_mut().for_each(|it| *it = for_normals * *it);
    for tangent in &mut data.tangents {
        let along = place.transform_vector3(tangent.truncate()).normalize_or(Vec3::X);
        *tangent = along.extend(tangent.w * volume.signum());
    }
    data.morph_targets = mesh.morph_targets().to_vec();
    let scale = libm::cbrtf(volume.abs());
    Ok(data
        .build_with_levels(coarser(mesh).map(|(it, error)| (wound(it), error * scale)).collect())?)
}

fn coarser(mesh: &Mesh) -> impl Iterator<Item = (&[u32], f32)> {
    mesh.levels()[1..].iter().map(|level| {
        (&mesh.indices()[level.first_index as usize..][..level.index_count as usize], level.error)
    })
}

/// All but the skin weights and the morph targets.
fn gathered(mesh: &Mesh, vertices: &[Blend], indices: Vec<u32>) -> MeshData {
    fn gather<T>(values: &[T], vertices: &[Blend]) -> Vec<T>
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
    {
        vertices.iter().take_while(|_| !values.is_empty()).map(|it| it.of(values)).collect()
    }
    let mut data = MeshData::new(gather(mesh.positions(), vertices), indices);
    data.normals = gather(if mesh.is_flat_shaded() { &[] } else { mesh.normals() }, vertices);
    // A tangent's sign does not blend.
    let tangents = vertices.iter().filter_map(|it| mesh.tangents().get(it.ends[0]));
    data.tangents = tangents.copied().collect();
    data.uvs = gather(mesh.uvs(), vertices);
    data.second_uvs = gather(mesh.second_uvs(), vertices);
    data.colors = gather(mesh.colors(), vertices);
    data.dual_quaternion_share = gather(mesh.dual_quaternion_share(), vertices);
    data
}
