//! Regression cases, their baselines, and profiles.

use super::{assert_kept, text};
use crate::terminal::Terminal;
use bunraku_regress::{Case, Count, Tolerance};
use bunraku_reports::Profile;
use std::{fs, path::Path};

pub(super) fn case(path: &Path) {
    let wanted = Case::new("case-1", "hero.glb")
        .about("The hero runs")
        .clip("run")
        .size([64, 48])
        .seed(7)
        .preset("preset-1.toml")
        .needs("pack:fox/Fox.glb")
        .set("sun.color", "1,0.5,0")
        .input("script-1.toml")
        .times([0.25, 0.5])
        .lead_in(5)
        .tolerance(Tolerance::new(0.125, 0.25))
        .budget(Count::Draws, 11)
        .budget(Count::Triangles, 12)
        .budget(Count::Barriers, 13)
        .budget(Count::GpuMemoryBytes, 14)
        .budget(Count::UploadedBytes, 15)
        .own_baseline("NVIDIA")
        .timeout(30.0);
    // A case that was read also knows where from.
    let mut read = serde_json::to_value(Case::load(path).unwrap()).unwrap();
    read["file"].take();
    read["settings"][0]["line"].take();
    assert_eq!(read, serde_json::to_value(wanted).unwrap());
}

/// Pictures are plain PNG files, so this takes new ones.
pub(super) fn baseline(path: &Path) {
    const STATE: &str = "cases/baselines/ball/state.toml";
    let terminal = Terminal::new();
    fs::create_dir(terminal.path("cases")).unwrap();
    terminal.write(
        "ball.toml",
        "version = 1\nmodels.ball = { sphere = 1 }\n\
         object = [{ model = 'ball', position = [0, 1, 0] }]\n",
    );
    terminal.write(
        "cases/ball.toml",
        "version = 1\nscene = '../ball.toml'\nsize = '32x32'\ntimes = [0.1, 0.25]\n\
         settings.shadows.size = 64\n",
    );
    terminal.run("regress --cases cases --update").succeeds();
    terminal.write(STATE, text(path));
    terminal.run("regress --cases cases").succeeds();

    terminal.write(STATE, text(path).replace("ffac374df876ba46", "0000000000000001"));
    let run = terminal.run("regress --cases cases");
    assert!(run.stdout.contains("at 0.25s differs in clocks"), "{}", run.stdout);
}

pub(super) fn profile(path: &Path) {
    let profile = Profile::load(path).unwrap();
    assert_eq!((profile.frame_count(), profile.setup().size), (2, [32, 32]));
    assert_kept(&text(path), &profile.to_json());
}
