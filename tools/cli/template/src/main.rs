//! Gather the wisps in a ruin at dusk. `cargo run` plays, and `cargo run -- --help` says what else.

mod hero;
mod ruin;
mod wisps;

/// What `build.rs` makes of the folder `shaders`.
mod shaders {
    #![allow(unreachable_pub)]
    use bunraku::{MaterialShaders, Shader};

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use bunraku::prelude::*;
use bunraku_commands::Catalogue;

fn catalogue() -> Catalogue {
    let ruin = Scene::new("ruin", "Gather the wisps: W, A, S and D run, and Space jumps", |app| {
        app.add_module(ruin::Ruin)?;
        app.add_module(hero::Heroes)?;
        app.add_module(wisps::Wisps)?;
        Ok(())
    });
    Catalogue::new([ruin])
}

fn main() -> std::process::ExitCode {
    catalogue().main()
}

/// Runs the cases in `tests/regression`.
#[test]
fn regression_scenes() {
    catalogue().assert_no_regressions();
}
