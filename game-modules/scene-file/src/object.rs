//! `[[object]]`: one entity, with a place and any of a model, a clip, a light and a fire.

use crate::{
    Name,
    fire::FireEntry,
    light::LightEntry,
    model::Models,
    source::Source,
    values::{Amount, Exactly, Point, Positive, Within, or, turn},
};
use bunraku::{ecs::EntityBuilder, prelude::*};
use bunraku_characters::{Socket, hide_spare_props};
use serde::Deserialize;
use std::{collections::BTreeMap, sync::Arc};
use toml::Spanned;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ObjectEntry {
    pub name: Option<Spanned<String>>,
    pub model: Option<Spanned<String>>,
    pub parent: Option<Spanned<String>>,
    joint: Option<Spanned<String>>,
    position: Option<Point>,
    degrees: Option<Exactly<Within<-360, 360>, 3>>,
    look_at: Option<Point>,
    scale: Option<Positive>,
    hide: Option<Vec<Spanned<String>>>,
    shadow: Option<bool>,
    animation: Option<AnimationEntry>,
    light: Option<LightEntry>,
    pub fire: Option<FireEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AnimationEntry {
    clip: Spanned<String>,
    speed: Option<Within<-100, 100>>,
    time: Option<Amount>,
    #[serde(default)]
    once: bool,
}

impl ObjectEntry {
    pub(crate) fn check(&self) -> Result<(), String> {
        let of_model = [
            ("animation", self.animation.is_some()),
            ("fire", self.fire.is_some()),
            ("hide", self.hide.is_some()),
            ("shadow", self.shadow.is_some()),
        ];
        if let Some((key, _)) = of_model.iter().find(|it| it.1 && self.model.is_none()) {
            return Err(format!("this object has `{key}` and no model; add `model = \"NAME\"`"));
        }
        if self.joint.is_some() && self.parent.is_none() {
            return Err("this object has a joint and no parent; add `parent = \"NAME\"`".into());
        }
        if self.degrees.is_some() && self.look_at.is_some() {
            return Err("`degrees` and `look_at` both turn this object; leave one out".into());
        }
        self.light.iter().try_for_each(LightEntry::check)?;
        self.fire.iter().try_for_each(FireEntry::check)
    }

    pub(crate) fn spawn(
        &self,
        game: &mut Context,
        source: &Source,
        models: &Models<'_>,
        named: &BTreeMap<&str, Entity>,
    ) -> Result<Entity> {
        let mut parts = EntityBuilder::new();
        parts.add(self.transform());
        if let Some(name) = &self.name {
            parts.add(Name(name.get_ref().clone()));
        }
        let parent = self.parent.as_ref().map(|name| named[name.get_ref().as_str()]);
        if let Some((parent, joint)) = parent.zip(self.joint.as_ref()) {
            if !game.world.satisfies::<&ModelInstance>(parent) {
                return Err(source.error(joint, "the parent has no joints; give it a model"));
            }
            let socket = Socket::on(&game.world, parent, &**joint.get_ref(), self.transform());
            parts.add_bundle(socket.map_err(|error| source.error(joint, error))?);
        } else if let Some(parent) = parent {
            parts.add(Parent::new(parent));
        }
        if let Some(name) = &self.model {
            let instance = self.instance(source, &models[name.get_ref().as_str()])?;
            if let Some(animation) = &self.animation {
                parts.add(animation.player(source, instance.model())?);
            }
            if let Some(fire) = &self.fire {
                parts.add(fire.on(&instance).map_err(|error| source.error(name, error))?);
            }
            parts.add(instance);
        }
        if let Some(light) = &self.light {
            light.add_to(&mut parts);
        }
        Ok(game.world.spawn(parts.build()))
    }

    fn transform(&self) -> Transform {
        let degrees: Vec3 = or(self.degrees, Vec3::ZERO);
        let place = Transform::from_translation(or(self.position, Vec3::ZERO))
            .with_rotation(
                turn(Vec3::Z, degrees.z) * turn(Vec3::Y, degrees.y) * turn(Vec3::X, degrees.x),
            )
            .with_scale(Vec3::splat(or(self.scale, 1.0)));
        match self.look_at.map(Vec3::from) {
            // A model faces +Z, and a light shines along -Z.
            Some(target) if self.model.is_some() => {
                place.looking_at(2.0 * place.translation - target, Vec3::Y)
            }
            Some(target) => place.looking_at(target, Vec3::Y),
            None => place,
        }
    }

    fn instance(&self, source: &Source, model: &Arc<Model>) -> Result<ModelInstance> {
        let mut instance = ModelInstance::new(Arc::clone(model));
        instance.set_casts_shadows(self.shadow.unwrap_or(true));
        if self.hide.is_none() {
            hide_spare_props(&mut instance);
        }
        for name in self.hide.iter().flatten() {
            instance.set_visible(name.get_ref(), false).map_err(|it| source.error(name, it))?;
        }
        Ok(instance)
    }
}

impl AnimationEntry {
    fn player(&self, source: &Source, model: &Model) -> Result<ClipPlayer> {
        let player = ClipPlayer::new(model, self.clip.get_ref())
            .map_err(|error| source.error(&self.clip, error))?
            .with_speed(or(self.speed, 1.0))
            .with_time(or(self.time, 0.0));
        Ok(if self.once { player.once() } else { player })
    }
}
