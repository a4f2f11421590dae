//! Choosing foes by looking at them.

use crate::Foe;
use bunraku::prelude::*;
use bunraku::render::Projection;
use std::cmp::Reverse;

/// Marks [`Foe`]s on the screen. The aim is the cursor, or the middle of the picture before the
/// cursor has moved and while a gamepad is in use. The nearest body to it is the candidate.
///
/// It looks through the `Transform` of the camera, which has no `Parent`, so it replays exactly.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// It has no candidate unless this is set. Its marks stay either way.
    pub is_aiming: bool,
    /// How far from the aim a body may be, as a share of the picture's height.
    pub tolerance: f32,
    /// How far from the camera it may be, in metres.
    pub range: f32,
    /// The most marks that it holds.
    pub limit: usize,
    /// Foes of this team are passed over. It is 0 at first.
    pub team: u32,
    candidate: Option<Entity>,
    marks: Vec<Entity>,
}

impl Marker {
    /// One that is not aiming yet, with a tolerance of 0.12 and a range of 60 m.
    pub fn new(limit: usize) -> Self {
        let (candidate, marks) = (None, Vec::new());
        Self { is_aiming: false, tolerance: 0.12, range: 60.0, limit, team: 0, candidate, marks }
    }

    /// Where the player aims: (0, 0) is the picture's upper left, and (1, 1) its lower right.
    pub fn aim(game: &Context) -> Vec2 {
        game.input.cursor().filter(|_| !game.input.uses_gamepad()).unwrap_or(Vec2::splat(0.5))
    }

    /// Who [`Self::mark`] would mark. It is never one that is marked already.
    pub fn candidate(&self) -> Option<Entity> {
        self.candidate.filter(|_| self.is_aiming && self.marks.len() < self.limit)
    }

    /// Marks the candidate, if there is one.
    pub fn mark(&mut self) -> Option<Entity> {
        let foe = self.candidate()?;
        self.marks.push(foe);
        self.candidate.take()
    }

    /// Those marked, from the first. A foe that falls loses its mark in the same step.
    pub fn marks(&self) -> &[Entity] {
        &self.marks
    }

    /// Hands over the marks, and keeps none.
    pub fn take_marks(&mut self) -> Vec<Entity> {
        std::mem::take(&mut self.marks)
    }

    /// The start and the direction of the line of sight through the aim.
    pub(crate) fn ray(game: &Context) -> Option<(Vec3, Vec3)> {
        let sight = Sight::of(game)?;
        let [near, far] = [0.0, 1.0].map(|depth| {
            let own = (sight.aim * sight.height_at(depth)).extend(-depth);
            sight.eye.translation + sight.eye.rotation * own
        });
        Some((near, far - near))
    }

    pub(crate) fn set_marks(&mut self, marks: impl Iterator<Item = Entity>) {
        self.marks.clear();
        self.marks.extend(marks);
    }
}

/// The camera, and the aim in the picture's heights from its middle, with +Y up.
struct Sight {
    eye: Transform,
    lens: Projection,
    aim: Vec2,
}

impl Sight {
    fn of(game: &Context) -> Option<Self> {
        let mut cameras = game.world.query::<(Entity, &Camera, &Transform)>();
        let (_, camera, eye) =
            cameras.iter().max_by_key(|(entity, it, _)| (it.priority, Reverse(entity.id())))?;
        let size = game.input.picture_size().as_vec2().max(Vec2::ONE);
        let aim = (Marker::aim(game) - 0.5) * Vec2::new(size.x / size.y, -1.0);
        Some(Self { eye: *eye, lens: camera.projection, aim })
    }

    /// Where a point is seen, unless it is behind the camera.
    fn project(&self, point: Vec3) -> Option<Vec2> {
        let own = self.eye.rotation.conjugate() * (point - self.eye.translation);
        (own.z < 0.0).then(|| own.truncate() / self.height_at(-own.z))
    }

    /// The metres that the picture spans, so far ahead.
    fn height_at(&self, depth: f32) -> f32 {
        match self.lens {
            Projection::Perspective { field_of_view, .. } => {
                2.0 * depth * libm::tanf(field_of_view / 2.0)
            }
            lens => 2.0 * lens.half_height_at(depth),
        }
    }

    /// From the aim to the nearest point between a body's feet and its crown.
    fn miss(&self, feet: Vec3, height: f32) -> Option<f32> {
        let (low, high) = (self.project(feet)?, self.project(feet + Vec3::Y * height)?);
        let along = (self.aim - low).dot(high - low) / low.distance_squared(high).max(1e-12);
        Some(self.aim.distance(low.lerp(high, along.clamp(0.0, 1.0))))
    }
}

pub(crate) fn system() -> System {
    let aim = |game: &Context| {
        let mut foes = game.world.query::<(Entity, &Foe, &Transform)>();
        for marker in &mut game.world.query::<&mut Marker>() {
            marker.marks.retain(|foe| game.world.satisfies::<&Foe>(*foe));
            marker.candidate =
                marker.is_aiming.then(|| Sight::of(game)).flatten().and_then(|sight| {
                    let missed = foes.iter().filter_map(|(entity, foe, place)| {
                        let distance = place.translation.distance(sight.eye.translation);
                        let is_open = foe.team != marker.team && !marker.marks.contains(&entity);
                        let miss = sight.miss(place.translation, foe.height)?;
                        (is_open && distance <= marker.range && miss <= marker.tolerance)
                            .then_some((miss, distance, entity))
                    });
                    Some(missed.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))?.2)
                });
        }
    };
    let system = System::new("aim markers", aim).reads::<Foe>().reads::<Transform>();
    system.reads::<Camera>().writes::<Marker>()
}
