//! The few point lights that mist glows with, and that simple shading knows.

use super::view::View;
use bunraku::{
    graph::{Buffer, FrameGraph},
    prelude::*,
};
use bytemuck::{Pod, Zeroable};

/// As in `lamps.glsl`.
const LAMP_COUNT: usize = 4;
/// Metres. Nearer than about this, a light matters no more.
const NEAR: f32 = 6.0;

/// `Lamp` of `lamps.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Lamp {
    position: Vec3,
    inverse_range2: f32,
    color: Vec3,
    radius2: f32,
}

/// From the one that matters most.
#[derive(Default)]
pub(super) struct Lamps([Lamp; LAMP_COUNT]);

impl Lamps {
    /// Range and distance decide, and not brightness, or a flicker would reorder them.
    pub(super) fn choose(&mut self, view: &View<'_>) {
        let mut ranked = [(0.0, Lamp::default()); LAMP_COUNT + 1];
        for (light, place) in &mut view.game.world.query::<(&PointLight, &GlobalTransform)>() {
            let (position, color) =
                (view.relative(place.position()), light.color * light.intensity);
            let range2 = light.range * light.range;
            let weight = range2 / (NEAR * NEAR + position.length_squared());
            let is_finite = (color + light.radius).is_finite();
            let shines = light.range > 0.0 && color.max_element() > 0.0 && is_finite;
            if let Some(rank) = ranked.iter().position(|it| shines && weight > it.0) {
                let (inverse_range2, radius2) = (range2.recip(), light.radius * light.radius);
                ranked[rank..].rotate_right(1);
                ranked[rank] = (weight, Lamp { position, inverse_range2, color, radius2 });
            }
        }
        // One fades out as the next comes near to taking its place.
        let next = ranked[LAMP_COUNT].0;
        self.0 = std::array::from_fn(|rank| {
            let (weight, lamp) = ranked[rank];
            let lead = if next > 0.0 { (4.0 * (weight / next - 1.0)).min(1.0) } else { 1.0 };
            Lamp { color: lamp.color * lead, ..lamp }
        });
    }

    pub(super) fn upload(&self, graph: &mut FrameGraph) -> Buffer {
        graph.upload("lamps", &self.0)
    }
}
