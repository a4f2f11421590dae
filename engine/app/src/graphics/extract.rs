//! Mirrors the world's entities in the renderer's scene, passing on only what changed.

use crate::{Context, GlobalTransform, ModelInstance, Result};
use bunraku_graph::FrameGraph;
use bunraku_render::{
    InstanceId, MaterialHooks, PlacedLight, PlacedSpot, PointLight, Projection, Scene, SpotLight,
    Viewpoint,
};
use glam::{DAffine3, DVec3, Quat};
use hecs::Entity;

/// Where the picture is taken from while there is no camera.
const DEFAULT_EYE: DVec3 = DVec3::new(0.0, 1.2, 4.0);

/// What the renderer has of one entity.
struct Mirrored {
    id: InstanceId,
    serial: u64,
    pose_version: u64,
    is_seen: bool,
}

#[derive(Default)]
pub(super) struct Extractor {
    /// By entity index.
    mirrored: Vec<Option<Mirrored>>,
    lights: Vec<PlacedLight>,
    spots: Vec<PlacedSpot>,
    /// The last that gave a picture.
    viewpoint: Option<Viewpoint>,
    has_warned: bool,
}

impl Extractor {
    pub(super) fn extract(
        &mut self,
        game: &mut Context,
        graph: &mut FrameGraph,
        scene: &mut Scene,
    ) -> Result<()> {
        if game.assets.prepares_marks() {
            scene.prepare_marks();
        }
        for (model, hooks) in game.assets.take_preparations() {
            scene.prepare(graph, &model, hooks)?;
        }

        type Drawn<'a> =
            (Entity, &'a ModelInstance, Option<&'a GlobalTransform>, Option<&'a MaterialHooks>);
        for (entity, instance, global, hooks) in game.world.query_mut::<Drawn<'_>>() {
            let is_finite = instance.resolved().is_finite
                && global.is_none_or(|global| global.world.is_finite())
                && hooks.is_none_or(|it| it.parameters.iter().all(|row| row.is_finite()));
            if !is_finite {
                self.warn_of(entity, "its transform, pose or hooks", "it is not drawn");
                continue;
            }
            let mirrored = self.mirror(entity, instance, hooks, graph, scene)?;
            scene.set_transform(
                mirrored.id,
                global.map_or(&DAffine3::IDENTITY, |global| &global.world),
            );
            scene.set_appearance(mirrored.id, &instance.appearance(hooks));
            let resolved = instance.resolved();
            if std::mem::replace(&mut mirrored.pose_version, resolved.version) != resolved.version {
                scene.set_pose(
                    mirrored.id,
                    &resolved.palette,
                    resolved.pose.morph_weights(),
                    resolved.bounds,
                );
            }
            mirrored.is_seen = true;
        }
        for slot in &mut self.mirrored {
            if let Some(gone) = slot.take_if(|mirrored| !std::mem::take(&mut mirrored.is_seen)) {
                scene.remove(gone.id);
            }
        }

        let lights = game.world.query_mut::<(&PointLight, &GlobalTransform)>().into_iter();
        self.lights.clear();
        self.lights.extend(lights.map(|(light, global)| (*light, global.position())));
        let spots = game.world.query_mut::<(&SpotLight, &GlobalTransform)>().into_iter();
        self.spots.clear();
        self.spots.extend(spots.map(|(light, at)| (*light, at.position(), at.rotation())));
        super::model_lights::add(&mut game.world, &mut self.lights, &mut self.spots);

        match (game.viewpoint(), game.camera()) {
            (None, Some(camera)) => self.warn_of(camera, "its camera", "the view stands still"),
            (viewpoint, _) => self.viewpoint = viewpoint,
        }
        Ok(())
    }

    /// One warning leads to the cause, and more would fill the log in every frame.
    fn warn_of(&mut self, entity: Entity, place: &str, outcome: &str) {
        if !std::mem::replace(&mut self.has_warned, true) {
            log::warn!(
                "{entity:?} has a number in {place} that is of no use, such as NaN, so {outcome}"
            );
        }
    }

    pub(super) fn viewpoint(&self) -> Viewpoint {
        let default = || Viewpoint::new(DEFAULT_EYE, Quat::IDENTITY, Projection::default());
        self.viewpoint.unwrap_or_else(default)
    }

    pub(super) fn lights(&self) -> &[PlacedLight] {
        &self.lights
    }

    pub(super) fn spots(&self) -> &[PlacedSpot] {
        &self.spots
    }

    pub(super) fn instance_of(&self, entity: Entity) -> Option<InstanceId> {
        Some(self.mirrored.get(entity.id() as usize)?.as_ref()?.id)
    }

    fn mirror(
        &mut self,
        entity: Entity,
        instance: &ModelInstance,
        hooks: Option<&MaterialHooks>,
        graph: &mut FrameGraph,
        scene: &mut Scene,
    ) -> Result<&mut Mirrored> {
        let index = entity.id() as usize;
        if index >= self.mirrored.len() {
            self.mirrored.resize_with(index + 1, || None);
        }
        let slot = &mut self.mirrored[index];
        if let Some(replaced) = slot.take_if(|mirrored| mirrored.serial != instance.serial) {
            scene.remove(replaced.id);
        }
        Ok(match slot {
            Some(mirrored) => mirrored,
            None => {
                scene.prepare(graph, instance.model(), hooks.map(|hooks| hooks.shaders))?;
                let id = scene.add(graph, instance.model())?;
                slot.insert(Mirrored {
                    id,
                    serial: instance.serial,
                    pose_version: 0,
                    is_seen: false,
                })
            }
        })
    }
}
