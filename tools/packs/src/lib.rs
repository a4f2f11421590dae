//! `bunraku assets`: fetches and lists the packs of other people's models and clips.
//!
//! It is a part of the `bunraku` program, and no other may rely on its items.
#![doc(hidden)]
#![forbid(unsafe_code)]

mod install;
mod list;
mod pack;
mod progress;
mod source;
#[cfg(test)]
mod tests;

use bunraku::{Error, Result, assets::pack_folder};
use bunraku_commands::{Outcome, print};
use pack::Pack;
use progress::Progress;
use source::{Patience, Source};

/// The `assets` command and its arguments.
#[derive(clap::Args)]
pub struct Assets {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Downloads packs, or mends them. `BUNRAKU_ASSETS` names the folder, else it is in your cache
    Fetch {
        /// The packs, as `assets list` names them
        #[arg(value_name = "PACK")]
        names: Vec<String>,
        /// Fetches every pack
        #[arg(long, conflicts_with = "names")]
        all: bool,
        /// A mirror: a folder or an http(s) address, laid out like the folder of packs
        #[arg(long, value_name = "DIR_OR_URL")]
        from: Option<String>,
    },
    /// Lists the packs with their state, size and licence
    List {
        /// Prints JSON
        #[arg(long)]
        json: bool,
    },
}

impl Assets {
    /// Runs the command. Only `fetch` uses the network.
    pub fn run(self) -> Result<Outcome> {
        let root = pack_folder().ok_or_else(|| {
            Error::other("there is no cache folder for packs; set BUNRAKU_ASSETS to a folder")
        })?;
        let packs = Pack::built_in()?;
        match self.action {
            Action::List { json: true } => print(list::json(&packs, &root))?,
            Action::List { json: false } => print(list::text(&packs, &root))?,
            Action::Fetch { names, all, from } => {
                let chosen = if all { packs.iter().collect() } else { choose(&packs, &names)? };
                let source = Source::new(from.as_deref(), Patience::USUAL)?;
                for pack in chosen {
                    let mut progress = Progress::new(&pack.name);
                    let files = install::install(pack, &root, &source, &mut |done, due| {
                        progress.show(done, due);
                    })?;
                    print(list::installed(pack, &root, files))?;
                }
            }
        }
        Ok(Outcome::Done)
    }
}

/// Every name is checked before anything is fetched.
fn choose<'a>(packs: &'a [Pack], names: &[String]) -> Result<Vec<&'a Pack>> {
    let known = packs.iter().map(|pack| pack.name.as_str()).collect::<Vec<_>>().join(", ");
    if names.is_empty() {
        return Err(Error::other(format!("name the packs to fetch ({known}), or pass --all")));
    }
    let find = |name: &String| {
        let pack = packs.iter().find(|pack| pack.name.eq_ignore_ascii_case(name));
        pack.ok_or_else(|| Error::other(format!("there is no pack {name:?}; choose from {known}")))
    };
    names.iter().map(find).collect()
}
