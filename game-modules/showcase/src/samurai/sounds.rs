//! The samurai's sounds, all made by code.

use crate::synthesis::{noise, sound, tone};
use bunraku::prelude::*;
use bunraku_audio::{EventSounds, Group, Mixer, Sound, Speaker};
use bunraku_combat::Hit;
use std::f32::consts::PI;

pub(super) struct Sounds {
    step: Sound,
    swing: Sound,
    slide: Sound,
    cut: Sound,
    thud: Sound,
}

/// Noise that swells and dies away.
pub(super) fn rush(seconds: f32, dullness: f32, volume: f32) -> Result<Sound> {
    let mut air = noise(dullness);
    sound(seconds, |time| {
        let swell = libm::sinf(PI * time / seconds);
        volume * air() * swell * swell
    })
}

pub(super) fn impact(dullness: f32, hertz: f32, ring: f32) -> Result<Sound> {
    let mut crack = noise(dullness);
    sound(0.5, |time| {
        let steel = ring * (tone(time, 2350.0, 0.45) + tone(time, 3410.0, 0.3));
        0.4 * crack() * libm::expf(-30.0 * time) + 0.4 * tone(time, hertz, 0.22) + steel
    })
}

/// Two gusts, which fade out and in where the loop joins.
pub(super) fn wind() -> Result<Speaker> {
    const SECONDS: f32 = 9.0;
    let (mut low, mut high) = (noise(0.985), noise(0.9));
    let wind = sound(SECONDS, |time| {
        let turn = PI * time / SECONDS;
        let gust = 0.5 + 0.3 * libm::sinf(4.0 * turn) + 0.2 * libm::sinf(6.0 * turn + 1.0);
        (0.5 * low() + 0.12 * gust * high()) * gust * (40.0 * libm::sinf(turn)).min(1.0)
    })?;
    Ok(Speaker::looping(&wind).in_group(Group::Ambience))
}

impl Sounds {
    pub(super) fn new() -> Result<Self> {
        Ok(Self {
            step: impact(0.8, 85.0, 0.0)?,
            swing: rush(0.22, 0.72, 0.8)?,
            slide: rush(0.7, 0.4, 0.25)?,
            cut: impact(0.15, 140.0, 0.09)?,
            thud: impact(0.55, 62.0, 0.0)?,
        })
    }

    /// For the events of the samurai's graph.
    pub(super) fn of_the_body(&self) -> EventSounds {
        let once = |sound| Speaker::once(sound).with_pitch_spread(0.1);
        EventSounds::new()
            .on("land", once(&self.step))
            .on("jump", once(&self.swing).with_volume(0.3))
            .on("swing", once(&self.swing))
            .on("slide", once(&self.slide))
    }

    pub(super) fn play_step(&self, game: &Context, place: Vec3) -> Result<()> {
        let step = Speaker::once(&self.step).with_pitch_spread(0.1).with_volume(0.3);
        game.single_mut::<Mixer>()?.play_at(step, place);
        Ok(())
    }

    pub(super) fn play_hit(&self, game: &Context, hit: Hit) -> Result<()> {
        let sound = if hit.severed { &self.cut } else { &self.thud };
        game.single_mut::<Mixer>()?
            .play_at(Speaker::once(sound).with_pitch_spread(0.08), hit.point);
        Ok(())
    }
}
