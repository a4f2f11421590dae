//! The tables from which the device works out a frame's particles, as in `motion.glsl`.

use super::{
    Emitter, Look, ParticleEffect, ParticleSettings, Shape,
    check::MAX_KEYS,
    emitter::Streams,
    layer::{Between, Recipe},
    looks,
    stream::{Place, Run, Stream},
};
use crate::{Blending, pictures::Pictures, view::View};
use bunraku::prelude::*;
use bytemuck::{Pod, Zeroable};
use std::{f64::consts::TAU, sync::Arc};

pub(super) const COVERS: u32 = 1;
pub(super) const IS_LIT: u32 = 2;
const PICKS_FRAME: u32 = 4;
/// The most that `eddies` gives.
const STRONGEST_EDDY: f32 = 2.3;
/// Radians of phase for each time that the turbulence could carry something across an eddy.
const CHURN: f64 = 5.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct LayerRow {
    shape_extent: Vec3,
    shape: u32,
    direction: Vec3,
    spread_cosine: f32,
    gravity: Vec3,
    drag: f32,
    wind: Vec3,
    stretch: f32,
    picture: Vec3,
    flags: u32,
    /// Life, speed, outward speed, size and spin.
    ranges: [[f32; 2]; 5],
    grid: [u32; 2],
    turbulence: f32,
    turbulence_size: f32,
    tumble: f32,
    softness: f32,
    colors: [Vec4; MAX_KEYS],
    color_times: [f32; MAX_KEYS],
    sizes: [f32; MAX_KEYS],
    size_times: [f32; MAX_KEYS],
}

impl LayerRow {
    fn new(layer: &Recipe, pictures: &mut Pictures) -> Self {
        let (shape, shape_extent) = shape_of(layer);
        let is_puff = matches!(layer.look, Look::Puff);
        let (colors, sizes) = (padded(&layer.color_over_life), padded(&layer.size_over_life));
        let ranges = [layer.life, layer.speed, layer.outward_speed, layer.size, layer.spin];
        Self {
            shape_extent,
            shape,
            direction: layer.direction.normalize(),
            spread_cosine: layer.spread.cos(),
            gravity: layer.gravity,
            drag: layer.drag,
            wind: layer.wind,
            stretch: layer.stretch,
            picture: pictures.find(layer.look.picture()),
            flags: (COVERS * u32::from(layer.blending == Blending::Alpha))
                | (IS_LIT * u32::from(layer.lit))
                | (PICKS_FRAME * u32::from(layer.random_frame || is_puff)),
            ranges: ranges.map(|Between(least, most)| [least, most]),
            grid: if is_puff { [looks::PUFFS; 2] } else { layer.frames.map(|it| it as u32) },
            turbulence: layer.turbulence,
            turbulence_size: layer.turbulence_size,
            tumble: layer.tumble,
            softness: layer.softness,
            colors: colors.map(|key| Vec4::from_slice(&key[1..])),
            color_times: colors.map(|key| key[0]),
            sizes: sizes.map(|key| key[1]),
            size_times: sizes.map(|key| key[0]),
        }
    }
}

fn shape_of(layer: &Recipe) -> (u32, Vec3) {
    match layer.shape {
        Shape::Point => (0, Vec3::ZERO),
        Shape::Box(size) => (0, size / 2.0),
        Shape::Ball(radius) => (1, Vec3::splat(radius)),
        Shape::Disc(radius) => (2, Vec3::splat(radius)),
        Shape::Ring(radius) => (3, Vec3::splat(radius)),
    }
}

/// The last key is repeated past the end of life.
fn padded<const N: usize>(keys: &[[f32; N]]) -> [[f32; N]; MAX_KEYS] {
    let mut beyond = keys[keys.len() - 1];
    beyond[0] = 2.0;
    std::array::from_fn(|index| keys.get(index).copied().unwrap_or(beyond))
}

/// How far from its birthplace any part of a particle can get, at a scale of 1.
fn reach(layer: &Recipe, inherited_speed: f32) -> f32 {
    let most = |Between(least, most): Between| least.abs().max(most.abs());
    let life = layer.life.1;
    let speed = most(layer.speed)
        + most(layer.outward_speed)
        + inherited_speed
        + layer.wind.length()
        + layer.turbulence * STRONGEST_EDDY
        + layer.gravity.length() * life.min(layer.drag.recip());
    let growth = layer.size_over_life.iter().map(|key| key[1]).fold(0.0, f32::max);
    shape_of(layer).1.length() + speed * (life + layer.stretch.min(life)) + layer.size.1 * growth
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct RunRow {
    origin: Vec3,
    age: f32,
    origin_step: Vec3,
    age_step: f32,
    rotation: Vec4,
    rotation_step: Vec4,
    velocity: Vec3,
    scale: f32,
    tint: Vec4,
    first_slot: u32,
    first_key: u32,
    layer: u32,
    phase: f32,
}

impl RunRow {
    /// Those of a run that may be alive and in view, and their number. `carrier` is where the
    /// emitter is now.
    fn new(run: &Run, layer: &Recipe, carrier: Place, frame: &Instant<'_>) -> Option<(Self, u64)> {
        let (first, end) =
            (run.born_by(frame.time - f64::from(layer.life.1)), run.born_by(frame.time));
        let count = end.checked_sub(first).filter(|count| *count > 0)?;
        let [from, to] = [first, end - 1]
            .map(|index| if layer.attached { carrier } else { run.leg.at(run.birth(index)) });
        let inherited = if layer.attached { 0.0 } else { layer.inherited_velocity };
        let (origin, velocity) =
            (frame.view.relative(from.position), run.leg.velocity().as_vec3() * inherited);
        let (travel, steps) = ((to.position - from.position).as_vec3(), (count - 1).max(1) as f32);
        let radius = reach(layer, velocity.length() / to.scale) * to.scale + travel.length();
        let row = Self {
            origin,
            age: (frame.time - run.birth(first)) as f32,
            origin_step: travel / steps,
            age_step: -run.interval as f32,
            rotation: from.rotation.into(),
            rotation_step: (Vec4::from(to.rotation) - Vec4::from(from.rotation)) / steps,
            velocity,
            scale: to.scale,
            first_key: run.first_key.wrapping_add(first as u32),
            ..Self::zeroed()
        };
        (to.is_sound() && frame.view.may_see(origin, radius)).then_some((row, count))
    }
}

/// What a frame shows.
struct Instant<'a> {
    game: &'a Context,
    view: &'a View,
    time: f64,
}

pub(super) struct Tables {
    pub(super) layers: Vec<LayerRow>,
    pub(super) runs: Vec<RunRow>,
    pub(super) pictures: Pictures,
    pub(super) count: u32,
    /// Those of any layer that is drawn.
    pub(super) flags: u32,
    /// Each effect in `layers`, and its first row.
    effects: Vec<(ParticleEffect, u32)>,
    /// The streams' distances and keys.
    nearest: Vec<(f32, u64)>,
}

impl Tables {
    pub(super) fn new() -> Self {
        Self {
            layers: Vec::new(),
            runs: Vec::new(),
            pictures: Pictures::new("particle images", looks::LARGEST),
            count: 0,
            flags: 0,
            effects: Vec::new(),
            nearest: Vec::new(),
        }
    }

    pub(super) fn fill(&mut self, game: &Context, view: &View) {
        self.layers.clear();
        self.runs.clear();
        self.effects.clear();
        (self.count, self.flags) = (0, 0);
        let frame = Instant { game, view, time: game.clocks.game_time() };
        let Ok(streams) = game.single::<Streams>() else { return };

        let mut nearest = std::mem::take(&mut self.nearest);
        let distance = |stream: &Stream| view.relative(stream.place.position).length();
        nearest.extend(streams.all.iter().map(|(key, stream)| (distance(stream), *key)));
        nearest.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        nearest.drain(..).for_each(|(_, key)| self.add(&streams.all[&key], &frame));
        self.nearest = nearest;

        // A torch burns in the first frame, and in a level that was loaded during a pause.
        for (entity, emitter, place) in
            &mut game.world.query::<(Entity, &Emitter, &GlobalTransform)>()
        {
            if emitter.is_prewarmed && streams.key_of(entity, emitter).is_none() {
                let place = Place::of(&place.affine());
                self.add(&streams.start(entity, emitter, place, game.clocks.steps()), &frame);
            }
        }
    }

    fn add(&mut self, stream: &Stream, frame: &Instant<'_>) {
        let limit = frame.game.settings.get::<ParticleSettings>().limit;
        let owner = stream.owner.and_then(|owner| frame.game.world.entity(owner).ok());
        let shown = owner.and_then(|it| it.get::<&GlobalTransform>());
        let carrier = shown.map_or(stream.place, |it| Place::of(&it.affine()));
        for (index, (flow, layer)) in (0..).zip(stream.flows.iter().zip(&*stream.effect.0)) {
            let eddies =
                f64::from(layer.turbulence / layer.turbulence_size) * (frame.time - stream.start);
            let phase = stream.phase + (eddies * CHURN % TAU) as f32;
            for (row, count) in
                flow.runs.iter().filter_map(|run| RunRow::new(run, layer, carrier, frame))
            {
                if self.count >= limit {
                    return;
                }
                let layer = self.first_layer(&stream.effect) + index;
                self.runs.push(RunRow {
                    tint: stream.tint,
                    first_slot: self.count,
                    layer,
                    phase,
                    ..row
                });
                self.count += count.min((limit - self.count).into()) as u32;
                self.flags |= self.layers[layer as usize].flags;
            }
        }
    }

    fn first_layer(&mut self, effect: &ParticleEffect) -> u32 {
        let known = self.effects.iter().rfind(|(known, _)| Arc::ptr_eq(&known.0, &effect.0));
        known.map(|(_, first)| *first).unwrap_or_else(|| {
            let first = self.layers.len() as u32;
            self.layers.extend(effect.0.iter().map(|it| LayerRow::new(it, &mut self.pictures)));
            self.effects.push((effect.clone(), first));
            first
        })
    }
}
