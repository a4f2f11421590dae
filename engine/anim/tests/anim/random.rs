//! Seeded random rigs, clips, poses and meshes.

use bunraku_anim::*;
use glam::{Quat, Vec3, Vec4};

pub(crate) struct Random(u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scaling {
    None,
    Uniform,
    /// Uneven, but by little enough that most poses keep their dual quaternions.
    NearlyUniform,
    /// Uneven, and sometimes mirrored or collapsed.
    Any,
}

/// A track of any channel; components that it lacks are ignored.
pub(crate) struct Track {
    pub channel: Channel,
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    pub values: Vec<Vec4>,
}

#[derive(Default)]
pub(crate) struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub influences: Influences,
    /// As given to `influences`.
    pub weights: Vec<Vec<(u16, f32)>>,
    pub shares: Vec<f32>,
    pub targets: Vec<MorphTarget>,
}

impl Mesh {
    pub(crate) fn push(&mut self, position: Vec3, normal: Vec3, weights: Vec<(u16, f32)>) {
        self.positions.push(position);
        self.normals.push(normal);
        self.influences.push_vertex(weights.iter().copied());
        self.weights.push(weights);
    }

    pub(crate) fn bind(&self) -> BindMesh<'_> {
        let mut mesh = BindMesh::new(&self.positions, Some(&self.influences));
        mesh.normals = &self.normals;
        mesh.dual_quaternion_share = &self.shares;
        mesh.morph_targets = &self.targets;
        mesh
    }
}

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The `SplitMix64` generator.
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    pub(crate) fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.next() >> 40) as f32 / (1 << 24) as f32)
    }

    pub(crate) fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from([0; 3].map(|_| self.range(-reach, reach)))
    }

    pub(crate) fn direction(&mut self) -> Vec3 {
        self.vector(1.0).normalize_or(Vec3::X)
    }

    /// A turn by up to `angle`, with either sign.
    pub(crate) fn rotation(&mut self, angle: f32) -> Quat {
        let rotation = Quat::from_axis_angle(self.direction(), self.range(-angle, angle));
        if self.below(2) == 0 { rotation } else { -rotation }
    }

    /// Chains that branch, and now and then another root.
    pub(crate) fn skeleton(&mut self, joints: usize, morph_weights: usize) -> Skeleton {
        let mut builder = SkeletonBuilder::new();
        for joint in 0..joints {
            let parent = match self.below(16) {
                _ if joint == 0 => None,
                0 => None,
                1..6 => Some(self.below(joint)),
                _ => Some(joint - 1),
            };
            let rest = Transform::from_translation(self.vector(0.5));
            builder.joint(format!("joint {joint}"), parent, rest.with_rotation(self.rotation(3.2)));
        }
        builder
            .morph_weights(&(0..morph_weights).map(|_| self.range(0.0, 1.0)).collect::<Vec<_>>());
        builder.build().unwrap()
    }

    /// The rest pose with each joint turned by up to `angle`, moved and scaled.
    pub(crate) fn pose(&mut self, skeleton: &Skeleton, angle: f32, scaling: Scaling) -> Pose {
        let mut pose = Pose::rest(skeleton);
        for joint in 0..skeleton.joint_count() {
            let rest = skeleton.rest(joint);
            let transform = Transform {
                translation: rest.translation + self.vector(0.05 * angle),
                rotation: (rest.rotation * self.rotation(angle)).normalize(),
                scale: self.scale(scaling),
            };
            pose.set_joint(joint, transform);
        }
        pose.morph_weights_mut().fill_with(|| self.range(-3.0, 3.0) * self.below(2) as f32);
        pose
    }

    fn scale(&mut self, scaling: Scaling) -> Vec3 {
        match (scaling, self.below(30)) {
            (Scaling::None, _) => Vec3::ONE,
            (Scaling::Uniform, _) => Vec3::splat(self.range(0.6, 1.5)),
            (Scaling::NearlyUniform, _) => Vec3::ONE + self.vector(5e-4),
            (Scaling::Any, 0) => Vec3::ZERO,
            (Scaling::Any, 1..6) => Vec3::new(-1.0, 1.0, 1.0),
            (Scaling::Any, _) => Vec3::ONE + self.vector(0.5),
        }
    }

    /// Tracks of every kind for most channels: constant, on shared times, or on their own.
    pub(crate) fn tracks(&mut self, skeleton: &Skeleton, max_keys: usize) -> Vec<Track> {
        let shared = [self.times(max_keys), self.times(max_keys)];
        let of_joint = |j| [Channel::Translation(j), Channel::Rotation(j), Channel::Scale(j)];
        let weights = (0..skeleton.morph_weight_count()).map(Channel::MorphWeight);
        let channels = (0..skeleton.joint_count()).flat_map(of_joint).chain(weights);
        let track = |channel| {
            let times = match self.below(6) {
                0 => return None,
                1 => self.times(max_keys),
                2 => shared[0].clone(),
                _ => shared[1].clone(),
            };
            Some(self.track(channel, times))
        };
        channels.filter_map(track).collect()
    }

    /// As captured, at 30 keys a second: the first joint travels, and then each joint turns.
    pub(crate) fn motion(&mut self, skeleton: &Skeleton, keys: usize) -> Vec<Track> {
        let times: Vec<_> = (0..keys).map(|key| key as f32 / 30.0).collect();
        let track = |channel, values| Track {
            channel,
            interpolation: Interpolation::Linear,
            times: times.clone(),
            values,
        };
        let way = times.iter().map(|time| (self.vector(0.01) + time).extend(0.0)).collect();
        let mut tracks = vec![track(Channel::Translation(0), way)];
        for joint in 0..skeleton.joint_count() {
            let (rest, swing) = (skeleton.rest(joint).rotation, self.vector(0.5));
            let turn = |time: &f32| {
                rest * Quat::from_scaled_axis(swing * (5.0 * time).sin()) * self.rotation(0.01)
            };
            tracks.push(track(
                Channel::Rotation(joint),
                times.iter().map(turn).map(Vec4::from).collect(),
            ));
        }
        tracks
    }

    fn track(&mut self, channel: Channel, times: Vec<f32>) -> Track {
        use Interpolation::*;
        let interpolation = [Step, Linear, Linear, CubicSpline][self.below(4)];
        let held = (self.below(5) == 0).then(|| Vec4::from(self.rotation(3.2)));
        let steepness = if self.below(3) == 0 { 0.0 } else { 0.3 };
        let mut values = Vec::new();
        for _ in &times {
            let value = held.unwrap_or_else(|| self.rotation(3.2).into());
            let [arriving, leaving] = [0; 2].map(|_| Vec4::from(self.rotation(3.2)) * steepness);
            match interpolation {
                CubicSpline => values.extend([arriving, value, leaving]),
                Step | Linear => values.push(value),
            }
        }
        Track { channel, interpolation, times, values }
    }

    /// From 1 to `max_keys` times within three seconds.
    fn times(&mut self, max_keys: usize) -> Vec<f32> {
        let mut times: Vec<_> = (0..=self.below(max_keys)).map(|_| self.range(0.0, 3.0)).collect();
        times.sort_by(f32::total_cmp);
        times
    }

    /// Vertices near the joints, every other one with the most influences allowed.
    pub(crate) fn mesh(
        &mut self,
        skeleton: &Skeleton,
        vertices: usize,
        max_influences: usize,
        targets: usize,
    ) -> Mesh {
        let (rest, joints) = (ModelPose::rest(skeleton), skeleton.joint_count());
        let mut mesh = Mesh::default();
        for vertex in 0..vertices {
            let first = self.below(joints);
            let count =
                if vertex % 2 == 0 { max_influences } else { 1 + self.below(max_influences) };
            let weights =
                (0..count).map(|i| (((first + i) % joints) as u16, self.range(0.01, 1.0)));
            let weights = weights.collect();
            mesh.push(
                rest.joint(first).transform_point3(self.vector(0.3)),
                self.direction(),
                weights,
            );
            mesh.shares.push(self.range(-0.3, 1.3).clamp(0.0, 1.0));
        }
        mesh.targets = (0..targets).map(|_| self.morph_target(vertices)).collect();
        mesh
    }

    /// Some vertices are listed more than once.
    fn morph_target(&mut self, vertices: usize) -> MorphTarget {
        let delta = |_| MorphDelta {
            vertex: self.below(vertices) as u32,
            position: self.vector(0.4),
            normal: self.vector(0.05),
            tangent: Vec3::ZERO,
        };
        MorphTarget { name: String::new(), deltas: (0..vertices.div_ceil(2)).map(delta).collect() }
    }
}

pub(crate) fn clip(tracks: &[Track], skeleton: &Skeleton) -> Clip {
    let mut builder = ClipBuilder::new("random");
    for Track { channel, interpolation, times, values } in tracks {
        let (how, times, values) = (*interpolation, times.clone(), values.iter().copied());
        if let Channel::Translation(joint) = *channel {
            builder.translation(joint, how, times, values.map(Vec4::truncate).collect());
        } else if let Channel::Rotation(joint) = *channel {
            builder.rotation(joint, how, times, values.map(Quat::from_vec4).collect());
        } else if let Channel::Scale(joint) = *channel {
            builder.scale(joint, how, times, values.map(Vec4::truncate).collect());
        } else if let Channel::MorphWeight(index) = *channel {
            builder.morph_weight(index, how, times, values.map(|value| value.x).collect());
        }
    }
    builder.build(skeleton).unwrap()
}

/// A slot for each joint, bound in the rest pose.
pub(crate) fn skin(skeleton: &Skeleton) -> Skin {
    let rest = ModelPose::rest(skeleton);
    let slot = |joint| SkinSlot { joint, inverse_bind: rest.joint(joint).inverse(), rigid: false };
    Skin::new((0..skeleton.joint_count()).map(slot).collect())
}
