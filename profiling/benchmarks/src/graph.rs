//! `bench graph`: declaring and compiling a frame of many passes, with no device.
//!
//! The frame is a split screen. Each view has 25 passes: culling, skinning, shadow
//! cascades, ambient occlusion, shading, temporal anti-aliasing, bloom and tone mapping.

use std::time::Instant;

use bunraku::gpu::vk::{self, AccessFlags2 as Access, PipelineStageFlags2 as Stages};
use bunraku::gpu::{
    BindingKind, Blend, ComputePipeline, ImageDesc, Interface, RasterDesc, RasterPipeline,
    SamplerDesc, Scope, Shader,
};
use bunraku::graph::{Buffer, FrameGraph, GraphError, Image, RasterPass};

use crate::{BenchError, Report};

const MAX_FRAMES: u32 = 1_000_000;
const PASSES_PER_VIEW: u32 = 25;
const SIZE: [u32; 2] = [960, 540];
const HDR: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
const LDR: vk::Format = vk::Format::R8G8B8A8_UNORM;
const DEPTH: vk::Format = vk::Format::D32_SFLOAT;
const BLOOM_MIPS: u32 = 4;
/// Indirect draws in each pass that draws the scene.
const BATCHES: u64 = 4;

/// The options of `bench graph`.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Options {
    /// How many cold frames to time, and as many cached ones.
    #[arg(long, default_value_t = 1000)]
    pub frames: u32,
    /// The parts of the split screen, of 25 passes each.
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=400))]
    pub views: u32,
}

/// Times cold and cached frames in turn, on the wall clock. All figures are medians.
///
/// - `median_ms` and `p95_ms`: a cold frame, which is declared, checked, compiled and cached.
/// - `compile_ms`: the cold frame without declaring.
/// - `cached_ms`: a frame that is declared and checked, and finds its plan.
/// - `lookup_ms`: the cached frame without declaring.
///
/// Making Vulkan objects and recording commands are not timed.
pub fn run(options: &Options) -> Result<Report, BenchError> {
    if !(1..=MAX_FRAMES).contains(&options.frames) {
        return Err(BenchError::BadOption {
            option: "frames",
            rule: format!("must be from 1 to {MAX_FRAMES}"),
        });
    }
    let (mut graph, pipelines) = (FrameGraph::headless(), Pipelines::new());
    let views = history_names(options.views);
    let (mut cold, mut compile, mut cached, mut lookup) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for _ in 0..options.frames {
        graph.trim().map_err(bunraku::Error::from)?;
        for (whole, executing) in [(&mut cold, &mut compile), (&mut cached, &mut lookup)] {
            let [whole_ms, execute_ms] =
                time_frame(&mut graph, &pipelines, &views).map_err(bunraku::Error::from)?;
            whole.push(whole_ms);
            executing.push(execute_ms);
        }
    }
    let median = |times: &[f64]| Report::new("", times).median_ms();
    Ok(Report::new("graph", &cold)
        .with("passes", options.views * PASSES_PER_VIEW)
        .with("compile_ms", median(&compile))
        .with("cached_ms", median(&cached))
        .with("lookup_ms", median(&lookup))
        .with("lookup_over_compile", median(&lookup) / median(&compile))
        .with("cached_over_cold", median(&cached) / median(&cold)))
}

/// Each view's histories, which also stand in for imports: those need a device.
fn history_names(views: u32) -> Vec<[&'static str; 3]> {
    let name = |what, view| bunraku::zones::intern(&format!("{what} {view}"));
    (0..views).map(|view| ["indices", "resolved", "screen"].map(|it| name(it, view))).collect()
}

/// The milliseconds of a whole frame, and of its `execute`.
fn time_frame(
    graph: &mut FrameGraph,
    pipelines: &Pipelines,
    views: &[[&'static str; 3]],
) -> Result<[f64; 2], GraphError> {
    let start = Instant::now();
    views.iter().for_each(|histories| View { graph, pipelines }.declare(*histories));
    let declared = Instant::now();
    graph.execute()?;
    let end = Instant::now();
    Ok([start, declared].map(|from| (end - from).as_secs_f64() * 1e3))
}

struct Pipelines {
    cull: ComputePipeline,
    skin: ComputePipeline,
    cluster: ComputePipeline,
    filter: ComputePipeline,
    combine: ComputePipeline,
    depth_only: RasterPipeline,
    shade: RasterPipeline,
    sky: RasterPipeline,
    post: RasterPipeline,
}

/// Each binding is a set, a name, and `u`niform, `r`ead or `w`ritten buffer, `s`ampled image,
/// sampled `a`rray or written `i`mage.
fn interface(stages: Stages, bindings: &[(u32, &str, char)]) -> Interface {
    use vk::ImageViewType as View;
    bindings.iter().fold(Interface::new([8, 8, 1]), |interface, &(set, name, letter)| {
        let (kind, access) = match letter {
            'u' => (BindingKind::UniformBuffer, Access::UNIFORM_READ),
            'r' => (BindingKind::StorageBuffer, Access::SHADER_STORAGE_READ),
            'w' => (BindingKind::StorageBuffer, Access::SHADER_STORAGE_WRITE),
            's' => (BindingKind::SampledImage(View::TYPE_2D), Access::SHADER_SAMPLED_READ),
            'a' => (BindingKind::SampledImage(View::TYPE_2D_ARRAY), Access::SHADER_SAMPLED_READ),
            _ => (BindingKind::StorageImage(View::TYPE_2D), Access::SHADER_STORAGE_WRITE),
        };
        interface.with_binding(set, name, kind, Scope::new(stages, access))
    })
}

impl Pipelines {
    fn new() -> Self {
        let compute = |bindings| {
            ComputePipeline::stand_in("compute", interface(Stages::COMPUTE_SHADER, bindings))
        };
        let raster = |desc, bindings| {
            RasterPipeline::stand_in(
                "raster",
                &desc,
                interface(Stages::VERTEX_SHADER | Stages::FRAGMENT_SHADER, bindings),
            )
        };
        let blank = || RasterDesc::new(Shader::new("stand-in", &[]));
        let lit = || blank().color(HDR, Blend::Replace).depth(DEPTH, vk::CompareOp::EQUAL, false);
        Self {
            cull: compute(&[(0, "frame", 'u'), (1, "draws", 'w'), (1, "counts", 'w')]),
            skin: compute(&[(1, "palettes", 'r'), (1, "vertices", 'w')]),
            cluster: compute(&[(0, "frame", 'u'), (1, "lights", 'w')]),
            filter: compute(&[(1, "source", 's'), (1, "target", 'i')]),
            combine: compute(&[(1, "source", 's'), (1, "other", 's'), (1, "target", 'i')]),
            depth_only: raster(
                blank().depth(DEPTH, vk::CompareOp::GREATER, true),
                &[(0, "frame", 'u')],
            ),
            shade: raster(
                lit(),
                &[
                    (0, "frame", 'u'),
                    (0, "lights", 'r'),
                    (0, "shadows", 'a'),
                    (1, "occlusion", 's'),
                ],
            ),
            sky: raster(lit(), &[(0, "frame", 'u')]),
            post: raster(blank().color(LDR, Blend::Replace), &[(1, "source", 's')]),
        }
    }
}

struct View<'a> {
    graph: &'a mut FrameGraph,
    pipelines: &'a Pipelines,
}

struct Geometry {
    vertices: Buffer,
    indices: Buffer,
    draws: Buffer,
    counts: Buffer,
}

impl Geometry {
    fn draw(&self, pass: RasterPass<'_>, pipeline: &RasterPipeline) {
        let pass = pass
            .vertices(self.vertices)
            .indices(self.indices)
            .indirect(self.draws)
            .indirect(self.counts);
        pass.commands(|commands| {
            commands.pipeline(pipeline);
            commands.vertex_buffer(0, self.vertices, 0);
            commands.index_buffer(self.indices);
            for batch in 0..BATCHES {
                commands.draw_indexed_indirect_count(
                    self.draws,
                    batch * 2000,
                    self.counts,
                    batch * 4,
                    100,
                );
            }
        });
    }
}

impl View<'_> {
    fn declare(&mut self, [indices, resolved, screen]: [&'static str; 3]) {
        let geometry = self.geometry(indices);
        self.lights_and_shadows(&geometry);
        let color = self.shade(&geometry);
        let mut history = self.graph.history_image(resolved, ImageDesc::new(HDR, SIZE));
        self.combine("temporal resolve", color, history.previous, &mut history.current);
        let bloomed = self.bloom(history.current);
        let mut mapped = self.graph.image("tone mapped", ImageDesc::new(LDR, SIZE));
        let mut screen = self.graph.history_image(screen, ImageDesc::new(LDR, SIZE)).current;
        self.graph
            .raster("tone map")
            .color(&mut mapped)
            .read("source", bloomed)
            .fullscreen(&self.pipelines.post);
        self.graph
            .raster("sharpen")
            .color(&mut screen)
            .read("source", mapped)
            .fullscreen(&self.pipelines.post);
    }

    fn geometry(&mut self, indices: &'static str) -> Geometry {
        let Self { graph, pipelines } = self;
        let (frame, palettes) =
            (graph.upload("frame", &[0u32; 64]), graph.upload("palettes", &[0u32; 256]));
        graph.share("frame", frame);
        let (mut draws, mut counts) =
            (graph.buffer("draws", BATCHES * 2000), graph.buffer("counts", BATCHES * 4));
        let mut vertices = graph.buffer("skinned vertices", 16 << 20);
        graph.clear_buffer("clear counts", &mut counts, 0);
        graph
            .compute("cull", &pipelines.cull)
            .write("draws", &mut draws)
            .modify("counts", &mut counts)
            .dispatch([16, 1, 1]);
        let skin = graph
            .compute("skin", &pipelines.skin)
            .read("palettes", palettes)
            .write("vertices", &mut vertices);
        skin.indirect(counts).commands(|commands| commands.dispatch_indirect(counts, 0));
        Geometry {
            vertices,
            indices: graph.history_buffer(indices, 4 << 20).previous,
            draws,
            counts,
        }
    }

    fn lights_and_shadows(&mut self, geometry: &Geometry) {
        let Self { graph, pipelines } = self;
        let mut lights = graph.buffer("light clusters", 1 << 20);
        graph
            .compute("cluster lights", &pipelines.cluster)
            .write("lights", &mut lights)
            .dispatch([2, 1, 24]);
        graph.share("lights", lights);
        let shadows = graph.image("shadow map", ImageDesc::new(DEPTH, [1024; 2]).layers(4));
        for cascade in 0..4 {
            let pass = graph.raster("shadow cascade").clear_depth(&mut shadows.layer(cascade), 0.0);
            geometry.draw(pass.constants(cascade), &pipelines.depth_only);
        }
        graph.share_image("shadows", graph.latest(shadows), SamplerDesc::SHADOW);
    }

    fn shade(&mut self, geometry: &Geometry) -> Image {
        let mut depth = self.graph.image("depth", ImageDesc::new(DEPTH, SIZE));
        geometry.draw(
            self.graph.raster("depth prepass").clear_depth(&mut depth, 0.0),
            &self.pipelines.depth_only,
        );
        let [mut noisy, mut occlusion, mut overlay] = ["noisy occlusion", "occlusion", "overlay"]
            .map(|name| self.graph.image(name, ImageDesc::new(vk::Format::R32_SFLOAT, SIZE)));
        self.filter("ambient occlusion", depth, &mut noisy);
        self.combine("blur occlusion", noisy, depth, &mut occlusion);
        self.filter("debug overlay", occlusion, &mut overlay);
        let mut color = self.graph.image("color", ImageDesc::new(HDR, SIZE));
        let opaque =
            self.graph.raster("opaque").clear_color(&mut color, [0.0; 4]).depth_read_only(depth);
        geometry.draw(opaque.read("occlusion", occlusion), &self.pipelines.shade);
        self.graph
            .raster("sky")
            .color(&mut color)
            .depth_read_only(depth)
            .fullscreen(&self.pipelines.sky);
        color
    }

    fn bloom(&mut self, color: Image) -> Image {
        let half = ImageDesc::new(HDR, SIZE.map(|side| side / 2)).mips(BLOOM_MIPS);
        let (down, up) = (self.graph.image("bloom down", half), self.graph.image("bloom up", half));
        let mut source = color;
        for mip in 0..BLOOM_MIPS {
            let mut target = down.mip(mip);
            self.filter("bloom down", source, &mut target);
            source = target;
        }
        for mip in (0..BLOOM_MIPS - 1).rev() {
            let mut target = up.mip(mip);
            self.combine("bloom up", source, self.graph.latest(down).mip(mip), &mut target);
            source = target;
        }
        let mut bloomed = self.graph.image_like("bloomed", color);
        self.combine("add bloom", color, source, &mut bloomed);
        bloomed
    }

    fn filter(&mut self, name: &'static str, source: Image, target: &mut Image) {
        let pass = self.graph.compute(name, &self.pipelines.filter).read("source", source);
        pass.write("target", target).constants(1.0f32).dispatch_over(*target);
    }

    fn combine(&mut self, name: &'static str, source: Image, other: Image, target: &mut Image) {
        let pass = self
            .graph
            .compute(name, &self.pipelines.combine)
            .read("source", source)
            .read("other", other);
        pass.write("target", target).dispatch_over(*target);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frame_has_the_passes_reported_and_only_the_first_is_cold() {
        let (mut graph, pipelines) = (FrameGraph::headless(), Pipelines::new());
        for _ in 0..3 {
            time_frame(&mut graph, &pipelines, &history_names(4)).unwrap();
        }
        let diagram: serde_json::Value =
            serde_json::from_str(&graph.diagram().unwrap().to_json()).unwrap();
        let passes = diagram["passes"].as_array().unwrap();
        let culled = passes.iter().filter(|pass| pass["culled"] == true).count();
        assert_eq!(
            (passes.len() as u32, culled, graph.plans_compiled()),
            (4 * PASSES_PER_VIEW, 4, 1)
        );
    }
}
