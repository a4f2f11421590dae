//! Little-endian values, read without ever passing the end.

use std::io::Read;

/// What went wrong, with the repair.
pub(super) type Parsed<T> = Result<T, String>;

pub(super) fn damaged(problem: impl std::fmt::Display) -> String {
    format!("{problem}; the file is damaged, so save or copy it again")
}

#[derive(Clone, Copy)]
pub(super) struct Bytes<'a> {
    rest: &'a [u8],
    /// Of the next byte, in the file.
    pub(super) offset: usize,
}

impl<'a> Bytes<'a> {
    pub(super) fn new(file: &'a [u8]) -> Self {
        Self { rest: file, offset: 0 }
    }

    /// Splits off the next `count` bytes.
    pub(super) fn take(&mut self, count: usize) -> Parsed<Self> {
        let left = self.rest.len();
        let short = || damaged(format!("{count} bytes are needed where {left} are left"));
        let (taken, rest) = self.rest.split_at_checked(count).ok_or_else(short)?;
        let taken = Self { rest: taken, offset: self.offset };
        *self = Self { rest, offset: self.offset + count };
        Ok(taken)
    }

    /// Splits off a block that starts with its own size, less those four bytes.
    pub(super) fn block(&mut self) -> Parsed<Self> {
        let size = self.u32()? as usize;
        self.take(size.saturating_sub(4))
    }

    pub(super) fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        let taken = self.take(N)?;
        Ok(std::array::from_fn(|index| taken.rest[index]))
    }

    pub(super) fn u8(&mut self) -> Parsed<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Parsed<u16> {
        self.array().map(u16::from_le_bytes)
    }

    /// A size, a count or an index of 16 bits.
    pub(super) fn count(&mut self) -> Parsed<usize> {
        self.u16().map(usize::from)
    }

    pub(super) fn i16(&mut self) -> Parsed<i16> {
        self.array().map(i16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Parsed<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub(super) fn i32(&mut self) -> Parsed<i32> {
        self.array().map(i32::from_le_bytes)
    }

    pub(super) fn text(&mut self) -> Parsed<String> {
        let length = self.count()?;
        Ok(String::from_utf8_lossy(self.take(length)?.rest).into_owned())
    }

    pub(super) fn to_vec(self) -> Vec<u8> {
        self.rest.to_vec()
    }

    /// Unpacks all that is left, which must give `size` bytes. Memory grows only with what
    /// really unpacks.
    pub(super) fn inflate(self, size: usize) -> Parsed<Vec<u8>> {
        let mut unpacked = Vec::new();
        let mut stream = flate2::bufread::ZlibDecoder::new(self.rest).take(size as u64 + 1);
        let read = stream.read_to_end(&mut unpacked);
        read.map_err(|error| damaged(format!("its pixels do not unpack ({error})")))?;
        if unpacked.len() != size {
            return Err(damaged(format!("its pixels do not unpack to {size} bytes")));
        }
        Ok(unpacked)
    }
}
