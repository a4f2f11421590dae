//! What a game may know of how it is drawn.

use super::{FrameStats, Graphics, cpu_clock::own_cpu_time};
use crate::Context;
use bunraku_gpu::DeviceInfo;
use std::time::Duration;

#[derive(Default)]
pub(crate) struct Drawing {
    device: Option<DeviceInfo>,
    /// Whether the game has asked for the statistics since the last frame.
    is_asked: bool,
    stats: Option<FrameStats>,
    /// The engine's processor time when they were taken.
    cpu_mark: Option<Duration>,
}

impl Context {
    /// The device that draws the game, from the first frame's stages on. Gameplay must not depend
    /// on it.
    pub fn device_info(&self) -> Option<&DeviceInfo> {
        self.drawing.device.as_ref()
    }

    /// What the newest finished frame cost. Counting takes time, so it goes on only while this is
    /// called in each frame, and the first two calls give `None`. Gameplay must not depend on it.
    pub fn frame_stats(&mut self) -> Option<&FrameStats> {
        self.drawing.is_asked = true;
        self.drawing.stats.as_ref()
    }
}

impl Graphics {
    /// Comes before a frame's stages.
    pub(super) fn inform(&mut self, game: &mut Context) {
        let drawing = &mut game.drawing;
        drawing.device.get_or_insert_with(|| self.graph.device().info().clone());
        let now = std::mem::take(&mut drawing.is_asked).then(own_cpu_time);
        let marks = now.zip(std::mem::replace(&mut drawing.cpu_mark, now));
        drawing.stats = marks.map(|(now, before)| self.stats(now.saturating_sub(before)));
    }
}
