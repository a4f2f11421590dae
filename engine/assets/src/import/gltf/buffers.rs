//! Buffers and the checked views into them.

use super::schema::{Buffer, BufferView, Document};
use super::{compression, inconsistent, item, map_in_parallel};
use crate::error::{AssetError, Result};
use crate::import::uri;
use crate::limits;
use std::borrow::Cow;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

pub(super) struct Buffers<'a> {
    views: &'a [BufferView],
    /// Empty for a buffer that is only the fallback of compressed views.
    contents: Vec<Cow<'a, [u8]>>,
    /// For each view that is compressed.
    unpacked: Vec<Option<Vec<u8>>>,
    /// Of the file and its buffers.
    stored_bytes: usize,
    /// The bytes that may still be unpacked from this file.
    allowance: AtomicUsize,
}

impl<'a> Buffers<'a> {
    pub(super) fn load(
        document: &'a Document,
        binary: Option<&'a [u8]>,
        folder: &Path,
        file_bytes: usize,
    ) -> Result<Self> {
        let mut contents = vec![Cow::default(); document.buffers.len()];
        let mut stored_bytes = file_bytes;
        for index in needed_buffers(document)? {
            let chunk = binary.filter(|_| index == 0);
            let at_buffer = |error: AssetError| error.at(format!("buffers[{index}]"));
            contents[index] = read(&document.buffers[index], chunk, folder).map_err(at_buffer)?;
            if let Cow::Owned(bytes) = &contents[index] {
                stored_bytes += bytes.len();
                limits::check(stored_bytes, limits::FILE_BYTES, "bytes").map_err(at_buffer)?;
            }
        }
        let allowance = AtomicUsize::new(limits::unpacked_bytes(stored_bytes));
        let views = &document.buffer_views;
        let mut buffers = Self { views, contents, unpacked: Vec::new(), stored_bytes, allowance };
        buffers.unpacked = map_in_parallel(buffers.views, |index, view| {
            buffers.unpack(view).map_err(|error| error.at(format!("bufferViews[{index}]")))
        })?;
        Ok(buffers)
    }

    /// A view's bytes, and its stride if it states one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = item(self.views, "bufferViews", index)?;
        let bytes = match &self.unpacked[index] {
            Some(bytes) => bytes,
            None => self.range(view.buffer, view.byte_offset, view.byte_length)?,
        };
        Ok((bytes, view.byte_stride))
    }

    pub(super) fn stored_bytes(&self) -> usize {
        self.stored_bytes
    }

    /// The bytes that can still be [reserved](Self::reserve).
    pub(super) fn allowance(&self) -> usize {
        self.allowance.load(Ordering::Relaxed)
    }

    /// Call before allocating for the file's data: a small file cannot then ask for much memory.
    pub(super) fn reserve(&self, count: usize, bytes_each: usize) -> Result<()> {
        let take = |left: usize| left.checked_sub(count.checked_mul(bytes_each)?);
        match self.allowance.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take) {
            Ok(_) => Ok(()),
            Err(_) => Err(AssetError::too_large(
                format!("{count} more elements would unpack to far more than the file can hold"),
                "correct the count, or export the model again without compression",
            )),
        }
    }

    /// Checks a view's range, and decodes it if it is compressed.
    fn unpack(&self, view: &BufferView) -> Result<Option<Vec<u8>>> {
        let Some(packing) = &view.extensions.meshopt else {
            return self.range(view.buffer, view.byte_offset, view.byte_length).map(|_| None);
        };
        let packed = self.range(packing.buffer, packing.byte_offset, packing.byte_length)?;
        self.reserve(packing.count, packing.byte_stride)?;
        compression::decode(packing, packed).map(Some)
    }

    fn range(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let content = &self.contents[buffer];
        content.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let size = content.len();
            inconsistent(format!(
                "{length} bytes from byte {offset} pass the end of buffers[{buffer}], which has {size}"
            ))
        })
    }
}

fn needed_buffers(document: &Document) -> Result<impl Iterator<Item = usize>> {
    let mut needed = vec![false; document.buffers.len()];
    for (index, view) in document.buffer_views.iter().enumerate() {
        let buffer = view.extensions.meshopt.as_ref().map_or(view.buffer, |packing| packing.buffer);
        item(&needed, "buffers", buffer)
            .map_err(|error| error.at(format!("bufferViews[{index}].buffer")))?;
        needed[buffer] = true;
    }
    Ok((0..needed.len()).filter(move |&buffer| needed[buffer]))
}

fn read<'a>(buffer: &Buffer, chunk: Option<&'a [u8]>, folder: &Path) -> Result<Cow<'a, [u8]>> {
    let content = match (&buffer.uri, chunk) {
        (Some(uri), _) => Cow::Owned(uri::read(uri, &[folder.to_owned()])?),
        (None, Some(chunk)) => Cow::Borrowed(chunk),
        (None, None) => return Err(inconsistent("it has no uri, and no GLB chunk holds it")),
    };
    if content.len() < buffer.byte_length {
        let file = buffer.uri.as_deref().filter(|uri| !uri::is_data(uri));
        let (name, size, stated) = (file.unwrap_or("its data"), content.len(), buffer.byte_length);
        let problem = format!("{name} is truncated: it has {size} of {stated} bytes");
        return Err(AssetError::invalid(problem, "copy, download or export the file again"));
    }
    Ok(content)
}
