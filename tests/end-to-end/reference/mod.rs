//! Poses a glTF file as the specification says, in double precision, with none of the engine's code.

mod document;
mod math;
mod surface;

pub(crate) use document::Document;
pub(crate) use math::Point;
pub(crate) use surface::Surface;

use document::{index, list, numbers};
use math::{Matrix, Similarity, add, apply, compose, dot, from_columns, multiply, slerp};
use serde_json::Value;
use std::collections::HashMap;

/// From a vertex's bind position to its share of dual-quaternion skinning.
pub(crate) type Method = fn(Point) -> f64;

pub(crate) const LINEAR: Method = |_| 0.0;
pub(crate) const DUAL_QUATERNION: Method = |_| 1.0;

/// A file at one instant.
struct Instant<'a> {
    file: &'a Document,
    /// By node and property.
    samplers: HashMap<(usize, &'a str), &'a Value>,
    time: f64,
}

/// Every triangle of the file's scene in world space. No clip gives the rest pose.
pub(crate) fn pose(file: &Document, clip: Option<&str>, time: f64, method: Method) -> Surface {
    let named = |name| list(&file.json["animations"]).iter().find(|it| it["name"] == name).unwrap();
    let instant = Instant::new(file, clip.map_or(&Value::Null, named), time);
    let world = instant.world_matrices();
    let mut surface = Surface::default();
    for (node, json) in list(&file.json["nodes"]).iter().enumerate() {
        if world[node].is_none() || json["mesh"].is_null() {
            continue;
        }
        for primitive in list(&file.item("meshes", &json["mesh"])["primitives"]) {
            let vertices = instant.vertices(node, primitive, &world, method);
            let corners: Vec<_> = match &primitive["indices"] {
                Value::Null => (0..vertices.len()).collect(),
                indices => file.accessor(indices).iter().map(|it| *it as usize).collect(),
            };
            surface.extend(&vertices, corners);
        }
    }
    surface
}

impl<'a> Instant<'a> {
    fn new(file: &'a Document, clip: &'a Value, time: f64) -> Self {
        let sampler = |channel: &'a Value| {
            let target = (index(&channel["target"]["node"])?, channel["target"]["path"].as_str()?);
            Some((target, &clip["samplers"][index(&channel["sampler"])?]))
        };
        Self { file, samplers: list(&clip["channels"]).iter().filter_map(sampler).collect(), time }
    }

    /// `None` for a node outside the scene.
    fn world_matrices(&self) -> Vec<Option<Matrix>> {
        let nodes = list(&self.file.json["nodes"]);
        let mut world = vec![None; nodes.len()];
        let roots =
            &self.file.json["scenes"][index(&self.file.json["scene"]).unwrap_or(0)]["nodes"];
        let mut pending = vec![(roots, compose([0.0; 3], [0.0, 0.0, 0.0, 1.0], [1.0; 3]))];
        while let Some((children, parent)) = pending.pop() {
            for node in list(children).iter().filter_map(index) {
                let matrix = multiply(parent, self.local_matrix(node));
                world[node] = Some(matrix);
                pending.push((&nodes[node]["children"], matrix));
            }
        }
        world
    }

    fn local_matrix(&self, node: usize) -> Matrix {
        if let Some(columns) = numbers(&self.file.json["nodes"][node]["matrix"]) {
            return from_columns(&columns);
        }
        let vector =
            |path, rest| self.property(node, path).map_or(rest, |it| it.try_into().unwrap());
        let rotation = self.property(node, "rotation").unwrap_or(vec![0.0, 0.0, 0.0, 1.0]);
        compose(
            vector("translation", [0.0; 3]),
            rotation.try_into().unwrap(),
            vector("scale", [1.0; 3]),
        )
    }

    /// The clip's value, or else the node's own.
    fn property(&self, node: usize, path: &str) -> Option<Vec<f64>> {
        let Some(sampler) = self.samplers.get(&(node, path)) else {
            return numbers(&self.file.json["nodes"][node][path]);
        };
        assert_ne!(sampler["interpolation"], "CUBICSPLINE", "the reference has no splines");
        let [times, values] = ["input", "output"].map(|it| self.file.accessor(&sampler[it]));
        let keys: Vec<_> = values.chunks(values.len() / times.len()).collect();
        let next = times.partition_point(|time| *time <= self.time);
        if next == 0 || next == times.len() || sampler["interpolation"] == "STEP" {
            return Some(keys[next.saturating_sub(1)].to_vec());
        }
        let (from, to) = (keys[next - 1], keys[next]);
        let t = (self.time - times[next - 1]) / (times[next] - times[next - 1]);
        Some(match path {
            "rotation" => slerp(from.try_into().unwrap(), to.try_into().unwrap(), t).to_vec(),
            _ => from.iter().zip(to).map(|(from, to)| from + (to - from) * t).collect(),
        })
    }

    fn points(&self, accessor: &Value) -> Vec<Point> {
        self.file.accessor(accessor).as_chunks().0.to_vec()
    }

    fn vertices(
        &self,
        node: usize,
        primitive: &Value,
        world: &[Option<Matrix>],
        method: Method,
    ) -> Vec<Point> {
        let bind = self.points(&primitive["attributes"]["POSITION"]);
        let mut morphed = bind.clone();
        let weights = self.property(node, "weights").unwrap_or_default();
        for (target, weight) in list(&primitive["targets"]).iter().zip(weights) {
            for (point, delta) in morphed.iter_mut().zip(self.points(&target["POSITION"])) {
                *point = add(*point, delta, weight);
            }
        }

        let skin = &self.file.json["nodes"][node]["skin"];
        if skin.is_null() {
            return morphed.iter().map(|point| apply(world[node].unwrap(), *point)).collect();
        }
        let palette = self.palette(self.file.item("skins", skin), world);
        let similarities: Option<Vec<_>> = palette.iter().copied().map(Similarity::of).collect();
        let skinned = |(vertex, influences): (usize, &Influences)| {
            let linear = skin_linearly(&palette, influences, morphed[vertex]);
            let Some(similarities) = &similarities else { return linear };
            let dual = blend(similarities, influences).apply(morphed[vertex]);
            add(linear, add(dual, linear, -1.0), method(bind[vertex]))
        };
        self.influences(&primitive["attributes"], bind.len())
            .iter()
            .enumerate()
            .map(skinned)
            .collect()
    }

    fn palette(&self, skin: &Value, world: &[Option<Matrix>]) -> Vec<Matrix> {
        let inverse_binds = self.file.accessor(&skin["inverseBindMatrices"]);
        let joints = list(&skin["joints"]).iter().filter_map(index).zip(inverse_binds.chunks(16));
        joints.map(|(joint, bind)| multiply(world[joint].unwrap(), from_columns(bind))).collect()
    }

    fn influences(&self, attributes: &Value, vertices: usize) -> Vec<Influences> {
        let mut all = vec![Influences::new(); vertices];
        for set in (0..).take_while(|set| !attributes[format!("JOINTS_{set}")].is_null()) {
            let [joints, weights] = ["JOINTS", "WEIGHTS"]
                .map(|it| self.file.accessor(&attributes[format!("{it}_{set}")]));
            for (at, (joint, weight)) in joints.into_iter().zip(weights).enumerate() {
                all[at / 4].push((joint as usize, weight));
            }
        }
        for influences in &mut all {
            let sum: f64 = influences.iter().map(|(_, weight)| weight).sum();
            influences.iter_mut().for_each(|(_, weight)| *weight /= sum);
        }
        all
    }
}

/// One vertex's joints and weights.
type Influences = Vec<(usize, f64)>;

fn skin_linearly(palette: &[Matrix], influences: &Influences, point: Point) -> Point {
    let moved =
        |sum, &(joint, weight): &(usize, f64)| add(sum, apply(palette[joint], point), weight);
    influences.iter().fold([0.0; 3], moved)
}

/// Kavan's linear blend of dual quaternions, each on the side of the heaviest.
fn blend(palette: &[Similarity], influences: &Influences) -> Similarity {
    let heaviest = palette[influences.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0];
    influences.iter().fold(Similarity::default(), |sum, &(joint, weight)| {
        let Similarity { scale, real, dual } = palette[joint];
        let signed = weight.copysign(dot(real, heaviest.real));
        Similarity {
            scale: sum.scale + weight * scale,
            real: add(sum.real, real, signed),
            dual: add(sum.dual, dual, signed),
        }
    })
}
