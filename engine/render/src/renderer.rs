//! One frame, as a list of passes.

use crate::{
    COLOR_FORMAT, DEPTH_FORMAT, FrameTargets, InstanceId, PlacedLight, PlacedSpot, RenderError,
    RenderPoint, RenderSettings, Scene, SceneStats, Viewpoint,
    frame::Frame,
    passes::{
        bloom::Bloom,
        cull::{Culling, Views},
        display::Display,
        lights::Lights,
        meshes::MeshDraws,
        shadows::{self, Cascades},
        skin::Skinning,
        spots::Spots,
    },
    scene::vertex_texture,
    sky::Sky,
};
use bunraku_gpu::{BindGroup, ImageDesc, vk};
use bunraku_graph::{FrameGraph, Image};
use glam::{UVec2, Vec3};

/// The least [`FrameInput::render_scale`].
pub const MIN_RENDER_SCALE: f32 = 0.25;

/// What changes from frame to frame, besides the [`Scene`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FrameInput<'a> {
    /// The camera.
    pub viewpoint: Viewpoint,
    /// The picture's settings.
    pub settings: &'a RenderSettings,
    /// All point lights; those out of view cost nothing further.
    pub lights: &'a [PlacedLight],
    /// All spot lights, likewise.
    pub spots: &'a [PlacedSpot],
    /// Game time in seconds, for shaders.
    pub time: f32,
    /// The share of the output's width and height at which all before [`RenderPoint::Overlay`] is
    /// drawn, up to 1.
    pub render_scale: f32,
}

impl<'a> FrameInput<'a> {
    /// A frame at time 0 with no light but the sun and the sky.
    pub fn new(viewpoint: Viewpoint, settings: &'a RenderSettings) -> Self {
        Self { viewpoint, settings, lights: &[], spots: &[], time: 0.0, render_scale: 1.0 }
    }

    fn scene_size(&self, output: [u32; 2]) -> [u32; 2] {
        let scale =
            if self.render_scale < 1.0 { self.render_scale.max(MIN_RENDER_SCALE) } else { 1.0 };
        output.map(|side| ((side as f32 * scale).round() as u32).max(1))
    }
}

/// Declares the passes that draw a [`Scene`].
pub struct Renderer {
    scene: Scene,
    culling: Culling,
    skinning: Skinning,
    lights: Lights,
    spots: Spots,
    sky: Sky,
    bloom: Bloom,
    display: Display,
    no_vertex_texture: BindGroup,
}

impl Renderer {
    /// `output_format` is 8-bit UNORM: the last pass encodes sRGB itself.
    pub fn new(graph: &mut FrameGraph, output_format: vk::Format) -> Result<Self, RenderError> {
        let device = &graph.device().clone();
        Ok(Self {
            scene: Scene::new(device),
            culling: Culling::new(device)?,
            skinning: Skinning::new(device)?,
            lights: Lights::new(device)?,
            spots: Spots::default(),
            sky: Sky::new(device)?,
            bloom: Bloom::new(device)?,
            display: Display::new(device, output_format)?,
            no_vertex_texture: vertex_texture::placeholder(graph)?,
        })
    }

    /// The models to draw.
    pub fn scene(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The counts of the newest frame that the device has finished.
    pub fn stats(&mut self, graph: &FrameGraph) -> SceneStats {
        self.culling.newest_counters(graph).into()
    }

    /// Declares a frame that ends in `output`, calling `extend` at each [`RenderPoint`].
    pub fn draw(
        &mut self,
        graph: &mut FrameGraph,
        input: &FrameInput<'_>,
        output: &mut Image,
        mut extend: impl FnMut(RenderPoint, &mut FrameGraph, &mut FrameTargets),
    ) -> Result<(), RenderError> {
        let (settings, size) = (input.settings, input.scene_size(output.size()));
        let extent = UVec2::from(size).as_vec2();

        let geometry = self.scene.share(graph)?;
        let daylight = self.sky.share(graph, settings)?;
        let cascades = Cascades::fit(graph.device().info(), input, extent, &daylight);
        let light_count = self.lights.share(graph, input, extent);
        self.spots.share(graph, input, extent);
        let block = Frame::new(input, extent, &daylight, &cascades, light_count, &self.spots);
        let frame = graph.upload("frame", &[block]);
        graph.share("frame", frame);
        self.lights.cluster(graph, self.spots.count());

        let shadow_map = shadows::map(graph, &cascades);
        let mut targets = FrameTargets {
            color: graph.image("radiance", ImageDesc::new(COLOR_FORMAT, size)),
            depth: graph.image("depth", ImageDesc::new(DEPTH_FORMAT, size)),
            cascades: (0..cascades.count as u32).map(|layer| shadow_map.layer(layer)).collect(),
            marks: None,
            viewpoint: input.viewpoint,
            draws_sky: true,
        };
        extend(RenderPoint::Begin, graph, &mut targets);

        self.scene.sort_blended(&input.viewpoint);
        let batches = self.scene.batches();
        let needed = self.culling.newest_counters(graph).needed;
        let mut pool = self.skinning.pool(graph, &settings.meshes, batches, needed)?;
        let has_marks = self.scene.has_marks();
        let views = Views { cascades: cascades.count, spots: &self.spots.views, has_marks };
        let culled = self.culling.cull(graph, input, extent, &views, batches, &mut pool);
        self.skinning.skin(graph, batches, &culled, &mut pool);
        let meshes = MeshDraws {
            batches,
            geometry,
            culled,
            pool,
            no_vertex_texture: &self.no_vertex_texture,
        };

        shadows::draw(graph, &meshes, &mut targets.cascades);
        extend(RenderPoint::Shadows, graph, &mut targets);
        shadows::share(graph, shadow_map, &cascades);
        if !self.spots.views.is_empty() {
            let for_spots = graph.upload("spot frame", &[block.for_spots(&self.spots.views)]);
            graph.share("frame", for_spots);
            self.spots.draw(graph, &meshes, |graph, cascades| {
                extend(RenderPoint::SpotShadows, graph, &mut FrameTargets { cascades, ..targets });
            });
            graph.share("frame", frame);
        }

        if settings.meshes.depth_prepass {
            meshes.draw_depth(graph, &mut targets);
            extend(RenderPoint::Depth, graph, &mut targets);
        }
        let background = self.sky.background(&daylight, targets.draws_sky);
        meshes.draw_opaque(graph, &mut targets, settings.meshes.depth_prepass, &background);
        targets.marks = meshes.draw_marks(graph, targets.depth);
        extend(RenderPoint::Opaque, graph, &mut targets);
        extend(RenderPoint::Decals, graph, &mut targets);
        extend(RenderPoint::Fog, graph, &mut targets);
        meshes.draw_blended(graph, &mut targets);
        extend(RenderPoint::Transparent, graph, &mut targets);
        extend(RenderPoint::PostProcess, graph, &mut targets);

        let glow = self.bloom.spread(graph, targets.color, &settings.post);
        self.display.finish(graph, targets.color, glow, input, size, output);
        targets.color = *output;
        extend(RenderPoint::Overlay, graph, &mut targets);
        if targets.color.is_same_image(*output) {
            *output = targets.color;
        } else {
            graph.blit("overlay to output", targets.color, output);
        }
        Ok(())
    }

    /// Skins every part of an instance with the compute shader that frames use, and waits for the
    /// model-space positions. It executes `graph`, which must be between frames.
    pub fn read_posed_vertices(
        &mut self,
        graph: &mut FrameGraph,
        instance: InstanceId,
    ) -> Result<Vec<Vec<Vec3>>, RenderError> {
        self.skinning.read_back(graph, &mut self.scene, instance)
    }
}
