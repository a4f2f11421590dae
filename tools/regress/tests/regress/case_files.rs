//! The case format, and the choice of cases.

use crate::{run_one, runner};
use bunraku::Result;
use bunraku_regress::{Case, Shard, Suite};
use std::fs;

fn load(text: &str) -> Result<Case> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("walk.toml"), text).unwrap();
    Case::load(folder.path().join("walk.toml"))
}

#[test]
fn a_wrong_case_is_refused_with_its_line_and_the_repair() {
    for (line, repair) in [
        ("tims = [1]", "expected one of"),
        ("times = []", "one or more"),
        ("times = [-1]", "from 0 to"),
        ("times = [nan]", "from 0 to"),
        ("times = [1, 0.5]", "rising order"),
        ("times = [1, 1.001]", "1/60 s apart"),
        ("size = \"320\"", "320x180"),
        ("size = \"9000x10\"", "from 1 to 4096"),
        ("lead_in = 1", "2 or more"),
        ("timeout = 0", "above 0"),
        ("tolerance.mean = 2", "from 0 to 1"),
        ("tolerance.worst = 0.1", "`mean` or `region`"),
        ("budget.draw = 1", "`draws`"),
        ("budget.draws = -1", "expected u64"),
        ("own_baselines = [\" \"]", "a part of a driver's name"),
        ("settings = 1", "give a table"),
        ("settings.sun.color = 2020-01-01", "give text"),
        ("settings = { \"a.b\" = 1, a.b = 2 }", "set twice"),
    ] {
        let error =
            load(&format!("version = 1\nscene = \"ball\"\n{line}\n")).unwrap_err().to_string();
        assert!(error.contains("walk.toml: line 3: ") && error.contains(repair), "{error}");
    }
    for (text, repair) in [
        ("scene = \"ball\"", "add `version = 1`"),
        ("version = 2\nnew_key = 1", "update the engine"),
        ("version = 1", "missing field `scene`"),
    ] {
        let error = load(text).unwrap_err().to_string();
        assert!(error.contains("walk.toml: line 1: ") && error.contains(repair), "{error}");
    }
}

#[test]
fn a_case_saved_on_windows_finds_its_files_and_names_the_line_of_a_wrong_setting() {
    let (runner, folder) = (runner(), tempfile::tempdir().unwrap());
    let path = folder.path().join("walk.toml");
    let text = "\u{feff}version = 1\r\nscene = \"ball\"\r\npreset = \"dusk.toml\"\r\n[settings]\r\nsun.color = [1, 0.5, 0]\r\nshadows.farr = 3\r\n";
    fs::write(&path, text).unwrap();
    fs::write(folder.path().join("dusk.toml"), "version = 1\nsun.elevation = 0.1").unwrap();
    let result = run_one(&runner, folder.path(), Case::load(&path).unwrap()).to_string();
    assert!(result.contains("walk.toml: line 6: setting shadows.farr: unknown"), "{result}");
}

fn suite(names: &[&str]) -> Result<Suite> {
    Suite::new("unused", names.iter().map(|name| Case::new(*name, "ball")))
}

fn names(suite: &Suite) -> Vec<String> {
    suite.cases().iter().map(|case| case.name().into()).collect()
}

#[test]
fn no_case_no_match_and_twins_are_errors() {
    let both = suite(&["walk", "run"]).unwrap();
    assert_eq!(names(&both.clone().filtered("al").unwrap()), ["walk"]);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("._walk.toml"), [0, 5, 22]).unwrap();
    for (result, wanted) in [
        (both.filtered("fly"), "no case matches \"fly\"; there are run, walk"),
        (suite(&[]), "no case"),
        (suite(&["walk", "Walk"]), "rename one"),
        (Suite::load(folder.path()), "holds no case"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn shards_hold_each_case_once_and_differ_by_one_at_most() {
    let whole = suite(&["g", "c", "a", "e", "b", "f", "d"]).unwrap();
    for count in 1..=9 {
        let shard =
            |number| names(&whole.clone().sharded(format!("{number}/{count}").parse().unwrap()));
        let shards: Vec<_> = (1..=count).map(shard).collect();
        assert!(shards.iter().all(|shard| (7 / count..=7 / count + 1).contains(&shard.len())));
        let mut all = shards.concat();
        all.sort();
        assert_eq!(all, names(&whole));
    }
    assert!(
        ["0/2", "3/2", "1/0", "1", "a/b", "-1/2"].iter().all(|it| it.parse::<Shard>().is_err())
    );
}
