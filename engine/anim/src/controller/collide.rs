//! Moves a body as far as the world allows.
//!
//! The capsule starts a step's height above the feet, so it passes over stairs, and the feet follow
//! the ground. Travel is cut into strides of half a radius, so no wall is too thin at any speed.

use super::Tuning;
use super::overlaps::{Overlaps, SKIN};
use crate::ground::{Ground, Surface};
use crate::obstacles::{Capsule, Contact, Mobility, Obstacles};
use glam::Vec3;
use std::f32::consts::FRAC_1_SQRT_2 as DIAGONAL;

/// Travel beyond this many strides in one step is lost.
const MOST_STRIDES: f32 = 4096.0;
/// The walls that one stride may slide along before it counts as blocked.
const SLIDES: usize = 4;
/// In radii: how far past an edge the feet still hold.
const TOEHOLD: f32 = 0.6;
const AROUND: [[f32; 2]; 4] = [[1.0, 0.0], [0.0, 1.0], [DIAGONAL, DIAGONAL], [DIAGONAL, -DIAGONAL]];
/// A body that sinks by less than this share of its fall is wedged, and may stand and jump.
const WEDGED: f32 = 0.05;
/// The metres by which a standing body is lowered to find that out.
const TRIAL_DROP: f32 = 0.02;

pub(super) struct Mover<'a> {
    ground: &'a dyn Ground,
    obstacles: &'a dyn Obstacles,
    radius: f32,
    /// The heights of the capsule's ends above the feet.
    ends: [f32; 2],
    step: f32,
    /// The Y of the normal of the steepest ground to stand on.
    least_level: f32,
    overlaps: Overlaps,
    pub position: Vec3,
    /// It loses what goes into walls, floors and ceilings.
    pub velocity: Vec3,
    /// The height that it has gained by steps, as opposed to slopes.
    pub stepped: f32,
    pub has_met_wall: bool,
}

impl<'a> Mover<'a> {
    pub(super) fn new(
        tuning: &Tuning,
        position: Vec3,
        ground: &'a dyn Ground,
        obstacles: &'a dyn Obstacles,
    ) -> Self {
        let least_level = libm::cosf(tuning.slope_limit) - 1e-4;
        let step = tuning.step_height.min(tuning.height / 2.0);
        let clear_of_slopes = tuning.radius * (1.0 / least_level - 1.0) + 2.0 * SKIN;
        let lift = step.max(clear_of_slopes).min(tuning.height / 2.0);
        let radius = tuning.radius.min((tuning.height - lift) / 2.0);
        let (ends, velocity) = ([lift + radius, tuning.height - radius], Vec3::ZERO);
        Self {
            ground,
            obstacles,
            radius,
            ends,
            step,
            least_level,
            overlaps: Overlaps::NONE,
            position,
            velocity,
            stepped: 0.0,
            has_met_wall: false,
        }
    }

    /// Lowers the top of the capsule. It keeps its width, so it can rise again beside a wall.
    pub(super) fn crouch(&mut self, height: f32) {
        self.ends[1] = (height - self.radius).clamp(self.ends[0].min(self.ends[1]), self.ends[1]);
    }

    pub(super) fn capsule(&self, feet: Vec3) -> Capsule {
        let [low, high] = self.ends.map(|height| feet + Vec3::Y * height);
        Capsule::new(low, high, self.radius)
    }

    /// Whether it touches nothing firm where it is.
    pub(super) fn has_room(&self) -> bool {
        let firm = self.overlaps.up_to(Mobility::Moving);
        firm.deepest(self.obstacles, self.capsule(self.position)).is_none()
    }

    /// Pushes it out of solids up to this mobility. It may stay in others, but go no deeper.
    pub(super) fn leave_obstacles(&mut self, loosest: Mobility) {
        for _ in 0..SLIDES {
            let found;
            (self.overlaps, found) =
                Overlaps::survey(self.obstacles, self.capsule(self.position), loosest);
            let Some(contact) = found else { return };
            self.position += contact.normal * (SKIN - contact.distance);
        }
    }

    /// Whether a platform has been forced well into it.
    pub(super) fn is_crushed(&self) -> bool {
        self.overlaps.depth_in_platforms() > self.radius / 4.0
    }

    /// Moves with what carries or pushes it, as far as the solids that stand still allow.
    pub(super) fn shift(&mut self, travel: Vec3) {
        let still = self.overlaps.up_to(Mobility::Parked);
        let (stride, count) = self.strides(travel);
        for _ in 0..count {
            let from = self.position;
            let mut to = from + stride;
            let is_clear = |_| {
                if let Some(floor) = self.below(to).filter(|_| to.y < from.y) {
                    to.y = to.y.max(floor.height.min(from.y));
                }
                let contact = still.deepest(self.obstacles, self.capsule(to));
                to += contact.map_or(Vec3::ZERO, |it| it.normal * (SKIN - it.distance));
                contact.is_none()
            };
            if !(0..SLIDES).any(is_clear) || to.distance(from) > self.radius {
                break;
            }
            self.position = to;
        }
        self.leave_obstacles(Mobility::Fixed);
    }

    /// Puts the feet on the ground, if it is within a step below or anywhere above them.
    pub(super) fn settle(&mut self) -> bool {
        let floor = self.floor(self.position).filter(|it| it.height >= self.position.y - self.step);
        let Some(floor) = floor.filter(|floor| self.is_level(floor)) else { return false };
        self.stepped += floor.height - self.position.y;
        self.position.y = floor.height;
        true
    }

    /// Travels over the ground, and tells whether it still stands at the end.
    pub(super) fn walk(&mut self, travel: Vec3) -> bool {
        let (stride, count) = self.strides(travel);
        let mut stands = true;
        for _ in 0..count {
            let Some(is_on_floor) = self.stride(stride, stands) else {
                return stands && (self.keep_footing() || self.is_wedged());
            };
            stands = is_on_floor;
        }
        stands || self.is_wedged()
    }

    /// Travels off the ground, and tells whether it came down on something.
    pub(super) fn fly(&mut self, travel: Vec3) -> bool {
        let (stride, count) = self.strides(travel);
        let (mut level, mut rise, mut has_landed) = (stride.with_y(0.0), stride.y, false);
        for _ in 0..count {
            match self.stride(level, has_landed) {
                Some(stands) => has_landed = stands && rise <= 0.0,
                None => level = Vec3::ZERO,
            }
            if !has_landed && rise != 0.0 && self.rise(rise) {
                has_landed = rise < 0.0;
                rise = rise.min(0.0);
                self.velocity.y = self.velocity.y.min(0.0);
            }
        }
        if has_landed {
            self.velocity.y = self.velocity.y.max(0.0);
        }
        has_landed
    }

    /// How far the ground that is `ahead` lies above the plane that it stands on.
    pub(super) fn step_ahead(&self, ahead: Vec3) -> f32 {
        let level = |place| self.below(place).filter(|floor| self.is_level(floor));
        let Some(here) = (ahead != Vec3::ZERO).then(|| level(self.position)).flatten() else {
            return 0.0;
        };
        let expected = self.position + ahead + Vec3::Y * climb(&here, ahead);
        let rise = level(expected).map_or(0.0, |there| there.height - expected.y);
        if rise.abs() <= self.step { rise } else { 0.0 }
    }

    /// Settles, unless that would put it into, through or on top of something.
    fn keep_footing(&mut self) -> bool {
        let height = self.floor(self.position).map_or(self.position.y, |floor| floor.height);
        let rise = height - self.position.y;
        let is_too_high = rise > self.step + SKIN && self.overlaps.depth_in_platforms() > 0.0;
        let has_way = || {
            let is_open = rise < 0.0 || self.can_rise(self.position, height);
            is_open && self.deepest(self.position.with_y(height)).is_none()
        };
        !is_too_high && (rise.abs() <= SKIN || has_way()) && self.settle()
    }

    /// Whether nothing that stands still is in the way of feet that go straight up to `height`.
    fn can_rise(&self, feet: Vec3, height: f32) -> bool {
        let [_, head] = self.capsule(feet).ends;
        let sweep = Capsule::new(head, head + Vec3::Y * (height - feet.y), self.radius);
        let contact = self.overlaps.up_to(Mobility::Parked).deepest(self.obstacles, sweep);
        contact.is_none_or(|contact| contact.distance > 0.0)
    }

    fn strides(&self, travel: Vec3) -> (Vec3, usize) {
        let longest = self.radius / 2.0;
        let count = (travel.length() / longest).ceil().max(1.0);
        (travel / count, count.min(MOST_STRIDES) as usize)
    }

    /// Moves on the level, sliding along walls. It tells whether the feet end on a floor, or gives
    /// `None` if the way is blocked. A body that `stands` follows the ground down, too.
    fn stride(&mut self, mut stride: Vec3, stands: bool) -> Option<bool> {
        let from = self.position;
        for _ in 0..SLIDES {
            let mut to = from + stride;
            let floor = self.floor(to);
            let rise = floor.map_or(f32::NEG_INFINITY, |floor| floor.height - from.y);
            let slope = floor.map_or(0.0, |floor| climb(&floor, stride));
            let can_step = floor.is_some_and(|floor| self.is_level(&floor))
                && (rise - slope).abs().min(rise.abs()) <= self.step + SKIN;
            let is_on_floor = can_step && (stands || rise >= 0.0);
            if is_on_floor {
                to.y = floor?.height;
            } else if rise > 0.0 && stride != Vec3::ZERO {
                // Steep or high ground is a wall, which faces down its slope.
                let Some(wall) = floor?.normal.with_y(0.0).try_normalize() else { break };
                stride += wall * (-stride.dot(wall) * 1.001).max(0.0);
                self.stop_against(wall);
                continue;
            }
            let Some(contact) = self.deepest(to) else {
                if is_on_floor && (rise - slope).abs() > slope.abs() + SKIN {
                    self.stepped += rise - slope;
                }
                self.position = to;
                return Some(is_on_floor);
            };
            let (wall, squareness) = contact.normal.with_y(0.0).normalize_and_length();
            if squareness < 0.01 {
                break;
            }
            let inward = (-stride.dot(wall)).max(0.0);
            stride += wall * ((SKIN - contact.distance) / squareness).min(inward + SKIN);
            // It keeps up the pressure on what may give way.
            if contact.mobility != Mobility::Loose {
                self.stop_against(wall);
            }
        }
        (self.velocity, self.has_met_wall) = (Vec3::Y * self.velocity.y, true);
        None
    }

    /// Moves up or down, sliding off whatever is steep, and tells whether something stopped it.
    fn rise(&mut self, rise: f32) -> bool {
        let from = self.position;
        let mut to = from + Vec3::Y * rise;
        for _ in 0..2 * SLIDES {
            // From farther away, a clear place could be beyond a wall.
            if (to - from).with_y(0.0).length() > 1.5 * self.radius {
                break;
            }
            let floor = self.floor(to.with_y(from.y.max(to.y))).filter(|it| it.height > to.y);
            match floor {
                Some(floor) if self.is_level(&floor) => {
                    let landed = to.with_y(floor.height);
                    if let Some(contact) = self.deepest(landed) {
                        to += contact.normal * (SKIN - contact.distance);
                        continue;
                    }
                    if floor.height > from.y + self.step && !self.can_rise(from, floor.height) {
                        break;
                    }
                    self.stepped += (floor.height - from.y.max(to.y)).max(0.0);
                    self.position = landed;
                    return rise < 0.0;
                }
                Some(Surface { height, normal }) => {
                    to += normal * ((height - to.y) * normal.y + SKIN / 16.0);
                }
                None => {
                    let Some(contact) = self.deepest(to) else {
                        self.position = to;
                        return rise.abs() > SKIN && (to.y - from.y) / rise < WEDGED;
                    };
                    to += contact.normal * (SKIN - contact.distance);
                }
            }
        }
        true
    }

    fn is_wedged(&self) -> bool {
        Self { ..*self }.rise(-TRIAL_DROP)
    }

    fn stop_against(&mut self, wall: Vec3) {
        self.velocity -= wall * self.velocity.dot(wall).min(0.0);
        self.has_met_wall = true;
    }

    /// The ground for feet that come from this height. Near an edge or in a crack, and on the bevel
    /// of a step, they hold on to the level ground beside them.
    fn floor(&self, feet: Vec3) -> Option<Surface> {
        let under = self.below(feet);
        let height = under.map_or(f32::NEG_INFINITY, |under| under.height);
        let is_near = height >= feet.y - self.step - SKIN;
        if is_near && under.is_some_and(|under| self.is_level(&under)) {
            return under;
        }
        let offsets = AROUND.into_iter().flat_map(|[x, z]| [(x, z), (-x, -z)]);
        let beside = offsets
            .filter_map(|(x, z)| self.below(feet + Vec3::new(x, 0.0, z) * TOEHOLD * self.radius))
            .filter(|it| self.is_level(it) && (it.height - feet.y).abs() <= self.step + SKIN)
            .map(|it| it.height)
            .filter(|beside| *beside >= height + if is_near { 0.0 } else { self.step })
            .reduce(f32::max);
        beside.map(|beside| Surface::new(if is_near { height } else { beside }, Vec3::Y)).or(under)
    }

    fn below(&self, feet: Vec3) -> Option<Surface> {
        let surface = self.ground.below(feet + Vec3::Y * self.step);
        surface.filter(|it| it.height.is_finite() && it.normal.is_finite())
    }

    fn is_level(&self, surface: &Surface) -> bool {
        surface.normal.y >= self.least_level
    }

    fn deepest(&self, feet: Vec3) -> Option<Contact> {
        self.overlaps.deepest(self.obstacles, self.capsule(feet))
    }
}

/// The height that a surface's plane gains over some level travel.
fn climb(surface: &Surface, travel: Vec3) -> f32 {
    -surface.normal.dot(travel) / surface.normal.y.max(0.01)
}
