//! The arguments that scene commands share.

use crate::{Catalogue, Outcome, tracy::TracyArgs};
use bunraku::{
    App, Error, Headless, InputEvent, InputScript, Result, Scene,
    gpu::{Device, DeviceOptions},
    interrupt::Delay,
};
use std::path::{Path, PathBuf};

const DEFAULT_SIZE: [u32; 2] = [1280, 720];
/// A day.
const MAX_SECONDS: f64 = 86_400.0;

/// The arguments that choose and check a device.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct DeviceArgs {
    /// The GPU to use, as `doctor` lists them
    #[arg(long, value_name = "NAME_OR_INDEX")]
    device: Option<String>,
    /// Turns on Vulkan's validation layers and the frame graph's hazard checker
    #[arg(long)]
    validate: bool,
}

impl DeviceArgs {
    /// What they ask for.
    pub fn options(&self) -> DeviceOptions {
        let options = DeviceOptions::default().validate(self.validate);
        match &self.device {
            Some(device) => options.device(device),
            None => options,
        }
    }

    /// Opens the device for `work`, then closes it and judges its messages and leaks.
    pub fn with_device(&self, work: impl FnOnce(&Device) -> Result<()>) -> Result<Outcome> {
        // A device writes its pipeline cache as it closes.
        let _delay = Delay::begin();
        let device = Device::new(&self.options())?;
        let audit = device.audit();
        work(&device)?;
        drop(device);
        Ok(Outcome::of_audit(&audit))
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct SceneArgs {
    /// The clip that the model viewer plays
    #[arg(long, value_name = "NAME_OR_INDEX")]
    pub(crate) clip: Option<String>,
    /// A file whose clips the model viewer plays, retargeted if the rigs differ
    #[arg(long, value_name = "FILE")]
    pub(crate) clip_from: Option<PathBuf>,
    /// The picture's size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = bunraku::parse_size)]
    pub(crate) size: Option<[u32; 2]>,
    /// Seeds the scene's random numbers [default: 0, or that of a recorded --input]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// A TOML file of settings
    #[arg(long, value_name = "FILE")]
    pub(crate) preset: Option<PathBuf>,
    /// Sets one setting, after the preset; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_assignment)]
    pub(crate) set: Vec<(String, String)>,
    /// A TOML script of input to play, such as `play --record` writes
    #[arg(long, value_name = "SCRIPT")]
    pub(crate) input: Option<PathBuf>,
    /// The folder of saved games, bindings and settings [default: the player's own for `play`
    /// without --input, and else a fresh one that is removed afterwards]
    #[arg(long, value_name = "DIR")]
    pub(crate) user_data: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) device: DeviceArgs,
    #[command(flatten)]
    pub(crate) tracy: TracyArgs,
}

impl SceneArgs {
    pub(crate) fn size(&self) -> [u32; 2] {
        self.size.unwrap_or(DEFAULT_SIZE)
    }

    pub(crate) fn scene(&self, catalogue: &Catalogue, name: Option<&Path>) -> Result<Scene> {
        catalogue.open(name, self.clip.as_deref(), self.clip_from.as_deref())
    }

    /// The scene's game, with its script and its settings.
    pub(crate) fn unstarted_app(&self, catalogue: &Catalogue, scene: &Scene) -> Result<App> {
        let script = self.input.as_ref().map(InputScript::load).transpose()?;
        let mut app = scene.replay(script.unwrap_or_default(), self.seed)?;
        for other in &catalogue.scenes {
            app.add_scene(other.clone());
        }
        if let Some(folder) = &self.user_data {
            if folder.exists() && !folder.is_dir() {
                let problem = "not a folder; give --user-data a folder or a new name".into();
                return Err(Error::File { path: folder.clone(), problem });
            }
            app.set_user_folder(folder);
        }
        if let Some(preset) = &self.preset {
            app.context.settings.load_preset(preset)?;
        }
        for (key, value) in &self.set {
            app.context.settings.set(key, value)?;
        }
        Ok(app)
    }

    /// For an app that starts before it has anything to draw on.
    pub(crate) fn show_size_to(&self, app: &mut App) {
        app.send_input(InputEvent::Picture { size: self.size().into(), scale: 1.0 });
    }

    pub(crate) fn with_headless(
        &self,
        catalogue: &Catalogue,
        scene: &Scene,
        work: impl FnOnce(&mut Headless) -> Result<()>,
    ) -> Result<Outcome> {
        let _tracy = self.tracy.start()?;
        let mut app = self.unstarted_app(catalogue, scene)?;
        self.show_size_to(&mut app);
        // Starting it shows bad input before any device is opened.
        app.advance(0.0)?;
        self.device.with_device(|device| work(&mut Headless::new(app, device, self.size())?))
    }
}

fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE, as in shadows.far=80")?;
    Ok((key.into(), value.into()))
}

pub(crate) fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("give seconds from 0 to {MAX_SECONDS}, as in 1.5"))
}

/// Which of `known` a path ends in, in any letter case.
pub(crate) fn extension(path: &Path, known: &[&'static str]) -> Result<&'static str> {
    let found = known
        .iter()
        .find(|it| path.extension().is_some_and(|given| given.eq_ignore_ascii_case(it)));
    let problem = || {
        format!(
            "{}: cannot write this kind of file; end the name in .{}",
            path.display(),
            known.join(" or .")
        )
    };
    found.copied().ok_or_else(|| Error::other(problem()))
}
