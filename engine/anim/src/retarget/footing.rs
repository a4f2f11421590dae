//! Where one of the target's ankles goes through a clip.
//!
//! Left alone, an ankle hangs from the target's hip as the source's does from its own, scaled. That
//! makes a planted foot drift wherever hips or feet differ in size. So each frame gets the least
//! shift that holds a planted foot still, and the shift is let go while the foot is in the air.

use super::take::Leg;
use super::turn::ramp;
use glam::{DVec3, Vec3};

/// Heights in leg lengths. The foot is planted below the first, and free to move above the second.
const PLANTED: [f32; 2] = [0.02, 0.06];
/// Heights in leg lengths between which a foot's height passes from the ground's rule to the hip's.
const NEAR_GROUND: [f32; 2] = [0.1, 0.5];
/// In leg lengths: a foot this far below the ground still stands on it; deeper, it swims.
const SUNK: f32 = 0.1;
/// About how long a shift takes to fade, in seconds.
const PLANTED_FADE: f32 = 8.0;
const AIR_FADE: f32 = 0.06;
/// In leg lengths: a clip whose feet end this near to where they began is a loop.
const SEAM: f32 = 0.002;

/// One leg in one frame. Lengths are the target's; those of the source are scaled.
pub(super) struct Step {
    /// Where the ankle is if left alone.
    hanging: Vec3,
    /// The ankle's height when the sole is as far from the ground as the source's.
    grounded_height: f32,
    /// How far the source's sole is clear of the ground, in leg lengths.
    lift: f32,
    /// From the source's ankle to `hanging`, and the like for the ball of the foot.
    ankle_gap: Vec3,
    ball_gap: Vec3,
    /// 1 when the foot turns on its ball, 0 when on its heel.
    on_ball: f32,
}

/// One foot of both rigs when it is flat, in the target's lengths.
#[derive(Clone, Copy)]
pub(super) struct Feet {
    pub scale: f32,
    pub leg_length: f32,
    /// For the source, then the target.
    pub levels: [f32; 2],
    pub balls: [Vec3; 2],
    /// The source's sole is taken to go no lower; a floor that was measured has noise below it.
    pub least_lift: f32,
}

/// Where an ankle should be.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub ankle: Vec3,
    /// 1 on the ground, falling to 0 well above it.
    pub grounded: f32,
}

impl Feet {
    /// `dips` are how much lower the target's foot and toes reach from their joints than when flat.
    pub(super) fn step(&self, source: &Leg, target_hip: Vec3, dips: [f32; 2]) -> Step {
        let ankle = source.ankle * self.scale;
        let hanging = target_hip + ankle - source.hip * self.scale;
        let balls = self.balls.map(|ball| source.foot * ball);
        let rises = [0, 1].map(|rig| balls[rig].y - self.balls[rig].y);
        let lift = (ankle.y - self.levels[0] + rises[0].min(0.0)).max(self.least_lift);
        let on_sole = lift - rises[1].min(0.0);
        let on_heel_or_tip = lift.min(0.0) + dips[0].max(dips[1] - rises[1]);
        Step {
            hanging,
            grounded_height: self.levels[1] + on_sole.max(on_heel_or_tip),
            lift: (lift / self.leg_length).max(-lift / self.leg_length - SUNK).max(0.0),
            ankle_gap: hanging - ankle,
            ball_gap: hanging - ankle + balls[1] - balls[0],
            on_ball: ramp(rises[0] / self.leg_length, 0.02, 0.0),
        }
    }

    /// Of one step or more, `interval` seconds apart.
    pub(super) fn goals(&self, steps: &[Step], interval: f32) -> Vec<Goal> {
        let links: Vec<Link> =
            steps.windows(2).map(|it| Link::new(&it[0], &it[1], interval)).collect();
        let (first, last) = (&steps[0], &steps[steps.len() - 1]);
        let seam =
            first.ankle_gap.distance(last.ankle_gap) + first.ball_gap.distance(last.ball_gap);
        let is_loop = seam / self.leg_length + (first.lift - last.lift).abs() < SEAM;
        let shifts =
            if is_loop && !links.is_empty() { looped_shifts(&links) } else { shifts(&links) };
        let goal = |(step, shift): (&Step, Vec3)| {
            let grounded = ramp(step.lift, NEAR_GROUND[1], NEAR_GROUND[0]);
            let rise = (step.grounded_height - step.hanging.y) * grounded;
            Goal { ankle: step.hanging + shift.with_y(rise), grounded }
        };
        steps.iter().zip(shifts).map(goal).collect()
    }
}

/// What ties the shifts of two frames in a row. Doubles, as the stiffness has a wide range.
#[derive(Clone, Copy)]
struct Link {
    /// The change of shift that cancels the drift.
    change: DVec3,
    /// The cost of missing that change, against a cost of 1 for the shift itself.
    stiffness: f64,
}

impl Link {
    fn new(from: &Step, to: &Step, interval: f32) -> Self {
        let planted = ramp(from.lift.max(to.lift), PLANTED[1], PLANTED[0]);
        let on_ball = (from.on_ball + to.on_ball) / 2.0;
        let drift = (to.ankle_gap - from.ankle_gap).lerp(to.ball_gap - from.ball_gap, on_ball);
        let fade = 1.0 / (planted / PLANTED_FADE + (1.0 - planted) / AIR_FADE);
        let frames = f64::from(fade / interval.max(1e-4));
        Self { change: (-drift * planted).as_dvec3(), stiffness: frames * frames }
    }
}

/// The least-squares shifts: a tridiagonal system, solved in one sweep each way.
fn shifts(links: &[Link]) -> Vec<Vec3> {
    // What the frames so far want a frame's shift to be, and how firmly.
    let mut wishes = vec![(DVec3::ZERO, 1.0)];
    for (index, link) in links.iter().enumerate() {
        let (wish, firmness) = wishes[index];
        let passed_on = firmness * link.stiffness / (firmness + link.stiffness);
        wishes.push(((wish + link.change) * passed_on / (passed_on + 1.0), passed_on + 1.0));
    }
    for (index, link) in links.iter().enumerate().rev() {
        let (next, (wish, firmness)) = (wishes[index + 1].0, &mut wishes[index]);
        *wish = wish.lerp(next - link.change, link.stiffness / (*firmness + link.stiffness));
    }
    wishes.into_iter().map(|(shift, _)| shift.as_vec3()).collect()
}

/// The middle one of three rounds, with its ends made to meet.
fn looped_shifts(links: &[Link]) -> Vec<Vec3> {
    let count = links.len();
    let middle = &shifts(&links.repeat(3))[count..=2 * count];
    let gap = middle[count] - middle[0];
    let closed =
        |(index, shift): (usize, &Vec3)| *shift - gap * (index as f32 / count as f32 - 0.5);
    middle.iter().enumerate().map(closed).collect()
}
