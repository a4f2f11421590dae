//! Compiles the folder of each enabled feature.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let root = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets CARGO_MANIFEST_DIR");
    println!("cargo::metadata=include={root}/lib");
    #[cfg(feature = "render")]
    bunraku_shader_compiler::Library::new("render").engine_library("lib").build("render.rs");
}
