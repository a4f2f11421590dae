//! The swapchain, on a window of a private X server.

use std::io::Write;
use std::process::Command;
use std::sync::Arc;

use bunraku_gpu::{DeviceOptions, Swapchain};
use bunraku_graph::FrameGraph;
use winit::dpi::PhysicalSize;
use winit::event_loop::EventLoop;
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::raw_window_handle::HasDisplayHandle;
use winit::window::Window;

use crate::rig::{finish, with_options, words};

const NAME: &str = "window::the_swapchain_survives_resizes_empty_sizes_and_dropped_images";
const INSIDE: &str = "BUNRAKU_TEST_INSIDE_XVFB";

#[test]
fn the_swapchain_survives_resizes_empty_sizes_and_dropped_images() {
    if std::env::var_os(INSIDE).is_some() {
        return drive_window();
    }
    let this = std::env::current_exe().unwrap();
    match Command::new("xvfb-run")
        .arg("-a")
        .arg(this)
        .args(["--exact", NAME])
        .env(INSIDE, "1")
        .output()
    {
        Ok(run) => {
            let report = String::from_utf8_lossy(&run.stdout);
            assert!(
                run.status.success() && report.contains("1 passed"),
                "{report}{}",
                String::from_utf8_lossy(&run.stderr)
            );
        }
        Err(_) => writeln!(std::io::stderr(), "skipped (needs xvfb-run): {NAME}").unwrap(),
    }
}

fn drive_window() {
    let events = EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
    #[expect(deprecated, reason = "the test needs a window but no events")]
    let window = Arc::new(
        events
            .create_window(Window::default_attributes().with_inner_size(PhysicalSize::new(64, 48)))
            .unwrap(),
    );
    let options = DeviceOptions::default().presenting_to(window.display_handle().unwrap().as_raw());
    with_options(options, |device, graph| {
        let mut swapchain = Swapchain::new(device, window.clone(), [64, 48], true).unwrap();
        present_frames(graph, &mut swapchain, [64, 48]);
        let created = device.usage().objects_created;
        present_frames(graph, &mut swapchain, [64, 48]);
        assert_eq!(device.usage().objects_created, created);

        for empty in [[0, 0], [120, 0]] {
            swapchain.resize(empty);
            assert!(swapchain.acquire().unwrap().is_none());
        }
        // The size that we are told is out of date: the surface's own extent must win.
        _ = window.request_inner_size(PhysicalSize::new(100, 30));
        assert_eq!(window.inner_size(), PhysicalSize::new(100, 30));
        swapchain.resize([90, 90]);
        present_frames(graph, &mut swapchain, [100, 30]);

        for _ in 0..8 {
            graph.import_swapchain(swapchain.acquire().unwrap().unwrap());
            assert!(graph.execute().unwrap_err().to_string().contains("`swapchain`"));
        }
        present_frames(graph, &mut swapchain, [100, 30]);
    });
}

fn present_frames(graph: &mut FrameGraph, swapchain: &mut Swapchain, size: [u32; 2]) {
    for frame in 0..10 {
        let mut target = graph.import_swapchain(swapchain.acquire().unwrap().unwrap());
        assert_eq!((target.size(), target.format()), (size, swapchain.format()));
        graph.raster("clear").clear_color(&mut target, [0.0, 1.0, 0.0, 1.0]).commands(|_| {});
        if frame < 9 {
            graph.execute().unwrap();
        } else {
            let pixels = graph.read_image(target);
            finish(graph);
            assert!(words(graph, &pixels).iter().all(|&pixel| pixel == 0xff00_ff00));
        }
    }
}
