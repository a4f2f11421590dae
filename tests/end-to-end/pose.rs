//! `pose`, on both processors, against the reference.

use crate::{
    packs::pack_folder,
    reference::{self, DUAL_QUATERNION, Document, LINEAR, Method, Surface},
    rig::{Rig, Tangle},
    studio::Studio,
    terminal::Terminal,
};
use bunraku::{assets::ModelBuilder, prelude::*};

const METHODS: [(&str, Method); 2] = [("linear", LINEAR), ("dual-quaternion", DUAL_QUATERNION)];

#[track_caller]
fn assert_posed(terminal: &Terminal, arguments: &str, expected: &Surface) {
    for processor in ["cpu", "gpu --validate"] {
        let line = format!("pose {arguments} --out posed.obj --on {processor}");
        terminal.run(&line).succeeds();
        let posed = Surface::from_obj(&terminal.text("posed.obj"));
        assert!(posed.matches(expected), "`{line}` is not the reference's pose");
    }
}

/// Returns the reference's linear and dual-quaternion poses.
#[track_caller]
fn assert_both_methods(terminal: &Terminal, file: &str, clip: &str, time: f64) -> [Surface; 2] {
    let document = Document::read(&terminal.path(file));
    METHODS.map(|(name, method)| {
        let expected = reference::pose(&document, Some(clip), time, method);
        let arguments = format!("{file} --clip {clip} --time {time} --skinning {name}");
        assert_posed(terminal, &arguments, &expected);
        expected
    })
}

#[track_caller]
fn assert_rig(rig: &Rig, time: f64) -> [Surface; 2] {
    let terminal = Terminal::new();
    rig.write(&terminal);
    assert_both_methods(&terminal, "rig.gltf", "move", time)
}

#[test]
fn thirty_two_influences_all_count() {
    let rig = Tangle { joints: 40, influences: 32, ..Tangle::default() }.build();
    let [linear, dual] = assert_rig(&rig, 0.7);
    assert!(!linear.matches(&dual));
}

#[test]
fn fifteen_hundred_joints_all_move() {
    let rig = Tangle { joints: 1500, influences: 8, ..Tangle::default() }.build();
    let [linear, dual] = assert_rig(&rig, 1.3);
    assert!(!linear.matches(&dual));
}

#[test]
fn dual_quaternions_keep_a_uniform_scale() {
    let [linear, dual] = assert_rig(&Tangle { scale: [1.8; 3], ..Tangle::default() }.build(), 1.5);
    assert!(!linear.matches(&dual));
}

#[test]
fn mirrored_and_unevenly_scaled_bones_fall_back_to_matrices_with_all_influences() {
    for scale in [[-1.0, 1.0, 1.0], [0.5, 1.7, 1.0]] {
        let [linear, dual] = assert_rig(&Tangle { joints: 20, influences: 12, scale }.build(), 1.5);
        assert!(linear.matches(&dual));
    }
}

#[test]
fn a_twist_past_half_a_turn_neither_flips_nor_pinches() {
    for degrees in [130.0, 200.0] {
        let narrowest = assert_rig(&Rig::twisted_tube(degrees), 2.0).map(|surface| {
            surface.0.as_flattened().iter().map(|[x, _, z]| x.hypot(*z)).fold(f64::MAX, f64::min)
        });
        assert!(narrowest[0] < 0.5 && (narrowest[1] - 1.0).abs() < 1e-5, "{narrowest:?}");
    }
}

#[test]
fn no_clip_is_the_rest_pose_and_time_clamps_to_the_clip() {
    let terminal = Terminal::new();
    Tangle::default().build().write(&terminal);
    let document = Document::read(&terminal.path("rig.gltf"));
    for (arguments, clip, time) in [
        ("--time 1", None, 0.0),
        ("--clip move --time -3", Some("move"), 0.25),
        ("--clip 0 --time 2.5", Some("move"), 2.0),
    ] {
        let expected = reference::pose(&document, clip, time, LINEAR);
        assert_posed(&terminal, &format!("rig.gltf {arguments}"), &expected);
    }
}

#[test]
fn each_vertex_blends_the_methods_by_its_own_share() {
    const SHARE: Method = |[x, _, _]| (x + 0.5).clamp(0.0, 1.0);
    let terminal = Terminal::new();
    Rig::twisted_tube(110.0).write(&terminal);
    let model = painted(&Model::load(terminal.path("rig.gltf")).unwrap(), SHARE);
    let triangles = model.meshes()[0].triangles().to_vec();
    let mut instance = ModelInstance::new(model);
    instance.sample("move", 1.8).unwrap();
    instance.resolve();

    let document = Document::read(&terminal.path("rig.gltf"));
    Studio::open([1, 1], |studio| {
        let on_cpu = instance.posed_vertices();
        let entity = studio.world().spawn((instance,));
        for parts in [on_cpu, studio.headless.posed_vertices(entity).unwrap()] {
            let vertices: Vec<_> = parts[0].iter().map(|it| it.as_dvec3().to_array()).collect();
            let mut posed = Surface::default();
            posed.extend(&vertices, triangles.iter().map(|it| *it as usize));
            let is_like =
                |method| posed.matches(&reference::pose(&document, Some("move"), 1.8, method));
            assert_eq!([SHARE, LINEAR, DUAL_QUATERNION].map(is_like), [true, false, false]);
        }
    });
}

/// A model of one skinned mesh, with shares of dual-quaternion skinning, which glTF cannot hold.
fn painted(source: &Model, share: Method) -> Model {
    let mesh = &source.meshes()[0];
    let mut data = MeshData::new(mesh.positions().to_vec(), mesh.triangles().to_vec());
    data.influences = mesh.influences().cloned();
    data.dual_quaternion_share =
        data.positions.iter().map(|it| share(it.as_dvec3().to_array()) as f32).collect();
    let slots: Vec<_> =
        source.skin().slots().iter().map(|it| (it.joint, it.inverse_bind)).collect();

    let mut model = ModelBuilder::new("painted", source.skeleton().clone());
    let (skin, mesh) = (model.skin(&slots), model.mesh(data.build().unwrap()));
    let material = model.material(Material::default());
    model.skinned_part("tube", 0, skin, mesh, material);
    model.clip(source.clips()[0].clone()).skinning_method(SkinningMethod::Blended);
    model.build().unwrap()
}

#[test]
fn the_fox_and_the_knight_pose_as_their_files_say() {
    let Some(packs) = pack_folder() else { return };
    for (file, clip) in
        [("gltf/Fox/glTF-Binary/Fox.glb", "Run"), ("kaykit/adventurers/Knight.glb", "Running_A")]
    {
        let terminal = Terminal::new();
        terminal.write("model.glb", std::fs::read(packs.join(file)).unwrap());
        assert_both_methods(&terminal, "model.glb", clip, 0.31);
    }
}

#[test]
fn a_clip_from_another_file_of_the_same_rig_poses_as_it_does_there() {
    let terminal = Terminal::new();
    Rig::twisted_tube(120.0).write(&terminal);
    terminal.write("clips.gltf", terminal.text("rig.gltf"));
    let mut silent = terminal.json("rig.gltf");
    silent.as_object_mut().unwrap().remove("animations");
    terminal.write("silent.gltf", silent.to_string());
    let expected =
        reference::pose(&Document::read(&terminal.path("rig.gltf")), Some("move"), 0.5, LINEAR);
    assert_posed(&terminal, "silent.gltf --clip-from clips.gltf --clip move --time 0.5", &expected);

    let still = "--clip move --time 0.5 --size 64x48";
    terminal.run(&format!("render silent.gltf --out a.png {still}")).fails(2, &["move"]);
    terminal
        .run(&format!("render silent.gltf --clip-from clips.gltf --out a.png {still}"))
        .succeeds();
}
