//! OBJ files of quads, read so that each vertex keeps its number.

use super::{UNIT, text::Text};
use crate::authored::geometry::Quads;
use bunraku::{
    Result,
    math::{Vec2, Vec3},
};

pub(crate) struct Obj {
    /// In metres.
    pub(crate) positions: Vec<Vec3>,
    pub(crate) quads: Quads,
}

impl Obj {
    /// Keeps every vertex, and the faces of the groups that `keeps` wants.
    pub(crate) fn read(text: &Text, keeps: impl Fn(&str) -> bool) -> Result<Self> {
        let (mut positions, mut quads, mut is_kept) = (Vec::new(), Quads::default(), keeps(""));
        for mut line in text.lines() {
            match line.first {
                "v" => positions.push(line.vector()? * UNIT),
                "vt" => quads.uvs.push(Vec2::new(line.number()?, 1.0 - line.number()?)),
                "g" => is_kept = keeps(line.rest.next().unwrap_or("")),
                "f" if is_kept => {
                    let (mut points, mut corners) = ([0; 4], [0; 4]);
                    for corner in 0..4 {
                        let mut indices = line.word()?.split('/');
                        let mut next = |count| line.index(indices.next().unwrap_or(""), 1, count);
                        points[corner] = next(positions.len())?;
                        corners[corner] = next(quads.uvs.len())?;
                    }
                    if line.rest.next().is_some() {
                        return Err(line.fault("the face is not a quad"));
                    }
                    quads.points.push(points);
                    quads.corners.push(corners);
                }
                _ => {}
            }
        }
        if quads.points.is_empty() {
            return Err(text.fault("faces are missing"));
        }
        Ok(Self { positions, quads })
    }
}
