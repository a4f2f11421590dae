//! One step of a fall: predict, correct the positions, and read the velocities back.

use super::touch::Touch;
use super::{Ragdoll, STEP, body::as_vector, joint::Muscle};
use crate::ground::Ground;
use crate::humanoid::Bone;
use crate::obstacles::{Capsule, Obstacles};
use glam::{Vec3, Vec3A};

/// Of a slow step, and of one in which a part is faster than so many leg lengths a second.
const SUBSTEPS: [usize; 2] = [8, 16];
const BRISK: f32 = 2.0;
/// A substep corrects until no joint is open by so many leg lengths, or so many times.
const WIDEST_GAP: f32 = 0.0002;
const ITERATIONS: usize = 12;
/// In metres and radians a second.
pub(super) const FASTEST: [f32; 2] = [60.0, 40.0];
/// In leg lengths: even a still part looks this far for what it may touch.
const NEAR: f32 = 0.02;
/// Leg lengths a second at which it leaves an overlap that it began in.
const ESCAPE: f32 = 0.7;
/// Sines of half angles a second by which a pose beyond the limits is brought within them.
const NARROWING: f32 = 0.6;
/// A hip's stiffness when limp and when braced, in body weights times leg lengths a radian.
const TONE: f32 = 0.015;
const BRACE: f32 = 0.25;
/// A hip's damping, in the same for each radian a second.
const DAMPING: f32 = 0.008;
/// The seconds of lying between which its last slow motions begin to be braked, and fully are.
const SETTLING: [f32; 2] = [0.5, 1.9];
/// That braking, in metres a second squared. Unlike drag, it ends a motion in a finite time.
const SETTLING_BRAKE: f32 = 6.0;
/// In leg lengths: the arm on which it brakes a spin.
const LEVER: f32 = 0.1;
/// The speed of a body with legs of 1 m from which it is not braked.
const TUMBLING: f32 = 4.0;
/// It rests after so many seconds in which no part strays by so many leg lengths or radians.
const STILL_SECONDS: f32 = 0.35;
const STILL: [f32; 2] = [0.008, 0.03];
/// How many times more it may stray once it is fully braked.
const LENIENCE: f32 = 2.0;
/// With more than this share of its bracing left it may still stand, and must not be braked.
const SLACK: f32 = 0.05;
/// The seconds of lying after which only the hips must be still, as a pinched limb never is.
const TWITCHING: f32 = 1.9;
const EARTH: f32 = 9.81;

impl Ragdoll {
    /// Falls on for [`STEP`] seconds. At rest it is not simulated. To pause, take no steps; for slow
    /// motion, take fewer and [show](Self::write_pose) the instants between them.
    pub fn step(&mut self, ground: &dyn Ground, obstacles: &dyn Obstacles) {
        self.before.iter_mut().zip(&self.bodies).for_each(|(before, body)| *before = body.place);
        self.ride();
        if self.is_at_rest() {
            return;
        }
        self.work_muscles();
        let fastest = self.limit_speeds();
        let settling = self.settling();
        // A part that strikes something can hand its speed to any other.
        self.find_touches(ground, obstacles, 1.5 * fastest * STEP + NEAR * self.size);
        let escape = ESCAPE * self.size * STEP * (1.0 - settling);
        self.pairs.iter_mut().for_each(|pair| pair.find(&self.bodies, STEP, escape));
        let substeps = if fastest < BRISK * self.size { SUBSTEPS[0] } else { SUBSTEPS[1] };
        (0..substeps).for_each(|_| self.substep(STEP / substeps as f32, settling));
        self.is_borne = self.touches.iter().any(Touch::bears_weight);
        self.watch_for_rest(settling);
    }

    fn ride(&mut self) {
        let Some((travel, turn)) = self.carriage.take() else { return };
        let hips = Vec3A::from(self.position(Bone::Hips) - self.origin);
        for body in &mut self.bodies {
            (body.velocity, body.spin) = (turn * body.velocity, turn * body.spin);
        }
        for place in self.bodies.iter_mut().map(|it| &mut it.place).chain(&mut self.still_at) {
            place.centre = turn * (place.centre - hips) + hips + Vec3A::from(travel);
            place.rotation = (turn * place.rotation).normalize();
        }
    }

    fn work_muscles(&mut self) {
        self.tension *= if self.bracing > 0.0 { libm::expf(-STEP / self.bracing) } else { 0.0 };
        self.tension = if self.tension < 1e-4 { 0.0 } else { self.tension };
        let (torque, braced) = (EARTH * self.size, BRACE * self.tension);
        let stiffness = TONE + braced;
        let damping = DAMPING * self.size.sqrt();
        for joint in &mut self.joints {
            joint.narrow(&self.bodies, NARROWING * STEP);
            joint.muscle = Muscle {
                bend: joint.relaxed_bend.lerp(joint.first_bend, braced / stiffness),
                stiffness: stiffness * joint.strength * torque,
                damping: damping * joint.strength * torque,
            };
        }
    }

    /// Gives about the speed of its fastest point.
    fn limit_speeds(&mut self) -> f32 {
        let speeds = self.bodies.iter_mut().map(|body| {
            body.velocity = body.velocity.clamp_length_max(FASTEST[0]);
            body.spin = body.spin.clamp_length_max(FASTEST[1]);
            body.velocity.length() + body.spin.length() * self.size / 4.0
        });
        speeds.fold(0.0, f32::max)
    }

    /// From 0 while it falls or tumbles, to 1 when it has lain for long.
    fn settling(&self) -> f32 {
        let settled = (self.lain - SETTLING[0]) / (SETTLING[1] - SETTLING[0]);
        let slowness = 1.0 - self.velocity().length() / (TUMBLING * self.size.sqrt());
        if self.is_borne { settled.clamp(0.0, 1.0) * slowness.max(0.0) } else { 0.0 }
    }

    fn find_touches(&mut self, ground: &dyn Ground, obstacles: &dyn Obstacles, margin: f32) {
        let hips = self.origin + Vec3::from(self.bodies[0].place.centre);
        // A severed piece may be any distance from the hips.
        let mut is_near_obstacles = self.rig.severed.is_some();
        obstacles
            .contacts(Capsule::sphere(hips, self.reach), margin, &mut |_| is_near_obstacles = true);

        self.touches.clear();
        for pad in &self.pads {
            let place = self.bodies[pad.body].place.point(pad.centre);
            let (centre, touches) = (self.origin + Vec3::from(place), &mut self.touches);
            let add = |touches: &mut Vec<Touch>, normal: Vec3, distance: f32| {
                if distance < margin && distance.is_finite() && normal.is_finite() {
                    touches.push(Touch::new(pad, place, normal.into(), distance));
                }
            };
            let (mut floor, mut is_buried) = (ground.below(centre), false);
            if is_near_obstacles {
                obstacles.contacts(Capsule::sphere(centre, pad.radius), margin, &mut |contact| {
                    // The obstacle knows better: its top again, or a side that is the nearer way out.
                    is_buried |= contact.distance < -pad.radius;
                    floor.take_if(|it| {
                        let distance = (centre.y - it.height) * it.normal.y - pad.radius;
                        it.normal.dot(contact.normal) > 0.999 && contact.distance < distance + 1e-3
                    });
                    add(touches, contact.normal, contact.distance);
                });
            }
            if let Some(floor) = floor.filter(|floor| !is_buried || floor.height < centre.y) {
                add(touches, floor.normal, (centre.y - floor.height) * floor.normal.y - pad.radius);
            }
        }
    }

    fn substep(&mut self, seconds: f32, settling: f32) {
        let bodies = &mut self.bodies[..];
        for body in &mut *bodies {
            body.velocity -= Vec3A::Y * (self.gravity * seconds);
            body.predict(seconds);
        }
        self.joints.iter_mut().for_each(|joint| joint.prepare(bodies, seconds));
        let escape = ESCAPE * self.size * seconds;
        self.touches.iter_mut().for_each(|touch| touch.prepare(bodies, seconds, escape));
        self.pairs.iter().for_each(|pair| pair.correct(bodies));
        let widest = WIDEST_GAP * self.size;
        for _ in 0..ITERATIONS {
            self.joints.iter().rev().for_each(|joint| _ = joint.correct(bodies));
            self.touches.iter_mut().for_each(|touch| touch.correct(bodies, self.friction));
            let gaps = self.joints.iter().map(|joint| joint.correct(bodies));
            if gaps.fold(0.0, f32::max) < widest * widest {
                break;
            }
        }
        let braking = SETTLING_BRAKE * settling * seconds;
        for body in bodies {
            body.commit(seconds);
            body.velocity -= body.velocity.clamp_length_max(braking);
            body.spin -= body.spin.clamp_length_max(braking / (LEVER * self.size));
        }
    }

    fn watch_for_rest(&mut self, settling: f32) {
        let [shift, angle] = STILL.map(|it| it * (1.0 + LENIENCE * settling));
        self.lain += if self.is_borne && self.tension < SLACK { STEP } else { 0.0 };
        let is_watched = |part: &usize| self.lain < TWITCHING || !self.rig.is_held(*part);
        let is_still = (0..self.bodies.len()).filter(is_watched).all(|part| {
            let (body, then) = (&self.bodies[part], &self.still_at[part]);
            let turn = as_vector(body.place.rotation * then.rotation.conjugate());
            body.place.centre.distance(then.centre) < shift * self.size && turn.length() < angle
        });
        if is_still && self.lain > 0.0 {
            self.still_for += STEP;
        } else {
            self.still_for = 0.0;
            self.still_at.iter_mut().zip(&self.bodies).for_each(|(at, body)| *at = body.place);
        }
        if self.is_at_rest() {
            for (body, before) in self.bodies.iter_mut().zip(&mut self.before) {
                (body.velocity, body.spin, *before) = (Vec3A::ZERO, Vec3A::ZERO, body.place);
            }
        }
    }

    /// Whether it has come to rest, and stays as it is until it is pushed or woken.
    pub fn is_at_rest(&self) -> bool {
        self.still_for >= STILL_SECONDS
    }
}
