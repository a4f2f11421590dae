//! Draws a soft blot on the ground under each ball that stands for a limb or a prop.

use super::{in_scene, view::View};
use crate::{ContactShadow, LandscapeSettings, settings::within, shaders};
use bunraku::{
    anim::humanoid::{Bone, Humanoid, Side},
    gpu::{Blend, Device, RasterPipeline},
    graph::FrameGraph,
    math::DVec3,
    prelude::*,
    render::FrameTargets,
};
use bytemuck::{Pod, Zeroable};
use std::sync::{Arc, Weak};

/// The metres from the camera at which they have faded out.
const REACH: f32 = 40.0;
/// The metres by which a blot's radius grows for each that its ball rises.
const SPREAD: f32 = 0.6;
/// The height, in radii, from which a ball casts none.
const CEILING: f32 = 4.0;
/// The radii of the blots under a person's bones, in lengths of the thigh.
const TRUNK: [(Bone, f32); 3] = [(Bone::Hips, 1.3), (Bone::Chest, 1.3), (Bone::Head, 0.8)];
const LIMBS: [(OnSide, f32); 4] =
    [(Bone::Foot, 0.62), (Bone::Toes, 0.45), (Bone::LowerLeg, 0.55), (Bone::Hand, 0.4)];

type OnSide = fn(Side) -> Bone;

/// `Blot` of `contact.vert`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Blot {
    center: Vec3,
    radius: f32,
    normal: Vec3,
    darkness: f32,
}

impl Blot {
    fn under(ball: DVec3, radius: f32, darkness: f32, view: &View<'_>) -> Option<Self> {
        let ground = view.game.ground.below(ball.as_vec3())?;
        let height = (ball.y as f32 - ground.height).max(0.0);
        let clearance = 1.0 - height / (CEILING * radius);
        (radius > 0.0 && clearance > 0.0).then(|| Self {
            center: view.relative(ball.with_y(ground.height.into())),
            radius: radius + SPREAD * height,
            normal: ground.normal,
            darkness: darkness * clearance * clearance,
        })
    }
}

/// The joints of a humanoid that cast blots, with their radii in metres at a scale of 1.
struct Limbs(Vec<(usize, f32)>);

impl Limbs {
    fn of(model: &Arc<Model>) -> Self {
        let (humanoid, rest) =
            (Humanoid::detect(model.skeleton()), ModelInstance::new(model.clone()));
        let place = |bone| Some(rest.joint_transform(humanoid.joint(bone)?)?.translation);
        let (Some(hip), Some(knee)) =
            (place(Bone::UpperLeg(Side::Left)), place(Bone::LowerLeg(Side::Left)))
        else {
            return Self(Vec::new());
        };
        let limbs =
            LIMBS.iter().flat_map(|(bone, size)| Side::BOTH.map(|side| (bone(side), *size)));
        let sized =
            |(bone, size): (Bone, f32)| Some((humanoid.joint(bone)?, size * hip.distance(knee)));
        Self(TRUNK.into_iter().chain(limbs).filter_map(sized).collect())
    }
}

pub(super) struct ContactPass {
    pipeline: RasterPipeline,
    known: Vec<(Weak<Model>, Limbs)>,
    blots: Vec<Blot>,
}

impl ContactPass {
    pub(super) fn new(device: &Device) -> Result<Self> {
        let desc =
            in_scene(shaders::CONTACT_VERT, shaders::CONTACT_FRAG, Blend::Premultiplied, false);
        let pipeline = device.raster_pipeline("contact shadows", &desc)?;
        Ok(Self { pipeline, known: Vec::new(), blots: Vec::new() })
    }

    pub(super) fn draw(
        &mut self,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        view: &View<'_>,
    ) {
        self.gather(view);
        if self.blots.is_empty() {
            return;
        }
        let blots = graph.upload("contact blots", &self.blots);
        let pass = graph.raster("contact shadows").read("blots", blots);
        pass.color(&mut targets.color).depth_read_only(targets.depth).commands(|commands| {
            commands.pipeline(&self.pipeline);
            commands.draw(0..6 * self.blots.len() as u32, 0..1);
        });
    }

    fn gather(&mut self, view: &View<'_>) {
        self.blots.clear();
        self.known.retain(|(model, _)| model.strong_count() > 0);
        let darkest = view.game.settings.get::<LandscapeSettings>().contact_shadows;
        let mut casters =
            view.game.world.query::<(&ContactShadow, &GlobalTransform, Option<&ModelInstance>)>();
        for (shadow, place, instance) in &mut casters {
            let nearness = 4.0 * (1.0 - view.relative(place.position()).length() / REACH);
            let darkness = within(darkest * shadow.strength, 0.0, 1.0) * within(nearness, 0.0, 1.0);
            if darkness == 0.0 {
                continue;
            }
            let limbs = instance.map_or(&[][..], |it| limbs_of(&mut self.known, it.model()));
            if limbs.is_empty() {
                self.blots.extend(Blot::under(place.position(), shadow.radius, darkness, view));
            }
            let (to_world, scale) = (place.affine(), place.affine().y_axis.length() as f32);
            self.blots.extend(limbs.iter().filter_map(|(joint, radius)| {
                let ball = Vec3::from(instance?.joint_transform(*joint)?.translation).as_dvec3();
                Blot::under(to_world.transform_point3(ball), radius * scale, darkness, view)
            }));
        }
    }
}

fn limbs_of<'a>(
    known: &'a mut Vec<(Weak<Model>, Limbs)>,
    model: &Arc<Model>,
) -> &'a [(usize, f32)] {
    let found = known.iter().position(|(it, _)| it.as_ptr() == Arc::as_ptr(model));
    let index = found.unwrap_or_else(|| {
        known.push((Arc::downgrade(model), Limbs::of(model)));
        known.len() - 1
    });
    &known[index].1.0
}
