//! Tells the build scripts of dependent crates where `<bunraku/...>` shader includes are.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = std::env::var("DEP_BUNRAKU_SHADERS_INCLUDE").expect("bunraku-shaders sets this");
    println!("cargo::metadata=include={folder}");
}
