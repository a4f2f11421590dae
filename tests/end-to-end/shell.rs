//! Changes of scene, loads and the render scale, on a device; and where the player's files go.

use crate::{
    studio::{Studio, matte, shape, unlit},
    terminal::Terminal,
};
use bunraku::{
    Headless,
    assets::{Image, TextureMap},
    gpu::{Device, DeviceOptions},
    graph::FrameGraph,
    prelude::*,
    render::{FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};
use std::sync::Arc;

/// `count` textured balls, which drift.
fn balls(count: u32) -> Scene {
    Scene::new(format!("{count} balls"), "", move |app| {
        app.context.settings.set("shadows.cascades", "0")?;
        for index in 0..count {
            let mut material = matte(0.8);
            let texture = Image::new(64, 64, vec![200; 16_384])?;
            material.base_color_map = Some(TextureMap::new(Arc::new(texture)));
            let ball = ModelInstance::new(shape(MeshData::sphere(0.5), material));
            let place = Transform::from_translation(Vec3::Y * index as f32);
            app.context.world.spawn((Saved::new("ball"), place, ball));
        }
        let drift = System::new("drift", |game| {
            game.world.query::<&mut Transform>().iter().for_each(|it| it.translation.x += 0.2);
        });
        app.add_system(Stage::Gameplay, drift);
        Ok(())
    })
}

#[test]
fn switching_back_and_loading_return_the_picture_and_the_counts_to_the_start() {
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let mut game = Headless::new(balls(1).app(0).unwrap(), &device, [32, 32]).unwrap();
    let look = |game: &mut Headless| {
        for _ in 0..4 {
            game.app.advance_to_tick(game.app.ticks() + 1).unwrap();
            game.draw().unwrap();
        }
        let picture = game.capture().unwrap().pixels().to_vec();
        let usage = game.device().usage();
        (
            picture,
            [usage.images, usage.buffers, usage.pipelines, usage.allocations],
            usage.memory_bytes,
        )
    };
    let switch = |game: &mut Headless, count| {
        game.app.context.scenes.switch_to(balls(count));
        game.app.advance_to_tick(game.app.ticks() + 1).unwrap();
        look(game)
    };
    let path = game.app.context.user_folder().unwrap().join("start.toml");
    game.app.save(&path).unwrap();
    let first = look(&mut game);
    let other = switch(&mut game, 5);
    assert!(other.0 != first.0 && other.1[0] > first.1[0]);
    assert!(switch(&mut game, 1) == first);
    game.app.load(&path).unwrap();
    assert!(look(&mut game) == first);

    let audit = device.audit();
    drop((game, device));
    assert_eq!((audit.validation_messages(), audit.live_allocations()), (0, 0));
}

/// Checks the sizes that passes are given.
struct Ruler;

impl RenderFeature for Ruler {
    fn new(_: &RenderSetup<'_>) -> Result<Self> {
        Ok(Self)
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        _: &mut FrameGraph,
        targets: &mut FrameTargets,
        game: &Context,
    ) -> Result<()> {
        let scale = game.settings.get::<bunraku::DisplaySettings>().render_scale;
        let side = if point == RenderPoint::Overlay { 64 } else { (64.0 * scale) as u32 };
        assert_eq!(targets.color.size(), [side; 2]);
        assert_eq!(game.input.picture_size().to_array(), [64; 2]);
        Ok(())
    }
}

#[test]
fn a_scaled_picture_is_a_catmull_rom_enlargement_without_halos() {
    let mut app = App::new();
    app.add_render_feature::<Ruler>();
    Studio::open_app(app, DeviceOptions::default().validate(true), [64, 64], |studio| {
        studio.look_down(Vec3::Y * 4.0, 64.0);
        studio.set("sky.color=0.1,0.1,0.1");
        studio.add(shape(MeshData::plane(200.0), unlit(Vec3::splat(0.6))), Vec3::X * 100.0);
        let mut row = |scale: f32| {
            studio.set(&format!("display.render_scale={scale}"));
            let picture = studio.capture();
            (0..64).map(|x| f64::from(picture.bytes([x, 20])[0])).collect::<Vec<_>>()
        };
        let full = row(1.0);
        let (dark, light) = (full[31], full[32]);
        assert!(light - dark > 100.0);
        for scale in [0.5, 0.25] {
            for (x, got) in row(scale).into_iter().enumerate() {
                // The spline through 0, 0, 1, 1. Dither takes 2 levels; a linear ramp is 5 off.
                let t = ((x as f64 - 31.5) * f64::from(scale) + 0.5).clamp(0.0, 1.0);
                let wanted = dark + (light - dark) * (0.5 * t + 1.5 * t * t - t * t * t);
                assert!((got - wanted).abs() <= 2.5, "{got} at {x}, for {wanted}");
            }
        }
        assert_eq!(row(1.0), full);
    });
}

#[test]
fn commands_read_the_players_files_only_when_told_to() {
    let terminal = Terminal::new();
    let folder = terminal.path("data/bunraku");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("bindings.toml"), "version = 1\n[bindings\n").unwrap();
    // The wrong setting ends each run before it opens a device.
    let log = |more| terminal.run(&format!("render figure --out a.png --set a.b=1 {more}")).stderr;
    assert!(!log("").contains("bindings.toml"));
    assert!(log("--user-data data/bunraku").contains("bindings.toml: line 2"));
    assert!(log("--user-data data/bunraku/bindings.toml").contains("not a folder"));
}
