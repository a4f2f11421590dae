//! The model viewer.

use crate::stage::{Backdrop, FIELD_OF_VIEW, spawn_camera};
use bunraku::{anim::Aabb, prelude::*};
use bunraku_characters::hide_spare_props;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Every model is scaled so that its longest side is this many metres.
const SHOWN_SIZE: f32 = 2.0;
/// The poses of a clip that the framing allows for.
const FRAMED_POSES: u8 = 16;
/// A share of the model's height.
const STANDING_TOLERANCE: f32 = 0.02;
const FADE_SECONDS: f32 = 0.2;

#[derive(Clone, Default)]
struct ViewerSettings {
    clip: String,
    clips_from: String,
    hide: String,
    skinning: Option<SkinningMethod>,
}

impl Section for ViewerSettings {
    const NAME: &str = "viewer";

    fn fields(&mut self) -> Vec<Field<'_>> {
        let methods = &[
            ("file", None),
            ("linear", Some(SkinningMethod::Linear)),
            ("dual-quaternion", Some(SkinningMethod::DualQuaternion)),
        ];
        vec![
            Field::text("clip", &mut self.clip).about("The clip that plays when the model opens"),
            Field::text("clips_from", &mut self.clips_from)
                .about("A file whose clips the model borrows"),
            Field::text("hide", &mut self.hide)
                .about("Nodes to hide when the model opens, between commas"),
            Field::choice("skinning", &mut self.skinning, methods).about("The skinning method"),
        ]
    }
}

/// Marks the model on show.
struct Shown;

/// A scene that shows a model file, looping `clip` or else its first clip.
/// N and P step through the clips.
/// The clips of the file `clips_from` come before the model's own, retargeted if the rigs differ.
pub fn viewer(path: &Path, clip: Option<&str>, clips_from: Option<&Path>) -> Scene {
    // As settings, these two are noted in recordings and profiles.
    let settings = ViewerSettings {
        clip: clip.unwrap_or_default().into(),
        clips_from: clips_from.map(Path::to_string_lossy).unwrap_or_default().into(),
        ..ViewerSettings::default()
    };
    let path = PathBuf::from(path);
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Scene::new(name, "The model viewer (N and P step through the clips)", move |app| {
        let model = app.context.assets.load_model(&path);
        app.context.settings.add(settings.clone())?;
        let apply_skinning =
            System::new("apply skinning", apply_skinning).writes::<ModelInstance>();
        app.add_module(Backdrop)?
            .add_system(Stage::Input, System::exclusive("change clip", change_clip))
            .add_system(Stage::Pose, apply_skinning)
            .on_start(move |game| {
                let model = with_borrowed_clips(game, model.wait()?)?;
                spawn(game, ModelInstance::new(model))
            });
        Ok(())
    })
}

fn with_borrowed_clips(game: &Context, model: Arc<Model>) -> Result<Arc<Model>> {
    let file = &game.settings.get::<ViewerSettings>().clips_from;
    if file.is_empty() {
        return Ok(model);
    }
    let source = game.assets.load_model(file).wait()?;
    Ok(Arc::new(Arc::unwrap_or_clone(model).with_clips_from(&source)?))
}

fn spawn(game: &mut Context, mut instance: ModelInstance) -> Result<()> {
    let hidden = game.settings.get::<ViewerSettings>().hide.split(',').map(str::trim);
    hidden
        .filter(|name| !name.is_empty())
        .try_for_each(|name| instance.set_visible(name, false))?;
    if game.settings.get::<ViewerSettings>().hide.is_empty() {
        let names = hide_spare_props(&mut instance);
        if !names.is_empty() {
            log::info!("hiding the spare props {names:?}; `--set viewer.hide=,` shows them");
        }
    }
    let player = match game.settings.get::<ViewerSettings>().clip.as_str() {
        "" => ClipPlayer::new(instance.model(), 0_usize).ok(),
        clip => Some(ClipPlayer::new(instance.model(), clip)?),
    };

    let at_rest = swept_bounds(&mut instance, None);
    let mut bounds = swept_bounds(&mut instance, player.as_ref().map(ClipPlayer::clip));
    // A model that was made to stand on y = 0 stays there, even if a sword dips below.
    if at_rest.min.y.abs() < STANDING_TOLERANCE * at_rest.size().y {
        bounds.min.y = 0.0;
    }
    if bounds.is_empty() || bounds.size().max_element() <= 0.0 {
        log::warn!("{} has no triangles to show", instance.model().name());
        bounds = Aabb { min: Vec3::ZERO, max: Vec3::ONE };
    }
    let scale = SHOWN_SIZE / bounds.size().max_element();
    let (size, foot) = (bounds.size() * scale, bounds.center().with_y(bounds.min.y));
    // A flat model would fight with the floor for the same depth.
    let lift = Vec3::Y * if size.y < 0.01 { 0.01 } else { 0.0 };
    let transform = Transform::from_translation(lift - foot * scale).with_scale(Vec3::splat(scale));

    let entity = game.world.spawn((Shown, transform, instance));
    if let Some(player) = player {
        game.world.insert_one(entity, player).map_err(Error::other)?;
    }
    let distance =
        0.62 * size.y.max(0.75 * SHOWN_SIZE) / libm::tanf(FIELD_OF_VIEW / 2.0) + size.z / 2.0;
    spawn_camera(game, OrbitCamera::new(Vec3::Y * size.y * 0.47, distance).with_angles(0.35, 0.2));
    Ok(())
}

/// The box around the visible vertices through a whole clip, or in the rest pose.
pub(crate) fn swept_bounds(instance: &mut ModelInstance, clip: Option<usize>) -> Aabb {
    let model = instance.model().clone();
    let mut bounds = Aabb::EMPTY;
    for step in 0..=clip.map_or(0, |_| FRAMED_POSES) {
        if let Some(clip) = clip.map(|index| &model.clips()[index]) {
            clip.sample(
                clip.duration() * f32::from(step) / f32::from(FRAMED_POSES),
                instance.pose_mut(),
            );
            instance.resolve();
        }
        let parts = instance.posed_vertices().into_iter().enumerate();
        let visible = parts.filter(|(part, _)| instance.is_part_visible(*part));
        bounds = bounds.union(Aabb::from_points(visible.flat_map(|(_, vertices)| vertices)));
    }
    bounds
}

fn change_clip(game: &mut Context) -> Result<()> {
    let step = isize::from(game.input.was_pressed(Button::N))
        - isize::from(game.input.was_pressed(Button::P));
    if step == 0 {
        return Ok(());
    }
    for (_, instance, player) in game.world.query_mut::<(&Shown, &ModelInstance, &mut ClipPlayer)>()
    {
        let model = instance.model();
        let next =
            (player.clip() as isize + step).rem_euclid(model.clips().len() as isize) as usize;
        player.fade_to(model, next, FADE_SECONDS)?;
        log::info!("clip {next}: {}", model.clips()[player.clip()].name());
    }
    Ok(())
}

fn apply_skinning(game: &Context) {
    let chosen = game.settings.get::<ViewerSettings>().skinning;
    for (_, instance) in &mut game.world.query::<(&Shown, &mut ModelInstance)>() {
        instance.set_skinning(chosen.unwrap_or(instance.model().skinning_method()));
    }
}
