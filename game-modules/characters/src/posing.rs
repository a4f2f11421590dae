//! Samples the characters' poses, and does so less often for those that are small or unseen.

use crate::Character;
use bunraku::anim::graph::{Clock, Scratch};
use bunraku::prelude::*;
use bunraku::render::Viewpoint;
use std::cell::RefCell;

/// The widest picture that is allowed for, as width over height.
const WIDEST: f32 = 3.6;

thread_local! {
    static SCRATCH: RefCell<Option<Scratch>> = const { RefCell::new(None) };
}

/// The settings `characters.*`: how often characters are posed. Their graphs advance in every step
/// regardless, so no event or root motion is lost.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterSettings {
    /// The share of the picture's height under which a character skips frames. Each halving of its
    /// size halves its rate, from 30 poses a second.
    pub full_rate_size: f32,
    /// The most ticks between two poses, which is the wait of those off screen. 1 poses every
    /// character in every frame.
    pub longest_wait: u32,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self { full_rate_size: 0.08, longest_wait: 6 }
    }
}

impl Section for CharacterSettings {
    const NAME: &str = "characters";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::number("full_rate_size", &mut self.full_rate_size, 0.0..=1.0)
                .about("The share of the picture's height under which characters skip frames"),
            Field::integer("longest_wait", &mut self.longest_wait, 1..=60)
                .unit("ticks")
                .about("The most time between two poses of a small or unseen character"),
        ]
    }
}

/// When a character was posed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Turn {
    pub(crate) is_now: bool,
    last_tick: Option<u64>,
}

impl Turn {
    /// Characters with different offsets take their turns in different ticks.
    fn take(&mut self, tick: u64, wait: u32, offset: u32) -> bool {
        let round = |tick: u64| (tick + u64::from(offset)) / u64::from(wait);
        self.is_now = wait <= 1 || self.last_tick.is_none_or(|last| round(last) != round(tick));
        if self.is_now {
            self.last_tick = Some(tick);
        }
        self.is_now
    }
}

/// The share of the picture's height that a model covers, or 0 if it is out of sight.
fn size_on_screen(view: &Viewpoint, instance: &ModelInstance, place: &GlobalTransform) -> f32 {
    let (bounds, affine) = (instance.bounds(), place.affine());
    let radius = affine.transform_vector3(bounds.size().as_dvec3()).length() as f32 / 2.0;
    let centre = affine.transform_point3(bounds.center().as_dvec3());
    let centre = view.rotation.inverse() * (centre - view.position).as_vec3();
    let depth = -centre.z;
    let half_height = view.projection.half_height_at(depth + radius);
    let is_unseen = depth < -radius
        || centre.y.abs() - radius > half_height
        || centre.x.abs() - radius > half_height * WIDEST;
    if is_unseen { 0.0 } else { radius / view.projection.half_height_at(depth.max(radius)) }
}

impl CharacterSettings {
    fn wait_at(&self, size: f32) -> u32 {
        if size < self.full_rate_size {
            let halvings = (self.full_rate_size / size).min(64.0) as u32;
            (2 << halvings.max(1).ilog2()).min(self.longest_wait)
        } else {
            1
        }
    }
}

pub(crate) fn system() -> System {
    type Posed<'a> =
        (Entity, &'a mut Character, &'a mut ModelInstance, Option<&'a GlobalTransform>);
    let pose = |game: &Context| {
        let (rates, view) = (game.settings.get::<CharacterSettings>(), game.viewpoint());
        game.for_each_in_parallel::<Posed<'_>>(|(entity, character, instance, place)| {
            let size =
                view.as_ref().zip(place).map(|(view, place)| size_on_screen(view, instance, place));
            let wait = size.map_or(1, |size| rates.wait_at(size));
            if !character.turn.take(game.clocks.ticks(), wait, entity.id()) {
                return;
            }
            let fraction = match character.animator.graph().clock() {
                Clock::Game => game.clocks.step_fraction(),
                Clock::Real => game.clocks.tick_fraction(),
            };
            let (model, pose) = instance.model_and_pose();
            SCRATCH.with_borrow_mut(|scratch| {
                let scratch = scratch.get_or_insert_with(|| Scratch::new(model.skeleton()));
                character.animator.sample(fraction, scratch, pose);
            });
        });
    };
    let system = System::new("pose characters", pose).reads::<GlobalTransform>().reads::<Camera>();
    system.writes::<Character>().writes::<ModelInstance>()
}
