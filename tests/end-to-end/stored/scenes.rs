//! Scene files, started with no device.

use bunraku::{
    ecs::{Component, Ref},
    prelude::*,
    render::SunSettings,
};
use bunraku_crowd::Crowd;
use bunraku_fire::Fire;
use bunraku_scene_file::Name;
use std::path::Path;

fn start(path: &Path, about: &str) -> App {
    let scene = bunraku_scene_file::load(path).unwrap();
    assert_eq!(scene.about(), about);
    let mut app = scene.app(0).unwrap();
    app.advance(0.0).unwrap();
    app.update_frame().unwrap();
    app
}

fn part<'a, T: Component>(app: &'a App, name: &str) -> Ref<'a, T> {
    app.context.world.get::<&T>(Name::find(&app.context, name).unwrap()).unwrap()
}

fn clip_name(app: &App, name: &str) -> String {
    let clip = part::<ClipPlayer>(app, name).clip();
    part::<ModelInstance>(app, name).model().clips()[clip].name().to_owned()
}

#[track_caller]
fn assert_near(found: Vec3, wanted: [f32; 3]) {
    assert!(found.distance(wanted.into()) < 0.01, "{found} is not {wanted:?}");
}

pub(super) fn review(path: &Path) {
    let app = start(path, "A captain reviews a company by firelight");
    let game = &app.context;
    let sun = game.settings.get::<SunSettings>();
    assert_eq!((sun.elevation, sun.color), (0.5, Vec3::new(0.5, 0.62, 1.0)));
    let camera = game.world.get::<&GlobalTransform>(game.camera().unwrap()).unwrap();
    assert_near(camera.position().as_vec3(), [2.6, 1.7, 6.2]);
    assert_near(camera.rotation() * Vec3::Z * Vec3::new(2.6, 0.6, 6.2).length(), [2.6, 0.6, 6.2]);

    let captain = part::<Transform>(&app, "captain");
    assert_near(captain.translation, [0.0, 0.2, 0.6]);
    assert_near(captain.rotation * Vec3::Z, [0.574, 0.0, 0.819]);
    assert_eq!(clip_name(&app, "captain"), "stance");
    assert_eq!(part::<Crowd>(&app, "company").len(), 96);
    let mut fires = game.world.query::<(&Fire, &GlobalTransform)>();
    let (fire, place) = fires.iter().next().unwrap();
    assert_eq!((fire.height, fire.smoke), (0.7, 0.4));
    assert_near(place.position().as_vec3(), [1.9, 0.95, 1.0]);
    let spot = game.single::<SpotLight>().unwrap();
    assert_eq!((spot.intensity, spot.inner_angle, spot.outer_angle), (50.0, 0.18, 0.3));
}

pub(super) fn details(path: &Path) {
    let mut app = start(path, "The keys that the first scene leaves out");
    assert_eq!(part::<Transform>(&app, "sentry").scale, Vec3::splat(1.5));
    assert_eq!(clip_name(&app, "sentry"), "march");
    assert_eq!(part::<ClipPlayer>(&app, "sentry").time(), 0.25);
    assert_eq!(part::<ModelInstance>(&app, "badge").model().name(), "badge");
    {
        let sentry = part::<ModelInstance>(&app, "sentry");
        assert!(!sentry.is_part_visible(sentry.model().parts_named("spear").unwrap()[0]));
        let hand = sentry.model().skeleton().find("hand.r").unwrap();
        let hand = sentry.joint_transform(hand).unwrap().translation * 1.5;
        assert_near(part::<GlobalTransform>(&app, "badge").position().as_vec3(), hand.into());

        let ingot = part::<ModelInstance>(&app, "ingot");
        let material = &ingot.model().materials()[0];
        assert_eq!(material.base_color, Vec4::new(0.75, 0.5, 0.25, 1.0));
        assert_eq!((material.roughness, material.metallic), (0.25, 0.5));
        assert_eq!(material.emissive, Vec3::new(1.0, 2.0, 3.0));

        let fire = part::<Fire>(&app, "ingot");
        assert_eq!([fire.intensity, fire.height, fire.temperature], [1.5, 0.75, 1500.0]);
        assert_eq!([fire.surface_temperature, fire.embers], [900.0, 70.0]);
        assert_eq!([fire.smoke, fire.light], [2.5, 3.5]);

        let spot = part::<SpotLight>(&app, "spot");
        assert_eq!((spot.color, spot.range), (Vec3::new(1.0, 0.5, 0.25), 6.0));
        assert!(!spot.casts_shadows);
    }

    app.advance_to_tick(30).unwrap();
    assert!((part::<ClipPlayer>(&app, "sentry").time() - 0.5).abs() < 0.01);
    let crowd = part::<Crowd>(&app, "runners");
    let runner = crowd.ids().next().unwrap();
    assert_near(crowd.position(runner).unwrap(), [5.0, 0.0, 0.0]);
    assert!((crowd.get(runner).unwrap().scale - 0.5).abs() < 0.01);
}
