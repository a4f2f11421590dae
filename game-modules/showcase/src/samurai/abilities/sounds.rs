//! The abilities' sounds, all made by code.

use crate::samurai::sounds::{impact, rush};
use crate::synthesis::{noise, sound, tone};
use bunraku::prelude::*;
use bunraku_audio::{Mixer, Sound, Speaker};
use bunraku_combat::{Ability, Cue, Phase};
use std::f32::consts::{PI, TAU};

pub(super) struct Sounds {
    chime: Sound,
    breath: Sound,
    swish: Sound,
    shimmer: Sound,
    swell: Sound,
    boom: Sound,
    fork: Sound,
    cut: Sound,
    thud: Sound,
}

/// A chord that glides by a factor in pitch, and is loudest at the share `peak` of its length.
fn glide(seconds: f32, hertz: f32, factor: f32, peak: f32) -> Result<Sound> {
    sound(seconds, |time| {
        let share = time / seconds;
        let phase = TAU * hertz * time * (1.0 + (factor - 1.0) * share / 2.0);
        let chord: f32 = [1.0, 1.5, 2.01].into_iter().map(|it| libm::sinf(phase * it) / it).sum();
        let loudness = (share / peak).min((1.0 - share) / (1.0 - peak));
        0.16 * chord * libm::sinf(PI / 2.0 * loudness).powi(2)
    })
}

impl Sounds {
    pub(super) fn new() -> Result<Self> {
        let (mut rumble, mut crack) = (noise(0.96), noise(0.4));
        let boom = sound(1.6, |time| {
            let earth =
                1.6 * rumble() * libm::expf(-3.5 * time) + 0.3 * crack() * libm::expf(-22.0 * time);
            (earth + 0.5 * tone(time, 44.0, 1.2)).clamp(-1.0, 1.0)
        })?;
        Ok(Self {
            chime: sound(0.3, |time| {
                0.2 * tone(time, 1320.0, 0.25) + 0.1 * tone(time, 1980.0, 0.15)
            })?,
            breath: rush(0.7, 0.88, 1.4)?,
            swish: rush(0.2, 0.45, 0.55)?,
            shimmer: glide(0.55, 620.0, 1.9, 0.3)?,
            swell: glide(0.7, 82.0, 2.4, 0.85)?,
            boom,
            fork: sound(1.1, |time| 0.13 * (tone(time, 880.0, 1.1) + tone(time, 891.0, 1.1)))?,
            cut: impact(0.15, 140.0, 0.09)?,
            thud: impact(0.55, 62.0, 0.0)?,
        })
    }
}

pub(super) fn play(game: &Context, hero: Entity, cue: Cue) -> Result<()> {
    let sounds = game.single::<Sounds>()?;
    let (sound, pitch) = match cue {
        Cue::Aimed(_) => (&sounds.chime, 0.5),
        Cue::Refused(_) => (&sounds.thud, 1.8),
        Cue::Marked(_) => (&sounds.chime, 1.0),
        Cue::TookOff => (&sounds.breath, 1.4),
        Cue::Landed => (&sounds.thud, 1.2),
        Cue::Hit(Ability::Judgement, _) => return Ok(()),
        Cue::Hit(_, hit) => (if hit.severed { &sounds.cut } else { &sounds.thud }, 1.0),
        Cue::Began(_, Phase::Split) => (&sounds.breath, 0.7),
        Cue::Began(_, Phase::Fade | Phase::Withdraw) => (&sounds.breath, 0.9),
        Cue::Began(_, Phase::Write) => (&sounds.shimmer, 0.6),
        Cue::Began(_, Phase::Charge) => (&sounds.swell, 1.0),
        Cue::Began(_, Phase::Fall) => (&sounds.swish, 0.6),
        Cue::Began(_, Phase::Land) => (&sounds.boom, 1.0),
        Cue::Began(_, Phase::Forge) => (&sounds.shimmer, 1.2),
        Cue::Began(_, Phase::Strike) => (&sounds.swish, 1.3),
        Cue::Began(_, Phase::Ring) => (&sounds.fork, 1.0),
        _ => return Ok(()),
    };
    let place = |entity| game.world.get::<&Transform>(entity).map(|it| it.translation);
    let point = match cue {
        Cue::Hit(_, hit) => hit.point,
        Cue::Began(summon, _) => place(summon).map_err(Error::other)?,
        _ => place(hero).map_err(Error::other)?,
    };
    let speaker = Speaker::once(sound).with_pitch(pitch).with_pitch_spread(0.04);
    game.single_mut::<Mixer>()?.play_at(speaker.with_range(10.0, 90.0), point);
    Ok(())
}
