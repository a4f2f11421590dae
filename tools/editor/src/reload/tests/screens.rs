//! Shaders, which need a device and many frames.

use super::{Folder, expect, settle_with, shows_a_fault};
use crate::harness::Harness;
use bunraku::{
    MaterialShaders, Shader,
    assets::Image,
    gpu::{Blend, ComputePipeline, RasterDesc, RasterPipeline},
    graph::FrameGraph,
    prelude::*,
    render::{FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};
use bunraku_shader_compiler::Compiler;
use std::{fs, path::Path, sync::Mutex};

/// The editor is laid out for four times as much.
const SIZE: [u32; 2] = [240, 180];

const RED: &str = "// The patch's red.\nconst float RED = 0.2;\n";
const GREEN_COMP: &str = "#version 460
layout(local_size_x = 1) in;
layout(set = 1, binding = 0) writeonly buffer Paint { float green; };
void main() { green = 0.2; }
";
const PATCH_VERT: &str = "#version 460
layout(location = 0) out float blue;
void main() {
    blue = 0.2;
    gl_Position = vec4(vec2(gl_VertexIndex & 1, -(gl_VertexIndex >> 1)) * 0.2 + vec2(-1, 1), 0, 1);
}
";
const PATCH_FRAG: &str = "#version 460
#include \"red.glsl\"
layout(set = 1, binding = 0) readonly buffer Paint { float green; };
layout(location = 0) in float blue;
layout(location = 0) out vec4 target;
void main() { target = vec4(RED, green, blue, 1.0); }
";

static PATCH_SHADERS: Mutex<Vec<Shader>> = Mutex::new(Vec::new());

/// Paints the lower left corner with a colour from three shaders and an include.
struct Patch(ComputePipeline, RasterPipeline);

impl RenderFeature for Patch {
    fn new(setup: &RenderSetup<'_>) -> Result<Self> {
        let shaders = PATCH_SHADERS.lock().unwrap().clone();
        let desc = RasterDesc::new(shaders[1]).fragment(shaders[2]);
        let desc = desc.color(setup.output_format, Blend::Replace);
        let device = setup.device;
        Ok(Self(device.compute_pipeline(shaders[0], &[])?, device.raster_pipeline("patch", &desc)?))
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        targets: &mut FrameTargets,
        _: &Context,
    ) -> Result<()> {
        if point == RenderPoint::Overlay {
            let mut paint = graph.buffer("paint", 4);
            graph.compute("green", &self.0).write("Paint", &mut paint).dispatch([1, 1, 1]);
            graph.raster("patch").color(&mut targets.color).read("Paint", paint).commands(|it| {
                it.pipeline(&self.1);
                it.draw(0..3, 0..1);
            });
        }
        Ok(())
    }
}

/// The stages of a file, as a build script would embed them.
fn build(folder: &Folder, name: &'static str, text: &str) -> Vec<Shader> {
    let (file, library) = (folder.write(name, text), folder.path("lib"));
    let stages = Compiler::new().unwrap().engine_library(&library).compile_stages(&file).unwrap();
    let [file, library] = [file, library].map(|it| &*it.to_str().unwrap().to_owned().leak());
    let embed = |(stage, spirv): (usize, Vec<u8>)| {
        Shader::new(name, spirv.leak()).with_source(Box::leak(Box::new((file, library, stage))))
    };
    stages.into_iter().enumerate().map(embed).collect()
}

fn start(scene: Scene) -> Harness {
    let mut app = scene.app(0).unwrap();
    for (key, value) in
        [("sky.kind", "uniform"), ("shadows.size", "256"), ("shadows.cascades", "1")]
    {
        app.context.settings.set(key, value).unwrap();
    }
    let mut h = Harness::drawn(app, SIZE, 0.25);
    h.open("reload");
    h.key(Button::F1);
    settle(&mut h);
    h
}

#[track_caller]
fn settle(h: &mut Harness) -> Image {
    h.picture();
    settle_with(h, |h| drop(h.picture()));
    h.picture()
}

#[test]
fn shaders_follow_their_files_and_a_broken_edit_changes_nothing() {
    let folder = Folder::new();
    folder.write("red.glsl", RED);
    let files =
        [("green.comp", GREEN_COMP), ("patch.vert", PATCH_VERT), ("patch.frag", PATCH_FRAG)];
    *PATCH_SHADERS.lock().unwrap() = files.map(|(name, text)| build(&folder, name, text)).concat();
    let mut h = start(Scene::new("patch", "", |app| {
        app.add_render_feature::<Patch>();
        Ok(())
    }));
    // In fifths.
    let patch = |h: &mut Harness| {
        let corner = ((SIZE[1] - 2) * SIZE[0] + 1) as usize * 4;
        <[u8; 3]>::try_from(&settle(h).pixels()[corner..][..3]).unwrap().map(|it| it / 51)
    };
    assert_eq!(patch(&mut h), [1, 1, 1]);
    let pipelines = h.headless().device().usage().pipelines;

    folder.edit("red.glsl", "0.2", "0.4");
    assert_eq!(patch(&mut h), [2, 1, 1]);
    expect(&h, &["Reloaded red.glsl"]);

    // A fault in one file holds up no other.
    folder.edit("red.glsl", "0.4", "0.6 * nonsense");
    assert_eq!(patch(&mut h), [2, 1, 1]);
    folder.edit("green.comp", "0.2", "0.8");
    assert_eq!(patch(&mut h), [2, 4, 1]);
    expect(&h, &["red.glsl, line 2", "nonsense", "1  // The patch's red."]);

    folder.write("red.glsl", "#include \"later.glsl\"\n");
    assert_eq!(patch(&mut h), [2, 4, 1]);
    expect(&h, &["red.glsl, line 1"]);
    folder.write("later.glsl", "const float RED = 1.0;\n");
    assert_eq!(patch(&mut h), [5, 4, 1]);
    assert!(!shows_a_fault(&h));

    // Each of the two stages is wrong without the other.
    folder.write("patch.frag", PATCH_FRAG.replace("float blue", "vec2 b").replace("blue", "b.y"));
    assert_eq!(patch(&mut h), [5, 4, 1]);
    expect(&h, &["patch.frag, edited from line 4", "make the two agree"]);
    folder.write("patch.vert", PATCH_VERT.replace("float", "vec2").replace("0.2;", "vec2(0.6);"));
    assert_eq!(patch(&mut h), [5, 4, 3]);
    assert!(!shows_a_fault(&h));

    // These compile, but do not fit the program. The last is found only by a frame.
    let pushed = "layout(push_constant) uniform Push { float value; };\nvoid main";
    let sampled = "layout(set = 1, binding = 1) uniform sampler2D map;\nvoid main";
    for (text, line, reason) in [
        (GREEN_COMP.replace("x = 1", "x = 2"), 2, "local size"),
        (GREEN_COMP.replace("{ float", "{ float red,"), 3, "another type or layout"),
        (
            GREEN_COMP.replace("void main", sampled).replace("0.2", "texture(map, vec2(0)).x"),
            4,
            "no `map`",
        ),
        (GREEN_COMP.replace("void main", pushed).replace("0.2", "value"), 4, "push constants"),
    ] {
        folder.write("green.comp", text);
        assert_eq!(patch(&mut h), [5, 4, 3]);
        expect(&h, &[&format!("green.comp, edited from line {line}"), reason]);
    }
    folder.write("green.comp", GREEN_COMP);
    assert_eq!(patch(&mut h), [5, 1, 3]);
    assert!(!shows_a_fault(&h));
    // The patch has its second version, and the edits before the last have one more.
    let now = h.headless().device().usage().pipelines;
    assert!(now <= pipelines + 2, "{pipelines} pipelines became {now}");

    h.game().scenes.restart().unwrap();
    h.frames(2);
    assert_eq!(patch(&mut h), [5, 1, 3]);
    h.key(Button::F1);
    h.enter("Search", "later.glsl");
    assert!(h.value("patch.frag") == "reloaded" && !h.has("patch.vert"));
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to);
        } else {
            fs::copy(from, to).unwrap();
        }
    }
}

#[test]
fn material_hooks_and_their_shadows_follow_their_file_and_the_library() {
    const GLAZE: &str = "void change_color(inout vec3 color, Surface surface, Fragment fragment) {\n\
                         color = vec3(4.0, 0.0, 0.0);\n}\n";
    let folder = Folder::new();
    copy_folder(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/shader-library"),
        &folder.path("lib"),
    );
    let stages = build(&folder, "glaze.material.glsl", GLAZE).try_into().unwrap();
    let hooks = MaterialHooks::new(MaterialShaders::new(Box::leak(Box::new(stages)), false));
    let mut h = start(Scene::new("glaze", "", move |app| {
        let world = &mut app.context.world;
        let shape = |mesh: MeshData| {
            let model = Model::from_mesh("shape", mesh.build().unwrap(), Material::default());
            ModelInstance::new(model)
        };
        world.spawn((Transform::IDENTITY, shape(MeshData::plane(30.0))));
        world.spawn((
            Transform::from_xyz(0.0, 0.5, 0.0),
            shape(MeshData::cuboid(Vec3::ONE)),
            hooks,
        ));
        // The box is in the lower half, clear of the notices.
        world.spawn(OrbitCamera::new(Vec3::Y * 1.8, 5.0).with_angles(0.0, 0.4).bundle());
        Ok(())
    }));
    let lower_half = |picture: Image| picture.pixels()[picture.pixels().len() / 2..].to_vec();
    let count = |pixels: &[u8], channel: usize| {
        let leads =
            |it: &&[u8]| (0..3).all(|c| c == channel || it[channel].saturating_sub(it[c]) > 60);
        pixels.chunks(4).filter(leads).count()
    };
    let red = count(&lower_half(h.picture()), 0);
    assert!(red > 500, "{red}");

    folder.edit("glaze.material.glsl", "4.0, 0.0, 0.0", "0.0, 0.0, 4.0");
    let blue = lower_half(settle(&mut h));
    assert!(count(&blue, 0) == 0 && count(&blue, 2) > red * 9 / 10);

    folder.edit("glaze.material.glsl", "4.0);", "4.0)");
    assert!(lower_half(settle(&mut h)) == blue);
    expect(&h, &["glaze.material.glsl, line 3"]);
    folder.write("glaze.material.glsl", GLAZE);
    folder.edit("lib/material/fragment.glsl", "add_haze(color,", "add_haze(color.brg * 0.2,");
    assert!(count(&lower_half(settle(&mut h)), 1) > red * 9 / 10);

    // It was built with no fragment stage for its shadow.
    folder
        .write("glaze.material.glsl", "bool keep_fragment(Fragment fragment) { return false; }\n");
    let gone = lower_half(settle(&mut h));
    assert!(!shows_a_fault(&h), "{:?}", h.texts());
    let world = &mut h.game().world;
    let glazed = world.query::<Entity>().with::<&MaterialHooks>().iter().next().unwrap();
    world.despawn(glazed).unwrap();
    assert!(lower_half(h.picture()) == gone);
}
