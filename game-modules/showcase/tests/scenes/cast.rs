//! The scene `samurai` with other models and clips.

use bunraku::anim::Aabb;
use bunraku::anim::humanoid::{Bone, Humanoid, Side};
use bunraku::{InputEvent, prelude::*};
use bunraku_characters::Controller;
use bunraku_combat::{Ability, Attack, Corpse, Fighter, Foe, Summoner};
use bunraku_equipment::Outfit;
use std::path::Path;

const KNIGHT: &str = "kaykit/adventurers/Knight.glb";
const LIBRARY: &str = "humanoids/universal-animation-library/AnimationLibrary_Godot_Standard.gltf";

fn start(settings: &[(&str, &str)]) -> Result<App> {
    let scenes = bunraku_showcase::scenes();
    let mut app = scenes.iter().find(|scene| scene.name() == "samurai").unwrap().app(0)?;
    for (key, value) in [("samurai.foes", "1"), ("terrain.amplitude", "0")].iter().chain(settings) {
        app.context.settings.set(key, value)?;
    }
    app.advance(0.5)?;
    app.update_frame()?;
    Ok(app)
}

/// A file of the asset packs, or `None` after noting the skip.
fn in_packs(test: &str, file: &str) -> Option<String> {
    let folder = std::env::var_os("BUNRAKU_ASSETS");
    if folder.is_none() {
        let note = format!("skipped (needs asset pack): {test}\n");
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    }
    Some(Path::new(&folder?).join(file).display().to_string())
}

/// The hero and its katana.
fn armed(app: &mut App) -> (Entity, Entity) {
    let heroes = app.context.world.query_mut::<(Entity, &Outfit)>();
    heroes.into_iter().map(|it| (it.0, it.1.weapon().unwrap())).next().unwrap()
}

fn place(app: &App, entity: Entity, point: Vec3) -> Vec3 {
    let place = app.context.world.get::<&GlobalTransform>(entity).unwrap().affine();
    place.transform_point3(point.as_dvec3()).as_vec3()
}

fn bone(app: &App, hero: Entity, bone: Bone) -> Vec3 {
    let body = app.context.world.get::<&ModelInstance>(hero).unwrap();
    let joint = Humanoid::detect(body.model().skeleton()).joint(bone).unwrap();
    place(app, hero, body.joint_transform(joint).unwrap().translation.into())
}

/// The metres over the ground by which the blade or a foot is from the foe's axis as it hits.
fn miss(app: &mut App, name: &str, button: Button) -> f32 {
    let (hero, katana) = armed(app);
    app.advance(3.0).unwrap();
    let foe = app.context.world.query_mut::<&Transform>().with::<&Foe>().into_iter().next();
    let foe = foe.unwrap().translation;
    let body = app.context.world.query_one_mut::<&mut Controller>(hero).unwrap();
    body.teleport(foe - Vec3::Z * 2.2);
    body.set_yaw(0.0);
    app.advance(0.2).unwrap();
    app.send_input(InputEvent::Press(button));
    let hits = (0..120).any(|_| {
        app.advance(1.0 / 60.0).unwrap();
        app.update_frame().unwrap();
        app.context.world.get::<&Fighter>(hero).unwrap().hit().is_some()
    });
    assert!(hits, "{name}");
    app.send_input(InputEvent::Release(button));
    let points: Vec<_> = match name {
        "kick" => Side::BOTH.map(|it| bone(app, hero, Bone::Foot(it))).into(),
        _ => (1..9).map(|it| place(app, katana, Vec3::Y * 0.1 * it as f32)).collect(),
    };
    points.into_iter().map(|it| (it - foe).with_y(0.0).length()).fold(f32::MAX, f32::min)
}

fn use_the_abilities(app: &mut App, hero: Entity) {
    app.context.settings.set("samurai.foes", "4").unwrap();
    app.context.settings.set("combat.corpse_time", "20").unwrap();
    app.advance(3.0).unwrap();
    let foes: Vec<_> = app.context.world.query_mut::<Entity>().with::<&Foe>().into_iter().collect();
    let summoner = app.context.world.query_one_mut::<&mut Summoner>(hero).unwrap();
    for (ability, marks) in
        [(Ability::Shadows, 0..2), (Ability::Judgement, 2..3), (Ability::Flight, 3..4)]
    {
        summoner.press(ability);
        foes[marks].iter().for_each(|foe| summoner.mark_foe(*foe));
    }
    summoner.loose();
    app.advance(6.0).unwrap();
    assert!(foes.iter().all(|foe| app.context.world.satisfies::<&Corpse>(*foe)));
}

#[test]
#[ignore = "slow"]
fn any_humanoid_stands_as_tall_holds_the_katana_and_reaches_its_foe() {
    const TEST: &str = "any_humanoid_stands_as_tall_holds_the_katana_and_reaches_its_foe";
    let Some(knight) = in_packs(TEST, KNIGHT) else { return };
    let library = in_packs(TEST, LIBRARY).unwrap();
    let blade = |app: &mut App| {
        let (_, katana) = armed(app);
        place(app, katana, Vec3::Y) - place(app, katana, Vec3::ZERO)
    };
    let chosen = [("cast.idle", "built-in"), ("cast.slash", "Sword_Attack_RM@0.6")];
    let mut app = start(&[chosen[0], chosen[1], ("cast.clips", &library)]).unwrap();
    let (usual, (hero, _)) = (blade(&mut app), armed(&mut app));
    assert_eq!(app.context.world.get::<&Fighter>(hero).unwrap().attacks[1].hit_at, 0.6);

    for (model, clips) in [(&*library, ""), (&knight, &*library), (&knight, &knight)] {
        let mut app =
            start(&[("cast.model", model), ("cast.clips", clips), ("cast.idle", "built-in")])
                .unwrap();
        let (hero, katana) = armed(&mut app);
        let body = app.context.world.get::<&ModelInstance>(hero).unwrap().model().clone();
        assert!(
            body.parts().iter().all(|it| !it.name.contains("Sword") && !it.name.contains("Shield"))
        );
        let bounds = Aabb::from_points(ModelInstance::new(body).posed_vertices().concat());
        assert!((bounds.max.y - 1.8).abs().max(bounds.min.y.abs()) < 1e-3);

        // The Knight is mostly head, and gets a shorter blade.
        let size = if model == knight { 0.62 } else { 1.0 };
        assert!(blade(&mut app).distance(usual * size) < 0.1, "{model}: {}", blade(&mut app));
        let from_wrist =
            place(&app, katana, Vec3::ZERO).distance(bone(&app, hero, Bone::Hand(Side::Right)));
        assert!((0.04..0.14).contains(&from_wrist), "{model}: {from_wrist} m");

        let slash = app.context.world.get::<&Fighter>(hero).unwrap().attacks[1].clone();
        assert_eq!(slash.recovered_at == Attack::slash().recovered_at, clips.is_empty());
        for (name, button) in [("kick", Button::E), ("slash", Button::R), ("slide_cut", Button::T)]
        {
            let miss = miss(&mut app, name, button);
            // The Knight's legs are shorter than the gap between two bodies.
            let most = if model == knight && name == "kick" { 0.55 } else { 0.25 };
            assert!(miss < most, "{model} with {clips}: {name} misses by {miss} m");
        }
        if clips == library {
            use_the_abilities(&mut app, hero);
        }
    }

    let error = start(&[("cast.clips", &library), ("cast.slash", "Sword_Attack@9")]).err().unwrap();
    assert!(error.to_string().contains("cast.slash: its clip cannot hit at 9 s; give a time"));
}

#[test]
fn a_file_that_cannot_play_the_part_is_named_with_the_repair() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let (rock, torn) =
        (file("rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), file("torn.glb", "glTF"));
    for (key, value, words) in [
        ("cast.model", &*rock, "rock is no humanoid"),
        ("cast.foe_model", &torn, "torn.glb"),
        ("cast.clips", &rock, "name a file that has clips"),
        ("cast.walk", "Stroll", "set cast.clips too"),
    ] {
        let error = start(&[(key, value)]).err().unwrap().to_string();
        assert!(error.contains(key) && error.contains(words), "{error}");
    }
}
