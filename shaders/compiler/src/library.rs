//! A folder of GLSL to a Rust file of constants.

use crate::{Compiler, ShaderError, compiler::stage, material};
use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
};

/// The shaders below one folder, compiled from a build script.
///
/// `blur.comp` becomes `pub const BLUR_COMP: Shader`, and likewise for `.vert` and `.frag`.
/// `dissolve.material.glsl` becomes `pub const DISSOLVE_MATERIAL: MaterialShaders`.
/// The generated file expects those type names in scope.
pub struct Library {
    folder: PathBuf,
    engine_library: Option<PathBuf>,
}

impl Library {
    /// `folder` is relative to the crate's root, and may be a symbolic link.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: follow_text_link(folder.into()), engine_library: None }
    }

    /// Sets the folder of `<bunraku/...>` includes. A crate that depends on `bunraku` need not.
    #[must_use]
    pub fn engine_library(mut self, folder: impl Into<PathBuf>) -> Self {
        self.engine_library = Some(folder.into());
        self
    }

    /// Writes `$OUT_DIR/file_name`. A fault is reported to cargo, which fails the build.
    pub fn build(&self, file_name: &str) {
        let inherited = env::var_os("DEP_BUNRAKU_INCLUDE").map(PathBuf::from);
        for folder in [&self.folder].into_iter().chain(&self.engine_library).chain(&inherited) {
            println!("cargo::rerun-if-changed={}", folder.display());
        }
        let output = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join(file_name);
        if let Err(error) = self.write(&output) {
            error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
        }
    }

    fn write(&self, output: &Path) -> Result<(), ShaderError> {
        let mut compiler = Compiler::new()?;
        if let Some(folder) = &self.engine_library {
            compiler = compiler.engine_library(folder);
        }
        let mut sources = BTreeMap::new();
        collect(&self.folder, &mut sources)?;
        let mut code = String::new();
        for (name, path) in &sources {
            code += &constant(&compiler, name, path, output)?;
        }
        fs::write(output, code).map_err(ShaderError::io(output))
    }
}

/// Where git may not make links, as on Windows, it writes a file that holds the link's target.
fn follow_text_link(folder: PathBuf) -> PathBuf {
    let target = fs::read_to_string(&folder).map(|target| folder.with_file_name(target));
    target.ok().filter(|target| target.is_dir()).unwrap_or(folder)
}

/// Finds the shaders below `folder`, by the name of their constant.
fn collect(folder: &Path, sources: &mut BTreeMap<String, PathBuf>) -> Result<(), ShaderError> {
    for entry in fs::read_dir(folder).map_err(ShaderError::io(folder))? {
        let path = entry.map_err(ShaderError::io(folder))?.path();
        if path.is_dir() {
            collect(&path, sources)?;
        } else if stage(&path).is_some() || file_name(&path).ends_with(material::SUFFIX) {
            let name = constant_name(&file_name(&path));
            if let Some(first) = sources.insert(name.clone(), path.clone()) {
                return Err(ShaderError::DuplicateName { name, first, second: path });
            }
        }
    }
    Ok(())
}

/// Compiles one source into files beside `output`, and returns the Rust item that embeds them.
fn constant(
    compiler: &Compiler,
    name: &str,
    path: &Path,
    output: &Path,
) -> Result<String, ShaderError> {
    let file = file_name(path);
    let whole = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let (source, library) = (whole(path), compiler.library().map(whole).unwrap_or_default());
    let (source, library) = (source.to_string_lossy(), library.to_string_lossy());
    let optimized = compiler.optimizing()?.compile_stages(path)?;
    let embed = |index: usize, spirv: &[u8]| {
        let [plain, fast] = ["spv", "optimized.spv"]
            .map(|it| output.with_extension(format!("{name}.{index}.{it}")));
        fs::write(&plain, spirv).map_err(ShaderError::io(&plain))?;
        fs::write(&fast, &optimized[index]).map_err(ShaderError::io(&fast))?;
        Ok::<_, ShaderError>(format!(
            "Shader::new({file:?}, include_bytes!({plain:?}))\
             .with_optimized(include_bytes!({fast:?}))\
             .with_source(&({source:?}, {library:?}, {index}))"
        ))
    };
    let (kind, value) = if file.ends_with(material::SUFFIX) {
        let material = material::compile(compiler, path)?;
        let stages = material.stages.iter().enumerate().map(|(index, spirv)| embed(index, spirv));
        let stages = stages.collect::<Result<Vec<_>, _>>()?.join(", ");
        ("MaterialShaders", format!("MaterialShaders::new(&[{stages}], {})", material.discards))
    } else {
        ("Shader", embed(0, &compiler.compile_file(path)?)?)
    };
    Ok(format!("/// Compiled from `{file}`.\npub const {name}: {kind} = {value};\n"))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn constant_name(file: &str) -> String {
    let stem = file.strip_suffix(".glsl").unwrap_or(file).to_ascii_uppercase();
    let name = stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if name.starts_with(|letter: char| letter.is_ascii_digit()) { format!("_{name}") } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EMPTY: &str = "#version 460\nvoid main() {}\n";

    #[test]
    fn a_link_that_git_wrote_as_text_is_followed() {
        let folder = tempfile::tempdir().unwrap();
        let at = |path| folder.path().join(path);
        for name in ["glsl", "crate"] {
            fs::create_dir(at(name)).unwrap();
        }
        fs::write(at("glsl/blur.comp"), EMPTY).unwrap();
        fs::write(at("crate/shaders"), "../glsl").unwrap();
        Library::new(at("crate/shaders")).write(&at("shaders.rs")).unwrap();
        assert!(fs::read_to_string(at("shaders.rs")).unwrap().contains("BLUR_COMP"));
    }

    #[test]
    fn files_in_subfolders_become_constants_and_may_not_share_a_name() {
        let folder = tempfile::tempdir().unwrap();
        let (sources, output) = (folder.path().join("glsl"), folder.path().join("shaders.rs"));
        fs::create_dir_all(sources.join("post")).unwrap();
        fs::write(sources.join("post/2d-blur.comp"), EMPTY).unwrap();
        Library::new(&sources).write(&output).unwrap();
        assert!(fs::read_to_string(&output).unwrap().contains("pub const _2D_BLUR_COMP: Shader"));

        fs::write(sources.join("2d_blur.comp"), EMPTY).unwrap();
        let error = Library::new(&sources).write(&output).unwrap_err();
        assert!(matches!(error, ShaderError::DuplicateName { .. }), "{error}");
    }
}
