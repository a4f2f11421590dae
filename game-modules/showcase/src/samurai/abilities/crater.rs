//! The ground bursts: it cracks and glows, slabs heave up round the fist, and stones fly.

use crate::figure::turn;
use bunraku::{Random, STEP, assets::Image, prelude::*};
use bunraku_particles::Decal;
use std::f32::consts::TAU;
use std::sync::Arc;

const SLABS: u8 = 15;
const STONES: u8 = 22;
/// The seconds for which rubble lies, and in which it then sinks.
const LYING: f32 = 2.6;
const SINKING: f32 = 1.2;
/// Metres a second squared. More than the earth's, or stones this small would seem to float.
const GRAVITY: f32 = 16.0;
/// The texels along a side of the cracks' picture.
const SIDE: usize = 256;

#[derive(Clone)]
pub(super) struct Rubble {
    rock: Arc<Model>,
    cracks: Arc<Image>,
}

struct Rock {
    age: f32,
    velocity: Vec3,
    /// Radians a second, about this axis.
    spin: Vec3,
    /// For a slab, the metres that it has yet to heave up.
    heave: f32,
}

/// A lump of radius 1 or so: a ball that planes have cut.
fn rock() -> Result<Model> {
    let (mut random, ball) = (Random::new(5), MeshData::sphere(1.0));
    let mut cut = || {
        (
            Vec3::from([(); 3].map(|()| random.between(-1.0..1.0))).normalize(),
            random.between(0.5..0.8),
        )
    };
    let cuts = [(); 22].map(|()| cut());
    let reach = |way: Vec3| {
        cuts.iter().map(|(normal, depth)| depth / way.dot(*normal).max(0.01)).fold(1.1, f32::min)
    };
    let positions = ball.positions.iter().map(|way| way * reach(*way)).collect();
    let earth = Material::colored(Vec3::new(0.085, 0.072, 0.062)).with_roughness(0.95);
    Ok(Model::from_mesh("rock", MeshData::new(positions, ball.indices).build()?, earth))
}

/// White cracks that wander out from the middle, fork, and thin away.
fn cracks() -> Result<Image> {
    let (mut random, mut pixels) = (Random::new(3), [255, 255, 255, 0].repeat(SIDE * SIDE));
    let middle = Vec2::splat(SIDE as f32 / 2.0);
    let mut tips: Vec<_> =
        (0..11_u8).map(|it| (middle, TAU * f32::from(it) / 11.0, 2.3_f32)).collect();
    while let Some((mut point, heading, mut width)) = tips.pop() {
        while width > 0.35 && point.distance(middle) < 0.43 * SIDE as f32 {
            let (sine, cosine) = libm::sincosf(heading + random.between(-0.8..0.8));
            for _ in 0..4 + random.below(7) {
                (point, width) = (point + Vec2::new(cosine, sine), width - 0.017);
                for near in 0..81 {
                    let [x, y] = [point.x as usize + near % 9 - 4, point.y as usize + near / 9 - 4];
                    let inside = width + 0.5 - point.distance(Vec2::new(x as f32, y as f32));
                    let alpha = &mut pixels[4 * (y * SIDE + x) + 3];
                    *alpha = (*alpha).max((255.0 * inside.min(width)) as u8);
                }
            }
            if random.below(5) == 0 {
                tips.push((point, heading + random.between(-1.2..1.2), 0.5 * width));
            }
        }
    }
    Ok(Image::new(SIDE as u32, SIDE as u32, pixels)?)
}

impl Rubble {
    pub(super) fn new(game: &Context) -> Result<Self> {
        let rubble = Self { rock: Arc::new(rock()?), cracks: Arc::new(cracks()?) };
        game.assets.prepare(&rubble.rock, None);
        Ok(rubble)
    }
}

/// Bursts the ground under a fist of this width.
pub(super) fn open(game: &mut Context, middle: Vec3, size: f32, color: Vec3) -> Result<()> {
    let Rubble { rock, cracks } = Rubble::clone(&*game.single::<Rubble>()?);
    let mut random = game.random.fork();
    let place =
        Transform::from_translation(middle).with_rotation(turn(Vec3::Y, random.between(0.0..TAU)));
    let cracked = Decal::image(cracks, Vec2::splat(4.4 * size));
    let scorch = Decal::disc(1.5 * size).with_softness(0.8 * size);
    for (decal, color, [seconds, fading]) in [
        (scorch, Vec4::new(0.012, 0.01, 0.008, 0.92), [LYING + SINKING, SINKING]),
        (cracked.clone().with_order(1), Vec4::W, [LYING + SINKING, SINKING]),
        (cracked.with_order(2).glowing(), (color * color * 5.0).extend(1.0), [LYING, 0.8 * LYING]),
    ] {
        let decal = decal.with_color(color).with_reach(0.5 * size);
        game.world.spawn((place, decal.with_fades(0.0, fading).with_lifetime(seconds)));
    }

    for index in 0..SLABS + STONES {
        let is_slab = index < SLABS;
        let around =
            turn(Vec3::Y, TAU * (f32::from(index) + random.between(0.0..0.6)) / f32::from(SLABS));
        let mut between = |low, high| random.between(low..high);
        let spot = middle + around * Vec3::Z * (size * between(0.8, 1.1));
        let spot =
            game.ground.below(spot + Vec3::Y * size).map_or(spot, |it| spot.with_y(it.height));
        let (mut place, mut state) = (
            Transform::IDENTITY,
            Rock { age: 0.0, velocity: Vec3::ZERO, spin: Vec3::ZERO, heave: 0.0 },
        );
        if is_slab {
            place.scale = Vec3::new(between(0.24, 0.36), between(0.2, 0.36), 0.13) * size;
            place.rotation =
                around * turn(Vec3::X, between(0.5, 0.95)) * turn(Vec3::Z, between(-0.4, 0.4));
            state.heave = 0.6 * place.scale.y;
        } else {
            place.scale = Vec3::new(1.0, between(0.6, 1.0), 0.8) * (between(0.04, 0.12) * size);
            state.velocity = around * Vec3::new(0.0, between(4.5, 10.0), between(1.5, 5.5));
            state.spin = around * Vec3::new(between(4.0, 12.0), between(-3.0, 3.0), 0.0);
        }
        place.translation = spot - Vec3::Y * (0.8 * state.heave);
        game.world.spawn((place, state, ModelInstance::new(Arc::clone(&rock))));
    }
    Ok(())
}

pub(super) fn settle(game: &mut Context) -> Result<()> {
    let mut sunk = Vec::new();
    for (entity, rock, place) in game.world.query_mut::<(Entity, &mut Rock, &mut Transform)>() {
        rock.age += STEP;
        let rise = 0.45 * rock.heave;
        (place.translation.y, rock.heave) = (place.translation.y + rise, rock.heave - rise);
        if rock.age > LYING {
            place.translation.y -= 1.3 * place.scale.max_element() * STEP / SINKING;
        } else if rock.velocity != Vec3::ZERO {
            rock.velocity.y -= GRAVITY * STEP;
            place.translation += rock.velocity * STEP;
            let (axis, rate) = rock.spin.normalize_and_length();
            place.rotation = (turn(axis, rate * STEP) * place.rotation).normalize();
            let floor = game.ground.below(place.translation).map_or(f32::MIN, |it| it.height);
            if rock.velocity.y < 0.0 && place.translation.y < floor + 0.3 * place.scale.y {
                let kept = if rock.velocity.y < -2.0 { 0.35 } else { 0.0 };
                rock.velocity *= Vec3::new(kept, -kept, kept);
                rock.spin *= 0.5;
            }
        }
        sunk.extend((rock.age > LYING + SINKING).then_some(entity));
    }
    sunk.into_iter().try_for_each(|it| game.world.despawn(it)).map_err(Error::other)
}
