//! Where the soldiers start. Each host stands in lanes of regiments, and a lane fights only its
//! opposite. The first host comes from -Z.

use bunraku::math::Vec2;

pub(super) const FILES: usize = 20;
pub(super) const RANKS: usize = 10;
pub(super) const REGIMENT: usize = FILES * RANKS;
/// Metres between neighbours, and between regiments, across and in depth.
const SPACING: Vec2 = Vec2::new(1.25, 1.45);
pub(super) const PITCH: Vec2 = Vec2::new(29.5, 19.5);
/// Metres from the line of battle to the first rank.
pub(super) const FRONT: f32 = 34.0;
/// Lanes for each row of regiments.
const SHAPE: f32 = 1.5;
/// How far the line of battle bends, in metres, and in how many metres it does so.
const BEND: (f32, f32) = (9.0, 75.0);

pub(super) struct Formation {
    pub(super) strengths: [usize; 2],
    pub(super) lanes: usize,
}

impl Formation {
    pub(super) fn new(count: usize) -> Self {
        let strengths = [count.div_ceil(2), count / 2];
        let regiments = strengths[0].div_ceil(REGIMENT) as f32;
        Self { strengths, lanes: (regiments * SHAPE).sqrt().ceil().min(regiments) as usize }
    }

    /// The field goes this far from the origin along X and Z.
    pub(super) fn reach(&self) -> Vec2 {
        let rows = self.strengths[0].div_ceil(REGIMENT * self.lanes);
        PITCH * Vec2::new(self.lanes as f32 / 2.0 + 1.0, rows as f32 + 1.0) + Vec2::Y * FRONT
    }

    pub(super) fn lane_of(&self, soldier: usize) -> usize {
        soldier / REGIMENT % self.lanes
    }

    /// Where a host's soldier of this number starts.
    pub(super) fn place(&self, host: usize, soldier: usize) -> Vec2 {
        let (file, rank) = (soldier % FILES, soldier / FILES % RANKS);
        let row = soldier / REGIMENT / self.lanes;
        let middle = lane_middle(self.lane_of(soldier));
        let across = (file as f32 - (FILES - 1) as f32 / 2.0) * SPACING.x;
        let behind = FRONT + row as f32 * PITCH.y + rank as f32 * SPACING.y;
        middle + Vec2::X * across - forward(host) * behind
    }
}

/// Where a lane meets the line of battle. Lane 0 is at the origin, and the rest take turns aside.
pub(super) fn lane_middle(lane: usize) -> Vec2 {
    let x = lane.div_ceil(2) as f32 * PITCH.x * if lane.is_multiple_of(2) { 1.0 } else { -1.0 };
    Vec2::new(x, BEND.0 * libm::sinf(x / BEND.1))
}

pub(super) fn forward(host: usize) -> Vec2 {
    if host == 0 { Vec2::Y } else { Vec2::NEG_Y }
}
