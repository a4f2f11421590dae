//! Animation graphs on real rigs, from the folder that `BUNRAKU_ASSETS` names.

use crate::packs::pack;
use bunraku_anim::graph::{Animator, Graph, RootMode, RootMotion, State};
use bunraku_anim::{Clip, ModelPose, Pose};
use bunraku_assets::Model;

const KNIGHT: &str = "kaykit/adventurers/Knight.glb";
const LIBRARY: &str = "humanoids/universal-animation-library/AnimationLibrary_Godot_Standard.gltf";

/// Each state that `auto` makes, with its clips; they must bind with no warning.
fn roles(model: &Model) -> Vec<String> {
    let graph = Graph::auto(model.clips().iter().map(Clip::name)).unwrap();
    assert_eq!(graph.diagnose(model.skeleton(), model.clips()), []);
    let describe = |state: &State| {
        let clips = state.clips.iter().chain(state.points.iter().map(|point| &point.clip));
        clips.fold(format!("{}:", state.name), |line, clip| format!("{line} {clip}"))
    };
    graph.layers[0].states.iter().map(describe).collect()
}

#[test]
fn auto_finds_the_knights_roles_and_the_manuals_graph_fits_him() {
    let Some(pack) = pack("auto_finds_the_knights_roles_and_the_manuals_graph_fits_him") else {
        return;
    };
    let knight = Model::load(pack.join(KNIGHT)).unwrap();
    let expected = [
        "move: Idle Walking_A Running_A",
        "backward: Idle Walking_Backwards",
        "strafe_left: Idle Running_Strafe_Left",
        "strafe_right: Idle Running_Strafe_Right",
        "turn: Walking_A Idle Walking_A",
        "land: Jump_Land",
        "jump: Jump_Start",
        "air: Jump_Idle",
        "death: Death_A Death_B",
        "hit: Hit_A Hit_B",
        "attack: 1H_Melee_Attack_Chop 1H_Melee_Attack_Slice_Diagonal \
         1H_Melee_Attack_Slice_Horizontal 1H_Melee_Attack_Stab",
    ];
    assert_eq!(roles(&knight), expected);
    let manual = include_str!("../../docs/animation-graphs.md");
    let example = manual.split("```").find_map(|block| block.strip_prefix("toml")).unwrap();
    assert_eq!(Graph::from_text(example).unwrap().diagnose(knight.skeleton(), knight.clips()), []);
}

#[test]
fn auto_finds_the_librarys_roles_and_its_roll_travels() {
    let Some(pack) = pack("auto_finds_the_librarys_roles_and_its_roll_travels") else { return };
    let library = Model::load(pack.join(LIBRARY)).unwrap();
    let expected = [
        "move: Idle_Loop Walk_Loop Jog_Fwd_Loop Sprint_Loop",
        "crouch: Crouch_Idle_Loop Crouch_Fwd_Loop",
        "turn: Walk_Loop Idle_Loop Walk_Loop",
        "land: Jump_Land",
        "jump: Jump_Start",
        "air: Jump_Loop",
        "death: Death01",
        "hit: Hit_Chest Hit_Head",
        "attack: Sword_Attack",
    ];
    assert_eq!(roles(&library), expected);

    let (skeleton, roll) =
        (library.skeleton(), &library.clips()[library.clip_index("Roll_RM").unwrap()]);
    let (mut pose, mut model) = (Pose::rest(skeleton), ModelPose::rest(skeleton));
    let [from, to] = [0.0, roll.duration()].map(|time| {
        roll.sample(time, &mut pose);
        skeleton.to_model(&pose, &mut model);
        glam::Vec3::from(model.joint(skeleton.find("root").unwrap()).translation)
    });
    let graph = Graph::single(
        State::clip("roll", "Roll_RM").once(true).root_motion(RootMode::TravelAndTurn),
    );
    let mut animator = Animator::new(graph.bind(skeleton, [roll]).unwrap(), 0);
    let total = (0..200).fold(RootMotion::NONE, |total, _| {
        animator.advance(1.0 / 60.0);
        total.then(animator.root_motion())
    });
    assert!(from.distance(to) > 1.0 && total.travel().distance(to - from) < 1e-3, "{total:?}");
}
