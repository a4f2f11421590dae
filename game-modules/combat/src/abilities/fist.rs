//! A clenched gauntlet, made by code: steel lames with gilt edges, over a core that glows.
//!
//! It is 1 wide, with its knuckles at the origin, its arm up +Y, the back of its hand toward +Z and
//! its thumb toward +X.

use bunraku::anim::SkeletonBuilder;
use bunraku::assets::ModelBuilder;
use bunraku::math::{vec2, vec3};
use bunraku::prelude::*;
use std::f32::consts::TAU;

/// The heights between which the arm has one section, so that it may be stretched to any length.
pub(super) const FOREARM: [f32; 2] = [2.1, 2.5];

const STEEL: Vec3 = vec3(0.16, 0.2, 0.3);
const GOLD: Vec3 = vec3(0.95, 0.6, 0.16);
const CORE: Vec3 = vec3(4.0, 1.3, 0.16);

/// Rows of a share of the length, and a share of the thickness there.
type Profile<'a> = &'a [[f32; 2]];

const BAND: Profile = &[[0.0, 0.0], [0.0, 0.93], [0.3, 1.0], [0.7, 1.0], [1.0, 0.93], [1.0, 0.0]];
const LAME: Profile = &[[0.0, 0.0], [0.0, 0.84], [0.3, 0.95], [1.0, 1.0], [1.0, 0.0]];
const ROD: Profile = &[[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
const KNOB: Profile =
    &[[0.0, 0.0], [0.03, 0.5], [0.18, 0.86], [0.5, 1.0], [0.82, 0.86], [0.97, 0.5], [1.0, 0.0]];
const SPIKE: Profile = &[[0.0, 1.0], [0.3, 0.85], [0.4, 0.55], [1.0, 0.0]];

/// A line with a thickness: half its width and half its depth, at each end.
#[derive(Clone, Copy)]
struct Bone {
    ends: [Vec3; 2],
    halves: [Vec2; 2],
    /// 1 is round, and less is squarer.
    roundness: f32,
}

impl Bone {
    fn round(from: Vec3, to: Vec3, radius: f32) -> Self {
        Self { ends: [from, to], halves: [Vec2::splat(radius); 2], roundness: 1.0 }
    }

    /// The stretch between two shares of it, thickened by so much.
    fn part(self, from: f32, to: f32, thickening: f32) -> Self {
        let ([start, end], [first, last]) = (self.ends, self.halves);
        let halves = [from, to].map(|it| first.lerp(last, it) + thickening);
        Self { ends: [from, to].map(|it| start.lerp(end, it)), halves, ..self }
    }

    /// Adds its surface, smooth round about and with an edge at each row of the profile.
    fn sweep(self, mesh: &mut MeshData, profile: Profile<'_>, color: Vec3) {
        let ([start, end], [first, last]) = (self.ends, self.halves);
        let way = (end - start).normalize();
        let across = Vec3::X.reject_from(way).try_normalize().unwrap_or(Vec3::Y);
        let sides: u32 = if first.max_element() > 0.2 { 28 } else { 12 };
        let at = |[share, girth]: [f32; 2], side: f32| {
            let (sine, cosine) = libm::sincosf(TAU * side / sides as f32);
            let squared = |it: f32| libm::powf(it.abs(), self.roundness).copysign(it);
            let out = vec2(squared(cosine), squared(sine)) * first.lerp(last, share) * girth;
            start.lerp(end, share) + across * out.x + way.cross(across) * out.y
        };
        for rows in profile.windows(2) {
            let (base, middle) =
                (mesh.positions.len() as u32, [0, 1].map(|it| rows[0][it].midpoint(rows[1][it])));
            for side in 0..sides {
                let (round, next) = (side as f32, (side + 1) % sides);
                let around = at(middle, round + 0.5) - at(middle, round - 0.5);
                let edge = [at(rows[0], round), at(rows[1], round)];
                mesh.positions.extend(edge);
                mesh.normals.extend([around.cross(edge[1] - edge[0]).normalize_or(way); 2]);
                mesh.colors.extend([color.extend(1.0); 2]);
                let [a, b] = [side, next].map(|it| base + 2 * it);
                mesh.indices
                    .extend((rows[0][1] > 0.0).then_some([a, b, b + 1]).into_iter().flatten());
                mesh.indices
                    .extend((rows[1][1] > 0.0).then_some([a, b + 1, a + 1]).into_iter().flatten());
            }
        }
    }
}

#[derive(Default)]
struct Gauntlet {
    metal: MeshData,
    core: MeshData,
}

impl Gauntlet {
    /// Covers a bone in lames whose gilt edges face its end, and which let the core show between.
    fn armour(&mut self, bone: Bone, lames: u8, edge: f32) {
        let length = bone.ends[0].distance(bone.ends[1]);
        let (edge, gap) = (edge / length, 0.55 * edge / length);
        for lame in 0..lames {
            let [from, to] = [lame, lame + 1].map(|it| f32::from(it) / f32::from(lames));
            bone.part(from, to - gap - edge / 2.0, 0.0).sweep(&mut self.metal, LAME, STEEL);
            bone.part(to - gap - edge, to - gap, 0.008).sweep(&mut self.metal, BAND, GOLD);
        }
        let inset = 0.2 * bone.halves[0].min(bone.halves[1]).max_element();
        bone.part(0.02, 1.0, -inset).sweep(&mut self.core, ROD, Vec3::ONE);
    }

    /// A finger or the thumb, through its joints to its tip.
    fn digit(&mut self, joints: [Vec3; 4], radii: [f32; 4]) {
        for index in 0..3 {
            let ends = [joints[index], joints[index + 1]];
            let halves = [radii[index], radii[index + 1]].map(Vec2::splat);
            let bone = Bone { ends, halves, roundness: 0.7 };
            self.armour(bone.part(0.1, 0.86, 0.0), 1 + u8::from(index == 0), 0.022);
            let reach = (ends[1] - ends[0]).normalize() * (1.1 * radii[index + 1]);
            let cap = Bone::round(ends[1] - reach, ends[1] + reach, 1.04 * radii[index + 1]);
            let color = if index == 0 { GOLD } else { STEEL };
            Bone { roundness: 0.8, ..cap }.sweep(&mut self.metal, KNOB, color);
        }
    }

    fn stud(&mut self, foot: Vec3, way: Vec3, radius: f32) {
        Bone::round(foot, foot + way, radius).sweep(&mut self.metal, SPIKE, GOLD);
    }

    fn fingers(&mut self) {
        for (x, lift, radius) in
            [(0.4, 0.02, 0.118), (0.135, 0.0, 0.122), (-0.135, 0.02, 0.118), (-0.385, 0.07, 0.108)]
        {
            let joints = [(0.15, 0.2), (0.15, -0.31), (0.58, -0.38), (0.7, -0.14)];
            let joints = joints.map(|(y, z)| vec3(x, y + lift, z));
            self.digit(joints, [1.05, 1.0, 0.94, 0.85].map(|it| it * radius));
            let (knuckle, out) = (joints[0], vec3(0.0, -0.09, 0.12));
            Bone::round(knuckle - out, knuckle + out, 1.15 * radius).sweep(
                &mut self.metal,
                KNOB,
                GOLD,
            );
            self.stud(knuckle + 0.8 * out, 1.3 * out, 0.6 * radius);
            self.stud(joints[1] + vec3(0.0, -0.03, -0.1), vec3(0.0, -0.03, -0.09), 0.5 * radius);
        }
        let thumb = [
            vec3(0.14, 1.0, -0.05),
            vec3(0.55, 0.8, -0.22),
            vec3(0.42, 0.62, -0.54),
            vec3(0.05, 0.55, -0.58),
        ];
        self.digit(thumb, [0.21, 0.15, 0.13, 0.11]);
    }

    fn hand(&mut self) {
        let (ends, halves) =
            ([vec3(0.0, 1.16, 0.0), vec3(0.0, 0.22, 0.1)], [vec2(0.29, 0.24), vec2(0.53, 0.25)]);
        self.armour(Bone { ends, halves, roundness: 0.55 }, 3, 0.04);
        let heel = Bone::round(vec3(-0.08, 1.1, -0.06), vec3(-0.24, 0.55, -0.12), 0.23);
        heel.sweep(&mut self.metal, KNOB, STEEL);
        let crest = Bone::round(vec3(0.0, 0.68, 0.28), vec3(0.0, 0.685, 0.37), 0.21);
        crest.sweep(&mut self.metal, BAND, GOLD);
        crest.part(0.5, 1.4, -0.08).sweep(&mut self.core, KNOB, Vec3::ONE);
    }

    fn arm(&mut self) {
        let upright = |heights: [f32; 2], radii: [f32; 2]| Bone {
            ends: heights.map(|it| Vec3::Y * it),
            halves: radii.map(|it| vec2(it, 0.9 * it)),
            roundness: 1.0,
        };
        upright([1.08, 1.19], [0.31; 2]).sweep(&mut self.metal, BAND, GOLD);
        self.armour(upright([1.19, 2.06], [0.28, 0.45]), 3, 0.05);
        let [low, high] = FOREARM;
        upright([low - 0.1, high], [0.34; 2]).sweep(&mut self.core, ROD, Vec3::ONE);
        for index in 0..12_u8 {
            let (sine, cosine) = libm::sincosf(TAU * f32::from(index) / 12.0);
            let out = vec3(sine, 0.0, 0.9 * cosine);
            self.stud(0.295 * out + Vec3::Y * 1.135, 0.07 * out, 0.035);
            self.stud(0.4 * out + Vec3::Y * 1.88, 0.16 * out + Vec3::Y * 0.12, 0.06);
            let splint =
                Bone::round(0.33 * out + Vec3::Y * (low - 0.1), 0.33 * out + Vec3::Y * high, 0.07);
            splint.sweep(&mut self.metal, ROD, STEEL);
        }
    }
}

pub(super) fn model() -> Result<Model> {
    let mut gauntlet = Gauntlet::default();
    gauntlet.fingers();
    gauntlet.hand();
    gauntlet.arm();

    let mut skeleton = SkeletonBuilder::new();
    let root = skeleton.joint("fist", None, Transform::IDENTITY);
    let mut builder = ModelBuilder::new("fist", skeleton.build().map_err(Error::other)?);
    let metal = Material::default().with_metallic(0.7).with_roughness(0.38);
    let core = Material::colored(Vec3::ZERO).with_emissive(CORE);
    for (name, data, material) in [("armour", gauntlet.metal, metal), ("core", gauntlet.core, core)]
    {
        let mesh = builder.mesh(data.build_with_levels(Vec::new())?);
        let material = builder.material(material);
        builder.rigid_part(name, root, mesh, material);
    }
    Ok(builder.build()?)
}
