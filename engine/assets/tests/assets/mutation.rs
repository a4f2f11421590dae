//! A damaged file is refused, or gives a sound model. It never panics or hangs.

use crate::accessors::compressed_triangle;
use crate::brute_force::assert_well_formed;
use crate::encoded::{KTX2_ETC1S, KTX2_UASTC, WEBP_LOSSLESS, WEBP_LOSSY, bytes};
use crate::extensions::{draco_grid, instanced, lit};
use crate::gltf_file::{Gltf, png};
use crate::posing::posed;
use bunraku_assets::{HdrImage, Image, Model};
use fastrand::Rng;
use serde_json::{Value, json};
use std::ops::Range;
use std::path::Path;

/// `BUNRAKU_MUTATIONS=N` makes every such test N times as long.
pub(crate) fn seeds(usual: u64) -> Range<u64> {
    0..usual * std::env::var("BUNRAKU_MUTATIONS").map_or(1, |times| times.parse().unwrap())
}

/// Fails unless some of the mutants load and some do not, since else they test little.
#[track_caller]
pub(crate) fn assert_some_survive(seeds: Range<u64>, survives: impl Fn(u64) -> bool) {
    let (rounds, loaded) = (seeds.end, seeds.filter(|&seed| survives(seed)).count() as u64);
    assert!((rounds / 50..rounds * 9 / 10).contains(&loaded), "{loaded} of {rounds} loaded");
}

/// Whether the file loads. It must give a sound model, or an error that names it.
pub(crate) fn loads_soundly(path: &Path, seed: u64) -> bool {
    let outcome = std::panic::catch_unwind(|| Model::load(path).map(|model| exercise(&model)));
    let outcome = outcome.unwrap_or_else(|_| panic!("{path:?}, seed {seed} panicked"));
    let Err(error) = outcome else { return true };
    assert!(!error.problem().contains("panicked"), "seed {seed}: {error}");
    assert_eq!(error.file(), Some(path), "seed {seed}");
    false
}

/// Changes, drops or repeats a few bytes.
pub(crate) fn damage(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..rng.u32(1..4) {
        let at = rng.usize(..bytes.len());
        let end = bytes.len().min(at + rng.usize(1..9));
        match rng.u32(..8) {
            0 => drop(bytes.drain(at..end)),
            1 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            2 => bytes[at..end].fill(u8::MAX),
            3 | 4 => bytes[at] ^= 1 << rng.u32(..8),
            _ => bytes[at] = rng.u8(..),
        }
    }
    bytes
}

#[test]
fn damaged_files_never_panic() {
    let spot = json!({"type": "spot", "range": 5, "intensity": 9, "spot": {"outerConeAngle": 1}});
    let originals = [
        Gltf::character(),
        Gltf::character(),
        Gltf::character(),
        compressed_triangle("EXT_meshopt_compression", "TRIANGLES"),
        draco_grid(),
        instanced(),
        lit(json!([spot])),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mutant.glb");
    assert_some_survive(seeds(1000), |seed| {
        let original = originals[seed as usize % originals.len()].clone();
        std::fs::write(&path, mutant(original, &mut Rng::with_seed(seed))).unwrap();
        loads_soundly(&path, seed)
    });
}

#[test]
fn damaged_images_never_panic() {
    let sky = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x40\0\x83\0\0\x80\x80";
    let encoded = |format| {
        let mut file = std::io::Cursor::new(Vec::new());
        let image = image::RgbImage::from_fn(9, 9, |x, y| [x as u8 * 28, y as u8 * 28, 0].into());
        image.write_to(&mut file, format).unwrap();
        file.into_inner()
    };
    let [jpeg, gif] = [image::ImageFormat::Jpeg, image::ImageFormat::Gif].map(encoded);
    let mut originals = vec![png([9; 4]), jpeg, gif, sky.to_vec()];
    originals.extend([WEBP_LOSSLESS, WEBP_LOSSY, KTX2_ETC1S, KTX2_UASTC].map(bytes));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mutant.png");
    assert_some_survive(seeds(400), |seed| {
        let original = &originals[seed as usize % originals.len()];
        std::fs::write(&path, damage(original, &mut Rng::with_seed(seed))).unwrap();
        let outcome = match original == sky {
            true => HdrImage::load(&path).map(drop),
            false => Image::load(&path).map(drop),
        };
        let Err(error) = outcome else { return true };
        assert!(!error.problem().contains("panicked"), "seed {seed}: {error}");
        assert_eq!(error.file(), Some(&*path), "seed {seed}");
        false
    });
}

fn exercise(model: &Model) {
    model.meshes().iter().for_each(assert_well_formed);
    posed(model, model.clips().first().map(|_| (0, 0.5)));
}

fn mutant(mut file: Gltf, rng: &mut Rng) -> Vec<u8> {
    for _ in 0..rng.u32(1..4) {
        if rng.bool() {
            change_a_value(&mut file.json, rng);
        } else if rng.bool() {
            let at = rng.usize(..file.binary.len());
            file.binary[at] = rng.u8(..);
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
