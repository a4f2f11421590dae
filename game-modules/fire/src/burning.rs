//! The systems, and what they keep beside each [`Fire`].

use crate::{Fire, FireSettings, light, phases::Phases, wake::Wake};
use bunraku::{anim::graph::Clock, ecs::World, prelude::*};
use std::sync::Arc;

pub(crate) struct Burning {
    pub(crate) wake: Wake,
    pub(crate) phases: Phases,
    /// A child that holds the fire's `PointLight`.
    pub(crate) lamp: Entity,
    pub(crate) light: PointLight,
    /// The fire's, at its last step.
    clock: Clock,
}

pub(crate) fn add_systems(app: &mut App) {
    // Also at the start of each tick, so that entities are numbered alike with or without frames.
    for stage in [Stage::Input, Stage::Interpolate] {
        app.add_system_first(stage, System::exclusive("kindle fires", kindle));
    }
    let on_the_real_clock = |game: &Context| advance(game, Clock::Real);
    app.add_system(Stage::Input, System::new("follow fires on the real clock", on_the_real_clock));
    app.add_system(Stage::Follow, System::exclusive("follow fires", follow));
    let flicker = System::new("flicker", flicker).reads::<Fire>();
    app.add_system(Stage::Attach, flicker.writes::<Burning>().writes::<PointLight>());
}

/// Starts new and newly baked fires, finds those that changed their clock, and clears up after removed ones.
fn kindle(game: &mut Context) -> Result<()> {
    let world = &mut game.world;
    let removed = world.query_mut::<(Entity, &Burning)>().without::<&Fire>().into_iter();
    for (entity, lamp) in removed.map(|(entity, it)| (entity, it.lamp)).collect::<Vec<_>>() {
        world.remove_one::<Burning>(entity).ok();
        world.despawn(lamp).ok();
    }
    let new = world.query_mut::<(Entity, &Fire, Option<&Burning>)>().into_iter();
    let new =
        new.filter(|(_, fire, it)| it.is_none_or(|it| !Arc::ptr_eq(&it.wake.fuel, &fire.fuel)));
    let new: Vec<_> =
        new.map(|(id, fire, it)| (id, fire.clamped(), it.map(|it| it.lamp))).collect();
    for (entity, fire, lamp) in new {
        let light = PointLight::new(Vec3::ONE, 0.0);
        let lamp =
            lamp.unwrap_or_else(|| world.spawn((Transform::IDENTITY, Parent::new(entity), light)));
        let before = world.get::<&Burning>(entity).map(|it| it.phases);
        let phases = before.unwrap_or(Phases::new(fire.height, entity.id()));
        let mut burning =
            Burning { wake: Wake::new(&fire.fuel), phases, lamp, light, clock: fire.clock };
        burning.step(world, entity, &fire);
        world.insert_one(entity, burning).map_err(Error::other)?;
    }
    // Its new clock may be paused, and would leave the flames where the entity no longer is.
    for (entity, fire, burning) in &mut world.query::<(Entity, &Fire, &mut Burning)>() {
        if burning.clock != fire.clock {
            burning.step(world, entity, &fire.clamped());
        }
    }
    Ok(())
}

fn follow(game: &mut Context) -> Result<()> {
    kindle(game)?;
    advance(game, Clock::Game);
    Ok(())
}

fn advance(game: &Context, clock: Clock) {
    let mut fires = game.world.query::<(Entity, &Fire, &mut Burning)>();
    for (entity, fire, burning) in fires.iter().filter(|it| it.1.clock == clock) {
        let fire = fire.clamped();
        burning.step(&game.world, entity, &fire);
        burning.phases.step(fire.height, burning.wake.place.translation);
    }
}

impl Burning {
    fn step(&mut self, world: &World, entity: Entity, fire: &Fire) {
        self.clock = fire.clock;
        self.wake.record(world, entity, fire.intensity);
        if let (Some(place), Ok(mut lamp)) =
            (light::place(fire, &self.wake), world.get::<&mut Transform>(self.lamp))
        {
            lamp.translation = place;
        }
    }
}

fn flicker(game: &Context) {
    let settings = game.settings.get::<FireSettings>();
    for (fire, burning) in &mut game.world.query::<(&Fire, &mut Burning)>() {
        let (fire, (_, lag)) = (fire.clamped(), fire.instant(&game.clocks));
        let flicker = light::flicker(burning.phases.lives(fire.height, lag)[0]);
        burning.light = light::of(&fire, &burning.wake, settings.intensity * flicker);
        if let Ok(mut lamp) = game.world.get::<&mut PointLight>(burning.lamp) {
            *lamp = burning.light;
        }
    }
}
