//! The camera: from one face to the whole field and back into the melee, until the player takes it.

use self::Distance::{Fields, Metres, Portraits};
use crate::figure::turn;
use bunraku::{
    prelude::*,
    render::{Projection, ShadowSettings, SkySettings},
};
use bunraku_crowd::{Crowd, Focus, MemberId};

/// The flight's length. It then goes on from [`REPEATS_FROM`].
pub(super) const SECONDS: f32 = 66.0;
const REPEATS_FROM: f32 = 14.0;
const FIELD_OF_VIEW: f32 = 0.62;
/// Metres: soldiers this near are full characters, and the camera stays this far off the ground.
const FOCUS: f32 = 11.0;
const CLEARANCE: f32 = 0.8;

/// A view that the flight passes through.
#[derive(Clone, Copy)]
struct Key {
    time: f32,
    /// From the middle of the field at 0 to the hero's eyes at 1.
    on_hero: f32,
    yaw: f32,
    pitch: f32,
    distance: Distance,
}

#[derive(Clone, Copy)]
enum Distance {
    Metres(f32),
    /// Multiples of the distance that frames the hero's face, and of the field's reach.
    Portraits(f32),
    Fields(f32),
}

const fn key(time: f32, on_hero: f32, yaw: f32, pitch: f32, distance: Distance) -> Key {
    Key { time, on_hero, yaw, pitch, distance }
}

/// It stays on the sun's side of the field.
const KEYS: [Key; 10] = [
    key(0.0, 1.0, -0.3, 0.06, Portraits(1.0)),
    key(3.0, 1.0, -0.5, 0.12, Portraits(2.0)),
    key(7.0, 1.0, -0.85, 0.15, Metres(14.0)),
    key(10.5, 0.4, -1.3, 0.2, Metres(22.0)),
    key(REPEATS_FROM, 0.0, -1.75, 0.25, Metres(15.0)),
    key(22.0, 0.0, -2.0, 0.23, Metres(52.0)),
    key(34.0, 0.0, -1.35, 0.3, Fields(2.05)),
    key(46.0, 0.0, -0.3, 0.36, Fields(0.5)),
    key(56.0, 0.0, -0.8, 0.24, Metres(24.0)),
    key(SECONDS, 0.0, -1.75, 0.25, Metres(15.0)),
];

/// The soldier whom the flight starts at.
pub(super) struct Hero {
    pub(super) crowd: Entity,
    pub(super) member: MemberId,
    pub(super) eye_height: f32,
    pub(super) portrait: f32,
}

struct Flight {
    hero: Hero,
    reach: f32,
    start: f32,
}

impl Flight {
    /// Where it is after so many steps.
    fn orbit(&self, game: &Context) -> OrbitCamera {
        let mut time =
            f64::from(self.start) + game.clocks.steps() as f64 * f64::from(bunraku::STEP);
        if time > SECONDS.into() {
            let from = f64::from(REPEATS_FROM);
            time = from + (time - from) % (f64::from(SECONDS) - from);
        }
        let [on_hero, yaw, pitch, log_distance] =
            self.between_keys(time.max(0.0) as f32).to_array();
        let crowd = game.world.get::<&Crowd>(self.hero.crowd).ok();
        let feet = crowd.and_then(|crowd| crowd.transform(self.hero.member));
        let Transform { translation, scale, .. } = feet.unwrap_or(Transform::IDENTITY);
        let ground = game.ground.below(translation).map_or(0.0, |it| it.height);
        let hero = translation.with_y(ground + self.hero.eye_height * scale.y);
        let target = (Vec3::Y * 1.5).lerp(hero, on_hero.clamp(0.0, 1.0));
        OrbitCamera::new(target, libm::expf(log_distance)).with_angles(yaw, pitch)
    }

    /// A cubic through the keys, which does not overshoot them.
    fn between_keys(&self, time: f32) -> Vec4 {
        let value = |index: usize| {
            let Key { on_hero, yaw, pitch, distance, .. } = KEYS[index];
            let metres = match distance {
                Metres(metres) => metres,
                Portraits(count) => count * self.hero.portrait,
                Fields(count) => count * self.reach,
            };
            Vec4::new(on_hero, yaw, pitch, libm::logf(metres))
        };
        let rate = |index: usize| {
            (value(index + 1) - value(index)) / (KEYS[index + 1].time - KEYS[index].time)
        };
        let slope = |index: usize| {
            let (before, after) = (rate(index.max(1) - 1), rate(index.min(KEYS.len() - 2)));
            let product = before * after;
            Vec4::select(product.cmpgt(Vec4::ZERO), 2.0 * product / (before + after), Vec4::ZERO)
        };
        let index = KEYS.partition_point(|key| key.time <= time).clamp(1, KEYS.len() - 1) - 1;
        let length = KEYS[index + 1].time - KEYS[index].time;
        let share = (time - KEYS[index].time) / length;
        let bow = slope(index) * (1.0 - share) - slope(index + 1) * share;
        let eased = share * share * (3.0 - 2.0 * share);
        value(index).lerp(value(index + 1), eased) + bow * share * (1.0 - share) * length
    }
}

pub(super) fn spawn(game: &mut Context, hero: Hero, reach: Vec2, start: f32) {
    let flight = Flight { hero, reach: reach.max_element(), start };
    let lens = Projection::Perspective { field_of_view: FIELD_OF_VIEW, near: 0.1 };
    game.world.spawn((flight, Camera::new(lens), Focus::new(FOCUS), Transform::IDENTITY));
}

pub(super) fn fly(game: &mut Context) -> Result<()> {
    let mut distance = None;
    for (flight, place) in &mut game.world.query::<(&Flight, &mut Transform)>() {
        let orbit = flight.orbit(game);
        let rotation = turn(Vec3::Y, orbit.yaw) * turn(Vec3::X, -orbit.pitch);
        let mut eye = orbit.target + rotation * Vec3::Z * orbit.distance;
        eye.y = eye.y.max(game.ground.below(eye).map_or(0.0, |it| it.height) + CLEARANCE);
        *place = Transform::from_translation(eye).with_rotation(rotation);
        distance = Some(orbit.distance);
    }
    distance.into_iter().for_each(|distance| fit_air(game, distance));
    Ok(())
}

/// At the first drag, arrow key or turn of the wheel, the camera becomes the player's.
pub(super) fn hand_over(game: &mut Context) -> Result<()> {
    use Button::{Down, Left, MouseLeft, MouseRight, Right, Up};
    let steers = [MouseLeft, MouseRight, Left, Right, Up, Down].map(|it| game.input.is_held(it));
    if steers.contains(&true) || game.input.wheel() != 0.0 {
        let mut flights = game.world.query::<(Entity, &Flight)>();
        let taken = flights
            .iter()
            .next()
            .map(|(entity, flight)| (entity, flight.orbit(game), flight.reach));
        drop(flights);
        if let Some((entity, mut orbit, reach)) = taken {
            (orbit.pitch_limits, orbit.distance_limits) = (0.0..=1.5, 1.0..=4.0 * reach);
            game.world.exchange_one::<Flight, _>(entity, orbit).map_err(Error::other)?;
        }
    }
    let distance = game.world.query_mut::<&OrbitCamera>().into_iter().next().map(|it| it.distance);
    distance.into_iter().for_each(|distance| fit_air(game, distance));
    Ok(())
}

/// Shadows and haze reach farther as the camera draws back.
fn fit_air(game: &mut Context, distance: f32) {
    let shadows = game.settings.get_mut::<ShadowSettings>();
    (shadows.near, shadows.far) = ((distance - 60.0).max(0.0) * 0.3, 110.0 + 1.8 * distance);
    game.settings.get_mut::<SkySettings>().haze_distance = 1000.0 + 4.5 * distance;
}
