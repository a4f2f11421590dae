//! Covers the clear floor exactly, with a strip of thin triangles for each run of cells along X.

use super::floor::{Floor, NONE};
use super::simplify::Draft;
use bunraku::math::DVec3;
use std::iter::successors;

/// The most cells between two vertices along a strip.
const LONGEST_EDGE: usize = 16;
/// On a slope, every so many corners that are no vertices still hold the surface to its height.
const SAMPLE_SPACING: usize = 4;
/// In voxels. Rounding makes a straight slope stray this far from its chord.
const STRAIGHT: f64 = 1.0;

/// A corner of a cell.
#[derive(Clone, Copy)]
struct Post {
    key: u32,
    height: u16,
    is_rim: bool,
}

struct Strip {
    x: usize,
    z: usize,
    /// The posts on its side of lesser Z, and on the other.
    sides: [Vec<Post>; 2],
}

pub(super) fn triangulate(floor: &Floor) -> Draft {
    let starts = (0..floor.cells.len() as u32)
        .filter(|cell| floor.cells[*cell as usize].is_clear && floor.neighbour(*cell, 0).is_none());
    let strips: Vec<_> = starts.map(|first| Strip::starting_at(floor, first)).collect();
    // Both strips along a line must use the vertices that either needs, so all are chosen first.
    let (mut draft, mut vertices) = (Draft::default(), vec![NONE; floor.cells.len() * 4]);
    for (strip, side) in strips.iter().flat_map(|strip| [(strip, 0), (strip, 1)]) {
        strip.choose_vertices(side, |index| {
            let vertex = &mut vertices[strip.sides[side][index].key as usize];
            if *vertex == NONE {
                *vertex = draft.add_vertex(strip.point(side, index));
            }
        });
    }
    strips.iter().for_each(|strip| strip.zip_sides(&vertices, &mut draft));
    draft
}

impl Strip {
    fn starting_at(floor: &Floor, first: u32) -> Self {
        let post = |cell, corner| {
            let (key, is_rim) = floor.corner(cell, corner);
            Post { key: key as u32, height: floor.corner_height(key), is_rim }
        };
        let mut sides = [vec![post(first, 3)], vec![post(first, 0)]];
        for cell in successors(Some(first), |cell| floor.neighbour(*cell, 2)) {
            sides[0].push(post(cell, 2));
            sides[1].push(post(cell, 1));
        }
        let first = &floor.cells[first as usize];
        Self { x: first.x.into(), z: first.z.into(), sides }
    }

    fn point(&self, side: usize, index: usize) -> DVec3 {
        let height = self.sides[side][index].height;
        DVec3::new((self.x + index) as f64, height.into(), (self.z + side) as f64)
    }

    fn choose_vertices(&self, side: usize, mut choose: impl FnMut(usize)) {
        let posts = &self.sides[side];
        let height = |index: usize| f64::from(posts[index].height);
        let bends = |from: usize, to: usize| {
            let slope = (height(to) - height(from)) / (to - from) as f64;
            let stray = |at: usize| height(at) - height(from) - slope * (at - from) as f64;
            (from + 1..to).any(|at| stray(at).abs() > STRAIGHT)
        };
        let (mut last, mut is_level) = (0, true);
        for (index, post) in posts.iter().enumerate() {
            // Both ends of a strip are on the rim.
            let is_needed = post.is_rim || (self.x + index).is_multiple_of(LONGEST_EDGE) || {
                is_level &= posts[index + 1].height == post.height;
                is_level &= posts[last].height == post.height;
                !is_level && bends(last, index + 1)
            };
            if is_needed {
                choose(index);
                (last, is_level) = (index, true);
            }
        }
    }

    fn zip_sides(&self, vertices: &[u32], draft: &mut Draft) {
        let vertex = |side: usize, index: usize| vertices[self.sides[side][index].key as usize];
        let mut last = [0, 0];
        for (index, side) in (1..self.sides[0].len()).flat_map(|index| [(index, 0), (index, 1)]) {
            if vertex(side, index) == NONE {
                continue;
            }
            let is_sample = |at: &usize| {
                at.is_multiple_of(SAMPLE_SPACING)
                    && self.sides[0][*at].height != self.sides[1][*at].height
            };
            let samples = (last[side] + 1..index).filter(is_sample).map(|at| self.point(side, at));
            let corners = [vertex(0, last[0]), vertex(side, index), vertex(1, last[1])];
            draft.add_triangle(corners, samples.collect());
            last[side] = index;
        }
    }
}
