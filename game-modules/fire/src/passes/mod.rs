//! Draws the fires. Nothing but their wakes is carried from one frame to the next.
//!
//! | module | job |
//! |---|---|
//! | `plan`, `gas` | Lay a grid around each fire in view. |
//! | `field` | Fills the grids with heat, and marks the tiles of the picture that they cover. |
//! | `march` | Marches rays through those tiles, and blends them over the picture. |
//! | `faces` | Makes the burning faces glow, and draws the embers that leave them. |

mod faces;
mod field;
mod gas;
mod march;
mod pipelines;
pub(crate) mod plan;
mod rows;
mod store;
mod view;

use crate::{FireSettings, black_body};
use bunraku::{
    FrameStats,
    gpu::{BindGroup, SamplerDesc},
    graph::{Buffer, FrameGraph, Image},
    math::UVec2,
    prelude::*,
    render::{FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};
use pipelines::Pipelines;
use plan::Plan;
use rows::{Burn, Volume};
use store::Store;
use view::View;

const NOISE_SAMPLER: SamplerDesc = SamplerDesc::LINEAR_REPEAT;

pub(crate) struct FirePasses {
    pipelines: Pipelines,
    store: Store,
    black_body: [Vec4; 4],
    pub(crate) plan: Plan,
    /// For each source and each volume of the plan.
    groups: Vec<BindGroup>,
    volumes: Vec<Volume>,
    /// `None` in a frame with nothing to draw.
    frame: Option<Frame>,
}

/// What the passes of one frame share.
struct Frame {
    view: View,
    /// The number of tiles that the volumes' rectangle holds.
    covered: u32,
    burn: Buffer,
    noise: Image,
    pieces: Buffer,
    intensities: Buffer,
    poses: Buffer,
}

impl FirePasses {
    fn begin(&mut self, graph: &mut FrameGraph, view: View, skips: bool) -> Result<Frame> {
        for source in &self.plan.sources {
            self.groups.push(self.store.group(graph, &source.fuel)?);
        }
        let extents = self.plan.placed.iter().map(|it| it.extent);
        let first_tile = extents.clone().fold(UVec2::MAX, |all, it| all.min(it.first_tile));
        let end = extents.fold(UVec2::ZERO, |all, it| all.max(it.last_tile + 1));
        let covered = end.saturating_sub(first_tile);
        let burn = Burn {
            black_body: self.black_body,
            tiles: view.tiles(),
            first_tile,
            covered_across: covered.x,
            tile_rays: view.tile_rays,
            ray_pixels: view.ray_pixels,
            skips: skips.into(),
        };
        Ok(Frame {
            view,
            covered: covered.element_product(),
            burn: graph.upload("burn", &[burn]),
            noise: self.store.noise(graph, &self.pipelines.noise)?,
            pieces: graph.upload("burning pieces", &self.plan.pieces),
            intensities: graph.upload("fire intensities", &self.plan.intensities),
            poses: graph.upload("fire poses", &self.plan.poses),
        })
    }

    fn draw_gas(
        &mut self,
        frame: &Frame,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
    ) -> Result<()> {
        self.volumes.clear();
        self.volumes.extend(self.plan.placed.iter().map(|it| it.volume));
        if !self.volumes.is_empty() {
            let field = self.fill_field(frame, graph)?;
            self.march(frame, &field, graph, targets);
        }
        Ok(())
    }
}

impl RenderFeature for FirePasses {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        Ok(Self {
            pipelines: Pipelines::new(setup.device)?,
            store: Store::default(),
            black_body: black_body::cubic(),
            plan: Plan::default(),
            groups: Vec::new(),
            volumes: Vec::new(),
            frame: None,
        })
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        let settings = game.settings.get::<FireSettings>();
        let view = View::new(targets.viewpoint, targets.depth.size(), settings);
        match point {
            RenderPoint::Begin => {
                self.frame = None;
                self.groups.clear();
                self.plan.fill(game, &view);
                self.store.forget_unused();
            }
            RenderPoint::Decals if !self.plan.sources.is_empty() => {
                let frame = self.begin(graph, view, settings.skip)?;
                self.heat_surfaces(&frame, graph, targets);
                self.frame = Some(frame);
            }
            RenderPoint::Transparent => {
                if let Some(frame) = self.frame.take() {
                    self.draw_gas(&frame, graph, targets)?;
                    self.draw_embers(&frame, graph, targets);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_stats(&mut self, _: &FrameGraph, stats: &mut FrameStats) {
        let cells = self.plan.placed.iter().map(|it| it.volume.size.element_product().into());
        stats.counts.insert("fire cells", cells.collect());
    }
}
