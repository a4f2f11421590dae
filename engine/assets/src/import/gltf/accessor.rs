//! Checks and reads accessors: plain, interleaved, quantized and sparse.

use super::buffers::Buffers;
use super::schema::{Accessor, Document, Shape, Sparse};
use super::{inconsistent, item};
use crate::error::Result;

/// Every float that it returns is finite.
pub(super) struct Accessors<'a> {
    accessors: &'a [Accessor],
    pub(super) buffers: &'a Buffers<'a>,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(document: &'a Document, buffers: &'a Buffers<'a>) -> Self {
        Self { accessors: &document.accessors, buffers }
    }

    pub(super) fn describe(&self, index: usize) -> Result<&'a Accessor> {
        item(self.accessors, "accessors", index)
    }

    /// Elements of `N` components of any type. Normalised integers are scaled.
    pub(super) fn floats<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>> {
        self.read(index, |accessor| {
            let values = self.dense(accessor, Elements::floats)?;
            check_finite(values.iter().enumerate())?;
            Ok(values)
        })
    }

    /// Elements of `N` unsigned integers.
    pub(super) fn integers<const N: usize>(&self, index: usize) -> Result<Vec<[u32; N]>> {
        self.read(index, |accessor| {
            Component::unsigned(accessor.component_type)?;
            self.dense(accessor, Elements::integers)
        })
    }

    /// The elements that are not zero, with their indices in rising order. A sparse accessor
    /// costs only what it stores.
    pub(super) fn non_zero<const N: usize>(&self, index: usize) -> Result<Vec<(u32, [f32; N])>> {
        let mut values = match self.describe(index)?.buffer_view {
            Some(_) => (0..).zip(self.floats(index)?).collect(),
            None => self.read(index, |accessor| {
                let values = self.replacements(accessor, Elements::floats)?;
                check_finite(values.iter().map(|(at, value)| (*at as usize, value)))?;
                Ok(values)
            })?,
        };
        values.retain(|(_, value)| *value != [0.0; N]);
        Ok(values)
    }

    fn read<T>(&self, index: usize, read: impl FnOnce(&Accessor) -> Result<T>) -> Result<T> {
        read(self.describe(index)?).map_err(|error| error.at(format!("accessors[{index}]")))
    }

    fn dense<T: Copy + Default, const N: usize>(
        &self,
        accessor: &Accessor,
        convert: fn(&Elements<'a>) -> Vec<[T; N]>,
    ) -> Result<Vec<[T; N]>> {
        let layout = Layout::of(accessor, N)?;
        let mut values = match accessor.buffer_view {
            Some(view) => {
                convert(&self.elements(view, accessor.byte_offset, accessor.count, layout)?)
            }
            None => {
                self.buffers.reserve(accessor.count, size_of::<[T; N]>())?;
                vec![[T::default(); N]; accessor.count]
            }
        };
        for (at, value) in self.replacements(accessor, convert)? {
            values[at as usize] = value;
        }
        Ok(values)
    }

    /// The sparse part of an accessor.
    fn replacements<T, const N: usize>(
        &self,
        accessor: &Accessor,
        convert: fn(&Elements<'a>) -> Vec<[T; N]>,
    ) -> Result<Vec<(u32, [T; N])>> {
        let layout = Layout::of(accessor, N)?;
        let Some(sparse) = accessor.sparse.as_deref() else { return Ok(Vec::new()) };
        let places = self.sparse_indices(sparse, accessor.count);
        let places = places.map_err(|error| error.at("sparse.indices"))?;
        let values = self
            .elements(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count, layout)
            .map_err(|error| error.at("sparse.values"))?;
        Ok(places.into_iter().zip(convert(&values)).collect())
    }

    fn sparse_indices(&self, sparse: &Sparse, element_count: usize) -> Result<Vec<u32>> {
        let indices = &sparse.indices;
        let component = Component::unsigned(indices.component_type)?;
        let layout = Layout { component, components: 1, normalized: false };
        let elements =
            self.elements(indices.buffer_view, indices.byte_offset, sparse.count, layout)?;
        let places = elements.integers::<1>().into_flattened();
        if let Some(place) = places.iter().find(|&&place| place as usize >= element_count) {
            return Err(inconsistent(format!("{place} is past the {element_count} elements")));
        }
        if !places.is_sorted_by(|a, b| a < b) {
            return Err(inconsistent("they do not rise strictly"));
        }
        Ok(places)
    }

    fn elements(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        layout: Layout,
    ) -> Result<Elements<'a>> {
        let (bytes, stride) = self.buffers.view(view)?;
        let size = layout.component.bytes() * layout.components;
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            return Err(inconsistent(format!(
                "bufferViews[{view}] has a stride of {stride} for elements of {size} bytes"
            )));
        }
        let length =
            count.checked_sub(1).map_or(0, |n| n.saturating_mul(stride).saturating_add(size));
        let Some(bytes) = bytes.get(offset..).and_then(|rest| rest.get(..length)) else {
            return Err(inconsistent(format!(
                "{count} elements from byte {offset} pass the end of bufferViews[{view}], which has {} bytes",
                bytes.len()
            )));
        };
        self.buffers.reserve(count, layout.components * size_of::<f32>())?;
        Ok(Elements { bytes, stride, layout })
    }
}

fn check_finite<'a, const N: usize>(
    mut values: impl Iterator<Item = (usize, &'a [f32; N])>,
) -> Result<()> {
    match values.find(|(_, value)| !value.iter().all(|number| number.is_finite())) {
        Some((at, value)) => Err(inconsistent(format!("element {at} is not finite: {value:?}"))),
        None => Ok(()),
    }
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn new(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(inconsistent(format!("componentType {code} does not exist"))),
        })
    }

    fn unsigned(code: u32) -> Result<Self> {
        match Self::new(code)? {
            unsigned @ (Self::U8 | Self::U16 | Self::U32) => Ok(unsigned),
            _ => Err(inconsistent(format!("componentType {code} is not an unsigned integer"))),
        }
    }

    fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

#[derive(Clone, Copy)]
struct Layout {
    component: Component,
    components: usize,
    normalized: bool,
}

impl Layout {
    fn of(accessor: &Accessor, components: usize) -> Result<Self> {
        let needed = match components {
            1 => Shape::Scalar,
            2 => Shape::Vec2,
            3 => Shape::Vec3,
            4 => Shape::Vec4,
            _ => Shape::Mat4,
        };
        if accessor.shape != needed {
            let [found, needed] = [accessor.shape, needed].map(|s| format!("{s:?}").to_uppercase());
            return Err(inconsistent(format!("its type is {found}, where {needed} is needed")));
        }
        let component = Component::new(accessor.component_type)?;
        Ok(Self { component, components, normalized: accessor.normalized })
    }
}

/// Bytes that start with the first element and end with the last.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    layout: Layout,
}

impl Elements<'_> {
    fn floats<const N: usize>(&self) -> Vec<[f32; N]> {
        let scaled = |value: f32, one: f32| match self.layout.normalized {
            true => (value / one).max(-1.0),
            false => value,
        };
        match self.layout.component {
            Component::I8 => self.map(|b| scaled(i8::from_le_bytes(b).into(), i8::MAX.into())),
            Component::U8 => self.map(|b| scaled(u8::from_le_bytes(b).into(), u8::MAX.into())),
            Component::I16 => self.map(|b| scaled(i16::from_le_bytes(b).into(), i16::MAX.into())),
            Component::U16 => self.map(|b| scaled(u16::from_le_bytes(b).into(), u16::MAX.into())),
            Component::U32 => self.map(|b| scaled(u32::from_le_bytes(b) as f32, u32::MAX as f32)),
            Component::F32 => self.map(f32::from_le_bytes),
        }
    }

    fn integers<const N: usize>(&self) -> Vec<[u32; N]> {
        match self.layout.component.bytes() {
            1 => self.map(|bytes| u8::from_le_bytes(bytes).into()),
            2 => self.map(|bytes| u16::from_le_bytes(bytes).into()),
            _ => self.map(u32::from_le_bytes),
        }
    }

    fn map<T, const N: usize, const BYTES: usize>(
        &self,
        convert: impl Fn([u8; BYTES]) -> T,
    ) -> Vec<[T; N]> {
        let element = |bytes: &[u8]| std::array::from_fn(|i| convert(bytes.as_chunks().0[i]));
        self.bytes.chunks(self.stride).map(element).collect()
    }
}
