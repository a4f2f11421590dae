//! `graph`

use crate::{
    Catalogue, Outcome,
    options::{SceneArgs, extension},
    print,
};
use bunraku::{Error, Result, assets::write_file};
use std::path::PathBuf;

/// The arguments of `graph`.
#[derive(Debug, clap::Args)]
pub struct Graph {
    /// A scene's name, a scene file or a model file
    scene: PathBuf,
    /// The drawing: .svg, .dot or .json
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    args: SceneArgs,
}

impl Graph {
    pub(crate) fn run(self, catalogue: &Catalogue) -> Result<Outcome> {
        let format = extension(&self.out, &["svg", "dot", "json"])?;
        let scene = self.args.scene(catalogue, Some(&self.scene))?;
        self.args.with_headless(catalogue, &scene, |headless| {
            // The first frame also uploads the scene.
            for tick in 0..2 {
                headless.app.advance_to_tick(tick)?;
                headless.draw()?;
            }
            headless.finish()?;
            let diagram =
                headless.diagram().ok_or_else(|| Error::other("the frame had no passes"))?;
            let text = match format {
                "svg" => diagram.to_svg(),
                "dot" => diagram.to_dot(),
                _ => diagram.to_json(),
            };
            write_file(&self.out, text.as_bytes())?;
            print(self.out.display())
        })
    }
}
