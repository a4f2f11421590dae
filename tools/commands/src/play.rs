//! `play`

use crate::{Catalogue, Outcome, options::SceneArgs, print};
use bunraku::{
    App, Display, Error, InputRecorder, Played, Result, Scene, WindowOptions, interrupt::Delay,
};
use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

/// The instant of the still, by which clips are under way.
const STILL_SECONDS: f64 = 0.25;
/// The most of a recording that is lost when the game is killed.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// The arguments of `play`.
#[derive(Debug, Default, clap::Args)]
pub struct Play {
    /// A scene's name, a scene file or a model file [default: the first scene]
    scene: Option<PathBuf>,
    /// Saves the play-through as a script that --input replays
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    args: SceneArgs,
}

impl Play {
    pub(crate) fn run(self, catalogue: &Catalogue) -> Result<Outcome> {
        let scene = self.args.scene(catalogue, self.scene.as_deref())?;
        let display = match Display::connect() {
            Err(Error::NoDisplay(_)) if self.record.is_some() => {
                return Err(Error::other("there is no display to play on; --record needs one"));
            }
            Err(Error::NoDisplay(reason)) => {
                let is_expected = ["DISPLAY", "WAYLAND_DISPLAY"]
                    .iter()
                    .all(|name| std::env::var_os(name).is_none_or(|it| it.is_empty()));
                log::log!(
                    if is_expected { log::Level::Debug } else { log::Level::Warn },
                    "the display did not open: {reason}"
                );
                return self.draw_still(catalogue, &scene);
            }
            display => display?,
        };
        log::info!("{}", scene.about());
        let options = WindowOptions::new(scene.name())
            .size(self.args.size())
            .device(self.args.device.options());
        let _tracy = self.args.tracy.start()?;
        let mut app = self.args.unstarted_app(catalogue, &scene)?;
        display.prepare(app.use_players_folder(catalogue.game_name.as_deref()));
        let play = |app| display.play(app, &options);
        let played = match &self.record {
            // The scene without --clip is what a replay opens, so the clip is recorded as a change.
            Some(path) => {
                record(app, &catalogue.open(self.scene.as_deref(), None, None)?, path, play)?
            }
            None => play(app)?,
        };
        let (frames, audit) = (played.frames, played.audit);
        // A game may keep things of the device in its world.
        drop(played.app);
        log::debug!("{frames} frames");
        Ok(Outcome::of_audit(&audit))
    }

    fn draw_still(&self, catalogue: &Catalogue, scene: &Scene) -> Result<Outcome> {
        self.args.with_headless(catalogue, scene, |headless| {
            log::info!("there is no display, so this is a still");
            headless.app.advance(STILL_SECONDS)?;
            let name = scene.name().replace(|letter: char| !letter.is_alphanumeric(), "-");
            let path = PathBuf::from("out").join(format!("{name}.png"));
            headless.capture()?.save_png(&path)?;
            print(std::path::absolute(&path).unwrap_or(path).display())
        })
    }
}

/// Saves as it goes, since a game that crashes is the one most worth replaying.
fn record(
    mut app: App,
    scene: &Scene,
    path: &Path,
    play: impl FnOnce(App) -> Result<Played>,
) -> Result<Played> {
    let recorder = InputRecorder::attach(&mut app, scene)?;
    let save = || recorder.script().save(path);
    app.advance(0.0)?;
    let _delay = Delay::begin();
    save()?;
    std::thread::scope(|scope| {
        let (playing, ended) = mpsc::channel::<()>();
        let saver = scope.spawn(move || {
            while ended.recv_timeout(SAVE_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                // The last save reports a failure that lasts.
                save().ok();
            }
            save()
        });
        let played = play(app).inspect(|played| recorder.note_end(&played.app));
        drop(playing);
        let saved = saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let played = played?;
        saved.and_then(|()| print(path.display())).map(|()| played)
    })
}
