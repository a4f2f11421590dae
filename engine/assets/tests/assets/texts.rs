//! The text formats, as other systems save them and as accidents leave them.

use crate::bvh::LEG;
use crate::fbx_file::Fbx;
use crate::gltf_file::{Gltf, assert_mentions, data_uri, load_files};
use crate::mutation::{assert_some_survive, damage, loads_soundly, seeds};
use crate::obj::{MTL, OBJ};
use crate::posing::{joints, posed};
use bunraku_assets::Model;
use fastrand::Rng;

/// The ways in which a text may be saved.
const SAVERS: [fn(&str) -> Vec<u8>; 8] = [
    |text| format!("\u{FEFF}{text}").into(),
    |text| text.replace('\n', "\r\n").into(),
    |text| text.replace('\n', "\r").into(),
    |text| text.replace(" 0", "\t0").replace('\n', "\t\n\t").into(),
    |text| format!("\n\n{}", text.replace('\n', "\n \n\n")).into(),
    |text| text.trim_end().into(),
    |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

fn samples() -> [(&'static str, String); 3] {
    [("fbx", Fbx::character().text()), ("obj", OBJ.into()), ("bvh", LEG.into())]
}

fn gltf_text() -> String {
    let mut file = Gltf::character();
    file.json["nodes"][0]["name"] = "Hüfte links".into();
    file.json["buffers"][0]["uri"] = data_uri(&file.binary).into();
    serde_json::to_string_pretty(&file.json).unwrap()
}

fn describe(model: &Model) -> String {
    let frame = model.clips().first().map(|_| (0, 0.3));
    let skeleton = model.skeleton();
    let names = Vec::from_iter((0..skeleton.joint_count()).map(|joint| skeleton.name(joint)));
    let shape = (joints(model, frame), posed(model, frame));
    format!("{names:?} {shape:?} {:?} {:?}", model.materials(), model.warnings())
}

#[test]
fn the_way_a_text_is_saved_changes_nothing() {
    for (extension, text) in samples().into_iter().chain([("gltf", gltf_text())]) {
        let load = |extension: &str, save: fn(&str) -> Vec<u8>| {
            let files = [
                (&*format!("mes modèles/un été.{extension}"), &*save(&text)),
                ("mes modèles/paint.mtl", &save(MTL)),
            ];
            describe(&load_files(&files).unwrap())
        };
        let plain = load(extension, |text| text.into());
        for (number, save) in SAVERS.into_iter().enumerate() {
            assert_eq!(load(&extension.to_uppercase(), save), plain, "{extension}, saver {number}");
        }
    }
}

#[test]
fn names_may_be_in_latin_1() {
    let bytes: Vec<u8> = LEG.replace("Hips", "Hüfte").chars().map(|c| c as u8).collect();
    assert_eq!(load_files(&[("a.bvh", &bytes)]).unwrap().skeleton().name(0), "Hüfte");
    let bytes: Vec<u8> = gltf_text().chars().map(|c| c as u8).collect();
    assert_eq!(load_files(&[("a.gltf", &bytes)]).unwrap().skeleton().name(0), "Hüfte links");
}

#[test]
fn an_fbx_text_that_is_cut_or_damaged_is_refused_with_its_line() {
    let text = Fbx::character().text();
    let refusal = |text: &str| load_files(&[("a.fbx", text.as_bytes())]).unwrap_err();
    for length in (1..text.len() - 2).step_by(13) {
        assert_mentions(refusal(&text[..length]), &["a.fbx"]);
    }
    let line = text.lines().position(|line| line.contains("0,1,-3")).unwrap() + 1;
    assert_eq!(refusal(&text.replace("0,1,-3", "0,1,?3")).place(), format!("line {line}"));
    assert_mentions(refusal("<html>"), &["a.fbx", "not an FBX file"]);
    assert_mentions(refusal(""), &["a.fbx", "empty"]);
}

#[test]
fn damaged_texts_never_panic() {
    for (extension, text) in samples() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(format!("mutant.{extension}"));
        assert_some_survive(seeds(500), |seed| {
            let mut rng = Rng::with_seed(seed);
            let mut mutant = |text: &str| match seed % 4 {
                0 => damage(text.as_bytes(), &mut rng),
                _ => mutant(text, &mut rng).into_bytes(),
            };
            std::fs::write(&path, mutant(&text)).unwrap();
            std::fs::write(folder.path().join("paint.mtl"), mutant(MTL)).unwrap();
            loads_soundly(&path, seed)
        });
    }
}

/// Replaces, drops or repeats a few words.
fn mutant(text: &str, rng: &mut Rng) -> String {
    let odd = ["0", "-1", "2", "102", "1e-40", "1e8", "1e300", "nan", "4294967295", "{", "}", "é"];
    let mut words: Vec<String> = text.split_inclusive([' ', ',', '\n']).map(Into::into).collect();
    for _ in 0..rng.u32(1..4) {
        let at = rng.usize(..words.len());
        let end = words[at].chars().last().unwrap_or(' ');
        words[at] = match rng.u32(..6) {
            0 => String::new(),
            1 => rng.choice(&words).unwrap().clone(),
            _ => format!("{}{end}", rng.choice(odd).unwrap()),
        };
    }
    words.concat()
}
