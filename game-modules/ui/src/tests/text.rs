//! The answers come from the font's own tables, read without the shaper.

use super::Player;
use crate::{
    Font, GameUi,
    state::Shared,
    text::{Lines, Typesetter},
    tree::Lettering,
};
use cosmic_text::skrifa::{
    FontRef, MetadataProvider,
    instance::{LocationRef, Size},
};
use std::sync::Arc;

fn glyphs_in(font: &[u8], text: &str) -> Vec<u16> {
    let map = FontRef::new(font).unwrap().charmap();
    text.chars().map(|letter| map.map(letter).unwrap().to_u32() as u16).collect()
}

fn glyphs_of(text: &str) -> Vec<u16> {
    glyphs_in(dejavu::sans::regular(), text)
}

/// In ems, with no kerning.
pub(super) fn width_of(text: &str) -> f32 {
    let font = FontRef::new(dejavu::sans::regular()).unwrap();
    let metrics = font.glyph_metrics(Size::unscaled(), LocationRef::default());
    let advances = glyphs_of(text).into_iter().map(|it| metrics.advance_width(it.into()).unwrap());
    advances.sum::<f32>() / 2048.0
}

fn set(text: &str, width: f32) -> Arc<Lines> {
    Typesetter::new(&[]).set(text, &Lettering::default(), width)
}

/// Each line's glyphs, from left to right.
fn seen(lines: &Lines) -> Vec<Vec<u16>> {
    let sorted = lines.lines.iter().map(|line| {
        let mut glyphs = lines.glyphs[line.glyphs.clone()].to_vec();
        glyphs.sort_by(|a, b| a.origin.x.total_cmp(&b.origin.x));
        glyphs.iter().map(|glyph| glyph.index).collect()
    });
    sorted.collect()
}

#[test]
fn arabic_letters_join() {
    // Unicode has a code point for each joined form. From the left: a lone meem, the final
    // ligature of lam and alef, and an initial seen.
    assert_eq!(seen(&set("سلام", 99.0)), [glyphs_of("\u{645}\u{fefc}\u{feb3}")]);
    // Final teh, medial yeh and initial beh.
    assert_eq!(seen(&set("بيت", 99.0)), [glyphs_of("\u{fe96}\u{fef4}\u{fe91}")]);
}

#[test]
fn mixed_directions_are_ordered_and_brackets_mirrored() {
    let (ltr, rtl) = (set("go אבג 12 דה on", 99.0), set("אב (גד) go", 99.0));
    assert_eq!(seen(&ltr), [glyphs_of("go \u{5d4}\u{5d3} 12 \u{5d2}\u{5d1}\u{5d0} on")]);
    assert_eq!(seen(&rtl), [glyphs_of("go (\u{5d3}\u{5d2}) \u{5d1}\u{5d0}")]);
    assert!(!ltr.lines[0].is_right_to_left && rtl.lines[0].is_right_to_left);
    // A right-to-left text wraps with its first word on top.
    let wrapped = seen(&set("אב גד", 1.5));
    assert_eq!(wrapped, [glyphs_of("\u{5d1}\u{5d0}"), glyphs_of("\u{5d3}\u{5d2}")]);
}

#[test]
fn widths_are_the_advances_less_the_kerning() {
    assert!((set("minimum 10", 99.0).size.x - width_of("minimum 10")).abs() < 1e-4);
    assert!(set("AV", 99.0).size.x < width_of("AV") - 0.03);
}

#[test]
fn lines_break_between_words_within_long_ones_and_at_every_kind_of_line_end() {
    let lines = set("one mile nine", width_of("one mile") + 0.1);
    assert_eq!(seen(&lines), [glyphs_of("one mile"), glyphs_of("nine")]);
    assert_eq!(seen(&set("mmmmm", width_of("mm") + 0.1)), ["mm", "mm", "m"].map(glyphs_of));
    let ends = set("a\r\nb\n\nא\u{2029}c\u{1c}ב\rd", 99.0);
    assert_eq!(seen(&ends), ["a", "b", "", "א", "c", "ב", "d"].map(glyphs_of));
    assert_eq!((set("", 0.0).lines.len(), set("ab", 0.0).glyphs.len()), (1, 2));
}

#[test]
fn each_character_comes_from_the_first_font_that_has_it() {
    // The serif face has Latin and no Hebrew.
    let bytes = dejavu::serif::regular();
    let serif = Font::from_bytes("serif.ttf", bytes).unwrap();
    let wanted = [glyphs_in(bytes, "é"), glyphs_of("א")].concat();
    let faces = |lines: &Lines| (lines.glyphs[0].face, lines.glyphs[1].face);

    let themed =
        Typesetter::new(std::slice::from_ref(&serif)).set("éא", &Lettering::default(), 99.0);
    assert_eq!(seen(&themed), std::slice::from_ref(&wanted));
    assert_ne!(faces(&themed).0, faces(&themed).1);

    let mut typesetter = Typesetter::new(&[]);
    let own = typesetter.set("éא", &Lettering { font: Some(serif), ..Lettering::default() }, 99.0);
    let plain = typesetter.set("éא", &Lettering::default(), 99.0);
    assert_eq!((seen(&own), faces(&own).1), (vec![wanted], faces(&plain).0));
    assert_ne!(faces(&own).0, faces(&plain).0);
    // No font of the system's fills in, and what no font has shows as the box of glyph 0.
    assert_eq!(seen(&set("漢", 99.0)), [[0]]);
}

#[test]
fn any_string_can_be_set() {
    let letters: Vec<_> =
        "a ب\n\r\tא(\u{202e}\u{2067}\u{2069}\u{200d}\u{301}\0漢😀\u{85}1".chars().collect();
    let (mut typesetter, mut random) = (Typesetter::new(&[]), bunraku::Random::new(3));
    for _ in 0..60 {
        let text: String =
            (0..8).map(|_| letters[random.bits() as usize % letters.len()]).collect();
        let lines = typesetter.set(&text, &Lettering::default(), (random.bits() % 5) as f32);
        assert!(lines.glyphs.iter().all(|glyph| glyph.origin.is_finite()), "{text:?}");
    }
}

#[test]
fn text_is_shaped_once_at_any_size_and_forgotten_when_it_is_gone() {
    let mut player = Player::new(0, |game, tick| {
        *tick += 1;
        let panel = game.ui().panel().width(60.0).text_size(10.0 + (*tick % 7) as f32);
        panel.text("stays and wraps");
        panel.text(*tick / 100);
    });
    let shared = Shared::of(&player.app.context);
    player.wait(90);
    assert_eq!(shared.lock().typesetter.shaped_count, 2);
    player.wait(1000);
    assert_eq!(shared.lock().typesetter.shaped_count, 12);
    assert!(shared.lock().typesetter.kept_count() <= 5);
}
