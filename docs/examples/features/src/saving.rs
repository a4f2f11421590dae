//! The game saves early on, and goes back to that whenever the ball has rolled too far.

use bunraku::{STEP, prelude::*};

#[derive(serde::Serialize, serde::Deserialize)]
struct Speed(f32);

pub(crate) fn add(app: &mut App) -> Result<()> {
    let ball = crate::shape(MeshData::sphere(0.3), Vec3::X)?;
    let place = Transform::from_xyz(-2.0, 0.3, 0.0);
    app.save_component::<Speed>("speed")?;
    app.context.world.spawn((Saved::new("ball"), place, ball, Speed(0.0)));
    app.add_system(Stage::Move, System::exclusive("roll", roll));
    Ok(())
}

fn roll(game: &mut Context) -> Result<()> {
    for (place, speed) in game.world.query_mut::<(&mut Transform, &mut Speed)>() {
        speed.0 += 8.0 * STEP;
        place.translation.x += speed.0 * STEP;
    }
    match game.clocks.steps() {
        10 => game.saves.save("example"),
        60 => game.saves.load("example"),
        _ => {}
    }
    Ok(())
}
