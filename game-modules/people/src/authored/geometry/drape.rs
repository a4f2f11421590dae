//! Makes cloth bridge the hollows of a body.

use super::Quads;
use bunraku::math::Vec3;

const PASSES: usize = 24;

/// Pulls each line of a quad mesh taut, outward only.
pub(crate) struct Drape {
    quads: Quads,
    /// A point, and its neighbours on either side along one line.
    threads: Vec<[u32; 3]>,
    /// How far each point may leave the body, in metres.
    slack: Vec<f32>,
}

impl Drape {
    pub(crate) fn new(quads: &Quads, slack: Vec<f32>) -> Self {
        let mut fans = vec![Vec::new(); slack.len()];
        for &[a, b, c, d] in &quads.points {
            for (point, next, last) in [(a, b, d), (b, c, a), (c, d, b), (d, a, c)] {
                fans[point as usize].push((next, last));
            }
        }
        let mut threads = Vec::new();
        for (point, fan) in (0..).zip(&fans) {
            for &(from, between) in fan {
                let beyond = fan.iter().filter(|face| face.0 == between);
                let once = beyond.filter(|face| fan.len() != 4 || from < face.1);
                threads.extend(once.map(|face| [point, from, face.1]));
            }
        }
        Self { quads: quads.clone(), threads, slack }
    }

    pub(super) fn hang(&self, positions: &mut [Vec3]) {
        let (normals, mut slack) = (self.quads.normals(positions), self.slack.clone());
        for _ in 0..PASSES {
            for &[point, a, b] in &self.threads {
                let (point, a, b) = (point as usize, positions[a as usize], positions[b as usize]);
                let (line, offset) = (b - a, positions[point] - a);
                let along = offset.dot(line) / line.length_squared().max(1e-12);
                let sag = (line * along - offset).dot(normals[point]).min(slack[point]);
                if sag > 0.0 {
                    positions[point] += normals[point] * sag;
                    slack[point] -= sag;
                }
            }
        }
    }
}
