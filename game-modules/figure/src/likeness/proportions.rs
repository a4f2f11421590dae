//! Reshapes the plain body: each joint stretches what it carries, its child joints included.

use bunraku::anim::{Influences, Skeleton, SkeletonBuilder};
use bunraku::assets::MeshData;
use bunraku::math::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::{FaceWeight, Likeness};
use crate::assemble::transform;
use crate::curve::ease;
use crate::rig::{Frame, Joint, Side};

/// The top of the plain body's head.
const CROWN: Vec3 = vec3(0.0, 1.781, 0.0);

/// How a likeness differs from the plain body, which is an average man. Each is 0 for him.
#[derive(Clone, Copy)]
struct Traits {
    woman: f32,
    child: f32,
    /// From -0.7 to 1.
    fat: f32,
    muscle: f32,
}

impl Traits {
    /// Along the joint's own axes.
    fn stretch(self, joint: Joint) -> Vec3 {
        let Self { woman, child, fat, muscle } = self;
        let by = |[w, c, f, m]: [f32; 4]| 1.0 + w * woman + c * child + f * fat + m * muscle;
        let limb = |girth, length| vec3(by(girth), 1.0 + length * child, by(girth));
        let chest_depth = by([-0.13, -0.05, 0.18, 0.06]);
        match joint {
            Joint::Root => Vec3::ONE,
            Joint::Hips => vec3(by([0.08, -0.02, 0.18, 0.0]), 1.0, by([0.03, 0.0, 0.24, 0.0])),
            Joint::Spine => vec3(by([-0.1, 0.0, 0.28, 0.0]), 1.0, by([-0.09, 0.04, 0.34, 0.0])),
            Joint::Chest => vec3(by([-0.13, -0.11, 0.14, 0.05]), 1.0, chest_depth),
            Joint::Neck => limb([-0.17, -0.06, 0.15, 0.06], -0.1),
            Joint::Head => vec3(
                by([-0.03, 0.3, 0.05, 0.0]),
                by([-0.02, 0.22, 0.0, 0.0]),
                by([-0.03, 0.24, 0.0, 0.0]),
            ),
            Joint::Shoulder(_) => vec3(by([-0.13, -0.13, 0.11, 0.04]), 1.0, chest_depth),
            Joint::UpperArm(_) => limb([-0.2, -0.16, 0.24, 0.16], -0.04),
            Joint::Forearm(_) => limb([-0.17, -0.08, 0.15, 0.1], -0.04),
            Joint::Hand(_) | Joint::Finger(..) => Vec3::splat(by([-0.1, -0.03, 0.03, 0.0])),
            Joint::Thigh(_) => limb([0.05, -0.03, 0.22, 0.07], -0.07),
            Joint::Shin(_) => limb([-0.05, -0.02, 0.14, 0.06], -0.07),
            Joint::Foot(_) | Joint::Toes(_) => Vec3::splat(by([-0.1, 0.0, 0.02, 0.0])),
        }
    }

    /// How far a point of the front moves forward: the chest of a woman, and a belly.
    fn swelling(self, point: Vec3) -> f32 {
        let mound = |centre: Vec2, radii: Vec2| {
            libm::expf(-((vec2(point.x.abs(), point.y) - centre) / radii).length_squared())
        };
        let chest = 0.042 * self.woman * mound(vec2(0.07, 1.33), vec2(0.075, 0.06));
        let belly = 0.035 * self.fat.max(0.0) * mound(vec2(0.0, 1.08), vec2(0.13, 0.11));
        (chest + belly) * ease(0.0, 0.08, point.z)
    }
}

pub(super) struct Proportions {
    traits: Traits,
    /// By joint: its new bind frame, and the map from the plain body to the new one.
    frames: Vec<Frame>,
    maps: Vec<Affine3A>,
}

impl Proportions {
    pub(super) fn of(look: &Likeness) -> Self {
        let child = f32::from(look.is_child);
        let fat = 2.0 * look.build - 1.0;
        let traits = Traits {
            woman: (1.0 - look.sex) * (1.0 - child),
            child,
            fat: fat.max(0.7 * fat) * (1.0 - 0.3 * child),
            muscle: (2.0 * look.muscle - 1.0) * (1.0 - 0.6 * child),
        };
        let mut maps: Vec<Affine3A> = Vec::new();
        for joint in Joint::all() {
            let bind = joint.bind();
            let parent = joint.parent().map_or(Affine3A::IDENTITY, |it| maps[it.index()]);
            let moved = transform(Frame { origin: parent.transform_point3(bind.origin), ..bind });
            let stretched = moved.with_scale(traits.stretch(joint)).to_affine();
            maps.push(stretched * transform(bind).to_affine().inverse());
        }
        let sole = maps[Joint::Foot(Side::Left).index()].transform_point3(Vec3::ZERO).y;
        let crown = maps[Joint::Head.index()].transform_point3(CROWN).y;
        let fit = Affine3A::from_scale(Vec3::splat(look.height / (crown - sole)))
            * Affine3A::from_translation(Vec3::NEG_Y * sole);
        maps[1..].iter_mut().for_each(|map| *map = fit * *map);
        let frames = Joint::all().into_iter().zip(&maps).map(|(joint, map)| Frame {
            origin: map.transform_point3(joint.bind().origin),
            ..joint.bind()
        });
        Self { traits, frames: frames.collect(), maps }
    }

    pub(super) fn head_size(&self) -> f32 {
        self.maps[Joint::Head.index()].matrix3.y_axis.y
    }

    /// Moves the vertices, and turns each normal as its faces turn.
    pub(super) fn reshape(&self, mesh: &mut MeshData, influences: &Influences) {
        let before = facings(mesh);
        for (vertex, position) in mesh.positions.iter_mut().enumerate() {
            let point = *position + Vec3::Z * self.traits.swelling(*position);
            let shares = influences.vertex(vertex).iter();
            let moved = shares
                .map(|it| self.maps[usize::from(it.slot)].transform_point3(point) * it.fraction());
            *position = moved.sum();
        }
        let after = facings(mesh);
        for (vertex, normal) in mesh.normals.iter_mut().enumerate() {
            *normal =
                (normal.normalize_or_zero() + after[vertex] - before[vertex]).normalize_or(Vec3::Y);
        }
    }

    /// A height that is NaN is refused with the mesh, before this.
    pub(super) fn skeleton(&self) -> Skeleton {
        let mut builder = SkeletonBuilder::new();
        for (joint, frame) in Joint::all().into_iter().zip(&self.frames) {
            let parent = joint.parent().map(Joint::index);
            let rest = parent.map_or(*frame, |parent| frame.relative_to(self.frames[parent]));
            builder.joint(joint.name(), parent, transform(rest));
        }
        builder.morph_weights(&FaceWeight::ALL.map(|_| 0.0));
        builder.build().expect("the rig lists parents first")
    }

    pub(super) fn inverse_binds(&self) -> Vec<(usize, Affine3A)> {
        self.frames.iter().map(|it| transform(*it).to_affine().inverse()).enumerate().collect()
    }
}

/// The mean direction of the faces at each vertex.
fn facings(mesh: &MeshData) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; mesh.positions.len()];
    for corners in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
        let facing = (b - a).cross(c - a);
        corners.iter().for_each(|corner| sums[*corner as usize] += facing);
    }
    sums.into_iter().map(Vec3::normalize_or_zero).collect()
}
