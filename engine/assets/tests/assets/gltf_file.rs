//! Writes small glTF files.

use base64::Engine;
use bunraku_assets::{AssetError, Image, Model};
use bytemuck::Pod;
use serde_json::{Value, json};

pub(crate) const I8: u32 = 5120;
pub(crate) const U8: u32 = 5121;
pub(crate) const I16: u32 = 5122;
pub(crate) const U16: u32 = 5123;
pub(crate) const F32: u32 = 5126;

pub(crate) const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[derive(Clone)]
pub(crate) struct Gltf {
    pub(crate) json: Value,
    pub(crate) binary: Vec<u8>,
}

impl Gltf {
    /// One node with one unindexed mesh, whose positions are accessor 0.
    pub(crate) fn with_positions(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"name": "body", "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.attribute("POSITION", positions);
        file
    }

    pub(crate) fn triangle() -> Self {
        Self::with_positions(&TRIANGLE)
    }

    /// A grid that uses most of what the importer reads.
    pub(crate) fn character() -> Self {
        let grid = || (0..20).map(|i| [(i % 4) as f32, (i / 4) as f32, (i * i % 3) as f32 * 0.1]);
        let mut file = Self::with_positions(&grid().collect::<Vec<_>>());
        let cells = (0..15u16).filter(|i| i % 4 != 3);
        let indices: Vec<_> = cells.flat_map(|i| [0, 1, 4, 1, 5, 4].map(|c| [i + c])).collect();
        file.primitive()["indices"] = file.accessor(U16, &indices).into();
        file.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 20]);
        file.attribute(
            "TEXCOORD_0",
            &grid().map(|[x, y, _]| [x / 4.0, y / 4.0]).collect::<Vec<_>>(),
        );
        let weights: Vec<_> = grid().map(|[_, y, _]| [y / 4.0, 1.0 - y / 4.0, 0.0, 0.0]).collect();
        file.skin(2, &[[0, 1, 0, 0]; 20], &weights);
        let binds = file.accessor(F32, &[glam::Mat4::IDENTITY.to_cols_array(); 2]);
        file.json["skins"][0]["inverseBindMatrices"] = binds.into();
        let target = file.sparse(None, 20, &[2, 7], &[[0.0, 0.0, 1.0]; 2]);
        file.primitive()["targets"] = json!([{"POSITION": target}]);
        let turns = file.accessor(F32, &[[0.0_f32, 0.0, 0.0, 1.0], [0.6, 0.0, 0.0, 0.8]]);
        file.channel(1, "rotation", "LINEAR", &[0.0, 1.0], turns);
        let smiles = file.accessor(F32, &[[0.0_f32], [1.0]]);
        file.channel(0, "weights", "STEP", &[0.0, 1.0], smiles);
        let map = json!({"index": file.texture([200, 100, 50, 255])});
        file.material(
            json!({"pbrMetallicRoughness": {"baseColorTexture": map}, "normalTexture": map}),
        );
        file
    }

    pub(crate) fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub(crate) fn push(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json[list], item)
    }

    pub(crate) fn view<T: Pod>(&mut self, values: &[T]) -> usize {
        let (offset, length) = (self.binary.len(), size_of_val(values));
        self.binary.extend(bytemuck::cast_slice::<T, u8>(values));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        self.push("bufferViews", json!({"buffer": 0, "byteOffset": offset, "byteLength": length}))
    }

    pub(crate) fn accessor<T: Pod, const N: usize>(
        &mut self,
        component: u32,
        values: &[[T; N]],
    ) -> usize {
        let view = self.view(values.as_flattened());
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let count = values.len();
        let accessor =
            json!({"bufferView": view, "componentType": component, "count": count, "type": shape});
        self.push("accessors", accessor)
    }

    pub(crate) fn normalized<T: Pod, const N: usize>(
        &mut self,
        component: u32,
        values: &[[T; N]],
    ) -> usize {
        let accessor = self.accessor(component, values);
        self.json["accessors"][accessor]["normalized"] = true.into();
        accessor
    }

    pub(crate) fn sparse(
        &mut self,
        view: Option<usize>,
        count: usize,
        at: &[u8],
        values: &[[f32; 3]],
    ) -> usize {
        let indices = json!({"bufferView": self.view(at), "componentType": U8});
        let sparse = json!({"count": at.len(), "indices": indices, "values": {"bufferView": self.view(values)}});
        let accessor = json!({"bufferView": view, "componentType": F32, "count": count, "type": "VEC3", "sparse": sparse});
        self.push("accessors", accessor)
    }

    pub(crate) fn attribute<const N: usize>(&mut self, name: &str, values: &[[f32; N]]) {
        let accessor = self.accessor(F32, values);
        self.set_attribute(name, accessor);
    }

    pub(crate) fn set_attribute(&mut self, name: &str, accessor: usize) {
        self.primitive()["attributes"][name] = accessor.into();
    }

    /// Joint `j` is node `j + 1`, a root at `z = j + 1`. There are no inverse binds.
    pub(crate) fn skin(&mut self, joint_count: usize, joints: &[[u16; 4]], weights: &[[f32; 4]]) {
        for joint in 1..=joint_count {
            let node = self.push("nodes", json!({"translation": [0, 0, joint]}));
            push(&mut self.json["scenes"][0]["nodes"], node.into());
        }
        let skin = self.push("skins", json!({"joints": Vec::from_iter(1..=joint_count)}));
        self.json["nodes"][0]["skin"] = skin.into();
        self.weight_set(0, joints, weights);
    }

    pub(crate) fn weight_set(&mut self, set: usize, joints: &[[u16; 4]], weights: &[[f32; 4]]) {
        let joints = self.accessor(U16, joints);
        self.set_attribute(&format!("JOINTS_{set}"), joints);
        self.attribute(&format!("WEIGHTS_{set}"), weights);
    }

    /// Adds to the one animation, "move".
    pub(crate) fn channel(
        &mut self,
        node: usize,
        path: &str,
        interpolation: &str,
        times: &[f32],
        output: usize,
    ) {
        let input = self.accessor::<f32, 1>(F32, times.as_chunks().0);
        if self.json.get("animations").is_none() {
            self.push("animations", json!({"name": "move"}));
        }
        let animation = &mut self.json["animations"][0];
        let sampler = json!({"input": input, "output": output, "interpolation": interpolation});
        let sampler = push(&mut animation["samplers"], sampler);
        push(
            &mut animation["channels"],
            json!({"sampler": sampler, "target": {"node": node, "path": path}}),
        );
    }

    /// A texture of one pixel.
    pub(crate) fn texture(&mut self, rgba: [u8; 4]) -> usize {
        let view = self.view(&png(rgba));
        let image = self.push("images", json!({"bufferView": view}));
        self.push("textures", json!({"source": image}))
    }

    pub(crate) fn material(&mut self, material: Value) {
        self.primitive()["material"] = self.push("materials", material).into();
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.binary.len())].concat();
        let chunk = |kind: &[u8], bytes: &[u8]| [&word(bytes.len()), kind, bytes].concat();
        [header, chunk(b"JSON", &text), chunk(b"BIN\0", &self.binary)].concat()
    }

    /// The `.gltf` form, with its buffer at this URI.
    pub(crate) fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        json.to_string()
    }

    pub(crate) fn try_load(&self) -> Result<Model, AssetError> {
        load_files(&[("model.glb", &self.glb())])
    }

    pub(crate) fn load(&self) -> Model {
        self.try_load().unwrap_or_else(|error| panic!("{error}"))
    }
}

fn push(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let items = list.as_array_mut().unwrap();
    items.push(item);
    items.len() - 1
}

/// Writes files into a new folder, and loads the first.
pub(crate) fn load_files(files: &[(&str, &[u8])]) -> Result<Model, AssetError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        bunraku_assets::write_file(&folder.path().join(name), bytes).unwrap();
    }
    Model::load(folder.path().join(files[0].0))
}

pub(crate) fn png(rgba: [u8; 4]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pixel.png");
    Image::new(1, 1, rgba.to_vec()).unwrap().save_png(&path).unwrap();
    std::fs::read(path).unwrap()
}

pub(crate) fn data_uri(bytes: &[u8]) -> String {
    let payload = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!("data:application/octet-stream;base64,{payload}")
}

#[track_caller]
pub(crate) fn assert_mentions(text: impl ToString, words: &[&str]) {
    let text = text.to_string();
    assert!(words.iter().all(|word| text.contains(word)), "expected {words:?} in: {text}");
}
