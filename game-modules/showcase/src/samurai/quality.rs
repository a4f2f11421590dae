//! Levels of quality. They change the picture and never the game.

use super::StageSettings;
use bunraku::prelude::*;
use bunraku_ui::GameUi;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quality {
    Low,
    Medium,
    High,
    /// Low in a window on a software driver. A picture that nobody waits for is high on any device.
    Auto,
}

pub(super) const NAMES: &[(&str, Quality); 4] = &[
    ("auto", Quality::Auto),
    ("low", Quality::Low),
    ("medium", Quality::Medium),
    ("high", Quality::High),
];

/// Each key, with its value from low to high.
const LEVELS: [(&str, [&str; 3]); 15] = [
    ("display.render_scale", ["0.5", "1", "1"]),
    ("landscape.quality", ["low", "medium", "high"]),
    ("meshes.lod_error", ["2", "1", "1"]),
    ("crowd_detail.impostor_size", ["96", "64", "48"]),
    ("shadows.size", ["512", "1536", "3072"]),
    ("shadows.far", ["14", "24", "28"]),
    ("shadows.filter", ["narrow", "narrow", "wide"]),
    ("post.anti_aliasing", ["false", "true", "true"]),
    ("fire.ray_pixels", ["2", "2", "1"]),
    ("fire.step", ["1.5", "1", "0.8"]),
    ("fire.cells", ["40000", "150000", "300000"]),
    ("fire.parcels", ["1000", "3000", "6000"]),
    ("fire.smoke", ["0", "1", "1"]),
    ("fire.haze", ["0", "1", "1"]),
    ("leaves.litter", ["14", "28", "28"]),
];

/// Applies the level when it changes. It runs in a frame's stage, where the device is known.
pub(super) fn system() -> System {
    let mut applied = None;
    System::exclusive("follow the quality", move |game| {
        let wanted = game.settings.get::<StageSettings>().quality;
        let is_slow = game.has_window() && game.device_info().is_some_and(|it| it.is_software);
        let level = match wanted {
            Quality::Auto if is_slow => Quality::Low,
            Quality::Auto => Quality::High,
            level => level,
        };
        if applied.replace(level) == Some(level) {
            return Ok(());
        }
        if wanted == Quality::Auto && is_slow {
            log::info!("the driver draws in software, so samurai.quality=auto is low");
            game.ui().toast("Low quality, for a software driver. Pause to change it.");
        }
        LEVELS.iter().try_for_each(|(key, it)| game.settings.suggest(key, it[level as usize]))
    })
}
