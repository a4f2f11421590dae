//! One landscape on a validating device, whose depth and radiance are read back. The tests take
//! turns with it, since building its pipelines is most of their time.

use bunraku::{
    FrameStats, Headless, Setting,
    assets::Image,
    gpu::{Device, DeviceOptions},
    graph::{FrameGraph, Readback},
    math::{DVec3, vec3},
    prelude::*,
    render::{FrameTargets, Projection, RenderFeature, RenderPoint, RenderSetup},
};
use bunraku_landscape::{Landscape, Terrain};
use half::f16;
use std::sync::{LazyLock, Mutex, PoisonError};

/// The picture's, in pixels. It is odd, so that the middle of one pixel lies on the camera's axis.
pub(crate) const SIDE: usize = 97;
/// The view depth at which an orthographic camera's depth is 0.
const FAR: f32 = 64.0;
const BARE: &str = "landscape.quality=low leaves.litter=0 leaves.grass=0 leaves.drift=0 \
    mist.density=0 night.clouds=0 night.stars=0 shadows.cascades=0 shadows.size=256 post.bloom=0 \
    post.anti_aliasing=false grade.vignette=0 grade.grain=0 grade.shadows=0,0,0 \
    grade.highlights=1,1,1";

static RIG: LazyLock<Mutex<Rig>> = LazyLock::new(|| Mutex::new(Rig::new()));
static IMAGES: Mutex<[Vec<u8>; 2]> = Mutex::new([Vec::new(), Vec::new()]);

pub(crate) fn landscape(settings: &str) -> App {
    let mut app = App::new();
    app.add_module(Landscape).unwrap();
    set(&mut app, settings);
    app
}

/// Takes `KEY=VALUE` pairs between spaces.
pub(crate) fn set(app: &mut App, settings: &str) {
    for (key, value) in settings.split_whitespace().map(|it| it.split_once('=').unwrap()) {
        app.context.settings.set(key, value).unwrap();
    }
}

pub(crate) struct Rig {
    pub(crate) headless: Headless,
    camera: Entity,
    defaults: Vec<Setting>,
    spawned: Vec<Entity>,
    place: Transform,
    lens: Projection,
}

impl Rig {
    fn new() -> Self {
        let mut app = landscape(BARE);
        app.add_render_feature::<Reader>();
        let (place, lens) = (Transform::IDENTITY, Projection::default());
        let camera = app.context.world.spawn((place, Camera::new(lens)));
        let defaults = app.context.settings.list();
        let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
        let headless = Headless::new(app, &device, [SIDE as u32; 2]).unwrap();
        Self { headless, camera, defaults, spawned: Vec::new(), place, lens }
    }

    /// Starts from bare terrain under an empty sky, and fails on any validation message.
    pub(crate) fn with(settings: &str, test: impl FnOnce(&mut Self)) {
        let rig = &mut *RIG.lock().unwrap_or_else(PoisonError::into_inner);
        let game = &mut rig.headless.app.context;
        rig.defaults.iter().for_each(|it| game.settings.set(&it.key, &it.value).unwrap());
        rig.spawned.drain(..).for_each(|entity| game.world.despawn(entity).unwrap());
        rig.set(settings);
        test(rig);
        assert_eq!(rig.headless.device().validation_messages(), 0);
    }

    pub(crate) fn set(&mut self, settings: &str) {
        set(&mut self.headless.app, settings);
    }

    pub(crate) fn terrain(&self) -> Terrain {
        Terrain::of(&self.headless.app.context).unwrap()
    }

    pub(crate) fn spawn(&mut self, components: impl bunraku::ecs::DynamicBundle) -> Entity {
        let entity = self.headless.app.context.world.spawn(components);
        self.spawned.push(entity);
        entity
    }

    pub(crate) fn look(&mut self, eye: Vec3, toward: Vec3, field_of_view: f32) {
        let rotation = Transform::IDENTITY.looking_at(toward, Vec3::Y).rotation;
        self.place(eye, rotation, Projection::Perspective { field_of_view, near: 0.1 });
    }

    /// Looks straight down from `above` the terrain, with pixels `pixel` metres apart.
    pub(crate) fn look_down(&mut self, x: f32, z: f32, above: f32, pixel: f32) {
        let eye = vec3(x, self.terrain().height(x, z).round() + above, z);
        // A third of a turn about a diagonal has no rounding: +X is up the picture, and +Z right.
        let rotation = Quat::from_xyzw(-0.5, -0.5, -0.5, 0.5);
        self.place(
            eye,
            rotation,
            Projection::Orthographic { height: pixel * SIDE as f32, far: FAR },
        );
    }

    fn place(&mut self, eye: Vec3, rotation: Quat, lens: Projection) {
        (self.place, self.lens) = (Transform::from_translation(eye).with_rotation(rotation), lens);
        let world = &mut self.headless.app.context.world;
        world.insert(self.camera, (self.place, Camera::new(lens))).unwrap();
    }

    pub(crate) fn shoot(&mut self) -> Shot {
        let picture = self.headless.capture().unwrap();
        let stats = self.headless.finish().unwrap();
        let [depths, colors] = std::mem::take(&mut *IMAGES.lock().unwrap());
        let depths = depths.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
        let halves: Vec<_> =
            colors.as_chunks().0.iter().map(|it| f16::from_le_bytes(*it).to_f32()).collect();
        let pixels =
            depths.zip(halves.chunks(4)).enumerate().map(|(index, (depth, color))| Pixel {
                direction: (self.point(index, 0.5) - self.point(index, 1.0)).normalize().as_vec3(),
                point: (depth > 0.0).then(|| self.point(index, depth)),
                radiance: Vec3::from_slice(color),
            });
        Shot { pixels: pixels.collect(), picture, stats }
    }

    fn point(&self, index: usize, depth: f32) -> DVec3 {
        let view_depth = match self.lens {
            Projection::Perspective { near, .. } => f64::from(near) / f64::from(depth),
            _ => f64::from(FAR) * (1.0 - f64::from(depth)),
        };
        let pixel = 2.0 * f64::from(self.lens.half_height_at(view_depth as f32)) / SIDE as f64;
        let [x, y] = [index % SIDE, index / SIDE].map(|it| (it as f64 - (SIDE / 2) as f64) * pixel);
        let seen = self.place.rotation.as_dquat() * DVec3::new(x, -y, -view_depth);
        self.place.translation.as_dvec3() + seen
    }
}

pub(crate) struct Shot {
    pub(crate) pixels: Vec<Pixel>,
    pub(crate) picture: Image,
    pub(crate) stats: FrameStats,
}

impl Shot {
    pub(crate) fn at(&self, x: usize, y: usize) -> &Pixel {
        &self.pixels[y * SIDE + x]
    }

    pub(crate) fn middle(&self) -> &Pixel {
        self.at(SIDE / 2, SIDE / 2)
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = DVec3> {
        self.pixels.iter().filter_map(|pixel| pixel.point)
    }

    pub(crate) fn mean(&self) -> Vec3 {
        self.pixels.iter().map(|it| it.radiance).sum::<Vec3>() / self.pixels.len() as f32
    }

    pub(crate) fn count_passes(&self, word: &str) -> usize {
        self.stats.passes.iter().filter(|pass| pass.name.contains(word)).count()
    }
}

pub(crate) struct Pixel {
    pub(crate) direction: Vec3,
    /// What it shows in the world, or `None` for the sky.
    pub(crate) point: Option<DVec3>,
    pub(crate) radiance: Vec3,
}

struct Reader(Option<[Readback; 2]>);

impl RenderFeature for Reader {
    fn new(_: &RenderSetup<'_>) -> Result<Self> {
        Ok(Self(None))
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        _: &Context,
    ) -> Result<()> {
        if point == RenderPoint::PostProcess {
            self.0 = Some([targets.depth, targets.color].map(|image| graph.read_image(image)));
        }
        Ok(())
    }

    fn add_stats(&mut self, graph: &FrameGraph, _: &mut FrameStats) {
        if let Some(images) = self.0.take() {
            *IMAGES.lock().unwrap() = images.map(|image| image.take(graph).unwrap());
        }
    }
}
