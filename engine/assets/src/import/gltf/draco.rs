//! `KHR_draco_mesh_compression`.

use super::buffers::Buffers;
use super::inconsistent;
use super::schema::{self, Accessor, Attributes};
use crate::error::{AssetError, Result, contain_panic};
use crate::limits;
use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};

const PLACE: &str = "KHR_draco_mesh_compression";
/// About what the decoder needs for each triangle.
const TRIANGLE_BYTES: usize = 64;

/// One primitive, unpacked. Its own counts hold, since encoders split and merge vertices and some
/// leave the accessors as they were.
pub(super) struct Draco<'a> {
    mesh: Mesh,
    ids: &'a Attributes,
    buffers: &'a Buffers<'a>,
}

impl<'a> Draco<'a> {
    pub(super) fn decode(packing: &'a schema::Draco, buffers: &'a Buffers<'a>) -> Result<Self> {
        let decode = || {
            let (bytes, _) = buffers.view(packing.buffer_view)?;
            let mesh =
                contain_panic("Draco decoder", || decode_within(bytes, buffers.allowance()))?;
            limits::check(mesh.num_points(), limits::MESH_VERTICES, "vertices")?;
            buffers.reserve(mesh.num_faces(), size_of::<[u32; 3]>())?;
            Ok(Self { mesh, ids: &packing.attributes, buffers })
        };
        decode().map_err(|error: AssetError| error.at(PLACE))
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.mesh.num_points()
    }

    pub(super) fn triangles(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// A primitive may keep some of its attributes outside.
    pub(super) fn holds(&self, name: &str) -> bool {
        self.ids.contains_key(name)
    }

    /// An attribute that it [holds](Self::holds), scaled if its accessor is normalised.
    pub(super) fn floats<const N: usize>(
        &self,
        name: &str,
        accessor: &Accessor,
    ) -> Result<Vec<[f32; N]>> {
        let id = self.ids[name];
        let attribute = u32::try_from(id).ok().and_then(|id| self.mesh.attribute_by_unique_id(id));
        let attribute = attribute.filter(|it| usize::from(it.num_components()) == N);
        let attribute = attribute.ok_or_else(|| {
            inconsistent(format!("the Draco data has no attribute {id} of {N} components"))
        })?;
        self.buffers.reserve(self.vertex_count(), size_of::<[f32; N]>())?;
        let mut values = attribute.read_f32s(self.vertex_count(), N);
        if let Some(one) = greatest(attribute.data_type()).filter(|_| accessor.normalized) {
            values.iter_mut().for_each(|value| *value = (*value / one).max(-1.0));
        }
        match values.iter().position(|value| !value.is_finite()) {
            Some(at) => Err(inconsistent(format!("element {} is not finite", at / N))),
            None => Ok(values.as_chunks().0.to_vec()),
        }
    }
}

fn decode_within(bytes: &[u8], most_bytes: usize) -> Result<Mesh> {
    let allowed = DecodeLimits::default()
        .with_max_points(limits::MESH_VERTICES as u64)
        .with_max_faces(limits::MESH_TRIANGLES.min(most_bytes / TRIANGLE_BYTES) as u64)
        .with_max_decoded_bytes(most_bytes as u64);
    let mut mesh = Mesh::new();
    match MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(allowed), &mut mesh)
    {
        Ok(()) => Ok(mesh),
        Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(AssetError::too_large(
            format!("it unpacks to more than the limits allow ({})", error.message()),
            "split the mesh, or export it without Draco",
        )),
        Err(error) => Err(AssetError::invalid(
            format!("the Draco data is damaged ({})", error.message()),
            "copy or export the model again",
        )),
    }
}

/// The value that stands for 1 in a normalised integer.
fn greatest(kind: DataType) -> Option<f32> {
    Some(match kind {
        DataType::Int8 => i8::MAX.into(),
        DataType::Uint8 => u8::MAX.into(),
        DataType::Int16 => i16::MAX.into(),
        DataType::Uint16 => u16::MAX.into(),
        _ => return None,
    })
}
