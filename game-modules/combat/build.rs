//! Compiles the module's material here, so that editing it does not rebuild the engine.

fn main() {
    bunraku_shader_compiler::Library::new("shaders").build("shaders.rs");
}
