//! Lines and wire shapes in the world.

use crate::{
    Color,
    state::{Shared, State},
};
use bunraku::{nearest_tick, prelude::*};
use std::f32::consts::{PI, TAU};

/// The segments of a whole circle.
const CIRCLE_SEGMENTS: u32 = 48;
/// An arrow's head, as a share of its length.
const HEAD: f32 = 0.18;

/// One instance of `line.vert`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Segment {
    pub(crate) from: Vec3,
    pub(crate) width: f32,
    pub(crate) to: Vec3,
    pub(crate) is_on_top: u32,
    pub(crate) color: [u8; 4],
}

/// Draws debug shapes in the world. Get one from [`GameUi::debug`](crate::GameUi::debug).
///
/// A shape stays until the stage that drew it runs again, so it is steady at any frame rate, and
/// what a game step drew stays during a pause.
#[derive(Clone)]
#[must_use]
pub struct Pen {
    shared: Shared,
    width: f32,
    is_on_top: bool,
    steps: Option<u64>,
}

impl Pen {
    pub(crate) fn new(shared: Shared) -> Self {
        Self { shared, width: 2.0, is_on_top: false, steps: None }
    }

    /// Draws through whatever is in front.
    pub fn on_top(self) -> Self {
        Self { is_on_top: true, ..self }
    }

    /// Sets the width of lines in the UI's units. It is 2 at first, and never under a pixel.
    pub fn width(self, width: f32) -> Self {
        Self { width: crate::element::length(width), ..self }
    }

    /// Keeps shapes for this many seconds of game time: for what happens once, such as a hit.
    pub fn lasting(self, seconds: f32) -> Self {
        Self { steps: Some(nearest_tick(seconds.into()).max(1)), ..self }
    }

    /// A straight line.
    pub fn line(&self, from: Vec3, to: Vec3, color: impl Into<Color>) {
        self.stroke(color, |stroke| stroke.line(from, to));
    }

    /// A line with a head at `to`.
    pub fn arrow(&self, from: Vec3, to: Vec3, color: impl Into<Color>) {
        self.stroke(color, |stroke| {
            stroke.line(from, to);
            let head = (to - from) * HEAD;
            let (u, v) = across(head, head.length() * 0.4);
            [u, v, -u, -v].into_iter().for_each(|side| stroke.line(to - head + side, to));
        });
    }

    /// The edges of a box of this whole `size` around the origin of `place`.
    pub fn cuboid(&self, place: Transform, size: Vec3, color: impl Into<Color>) {
        let affine = place.to_affine();
        let corner = |bits: u32| {
            let side = |bit: u32| if bits & bit == 0 { -0.5 } else { 0.5 };
            affine.transform_point3(size * Vec3::new(side(1), side(2), side(4)))
        };
        self.stroke(color, |stroke| {
            for bits in 0..8 {
                for bit in [1, 2, 4].into_iter().filter(|bit| bits & bit == 0) {
                    stroke.line(corner(bits), corner(bits | bit));
                }
            }
        });
    }

    /// A circle that faces along `normal`.
    pub fn circle(&self, center: Vec3, normal: Vec3, radius: f32, color: impl Into<Color>) {
        let (u, v) = across(normal, radius);
        self.stroke(color, |stroke| stroke.arc(center, u, v, TAU));
    }

    /// Three circles of a sphere.
    pub fn sphere(&self, center: Vec3, radius: f32, color: impl Into<Color>) {
        let [x, y, z] = Vec3::AXES.map(|axis| axis * radius);
        self.stroke(color, |stroke| {
            [(x, y), (y, z), (z, x)].into_iter().for_each(|(u, v)| stroke.arc(center, u, v, TAU));
        });
    }

    /// The outline of all that lies within `radius` of the line between two points.
    pub fn capsule(&self, from: Vec3, to: Vec3, radius: f32, color: impl Into<Color>) {
        let (u, v) = across(to - from, radius);
        let tip = (to - from).normalize_or(Vec3::Y) * radius;
        self.stroke(color, |stroke| {
            [u, v, -u, -v].into_iter().for_each(|side| stroke.line(from + side, to + side));
            for (center, tip) in [(from, -tip), (to, tip)] {
                stroke.arc(center, u, v, TAU);
                stroke.arc(center, u, tip, PI);
                stroke.arc(center, v, tip, PI);
            }
        });
    }

    /// Arrows along the X, Y and Z of `place`, in red, green and blue.
    pub fn axes(&self, place: Transform, length: f32) {
        for (axis, color) in Vec3::AXES.into_iter().zip([Color::RED, Color::GREEN, Color::BLUE]) {
            let tip = place.to_affine().transform_point3(axis * length);
            self.arrow(place.translation, tip, color);
        }
    }

    fn stroke(&self, color: impl Into<Color>, draw: impl FnOnce(&mut Stroke<'_>)) {
        let color = color.into().bytes();
        draw(&mut Stroke { pen: self, color, state: &mut self.shared.lock() });
    }
}

/// Two vectors of this length, square to each other and to `direction`.
fn across(direction: Vec3, length: f32) -> (Vec3, Vec3) {
    let (u, v) = direction.normalize_or(Vec3::Y).any_orthonormal_pair();
    (u * length, v * length)
}

struct Stroke<'a> {
    pen: &'a Pen,
    color: [u8; 4],
    state: &'a mut State,
}

impl Stroke<'_> {
    fn line(&mut self, from: Vec3, to: Vec3) {
        if !(from.is_finite() && to.is_finite()) {
            return;
        }
        let Pen { width, is_on_top, steps, .. } = *self.pen;
        let segment = Segment { from, width, to, is_on_top: is_on_top.into(), color: self.color };
        match steps {
            Some(steps) => self.state.lasting_segments.push((steps, segment)),
            None => self.state.segments[self.state.rate as usize].push(segment),
        }
    }

    /// From `center + u`, toward `center + v`.
    fn arc(&mut self, center: Vec3, u: Vec3, v: Vec3, angle: f32) {
        let count = (CIRCLE_SEGMENTS as f32 * angle / TAU).round();
        let mut last = center + u;
        for index in 1..=count as u32 {
            let (sine, cosine) = (angle * index as f32 / count).sin_cos();
            let next = center + u * cosine + v * sine;
            self.line(std::mem::replace(&mut last, next), next);
        }
    }
}
