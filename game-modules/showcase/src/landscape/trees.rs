//! Maples, and the tapered beams that the shrine is made of too.

use bunraku::{Random, assets::Mesh, math::vec3, prelude::*};
use std::f32::consts::TAU;

const BARK: Vec3 = vec3(0.09, 0.07, 0.06);
const LEAVES: [Vec3; 2] = [vec3(0.55, 0.05, 0.025), vec3(0.75, 0.2, 0.04)];
const FORKS: u32 = 4;
const LEAVES_ON_A_TWIG: u32 = 56;
/// The metres by which a distant maple strays from a near one.
const FAR_ERROR: f32 = 0.045;

/// Adds a closed shape with flat sides through `rings`, each a middle and a radius. They all lie
/// square to the line from the first to the last.
pub(super) fn beam(mesh: &mut MeshData, color: Vec3, sides: u32, rings: &[(Vec3, f32)]) {
    let (start, end) = (rings[0].0, rings[rings.len() - 1].0);
    let axis = (end - start).normalize();
    let across = axis.cross(Vec3::Z).normalize_or(Vec3::X);
    let corner = |side: u32, (middle, radius): (Vec3, f32)| {
        let (sine, cosine) = libm::sincosf(((side % sides) as f32 + 0.5) * TAU / sides as f32);
        middle + (across * cosine + axis.cross(across) * sine) * radius
    };
    let closed: Vec<_> = [&[(start, 0.0)], rings, &[(end, 0.0)]].concat();
    for (side, &[low, high]) in
        (0..sides).flat_map(|it| closed.array_windows().map(move |pair| (it, pair)))
    {
        let [a, b, c, d] = [(side, low), (side + 1, low), (side + 1, high), (side, high)]
            .map(|(side, ring)| corner(side, ring));
        let normal = (c - a).cross(d - b).normalize_or(axis);
        let mut corners = vec![a, b, c, d];
        corners.dedup();
        corners.pop_if(|last| *last == a);
        face(mesh, &corners, normal, color);
    }
}

/// Adds a fan of triangles.
fn face(mesh: &mut MeshData, corners: &[Vec3], normal: Vec3, color: Vec3) {
    let first = mesh.positions.len() as u32;
    mesh.positions.extend(corners);
    mesh.normals.resize(mesh.positions.len(), normal);
    mesh.colors.resize(mesh.positions.len(), color.extend(1.0));
    mesh.indices
        .extend((2..corners.len() as u32).flat_map(|it| [0, it - 1, it].map(|it| first + it)));
}

/// Its leaves need a double-sided material. From afar each is one triangle of the same area, and
/// the thinnest boughs are straight.
pub(super) fn maple(seed: u64) -> Result<Mesh> {
    let mut tree =
        Maple { near: MeshData::default(), far: MeshData::default(), random: Random::new(seed) };
    tree.bough(Vec3::NEG_Y * 0.4, vec3(0.25, 2.3, 0.0), 0.26, 0);
    let Maple { near: mut mesh, far, .. } = tree;
    let coarse = far.indices.iter().map(|it| it + mesh.positions.len() as u32).collect();
    mesh.positions.extend(far.positions);
    mesh.normals.extend(far.normals);
    mesh.colors.extend(far.colors);
    Ok(mesh.build_with_levels(vec![(coarse, FAR_ERROR)])?)
}

struct Maple {
    near: MeshData,
    far: MeshData,
    random: Random,
}

impl Maple {
    fn scatter(&mut self) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.random.between(-1.0..1.0)))
    }

    fn bough(&mut self, from: Vec3, reach: Vec3, radius: f32, fork: u32) {
        let (to, bend) =
            (from + reach, from + reach / 2.0 + self.scatter() * 0.08 * reach.length());
        let rings = [(from, radius), (bend, 0.74 * radius), (to, 0.62 * radius)];
        beam(&mut self.near, BARK, 7 - fork, &rings);
        let straight = [rings[0], rings[2]];
        beam(&mut self.far, BARK, 7 - fork, if fork == FORKS { &straight } else { &rings });
        if fork == FORKS {
            return (0..LEAVES_ON_A_TWIG).for_each(|_| self.leaf(to));
        }
        let (count, turn) =
            (if fork.is_multiple_of(2) { 3 } else { 2 }, self.random.between(0.0..TAU));
        let (x, y) = reach.normalize().any_orthonormal_pair();
        for index in 0..count {
            let (sine, cosine) = libm::sincosf(turn + index as f32 * TAU / count as f32);
            let aside = (x * cosine + y * sine) * self.random.between(0.55..0.95);
            // The crown spreads out in level tiers.
            let heading = (reach.normalize() + aside) * vec3(1.0, 0.75, 1.0) + Vec3::Y * 0.12;
            let length = reach.length() * self.random.between(0.62..0.85);
            self.bough(to, heading.normalize() * length, 0.6 * radius, fork + 1);
        }
    }

    fn leaf(&mut self, twig: Vec3) {
        let at = twig + self.scatter().clamp_length_max(1.0) * vec3(0.8, 0.28, 0.8);
        let along = self.scatter().normalize_or(Vec3::X) * 0.14;
        let across = along.cross(self.scatter()).normalize_or(Vec3::Z) * 0.068;
        let color = LEAVES[0].lerp(LEAVES[1], self.random.between(0.0..1.0));
        let normal = across.cross(along).normalize_or(Vec3::Y);
        let (tip, stalk) = (at + along, at - 0.6 * along);
        face(&mut self.near, &[at + across, tip, at - across, stalk], normal, color);
        let (base, aside) = (at - 0.3 * along, 1.23 * across);
        face(&mut self.far, &[base - aside, base + aside, tip], normal, color);
    }
}
