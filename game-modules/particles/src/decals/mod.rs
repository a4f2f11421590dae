//! Marks that are projected on the ground.

mod passes;

use crate::stepped::RATE;
use bunraku::{assets::Image, prelude::*};
use std::{f32::consts::TAU, sync::Arc};

/// Paints the ground around its entity, projected along the entity's -Y and scaled with it.
///
/// It shows on stairs and on slopes of up to 50 degrees, and has faded by 70. Skinned models and
/// crowds never take it, nor does a `ModelInstance` made `without_decals`.
#[derive(Clone, Debug)]
pub struct Decal {
    /// Linear colour and alpha, which multiply an image's.
    pub color: Vec4,
    /// The radians of a ring or disc that are drawn, to both sides of +Z together.
    pub arc: f32,
    /// Half its size along X and Z.
    extent: Vec2,
    reach: f32,
    /// The radius of a ring's hole.
    hole: f32,
    softness: f32,
    roughness: f32,
    glows: bool,
    image: Option<Arc<Image>>,
    order: i32,
    /// Seconds to come and to go.
    fades: [f32; 2],
    lifetime: f64,
    /// The steps that it has seen.
    steps: u64,
}

impl Decal {
    /// A white disc of this radius in metres, which is lit as the ground is.
    pub fn disc(radius: f32) -> Self {
        Self {
            color: Vec4::ONE,
            arc: TAU,
            extent: Vec2::splat(radius),
            reach: 0.5,
            hole: 0.0,
            softness: 0.0,
            roughness: 0.9,
            glows: false,
            image: None,
            order: 0,
            fades: [0.0; 2],
            lifetime: f64::INFINITY,
            steps: 0,
        }
    }

    /// A ring of this outer radius and this width.
    pub fn ring(radius: f32, width: f32) -> Self {
        Self { hole: radius - width, ..Self::disc(radius) }
    }

    /// An sRGB image of this size along X and Z, with its top toward -Z.
    pub fn image(image: Arc<Image>, size: Vec2) -> Self {
        Self { extent: size / 2.0, image: Some(image), ..Self::disc(0.0) }
    }

    /// Sets [`Self::color`].
    #[must_use]
    pub fn with_color(self, color: Vec4) -> Self {
        Self { color, ..self }
    }

    /// Sets [`Self::arc`].
    #[must_use]
    pub fn with_arc(self, arc: f32) -> Self {
        Self { arc, ..self }
    }

    /// Shows its colour as it is, in light or shadow. Colours above 1 bloom.
    #[must_use]
    pub fn glowing(self) -> Self {
        Self { glows: true, ..self }
    }

    /// Sets the roughness with which it is lit: 0.9 at first, and low for a puddle.
    #[must_use]
    pub fn with_roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// Fades it over these metres inside its edges.
    #[must_use]
    pub fn with_softness(self, softness: f32) -> Self {
        Self { softness, ..self }
    }

    /// Sets how many metres above and below the entity it finds ground: 0.5 at first.
    #[must_use]
    pub fn with_reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// Lays it over those of a lower order. Within one order, the younger lies on top.
    #[must_use]
    pub fn with_order(self, order: i32) -> Self {
        Self { order, ..self }
    }

    /// Sets the game seconds in which it appears, and in which it vanishes at the end of its life.
    #[must_use]
    pub fn with_fades(self, appearing: f32, vanishing: f32) -> Self {
        Self { fades: [appearing, vanishing], ..self }
    }

    /// Despawns its entity after these game seconds.
    #[must_use]
    pub fn with_lifetime(self, seconds: f32) -> Self {
        Self { lifetime: seconds.into(), ..self }
    }

    /// Starts to vanish now, and then despawns its entity.
    pub fn fade_away(&mut self) {
        self.lifetime = self.lifetime.min(self.age(1.0) + f64::from(self.fades[1]));
    }

    /// `fraction` is of the last step.
    fn age(&self, fraction: f32) -> f64 {
        (self.steps as f64 - 1.0 + f64::from(fraction)).max(0.0) / RATE
    }

    fn presence(&self, fraction: f32) -> f32 {
        let ramp = |seconds: f64, fade: f32| {
            if fade > 0.0 {
                (seconds as f32 / fade).clamp(0.0, 1.0)
            } else {
                f32::from(seconds >= 0.0)
            }
        };
        let age = self.age(fraction);
        ramp(age, self.fades[0]) * ramp(self.lifetime - age, self.fades[1])
    }
}

/// Ages and draws every [`Decal`]. Adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Decals;

struct DecalSettings {
    distance: f32,
}

impl Section for DecalSettings {
    const NAME: &str = "decals";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let distance = Field::number("distance", &mut self.distance, 0.0..=1e7).unit("m");
        vec![distance.about("How far from the camera they have faded out")]
    }
}

impl Module for Decals {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<DecalSettings>().is_some() {
            return Ok(());
        }
        app.context.settings.add(DecalSettings { distance: 200.0 })?;
        app.add_system(Stage::Follow, system()).add_render_feature::<passes::DecalPasses>();
        Ok(())
    }
}

fn system() -> System {
    let mut expired = Vec::new();
    System::exclusive("age decals", move |game| {
        for (entity, decal) in game.world.query_mut::<(Entity, &mut Decal)>() {
            decal.steps += 1;
            if decal.age(0.0) >= decal.lifetime {
                expired.push(entity);
            }
        }
        expired.drain(..).for_each(|entity| drop(game.world.despawn(entity)));
        Ok(())
    })
}
