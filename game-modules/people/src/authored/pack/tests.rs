//! Each of the pack's formats, in a pack that is small enough to be written out.

use super::{BASE_VERTICES, Item, Rig, Text, targets::Target};
use crate::authored::{
    face::{FaceLibrary, UNITS},
    geometry::Rows,
};
use bunraku::{Random, Result, assets::write_file, math::Vec3};
use std::{panic::AssertUnwindSafe, path::Path};
use tempfile::TempDir;

const RIG: &str = r#"{"bones": {
    "head": {"head": "a", "tail": "b", "parent": null, "rotation_plane": "p"},
    "jaw": {"head": "b", "tail": "c", "parent": "head", "rotation_plane": "p"}},
    "joints": {"a": [0, 1], "b": [2], "c": [3, 4]},
    "planes": {"p": ["a", "b", "c"]}}
"#;
const FIT: &str = "# A comment\nx_scale 1 2 0.5\nvertexboneweights_file hat.mhw\nverts 0\n7\n8\n\
    1 2 3 0.5 0.25 0.25 0 0.1 0\n9\ndelete_verts\n4 - 6 11\n";
const MESH: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 1\ng hat\nf 1/1 2/1 3/1 4/1\n";
const WEIGHTS: &str =
    r#"{"weights": {"head": [[0, 1], [1, 0.5]], "jaw": [[1, 1.5], [2, 1], [3, 1]]}}"#;
const MOTION: &str = "HIERARCHY\nROOT jaw\n{\nOFFSET 0 0 0\nCHANNELS 1 Xrotation\n}\n\
    MOTION\nFrames: 2\nFrame Time: 1\n0\n30\n";

fn files() -> [(&'static str, String); 8] {
    let units = Vec::from_iter(UNITS.split(' '));
    [
        ("a.mhskel", RIG.into()),
        ("hat.mhclo", FIT.into()),
        ("hat.obj", MESH.into()),
        ("hat.mhw", WEIGHTS.into()),
        ("targets/macrodetails/a.target", "3 0 10 0\n19157 -.5 0 2\n".into()),
        ("poseunits/face-poseunits.json", format!("{{\"framemapping\": {units:?}}}")),
        ("poseunits/face-poseunits.bvh", MOTION.into()),
        ("expressions/Agape.MHPOSE", r#"{"unit_poses": {"JawDrop": 0.5}}"#.into()),
    ]
}

fn written(save: impl Fn(&str) -> Vec<u8>) -> TempDir {
    let folder = tempfile::Builder::new().prefix("mes données ").tempdir().unwrap();
    for (name, text) in files() {
        write_file(&folder.path().join(name), &save(&text)).unwrap();
    }
    folder
}

#[derive(Debug, PartialEq)]
struct Contents {
    points: Vec<Vec3>,
    weights: Vec<Vec<(u32, f32)>>,
    hidden: Vec<usize>,
    has_expression: bool,
}

/// Reads every file, and uses every index that it gives.
fn read(folder: &Path) -> Result<Contents> {
    let mut shape = Vec::from_iter((0..BASE_VERTICES).map(|vertex| Vec3::X * vertex as f32));
    let mut base_weights = Rows::default();
    (0..BASE_VERTICES).for_each(|_| base_weights.push([(0, 1.0)]));
    let rig = Rig::read(&Text::read(folder.join("a.mhskel"))?)?;
    let Item { cage, hides } = Item::read(folder, "hat", &rig, &base_weights)?;
    Target::read(folder, "a")?.add_to(&mut shape, 1.0);
    let faces = FaceLibrary::read(folder, &rig, 0)?;
    faces.bind(&rig, &shape);
    assert_eq!(rig.skeleton(&shape, Vec3::ZERO).1.len(), rig.bones.len());
    let points = cage.fitting.fit(&shape);
    assert!(points.iter().chain(&cage.quads.normals(&points)).all(|it| it.is_finite()));
    Ok(Contents {
        points,
        weights: cage.weights.rows().map(<[_]>::to_vec).collect(),
        hidden: (0..BASE_VERTICES).filter(|&vertex| hides[vertex]).collect(),
        has_expression: faces.expressions.contains_key("Agape"),
    })
}

#[test]
fn the_way_a_pack_is_saved_changes_nothing() {
    let plain = read(written(|text| text.into()).path()).unwrap();
    assert!(plain.points[2].abs_diff_eq(Vec3::new(1.75, 0.35, 0.0), 1e-5), "{plain:?}");
    assert_eq!(plain.weights[1], [(0, 0.25), (1, 0.75)]);
    assert_eq!(plain.hidden, [4, 5, 6, 11]);
    assert!(plain.has_expression);
    let savers: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n\r\n").into(),
        |text| text.replace(' ', "\t").into(),
        |text| text.replace("A comment", "Été").chars().map(|letter| letter as u8).collect(),
    ];
    for save in savers {
        assert_eq!(read(written(save).path()).unwrap(), plain);
    }
}

#[test]
fn a_pointer_and_what_is_too_large_are_named() {
    let bones: String = (0..1023)
        .map(|it| format!(r#""{it}": {{"head": "a", "tail": "b", "rotation_plane": "p"}}, "#))
        .collect();
    for (text, words) in [
        ("version https://git-lfs.github.com/spec/v1\n".to_owned(), "Git LFS pointer"),
        (" ".repeat((16 << 20) + 1), "limit of 16777216"),
        (RIG.replace("\"jaw\":", &(bones + "\"jaw\":")), "1025 bones"),
        (RIG.replace("[2]", &format!("{:?}", [2; 257])), "\"b\" is no list"),
    ] {
        let folder = written(|text| text.into());
        write_file(&folder.path().join("a.mhskel"), text.as_bytes()).unwrap();
        let error = read(folder.path()).unwrap_err().to_string();
        assert!(error.contains("a.mhskel") && error.contains(words), "{error}");
    }
}

/// `BUNRAKU_MUTATIONS=N` makes it N times as long.
#[test]
fn a_damaged_pack_is_read_or_refused_with_a_file_of_its_own() {
    let times: u64 = std::env::var("BUNRAKU_MUTATIONS").map_or(1, |times| times.parse().unwrap());
    for (name, text) in files() {
        let folder = written(|text| text.into());
        let (folder, place) = (folder.path(), folder.path().display().to_string());
        let is_refused = |&seed: &u64| {
            let mutant = mutant(&text, &mut Random::new(seed));
            write_file(&folder.join(name), mutant.as_bytes()).unwrap();
            let outcome = std::panic::catch_unwind(AssertUnwindSafe(|| read(folder)));
            let outcome = outcome.unwrap_or_else(|_| panic!("{name} panicked: {mutant}"));
            outcome
                .inspect_err(|error| assert!(error.to_string().contains(&place), "{error}"))
                .is_err()
        };
        assert!((0..25 * times).filter(is_refused).count() > 0, "{name}");
    }
}

/// Replaces a word or two with odd ones, or with others of the text.
fn mutant(text: &str, random: &mut Random) -> String {
    let odd = ["", "0", "-", "-1", "5", "99", "19157", "19158", "4294967295", "1e-40", "nan", "é"];
    let is_between = |letter: char| !letter.is_alphanumeric() && !"._-".contains(letter);
    let mut text = text.to_owned();
    for _ in 0..=random.below(2) {
        let words = Vec::from_iter(text.split(is_between).filter(|word| !word.is_empty()));
        let old = words[random.below(words.len())];
        let choices = if random.below(3) == 0 { &words[..] } else { &odd[..] };
        let new = choices[random.below(choices.len())];
        let start = old.as_ptr().addr() - text.as_ptr().addr();
        text = [&text[..start], new, &text[start + old.len()..]].concat();
    }
    text
}
