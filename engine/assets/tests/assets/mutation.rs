//! A damaged file is refused, or gives a sound model. It never panics or hangs.

use crate::accessors::compressed_triangle;
use crate::brute_force::assert_well_formed;
use crate::gltf_file::Gltf;
use crate::posing::posed;
use bunraku_assets::Model;
use fastrand::Rng;
use serde_json::{Value, json};

const ROUNDS: u64 = 3000;

#[test]
fn damaged_files_never_panic() {
    let originals =
        [Gltf::character(), compressed_triangle("EXT_meshopt_compression", "TRIANGLES")];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mutant.glb");
    let mut loaded = 0;
    for seed in 0..ROUNDS {
        let mut rng = Rng::with_seed(seed);
        std::fs::write(&path, mutant(originals[usize::from(seed % 4 == 0)].clone(), &mut rng))
            .unwrap();
        let outcome = std::panic::catch_unwind(|| Model::load(&path).map(|model| exercise(&model)));
        match outcome.unwrap_or_else(|_| panic!("seed {seed} panicked")) {
            Ok(()) => loaded += 1,
            Err(error) => assert_eq!(error.file(), Some(path.as_path()), "seed {seed}"),
        }
    }
    assert!((ROUNDS / 10..ROUNDS * 9 / 10).contains(&loaded), "{loaded} mutants loaded");
}

fn exercise(model: &Model) {
    model.meshes().iter().for_each(assert_well_formed);
    posed(model, model.clips().first().map(|_| (0, 0.5)));
}

fn mutant(mut file: Gltf, rng: &mut Rng) -> Vec<u8> {
    for _ in 0..rng.u32(1..4) {
        if rng.bool() {
            change_a_value(&mut file.json, rng);
        } else {
            let numbers = [
                0.0,
                -1.0,
                1e-30,
                1e-42,
                1e8,
                1e20,
                f32::MAX,
                f32::NAN,
                f32::from_bits(rng.u32(..)),
            ];
            let at = rng.usize(..file.binary.len() / 4) * 4;
            file.binary[at..at + 4].copy_from_slice(&rng.choice(numbers).unwrap().to_le_bytes());
        }
    }
    let mut bytes = file.glb();
    if rng.u32(..8) == 0 {
        let at = rng.usize(..bytes.len()) >> rng.u32(..8);
        bytes[at] = rng.u8(..);
    }
    bytes
}

fn change_a_value(value: &mut Value, rng: &mut Rng) {
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    match rng.choice(children) {
        Some(child) if rng.u32(..16) > 0 => change_a_value(child, rng),
        _ if rng.bool() => *value = rng.u32(..12).into(),
        _ => {
            let odd = json!([
                null,
                -1,
                0.5,
                1e30,
                5121,
                5126,
                65535,
                4_294_967_295_u32,
                u64::MAX,
                "",
                "VEC4",
                [],
                {}
            ]);
            *value = rng.choice(odd.as_array().unwrap()).unwrap().clone();
        }
    }
}
