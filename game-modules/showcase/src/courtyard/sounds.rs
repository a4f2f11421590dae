//! The courtyard's sounds, all made by code.

use crate::synthesis::{noise, sound, tone};
use bunraku::{Random, prelude::*};
use bunraku_audio::{EventSounds, Mixer, Moment, Sound, Speaker};

/// A pentatonic scale on D, in hertz.
const SCALE: [f32; 6] = [293.66, 311.13, 392.0, 440.0, 466.16, 587.33];
/// The tune: a degree of the scale for each beat, or a rest past its end.
const TUNE: [usize; 16] = [0, 9, 2, 3, 9, 4, 3, 9, 2, 9, 1, 0, 9, 5, 3, 9];
const BEAT: f32 = 0.75;

pub(super) fn footfalls() -> Result<EventSounds> {
    let mut grit = noise(0.7);
    let step =
        sound(0.15, |time| 0.5 * grit() * libm::expf(-45.0 * time) + 0.3 * tone(time, 90.0, 0.1))?;
    let step = Speaker::once(&step).with_pitch_spread(0.12);
    Ok(EventSounds::new()
        .on(Moment::Footstep, step.clone().with_volume(0.5))
        .on(Moment::Land, step))
}

pub(super) fn thud() -> Result<Sound> {
    let mut crack = noise(0.3);
    sound(0.4, |time| {
        let ring = 0.12 * (tone(time, 1870.0, 0.35) + tone(time, 2630.0, 0.25));
        0.35 * crack() * libm::expf(-50.0 * time) + 0.4 * tone(time, 110.0, 0.2) + ring
    })
}

pub(super) fn chime(degree: usize) -> Result<Sound> {
    let hertz = 2.0 * SCALE[degree + 2];
    sound(0.9, |time| 0.35 * tone(time, hertz, 0.8) + 0.15 * tone(time, 3.0 * hertz, 0.4))
}

pub(super) fn crackle() -> Result<Sound> {
    let (mut roar, mut random, mut pop) = (noise(0.95), Random::new(2), 0.0);
    sound(2.0, |_| {
        pop = if random.below(1500) == 0 { random.between(0.1..0.4) } else { pop * 0.985 };
        0.25 * roar() + pop * random.between(-1.0..1.0)
    })
}

pub(super) fn start_music(game: &Context) -> Result<()> {
    let tune = sound(BEAT * TUNE.len() as f32, |time| {
        // Each note rings on through the next beat, and so does the last through the first.
        let note = |beats_ago: usize| {
            let beat = ((time / BEAT) as usize + TUNE.len() - beats_ago) % TUNE.len();
            let age = time % BEAT + BEAT * beats_ago as f32;
            SCALE.get(TUNE[beat]).map_or(0.0, |hertz| {
                0.12 * tone(age, *hertz, 1.4) + 0.05 * tone(age, 2.0 * hertz, 0.6)
            })
        };
        note(0) + note(1)
    })?;
    game.single_mut::<Mixer>()?.play_music(&tune, 2.0);
    Ok(())
}
