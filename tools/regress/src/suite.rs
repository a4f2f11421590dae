//! A set of cases, and the choice of which to run.

use crate::{Case, baseline::folder_name};
use bunraku::{Error, Result};
use std::{
    collections::HashSet,
    env,
    path::{Path, PathBuf},
    str::FromStr,
};

const USUAL_FOLDER: &str = "tests/regression";

/// Cases in the order of their names, and the folder of their baselines.
#[derive(Clone, Debug)]
#[must_use]
pub struct Suite {
    pub(crate) cases: Vec<Case>,
    pub(crate) baselines: PathBuf,
}

/// One of several equal shares of a suite. It is parsed from text such as `2/3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Counted from 1.
    number: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let shard = text.split_once('/').and_then(|(number, count)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or_else(|| Error::other("write it as I/N, with I from 1 to N, as in 2/3"))
    }
}

impl Suite {
    /// Checks cases that were built in code. There must be at least one.
    pub fn new(
        baselines: impl Into<PathBuf>,
        cases: impl IntoIterator<Item = Case>,
    ) -> Result<Self> {
        let (mut cases, mut folders) = (Vec::from_iter(cases), HashSet::new());
        if cases.is_empty() {
            return Err(Error::other("the suite has no case; add one"));
        }
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        for case in &cases {
            case.check()?;
            // Windows and macOS ignore letter case in file names.
            if !folders.insert(folder_name(&case.name).to_lowercase()) {
                let problem = format!("two cases are called {:?}; rename one", case.name);
                return Err(Error::other(problem));
            }
        }
        Ok(Self { cases, baselines: baselines.into() })
    }

    /// Reads each `.toml` file that lies directly in `folder`. Baselines are in its `baselines`.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let error = |problem| Error::File { path: folder.into(), problem };
        let mut paths = folder
            .read_dir()
            .and_then(|entries| {
                entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>()
            })
            .map_err(|cause| error(format!("{cause}; give a folder of cases")))?;
        paths.retain(|path| is_case_file(path));
        paths.sort();
        if paths.is_empty() {
            return Err(error(format!("holds no case; {FIRST_CASE}")));
        }
        Self::new(
            folder.join("baselines"),
            paths.iter().map(Case::load).collect::<Result<Vec<_>>>()?,
        )
    }

    /// Loads the nearest `tests/regression` at or above the working folder, or else above the
    /// program.
    pub fn of_project() -> Result<Self> {
        if Path::new(USUAL_FOLDER).is_dir() {
            return Self::load(USUAL_FOLDER);
        }
        let starts: Vec<_> =
            [env::current_dir(), env::current_exe()].into_iter().flatten().collect();
        let mut folders =
            starts.iter().flat_map(|start| start.ancestors()).map(|it| it.join(USUAL_FOLDER));
        Self::load(folders.find(|folder| folder.is_dir()).ok_or_else(|| Error::File {
            path: USUAL_FOLDER.into(),
            problem: format!("no such folder here or above; make it and {FIRST_CASE}"),
        })?)
    }

    /// Keeps the baselines elsewhere.
    pub fn with_baselines(self, folder: impl Into<PathBuf>) -> Self {
        Self { baselines: folder.into(), ..self }
    }

    /// Keeps the cases whose names hold `text`. It is an error if there are none.
    pub fn filtered(self, text: &str) -> Result<Self> {
        let (cases, others): (Vec<_>, Vec<_>) =
            self.cases.into_iter().partition(|case| case.name.contains(text));
        if cases.is_empty() {
            let names = others.iter().map(Case::name).collect::<Vec<_>>().join(", ");
            return Err(Error::other(format!("no case matches {text:?}; there are {names}")));
        }
        Ok(Self { cases, ..self })
    }

    /// Keeps one shard's cases. With more shards than cases, the last ones are empty.
    pub fn sharded(self, shard: Shard) -> Self {
        let cases = self.cases.into_iter().skip(shard.number - 1).step_by(shard.count).collect();
        Self { cases, ..self }
    }

    /// The cases that will run.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }
}

const FIRST_CASE: &str = "add a NAME.toml with the lines `version = 1` and `scene = \"NAME\"`";

/// Editors and macOS leave hidden copies beside real files.
fn is_case_file(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}
