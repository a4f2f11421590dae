//! Writes to long-lived resources ahead of a frame.

use bunraku_gpu::{ImageDesc, vk};

use crate::rig::{finish, on_device, words};

#[test]
fn random_writes_and_copies_happen_in_call_order() {
    on_device(|device, graph| {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut models = [vec![0u8; 64], vec![0; 100], vec![0; 256]];
        let buffers =
            models.each_ref().map(|model| device.buffer("bytes", model.len() as u64).unwrap());
        buffers
            .iter()
            .zip(&models)
            .for_each(|(buffer, model)| graph.write_buffer(buffer, 0, model));
        let mut expected = Vec::new();
        for _ in 0..30 {
            for _ in 0..rng.usize(0..20) {
                let (from, to) = (rng.usize(0..3), rng.usize(0..3));
                if rng.u32(0..5) == 0 {
                    let common = models[from][..models[from].len().min(models[to].len())].to_vec();
                    models[to][..common.len()].copy_from_slice(&common);
                    graph.copy_buffer_now(&buffers[from], &buffers[to]);
                } else {
                    let offset = rng.usize(0..models[to].len() - 16);
                    let bytes = &mut models[to][offset..offset + rng.usize(0..16)];
                    rng.fill(bytes);
                    graph.write_buffer(&buffers[to], offset as u64, bytes);
                }
            }
            let which = rng.usize(0..3);
            let imported = graph.import_buffer("bytes", &buffers[which]);
            expected.push((graph.read_buffer(imported), models[which].clone()));
            graph.execute().unwrap();
        }
        graph.wait().unwrap();
        for (readback, model) in expected {
            assert_eq!(readback.take(graph).unwrap(), model);
        }
    });
}

#[test]
fn disjoint_writes_need_no_barriers_between_them() {
    on_device(|device, graph| {
        let buffer = device.buffer("slots", 400).unwrap();
        let barriers = [1, 100].map(|count| {
            (0..count).for_each(|slot| graph.write_buffer(&buffer, slot * 37 % 100 * 4, &[1; 4]));
            finish(graph);
            graph.stats().barriers
        });
        assert_eq!(barriers[0], barriers[1]);
    });
}

#[test]
fn generated_mips_average_each_layer() {
    on_device(|device, graph| {
        let image = device
            .image("texture", ImageDesc::new(vk::Format::R8_UNORM, [4, 2]).full_mips().layers(2))
            .unwrap();
        for base in [0, 100] {
            graph.write_image(&image, 0, 0, &[255; 8]);
            graph.write_image(&image, 0, 1, &[base; 8]);
            graph.generate_mips(&image);
            graph.write_image(&image, 0, 0, &[0, 40, 80, 120, 40, 80, 120, 160]);
            graph.generate_mips(&image);
            let imported = graph.import_image("texture", &image);
            let (half, last) =
                (graph.read_image(imported.mip(1)), graph.read_image(imported.mip(2)));
            finish(graph);
            assert_eq!(half.take(graph).unwrap(), [40, 120, base, base]);
            assert_eq!(last.take(graph).unwrap(), [80, base]);
        }
    });
}

#[test]
fn staged_writes_outlive_a_misused_frame() {
    on_device(|device, graph| {
        let buffer = device.buffer("word", 4).unwrap();
        graph.write_buffer(&buffer, 0, &7u32.to_le_bytes());
        let blank = graph.buffer("blank", 4);
        let never = graph.read_buffer(blank);
        assert!(!graph.execute().unwrap_err().is_device_fault());
        let imported = graph.import_buffer("word", &buffer);
        let word = graph.read_buffer(imported);
        finish(graph);
        assert_eq!((words(graph, &word), never.take(graph)), (vec![7], None));
    });
}
