//! Files whose right answers can be worked out by hand.

use bunraku::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};

pub(super) const BAR_RADIUS: f32 = 0.25;

/// For the bar. The field `note`, which the engine does not know, is in every kind of table.
pub(super) const GRAPH: &str = r#"version = 1
note = "of the graph"

[[layers]]
name = "base"
note = "of the layer"

[[layers.states]]
name = "move"
blend = ["speed"]
points = [{ clip = "idle", at = [0.0] }, { clip = "walk", at = [2.0], note = "of a point" }]

[[layers.states]]
name = "flinch"
clips = ["hit"]
once = true
note = { by = "of a state", sizes = [1, 2] }

[[layers.transitions]]
from = ["move"]
to = "flinch"
trigger = "ouch"
duration = 0.5
note = "of a transition"

[[layers.transitions]]
from = ["flinch"]
to = "move"
exit_time = 1.0

[[events]]
name = "creak"
clip = "hit"
time = 0.25
note = "of an event"
"#;

/// A bar of three rings of four vertices, at heights 0, 1 and 2. The joint `lower` moves the first,
/// `upper` the last, and both alike the middle one. Each clip lasts 2 seconds and turns `upper` about
/// the bar: `idle` holds 0 degrees, `walk` 40 and `hit` 80, and `twist` goes from 0 to 120.
pub(super) fn bar(folder: &Path) -> PathBuf {
    let (mut bytes, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |data: &[u8], count: usize, component: u32, kind: &str, bounds: &str| {
        let (start, length, view) = (bytes.len(), data.len(), views.len());
        views.push(format!(r#"{{"buffer":0,"byteOffset":{start},"byteLength":{length}}}"#));
        accessors.push(format!(
            r#"{{"bufferView":{view},"count":{count},"componentType":{component},"type":"{kind}"{bounds}}}"#
        ));
        bytes.extend_from_slice(data);
        view
    };
    let (byte, word, float) = (5121, 5125, 5126);
    let ring = [[1.0, 0.0], [0.0, -1.0], [-1.0, 0.0], [0.0, 1.0]];
    let positions = [0.0, 1.0, 2.0].map(|y| ring.map(|[x, z]| [x * BAR_RADIUS, y, z * BAR_RADIUS]));
    let weights = [0.0_f32, 0.5, 1.0].map(|upper| [[1.0 - upper, upper, 0.0, 0.0]; 4]);
    let quad = |at: u32| {
        let next = at / 4 * 4 + (at + 1) % 4;
        [at, next, next + 4, at, next + 4, at + 4]
    };
    let indices: Vec<_> = (0..8).flat_map(quad).collect();
    let bounds = r#","min":[-0.25,0,-0.25],"max":[0.25,2,0.25]"#;
    add(bytemuck::cast_slice(&positions), 12, float, "VEC3", bounds);
    add([[0, 1, 0, 0]; 12].as_flattened(), 12, byte, "VEC4", "");
    add(bytemuck::cast_slice(&weights), 12, float, "VEC4", "");
    add(bytemuck::cast_slice(&indices), indices.len(), word, "SCALAR", "");
    add(bytemuck::cast_slice(&[0.0_f32, 1.0, 2.0]), 3, float, "SCALAR", r#","min":[0],"max":[2]"#);
    let turns = [[0.0_f32; 3], [40.0; 3], [80.0; 3], [0.0, 60.0, 120.0]];
    let clips = ["idle", "walk", "hit", "twist"].into_iter().zip(turns).map(|(name, degrees)| {
        let keys = degrees.map(|it| Quat::from_rotation_y(it.to_radians()).to_array());
        let keys = add(bytemuck::cast_slice(&keys), 3, float, "VEC4", "");
        format!(
            r#"{{"name":"{name}","samplers":[{{"input":4,"output":{keys}}}],
            "channels":[{{"sampler":0,"target":{{"node":1,"path":"rotation"}}}}]}}"#
        )
    });
    let clips = clips.collect::<Vec<_>>().join(",");
    let (views, accessors, length) = (views.join(","), accessors.join(","), bytes.len());
    let text = format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0,2]}}],"skins":[{{"joints":[0,1]}}],
        "nodes":[{{"name":"lower","children":[1]}},{{"name":"upper"}},{{"name":"skin","mesh":0,"skin":0}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}},"indices":3}}]}}],
        "animations":[{clips}],"bufferViews":[{views}],"accessors":[{accessors}],
        "buffers":[{{"uri":"bar.bin","byteLength":{length}}}]}}"#
    );
    fs::write(folder.join("bar.bin"), bytes).unwrap();
    fs::write(folder.join("bar.gltf"), text).unwrap();
    folder.join("bar.gltf")
}

/// Motion capture in centimetres with Mixamo's names: a second of standing in a T, but with the left
/// arm straight up.
pub(super) fn salute(folder: &Path) -> PathBuf {
    let chain = |joints: &[(&str, [i32; 3])], side: &str, sign: i32| {
        let mut text = String::new();
        for (name, [x, y, z]) in joints {
            let offset = format!("OFFSET {} {y} {z}", sign * x);
            text += &match *name {
                "" => format!("End Site\n{{\n{offset}\n"),
                _ => format!("JOINT {side}{name}\n{{\n{offset}\nCHANNELS 1 Zrotation\n"),
            };
        }
        text + &"}\n".repeat(joints.len())
    };
    let arm =
        [("Arm", [18, 35, 0]), ("ForeArm", [28, 0, 0]), ("Hand", [26, 0, 0]), ("", [9, 0, 0])];
    let leg =
        [("UpLeg", [9, -5, 0]), ("Leg", [0, -42, 0]), ("Foot", [0, -42, 0]), ("", [0, -6, 14])];
    let both = |limb: &[_]| chain(limb, "Left", 1) + &chain(limb, "Right", -1);
    let head = chain(&[("Head", [0, 48, 0]), ("", [0, 20, 0])], "", 1);
    let frame = format!("0 95 0 0 90{}\n", " 0".repeat(12));
    let text = format!(
        "HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n\
         JOINT Spine\n{{\nOFFSET 0 12 0\nCHANNELS 1 Zrotation\n{}{head}}}\n{}}}\n\
         MOTION\nFrames: 2\nFrame Time: 1\n{frame}{frame}",
        both(&arm),
        both(&leg),
    );
    fs::write(folder.join("salute.bvh"), text).unwrap();
    folder.join("salute.bvh")
}
