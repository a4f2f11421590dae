//! A dark world on a validating device, whose pictures show radiance unchanged.

use super::{pictures, volumes};
use crate::{
    Fire, FireSettings, burning,
    passes::{FirePasses, plan::Plan},
};
use bunraku::{
    Headless,
    ecs::World,
    gpu::{Device, DeviceOptions},
    graph::FrameGraph,
    prelude::*,
    render::{FrameTargets, Projection, RenderFeature, RenderPoint, RenderSetup},
};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(super) const SIDE: u32 = 64;
const DARK: &str = "sky.kind=uniform sky.color=0,0,0 sun.intensity=0 shadows.cascades=0 \
    post.tone_curve=linear post.bloom=0 post.anti_aliasing=false post.exposure=0 \
    fire.smoke=0 fire.haze=0 fire.embers=0 fire.parcels=1000";

/// Changes each frame's plan, to stage what no fire gives.
pub(super) struct Staged(pub(super) fn(&mut Plan));

/// Metres a second.
pub(super) struct Velocity(pub(super) Vec3);

struct StagedPasses(FirePasses);

impl RenderFeature for StagedPasses {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        FirePasses::new(setup).map(Self)
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        self.0.add_passes(point, graph, targets, game)?;
        if let (RenderPoint::Begin, Ok(staged)) = (point, game.single::<Staged>()) {
            staged.0(&mut self.0.plan);
        }
        Ok(())
    }
}

pub(super) struct Studio(pub(super) Headless);

/// Radiance, in rows from the top.
pub(super) struct Picture(pub(super) Vec<Vec3>);

impl Studio {
    pub(super) fn world(&mut self) -> &mut World {
        &mut self.0.app.context.world
    }

    /// Takes `KEY=VALUE` pairs between spaces.
    pub(super) fn set(&mut self, settings: &str) {
        for (key, value) in settings.split_whitespace().map(|it| it.split_once('=').unwrap()) {
            self.0.app.context.settings.set(key, value).unwrap();
        }
    }

    /// Empties the world, and looks along -Z at two metres around `middle`, with no perspective.
    pub(super) fn clear(&mut self, middle: Vec3) {
        self.world().clear();
        let lens = Projection::Orthographic { height: 2.0, far: 20.0 };
        self.world()
            .spawn((Transform::from_translation(middle + Vec3::Z * 5.0), Camera::new(lens)));
    }

    /// Its faces are unseen.
    pub(super) fn burn(&mut self, model: &ModelInstance, place: Transform) -> Entity {
        self.world().spawn((place, Fire::new(model).unwrap().with_light(0.0)))
    }

    pub(super) fn after(&mut self, seconds: f64) -> Picture {
        self.0.app.advance(seconds).unwrap();
        let decode = |byte: u8| match f32::from(byte) / 255.0 {
            dark @ ..0.04045 => dark / 12.92,
            bright => ((bright + 0.055) / 1.055).powf(2.4),
        };
        let image = self.0.capture().unwrap();
        Picture(
            image.pixels().chunks(4).map(|it| [it[0], it[1], it[2]].map(decode).into()).collect(),
        )
    }

    pub(super) fn passes(&mut self) -> Vec<String> {
        self.0.draw().unwrap();
        self.0.finish().unwrap().passes.into_iter().map(|pass| pass.name).collect()
    }
}

impl Picture {
    /// Each pixel with its place, from -1 to 1 with +Y up.
    pub(super) fn places(&self) -> impl Iterator<Item = (Vec2, Vec3)> {
        let place = |index: u32| {
            let pixel = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32);
            ((pixel + 0.5) / SIDE as f32 * 2.0 - 1.0) * Vec2::new(1.0, -1.0)
        };
        (0..).map(place).zip(self.0.iter().copied())
    }

    /// The sum of red over some places.
    pub(super) fn light(&self, holds: impl Fn(Vec2) -> bool) -> f32 {
        self.places().filter(|it| holds(it.0)).map(|it| it.1.x).sum()
    }

    /// The sum of the differences in red, as a share of all its red.
    pub(super) fn difference(&self, other: &Self) -> f32 {
        self.0.iter().zip(&other.0).map(|(a, b)| (a.x - b.x).abs()).sum::<f32>()
            / self.light(|_| true)
    }
}

/// Building pipelines takes most of the time, so all checks share one device.
#[test]
fn pictures_show_what_they_should() {
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let mut app = App::new();
    app.add_settings::<FireSettings>().unwrap().add_render_feature::<StagedPasses>();
    burning::add_systems(&mut app);
    let travel = |game: &Context| {
        for (velocity, transform) in &mut game.world.query::<(&Velocity, &mut Transform)>() {
            transform.translation += velocity.0 * bunraku::STEP;
        }
    };
    app.add_system(Stage::Move, System::new("travel", travel));
    let mut studio = Studio(Headless::new(app, &device, [SIDE; 2]).unwrap());
    let fails = |check: &&fn(&mut Studio)| {
        *studio.0.app.context.settings.get_mut() = FireSettings::default();
        studio.set(DARK);
        studio.clear(Vec3::ZERO);
        catch_unwind(AssertUnwindSafe(|| check(&mut studio))).is_err()
    };
    assert_eq!(volumes::CHECKS.iter().chain(pictures::CHECKS).filter(fails).count(), 0);
    let audit = device.audit();
    drop((studio, device));
    assert_eq!((audit.validation_messages(), audit.live_allocations()), (0, 0));
}
