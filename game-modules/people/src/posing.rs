//! Each frame's pose: the layers, then the ground, the head, the face and the arms.
//!
//! It follows from the state, the place and the ground alone, so that neither the frame rate nor
//! a save can change it.

use crate::body::{Fitted, Motion};
use crate::grounding::{self, Footing, Grounder};
use crate::person::EYE_LIMITS;
use crate::state::{Layer, State};
use crate::{Person, Posture};
use bunraku::anim::{Pose, ground::Ground, ground::Surface};
use bunraku::{Random, math::Affine3A, prelude::*};
use std::iter::successors;

/// One person's buffers, and what is kept of the last frame.
#[derive(Clone)]
pub(crate) struct Poser {
    layer: Pose,
    mixed_in: Pose,
    grounder: Grounder,
    pub shown: Option<Shown>,
    /// The entity that was given the body.
    pub shown_on: Option<Entity>,
    /// While the state is at rest: the place, the ground and the lids that the pose is for.
    pub resting_in: Option<(Affine3A, Option<Surface>, f32)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Shown {
    pub place: Affine3A,
    pub hands: [Vec3; 2],
}

pub(crate) fn system() -> System {
    let pose_all = |game: &Context| {
        let (fraction, ground) = (game.clocks.step_fraction(), &*game.ground);
        type Posed<'a> =
            (&'a mut Person, &'a mut ModelInstance, &'a GlobalTransform, Option<&'a Parent>);
        game.for_each_in_parallel::<Posed<'_>>(|(person, instance, place, parent)| {
            let Some((fitted, poser)) = &mut person.fitted else { return };
            let (state, place) = (&person.state, place.affine().as_affine3a());
            let is_grounded = state.is_grounded && parent.is_none();
            let under =
                is_grounded.then(|| grounding::under(ground, place.translation.into())).flatten();
            let setting = Some((place, under, state.lids(fraction)));
            if poser.resting_in != setting && place.inverse().is_finite() {
                let frame = Frame { state, fitted, fraction, place };
                poser.pose(&frame, under.map(|surface| (ground, surface)), instance.pose_mut());
                poser.resting_in = setting.filter(|_| state.is_at_rest());
            }
        });
    };
    System::new("pose people", pose_all)
        .reads::<GlobalTransform>()
        .reads::<Parent>()
        .writes::<Person>()
        .writes::<ModelInstance>()
}

/// What one pose is made from.
struct Frame<'a> {
    state: &'a State,
    fitted: &'a Fitted,
    /// Between the last two steps.
    fraction: f32,
    place: Affine3A,
}

impl Poser {
    pub(crate) fn new(fitted: &Fitted) -> Self {
        let rest = Pose::rest(fitted.model.skeleton());
        Self {
            layer: rest.clone(),
            mixed_in: rest,
            grounder: Grounder::new(fitted),
            shown: None,
            shown_on: None,
            resting_in: None,
        }
    }

    fn pose(&mut self, frame: &Frame<'_>, ground: Option<(&dyn Ground, Surface)>, pose: &mut Pose) {
        let Frame { state, fitted, fraction, place } = *frame;
        let mut footing = frame.sample(&state.layers[0], pose, &mut self.mixed_in);
        for layer in &state.layers[1..] {
            let weight = smooth(layer.fade.at(fraction));
            let other = frame.sample(layer, &mut self.layer, &mut self.mixed_in);
            footing = footing.blended(other, weight);
            pose.blend(&self.layer, weight);
        }
        if let Some((ground, surface)) = ground {
            self.grounder.apply(fitted, pose, footing, place, (ground, surface));
        }
        let eyes = frame.turn_head(pose);
        fitted.face.pose(state, fraction, eyes, pose);
        let to_model = place.inverse();
        for (arm, aim) in fitted.arms.iter().zip(&state.hands) {
            let weight = smooth(aim.weight.at(fraction));
            if weight > 0.0 {
                arm.solve(pose, to_model.transform_point3(aim.point.at(fraction)), None, weight);
            }
        }
        fitted.twists.iter().for_each(|twist| twist.spread(pose));
        let wrist = |joint| Vec3::from((place * frame.in_model(pose, joint)).translation);
        self.shown =
            Some(Shown { place, hands: fitted.arms.each_ref().map(|it| wrist(it.joints()[2])) });
    }
}

impl Frame<'_> {
    fn sample(&self, layer: &Layer, pose: &mut Pose, scratch: &mut Pose) -> Footing {
        let time = layer.time.at(self.fraction);
        let head_start = Random::new(self.state.seed.into()).between(0.0..1.0);
        let by_seed = |motion: &Motion| head_start * motion.seconds;
        if let Some(posture) = &layer.posture {
            let motion = self.fitted.motion(posture);
            let is_own = !matches!(posture, Posture::Clip(_));
            motion.sample(time + if is_own { by_seed(&motion) } else { 0.0 }, pose);
            return motion.footing;
        }
        let scale = self.place.matrix3.z_axis.length();
        let gait = self.fitted.gait(self.state.speed.at(self.fraction) / scale);
        let walk = self.fitted.motion(&Posture::Walk);
        walk.sample((time + head_start) * walk.seconds, pose);
        if gait.running > 0.0 {
            let run = self.fitted.motion(&Posture::Run);
            run.sample((time + head_start) * run.seconds, scratch);
            pose.blend(scratch, gait.running);
        } else if gait.standing > 0.0 {
            self.fitted.motion(&Posture::Stand).sample(0.0, scratch);
            pose.blend(scratch, gait.standing);
        }
        walk.footing
    }

    /// Returns the yaw and the pitch that are left to the eyes.
    fn turn_head(&self, pose: &mut Pose) -> Vec2 {
        let Self { state, fitted, fraction, .. } = *self;
        let (weight, gaze) = (smooth(state.look.weight.at(fraction)), state.eyes.at(fraction));
        if weight == 0.0 {
            return gaze;
        }
        /// The head leaves the rest of the turn to the eyes.
        const HEAD_SHARE: f32 = 0.8;
        let target = self.place.inverse().transform_point3(state.look.point.at(fraction));
        fitted.look.solve(pose, target, weight * HEAD_SHARE);
        let (head, to_eyes) = fitted.eyes;
        let line = (to_eyes * self.in_model(pose, head).inverse()).transform_point3(target);
        let angles = Vec2::new(
            libm::atan2f(line.x, line.z),
            libm::atan2f(line.y, line.with_y(0.0).length()),
        );
        gaze.lerp(angles.clamp(-EYE_LIMITS, EYE_LIMITS), weight)
    }

    fn in_model(&self, pose: &Pose, joint: usize) -> Affine3A {
        let lineage = successors(Some(joint), |joint| self.fitted.model.skeleton().parent(*joint));
        lineage.fold(Affine3A::IDENTITY, |below, joint| pose.joint(joint).to_affine() * below)
    }
}

fn smooth(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}
