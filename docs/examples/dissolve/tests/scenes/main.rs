//! A game needs only this one test. Its cases are in `tests/regression`.

mod command_line;

#[test]
fn regression_scenes() {
    bunraku_commands::Catalogue::new([dissolve::scene()]).assert_no_regressions();
}
