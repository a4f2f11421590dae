//! `[models.NAME]`: a file, a built-in model or a shape, which objects and crowds share.

use crate::{
    source::{Source, unknown},
    values::{Amount, Color, Exactly, Positive, Share, Size, or},
};
use bunraku::{Assets, Loading, prelude::*};
use bunraku_characters::Solid;
use bunraku_figure::Prop;
use serde::Deserialize;
use std::{collections::BTreeMap, sync::Arc};
use toml::Spanned;

pub(crate) type Models<'a> = BTreeMap<&'a str, Arc<Model>>;

const BODIES: [&str; 3] = ["figure", "samurai", "mount"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ModelEntry {
    file: Option<String>,
    built_in: Option<String>,
    plane: Option<Positive>,
    cuboid: Option<Size>,
    sphere: Option<Positive>,
    cylinder: Option<Exactly<Positive, 2>>,
    props: Vec<String>,
    clips_from: Option<String>,
    color: Option<Color>,
    roughness: Option<Share>,
    metallic: Option<Share>,
    emissive: Option<Exactly<Amount, 3>>,
}

/// The files are read side by side.
pub(crate) fn load_all<'a>(
    source: &Source,
    entries: &'a BTreeMap<Spanned<String>, ModelEntry>,
    assets: &Assets,
) -> Result<Models<'a>> {
    let start = |path: &Option<String>| Some(assets.load_model(source.locate(path.as_ref()?)));
    let loads: Vec<_> = entries.values().map(|it| [&it.file, &it.clips_from].map(start)).collect();
    let mut models = Models::new();
    for ((name, entry), loads) in entries.iter().zip(loads) {
        let model = entry.finish(name.get_ref(), loads);
        models.insert(name.get_ref(), model.map_err(|error| source.error(name, error))?);
    }
    Ok(models)
}

impl ModelEntry {
    pub(crate) fn check(&self) -> Result<(), String> {
        let shapes = [
            self.plane.is_some(),
            self.cuboid.is_some(),
            self.sphere.is_some(),
            self.cylinder.is_some(),
        ];
        let kinds = shapes.into_iter().chain([self.file.is_some(), self.built_in.is_some()]);
        if kinds.filter(|is_given| *is_given).count() != 1 {
            let kinds = "file, built_in, plane, cuboid, sphere and cylinder";
            return Err(format!("give this model exactly one of {kinds}"));
        }
        let has_finish = self.roughness.or(self.metallic).is_some();
        if (has_finish || self.color.is_some() || self.emissive.is_some())
            && !shapes.contains(&true)
        {
            let keys = "color, roughness, metallic and emissive";
            return Err(format!("this model has its own materials; leave out {keys}"));
        }
        if !self.props.is_empty() && !matches!(self.built_in.as_deref(), Some("figure" | "samurai"))
        {
            let repair = "make the prop an object with a `parent` and a `joint`";
            return Err(format!("only the built-in figure and samurai take props; {repair}"));
        }
        let known: Vec<_> = BODIES.into_iter().chain(prop_names()).collect();
        match self.built_in.as_deref() {
            Some(name) if !known.contains(&name) => Err(unknown("built-in model", name, &known)),
            _ => self.props.iter().try_for_each(|name| prop(name).map(drop)),
        }
    }

    fn finish(&self, name: &str, [file, clips]: [Option<Loading<Model>>; 2]) -> Result<Arc<Model>> {
        let model = match (file, &self.built_in) {
            (Some(file), _) => file.wait()?,
            (None, Some(built_in)) => Arc::new(self.make(built_in)?),
            (None, None) => Arc::new(Model::from_mesh(name, self.mesh().build()?, self.material())),
        };
        let Some(clips) = clips else { return Ok(model) };
        Ok(Arc::new(Arc::unwrap_or_clone(model).with_clips_from(&*clips.wait()?)?))
    }

    fn make(&self, built_in: &str) -> Result<Model> {
        let props = self.props.iter().map(|name| prop(name));
        let props = props.collect::<Result<Vec<_>, _>>().map_err(Error::other)?;
        Ok(match built_in {
            "figure" => bunraku_figure::model_with(&props)?,
            "samurai" => bunraku_figure::samurai_with(&props)?,
            "mount" => bunraku_figure::mount()?,
            name => prop(name).map_err(Error::other)?.model()?,
        })
    }

    /// Every shape has its middle at the origin.
    fn mesh(&self) -> MeshData {
        match (self.plane, self.sphere, self.cylinder) {
            (Some(size), ..) => MeshData::plane(size.0),
            (_, Some(radius), _) => MeshData::sphere(radius.0),
            (.., Some(Exactly([radius, height]))) => {
                Solid::cylinder(radius.0, height.0).at(Vec3::NEG_Y * height.0 / 2.0).mesh()
            }
            _ => MeshData::cuboid(or(self.cuboid, Vec3::ONE)),
        }
    }

    fn material(&self) -> Material {
        Material::colored(or(self.color, Vec3::splat(0.5)))
            .with_roughness(or(self.roughness, 0.9))
            .with_metallic(or(self.metallic, 0.0))
            .with_emissive(or(self.emissive, Vec3::ZERO))
    }
}

fn prop_names() -> impl Iterator<Item = &'static str> {
    Prop::ALL.iter().map(|prop| prop.name())
}

fn prop(name: &str) -> Result<Prop, String> {
    let found = Prop::ALL.iter().find(|prop| prop.name() == name);
    found.copied().ok_or_else(|| unknown("prop", name, &prop_names().collect::<Vec<_>>()))
}
