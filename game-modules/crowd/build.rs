//! Compiles the crowd's shaders here, so that editing one does not rebuild the engine.

fn main() {
    bunraku_shader_compiler::Library::new("shaders").build("shaders.rs");
}
