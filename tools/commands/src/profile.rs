//! `profile`

use crate::{
    Catalogue, Outcome,
    options::{SceneArgs, parse_seconds},
    outcome::Progress,
    print,
};
use bunraku::{App, Error, Headless, Result, Scene, zones::Tracy};
use bunraku_reports::{Capture, CaptureOptions, MAX_FRAMES, TracyFile};
use clap::value_parser;
use std::path::PathBuf;

const TRACY_FILE: &str = "profile.tracy";

/// The arguments of `profile`.
#[derive(Debug, clap::Args)]
pub struct Profile {
    /// A scene's name, a scene file or a model file
    scene: PathBuf,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many frames to measure [default: 300, or to the end of a recorded --input]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_FRAMES.into()))]
    frames: Option<u32>,
    /// Plays this many seconds first, without drawing
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = parse_seconds)]
    from: f64,
    /// How often to draw the starting instant before measuring
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=10_000))]
    warm_up: u32,
    /// Does not run tracy-capture, even where it is on the PATH
    #[arg(long)]
    no_tracy_file: bool,
    #[command(flatten)]
    args: SceneArgs,
}

impl Profile {
    pub(crate) fn run(self, catalogue: &Catalogue) -> Result<Outcome> {
        let scene = self.args.scene(catalogue, Some(&self.scene))?;
        let mut tracy = self.args.tracy.start()?;
        let mut app = self.args.unstarted_app(catalogue, &scene)?;
        self.args.show_size_to(&mut app);
        let options = self.capture_options(&scene, &app)?;
        self.make_folder()?;
        app.advance_to_tick(bunraku::nearest_tick(self.from))?;
        self.args.device.with_device(|device| {
            let tracy_file = self.start_tracy_file(&mut tracy);
            let mut game = Headless::new(app, device, self.args.size())?;
            let mut progress = Progress::new("warming up", "frame");
            let capture = Capture::run(&mut game, &options, |done, due| progress.show(done, due))?;
            let page = capture.save(&self.out)?;
            // The file of an earlier capture must not pass for this one's.
            std::fs::remove_file(self.out.join(TRACY_FILE)).ok();
            if let Some((file, tracy)) = tracy_file.zip(tracy.take()) {
                match file.finish(tracy) {
                    Ok(path) => log::info!("recorded {}", path.display()),
                    Err(error) => log::warn!("no {TRACY_FILE}: {error}"),
                }
            }
            print(format_args!("{}\n{}", capture.profile(), page.display()))
        })
    }

    fn capture_options(&self, scene: &Scene, app: &App) -> Result<CaptureOptions> {
        let mut options = CaptureOptions::new(scene.name()).warm_up_frames(self.warm_up);
        if let Some(name) = self.args.input.as_ref().and_then(|path| path.file_name()) {
            options = options.input_name(name.to_string_lossy());
        }
        let recorded = app.input_script().recording().map(|recording| recording.ticks);
        let left = recorded.map(|ticks| ticks.saturating_sub(bunraku::nearest_tick(self.from)));
        match (self.frames, left) {
            (Some(frames), _) => Ok(options.frames(frames)),
            (None, Some(0)) => Err(Error::other("the recording is over by then; give --frames")),
            (None, Some(left)) => Ok(options.frames(left.min(MAX_FRAMES.into()) as u32)),
            (None, None) => Ok(options),
        }
    }

    /// Before the capture, so that a wrong path costs no time.
    fn make_folder(&self) -> Result<()> {
        std::fs::create_dir_all(&self.out).map_err(|error| Error::File {
            path: self.out.clone(),
            problem: format!("{error}; give --out a folder that can be written"),
        })
    }

    /// The profile is worth having without this file, so a failure is only reported.
    fn start_tracy_file(&self, tracy: &mut Option<Tracy>) -> Option<TracyFile> {
        if self.no_tracy_file {
            return None;
        }
        let started = TracyFile::find_recorder().and_then(|recorder| {
            let path = self.out.join(TRACY_FILE);
            if let Some(tracy) = tracy {
                return TracyFile::start(&recorder, tracy, path);
            }
            let own = Tracy::start().map_err(Error::other)?;
            let file = TracyFile::start(&recorder, &own, path)?;
            *tracy = Some(own);
            Ok(file)
        });
        started.inspect_err(|error| log::info!("no {TRACY_FILE}: {error}")).ok()
    }
}
