//! Lower update rates.

use crate::game::*;
use bunraku::anim::graph::{Graph, State};
use bunraku::prelude::*;
use bunraku_characters::Character;

const GROUP: usize = 12;

#[test]
fn small_and_unseen_characters_take_turns_and_lose_no_event() {
    let mut app = game();
    app.context.world.spawn((Camera::default(), Transform::IDENTITY));
    let ticking = (0..20).map(|index| 0.025 + index as f32 * 0.05);
    let graph = Graph::single(State::clip("slide", "slide"));
    let graph = ticking.fold(graph, |graph, time| graph.event("tick", "slide", time));
    // The cube's radius is 1.73 m, so it covers 4.2 m / depth of the picture.
    let groups = [(-12.0, 1), (-80.0, 2), (-150.0, 4), (-900.0, 6), (30.0, 6)].map(|(z, wait)| {
        let at = Transform::from_xyz(0.0, 0.0, z);
        ([(); GROUP].map(|()| spawn(&mut app, &PUPPET, &graph, at)), wait)
    });
    app.update_frame().unwrap();
    let mut events = 0;
    for tick in 1..=60 {
        run(&mut app, 1);
        for (group, wait) in &groups {
            let character = |entity: &Entity| app.context.world.get::<&Character>(*entity).unwrap();
            let posed: Vec<_> = group.iter().filter(|it| character(it).is_posed()).collect();
            assert_eq!(posed.len(), GROUP / wait, "at a wait of {wait}");
            let lag = |it: &Entity| tick as f32 / 60.0 - joint_place(&app, *it, "hand").z;
            assert!(posed.into_iter().all(|it| lag(it).abs() < 1e-4));
            assert!(group.iter().all(|it| lag(it) < *wait as f32 / 60.0));
            events += group.iter().map(|it| character(it).events().len()).sum::<usize>();
        }
    }
    assert_eq!(events, 20 * GROUP * groups.len());
}

#[test]
fn a_steady_frame_allocates_no_more_for_more_characters() {
    let allocations = |count| {
        let mut app = game();
        for _ in 0..count {
            let body = ModelInstance::new(FIGURE.clone());
            let character = Character::new(FIGURE_GRAPH.clone(), 0);
            app.context.world.spawn((Transform::IDENTITY, body, character));
        }
        run(&mut app, 3);
        allocation_counter::measure(|| run(&mut app, 10)).count_total
    };
    // Few enough to stay on this thread, where they are counted.
    let (few, many) = (allocations(2), allocations(60));
    assert!(many <= few + 4, "{few} and {many}");
}
