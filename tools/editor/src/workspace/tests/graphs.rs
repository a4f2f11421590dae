//! Editing a graph, and driving it.

use super::samples::GRAPH;
use super::{assert_near, number, pick, twist, with_bar, with_graph};
use crate::harness::Harness;
use crate::workspace::WorkspacePanel;
use bunraku::Random;
use bunraku::anim::graph::{Clock, Condition, Graph};
use bunraku::prelude::*;
use egui::vec2;

/// Saves, and reads the file.
fn saved(h: &mut Harness) -> Graph {
    h.click("Save");
    assert!(h.has("saved"), "{:?}", h.texts());
    h.panel(|it: &mut WorkspacePanel| Graph::load(it.subject.as_ref().unwrap().graph.path()))
        .unwrap()
}

#[test]
fn parameters_and_triggers_move_the_weights_and_the_pose() {
    let (mut h, _, _folder) = with_graph(GRAPH);
    h.enter("Value of speed", "0.5");
    h.click("State move");
    assert_eq!([number(&h, "Point 1"), number(&h, "Point 2")], [0.75, 0.25]);
    assert_near(twist(&mut h), 10.0, 0.2);
    h.drag_by("Drive speed", vec2(200.0, 0.0));
    h.frames(2);
    assert_near(twist(&mut h), 40.0, 0.1);

    // Half way through a fade of half a second.
    h.click("Fire ouch");
    h.frames(13);
    h.click("A step on");
    h.frames(4);
    assert_near(number(&h, "State flinch"), 0.5, 0.06);
    assert_near(number(&h, "State move") + number(&h, "State flinch"), 1.0, 1e-5);
    h.click("Play");
    h.frames(18);
    assert_near(twist(&mut h), 80.0, 0.1);
    assert!(h.has("creak"));
}

#[test]
fn states_and_transitions_are_added_joined_renamed_and_removed() {
    let (mut h, _, _folder) = with_graph(GRAPH);
    h.click("Add state");
    h.enter("Name", "spin");
    pick(&mut h, "Clips 1", "twist");
    h.click("Once");
    h.drag(h.rect("Connect spin").center(), h.rect("State move").center());
    pick(&mut h, "Add condition on…", "speed");
    pick(&mut h, "Condition 1 test", "<");
    h.enter("Condition 1 value", "3");
    h.click("State move");
    h.enter("Name", "stroll");
    h.click("State flinch");
    h.key(Button::Delete);
    let (before, by) = (h.rect("State spin").center(), vec2(40.0, -30.0));
    h.drag_by("State spin", by);
    assert!(h.rect("State spin").center().distance(before + by) < 6.0);

    let layer = saved(&mut h).layers.remove(0);
    let ([stroll, spin], [back]) = (&layer.states[..], &layer.transitions[..]) else {
        panic!("{layer:?}")
    };
    assert_eq!([&stroll.name, &spin.name, &spin.clips[0]], ["stroll", "spin", "twist"]);
    assert_eq!([&back.from[0], &back.to], ["spin", "stroll"]);
    assert_eq!(
        (back.exit_time, &back.when[..]),
        (Some(1.0), &[Condition::below("speed", 3.0)][..])
    );
}

#[test]
fn blend_points_events_and_the_clock_are_edited() {
    let (mut h, _, _folder) = with_graph(GRAPH);
    h.enter("Value of speed", "1");
    h.click("State move");
    let [idle, walk] = ["Point 1", "Point 2"].map(|point| h.rect(point).center());
    h.drag(walk, idle.lerp(walk, 0.625));
    h.frames(2);
    assert_near(number(&h, "Point 2 x"), 1.25, 0.011);
    assert_near(twist(&mut h), 32.0, 0.5);
    pick(&mut h, "Add point…", "twist");
    h.enter("Point 3 x", "4");
    h.click("General");
    h.click("Real time");

    h.click("Clips");
    h.click("walk");
    h.enter("Time", "0.2");
    h.click("Add event");
    h.drag(h.rect("Event event").center(), h.rect("Timeline").center());
    h.click("Graph");
    h.click("Events");
    h.enter("Event 2 name", "step");
    h.click("Remove event 1");

    let graph = saved(&mut h);
    let (points, [event]) = (&graph.layers[0].states[0].points, &graph.events[..]) else {
        panic!()
    };
    assert_eq!((&*points[2].clip, &points[2].at[..]), ("twist", &[4.0][..]));
    assert_eq!((&*event.name, &*event.clip, event.time), ("step", "walk", 1.0));
    assert_eq!(graph.clock, Clock::Real);
}

#[test]
fn a_role_is_given_another_clip_and_the_generated_layer_can_be_written_out() {
    let (mut h, _folder) = with_bar();
    h.click("Graph");
    h.click("Roles");
    pick(&mut h, "idle", "hit");
    h.frames(2);
    assert_near(twist(&mut h), 80.0, 0.1);
    let graph = saved(&mut h);
    assert!(graph.auto && graph.layers.is_empty() && graph.roles["idle"] == ["hit"]);

    h.click("Arrow any to hit");
    h.enter("Duration", "0.75");
    let graph = saved(&mut h);
    assert!(!graph.auto && graph.roles.is_empty());
    assert_eq!(graph.layers[0].states[0].points[0].clip, "hit");
    assert!(graph.layers[0].transitions.iter().any(|it| it.to == "hit" && it.duration == 0.75));
}

#[test]
fn a_diagnostic_gives_its_repair_and_leads_to_its_place() {
    let (mut h, _, _folder) = with_graph(&GRAPH.replace(r#"["hit"]"#, r#"["hitt"]"#));
    let fault = h.texts().into_iter().find(|it| it.contains(r#"no clip "hitt""#)).unwrap();
    assert!(fault.ends_with(r#"Repair: name a clip that exists, such as "hit""#), "{fault}");
    h.click(&fault);
    assert!(h.has("1 error") && h.value("Name") == "flinch");
    pick(&mut h, "Clips 1", "hit");
    assert!(!h.has("1 error"));

    // The last good graph plays on through a new fault.
    h.click("Play now");
    h.click("Gait");
    h.frames(2);
    assert!(h.shows("a gait loops"));
    assert_near(twist(&mut h), 80.0, 0.1);
}

/// These run many frames.
mod screens {
    use super::*;
    use crate::workspace::tests::COMMAND;

    const ACTIONS: usize = 30;

    #[test]
    fn any_clicks_and_drags_can_be_undone_and_redone() {
        let (mut h, _, _folder) = with_graph(GRAPH);
        let (mut random, first) = (Random::new(3), Graph::from_text(GRAPH).unwrap().to_text());
        let (below, diagram) = (h.rect("General").top(), h.rect("Diagram"));
        for _ in 0..ACTIONS {
            let mut within = |x, y| egui::pos2(random.between(x), random.between(y));
            let on_form = within(10.0..320.0, below..500.0);
            let on_diagram =
                within(diagram.left()..diagram.right(), diagram.top()..diagram.bottom());
            let state = ["State move", "State flinch", "Arrow move to flinch"][random.below(3)];
            match random.below(6) {
                0 if h.has(state) => h.click(state),
                1 if h.has(state) => h.drag(h.rect(state).center(), on_diagram),
                2 => h.drag(on_form, on_form + vec2(30.0, 0.0)),
                _ => h.click_at(on_form),
            }
        }
        h.key(Button::Escape);
        let last = saved(&mut h).to_text();
        assert_ne!(last, first);
        for (key, expected) in [(Button::Z, first), (Button::Y, last)] {
            (0..ACTIONS).for_each(|_| h.chord(COMMAND, key));
            assert_eq!(saved(&mut h).to_text(), expected);
        }
    }
}
