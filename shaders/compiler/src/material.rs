//! Wraps a file of material hooks in the engine's mesh shaders.

use crate::{Compiler, ShaderError, compiler::read};
use std::path::Path;

pub(crate) const SUFFIX: &str = ".material.glsl";

/// The library's files that [`wrapper`] includes.
pub(crate) const WRAPPING: [&str; 3] =
    ["material/hooks.glsl", "material/vertex.glsl", "material/fragment.glsl"];

/// The functions that a material may define.
const HOOKS: [&str; 4] = ["move_vertex", "keep_fragment", "change_surface", "change_color"];

/// The macros for colour, depth and marks, in the order of `MaterialShaders::new`.
const VARIANTS: [&[&str]; 3] = [&[], &["DEPTH_ONLY"], &["DEPTH_ONLY", "WRITES_MARK"]];

pub(crate) struct CompiledMaterial {
    pub(crate) stages: Vec<Vec<u8>>,
    pub(crate) discards: bool,
}

pub(crate) fn is_material(path: &Path) -> bool {
    path.to_string_lossy().ends_with(SUFFIX)
}

pub(crate) fn compile(compiler: &Compiler, path: &Path) -> Result<CompiledMaterial, ShaderError> {
    let hooks = defined_hooks(&read(path).map_err(ShaderError::io(path))?);
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let stages = VARIANTS.into_iter().flat_map(|variant| [("vert", variant), ("frag", variant)]);
    let stages = stages.map(|(stage, variant)| {
        let name = format!("{}.{stage}", path.display());
        compiler.compile_text(&name, &wrapper(&file, &hooks, stage, variant))
    });
    let stages = stages.collect::<Result<_, _>>()?;
    Ok(CompiledMaterial { stages, discards: hooks.contains(&"keep_fragment") })
}

fn wrapper(file: &str, hooks: &[&str], stage: &str, variant: &[&str]) -> String {
    let (stage_macro, main) =
        if stage == "vert" { ("VERTEX_STAGE", "vertex") } else { ("FRAGMENT_STAGE", "fragment") };
    let mut macros = vec![stage_macro.to_owned()];
    macros.extend(variant.iter().map(|name| (*name).to_owned()));
    macros.extend((!hooks.is_empty()).then(|| "HAS_HOOKS".to_owned()));
    macros.extend(hooks.iter().map(|hook| format!("HAS_{}", hook.to_uppercase())));
    let macros: String = macros.iter().map(|name| format!("#define {name}\n")).collect();
    format!(
        "#version 460\n{macros}#include <bunraku/material/hooks.glsl>\n#include \"{file}\"\n\
         #include <bunraku/material/{main}.glsl>\n"
    )
}

fn defined_hooks(source: &str) -> Vec<&'static str> {
    let code = without_comments(source);
    let words = || code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    HOOKS.into_iter().filter(|hook| words().any(|word| word == *hook)).collect()
}

fn without_comments(mut source: &str) -> String {
    let mut code = String::new();
    while let Some(start) = [source.find("//"), source.find("/*")].into_iter().flatten().min() {
        let end = if source[start..].starts_with("//") { "\n" } else { "*/" };
        code.push_str(&source[..start]);
        code.push(' ');
        source = source[start + 2..].split_once(end).map_or("", |(_, rest)| rest);
    }
    code + source
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hooks_in_comments_and_longer_names_do_not_count() {
        let source = "// move_vertex\n/* change_color\n*/ bool keep_fragment(Fragment f);\n\
                      void change_surface_twice();";
        assert_eq!(defined_hooks(source), ["keep_fragment"]);
    }
}
