//! Leaves and grass, which nothing bumps into.

use super::TREES;
use bunraku::math::vec3;
use bunraku::{Random, prelude::*};

const LEAVES: [Vec3; 2] = [vec3(0.5, 0.05, 0.015), vec3(0.8, 0.32, 0.03)];
const GRASS: [Vec3; 2] = [vec3(0.07, 0.14, 0.02), vec3(0.25, 0.27, 0.06)];

struct Gardener {
    mesh: MeshData,
    random: Random,
}

pub(in crate::courtyard) fn plants() -> Result<Model> {
    let mut gardener = Gardener { mesh: MeshData::default(), random: Random::new(3) };
    for (x, z) in TREES {
        gardener.crown(vec3(x, 4.1, z));
        gardener.litter(vec3(x, 0.01, z));
    }
    // What shows through the gate: two bushes on a meadow.
    for at in [vec3(-2.4, 1.2, -21.0), vec3(2.0, 1.6, -26.0)] {
        gardener.crown(at);
    }
    gardener.leaf(Vec3::NEG_Y * 0.05, Vec3::Y, 300.0, Vec3::Y, GRASS[1]);
    let corners = [(-10.9, -4.9), (-10.9, 8.9), (10.9, 8.9), (10.9, -8.9)];
    for &[from, to] in corners.map(|(x, z)| vec3(x, 0.0, z)).array_windows() {
        for _ in 0..40 {
            let at = from.lerp(to, gardener.random.between(0.0..1.0));
            gardener.tuft(at);
        }
    }
    let material = Material::default().with_roughness(0.8);
    Ok(Model::from_mesh("plants", gardener.mesh.build()?, material))
}

impl Gardener {
    fn within_ball(&mut self) -> Vec3 {
        loop {
            let point = Vec3::from([(); 3].map(|()| self.random.between(-1.0..1.0)));
            if (0.05..1.0).contains(&point.length_squared()) {
                return point;
            }
        }
    }

    fn crown(&mut self, middle: Vec3) {
        for _ in 0..14 {
            let bough = self.within_ball().normalize() * vec3(1.5, 0.9, 1.5);
            for _ in 0..90 {
                let offset = bough + self.within_ball() * vec3(0.85, 0.55, 0.85);
                // Leaves are lit as the whole crown is, or it would sparkle.
                let normal = (offset.normalize() + Vec3::Y * 0.7).normalize();
                let tilt = (normal + self.within_ball()).normalize();
                let color = LEAVES[0].lerp(LEAVES[1], self.random.between(0.0..1.0));
                self.leaf(middle + offset, tilt, 0.24, normal, color);
            }
        }
    }

    fn litter(&mut self, foot: Vec3) {
        for _ in 0..160 {
            let at = foot + self.within_ball() * vec3(2.8, 0.004, 2.7);
            let color = LEAVES[0].lerp(LEAVES[1], self.random.between(0.0..1.0)) * 0.7;
            self.leaf(at, Vec3::Y, 0.1, Vec3::Y, color);
        }
    }

    fn leaf(&mut self, at: Vec3, facing: Vec3, length: f32, normal: Vec3, color: Vec3) {
        let along = self.within_ball().cross(facing).normalize_or(Vec3::X) * length;
        let across = along.cross(facing) * 0.6;
        self.blade([at - across, at + across, at + along], normal, color);
        self.blade([at + across, at - across, at - along * 0.7], normal, color * 0.85);
    }

    fn tuft(&mut self, at: Vec3) {
        for _ in 0..9 {
            let root = at + self.within_ball() * vec3(0.2, 0.0, 0.2);
            let side = self.within_ball().with_y(0.0).normalize_or(Vec3::X) * 0.025;
            let tip = root + Vec3::Y * 0.3 + self.within_ball() * 0.18;
            let color = GRASS[0].lerp(GRASS[1], self.random.between(0.0..1.0));
            self.blade([root - side, root + side, tip], Vec3::Y, color);
        }
    }

    /// A triangle whose two sides are lit alike.
    fn blade(&mut self, corners: [Vec3; 3], normal: Vec3, color: Vec3) {
        let first = self.mesh.positions.len() as u32;
        self.mesh.positions.extend(corners);
        self.mesh.normals.extend([normal; 3]);
        self.mesh.colors.extend([color.extend(1.0); 3]);
        self.mesh.indices.extend([0, 1, 2, 0, 2, 1].map(|corner| first + corner));
    }
}
