//! Moving, looking, pausing, and the levels of quality.

use super::{hero, hold, places, tap};
use bunraku::anim::humanoid::{Bone, Humanoid, Side};
use bunraku::render::ShadowSettings;
use bunraku::{DisplaySettings, InputEvent, prelude::*};
use bunraku_characters::Controller;
use bunraku_combat::{Corpse, Fighter, FoeRing, Summoner};
use bunraku_ui::UiSettings;

fn next_frame(app: &mut App) {
    app.advance(1.0 / 60.0).unwrap();
    app.update_frame().unwrap();
}

fn height_over_ground(game: &Context, point: Vec3) -> f32 {
    point.y - game.ground.below(point).unwrap().height
}

fn toes(game: &Context) -> [Vec3; 2] {
    let mut query = game.world.query_one::<(&ModelInstance, &GlobalTransform)>(hero(game));
    let (body, place) = query.get().unwrap();
    let humanoid = Humanoid::detect(body.model().skeleton());
    Side::BOTH.map(|side| {
        let toe = body.joint_transform(humanoid.joint(Bone::Toes(side)).unwrap()).unwrap();
        place.affine().transform_point3(Vec3::from(toe.translation).as_dvec3()).as_vec3()
    })
}

/// A toe is down while it is within 5 mm of the height that it has at rest. A foot that skated
/// would travel with the body meanwhile.
pub(super) fn planted_feet_stay_put_at_every_pace(app: &mut App) {
    (0..20).for_each(|_| next_frame(app));
    let rest = toes(&app.context).map(|it| height_over_ground(&app.context, it));
    for (push, way) in [(0.0, 1.0), (0.35, -1.0), (0.6, 1.0), (1.0, -1.0)] {
        app.send_input(InputEvent::LeftStick(Vec2::X * push * way));
        app.advance(0.8).unwrap();
        let (mut landed, mut slide, mut frames_down) = ([None; 2], 0.0_f32, 0);
        for _ in 0..80 {
            next_frame(app);
            for (side, toe) in toes(&app.context).into_iter().enumerate() {
                let is_down = height_over_ground(&app.context, toe) < rest[side] + 0.005;
                landed[side] = is_down.then(|| landed[side].unwrap_or(toe));
                slide = slide.max(landed[side].map_or(0.0, |it| (it - toe).with_y(0.0).length()));
                frames_down += u32::from(is_down);
            }
        }
        println!("stick at {push}: toes slide {slide:.4} m, and are down {frames_down} times");
        assert!(slide < 0.03 && frames_down >= 12, "{push}: {slide} m in {frames_down}");
    }
    app.send_input(InputEvent::LeftStick(Vec2::ZERO));
}

pub(super) fn the_camera_stays_above_the_ground(app: &mut App) {
    let before = OrbitCamera::clone(&app.context.single::<OrbitCamera>().unwrap());
    app.send_input(InputEvent::RightStick(Vec2::new(0.7, 0.7)));
    app.send_input(InputEvent::Press(Button::PadDown));
    let mut lowest = f32::INFINITY;
    for _ in 0..180 {
        next_frame(app);
        let eye = app.context.viewpoint().unwrap().position.as_vec3();
        lowest = lowest.min(height_over_ground(&app.context, eye));
    }
    app.send_input(InputEvent::RightStick(Vec2::ZERO));
    app.send_input(InputEvent::Release(Button::PadDown));
    let after = std::mem::replace(&mut *app.context.single_mut().unwrap(), before);
    // So far and so low, it would be metres deep if nothing held it.
    assert_eq!((after.distance, after.pitch), (14.0, -0.35));
    assert!((0.1..0.5).contains(&lowest), "{lowest}");
}

pub(super) fn a_gamepad_does_what_the_keys_do(app: &mut App) {
    use Button::*;
    let hero = hero(&app.context);
    for (name, buttons) in
        [("kick", [E, PadEast]), ("slash", [R, PadWest]), ("slide_cut", [T, PadNorth])]
    {
        for button in buttons {
            tap(app, button);
            let fighter = app.context.world.query_one_mut::<&Fighter>(hero).unwrap();
            assert_eq!(fighter.swing().map(|it| it.0.name.as_str()), Some(name), "{button:?}");
            app.advance(1.3).unwrap();
        }
    }
    for [jump, pause, stats] in [[Space, P, F], [PadSouth, PadStart, PadSelect]] {
        tap(app, jump);
        assert!(!app.context.world.get::<&Controller>(hero).unwrap().is_grounded());
        for is_on in [true, false] {
            [pause, stats].into_iter().for_each(|it| tap(app, it));
            assert_eq!(app.context.clocks.is_paused(), is_on);
            assert_eq!(app.context.settings.get::<UiSettings>().frame_stats, is_on);
        }
        app.advance(1.0).unwrap();
    }
}

/// One falls in a hit-stop, with a body in the air, and one in flight, with a blade on its way.
pub(super) fn a_pause_freezes_all_but_the_camera(app: &mut App) {
    let (hero, began) = (hero(&app.context), app.context.clocks.steps());
    let a_foe = |game: &Context| game.single::<FoeRing>().unwrap().foes().next().unwrap();
    while !app.context.world.query::<&Corpse>().iter().any(|it| it.fell_at() > began) {
        let game = &app.context;
        game.world.get::<&mut Fighter>(hero).unwrap().attack_foe("slash", a_foe(game)).unwrap();
        next_frame(app);
        assert!(app.context.clocks.steps() < began + 600);
    }
    pause_and_press_on(app);
    app.advance(2.0).unwrap();
    assert_eq!(app.context.single::<Summoner>().unwrap().aiming(), None);

    tap(app, Button::X);
    app.advance(0.5).unwrap();
    app.context.single_mut::<Summoner>().unwrap().mark_foe(a_foe(&app.context));
    app.advance(0.3).unwrap();
    pause_and_press_on(app);
    let summoner = app.context.single::<Summoner>().unwrap();
    assert_eq!((summoner.is_flying(), summoner.hanging()), (true, 1));
}

/// What is pressed in the pause must do nothing, then or afterwards.
fn pause_and_press_on(app: &mut App) {
    tap(app, Button::P);
    (0..8).for_each(|_| next_frame(app));
    let state = |game: &Context| (places(game), game.clocks.game_time(), game.world.len());
    let (frozen, eye) = (state(&app.context), app.context.viewpoint().unwrap().position);
    for button in [Button::W, Button::E, Button::Space, Button::X, Button::V, Button::Left] {
        hold(app, button, 0.2);
        next_frame(app);
        assert!(state(&app.context) == frozen, "{button:?} moved something");
    }
    assert!(app.context.viewpoint().unwrap().position.distance(eye) > 1.0);
    tap(app, Button::P);
    (0..20).for_each(|_| next_frame(app));
    assert!(state(&app.context).0 != frozen.0);
}

pub(super) fn a_level_of_quality_yields_to_what_the_player_set(app: &mut App) {
    app.context.settings.set("shadows.size", "4096").unwrap();
    for (level, scale, far) in [("low", 0.5, 14.0), ("auto", 1.0, 28.0)] {
        app.context.settings.set("samurai.quality", level).unwrap();
        next_frame(app);
        let (settings, shadows) =
            (&app.context.settings, app.context.settings.get::<ShadowSettings>());
        assert_eq!(settings.get::<DisplaySettings>().render_scale, scale);
        assert_eq!((shadows.far, shadows.size), (far, 4096));
    }
}
