//! A camera's own light and grade.

use crate::Context;
use bunraku_render::RenderSettings;
use hecs::{Component, EntityRef};

/// Puts the sections that the frame's camera has as components in place of the game's.
pub(super) fn apply(game: &Context, settings: &mut RenderSettings) {
    fn take<T: Component + Clone>(camera: EntityRef<'_>, section: &mut T) {
        if let Some(own) = camera.get::<&T>() {
            section.clone_from(&own);
        }
    }

    if let Some(camera) = game.camera().and_then(|it| game.world.entity(it).ok()) {
        take(camera, &mut settings.sun);
        take(camera, &mut settings.sky);
        take(camera, &mut settings.shadows);
        take(camera, &mut settings.post);
        take(camera, &mut settings.grade);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{App, Camera};
    use bunraku_anim::Transform;
    use bunraku_render::GradeSettings;

    #[test]
    fn only_the_camera_that_takes_the_picture_brings_its_grade() {
        let (mut app, mut grey) = (App::new(), GradeSettings::default());
        grey.saturation = 0.0;
        app.context.world.spawn((Transform::IDENTITY, Camera::default(), grey));
        for (priority, saturation) in [(-1, 0.0), (1, 1.0)] {
            let plain = Camera::default().with_priority(priority);
            app.context.world.spawn((Transform::IDENTITY, plain));
            app.update_frame().unwrap();
            let mut settings = RenderSettings::default();
            apply(&app.context, &mut settings);
            assert_eq!(settings.grade.saturation, saturation);
        }
    }
}
