//! What the tests share.

use bunraku::anim::graph::BoundGraph;
use bunraku::{STEP, prelude::*};
use bunraku_characters::{Character, Controller};
use bunraku_combat::{Attack, Combat, Fighter, Foe};
use std::sync::{Arc, LazyLock};

pub(crate) struct Cast {
    pub(crate) model: Arc<Model>,
    pub(crate) graph: Arc<BoundGraph>,
    pub(crate) foe: Foe,
}

pub(crate) static SAMURAI: LazyLock<Cast> =
    LazyLock::new(|| Cast::new(bunraku_figure::samurai().unwrap()));

impl Cast {
    pub(crate) fn new(model: Model) -> Self {
        let graph = bunraku_figure::samurai_graph(model.skeleton());
        let (graph, model) =
            (graph.bind(model.skeleton(), model.clips()).unwrap(), Arc::new(model));
        let foe = Foe::new(&model).unwrap().severable(Material::colored(Vec3::X)).unwrap();
        Self { model, graph, foe }
    }

    fn body(&self) -> (ModelInstance, Character) {
        (ModelInstance::new(Arc::clone(&self.model)), Character::new(Arc::clone(&self.graph), 0))
    }

    pub(crate) fn hero(&self, game: &mut Context, place: Vec3, yaw: f32) -> Entity {
        let (mut controller, (body, character)) = (Controller::new(place), self.body());
        controller.set_yaw(yaw);
        let place = Transform::from_translation(place);
        game.world.spawn((place, body, character, controller, Fighter::new(attacks())))
    }

    pub(crate) fn foe(&self, game: &mut Context, place: Vec3) -> Entity {
        let (body, character) = self.body();
        game.world.spawn((Transform::from_translation(place), body, character, self.foe.clone()))
    }
}

pub(crate) fn attacks() -> [Attack; 3] {
    [Attack::kick(), Attack::slash(), Attack::slide_cut()]
}

pub(crate) fn game() -> App {
    let mut app = App::new();
    app.add_module(Combat).unwrap();
    app
}

pub(crate) fn run(app: &mut App, ticks: usize) {
    app.advance(f64::from(STEP) * ticks as f64).unwrap();
    app.update_frame().unwrap();
}

pub(crate) fn get<T: bunraku::ecs::Component>(app: &mut App, entity: Entity) -> &mut T {
    app.context.world.query_one_mut::<&mut T>(entity).unwrap()
}

pub(crate) fn has<T: bunraku::ecs::Component>(app: &App, entity: Entity) -> bool {
    app.context.world.satisfies::<&T>(entity)
}

pub(crate) fn ahead(yaw: f32) -> Vec3 {
    Quat::from_rotation_y(yaw) * Vec3::Z
}

pub(crate) fn hills(x: f32, z: f32) -> f32 {
    0.5 * (0.4 * x).sin() + 0.4 * (0.5 * z + 1.0).sin()
}

/// A model from the asset packs with the samurai's clips, or `None` after noting the skip.
pub(crate) fn borrower(test: &str, file: &str) -> Option<Cast> {
    let Some(folder) = std::env::var_os("BUNRAKU_ASSETS") else {
        let note = format!("skipped (needs asset pack): {test}\n");
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
        return None;
    };
    let model = Model::load(std::path::Path::new(&folder).join(file)).unwrap();
    Some(Cast::new(model.with_clips_from(&SAMURAI.model).unwrap()))
}
