//! Where a new game gets the engine from.

use bunraku::{Error, Result};
use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Where this program's crate was when it was built.
const BUILT_IN: &str = env!("CARGO_MANIFEST_DIR");

/// The folder in a checkout of each crate that the game depends on.
const FOLDERS: [(&str, &str); 6] = [
    ("bunraku", "engine/app"),
    ("bunraku-characters", "game-modules/characters"),
    ("bunraku-commands", "tools/commands"),
    ("bunraku-figure", "game-modules/figure"),
    ("bunraku-shader-compiler", "shaders/compiler"),
    ("bunraku-ui", "game-modules/ui"),
];

#[derive(clap::Args)]
pub(super) struct EngineArgs {
    /// Depends on this checkout of the engine [default: what this program was built from]
    #[arg(long, value_name = "DIR", conflicts_with = "git")]
    path: Option<PathBuf>,
    /// Depends on the engine in this git repository
    #[arg(long, value_name = "URL")]
    git: Option<String>,
    /// The commit or tag to take from --git
    #[arg(long, requires = "git")]
    rev: Option<String>,
}

pub(super) enum Engine {
    Checkout(PathBuf),
    Git { url: String, rev: Option<String> },
    Registry,
}

impl EngineArgs {
    pub(super) fn choose(&self) -> Result<Engine> {
        match (&self.path, &self.git) {
            (Some(path), _) => checkout(path).ok_or_else(|| Error::File {
                path: path.clone(),
                problem: "not a checkout of the engine; give the folder that holds `engine`".into(),
            }),
            (_, Some(url)) if !url.contains("://") => Err(Error::other(format!(
                "--git {url}: not a URL; start it with https://, ssh:// or file://"
            ))),
            (_, Some(url)) => Ok(Engine::Git { url: url.clone(), rev: self.rev.clone() }),
            // Cargo unpacks a published crate into a folder of this name.
            _ if BUILT_IN.ends_with(&format!("bunraku-cli-{VERSION}")) => Ok(Engine::Registry),
            _ => {
                let root = Path::new(BUILT_IN).join("../..");
                if root.join(".cargo-ok").exists() {
                    log::warn!(
                        "the game will depend on cargo's own copy of the engine, which cargo may \
                         remove and no CI can see; give --git URL to depend on the repository"
                    );
                }
                checkout(&root).ok_or_else(|| {
                    Error::other("the engine's source is not here; give --git URL or --path DIR")
                })
            }
        }
    }
}

fn checkout(path: &Path) -> Option<Engine> {
    let is_whole = FOLDERS.iter().all(|(_, folder)| path.join(folder).join("Cargo.toml").is_file());
    let whole = path.canonicalize().ok().filter(|_| is_whole)?;
    // Windows gives a form of path that cargo cannot join others to.
    Some(Engine::Checkout(whole.to_string_lossy().trim_start_matches(r"\\?\").into()))
}

impl Engine {
    /// The inside of a dependency's table.
    pub(super) fn dependency(&self, package: &str) -> String {
        // A JSON string is a TOML string too.
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            Self::Checkout(root) => {
                let folder = FOLDERS.iter().find(|it| it.0 == package).map_or(package, |it| it.1);
                format!("path = {}", quoted(&root.join(folder).to_string_lossy()))
            }
            Self::Git { url, rev: None } => format!("git = {}", quoted(url)),
            Self::Git { url, rev: Some(rev) } => {
                format!("git = {}, rev = {}", quoted(url), quoted(rev))
            }
            Self::Registry => format!("version = {}", quoted(VERSION)),
        }
    }

    /// The versions that the engine is tested with. Cargo drops those that the game does not use.
    pub(super) fn lock_file(&self) -> Option<Vec<u8>> {
        match self {
            Self::Checkout(root) => fs::read(root.join("Cargo.lock")).ok(),
            Self::Git { .. } | Self::Registry => None,
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Checkout(root) => write!(formatter, "the engine in {}", root.display()),
            Self::Git { url, .. } => write!(formatter, "the engine from {url}"),
            Self::Registry => write!(formatter, "version {VERSION} of the engine"),
        }
    }
}
