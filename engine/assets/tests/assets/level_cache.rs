//! The cache of levels is chosen by the environment, so each load is in a process of its own.

use crate::levels::sheet;
use bunraku_anim::{MorphDelta, MorphTarget};
use bunraku_assets::{Image, Material, Model, TextureMap};
use glam::{Vec3, Vec4};
use std::{env, fs, path::Path, process::Command, sync::Arc, time::SystemTime};

const IN_CHILD: &str = "LEVEL_CACHE_TEST_CHILD";

/// Each model differs from the first in one thing that levels depend on.
fn print_models() {
    for change in 0..6 {
        let mut data = sheet(11);
        data.uvs = data.positions.iter().map(|p| p.truncate().powf(3.0)).collect();
        data.positions.iter_mut().for_each(|p| p.z = 0.02 * (p.x * 9.0).sin() * (p.y * 5.0).cos());
        let mut material = Material::default().with_roughness(0.1);
        let map = |step: usize| {
            let pixels = (0..256).map(|at| [0, 255][at / step % 2]).collect();
            Some(TextureMap::new(Arc::new(Image::new(8, 8, pixels).unwrap())))
        };
        material.base_color_map = map(256);
        match change {
            0 => {}
            1 => data.positions[50].z += 0.2,
            2 => data.colors = (0..144).map(|at| Vec4::splat((at % 5) as f32 / 4.0)).collect(),
            3 => material.base_color_map = map(4),
            4 => material.roughness = 1.0,
            _ => {
                let (normal, tangent) = (Vec3::ZERO, Vec3::ZERO);
                let deltas = vec![MorphDelta { vertex: 50, position: Vec3::Z, normal, tangent }];
                data.morph_targets.push(MorphTarget { name: "bump".into(), deltas });
            }
        }
        let model = Model::from_mesh("sheet", data.build().unwrap(), material);
        let mesh = &model.meshes()[0];
        println!("\nmodel {:?}", (mesh.levels(), mesh.indices(), mesh.positions(), mesh.uvs()));
    }
}

fn models_with_cache(cache: &Path) -> Vec<String> {
    let output = Command::new(env::current_exe().unwrap())
        .args(["level_cache::", "--nocapture"])
        .envs([(IN_CHILD, Path::new("1")), ("BUNRAKU_LEVEL_CACHE", cache)])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().filter(|line| line.starts_with("model ")).map(Into::into).collect()
}

#[test]
fn levels_are_the_same_from_a_cold_warm_damaged_or_blocked_cache() {
    if env::var_os(IN_CHILD).is_some() {
        return print_models();
    }
    let expected = models_with_cache(Path::new("off"));
    assert_eq!(expected.len(), 6);
    assert!(expected[1..].iter().all(|model| *model != expected[0]) && !Path::new("off").exists());

    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path();
    assert!(models_with_cache(cache) == expected, "cold");
    let files: Vec<_> = cache.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    let open = |file| fs::File::options().write(true).open(file).unwrap();
    files.iter().for_each(|file| open(file).set_modified(SystemTime::UNIX_EPOCH).unwrap());
    let is_old =
        |file| open(file).metadata().unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH;
    assert!(models_with_cache(cache) == expected, "warm");
    assert!(files.len() >= 6 && files.iter().all(is_old), "nothing is built again");

    // What overflows the cache goes first, but never a file of somebody else's.
    let (huge, other) = (cache.join("0.bunraku-levels"), cache.join("notes.txt"));
    for file in [&huge, &other] {
        fs::File::create(file).unwrap().set_len(300 << 20).unwrap();
        open(file).set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    let (first, mut random) = (fs::read(&files[0]).unwrap(), fastrand::Rng::with_seed(1));
    for (index, file) in files.iter().enumerate() {
        let mut bytes = fs::read(file).unwrap();
        let at = random.usize(..bytes.len());
        match index % 3 {
            0 => bytes[at] ^= 1,
            1 => bytes.truncate(at),
            _ => bytes.clone_from(&first),
        }
        fs::write(file, bytes).unwrap();
    }
    assert!(models_with_cache(cache) == expected, "damaged");
    assert!(!huge.exists() && other.exists());
    assert!(models_with_cache(&other) == expected, "a file in the folder's place");
}
