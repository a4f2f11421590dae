//! Foot placement under the automatic graph, measured on skinned vertices in the world.

use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use bunraku::anim::graph::{Animator, BoundGraph, Graph, Movement, MovementTracker, Scratch};
use bunraku::anim::ground::{Flat, Ground, HeightField, Surface};
use bunraku::anim::ik::{FootPlacer, Legs};
use bunraku::anim::{BindMesh, Binding, Clip, Influences, ModelPose, Palette, Pose, deform};
use bunraku::assets::Model;
use bunraku::math::{DAffine3, Vec3};

use crate::FIGURE;

const LIBRARY: &str = "humanoids/universal-animation-library/AnimationLibrary_Godot_Standard.gltf";
const STEP: f32 = 1.0 / 60.0;
/// A vertex that the graph's own pose has below this height is on the ground.
const CONTACT: f32 = 0.005;
/// The tangent of 30 degrees.
const SLOPE: f32 = 0.577_350_3;

/// Steps 30 cm deep that rise by this much along +Z.
struct Stairs(f32);

impl Ground for Stairs {
    fn below(&self, point: Vec3) -> Option<Surface> {
        Some(Surface::new((point.z / 0.3).floor() * self.0, Vec3::Y))
    }
}

/// A model with its graph and legs, and the vertices that rest below its ankles.
struct Walker {
    model: Model,
    graph: Arc<BoundGraph>,
    legs: Arc<Legs>,
    soles: Vec<(Vec<Vec3>, Influences, Binding)>,
    /// Those of its own walk and run.
    speeds: [f32; 2],
}

/// The soles in one frame, in the world.
struct Frame {
    /// The height of the character's origin.
    floor: f32,
    /// Without foot placement, and with it.
    source: Vec<Vec3>,
    placed: Vec<Vec3>,
    /// The pelvis, and each hip, knee and ankle.
    joints: Vec<Vec3>,
    planted: [bool; 2],
}

impl Walker {
    fn new(model: Model, gaits: [&str; 2]) -> Self {
        let graph = Graph::auto(model.clips().iter().map(Clip::name)).unwrap();
        let graph = graph.bind(model.skeleton(), model.clips()).unwrap();
        let sole = |part: &bunraku::assets::Part| {
            let mesh = model.meshes()[part.mesh].bind_mesh();
            let low: Vec<u32> =
                (0..).zip(mesh.positions).filter(|it| it.1.y < 0.08).map(|it| it.0).collect();
            let positions = low.iter().map(|vertex| mesh.positions[*vertex as usize]).collect();
            Some((positions, mesh.influences?.remapped(&low), part.binding))
        };
        let soles = model.parts().iter().filter_map(sole).collect();
        let speeds = gaits.map(|clip| graph.gait_speed(clip).unwrap());
        Self { legs: Arc::new(model.legs().unwrap()), model, graph, soles, speeds }
    }

    /// The figure and, with the asset packs, the Universal Animation Library's rig.
    fn all(test: &str) -> Vec<Self> {
        let library = std::env::var_os("BUNRAKU_ASSETS").map(|it| PathBuf::from(it).join(LIBRARY));
        if library.is_none() {
            // The harness would capture `eprintln!`.
            let _ =
                writeln!(std::io::stderr(), "skipped (needs asset pack): {test} on the library");
        }
        let library =
            library.map(|it| Self::new(Model::load(it).unwrap(), ["Walk_Loop", "Jog_Fwd_Loop"]));
        [Self::new(FIGURE.clone(), ["walk", "run"])].into_iter().chain(library).collect()
    }

    /// From its walk, at 0, to its run, at 1.
    fn speed(&self, share: f32) -> f32 {
        self.speeds[0] + (self.speeds[1] - self.speeds[0]) * share
    }

    fn skinned(&self, pose: &Pose, place: DAffine3) -> (Vec<Vec3>, Vec<Vec3>) {
        let (model, place) = (&self.model, place.as_affine3a());
        let (mut joints, mut palette) =
            (ModelPose::rest(model.skeleton()), Palette::new(model.skin()));
        model.skeleton().to_model(pose, &mut joints);
        palette.update(model.skin(), &joints, model.skinning_method());
        let (mut all, mut part) = (Vec::new(), Vec::new());
        for (positions, influences, binding) in &self.soles {
            let mesh = BindMesh::new(positions, Some(influences));
            deform(&mesh, *binding, &palette, &[], &mut part, None);
            all.extend(part.iter().map(|vertex| place.transform_point3(*vertex)));
        }
        (all, self.legs.joints().map(|it| (place * joints.joint(it)).translation.into()).collect())
    }

    /// Three seconds of travel, after one to get going. The origin keeps to the ground.
    fn film(&self, ground: &dyn Ground, speed: f32, turn_rate: f32) -> Vec<Frame> {
        let skeleton = self.model.skeleton();
        let (mut animator, mut tracker) =
            (Animator::new(self.graph.clone(), 1), MovementTracker::default());
        let (mut scratch, mut pose) = (Scratch::new(skeleton), Pose::rest(skeleton));
        let (mut placer, mut at, mut frames) =
            (FootPlacer::new(self.legs.clone()), Vec3::Z * 0.1, Vec::new());
        for step in 0..240 {
            let yaw = turn_rate * STEP * step as f32;
            at += Vec3::new(yaw.sin(), 0.0, yaw.cos()) * speed * STEP;
            at.y = ground.below(at).unwrap().height;
            animator.set_movement(&tracker.observe(at, yaw, STEP));
            animator.advance(STEP);
            animator.sample(1.0, &mut scratch, &mut pose);
            let place =
                DAffine3::from_translation(at.as_dvec3()) * DAffine3::from_rotation_y(yaw.into());
            let source = pose.clone();
            placer.apply(&mut pose, place, ground, STEP);
            if step >= 60 {
                let (source, (placed, joints)) =
                    (self.skinned(&source, place).0, self.skinned(&pose, place));
                frames.push(Frame {
                    floor: at.y,
                    source,
                    placed,
                    joints,
                    planted: [0, 1].map(|it| placer.is_planted(it)),
                });
            }
        }
        frames
    }
}

/// The farthest that any vertex gets from where it landed, while the source has it on the floor.
fn worst_slide(frames: &[Frame], soles: impl Fn(&Frame) -> &[Vec3]) -> f32 {
    let (mut worst, mut contacts) = (0.0_f32, 0);
    for vertex in 0..frames[0].source.len() {
        let mut landed = None;
        for frame in frames {
            let at = soles(frame)[vertex].with_y(0.0);
            contacts += usize::from(landed.is_some());
            landed = (frame.source[vertex].y < frame.floor + CONTACT).then(|| landed.unwrap_or(at));
            worst = worst.max(landed.map_or(0.0, |landed| landed.distance(at)));
        }
    }
    assert!(contacts > 100, "the feet hardly land");
    worst
}

/// How far above the ground the lowest vertex of either foot is.
fn gap(soles: &[Vec3], ground: &dyn Ground) -> f32 {
    soles.iter().map(|it| it.y - ground.below(*it).unwrap().height).fold(f32::MAX, f32::min)
}

fn grounds() -> [(&'static str, Box<dyn Ground>); 7] {
    [
        ("flat", Box::new(Flat(0.0))),
        ("uphill", Box::new(HeightField(|_, z| SLOPE * z))),
        ("downhill", Box::new(HeightField(|_, z| -SLOPE * z))),
        ("across", Box::new(HeightField(|x, _| SLOPE * x))),
        (
            "ridges",
            Box::new(HeightField(|_, z: f32| SLOPE * (z.rem_euclid(3.0) - 1.0).abs().min(1.0))),
        ),
        ("upstairs", Box::new(Stairs(0.17))),
        ("downstairs", Box::new(Stairs(-0.17))),
    ]
}

#[test]
fn a_foot_slides_under_two_centimetres_from_a_walk_to_a_run() {
    for walker in Walker::all("foot sliding") {
        let mut unaided = 0.0_f32;
        for (share, turn_rate) in (0..=8).flat_map(|it| [0.0, 1.0].map(|turn| (it, turn))) {
            let speed = walker.speed(share as f32 / 8.0);
            let frames = walker.film(&Flat(0.0), speed, turn_rate);
            let slide = worst_slide(&frames, |it| &it.placed);
            assert!(slide < 0.02, "{} slides {slide} at {speed}, {turn_rate}", walker.model.name());
            unaided = unaided.max(worst_slide(&frames, |it| &it.source));
        }
        assert!(unaided > 0.05, "these gaits need no help: {unaided}");
    }
}

#[test]
fn soles_rest_on_slopes_and_stairs_and_never_sink_five_millimetres() {
    for walker in Walker::all("feet on slopes and stairs") {
        for (name, ground) in grounds() {
            for speed in [0.0, walker.speed(0.0), walker.speed(0.4), walker.speed(1.0)] {
                let case = format!("{} {name} at {speed}", walker.model.name());
                let mut planted = Vec::new();
                for frame in walker.film(&*ground, speed, 0.0) {
                    let gap = gap(&frame.placed, &*ground);
                    assert!(gap > -0.005, "{case} sinks {gap}");
                    planted.extend(frame.planted.contains(&true).then_some(gap));
                }
                planted.sort_by(f32::total_cmp);
                // A runner whose heel lands on a stair's edge pushes off over the drop.
                let is_leaping = name == "downstairs" && speed > walker.speed(0.0);
                let usual = planted[planted.len() / if is_leaping { 8 } else { 2 }];
                assert!(usual < 0.02, "{case} hovers {usual}");
            }
        }
    }
}

#[test]
fn the_pelvis_glides_while_the_origin_jumps_from_stair_to_stair() {
    let walker = Walker::new(FIGURE.clone(), ["walk", "run"]);
    for rise in [0.17, -0.17] {
        for pair in walker.film(&Stairs(rise), walker.speed(0.0), 0.0).windows(2) {
            let jump = pair[1].joints[0].y - pair[0].joints[0].y;
            assert!(jump.abs() < 0.06, "{jump} on stairs of {rise}");
        }
    }
}

#[test]
fn a_restored_animator_and_a_copied_placer_continue_bit_for_bit() {
    let walker = Walker::new(FIGURE.clone(), ["walk", "run"]);
    let skeleton = walker.model.skeleton();
    let play = |animator: &mut Animator, placer: &mut FootPlacer, steps: Range<usize>| {
        let (mut scratch, mut pose) = (Scratch::new(skeleton), Pose::rest(skeleton));
        let frame = |step| {
            let mut at = Vec3::Z * 2.0 * STEP * step as f32;
            at.y = Stairs(0.17).below(at).unwrap().height;
            animator.set_movement(&Movement::default().velocity_forward(2.0));
            animator.advance(STEP);
            animator.sample(1.0, &mut scratch, &mut pose);
            placer.apply(&mut pose, DAffine3::from_translation(at.into()), &Stairs(0.17), STEP);
            pose.clone()
        };
        Vec::from_iter(steps.map(frame))
    };
    let fresh = || FootPlacer::new(walker.legs.clone());
    let (mut animator, mut placer) = (Animator::new(walker.graph.clone(), 1), fresh());
    play(&mut animator, &mut placer, 0..50);
    let (snapshot, saved) = (animator.snapshot(), placer.clone());
    let future = play(&mut animator, &mut placer, 50..120);
    for (mut placer, is_same) in [(saved, true), (fresh(), false)] {
        animator.restore(&snapshot).unwrap();
        assert_eq!(play(&mut animator, &mut placer, 50..120) == future, is_same);
    }
}
