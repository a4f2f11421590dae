//! How the samurai's clips join up, and what happens in them.

use bunraku::anim::Skeleton;
use bunraku::anim::graph::{
    ActionLayer, Condition, Graph, Layer, OneShot, Point, State, Transition,
};
use bunraku::anim::humanoid::{Bone, Humanoid};

/// The clip, the event and its time in seconds.
const EVENTS: [(&str, &str, f32); 20] = [
    ("walk", "footstep", 0.0),
    ("walk", "footstep", 0.525),
    ("run", "footstep", 0.0),
    ("run", "footstep", 0.32),
    ("slash", "swing", 0.33),
    ("slash", "footstep", 0.38),
    ("slash", "hit", 26.0 / 60.0),
    ("kick", "swing", 0.27),
    ("kick", "hit", 22.0 / 60.0),
    ("kick", "footstep", 0.72),
    ("slide_cut", "slide", 0.16),
    ("slide_cut", "swing", 0.4),
    ("slide_cut", "hit", 0.5),
    ("slide_cut", "footstep", 1.12),
    ("leap", "jump", 0.0),
    ("leap", "land", 0.65),
    ("hop", "jump", 0.0),
    ("summon", "cast", 0.5),
    ("judge", "cast", 0.62),
    ("loose", "cast", 0.3),
];

/// The share of the pose that a hop takes. The rest is the gait, which goes on under it.
const HOP_WEIGHT: f32 = 0.7;

/// The metres a second at which a hover is all glide.
const GLIDING_SPEED: f32 = 5.0;

/// A graph of the [samurai](crate::samurai)'s clips, for it or for a humanoid that has borrowed
/// them.
///
/// | Layer | States | Played once by the trigger of their name |
/// |---|---|---|
/// | `base` | `move`, `stance`, `crouch`, `hover`, `menace` | `slash`, `kick`, `slide_cut`, `leap` |
/// | `hop` | | `hop` |
/// | `gesture`, from the waist up | | `summon`, `judge`, `loose` |
///
/// Its events are `footstep`, `swing`, `hit`, `slide`, `jump`, `land` and `cast`.
pub fn samurai_graph(skeleton: &Skeleton) -> Graph {
    let gaits = [Point::new("idle").speed(0.0), "walk".into(), "run".into()];
    let flying = [Point::new("hover").at([0.0]), Point::new("glide").at([GLIDING_SPEED])];
    let mut base = Layer::new("base")
        .state(State::blend("move", ["speed"], gaits).gait(true).smoothing(0.06))
        .state(State::clip("stance", "stance"))
        .state(State::clip("crouch", "crouch"))
        .state(State::blend("hover", ["speed"], flying).smoothing(0.15))
        .state(State::clip("menace", "menace").random_start(true).rate_parameter("pace"));
    for name in ["slash", "kick", "slide_cut", "leap"] {
        // One who sets off does not wait for the end of the recovery.
        let leaving = Transition::to("move").from([name]).exit_time(0.72).duration(0.15);
        let leaving = leaving.when(Condition::above("speed", 1.0));
        base = base.one_shot(shot(name).exit_time(0.88)).transition(leaving);
    }
    let hop = Layer::new("hop").weight(HOP_WEIGHT).state(State::empty("rest"));

    let humanoid = Humanoid::detect(skeleton);
    let waist =
        [Bone::Spine, Bone::Chest, Bone::Head].into_iter().find_map(|it| humanoid.joint(it));
    let arms = ActionLayer::new("gesture", [waist.map_or("spine", |joint| skeleton.name(joint))]);
    let gestures = ["summon", "judge", "loose"].map(|name| shot(name).exit_time(0.8));

    let graph = Graph::new().parameter("pace", 1.0).layer(base);
    let graph = graph.layer(hop.one_shot(shot("hop").exit_time(0.8).fade_out(0.12)));
    let graph = graph.layer(gestures.into_iter().fold(arms, ActionLayer::action));
    EVENTS.into_iter().fold(graph, |graph, (clip, name, time)| graph.event(name, clip, time))
}

fn shot(name: &str) -> OneShot {
    OneShot::new(name, [name]).fade_in(0.08)
}
