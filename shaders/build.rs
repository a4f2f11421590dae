//! Compiles the folder of each enabled feature.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let root = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets CARGO_MANIFEST_DIR");
    println!("cargo::metadata=include={root}/lib");
    #[cfg(feature = "render")]
    compile("render");
    #[cfg(feature = "showcase")]
    compile("showcase");
}

#[cfg(any(feature = "render", feature = "showcase"))]
fn compile(folder: &str) {
    let library = bunraku_shader_compiler::Library::new(folder).engine_library("lib");
    library.build(&format!("{folder}.rs"));
}
