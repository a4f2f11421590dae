//! What a frame cost.

use super::Graphics;
use crate::App;
use bunraku_zones::{plot, plot_bytes};
use serde::Serialize;
use std::{collections::BTreeMap, time::Duration};

/// The device's time for one pass.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PassTime {
    /// The pass.
    pub name: String,
    /// Milliseconds.
    pub gpu_ms: f64,
}

/// The counts and times of one finished frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FrameStats {
    /// Non-empty draws in all passes, each one inside a multi-draw too.
    pub draws: u64,
    /// Draw commands recorded.
    pub draw_calls: u64,
    /// Dispatch commands recorded.
    pub dispatches: u64,
    /// Triangles drawn in all passes.
    pub triangles: u64,
    /// Barriers recorded.
    pub barriers: u64,
    /// Bytes sent to the device.
    pub uploaded_bytes: u64,
    /// Bytes of device memory in use.
    pub gpu_memory_bytes: u64,
    /// Validation messages since the device was made.
    pub validation_messages: u64,
    /// The engine's own processor time in milliseconds, summed over its threads, from the end of
    /// the frame before. Waits and a software driver's threads are left out.
    pub cpu_ms: f64,
    /// Vertices that the compute pass skinned.
    pub skinned_vertices: u64,
    /// The models that the camera sees, by the level of detail of their largest part.
    pub instances_by_level: Vec<u32>,
    /// The triangles that the camera sees, by level of detail.
    pub triangles_by_level: Vec<u32>,
    /// What modules counted, by name.
    pub counts: BTreeMap<&'static str, Vec<u64>>,
    /// Each pass, in order.
    pub passes: Vec<PassTime>,
}

impl Graphics {
    /// All but the entities are those of the newest finished frame.
    pub(super) fn plot_counts(&mut self, app: &App) {
        let stats = self.stats(Duration::ZERO);
        plot("entities", app.context.world.len().into());
        plot("draws", stats.draws as f64);
        plot("triangles", stats.triangles as f64);
        plot_bytes("uploaded_bytes", stats.uploaded_bytes);
        plot_bytes("gpu_memory_bytes", stats.gpu_memory_bytes);
    }

    /// Of the newest finished frame.
    pub(super) fn stats(&mut self, cpu: Duration) -> FrameStats {
        let scene = self.renderer.stats(&self.graph);
        let (frame, device) = (self.graph.stats(), self.graph.device());
        let passes = frame.passes.iter();
        let mut stats = FrameStats {
            draws: frame.draws + u64::from(scene.draws),
            draw_calls: frame.draw_calls,
            dispatches: frame.dispatches,
            triangles: frame.triangles + u64::from(scene.triangles),
            barriers: frame.barriers,
            uploaded_bytes: frame.uploaded_bytes,
            gpu_memory_bytes: device.usage().memory_bytes,
            validation_messages: device.validation_messages() as u64,
            cpu_ms: cpu.as_secs_f64() * 1e3,
            skinned_vertices: scene.skinned_vertices.into(),
            instances_by_level: scene.instances_by_level,
            triangles_by_level: scene.triangles_by_level,
            counts: BTreeMap::new(),
            passes: passes
                .map(|pass| PassTime { name: pass.name.to_string(), gpu_ms: pass.gpu_ms })
                .collect(),
        };
        self.features.iter_mut().for_each(|feature| feature.add_stats(&self.graph, &mut stats));
        stats
    }
}
