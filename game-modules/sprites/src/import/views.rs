//! The words by which artists name the sides of a character.

use crate::{Directions, Frame, SpriteSetBuilder, View};

/// For each of [`View::ALL`]. The first is the one that messages use.
const WORDS: [&[&str]; 8] = [
    &["front", "down", "south", "s"],
    &["front_right", "down_right", "south_east", "southeast", "se"],
    &["right", "side", "east", "e"],
    &["back_right", "up_right", "north_east", "northeast", "ne"],
    &["back", "up", "north", "n"],
    &["back_left", "up_left", "north_west", "northwest", "nw"],
    &["left", "west", "w"],
    &["front_left", "down_left", "south_west", "southwest", "sw"],
];

/// The views that each kind of sequence draws, as places in [`View::ALL`].
const DRAWN: [(Directions, &[usize]); 5] = [
    (Directions::Eight, &[0, 1, 2, 3, 4, 5, 6, 7]),
    (Directions::Five, &[0, 1, 2, 3, 4]),
    (Directions::Four, &[0, 2, 4, 6]),
    (Directions::Three, &[0, 2, 4]),
    (Directions::Two, &[1, 3]),
];

/// Views that artists also draw, as the one that stands in for each of [`View::ALL`].
const STAND_INS: [(usize, [usize; 8]); 2] =
    [(4, [1, 1, 1, 3, 3, 5, 7, 7]), (2, [2, 2, 2, 2, 2, 6, 6, 6])];

/// What to say of views that make no sequence.
pub(super) const CHOICES: &str = "draw left and right; or 2 or 4 diagonals; or front, back and a side; \
                                  or those and the other side, or that side's diagonals; or all 8";

pub(super) fn name(view: View) -> &'static str {
    WORDS[view as usize][0]
}

/// In the order of a step's frames.
pub(super) fn drawn_by(directions: Directions) -> impl Iterator<Item = View> {
    let drawn = DRAWN.iter().find(|(it, _)| *it == directions);
    drawn.map_or(&[0][..], |(_, places)| places).iter().map(|place| View::ALL[*place])
}

pub(super) fn named(word: &str) -> Option<View> {
    let word = word.to_lowercase().replace(is_separator, "_");
    WORDS.iter().position(|words| words.contains(&word.as_str())).map(|index| View::ALL[index])
}

/// The action and the view of a name such as `walk-down` or `Run Up Left`.
pub(super) fn split(name: &str) -> Option<(&str, View)> {
    let mut cuts = name.match_indices(is_separator).map(|(at, _)| at).filter(|at| *at > 0);
    cuts.find_map(|at| Some((&name[..at], named(&name[at + 1..])?)))
}

fn is_separator(letter: char) -> bool {
    "-_ ./:".contains(letter)
}

/// One of the views of a step: which of the given ones it is, and whether that faces the other way.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub(super) index: usize,
    pub(super) is_mirrored: bool,
}

/// How views that were drawn in any order, and to either side, all go into one sequence.
pub(super) fn arrange(views: &[View]) -> Option<(Directions, Vec<Source>)> {
    let find = |place: usize, is_mirrored| {
        let index = views.iter().position(|view| *view == View::ALL[place % 8])?;
        Some(Source { index, is_mirrored })
    };
    let stand_ins = STAND_INS.iter().find(|(count, _)| *count == views.len());
    let sources = stand_ins.and_then(|(_, it)| it.iter().map(|it| find(*it, false)).collect());
    if let Some(sources) = sources {
        return Some((Directions::Eight, sources));
    }
    let (directions, needed) = DRAWN.iter().find(|(_, needed)| needed.len() == views.len())?;
    let draws_both_sides = matches!(directions, Directions::Four | Directions::Eight);
    let source =
        |place: &usize| find(*place, false).or(find(8 - place, true).filter(|_| !draws_both_sides));
    Some((*directions, needed.iter().map(source).collect::<Option<_>>()?))
}

/// Turns a frame of unturned pieces over, about its anchor.
pub(super) fn mirrored(set: &SpriteSetBuilder, frame: &Frame) -> Frame {
    let mut frame = frame.clone();
    for piece in &mut frame.pieces {
        piece.at[0] = -piece.at[0] - set.tiles[&piece.tile].rect[2] as i32;
        piece.flip_x = !piece.flip_x;
    }
    frame.points.values_mut().for_each(|point| point.at[0] = -point.at[0]);
    frame
}
