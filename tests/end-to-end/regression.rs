//! The project's own regression cases.

#[test]
fn regression_scenes() {
    bunraku_commands::Catalogue::new(bunraku_showcase::scenes())
        .with_scene_files(bunraku_scene_file::load)
        .with_viewer(|file| bunraku_showcase::viewer(file.path, file.clip, file.clips_from))
        .assert_no_regressions();
}
