//! Opening a model, its clips, and its rig.

use super::{assert_near, drop_and_wait, number, samples, shown, twist, wait, with_bar};
use crate::harness::Harness;
use bunraku::anim::graph::ParameterId;
use bunraku::prelude::*;
use bunraku_characters::{Character, Characters};
use std::sync::Arc;

#[test]
fn a_dropped_model_plays_and_scrubs_while_the_game_is_paused() {
    let (mut h, _folder) = with_bar();
    h.click("Pause game");
    assert!(["idle", "walk", "hit", "twist"].iter().all(|clip| h.has(clip)));
    h.click("twist");
    let before = twist(&mut h);
    h.frames(15);
    assert_near(twist(&mut h) - before, 15.0, 0.5);

    let ruler = h.rect("Timeline");
    let at = |share| ruler.lerp_inside(egui::vec2(share, 0.5));
    h.drag(at(0.9), at(0.25));
    h.frames(5);
    assert_near(number(&h, "Time"), 0.5, 0.001);
    assert_near(twist(&mut h), 30.0, 0.5);
    h.enter("Time", "1.5");
    h.click("A frame on");
    assert_near(twist(&mut h), 91.0, 0.5);

    h.click("Loop");
    h.enter("Speed", "4");
    h.key(Button::Space);
    h.frames(12);
    assert_near(twist(&mut h), 120.0, 0.1);
    assert!(h.has("Play"));
    h.click("Rest pose");
    assert_near(twist(&mut h), 0.0, 0.1);
}

#[test]
fn the_skinning_switch_keeps_or_collapses_a_twisted_waist() {
    let (mut h, _folder) = with_bar();
    h.click("twist");
    h.enter("Time", "2");
    for (method, share) in [("Dual quaternion", 1.0), ("Linear", 60_f32.to_radians().cos())] {
        h.click(method);
        let vertices = shown(&mut h, 0, ModelInstance::posed_vertices).concat();
        let waist = vertices.iter().find(|it| (it.y - 1.0).abs() < 0.01).unwrap();
        assert_near(waist.with_y(0.0).length(), share * samples::BAR_RADIUS, 1e-3);
    }
}

#[test]
fn the_rig_shows_each_joints_weights_and_counts_influences() {
    let (mut h, _folder) = with_bar();
    h.click("Rig");
    let counts = ["1", "2", "3"].map(|count| number(&h, &format!("Influences: {count}")));
    assert_eq!(counts, [8.0, 4.0, 0.0]);
    assert!(h.shows("No scheme knows"));
    for (joint, weights) in [("upper", [0.0, 0.5, 1.0]), ("lower", [1.0, 0.5, 0.0])] {
        h.click(joint);
        wait(&mut h);
        let mesh = shown(&mut h, 0, |bar| bar.model().meshes()[0].clone());
        assert_eq!(mesh.uvs().len(), 12);
        for (position, on_ramp) in mesh.positions().iter().zip(mesh.uvs()) {
            assert_near(on_ramp.x, weights[position.y.round() as usize], 1e-3);
        }
    }
}

#[test]
fn a_model_is_opened_by_its_path_and_a_bad_one_leaves_the_last() {
    let (mut h, folder) = (Harness::new(App::new()), tempfile::tempdir().unwrap());
    samples::bar(folder.path());
    h.open("workspace");
    h.click("Open model…");
    h.enter("Path", folder.path().to_str().unwrap());
    h.click("bar.gltf");
    h.click("Open");
    wait(&mut h);
    assert!(h.has("twist"));

    let broken = folder.path().join("broken.glb");
    std::fs::write(&broken, "no model").unwrap();
    drop_and_wait(&mut h, &broken);
    assert!(h.shows("broken.glb") && h.has("twist"));
    // The bar is no humanoid.
    drop_and_wait(&mut h, &samples::salute(folder.path()));
    assert!(h.shows("no known humanoid scheme") && !h.has("Give back"));

    h.key(Button::F1);
    assert_eq!(h.game().world.len(), 0);
}

#[test]
fn the_games_character_is_followed_mapped_and_lent_another_rigs_clip() {
    let (figure, mut app) = (Arc::new(bunraku_figure::model().unwrap()), App::new());
    app.add_module(Characters).unwrap();
    let character = Character::auto(&figure, 0).unwrap();
    let body = (Transform::IDENTITY, ModelInstance::new(figure), character);
    let entity = app.context.world.spawn(body);
    let (mut h, folder) = (Harness::new(app), tempfile::tempdir().unwrap());
    h.open("workspace");
    assert!(h.has("Timeline"));

    h.click("Graph");
    h.game().world.get::<&mut Character>(entity).unwrap().trigger("death").unwrap();
    h.frames(20);
    assert_eq!([number(&h, "State move"), number(&h, "State death")], [0.0, 1.0]);
    // Steering the workspace's copy leaves the game alone.
    h.click("Restart");
    h.enter("Value of speed", "2");
    assert_eq!((number(&h, "State move"), h.value("Follow game")), (1.0, "false".into()));
    let games = h.game().world.get::<&Character>(entity).unwrap().animator().clone();
    assert_eq!(games.graph().state_name(games.state(0)), "death");
    assert_eq!(games.parameter(ParameterId::SPEED), 0.0);

    h.click("Rig");
    assert!(h.shows("Scheme figure") && h.has("left_lower_arm"));
    let pointing = |h: &mut Harness, puppet, joints: [&str; 2]| {
        shown(h, puppet, |body| {
            let at = |name| body.joint_transform(body.model().skeleton().find(name).unwrap());
            (at(joints[1]).unwrap().translation - at(joints[0]).unwrap().translation).normalize()
        })
    };
    drop_and_wait(&mut h, &samples::salute(folder.path()));
    assert!(pointing(&mut h, 1, ["LeftArm", "LeftHand"]).y > 0.99);
    assert!(pointing(&mut h, 0, ["upper_arm.l", "hand.l"]).y > 0.99);
    assert!(pointing(&mut h, 0, ["upper_arm.r", "hand.r"]).x < -0.99);
    h.click("Give back");
    assert!(pointing(&mut h, 0, ["upper_arm.l", "hand.l"]).y < -0.8);
}

#[test]
fn the_model_follows_its_file_and_stays_through_a_change_of_scene() {
    let (mut h, folder) = with_bar();
    h.click("twist");
    h.enter("Time", "1");
    let file = folder.path().join("bar.gltf");
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace("walk", "amble"))
        .unwrap();
    let model = h.game().reloadables().into_iter().find(|it| it.files().contains(&file)).unwrap();
    model.replace(h.game(), &model.read().unwrap()).unwrap();
    wait(&mut h);
    assert!(h.has("amble") && !h.has("walk"));

    h.game().scenes.switch_to(Scene::new("other", "", |_| Ok(())));
    h.frames(3);
    assert_eq!(h.game().scenes.current().unwrap().name(), "other");
    assert_near(twist(&mut h), 60.0, 0.1);
}

#[test]
fn a_narrow_window_keeps_each_view_within_reach() {
    let (mut h, _folder) = with_bar();
    h.game().settings.set("editor.scale", "2").unwrap();
    h.frames(3);
    let window = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(640.0, 360.0));
    let visits = [
        ("Clips", ["Timeline", "Add event", "Dual quaternion"]),
        ("Rig", ["upper", "Speed", "Weights"]),
        ("Mapping", ["Influences: 2", "Timeline", "View"]),
        ("Graph", ["Redo", "Fit", "State hit"]),
        ("Drive", ["Fire hit", "Value of speed", "View"]),
    ];
    for (tab, controls) in visits {
        h.click(tab);
        for control in controls {
            assert!(window.contains_rect(h.rect(control)), "{control}: {}", h.rect(control));
        }
    }
}
