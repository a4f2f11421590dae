//! Errors, each naming the pass, the resource and the rule.

use bunraku_gpu::{BindingKind, GpuError, vk};

pub(crate) type Result<T, E = GraphError> = std::result::Result<T, E>;

/// Why a frame did not run.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// The device failed, or refused a resource.
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// The frame was declared wrongly.
    #[error("pass `{pass}`, `{resource}`: {problem}")]
    Misuse {
        /// The pass, or the method for a call outside any pass.
        pass: &'static str,
        /// The resource, binding or pipeline at fault.
        resource: String,
        /// The rule that was broken.
        problem: Misuse,
    },
}

impl GraphError {
    /// Whether the machine is at fault (exit status 3) and not the program or its input.
    pub fn is_device_fault(&self) -> bool {
        matches!(self, Self::Gpu(error) if error.is_device_fault())
    }

    /// Blames `pass` for a request that the device refused.
    pub(crate) fn in_pass(pass: &'static str, error: GpuError) -> Self {
        match error {
            GpuError::Invalid { name, problem } => {
                Self::Misuse { pass, resource: name, problem: Misuse::Refused(problem) }
            }
            other => Self::Gpu(other),
        }
    }
}

/// A rule of declaring frames. Each message ends with the repair.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message is its variant's description")]
pub enum Misuse {
    #[error("it is read before anything wrote all of it: write or clear it first")]
    NeverWritten,
    #[error(
        "the handle is stale, since `{writer}` wrote the resource: use the handle of that write, or `latest`"
    )]
    Stale { writer: &'static str },
    #[error(
        "the handle is from another frame or graph: declare or import the resource in this one"
    )]
    OtherFrame,
    #[error("the image has no such mip or layer: check the view's index")]
    NoSuchPart,
    #[error("only one mip can be written or stored to at a time: pick it with `mip`")]
    SeveralMips,
    #[error("uploads are read-only: copy it to a buffer, and write that")]
    WritesUpload,
    #[error("an indirect draw cannot take its indices from an upload: copy them to a buffer")]
    UploadedIndices,
    #[error(
        "no shader of the pass uses a binding of this name in set 0 or 1 (they use: {known}): correct it, or `offer` it"
    )]
    UnknownBinding { known: String },
    #[error("the pass gives this binding twice: remove one")]
    BoundTwice,
    #[error(
        "`{pipeline}` uses this binding, but nothing gives it: name it in the pass, or `share` it for set 0"
    )]
    MissingBinding { pipeline: String },
    #[error("the shader writes this binding: declare it with `write` or `modify`")]
    ShaderWrites,
    #[error("no shader of the pass writes this binding: declare it with `read`")]
    ShaderOnlyReads,
    #[error("the shader needs a {0:?} here: give it one, or change the shader")]
    WrongKind(BindingKind),
    #[error(
        "the pass uses the same texels in two ways, such as sampled and written: use another image or mip"
    )]
    LayoutConflict,
    #[error("the image was not made for {0:?}: add that with `ImageDesc::usage`")]
    MissingUsage(vk::ImageUsageFlags),
    #[error("it needs {needed} bytes of constants and has {given}: make the structs agree")]
    TooFewConstants { needed: u32, given: u32 },
    #[error("{0} bytes pass the limit of 128: upload them as a buffer")]
    TooManyConstants(usize),
    #[error("a command uses it, but the pass does not declare it: add `.{0}(..)`")]
    Undeclared(&'static str),
    #[error("a command needs {0}: set that first")]
    Unset(&'static str),
    #[error("bind groups go in sets 2 and 3, not {0}: name other resources in the pass")]
    NotAGroupSet(u32),
    #[error(
        "{size} bytes at offset {offset} are misaligned or pass its end at {available}: correct the range"
    )]
    OutOfRange { offset: u64, size: u64, available: u64 },
    #[error("it takes {needed} bytes and got {given}: pass tightly packed texels")]
    WrongByteCount { needed: u64, given: u64 },
    #[error(
        "{groups:?} workgroups pass the device's limit of {limit:?}: spread them over more axes"
    )]
    TooManyWorkgroups { groups: [u32; 3], limit: [u32; 3] },
    #[error("the attachments do not fit: {0}")]
    Attachments(String),
    #[error("the pass was never ended: finish it with `dispatch`, `fullscreen` or `commands`")]
    Unfinished,
    #[error("{0}")]
    Refused(String),
}
