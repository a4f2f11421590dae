use super::{bodies, folder};
use crate::{
    Appearance, AuthoredBodies, Body, Hair, LoadingPeople, People, Person, authored::pack::Pack,
};
use bunraku::App;
use std::{
    fs,
    path::Path,
    sync::Arc,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering},
    thread,
    time::{Duration, Instant},
};

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::write(target, fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

/// The last file of each thread's list is missing, so a load that went on would fail.
fn stops_reading_when_cancelled_midway(pack: &Path) {
    let last = [
        "targets/macrodetails/asian-male-child.target",
        "clothes/female_elegantsuit01/female_elegantsuit01.mhclo",
        "poseunits/face-poseunits.json",
    ];
    let away = |file: &str| pack.join(file).with_extension("away");
    last.iter().for_each(|file| fs::rename(pack.join(file), away(file)).unwrap());
    for allowed in [1, 3] {
        let asked = AtomicUsize::new(0);
        let goes_on = || asked.fetch_add(1, Ordering::Relaxed) < allowed;
        assert!(Pack::read(pack, &goes_on).unwrap().is_none());
    }
    assert!(Pack::read(pack, &|| true).is_err());
    last.iter().for_each(|file| fs::rename(away(file), pack.join(file)).unwrap());
}

fn until(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain until {what}");
        thread::sleep(Duration::from_millis(2));
    }
}

/// Every body keeps its pack alive, so once that is gone they all are.
fn frees_all_when_cancelled(folder: &Path) {
    let mut app = App::new();
    let game = &mut app.add_module(People).unwrap().context;
    game.settings.set("people.pack", folder.to_str().unwrap()).unwrap();
    let start = |count: u16| {
        let look = |it| Appearance {
            build: f32::from(it) / 1000.0,
            hair: Hair::Bald,
            ..Appearance::man()
        };
        let people = (0..count).map(|it| Person::new(look(it)).unwrap().with_body(Body::Authored));
        LoadingPeople::start(game, people).unwrap()
    };
    let (finished, midway) = (start(1), start(1000));
    until("both have bodies", || finished.is_done() && midway.progress() > 0.0);
    let pack = Arc::downgrade(&AuthoredBodies::load(folder).unwrap());
    assert!(pack.strong_count() > 2 && !midway.is_done());
    midway.cancel();
    until("only the finished load has a body", || pack.strong_count() == 1);
    finished.cancel();
    assert_eq!(pack.strong_count(), 0);
}

#[test]
#[ignore = "slow"]
fn a_pack_is_shared_can_be_cancelled_and_names_its_faults() {
    let Some(bodies) = bodies("a_pack_is_shared_can_be_cancelled_and_names_its_faults") else {
        return;
    };
    assert!(Arc::ptr_eq(bodies, &AuthoredBodies::load(folder().unwrap().join(".")).unwrap()));

    let pack = tempfile::tempdir().unwrap();
    copy(&folder().unwrap(), pack.path());
    assert!(AuthoredBodies::load_unless(pack.path(), &AtomicBool::new(true)).unwrap().is_none());

    let held = crate::authored::LOADED.lock();
    assert!(AuthoredBodies::load_unless(pack.path(), &AtomicBool::new(true)).unwrap().is_none());
    drop(held);

    stops_reading_when_cancelled_midway(pack.path());
    frees_all_when_cancelled(pack.path());

    let childs = "targets/macrodetails/universal-female-child-averagemuscle-maxweight.target";
    let faults = [
        (childs, None, "there is no such file"),
        ("3dobjs/base.obj", Some("v 0 0 0\nvt 0 0\ng body\nf 1/1 1/1 2/1 1/1"), "line 4: \"2\""),
        ("rigs/default.mhskel", Some("{\"bones\": 3}"), "line 1"),
    ];
    for (file, text, problem) in faults {
        let path = pack.path().join(file);
        let whole = fs::read(&path).unwrap();
        text.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        let error = AuthoredBodies::load(pack.path()).unwrap_err().to_string();
        assert!(error.contains(file) && error.contains(problem), "{error}");
        assert!(error.contains("bunraku assets fetch makehuman"), "{error}");
        fs::write(path, whole).unwrap();
    }
}
