//! Builds the temperature field.

use super::{
    FirePasses, Frame, NOISE_SAMPLER,
    gas::BRICK,
    plan::MAX_VOLUMES,
    rows::{Carry, Sheathe, Volume},
};
use bunraku::{
    Result,
    graph::{Buffer, FrameGraph, Image},
};

/// The workgroups that share the cells around one piece.
const SHEATH_GROUPS: u32 = 4;

pub(super) struct Field {
    pub(super) volumes: Buffer,
    pub(super) cells: Image,
    /// Which volumes show in each tile, and at which depths.
    pub(super) cover: Buffer,
}

impl FirePasses {
    pub(super) fn fill_field(&mut self, frame: &Frame, graph: &mut FrameGraph) -> Result<Field> {
        let mut all = [Volume::default(); MAX_VOLUMES];
        all[..self.volumes.len()].copy_from_slice(&self.volumes);
        let volumes = graph.upload("fire volumes", &all);
        let mut heat = self.store.heat(graph, self.plan.cells)?;
        self.sheathe(frame, graph, volumes, &mut heat);
        self.carry(frame, graph, volumes, &mut heat);

        let words = (self.volumes.len() as u64 + 1).next_multiple_of(8);
        let tiles = u64::from(frame.view.tiles().element_product());
        let mut cover = graph.buffer("fire cover", 4 * words * tiles);
        graph.clear_buffer("clear fire cover", &mut cover, 0);
        let mut cells = self.store.field(graph, self.plan.layers);
        graph
            .compute("settle fire", &self.pipelines.settle)
            .read("burn", frame.burn)
            .read("volumes", volumes)
            .modify("heat", &mut heat)
            .modify("cover", &mut cover)
            .write("field", &mut cells)
            .commands(|commands| {
                for (index, volume) in (0u32..).zip(&self.volumes) {
                    commands.constants(index);
                    commands.dispatch_threads([(volume.size / BRICK).element_product(), 1, 1]);
                }
            });
        Ok(Field { volumes, cells, cover })
    }

    fn sheathe(&self, frame: &Frame, graph: &mut FrameGraph, volumes: Buffer, heat: &mut Buffer) {
        let flames = (0..).zip(&self.plan.placed).filter(|(_, it)| it.volume.is_plume == 0);
        graph
            .compute("sheathe fire", &self.pipelines.sheathe)
            .read("volumes", volumes)
            .read("pieces", frame.pieces)
            .modify("heat", heat)
            .commands(|commands| {
                for (index, placed) in flames {
                    let source = &self.plan.sources[placed.source];
                    let (first_piece, intensity) = (source.pieces.start, source.intensity);
                    commands.bind_group(2, &self.groups[placed.source]);
                    commands.constants(Sheathe { index, first_piece, intensity });
                    commands.dispatch([SHEATH_GROUPS, source.pieces.len() as u32, 1]);
                }
            });
    }

    fn carry(&self, frame: &Frame, graph: &mut FrameGraph, volumes: Buffer, heat: &mut Buffer) {
        graph
            .compute("carry fire", &self.pipelines.carry)
            .sample("noise", frame.noise, NOISE_SAMPLER)
            .read("volumes", volumes)
            .read("intensities", frame.intensities)
            .read("poses", frame.poses)
            .modify("heat", heat)
            .commands(|commands| {
                for (index, placed) in (0..).zip(&self.plan.placed) {
                    commands.bind_group(2, &self.groups[placed.source]);
                    commands.constants(Carry { stream: placed.stream, index });
                    commands.dispatch_threads([placed.stream.count, 1, 1]);
                }
            });
    }
}
