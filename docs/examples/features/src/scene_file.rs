//! A scene from data that is compiled in. `bunraku_scene_file::load` reads a file instead.

use bunraku::prelude::*;

const TEXT: &str = r#"
version = 1
about = "A scene from data"
camera = { position = [1, 1.6, 4.5], look_at = [0, 0.9, 0] }
models.floor = { plane = 400, color = [0.2, 0.3, 0.12] }
models.rider = { built_in = "figure" }
models.horse = { built_in = "mount" }
object = [
    { model = "floor", shadow = false },
    { model = "horse", name = "horse", degrees = [0, 70, 0], animation = { clip = "run" } },
    { model = "rider", parent = "horse", joint = "saddle", animation = { clip = "mount_run" } },
]
"#;

pub(crate) fn scene() -> Result<Scene> {
    bunraku_scene_file::from_text("scene_file.toml".as_ref(), TEXT)
}
