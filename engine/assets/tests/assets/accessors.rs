use crate::gltf_file::{F32, Gltf, I8, I16, TRIANGLE, U8, U16, assert_mentions};
use crate::posing::assert_points;
use glam::{Vec3, Vec4};
use serde_json::{Value, json};

#[test]
fn interleaved_attributes_are_told_apart() {
    let mut file = Gltf::triangle();
    let view = file.view(&TRIANGLE.map(|[x, y, z]| [0.0, 3.0, 0.0, 9.0, x, y, z]));
    file.json["bufferViews"][view]["byteStride"] = 28.into();
    for (name, offset) in [("NORMAL", 0), ("POSITION", 16)] {
        let accessor = json!({"bufferView": view, "byteOffset": offset, "componentType": F32, "count": 3, "type": "VEC3"});
        let accessor = file.push("accessors", accessor);
        file.set_attribute(name, accessor);
    }
    let model = file.load();
    assert_points(model.meshes()[0].positions(), &TRIANGLE);
    assert_eq!(model.meshes()[0].normals(), [Vec3::Y; 3]);
}

#[test]
fn sparse_values_replace_a_view_or_zeros() {
    for (view, first) in [(Some(0), [1.0, 0.0, 0.0]), (None, [0.0; 3])] {
        let mut file = Gltf::triangle();
        let positions = file.sparse(view, 3, &[0, 2], &[[7.0, 0.0, 0.0], [0.0, 8.0, 0.0]]);
        file.set_attribute("POSITION", positions);
        assert_points(file.load().meshes()[0].positions(), &[[7., 0., 0.], first, [0., 8., 0.]]);
    }
}

#[test]
fn integers_are_scaled_only_when_normalized() {
    let mut file = Gltf::triangle();
    let mut check = |add: &dyn Fn(&mut Gltf) -> usize, low: f32, high: f32| {
        let accessor = add(&mut file);
        file.set_attribute("POSITION", accessor);
        assert_points(file.load().meshes()[0].positions(), &corners(low, high, 0.0));
    };
    check(&|file| file.accessor(I16, &corners(-300_i16, 500, 0)), -300.0, 500.0);
    check(&|file| file.normalized(I8, &corners(i8::MIN, i8::MAX, 0)), -1.0, 1.0);
    check(&|file| file.normalized(I16, &corners(i16::MIN, i16::MAX, 0)), -1.0, 1.0);
    check(&|file| file.normalized(U8, &corners(51, u8::MAX, 0)), 0.2, 1.0);
    check(&|file| file.normalized(U16, &corners(13_107, u16::MAX, 0)), 0.2, 1.0);
}

fn corners<T: Copy>(low: T, high: T, zero: T) -> [[T; 3]; 3] {
    [[low, zero, zero], [zero, high, zero], [zero, zero, high]]
}

/// Adds a compressed view, with a fallback buffer that holds nothing, and an accessor into it.
fn compressed(
    file: &mut Gltf,
    name: &str,
    bytes: &[u8],
    mut packing: Value,
    mut accessor: Value,
) -> usize {
    let view = file.view(bytes);
    let mut place = file.json["bufferViews"][view].take();
    place.as_object_mut().unwrap().append(packing.as_object_mut().unwrap());
    place["count"] = 3.into();
    let stride = place["byteStride"].as_u64().unwrap();
    file.json["bufferViews"][view] = json!({"buffer": 1, "byteLength": stride * 3, "byteStride": stride, "extensions": {name: place}});
    file.push("buffers", json!({"byteLength": 64}));
    (accessor["bufferView"], accessor["count"]) = (view.into(), 3.into());
    file.push("accessors", accessor)
}

pub(crate) fn compressed_triangle(extension: &str, index_mode: &str) -> Gltf {
    use meshopt::{EncodeExpMode, encode_vertex_buffer};
    let mut file = Gltf::triangle();
    file.json["extensionsRequired"] = json!([extension]);
    let positions = meshopt::encode_filter_exp(&TRIANGLE, 16, EncodeExpMode::Separate);
    let normals = meshopt::encode_filter_oct::<i16>(&[[0.6, 0.0, -0.8, 0.0]; 3], 12);
    let colors = meshopt::encode_filter_color::<u8>(&[[1.0, 0.5, 0.25, 1.0]; 3], 8);
    for (name, bytes, stride, filter, component, shape) in [
        ("POSITION", encode_vertex_buffer(&positions), 12, "EXPONENTIAL", F32, "VEC3"),
        ("NORMAL", encode_vertex_buffer(&normals), 8, "OCTAHEDRAL", I16, "VEC3"),
        ("COLOR_0", encode_vertex_buffer(&colors), 4, "COLOR", U8, "VEC4"),
    ] {
        let packing = json!({"byteStride": stride, "mode": "ATTRIBUTES", "filter": filter});
        let accessor =
            json!({"componentType": component, "type": shape, "normalized": component != F32});
        let accessor = compressed(&mut file, extension, &bytes.unwrap(), packing, accessor);
        file.set_attribute(name, accessor);
    }
    let indices = match index_mode {
        "TRIANGLES" => meshopt::encode_index_buffer(&[0, 1, 2], 3),
        _ => meshopt::encode_index_sequence(&[0, 1, 2], 3),
    };
    let packing = json!({"byteStride": 2, "mode": index_mode});
    let accessor = json!({"componentType": U16, "type": "SCALAR"});
    file.primitive()["indices"] =
        compressed(&mut file, extension, &indices.unwrap(), packing, accessor).into();
    file
}

#[test]
fn meshopt_views_decode_with_their_filters() {
    for (extension, mode) in
        [("EXT_meshopt_compression", "TRIANGLES"), ("KHR_meshopt_compression", "INDICES")]
    {
        let mut file = compressed_triangle(extension, mode);
        let model = file.load();
        let mesh = &model.meshes()[0];
        assert_points(mesh.positions(), &TRIANGLE);
        assert_points(mesh.normals(), &[[0.6, 0.0, -0.8]]);
        assert!(mesh.colors()[0].abs_diff_eq(Vec4::new(1.0, 0.5, 0.25, 1.0), 0.01));

        file.json["bufferViews"][1]["extensions"][extension]["byteLength"] = 9.into();
        assert_mentions(file.try_load().unwrap_err(), &["bufferViews[1]", "meshopt data"]);
    }
}
