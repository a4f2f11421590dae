//! The images of textures: embedded, or files near the model.

use super::Log;
use crate::Image;
use crate::error::{AssetError, AssetErrorKind, Result};
use crate::import::locate::locate;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use ufbx::{Scene, Texture};

pub(super) struct Images<'a> {
    scene: &'a Scene,
    folders: Vec<PathBuf>,
    read: HashMap<Origin, Option<Arc<Image>>>,
    pub(super) placeholder: Arc<Image>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    /// By the address of the bytes, which textures of one file share.
    Embedded(usize),
    File(PathBuf),
    Missing(String),
}

impl<'a> Images<'a> {
    pub(super) fn new(scene: &'a Scene, folders: Vec<PathBuf>) -> Self {
        Self { scene, folders, read: HashMap::new(), placeholder: Arc::new(Image::placeholder()) }
    }

    /// `None`, with a warning, for an image that is missing or in an unknown format.
    pub(super) fn get(&mut self, texture: &Texture, log: &mut Log) -> Result<Option<Arc<Image>>> {
        let file = self.scene.texture_files.get(texture.file_index as usize);
        let embedded: &[u8] = match file {
            Some(file) if texture.content.is_empty() => &file.content,
            _ => &texture.content,
        };
        let paths = written_paths(texture);
        let written = paths.first().copied().unwrap_or_default();
        let origin = match embedded {
            [] => (paths.into_iter().find_map(|path| locate(path, &self.folders)))
                .map_or_else(|| Origin::Missing(written.to_owned()), Origin::File),
            _ => Origin::Embedded(embedded.as_ptr().addr()),
        };
        if let Some(known) = self.read.get(&origin) {
            return Ok(known.clone());
        }
        if let Origin::File(path) = &origin {
            log.files.push(path.clone());
        }
        let place = format!("texture \"{written}\"");
        let image = match origin.decode(embedded) {
            Ok(image) => Some(Arc::new(image)),
            Err(e) if matches!(e.kind(), AssetErrorKind::File | AssetErrorKind::Unsupported) => {
                log.warn(place, format!("{e} (a placeholder stands in)"));
                None
            }
            Err(error) => return Err(error.at(place)),
        };
        Ok(self.read.entry(origin).or_insert(image).clone())
    }
}

/// The likeliest first.
fn written_paths(texture: &Texture) -> Vec<&str> {
    // After an MTL option, the parser keeps only the last word of a name that has spaces.
    let arguments = texture.element.props.find_prop("obj|args").map_or("", |it| &it.value_str);
    let is_option = |word: &str| word.starts_with('-') || word.parse::<f64>().is_ok();
    let mut name = arguments.trim();
    while let Some((word, rest)) = name.split_once([' ', '\t']) {
        if !(is_option(word) || ["on", "off"].contains(&word)) {
            break;
        }
        name = rest.trim_start();
    }
    let name = if arguments.starts_with('-') { name } else { "" };
    let paths = [name, &texture.relative_filename, &texture.absolute_filename];
    paths.into_iter().filter(|path| !path.is_empty()).collect()
}

impl Origin {
    fn decode(&self, embedded: &[u8]) -> Result<Image> {
        match self {
            Self::Embedded(_) => Image::decode(embedded),
            Self::File(path) => Image::load(path),
            Self::Missing(_) => {
                let repair = "put it beside the model, or in a folder there named textures";
                Err(AssetError::new(AssetErrorKind::File, "no such file", repair))
            }
        }
    }
}

pub(super) fn is_opaque(image: &Image) -> bool {
    texels(image).iter().all(|texel| texel[3] == u8::MAX)
}

pub(super) fn is_grey(image: &Image) -> bool {
    texels(image).iter().all(|&[red, green, blue, _]| red == green && green == blue)
}

/// Makes each texel from those at the same place in two images, at the size of the larger one.
/// An absent image is white.
pub(super) fn combine(
    images: [Option<&Image>; 2],
    mix: impl Fn([u8; 4], [u8; 4]) -> [u8; 4],
) -> Result<Image> {
    let sizes = images.iter().flatten().map(|image| (image.width(), image.height()));
    let (width, height) = sizes.max_by_key(|(width, height)| width * height).unwrap_or((1, 1));
    let texel = |image: Option<&Image>, x: u32, y: u32| {
        image.map_or([u8::MAX; 4], |image| {
            let (x, y) = (x * image.width() / width, y * image.height() / height);
            texels(image)[(y * image.width() + x) as usize]
        })
    };
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let pixels = places.flat_map(|(x, y)| mix(texel(images[0], x, y), texel(images[1], x, y)));
    Image::new(width, height, pixels.collect())
}

fn texels(image: &Image) -> &[[u8; 4]] {
    image.pixels().as_chunks().0
}
