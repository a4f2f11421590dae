//! A woman walks over and sits down.

use bunraku::prelude::*;
use bunraku_people::{Appearance, Expression, Outfit, People, Person, Posture};

pub(crate) fn add(app: &mut App) -> Result<()> {
    let mut look = Appearance::woman();
    look.outfit = Outfit::Casual;
    let mut person = Person::new(look)?.with_posture(Posture::Sit);
    person.set_expression(Expression::Happy);
    person.walk_to(Vec3::new(0.5, 0.0, 1.0));
    app.add_module(People)?.context.world.spawn((Transform::from_xyz(-1.5, 0.0, -1.0), person));
    Ok(())
}
