//! The TOML form of an effect.

use super::{
    Look,
    check::Fault,
    layer::{Between, Recipe},
};
use bunraku::{VersionedFile, assets::Image, prelude::*};
use serde::{Deserialize, Deserializer, de};
use std::{path::Path, sync::Arc};
use toml::Spanned;

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    layer: Vec<Spanned<Recipe>>,
}

pub(super) fn read(path: &Path) -> Result<Vec<Recipe>> {
    let file = VersionedFile::load(path, VERSION)?;
    let layers = file.parse::<Contents>()?.layer;
    if layers.is_empty() {
        return Err(file.error_at(0, "there are no layers; add a `[[layer]]`"));
    }
    let finish = |layer: Spanned<Recipe>| {
        let (start, mut layer) = (layer.span().start, layer.into_inner());
        let checked = load_image(&mut layer, path).and_then(|()| layer.check());
        checked.map(|()| layer).map_err(|(key, problem)| {
            file.error_at(offset_of(key, file.text(), start), format!("{key}: {problem}"))
        })
    };
    layers.into_iter().map(finish).collect()
}

fn load_image(layer: &mut Recipe, file: &Path) -> Result<(), Fault> {
    let Some(name) = layer.image.take() else { return Ok(()) };
    if !matches!(layer.look, Look::Glow) {
        return Err(("image", "the layer has a look too; keep one of the two".to_owned()));
    }
    let path = file.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"));
    let image = Image::load(path).map_err(|error| ("image", error.to_string()))?;
    layer.look = Look::Image(Arc::new(image));
    Ok(())
}

/// The line that sets `key` in the table that starts at `start`, or else that start.
fn offset_of(key: &str, text: &str, start: usize) -> usize {
    let lines = text[start..].match_indices('\n').map(|(at, _)| start + at + 1);
    let mut own = lines.take_while(|at| !text[*at..].trim_start().starts_with("[[layer"));
    let sets_key = |at: &usize| {
        let rest = text[*at..].trim_start_matches([' ', '\t']).strip_prefix(key);
        rest.is_some_and(|rest| rest.trim_start().starts_with('='))
    };
    own.find(sets_key).unwrap_or(start)
}

/// TOML's own reader of arrays would drop what is too many.
fn exactly<const N: usize, E: de::Error>(numbers: Vec<f32>) -> Result<[f32; N], E> {
    let wrong = |given: Vec<f32>| E::custom(format!("give {N} numbers in place of {given:?}"));
    numbers.try_into().map_err(wrong)
}

pub(super) fn numbers<'a, D: Deserializer<'a>, const N: usize>(
    from: D,
) -> Result<[f32; N], D::Error> {
    exactly(Vec::deserialize(from)?)
}

pub(super) fn vector<'a, D: Deserializer<'a>>(from: D) -> Result<Vec3, D::Error> {
    numbers(from).map(Vec3::from_array)
}

pub(super) fn rows<'a, D: Deserializer<'a>, const N: usize>(
    from: D,
) -> Result<Vec<[f32; N]>, D::Error> {
    Vec::<Vec<f32>>::deserialize(from)?.into_iter().map(exactly).collect()
}

impl<'a> Deserialize<'a> for Between {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "give a number, or the least and the most as in [1, 2]")]
        enum Written {
            One(f32),
            Two(Vec<f32>),
        }

        match Written::deserialize(from)? {
            Written::One(value) => Ok(Self(value, value)),
            Written::Two(values) => exactly(values).map(|[least, most]| Self(least, most)),
        }
    }
}
