//! Maps from a folder of images, which are told apart by their names.

use super::Maps;
use bunraku::{assets::Image, prelude::*};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// Every device has images of this size.
const MAX_SIDE: u32 = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Color,
    /// Green is up the image, as in OpenGL.
    Normal,
    /// Green is down the image, as in DirectX.
    FlippedNormal,
    Roughness,
    Occlusion,
    /// A map that has no use here.
    Other,
}

impl Role {
    /// The last word of the name that says a role counts: `rough_ground_diff_1k` is a colour.
    fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let mut words = name.rsplit(|letter: char| !letter.is_alphabetic());
        words.next().filter(|it| ["png", "jpg", "jpeg"].contains(it) && !name.starts_with('.'))?;
        words.find_map(|word| match word {
            "color" | "colour" | "basecolor" | "col" | "albedo" | "diffuse" | "diff" => {
                Some(Self::Color)
            }
            "normal" | "normalgl" | "nor" | "nrm" => Some(Self::Normal),
            "normaldx" | "dx" | "directx" => Some(Self::FlippedNormal),
            "roughness" | "rough" => Some(Self::Roughness),
            "ambientocclusion" | "occlusion" | "ao" => Some(Self::Occlusion),
            "displacement" | "disp" | "height" | "arm" | "metalness" | "metallic" | "spec" => {
                Some(Self::Other)
            }
            _ => None,
        })
    }
}

/// What `terrain.texture_set` has loaded.
#[derive(Default)]
pub(crate) struct TextureSet {
    folder: String,
    pub(crate) maps: Option<Arc<Maps>>,
}

impl TextureSet {
    /// Loads `folder` if it is new. A faulty one is reported once, and the maps stay as they were.
    pub(crate) fn follow(&mut self, folder: &str) -> Result<()> {
        if self.folder != folder {
            self.folder = folder.into();
            self.maps =
                if folder.is_empty() { None } else { Some(Arc::new(load(folder.as_ref())?)) };
        }
        Ok(())
    }
}

fn load(folder: &Path) -> Result<Maps> {
    let files = files_of_set(folder)?;
    let image = |role| {
        let mut paths = files.iter().filter(|path| Role::of(path) == Some(role));
        match (paths.next(), paths.next()) {
            (Some(first), Some(second)) => {
                let name = first.file_name().unwrap_or_default().display();
                Err(fault(second, &format!("it is the same kind of map as {name}; keep only one")))
            }
            (path, _) => Ok(path.map(Image::load).transpose()?),
        }
    };
    let color = image(Role::Color)?.ok_or_else(|| {
        let problem = "no PNG or JPEG here has Color, Albedo or Diffuse as a word of its name; \
            set terrain.texture_set to the folder of one set of maps";
        fault(folder, problem)
    })?;
    let size = [color.width(), color.height()];
    if size[0].max(size[1]) > MAX_SIDE {
        return Err(fault(folder, &format!("shrink its maps to {MAX_SIDE} texels a side")));
    }
    let (normal, is_flipped) = match image(Role::Normal)? {
        None => (image(Role::FlippedNormal)?, true),
        normal => (normal, false),
    };
    let (roughness, occlusion) = (image(Role::Roughness)?, image(Role::Occlusion)?);

    let linear: [f32; 256] = std::array::from_fn(|byte| decode_srgb(byte as f32 / 255.0));
    let places = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y]));
    let texels = places.map(|place| {
        let read =
            |map: &Option<Image>, plain| map.as_ref().map_or(plain, |it| at(it, place, size));
        let paint = Vec3::from(at(&color, place, size).map(|byte| linear[usize::from(byte)]));
        let [x, y, _] = read(&normal, [128; 3]);
        // Down the image is +Z.
        let z = if is_flipped { y } else { u8::MAX - y };
        let roughness = f32::from(read(&roughness, [230; 3])[0]) / 255.0;
        (paint, roughness, [x, z, read(&occlusion, [255; 3])[0]])
    });
    Ok(Maps::new(size, &texels.collect::<Vec<_>>()))
}

/// Those of `folder`, or of the one folder in it where an archive was unpacked into that.
fn files_of_set(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = |folder: &Path| {
        let entries = folder.read_dir().and_then(|it| it.map(|it| Ok(it?.path())).collect());
        let mut paths: Vec<PathBuf> = entries.map_err(|error| {
            fault(folder, &format!("{error}; set terrain.texture_set to a folder of maps"))
        })?;
        paths.sort();
        Ok(paths)
    };
    let paths = list(folder)?;
    let has_color = paths.iter().any(|path| Role::of(path) == Some(Role::Color));
    match paths.iter().filter(|path| path.is_dir()).collect::<Vec<_>>()[..] {
        [only] if !has_color => list(only),
        _ => Ok(paths),
    }
}

/// The texel of `image` at a place in a map of `size`.
fn at(image: &Image, [x, y]: [u32; 2], size: [u32; 2]) -> [u8; 3] {
    let (x, y) = (x * image.width() / size[0], y * image.height() / size[1]);
    let texel = &image.pixels()[4 * (y * image.width() + x) as usize..];
    [texel[0], texel[1], texel[2]]
}

fn decode_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}

fn fault(path: &Path, problem: &str) -> Error {
    Error::File { path: path.into(), problem: problem.into() }
}
