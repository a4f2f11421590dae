//! The outline of a foot: the few vertices that can be its lowest.

use crate::ik::chain::{lineage, origin};
use crate::{BindMesh, Binding, Influence, ModelPose, Skeleton, Skin};
use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4};

/// An outline has four times this many points.
const GROUPS: usize = 8;

/// The frames of an ankle and of its toes. With no toes, both are the ankle's.
pub(super) type FootFrames = [Affine3A; 2];

/// A vertex in the spaces of the ankle and the toes, each times that joint's weight, which is W.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SolePoint([Vec4; 2]);

impl SolePoint {
    /// The vertices that a foot moves more than the rest of the body does.
    pub(super) fn of_skin(
        skeleton: &Skeleton,
        rest: &ModelPose,
        skin: &Skin,
        meshes: &[(BindMesh<'_>, Binding)],
        ankle: usize,
        toes: Option<usize>,
    ) -> Vec<Self> {
        let route = |slot: &crate::SkinSlot| {
            let hangs_from = |top| lineage(skeleton, slot.joint).any(|joint| joint == top);
            let toes = toes.filter(|toes| hangs_from(*toes));
            let into = rest.joint(toes.unwrap_or(ankle)).inverse() * rest.joint(slot.joint);
            (usize::from(toes.is_some()), into * slot.inverse_bind, hangs_from(ankle))
        };
        let routes: Vec<_> = skin.slots().iter().map(route).collect();
        let point = |position: Vec3, influences: &[Influence], first_slot: usize| {
            let (mut point, mut on_foot) = (Self::default(), 0.0);
            for influence in influences {
                let (part, into, is_foot) = routes.get(first_slot + usize::from(influence.slot))?;
                point.0[*part] +=
                    into.transform_point3(position).extend(1.0) * influence.fraction();
                on_foot += f32::from(*is_foot) * influence.fraction();
            }
            (on_foot > 0.5 && point.0.iter().all(|part| part.is_finite())).then_some(point)
        };
        let whole = [Influence { slot: 0, weight: Influence::FULL_WEIGHT }];
        let mut points = Vec::new();
        for (mesh, binding) in meshes {
            points.extend(mesh.positions.iter().enumerate().filter_map(
                |(vertex, at)| match *binding {
                    Binding::Rigid { slot } => point(*at, &whole, slot),
                    Binding::Skinned { first_slot } => {
                        point(*at, mesh.influences?.vertex(vertex), first_slot)
                    }
                },
            ));
        }
        points
    }

    /// The corners of a heel, a ball and a tip on the floor, for a leg of this length.
    pub(super) fn assumed(rest: FootFrames, leg: f32) -> Vec<Self> {
        let (ankle, ball, forward) = (origin(rest[0]), origin(rest[1]), forward(rest));
        let stands = (0.0..0.5 * leg).contains(&ankle.y);
        let floor = if stands { 0.0 } else { ankle.y.min(ball.y) - 0.05 * leg };
        let (along, across) = (forward * 0.07 * leg, Vec3::Y.cross(forward) * 0.05 * leg);
        let corner = |part: usize, at: Vec3| {
            let mut point = Self::default();
            point.0[part] = rest[part].inverse().transform_point3(at.with_y(floor)).extend(1.0);
            point
        };
        let rows = [(0, ankle - along), (1, ball), (1, ball + along)];
        rows.iter()
            .flat_map(|(part, at)| [*at + across, *at - across].map(|at| corner(*part, at)))
            .collect()
    }

    #[inline]
    pub(super) fn posed(self, frames: &FootFrames) -> Vec3A {
        let part = |frame: &Affine3A, point: Vec4| {
            frame.matrix3 * Vec3A::from_vec4(point) + frame.translation * point.w
        };
        part(&frames[0], self.0[0]) + part(&frames[1], self.0[1])
    }

    /// The frame that moves it most: 0 for the ankle, or 1 for the toes.
    pub(super) fn carrier(self) -> usize {
        usize::from(self.0[1].w > self.0[0].w)
    }
}

/// The level direction from ankle to toes, or else +Z.
fn forward(rest: FootFrames) -> Vec3 {
    let offset = origin(rest[1]) - origin(rest[0]);
    let level = offset.with_y(0.0);
    if level.length() > 0.2 * offset.length() { level.normalize_or(Vec3::Z) } else { Vec3::Z }
}

#[derive(Clone, Debug)]
pub(super) struct Sole {
    points: [SolePoint; 4 * GROUPS],
    /// The eight numbers of each point again, for four points at a time.
    groups: [[Vec4; 8]; GROUPS],
    /// The axis that the foot pitches about, in the spaces of the ankle and the toes.
    pub across: [Vec3; 2],
    /// From the heel to the tip of the flat foot, in the ankle's space.
    pub length: Vec3,
}

impl Sole {
    /// Keeps those of `points`, one or more, that matter most over all the ways that a foot turns.
    pub(super) fn new(rest: FootFrames, points: &[SolePoint]) -> Self {
        let (forward, across) = (forward(rest), Vec3::Y.cross(forward(rest)));
        let mut trials = Vec::new();
        for (frames, importance) in attitudes(rest, forward, across) {
            let heights = points.iter().map(|point| (point.posed(&frames).y, *point));
            let lowest = heights.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            trials.push((f32::MAX, frames, importance, lowest));
        }
        let mut groups = [[Vec4::ZERO; 8]; GROUPS];
        let mut kept = [SolePoint::default(); 4 * GROUPS];
        for (index, kept) in kept.iter_mut().enumerate() {
            let worst = trials.iter().max_by(|a, b| a.0.total_cmp(&b.0));
            let point = worst.map_or(points[0], |(.., (_, point))| *point);
            *kept = point;
            for (error, frames, importance, (height, _)) in &mut trials {
                *error = error.min((point.posed(frames).y - *height) * *importance);
            }
            for (number, row) in groups[index / 4].iter_mut().enumerate() {
                row[index % 4] = point.0[number / 4][number % 4];
            }
        }
        let along = points.iter().map(|point| point.posed(&rest).dot(forward.into()));
        let length = along.clone().fold(f32::MIN, f32::max) - along.fold(f32::MAX, f32::min);
        Self {
            points: kept,
            groups,
            across: rest.map(|frame| frame.inverse().transform_vector3(across)),
            length: rest[0].inverse().transform_vector3(forward * length),
        }
    }

    /// The least and the greatest product of `axis` with a posed point.
    #[inline]
    pub(super) fn extent(&self, frames: &FootFrames, axis: Vec3) -> [f32; 2] {
        let products = self.products(frames, axis);
        let (low, high) = products
            .iter()
            .fold((Vec4::MAX, Vec4::MIN), |(low, high), it| (low.min(*it), high.max(*it)));
        [low.min_element(), high.max_element()]
    }

    /// The point that is lowest along `up`, and its height.
    #[inline]
    pub(super) fn lowest(&self, frames: &FootFrames, up: Vec3) -> (SolePoint, f32) {
        let products = self.products(frames, up);
        let height = products.iter().fold(Vec4::MAX, |low, it| low.min(*it)).min_element();
        let lanes =
            |(group, it): (usize, &Vec4)| it.cmple(Vec4::splat(height)).bitmask() << (4 * group);
        let found = products.iter().enumerate().map(lanes).fold(0, |all, it| all | it);
        let index = found.trailing_zeros() as usize % (4 * GROUPS);
        (self.points[index], height)
    }

    #[inline]
    fn products(&self, frames: &FootFrames, axis: Vec3) -> [Vec4; GROUPS] {
        let axis = Vec3A::from(axis);
        let row =
            |it: &Affine3A| it.matrix3.transpose_mul_vec3a(axis).extend(it.translation.dot(axis));
        let (foot, toes) = (row(&frames[0]), row(&frames[1]));
        let part = |rows: &[Vec4], by: Vec4| {
            (rows[0] * by.x + rows[1] * by.y) + (rows[2] * by.z + rows[3] * by.w)
        };
        let mut products = [Vec4::ZERO; GROUPS];
        for (product, rows) in products.iter_mut().zip(&self.groups) {
            *product = part(&rows[..4], foot) + part(&rows[4..], toes);
        }
        products
    }
}

/// A foot pitched, rolled and with its toes bent, each with how much an error there matters.
fn attitudes(rest: FootFrames, forward: Vec3, across: Vec3) -> Vec<(FootFrames, f32)> {
    let about = |axis: Vec3, degrees: i32| {
        let (sine, cosine) = libm::sincosf((degrees as f32).to_radians() / 2.0);
        Affine3A::from_quat(Quat::from_vec4((axis * sine).extend(cosine)))
    };
    let ball = Affine3A::from_translation(origin(rest[1]));
    let mut attitudes = Vec::new();
    for (roll, importance) in
        [(0, 1.0), (10, 1.0), (-10, 1.0), (35, 0.4), (-35, 0.4), (90, 0.3), (-90, 0.3)]
    {
        for pitch in (-90..=150).step_by(10) {
            for bend in [0, -30, -60] {
                let turn = about(forward, roll) * about(across, pitch);
                let toes = ball * about(across, bend) * ball.inverse() * rest[1];
                let is_usual = (-40..=90).contains(&pitch) && pitch + bend >= -40;
                attitudes.push((
                    [turn * rest[0], turn * toes],
                    importance * if is_usual { 1.0 } else { 0.4 },
                ));
            }
        }
    }
    attitudes
}
