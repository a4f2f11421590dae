//! Ribbons along the paths of entities.

mod passes;
mod ribbon;

use crate::{
    Blending,
    stepped::{Stepped, earliest_shown, ensure},
};
use bunraku::{assets::Image, prelude::*};
use ribbon::Ribbon;
use std::{collections::BTreeMap, sync::Arc};

/// Seconds.
const LONGEST: f32 = 60.0;

/// Leaves a ribbon along its entity's path, which fades on the game clock and outlives the entity.
#[derive(Clone, Debug)]
pub struct Trail {
    /// Whether the path of this step is drawn. What is drawn already goes on fading.
    pub is_emitting: bool,
    /// Along the entity's axes. They are the same for a cord.
    ends: [Vec3; 2],
    /// Of a cord, which faces the camera.
    width: Option<f32>,
    seconds: f32,
    colors: [Vec4; 2],
    blending: Blending,
    image: Option<Arc<Image>>,
}

impl Trail {
    /// The sheet that the line between two points of the entity sweeps, such as a blade from its
    /// guard to its tip. It is brightest along the second, and lasts for up to 60 `seconds`.
    pub fn between(from: Vec3, to: Vec3, seconds: f32) -> Self {
        Self {
            is_emitting: true,
            ends: [from, to],
            width: None,
            seconds: if seconds > 0.0 { seconds.min(LONGEST) } else { 0.0 },
            colors: [Vec4::ONE; 2],
            blending: Blending::Additive,
            image: None,
        }
    }

    /// A cord behind the entity's origin, which faces the camera and tapers from `width` metres.
    pub fn behind(width: f32, seconds: f32) -> Self {
        Self { width: Some(width), ..Self::between(Vec3::ZERO, Vec3::ZERO, seconds) }
    }

    /// Sets the linear colour and alpha at its head and its tail. Colours above 1 glow. It fades
    /// toward the tail in any case.
    #[must_use]
    pub fn with_colors(self, head: Vec4, tail: Vec4) -> Self {
        Self { colors: [head, tail], ..self }
    }

    /// Sets how it meets what is behind it: additively at first.
    #[must_use]
    pub fn with_blending(self, blending: Blending) -> Self {
        Self { blending, ..self }
    }

    /// Shapes it by an image, with the head at the left and a blade's tip at the top.
    #[must_use]
    pub fn with_image(self, image: Arc<Image>) -> Self {
        Self { image: Some(image), ..self }
    }

    /// Sets [`Self::is_emitting`].
    #[must_use]
    pub fn with_emitting(self, is_emitting: bool) -> Self {
        Self { is_emitting, ..self }
    }
}

/// Follows and draws every [`Trail`]. Adding it twice does no harm.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trails;

struct TrailSettings {
    pieces: u32,
}

impl Section for TrailSettings {
    const NAME: &str = "trails";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let pieces = Field::integer("pieces", &mut self.pieces, 1..=32);
        vec![pieces.about("The most straight pieces that draw the curve of one step")]
    }
}

/// The ribbons of all trails, present or gone. A game has one.
#[derive(Default)]
struct Ribbons(BTreeMap<Entity, Ribbon>);

impl Module for Trails {
    fn add_to(self, app: &mut App) -> Result<()> {
        if app.context.settings.try_get::<TrailSettings>().is_some() {
            return Ok(());
        }
        app.context.settings.add(TrailSettings { pieces: 8 })?;
        app.context.world.spawn((Ribbons::default(),));
        app.add_system(Stage::Follow, system()).add_render_feature::<passes::TrailPasses>();
        Ok(())
    }
}

fn system() -> System {
    System::exclusive("follow trails", |game| {
        ensure(game, Ribbons::default);
        let (mut ribbons, step) = (game.single_mut::<Ribbons>()?, game.clocks.steps());
        for (entity, trail) in &mut game.world.query::<(Entity, &Trail)>() {
            let ribbon = ribbons.0.entry(entity).or_insert_with(|| Ribbon::new(trail));
            ribbon.extend(trail, &Stepped::of(&game.world, entity), step);
        }
        ribbons.0.retain(|_, ribbon| ribbon.forget_the_faded(earliest_shown(game)));
        Ok(())
    })
}
