//! Compiles the game's shaders.

fn main() {
    bunraku_shader_compiler::Library::new("shaders").build("shaders.rs");
}
