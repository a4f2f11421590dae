//! Real files, from the folder that `BUNRAKU_ASSETS` names.

use crate::brute_force::{assert_well_formed, distance};
use crate::posing::{gap, posed};
use bunraku_anim::Aabb;
use bunraku_assets::{MeshData, Model};
use std::io::Write;
use std::path::{Path, PathBuf};

const FOX: &str = "gltf/Fox/glTF-Binary/Fox.glb";
const KNIGHT: &str = "kaykit/adventurers/Knight.glb";

pub(crate) fn pack(test: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("BUNRAKU_ASSETS").map(PathBuf::from);
    if folder.is_none() {
        // The harness would capture `eprintln!`.
        let _ = writeln!(std::io::stderr(), "skipped (needs asset pack): {test}");
    }
    folder
}

pub(crate) fn files_under(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut models = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            models.extend(files_under(&path, extensions));
        } else if path.extension().is_some_and(|found| extensions.iter().any(|it| found == *it)) {
            models.push(path);
        }
    }
    models
}

#[test]
fn every_model_loads() {
    let Some(pack) = pack("every_model_loads") else { return };
    let paths = files_under(&pack, &["gltf", "glb"]);
    assert!(paths.contains(&pack.join(FOX)));
    for path in paths {
        let model = Model::load(&path).unwrap();
        model.meshes().iter().for_each(assert_well_formed);
        let parts = posed(&model, model.clips().first().map(|_| (0, 0.3)));
        assert!(!parts.is_empty() && parts.concat().iter().all(|p| p.is_finite()), "{path:?}");
        assert!(!model.warnings().concat().contains("placeholder"), "{:?}", model.warnings());
    }
}

#[test]
fn the_forms_of_one_model_agree() {
    let Some(pack) = pack("the_forms_of_one_model_agree") else { return };
    for (name, form, tolerance) in [
        ("Fox", "glTF/Fox.gltf", 1e-6),
        ("Fox", "glTF-Meshopt/Fox.glb", 5e-3),
        ("AnimatedMorphCube", "glTF/AnimatedMorphCube.gltf", 1e-6),
        ("AnimatedMorphCube", "glTF-Quantized/AnimatedMorphCube.gltf", 5e-3),
        ("RiggedFigure", "glTF-Draco/RiggedFigure.gltf", 1e-3),
        ("CesiumMan", "glTF-Draco/CesiumMan.gltf", 1e-3),
        ("RiggedSimple", "glTF-Embedded/RiggedSimple.gltf", 1e-6),
    ] {
        let load = |file: &str| Model::load(pack.join("gltf").join(name).join(file)).unwrap();
        let (binary, other) = (load(&format!("glTF-Binary/{name}.glb")), load(form));
        assert_eq!(binary.meshes()[0].triangles().len(), other.meshes()[0].triangles().len());
        let frames =
            (0..binary.clips().len()).flat_map(|clip| [0.2, 0.5, 2.5].map(|t| Some((clip, t))));
        for frame in frames.chain([None]) {
            let (a, b) = (posed(&binary, frame).concat(), posed(&other, frame).concat());
            let share = gap(&a, &b) / Aabb::from_points(a.iter().copied()).size().length();
            assert!(share < tolerance, "{form} differs by {share} at {frame:?}");
        }
    }
}

#[test]
fn generated_tangents_match_an_exporters() {
    let Some(pack) = pack("generated_tangents_match_an_exporters") else { return };
    let file = "gltf/NormalTangentMirrorTest/glTF-Binary/NormalTangentMirrorTest.glb";
    let model = Model::load(pack.join(file)).unwrap();
    let given = &model.meshes()[0];
    let mut data = MeshData::new(given.positions().to_vec(), given.triangles().to_vec());
    (data.normals, data.uvs, data.needs_tangents) =
        (given.normals().into(), given.uvs().into(), true);
    let made = data.build().unwrap();
    for vertex in made.triangles().iter().step_by(7).map(|&vertex| vertex as usize) {
        let (position, tangent) = (made.positions()[vertex], made.tangents()[vertex]);
        let mut others = given.positions().iter().zip(given.tangents());
        assert!(
            others.any(|(p, t)| *p == position && t.abs_diff_eq(tangent, 0.05)),
            "{position} {tangent}"
        );
    }
}

#[test]
fn errors_hold_in_the_bind_pose_and_while_running() {
    let Some(pack) = pack("errors_hold_in_the_bind_pose_and_while_running") else { return };
    for (file, clip) in [(FOX, "Run"), (KNIGHT, "Running_A")] {
        let model = Model::load(pack.join(file)).unwrap();
        let clip = model.clip_index(clip).unwrap();
        let time = |share: f32| model.clips()[clip].duration() * share;
        let frames = [0.1, 0.35, 0.6, 0.85].map(|share| posed(&model, Some((clip, time(share)))));
        let (mut at_bind, mut running) = (Vec::new(), Vec::new());
        for (index, part) in model.parts().iter().enumerate() {
            let mesh = &model.meshes()[part.mesh];
            let frames = if mesh.influences().is_some() { &frames[..] } else { &[] };
            for level in &mesh.levels()[1..] {
                at_bind.push(distance(mesh, level, mesh.positions()) / level.error);
                running
                    .extend(frames.iter().map(|f| distance(mesh, level, &f[index]) / level.error));
            }
        }
        for ratios in [at_bind, running] {
            let mean = ratios.iter().sum::<f32>() / ratios.len() as f32;
            let highest = ratios.into_iter().fold(0.0, f32::max);
            println!("{file}: true distance over error: mean {mean:.2}, highest {highest:.2}");
            assert!(mean > 0.6 && highest <= 1.0);
        }
    }
}

#[test]
fn distant_characters_are_light() {
    let Some(pack) = pack("distant_characters_are_light") else { return };
    for (file, all, most_vertices, pixel, most) in
        [(FOX, 576, 520, 10.0, 110), (KNIGHT, 6952, 8200, 1.0 / 27.0, 3000)]
    {
        let model = Model::load(pack.join(file)).unwrap();
        let meshes = || model.parts().iter().map(|part| &model.meshes()[part.mesh]);
        let within = |error: f32| -> u32 {
            let levels = meshes().flat_map(|mesh| mesh.levels().iter().rfind(|l| l.error <= error));
            levels.map(|level| level.index_count / 3).sum()
        };
        println!("{file}: {:?} triangles", [0.5, 1.0, 2.0, 4.0].map(|k| within(pixel * k)));
        assert_eq!(meshes().map(|mesh| mesh.triangles().len() / 3).sum::<usize>(), all);
        assert!(meshes().map(|mesh| mesh.positions().len()).sum::<usize>() <= most_vertices);
        assert!(within(pixel) <= most);
    }
}
