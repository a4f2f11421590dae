//! 2,500 figures march, moved and posed by the GPU.

use bunraku::prelude::*;
use bunraku_crowd::{Crowd, Crowds, Member};

pub(crate) fn add(app: &mut App) -> Result<()> {
    let mut crowd = Crowd::builder(bunraku_figure::model()?).clips(["walk"]).build()?;
    let walk = crowd.clip("walk")?;
    crowd.extend((0..2500).map(|index| {
        let place = Vec3::new((index % 50) as f32 - 24.5, 0.0, -1.0 - (index / 50) as f32) * 2.0;
        let member = Member::new(place, walk).with_time(index as f32 * 0.37);
        member.with_velocity(Vec2::Y * bunraku_figure::WALK_SPEED)
    }))?;
    app.add_module(Crowds)?.context.world.spawn((crowd,));
    Ok(())
}
