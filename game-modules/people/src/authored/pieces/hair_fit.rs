//! Keeps hair out of the body, over the arms of glasses and under a hat.
//! Places are on the base mesh, in metres.

use super::{
    Hold, Vertex,
    hair::{Cut, SKULL},
    headwear::{ARM_HEIGHT, above_band},
};
use crate::authored::{
    geometry::{Blend, Surface, ramp},
    pack::Pack,
};
use bunraku::math::{FloatExt, Vec3};

/// The room that hair leaves over the scalp, the arms of glasses, the neck and a top.
const OVER_SCALP: f32 = 0.001;
const OVER_GLASSES: f32 = 0.0075;
const OVER_NECK: f32 = 0.009;
const OVER_CLOTH: f32 = 0.018;
/// The pack's short hair juts out over the brow. It is laid down by this share.
const FLATTENING: f32 = 0.55;

pub(crate) fn skin_under(pack: &Pack, place: Vec3) -> Blend {
    pack.on_skin.to(place, place - SKULL.with_y(place.y.min(SKULL.y)))
}

/// Drops what a hat hides.
pub(super) fn trim_to_hat(triangles: &mut Vec<[u32; 3]>, vertices: &[Vertex], surface: &Surface) {
    let place = |vertex: &u32| vertices[*vertex as usize].on.of(&surface.neutral.positions);
    triangles.retain(|triangle| triangle.iter().any(|it| above_band(place(it)) < 0.01));
}

/// `anchors` are the skin under each point of the surface.
pub(super) fn fit(
    vertices: &mut [Vertex],
    pack: &Pack,
    surface: &Surface,
    anchors: &[Blend],
    cut: Cut,
) {
    for vertex in vertices {
        let place = vertex.on.of(&surface.neutral.positions);
        let pressed = f32::from(cut.under_hat) * ramp(-0.05, -0.004, above_band(place));
        let is_shown = !cut.under_hat || above_band(place) < 0.05;
        let nearest = vertex.on.scaled(1.0).max_by(|a, b| a.1.total_cmp(&b.1));
        // A neighbour's skin will do, unless the vertex is drawn onto it.
        let anchor = |is_drawn: bool| match nearest {
            Some((point, share)) if share == 1.0 || !(is_drawn && is_shown) => {
                anchors[point as usize]
            }
            _ => skin_under(pack, place),
        };
        vertex.hold = hold(pack, place, cut, pressed, anchor);
        vertex.lift = vertex.lift.lerp(0.001 + 0.2 * vertex.lift, pressed);
        if let Some((up, _)) = vertex.hold.and_then(|it| it.clearance) {
            vertex.offset -= up * (0.85 * pressed * vertex.offset.dot(up));
        }
    }
}

/// `pressed` is how far a hat's band holds it down.
fn hold(
    pack: &Pack,
    place: Vec3,
    cut: Cut,
    pressed: f32,
    anchor: impl Fn(bool) -> Blend,
) -> Option<Hold> {
    let on_brow = ramp(0.08, 0.14, place.z) * ramp(0.87, 0.79, place.y);
    let hug = pressed.max(if cut.is_long { 0.0 } else { FLATTENING * on_brow });
    // Short hair goes around the ears.
    let is_free = if cut.is_long { place.y > 0.78 } else { place.z < 0.062 || place.y > 0.78 };
    if is_free && hug == 0.0 {
        return None;
    }
    let anchor = anchor(hug > 0.0);
    let at_temple = ramp(0.024, 0.008, (place.y - ARM_HEIGHT).abs())
        * ramp(0.045, 0.06, place.x.abs())
        * ramp(0.055, 0.07, place.z);
    let hanging = f32::from(cut.is_long) * ramp(0.69, 0.64, place.y);
    let room = (OVER_SCALP.lerp(OVER_GLASSES, at_temple))
        .max(hanging * OVER_NECK.lerp(OVER_CLOTH, ramp(0.62, 0.57, place.y)));
    let nearness = ramp(0.07, 0.03, anchor.of(&pack.base).distance(place));
    let up = anchor.of(&pack.on_skin.normals).normalize_or_zero();
    let follow = pressed.max(hanging * nearness);
    Some(Hold { anchor, hug, follow, clearance: Some((up, room)) })
}
