//! Compiles the scenes' shaders here, so that editing one does not rebuild the engine.

fn main() {
    bunraku_shader_compiler::Library::new("shaders/army").build("army.rs");
    bunraku_shader_compiler::Library::new("shaders/beach").build("beach.rs");
    bunraku_shader_compiler::Library::new("shaders/tactics").build("tactics.rs");
}
