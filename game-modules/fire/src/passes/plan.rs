//! Turns the world's fires into the rows of one frame.

use super::{
    gas::{self, Gas},
    rows::{self, Embers, Glow, Piece, Stream, Volume},
    view::{Extent, View},
};
use crate::{
    Fire, FireSettings,
    burning::Burning,
    fuel::Fuel,
    wake::{LONGEST_LIFE, Wake, longest_axis},
};
use bunraku::{
    STEP,
    anim::Aabb,
    math::{Affine3A, DAffine3},
    prelude::*,
};
use std::{ops::Range, sync::Arc};

/// A tile has a bit for each.
pub(super) const MAX_VOLUMES: usize = 32;
/// The deepest that the field gets, on a device that has such volumes.
const MAX_LAYERS: u32 = 2048;
const MAX_EMBERS: f32 = 20_000.0;

/// A fire of which something may show.
pub(crate) struct Source {
    pub(crate) fuel: Arc<Fuel>,
    /// Its rows of [`Plan::pieces`].
    pub(crate) pieces: Range<u32>,
    pub(crate) intensity: f32,
    pub(crate) glow: Option<Glow>,
    pub(crate) embers: Option<Embers>,
}

pub(crate) struct Placed {
    /// An index into [`Plan::sources`].
    pub(crate) source: usize,
    pub(crate) volume: Volume,
    pub(crate) stream: Stream,
    pub(crate) extent: Extent,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) sources: Vec<Source>,
    /// From near to far.
    pub(crate) placed: Vec<Placed>,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) intensities: Vec<f32>,
    pub(crate) poses: Vec<[Vec4; 3]>,
    /// Of all volumes together.
    pub(crate) cells: u32,
    pub(crate) layers: u32,
}

/// One fire, as the frame sees it.
struct Seen<'a> {
    fire: Fire,
    burning: &'a Burning,
    instance: Option<&'a ModelInstance>,
    /// From the model's space to the camera-relative world.
    place: Affine3A,
    seed: u32,
}

impl Seen<'_> {
    fn noise_offset(&self, scale: f32, view: &View) -> Vec3 {
        let (height, Burning { phases, wake, .. }) = (self.fire.height, self.burning);
        view.noise_offset(scale, phases.shift(height, wake.place.translation) * f64::from(height))
    }

    fn poses(&self) -> impl Iterator<Item = Affine3A> {
        let joint_at = |joint| self.instance?.joint_transform(joint);
        self.fire.fuel.pieces.iter().map(move |piece| self.place * piece.pose(joint_at))
    }
}

impl Plan {
    pub(crate) fn fill(&mut self, game: &Context, view: &View) {
        self.sources.clear();
        self.placed.clear();
        self.pieces.clear();
        self.intensities.clear();
        self.poses.clear();
        type Burns<'a> =
            (Entity, &'a Fire, &'a Burning, Option<&'a ModelInstance>, Option<&'a GlobalTransform>);
        let is_on = game.settings.get::<FireSettings>().intensity > 0.0;
        for (entity, fire, burning, instance, place) in &mut game.world.query::<Burns<'_>>() {
            let place = place.map_or(DAffine3::IDENTITY, GlobalTransform::affine);
            let turn = place.matrix3.as_mat3();
            let seen = Seen {
                fire: Fire { fuel: Arc::clone(&burning.wake.fuel), ..fire.clamped() },
                burning,
                instance: instance.filter(|it| burning.wake.follows(it)),
                place: Affine3A::from_mat3_translation(turn, view.relative(place.translation)),
                seed: entity.id().wrapping_mul(7919),
            };
            let is_finite =
                seen.place.inverse().is_finite() && seen.poses().all(|pose| pose.is_finite());
            if is_on && !burning.wake.steps.is_empty() && is_finite {
                self.add(&seen, game, view);
            }
        }
        let deepest = game.device_info().map_or(MAX_LAYERS, |it| it.max_volume_size);
        // The field grows by doubling.
        self.arrange(MAX_LAYERS.min(1 << deepest.ilog2()));
    }

    fn add(&mut self, seen: &Seen<'_>, game: &Context, view: &View) {
        let Seen { fire, burning: Burning { wake, light, phases, .. }, .. } = seen;
        let settings = game.settings.get::<FireSettings>();
        let stream = Stream {
            seed: seen.seed,
            first_step: self.intensities.len() as u32,
            first_pose: self.poses.len() as u32,
            step_count: wake.steps.len() as u32,
            piece_count: fire.fuel.pieces.len() as u32,
            lag: fire.instant(&game.clocks).1,
            face_count: fire.fuel.faces.len() as u32,
            ..Stream::default()
        };
        let first_volume = self.placed.len();
        let flames = Gas::flames(fire, settings);
        let lives = phases.lives(fire.height, stream.lag);
        let clock = flames.stream(stream, lives).clock;
        for gas in [Some(flames), Gas::plume(fire, settings)].into_iter().flatten() {
            let reach = gas.reach(swept(wake, gas.life, view), settings);
            let footprint = |margin| fire.fuel.footprint(wake.scale(), margin);
            if let Some((mut volume, extent)) = gas.volume(reach, footprint, view, settings) {
                let stream = gas.stream(stream, lives);
                volume.noise_offset = seen.noise_offset(volume.noise_scale, view);
                (volume.clock, volume.kelvin) = (stream.clock, fire.temperature);
                volume.middle = fire.fuel.middle(seen.poses());
                volume.sweep = wake.velocity(stream.lag) * gas.life / volume.rise;
                volume.firelight = light.color * light.intensity;
                self.placed.push(Placed { source: self.sources.len(), volume, stream, extent });
            }
        }
        let embers = embers(seen, stream, game, view);
        if embers.is_none() && self.placed.len() == first_volume {
            return;
        }

        let flames =
            self.placed.get(first_volume).map(|it| it.volume).filter(|it| it.is_plume == 0);
        let shows_faces = flames.is_some() && seen.instance.is_some();
        let glow = Glow {
            kelvin: fire.surface_temperature,
            intensity: wake.recent_intensity() * settings.intensity,
            clock,
            grain: 0.6 / fire.height,
        };
        let source = Source {
            fuel: Arc::clone(&fire.fuel),
            pieces: flames.map_or(0..0, |flames| self.add_pieces(seen, &flames)),
            intensity: wake.steps[0].intensity * settings.intensity,
            glow: (shows_faces && glow.kelvin > 0.0).then_some(glow),
            embers,
        };
        self.sources.push(source);
        self.add_wake(wake, settings.intensity, view);
    }

    fn add_wake(&mut self, wake: &Wake, factor: f32, view: &View) {
        let mut poses = wake.poses.iter();
        for step in &wake.steps {
            self.intensities.push(step.intensity * factor);
            let origin = view.relative(step.origin).to_vec3a();
            let moved = |pose: &Affine3A| {
                rows::columns(Affine3A { translation: pose.translation + origin, ..*pose })
            };
            self.poses.extend(poses.by_ref().take(wake.fuel.pieces.len()).map(moved));
        }
    }

    fn add_pieces(&mut self, seen: &Seen<'_>, flames: &Volume) -> Range<u32> {
        let (first, mut first_sample) = (self.pieces.len() as u32, 0);
        for (piece, pose) in seen.fire.fuel.pieces.iter().zip(seen.poses()) {
            let field = &piece.field;
            let to_world = pose
                * Affine3A::from_translation(field.origin)
                * Affine3A::from_scale(Vec3::splat(field.spacing));
            let (bounds, from_world) = (piece.bounds.transformed(&pose), to_world.inverse());
            let cell = |point: Vec3| ((point - flames.corner) / flames.cell).round().as_uvec3();
            let [low, high] = [bounds.min - flames.sheath, bounds.max + flames.sheath]
                .map(|point| cell(point).min(flames.size));
            // A joint that is scaled to nothing hides its piece.
            self.pieces.extend(from_world.is_finite().then(|| Piece {
                from_world: rows::columns(from_world),
                to_world: rows::columns(to_world),
                size: field.size,
                first_sample,
                first_cell: low,
                spacing: longest_axis(to_world),
                cells: high.saturating_sub(low),
                padding: 0.0,
            }));
            first_sample += field.distances.len() as u32;
        }
        first..self.pieces.len() as u32
    }

    /// Keeps the volumes that fit, flames before plumes and near before far, and gives each its room.
    fn arrange(&mut self, most_layers: u32) {
        let nearness = |it: &Placed| (it.volume.near.to_bits(), it.source, it.volume.is_plume);
        self.placed.sort_unstable_by_key(|it| (it.volume.is_plume, nearness(it)));
        self.placed.truncate(MAX_VOLUMES);
        let (mut cells, mut layers) = (0, 0);
        self.placed.retain_mut(|Placed { volume, .. }| {
            (volume.first_cell, volume.first_layer) = (cells, layers);
            let fits = layers + volume.size.z <= most_layers;
            if fits {
                cells += volume.size.element_product();
                layers += volume.size.z;
            }
            fits
        });
        (self.cells, self.layers) = (cells, layers);
        self.placed.sort_unstable_by_key(nearness);
    }
}

/// Around the faces while they burnt in the last `seconds`, relative to the camera.
fn swept(wake: &Wake, seconds: f32, view: &View) -> Aabb {
    let steps = wake.steps.iter().take((seconds / STEP) as usize + 3);
    steps.filter(|step| step.intensity > 0.0).fold(Aabb::EMPTY, |all, step| {
        let origin = view.relative(step.origin);
        all.union(Aabb { min: step.bounds.min + origin, max: step.bounds.max + origin })
    })
}

/// `None` if there are none, or none in view.
fn embers(seen: &Seen<'_>, wake: Stream, game: &Context, view: &View) -> Option<Embers> {
    let (fire, settings) = (&seen.fire, game.settings.get::<FireSettings>());
    let alive = (fire.embers * settings.embers * LONGEST_LIFE).min(MAX_EMBERS);
    let (lift, wander) = (1.3 * fire.height.sqrt(), 0.4 * fire.height.sqrt() * settings.turbulence);
    let swept = swept(&seen.burning.wake, LONGEST_LIFE, view);
    let reach = (1.5 * (lift + wander) + settings.wind.length()) * LONGEST_LIFE + 1.0;
    view.extent(Aabb { min: swept.min - reach, max: swept.max + reach })?;
    let noise_scale = 0.15 / fire.height;
    let lives = fire.instant(&game.clocks).0 / f64::from(LONGEST_LIFE);
    (alive > 0.0).then(|| Embers {
        stream: gas::flow(wake, alive.ceil() as u32, LONGEST_LIFE, lives),
        noise_offset: seen.noise_offset(noise_scale, view),
        noise_scale,
        wind: settings.wind,
        kelvin: 1.05 * fire.temperature,
        lift,
        wander,
        radius: 0.005 * fire.height.sqrt(),
        share: alive / alive.ceil(),
    })
}
