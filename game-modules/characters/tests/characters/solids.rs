//! Solids, against distances to their own triangles, and controllers among them.

use bunraku::anim::ground::{Flat, Ground};
use bunraku::anim::obstacles::{Capsule, Contact, Obstacles};
use bunraku::math::{DVec3, vec3};
use bunraku::{Random, STEP, prelude::*};
use bunraku_characters::{Controller, Solid, Solids};

pub(crate) fn vector(random: &mut Random, reach: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.between(-reach..reach)))
}

fn any_solid(random: &mut Random, longest: f32) -> Solid {
    let size = vector(random, longest).abs() + 0.05;
    let solid = match random.below(4) {
        0 => Solid::cuboid(size),
        1 => Solid::ramp(size),
        2 => Solid::stairs(size, 5),
        _ => Solid::cylinder(size.x.min(2.0) / 2.0, size.y),
    };
    solid.turned(random.between(0.0..7.0))
}

fn triangles(solid: &Solid) -> Vec<[DVec3; 3]> {
    let mesh = solid.mesh();
    let corner = |index: u32| mesh.positions[index as usize].as_dvec3();
    mesh.indices.as_chunks::<3>().0.iter().map(|it| it.map(corner)).collect()
}

fn edges([a, b, c]: [DVec3; 3]) -> [(DVec3, DVec3); 3] {
    [(a, b), (b, c), (c, a)]
}

/// Where the line through `point` along `way` meets a triangle that faces that way.
fn hit(triangle @ [a, b, c]: [DVec3; 3], point: DVec3, way: DVec3) -> Option<DVec3> {
    let normal = (b - a).cross(c - a).normalize();
    let on = point + way * (a - point).dot(normal) / way.dot(normal);
    let is_inside = edges(triangle).iter().all(|(a, b)| (b - a).cross(on - a).dot(normal) >= 0.0);
    (is_inside && way.dot(normal) > 1e-4).then_some(on)
}

fn distance(triangle @ [a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let on_edge = |(a, b): (DVec3, DVec3)| {
        a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0))
    };
    let on_face = hit(triangle, point, (b - a).cross(c - a).normalize());
    let nearest = edges(triangle).map(on_edge).into_iter().chain(on_face);
    nearest.map(|it| it.distance(point)).fold(f64::MAX, f64::min)
}

fn deepest(solids: &Solids, capsule: Capsule, margin: f32) -> Option<Contact> {
    let mut all = Vec::new();
    solids.contacts(capsule, margin, &mut |contact| all.push(contact));
    all.into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance))
}

#[test]
fn tops_and_contacts_agree_with_the_drawn_triangles() {
    let mut random = Random::new(1);
    for round in 0..200 {
        let longest = if round % 4 == 0 { 100.0 } else { 3.0 };
        let solid = any_solid(&mut random, longest).at(vector(&mut random, 5.0));
        let (solids, faces) = (Solids::new(Flat(-50.0), [solid]).unwrap(), triangles(&solid));
        // A cylinder is drawn with flat sides.
        let tolerance: f32 = if faces.len() > 100 { 3e-3 } else { 5e-4 };
        for _ in 0..50 {
            let [a, b, c] = faces[random.below(faces.len())].map(|it| it.as_vec3());
            let on_face = a.lerp(b, random.between(0.0..1.0)).lerp(c, random.between(0.0..1.0));
            let point = on_face + vector(&mut random, 0.4);
            let tops = faces.iter().filter_map(|it| hit(*it, point.as_dvec3(), DVec3::Y));
            let top = tops.map(|it| it.y as f32).reduce(f32::max);
            let base = faces.iter().flatten().map(|it| it.y as f32).fold(f32::MAX, f32::min);
            let gap =
                faces.iter().map(|it| distance(*it, point.as_dvec3())).fold(f64::MAX, f64::min);
            let (gap, top) = (gap as f32, top.filter(|_| point.y > base));

            let height = solids.below(point).unwrap().height;
            let stood_on = point.with_y(height).as_dvec3();
            let is_at_rim = top.is_none_or(|top| top < height)
                && faces.iter().any(|it| distance(*it, stood_on) < tolerance.into());
            assert!((height - top.unwrap_or(-50.0)).abs() < 1e-3 || is_at_rim, "{solid:?} {point}");
            let contact = deepest(&solids, Capsule::sphere(point, 0.3), 0.5).unwrap();
            if top.is_some_and(|top| top > point.y) {
                assert!(contact.distance < -0.299, "{solid:?} {point} {contact:?}");
            } else {
                assert!(
                    (contact.distance + 0.3 - gap).abs() < tolerance,
                    "{solid:?} {point} {contact:?} {gap}"
                );
                let touched = (point - contact.normal * gap).as_dvec3();
                assert!(faces.iter().any(|it| distance(*it, touched) < 6e-3), "{solid:?} {point}");
            }
        }
    }
}

#[test]
fn a_bridge_is_ground_from_above_and_a_buried_point_comes_up_through_a_stack() {
    let slab = |height| Solid::cuboid(Vec3::ONE).at(Vec3::Y * height);
    let solids = Solids::new(Flat(0.0), [slab(3.0), slab(2.0), slab(6.0)]).unwrap();
    let heights = [1.0, 2.5, 5.0, 9.0].map(|y| solids.below(Vec3::Y * y).unwrap().height);
    assert_eq!(heights, [0.0, 4.0, 4.0, 7.0]);
    assert_eq!(solids.below(Vec3::NAN).map(|it| it.height), Some(0.0));
    assert!(Solids::new(Flat(1.0), []).unwrap().below(Vec3::ZERO).is_some());
}

#[test]
fn an_impossible_solid_is_named() {
    for (solid, words) in [
        (Solid::cylinder(-1.0, 1.0), "solid 1 has the size"),
        (Solid::stairs(Vec3::ONE, 0), "solid 1 has 0 steps"),
        (Solid::stairs(Vec3::ONE, u32::MAX), "give from 1 to 1000"),
        (Solid::ramp(Vec3::ONE).at(Vec3::NAN), "solid 1 is at"),
    ] {
        let error = Solids::new(Flat(0.0), [Solid::cuboid(Vec3::ONE), solid]).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

/// Steers from `start` for some steps, and gives the controller after each.
fn walk(solids: &[Solid], start: Vec3, velocity: Vec3, steps: usize) -> Vec<Controller> {
    let solids = Solids::new(Flat(0.0), solids.iter().copied()).unwrap();
    let mut hero = Controller::new(start);
    hero.steer(velocity);
    let step = |_| {
        hero.step(STEP, &solids, &solids);
        hero.clone()
    };
    (0..steps).map(step).collect()
}

#[test]
fn a_controller_crosses_stairs_and_ramps_at_full_speed_on_the_ground_and_glides() {
    let size = vec3(2.0, 1.8, 3.0);
    for flight in [Solid::stairs(size, 10), Solid::stairs(size, 8), Solid::ramp(size)] {
        let hill = [flight, flight.turned(std::f32::consts::PI).at(Vec3::Z * 3.0)];
        for speed in [1.35, 4.0, 6.5] {
            let path = walk(&hill, Vec3::Z * -4.0, Vec3::Z * speed, (720.0 / speed) as usize);
            assert!(path.iter().any(|it| it.position().y > 1.74), "{flight:?} {speed}");
            for pair in path[30..].windows(2) {
                let rise = pair[1].smooth_position().y - pair[0].smooth_position().y;
                assert!(
                    pair[1].is_grounded() && pair[1].velocity().z == speed,
                    "{flight:?} {pair:?}"
                );
                assert!(rise.abs() < 0.04 + speed * STEP, "{flight:?} {speed} {rise}");
            }
        }
    }
}

#[test]
fn a_controller_slides_along_walls_and_passes_none_at_any_speed() {
    let wall = Solid::cuboid(vec3(100.0, 3.0, 0.01)).at(Vec3::Z);
    let end = walk(&[wall], Vec3::ZERO, vec3(2.0, 0.0, 2.0), 180).pop().unwrap().position();
    assert!((end.z - 0.695).abs() < 0.005 && end.x > 5.5, "{end}");

    let roof = Solid::cuboid(vec3(9.0, 0.01, 9.0)).at(Vec3::Y * 2.2);
    let solids = Solids::new(Flat(0.0), [wall, roof]).unwrap();
    let mut hero = Controller::new(Vec3::ZERO);
    hero.jump();
    let mut highest = 0.0_f32;
    for _ in 0..60 {
        hero.displace(Vec3::Z * 50.0);
        hero.step(STEP, &solids, &solids);
        highest = highest.max(hero.position().y);
    }
    assert!(
        (highest - 0.4).abs() < 0.01 && hero.position().z < 0.7 && hero.is_grounded(),
        "{hero:?}"
    );
}

#[test]
fn a_controller_that_roams_a_heap_of_solids_never_sinks_into_one() {
    for seed in 0..30 {
        let mut random = Random::new(seed);
        let heap =
            (0..25).map(|_| any_solid(&mut random, 3.0).at(vector(&mut random, 6.0).with_y(0.0)));
        let solids = Solids::new(Flat(0.0), heap).unwrap();
        let (mut hero, mut roamed) = (Controller::new(Vec3::Y * 5.0), 0.0);
        for step in 0..900 {
            if step % 30 == 0 {
                hero.steer(vector(&mut random, 6.0) - hero.position() / 2.0);
                (random.below(2) == 0).then(|| hero.jump());
            }
            let before = hero.position();
            hero.step(STEP, &solids, &solids);
            let feet = hero.position();
            let body = Capsule::new(feet + Vec3::Y * 0.7, feet + Vec3::Y * 1.5, 0.3);
            let depth = deepest(&solids, body, 0.0).map_or(0.0, |it| -it.distance);
            let buried = solids.below(feet).unwrap().height - feet.y;
            assert!(
                depth < 0.01 && buried < 0.01,
                "seed {seed}, step {step}: {depth} {buried} {hero:?}"
            );
            assert!(feet.distance(before) < 0.6, "seed {seed}, step {step}: {before} {hero:?}");
            roamed += feet.distance(before);
        }
        assert!(roamed > 10.0, "seed {seed} is stuck: {hero:?}");
    }
}
