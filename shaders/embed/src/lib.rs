//! The engine's shaders, compiled to SPIR-V at build time, and the types that carry them.
#![forbid(unsafe_code)]

/// One compiled shader stage. `bunraku-shader-compiler` generates constants of this type.
#[derive(Clone, Copy)]
pub struct Shader {
    name: &'static str,
    spirv: &'static [u8],
}

impl Shader {
    /// Wraps little-endian SPIR-V that still has its debug names, since resources bind by name.
    pub const fn new(name: &'static str, spirv: &'static [u8]) -> Self {
        Self { name, spirv }
    }

    /// The source file's name, for messages.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The SPIR-V module. It has no particular alignment.
    pub const fn spirv(&self) -> &'static [u8] {
        self.spirv
    }
}

impl std::fmt::Debug for Shader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Shader({})", self.name)
    }
}
