//! Faults of a renderer, planted in one of the three figures of the engine's own case.

use crate::{kinds, run_one, runner};
use bunraku_regress::{Case, Count, FailureKind, Status};

#[test]
fn each_fault_in_the_picture_is_caught_at_the_default_tolerance() {
    let (runner, folder) = (runner(), tempfile::tempdir().unwrap());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/regression/figure.toml");
    // A rebuilt model gets other levels of detail, so all are drawn in full.
    let full = || {
        let case = Case::load(path).unwrap().set("meshes.lod_error", 0);
        case.budget(Count::Triangles, 1 << 20).budget(Count::SkinnedVertices, 1 << 20)
    };
    let case = |fault| full().times([0.25]).set("fault.kind", fault);
    let sound = run_one(&runner.clone().update(true), folder.path(), case(""));
    assert_eq!((sound.status, sound.tolerance), (Status::Updated, Default::default()), "{sound}");

    let rebuilt = run_one(&runner, folder.path(), case("rebuilt"));
    assert_eq!(rebuilt.status, Status::Passed, "{rebuilt}");
    for fault in ["dropped influence", "missing shadow", "lag", "missing hand"] {
        let result = run_one(&runner, folder.path(), case(fault));
        println!("{fault}: {result}");
        assert_eq!(kinds(&result), [FailureKind::Picture], "{fault}");
    }

    let drawn = &sound.pictures[0];
    let patched = crate::flip::patched(&drawn.actual, [203, 117], 10);
    patched.save_png(&drawn.baseline).unwrap();
    assert_eq!(kinds(&run_one(&runner, folder.path(), case(""))), [FailureKind::Picture]);
}
