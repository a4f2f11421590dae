//! A person with no clips borrows one from another body. Either could be a file.

use bunraku::prelude::*;
use bunraku_figure::Likeness;

pub(crate) fn add(app: &mut App) -> Result<()> {
    let person =
        Likeness::default().model()?.with_clip_from(&bunraku_figure::postures()?, "run")?;
    let running = ClipPlayer::new(&person, "run")?;
    app.context.world.spawn((Transform::IDENTITY, ModelInstance::new(person), running));
    Ok(())
}
