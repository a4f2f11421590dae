//! The studio's pictures.

use super::{game, joint, on_screen};
use crate::harness::Harness;
use bunraku::{assets::Image, prelude::*};

/// The pixels that differ plainly within 30 of a place.
fn changed(before: &Image, after: &Image, at: egui::Pos2) -> usize {
    let pixels = before.pixels().chunks(4).zip(after.pixels().chunks(4)).enumerate();
    let place = |index: usize| egui::pos2((index % 1280) as f32, (index / 1280) as f32);
    pixels.filter(|(it, (a, b))| a[2].abs_diff(b[2]) > 60 && place(*it).distance(at) < 30.0).count()
}

fn samurai(scale: f32) -> Harness {
    let app = game(bunraku_figure::samurai().unwrap(), Transform::IDENTITY);
    Harness::drawn(app, [1280, 720], scale)
}

#[test]
fn the_skeleton_shows_through_the_armour_and_no_click_builds_a_pipeline() {
    let mut h = samurai(1.0);
    h.picture();
    let pipelines = h.headless().device().usage().pipelines;
    h.key(Button::Tab);
    h.click("Banner");
    h.click("Katana");
    let plain = h.screenshot("studio");
    h.click("Skeleton");
    let rigged = h.screenshot("studio-skeleton");
    let chest = joint(&mut h, "chest").translation;
    assert!(changed(&plain, &rigged, on_screen(&mut h, chest)) > 100);

    for label in ["Skeleton", "Fire box", "Rotate", "Close up"] {
        h.click(label);
    }
    h.frames(40);
    h.screenshot("studio-fire");
    assert_eq!(h.headless().device().usage().pipelines, pipelines);
}

#[test]
fn at_double_scale_the_tools_wrap_and_the_panel_scrolls() {
    let mut h = samurai(2.0);
    h.key(Button::Tab);
    h.frames(2);
    h.screenshot("studio-double");
    h.scroll(h.rect("Joint").center(), -10.0);
    h.frames(30);
    let window = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(640.0, 360.0));
    for label in ["Move", "Close up", "Spin", "Leave", "Import"] {
        assert!(window.contains_rect(h.rect(label)), "{label}");
    }
}
