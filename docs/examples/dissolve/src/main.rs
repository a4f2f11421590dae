//! `cargo run --release -p dissolve` plays the scene, and takes every scene command.

fn main() -> std::process::ExitCode {
    bunraku_commands::Catalogue::new([dissolve::scene()]).main()
}
