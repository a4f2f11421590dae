//! Scenes that are loaded and dropped again and again.

use super::{
    process::{alone, in_shell, is_alone},
    scenes::{plain, rich},
};
use crate::terminal::{Run, Terminal};
use bunraku::{
    Headless, Scene,
    gpu::{Device, DeviceOptions},
};

#[test]
#[ignore = "slow"]
fn a_hundred_loads_and_drops_return_heap_and_device_memory_to_the_start() {
    // The heap is counted for one thread, so that one must do all of the work. With one processor
    // the device starts no other to compile pipelines.
    if !is_alone() {
        let (terminal, first) = (Terminal::new(), "$(taskset -pc $$ | sed 's/.*: //; s/[-,].*//')");
        let mut pinned = in_shell(&alone(&terminal), &format!("exec taskset -c {first}"));
        return assert!(Run::of(&mut pinned).succeeds().stdout.contains("1 passed"));
    }
    let run = || {
        let device = Device::new(&DeviceOptions::default()).unwrap();
        let mut game = Headless::new(plain().app(0).unwrap(), &device, [32, 32]).unwrap();
        let mut there_and_back = |other: Scene| {
            for scene in [other, plain()] {
                game.app.context.scenes.switch_to(scene);
                game.app.advance_to_tick(game.app.ticks() + 2).unwrap();
                game.capture().unwrap();
            }
            let usage = device.usage();
            let objects = device.audit().live_allocations();
            ((objects, usage.memory_bytes), device.memory_report().reserved_bytes)
        };
        // The first rounds fill the caches of layouts, samplers and built-in content.
        let [_, start] = [(); 2].map(|()| there_and_back(rich()));
        let heap = allocation_counter::measure(|| {
            for round in 0..50 {
                let other = if round % 10 == 0 { rich() } else { plain() };
                let (live, reserved) = there_and_back(other);
                assert!(live == start.0 && reserved <= start.1, "{round}: {live:?} {reserved}");
            }
        });
        // No block is left over. The GPU allocator may have dropped a spare block with its tables,
        // or doubled one of those, by 11 KiB.
        assert!(heap.bytes_total > 10_000_000, "{heap:?}");
        assert!(
            heap.bytes_current.abs() < 16_384 && (-8..=0).contains(&heap.count_current),
            "{heap:?}"
        );
    };
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(run);
}
