mod screens;

use super::units;
use crate::harness::Harness;
use bunraku::{
    gpu::{ImageDesc, vk},
    graph::FrameGraph,
    prelude::*,
    render::{FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};

/// The editor is laid out for twice as much.
const SIZE: [u32; 2] = [512, 360];

/// Paints an image twice, and nothing reads it.
struct Scribbles;

impl RenderFeature for Scribbles {
    fn new(_: &RenderSetup<'_>) -> Result<Self> {
        Ok(Self)
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        _: &mut FrameTargets,
        _: &Context,
    ) -> Result<()> {
        if point == RenderPoint::Begin {
            let mut slate =
                graph.image("slate", ImageDesc::new(vk::Format::R8G8B8A8_UNORM, [4, 4]));
            graph.raster("chalk").clear_color(&mut slate, [0.2, 0.4, 1.0, 1.0]).commands(|_| {});
            graph.raster("chalk").clear_color(&mut slate, [0.8, 0.0, 0.6, 1.0]).commands(|_| {});
        }
        Ok(())
    }
}

fn inspecting(mut app: App) -> Harness {
    for (key, value) in [("sky.kind", "uniform"), ("shadows.size", "256")] {
        app.context.settings.set(key, value).unwrap();
    }
    let mut h = Harness::drawn(app, SIZE, 0.5);
    h.open("inspector");
    h
}

/// Of the viewer's image, at a share of its size. The cursor is left there.
fn look_at(h: &mut Harness, share: [f32; 2]) -> [u8; 3] {
    h.frames(2);
    let at = h.rect("Image").lerp_inside(egui::Vec2::from(share));
    h.send([h.cursor(at)]);
    // A tap is asked for in one frame, made in the next, and read back in the third.
    let [.., picture] = [(); 3].map(|()| h.picture());
    h.frames(1);
    let [x, y] = [at.x, at.y].map(|it| (it * 0.5) as usize);
    picture.pixels()[(y * SIZE[0] as usize + x) * 4..][..3].try_into().unwrap()
}

#[test]
fn it_shows_the_passes_the_memory_and_an_image_as_each_pass_leaves_it() {
    let mut app = App::new();
    app.add_render_feature::<Scribbles>();
    let mut h = inspecting(app);
    h.picture();
    let stats = h.headless().finish().unwrap();
    h.picture();
    h.click("Hold");
    let (own, of_game): (Vec<_>, Vec<_>) = stats.passes.iter().partition(|it| it.name == "editor");
    assert!(!own.is_empty() && of_game.len() > 3);
    for (index, pass) in of_game.iter().enumerate() {
        let name = match of_game[..index].iter().filter(|it| it.name == pass.name).count() {
            0 => pass.name.clone(),
            earlier => format!("{} {}", pass.name, earlier + 1),
        };
        // Some passes run only in the first frame.
        if h.has(&name) {
            assert_eq!(h.value(&name), format!("{:.2} ms", pass.gpu_ms), "{name}");
        }
    }
    let total: f64 = stats.passes.iter().map(|pass| pass.gpu_ms).sum();
    assert!(h.has(&format!("GPU {total:.2} ms")) && h.has("read back"), "{:?}", h.texts());
    assert_eq!(h.value("chalk 2"), "culled");

    h.click("Memory");
    h.frames(1);
    h.picture();
    h.frames(1);
    let in_use = h.headless().finish().unwrap().gpu_memory_bytes;
    assert_eq!(h.value("In use"), format!("{:.1} MiB", in_use as f64 / f64::from(1 << 20)));
    assert!(h.has("transient resources"));

    h.click("Passes");
    h.click("chalk");
    h.click("slate");
    assert_eq!(look_at(&mut h, [0.4, 0.6]), [51, 102, 255]);
    assert!(h.has("1, 2:  R 0.2  G 0.4  B 1  A 1"), "{:?}", h.texts());
    h.click("After");
    h.click("after chalk 2");
    assert_eq!(look_at(&mut h, [0.4, 0.6]), [204, 0, 153]);

    h.click("Back to the game");
    (0..2).for_each(|_| drop(h.picture()));
    let passes = h.headless().finish().unwrap().passes;
    assert!(!h.has("Image") && passes.iter().all(|it| it.name != "tap" && it.name != "chalk"));
}

#[test]
fn entities_are_listed_under_their_parents_and_can_be_moved() {
    let mut app = App::new();
    let world = &mut app.context.world;
    let mesh = MeshData::cuboid(Vec3::ONE).build().unwrap();
    let cart = ModelInstance::new(Model::from_mesh("cart", mesh, Material::default()));
    let cart = world.spawn((Transform::from_xyz(1.0, 0.0, -2.0), cart));
    world.spawn_batch((0..5000).map(|_| (Transform::IDENTITY,))).for_each(drop);
    let light = PointLight::new(Vec3::ONE, 1.0);
    let lamp = world.spawn((Transform::from_xyz(0.0, 0.0, 3.0), light, Parent::joint(cart, 0)));
    let mut h = Harness::new(app);
    h.open("inspector");
    h.click("Entities");
    let place =
        |h: &Harness| Vec::from_iter(h.value("point light #5001").split_whitespace()).join(" ");
    assert_eq!(h.rect("point light #5001").top(), h.rect("cart #0").bottom());
    assert_eq!(place(&h), "1.00 0.00 1.00");
    assert!(h.has("entity #9") && !h.has("entity #99"));

    h.click("point light #5001");
    assert!(h.value("Position z") == "3" && h.has("on cart of"));
    h.click("Parent");
    h.enter("Rotation y", "90");
    h.enter("Scale z", "2");
    h.enter("Position y", "nan");
    assert_eq!(place(&h), "7.00 0.00 -2.00");
    h.drag_by("Position y", egui::vec2(30.0, 0.0));
    let height = h.game().world.get::<&GlobalTransform>(lamp).unwrap().position().y;
    assert!((height - 0.3).abs() < 0.02, "{height}");

    h.enter("Search", "#499");
    assert!(h.has("entity #4993") && !h.has("entity #9"));
    h.game().world.despawn(cart).unwrap();
    h.frames(2);
    assert!(!h.has("Position x"));
}

#[test]
fn figures_read_as_people_write_them() {
    assert_eq!([0, 1023, 1536, 5 << 20].map(units::bytes), ["0 B", "1023 B", "1.5 KiB", "5.0 MiB"]);
    assert_eq!([7, 1000, 12_003_040].map(units::count), ["7", "1,000", "12,003,040"]);
    let numbers = [0.0, 0.200_01, -1234.56, 3e-9, f32::NAN].map(units::number);
    assert_eq!(numbers, ["0", "0.2", "-1235", "3.000e-9", "NaN"]);
}
