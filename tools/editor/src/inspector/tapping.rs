//! The inspector's side on the device: it describes each frame, and makes a picture of a tap.

use super::{InspectorPanel, format::TexelFormat};
use crate::{Session, shaders};
use bunraku::{
    gpu::{ComputePipeline, ImageDesc, vk},
    graph::{Buffer, FrameGraph, Image, Readback, Tap},
    prelude::*,
    render::{FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};
use bytemuck::{Pod, Zeroable};
use std::collections::VecDeque;

/// The picture's `TextureId::User`.
pub(super) const PICTURE: u64 = 1;
/// As in `tap_measure.comp`.
const RUN: u32 = 64;

/// What the viewer wants to see in this frame.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub(super) tap: Tap,
    pub(super) slice: u32,
    pub(super) shown: [bool; 4],
    /// The values that show as black and white, or `None` for the least and the most.
    pub(super) range: Option<[f32; 2]>,
    pub(super) encodes_srgb: bool,
    pub(super) pixels: [u32; 2],
    /// The texel at the picture's corner, and the texels that a pixel covers.
    pub(super) corner: [f32; 2],
    pub(super) texels_per_pixel: f32,
    pub(super) probe: Option<[u32; 2]>,
}

/// What came of a request.
#[derive(Clone, Copy)]
pub(super) enum Answer {
    Measured(Findings),
    Empty,
    TooLarge,
}

/// As in `tap.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Findings {
    least: u32,
    most: u32,
    pub(super) unreal: u32,
    padding: u32,
    pub(super) probed: [u32; 4],
}

impl Findings {
    /// `None` if no value is real.
    pub(super) fn range(&self) -> Option<[f32; 2]> {
        let float = |key: u32| f32::from_bits(if key >> 31 == 1 { key ^ 1 << 31 } else { !key });
        (self.most > 0).then(|| [!self.least, self.most].map(float))
    }
}

/// As in `tap.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Constants {
    shifts: [u32; 4],
    widths: [u32; 4],
    shown: [u32; 4],
    size: [u32; 2],
    first_texel: u32,
    texel_bytes: u32,
    corner: [f32; 2],
    range: [f32; 2],
    probe: [u32; 2],
    texels_per_pixel: f32,
    kind: u32,
    fits_range: u32,
    encodes_srgb: u32,
}

impl Constants {
    /// The image may have shrunk since the request was made.
    fn new(request: &Request, image: &ImageDesc) -> Self {
        let (format, [width, height, depth]) =
            (TexelFormat::of(image.format()), image.mip_extent(0));
        let [x, y] = request.probe.unwrap_or_default();
        Self {
            shifts: format.shifts,
            widths: format.widths,
            shown: request.shown.map(u32::from),
            size: [width, height],
            first_texel: request.slice.min(depth - 1) * width * height,
            texel_bytes: (image.layer_bytes(0) / u64::from(width * height * depth)) as u32,
            corner: request.corner,
            range: request.range.unwrap_or_default(),
            probe: [x.min(width - 1), y.min(height - 1)],
            texels_per_pixel: request.texels_per_pixel,
            kind: format.kind as u32,
            fits_range: request.range.is_none().into(),
            encodes_srgb: request.encodes_srgb.into(),
        }
    }
}

#[derive(Default)]
pub(super) struct Tapping {
    /// They are built for the first image that is looked at.
    pipelines: Option<[ComputePipeline; 2]>,
    /// What this frame was told to tap.
    asked: Option<Tap>,
    on_their_way: VecDeque<(Request, Readback)>,
}

impl RenderFeature for Tapping {
    fn new(_: &RenderSetup<'_>) -> Result<Self> {
        Ok(Self::default())
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        _: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        let (RenderPoint::Overlay, Some(session)) = (point, Session::of(game)) else {
            return Ok(());
        };
        let request = session.with_panel(|panel: &mut InspectorPanel| panel.look_at(graph));
        let asked = std::mem::replace(&mut self.asked, request.map(|it| it.tap));
        let Some(request) = request else {
            self.on_their_way.clear();
            return Ok(());
        };
        graph.tap_next_frame(request.tap);

        let mut answer = self.newest_findings(graph);
        match graph.tapped().filter(|(tap, ..)| *tap == request.tap) {
            Some((_, texels, _))
                if texels.size() > graph.device().info().max_storage_buffer_range =>
            {
                answer = Some((request, Answer::TooLarge));
            }
            Some((_, texels, image)) => {
                session.show_image(PICTURE, self.draw(graph, request, texels, &image)?);
            }
            None if asked == Some(request.tap) => answer = Some((request, Answer::Empty)),
            None => {}
        }
        if answer.is_some() {
            session.with_panel(|panel: &mut InspectorPanel| panel.viewer.answer = answer);
        }
        Ok(())
    }
}

impl Tapping {
    fn newest_findings(&mut self, graph: &FrameGraph) -> Option<(Request, Answer)> {
        let mut arrived = self.on_their_way.iter().enumerate().rev();
        let (index, request, bytes) = arrived.find_map(|(index, (request, readback))| {
            Some((index, *request, readback.take(graph)?))
        })?;
        self.on_their_way.drain(..=index);
        Some((request, Answer::Measured(bytemuck::pod_read_unaligned(&bytes))))
    }

    fn draw(
        &mut self,
        graph: &mut FrameGraph,
        request: Request,
        texels: Buffer,
        image: &ImageDesc,
    ) -> Result<Image> {
        let build = |shader| graph.device().compute_pipeline(shader, &[]);
        let [measure, paint] = match &mut self.pipelines {
            Some(pipelines) => pipelines,
            none => {
                none.insert([build(shaders::TAP_MEASURE_COMP)?, build(shaders::TAP_PICTURE_COMP)?])
            }
        };
        let (constants, [width, height]) = (Constants::new(&request, image), image.size());

        let mut findings = graph.buffer("editor findings", size_of::<Findings>() as u64);
        graph.clear_buffer("editor clear", &mut findings, 0);
        graph
            .compute("editor measure", measure)
            .read("texels", texels)
            .modify("findings", &mut findings)
            .constants(constants)
            .dispatch_threads([width, height.div_ceil(RUN), 1]);
        self.on_their_way.push_back((request, graph.read_buffer(findings)));

        let desc = ImageDesc::new(vk::Format::R8G8B8A8_UNORM, request.pixels);
        let mut picture = graph.image("editor picture", desc);
        graph
            .compute("editor picture", paint)
            .read("texels", texels)
            .read("findings", findings)
            .write("picture", &mut picture)
            .constants(constants)
            .dispatch_over(picture);
        Ok(picture)
    }
}
