//! Real FBX, OBJ and BVH files, from the folder that `BUNRAKU_ASSETS` names.

use crate::brute_force::assert_well_formed;
use crate::fbx_materials::texel;
use crate::mutation::{assert_some_survive, loads_soundly, seeds};
use crate::packs::{files_under, pack};
use crate::posing::{gap, joints, posed, posed_by};
use bunraku_anim::{Aabb, SkinningMethod};
use bunraku_assets::Model;
use glam::{Mat3, Vec3};
use std::path::Path;

const FOLDER: &str = "humanoids/fbx-ufbx";
/// Of the diagonal of the exporter's mesh.
const TOLERANCE: f32 = 1e-3;

/// A clip, and a time from the start of its take. Maya's takes mostly start after frame 0.
type Frame = Option<(&'static str, f32)>;

/// Each FBX file, the exporter's own mesh, and the frame that this shows.
fn references() -> Vec<(String, String, Frame)> {
    let mut all = Vec::new();
    let mut add = |stem: &str, forms: &[&str], frames: &[(&str, &'static str, f32)]| {
        for form in forms {
            for &(mesh, clip, time) in frames {
                let frame = (!clip.is_empty()).then_some((clip, time));
                all.push((format!("{stem}_{form}.fbx"), format!("{stem}{mesh}.obj"), frame));
            }
        }
    };
    let at = |frame: u8| f32::from(frame) / 24.0;
    let blender =
        [("_base_0", "Base", 0.0), ("_spin_15", "Spin", at(15)), ("_wiggle_20", "Wiggle", at(20))];
    let wiggle = [("_wiggle_10", "wiggle", at(9)), ("_wiggle_18", "wiggle", at(17))];
    let spin = [("_spin_7", "spin", at(7)), ("_spin_15", "spin", at(15))];
    let deform = [("_deform_8", "deform", at(8)), ("_deform_15", "deform", at(15))];
    let combined = ["7500_ascii_combined", "7500_binary_combined"];
    add("blender_279_sausage", &["7400_binary"], &blender);
    add("blender_340_y_up", &["7400_binary"], &[("", "", 0.0)]);
    add("blender_340_z_up", &["7400_binary"], &[("", "", 0.0)]);
    let max = [("_5", "0", 5.0 / 30.0), ("_15", "0", 15.0 / 30.0)];
    add("max_transformed_skin", &["7500_ascii", "7500_binary"], &max);
    add("maya_dq_weights", &["7500_binary"], &[("_10", "0", at(9)), ("_18", "0", at(17))]);
    add("maya_game_sausage", &["7500_ascii_wiggle", "7500_binary_wiggle"], &wiggle);
    add("maya_game_sausage", &combined, &[wiggle, spin, deform].concat());
    add("maya_kenney_character", &["7700_binary"], &[("_4", "0", at(4)), ("_9", "0", at(9))]);
    all
}

/// Read without the importer, and put in metres with Y up.
fn reference_points(path: &Path) -> Vec<Vec3> {
    let from_z_up = Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y);
    let to_metres = match path.file_stem().unwrap().to_str().unwrap() {
        name if name.starts_with("maya") => Mat3::IDENTITY * 0.01,
        name if name.starts_with("max") => from_z_up * 0.01,
        // The mesh of each of the two axis samples is on the other one's axes.
        "blender_340_y_up" => from_z_up,
        _ => Mat3::IDENTITY,
    };
    let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    let point = |line: &str| {
        let numbers = Vec::from_iter(line.split_whitespace().map(|word| word.parse().unwrap()));
        to_metres * Vec3::from_slice(&numbers)
    };
    text.lines().filter_map(|line| line.strip_prefix("v ")).map(point).collect()
}

fn error_share(model: &Model, frame: Frame, method: SkinningMethod, reference: &Path) -> f32 {
    let frame = frame.map(|(clip, time)| (model.clip_index(clip).unwrap(), time));
    let expected = reference_points(reference);
    let size = Aabb::from_points(expected.iter().copied()).size().length();
    let mut parts = posed_by(model, frame, method);
    if reference.ends_with("blender_340_z_up.obj") {
        // It shows only one of the scene's two objects.
        parts = vec![parts.swap_remove(model.parts_named("Cube").unwrap()[0])];
    }
    gap(&parts.concat(), &expected) / size
}

#[test]
fn fbx_poses_match_the_exporters_own_meshes() {
    let Some(pack) = pack("fbx_poses_match_the_exporters_own_meshes") else { return };
    let folder = pack.join(FOLDER);
    let mut misses = Vec::new();
    for (file, mesh, frame) in references() {
        let model = Model::load(folder.join(&file)).unwrap();
        let share = error_share(&model, frame, model.skinning_method(), &folder.join(&mesh));
        println!("{file} against {mesh}: {:.5}%", share * 100.0);
        misses.extend((share >= TOLERANCE).then_some((file, mesh, share)));
    }
    assert_eq!(misses, []);
    let is_used = |path: &Path| references().iter().any(|(_, mesh, _)| path.ends_with(mesh));
    assert!(files_under(&folder, &["obj"]).iter().all(|path| is_used(path)));
}

#[test]
fn neither_pure_method_gives_mayas_blended_result() {
    let Some(pack) = pack("neither_pure_method_gives_mayas_blended_result") else { return };
    let folder = pack.join(FOLDER);
    for (file, mesh, frame) in references().into_iter().filter(|it| it.0.contains("dq_weights")) {
        let model = Model::load(folder.join(file)).unwrap();
        for method in [SkinningMethod::Linear, SkinningMethod::DualQuaternion] {
            let share = error_share(&model, frame, method, &folder.join(&mesh));
            println!("{method:?} against {mesh}: {:.3}%", share * 100.0);
            assert!(share > TOLERANCE);
        }
    }
}

#[test]
fn every_fbx_obj_and_bvh_file_loads() {
    let Some(pack) = pack("every_fbx_obj_and_bvh_file_loads") else { return };
    let paths = files_under(&pack, &["fbx", "obj", "bvh"]);
    assert!(paths.contains(&pack.join("humanoids/fbx-pab/walk.fbx")));
    for path in paths {
        let model = Model::load(&path).unwrap();
        model.meshes().iter().for_each(assert_well_formed);
        let frame = model.clips().first().map(|_| (0, 0.3));
        let points = [posed(&model, frame).concat(), joints(&model, frame)].concat();
        assert!(points.len() > 1 && points.iter().all(|point| point.is_finite()), "{path:?}");
    }
}

#[test]
fn a_prop_is_the_same_in_fbx_and_in_gltf() {
    let Some(pack) = pack("a_prop_is_the_same_in_fbx_and_in_gltf") else { return };
    let load = |file: &str| Model::load(pack.join("kaykit/adventurers").join(file)).unwrap();
    let (fbx, gltf) = (load("weapons-fbx/shield_round.fbx"), load("weapons/shield_round.gltf"));
    assert!(gap(&posed(&fbx, None).concat(), &posed(&gltf, None).concat()) < 1e-4);
    let uvs =
        |model: &Model| Vec::from_iter(model.meshes()[0].uvs().iter().map(|uv| uv.extend(0.)));
    assert!(gap(&uvs(&fbx), &uvs(&gltf)) < 1e-4);
    assert_eq!(
        texel(&fbx.materials()[0].base_color_map),
        texel(&gltf.materials()[0].base_color_map)
    );
}

#[test]
fn captured_figures_stand_upright_and_face_forward() {
    let Some(pack) = pack("captured_figures_stand_upright_and_face_forward") else { return };
    for (file, names, frame) in [
        ("makehuman/poses/tpose.bvh", ["head", "foot.L", "toe3-1.L"], Some((0, 0.0))),
        ("humanoids/cmu-bvh/02_01.bvh", ["Head", "LeftFoot", "LeftToeBase"], None),
    ] {
        let model = Model::load(pack.join(file)).unwrap();
        let joints = joints(&model, frame);
        let [head, foot, toe] = names.map(|name| joints[model.skeleton().find(name).unwrap()]);
        assert!((head - foot).normalize().y > 0.95 && foot.x > head.x, "{file}");
        assert!((toe - foot).normalize().z > 0.8, "{file}");
    }
}

#[test]
fn a_damaged_binary_fbx_never_panics() {
    let Some(pack) = pack("a_damaged_binary_fbx_never_panics") else { return };
    let file = pack.join(FOLDER).join("maya_game_sausage_7500_binary_wiggle.fbx");
    let (original, folder) = (std::fs::read(file).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("mutant.fbx");
    let survives = |seed: u64| {
        let (mut rng, mut bytes) = (fastrand::Rng::with_seed(seed), original.clone());
        (0..rng.u32(1..9)).for_each(|_| bytes[rng.usize(..original.len())] = rng.u8(..));
        std::fs::write(&path, bytes).unwrap();
        loads_soundly(&path, seed)
    };
    assert_some_survive(seeds(300), survives);
    std::fs::write(&path, &original[..original.len() / 2]).unwrap();
    assert!(Model::load(&path).unwrap_err().place().starts_with("byte "));
}
