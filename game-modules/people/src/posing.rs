//! Each frame's pose: the layers, then the ground, the head, the face and the arms.
//!
//! It follows from the state, the place and the ground alone, so that neither the frame rate nor
//! a save can change it. Only those who are far away may be left as they were, or posed with
//! less care.

use crate::body::{Fitted, Leg, Motion, frame_of};
use crate::footholds::Foothold;
use crate::grounding::{self, Footing, Grounder};
use crate::person::EYE_LIMITS;
use crate::state::{Layer, State};
use crate::{PeopleSettings, Person, Posture};
use bunraku::anim::{Pose, SkinningMethod, ground::Ground, ground::Surface};
use bunraku::{math::Affine3A, prelude::*};

/// One person's buffers, and what is kept of the last frame.
#[derive(Clone)]
pub(crate) struct Poser {
    layer: Pose,
    mixed_in: Pose,
    grounder: Grounder,
    pub shown: Option<Shown>,
    /// The entity that was given the body.
    pub shown_on: Option<Entity>,
    /// While the state is at rest: the place, the ground and any lids that the pose is for.
    pub resting_in: Option<(Affine3A, Option<Surface>, Option<f32>)>,
    /// For one who is far away, the span of steps in which the pose was last made, and its length.
    pub made_in: Option<[u64; 2]>,
    /// For one who is skinned linearly for being far away, the method to go back to.
    near_skinning: Option<SkinningMethod>,
}

#[derive(Clone, Copy)]
pub(crate) struct Shown {
    pub place: Affine3A,
    pub hands: [Vec3; 2],
}

pub(crate) fn system() -> System {
    let pose_all = |game: &Context| {
        let (fraction, ground) = (game.clocks.step_fraction(), &*game.ground);
        let limit = game.settings.get::<PeopleSettings>().full_rate_distance;
        let camera = game.viewpoint().filter(|_| limit > 0.0).map(|it| it.position);
        type Placed<'a> = (&'a Transform, &'a GlobalTransform, Option<&'a Parent>);
        type Posed<'a> = (&'a mut Person, &'a mut ModelInstance, Placed<'a>);
        game.for_each_in_parallel::<Posed<'_>>(|(person, instance, (local, place, parent))| {
            let Some((fitted, poser)) = &mut person.fitted else { return };
            let distance = camera.map_or(0.0, |it| it.distance(place.position()) as f32 / limit);
            let steps = game.clocks.steps() + u64::from(person.state.seed);
            let reaches = person.state.hands.iter().any(|hand| hand.target.is_some());
            let period = if distance > 2.0 && !reaches { 3 } else { 2 };
            let span = (distance > 1.0).then(|| [steps / period, period]);
            if std::mem::replace(&mut poser.made_in, span) == span && span.is_some() {
                return;
            }
            // Orders name points in the parent's space, if there is one.
            let place = parent.map_or(place.affine().as_affine3a(), |_| local.to_affine());
            let state = &person.state;
            let is_grounded = state.is_grounded && parent.is_none();
            let under =
                is_grounded.then(|| grounding::under(ground, place.translation.into())).flatten();
            let shows_face = distance <= 2.0;
            // Linear skinning would shrink the bent knees and hips that bear a body.
            poser.choose_skinning(instance, !shows_face && !state.is_off_its_feet());
            let setting = Some((place, under, shows_face.then(|| state.lids(fraction))));
            if poser.resting_in != setting && place.inverse().is_finite() {
                let (is_at_rest, is_far) = (state.is_at_rest(), span.is_some());
                let is_rough = is_far && !is_at_rest && state.is_off_its_feet();
                let frame = Frame { state, fitted, fraction, place, shows_face, is_rough };
                poser.pose(&frame, under.map(|surface| (ground, surface)), instance.pose_mut());
                poser.resting_in = setting.filter(|_| is_at_rest);
            }
        });
    };
    System::new("pose people", pose_all)
        .reads::<GlobalTransform>()
        .reads::<Camera>()
        .reads::<Parent>()
        .reads::<Transform>()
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
    /// From far away, a face is left neutral and one who kneels or sits is not measured.
    shows_face: bool,
    is_rough: bool,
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
            made_in: None,
            near_skinning: None,
        }
    }

    /// Bounds cost several times as much with dual quaternions, whose gain is lost in the distance.
    fn choose_skinning(&mut self, instance: &mut ModelInstance, is_far: bool) {
        if is_far && instance.skinning() != SkinningMethod::Linear {
            self.near_skinning = Some(instance.skinning());
            instance.set_skinning(SkinningMethod::Linear);
        } else if let Some(method) = self.near_skinning.take_if(|_| !is_far) {
            instance.set_skinning(method);
        }
    }

    fn pose(&mut self, frame: &Frame<'_>, ground: Option<(&dyn Ground, Surface)>, pose: &mut Pose) {
        let Frame { state, fitted, fraction, place, .. } = *frame;
        let mut footing = frame.sample(&state.layers[0], pose, &mut self.mixed_in);
        for layer in &state.layers[1..] {
            let weight = smooth(layer.fade.at(fraction));
            let other = frame.sample(layer, &mut self.layer, &mut self.mixed_in);
            footing = footing.blended(other, weight);
            pose.blend(&self.layer, weight);
        }
        let (skeleton, holds) = (fitted.model.skeleton(), state.feet.map(|it| it.at(fraction)));
        if holds.iter().any(|hold| hold.length() > 1e-4) {
            Leg::move_both(&fitted.legs, skeleton, pose, |side, it| Foothold(holds[side]).held(it));
        }
        if let Some((ground, surface)) = ground {
            self.grounder.apply(fitted, pose, footing, (place, frame.is_rough), (ground, surface));
        }
        let eyes = frame.turn_head(pose);
        if frame.shows_face {
            fitted.face.pose(state, fraction, eyes, pose);
        }
        frame.move_arms(pose);
        fitted.twists.iter().for_each(|twist| twist.spread(pose));
        if let Some(body) = fitted.face.authored_body() {
            body.pose_armpits(pose);
        }
        let wrist = |joint| Vec3::from((place * frame_of(skeleton, pose, joint)).translation);
        self.shown =
            Some(Shown { place, hands: fitted.arms.each_ref().map(|it| wrist(it.wrist())) });
    }
}

impl Frame<'_> {
    fn sample(&self, layer: &Layer, pose: &mut Pose, scratch: &mut Pose) -> Footing {
        let time = layer.time.at(self.fraction);
        let head_start = self.state.head_start();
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
            self.fitted.stroll(time + head_start, gait.standing, pose, scratch);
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
        let line = (to_eyes * frame_of(fitted.model.skeleton(), pose, head).inverse())
            .transform_point3(target);
        let angles = Vec2::new(
            libm::atan2f(line.x, line.z),
            libm::atan2f(line.y, line.with_y(0.0).length()),
        );
        gaze.lerp(angles.clamp(-EYE_LIMITS, EYE_LIMITS), weight)
    }

    fn move_arms(&self, pose: &mut Pose) {
        let Self { state, fitted, fraction, place, .. } = *self;
        let (skeleton, to_model) = (fitted.model.skeleton(), place.inverse());
        for (side, arm) in fitted.arms.iter().enumerate() {
            let [(hand, reaching), (palm, facing)] = [&state.hands, &state.palms].map(|aims| {
                let point = to_model.transform_point3(aims[side].point.at(fraction));
                (point, smooth(aims[side].weight.at(fraction)))
            });
            arm.relax(skeleton, pose, 1.0 - reaching);
            if reaching > 0.0 {
                arm.reach(skeleton, pose, hand, reaching);
            }
            if facing > 0.0 {
                arm.face_palm(skeleton, pose, palm, facing);
            }
        }
    }
}

pub(crate) fn smooth(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}
