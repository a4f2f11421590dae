//! `render`

use crate::{
    Catalogue, Outcome,
    options::{SceneArgs, extension, parse_seconds},
    print, sheet,
};
use bunraku::{
    Error, Headless, Result,
    assets::{Image, save_gif, write_file},
};
use std::path::PathBuf;

/// GIF counts in hundredths of a second, and this is a whole number of steps as well.
const GIF_FRAME_SECONDS: f64 = 0.05;
/// How long a strip or a GIF is when no time is given.
const DEFAULT_SPAN: f64 = 1.0;
/// A gigabyte of frames.
const MAX_PIXELS: u64 = 1 << 28;

/// The arguments of `render`.
#[derive(Debug, clap::Args)]
pub struct Render {
    /// A scene's name, a scene file or a model file
    scene: PathBuf,
    /// The picture: .png, or .gif for motion
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The instant to draw, in seconds [default: 0, or 1 for a strip or a GIF]
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    time: Option<f64>,
    /// Draws this many evenly spaced frames, the last at --time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    strip: Option<u32>,
    /// Writes the last frame's counts and times as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    args: SceneArgs,
}

impl Render {
    pub(crate) fn run(self, catalogue: &Catalogue) -> Result<Outcome> {
        let is_gif = extension(&self.out, &["png", "gif"])? == "gif";
        let end =
            self.time.unwrap_or(if is_gif || self.strip.is_some() { DEFAULT_SPAN } else { 0.0 });
        let count = self.strip.unwrap_or(if is_gif {
            ((end / GIF_FRAME_SECONDS).round() as u32).max(1)
        } else {
            1
        });
        let [width, height] = self.args.size();
        if u64::from(count) * u64::from(width) * u64::from(height) > MAX_PIXELS {
            let problem = format!(
                "{count} frames of {width}x{height} are over {MAX_PIXELS} pixels; lower --size or --strip"
            );
            return Err(Error::other(problem));
        }

        let scene = self.args.scene(catalogue, Some(&self.scene))?;
        self.args.with_headless(catalogue, &scene, |headless| {
            let times = (1..=count).map(|frame| end * f64::from(frame) / f64::from(count));
            let frames =
                times.map(|time| self.frame_at(headless, time)).collect::<Result<Vec<_>>>()?;
            if is_gif {
                save_gif(&self.out, &frames, (end / f64::from(count)).max(0.02) as f32)?;
            } else {
                sheet::arrange(&frames)?.save_png(&self.out)?;
            }
            if let Some(path) = &self.stats {
                let json =
                    serde_json::to_string_pretty(&headless.finish()?).map_err(Error::other)?;
                write_file(path, (json + "\n").as_bytes())?;
            }
            print(self.out.display())
        })
    }

    fn frame_at(&self, headless: &mut Headless, seconds: f64) -> Result<Image> {
        let tick = bunraku::nearest_tick(seconds);
        if self.stats.is_some() {
            // The figures are then those of a running game, without the cost of loading.
            headless.app.advance_to_tick(tick.saturating_sub(1))?;
            headless.draw()?;
        }
        headless.app.advance_to_tick(tick)?;
        headless.capture()
    }
}
