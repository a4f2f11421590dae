//! What an outfit makes of its loadout.

use super::{GEAR, catalogue, change, doll, entity, game_with, place_of, rod};
use crate::{Catalogue, Equipment, Outfit, Placement, Worn};
use bunraku::math::{DAffine3, DMat3, DVec3, dvec3};
use bunraku::prelude::*;
use bunraku_fire::Fire;
use std::sync::{Arc, mpsc};

fn model_of(app: &App, id: &str) -> Arc<Model> {
    Arc::clone(app.context.world.get::<&ModelInstance>(entity(app, id).unwrap()).unwrap().model())
}

#[test]
fn a_placement_is_in_metres_on_a_rig_in_centimetres_and_moves_the_same_entity() {
    let (mut app, _) = game_with(Equipment, doll(), catalogue(GEAR).unwrap());
    // A quarter turn about X and then one about Z take X to Y, Y to Z and Z to X.
    let axes = DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X);
    let wanted = DAffine3::from_mat3_translation(axes, dvec3(0.6, 1.2, 0.0));
    assert!(place_of(&app, "rod").abs_diff_eq(wanted, 1e-6), "{}", place_of(&app, "rod"));
    let rod = entity(&app, "rod").unwrap();
    let region = app.context.world.get::<&Fire>(rod).unwrap().region().unwrap();
    assert_eq!((region.center, region.size), (Vec3::Y * 0.3, Vec3::new(0.1, 0.2, 0.1)));

    let mut moved = Placement::on("hips");
    moved.scale = 3.0;
    change(&mut app, |it| it.place("rod", moved.clone()).unwrap());
    let wanted = DAffine3::from_translation(DVec3::Y) * DAffine3::from_scale(DVec3::splat(3.0));
    assert!(place_of(&app, "rod").abs_diff_eq(wanted, 1e-6));
    assert!(entity(&app, "rod") == Some(rod) && !app.context.world.satisfies::<&Fire>(rod));

    moved.position.x = f32::NAN;
    change(&mut app, |it| assert!(it.place("rod", moved).is_err()));
}

#[test]
fn a_joint_holds_one_weapon_and_hidden_parts_come_back_with_the_last_that_hid_them() {
    let (mut app, wearer) = game_with(Equipment, doll(), catalogue(GEAR).unwrap());
    let has_hair =
        |app: &App| app.context.world.get::<&ModelInstance>(wearer).unwrap().is_part_visible(1);
    change(&mut app, |it| ["club", "hat", "hood"].into_iter().for_each(|id| it.wear(id).unwrap()));
    assert_eq!(app.context.single::<Outfit>().unwrap().weapon(), entity(&app, "club"));
    assert!(entity(&app, "rod").is_none() && !has_hair(&app));
    assert_eq!(app.context.world.len(), 4);

    change(&mut app, |it| it.take_off("hat"));
    assert!(!has_hair(&app));
    app.context.world.remove_one::<Outfit>(wearer).unwrap();
    app.update_frame().unwrap();
    assert!(has_hair(&app) && app.context.single::<Worn>().is_err());
}

#[test]
fn a_model_is_made_on_demand_or_on_another_thread_and_once_for_a_body() {
    let ((sender, made), mut known) = (mpsc::channel(), Catalogue::new());
    known.supply("rod", move || {
        sender.send(std::thread::current().id()).unwrap();
        rod()
    });
    known.read_text("gear.toml", GEAR).unwrap();
    assert_eq!(made.try_iter().count(), 0);
    let (mut app, wearer) = game_with(Equipment, doll(), known.clone());
    assert_eq!(made.try_iter().count(), 1);
    assert_eq!(model_of(&app, "rod").materials()[0].roughness, 0.2, "not the body's steel");

    let body = Arc::clone(app.context.world.get::<&ModelInstance>(wearer).unwrap().model());
    known.prefetch(&app.context.assets, &body);
    assert!(made.iter().take(3).all(|it| it != std::thread::current().id()));
    change(&mut app, |it| it.wear("hood").unwrap());
    let hood = model_of(&app, "hood");
    change(&mut app, |it| it.take_off("hood"));
    change(&mut app, |it| it.wear("hood").unwrap());
    assert!(Arc::ptr_eq(&hood, &model_of(&app, "hood")) && made.try_iter().count() == 0);
    assert!(known.items().iter().all(|it| it.is_loaded(&body)));
}

#[test]
fn a_faulty_item_says_why_and_is_tried_again() {
    let folder = tempfile::tempdir().unwrap();
    let (model, file) = (folder.path().join("fan.obj"), folder.path().join("gear.toml"));
    let entry = "id = 'fan'\ncategory = 'weapon'\nfile = 'fan.obj'\nworn = true";
    std::fs::write(&file, format!("version = 1\n[[item]]\n{entry}\nplacement.joint = 'hand'"))
        .unwrap();
    std::fs::write(&model, "f 1 2 3\n").unwrap();
    let (mut app, wearer) =
        game_with(Equipment, doll(), Catalogue::new().read(&file).unwrap().clone());
    let fault = |app: &mut App| Outfit::dress(&mut app.context, wearer).unwrap_err().to_string();
    assert!(fault(&mut app).contains("fan.obj") && entity(&app, "fan").is_none());

    std::fs::write(&model, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    change(&mut app, |it| it.wear("fan").unwrap());
    assert_eq!(model_of(&app, "fan").name(), "fan");

    let mut cold = Placement::on("hand");
    cold.fire = Some(crate::Flames::new(Vec3::splat(5.0), Vec3::ONE));
    change(&mut app, |it| it.place("fan", cold).unwrap());
    assert!(fault(&mut app).contains("holds no face") && entity(&app, "fan").is_some());
    change(&mut app, |it| it.place("fan", Placement::on("hands")).unwrap());
    assert!(fault(&mut app).contains("did you mean \"hand\"") && app.context.world.len() == 1);
}

#[test]
fn an_item_may_be_one_scene_of_a_file() {
    const RACK: &str = r#"{"asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}, {"name": "Fan", "nodes": [1]}],
        "nodes": [{"name": "axe", "mesh": 0}, {"name": "fan", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "rack.bin"}]}"#;
    let folder = tempfile::tempdir().unwrap();
    let points = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
    std::fs::write(folder.path().join("rack.bin"), points.as_flattened()).unwrap();
    std::fs::write(folder.path().join("rack.gltf"), RACK).unwrap();
    let text = "version = 1\n[[item]]\nid = 'fan'\ncategory = 'weapon'\nfile = 'rack.gltf#Fan'\n\
        worn = true\nplacement.joint = 'hand'";
    let mut known = Catalogue::new();
    known.read_text(folder.path().join("gear.toml"), text).unwrap();
    let (mut app, wearer) = game_with(Equipment, doll(), known);
    Outfit::dress(&mut app.context, wearer).unwrap();
    let model = model_of(&app, "fan");
    assert_eq!(["axe", "fan"].map(|it| model.skeleton().find(it).is_some()), [false, true]);
}
