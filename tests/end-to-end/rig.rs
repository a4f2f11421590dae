//! Writes skinned glTF files, as `rig.gltf` and `rig.bin`.

use crate::terminal::Terminal;
use bunraku::{
    Random,
    math::{Mat4, Quat, Vec3},
};
use serde_json::{Value, json};
use std::f32::consts::TAU;

const KEY_TIMES: [f32; 3] = [0.25, 1.0, 2.0];

/// A glTF file with one skinned mesh on node 0, and one clip called `move`.
pub(crate) struct Rig {
    pub(crate) json: Value,
    buffer: Vec<u8>,
}

/// Random triangles on a random tree of joints. It has two morph targets, a prop on a bone, joints
/// with no track and a joint that is given as a matrix.
pub(crate) struct Tangle {
    pub(crate) joints: usize,
    /// A multiple of 4.
    pub(crate) influences: usize,
    /// What the clip takes joint 1's scale to.
    pub(crate) scale: [f32; 3],
}

impl Default for Tangle {
    fn default() -> Self {
        Self { joints: 12, influences: 4, scale: [1.0; 3] }
    }
}

impl Tangle {
    pub(crate) fn build(&self) -> Rig {
        let (mut rig, random) = (Rig::new(), &mut Random::new(self.joints as u64));
        self.add_joints(&mut rig, random);
        self.add_mesh(&mut rig, random);

        let corners = rig.positions(&[Vec3::X, Vec3::Y, Vec3::Z]);
        let mesh =
            json!({ "name": "prop", "primitives": [{ "attributes": { "POSITION": corners } }] });
        let mesh = push(&mut rig.json["meshes"], mesh);
        let prop = json!({ "name": "prop", "mesh": mesh, "scale": [0.3, -0.5, 0.8] });
        rig.add_node(self.joints / 2, prop);
        rig
    }

    /// Joint `n` is node `n + 1`.
    fn add_joints(&self, rig: &mut Rig, random: &mut Random) {
        for joint in 0..self.joints {
            let (rotation, translation) = (turn(random), point(random) * 0.4);
            let node = if joint == 2 {
                json!({ "matrix": Mat4::from_rotation_translation(rotation, translation).to_cols_array() })
            } else {
                json!({ "rotation": rotation.to_array(), "translation": translation.to_array() })
            };
            let node = rig.add_node(joint.div_ceil(2), node);
            if joint % 5 != 2 {
                let sign = [1.0, -1.0, 1.0];
                rig.track(node, "rotation", "VEC4", &sign.map(|it| (turn(random) * it).to_array()));
            }
            if joint % 5 == 0 {
                rig.track(
                    node,
                    "translation",
                    "VEC3",
                    &[(); 3].map(|()| (point(random) * 0.4).to_array()),
                );
            }
        }
        rig.track(2, "scale", "VEC3", &[[1.0; 3], self.scale, self.scale]);
        rig.skin(
            (0..self.joints).map(|_| Mat4::from_rotation_translation(turn(random), point(random))),
        );
    }

    /// Every joint is the heaviest of some vertex, in any of its sets. Weights do not sum to 1.
    fn add_mesh(&self, rig: &mut Rig, random: &mut Random) {
        let count = self.joints.max(150).next_multiple_of(3);
        let influences = |vertex: usize| {
            let heaviest = vertex % self.influences;
            let influence = |at: usize| {
                let joint =
                    (vertex + (at + self.influences - heaviest) % self.influences) % self.joints;
                let weight = if at == heaviest { 1.5 } else { random.between(0.2..1.0) };
                (joint as u16, weight / self.influences as f32)
            };
            (0..self.influences).map(influence).collect()
        };
        let influences: Vec<_> = (0..count).map(influences).collect();
        let mut cloud = |size| (0..count).map(|_| point(random) * size).collect::<Vec<_>>();
        rig.mesh(&cloud(1.0), &influences);
        let targets = [(); 2].map(|()| json!({ "POSITION": rig.positions(&cloud(0.3)) }));
        rig.json["meshes"][0]["primitives"][0]["targets"] = json!(targets);
        rig.json["nodes"][0]["weights"] = json!([0.25, 0.0]);
        rig.track(0, "weights", "SCALAR", &[[0.0, 1.0], [1.0, -0.5], [0.3, 1.5]]);
    }
}

impl Rig {
    /// A tube of radius 1 about +Y, on a chain of three joints. In its clip each turns by `degrees`
    /// against the one below.
    pub(crate) fn twisted_tube(degrees: f32) -> Self {
        let mut rig = Self::new();
        for joint in 0..3 {
            let node = rig.add_node(joint, json!({ "translation": [0, joint.min(1), 0] }));
            let key = |share: f32| Quat::from_rotation_y(share * degrees.to_radians()).to_array();
            rig.track(node, "rotation", "VEC4", &[0.0, 0.5, 1.0].map(key));
        }
        rig.skin((0..3).map(|joint| Mat4::from_translation(Vec3::NEG_Y * joint as f32)));

        let (mut positions, mut influences) = (Vec::new(), Vec::new());
        for (ring, side) in (0..9).flat_map(|ring| (0..12).map(move |side| (ring, side))) {
            for [up, around] in [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]] {
                let height = (ring + up) as f32 * 2.0 / 9.0;
                let (x, z) = ((side + around) as f32 * TAU / 12.0).sin_cos();
                let weight =
                    |joint: u16| (joint, (1.0 - (height - f32::from(joint)).abs()).max(0.0));
                positions.push(Vec3::new(x, height, z));
                influences.push(vec![weight(0), weight(1), weight(2), (0, 0.0)]);
            }
        }
        rig.mesh(&positions, &influences);
        rig
    }

    pub(crate) fn write(&self, terminal: &Terminal) {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "uri": "rig.bin", "byteLength": self.buffer.len() }]);
        terminal.write("rig.gltf", json.to_string());
        terminal.write("rig.bin", &self.buffer);
    }

    /// The skinned mesh's node is moved, which glTF says to ignore.
    fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": "body", "mesh": 0, "skin": 0, "translation": [5, 0, 0] }],
            "animations": [{ "name": "move" }],
        });
        Self { json, buffer: Vec::new() }
    }

    /// Parent 0 stands for the scene.
    fn add_node(&mut self, parent: usize, node: Value) -> usize {
        let node = push(&mut self.json["nodes"], node);
        match parent {
            0 => push(&mut self.json["scenes"][0]["nodes"], node.into()),
            _ => push(&mut self.json["nodes"][parent]["children"], node.into()),
        };
        node
    }

    fn skin(&mut self, inverse_binds: impl Iterator<Item = Mat4>) {
        let matrices: Vec<_> = inverse_binds.map(|matrix| matrix.to_cols_array()).collect();
        let joints: Vec<_> = (1..=matrices.len()).collect();
        let matrices = self.floats("MAT4", matrices.as_flattened());
        self.json["skins"] = json!([{ "joints": joints, "inverseBindMatrices": matrices }]);
    }

    fn mesh(&mut self, positions: &[Vec3], influences: &[Vec<(u16, f32)>]) {
        let mut attributes = json!({ "POSITION": self.positions(positions) });
        for set in 0..influences[0].len() / 4 {
            let (joints, weights): (Vec<_>, Vec<_>) =
                influences.iter().flat_map(|vertex| &vertex[4 * set..][..4]).copied().unzip();
            let joints: Vec<_> = joints.into_iter().flat_map(u16::to_le_bytes).collect();
            attributes[format!("JOINTS_{set}")] =
                self.accessor("VEC4", 5123, positions.len(), &joints).into();
            attributes[format!("WEIGHTS_{set}")] = self.floats("VEC4", &weights).into();
        }
        self.json["meshes"] =
            json!([{ "name": "body", "primitives": [{ "attributes": attributes }] }]);
    }

    fn track<const N: usize>(&mut self, node: usize, path: &str, kind: &str, keys: &[[f32; N]; 3]) {
        let (input, output) =
            (self.floats("SCALAR", &KEY_TIMES), self.floats(kind, keys.as_flattened()));
        let clip = &mut self.json["animations"][0];
        let sampler = push(&mut clip["samplers"], json!({ "input": input, "output": output }));
        push(
            &mut clip["channels"],
            json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
        );
    }

    fn positions(&mut self, points: &[Vec3]) -> usize {
        self.floats("VEC3", &points.iter().flat_map(Vec3::to_array).collect::<Vec<_>>())
    }

    fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width = match kind {
            "SCALAR" => 1,
            "VEC3" => 3,
            "VEC4" => 4,
            _ => 16,
        };
        let bytes: Vec<_> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        self.accessor(kind, 5126, numbers.len() / width, &bytes)
    }

    fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        let view = push(&mut self.json["bufferViews"], view);
        self.buffer.extend(bytes);
        let accessor =
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": count });
        push(&mut self.json["accessors"], accessor)
    }
}

/// Appends to an array that may not exist yet, and returns the index.
fn push(array: &mut Value, item: Value) -> usize {
    if array.is_null() {
        *array = json!([]);
    }
    let items = array.as_array_mut().unwrap();
    items.push(item);
    items.len() - 1
}

fn point(random: &mut Random) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| random.between(-1.0..1.0)))
}

fn turn(random: &mut Random) -> Quat {
    Quat::from_scaled_axis(point(random) * 0.5)
}
