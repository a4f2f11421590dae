//! Rays, sweeps, overlaps and picks, against closed forms.

use crate::game::*;
use bunraku::math::{DVec3, vec2, vec3};
use bunraku::{InputEvent, Random, prelude::*, render::Projection};
use bunraku_characters::Solid;
use bunraku_physics::*;

/// A shape, and the distance to it from outside, in its own space.
fn any_shape(random: &mut Random) -> (Collider, Box<dyn Fn(DVec3) -> f64>) {
    let size = vector(random, 2.0).abs() + 0.2;
    let (half, radius) = (size.as_dvec3() / 2.0, f64::from(size.x) / 2.0);
    let to_box = move |point: DVec3| (point.abs() - half).max(DVec3::ZERO).length();
    match random.below(6) {
        0 => (block(size.x, size.y, size.z), Box::new(to_box)),
        1 => (hollow(size.x, size.y, size.z), Box::new(to_box)),
        2 => (Collider::hull(MeshData::cuboid(size).positions).unwrap(), Box::new(to_box)),
        3 => (Collider::sphere(size.x / 2.0).unwrap(), Box::new(move |it| it.length() - radius)),
        4 => {
            let to_core = move |it: DVec3| it.with_y((it.y.abs() - half.y).max(0.0)).length();
            let capsule = Collider::capsule(size.x / 2.0, size.x + size.y).unwrap();
            (capsule, Box::new(move |it| to_core(it) - radius))
        }
        _ => {
            let beyond = move |it: DVec3| [it.x.hypot(it.z) - radius, it.y.abs() - half.y];
            let distance =
                move |it| beyond(it).into_iter().fold(0.0, |sum, it| it.max(0.0).hypot(sum));
            (Collider::cylinder(size.x / 2.0, size.y).unwrap(), Box::new(distance))
        }
    }
}

/// Steps along a line by its distance from a shape, until it has arrived.
fn march(gap_at: impl Fn(f64) -> f64) -> Option<f64> {
    let mut travel = 0.0;
    while travel < 30.0 {
        match gap_at(travel) {
            ..1e-7 => return Some(travel),
            gap => travel += gap,
        }
    }
    None
}

#[test]
fn rays_sweeps_and_overlaps_agree_with_the_distance_to_each_shape() {
    let (mut random, mut hits) = (Random::new(1), 0);
    for round in 0..150 {
        let (mut app, (collider, distance)) = (void(), any_shape(&mut random));
        let (centre, scale) = (vector(&mut random, 20.0), [1.0, 1.5, -0.5][round % 3]);
        let at = Transform::from_translation(centre).with_rotation(rotation(&mut random));
        let at = at.with_scale(Vec3::splat(scale));
        let (entity, space) = (app.context.world.spawn((at, collider)), space(&mut app));
        let to_own = at.to_affine().as_daffine3().inverse();
        let gap = |point| distance(to_own.transform_point3(point)) * f64::from(scale.abs());
        for _ in 0..10 {
            let from = centre + vector(&mut random, 1.0).normalize() * 8.0;
            let ray = Ray::new(from, centre + vector(&mut random, 0.8) - from, 30.0);
            let along = |travel| from.as_dvec3() + ray.direction.as_dvec3() * travel;
            let (ball, arm) = (Capsule::sphere(from, 0.3), vector(&mut random, 0.5));
            let rod = Capsule::new(from - arm, from + arm, 0.2);
            let to_rod = |travel| {
                let at = |share: f64| gap(along(travel) + arm.as_dvec3() * share);
                let narrowed = (0..40).fold([-1.0, 1.0], |[low, high], _| {
                    let [a, b] = [(2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0];
                    if at(a) < at(b) { [low, b] } else { [a, high] }
                });
                at(narrowed[0]) - 0.2
            };
            let sweep = |capsule| space.sweep(capsule, ray.direction, 30.0, Layers::SOLID);
            for (found, expected, tolerance) in [
                (space.cast(ray, Layers::SOLID), march(|it| gap(along(it))), 1e-4),
                (sweep(ball), march(|it| gap(along(it)) - 0.3), 1e-3),
                (sweep(rod), march(to_rod), 3e-3),
            ] {
                assert_eq!(found.is_some(), expected.is_some(), "{round}: {found:?} {expected:?}");
                let Some((hit, expected)) = found.zip(expected) else { continue };
                let miss = (hit.distance - expected as f32) * hit.normal.dot(ray.direction);
                assert!(miss.abs() < tolerance, "{round}: {hit:?} {expected}");
                let off_surface = gap((hit.point + hit.normal * 0.1).as_dvec3()) - 0.1;
                assert!(off_surface.abs() < 3e-3 && hit.entity == entity, "{round}: {hit:?}");
                hits += 1;
            }
            let depth = gap(from.as_dvec3()) as f32 - 7.5;
            let found = space.overlaps(Capsule::sphere(from, 7.5), Layers::SOLID);
            assert_eq!(found.len(), usize::from(depth < 0.0));
            assert!(
                found.iter().all(|hit| (hit.distance - depth).abs() < 1e-3),
                "{found:?} {depth}"
            );
        }
    }
    assert!(hits > 2500, "{hits}");
}

#[test]
fn the_nearest_of_many_is_found_as_they_come_move_and_go() {
    let (mut app, mut random, mut balls) = (void(), Random::new(2), Vec::new());
    let ball = Collider::sphere(0.5).unwrap();
    for round in 0..60 {
        for _ in 0..if round == 0 { 200 } else { 10 } {
            balls.push(spawn(&mut app, vector(&mut random, 8.0), (ball.clone(),)));
            balls.push(spawn(
                &mut app,
                vector(&mut random, 8.0),
                (ball.clone(), Platform::default()),
            ));
        }
        for _ in 0..22 {
            app.context.world.despawn(balls.swap_remove(random.below(balls.len()))).unwrap();
        }
        for at in app.context.world.query_mut::<&mut Transform>().with::<&Platform>() {
            at.translation += vector(&mut random, 1.5);
        }
        run(&mut app, 1);
        let centres: Vec<_> = balls.iter().map(|it| (place(&app, *it), *it)).collect();
        for _ in 0..20 {
            let ray = Ray::new(vector(&mut random, 8.0), vector(&mut random, 1.0), f32::INFINITY);
            let entry = |(centre, entity): &(Vec3, Entity)| {
                let middle = (*centre - ray.origin).dot(ray.direction);
                Some((middle - (0.25 - ray.at(middle).distance_squared(*centre)).sqrt(), *entity))
            };
            let entries = centres.iter().filter_map(entry).filter(|it| it.0 >= 0.0);
            let expected = entries.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1);
            assert_eq!(space(&mut app).cast(ray, Layers::ALL).map(|it| it.entity), expected);
        }
    }
}

#[test]
fn layers_choose_what_is_seen_and_a_changed_collider_counts() {
    const GLASS: Layers = Layers::own(3);
    let mut app = game();
    let hero = walker(&mut app, Vec3::X * 2.0, Vec3::ZERO);
    let glass = spawn(&mut app, vec3(4.0, 1.0, 0.0), (block(0.2, 2.0, 2.0).with_layers(GLASS),));
    let wall = spawn(&mut app, vec3(6.0, 1.0, 0.0), (block(0.2, 2.0, 2.0),));
    run(&mut app, 1);
    let seen = |app: &mut App, filter: Filter| {
        let hit = space(app).cast(Ray::new(Vec3::Y, Vec3::X, 50.0), filter);
        hit.map(|hit| (hit.entity, (hit.distance * 100.0).round() as u32))
    };
    assert_eq!(seen(&mut app, Layers::ALL.into()), Some((hero, 170)));
    assert_eq!(seen(&mut app, Layers::ALL.except(hero)), Some((glass, 390)));
    assert_eq!(seen(&mut app, Layers::SOLID.into()), Some((wall, 590)));
    let all =
        space(&mut app).overlaps(Capsule::new(Vec3::Y, vec3(9.0, 1.0, 0.0), 0.1), Layers::ALL);
    assert_eq!(all.iter().map(|it| it.entity).collect::<Vec<_>>(), [hero, glass, wall]);

    app.context.world.insert_one(wall, block(1.0, 2.0, 2.0)).unwrap();
    assert_eq!(seen(&mut app, Layers::SOLID.into()), Some((wall, 550)));
    app.context.world.insert_one(wall, Platform::default()).unwrap();
    edit(&app, wall, |it: &mut Transform| (it.translation.x, it.scale.x) = (7.0, 3.0));
    run(&mut app, 1);
    assert_eq!(seen(&mut app, Layers::SOLID.into()), Some((wall, 550)));
    edit(&app, wall, |it: &mut Transform| it.scale.x = 1.0);
    run(&mut app, 1);
    assert_eq!(seen(&mut app, Layers::SOLID.into()), Some((wall, 650)));
    let kept = app.context.world.remove_one::<Collider>(wall).unwrap();
    assert_eq!(seen(&mut app, Layers::SOLID.into()), None);
    app.context.world.insert_one(glass, kept).unwrap();
    assert_eq!(seen(&mut app, Layers::SOLID.into()), Some((glass, 350)));
}

#[test]
fn solids_are_the_same_ground_here_as_on_their_own() {
    use bunraku::anim::ground::{Flat, Ground};
    let (mut app, mut random) = (game(), Random::new(3));
    let size = vec3(2.0, 1.5, 3.0);
    let solids =
        [Solid::stairs(size, 7), Solid::ramp(size), Solid::cylinder(1.0, 2.0), Solid::cuboid(size)];
    let solids =
        solids.map(|it| it.at(vector(&mut random, 1.0) + Vec3::Y).turned(random.between(0.0..6.0)));
    solids.iter().for_each(|it| _ = app.context.world.spawn((Collider::solid(*it).unwrap(),)));
    space(&mut app);
    let own = bunraku_characters::Solids::new(Flat(0.0), solids).unwrap();
    for _ in 0..2000 {
        let point = vector(&mut random, 2.5) + Vec3::Y * 2.5;
        let [found, expected] =
            [app.context.ground.below(point), own.below(point)].map(Option::unwrap);
        assert_near(
            found.normal * 0.1 + found.height,
            expected.normal * 0.1 + expected.height,
            1e-4,
        );
    }
}

#[test]
fn a_pick_finds_what_is_drawn_under_the_cursor_and_is_the_same_at_any_frame_rate() {
    let picks = |rate, lens: Projection| {
        let mut app = game();
        let hero = walker(&mut app, Vec3::ZERO, Vec3::X * 3.0);
        let orbit = OrbitCamera::new(Vec3::Y, 8.0).with_angles(0.4, 0.9).following(hero);
        app.context.world.spawn((orbit, Camera::new(lens), Transform::IDENTITY));
        let log = app.context.world.spawn((Vec::<Vec3>::new(),));
        let pick = move |game: &Context| {
            let hit =
                Space::of(game).unwrap().cast(Ray::through_cursor(game).unwrap(), Layers::SOLID);
            game.world.get::<&mut Vec<Vec3>>(log).unwrap().push(hit.unwrap().point);
        };
        app.add_system(Stage::Gameplay, System::new("pick", pick));
        app.send_input(InputEvent::Cursor(vec2(0.8, 0.3)));
        watch(&mut app, 1, rate, |_| {});
        edit(&app, hero, |it: &mut bunraku_characters::Controller| it.steer(Vec3::ZERO));
        watch(&mut app, 1, rate, |_| {});
        let (points, view) = (get::<Vec<Vec3>>(&app, log), app.context.viewpoint().unwrap());
        let seen =
            view.clip_from_world(16.0 / 9.0).project_point3(points[119] - view.position.as_vec3());
        assert!(
            seen.truncate().abs_diff_eq(vec2(0.6, -0.4), 1e-4) && points[119].y.abs() < 1e-5,
            "{seen}"
        );
        points
    };
    for lens in [Projection::default(), Projection::Orthographic { height: 6.0, far: 50.0 }] {
        assert!(picks(7, lens) == picks(60, lens) && picks(60, lens) == picks(144, lens));
    }
}

#[test]
fn bad_shapes_are_named_and_bad_questions_find_nothing() {
    let flat = MeshData::plane(1.0);
    let mut torn = flat.clone();
    torn.indices[4] = 9;
    for (made, words) in [
        (Collider::cuboid(vec3(1.0, 0.0, 1.0)), "a box measures [1.0, 0.0, 1.0]; give from"),
        (Collider::sphere(f32::NAN), "a sphere measures"),
        (Collider::hull(flat.positions.clone()), "no volume"),
        (Collider::hull([Vec3::ONE; 9]), "no volume"),
        (Collider::hull((0..9).map(|it| Vec3::splat(it as f32))), "no volume"),
        (Collider::triangles(&torn), "index 4 of a mesh is 9"),
        (Collider::triangles(&MeshData::default()), "make no surface"),
        (Collider::solid(Solid::stairs(Vec3::ONE, 0)), "has 0 steps"),
    ] {
        let error = made.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    for (at, collider, mass, words) in [
        (Vec3::NAN, block(1.0, 1.0, 1.0), 1.0, "give finite numbers"),
        (Vec3::Y, hollow(1.0, 1.0, 1.0), 1.0, "is a `Prop` of triangles"),
        (Vec3::Y, block(1.0, 1.0, 1.0), 0.0, "weighs 0 kg"),
    ] {
        let mut app = game();
        spawn(&mut app, at, (collider, Prop::new(mass)));
        let error = app.advance(0.1).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let mut app = game();
    let space = space(&mut app);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let (point, down) = (vec3(bad, 1.0, 0.0), Vec3::NEG_Y);
        assert_eq!(space.cast(Ray::new(point, down, 5.0), Layers::ALL), None);
        assert_eq!(space.cast(Ray::new(Vec3::Y, point, 5.0), Layers::ALL), None);
        assert_eq!(space.sweep(Capsule::sphere(Vec3::Y, bad), down, 5.0, Layers::ALL), None);
        assert!(space.overlaps(Capsule::sphere(point, 5.0), Layers::ALL).is_empty());
        assert_eq!(app.context.ground.below(point), None);
    }
}
