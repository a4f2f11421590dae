//! The two levels past the meshes, which `splat.comp` describes.

use super::{
    ClipRow, Limit,
    ball::Ball,
    paint::Paints,
    pictures::{Sitting, Texel, texel_count},
    pieces::{self, Piece},
    poses::Subject,
    skirt,
    surface::{Facet, Surface},
};
use crate::CrowdError;
use bunraku::math::{Affine3A, Mat4};
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

/// What a level's pictures are taken of, and how.
struct Style {
    /// Of the meshes, as a share of the model's size.
    error: f32,
    /// Pictures along each side of the octahedral map.
    views: usize,
    /// The sizes of member, in pixels, that the two colours are filtered for.
    filtered_sizes: [f32; 2],
}

const IMPOSTOR: Style = Style { error: 1.0 / 256.0, views: 12, filtered_sizes: [32.0, 4.0] };
const SPECK: Style = Style { error: 1.0 / 48.0, views: 6, filtered_sizes: [4.0, 0.5] };
/// The texels along the model's diagonal that a piece aims for, and the sides that it may have.
const IMPOSTOR_TEXELS: f32 = 96.0;
const IMPOSTOR_SIDES: (usize, usize) = (10, 40);
/// The width of a piece's [`skirt`], as a share of the diagonal.
const SKIRT: f32 = 0.007;
const SPECK_SIDE: usize = 10;
const SPECK_POSES: usize = 8;
/// The frames of the pieces' motion in each second.
const RATE: f32 = 30.0;

/// The least that a device lets a shader read of one buffer.
const BUFFER_MIB: usize = 128;
const PICTURES: Limit = Limit {
    what: "MiB of impostor pictures",
    mib: BUFFER_MIB,
    repair: "join some of the model's meshes, or choose fewer clips with `CrowdBuilder::clips`",
};
const MOTION: Limit = Limit { what: "MiB of impostor motion", ..PICTURES };

/// A `Piece` of `splat.comp`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct PieceRow {
    first_texel: u32,
    side: u32,
    cube: f32,
    part: u32,
}

/// The rows of an affine map, as fractions of [`Impostors::reach`].
type PackedMap = [[i16; 4]; 3];

pub(crate) struct Impostors {
    pub(crate) piece_count: usize,
    /// The impostor's pieces, then the specks of each clip.
    pub(crate) pieces: Vec<PieceRow>,
    /// From the unit ball to model space: each speck's, then each piece's in each frame.
    pub(crate) maps: Vec<PackedMap>,
    pub(crate) reach: f32,
    pub(crate) texels: Vec<Texel>,
}

/// Triangles that get pictures of their own.
struct Sitter {
    facets: Vec<Facet>,
    ball: Ball,
    part: usize,
    side: usize,
    is_cut: bool,
}

impl Impostors {
    /// Fills in the place of each clip's frames.
    pub(super) fn new(subject: &Subject<'_>, clips: &mut [ClipRow]) -> Result<Self, CrowdError> {
        let surfaces = Surface::all(subject, IMPOSTOR.error);
        let (pieces, sitters) = cut(subject, &surfaces);
        let speck_count = clips.len() * SPECK_POSES;
        let texels = sitters.iter().map(|it| texel_count(IMPOSTOR.views, it.side)).sum::<usize>()
            + speck_count * texel_count(SPECK.views, SPECK_SIDE);
        PICTURES.check(subject, texels * size_of::<Texel>())?;
        let mut map_count = speck_count;
        for (clip, row) in clips.iter_mut().enumerate() {
            let intervals = subject.intervals(clip, RATE);
            (row.first_piece_frame, row.piece_intervals) = (map_count as u32, intervals as u32);
            map_count += (intervals + 1) * pieces.len();
        }
        MOTION.check(subject, map_count * size_of::<PackedMap>())?;

        let paints = Paints::new(subject.model);
        let taken = sitters.par_iter().map(|sitter| sitter.take(subject, &paints, &IMPOSTOR));
        let mut pictures: Vec<_> = taken.collect();
        let (speck_pictures, mut maps): (Vec<_>, Vec<_>) = specks(subject, &paints);
        pictures.extend(speck_pictures);
        let moved = (0..clips.len()).into_par_iter();
        maps.par_extend(
            moved.flat_map_iter(|it| motion(subject, &surfaces, &pieces, &sitters, it)),
        );
        Ok(Self::pack(pieces.len(), pictures, &maps))
    }

    fn pack(piece_count: usize, pictures: Vec<(PieceRow, Vec<Texel>)>, maps: &[Affine3A]) -> Self {
        let (mut pieces, mut texels) = (Vec::new(), Vec::new());
        for (row, own) in pictures {
            pieces.push(PieceRow { first_texel: texels.len() as u32, ..row });
            texels.extend(own);
        }
        let numbers = maps.iter().flat_map(Affine3A::to_cols_array).filter(|it| it.is_finite());
        let reach = numbers.fold(f32::MIN_POSITIVE, |reach, number| reach.max(number.abs()));
        let fraction = |number: f32| (number / reach * f32::from(i16::MAX)).round() as i16;
        let pack =
            |map: &Affine3A| [0, 1, 2].map(|it| Mat4::from(*map).row(it).to_array().map(fraction));
        Self { piece_count, pieces, maps: maps.iter().map(pack).collect(), reach, texels }
    }
}

impl Sitter {
    fn take(
        &self,
        subject: &Subject<'_>,
        paints: &Paints<'_>,
        style: &Style,
    ) -> (PieceRow, Vec<Texel>) {
        let Self { ref facets, ref ball, part, side, is_cut } = *self;
        let pixels = style.filtered_sizes.map(|size| subject.size / size);
        let sitting = Sitting { paints, facets, ball, views: style.views, side, pixels, is_cut };
        let row =
            PieceRow { first_texel: 0, side: side as u32, cube: ball.cube, part: part as u32 };
        (row, sitting.take())
    }
}

fn cut(subject: &Subject<'_>, surfaces: &[Surface<'_>]) -> (Vec<Piece>, Vec<Sitter>) {
    let shapes: Vec<_> = surfaces.iter().map(|surface| surface.shape(&subject.rest)).collect();
    let with_sitter = |piece: Piece| {
        let (part, surface) = (piece.part, &surfaces[piece.part]);
        let facets = piece.triangles.iter().map(|it| surface.facet(&shapes[part], *it));
        let mut facets: Vec<_> = facets.collect();
        let is_cut = facets.len() < surface.triangles.len();
        let width = if is_cut { SKIRT * subject.size } else { 0.0 };
        let ball = Ball::around(&facets, width)?;
        facets.extend(skirt::around(surface, &shapes[part], &piece.triangles, width));
        let side = (2.0 * ball.radii.max_element() / subject.size * IMPOSTOR_TEXELS) as usize;
        let side = side.clamp(IMPOSTOR_SIDES.0, IMPOSTOR_SIDES.1);
        Some((piece, Sitter { facets, ball, part, side, is_cut }))
    };
    pieces::cut(subject, surfaces).into_iter().filter_map(with_sitter).unzip()
}

/// The pictures and the map of each speck of each clip.
fn specks(
    subject: &Subject<'_>,
    paints: &Paints<'_>,
) -> (Vec<(PieceRow, Vec<Texel>)>, Vec<Affine3A>) {
    let surfaces = Surface::all(subject, SPECK.error);
    let speck = |index: usize| {
        let phase = ((index % SPECK_POSES) as f32 + 0.5) / SPECK_POSES as f32;
        let (posed, mut facets) = (subject.posed(index / SPECK_POSES, phase), Vec::new());
        for surface in &surfaces {
            let shape = surface.shape(&posed);
            facets.extend(surface.triangles.iter().map(|it| surface.facet(&shape, *it)));
        }
        // A pose with no area gets a map that covers no pixel.
        let Some(ball) = Ball::around(&facets, 0.0) else {
            return (Default::default(), Affine3A::ZERO);
        };
        let sitter = Sitter { facets, ball, part: 0, side: SPECK_SIDE, is_cut: false };
        (sitter.take(subject, paints, &SPECK), sitter.ball.to_model())
    };
    (0..subject.clip_count() * SPECK_POSES).into_par_iter().map(speck).unzip()
}

/// Each piece's map in each frame of a clip.
fn motion(
    subject: &Subject<'_>,
    surfaces: &[Surface<'_>],
    pieces: &[Piece],
    sitters: &[Sitter],
    clip: usize,
) -> Vec<Affine3A> {
    let (intervals, mut maps) = (subject.intervals(clip, RATE), Vec::new());
    for frame in 0..=intervals {
        let posed = subject.posed(clip, frame as f32 / intervals as f32);
        let positions: Vec<_> = surfaces.iter().map(|surface| surface.positions(&posed)).collect();
        maps.extend(pieces.iter().zip(sitters).map(|(piece, sitter)| {
            piece.motion(&subject.rest, &posed, &positions[piece.part]) * sitter.ball.to_model()
        }));
    }
    maps
}
