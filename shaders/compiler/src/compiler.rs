//! One GLSL stage to SPIR-V.

use crate::{ShaderError, material, strip::without_source};
use shaderc::{CompileOptions, EnvVersion, IncludeType, ResolvedInclude, ShaderKind, TargetEnv};
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

/// Deeper nesting than this is taken for a cycle.
const MAX_INCLUDE_DEPTH: usize = 32;

/// A GLSL compiler for Vulkan 1.3. Reuse it: the first compile is slow and later ones are quick.
///
/// `#include "x"` is relative to the including file, and `#include <bunraku/x>` is in the
/// engine's library. Warnings are errors. Names stay in the SPIR-V, since resources bind by name.
pub struct Compiler {
    shaderc: shaderc::Compiler,
    engine_library: Option<PathBuf>,
    optimizes: bool,
}

impl Compiler {
    /// In the build script of a crate that depends on `bunraku`, this finds the engine's library.
    pub fn new() -> Result<Self, ShaderError> {
        let engine_library = std::env::var_os("DEP_BUNRAKU_INCLUDE").map(PathBuf::from);
        Ok(Self { shaderc: shaderc::Compiler::new()?, engine_library, optimizes: false })
    }

    /// Sets the folder of `<bunraku/...>` includes.
    #[must_use]
    pub fn engine_library(mut self, folder: impl Into<PathBuf>) -> Self {
        self.engine_library = Some(folder.into());
        self
    }

    /// One like it whose code is optimised.
    pub(crate) fn optimizing(&self) -> Result<Self, ShaderError> {
        Ok(Self { engine_library: self.engine_library.clone(), optimizes: true, ..Self::new()? })
    }

    /// Compiles a `.vert`, `.frag` or `.comp` file.
    pub fn compile_file(&self, path: &Path) -> Result<Vec<u8>, ShaderError> {
        self.compile_text(&path.to_string_lossy(), &read(path).map_err(ShaderError::io(path))?)
    }

    /// Compiles a file of any kind: its one stage, or the six of a `.material.glsl` file.
    pub fn compile_stages(&self, path: &Path) -> Result<Vec<Vec<u8>>, ShaderError> {
        if material::is_material(path) {
            return Ok(material::compile(self, path)?.stages);
        }
        Ok(vec![self.compile_file(path)?])
    }

    /// The file and all that it may include, whether or not they exist or compile.
    pub fn files_of(&self, path: &Path) -> BTreeSet<PathBuf> {
        let mut waiting = vec![path.to_owned()];
        if let Some(library) = self.library().filter(|_| material::is_material(path)) {
            waiting.extend(material::WRAPPING.map(|file| library.join(file)));
        }
        let mut files = BTreeSet::new();
        while let Some(file) = waiting.pop() {
            let file = file.canonicalize().unwrap_or(file);
            if files.insert(file.clone()) {
                let (text, from) = (read(&file).unwrap_or_default(), file.to_string_lossy());
                let included = text.lines().filter_map(include_in);
                waiting.extend(included.flat_map(|(name, kind)| self.locate(name, kind, &from)));
            }
        }
        files
    }

    pub(crate) fn library(&self) -> Option<&Path> {
        self.engine_library.as_deref()
    }

    /// Compiles `source` as if it were the file `name`, whose ending gives the stage.
    pub fn compile_text(&self, name: &str, source: &str) -> Result<Vec<u8>, ShaderError> {
        let stage = stage(Path::new(name)).ok_or_else(|| ShaderError::UnknownStage(name.into()))?;
        let mut options = CompileOptions::new()?;
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
        options.set_warnings_as_errors();
        if self.optimizes {
            options.set_optimization_level(shaderc::OptimizationLevel::Performance);
            // Or the optimiser drops the names.
            options.set_generate_debug_info();
        }
        options.set_include_callback(|wanted, kind, from, depth| {
            if depth > MAX_INCLUDE_DEPTH {
                return Err("includes form a cycle; add an #ifndef guard".into());
            }
            let path = self.locate(wanted, kind, from)?;
            let content = read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
            Ok(ResolvedInclude { resolved_name: path.to_string_lossy().into(), content })
        });
        let module =
            self.shaderc.compile_into_spirv(source, stage, name, "main", Some(&options))?;
        Ok(without_source(module.as_binary()).into_iter().flat_map(u32::to_le_bytes).collect())
    }

    fn locate(&self, wanted: &str, kind: IncludeType, from: &str) -> Result<PathBuf, String> {
        if kind == IncludeType::Relative {
            return Ok(Path::new(from).with_file_name("").join(wanted));
        }
        let file = wanted
            .strip_prefix("bunraku/")
            .ok_or("write <bunraku/FILE> for the engine's files and \"FILE\" for your own")?;
        let folder = self
            .engine_library
            .as_ref()
            .ok_or("the engine's library is unknown; add `bunraku` to [dependencies]")?;
        Ok(folder.join(file))
    }
}

fn include_in(line: &str) -> Option<(&str, IncludeType)> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim();
    match rest.split_at_checked(1)? {
        ("\"", rest) => Some((rest.split_once('"')?.0, IncludeType::Relative)),
        ("<", rest) => Some((rest.split_once('>')?.0, IncludeType::Standard)),
        _ => None,
    }
}

pub(crate) fn stage(path: &Path) -> Option<ShaderKind> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "vert" => Some(ShaderKind::Vertex),
        "frag" => Some(ShaderKind::Fragment),
        "comp" => Some(ShaderKind::Compute),
        _ => None,
    }
}

pub(crate) fn read(path: &Path) -> std::io::Result<String> {
    Ok(fs::read_to_string(path)?.trim_start_matches('\u{feff}').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAIN: &str = "#version 460\n#include \"part.glsl\"\nvoid main() { part(); }\n";

    fn compile_with_part(part: &str) -> Result<Vec<u8>, ShaderError> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("main.comp"), MAIN).unwrap();
        fs::write(folder.path().join("part.glsl"), part).unwrap();
        Compiler::new().unwrap().compile_file(&folder.path().join("main.comp"))
    }

    #[test]
    fn an_include_with_a_byte_order_mark_and_crlf_compiles() {
        let spirv = compile_with_part("\u{feff}void part() {\r\n}\r\n").unwrap();
        assert_eq!(spirv[..4], 0x0723_0203u32.to_le_bytes());
    }

    #[test]
    fn an_error_names_the_included_file_and_its_line() {
        let error = compile_with_part("void part() {\n\n    nonsense = 1;\n}\n").unwrap_err();
        assert!(error.to_string().contains("part.glsl:3:"), "{error}");
    }

    #[test]
    fn the_files_of_a_shader_are_found_through_cycles_and_gaps() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let part = "#include \"./main.comp\"\n # include <bunraku/gone.glsl> // \"why\"\n";
        fs::write(root.join("main.comp"), MAIN).unwrap();
        fs::write(root.join("part.glsl"), part).unwrap();
        let compiler = Compiler::new().unwrap().engine_library(root.join("lib"));
        let expected = ["main.comp", "part.glsl", "lib/gone.glsl"].map(|file| root.join(file));
        assert_eq!(compiler.files_of(&expected[0]), expected.into());
    }

    #[test]
    fn an_include_cycle_ends_with_the_repair() {
        let error = compile_with_part("#include \"part.glsl\"\n").unwrap_err();
        assert!(error.to_string().contains("#ifndef"), "{error}");
    }
}
