//! The studio's pictures.

use super::{game, joint, on_screen};
use crate::harness::Harness;
use bunraku::{assets::Image, prelude::*};

/// The pixels that differ plainly within 30 points of a place.
fn changed(before: &Image, after: &Image, at: egui::Pos2, scale: f32) -> usize {
    let width = (1280.0 * scale) as usize;
    let pixels = before.pixels().chunks(4).zip(after.pixels().chunks(4)).enumerate();
    let is_near = |index: usize| {
        (egui::pos2((index % width) as f32, (index / width) as f32) / scale).distance(at) < 30.0
    };
    pixels.filter(|(index, (a, b))| a[2].abs_diff(b[2]) > 60 && is_near(*index)).count()
}

#[test]
fn the_skeleton_shows_through_the_armour_and_no_click_builds_a_pipeline() {
    for scale in [1, 2] {
        let app = game(bunraku_figure::samurai().unwrap(), Transform::IDENTITY);
        let mut h = Harness::drawn(app, [1280 * scale, 720 * scale], scale as f32);
        h.picture();
        let pipelines = h.headless().device().usage().pipelines;
        h.key(Button::Tab);
        h.click("Banner");
        h.click("Katana");
        let plain = h.screenshot(&format!("studio-{scale}x"));
        h.click("Skeleton");
        let rigged = h.screenshot(&format!("studio-skeleton-{scale}x"));
        let chest = joint(&mut h, "chest").translation;
        assert!(changed(&plain, &rigged, on_screen(&mut h, chest), scale as f32) > 100);

        for label in ["Skeleton", "Fire box", "Rotate", "Close up"] {
            h.click(label);
        }
        h.frames(40);
        h.click("joint");
        h.screenshot(&format!("studio-fire-{scale}x"));
        assert_eq!(h.headless().device().usage().pipelines, pipelines);
    }
}
