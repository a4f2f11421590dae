//! The component.

use crate::{
    FireError,
    black_body::{COOLEST, HOTTEST},
    fuel::Fuel,
};
use bunraku::{Clocks, anim::graph::Clock, prelude::*};
use std::sync::Arc;

/// A box in a model's own space, with the model in its rest pose.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FireBox {
    /// Its middle.
    pub center: Vec3,
    /// Its whole sides.
    pub size: Vec3,
    /// From its axes to the model's.
    pub rotation: Quat,
}

impl FireBox {
    /// A box along the model's axes.
    pub fn new(center: Vec3, size: Vec3) -> Self {
        Self { center, size, rotation: Quat::IDENTITY }
    }

    /// Sets [`Self::rotation`].
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }
}

/// Sets the faces of a model alight. Its fields may change at any time, and clones share the bake.
///
/// It follows the entity's [`ModelInstance`]. On an entity without one, the faces burn unseen in
/// their rest pose.
#[derive(Clone, Debug)]
pub struct Fire {
    /// How strongly it burns, up to 4. At 0 what is in the air burns out, and then it costs nothing.
    pub intensity: f32,
    /// The metres that the tallest flames rise above their faces, from 0.02 to 20.
    pub height: f32,
    /// The kelvin of the hottest gas, from 700 to 6,500. Embers start a little hotter.
    pub temperature: f32,
    /// The kelvin of the hottest spots on the burning faces. 0 leaves the surface as it is.
    pub surface_temperature: f32,
    /// Embers a second, up to 5,000.
    pub embers: f32,
    /// How thick the smoke is: 0 for none, 1 for a sooty fire.
    pub smoke: f32,
    /// Multiplies the light that it casts, which follows from its size and temperature.
    pub light: f32,
    /// The time that it burns by. On the real clock it goes on in a pause, as in a menu.
    pub clock: Clock,
    pub(crate) fuel: Arc<Fuel>,
}

impl Fire {
    /// Bakes all visible faces of a model.
    pub fn new(model: &ModelInstance) -> Result<Self, FireError> {
        Self::bake(model, None)
    }

    /// Bakes what lies within a box. Faces that cross its walls are cut there.
    pub fn within(model: &ModelInstance, region: FireBox) -> Result<Self, FireError> {
        Self::bake(model, Some(region))
    }

    fn bake(instance: &ModelInstance, region: Option<FireBox>) -> Result<Self, FireError> {
        let model = instance.model();
        let parts = (0..model.parts().len()).filter(|part| instance.is_part_visible(*part));
        Ok(Self {
            intensity: 1.0,
            height: 0.5,
            temperature: 2000.0,
            surface_temperature: 1700.0,
            embers: 40.0,
            smoke: 0.3,
            light: 1.0,
            clock: Clock::Game,
            fuel: Arc::new(Fuel::bake(model, parts.collect(), region)?),
        })
    }

    /// The box within which faces burn, or `None` if all do.
    pub fn region(&self) -> Option<FireBox> {
        self.fuel.region
    }

    /// Bakes anew for another box. After an error it burns on as before.
    pub fn set_region(&mut self, region: Option<FireBox>) -> Result<(), FireError> {
        if region != self.fuel.region {
            self.fuel = Arc::new(Fuel::bake(&self.fuel.model, self.fuel.parts.clone(), region)?);
        }
        Ok(())
    }

    /// Sets [`Self::intensity`].
    #[must_use]
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets [`Self::height`].
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Sets [`Self::temperature`].
    #[must_use]
    pub fn with_temperature(self, temperature: f32) -> Self {
        Self { temperature, ..self }
    }

    /// Sets [`Self::surface_temperature`].
    #[must_use]
    pub fn with_surface_temperature(self, surface_temperature: f32) -> Self {
        Self { surface_temperature, ..self }
    }

    /// Sets [`Self::embers`].
    #[must_use]
    pub fn with_embers(self, embers: f32) -> Self {
        Self { embers, ..self }
    }

    /// Sets [`Self::smoke`].
    #[must_use]
    pub fn with_smoke(self, smoke: f32) -> Self {
        Self { smoke, ..self }
    }

    /// Sets [`Self::light`].
    #[must_use]
    pub fn with_light(self, light: f32) -> Self {
        Self { light, ..self }
    }

    /// The seconds of its clock at the frame's instant, and the steps by which that lies before
    /// the last.
    pub(crate) fn instant(&self, clocks: &Clocks) -> (f64, f32) {
        match self.clock {
            Clock::Game => (clocks.game_time(), 1.0 - clocks.step_fraction()),
            Clock::Real => (clocks.real_time(), 1.0 - clocks.tick_fraction()),
        }
    }

    /// With each field in its range. One that is not a number takes the least value.
    pub(crate) fn clamped(&self) -> Self {
        let within = |value: f32, least: f32, most: f32| value.max(least).min(most);
        Self {
            intensity: within(self.intensity, 0.0, 4.0),
            height: within(self.height, 0.02, 20.0),
            temperature: within(self.temperature, COOLEST, HOTTEST),
            surface_temperature: within(self.surface_temperature, 0.0, HOTTEST),
            embers: within(self.embers, 0.0, 5000.0),
            smoke: within(self.smoke, 0.0, 10.0),
            light: within(self.light, 0.0, 1000.0),
            clock: self.clock,
            fuel: Arc::clone(&self.fuel),
        }
    }
}
