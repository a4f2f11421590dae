//! Eyes and a hand follow a ball, on top of the graph's pose.

use bunraku::{STEP, anim::humanoid::Side, prelude::*};
use bunraku_characters::{Character, Characters, Limb, LookAt, Reach, Target};

pub(crate) fn add(app: &mut App) -> Result<()> {
    let world = &mut app.add_module(Characters)?.context.world;
    let ball = crate::shape(MeshData::sphere(0.08), Vec3::X)?;
    let ball = world.spawn((Transform::from_xyz(-0.55, 1.3, 0.4), ball));

    let (figure, target) = (bunraku_figure::model()?, Target::Entity(ball, Vec3::ZERO));
    let hand = Reach::new([Limb::arm(&figure, Side::Right)?.with_target(target)]);
    let (eyes, graph) = (LookAt::new(&figure, target)?, Character::auto(&figure, 0)?);
    world.spawn((Transform::IDENTITY, ModelInstance::new(figure), graph, eyes, hand));

    let float = move |game: &mut Context| {
        let mut place = game.world.get::<&mut Transform>(ball).map_err(Error::other)?;
        place.translation.y = 1.3 + 0.4 * (1.5 * game.clocks.steps() as f32 * STEP).sin();
        Ok(())
    };
    app.add_system(Stage::Move, System::exclusive("float", float));
    Ok(())
}
