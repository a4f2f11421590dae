//! The workspace, worked through its real controls.

mod files;
mod graphs;
mod models;
mod samples;
mod screens;

use super::WorkspacePanel;
use crate::harness::Harness;
use bunraku::prelude::*;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const COMMAND: Button =
    if cfg!(target_os = "macos") { Button::LeftSuper } else { Button::LeftControl };

/// The workspace in an empty game, with the sample bar dropped on it.
fn with_bar() -> (Harness, TempDir) {
    let (mut h, folder) = (Harness::new(App::new()), tempfile::tempdir().unwrap());
    drop_and_wait(&mut h, &samples::bar(folder.path()));
    (h, folder)
}

/// As [`with_bar`], in the view of a graph that has this text. Returns the graph's file too.
fn with_graph(text: &str) -> (Harness, PathBuf, TempDir) {
    let (mut h, folder) = with_bar();
    let file = folder.path().join("moves.graph.toml");
    std::fs::write(&file, text).unwrap();
    drop_and_wait(&mut h, &file);
    (h, file, folder)
}

fn drop_and_wait(h: &mut Harness, file: &Path) {
    h.drop_file(file);
    wait(h);
}

/// Runs frames until no other thread is at work.
fn wait(h: &mut Harness) {
    let is_busy = |panel: &mut WorkspacePanel| {
        panel.arrival.is_some() || panel.subject.as_ref().is_some_and(|it| it.is_busy())
    };
    h.frames(1);
    while h.panel(is_busy) {
        h.frames(1);
    }
    h.frames(3);
}

/// Picks a line of a drop-down list, by the list's search if it has one.
#[track_caller]
fn pick(h: &mut Harness, list: &str, line: &str) {
    h.click(list);
    if h.has("Search the list") {
        h.click("Search the list");
        h.type_text(line);
    }
    h.click(&format!("Pick {line}"));
}

#[track_caller]
fn number(h: &Harness, label: &str) -> f32 {
    h.value(label).parse().unwrap()
}

/// Looks at what the renderer is given for the model on show (0), or for the one beside it (1).
fn shown<T>(h: &mut Harness, puppet: usize, look: impl FnOnce(&ModelInstance) -> T) -> T {
    let puppet = h.panel(|panel: &mut WorkspacePanel| panel.set.as_ref().unwrap().puppets[puppet]);
    look(&h.game().world.get::<&ModelInstance>(puppet).unwrap())
}

/// The degrees by which the shown bar's upper joint is turned.
fn twist(h: &mut Harness) -> f32 {
    shown(h, 0, |bar| {
        let upper = bar.joint_transform(bar.model().skeleton().find("upper").unwrap()).unwrap();
        (-upper.x_axis.z).atan2(upper.x_axis.x).to_degrees()
    })
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found}, not {expected}");
}
