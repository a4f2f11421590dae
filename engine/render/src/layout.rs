//! Structs that Rust writes and GLSL reads.

/// Declares a plain struct that mirrors the GLSL struct or block `$glsl` of `$shader`, and a test
/// that the two have the same members at the same offsets.
macro_rules! shader_struct {
    (
        $(#[$meta:meta])*
        struct $name:ident as $glsl:literal in $shader:expr, tested by $test:ident {
            $($field:ident: $kind:ty,)*
        }
    ) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct $name {
            $(pub(crate) $field: $kind,)*
        }

        #[test]
        fn $test() {
            let ours = [$((stringify!($field).to_owned(), std::mem::offset_of!($name, $field))),*];
            assert_eq!($crate::layout::glsl_members($shader, $glsl), ours);
        }
    };
}
pub(crate) use shader_struct;

/// The names and byte offsets of the members of the struct `name`, as laid out in a buffer.
#[cfg(test)]
pub(crate) fn glsl_members(shader: bunraku_shaders::Shader, name: &str) -> Vec<(String, usize)> {
    const OP_NAME: u32 = 5;
    const OP_MEMBER_NAME: u32 = 6;
    const OP_MEMBER_DECORATE: u32 = 72;
    const OFFSET: u32 = 35;

    let words: Vec<u32> = bytemuck::pod_collect_to_vec(shader.spirv());
    let mut instructions = Vec::new();
    let mut rest = &words[5..];
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at((first >> 16) as usize);
        instructions.push((first & 0xffff, &instruction[1..]));
        rest = after;
    }
    let text = |words: &[u32]| {
        String::from_utf8_lossy(bytemuck::cast_slice(words)).trim_end_matches('\0').to_owned()
    };
    let all = |op| instructions.iter().filter(move |(code, _)| *code == op).map(|(_, rest)| *rest);
    let is_named = |id| all(OP_NAME).any(|words| words[0] == id && text(&words[1..]) == name);
    let member_name = |member: &[u32]| {
        all(OP_MEMBER_NAME).find(|words| words[..2] == *member).map(|words| text(&words[2..]))
    };
    all(OP_MEMBER_DECORATE)
        .filter(|words| words[2] == OFFSET && is_named(words[0]))
        .map(|words| (member_name(&words[..2]).unwrap(), words[3] as usize))
        .collect()
}
