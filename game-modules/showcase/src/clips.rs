//! The built-in figure's clips side by side, one group at a time.

use crate::figure::{ARMOURY, turn};
use crate::stage::{Backdrop, spawn_camera};
use bunraku::prelude::*;
use bunraku_figure::Prop::{self, Bow, Crossbow, Helmet, Shield, Spear, Sword};
use std::sync::Arc;

/// Radians. A three-quarter view shows both the stride and the front.
const HEADING: f32 = 0.9;
const COLUMNS: usize = 5;
/// Seconds from one clip of a routine to the next.
const FADE: f32 = 0.1;

/// Clips that play in turn, and what the figure carries for them.
type Routine = (&'static [&'static str], &'static [Prop]);

const SOLDIER: &[Prop] = &[Sword, Shield, Helmet];

const LOCOMOTION: &[Routine] = &[
    (&["crouch_idle"], &[]),
    (&["crouch_walk"], &[]),
    (&["crouch_run"], &[]),
    (&["sprint"], &[]),
    (&["walk_back"], &[]),
    (&["strafe_left"], &[]),
    (&["strafe_right"], &[]),
    (&["turn_left"], &[]),
    (&["turn_right"], &[]),
    (&["jump_start", "jump_air", "jump_land"], &[]),
    (&["swim_idle"], &[]),
    (&["swim"], &[]),
];

const COMBAT: &[Routine] = &[
    (&["unarmed_attack", "combat_idle"], &[]),
    (&["sword_attack", "hit"], SOLDIER),
    (&["two_handed_attack"], &[Sword]),
    (&["polearm_attack"], &[Spear, Helmet]),
    (&["bow_attack"], &[Bow]),
    (&["crossbow_attack"], &[Crossbow]),
    (&["throw_attack"], &[]),
    (&["spell_cast", "spell_channel"], &[]),
    (&["charge"], SOLDIER),
    (&["combat_idle"], SOLDIER),
    (&["march"], &[Spear, Shield, Helmet]),
    (&["attention"], &[Spear, Shield, Helmet]),
    (&["stun"], &[]),
    (&["death"], &[]),
];

const ACTIVITY: &[Routine] = &[
    (&["sit_down", "sit", "sit_up"], &[]),
    (&["kneel_down", "kneel", "kneel_up"], &[]),
    (&["sleep_down", "sleep", "sleep_up"], &[]),
    (&["loot"], &[]),
    (&["wave"], &[]),
    (&["bow"], &[]),
    (&["cheer"], &[]),
    (&["point"], &[]),
    (&["dance"], &[]),
];

/// The mount's clip, the rider's, and the height above the floor.
const RIDING: [(&str, &str, f32); 5] = [
    ("idle", "mount_idle", 0.0),
    ("walk", "mount_idle", 0.0),
    ("run", "mount_run", 0.0),
    ("fly", "mount_flight", 1.3),
    ("fly", "mount_taxi", 1.3),
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Group {
    Locomotion,
    #[default]
    Combat,
    Activity,
    Riding,
}

#[derive(Default)]
struct ClipsSettings {
    group: Group,
    from: String,
    clip: String,
}

impl Section for ClipsSettings {
    const NAME: &str = "clips";

    fn fields(&mut self) -> Vec<Field<'_>> {
        const GROUPS: &[(&str, Group)] = &[
            ("locomotion", Group::Locomotion),
            ("combat", Group::Combat),
            ("activity", Group::Activity),
            ("riding", Group::Riding),
        ];
        vec![
            Field::choice("group", &mut self.group, GROUPS).about("The clips to start with"),
            Field::text("from", &mut self.from)
                .about("A file that lends one figure a clip instead"),
            Field::text("clip", &mut self.clip).about("That clip, if it is not the file's first"),
        ]
    }
}

/// Where a figure is in its routine.
struct Performer {
    clips: &'static [&'static str],
    current: usize,
    seconds: f32,
}

pub(crate) fn scene() -> Scene {
    Scene::new("clips", "The built-in figure's clips, its props and its mount", |app| {
        app.add_module(Backdrop)?
            .add_settings::<ClipsSettings>()?
            .add_system(Stage::Gameplay, System::exclusive("perform", perform))
            .on_start(spawn);
        Ok(())
    })
}

fn spawn(game: &mut Context) -> Result<()> {
    let settings = game.settings.get::<ClipsSettings>();
    match settings.group {
        _ if !settings.from.is_empty() => spawn_borrower(game),
        Group::Locomotion => spawn_performers(game, LOCOMOTION),
        Group::Combat => spawn_performers(game, COMBAT),
        Group::Activity => spawn_performers(game, ACTIVITY),
        Group::Riding => spawn_riders(game),
    }
}

/// A place in rows of `columns`, which recede from the camera. A short last row is centred.
fn place(index: usize, count: usize, columns: usize, spacing: Vec2) -> Transform {
    let (row, column) = (index / columns, index % columns);
    let in_row = columns.min(count - row * columns);
    let across = column as f32 - (in_row - 1) as f32 / 2.0;
    let back = row as f32 - (count.div_ceil(columns) - 1) as f32 / 2.0;
    Transform::from_xyz(across * spacing.x, 0.0, -back * spacing.y)
        .with_rotation(turn(Vec3::Y, HEADING))
}

fn spawn_performers(game: &mut Context, routines: &[Routine]) -> Result<()> {
    let figure = Arc::new(bunraku_figure::model_with(ARMOURY)?);
    for (index, &(clips, props)) in routines.iter().enumerate() {
        let mut body = ModelInstance::new(Arc::clone(&figure));
        for prop in ARMOURY {
            body.set_visible(prop.name(), props.contains(prop))?;
        }
        game.world.spawn((
            place(index, routines.len(), COLUMNS, Vec2::new(1.85, 3.6)),
            body,
            ClipPlayer::new(&figure, clips[0])?,
            Performer { clips, current: 0, seconds: 0.0 },
        ));
    }
    spawn_camera(game, OrbitCamera::new(Vec3::new(0.3, 0.6, 0.7), 11.9).with_angles(0.0, 0.46));
    Ok(())
}

fn spawn_borrower(game: &mut Context) -> Result<()> {
    let ClipsSettings { from, clip, .. } = game.settings.get();
    let source = game.assets.load_model(from).wait()?;
    let clip = if clip.is_empty() { "0" } else { clip };
    let figure = bunraku_figure::model()?.with_clip_from(&source, clip)?;
    let player = ClipPlayer::new(&figure, 0_usize)?;
    let mut body = ModelInstance::new(figure);
    let bounds = crate::viewer::swept_bounds(&mut body, Some(player.clip()));
    game.world.spawn((Transform::IDENTITY, body, player));
    let distance = 2.0 + bounds.size().length();
    spawn_camera(game, OrbitCamera::new(bounds.center(), distance).with_angles(HEADING, 0.15));
    Ok(())
}

fn spawn_riders(game: &mut Context) -> Result<()> {
    let (figure, mount) = (Arc::new(bunraku_figure::model()?), Arc::new(bunraku_figure::mount()?));
    let saddle = mount.skeleton().find("saddle").expect("the mount has a saddle");
    for (index, (gait, seat, height)) in RIDING.into_iter().enumerate() {
        let mut place = place(index, RIDING.len(), 3, Vec2::new(3.6, 4.5));
        place.translation.y = height;
        let body = ModelInstance::new(Arc::clone(&mount));
        let horse = game.world.spawn((place, body, ClipPlayer::new(&mount, gait)?));
        game.world.spawn((
            Transform::IDENTITY,
            Parent::joint(horse, saddle),
            ModelInstance::new(Arc::clone(&figure)),
            ClipPlayer::new(&figure, seat)?,
        ));
    }
    spawn_camera(game, OrbitCamera::new(Vec3::new(0.35, 1.5, 0.3), 12.6).with_angles(0.0, 0.3));
    Ok(())
}

/// Moves each routine of several clips on to the next, as one is about to end.
fn perform(game: &mut Context) -> Result<()> {
    let delta = game.clocks.delta();
    for (performer, body, player) in
        game.world.query_mut::<(&mut Performer, &ModelInstance, &mut ClipPlayer)>()
    {
        performer.seconds += delta;
        let duration = body.model().clips()[player.clip()].duration();
        if performer.clips.len() > 1 && performer.seconds >= duration - FADE {
            performer.current = (performer.current + 1) % performer.clips.len();
            performer.seconds = 0.0;
            player.fade_to(body.model(), performer.clips[performer.current], FADE)?;
        }
    }
    Ok(())
}
