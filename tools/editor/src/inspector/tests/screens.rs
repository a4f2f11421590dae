//! The viewer, on images of each kind.

use super::{inspecting, look_at};
use crate::harness::Harness;
use bunraku::{
    gpu::{self, ImageDesc, vk::Format},
    graph::FrameGraph,
    prelude::*,
    render::{FrameTargets, RenderFeature, RenderPoint, RenderSetup},
};

/// A name, a format, the bytes of a texel, what the specification says that they mean, and how they
/// show beside zeroes.
type Sample = (&'static str, Format, &'static [u8], &'static str, [u8; 3]);

const SAMPLES: [Sample; 10] = [
    ("byte", Format::R8_UNORM, &[51], "R 0.2", [255; 3]),
    ("signed", Format::R8G8_SNORM, &[0x81, 0x7f], "R -1  G 1", [0, 255, 0]),
    ("bgra", Format::B8G8R8A8_UNORM, &[51, 102, 255, 0], "R 1  G 0.4  B 0.2  A 0", [255, 102, 51]),
    ("short", Format::R16_UINT, &[0x39, 0x30], "R 12345", [255; 3]),
    ("word", Format::R32_SINT, &[1, 0, 0, 0x80], "R -2147483647", [0; 3]),
    (
        "ten bits",
        Format::A2B10G10R10_UNORM_PACK32,
        &[0xff, 3, 0, 0x40],
        "R 1  G 0  B 0  A 0.3333",
        [255, 0, 0],
    ),
    (
        "halves",
        Format::R16G16B16A16_SFLOAT,
        &[0, 0x34, 0, 0xc0, 0, 0x42, 0, 0x3c],
        "R 0.25  G -2  B 3  A 1",
        [137, 0, 255],
    ),
    (
        "small floats",
        Format::B10G11R11_UFLOAT_PACK32,
        &[0xc0, 3, 0x1a, 0x84],
        "R 1  G 0.25  B 3",
        [255, 137, 255],
    ),
    (
        "shared",
        Format::E5B9G9R9_UFLOAT_PACK32,
        &[0, 0x81, 0, 0x80],
        "R 1  G 0.25  B 0",
        [255, 137, 0],
    ),
    ("unreal", Format::R32_SFLOAT, &[0, 0, 0xc0, 0x7f], "R NaN", [255, 0, 255]),
];

/// Images of 3x2 zeroes, each with its sample in the last texel, and two with more dimensions.
struct Gallery(Vec<(&'static str, gpu::Image)>);

impl RenderFeature for Gallery {
    fn new(_: &RenderSetup<'_>) -> Result<Self> {
        Ok(Self(Vec::new()))
    }

    fn add_passes(
        &mut self,
        point: RenderPoint,
        graph: &mut FrameGraph,
        _: &mut FrameTargets,
        _: &Context,
    ) -> Result<()> {
        if self.0.is_empty() {
            for (name, format, texel, ..) in SAMPLES {
                let image = graph.device().image(name, ImageDesc::new(format, [3, 2]))?;
                graph.write_image(&image, 0, 0, &[&vec![0; 5 * texel.len()], texel].concat());
                self.0.push((name, image));
            }
            let volume = ImageDesc::volume(Format::R8_UINT, [3, 3, 3]);
            let volume = graph.device().image("volume", volume)?;
            graph.write_image(&volume, 0, 0, &Vec::from_iter(0..27));
            let stack = ImageDesc::new(Format::R8_UINT, [4, 4]).mips(2).layers(3);
            let stack = graph.device().image("stack", stack)?;
            for (mip, layer) in (0..2).flat_map(|mip| (0..3).map(move |layer| (mip, layer))) {
                let texels = vec![(10 * layer + mip) as u8; 16 >> (2 * mip)];
                graph.write_image(&stack, mip, layer, &texels);
            }
            self.0.extend([("volume", volume), ("stack", stack)]);
        }
        for (name, image) in self.0.iter().filter(|_| point == RenderPoint::Begin) {
            let image = graph.import_image(name, image);
            drop(graph.read_image(image));
        }
        Ok(())
    }
}

#[track_caller]
fn expect(h: &Harness, text: &str) {
    assert!(h.has(text), "no {text:?} among {:?}", h.texts());
}

fn open_images(app: App) -> Harness {
    let mut h = inspecting(app);
    (0..2).for_each(|_| drop(h.picture()));
    h.click("Images");
    h
}

#[test]
fn every_kind_of_format_mip_layer_and_slice_reads_as_it_was_written() {
    let mut app = App::new();
    app.add_render_feature::<Gallery>();
    let mut h = open_images(app);
    for (name, _, _, values, color) in SAMPLES {
        h.click(name);
        assert_eq!(look_at(&mut h, [0.85, 0.75]), color, "{name}");
        expect(&h, &format!("2, 1:  {values}"));
    }
    expect(&h, "1 NaN or infinite");

    h.click("halves");
    h.click("B");
    h.click("sRGB");
    h.enter("white", "15");
    assert_eq!(look_at(&mut h, [0.85, 0.75]), [51; 3]);
    expect(&h, "from 0 to 3");

    h.click("volume");
    h.enter("slice", "2");
    assert_eq!(look_at(&mut h, [0.85, 0.1]), [64; 3]);
    expect(&h, "2, 0:  R 20");

    h.click("stack");
    h.enter("mip", "1");
    h.enter("layer", "2");
    look_at(&mut h, [0.9, 0.9]);
    expect(&h, "1, 1:  R 21");
}

#[test]
fn each_image_of_a_real_frame_can_be_seen_and_depth_is_that_of_the_wall() {
    let mut app = App::new();
    let wall = MeshData::cuboid(Vec3::new(2.0, 2.0, 0.2)).build().unwrap();
    let wall = ModelInstance::new(Model::from_mesh("wall", wall, Material::default()));
    app.context.world.spawn((Transform::IDENTITY, wall));
    app.context.world.spawn(OrbitCamera::new(Vec3::ZERO, 5.0).with_angles(0.0, 0.0).bundle());
    let mut h = open_images(app);
    let names = h.panel(|panel: &mut super::super::InspectorPanel| {
        let resources = &panel.outline.as_ref().unwrap().resources;
        let images = resources.iter().filter(|it| it.image.is_some() && !it.lifetime.is_empty());
        Vec::from_iter(images.map(|it| super::super::names::title(it.mention)))
    });
    assert!(names.len() > 4, "{names:?}");
    for name in names.iter().filter(|it| !it.starts_with("editor")) {
        h.click(name);
        look_at(&mut h, [0.5, 0.5]);
        assert!(h.shows(":  R "), "{name}: {:?}", h.texts());
    }

    h.click("depth");
    assert_eq!(look_at(&mut h, [0.01, 0.01]), [0; 3]);
    assert_eq!(look_at(&mut h, [0.501, 0.501]), [255; 3]);
    let clip_from_world = h.game().viewpoint().unwrap().clip_from_world(1.0);
    let depth = clip_from_world.project_point3(Vec3::new(0.0, 0.0, -4.9)).z;
    expect(&h, &format!("256, 180:  R {}", super::units::number(depth)));

    // The wheel keeps the texel under the cursor there, and a drag moves the image.
    let at = h.rect("Image").lerp_inside(egui::vec2(0.2, 0.55));
    let pointed = |h: &mut Harness, at| {
        h.send([h.cursor(at)]);
        (0..2).for_each(|_| drop(h.picture()));
        h.frames(1);
        h.texts().iter().find_map(|it| it.split_once(", ")?.0.parse::<u32>().ok()).unwrap()
    };
    let to = at + egui::vec2(90.0, 0.0);
    let [first, far] = [at, to].map(|it| pointed(&mut h, it));
    h.scroll(at, 12.0);
    h.frames(30);
    let [same, near] = [at, to].map(|it| pointed(&mut h, it));
    assert!(same == first && far > first + 60 && near < first + 10, "{first} {far} {same} {near}");
    h.drag(at, to);
    assert_eq!(pointed(&mut h, to), first);
}
