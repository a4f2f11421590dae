//! A game of agents that is checked after each step.

use crate::plot::plot;
use bunraku::anim::controller::Controller;
use bunraku::{STEP, prelude::*};
use bunraku_navigation::{Agent, Avoided, NavMesh, Navigation};

pub(crate) const SPEED: f32 = 2.0;

pub(crate) struct Walkers {
    pub(crate) app: App,
    pub(crate) agents: Vec<Entity>,
    pub(crate) has_controllers: bool,
    mesh: NavMesh,
    trails: Vec<Vec<Vec3>>,
}

impl Walkers {
    pub(crate) fn on(mesh: &NavMesh) -> Self {
        let mut app = App::new();
        // As `bunraku-characters` does, with nothing to collide with.
        let step = |game: &Context| {
            for (body, place) in &mut game.world.query::<(&mut Controller, &mut Transform)>() {
                body.step(STEP, &*game.ground, &*game.obstacles);
                place.translation = body.position();
            }
        };
        app.add_system(Stage::Move, System::new("move controllers", step));
        app.add_module(Navigation).unwrap().context.world.spawn((mesh.clone(),));
        let (agents, trails) = Default::default();
        Self { app, agents, has_controllers: false, mesh: mesh.clone(), trails }
    }

    pub(crate) fn send(&mut self, from: Vec3, to: Vec3) -> Entity {
        let mut agent = Agent::new(SPEED);
        agent.go_to(to);
        let world = &mut self.app.context.world;
        let entity = world.spawn((Transform::from_translation(from), agent));
        if self.has_controllers {
            world.insert_one(entity, Controller::new(from)).unwrap();
        }
        self.agents.push(entity);
        self.trails.push(Vec::new());
        entity
    }

    pub(crate) fn position(&self, entity: Entity) -> Vec3 {
        self.app.context.world.get::<&Transform>(entity).unwrap().translation
    }

    pub(crate) fn agent(&mut self, entity: Entity) -> &mut Agent {
        self.app.context.world.query_one_mut::<&mut Agent>(entity).unwrap()
    }

    /// No agent may overlap another or an `Avoided`, leave the mesh, or jump.
    pub(crate) fn step(&mut self) {
        let before: Vec<_> = self.agents.iter().map(|it| self.position(*it)).collect();
        self.app.advance(1.0 / 60.0).unwrap();
        let mut places: Vec<_> = self.agents.iter().map(|it| self.position(*it)).collect();
        let mut others = self.app.context.world.query::<&Transform>().with::<&Avoided>();
        places.extend(others.iter().map(|it| it.translation));
        let slack = if self.has_controllers { 0.15 } else { 2e-3 };
        for (index, (trail, before)) in self.trails.iter_mut().zip(before).enumerate() {
            let place = places[index];
            trail.push(place);
            assert!(
                (place - before).with_y(0.0).length() < SPEED * STEP * 1.05,
                "{before} {place}"
            );
            let off = self.mesh.nearest(place).unwrap() - place;
            assert!(
                off.with_y(0.0).length() < slack && off.y.abs() < 0.2,
                "{place} is off by {off}"
            );
            let nearest =
                places[index + 1..].iter().map(|it| it.distance(place)).fold(9.0, f32::min);
            assert!(nearest > 0.6 - slack / 4.0, "{nearest} apart at {place}");
        }
    }

    /// The seconds until all have arrived and rest, which must be under `limit`.
    pub(crate) fn finish(&mut self, name: &str, limit: f32) -> f32 {
        let is_done = |it: &Agent| it.has_arrived() && it.velocity().length() < 0.01;
        let steps = (1..(limit / STEP) as u32).find(|_| {
            self.step();
            self.app.context.world.query::<&Agent>().iter().all(is_done)
        });
        plot(name, &self.mesh, &self.trails);
        let seconds =
            steps.unwrap_or_else(|| panic!("{name}: stuck after {limit} s")) as f32 * STEP;
        println!("{name}: {seconds:.1} s");
        seconds
    }

    /// The farthest that any is from its goal.
    pub(crate) fn worst_miss(&self) -> f32 {
        let mut agents = self.app.context.world.query::<(&Agent, &Transform)>();
        agents
            .iter()
            .map(|(it, place)| it.goal().unwrap().distance(place.translation))
            .fold(0.0, f32::max)
    }
}
