//! Keeps a shader's text and the paths of its files out of the programs that embed it.

use spirv::Op;

const HEADER_WORDS: usize = 5;

/// The module with its names, and without its source, file names and line numbers.
pub(crate) fn without_source(module: &[u32]) -> Vec<u32> {
    let (header, mut rest) = module.split_at(HEADER_WORDS);
    let instructions: Vec<_> = std::iter::from_fn(|| {
        let instruction = rest.split_off(..(rest.first()? >> 16).max(1) as usize)?;
        Some((Op::from_u32(instruction[0] & 0xffff), instruction))
    })
    .collect();
    // Other strings are those of `debugPrintfEXT`.
    let file_of = |instruction: &(Option<Op>, &[u32])| match instruction {
        (Some(Op::Source), [_, _, _, file, ..]) | (Some(Op::Line), [_, file, ..]) => Some(*file),
        _ => None,
    };
    let files: std::collections::HashSet<_> = instructions.iter().filter_map(file_of).collect();
    let kept = instructions.iter().filter(|(op, words)| match op {
        Some(Op::Source | Op::SourceContinued | Op::Line | Op::NoLine | Op::ModuleProcessed) => {
            false
        }
        Some(Op::String) => !files.contains(&words[1]),
        _ => true,
    });
    header.iter().chain(kept.flat_map(|(_, words)| *words)).copied().collect()
}

#[cfg(test)]
mod tests {
    use crate::Compiler;

    #[test]
    fn an_optimised_shader_keeps_its_names_and_not_its_text() {
        let source = "#version 460\n// a secret\nlayout(binding = 0) buffer Block { uint at; } tally;\n\
                      void main() { tally.at++; }\n";
        let compiler = Compiler::new().unwrap().optimizing().unwrap();
        let spirv = compiler.compile_text("private/count.comp", source).unwrap();
        let text = String::from_utf8_lossy(&spirv);
        assert!(text.contains("tally") && !text.contains("secret") && !text.contains("private"));
    }
}
