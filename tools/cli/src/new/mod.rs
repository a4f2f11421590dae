//! `new`

mod engine;

use bunraku::{Error, Result, assets::write_file};
use bunraku_commands::{Outcome, print};
use engine::{Engine, EngineArgs};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

macro_rules! from_template {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_bytes!(concat!("../../template/", $path)))),*]
    };
}

/// The files that are copied as they are, to the same path.
const SOURCES: &[(&str, &[u8])] = from_template![
    "build.rs",
    "shaders/lawn.material.glsl",
    "shaders/noise.glsl",
    "shaders/ripple.frag",
    "shaders/stone.material.glsl",
    "src/hero.rs",
    "src/main.rs",
    "src/ruin.rs",
    "src/wisps/mod.rs",
    "src/wisps/ripple.rs",
    "tests/regression/baselines/gather/1.2s.png",
    "tests/regression/baselines/gather/state.toml",
    "tests/regression/gather.toml",
    "tests/regression/scripts/run.toml",
];

/// The files that hold the game's name, or whose own names would mean something to cargo or git.
const TEXTS: &[(&str, &str)] = &[
    (".github/workflows/ci.yml", include_str!("../../template/ci.yml")),
    (".gitignore", include_str!("../../template/gitignore")),
    ("Cargo.toml", include_str!("../../template/manifest.toml")),
    ("README.md", include_str!("../../template/readme.md")),
    ("rustfmt.toml", "use_small_heuristics = \"Max\"\n"),
];

/// Cargo refuses these as a program's name, or the game depends on a package that has one.
const TAKEN_NAMES: [&str; 6] = ["build", "bunraku", "deps", "examples", "incremental", "libm"];

#[derive(clap::Args)]
pub(crate) struct New {
    /// A folder that is new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The name of the package and of its program [default: the folder's]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl New {
    pub(crate) fn run(self) -> Result<Outcome> {
        let (name, engine) = (self.package_name()?, self.engine.choose()?);
        self.require_room()?;
        let files = files(&name, &engine);
        let was_there = self.folder.exists();
        let written =
            files.iter().try_for_each(|(path, bytes)| write_file(&self.folder.join(path), bytes));
        if let Err(error) = written {
            self.take_back(files.iter().map(|(path, _)| *path), was_there);
            return Err(
                self.error(format!("{}; give a folder that can be written", error.problem()))
            );
        }
        print(format_args!("Made the game {name} in {}, with {engine}.", self.folder.display()))?;
        print("In that folder, `cargo run` plays it, and README.md says what else it can do.")?;
        Ok(Outcome::Done)
    }

    fn package_name(&self) -> Result<String> {
        let whole = self.folder.canonicalize().unwrap_or_else(|_| self.folder.clone());
        let of_folder = whole.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = self.name.clone().unwrap_or_else(|| of_folder.replace([' ', '.'], "-"));
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        let problem = if !name.starts_with(|it: char| it.is_ascii_alphabetic()) {
            "does not start with a letter from a to z"
        } else if !name.chars().all(is_allowed) {
            "has more than a to z, digits, - and _"
        } else if TAKEN_NAMES.contains(&name.as_str()) || name.starts_with("bunraku-") {
            "is taken by cargo or the engine"
        } else {
            return Ok(name);
        };
        Err(self.error(format!("the name {name:?} {problem}; give another with --name")))
    }

    /// A repository that holds nothing yet counts as empty.
    fn require_room(&self) -> Result<()> {
        let problem = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(error) => error.to_string(),
            Ok(entries) => match entries.flatten().find(|entry| entry.file_name() != ".git") {
                Some(entry) => format!("holds {:?} already", entry.file_name()),
                None => return Ok(()),
            },
        };
        Err(self.error(format!("{problem}; give a folder that is new or empty")))
    }

    /// Leaves no half of a game behind. Only the game's files, and emptied folders, are removed.
    fn take_back<'a>(&self, paths: impl Iterator<Item = &'a str>, keeps_folder: bool) {
        for path in paths.map(Path::new) {
            fs::remove_file(self.folder.join(path)).ok();
            for parent in path.ancestors().skip(1).filter(|it| !it.as_os_str().is_empty()) {
                fs::remove_dir(self.folder.join(parent)).ok();
            }
        }
        if !keeps_folder {
            fs::remove_dir(&self.folder).ok();
        }
    }

    fn error(&self, problem: String) -> Error {
        Error::File { path: self.folder.clone(), problem }
    }
}

fn files(name: &str, engine: &Engine) -> Vec<(&'static str, Vec<u8>)> {
    let fill_line = |line: &str| {
        let package = line.split(' ').next().unwrap_or_default();
        match line.split_once("{engine}") {
            Some((before, after)) => format!("{before}{}{after}\n", engine.dependency(package)),
            None => line.replace("{name}", name) + "\n",
        }
    };
    let fill = |text: &str| text.lines().map(fill_line).collect::<String>().into_bytes();
    let sources = SOURCES.iter().map(|(path, bytes)| (*path, bytes.to_vec()));
    let texts = TEXTS.iter().map(|(path, text)| (*path, fill(text)));
    sources.chain(texts).chain(engine.lock_file().map(|bytes| ("Cargo.lock", bytes))).collect()
}
