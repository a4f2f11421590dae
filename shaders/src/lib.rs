//! The engine's shaders, compiled to SPIR-V at build time, and the types that carry them.
#![forbid(unsafe_code)]

/// One compiled shader stage. `bunraku-shader-compiler` generates constants of this type.
#[derive(Clone, Copy)]
pub struct Shader {
    name: &'static str,
    spirv: &'static [u8],
    optimized: &'static [u8],
    source: Option<&'static (&'static str, &'static str, usize)>,
}

/// Where a shader came from, on the machine that built it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShaderSource {
    /// The GLSL file.
    pub file: &'static str,
    /// The folder of `<bunraku/...>` includes.
    pub library: &'static str,
    /// Which of the file's stages it is. Only a material has more than one.
    pub stage: usize,
}

impl Shader {
    /// Wraps little-endian SPIR-V that still has its debug names, since resources bind by name.
    pub const fn new(name: &'static str, spirv: &'static [u8]) -> Self {
        Self { name, spirv, optimized: spirv, source: None }
    }

    /// For generated code: the same shader, in the form that a driver compiles soonest. It may
    /// have lost what it declares and does not need, so its interface is read from the other.
    #[doc(hidden)]
    pub const fn with_optimized(self, optimized: &'static [u8]) -> Self {
        Self { optimized, ..self }
    }

    #[doc(hidden)]
    pub const fn optimized(&self) -> &'static [u8] {
        self.optimized
    }

    /// For generated code: the fields of a [`ShaderSource`]. Without the feature `sources` they are
    /// dropped while the constant is evaluated, and so are not in the program.
    #[doc(hidden)]
    pub const fn with_source(self, source: &'static (&'static str, &'static str, usize)) -> Self {
        Self { source: if cfg!(feature = "sources") { Some(source) } else { None }, ..self }
    }

    #[doc(hidden)]
    pub fn source(&self) -> Option<ShaderSource> {
        self.source.map(|&(file, library, stage)| ShaderSource { file, library, stage })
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

/// The mesh shaders of one `.material.glsl` file.
#[derive(Clone, Copy, Debug)]
pub struct MaterialShaders {
    stages: &'static [Shader; 6],
    discards: bool,
}

impl MaterialShaders {
    /// For generated code. The stages are vertex and fragment for colour, depth and marks.
    #[doc(hidden)]
    pub const fn new(stages: &'static [Shader; 6], discards: bool) -> Self {
        Self { stages, discards }
    }

    /// The vertex and fragment stage that draw colour.
    pub const fn color(&self) -> [Shader; 2] {
        [self.stages[0], self.stages[1]]
    }

    /// The vertex and fragment stage that draw depth and shadows.
    pub const fn depth(&self) -> [Shader; 2] {
        [self.stages[2], self.stages[3]]
    }

    /// The vertex and fragment stage that draw marks.
    pub const fn marks(&self) -> [Shader; 2] {
        [self.stages[4], self.stages[5]]
    }

    /// Whether the material defines `keep_fragment`.
    pub const fn discards(&self) -> bool {
        self.discards
    }
}

impl PartialEq for MaterialShaders {
    fn eq(&self, other: &Self) -> bool {
        // Two uses of one constant may embed the same bytes at different addresses.
        let same = |(a, b): (&Shader, &Shader)| {
            (std::ptr::eq(a.spirv, b.spirv) || a.spirv == b.spirv) && a.source == b.source
        };
        std::ptr::eq(self.stages, other.stages) || self.stages.iter().zip(other.stages).all(same)
    }
}

/// The renderer's shaders.
#[cfg(feature = "render")]
#[doc(hidden)]
pub mod render {
    use super::{MaterialShaders, Shader};

    include!(concat!(env!("OUT_DIR"), "/render.rs"));
}

/// The shaders of the built-in scenes.
#[cfg(feature = "showcase")]
#[doc(hidden)]
pub mod showcase {
    use super::{MaterialShaders, Shader};

    include!(concat!(env!("OUT_DIR"), "/showcase.rs"));
}
