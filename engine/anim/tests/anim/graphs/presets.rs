//! The builders, and roles from names.

use super::rig::*;
use bunraku_anim::graph::*;

/// Has every kind of state that the builders make.
pub(super) fn character() -> Graph {
    let body =
        Locomotion::new("idle").gait("walk").gait("run").backward("back").strafes("left", "right");
    let body = body.crouch("sway", Some("walk".into())).jump("rise").air("swing").land("slow");
    let body = body
        .one_shot(OneShot::new("hit", ["one", "two"]).blend(Blend::Inertialize))
        .one_shot(OneShot::new("attack", ["arc"]).root_motion(RootMode::TravelAndTurn))
        .one_shot(OneShot::death(["rise"]));
    let arms = ActionLayer::new("arms", ["spine"]).action(OneShot::new("wave", ["slow"]));
    let recoil =
        ActionLayer::new("recoil", ["arm"]).additive().action(OneShot::new("shoot", ["rise"]));
    let graph = Graph::new().layer(body).layer(arms).layer(recoil);
    graph.event("step", "walk", 0.25).event("step", "run", 0.4).event("strike", "arc", 0.5)
}

fn follow<'a>(moves: impl IntoIterator<Item = (Movement, &'a str)>) {
    let mut animator = start(&character());
    assert_eq!(animator.graph().warnings(), []);
    for (index, (movement, state)) in moves.into_iter().enumerate() {
        animator.set_movement(&movement);
        for _ in 0..4 {
            animator.advance(STEP);
            assert_eq!(animator.now(0), state, "move {index}");
        }
    }
}

#[test]
fn directions_have_hysteresis() {
    let heading = |degrees: f32| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Movement::default().velocity_right(sin).velocity_forward(cos)
    };
    let turning = |rate| Movement::default().turn_rate(rate);
    follow([
        (heading(45.0), "move"),
        (heading(55.0), "strafe_right"),
        (heading(45.0), "strafe_right"),
        (heading(115.0), "strafe_right"),
        (heading(125.0), "backward"),
        (heading(115.0), "backward"),
        (heading(-90.0), "strafe_left"),
        (heading(-30.0), "move"),
        (heading(-135.0), "backward"),
        (turning(0.6), "move"),
        (turning(-1.0), "turn"),
        (turning(0.6), "turn"),
        (turning(0.3), "move"),
        (heading(90.0).crouched(true), "crouch"),
        (heading(0.0).turn_rate(3.0), "move"),
    ]);
}

#[test]
fn jumps_follow_the_body() {
    let aloft = |speed| Movement::default().airborne(true).vertical_speed(speed);
    let still = Movement::default();
    follow([
        (still.vertical_speed(2.0), "move"),
        (aloft(-0.1), "move"),
        (aloft(4.0), "jump"),
        (aloft(0.2), "jump"),
        (aloft(-0.1), "air"),
        (aloft(4.0), "jump"),
        (still, "land"),
        (aloft(-2.0), "air"),
        (still, "land"),
        (aloft(4.0), "jump"),
    ]);
    let mut animator = start(&character());
    animator.seek(animator.graph().state("base", "land").unwrap(), 0.0);
    animator.run(1.7);
    assert_eq!(animator.now(0), "move");
}

#[test]
fn one_shots_rank_in_order_and_death_wins_and_holds() {
    let mut animator = start(&character());
    ["attack", "hit", "wave"].iter().for_each(|trigger| animator.fire(trigger));
    animator.run(1.0);
    assert_eq!((animator.now(0), animator.now(1)), ("hit", "wave"));
    animator.run(1.25);
    assert_eq!((animator.now(0), animator.now(1)), ("move", "rest"));

    ["hit", "death", "wave"].iter().for_each(|trigger| animator.fire(trigger));
    animator.run(1.5);
    animator.fire("hit");
    animator.fire("death");
    animator.play(animator.graph().state("base", "move").unwrap(), 0.0, Blend::Crossfade);
    animator.advance(STEP);
    assert_eq!((animator.now(0), animator.phase(0)), ("death", 1.0));
    assert_eq!(animator.pose(1.0).joint(ARM).translation.x, 1.0, "the dead do not wave");
    animator.reset();
    assert_eq!(animator.now(0), "move");
}

#[test]
fn roles_need_every_word_to_fit() {
    let clips = "Sit_Idle, Walk_Backwards, Armature|Standing Idle 01, WalkCycle, Walk_L, Death_Pose, Dying, \
                 Block_Attack, SwordAttack2, SwordAttack_RM, Axe_Attack, Left Turn, Jump, Runway";
    for (role, expected) in [
        (Role::Idle, &["Armature|Standing Idle 01"][..]),
        (Role::Walk, &["WalkCycle"]),
        (Role::Backward, &["Walk_Backwards"]),
        (Role::StrafeLeft, &["Walk_L"]),
        (Role::TurnLeft, &["Left Turn"]),
        (Role::Death, &["Dying"]),
        (Role::Attack, &["SwordAttack2"]),
        (Role::Run, &[]),
        (Role::Air, &[]),
    ] {
        assert_eq!(role.find(clips.split(", ")), expected);
    }
    assert_eq!(Role::Idle.find(["Spider_Walk", "Spider_Idle", "Spider_Jump"]), ["Spider_Idle"]);
    assert!(Role::Idle.find(["Swim_Fwd", "Swim_Idle", "Swim_Back"]).is_empty());
    let error = Graph::auto(["Survey", "Walk", "Run"]).unwrap_err();
    assert!(error.to_string().contains("no clip is named like an idle"));
}

#[test]
fn chosen_roles_replace_those_found_by_name() {
    let parse =
        |roles: &str| Graph::from_text(&format!("version = 1\nauto = true\n[roles]\n{roles}"));
    let graph = parse("idle = ['two']\nhit = ['one']\nrun = []\nswim = ['zero']").unwrap();
    let mut animator = start(&graph);
    let bound = animator.graph().clone();
    assert_eq!((animator.value(), bound.source()), (2.0, &graph));
    assert_eq!((bound.gait_speed("walk").is_some(), bound.gait_speed("run")), (true, None));
    assert_eq!(bound.warnings().iter().map(|it| &*it.path).collect::<Vec<_>>(), ["roles.swim"]);
    animator.fire("hit");
    animator.run(0.5);
    assert_eq!(animator.value(), 1.0);

    let error = parse("walk = ['wolk']").unwrap().bind(&SKELETON, &*CLIPS).unwrap_err();
    assert!(error.to_string().starts_with("roles.walk: there is no clip \"wolk\""), "{error}");
}

#[test]
fn reported_weights_are_those_in_the_pose() {
    let points = [Point::new("one").at([0.0]), Point::new("two").at([4.0])];
    let states = [looped("zero"), State::blend("mix", ["speed"], points)];
    let mut animator = start(&Graph::new().layer(switchboard(states, 1.0, Blend::Crossfade)));
    let [zero, mix] = ["zero", "mix"].map(|name| animator.graph().state("base", name).unwrap());
    assert_eq!(animator.graph().blend_places(mix)[1].x, 4.0);
    assert_eq!(animator.point_weights(mix).count(), 0);
    animator.put("speed", 1.0);
    for trigger in ["mix", "zero", "mix"] {
        animator.fire(trigger);
        animator.run(0.25);
        assert_eq!(animator.point_weights(mix).collect::<Vec<_>>(), [(0, 0.75), (1, 0.25)]);
        assert_near(animator.state_weight(mix) * 1.25, animator.value(), 1e-3);
        assert_near(animator.state_weight(mix) + animator.state_weight(zero), 1.0, 1e-6);
    }
}
