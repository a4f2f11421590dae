//! What can go wrong while drawing.

use bunraku_assets::AssetError;
use bunraku_gpu::GpuError;
use bunraku_graph::GraphError;

/// Why a model could not be prepared or a frame could not be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The frame graph or the device refused.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// The sky's image could not be read.
    #[error(transparent)]
    Asset(#[from] AssetError),
    /// Something is larger than the device takes.
    #[error("{what} needs {needed}, and this device's limit is {limit}; {repair}")]
    TooLarge {
        /// What is too large, with its unit.
        what: String,
        /// Its size.
        needed: u64,
        /// The device's limit.
        limit: u64,
        /// What to do about it.
        repair: &'static str,
    },
}

impl RenderError {
    /// Whether the device is missing, lost or out of memory, as opposed to the input being wrong.
    pub fn is_device_fault(&self) -> bool {
        matches!(self, Self::Graph(error) if error.is_device_fault())
    }

    pub(crate) fn check_limit(
        what: impl FnOnce() -> String,
        needed: u64,
        limit: u64,
        repair: &'static str,
    ) -> Result<(), Self> {
        if needed <= limit {
            Ok(())
        } else {
            Err(Self::TooLarge { what: what(), needed, limit, repair })
        }
    }
}

impl From<GpuError> for RenderError {
    fn from(error: GpuError) -> Self {
        Self::Graph(error.into())
    }
}
