//! Lines for members to follow.

use super::Area;
use crate::{Crowd, CrowdError, Motion, error::check_range};
use bunraku::math::{Vec2, Vec4, Vec4Swizzles};

/// A path is kept as a power of two of equal pieces, each at most this long if their number allows.
const PIECE_METRES: f32 = 0.5;
const MAX_PIECES: usize = 1 << 14;
const MAX_POINTS: usize = 1 << 22;
/// Places along a path count in 2^-16 of a piece.
const PIECE_BITS: u32 = 16;
/// The direction at a point is that between the points so many pieces before and after it.
const TURN_PIECES: isize = 3;

/// One of a crowd's paths, from [`Crowd::add_path`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PathId(pub(crate) u16);

/// A line through points in X and Z. Members round its corners over about two metres.
#[derive(Clone, Debug)]
pub struct Path {
    origin: Vec2,
    /// Evenly spaced, from `origin`: the place, then the direction.
    points: Vec<Vec4>,
    length: f32,
    is_closed: bool,
}

impl Path {
    /// From the first point to the last.
    pub fn new(points: impl IntoIterator<Item = Vec2>) -> Result<Self, CrowdError> {
        Self::through(points.into_iter().collect(), false)
    }

    /// On from the last point to the first, and round again.
    pub fn closed(points: impl IntoIterator<Item = Vec2>) -> Result<Self, CrowdError> {
        let mut points: Vec<_> = points.into_iter().collect();
        points.extend(points.first().copied());
        Self::through(points, true)
    }

    /// In metres.
    pub fn length(&self) -> f32 {
        self.length
    }

    fn through(mut corners: Vec<Vec2>, is_closed: bool) -> Result<Self, CrowdError> {
        let reach = Crowd::MAX_DISTANCE;
        for corner in &corners {
            check_range("a point of a path", corner.to_array(), -reach, reach)?;
        }
        corners.dedup();
        let mut distances = vec![0.0];
        for pair in corners.windows(2) {
            distances.push(distances[distances.len() - 1] + f64::from(pair[0].distance(pair[1])));
        }
        let length = distances[distances.len() - 1];
        check_range("the length of a path", [length as f32], PIECE_METRES, 1e6)?;
        let pieces = ((length as f32 / PIECE_METRES).ceil() as usize).next_power_of_two();
        let pieces = pieces.min(MAX_PIECES) as isize;
        let place = |piece: isize| {
            let piece = if is_closed { piece.rem_euclid(pieces) } else { piece.clamp(0, pieces) };
            let distance = length * piece as f64 / pieces as f64;
            let end = distances.partition_point(|it| *it <= distance).min(corners.len() - 1);
            let share = (distance - distances[end - 1]) / (distances[end] - distances[end - 1]);
            let (from, to) = (corners[end - 1] - corners[0], corners[end] - corners[0]);
            from + (to - from) * share as f32
        };
        let point = |piece| {
            let direction = (place(piece + TURN_PIECES) - place(piece - TURN_PIECES))
                .normalize_or((place(piece) - place(piece - 1)).normalize_or(Vec2::Y));
            Vec4::from((place(piece), direction))
        };
        let points = (0..=pieces).map(point).collect();
        Ok(Self { origin: corners[0], points, length: length as f32, is_closed })
    }
}

/// A crowd's paths, as the GPU holds them. They only grow.
#[derive(Default)]
pub(crate) struct Paths {
    /// For each: its origin, its first point, and its pieces, which are negative if it is closed.
    pub(crate) heads: Vec<Vec4>,
    pub(crate) points: Vec<Vec4>,
    measures: Vec<Measures>,
}

struct Measures {
    /// In metres.
    piece: f32,
    /// In radians a metre.
    sharpest_turn: f32,
    area: Area,
}

impl Paths {
    /// The error is what would be too many, and its limit.
    pub(crate) fn add(&mut self, path: &Path) -> Result<PathId, (&'static str, usize)> {
        if self.heads.len() == Crowd::MAX_PATHS {
            return Err(("paths", Crowd::MAX_PATHS));
        } else if self.points.len() + path.points.len() > MAX_POINTS {
            return Err(("points of paths, at two to four a metre", MAX_POINTS));
        }
        let pieces = (path.points.len() - 1) as f32;
        let signed = if path.is_closed { -pieces } else { pieces };
        let turns = path.points.windows(2).map(|pair| pair[0].zw().distance(pair[1].zw()));
        let piece = path.length / pieces;
        let places = path.points.iter().map(|point| Area::at(path.origin + point.xy()));
        let area = places.fold(Area::NOWHERE, Area::union);
        self.measures.push(Measures {
            piece,
            sharpest_turn: turns.fold(0.0, f32::max) / piece,
            area,
        });
        self.heads.push(Vec4::new(path.origin.x, path.origin.y, self.points.len() as f32, signed));
        self.points.extend(&path.points);
        Ok(PathId(self.heads.len() as u16 - 1))
    }

    pub(crate) fn contains(&self, path: PathId) -> bool {
        usize::from(path.0) < self.heads.len()
    }

    /// It holds the line from the path's start to its end.
    pub(super) fn area(&self, path: PathId) -> Area {
        self.measures[usize::from(path.0)].area
    }

    /// The metres in one unit of a place along it.
    pub(super) fn unit(&self, path: PathId) -> f32 {
        self.measures[usize::from(path.0)].piece / (1 << PIECE_BITS) as f32
    }

    pub(super) fn units_along(&self, path: PathId, metres: f32) -> i32 {
        self.wrap(path, (f64::from(metres) / f64::from(self.unit(path))).round() as i64)
    }

    /// Brings a place round a closed path, and stops it at the end of another.
    pub(super) fn wrap(&self, path: PathId, along: i64) -> i32 {
        let pieces = self.heads[usize::from(path.0)].w;
        let end = (pieces.abs() as i64) << PIECE_BITS;
        (if pieces < 0.0 { along & (end - 1) } else { along.min(end) }) as i32
    }

    /// A place `side` metres to the right of the path, and the path's direction.
    pub(super) fn place(&self, path: PathId, along: i32, side: f32) -> (Vec2, Vec2) {
        let head = self.heads[usize::from(path.0)];
        let piece = (along >> PIECE_BITS).clamp(0, head.w.abs() as i32 - 1);
        let share = (along - (piece << PIECE_BITS)) as f32 * (1.0 / (1 << PIECE_BITS) as f32);
        let first = head.z as usize + piece as usize;
        let (from, to) = (self.points[first], self.points[first + 1]);
        let direction = from.zw() + (to.zw() - from.zw()) * share.max(0.0);
        let on_line = from.xy() + (to.xy() - from.xy()) * share;
        (head.xy() + (on_line + direction.perp() * side), direction)
    }

    /// The most metres a second that an anchor covers. On the outside of a bend that is more.
    pub(crate) fn fastest(&self, motion: Motion) -> f32 {
        match motion {
            Motion::Still => 0.0,
            Motion::Velocity(velocity) => velocity.length(),
            Motion::Path { path, side, speed, .. } => {
                speed * (1.0 + side.abs() * self.measures[usize::from(path.0)].sharpest_turn)
            }
        }
    }
}
