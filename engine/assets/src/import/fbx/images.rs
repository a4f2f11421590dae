//! The images of textures: embedded, or files near the model.

use super::Log;
use crate::error::{AssetError, AssetErrorKind, Result};
use crate::files::read_file;
use crate::import::locate::{identity, is_url, locate, never_fetched};
use crate::{Image, limits, picture};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use ufbx::{Scene, Texture};

pub(super) struct Images<'a> {
    scene: &'a Scene,
    folders: Vec<PathBuf>,
    read: HashMap<Origin, Option<Arc<Image>>>,
    /// By the addresses of its sources, which `read` keeps alive.
    combined: HashMap<([Option<usize>; 2], Mix), Arc<Image>>,
    /// Of all images so far.
    stored_bytes: usize,
    texels: usize,
    pub(super) placeholder: Arc<Image>,
}

/// How two maps become one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mix {
    /// A colour, and an opacity: its alpha or, if it has none, its brightness.
    Opacity,
    RoughnessAndMetal,
    GlossAndMetal,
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
        let (read, combined) = (HashMap::new(), HashMap::new());
        let placeholder = Arc::new(Image::placeholder());
        Self { scene, folders, read, combined, stored_bytes: 0, texels: 0, placeholder }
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
        let key = match &origin {
            Origin::File(path) => Origin::File(identity(path)),
            other => other.clone(),
        };
        if let Some(known) = self.read.get(&key) {
            return Ok(known.clone());
        }
        if let Origin::File(path) = &origin {
            log.files.push(path.clone());
        }
        let place = format!("texture \"{written}\"");
        let image = match self.fetch(&origin, embedded) {
            Ok(image) => Some(Arc::new(image)),
            Err(e) if e.allows_placeholder() => {
                log.warn(place, format!("{e} (a placeholder stands in)"));
                None
            }
            Err(error) => return Err(error.at(place)),
        };
        Ok(self.read.entry(key).or_insert(image).clone())
    }

    /// Makes each texel from those at the same place in two images, at the size of the larger one.
    /// An absent image is white.
    pub(super) fn combine(&mut self, images: [Option<&Image>; 2], mix: Mix) -> Result<Arc<Image>> {
        let key = (images.map(|image| Some(std::ptr::from_ref(image?).addr())), mix);
        if let Some(known) = self.combined.get(&key) {
            return Ok(known.clone());
        }
        let sizes = images.iter().flatten().map(|image| (image.width(), image.height()));
        let (width, height) = sizes.max_by_key(|(width, height)| width * height).unwrap_or((1, 1));
        self.admit(width as usize * height as usize, 0)?;
        let opacity = if mix == Mix::Opacity && images[1].is_some_and(is_opaque) { 0 } else { 3 };
        let mixed = |[[red, green, blue, _], other]: [[u8; 4]; 2]| match mix {
            Mix::Opacity => [red, green, blue, other[opacity]],
            Mix::RoughnessAndMetal => [0, green, other[2], u8::MAX],
            Mix::GlossAndMetal => [0, !green, other[2], u8::MAX],
        };
        let texel = |image: Option<&Image>, x: u32, y: u32| {
            image.map_or([u8::MAX; 4], |image| {
                let (x, y) = (x * image.width() / width, y * image.height() / height);
                texels(image)[(y * image.width() + x) as usize]
            })
        };
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let pixels = places.flat_map(|(x, y)| mixed(images.map(|image| texel(image, x, y))));
        let image = Arc::new(Image::new(width, height, pixels.collect())?);
        Ok(self.combined.entry(key).or_insert(image).clone())
    }

    fn fetch(&mut self, origin: &Origin, embedded: &[u8]) -> Result<Image> {
        match origin {
            Origin::Embedded(_) => self.decode(embedded),
            Origin::File(path) => self
                .decode(&read_file(path, limits::FILE_BYTES)?)
                .map_err(|error| error.in_file(path)),
            Origin::Missing(written) if is_url(written) => Err(never_fetched("it")),
            Origin::Missing(_) => {
                let repair = "put it beside the model, or in a folder there named textures";
                Err(AssetError::new(AssetErrorKind::File, "no such file", repair))
            }
        }
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Image> {
        self.admit(picture::texels(bytes)?, bytes.len())?;
        Image::decode(bytes)
    }

    fn admit(&mut self, texels: usize, stored_bytes: usize) -> Result<()> {
        self.texels += texels;
        self.stored_bytes += stored_bytes;
        limits::check_texels(self.texels, self.stored_bytes)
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

pub(super) fn is_opaque(image: &Image) -> bool {
    texels(image).iter().all(|texel| texel[3] == u8::MAX)
}

pub(super) fn is_grey(image: &Image) -> bool {
    texels(image).iter().all(|&[red, green, blue, _]| red == green && green == blue)
}

fn texels(image: &Image) -> &[[u8; 4]] {
    image.pixels().as_chunks().0
}
