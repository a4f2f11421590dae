//! The benchmark's scene: its picture against that of full meshes, and its costs against its count.

use crate::{packs::pack_folder, rig::Rig, terminal::Terminal};
use bunraku::{
    FrameStats, Headless,
    assets::Image,
    gpu::{Device, DeviceOptions},
};
use bunraku_benchmarks::crowd::{Options, app};
use bunraku_crowd::{Crowd, CrowdBuilder, Member};
use clap::Parser;
use flip_rs::{DEFAULT_PPD, RgbImage, ldr_flip};
use std::{collections::BTreeSet, path::Path};

/// The ticks at which pictures are compared.
const TICKS: [u64; 2] = [17, 41];

/// A picture against the true one, where a crowd or its shadows change either.
#[derive(Debug)]
pub(super) struct Likeness {
    mean_flip: f32,
    /// As a share of the true one.
    area: f32,
}

impl Likeness {
    pub(super) fn new(empty: &Image, truth: &Image, picture: &Image) -> Self {
        let touched = |image: &Image| -> Vec<_> {
            let pixels = image.pixels().chunks(4).zip(empty.pixels().chunks(4));
            pixels.map(|(a, b)| a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > 2)).collect()
        };
        let rgb = |image: &Image| {
            let pixels = image.pixels().chunks(4).flat_map(|pixel| &pixel[..3]).copied();
            let pixels: Vec<u8> = pixels.collect();
            RgbImage::new(image.width() as usize, image.height() as usize, pixels).unwrap()
        };
        let errors = ldr_flip(&rgb(truth), &rgb(picture), DEFAULT_PPD).unwrap().into_pixels();
        let (in_truth, in_picture) = (touched(truth), touched(picture));
        let either = (0..errors.len()).filter(|index| in_truth[*index] || in_picture[*index]);
        let errors: Vec<_> = either.map(|index| errors[index]).collect();
        let area = |touched: Vec<bool>| touched.into_iter().filter(|it| *it).count() as f32;
        Self {
            mean_flip: errors.iter().sum::<f32>() / errors.len() as f32,
            area: area(in_picture) / area(in_truth),
        }
    }

    pub(super) fn is_close(&self) -> bool {
        self.mean_flip < 0.1 && (0.9..=1.1).contains(&self.area)
    }
}

#[derive(Parser)]
struct Line {
    #[command(flatten)]
    options: Options,
}

fn open(
    device: &Device,
    model: &Path,
    line: &str,
    choose: fn(CrowdBuilder) -> CrowdBuilder,
) -> Headless {
    let words = ["bench", "--model", model.to_str().unwrap()].into_iter();
    let options = Line::parse_from(words.chain(line.split_whitespace())).options;
    Headless::new(app(&options, choose).unwrap(), device, options.size).unwrap()
}

fn film(mut headless: Headless) -> [Image; 2] {
    TICKS.map(|tick| {
        headless.app.advance_to_tick(tick).unwrap();
        headless.capture().unwrap()
    })
}

fn with_each_member(mut headless: Headless, edit: fn(&mut Member)) -> Headless {
    for crowd in headless.app.context.world.query_mut::<&mut Crowd>() {
        crowd.ids().collect::<Vec<_>>().into_iter().for_each(|id| crowd.change(id, edit).unwrap());
    }
    headless
}

/// A crowd fails if it is unlike the truth from either camera, at either time.
fn check(model: &str, options: &str) {
    let Some(packs) = pack_folder() else { return };
    let (model, device) = (packs.join(model), Device::new(&DeviceOptions::default()).unwrap());
    let mut failed = BTreeSet::new();
    for camera in ["overview", "ground"] {
        let open = |more, choose| {
            open(&device, &model, &format!("{options} --camera {camera} {more}"), choose)
        };
        let mut stage = open("", |it| it);
        stage.app.context.world.query_mut::<&mut Crowd>().into_iter().for_each(|crowd| {
            crowd.ids().collect::<Vec<_>>().into_iter().for_each(|id| crowd.remove(id).unwrap());
        });
        let (empty, truth) = (stage.capture().unwrap(), film(open("--no-lod", |it| it)));
        for (name, headless) in [
            ("default", open("", |it| it)),
            ("frozen", with_each_member(open("", |it| it), |member| member.speed = 0.0)),
            ("shadowless", open("", CrowdBuilder::without_shadow)),
        ] {
            for ((picture, truth), tick) in film(headless).iter().zip(&truth).zip(TICKS) {
                let likeness = Likeness::new(&empty, truth, picture);
                eprintln!("{camera}, {name}, tick {tick}: {likeness:.3?}");
                failed.extend((!likeness.is_close()).then_some(name));
            }
        }
    }
    assert_eq!(failed, ["frozen", "shadowless"].into());
}

#[test]
#[ignore = "slow: tools/test --full runs it"]
fn a_thousand_knights_look_like_their_full_meshes_unless_frozen_or_shadowless() {
    check("kaykit/adventurers/Knight.glb", "--clip Running_A --count 1000");
}

#[test]
#[ignore = "slow: tools/test --full runs it"]
fn ten_thousand_foxes_look_like_their_full_meshes_unless_frozen_or_shadowless() {
    check("gltf/Fox/glTF-Binary/Fox.glb", "--clip Run --scale 0.01 --count 10000");
}

#[test]
fn a_million_members_take_the_draws_and_uploads_of_ten_thousand_and_96_bytes_each_at_most() {
    let terminal = Terminal::new();
    Rig::twisted_tube(90.0).write(&terminal);
    let steady_frame = |count: u64| -> FrameStats {
        let device = Device::new(&DeviceOptions::default()).unwrap();
        let line = format!("--count {count} --scale 0.3 --camera ground --size 320x180");
        let mut headless = open(&device, &terminal.path("rig.gltf"), &line, |it| it);
        // The memory that the first frame's upload took is given back within these.
        for tick in 0..7 {
            headless.app.advance_to_tick(tick).unwrap();
            headless.draw().unwrap();
        }
        headless.finish().unwrap()
    };
    let (few, many) = (steady_frame(10_000), steady_frame(1_000_000));
    let costs = |it: &FrameStats| [it.draws, it.draw_calls, it.dispatches, it.uploaded_bytes];
    assert_eq!(costs(&few), costs(&many));
    let seen = |stats: &FrameStats| stats.counts["crowd_members_by_level"].iter().sum::<u64>();
    assert!(seen(&many) > 2 * seen(&few), "{:?} and {:?}", few.counts, many.counts);
    let bytes = (many.gpu_memory_bytes - few.gpu_memory_bytes) / 990_000;
    assert!((40..=96).contains(&bytes), "{bytes} bytes a member");
}

#[test]
#[ignore = "slow: tools/test --full runs it"]
fn a_million_marchers_upload_as_ten_thousand_do_and_take_96_bytes_each_at_most() {
    let terminal = Terminal::new();
    Rig::twisted_tube(90.0).write(&terminal);
    let [few, many] = [10_000, 1_000_000].map(|count| {
        let device = Device::new(&DeviceOptions::default()).unwrap();
        let line = format!("--count {count} --scale 0.3 --camera ground --size 64x36");
        let headless = open(&device, &terminal.path("rig.gltf"), &line, |it| it);
        let mut headless = with_each_member(headless, |member| member.walk([0.0, 1.0].into()));
        let frames = Vec::from_iter((1..=20).map(|tick| {
            headless.app.advance_to_tick(tick).unwrap();
            headless.draw().unwrap();
            headless.finish().unwrap()
        }));
        // One whole round of avoidance, once there is room for the outcomes of two.
        let round = &frames[14..];
        let cpu_ms = Vec::from_iter(round.iter().map(|it| it.cpu_ms));
        let most = |cost: fn(&FrameStats) -> u64| round.iter().map(cost).max().unwrap();
        let costs = [most(|it| it.uploaded_bytes), most(|it| it.gpu_memory_bytes)];
        eprintln!("{count}: {costs:?} bytes, {cpu_ms:.1?} ms");
        costs
    });
    let bytes = (many[1] - few[1]) / 990_000;
    assert!(few[0] == many[0] && (68..=96).contains(&bytes), "{few:?}, {many:?}: {bytes} each");
}
