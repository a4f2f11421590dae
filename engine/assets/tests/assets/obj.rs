//! OBJ and MTL.

use crate::fbx_materials::texel;
use crate::gltf_file::{assert_mentions, load_files, png};
use crate::posing::{assert_points, posed, triangle_at};
use bunraku_assets::{AlphaMode, Model};
use glam::{Vec2, Vec3, Vec4};

pub(crate) const OBJ: &str = "mtllib paint.mtl\no floor\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\nusemtl wood\nf 1/1/1 2/2/1 3/3/1 4/4/1\n\
    o pane\nv 0 0 2\nv 1 0 2\nv 0 1 2\nusemtl glass\nf -3 -2 -1\n";
pub(crate) const MTL: &str = "newmtl wood\nKd 0 0 0\nmap_Kd -s 2 3 Maps\\Old Oak.PNG\n\
    newmtl glass\nKd 0.25 0.5 1\nKe 1 0 0\nNs 250\nd 0.5\n";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn load(obj: &str) -> Model {
    load_files(&[("a.obj", obj.as_bytes())]).unwrap()
}

#[test]
fn objects_materials_and_textures_arrive() {
    let oak = png([9, 8, 7, 255]);
    let files =
        [("a.obj", OBJ.as_bytes()), ("PAINT.MTL", MTL.as_bytes()), ("maps/old oak.png", &oak)];
    let model = load_files(&files).unwrap();
    assert!(model.warnings().is_empty(), "{:?}", model.warnings());
    assert_eq!(Vec::from_iter(model.parts().iter().map(|part| &part.name)), ["floor", "pane"]);
    assert_points(&posed(&model, None)[1], &triangle_at([0.0, 0.0, 2.0]));

    let ([floor, pane], [wood, glass]) = (model.meshes(), model.materials()) else { panic!() };
    assert_eq!((floor.triangles().len(), floor.uvs().len()), (6, 4));
    assert!(!floor.is_flat_shaded() && pane.is_flat_shaded());
    let transform = wood.base_color_map.as_ref().unwrap().transform;
    for (p, &uv) in floor.positions().iter().zip(floor.uvs()) {
        assert_eq!(transform.transform_point2(uv), Vec2::new(p.x * 2.0, 1.0 - p.y * 3.0));
    }
    assert_eq!((wood.base_color, texel(&wood.base_color_map)), (Vec4::ONE, &[9, 8, 7, 255][..]));
    assert_eq!((glass.base_color, glass.emissive), (Vec4::new(0.25, 0.5, 1.0, 0.5), Vec3::X));
    assert_eq!((glass.roughness, glass.alpha_mode), (0.5, AlphaMode::Blend));
}

#[test]
fn several_libraries_are_read_and_their_maps_are_packed() {
    let obj = format!("mtllib b.mtl lib/c.mtl\n{TRIANGLE}vt 0 0\nusemtl iron\nf 1/1 2/1 3/1\n");
    let model = load_files(&[
        ("a.obj", obj.as_bytes()),
        ("b.mtl", b"newmtl other"),
        ("lib/c.mtl", b"newmtl iron\nmap_Pr rough.png\nmap_Pm metal.png"),
        ("lib/rough.png", &png([50, 50, 50, 255])),
        ("lib/metal.png", &png([200, 200, 200, 255])),
    ]);
    let iron = model.unwrap().materials()[0].clone();
    assert_eq!(texel(&iron.metallic_roughness_map)[1..3], [50, 200]);
    assert_eq!((iron.roughness, iron.metallic), (1.0, 1.0));
}

#[test]
fn a_missing_library_leaves_plain_materials() {
    let model = load(OBJ);
    assert_mentions(model.warnings().concat(), &["line 1", "paint.mtl"]);
    assert!(model.materials().iter().all(|material| material.base_color == Vec4::ONE));
}

#[test]
fn a_material_that_no_library_has_is_named() {
    let files = [("a.obj", OBJ.as_bytes()), ("paint.mtl", b"newmtl\twood # oak\n")];
    let model = load_files(&files).unwrap();
    assert_eq!(
        model.warnings(),
        ["line 18: no MTL file has \"glass\" (a plain material stands in)"]
    );
}

#[test]
fn smoothing_colours_and_faces_without_normals_are_read() {
    let fold = "v 0 0 0 1 0.5 0\nv 1 0 0 1 0.5 0\nv 0 1 0 1 0.5 0\nv 0 0 1 1 0.5 0\n";
    let smooth = load(&format!("{fold}s 1\nf 1 2 3\nf 1 4 2\n"));
    let mesh = &smooth.meshes()[0];
    assert!(!mesh.is_flat_shaded() && mesh.positions().len() == 4);
    assert!(mesh.colors()[0].abs_diff_eq(Vec4::new(1.0, 0.214, 0.0, 1.0), 1e-3));

    let mixed = load(&format!("{TRIANGLE}v 0 0 1\nvn 1 0 0\nf 1//1 2//1 3//1\nf 1 4 2\n"));
    let mesh = &mixed.meshes()[0];
    let tip = mesh.positions().iter().position(|&position| position == Vec3::Z).unwrap();
    assert_eq!(mesh.normals()[tip], Vec3::Y);
}

#[test]
fn faults_name_their_line() {
    for (rest, words) in [
        ("f 1 2 4\n", &["line 4", "vertex \"4\"", "has 3"][..]),
        ("f 0 1 2\n", &["line 4", "count from 1"]),
        ("\nf 1/1 2/1 3/1\n", &["line 5", "texture coordinate"]),
        ("f 1 2 3\nv 1,5 0 0\nv 0 0 0\n", &["line 5", "1,5"]),
        ("f 1 2 3\nv 1 2\n", &["line 5", "all of its values"]),
        ("v nan 0 0\nf 1 2 4\n", &["mesh", "out of range"]),
        ("", &["no faces"]),
    ] {
        let error = load_files(&[("a.obj", format!("{TRIANGLE}{rest}").as_bytes())]).unwrap_err();
        assert_mentions(error, &[&["a.obj"], words].concat());
    }
    let files = [("a.obj", OBJ.as_bytes()), ("paint.mtl", b"newmtl a\n\nnewmtl\nKd 1 1 1\n")];
    assert_mentions(load_files(&files).unwrap_err(), &["a.obj", "paint.mtl", "line 3"]);
}

#[test]
fn a_texture_that_cannot_be_had_warns_and_gets_a_placeholder() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\n";
    for (name, words) in [
        ("gone.png", "no such file"),
        ("https://textures.invalid/a.png", "never fetched"),
        ("pointer.png", "Git LFS pointer"),
    ] {
        let mtl = format!("newmtl wood\nmap_Kd {name}");
        let files =
            [("a.obj", OBJ.as_bytes()), ("paint.mtl", mtl.as_bytes()), ("pointer.png", pointer)];
        let model = load_files(&files).unwrap();
        assert_mentions(model.warnings().concat(), &[name, words, "placeholder"]);
        assert_eq!(texel(&model.materials()[0].base_color_map), [255, 0, 255, 255]);
    }
}

#[test]
fn materials_that_pack_the_same_maps_share_the_result() {
    let mtl = b"newmtl wood\nmap_Pr r.png\nnewmtl glass\nmap_Pr ./R.PNG";
    let obj = OBJ.replace("paint.mtl", "paint.mtl\t# both");
    let files = [("a.obj", obj.as_bytes()), ("paint.mtl", mtl), ("r.png", &png([50; 4]))];
    let model = load_files(&files).unwrap();
    let image =
        |index: usize| &model.materials()[index].metallic_roughness_map.as_ref().unwrap().image;
    assert!(std::sync::Arc::ptr_eq(image(0), image(1)));
}
