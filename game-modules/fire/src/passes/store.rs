//! What stays on the device from frame to frame.

use super::gas::MAX_SIDE;
use crate::fuel::Fuel;
use bunraku::{
    Result,
    gpu::{self, BindGroup, ComputePipeline, ImageDesc, vk},
    graph::{Buffer, FrameGraph, Image},
};
use std::sync::{Arc, Weak};

const NOISE_SIDE: u32 = 64;
const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
const LEAST_CELLS: u32 = 1 << 18;
const LEAST_LAYERS: u32 = 128;

#[derive(Default)]
pub(super) struct Store {
    noise: Option<gpu::Image>,
    /// It holds zeros between frames.
    heat: Option<gpu::Buffer>,
    layers: u32,
    fuels: Vec<(Weak<Fuel>, BindGroup)>,
}

impl Store {
    pub(super) fn noise(
        &mut self,
        graph: &mut FrameGraph,
        fill: &ComputePipeline,
    ) -> Result<Image> {
        if let Some(noise) = &self.noise {
            return Ok(graph.import_image("fire noise", noise));
        }
        let desc = ImageDesc::volume(FORMAT, [NOISE_SIDE; 3]).usage(vk::ImageUsageFlags::STORAGE);
        let noise = self.noise.insert(graph.device().image("fire noise", desc)?);
        let mut noise = graph.import_image("fire noise", noise);
        graph.compute("fire noise", fill).write("target", &mut noise).dispatch_over(noise);
        Ok(noise)
    }

    /// It only grows, as the field does, so that a swing does not change the frame's plan.
    pub(super) fn heat(&mut self, graph: &mut FrameGraph, cells: u32) -> Result<Buffer> {
        if let Some(heat) = self.heat.as_ref().filter(|it| it.size() >= 4 * u64::from(cells)) {
            return Ok(graph.import_buffer("fire heat", heat));
        }
        let bytes = 4 * u64::from(cells.next_power_of_two().max(LEAST_CELLS));
        let heat = self.heat.insert(graph.device().buffer("fire heat", bytes)?);
        let mut heat = graph.import_buffer("fire heat", heat);
        graph.clear_buffer("clear fire heat", &mut heat, 0);
        Ok(heat)
    }

    /// All volumes, one behind the other.
    pub(super) fn field(&mut self, graph: &mut FrameGraph, layers: u32) -> Image {
        self.layers = self.layers.max(layers.next_power_of_two()).max(LEAST_LAYERS);
        graph.image("fire field", ImageDesc::volume(FORMAT, [MAX_SIDE, MAX_SIDE, self.layers]))
    }

    /// Frees the fuels that no fire has any longer.
    pub(super) fn forget_unused(&mut self) {
        self.fuels.retain(|(fuel, _)| fuel.strong_count() > 0);
    }

    /// A fuel's faces and distances, which go to the device when it is first seen.
    pub(super) fn group(&mut self, graph: &mut FrameGraph, fuel: &Arc<Fuel>) -> Result<BindGroup> {
        if let Some((_, group)) = self.fuels.iter().find(|it| it.0.as_ptr() == Arc::as_ptr(fuel)) {
            return Ok(group.clone());
        }
        let fields = fuel.pieces.iter().flat_map(|piece| &piece.field.distances);
        let distances: Vec<f32> = fields.copied().collect();
        let device = graph.device().clone();
        let mut group = device.bind_group("fuel");
        let faces: &[u8] = bytemuck::cast_slice(&fuel.faces);
        for (name, bytes) in [("faces", faces), ("distances", bytemuck::cast_slice(&distances))] {
            let buffer = device.buffer(name, bytes.len() as u64)?;
            graph.write_buffer(&buffer, 0, bytes);
            group = group.buffer(name, &buffer);
        }
        let group = group.build();
        self.fuels.push((Arc::downgrade(fuel), group.clone()));
        Ok(group)
    }
}
