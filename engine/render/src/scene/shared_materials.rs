//! Gives equal materials one copy on the device, so that one call draws them in all models.

use super::material::{GpuMaterial, MaterialUploader, factors_of, features_of, maps_of};
use super::pipelines::Features;
use crate::RenderError;
use bunraku_assets::{Image, Material, Model, Sampling};
use bunraku_graph::FrameGraph;
use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

pub(crate) struct SharedMaterial {
    pub(crate) gpu: GpuMaterial,
    /// Counts the uploads, and so fixes the order of drawing.
    pub(crate) serial: u64,
    /// Keeps the addresses in its key from being used again.
    _images: Vec<Weak<Image>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    name: String,
    factors: Vec<u8>,
    features: Features,
    maps: [Option<(usize, Sampling, u32)>; 5],
}

/// Holds nothing alive: a material goes with its last model.
#[derive(Default)]
pub(crate) struct SharedMaterials {
    known: HashMap<Key, Weak<SharedMaterial>>,
    uploads: u64,
}

impl SharedMaterials {
    /// Uploads those of a model's materials that are new.
    pub(crate) fn of(
        &mut self,
        graph: &mut FrameGraph,
        model: &Model,
        anisotropy: u32,
    ) -> Result<Vec<Arc<SharedMaterial>>, RenderError> {
        if self.known.len() == self.known.capacity() {
            self.known.retain(|_, material| material.strong_count() > 0);
        }
        let mut uploader = MaterialUploader::new(graph, anisotropy);
        let share = |material: &Material| {
            let known = self.known.entry(key_of(material, anisotropy)).or_default();
            if let Some(shared) = known.upgrade() {
                return Ok(shared);
            }
            self.uploads += 1;
            let maps = maps_of(material).into_iter().flatten();
            let shared = Arc::new(SharedMaterial {
                gpu: uploader.upload(model.name(), material)?,
                serial: self.uploads,
                _images: maps.map(|map| Arc::downgrade(&map.image)).collect(),
            });
            *known = Arc::downgrade(&shared);
            Ok(shared)
        };
        model.materials().iter().map(share).collect()
    }
}

fn key_of(material: &Material, anisotropy: u32) -> Key {
    Key {
        name: material.name.clone(),
        factors: bytemuck::bytes_of(&factors_of(material)).to_vec(),
        features: features_of(material),
        maps: maps_of(material)
            .map(|map| map.map(|map| (Arc::as_ptr(&map.image).addr(), map.sampling, anisotropy))),
    }
}
