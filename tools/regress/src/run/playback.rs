//! Plays one case in this process.

use super::device_options;
use crate::{
    Case,
    baseline::Hashes,
    budget::{Counts, counts_of},
};
use bunraku::{App, Error, Headless, InputScript, Result, Scene, assets::Image, gpu::Device};
use serde::{Deserialize, Serialize};

/// All that playing a case showed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Playback {
    pub(crate) instants: Vec<Instant>,
    /// One for each instant. They travel as files.
    #[serde(skip)]
    pub(crate) pictures: Vec<Image>,
    pub(crate) validation_messages: usize,
    pub(crate) leaked_objects: usize,
    pub(crate) has_device_closed: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Instant {
    pub(crate) tick: u64,
    pub(crate) hashes: Hashes,
    pub(crate) counts: Counts,
}

pub(super) fn play(case: &Case, scene: Scene, device: Option<&str>) -> Result<Playback> {
    let app = set_up(case, &scene)?;
    let device = Device::new(&device_options(device))?;
    let audit = device.audit();
    let mut headless = Headless::new(app, &device, case.size)?;
    let (mut instants, mut pictures, mut first_undrawn) = (Vec::new(), Vec::new(), 0);
    for tick in case.ticks() {
        // These frames are not waited for, so they overlap as in a running game.
        for earlier in tick.saturating_sub(case.lead_in).max(first_undrawn)..tick {
            headless.app.advance_to_tick(earlier)?;
            headless.draw()?;
        }
        let (instant, picture) = capture(&mut headless, tick)?;
        instants.push(instant);
        pictures.push(picture);
        first_undrawn = tick + 1;
    }
    drop((headless, scene, device));
    Ok(Playback {
        instants,
        pictures,
        validation_messages: audit.validation_messages(),
        leaked_objects: audit.live_allocations(),
        has_device_closed: audit.is_closed(),
    })
}

fn set_up(case: &Case, scene: &Scene) -> Result<App> {
    let script = case.input.as_ref().map(InputScript::load).transpose()?;
    const ANISOTROPY: &str = "meshes.anisotropy";
    let recording = script.as_ref().and_then(InputScript::recording);
    let has_anisotropy = recording.is_some_and(|it| it.settings.contains_key(ANISOTROPY));
    let mut app = scene.replay(script.unwrap_or_default(), case.seed)?;
    let settings = &mut app.context.settings;
    // Drivers differ most in this filter. A case may turn it on again.
    if !has_anisotropy {
        settings.set(ANISOTROPY, "1")?;
    }
    if let Some(preset) = &case.preset {
        settings.load_preset(preset)?;
    }
    for setting in &case.settings {
        settings.set(&setting.key, &setting.value).map_err(|error| {
            match case.file.clone().zip(setting.line) {
                Some((path, line)) => {
                    Error::File { path, problem: format!("line {line}: {error}") }
                }
                None => error,
            }
        })?;
    }

    Ok(app)
}

fn capture(headless: &mut Headless, tick: u64) -> Result<(Instant, Image)> {
    headless.app.advance_to_tick(tick)?;
    let state = headless.app.state_hash();
    let hashes = state.parts().map(|(name, hash)| (name.into(), format!("{hash:016x}"))).collect();
    let picture = headless.capture()?;
    if tick == 0 {
        // The first frame uploads the whole scene, which is no part of a frame's budget.
        headless.draw()?;
    }
    Ok((Instant { tick, hashes, counts: counts_of(&headless.finish()?) }, picture))
}
