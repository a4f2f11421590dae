//! The real files of the asset packs.

use crate::{picture::Picture, studio::Studio};
use bunraku::{anim::Aabb, prelude::*};
use std::{
    io::Write,
    path::{Path, PathBuf},
};

/// The packs' folder. Without one, it reports the calling test as skipped.
pub(crate) fn pack_folder() -> Option<PathBuf> {
    let folder = std::env::var_os("BUNRAKU_ASSETS").filter(|folder| !folder.is_empty());
    if folder.is_none() {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        writeln!(std::io::stderr(), "skipped (needs asset pack): {test}").unwrap();
    }
    folder.map(PathBuf::from)
}

fn gltf_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(gltf_files(&path));
        } else if path.extension().is_some_and(|it| it == "gltf" || it == "glb") {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// Draws a moment of the first clip, scaled to fill the view. `None` if there is nothing to draw.
fn portrait(studio: &mut Studio, model: Model) -> Option<Picture> {
    let mut instance = ModelInstance::new(model);
    if !instance.model().clips().is_empty() {
        instance.sample("0", 0.4).unwrap();
        instance.resolve();
    }
    let bounds = Aabb::from_points(instance.posed_vertices().into_iter().flatten());
    if bounds.is_empty() {
        return None;
    }
    let scale = 2.0 / bounds.size().max_element();
    let place =
        Transform::from_translation(-bounds.center() * scale).with_scale(Vec3::splat(scale));
    let entity = studio.world().spawn((place, instance));
    let picture = studio.capture();
    studio.world().despawn(entity).unwrap();
    Some(picture)
}

#[test]
#[ignore = "slow: tools/test --full runs it"]
fn every_gltf_file_draws() {
    let Some(packs) = pack_folder() else { return };
    let files = gltf_files(&packs);
    assert!(!files.is_empty(), "{} holds no glTF file", packs.display());
    Studio::open([96, 96], |studio| {
        studio.set("sky.kind=daylight sun.intensity=3");
        studio.look(Vec3::new(1.2, 1.0, 3.2), Vec3::ZERO);
        let empty = studio.capture();
        for path in files {
            let name = path.display().to_string();
            let picture = portrait(studio, Model::load(&path).unwrap());
            let covered = picture.map(|it| it.pixels_unlike(&empty, 2));
            assert!(covered.is_none_or(|it| it > 30), "{name} covers {covered:?} pixels");
            assert_eq!(studio.headless.device().validation_messages(), 0, "{name}");
        }
    });
}
