//! A validating device and a graph, which must close with no message and nothing alive.

use bunraku_gpu::{ComputePipeline, Device, DeviceOptions, RasterDesc, Shader};
use bunraku_graph::{FrameGraph, Readback};
use bunraku_shader_compiler::Compiler;

const FULLSCREEN: &str = "void main() {
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0.5, 1);
}";

struct Printer;

impl log::Log for Printer {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        eprintln!("{}", record.args());
    }

    fn flush(&self) {}
}

pub(crate) fn on_device(test: impl FnOnce(&Device, &mut FrameGraph)) {
    with_options(DeviceOptions::default(), test);
}

pub(crate) fn with_options(options: DeviceOptions, test: impl FnOnce(&Device, &mut FrameGraph)) {
    if log::set_logger(&Printer).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    let device = Device::new(&options.validate(true)).unwrap();
    let audit = device.audit();
    test(&device, &mut FrameGraph::new(&device).unwrap());
    drop(device);
    assert_eq!(
        (audit.validation_messages(), audit.live_allocations(), audit.is_closed()),
        (0, 0, true)
    );
}

pub(crate) fn shader(name: &'static str, glsl: &str) -> Shader {
    thread_local!(static COMPILER: Compiler = Compiler::new().unwrap());
    let spirv =
        COMPILER.with(|compiler| compiler.compile_text(name, &format!("#version 460\n{glsl}")));
    Shader::new(name, spirv.unwrap().leak())
}

pub(crate) fn compute(device: &Device, glsl: &str) -> ComputePipeline {
    device.compute_pipeline(shader("test.comp", glsl), &[]).unwrap()
}

pub(crate) fn fullscreen(fragment: &str) -> RasterDesc {
    RasterDesc::new(shader("fullscreen.vert", FULLSCREEN)).fragment(shader("test.frag", fragment))
}

pub(crate) fn finish(graph: &mut FrameGraph) {
    graph.execute().unwrap();
    graph.wait().unwrap();
}

pub(crate) fn words(graph: &FrameGraph, readback: &Readback) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(&readback.take(graph).unwrap())
}
