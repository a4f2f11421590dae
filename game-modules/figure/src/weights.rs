//! Skin weights as a smooth function of position, so that anything worn gets the same weights as
//! the body under it. Each joint takes an eased share of what reaches it from its parent.

use bunraku::math::{Vec3, vec3};
use smallvec::SmallVec;

use crate::curve::ease;
use crate::rig::{DIGITS, FOREARM_LENGTH, Frame, Joint, Side, THIGH_LENGTH, UPPER_ARM_LENGTH};

/// Lighter influences are dropped.
const LIGHTEST: f32 = 0.004;

pub(crate) type Weights<J = Joint> = SmallVec<[(J, f32); 8]>;

/// The bind frames of the left side that the weights are measured from.
pub(crate) struct WeightField {
    arm: Frame,
    hand: Frame,
    digits: [Frame; 5],
    leg: Frame,
    toes: Frame,
}

/// A share of a vertex on its way down a chain of joints.
pub(crate) struct Flow<'a, J = Joint> {
    weights: &'a mut Weights<J>,
    joint: J,
    share: f32,
}

impl<'a, J: Copy> Flow<'a, J> {
    /// Starts with the whole vertex.
    pub(crate) fn new(weights: &'a mut Weights<J>, joint: J) -> Self {
        Self { weights, joint, share: 1.0 }
    }

    /// Sends a fraction on to the next joint, and leaves the rest with this one.
    pub(crate) fn pass(&mut self, joint: J, fraction: f32) -> &mut Self {
        if self.share * (1.0 - fraction) > LIGHTEST {
            self.weights.push((self.joint, self.share * (1.0 - fraction)));
        }
        (self.joint, self.share) = (joint, self.share * fraction);
        self
    }

    /// Takes a fraction away, into a chain of its own.
    pub(crate) fn branch(&mut self, joint: J, fraction: f32) -> Flow<'_, J> {
        let share = self.share * fraction;
        self.share -= share;
        Flow { weights: self.weights, joint, share }
    }

    pub(crate) fn end(&mut self) {
        self.pass(self.joint, 0.0);
    }
}

impl WeightField {
    pub(crate) fn new() -> Self {
        Self {
            arm: Joint::UpperArm(Side::Left).bind(),
            hand: Joint::Hand(Side::Left).bind(),
            digits: DIGITS.each_ref().map(|digit| digit.frame()),
            leg: Joint::Thigh(Side::Left).bind(),
            toes: Joint::Toes(Side::Left).bind(),
        }
    }

    /// The joints that move a point of the bind pose. The weights sum to nearly 1.
    pub(crate) fn at(&self, point: Vec3) -> Weights {
        let (side, other) =
            if point.x >= 0.0 { (Side::Left, Side::Right) } else { (Side::Right, Side::Left) };
        let point = side.point(point);
        let mut weights = Weights::new();
        let mut flow = Flow::new(&mut weights, Joint::Hips);

        self.down_arm(flow.branch(Joint::UpperArm(side), self.arm_share(point)), side, point);
        let mut legs = flow.branch(Joint::Thigh(side), leg_share(point));
        let crossing = ease(0.03, -0.03, point.x) * ease(0.72, 0.79, point.y);
        legs.branch(Joint::Thigh(other), crossing).end();
        self.down_leg(legs, side, point);

        flow.pass(Joint::Spine, ease(1.03, 1.19, point.y));
        flow.pass(Joint::Chest, ease(1.15, 1.34, point.y));
        let neck = ease(1.48, 1.56, point.y + 0.3 * point.z) * ease(0.17, 0.09, point.x);
        let head = ease(1.558, 1.6, point.y + 0.55 * point.z - 0.012);
        flow.branch(Joint::Neck, neck).pass(Joint::Head, head).end();
        let girdle = ease(0.04, 0.17, point.x) * ease(1.28, 1.44, point.y);
        flow.pass(Joint::Shoulder(side), girdle).end();
        weights
    }

    fn arm_share(&self, point: Vec3) -> f32 {
        let local = self.arm.local(point);
        let past_joint = ease(-0.06, 0.095, -local.y + 0.2 * local.x);
        // The border with the ribs is soft in the armpit and sharp where they have parted.
        let softness = 0.01 + 0.035 * ease(0.17, 0.07, -local.y);
        let border = -0.056 - 0.08 * ease(0.1, 0.4, -local.y);
        past_joint * ease(border - softness, border + softness, local.x)
    }

    fn down_arm(&self, mut flow: Flow, side: Side, point: Vec3) {
        let local = self.arm.local(point);
        let past_elbow = -local.y - UPPER_ARM_LENGTH;
        // The crease of a joint is tighter than its outside.
        let width = 0.042 - 0.25 * local.z.clamp(-0.04, 0.04);
        flow.pass(Joint::Forearm(side), ease(-width, width, past_elbow));
        flow.pass(Joint::Hand(side), ease(-0.025, 0.02, past_elbow - FOREARM_LENGTH));
        if flow.share > 0.0 {
            self.along_digits(&mut flow, side, self.hand.local(point));
        }
        flow.end();
    }

    fn along_digits(&self, flow: &mut Flow, side: Side, point: Vec3) {
        let locals = self.digits.map(|frame| frame.local(point));
        let gaps: [f32; 5] = std::array::from_fn(|i| {
            let on_bone = locals[i].y.clamp(-DIGITS[i].lengths.iter().sum::<f32>(), 0.0);
            locals[i].distance(vec3(0.0, on_bone, 0.0))
        });
        let nearest = gaps.into_iter().fold(f32::MAX, f32::min);
        let claims = gaps.map(|gap| ease(0.007, 0.0, gap - nearest));
        let whole = flow.share / claims.iter().sum::<f32>();
        for (i, digit) in DIGITS.iter().enumerate() {
            let along = -locals[i].y;
            let rooted = match i {
                0 => ease(-0.005, 0.035, along) * ease(0.036, 0.016, gaps[0]),
                _ => ease(-0.014, 0.012, along),
            };
            let fraction = whole * claims[i] * rooted / flow.share.max(f32::MIN_POSITIVE);
            let [first, second, _] = digit.lengths;
            flow.branch(Joint::Finger(side, i, 0), fraction)
                .pass(Joint::Finger(side, i, 1), ease(-0.01, 0.01, along - first))
                .pass(Joint::Finger(side, i, 2), ease(-0.008, 0.008, along - first - second))
                .end();
        }
    }

    fn down_leg(&self, mut flow: Flow, side: Side, point: Vec3) {
        let local = self.leg.local(point);
        let width = 0.065 + 0.15 * local.z.clamp(-0.07, 0.07);
        flow.pass(Joint::Shin(side), ease(-width, width, -local.y - THIGH_LENGTH))
            .pass(Joint::Foot(side), ease(0.125, 0.06, point.y - 0.3 * point.z.max(0.0)))
            // The bend lies behind the joint, or the sole would dip as the heel lifts.
            .pass(Joint::Toes(side), ease(-0.04, 0.01, point.z - self.toes.origin.z))
            .end();
    }
}

/// The fold of the hip rises from the crotch to the side, and is broad over the buttock.
fn leg_share(point: Vec3) -> f32 {
    let fold = 0.85 + 0.09 * ease(0.0, 0.15, point.x);
    let width = 0.075 + 0.035 * ease(0.04, -0.08, point.z);
    // The crotch stays with the pelvis, or the legs would drag it apart.
    let crotch = ease(0.07, -0.025, point.x) * ease(0.69, 0.83, point.y);
    ease(fold + width, fold - width, point.y) * (1.0 - crotch)
}
