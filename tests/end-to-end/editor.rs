//! The editor and the settings, from the command line.

use crate::terminal::{SMALL, Terminal};

#[test]
fn settings_lists_keys_that_set_takes_back() {
    let terminal = Terminal::new();
    let listed = terminal.run("settings samurai --json --set mist.height=2").json();
    let find = |key: &str| listed.as_array().unwrap().iter().find(|it| it["key"] == key).unwrap();
    let height = find("mist.height");
    assert!(height["value"] == "2" && height["unit"] == "m" && height["max"] == 50.0, "{height}");
    let effects = ["mist.height", "samurai.horde", "cast.model"].map(|key| &find(key)["effect"]);
    assert_eq!(effects, ["live", "rebuilds", "at_start"]);

    let text = terminal.run("settings samurai").succeeds().stdout;
    assert_eq!(text.lines().count(), listed.as_array().unwrap().len());
    let set = |it: &serde_json::Value| {
        format!(" --set {}={}", it["key"].as_str().unwrap(), it["value"].as_str().unwrap())
    };
    let all: String = listed.as_array().unwrap().iter().map(set).collect();
    let again = terminal.run(&format!("settings samurai {all} --set mist.height=0.48")).succeeds();
    assert_eq!(again.stdout, text);

    terminal.write("dusk.toml", "version = 1\n[terrain]\nmaterial = 'stoen'\n");
    terminal.run("settings samurai --preset dusk.toml").fails(2, &["line 3", "mean \"stone\""]);
    terminal.run("settings samurai --set mist.hieght=1").fails(2, &["mean \"mist.height\""]);
}

#[test]
#[cfg(feature = "editor")]
fn a_closed_editor_has_no_pass_and_no_draw() {
    let terminal = Terminal::new();
    let stats = |presses: &[f32]| {
        let tap =
            |time| format!("{{time = {time}, press = 'F1'}}, {{time = {time}, release = 'F1'}},");
        let events: String = presses.iter().map(tap).collect();
        terminal.write("keys.toml", format!("version = 1\nevents = [{events}]"));
        let line = "render skinning --time 0.3 --input keys.toml --out a.png --stats a.json";
        terminal.run(&format!("{line} {SMALL}")).succeeds();
        let stats = terminal.json("a.json");
        (stats["passes"].to_string().contains("editor"), stats["draws"].as_u64().unwrap())
    };
    let (open, closed) = (stats(&[0.1]), stats(&[0.1, 0.2]));
    assert!(open.0 && !closed.0 && closed.1 < open.1);
    assert_eq!(closed, stats(&[]));
}
