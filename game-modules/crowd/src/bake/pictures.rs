//! Takes small pictures of some triangles from every side, on the CPU.
//!
//! A texel is three words, which are all 0 where nothing is seen:
//! - the height toward the viewer (8 bits), the normal (14), and the farthest part behind it (10);
//! - the colour on a large member (24), roughness (4), metalness (2), and whether it glows (1);
//! - the colour on a small member (24), and the part (8).
//!
//! Before each picture's texels stands its outline, in the place of one more.

use super::{
    ball::Ball,
    paint::{Paints, Spot},
    surface::Facet,
};
use bunraku::math::{Mat2, Mat3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};

pub(super) type Texel = [u32; 3];

/// Parts past this one are all alike: never hidden, and tinted only with the whole model.
const LAST_PART: usize = u8::MAX as usize;
/// More than any two heights differ.
const BEHIND_ALL: f32 = 4.0;

/// How the pictures of one piece are taken.
pub(super) struct Sitting<'a> {
    pub(super) paints: &'a Paints<'a>,
    pub(super) facets: &'a [Facet],
    pub(super) ball: &'a Ball,
    /// Pictures along each side of the octahedral map, and texels along each side of a picture.
    pub(super) views: usize,
    pub(super) side: usize,
    /// The model units in a pixel of a large and of a small member.
    pub(super) pixels: [f32; 2],
    /// Whether it was cut from a larger surface. Its inside then fills the openings.
    pub(super) is_cut: bool,
}

/// The nearest surface along one texel's ray.
#[derive(Clone, Copy)]
struct Hit {
    facet: usize,
    weights: Vec3,
    height: f32,
    /// The height, unless it only fills an opening.
    rank: f32,
    is_back: bool,
    farthest: (f32, usize),
}

impl Sitting<'_> {
    /// Picture after picture, each row by row.
    pub(super) fn take(&self) -> Vec<Texel> {
        let to_ball = self.ball.to_model().inverse();
        let corners =
            self.facets.iter().map(|it| it.corners.map(|it| to_ball.transform_point3(it)));
        let corners: Vec<_> = corners.collect();
        let mut texels = Vec::with_capacity(texel_count(self.views, self.side));
        for view in 0..self.views * self.views {
            let cell = Vec2::new((view % self.views) as f32, (view / self.views) as f32);
            let toward = unfold((cell + 0.5) * (2.0 / self.views as f32) - 1.0).normalize();
            let to_view = view_axes(toward).transpose();
            let mut hits = vec![None; self.side * self.side];
            for (facet, [a, b, c]) in corners.iter().enumerate() {
                self.rasterize(facet, [to_view * *a, to_view * *b, to_view * *c], &mut hits);
            }
            let screen = view_axes((self.ball.axes * (self.ball.radii * toward)).normalize());
            texels.push(self.outline(&hits));
            texels.extend(hits.iter().map(|it| it.map_or([0; 3], |it| self.texel(it, screen))));
        }
        texels
    }

    /// The octagon around the texels that show something. Its words hold the least and then the
    /// greatest x and y, in signed bytes: first as they are, then of (x + y, x - y) / 2.
    fn outline(&self, hits: &[Option<Hit>]) -> Texel {
        let (side, half_texel) = (self.side, (self.side as f32).recip());
        let (mut low, mut high) = (Vec4::ONE, Vec4::NEG_ONE);
        for index in (0..hits.len()).filter(|index| hits[*index].is_some()) {
            let [x, y] =
                [index % side, index / side].map(|it| (2 * it + 1) as f32 * half_texel - 1.0);
            let center = Vec4::new(x, y, (x + y) / 2.0, (x - y) / 2.0);
            (low, high) = (low.min(center - half_texel), high.max(center + half_texel));
        }
        let (low, high) = ((low * 127.0).floor(), (high * 127.0).ceil());
        let word = |sides: [f32; 4]| u32::from_le_bytes(sides.map(|it| it as i8 as u8));
        [word([low.x, low.y, high.x, high.y]), word([low.z, low.w, high.z, high.w]), 0]
    }

    fn rasterize(&self, index: usize, [a, b, c]: [Vec3; 3], hits: &mut [Option<Hit>]) {
        let half = self.side as f32 / 2.0;
        // Texel centres lie at whole numbers.
        let on_grid = |corner: Vec3| (corner.xy() + 1.0) * half - 0.5;
        let (heights, [a, b, c]) = (Vec3::new(a.z, b.z, c.z), [on_grid(a), on_grid(b), on_grid(c)]);
        let first = (a.min(b).min(c) + 1.0).as_uvec2();
        let end = (a.max(b).max(c) + 1.0).as_uvec2().min([self.side as u32; 2].into());
        let (facet, area) = (&self.facets[index], (b - a).perp_dot(c - a));
        if first.x >= end.x || first.y >= end.y || area == 0.0 {
            return;
        }
        let is_culled = area < 0.0 && !self.paints.material(facet.part).double_sided;
        if is_culled && !self.is_cut {
            return;
        }
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let point = Vec2::new(x as f32, y as f32);
            let (a, b, c) = (a - point, b - point, c - point);
            let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
            let spot = Spot { facet, weights, pixel: Mat2::ZERO };
            let is_outside = weights.min_element() < 0.0 || weights.dot(facet.outward) > 1.0;
            if is_outside || self.paints.is_hole(&spot) {
                continue;
            }
            let height = weights.dot(heights);
            let rank = if is_culled { height - BEHIND_ALL } else { height };
            let farthest = (height, facet.part);
            let new = Hit { facet: index, weights, height, rank, is_back: area < 0.0, farthest };
            let held = hits[y as usize * self.side + x as usize].get_or_insert(new);
            let farthest = if height < held.farthest.0 { farthest } else { held.farthest };
            *held = Hit { farthest, ..if rank > held.rank { new } else { *held } };
        }
    }

    /// `screen` holds the axes of this view in model space.
    fn texel(&self, hit: Hit, screen: Mat3) -> Texel {
        let facet = &self.facets[hit.facet];
        let [a, b, c] = facet.corners.map(|corner| (screen.transpose() * corner).xy());
        let edges = Mat2::from_cols(b - a, c - a);
        let steps = if edges.determinant().is_normal() { edges.inverse() } else { Mat2::ZERO };
        let spots = self.pixels.map(|it| Spot { facet, weights: hit.weights, pixel: steps * it });
        let colors = spots.each_ref().map(|spot| self.paints.base_color(spot).truncate());
        let finish = self.paints.finish(&spots[0], colors[0]);
        let [large, small] = colors.map(|color| pack_color(finish.glow.unwrap_or(color)));
        let material = quantize(finish.roughness, 4)
            | quantize(finish.metallic, 2) << 4
            | u32::from(finish.glow.is_some()) << 6;

        let [x, y, z] = facet.normals;
        let normal = self.ball.axes.transpose() * (Mat3::from_cols(x, y, z) * hit.weights);
        let folded = fold(if hit.is_back { -normal } else { normal }) / 2.0 + 0.5;
        let normal = quantize(folded.x, 7) | quantize(folded.y, 7) << 7;
        let height = (128.0 + 127.0 * hit.height.clamp(-1.0, 1.0)).round() as u32;
        let [part, farthest] = [facet.part, hit.farthest.1].map(|it| it.min(LAST_PART) as u32);
        [height | normal << 8 | farthest << 22, large | material << 24, small | part << 24]
    }
}

/// Of all of a piece's pictures.
pub(super) fn texel_count(views: usize, side: usize) -> usize {
    views * views * (side * side + 1)
}

/// As `splat.comp` has them: across, up, and toward the viewer.
fn view_axes(toward: Vec3) -> Mat3 {
    let across = Vec3::new(toward.z, 0.0, -toward.x).normalize_or(Vec3::X);
    Mat3::from_cols(across, toward.cross(across), toward)
}

/// The octahedral map of `canvas.glsl`.
fn fold(direction: Vec3) -> Vec2 {
    let square = direction.xz() / direction.abs().element_sum().max(f32::MIN_POSITIVE);
    if direction.y < 0.0 { (1.0 - square.yx().abs()) * square.signum() } else { square }
}

fn unfold(square: Vec2) -> Vec3 {
    let y = 1.0 - square.abs().element_sum();
    let square = square + square.signum() * y.min(0.0);
    Vec3::new(square.x, y, square.y)
}

fn quantize(fraction: f32, bits: u32) -> u32 {
    (fraction.clamp(0.0, 1.0) * ((1 << bits) - 1) as f32 + 0.5) as u32
}

/// Square roots, for finer steps in the dark.
fn pack_color(color: Vec3) -> u32 {
    let [red, green, blue] = color.to_array().map(|channel| quantize(channel.sqrt(), 8));
    red | green << 8 | blue << 16
}
