//! A scene file in place of a scene's name.

use crate::terminal::{SMALL, Terminal};

const BALL: &str = "version = 1
settings.sky = { kind = 'uniform', color = [0, 0, 1] }
models.ball = { sphere = 1, color = [0, 0, 0], emissive = [1, 0, 0] }
object = [{ model = 'ball', position = [0, 1, 0] }]
";

#[test]
fn its_settings_are_defaults_and_its_faults_are_bad_input() {
    let terminal = Terminal::new();
    terminal.write("ball.TOML", BALL);
    assert!(terminal.run("settings ball.TOML").succeeds().stdout.contains("uniform"));
    terminal.run("render ball.TOML --clip run --out a.png").fails(2, &["--clip is for model"]);
    terminal.run("render absent.toml --out a.png").fails(2, &["absent.toml", "no such file"]);
    terminal.write("ball.toml", BALL.replace("sphere", "spere"));
    terminal.run("graph ball.toml --out a.svg").fails(2, &["ball.toml: line 3", "\"sphere\"?"]);
}

mod screens {
    use super::*;

    #[test]
    fn every_scene_command_opens_it() {
        let terminal = Terminal::new();
        terminal.write("ball.toml", BALL);
        let run = |line: &str| terminal.run(&format!("{line} {SMALL}")).succeeds();
        run("render ball.toml --out a.png --set sky.color=0,1,0");
        let picture = terminal.image("a.png");
        let brightest = |x: usize, y: usize| {
            (0..3).max_by_key(|channel| picture.pixels()[4 * (96 * y + x) + channel]).unwrap()
        };
        assert_eq!((brightest(48, 32), brightest(2, 2)), (0, 1));

        assert!(run("play ball.toml").stdout.contains("ball"));
        run("graph ball.toml --out a.json");
        run("profile ball.toml --frames 2 --warm-up 1 --no-tracy-file --out profile");
        assert_eq!(terminal.json("profile/profile.json")["setup"]["scene"], "ball");
    }
}
