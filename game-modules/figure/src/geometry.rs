//! The dressed mesh in the bind pose.

use bunraku::assets::made_once;
use bunraku::math::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::body;
use crate::curve::ease;
use crate::outfit::{self, Finish, Layer};
use crate::sculpt::Clay;
use crate::surface::{Detail, Embossed, Surface, emboss};

#[derive(Serialize, Deserialize)]
pub(crate) struct Geometry {
    pub(crate) mesh: Embossed,
    /// Linear, by vertex.
    pub(crate) colors: Vec<Vec4>,
}

pub(crate) fn geometry() -> Geometry {
    dressed("figure", &body::clay(), &body::detail(), outfit::layers())
}

/// Meshes clay and covers it in layers, the outermost first. That takes most of a scene's start, so
/// the result is kept on disk by its name.
pub(crate) fn dressed(
    name: &str,
    clay: &Clay,
    detail: &Detail,
    layers: impl Iterator<Item = Layer>,
) -> Geometry {
    let bytes = made_once(&format!("{} {name}", module_path!()), || {
        let made = covered(Surface::of(clay, detail), clay, [Finish::SKIN, Finish::TREAD], layers);
        postcard::to_allocvec(&made).expect("lists of numbers can be written")
    });
    postcard::from_bytes(&bytes).expect("this very program wrote them")
}

/// Covers the surface of some clay. What no layer claims is `bare`, and a `tread` faces down.
pub(crate) fn covered(
    mut surface: Surface,
    clay: &Clay,
    [bare, tread]: [Finish; 2],
    layers: impl Iterator<Item = Layer>,
) -> Geometry {
    let finishes = dress(&mut surface, bare, layers);
    let thicknesses: Vec<f32> = finishes.iter().map(|finish| finish.thickness).collect();
    let mut mesh = emboss(&surface, &thicknesses);
    let colors = colors(&mesh, &finishes, clay);
    flatten_treads(&mut mesh, &finishes, tread);
    Geometry { mesh, colors }
}

/// Cuts the outfit into the surface, and returns the finish of each label.
fn dress(surface: &mut Surface, bare: Finish, layers: impl Iterator<Item = Layer>) -> Vec<Finish> {
    let mut finishes = vec![bare];
    for (finish, region) in layers {
        let label = finishes.iter().position(|known| *known == finish).unwrap_or(finishes.len());
        if label == finishes.len() {
            finishes.push(finish);
        }
        surface.claim(&region, label);
    }
    finishes
}

/// Presses what was sculpted below the ground up to it.
fn flatten_treads(mesh: &mut Embossed, finishes: &[Finish], tread: Finish) {
    const ON_GROUND: f32 = 5e-4;
    for vertex in (0..mesh.positions.len()).filter(|&vertex| mesh.bases[vertex].y < ON_GROUND) {
        mesh.positions[vertex].y = 0.0;
        if finishes[mesh.labels[vertex]] == tread {
            mesh.normals[vertex] = Vec3::NEG_Y;
        }
    }
}

/// Each finish's colour, a little deeper in hollows too small for a shadow map.
fn colors(mesh: &Embossed, finishes: &[Finish], clay: &Clay) -> Vec<Vec4> {
    const REACH: f32 = 0.012;
    const HOLLOW_TINT: Vec3 = Vec3::new(0.62, 0.46, 0.44);
    let palette: Vec<Vec3> = finishes.iter().map(|finish| finish.linear_color()).collect();
    let color = |vertex: usize| {
        let openness = clay.distance(mesh.bases[vertex] + mesh.normals[vertex] * REACH) / REACH;
        let tint = HOLLOW_TINT.lerp(Vec3::ONE, ease(0.1, 0.95, openness));
        (palette[mesh.labels[vertex]] * tint).extend(1.0)
    };
    (0..mesh.positions.len()).map(color).collect()
}
