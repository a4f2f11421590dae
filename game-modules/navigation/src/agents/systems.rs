//! Runs the agents' step.

use super::allowed::Allowed;
use super::avoidance;
use super::manners::{FIXED, RETURNING, STANDING};
use super::neighbours::{Body, Neighbour, Neighbours};
use super::route::Place;
use super::{Agent, Avoided, STEP};
use crate::NavMesh;
use bunraku::anim::controller::Controller;
use bunraku::ecs::Without;
use bunraku::math::{DVec2, Vec3Swizzles};
use bunraku::prelude::*;
use std::cell::RefCell;

/// In metres: how tall a body counts where no mesh says.
const HEIGHT: f32 = 1.8;
/// For an agent with no controller: metres a second squared, radians a second, and the share of
/// a stair that it climbs in one step.
const ACCELERATION: f64 = 16.0;
const TURN_SPEED: f32 = 9.0;
const CLIMB_SHARE: f32 = 0.35;

thread_local! {
    static SCRATCH: RefCell<(Vec<Neighbour>, Allowed)> = RefCell::default();
}

type Free<Q> = Without<Q, &'static Parent>;
type Placed<'a> = (Entity, &'a mut Agent, &'a Transform, Option<&'a mut Controller>);

pub(crate) fn steer_system() -> System {
    let (mut neighbours, mut meshes) = (Neighbours::default(), Vec::new());
    let steer = move |game: &Context| {
        list_meshes(game, &mut meshes);
        game.for_each_in_parallel::<Free<Placed<'_>>>(|(_, agent, transform, controller)| {
            let mut place = agent.place(&meshes, transform, controller.as_deref());
            place.spot = place.mesh.and_then(|mesh| mesh.locate(place.position));
            agent.spot = place.spot;
            agent.route.update(place, agent.radius, agent.stop_distance);
        });
        gather(game, &meshes, &mut neighbours);
        game.for_each_in_parallel::<Free<Placed<'_>>>(|(entity, agent, transform, controller)| {
            let place = agent.place(&meshes, transform, controller.as_deref());
            let Some(me) = neighbours.body(entity) else { return };
            SCRATCH.with_borrow_mut(|(near, allowed)| {
                neighbours.around(me, near);
                if !agent.route.waypoints.is_empty() && neighbours.is_goal_taken(me, near) {
                    agent.route.settle(place.position);
                }
                agent.choose_velocity(me, place, near, allowed, controller.is_none());
            });
            if let Some(controller) = controller.filter(|_| !agent.only_steers) {
                controller.steer(agent.velocity());
            }
        });
    };
    let system = System::new("steer agents", steer).reads::<NavMesh>().reads::<Parent>();
    system.reads::<Transform>().writes::<Agent>().writes::<Avoided>().writes::<Controller>()
}

pub(crate) fn move_system() -> System {
    type Moved<'a> = Without<Free<(&'a Agent, &'a mut Transform)>, &'a Controller>;
    let mut meshes = Vec::new();
    let walk = move |game: &Context| {
        list_meshes(game, &mut meshes);
        game.for_each_in_parallel::<Moved<'_>>(|(agent, transform)| {
            if !agent.only_steers {
                agent.walk(game, agent.mesh_among(&meshes), transform);
            }
        });
    };
    let system = System::new("move agents", walk).reads::<NavMesh>().reads::<Parent>();
    system.reads::<Agent>().writes::<Transform>()
}

/// From the narrowest agent's to the widest's.
fn list_meshes(game: &Context, meshes: &mut Vec<NavMesh>) {
    meshes.clear();
    meshes.extend(game.world.query::<&NavMesh>().iter().cloned());
    meshes.sort_by(|a, b| a.radius.total_cmp(&b.radius).then(a.fingerprint.cmp(&b.fingerprint)));
}

fn gather(game: &Context, meshes: &[NavMesh], neighbours: &mut Neighbours) {
    neighbours.bodies.clear();
    for (entity, agent, transform, controller) in &mut game.world.query::<Free<Placed<'_>>>() {
        let place = agent.place(meshes, transform, controller.as_deref());
        let velocity = controller.map_or(agent.velocity, |it| it.velocity().xz().as_dvec2());
        neighbours.bodies.push(agent.body(entity, place, velocity));
    }
    type Other<'a> = Without<Free<(Entity, &'a mut Avoided, &'a Transform)>, &'a Agent>;
    for (entity, avoided, transform) in &mut game.world.query::<Other<'_>>() {
        let position = transform.translation;
        let velocity = avoided.observe(position).xz().as_dvec2();
        neighbours.bodies.push(standing(entity, position, avoided.radius, HEIGHT, velocity));
    }
    neighbours.index();
}

fn standing(entity: Entity, position: Vec3, radius: f32, height: f32, velocity: DVec2) -> Body {
    Body {
        entity,
        at: position.xz().as_dvec2(),
        span: [position.y, position.y + height * 0.9],
        radius: radius.into(),
        velocity,
        progress: None,
        goal: None,
        heading: DVec2::ZERO,
        rank: FIXED,
        is_pressing: false,
        is_squeezing: false,
    }
}

impl Agent {
    fn mesh_among<'a>(&self, meshes: &'a [NavMesh]) -> Option<&'a NavMesh> {
        meshes.iter().find(|mesh| mesh.radius >= self.radius).or(meshes.last())
    }

    fn place<'a>(
        &self,
        meshes: &'a [NavMesh],
        transform: &Transform,
        controller: Option<&Controller>,
    ) -> Place<'a> {
        let position = controller.map_or(transform.translation, Controller::position);
        Place { position, mesh: self.mesh_among(meshes), spot: self.spot }
    }

    fn body(&self, entity: Entity, place: Place<'_>, velocity: DVec2) -> Body {
        let height = place.mesh.map_or(HEIGHT, |mesh| mesh.height);
        let mut body = standing(entity, place.position, self.radius, height, velocity);
        let remaining = self.route.remaining(place, self.stop_distance);
        body.progress = Some(self.progress());
        body.goal = self.goal().map(|goal| goal.xz().as_dvec2());
        body.heading = self.route.wish(place, self.speed.into(), remaining).0.normalize_or_zero();
        body.rank = match (body.takes_part(), self.has_arrived()) {
            (true, false) => remaining,
            (true, true) => RETURNING + remaining,
            (false, _) => STANDING,
        };
        self.manners.show(&mut body);
        body
    }

    fn choose_velocity(
        &mut self,
        me: &Body,
        place: Place<'_>,
        near: &[Neighbour],
        allowed: &mut Allowed,
        needs_inertia: bool,
    ) {
        let speed = f64::from(self.speed);
        let alone = self.route.wish(place, speed, self.route.remaining(place, self.stop_distance));
        let mut wish = self.manners.adjust(me, place, near, alone, speed);
        let is_resting = wish == DVec2::ZERO;
        if needs_inertia {
            wish = self.velocity.move_towards(wish, ACCELERATION.max(4.0 * speed) * STEP);
        }
        let fastest = speed.max(wish.length());
        allowed.reset(fastest, wish);
        if let (Some(mesh), Some(spot)) = (place.mesh, place.spot) {
            mesh.walls_near(spot, fastest * STEP, |away, gap| allowed.require(away, -gap / STEP));
        }
        avoidance::keep_apart(allowed, near);
        avoidance::part(allowed, near, speed);
        if !is_resting {
            avoidance::look_ahead(allowed, me, near, self.manners.horizon());
        }
        self.velocity =
            Some(allowed.nearest_to(wish)).filter(|it| it.is_finite()).unwrap_or_default();
    }

    fn walk(&self, game: &Context, mesh: Option<&NavMesh>, transform: &mut Transform) {
        let (from, travel) = (transform.translation, self.velocity * STEP);
        let to = match (mesh, self.spot) {
            (Some(mesh), Some(spot)) => mesh.position(mesh.slide(spot, travel)),
            (Some(_), None) => return,
            (None, _) => {
                let to = from + self.velocity() * bunraku::STEP;
                to.with_y(game.ground.below(to).map_or(to.y, |surface| surface.height))
            }
        };
        // Going to the mesh and back rounds, which must not make one who stands creep.
        if travel != DVec2::ZERO || from.xz().distance(to.xz()) > 1e-3 {
            transform.translation = to.with_y(from.y);
        }
        let rise = to.y - from.y;
        transform.translation.y += if rise.abs() > 1e-3 { rise * CLIMB_SHARE } else { rise };
        if self.velocity.length() > 0.1 * f64::from(self.speed) {
            transform.rotation = turned(transform.rotation, self.velocity());
        }
    }
}

/// One step's turn towards a direction.
fn turned(rotation: Quat, towards: Vec3) -> Quat {
    let yaw_of = |direction: Vec3| libm::atan2f(direction.x, direction.z);
    let yaw = yaw_of(rotation * Vec3::Z);
    let most = TURN_SPEED * bunraku::STEP;
    let turn = libm::remainderf(yaw_of(towards) - yaw, std::f32::consts::TAU).clamp(-most, most);
    let (sine, cosine) = libm::sincosf((yaw + turn) / 2.0);
    Quat::from_xyzw(0.0, sine, 0.0, cosine)
}
