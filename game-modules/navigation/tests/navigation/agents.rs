use crate::{levels::*, walkers::*};
use bunraku::{Random, prelude::*};
use bunraku_navigation::{Agent, Avoided, NavMesh, Navigation, PathError, Progress};

/// Runs a case with agents that move themselves, and with agents that steer controllers.
fn both_ways(name: &str, mesh: &NavMesh, limit: f32, cast: impl Fn(&mut Walkers)) {
    for (has_controllers, suffix) in [(false, ""), (true, " with controllers")] {
        let mut game = Walkers::on(mesh);
        game.has_controllers = has_controllers;
        cast(&mut game);
        game.finish(&format!("{name}{suffix}"), limit);
        assert!(game.worst_miss() < 0.4, "{name}{suffix}: {}", game.worst_miss());
    }
}

#[test]
fn one_agent_takes_about_the_time_of_its_path_and_faces_its_way() {
    let mesh = storeys().triangles(wall([-2.0, -6.0], [-1.8, -1.0])).build().unwrap();
    let (from, to) = (at(3.0, -4.0), Vec3::new(3.0, 2.4, -4.0));
    let mut game = Walkers::on(&mesh);
    let walker = game.send(from, to);
    let ideal = mesh.path(from, to).unwrap().length() / SPEED;
    let seconds = game.finish("upstairs", 30.0);
    assert!((ideal * 0.9..ideal + 0.5).contains(&seconds), "{seconds} for {ideal}");
    assert!(game.worst_miss() < 0.04);
    let place = *game.app.context.world.get::<&Transform>(walker).unwrap();
    assert!((place.rotation * Vec3::Z).z < -0.8);
    (0..60).for_each(|_| game.step());
    assert!(game.position(walker).distance(place.translation) < 1e-3);
}

#[test]
fn two_pass_head_on_with_hardly_a_pause() {
    both_ways("head on", &ground(6.0).build().unwrap(), 4.8, |game| {
        game.send(at(-4.0, 0.0), at(4.0, 0.0));
        game.send(at(4.0, 0.0), at(-4.0, 0.0));
    });
}

#[test]
fn a_circle_swaps_sides() {
    let mesh = ground(6.0).build().unwrap();
    for (count, limit) in [(4, 8.0), (12, 15.0), (24, 25.0)] {
        both_ways(&format!("circle of {count}"), &mesh, limit, |game| {
            for index in 0..count {
                let angle = std::f32::consts::TAU * index as f32 / count as f32;
                let from = Quat::from_rotation_y(angle) * at(5.0, 0.0);
                game.send(from, -from);
            }
        });
    }
}

#[test]
fn groups_cross_in_passages_that_fit_one() {
    for (length, count, limit) in [(0.3, 1, 10.0), (4.0, 1, 15.0), (0.3, 6, 45.0), (3.0, 4, 45.0)] {
        let mesh = doorway(1.0, length).build().unwrap();
        both_ways(&format!("{count} each way through {length} m"), &mesh, limit, |game| {
            for index in 0..count {
                let from = at(3.0 + (index / 3) as f32 * 1.5, [0.0, 1.5, -1.5][index % 3]);
                game.send(from, -from);
                game.send(-from, from);
            }
        });
    }
}

#[test]
fn one_who_stands_in_a_doorway_makes_room_and_goes_back() {
    both_ways("guarded door", &doorway(1.0, 1.0).build().unwrap(), 12.0, |game| {
        game.send(Vec3::ZERO, Vec3::ZERO);
        game.send(at(-4.0, 0.0), at(4.0, 0.0));
    });
}

#[test]
fn one_backs_out_of_a_blind_alley_to_let_another_leave() {
    let mesh = doorway(1.0, 3.0).triangles(wall([1.5, -1.0], [2.0, 1.0])).build().unwrap();
    both_ways("blind alley", &mesh, 20.0, |game| {
        game.send(at(1.0, 0.0), at(-5.0, 3.0));
        game.send(at(-1.0, 0.0), at(1.0, 0.0));
    });
}

#[test]
fn two_who_cannot_pass_in_any_way_squeeze_by_in_the_end() {
    let level = [[-2.0, -1.5], [1.5, 2.0]].map(|[a, b]| wall([a, -1.0], [b, 1.0])).concat();
    let mut game = Walkers::on(&doorway(1.0, 3.0).triangles(level).build().unwrap());
    game.send(at(-1.0, 0.0), at(1.0, 0.0));
    game.send(at(1.0, 0.0), at(-1.0, 0.0));
    (0..480).for_each(|_| game.step());
    game.app.advance(20.0).unwrap();
    game.finish("squeeze", 0.1);
    assert!(game.worst_miss() < 0.4);
}

#[test]
fn random_errands_among_boxes_all_end() {
    for seed in 1..3 {
        let mut random = Random::new(seed);
        let mesh =
            cluttered(&scatter(&mut random, 14)).reachable_from(at(5.5, 5.5)).build().unwrap();
        let mut places: Vec<Vec3> = Vec::new();
        while places.len() < 28 {
            let place =
                mesh.nearest(at(random.between(-6.0..6.0), random.between(-6.0..6.0))).unwrap();
            places.extend(places.iter().all(|it| it.distance(place) > 1.0).then_some(place));
        }
        both_ways(&format!("errands {seed}"), &mesh, 40.0, |game| {
            places.chunks(2).for_each(|ends| _ = game.send(ends[0], ends[1]));
        });
    }
}

#[test]
fn many_with_one_goal_gather_round_it() {
    let mut game = Walkers::on(&doorway(1.2, 0.3).build().unwrap());
    for index in 0..12 {
        game.send(at(-5.0 + (index % 3) as f32, (index / 3) as f32), at(4.0, 0.0));
    }
    game.finish("gathering", 25.0);
    assert!(game.worst_miss() < 2.2, "{}", game.worst_miss());
}

#[test]
fn agents_go_round_the_player_on_the_side_that_is_open() {
    let mesh = ground(6.0).triangles(wall([-6.0, 0.5], [6.0, 1.0])).build().unwrap();
    for (from, z) in [(-4.0, 0.0), (4.0, 0.0), (-4.0, -0.1)] {
        both_ways(&format!("player from {from} at {z}"), &mesh, 5.0, |game| {
            game.app.context.world.spawn((Transform::from_xyz(0.0, 0.0, z), Avoided::new(0.3)));
            game.send(at(from, 0.0), at(-from, 0.0));
        });
    }
    // This player walks straight at the agent, and never gives way.
    both_ways("oncoming player", &ground(6.0).build().unwrap(), 5.0, |game| {
        let player =
            game.app.context.world.spawn((Transform::from_xyz(4.0, 0.0, 0.0), Avoided::new(0.3)));
        let walk = move |game: &Context| {
            game.world.get::<&mut Transform>(player).unwrap().translation.x -= 0.04;
        };
        game.app.add_system(Stage::Move, System::new("walk", walk));
        game.send(at(-4.0, 0.0), at(4.0, 0.0));
    });
}

#[test]
fn it_plans_anew_when_moved_and_when_the_mesh_changes() {
    let mut game = Walkers::on(&doorway(1.2, 0.3).build().unwrap());
    let walker = game.send(at(2.0, 4.0), at(5.0, 4.0));
    (0..20).for_each(|_| game.step());
    game.app.context.world.get::<&mut Transform>(walker).unwrap().translation = at(-2.0, 4.0);
    game.finish("moved", 7.0);
    assert!(game.worst_miss() < 0.04);

    let mut swap = |level: bunraku_navigation::NavMeshBuilder| {
        game.agent(walker).go_to(at(-3.0, 0.0));
        *game.app.context.single_mut::<NavMesh>().unwrap() = level.build().unwrap();
        game.step();
        game.agent(walker).progress()
    };
    assert_eq!(swap(doorway(0.0, 0.3)), Progress::Failed(PathError::NoWay));
    assert_eq!(swap(doorway(1.2, 0.3)), Progress::Walking);
    game.agent(walker).go_to(at(50.0, 0.0));
    game.step();
    assert_eq!(game.agent(walker).progress(), Progress::Failed(PathError::GoalOffMap));
}

#[test]
fn size_stop_distance_and_steering_alone_are_honoured() {
    let mut app = App::new();
    app.add_module(Navigation).unwrap();
    let mut spawn = |mut agent: Agent, z: f32| {
        agent.go_to(at(4.0, z));
        app.context.world.spawn((Transform::from_xyz(-4.0, 0.0, z), agent))
    };
    let wide = spawn(Agent::new(3.0).with_radius(0.7), -3.0);
    let shy = spawn(Agent::new(3.0).with_stop_distance(1.5), 0.0);
    let driven = spawn(Agent::new(3.0).only_steering(), 4.0);
    for radius in [0.8, 0.3] {
        app.context.world.spawn((doorway(1.2, 0.3).radius(radius).build().unwrap(),));
    }
    app.advance(4.0).unwrap();
    let mut state = |entity| {
        let (agent, place) =
            app.context.world.query_one_mut::<(&Agent, &Transform)>(entity).unwrap();
        (agent.progress(), agent.velocity().length(), place.translation.x)
    };
    assert_eq!(state(wide), (Progress::Failed(PathError::NoWay), 0.0, -4.0));
    assert!(matches!(state(shy), (Progress::Arrived, 0.0, 2.45..2.55)), "{:?}", state(shy));
    assert!(matches!(state(driven), (Progress::Walking, 2.9..3.01, -4.0)), "{:?}", state(driven));
}

#[test]
fn with_no_mesh_agents_spawned_on_one_point_part_and_walk_over_the_ground() {
    let mut app = App::new();
    app.add_module(Navigation).unwrap().context.ground =
        std::sync::Arc::new(bunraku::anim::ground::Flat(2.0));
    let agents =
        [(); 6].map(|()| app.context.world.spawn((Transform::IDENTITY, Agent::new(SPEED))));
    app.advance(3.0).unwrap();
    let place =
        |app: &App, entity| app.context.world.get::<&Transform>(entity).unwrap().translation;
    for (a, b) in (0..6).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert!(place(&app, agents[a]).distance(place(&app, agents[b])) > 0.599);
    }
    app.context.world.get::<&mut Agent>(agents[0]).unwrap().go_to(at(9.0, 0.0));
    app.advance(9.0).unwrap();
    assert!(place(&app, agents[0]).distance(Vec3::new(9.0, 2.0, 0.0)) < 0.04);
}
