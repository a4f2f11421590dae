//! The device layer on a real driver. Running commands is tested through the frame graph.

use bunraku_gpu::vk::{self, AccessFlags2 as Access};
use bunraku_gpu::{
    BindingKind, CommandList, Device, DeviceOptions, Fault, GpuError, ImageDesc, Shader, UploadRing,
};

fn open() -> Device {
    Device::new(&DeviceOptions::default().validate(true)).unwrap()
}

fn shader(name: &'static str, glsl: &str) -> Shader {
    let compiler = bunraku_shader_compiler::Compiler::new().unwrap();
    Shader::new(name, compiler.compile_text(name, &format!("#version 460\n{glsl}")).unwrap().leak())
}

#[test]
fn the_survey_agrees_with_the_device_that_opens() {
    let survey = bunraku_gpu::survey();
    let chosen = &survey.devices[survey.chosen.unwrap()];
    assert_eq!(chosen.name, open().info().name);
    assert!(
        survey.is_usable()
            && survey.to_string().contains(&format!("{} ({}, chosen)", chosen.name, chosen.kind))
    );
    let error = Device::new(&DeviceOptions::default().device("no such thing")).unwrap_err();
    assert!(!error.is_device_fault() && error.to_string().contains(&chosen.name));
}

#[test]
fn each_device_gets_one_try_at_a_window() {
    let mut tries = 0;
    let refuse = |_: &Device| {
        tries += 1;
        Err::<(), _>(GpuError::CannotPresent("a test".into()))
    };
    let error = Device::for_window(&DeviceOptions::default(), refuse).unwrap_err();
    assert!(error.is_device_fault() && error.to_string().contains("present"), "{error}");
    assert!((1..=bunraku_gpu::survey().devices.len()).contains(&tries));
}

#[test]
fn reflection_finds_what_the_code_does() {
    let glsl = "layout(local_size_x_id = 1, local_size_y = 2) in;
        layout(set = 0, binding = 3) uniform Frame { uint time; };
        layout(set = 1, binding = 0) buffer Loaded { uint words[]; } loaded;
        layout(set = 1, binding = 1) buffer Stored { uint words[]; } stored;
        layout(set = 1, binding = 2) buffer Counted { uint count; } counted;
        layout(set = 1, binding = 3) buffer Idle { uint word; } idle;
        layout(set = 1, binding = 4, r32ui) uniform uimage3D volume;
        layout(set = 1, binding = 5, r32ui) uniform uimage2D tally;
        layout(set = 2, binding = 0) uniform sampler2DArray layers;
        layout(push_constant) uniform Push { vec3 shift; mat4 turn; uint pair[2]; };
        uint fetch(sampler2DArray from) { return uint(texelFetch(from, ivec3(0), 0).r); }
        void put(out uint word) { word = atomicAdd(counted.count, time); }
        void main() {
            put(stored.words[loaded.words[pair[0]]]);
            imageStore(volume, imageSize(volume) - 1, uvec4(imageAtomicMax(tally, ivec2(0), fetch(layers))));
        }";
    let device = open();
    let pipeline = device.compute_pipeline(shader("all.comp", glsl), &[0, 8]).unwrap();
    let interface = pipeline.interface();
    let found: Vec<_> = interface
        .bindings()
        .iter()
        .map(|it| (&*it.name, it.set, it.index, it.kind, it.scope.access))
        .collect();
    let (read, write) = (Access::SHADER_STORAGE_READ, Access::SHADER_STORAGE_WRITE);
    let expected = [
        ("Frame", 0, 3, BindingKind::UniformBuffer, Access::UNIFORM_READ),
        ("loaded", 1, 0, BindingKind::StorageBuffer, read),
        ("stored", 1, 1, BindingKind::StorageBuffer, write),
        ("counted", 1, 2, BindingKind::StorageBuffer, read | write),
        ("volume", 1, 4, BindingKind::StorageImage(vk::ImageViewType::TYPE_3D), write),
        ("tally", 1, 5, BindingKind::StorageImage(vk::ImageViewType::TYPE_2D), read | write),
        (
            "layers",
            2,
            0,
            BindingKind::SampledImage(vk::ImageViewType::TYPE_2D_ARRAY),
            Access::SHADER_SAMPLED_READ,
        ),
    ];
    assert_eq!(found, expected);
    assert_eq!((interface.local_size(), interface.push_bytes()), ([8, 2, 1], 16 + 64 + 8));
    assert_eq!(device.validation_messages(), 0);
}

#[test]
fn unusable_shaders_are_refused_by_name() {
    let device = open();
    let whole = shader("bad.comp", "void main() {}").spirv();
    let cut = (0..whole.len())
        .map(|length| (Shader::new("bad.comp", &whole[..length]), "compile it again"));
    let wrong = [
        (shader("bad.vert", "void main() {}"), "wrong stage"),
        (
            shader(
                "bad.comp",
                "layout(local_size_x = 1024, local_size_y = 1024) in; void main() {}",
            ),
            "local size",
        ),
        (
            shader(
                "bad.comp",
                "layout(set = 4, binding = 0) buffer A { uint a; }; void main() { a = 1; }",
            ),
            "sets 0 to 3",
        ),
        (
            shader(
                "bad.comp",
                "layout(binding = 0) buffer A { uint a; } all[2]; void main() { all[1].a = 1; }",
            ),
            "`all` cannot",
        ),
        (
            shader(
                "bad.comp",
                "layout(push_constant) uniform P { vec4 p[9]; }; void main() { vec4 q = p[0]; }",
            ),
            "144 bytes",
        ),
    ];
    for (shader, words) in cut.chain(wrong) {
        let message = device.compute_pipeline(shader, &[]).unwrap_err().to_string();
        assert!(message.starts_with("`bad.") && message.contains(words), "{message}");
    }
}

#[test]
fn sizes_past_the_limits_are_errors() {
    let device = open();
    let wide = ImageDesc::new(vk::Format::R8_UNORM, [device.info().max_image_size * 4, 1]);
    assert!(matches!(device.image("wide", wide), Err(GpuError::Invalid { .. })));
    let stored_depth =
        ImageDesc::new(vk::Format::D16_UNORM, [4, 4]).usage(vk::ImageUsageFlags::COLOR_ATTACHMENT);
    assert!(matches!(device.image("depth", stored_depth), Err(GpuError::Invalid { .. })));
    assert!(matches!(device.buffer("huge", u64::MAX), Err(GpuError::OutOfMemory { .. })));
    assert_eq!((device.usage().allocations, device.validation_messages()), (0, 0));
}

#[test]
fn synchronization_validation_sees_a_missing_barrier() {
    let device = open();
    let (buffer, mut list) =
        (device.buffer("raced", 16).unwrap(), CommandList::new(&device).unwrap());
    let mut encoder = list.record(0).unwrap();
    encoder.fill_buffer(&buffer, 1);
    assert_eq!(device.validation_messages(), 0);
    encoder.fill_buffer(&buffer, 2);
    assert_eq!(device.validation_messages(), 1);
}

#[test]
fn the_audit_sees_a_leak_until_it_is_dropped() {
    let device = open();
    let (audit, leaked) = (device.audit(), device.buffer("leaked", 16).unwrap());
    drop(device);
    assert_eq!((audit.is_closed(), audit.live_allocations()), (false, 2));
    drop(leaked);
    assert_eq!(
        (audit.is_closed(), audit.live_allocations(), audit.validation_messages()),
        (true, 0, 0)
    );
}

#[test]
fn the_ring_gives_back_what_a_load_left_over() {
    let device = open();
    let mut ring = UploadRing::new(&device);
    for frame in 0..8 {
        ring.push("small", &[0; 3]).unwrap();
        let upload = ring.push("data", &vec![0; if frame == 0 { 20 << 20 } else { 5 }]).unwrap();
        assert_eq!(ring.range(upload).offset % 16, 0);
        ring.close_frame();
        ring.recycle(0);
    }
    assert_eq!(device.usage().memory_bytes, 1 << 20);
}

#[test]
fn a_damaged_pipeline_cache_is_ignored_and_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let run = || {
        let device =
            Device::new(&DeviceOptions::default().pipeline_cache_folder(folder.path())).unwrap();
        device.compute_pipeline(shader("empty.comp", "void main() {}"), &[]).unwrap();
        drop(device);
        let files: Vec<_> =
            std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
        assert_eq!(files.len(), 1);
        files[0].clone()
    };
    std::fs::write(run(), b"not a cache at all").unwrap();
    assert_ne!(std::fs::read(run()).unwrap(), b"not a cache at all");
}

#[test]
fn memory_that_only_a_frame_in_flight_holds_is_waited_for() {
    const BYTES: u64 = 32 << 20;
    let device = open();
    let mut list = CommandList::new(&device).unwrap();
    device.simulate(Fault::MemoryLimit(BYTES * 3 / 2));
    for _ in 0..4 {
        let buffer = device.buffer("large", BYTES).unwrap();
        let error = device.buffer("one too many", BYTES).unwrap_err();
        assert!(error.is_device_fault() && error.to_string().contains("32 MiB for `one too many`"));
        let mut encoder = list.record(0).unwrap();
        encoder.fill_buffer(&buffer, 1);
        encoder.submit().unwrap();
    }
}

#[test]
fn dirty_memory_is_what_a_buffer_that_was_never_written_holds() {
    let device = open();
    device.simulate(Fault::DirtyMemory);
    let (fresh, copy) = (device.buffer("fresh", 8).unwrap(), device.readback_buffer("copy", 8));
    let (copy, mut list, mut bytes) = (copy.unwrap(), CommandList::new(&device).unwrap(), [0; 8]);
    let mut encoder = list.record(0).unwrap();
    encoder.copy_buffer((&fresh).into(), copy.buffer().into());
    encoder.submit().unwrap();
    list.wait().unwrap();
    copy.read(0, &mut bytes);
    assert!(bytes == [u8::MAX; 8] || !device.info().is_software, "{bytes:?}");
}

#[test]
fn the_least_capable_device_refuses_what_only_better_ones_take() {
    let device = Device::new(&DeviceOptions::default().least_capable()).unwrap();
    let volume =
        |depth| device.image("deep", ImageDesc::volume(vk::Format::R8_UNORM, [1, 1, depth]));
    assert!(volume(256).is_ok() && volume(257).is_err());
    let floats = device.image("floats", ImageDesc::new(vk::Format::R32G32B32A32_SFLOAT, [1, 1]));
    let filters = vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR;
    assert!(!floats.unwrap().format_features().contains(filters));
    assert!(!device.info().depth_clamp && !device.info().draw_indirect_count);
    let mut ring = UploadRing::new(&device);
    let [_, second] = [(); 2].map(|()| ring.push("small", &[0; 3]).unwrap());
    assert_eq!(ring.range(second).offset, 256);
}
