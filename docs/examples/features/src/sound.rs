//! A hum passes from left to right. To hear it, add `--features bunraku-audio/device`.

use bunraku::{STEP, prelude::*};
use bunraku_audio::{Audio, Sound, Speaker};

pub(crate) fn add(app: &mut App) -> Result<()> {
    // Or: `Sound::load("hum.ogg")`.
    let hum = Sound::from_fn(1.0, |time| 0.2 * (time * 220.0 * std::f32::consts::TAU).sin())?;
    let ball = crate::shape(MeshData::sphere(0.3), Vec3::Z)?;
    let parts = (Transform::from_xyz(-2.0, 1.0, 0.0), ball, Speaker::looping(&hum));
    app.add_module(Audio)?.context.world.spawn(parts);
    app.add_system(Stage::Move, System::new("swing", swing));
    Ok(())
}

fn swing(game: &Context) {
    for place in &mut game.world.query::<&mut Transform>().with::<&Speaker>() {
        place.translation.x = -2.0 * (2.0 * game.clocks.steps() as f32 * STEP).cos();
    }
}
