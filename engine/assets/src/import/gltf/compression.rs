//! `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use super::inconsistent;
use super::schema::{Compression, CompressionFilter as Filter, CompressionMode as Mode};
use crate::error::Result;
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use meshopt::{decode_index_buffer, decode_index_sequence};

pub(super) fn decode(packing: &Compression, packed: &[u8]) -> Result<Vec<u8>> {
    let Compression { mode, filter, count, byte_stride: stride, .. } = *packing;
    let whole_triangles = count.is_multiple_of(3);
    let decoded = match (mode, stride) {
        (Mode::Triangles, 2) if whole_triangles => {
            decode_index_buffer::<u16>(packed, count).map(bytes)
        }
        (Mode::Triangles, 4) if whole_triangles => {
            decode_index_buffer::<u32>(packed, count).map(bytes)
        }
        (Mode::Indices, 2) => decode_index_sequence::<u16>(packed, count).map(bytes),
        (Mode::Indices, 4) => decode_index_sequence::<u32>(packed, count).map(bytes),
        (Mode::Attributes, 4..=256) if stride.is_multiple_of(4) => {
            match VERTEX_DECODERS[stride / 4 - 1](packed, count) {
                Ok(mut words) => {
                    unfilter(filter, stride, &mut words)?;
                    Ok(bytes(words))
                }
                Err(error) => Err(error),
            }
        }
        _ => {
            let problem = format!("meshopt mode {mode:?} cannot hold {count} times {stride} bytes");
            return Err(inconsistent(problem));
        }
    };
    decoded.map_err(|_| inconsistent("the meshopt data is damaged, or does not match its count"))
}

fn unfilter(filter: Filter, stride: usize, words: &mut [u32]) -> Result<()> {
    match (filter, stride) {
        (Filter::None, _) => {}
        (Filter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        (Filter::Octahedral, 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        (Filter::Quaternion, 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        (Filter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        (Filter::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
        (Filter::Color, 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
        _ => {
            return Err(inconsistent(format!(
                "filter {filter:?} cannot have a stride of {stride}"
            )));
        }
    }
    Ok(())
}

fn bytes<T: Pod>(values: Vec<T>) -> Vec<u8> {
    cast_slice(&values).to_vec()
}

type VertexDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

macro_rules! vertex_decoders {
    ($($words:literal)*) => { [$(decode_vertices::<$words>),*] };
}

/// meshopt's safe decoder takes the stride from a type, so each stride has a function.
const VERTEX_DECODERS: [VertexDecoder; 64] = vertex_decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Vertex<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Vertex<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

fn decode_vertices<const WORDS: usize>(packed: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
    let mut words = Vec::with_capacity(count * WORDS);
    for vertex in &meshopt::decode_vertex_buffer::<Vertex<WORDS>>(packed, count)? {
        words.extend_from_slice(&vertex.0);
    }
    Ok(words)
}
