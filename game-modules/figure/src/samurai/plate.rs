//! Curved plates of laced, overlapping lames.

use bunraku::assets::MeshData;
use bunraku::math::{Vec3, Vec4};

use crate::patch::{Paint, Sheen, add_patch, on_oval};
use crate::rig::Frame;

const LACING: Paint = Paint(0x1b1a26, Sheen::Cloth);
/// How far a lame's lower edge stands off the next, in metres.
const OVERLAP: f32 = 0.006;
/// The share of a lame's height that its edging takes, and the width of a lace in metres.
const EDGING: f32 = 0.14;
const LACE: f32 = 0.011;

/// A part of a tube around the Y of a frame.
#[derive(Clone, Copy)]
pub(super) struct Plate<'a> {
    pub(super) frame: Frame,
    /// The degrees from +Z toward +X at which its middle lies.
    pub(super) facing: f32,
    /// The borders of the lames from the top down: Y, the radii along X and Z, and the degrees that
    /// they reach to either side.
    pub(super) borders: &'a [[f32; 4]],
    /// From 0, an oval, toward 1, a rounded box.
    pub(super) squareness: f32,
    /// The cords that run down it.
    pub(super) laces: usize,
    pub(super) paint: Paint,
}

impl<'a> Plate<'a> {
    pub(super) fn new(frame: Frame, facing: f32, laces: usize, borders: &'a [[f32; 4]]) -> Self {
        Self { frame, facing, borders, squareness: 0.0, laces, paint: Paint::CRIMSON }
    }

    /// The point `across` a border, from -1 to 1, and `lift` metres off it.
    pub(super) fn point(&self, border: Vec4, across: f32, lift: f32) -> Vec3 {
        let degrees = self.facing + across * border.w;
        let unit = on_oval([1.0; 2], degrees);
        let swell = 1.0 + self.squareness * ((unit * unit).length().sqrt().recip() - 1.0);
        let around = on_oval([border.y + lift, border.z + lift], degrees) * swell;
        self.frame.moved(around.with_y(border.x)).origin
    }

    /// Each lame has a dark edging, but for the lowest, whose edging is gilt.
    pub(super) fn add_to(&self, mesh: &mut MeshData) {
        let columns = self.columns();
        let row = |border: Vec4, lift: f32| -> Vec<Vec3> {
            columns.iter().map(|&(across, _)| self.point(border, across, lift)).collect()
        };
        for (lame, pair) in self.borders.windows(2).enumerate() {
            let (top, bottom) = (Vec4::from(pair[0]), Vec4::from(pair[1]));
            let rows = [
                row(bottom, 0.0),
                row(bottom, OVERLAP),
                row(bottom.lerp(top, EDGING), OVERLAP),
                row(top, 0.0),
            ];
            let edging = if lame + 2 == self.borders.len() { Paint::GOLD } else { Paint::BLACK };
            add_patch(mesh, &rows, |band, column| match band {
                2 if columns[column].1 => LACING,
                2 => self.paint,
                _ => edging,
            });
        }
    }

    /// Where each column begins, and whether it is a lace.
    fn columns(&self) -> Vec<(f32, bool)> {
        let [_, x, z, degrees] = self.borders[self.borders.len() / 2];
        if self.laces == 0 {
            let count = (degrees / 9.0) as usize + 2;
            return (0..=count).map(|it| (2.0 * it as f32 / count as f32 - 1.0, false)).collect();
        }
        let half = LACE / ((x + z) * degrees.to_radians());
        let laces = (0..self.laces).flat_map(|lace| {
            let middle = (2 * lace + 1) as f32 / self.laces as f32 - 1.0;
            [(middle - half, true), (middle + half, false)]
        });
        [(-1.0, false)].into_iter().chain(laces).chain([(1.0, false)]).collect()
    }
}
