//! The player's character, by keys, gamepad or mouse.

use super::cast::Cast;
use super::fight::Fighter;
use super::find;
use crate::figure::turn;
use bunraku::anim::director::Director;
use bunraku::math::vec3;
use bunraku::render::Projection;
use bunraku::{Action, StateHasher, prelude::*, saving::Saved};
use bunraku_characters::Controller;
use bunraku_figure::RUN_SPEED;
use bunraku_navigation::{Avoided, NavMesh};
use bunraku_particles::Decal;
use bunraku_physics::{Layers, Ray, Space};
use bunraku_ui::GameUi;
use serde::{Deserialize, Serialize};

pub(super) const START: Vec3 = vec3(-1.5, 0.0, 4.6);
const CROUCH_SPEED: f32 = 2.0;
/// Metres within which a corner of a route counts as reached.
const CORNER: f32 = 0.25;
/// The steps after which a blocked route is given up.
const PATIENCE: u32 = 60;
/// A hero who has leapt the wall and fallen this low starts again.
const LOWEST: f32 = -1.0;
/// In picture widths: a button that is dragged farther turns the camera, and makes no click.
const LONGEST_CLICK: f32 = 0.01;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Hero {
    pub is_out: bool,
    /// The corners that are left of the way to a click, last first.
    route: Vec<Vec3>,
    /// The steps for which that way has been blocked.
    stalled: u32,
    dragged: f32,
}

/// The ring that marks the end of the route.
struct Goal;

impl Hero {
    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.integer(self.is_out).floats(self.route.iter().flat_map(Vec3::to_array));
    }
}

pub(super) fn actions() -> [Action; 7] {
    [
        Action::axis_2d("move").with_wasd().with_left_stick(),
        Action::button("jump", [Button::Space, Button::PadSouth]),
        Action::button("crouch", [Button::C, Button::PadEast]),
        Action::button("take", [Button::E, Button::PadNorth]),
        Action::button("strike", [Button::F, Button::PadWest]),
        Action::button("walk_there", [Button::MouseLeft]),
        Action::button("pause", [Button::Escape, Button::PadStart]),
    ]
}

pub(super) fn spawn(game: &mut Context, cast: &Cast) -> Result<()> {
    let mut controller = Controller::new(START);
    controller.set_yaw(std::f32::consts::PI);
    let hero = cast.spawn(game, "hero", &cast.hero, controller)?;
    game.world.insert(hero, (Hero::default(), Avoided::new(0.3))).map_err(Error::other)?;
    game.world.spawn((Goal, Saved::new("goal"), Transform::IDENTITY));

    let mut orbit = OrbitCamera::new(Vec3::Y * 1.6, 4.4).with_angles(0.0, 0.2).following(hero);
    (orbit.pitch_limits, orbit.distance_limits) = (-0.5..=1.3, 2.0..=12.0);
    let lens = Camera::new(Projection::Perspective { field_of_view: 0.95, near: 0.1 });
    game.world.spawn((Saved::new("camera"), orbit, lens, Transform::IDENTITY));
    Ok(())
}

pub(super) fn obey(game: &mut Context) -> Result<()> {
    let entity = find::<Hero>(game)?;
    take_click(game, entity)?;
    let (view, stick) = (game.single::<OrbitCamera>()?.yaw, game.input.axis_2d("move"));
    type Parts<'a> = (&'a mut Hero, &'a mut Controller, &'a mut Director, &'a mut Fighter);
    let (hero, controller, director, fighter) =
        game.world.query_one_mut::<Parts<'_>>(entity).map_err(Error::other)?;
    let is_free = fighter.is_alive() && !hero.is_out;

    let gap = |corner: &Vec3| (*corner - controller.position()).with_y(0.0);
    hero.route.pop_if(|corner| gap(corner).length() < CORNER);
    let is_stalled = !hero.route.is_empty() && controller.velocity().length() < CROUCH_SPEED / 2.0;
    hero.stalled = if is_stalled { hero.stalled.saturating_add(1) } else { 0 };
    if stick != Vec2::ZERO || !is_free || hero.stalled > PATIENCE {
        hero.route.clear();
    }
    let way = match hero.route.last() {
        Some(corner) => gap(corner).normalize_or_zero(),
        None if is_free => turn(Vec3::Y, view) * vec3(stick.x, 0.0, -stick.y),
        None => Vec3::ZERO,
    };
    if controller.position().y < LOWEST {
        controller.teleport(START);
    }
    controller.crouch(game.input.is_held("crouch"));
    controller.steer(way * if controller.is_crouched() { CROUCH_SPEED } else { RUN_SPEED });
    if is_free && game.input.was_pressed("jump") {
        controller.jump();
    }
    if !game.input.is_held("jump") {
        controller.release_jump();
    }
    if is_free && game.input.was_pressed("strike") {
        fighter.swing(director, game.clocks.steps());
    }
    let goal = hero.route.first().copied();
    mark(game, goal)
}

fn take_click(game: &Context, entity: Entity) -> Result<()> {
    let mut hero = game.single_mut::<Hero>()?;
    hero.dragged += game.input.cursor_motion().length();
    if game.input.was_pressed("walk_there") {
        hero.dragged = 0.0;
    }
    if !game.input.was_released("walk_there") || hero.dragged > LONGEST_CLICK {
        return Ok(());
    }
    let space = Space::of(game)?;
    let Some(hit) = Ray::through_cursor(game).and_then(|ray| space.cast(ray, Layers::LEVEL)) else {
        return Ok(());
    };
    let from = game.world.get::<&Controller>(entity).map_err(Error::other)?.position();
    match game.single::<NavMesh>()?.path(from, hit.point) {
        Ok(path) => hero.route = path.points().iter().skip(1).rev().copied().collect(),
        Err(_) => game.ui().toast("There is no way there on foot"),
    }
    Ok(())
}

fn mark(game: &mut Context, goal: Option<Vec3>) -> Result<()> {
    let marker = find::<Goal>(game)?;
    let Some(goal) = goal else {
        game.world.remove_one::<Decal>(marker).ok();
        return Ok(());
    };
    let ring = Decal::ring(0.45, 0.07).with_color(Vec4::new(1.6, 1.3, 0.6, 1.0)).glowing();
    game.world.get::<&mut GlobalTransform>(marker).map_err(Error::other)?.teleport();
    game.world.insert(marker, (Transform::from_translation(goal), ring)).map_err(Error::other)
}
