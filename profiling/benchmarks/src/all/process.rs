//! Starts a run, and reads its report.

use super::cases::PEER;
use bunraku::{Error, Result, assets::pack_folder};
use serde_json::Value;
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

pub(super) struct Programs<'a> {
    ours: PathBuf,
    peer: Option<&'a Path>,
    fox: PathBuf,
    knight: PathBuf,
}

impl<'a> Programs<'a> {
    pub(super) fn find(peer: Option<&'a Path>) -> Result<Self> {
        if let Some(peer) = peer.filter(|path| !path.is_file()) {
            return Err(Error::other(format!(
                "{}: no such program; build profiling/peers/bevy, and give --peer its binary",
                peer.display()
            )));
        }
        let model = |name| {
            let path = pack_folder().unwrap_or_default().join(name);
            path.canonicalize().map_err(|error| {
                Error::other(format!("{}: {error}; run `bunraku assets fetch`", path.display()))
            })
        };
        Ok(Self {
            ours: std::env::current_exe().map_err(Error::other)?,
            peer,
            fox: model("gltf/Fox/glTF-Binary/Fox.glb")?,
            knight: model("kaykit/adventurers/Knight.glb")?,
        })
    }

    pub(super) fn run(&self, run: &str) -> Result<Value> {
        let mut words = run.split(' ').peekable();
        let mut command = match self.peer.filter(|_| words.next_if_eq(&PEER).is_some()) {
            Some(peer) => Command::new(peer),
            None => {
                let mut command = Command::new(&self.ours);
                command.args(["bench", "--json"]);
                command
            }
        };
        let failed = |why: String| Error::other(format!("`{run}` {why}; try it by itself"));
        let output =
            command.args(words.flat_map(|word| self.expand(word))).stderr(Stdio::inherit());
        let output = output.output().map_err(|error| failed(format!("did not start ({error})")))?;
        if !output.status.success() {
            return Err(failed(format!("failed ({})", output.status)));
        }
        serde_json::from_slice(&output.stdout)
            .map_err(|it| failed(format!("gave no report ({it})")))
    }

    fn expand(&self, word: &str) -> Vec<OsString> {
        let (model, rest) = match word {
            "FOX" => (&self.fox, "--clip Run --scale 0.01"),
            "FOX_POSE" => (&self.fox, "--clip Run"),
            "KNIGHT" => (&self.knight, "--clip Running_A"),
            "KNIGHT_CLIPS" => (&self.knight, ""),
            _ => return vec![word.into()],
        };
        ["--model".into(), model.into()]
            .into_iter()
            .chain(rest.split_whitespace().map(Into::into))
            .collect()
    }
}

/// The processor's name where the system tells it, and how many threads run at once.
pub(super) fn machine() -> String {
    let about = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = about.lines().find(|line| line.starts_with("model name"));
    let name = name.and_then(|line| line.split_once(':')).map_or(std::env::consts::ARCH, |it| it.1);
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    format!("`{}` with {threads} threads", name.trim())
}
