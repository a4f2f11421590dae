//! Each view on a device. With `BUNRAKU_SCREENSHOTS`, also at double scale and on a real model.

use super::{drop_and_wait, pick, samples, wait};
use crate::harness::Harness;
use bunraku::assets::Image;
use bunraku::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};

/// How many pixels of the free part of the picture pass a test of their red, green and blue.
fn count(h: &Harness, picture: &Image, test: fn([i32; 3]) -> bool) -> f32 {
    // Clear of the toolbar and the legend.
    let (view, scale) = (h.rect("View").shrink2(egui::vec2(0.0, 64.0)), picture.width() / 1280);
    let is_inside = |index: u32| {
        let [x, y] = [index % picture.width(), index / picture.width()];
        view.contains(egui::pos2((x / scale) as f32, (y / scale) as f32))
    };
    let pixels = (0..).zip(picture.pixels().chunks(4)).filter(|(index, _)| is_inside(*index));
    let passed = pixels.filter(|(_, it)| test([it[0], it[1], it[2]].map(i32::from)));
    passed.count() as f32 / scale.pow(2) as f32
}

/// `model` is a file, or else the built-in figure is the game's.
fn tour(name: &str, scale: u32, model: Option<&Path>, lender: &Path, [clip, joint]: [&str; 2]) {
    let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
    if model.is_none() {
        let figure = ModelInstance::new(bunraku_figure::model().unwrap());
        app.context.world.spawn((Transform::IDENTITY, figure));
    }
    let mut h = Harness::drawn(app, [1280 * scale, 720 * scale], scale as f32);
    let shoot = |h: &mut Harness, view: &str| {
        h.send([h.cursor(egui::pos2(700.0, 8.0))]);
        wait(h);
        h.screenshot(&format!("workspace-{name}-{scale}x-{view}"))
    };
    h.open("workspace");
    wait(&mut h);
    model.into_iter().for_each(|model| drop_and_wait(&mut h, model));
    let header = h.rect("Model");
    let file = folder.path().join(format!("{name}.graph.toml"));
    let event = format!("[[events]]\nname = \"footstep\"\nclip = \"{clip}\"\ntime = 0.1");
    fs::write(&file, format!("version = 1\nauto = true\n{event}")).unwrap();
    drop_and_wait(&mut h, &file);

    h.click("Clips");
    h.enter("Search clips", clip);
    h.click(clip);
    h.enter("Search clips", "");
    h.enter("Time", "0.25");
    let is_hot = |[red, green, blue]: [i32; 3]| red > 2 * green.max(blue) && red > 150;
    let is_cold = |[red, green, blue]: [i32; 3]| blue > red.max(green) + 30;
    let shaded = shoot(&mut h, "clips");
    let cold = count(&h, &shaded, is_cold);
    h.click("Rig");
    h.enter("Search joints", joint);
    h.click(joint);
    h.enter("Search joints", "");
    let weights = shoot(&mut h, "weights");
    assert!(count(&h, &weights, is_hot) > 50.0 && count(&h, &weights, is_cold) > cold + 5000.0);
    h.click("Influences");
    shoot(&mut h, "influences");
    h.click("Shaded");

    h.click("Graph");
    h.enter("Value of speed", "2");
    h.click("State move");
    h.frames(20);
    shoot(&mut h, "graph");
    h.click("Roles");
    shoot(&mut h, "roles");
    h.click("Arrow any to hit");
    pick(&mut h, "Add condition on…", "speed");
    h.enter("Condition 1 value", "-1");
    h.click("Fire hit");
    h.click("State attack");
    h.click("Gait");
    h.click("Arrow any to hit");
    shoot(&mut h, "transition");
    h.click("Open graph…");
    shoot(&mut h, "chooser");
    h.click("Cancel");
    fs::write(&file, samples::GRAPH.replace("0.5", "\"long\"")).unwrap();
    drop_and_wait(&mut h, &file);
    h.click("Discard");
    h.frames(1);
    shoot(&mut h, "malformed");

    h.click("Clips");
    h.click("Borrow clips…");
    drop_and_wait(&mut h, lender);
    h.enter("Time", "0.55");
    assert!(h.has("Give back"));
    shoot(&mut h, "retarget");
    assert_eq!(h.rect("Model"), header);
}

#[test]
fn every_view_is_drawn_and_weights_colour_the_mesh() {
    let folder = tempfile::tempdir().unwrap();
    let packs = std::env::var_os("BUNRAKU_SCREENSHOTS").and(std::env::var_os("BUNRAKU_ASSETS"));
    let Some(packs) = packs.map(PathBuf::from) else {
        return tour("figure", 1, None, &samples::salute(folder.path()), ["run", "thigh.l"]);
    };
    let knight = packs.join("kaykit/adventurers/Knight.glb");
    let capture = packs.join("humanoids/cmu-bvh/02_01.bvh");
    for scale in [1, 2] {
        tour("figure", scale, None, &knight, ["run", "thigh.l"]);
        tour("knight", scale, Some(&knight), &capture, ["Running_A", "head"]);
    }
}
