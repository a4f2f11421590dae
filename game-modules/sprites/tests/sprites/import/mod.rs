//! Aseprite files, their JSON export, and grid sheets.

mod aseprite;
mod grid;
mod json;
mod packs;
mod writer;

use bunraku::assets::Image;
use bunraku_sprites::{SpriteSet, View};
use std::path::Path;

type Rgba = [u8; 4];

const CLEAR: Rgba = [0; 4];
const RED: Rgba = [255, 0, 0, 255];
const GREEN: Rgba = [0, 255, 0, 255];
const BLUE: Rgba = [0, 0, 255, 255];

fn texels(image: &Image) -> Vec<Rgba> {
    image.pixels().as_chunks().0.to_vec()
}

fn save(path: &Path, width: usize, texels: &[Rgba]) {
    let image = Image::new(width as u32, (texels.len() / width) as u32, texels.concat());
    image.unwrap().save_png(path).unwrap();
}

/// The frame at each tick of a round, with how long it stays.
fn timeline(set: &SpriteSet, sequence: &str, view: View) -> String {
    let frame = |tick| set.frame_at(sequence, tick, view).unwrap().0;
    let frames: Vec<_> = (0..set.duration(sequence).unwrap()).map(frame).collect();
    let runs = frames.chunk_by(|a, b| a == b).map(|run| format!("{}x{}", run[0], run.len()));
    runs.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_refused<T>(result: bunraku::Result<T>, words: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(words.iter().all(|it| message.contains(it)), "{words:?} are not all in: {message}");
}
