//! Models as levels, and what fixed scenery costs.

use crate::game::*;
use bunraku::anim::SkeletonBuilder;
use bunraku::assets::ModelBuilder;
use bunraku::gpu::{Device, DeviceOptions};
use bunraku::math::vec3;
use bunraku::{Headless, Random, prelude::*};
use bunraku_physics::*;

/// A glTF file whose nodes share one cube of side 1.
fn yard() -> Model {
    let (cube, folder) = (MeshData::cuboid(Vec3::ONE), tempfile::tempdir().unwrap());
    let corners = cube.indices.iter().flat_map(|it| cube.positions[*it as usize].to_array());
    let bytes: Vec<u8> = corners.flat_map(f32::to_le_bytes).collect();
    std::fs::write(folder.path().join("cube.bin"), bytes).unwrap();
    let text = r#"{
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "cube.bin", "byteLength": 432}],
        "bufferViews": [{"buffer": 0, "byteLength": 432}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3",
                       "min": [-0.5, -0.5, -0.5], "max": [0.5, 0.5, 0.5]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "scenes": [{"nodes": [0, 1, 4, 5, 6, 7]}],
        "nodes": [
            {"name": "Floor", "mesh": 0, "translation": [0, -0.5, 0], "scale": [40, 1, 40]},
            {"name": "Wing", "translation": [5, 0, 0], "scale": [-2, 1, 1], "children": [2, 3]},
            {"name": "Pillar", "mesh": 0, "translation": [0, 1, 0], "scale": [1, 2, 1],
             "rotation": [0, 0.38268343, 0, 0.92387953]},
            {"name": "Start", "translation": [1, 0, 3]},
            {"name": "Bush", "mesh": 0, "translation": [-3, 0.5, 0]},
            {"name": "Fence", "mesh": 0, "translation": [-6, 0.5, 0]},
            {"name": "Rock", "mesh": 0, "translation": [0, 0.5, -5]},
            {"name": "Mat", "mesh": 0, "translation": [0, 0.1, 9], "scale": [1, 0, 1]}
        ]
    }"#;
    std::fs::write(folder.path().join("yard.gltf"), text).unwrap();
    Model::load(folder.path().join("yard.gltf")).unwrap()
}

#[test]
fn a_gltf_file_collides_where_it_is_drawn() {
    let level = Level::new(yard()).passable("Bush").unwrap().invisible("Fence").unwrap();
    let level = level.convex("Rock").unwrap();
    assert_near(level.marker("Start").unwrap().translation, vec3(3.0, 0.0, 3.0), 1e-6);
    let mut app = void();
    let entity = app.context.world.spawn(level.bundle().unwrap());
    let space = space(&mut app);
    let reach = |way| space.cast(Ray::new(Vec3::Y * 0.5, way, 30.0), Layers::LEVEL).unwrap();
    // The pillar is sheared: turned by an eighth, and then stretched.
    assert_near(reach(Vec3::X).point, vec3(5.0 - 2.0_f32.sqrt(), 0.5, 0.0), 1e-3);
    assert_near(reach(Vec3::NEG_X).point, vec3(-5.5, 0.5, 0.0), 1e-5);
    assert_eq!((reach(Vec3::NEG_Y).entity, reach(Vec3::NEG_Y).normal), (entity, Vec3::Y));
    let height = |point| app.context.ground.below(point).unwrap().height;
    assert!(
        (height(vec3(0.0, 0.5, -5.0)) - 1.0).abs() < 1e-5
            && height(vec3(-3.0, 2.0, 0.0)).abs() < 1e-5
    );
    let instance = app.context.world.get::<&ModelInstance>(entity).unwrap();
    let shown = |name| instance.is_part_visible(instance.model().parts_named(name).unwrap()[0]);
    assert_eq!([shown("Bush"), shown("Fence")], [true, false]);

    for (error, words) in [
        (level.marker("Strat").unwrap_err(), "yard has no node \"Strat\"; did you mean \"Start\"?"),
        (level.clone().passable("Bsh").unwrap_err(), "did you mean \"Bush\"?"),
        (level.clone().convex("Mat").unwrap().bundle().unwrap_err(), "the node \"Mat\" is flat"),
    ] {
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_levels_triangles_face_outwards_and_leave_out_what_moves() {
    let volume = |app: &App| -> f32 {
        let triangles = level_triangles(&app.context.world).unwrap();
        triangles.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
    };
    let pi = std::f32::consts::PI;
    for (collider, expected) in [
        (Level::new(yard()).bundle().unwrap().2, 1607.0),
        (block(1.0, 2.0, 3.0), 6.0),
        (Collider::solid(bunraku_characters::Solid::ramp(Vec3::splat(2.0))).unwrap(), 4.0),
        (Collider::sphere(1.0).unwrap(), 4.0 * pi / 3.0),
        (Collider::cylinder(1.0, 2.0).unwrap(), 2.0 * pi),
        (Collider::capsule(1.0, 4.0).unwrap(), 10.0 * pi / 3.0),
    ] {
        let mut app = void();
        let mirrored = Transform::from_xyz(1.0, 2.0, 3.0).with_scale(vec3(-2.0, 1.0, 1.0));
        app.context.world.spawn((mirrored, collider.clone()));
        app.context.world.spawn((collider.clone(), Platform::default()));
        app.context.world.spawn((collider, Trigger::default()));
        let tolerance = if expected.fract() == 0.0 { 1e-5 } else { 0.03 };
        assert!(
            (volume(&app) / 2.0 / expected - 1.0).abs() < tolerance,
            "{} {expected}",
            volume(&app)
        );
    }
}

#[test]
fn fine_terrain_has_no_crack_at_any_corner_or_edge() {
    let (mut terrain, mut random, side) = (MeshData::default(), Random::new(6), 50);
    let height = |x: f32, z: f32| 0.3 * x - 0.2 * z;
    for (x, z) in (0..side * side).map(|it| ((it % side) as f32 * 0.37, (it / side) as f32 * 0.37))
    {
        terrain.positions.push(vec3(x, height(x, z), z));
    }
    for it in (0..side * (side - 1)).filter(|it| it % side < side - 1) {
        terrain.indices.extend([it, it + side, it + 1, it + 1, it + side, it + side + 1]);
    }
    let (mut app, at) =
        (void(), Transform::from_xyz(100.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(1.0)));
    app.context.world.spawn((at, Collider::triangles(&terrain).unwrap()));
    space(&mut app);
    for edge in terrain.indices.chunks(3) {
        let [from, to] = [edge[0], edge[1]].map(|it| terrain.positions[it as usize]);
        let point =
            at.to_affine().transform_point3(from.lerp(to, random.between(-1.0..1.0).max(0.0)));
        let found = app.context.ground.below(point + Vec3::Y * random.between(0.0..9.0));
        assert!(found.is_some_and(|it| (it.height - point.y).abs() < 1e-4), "{point} {found:?}");
    }
}

/// So many cubes, as nodes of one level or as entities.
fn scatter(app: &mut App, count: usize, as_level: bool) {
    let (mut nodes, side) = (SkeletonBuilder::new(), (count as f32).sqrt().ceil());
    let cube = MeshData::cuboid(Vec3::splat(0.5)).build().unwrap();
    let at = |it: usize| {
        let cell = vec3(it as f32 % side, 0.0, (it as f32 / side).floor()) - side / 2.0;
        Transform::from_translation(cell.with_y(0.25))
    };
    if as_level {
        (0..count).for_each(|it| _ = nodes.joint("cube", None, at(it)));
        let mut model = ModelBuilder::new("field", nodes.build().unwrap());
        let (mesh, material) = (model.mesh(cube), model.material(Material::default()));
        (0..count).for_each(|it| _ = model.rigid_part("cube", it, mesh, material));
        app.context.world.spawn(Level::new(model.build().unwrap()).bundle().unwrap());
    } else {
        let model = std::sync::Arc::new(Model::from_mesh("cube", cube, Material::default()));
        let collider = block(0.5, 0.5, 0.5);
        let props =
            (0..count).map(|it| (at(it), ModelInstance::new(model.clone()), collider.clone()));
        app.context.world.spawn_batch(props);
    }
}

#[test]
fn ten_thousand_props_take_as_many_draws_as_ten() {
    let device = Device::new(&DeviceOptions::default().validate(true)).unwrap();
    let mut app = void();
    for (key, value) in [
        ("shadows.size", "256"),
        ("shadows.cascades", "1"),
        ("shadows.far", "400"),
        ("post.bloom", "0"),
    ] {
        app.context.settings.set(key, value).unwrap();
    }
    app.context.world.spawn(OrbitCamera::new(Vec3::ZERO, 160.0).with_angles(0.0, 1.2).bundle());
    let mut headless = Headless::new(app, &device, [96, 96]).unwrap();
    let stats =
        [(10, false), (10_000, false), (10, true), (10_000, true)].map(|(count, as_level)| {
            let world = &mut headless.app.context.world;
            let old: Vec<_> = world.query_mut::<Entity>().with::<&Collider>().into_iter().collect();
            old.into_iter().for_each(|it| world.despawn(it).unwrap());
            scatter(&mut headless.app, count, as_level);
            headless.draw().unwrap();
            let stats = headless.finish().unwrap();
            assert!(
                stats.triangles >= 12 * count as u64 && stats.validation_messages == 0,
                "{stats:?}"
            );
            (stats.draws, stats.draw_calls)
        });
    assert_eq!([stats[1], stats[3]], [stats[0], stats[2]]);
}

#[test]
fn steps_allocate_no_more_among_ten_thousand_props_than_among_ten() {
    let allocations = [10, 10_000].map(|count| {
        let mut app = game();
        scatter(&mut app, count, false);
        walker(&mut app, Vec3::X * 70.0, Vec3::X);
        run(&mut app, 5);
        allocation_counter::measure(|| run(&mut app, 10)).bytes_total
    });
    // The thread pool takes a block of its own now and then.
    assert!(allocations[1] < allocations[0] + 4000, "{allocations:?}");
}
