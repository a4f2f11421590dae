//! Builds a model from blocks and turned shapes, and shades its nooks.

use super::stuff::{SPAN, Stuff};
use bunraku::anim::SkeletonBuilder;
use bunraku::assets::ModelBuilder;
use bunraku::math::vec3;
use bunraku::prelude::*;
use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::ops::Range;

/// The longest edge in metres, which is how finely the shade of a nook is drawn.
const LONGEST_EDGE: f32 = 1.0;

/// What a face is made of, and a colour that multiplies it.
pub(super) type Finish = (Stuff, Vec3);

#[derive(Default)]
pub(super) struct Mason {
    meshes: BTreeMap<Stuff, MeshData>,
    blocks: Vec<[Vec3; 2]>,
}

impl Mason {
    pub(super) fn block(&mut self, finish: Finish, x: Range<f32>, y: Range<f32>, z: Range<f32>) {
        let (low, high) = (vec3(x.start, y.start, z.start), vec3(x.end, y.end, z.end));
        self.blocks.push([low, high]);
        let cube = MeshData::cuboid(Vec3::ONE);
        for face in cube.positions.as_chunks::<4>().0 {
            self.face(finish, face.map(|it| Vec3::select(it.cmpgt(Vec3::ZERO), high, low)));
        }
    }

    /// An upright block around X and Z.
    pub(super) fn post(&mut self, finish: Finish, (x, z): (f32, f32), width: f32, y: Range<f32>) {
        let half = width / 2.0;
        self.block(finish, x - half..x + half, y, z - half..z + half);
    }

    /// A shape with flat sides around +Y. Each point of `outline` is a height and the distance
    /// from the axis to a side, from the bottom up.
    pub(super) fn turn(&mut self, finish: Finish, at: Vec3, sides: u32, outline: &[(f32, f32)]) {
        let corner = |side: u32, (height, reach): (f32, f32)| {
            let (sine, cosine) = libm::sincosf(((side % sides) as f32 + 0.5) * TAU / sides as f32);
            let radius = reach / libm::cosf(TAU / 2.0 / sides as f32);
            at + vec3(sine * radius, height, cosine * radius)
        };
        for (side, &[low, high]) in
            (0..sides).flat_map(|side| outline.array_windows().map(move |it| (side, it)))
        {
            let corners = [(side, high), (side, low), (side + 1, low), (side + 1, high)];
            self.face(finish, corners.map(|(side, point)| corner(side, point)));
        }
    }

    /// A flat face, counter-clockwise. Two corners may be equal.
    pub(super) fn face(&mut self, (stuff, tint): Finish, [a, b, c, d]: [Vec3; 4]) {
        let normal = (c - a).cross(d - b).normalize();
        let right = Vec3::Y.cross(normal).try_normalize().unwrap_or(Vec3::X);
        let down = right.cross(normal);
        let cuts = |length: f32| (length / LONGEST_EDGE).ceil().max(1.0) as u32;
        let (rows, columns) = (cuts(a.distance(b)), cuts(a.distance(d).max(b.distance(c))));
        let mesh = self.meshes.entry(stuff).or_default();
        let first = mesh.positions.len() as u32;
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |it| (row, it))) {
            let between = |from: Vec3, to: Vec3, share: f32| from + (to - from) * share;
            let share = row as f32 / rows as f32;
            let ends = (between(a, b, share), between(d, c, share));
            let point = between(ends.0, ends.1, column as f32 / columns as f32);
            mesh.positions.push(point);
            mesh.normals.push(normal);
            mesh.tangents.push(right.extend(1.0));
            mesh.uvs.push(Vec2::new(point.dot(right), point.dot(down)) / SPAN);
            mesh.colors.push(tint.extend(1.0));
            if row < rows && column < columns {
                let above = first + row * (columns + 1) + column;
                let below = above + columns + 1;
                mesh.indices.extend([above, below, below + 1, above, below + 1, above + 1]);
            }
        }
    }

    pub(super) fn build(self, name: &str) -> Result<Model> {
        self.build_with(name, |material| material)
    }

    pub(super) fn build_with(
        self,
        name: &str,
        change: impl Fn(Material) -> Material,
    ) -> Result<Model> {
        let mut skeleton = SkeletonBuilder::new();
        skeleton.joint(name, None, Transform::IDENTITY);
        let mut model = ModelBuilder::new(name, skeleton.build()?);
        for (stuff, mut mesh) in self.meshes {
            for (index, color) in mesh.colors.iter_mut().enumerate() {
                let open = openness(&self.blocks, mesh.positions[index], mesh.normals[index]);
                *color *= Vec3::splat(open).extend(1.0);
            }
            let (mesh, material) =
                (model.mesh(mesh.build()?), model.material(change(stuff.material())));
            model.rigid_part(name, 0, mesh, material);
        }
        Ok(model.build()?)
    }
}

/// 1 where nothing is nearer to the points off a face than the face itself, and less in a nook.
fn openness(blocks: &[[Vec3; 2]], point: Vec3, normal: Vec3) -> f32 {
    let clearance = |reach: f32| {
        let probe = point + normal * reach;
        let gaps =
            blocks.iter().map(|[low, high]| probe.distance_squared(probe.clamp(*low, *high)));
        gaps.fold(reach * reach, f32::min).sqrt() / reach
    };
    0.5 + 0.25 * (clearance(0.5) + clearance(1.4))
}
