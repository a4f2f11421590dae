//! Scenes in which the setting `fault.kind` plants a fault.

use bunraku::{
    anim::{Influences, Pose},
    assets::ModelBuilder,
    graph::FrameGraph,
    prelude::*,
    render::{FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};
use std::{hint::black_box, sync::Arc, time::Duration};

#[derive(Default)]
struct Fault(String);

impl Section for Fault {
    const NAME: &str = "fault";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![Field::text("kind", &mut self.0)]
    }
}

fn fault(game: &Context) -> &str {
    &game.settings.get::<Fault>().0
}

/// A built-in scene, or else a ball.
pub(crate) fn scene(name: &str) -> Scene {
    let built_in = bunraku_showcase::scenes().into_iter().find(|scene| scene.name() == name);
    Scene::new(name, "", move |app| {
        match &built_in {
            Some(scene) => *app = scene.app(0)?,
            None => _ = app.on_start(spawn_ball),
        }
        let mut last_poses = Vec::new();
        app.add_settings::<Fault>()?
            .add_render_feature::<Misuse>()
            .add_system(Stage::Gameplay, System::exclusive("spoil the game", spoil_game))
            .add_system(
                Stage::Pose,
                System::new("spoil poses", move |game| spoil_poses(game, &mut last_poses)),
            )
            .on_start(spoil_models);
        Ok(())
    })
}

fn spawn_ball(game: &mut Context) -> Result<()> {
    let ball = Model::from_mesh("ball", MeshData::sphere(0.5).build()?, Material::default());
    let place = Transform::from_xyz(game.random.between(-0.1..0.1), 1.2, 0.0);
    game.world.spawn((place, ModelInstance::new(ball)));
    Ok(())
}

fn spoil_game(game: &mut Context) -> Result<()> {
    match fault(game) {
        "panic" => panic!("planted <panic> & \"more\" \u{1b}[0m"),
        "abort" => std::process::abort(),
        "exit" => std::process::exit(0),
        "overflow" => _ = recurse(0),
        "hang" => loop {
            std::thread::sleep(Duration::from_secs(1));
        },
        "error" => return Err(Error::other("planted error")),
        "extra random number" => _ = game.random.bits(),
        _ => {}
    }
    Ok(())
}

fn recurse(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { 0 } else { black_box([recurse(depth + 1); 64])[0] }
}

/// Only the last figure is spoiled, and the simulation is left alone.
fn spoil_models(game: &mut Context) -> Result<()> {
    let mut figures = game.world.query::<(&mut ModelInstance, &ClipPlayer)>();
    let Some((figure, _)) = figures.iter().last() else { return Ok(()) };
    match fault(game) {
        "missing shadow" => figure.set_casts_shadows(false),
        "rebuilt" => *figure = ModelInstance::new(rebuilt(figure.model(), 0)?),
        "dropped influence" => *figure = ModelInstance::new(rebuilt(figure.model(), 1)?),
        _ => {}
    }
    Ok(())
}

/// The model without the lightest `dropped` influences of each vertex that can spare them.
fn rebuilt(model: &Arc<Model>, dropped: usize) -> Result<Model> {
    let mesh = &model.meshes()[0];
    let (whole, mut kept) = (mesh.influences().unwrap(), Influences::new());
    for list in (0..whole.vertex_count()).map(|vertex| whole.vertex(vertex)) {
        let heaviest = &list[..(list.len() - dropped).max(1)];
        kept.push_vertex(heaviest.iter().map(|it| (it.slot, it.fraction())));
    }
    let mut data = MeshData::new(mesh.positions().into(), mesh.triangles().into());
    (data.normals, data.colors) = (mesh.normals().into(), mesh.colors().into());
    data.influences = Some(kept);

    let mut builder = ModelBuilder::new("rebuilt", model.skeleton().clone());
    let slots = model.skin().slots().iter().map(|slot| (slot.joint, slot.inverse_bind));
    let skin = builder.skin(&slots.collect::<Vec<_>>());
    let (mesh, material) =
        (builder.mesh(data.build()?), builder.material(model.materials()[0].clone()));
    builder.skinned_part("rebuilt", 0, skin, mesh, material);
    builder.skinning_method(model.skinning_method());
    for clip in model.clips() {
        builder.clip(clip.clone());
    }
    Ok(builder.build()?)
}

fn spoil_poses(game: &Context, last_poses: &mut Vec<Pose>) {
    let mut figures = game.world.query::<(&mut ModelInstance, &ClipPlayer)>();
    let Some((figure, _)) = figures.iter().last() else { return };
    match fault(game) {
        "lag" => {
            last_poses.push(figure.pose().clone());
            figure.pose_mut().clone_from(&last_poses[last_poses.len().saturating_sub(2)]);
        }
        "missing hand" => {
            let hand = figure.model().skeleton().find("hand.r").unwrap();
            let shrunk = figure.pose().joint(hand).with_scale(Vec3::splat(0.01));
            figure.pose_mut().set_joint(hand, shrunk);
        }
        _ => {}
    }
}

struct Misuse;

impl RenderFeature for Misuse {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        assert!(setup.device.is_validating());
        Ok(Self)
    }

    fn add_passes(
        &mut self,
        _: RenderPoint,
        graph: &mut FrameGraph,
        _: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        match fault(game) {
            "validation" => graph.device().report_validation_message("planted hazard"),
            "leak" => std::mem::forget(graph.device().buffer("leaked", 16).unwrap()),
            _ => {}
        }
        Ok(())
    }
}
