use super::{Folder, expect, settle, shows_a_fault, watching};
use crate::harness::Harness;
use bunraku::{anim::graph::Graph, assets::Image, math::EulerRot, prelude::*};
use bunraku_characters::{Character, Characters};
use bunraku_sprites::{Sprite, SpriteSet, Sprites, View};
use std::sync::Arc;

const SAIL: &str = "mtllib paint.mtl\nusemtl cloth\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n";
const PAINT: &str = "newmtl cloth\nKd 1 0 0\n";

fn model_of(h: &mut Harness, entity: Entity) -> Arc<Model> {
    Arc::clone(h.game().world.get::<&ModelInstance>(entity).unwrap().model())
}

/// Of each part.
fn heights(h: &mut Harness, entity: Entity) -> Vec<f32> {
    let parts = h.game().world.get::<&ModelInstance>(entity).unwrap().posed_vertices();
    parts.iter().map(|part| part.iter().map(|it| it.y).fold(0.0, f32::max)).collect()
}

fn show(app: &mut App, model: impl Into<Arc<Model>>) -> Entity {
    app.context.world.spawn((Transform::IDENTITY, ModelInstance::new(model)))
}

#[test]
fn a_model_follows_its_file_and_its_side_files_and_outlasts_broken_ones() {
    let (folder, mut app) = (Folder::new(), App::new());
    folder.write("paint.mtl", PAINT);
    let kept = app.context.assets.load_model(folder.write("sail.obj", SAIL)).wait().unwrap();
    let sails = [(); 2].map(|()| show(&mut app, Arc::clone(&kept)));
    let mut h = watching(app);
    h.click("Pause game");
    let color = |h: &mut Harness| model_of(h, sails[0]).materials()[0].base_color.truncate();

    folder.edit("sail.obj", "v 0 2 0", "v 0 3 0");
    settle(&mut h);
    assert_eq!(sails.map(|it| heights(&mut h, it)), [[3.0], [3.0]]);
    let loaded = h.game().assets.load_model(folder.path("sail.obj")).wait().unwrap();
    assert!(Arc::ptr_eq(&loaded, &model_of(&mut h, sails[1])));
    folder.edit("paint.mtl", "1 0 0", "0 1 0");
    settle(&mut h);
    assert_eq!(color(&mut h), Vec3::Y);
    expect(&h, &["Reloaded paint.mtl"]);

    // The game spawns another from the model that it loaded at the start.
    let late = show(h.app(), kept);
    settle(&mut h);
    assert_eq!(heights(&mut h, late), [3.0]);

    folder.edit("sail.obj", "f 1 2 3", "f 1 2 9");
    settle(&mut h);
    expect(&h, &["sail.obj, line 6", "6  f 1 2 9"]);
    assert_eq!((heights(&mut h, late), h.value("sail.obj").as_str()), (vec![3.0], "broken"));

    folder.write("sail.obj", SAIL.replace("paint", "dye"));
    settle(&mut h);
    expect(&h, &["sail.obj, line 1", "dye.mtl"]);
    assert_eq!(color(&mut h), Vec3::Y);
    folder.write("dye.mtl", PAINT.replace("1 0 0", "0 0 1"));
    settle(&mut h);
    assert_eq!((color(&mut h), heights(&mut h, late)), (Vec3::Z, vec![2.0]));
    assert!(!shows_a_fault(&h));
}

#[test]
fn a_model_keeps_its_scene_its_props_and_its_shared_materials() {
    let (folder, mut app) = (Folder::new(), App::new());
    folder.write("paint.mtl", PAINT);
    let load = |name, text: &str| Model::load(folder.write(name, text)).unwrap();
    let (sail, flag) = (load("sail.obj", SAIL), load("flag.obj", &SAIL.replace("2 0", "5 0")));
    let mut cloth = Material::colored(Vec3::Z);
    cloth.name = "cloth".into();
    let mast = Model::from_mesh("mast", MeshData::cuboid(Vec3::ONE).build().unwrap(), cloth);
    let joint = sail.skeleton().name(0).to_owned();
    let ship = sail.with_prop(&flag, &joint).unwrap().with_prop(&mast, &joint).unwrap();
    let ship = show(&mut app, ship.with_materials_from(&mast));

    let level = r#"{"asset": {"version": "2.0"}, "scene": 0,
        "scenes": [{"name": "Day", "nodes": [0]}, {"name": "Night", "nodes": [1]}],
        "nodes": [{"name": "sun"}, {"name": "moon"}]}"#;
    folder.write("level.gltf", level);
    let night = show(&mut app, Model::load(folder.path("level.gltf#Night")).unwrap());
    let mut h = watching(app);

    folder.edit("sail.obj", "v 0 2 0", "v 0 3 0");
    folder.edit("level.gltf", "moon", "star");
    settle(&mut h);
    folder.edit("flag.obj", "v 0 5 0", "v 0 6 0");
    settle(&mut h);
    assert_eq!(heights(&mut h, ship), [3.0, 6.0, 0.5]);
    let ship = model_of(&mut h, ship);
    assert!(ship.parts().iter().all(|it| ship.materials()[it.material].base_color.z == 1.0));
    assert!(model_of(&mut h, night).skeleton().find("star").is_some());

    folder.edit("level.gltf", "\"star\"}", "\"star\"");
    settle(&mut h);
    expect(&h, &["level.gltf, line 3"]);
    folder.write("level.gltf", level.replace("moon", "star").replace("[1]", "[7]"));
    settle(&mut h);
    expect(&h, &["level.gltf, edited from line 2"]);
}

const GRAPH: &str = r#"version = 1

[[layers]]
name = "base"

[[layers.states]]
name = "stand"
clips = ["rest"]
"#;

/// One clip, in which the joint `arm` is turned so far about Z.
fn motion(degrees: u32) -> String {
    format!(
        "HIERARCHY\nROOT hips {{\nOFFSET 0 0 0\nCHANNELS 1 Zrotation\nJOINT arm {{\nOFFSET 0 1 0\n\
         CHANNELS 1 Zrotation\nEnd Site {{\nOFFSET 0 1 0\n}}\n}}\n}}\nMOTION\nFrames: 2\n\
         Frame Time: 1000\n0 {degrees}\n0 {degrees}\n"
    )
}

fn arm_angle(h: &mut Harness, entity: Entity) -> f32 {
    let instance = h.game().world.get::<&ModelInstance>(entity).unwrap();
    let arm = instance.pose().joint(instance.model().skeleton().find("arm").unwrap());
    arm.rotation.to_euler(EulerRot::ZYX).0.to_degrees().round()
}

fn puppet(folder: &Folder, app: &mut App) -> Arc<Model> {
    app.add_module(Characters).unwrap();
    let load = |name, degrees| Model::load(folder.write(name, motion(degrees))).unwrap();
    Arc::new(load("rest.bvh", 10).with_clips_from(&load("wave.bvh", 60)).unwrap())
}

#[test]
fn a_character_plays_on_in_an_edited_graph_and_with_edited_clips() {
    let (folder, mut app) = (Folder::new(), App::new());
    let model = puppet(&folder, &mut app);
    let graph = Graph::load(folder.write("puppet.toml", GRAPH)).unwrap();
    let character = Character::new(graph.bind(model.skeleton(), model.clips()).unwrap(), 1);
    let player = ClipPlayer::new(&model, "wave").unwrap();
    let [actor, extra] = [(); 2].map(|()| show(&mut app, Arc::clone(&model)));
    app.context.world.insert_one(actor, character).unwrap();
    app.context.world.insert_one(extra, player).unwrap();
    drop(model);
    let mut h = watching(app);
    let angles = |h: &mut Harness| [actor, extra].map(|it| arm_angle(h, it));
    let phase =
        |h: &mut Harness| h.game().world.get::<&Character>(actor).unwrap().animator().phase(0);
    assert_eq!(angles(&mut h), [10.0, 60.0]);

    h.click("Pause game");
    let before = phase(&mut h);
    folder.edit("puppet.toml", "\"rest\"", "\"wave\"");
    settle(&mut h);
    assert_eq!((angles(&mut h), phase(&mut h)), ([60.0, 60.0], before));
    assert!(before > 0.0);
    h.click("Pause game");

    for (from, to, wanted) in [
        ("\"wave\"", "\"wafe\"", ["puppet.toml, line 8", "such as \"wave\""]),
        ("\"base\"", "base", ["puppet.toml, line 4", "4  name = base"]),
    ] {
        folder.edit("puppet.toml", from, to);
        settle(&mut h);
        expect(&h, &wanted);
        assert_eq!(angles(&mut h), [60.0, 60.0]);
    }

    // The graph's fault outlasts a reload of its model.
    folder.write("wave.bvh", motion(80));
    settle(&mut h);
    assert_eq!(angles(&mut h), [80.0, 80.0]);
    expect(&h, &["puppet.toml, line 4"]);
    folder.write("puppet.toml", GRAPH);
    settle(&mut h);
    assert_eq!(angles(&mut h), [10.0, 80.0]);
    assert!(!shows_a_fault(&h));
}

#[test]
fn an_override_that_was_broken_from_the_start_plays_once_it_is_mended() {
    let (folder, mut app) = (Folder::new(), App::new());
    let model = puppet(&folder, &mut app);
    let usual = Graph::from_text(GRAPH).unwrap().bind(model.skeleton(), model.clips()).unwrap();
    let file = folder.write("puppet.toml", GRAPH.replace("rest", "wafe"));
    let actor = show(&mut app, Arc::clone(&model));
    app.context.world.insert_one(actor, Character::overridden(&usual, file, &model, 1)).unwrap();
    let mut h = watching(app);
    for (from, to, angle) in [("wafe", "wave", 60.0), ("wave", "rest", 10.0)] {
        folder.edit("puppet.toml", from, to);
        settle(&mut h);
        assert_eq!(arm_angle(&mut h, actor), angle);
    }
}

const SLIME: &str = r#"version = 1
directions = "one"
sheets = { parts = "parts.png" }
tiles.left = { sheet = "parts", rect = [0, 0, 1, 1] }
tiles.right = { sheet = "parts", rect = [1, 0, 1, 1] }
frames.only.pieces = [{ tile = "left", at = [0, 0] }]
sequences.idle.steps = [{ frames = ["only"], ticks = 9000 }]
sequences.hop.steps = [{ frames = ["only"], ticks = 9000 }]
"#;

#[test]
fn a_sprite_follows_its_set_and_its_sheet() {
    const RED: [u8; 4] = [255, 0, 0, 255];
    const GREEN: [u8; 4] = [0, 255, 0, 255];
    const BLUE: [u8; 4] = [0, 0, 255, 255];
    let (folder, mut app) = (Folder::new(), App::new());
    let paint = |texels: [[u8; 4]; 2]| {
        Image::new(2, 1, texels.concat()).unwrap().save_png(folder.path("new.png")).unwrap();
        folder.write("parts.png", std::fs::read(folder.path("new.png")).unwrap());
    };
    paint([RED, GREEN]);
    let set = SpriteSet::load(folder.write("slime.toml", SLIME)).unwrap();
    app.add_module(Sprites).unwrap();
    let slime = Sprite::new(&set).playing("hop").unwrap();
    let slime = app.context.world.spawn((Transform::IDENTITY, slime));
    let mut h = watching(app);
    h.click("Pause game");
    let look = |h: &mut Harness| {
        let sprite = h.game().world.get::<&Sprite>(slime).unwrap();
        let picture = sprite.picture(View::ALL[0], [0, 0, 1, 1]).unwrap();
        (<[u8; 4]>::try_from(picture.pixels()).unwrap(), sprite.action().to_owned(), sprite.tick())
    };
    let (color, action, tick) = look(&mut h);
    assert!(color == RED && action == "hop" && tick > 0);

    folder.edit("slime.toml", "tile = \"left\"", "tile = \"right\"");
    settle(&mut h);
    assert_eq!(look(&mut h), (GREEN, action.clone(), tick));
    paint([RED, BLUE]);
    settle(&mut h);
    assert_eq!(look(&mut h), (BLUE, action.clone(), tick));

    folder.write("slime.toml", SLIME.replace("tile = \"left\"", "tile = \"lefd\""));
    settle(&mut h);
    expect(&h, &["slime.toml, line 6", "did you mean \"left\""]);
    folder.write("slime.toml", SLIME.replace(".hop", ".jump"));
    settle(&mut h);
    expect(&h, &["slime.toml, edited from line", "\"hop\" is gone"]);
    folder.write("slime.toml", SLIME);
    folder.write("parts.png", b"\x89PNG half written");
    settle(&mut h);
    expect(&h, &["slime.toml, line 3", "parts.png"]);
    assert_eq!(look(&mut h), (BLUE, action, tick));
}
