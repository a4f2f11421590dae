//! Real clips on the figure and on real rigs, from the folder that `BUNRAKU_ASSETS` names.

use std::io::Write;
use std::path::PathBuf;

use bunraku::anim::humanoid::{Bone, Humanoid, Side};
use bunraku::anim::retarget::{Rig, SameRig};
use bunraku::anim::{Binding, ModelPose, Palette, Pose};
use bunraku::assets::{AssetErrorKind, Model};
use bunraku::math::Vec3;

use crate::FIGURE;

const LIBRARY: &str = "humanoids/universal-animation-library/AnimationLibrary_Godot_Standard.gltf";
const KNIGHT: &str = "kaykit/adventurers/Knight.glb";
const KENNEY: &str = "humanoids/fbx-ufbx/maya_kenney_character_7700_binary.fbx";
const HUMAN: &str = "humanoids/mesh2motion/human-male.glb";

fn pack(test: &str) -> Option<impl Fn(&str) -> Model> {
    let folder = std::env::var_os("BUNRAKU_ASSETS").map(PathBuf::from);
    if folder.is_none() {
        // The harness would capture `eprintln!`.
        let _ = writeln!(std::io::stderr(), "skipped (needs asset pack): {test}");
    }
    folder.map(|folder| move |file: &str| Model::load(folder.join(file)).unwrap())
}

/// A model's joint places in the frames of one clip, 60 to a second.
struct Film {
    humanoid: Humanoid,
    leg_length: f32,
    rest: ModelPose,
    frames: Vec<ModelPose>,
}

impl Film {
    fn of(model: &Model, clip: &str) -> Self {
        let (skeleton, clip) = (model.skeleton(), &model.clips()[model.clip_index(clip).unwrap()]);
        let (rig, rest) = (Rig::detect(skeleton).unwrap(), ModelPose::rest(skeleton));
        let steps = (clip.duration() * 60.0).round();
        let frame = |step| {
            let (mut pose, mut frame) = (Pose::rest(skeleton), rest.clone());
            clip.sample(clip.duration() * step as f32 / steps, &mut pose);
            skeleton.to_model(&pose, &mut frame);
            frame
        };
        let frames = (0..=steps as usize).map(frame).collect();
        Self { humanoid: rig.humanoid().clone(), leg_length: rig.leg_length(), rest, frames }
    }

    fn at(&self, bone: Bone, frame: usize) -> Vec3 {
        self.frames[frame].joint(self.humanoid.joint(bone).unwrap()).translation.into()
    }

    /// How far a joint is above its height at rest.
    fn lift(&self, bone: Bone, frame: usize) -> f32 {
        self.at(bone, frame).y - self.rest.joint(self.humanoid.joint(bone).unwrap()).translation.y
    }

    fn sole_lift(&self, side: Side, frame: usize) -> f32 {
        self.lift(Bone::Foot(side), frame).min(self.lift(Bone::Toes(side), frame))
    }
}

/// The height of the lowest vertex of the skinned parts whose names hold `name`.
fn lowest_vertex(model: &Model, name: &str, frame: &ModelPose) -> f32 {
    let (mut palette, mut positions) = (Palette::new(model.skin()), Vec::new());
    palette.update(model.skin(), frame, model.skinning_method());
    let mut lowest = f32::INFINITY;
    for (index, part) in model.parts().iter().enumerate() {
        if matches!(part.binding, Binding::Skinned { .. }) && part.name.contains(name) {
            model.deform_part(index, &palette, &[], &mut positions);
            lowest = positions.iter().map(|position| position.y).fold(lowest, f32::min);
        }
    }
    lowest
}

/// The widest angle, in degrees, between the two films' lines from one joint to another.
fn widest_angle(films: [&Film; 2], from: Bone, to: Bone) -> f32 {
    let angle = |frame| {
        let [a, b] = films.map(|film| film.at(to, frame) - film.at(from, frame));
        a.angle_between(b).to_degrees()
    };
    (0..films[0].frames.len()).map(angle).fold(0.0, f32::max)
}

/// The farthest that the ball of a foot strays, in one contact, from the source's scaled path.
fn worst_slide(source: &Film, target: &Film, side: Side) -> f32 {
    let (ball, scale) = (Bone::Toes(side), target.leg_length / source.leg_length);
    let is_down = |frame: &usize| source.lift(ball, *frame) < 0.015;
    let down: Vec<usize> = (0..source.frames.len()).filter(is_down).collect();
    assert!(down.len() > 2, "the foot never lands");
    let gap = |frame| (target.at(ball, frame) - source.at(ball, frame) * scale).with_y(0.0);
    let slide =
        |run: &[usize]| run.iter().map(|it| gap(*it).distance(gap(run[0]))).fold(0.0, f32::max);
    down.chunk_by(|a, b| a + 1 == *b).map(slide).fold(0.0, f32::max)
}

#[test]
fn the_figure_fills_every_slot_but_grips_and_upper_chest() {
    let humanoid = Humanoid::detect(FIGURE.skeleton());
    assert_eq!((humanoid.scheme(), humanoid.unmapped().count()), (Some("figure"), 0));
    let missing: Vec<_> = humanoid.missing().map(|bone| bone.to_string()).collect();
    assert_eq!(missing, ["upper_chest", "left_grip", "right_grip"]);
}

#[test]
fn library_gaits_keep_their_feet_planted_on_other_rigs() {
    let Some(load) = pack("library_gaits_keep_their_feet_planted_on_other_rigs") else { return };
    let library = load(LIBRARY);
    for mut target in [load(KNIGHT), load(HUMAN), FIGURE.clone()] {
        for clip in ["Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop", "Crouch_Fwd_Loop", "Dance_Loop"] {
            target = target.with_clip_from(&library, clip).unwrap();
            let (from, to) = (Film::of(&library, clip), Film::of(&target, clip));
            let case = format!("{} in {clip}", target.name());
            let slide =
                worst_slide(&from, &to, Side::Left).max(worst_slide(&from, &to, Side::Right));
            let limit = if target.name() == "Knight" { 0.003 } else { 0.001 };
            assert!(slide < limit, "{case} slides {slide} m");
            for (ours, theirs) in to.frames.iter().zip(&from.frames).step_by(4) {
                let height = lowest_vertex(&target, "", ours);
                let expected = lowest_vertex(&library, "", theirs);
                assert!(height > expected.min(0.0) - 0.025, "{case} sinks to {height} m");
                assert!(expected > 0.005 || height < 0.01, "{case} floats at {height} m");
            }
        }
    }
}

#[test]
fn captured_and_authored_clips_play_upright_on_the_ground_with_the_sources_limbs() {
    let name = "captured_and_authored_clips_play_upright_on_the_ground_with_the_sources_limbs";
    let Some(load) = pack(name) else { return };
    let targets = [load(KNIGHT), load(HUMAN), FIGURE.clone()];
    let sources = [
        (LIBRARY, "rigify", "Walk_Loop"),
        ("humanoids/cmu-bvh/02_01.bvh", "cmu", "0"),
        ("humanoids/cmu-bvh/131_03.bvh", "biovision", "0"),
        ("humanoids/cmu-bvh/10_03.bvh", "daz", "0"),
        ("humanoids/fbx-pab/walk.fbx", "mixamo", "0"),
        ("humanoids/fbx-pab/run.fbx", "mixamo", "0"),
        (KENNEY, "mixamo", "0"),
    ];
    for (file, scheme, clip) in sources {
        let source = load(file);
        let from = Film::of(&source, clip);
        assert_eq!(from.humanoid.scheme(), Some(scheme));
        for target in &targets {
            let case = format!("{file} on {}", target.name());
            let to = Film::of(&target.clone().with_clip_from(&source, clip).unwrap(), "0");
            // The Knight's hips are so wide that they swing its legs far round a planted foot.
            let leg_limit = if target.name() == "Knight" { 60.0 } else { 6.0 };
            let angle = |a, b| widest_angle([&from, &to], a, b);
            for side in Side::BOTH {
                let arm = angle(Bone::UpperArm(side), Bone::LowerArm(side))
                    .max(angle(Bone::LowerArm(side), Bone::Hand(side)));
                let leg = angle(Bone::UpperLeg(side), Bone::Foot(side));
                let mut lifts: Vec<_> =
                    (0..to.frames.len()).map(|it| to.sole_lift(side, it)).collect();
                lifts.sort_by(f32::total_cmp);
                let (lowest, low) = (lifts[0], lifts[lifts.len() / 12]);
                assert!(arm < 0.5 && leg < leg_limit, "{case}: arm {arm}, leg {leg} degrees off");
                assert!(lowest > -0.01 && low < 0.03, "{case}: soles at {lowest} and {low} m");
            }
            let lean = angle(Bone::Hips, Bone::Head);
            assert!(lean < 15.0, "{case} leans by {lean}");
        }
    }
}

#[test]
fn a_clip_library_of_the_same_rig_is_copied_by_name() {
    let Some(load) = pack("a_clip_library_of_the_same_rig_is_copied_by_name") else { return };
    let library = load("kaykit/animations/Rig_Medium_MovementBasic.glb");
    let knight = load(KNIGHT).with_clips_from(&library).unwrap();
    assert_eq!(knight.clip_index("Running_A").unwrap(), library.clip_index("Running_A").unwrap());
    assert_eq!(knight.clips().iter().filter(|clip| clip.name() == "Running_A").count(), 1);
    assert!(knight.clip_index("Cheer").is_ok());
    let (from, to) = (Film::of(&library, "Running_A"), Film::of(&knight, "Running_A"));
    for (bone, _) in from.humanoid.mapped() {
        for frame in 0..from.frames.len() {
            assert!(from.at(bone, frame).distance(to.at(bone, frame)) < 1e-3, "{bone}");
        }
    }
}

#[test]
fn an_fbx_clip_saved_in_mid_stride_is_still_of_its_characters_rig() {
    let name = "an_fbx_clip_saved_in_mid_stride_is_still_of_its_characters_rig";
    let Some(load) = pack(name) else { return };
    let (walk, man) = (load("humanoids/fbx-pab/walk.fbx"), load("humanoids/fbx-pab/arnaud.fbx"));
    assert!(SameRig::find(walk.skeleton(), walk.clips(), man.skeleton()).is_some());
    assert!(SameRig::find(walk.skeleton(), walk.clips(), load(KENNEY).skeleton()).is_none());
}

#[test]
fn stout_and_posed_targets_rest_on_the_ground() {
    let Some(load) = pack("stout_and_posed_targets_rest_on_the_ground") else { return };
    let library = load(LIBRARY);
    for (file, clip, part) in [(KNIGHT, "Death01", "Body"), (KENNEY, "Idle_Loop", "")] {
        let model = load(file).with_clip_from(&library, clip).unwrap();
        let height = lowest_vertex(&model, part, Film::of(&model, clip).frames.last().unwrap());
        assert!(height.abs() < 0.06, "{file} is at {height} m");
    }
}

#[test]
fn a_wolfs_clips_are_refused_by_name() {
    let Some(load) = pack("a_wolfs_clips_are_refused_by_name") else { return };
    let error = FIGURE.clone().with_clips_from(&load("humanoids/quaternius/Wolf.glb")).unwrap_err();
    assert_eq!(error.kind(), AssetErrorKind::Unsupported);
    assert!(error.file().unwrap().ends_with("Wolf.glb") && error.repair().contains("table"));
    let error = FIGURE.clone().with_clips_from(&load(HUMAN)).unwrap_err();
    assert!(error.to_string().contains("no clips"), "{error}");
}
