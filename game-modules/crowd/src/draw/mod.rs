//! Culls and draws the crowds.
//!
//! One pass gives each member a level in each view. Each view then gets a list of its members,
//! whose meshes are drawn by indirect draws, and whose impostors and specks go through a canvas.

mod canvas;
mod lists;
mod meshes;
mod occlusion;
mod resident;
mod settings;
mod table;
mod tally;

pub use settings::CrowdDetailSettings;

use crate::frame::CrowdFrame;
use bunraku::{
    App, Context, FrameStats, Result,
    gpu::Device,
    graph::FrameGraph,
    render::{FrameTargets, MeshSettings, RenderPoint},
};
use canvas::{Canvas, Canvases};
use lists::{CAMERA_LIST, Culling, Judged, NEAR_LIST};
use meshes::Target;
use occlusion::Occlusion;
use resident::Resident;
use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};
use table::Table;
use tally::Tallies;

pub(crate) fn add_to(app: &mut App) -> Result<()> {
    app.context.settings.add(CrowdDetailSettings::default())
}

pub(crate) struct Drawing {
    culling: Culling,
    occlusion: Occlusion,
    canvases: Canvases,
    /// By the crowd's serial.
    residents: HashMap<u64, Arc<Resident>>,
    /// This frame's crowds.
    judged: Vec<Judged>,
    /// The same as spot lights see them, which join the others to be counted.
    for_spots: Vec<Judged>,
    tallies: Tallies,
}

impl Drawing {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            culling: Culling::new(device)?,
            occlusion: Occlusion::new(device)?,
            canvases: Canvases::new(device)?,
            residents: HashMap::new(),
            judged: Vec::new(),
            for_spots: Vec::new(),
            tallies: Tallies::default(),
        })
    }

    pub(crate) fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
        crowds: &[CrowdFrame],
    ) -> Result<()> {
        match point {
            RenderPoint::Begin => self.judge(graph, targets.cascades.len(), game, crowds)?,
            RenderPoint::Shadows => self.draw_shadows(graph, targets),
            RenderPoint::SpotShadows => self.draw_spot_shadows(graph, targets, game, crowds),
            RenderPoint::Opaque => {
                self.draw_opaque(
                    graph,
                    targets,
                    game.settings.get::<CrowdDetailSettings>().occlusion,
                );
                self.judged.append(&mut self.for_spots);
                self.tallies.read_back(graph, &self.judged);
            }
            RenderPoint::Transparent => self.draw_blended(graph, targets),
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn add_stats(&mut self, graph: &FrameGraph, stats: &mut FrameStats) {
        self.tallies.add_to(graph, stats);
    }

    fn judge(
        &mut self,
        graph: &mut FrameGraph,
        cascades: usize,
        game: &Context,
        crowds: &[CrowdFrame],
    ) -> Result<()> {
        self.judged.clear();
        self.for_spots.clear();
        self.residents.retain(|serial, _| crowds.iter().any(|crowd| crowd.serial == *serial));
        for crowd in crowds {
            if let Entry::Vacant(entry) = self.residents.entry(crowd.serial) {
                let anisotropy = game.settings.get::<MeshSettings>().anisotropy;
                let resident = Resident::upload(graph, &crowd.recipe, &crowd.bake, anisotropy)?;
                entry.insert(Arc::new(resident));
            }
            let resident = Arc::clone(&self.residents[&crowd.serial]);
            let table = Table::new(crowd, &resident, cascades, &game.settings);
            self.judged.push(self.culling.judge(graph, crowd.members, resident, &table));
        }
        Ok(())
    }

    fn draw_shadows(&mut self, graph: &mut FrameGraph, targets: &mut FrameTargets) {
        for (view, cascade) in (1..).zip(&mut targets.cascades) {
            let mut canvas: Option<Canvas<'_>> = None;
            for crowd in self.judged.iter_mut().filter(|crowd| view < crowd.view_count) {
                let list = self.culling.list(graph, crowd, view);
                meshes::draw(graph, crowd, &[list], Target::Shadow(view, cascade));
                let new = || self.canvases.for_cascade(graph, view, cascade.size());
                canvas.get_or_insert_with(new).splat(graph, crowd, list);
            }
            if let Some(canvas) = canvas {
                canvas.show(graph, None, cascade);
            }
        }
    }

    fn draw_spot_shadows(
        &mut self,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
        crowds: &[CrowdFrame],
    ) {
        for (judged, crowd) in
            self.judged.iter_mut().zip(crowds).filter(|it| it.1.recipe.casts_shadows)
        {
            let resident = Arc::clone(&judged.resident);
            let table = Table::new(crowd, &resident, targets.cascades.len(), &game.settings);
            let mut lit = self.culling.judge(graph, crowd.members, resident, &table.for_spots());
            for (view, map) in (1..).zip(&mut targets.cascades) {
                let list = self.culling.list(graph, &mut lit, view);
                meshes::draw(graph, &lit, &[list], Target::Shadow(view, map));
            }
            judged.bones = lit.bones;
            self.for_spots.push(lit);
        }
    }

    /// The near members are drawn first. They and the scene then hide others in the same frame, so
    /// nothing appears late.
    fn draw_opaque(&mut self, graph: &mut FrameGraph, targets: &mut FrameTargets, occludes: bool) {
        if self.judged.is_empty() {
            return;
        }
        for crowd in &mut self.judged {
            let near = self.culling.list(graph, crowd, NEAR_LIST);
            meshes::draw(graph, crowd, &[near], Target::Opaque(targets));
            crowd.near = Some(near);
        }
        if occludes {
            self.occlusion.hide(graph, targets.depth, &mut self.judged);
        }
        for first in 0..self.judged.len() {
            let (before, rest) = self.judged.split_at_mut(first);
            let finish = rest[0].resident.finish;
            if before.iter().any(|crowd| crowd.resident.finish == finish) {
                continue;
            }
            let mut canvas = self.canvases.for_camera(graph, targets.depth.size());
            for crowd in rest.iter_mut().filter(|crowd| crowd.resident.finish == finish) {
                let far = self.culling.list(graph, crowd, CAMERA_LIST);
                meshes::draw(graph, crowd, &[far], Target::Opaque(targets));
                canvas.splat(graph, crowd, far);
                crowd.far = Some(far);
            }
            canvas.show(graph, Some((&mut targets.color, finish)), &mut targets.depth);
        }
    }

    fn draw_blended(&self, graph: &mut FrameGraph, targets: &mut FrameTargets) {
        for crowd in &self.judged {
            if let (Some(far), Some(near)) = (crowd.far, crowd.near) {
                meshes::draw(graph, crowd, &[far, near], Target::Blended(targets));
            }
        }
    }
}
