use super::{bodies, folder};
use crate::{AuthoredBodies, authored::pack::Pack};
use std::{
    fs,
    path::Path,
    sync::Arc,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering},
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
