//! What the tests share.

use bunraku::anim::graph::{BoundGraph, Graph};
use bunraku::anim::{Clip, ClipBuilder, Interpolation, SkeletonBuilder};
use bunraku::assets::ModelBuilder;
use bunraku::{STEP, prelude::*};
use bunraku_characters::{Character, Characters};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

pub(crate) static FIGURE: LazyLock<Arc<Model>> =
    LazyLock::new(|| Arc::new(bunraku_figure::model().unwrap()));

pub(crate) static FIGURE_GRAPH: LazyLock<Arc<BoundGraph>> = LazyLock::new(|| {
    let graph = Graph::auto(FIGURE.clips().iter().map(Clip::name)).unwrap();
    graph.bind(FIGURE.skeleton(), FIGURE.clips()).unwrap()
});

/// A cube of 2 m around the joint `hand`, which hangs 3 m up under a root in centimetres. In its
/// clip `slide`, of 10 s, the hand moves along +Z at 1 m/s.
pub(crate) static PUPPET: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let mut rig = SkeletonBuilder::new();
    let root = rig.joint("root", None, Transform::IDENTITY.with_scale(Vec3::splat(0.01)));
    let hand = rig.joint("hand", Some(root), Transform::from_xyz(0.0, 300.0, 0.0));
    rig.joint("twin", Some(root), Transform::IDENTITY);
    rig.joint("twin", Some(root), Transform::IDENTITY);
    let rig = rig.build().unwrap();
    let places = vec![Vec3::new(0.0, 300.0, 0.0), Vec3::new(0.0, 300.0, 1000.0)];
    let mut slide = ClipBuilder::new("slide");
    let slide = slide.translation(hand, Interpolation::Linear, vec![0.0, 10.0], places).build(&rig);
    let mut model = ModelBuilder::new("puppet", rig);
    let mesh = model.mesh(MeshData::cuboid(Vec3::splat(200.0)).build().unwrap());
    let material = model.material(Material::default());
    model.rigid_part("cube", hand, mesh, material);
    model.clip(slide.unwrap());
    Arc::new(model.build().unwrap())
});

pub(crate) fn game() -> App {
    let mut app = App::new();
    app.add_module(Characters).unwrap();
    app
}

/// Runs ticks, with a frame after each.
pub(crate) fn run(app: &mut App, ticks: usize) {
    for _ in 0..ticks {
        app.advance(STEP.into()).unwrap();
        app.update_frame().unwrap();
    }
}

pub(crate) fn spawn(app: &mut App, model: &Arc<Model>, graph: &Graph, at: Transform) -> Entity {
    let graph = graph.bind(model.skeleton(), model.clips()).unwrap();
    app.context.world.spawn((at, ModelInstance::new(Arc::clone(model)), Character::new(graph, 0)))
}

/// Where a joint is in its model.
pub(crate) fn joint_place(app: &App, entity: Entity, joint: &str) -> Vec3 {
    let instance = app.context.world.get::<&ModelInstance>(entity).unwrap();
    let joint = instance.model().skeleton().find(joint).unwrap();
    instance.joint_transform(joint).unwrap().translation.into()
}

/// A model from the asset packs, or `None` after noting that `test` is skipped.
pub(crate) fn pack_model(test: &str, file: &str) -> Option<Model> {
    let Some(folder) = std::env::var_os("BUNRAKU_ASSETS") else {
        let note = format!("skipped (needs asset pack): {test}\n");
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
        return None;
    };
    Some(Model::load(PathBuf::from(folder).join(file)).unwrap())
}
