//! Compiles edited shaders and hands them to the device. All of it runs on another thread.

use super::{files::Paths, lender::Loan};
use bunraku::{
    gpu::{Device, ShaderSource},
    prelude::*,
};
use bunraku_shader_compiler::Compiler;
use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    path::{Path, PathBuf},
};

/// A GLSL file that pipelines were built from, and the folder of its `<bunraku/...>` includes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Program {
    file: &'static str,
    library: &'static str,
}

pub(super) type Programs = BTreeSet<Program>;

impl From<ShaderSource> for Program {
    fn from(ShaderSource { file, library, .. }: ShaderSource) -> Self {
        Self { file, library }
    }
}

impl Program {
    /// Its own, and then those that it includes.
    pub(super) fn files(self) -> Vec<PathBuf> {
        let own = Path::new(self.file);
        let all = self.compiler().map_or_else(|_| Paths::new(), |it| it.files_of(own));
        [own.to_owned()].into_iter().chain(all.into_iter().filter(|it| it != own)).collect()
    }

    fn compiler(self) -> Result<Compiler> {
        let compiler = Compiler::new().map_err(Error::other)?;
        Ok(if self.library.is_empty() { compiler } else { compiler.engine_library(self.library) })
    }

    fn compile(self) -> Result<Vec<Vec<u8>>> {
        self.compiler()?.compile_stages(Path::new(self.file)).map_err(Error::other)
    }
}

/// The stages of each program that has been compiled so far.
#[derive(Default)]
pub(super) struct Compiled(BTreeMap<Program, Vec<Vec<u8>>>);

impl Compiled {
    /// The device takes all of them or none.
    pub(super) fn apply(
        &mut self,
        programs: impl Iterator<Item = Program>,
        device: &Device,
        loan: &Loan,
    ) -> Result<()> {
        let mut edited = Vec::new();
        for program @ Program { file, library } in programs {
            if loan.is_recalled() {
                return Err(Error::other("the scene has ended"));
            }
            let stages = match self.0.entry(program) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(program.compile()?),
            };
            for (stage, spirv) in stages.iter().enumerate() {
                edited.push((ShaderSource { file, library, stage }, spirv.clone()));
            }
        }
        Ok(device.edit_shaders(edited)?)
    }
}
