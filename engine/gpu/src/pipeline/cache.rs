//! The driver's pipeline cache, kept on disk between runs.
//!
//! Drivers trust what they are given, so a file starts with a checksum of the rest. The cache only
//! saves time: a file that cannot be read or written is no error.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ash::vk;

use crate::device::{Context, Owned};
use crate::error::Result;

const MAX_FILE_BYTES: u64 = 256 << 20;

pub(crate) struct PipelineCache {
    object: Owned<vk::PipelineCache>,
    file: Option<PathBuf>,
    loaded_checksum: [u8; 8],
}

impl PipelineCache {
    pub(crate) fn open(context: &Arc<Context>, folder: Option<&Path>) -> Result<Self> {
        let folder = folder
            .map(Path::to_owned)
            .or_else(|| Some(user_cache_folder()?.join("bunraku/pipelines")));
        let file = folder.map(|folder| folder.join(file_name(&context.properties)));
        let data = file.as_deref().and_then(load).unwrap_or_default();
        let create = |data: &[u8]| {
            let info = vk::PipelineCacheCreateInfo::default().initial_data(data);
            // SAFETY: the data is empty, or just what this driver wrote.
            unsafe { context.raw.create_pipeline_cache(&info, None) }
        };
        // Some drivers refuse the data of their earlier versions, where they should ignore it.
        let created = create(&data).or_else(|_| create(&[]));
        Ok(Self {
            object: context.own("pipeline cache", created)?,
            file,
            loaded_checksum: checksum(&data),
        })
    }

    pub(super) fn raw(&self) -> vk::PipelineCache {
        self.object.raw
    }
}

impl Drop for PipelineCache {
    fn drop(&mut self) {
        // SAFETY: the cache is alive until its field drops.
        let data = unsafe { self.object.context.raw.get_pipeline_cache_data(self.raw()) };
        if let (Some(file), Ok(data)) = (&self.file, data)
            && checksum(&data) != self.loaded_checksum
            && let Err(error) = store(file, &data)
        {
            log::debug!("cannot save {}: {error}", file.display());
        }
    }
}

fn user_cache_folder() -> Option<PathBuf> {
    let variable =
        |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    if cfg!(windows) {
        variable("LOCALAPPDATA")
    } else if cfg!(target_os = "macos") {
        Some(variable("HOME")?.join("Library/Caches"))
    } else {
        variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")))
    }
}

fn file_name(device: &vk::PhysicalDeviceProperties) -> String {
    let uuid = u128::from_be_bytes(device.pipeline_cache_uuid);
    format!("{:x}-{:x}-{uuid:032x}.bin", device.vendor_id, device.device_id)
}

/// FNV-1a, which never changes between releases of Rust.
fn checksum(data: &[u8]) -> [u8; 8] {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    data.iter().fold(0xcbf2_9ce4_8422_2325, step).to_le_bytes()
}

fn load(file: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(file).ok()?.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
    let (expected, data) = bytes.split_first_chunk()?;
    (*expected == checksum(data)).then(|| data.to_vec())
}

fn store(file: &Path, data: &[u8]) -> std::io::Result<()> {
    let folder = file.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
    temporary.write_all(&checksum(data))?;
    temporary.write_all(data)?;
    temporary.persist(file)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_damage_makes_the_file_count_as_absent() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("cache.bin");
        store(&file, b"compiled pipelines").unwrap();
        assert_eq!(load(&file).unwrap(), b"compiled pipelines");
        let whole = std::fs::read(&file).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 1;
            for damaged in [&flipped, &whole[..at]] {
                std::fs::write(&file, damaged).unwrap();
                assert_eq!(load(&file), None);
            }
        }
    }
}
