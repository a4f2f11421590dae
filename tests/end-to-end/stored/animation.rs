//! Animation graphs and tables of bone names.

use super::text;
use bunraku::anim::{
    graph::{
        Blend, Clock, Comparison, Condition, Graph, Layer, Point, RootMode, State, Transition,
    },
    humanoid::{Humanoid, Scheme},
};
use bunraku::{anim::SkeletonBuilder, prelude::*};
use std::path::Path;

pub(super) fn graph(path: &Path) {
    let point = Point::new("walk").at([1.5]).speed(1.25).offset(0.5).own_pace(true);
    let mut moving = State::blend("move", ["speed"], [point])
        .smoothing(0.125)
        .rate(1.25)
        .rate_parameter("pace")
        .random_start(true)
        .gait(true)
        .root_motion(RootMode::TravelAndTurn);
    moving.position = Some([40, -80]);
    let falling = State::variants("fall", ["fall", "stumble"])
        .once(true)
        .start(0.25)
        .speed(2.0)
        .root_motion(RootMode::Travel)
        .terminal(true);
    let tripping = Transition::to("fall")
        .from(["move"])
        .when(Condition::off("grounded"))
        .when(Condition::new("speed", Comparison::AtLeast, 0.5).absolute(true))
        .trigger("trip")
        .exit_time(0.75)
        .duration(0.5)
        .blend(Blend::Inertialize);
    let arms = Layer::new("arms")
        .weight(0.5)
        .weight_parameter("aim")
        .additive(true)
        .morphs(true)
        .mask("chest", 0.75)
        .state(State::clip("wave", "wave").reference("stance"));
    let mut wanted = Graph::new()
        .clock(Clock::Real)
        .root("hips")
        .feet(["foot.l", "foot.r"])
        .parameter("aim", 0.25)
        .parameter("grounded", 1.0)
        .parameter("pace", 1.5)
        .parameter("speed", 0.5)
        .layer(Layer::new("base").state(moving).state(falling).transition(tripping))
        .layer(arms)
        .event("thud", "fall", 0.375);
    wanted.auto = true;
    wanted.roles.insert("idle".into(), vec!["stance".into()]);
    assert_eq!(Graph::from_text(&text(path)).unwrap(), wanted);
}

pub(super) fn scheme(path: &Path) {
    let stored = text(path);
    let scheme = Scheme::from_text(&stored).unwrap();
    assert_eq!(scheme.name(), "french");
    assert_ne!(scheme, Scheme::from_text(&stored.replace("queue", "aile")).unwrap());

    let (mut builder, mut parent) = (SkeletonBuilder::new(), None);
    for name in ["Hanches", "Crochet", "Index1.D", "Index2.D"] {
        parent = Some(builder.joint(name, parent, Transform::from_translation(Vec3::Y)));
    }
    let humanoid = Humanoid::with_scheme(&builder.build().unwrap(), &scheme);
    let mapped: Vec<_> = humanoid.mapped().map(|(bone, joint)| format!("{bone} {joint}")).collect();
    assert_eq!(mapped, ["hips 0", "right_hand 1", "right_index_1 2", "right_index_2 3"]);
}
