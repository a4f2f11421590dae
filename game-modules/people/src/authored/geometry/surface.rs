//! A cage at one level of subdivision.

use super::{Cage, Drape, Fitting, Quads, Rows, subdivision::subdivide};
use bunraku::math::Vec3;
use std::ops::{Add, Mul};

/// A smooth mesh that can take any body's shape.
pub(crate) struct Surface {
    fitting: Fitting,
    drape: Option<Drape>,
    /// One for each subdivision.
    stencils: Vec<Rows>,
    pub(crate) quads: Quads,
    pub(crate) weights: Rows,
    pub(crate) hollows: Option<Shaped>,
    /// On the base mesh as the file has it.
    pub(crate) neutral: Shaped,
}

/// The points of a surface on one body.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shaped {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) normals: Vec<Vec3>,
}

impl Surface {
    pub(crate) fn new(cage: &Cage, drape: Option<Drape>, levels: u32, base: &[Vec3]) -> Self {
        let Cage { fitting, mut quads, mut weights, mut hollows } = cage.clone();
        let mut stencils = Vec::new();
        for _ in 0..levels {
            let (finer, step) = subdivide(&quads, weights.rows().count());
            (quads, weights) = (finer, step.times(&weights));
            if let Some(Shaped { positions, normals }) = &mut hollows {
                (*positions, *normals) = (step.apply(positions), step.apply(normals));
            }
            stencils.push(step);
        }
        let surface =
            Self { fitting, drape, stencils, quads, weights, hollows, neutral: Shaped::default() };
        Self { neutral: surface.shaped(base), ..surface }
    }

    pub(crate) fn shaped(&self, shape: &[Vec3]) -> Shaped {
        let mut cage = self.fitting.fit(shape);
        if let Some(drape) = &self.drape {
            drape.hang(&mut cage);
        }
        let positions = self.refined(cage);
        Shaped { normals: self.quads.normals(&positions), positions }
    }

    /// Carries a value for each point of the cage over to its own points.
    pub(crate) fn refined<T>(&self, values: Vec<T>) -> Vec<T>
    where
        T: Copy + Default + Add<Output = T> + Mul<f32, Output = T>,
    {
        self.stencils.iter().fold(values, |values, step| step.apply(&values))
    }

    /// The cage's face that one of its own is part of.
    pub(crate) fn cage_face(&self, face: usize) -> usize {
        face >> (2 * self.stencils.len())
    }
}
