//! Writes small ASCII FBX files.

use crate::gltf_file::load_files;
use bunraku_assets::Model;
use glam::{DMat4, DVec3};
use std::fmt::Display;

const TICKS_PER_SECOND: f64 = 46_186_158_000.0;
pub(crate) const ROOT: usize = 0;

/// Objects are named by their ids. The default file is in metres, with +Y up.
#[derive(Clone)]
pub(crate) struct Fbx {
    pub(crate) settings: String,
    objects: Vec<String>,
    connections: String,
}

/// One line of a `Properties70` list.
pub(crate) fn property(name: &str, values: &[f64]) -> String {
    format!("P: \"{name}\", \"\", \"\", \"A\",{}\n", list(values))
}

pub(crate) fn array(name: &str, values: &[impl Display]) -> String {
    format!("{name}: *{} {{\n a: {}\n}}\n", values.len(), list(values))
}

fn list(values: &[impl Display]) -> String {
    values.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}

fn properties(lines: &[(&str, &[f64])]) -> String {
    let lines: String = lines.iter().map(|(name, values)| property(name, values)).collect();
    format!("Properties70: {{\n{lines}}}\n")
}

impl Fbx {
    pub(crate) fn new() -> Self {
        let settings = property("UnitScaleFactor", &[100.0]);
        Self { settings, objects: Vec::new(), connections: String::new() }
    }

    /// A skinned, morphed and textured triangle with one take.
    pub(crate) fn character() -> Self {
        let mut file = Self::new();
        let (node, mesh) = file.triangle(&[]);
        let hip = file.node("hip", ROOT, &[]);
        let knee = file.node("knee", hip, &[("Lcl Translation", &[0.0, 1.0, 0.0])]);
        let skin = file.skin(mesh, "Blend", &[0.0, 0.5, 1.0]);
        file.cluster(skin, hip, DMat4::IDENTITY, &[1.0, 0.5, 0.0]);
        file.cluster(skin, knee, DMat4::from_translation(DVec3::NEG_Y), &[0.0, 0.5, 1.0]);
        let smile = file.slider(mesh, "smile", 0.0, &[(50.0, [0.0, 0.0, 1.0]), (100.0, [1.0; 3])]);
        let material = file.material(node, &[("DiffuseColor", &[1.0, 0.5, 0.25])]);
        file.texture(material, "DiffuseColor", "skin.png", "");
        let layer = file.take("wave", 0.0, 1.0);
        file.curve(layer, knee, "Lcl Rotation", "Z", &[(0.0, 0.0), (1.0, 90.0)]);
        file.curve(layer, smile, "DeformPercent", "DeformPercent", &[(0.0, 0.0), (1.0, 100.0)]);
        file
    }

    fn object(&mut self, [kind, class, name, subclass]: [&str; 4], body: &str) -> usize {
        let id = 100 + self.objects.len();
        self.objects
            .push(format!("{kind}: {id}, \"{class}::{name}\", \"{subclass}\" {{\n{body}}}\n"));
        id
    }

    pub(crate) fn connect(&mut self, child: usize, parent: usize) -> usize {
        self.connections += &format!("C: \"OO\",{child},{parent}\n");
        child
    }

    fn drive(&mut self, source: usize, target: usize, property: &str) {
        self.connections += &format!("C: \"OP\",{source},{target}, \"{property}\"\n");
    }

    pub(crate) fn node(&mut self, name: &str, parent: usize, values: &[(&str, &[f64])]) -> usize {
        // Without this, a node's scale would follow an older rule of inheritance.
        let is_stated = values.iter().any(|value| value.0 == "InheritType");
        let usual = [("InheritType", &[1.0][..])];
        let values = [values, if is_stated { &[] } else { &usual }].concat();
        let node = self.object(["Model", "Model", name, "Null"], &properties(&values));
        self.connect(node, parent)
    }

    pub(crate) fn mesh(&mut self, node: usize, points: &[f64], faces: &[i32], more: &str) -> usize {
        let body = array("Vertices", points) + &array("PolygonVertexIndex", faces) + more;
        let mesh = self.object(["Geometry", "Geometry", "", "Mesh"], &body);
        self.connect(mesh, node)
    }

    /// The unit triangle, whose texture coordinates are its X and Y: its node and its mesh.
    pub(crate) fn triangle(&mut self, values: &[(&str, &[f64])]) -> (usize, usize) {
        let node = self.node("triangle", ROOT, values);
        let uvs = layer("UV", "ByPolygonVertex", &array("UV", &[0, 0, 1, 0, 0, 1]));
        let points = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
        (node, self.mesh(node, &points, &[0, 1, !2], &uvs))
    }

    pub(crate) fn skin(&mut self, mesh: usize, method: &str, shares: &[f64]) -> usize {
        let mut body = format!("SkinningType: \"{method}\"\n");
        if !shares.is_empty() {
            body += &(array("Indexes", &[0, 1, 2]) + &array("BlendWeights", shares));
        }
        let skin = self.object(["Deformer", "Deformer", "", "Skin"], &body);
        self.connect(skin, mesh)
    }

    /// For a bone that is bound where it is at the identity.
    pub(crate) fn cluster(&mut self, skin: usize, bone: usize, to_bone: DMat4, weights: &[f64]) {
        let body = array("Indexes", &Vec::from_iter(0..weights.len()))
            + &array("Weights", weights)
            + &array("Transform", &to_bone.to_cols_array())
            + &array("TransformLink", &DMat4::IDENTITY.to_cols_array());
        let cluster = self.object(["Deformer", "SubDeformer", "", "Cluster"], &body);
        self.connect(cluster, skin);
        self.connect(bone, cluster);
    }

    /// Each shape is complete at its percentage, and moves vertex 2.
    pub(crate) fn slider(
        &mut self,
        mesh: usize,
        name: &str,
        percent: f64,
        shapes: &[(f64, [f64; 3])],
    ) -> usize {
        let deformer = self.object(["Deformer", "Deformer", "", "BlendShape"], "");
        self.connect(deformer, mesh);
        let body = properties(&[("DeformPercent", &[percent])])
            + &array("FullWeights", &Vec::from_iter(shapes.iter().map(|shape| shape.0)));
        let channel = self.object(["Deformer", "SubDeformer", name, "BlendShapeChannel"], &body);
        for (_, offset) in shapes {
            let body = array("Indexes", &[2]) + &array("Vertices", offset);
            let shape = self.object(["Geometry", "Geometry", name, "Shape"], &body);
            self.connect(shape, channel);
        }
        self.connect(channel, deformer)
    }

    pub(crate) fn material(&mut self, node: usize, values: &[(&str, &[f64])]) -> usize {
        let body = format!("ShadingModel: \"phong\"\n{}", properties(values));
        let material = self.object(["Material", "Material", "paint", ""], &body);
        self.connect(material, node)
    }

    pub(crate) fn texture(&mut self, material: usize, slot: &str, path: &str, more: &str) -> usize {
        let body = format!("FileName: \"{path}\"\nRelativeFilename: \"{path}\"\n{more}");
        let texture = self.object(["Texture", "Texture", "", ""], &body);
        self.drive(texture, material, slot);
        texture
    }

    pub(crate) fn embed(&mut self, texture: usize, path: &str, bytes: &[u8]) {
        let content = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, bytes);
        let body = format!("RelativeFilename: \"{path}\"\nContent: ,\n\"{content}\"\n");
        let video = self.object(["Video", "Video", "", "Clip"], &body);
        self.connect(video, texture);
    }

    /// Returns its layer.
    pub(crate) fn take(&mut self, name: &str, start: f64, end: f64) -> usize {
        let [start, end] = [start, end].map(|time| [time * TICKS_PER_SECOND]);
        let body = properties(&[("LocalStart", &start), ("LocalStop", &end)]);
        let take = self.object(["AnimationStack", "AnimStack", name, ""], &body);
        let layer = self.object(["AnimationLayer", "AnimLayer", "", ""], "");
        self.connect(layer, take)
    }

    /// Linear keys, as times and values, for one component of a property. The others are 0.
    pub(crate) fn curve(
        &mut self,
        layer: usize,
        target: usize,
        property: &str,
        component: &str,
        keys: &[(f64, f64)],
    ) {
        let component = format!("d|{component}");
        let defaults = properties(&[(&component, &[0.0])]);
        let value = self.object(["AnimationCurveNode", "AnimCurveNode", "", ""], &defaults);
        self.connect(value, layer);
        self.drive(value, target, property);
        let ticks = keys.iter().map(|key| (key.0 * TICKS_PER_SECOND) as i64);
        let body = array("KeyTime", &Vec::from_iter(ticks))
            + &array("KeyValueFloat", &Vec::from_iter(keys.iter().map(|key| key.1)))
            + &array("KeyAttrFlags", &[4])
            + &array("KeyAttrDataFloat", &[0; 4])
            + &array("KeyAttrRefCount", &[keys.len()]);
        let curve = self.object(["AnimationCurve", "AnimCurve", "", ""], &body);
        self.drive(curve, value, &component);
    }

    pub(crate) fn text(&self) -> String {
        let Self { settings, connections, .. } = self;
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\n FBXVersion: 7400\n}}\n\
             GlobalSettings: {{\nProperties70: {{\n{settings}}}\n}}\n\
             Objects: {{\n{}}}\nConnections: {{\n{connections}}}\n",
            self.objects.concat()
        )
    }

    pub(crate) fn load(&self) -> Model {
        self.load_with(&[])
    }

    pub(crate) fn load_with(&self, others: &[(&str, &[u8])]) -> Model {
        load_files(&[&[("model/a.fbx", self.text().as_bytes())], others].concat()).unwrap()
    }
}

/// A mesh's attribute, such as `UV` or `Material`.
pub(crate) fn layer(kind: &str, mapping: &str, values: &str) -> String {
    format!(
        "LayerElement{kind}: 0 {{\nMappingInformationType: \"{mapping}\"\n\
         ReferenceInformationType: \"Direct\"\n{values}}}\n"
    )
}
