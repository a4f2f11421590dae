//! The typed tree of all that can be tuned.

mod engine;
mod field;
mod kept;
mod listing;
mod preset;

pub use field::Field;
pub use listing::{Setting, SettingEffect, SettingKind};

use crate::{Error, Result, error::suggestion};
use std::{
    any::{Any, TypeId},
    collections::BTreeMap,
    path::PathBuf,
};

/// A struct of settings, whose keys are `NAME.field`.
///
/// ```
/// use bunraku::prelude::*;
///
/// #[derive(Default)]
/// struct Wind {
///     speed: f32,
/// }
///
/// impl Section for Wind {
///     const NAME: &str = "wind";
///
///     fn fields(&mut self) -> Vec<Field<'_>> {
///         vec![Field::number("speed", &mut self.speed, 0.0..=40.0).unit("m/s")]
///     }
/// }
///
/// let mut app = App::new();
/// app.add_settings::<Wind>()?;
/// app.context.settings.set("wind.speed", "12")?;
/// assert_eq!(app.context.settings.get::<Wind>().speed, 12.0);
/// # Ok::<(), Error>(())
/// ```
pub trait Section: Any + Send + Sync {
    /// The first part of its keys.
    const NAME: &'static str;
    /// Whether its values are the player's, as volumes are, and not a scene's. They then last
    /// through changes of scene, and [`Context::save_settings`](crate::Context::save_settings)
    /// stores them.
    const KEPT: bool = false;

    /// Names and describes the fields that can be set by key.
    fn fields(&mut self) -> Vec<Field<'_>>;
}

trait AnySection: Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn is_kept(&self) -> bool;
    fn any_fields(&mut self) -> Vec<Field<'_>>;
}

impl<T: Section> AnySection for T {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn is_kept(&self) -> bool {
        T::KEPT
    }

    fn any_fields(&mut self) -> Vec<Field<'_>> {
        self.fields()
    }
}

/// The sections of the engine and of every module.
pub struct Settings {
    sections: Vec<Box<dyn AnySection>>,
    /// Those of the sections, side by side, since systems look sections up in every frame.
    types: Vec<TypeId>,
    /// What was set by key since the scene was built, and what earlier scenes handed on.
    chosen: BTreeMap<String, String>,
    /// The player's values for the kept sections of other scenes.
    kept_elsewhere: BTreeMap<String, String>,
    /// What the chosen settings would be, had they not been set.
    defaults: BTreeMap<String, String>,
    presets: Vec<PathBuf>,
}

impl Settings {
    /// Adds a section. If it is there already, it keeps its values.
    pub fn add<T: Section>(&mut self, section: T) -> Result<()> {
        if self.try_get::<T>().is_some() {
            return Ok(());
        }
        if self.sections.iter().any(|other| other.name() == T::NAME) {
            let problem = "two sections have this name; rename one".into();
            return Err(Error::Setting { key: T::NAME.into(), problem });
        }
        self.sections.push(Box::new(section));
        self.types.push(TypeId::of::<T>());
        Ok(())
    }

    /// A section, if it was added.
    pub fn try_get<T: Section>(&self) -> Option<&T> {
        (&*self.sections[self.index_of(TypeId::of::<T>())?] as &dyn Any).downcast_ref()
    }

    /// A section.
    ///
    /// # Panics
    /// If it was never added.
    #[track_caller]
    pub fn get<T: Section>(&self) -> &T {
        self.try_get().unwrap_or_else(|| never_added(T::NAME))
    }

    /// A section, to change.
    ///
    /// # Panics
    /// If it was never added.
    #[track_caller]
    pub fn get_mut<T: Section>(&mut self) -> &mut T {
        let index = self.index_of(TypeId::of::<T>());
        let found = index.and_then(|it| (&mut *self.sections[it] as &mut dyn Any).downcast_mut());
        found.unwrap_or_else(|| never_added(T::NAME))
    }

    /// Sets one setting from text, such as `shadows.far` to `80` or `sun.color` to `1,0.8,0.6`.
    /// Once the scene is built, what is set this way also holds in later scenes.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let key = key.trim();
        let error = |problem| Error::Setting { key: key.into(), problem };
        let found = self.field(key).map(|field| (field.value(), field.set(value)));
        if let Some((before, outcome)) = found {
            outcome.map_err(error)?;
            self.defaults.entry(key.into()).or_insert(before);
            self.chosen.insert(key.into(), value.into());
            return Ok(());
        }
        Err(self.unknown(key))
    }

    /// Takes back what [`Self::set`] or a preset did to one setting.
    pub fn reset(&mut self, key: &str) -> Result<()> {
        let key = key.trim();
        if self.field(key).is_none() {
            return Err(self.unknown(key));
        }
        self.chosen.remove(key);
        if let Some(default) = self.defaults.remove(key) {
            self.put_back(key, &default);
        }
        Ok(())
    }

    /// As [`Self::set`], unless the key has been set that way, by a preset or in the player's
    /// file. It is for what the game works out itself, such as a level of quality.
    pub fn suggest(&mut self, key: &str, value: &str) -> Result<()> {
        let key = key.trim();
        if self.chosen.contains_key(key) {
            self.defaults.insert(key.into(), value.into());
        } else {
            self.set(key, value)?;
            self.chosen.remove(key);
            self.defaults.remove(key);
        }
        Ok(())
    }

    /// Every setting, in the order of the sections and their fields.
    pub fn list(&mut self) -> Vec<Setting> {
        let describe = |(key, field): (String, Field<'_>)| {
            let default = self.defaults.get(&key);
            field.describe(key, default)
        };
        fields_of(&mut self.sections).map(describe).collect()
    }

    fn index_of(&self, section: TypeId) -> Option<usize> {
        self.types.iter().position(|it| *it == section)
    }

    fn field(&mut self, key: &str) -> Option<Field<'_>> {
        self.sections.iter_mut().find_map(|section| {
            let name = key.strip_prefix(section.name())?.strip_prefix('.')?;
            section.any_fields().into_iter().find(|field| field.name() == name)
        })
    }

    fn put_back(&mut self, key: &str, value: &str) {
        self.field(key).map(|field| field.unbounded().set(value));
    }

    /// Names the nearest key, and then the keys of its section or else the sections.
    fn unknown(&mut self, key: &str) -> Error {
        let keys: Vec<_> = fields_of(&mut self.sections).map(|(key, _)| key).collect();
        let all = keys.iter().map(String::as_str);
        let section = format!("{}.", key.split('.').next().unwrap_or_default());
        let near: Vec<_> = all.clone().filter(|it| it.starts_with(&section)).collect();
        let problem = if near.is_empty() {
            let namesake = all.clone().find(|it| it.ends_with(&format!(".{key}")));
            let hint = suggestion(namesake.unwrap_or(key), all);
            let names: Vec<_> = self.sections.iter().map(|section| section.name()).collect();
            format!("unknown; {hint}The sections are {}", names.join(", "))
        } else {
            format!("unknown; {}There are {}", suggestion(key, near.clone()), near.join(", "))
        };
        Error::Setting { key: key.into(), problem }
    }
}

fn fields_of(sections: &mut [Box<dyn AnySection>]) -> impl Iterator<Item = (String, Field<'_>)> {
    sections.iter_mut().flat_map(|section| {
        let name = section.name();
        let fields = section.any_fields().into_iter();
        fields.map(move |field| (format!("{name}.{}", field.name()), field))
    })
}

#[track_caller]
fn never_added(name: &str) -> ! {
    panic!("the settings have no section {name:?}; call `App::add_settings` for it first")
}

#[cfg(test)]
mod tests {
    use super::*;
    use bunraku_render::{ShadowFilter, ShadowSettings, SunSettings};

    #[test]
    fn text_reaches_the_typed_field() {
        let mut settings = Settings::of_engine();
        settings.set("shadows.filter", "Narrow").unwrap();
        settings.set(" shadows.cascades ", " 2 ").unwrap();
        settings.set("sun.color", "[1, 0.5, 0.25]").unwrap();
        let shadows = settings.get::<ShadowSettings>();
        assert_eq!((shadows.filter, shadows.cascades), (ShadowFilter::Narrow, 2));
        assert_eq!(settings.get::<SunSettings>().color.to_array(), [1.0, 0.5, 0.25]);
    }

    #[test]
    fn a_suggestion_yields_to_what_was_set_and_not_to_an_earlier_suggestion() {
        let mut settings = Settings::of_engine();
        settings.set("shadows.cascades", "4").unwrap();
        for (key, value) in [("cascades", "1"), ("size", "512"), ("size", "1024")] {
            settings.suggest(&format!("shadows.{key}"), value).unwrap();
        }
        let shadows = settings.get::<ShadowSettings>();
        assert_eq!((shadows.cascades, shadows.size), (4, 1024));
        assert!(settings.suggest("shadows.size", "1").is_err());
    }

    #[test]
    fn a_reset_gives_what_the_game_would_have_had() {
        let mut settings = Settings::of_engine();
        settings.get_mut::<ShadowSettings>().size = 3;
        for (key, value) in [("size", "64"), ("size", "128"), ("far", "9")] {
            settings.set(&format!("shadows.{key}"), value).unwrap();
        }
        settings.suggest("shadows.far", "20").unwrap();
        ["shadows.size", "shadows.far"].iter().for_each(|key| settings.reset(key).unwrap());
        let shadows = settings.get::<ShadowSettings>();
        assert_eq!((shadows.size, shadows.far), (3, 20.0));
        assert!(settings.list().iter().all(|it| it.value == it.default));
        assert!(settings.reset("shadows.sise").is_err());
    }

    #[test]
    fn every_listed_value_is_accepted_back_unchanged() {
        let mut settings = Settings::of_engine();
        let before = settings.list();
        before.iter().for_each(|it| settings.set(&it.key, &it.value).unwrap());
        assert_eq!(settings.list(), before);
    }

    #[test]
    fn wrong_keys_and_values_are_refused_with_the_repair() {
        let mut settings = Settings::of_engine();
        let before = settings.list();
        for (key, value, repair) in [
            ("shadow.cascade", "1", "did you mean \"shadows.cascades\""),
            ("exposure", "1", "did you mean \"post.exposure\""),
            ("sky.file", "no-such-sky.hdr", "no such file"),
            ("shadows.cascades", "5", "from 0 to 4"),
            ("shadows.cascades", "1.5", "whole number"),
            ("post.exposure", "NaN", "from -16 to 16"),
            ("post.exposure", "1,5", "a number"),
            ("post.tone_curve", "filmik", "did you mean \"filmic\""),
            ("post.anti_aliasing", "2", "true or false"),
            ("post.anti_aliasing", "ture", "did you mean \"true\""),
            ("post.exposure", "-99", "did you mean -16?"),
            ("post.exposure", "1,5", "did you mean 1.5?"),
            ("shadows.cascades", "2.8", "did you mean 3?"),
            ("shadows.size", "-1", "did you mean 64?"),
            ("sun.color", "1,1", "three numbers"),
        ] {
            let message = settings.set(key, value).unwrap_err().to_string();
            assert!(message.contains(key) && message.contains(repair), "{message}");
        }
        assert_eq!(settings.list(), before);
    }
}
