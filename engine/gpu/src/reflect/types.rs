//! A SPIR-V module's names, decorations, types and constants.

use std::collections::HashMap;

use ash::vk;
use spirv::{Decoration, Dim, Op, StorageClass};

use super::BindingKind;

/// The `Sampled` operand of an image type that is used without a sampler.
const STORAGE: u32 = 2;
/// No real type nests deeper, and a damaged one must not recurse for ever.
pub(super) const MAX_DEPTH: u32 = 32;

#[derive(Default)]
pub(super) struct Declarations<'a> {
    pub(super) specialization: &'a [u32],
    names: HashMap<u32, String>,
    /// By id, member and decoration: the first argument, or 0.
    decorations: HashMap<(u32, Option<u32>, u32), u32>,
    pub(super) types: HashMap<u32, (Op, &'a [u32])>,
    constants: HashMap<u32, u32>,
    pointer_types: HashMap<u32, u32>,
}

impl<'a> Declarations<'a> {
    pub(super) fn read(&mut self, op: Op, operands: &'a [u32]) {
        let first = |arguments: &[u32]| arguments.first().copied().unwrap_or(0);
        match (op, operands) {
            (Op::Name, [id, text @ ..]) => {
                let bytes =
                    text.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
                self.names.insert(*id, String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into());
            }
            (Op::Decorate, [id, decoration, arguments @ ..]) => {
                self.decorations.insert((*id, None, *decoration), first(arguments));
            }
            (Op::MemberDecorate, [id, member, decoration, arguments @ ..]) => {
                self.decorations.insert((*id, Some(*member), *decoration), first(arguments));
            }
            (Op::Constant | Op::SpecConstant, &[_, id, value, ..]) => {
                _ = self.constants.insert(id, value);
            }
            (Op::Variable, &[pointer, id, ..]) => _ = self.pointer_types.insert(id, pointer),
            (_, [id, rest @ ..])
                if (Op::TypeVoid as u32..=Op::TypePointer as u32).contains(&(op as u32)) =>
            {
                self.types.insert(*id, (op, rest));
            }
            _ => {}
        }
    }

    pub(super) fn decoration(&self, id: u32, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(id, None, decoration as u32)).copied()
    }

    pub(super) fn of_member(&self, id: u32, member: u32, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(id, Some(member), decoration as u32)).copied()
    }

    pub(super) fn constant(&self, id: u32) -> Option<u32> {
        let slot = self.decoration(id, Decoration::SpecId);
        let specialized = slot.and_then(|slot| self.specialization.get(slot as usize));
        specialized.or(self.constants.get(&id)).copied()
    }

    pub(super) fn is_storage_image(&self, kind: u32) -> bool {
        matches!(self.types.get(&kind), Some((Op::TypeImage, [_, _, _, _, _, STORAGE, ..])))
    }

    pub(super) fn pointee(&self, variable: u32) -> Option<(StorageClass, u32)> {
        match self.types.get(self.pointer_types.get(&variable)?)? {
            &(Op::TypePointer, &[class, pointee]) => {
                Some((StorageClass::from_u32(class)?, pointee))
            }
            _ => None,
        }
    }

    pub(super) fn resource_name(&self, variable: u32) -> Option<&str> {
        let name = |id| self.names.get(&id).map(String::as_str).filter(|name| !name.is_empty());
        name(variable).or_else(|| name(self.pointee(variable)?.1))
    }

    pub(super) fn resource_kind(&self, variable: u32) -> Option<BindingKind> {
        let (class, kind) = self.pointee(variable)?;
        let is_storage = class == StorageClass::StorageBuffer
            || self.decoration(kind, Decoration::BufferBlock).is_some();
        match *self.types.get(&kind)? {
            (Op::TypeStruct, _) if is_storage => Some(BindingKind::StorageBuffer),
            (Op::TypeStruct, _) => Some(BindingKind::UniformBuffer),
            (Op::TypeSampledImage, &[image]) => {
                self.view_type(image).map(BindingKind::SampledImage)
            }
            _ if self.is_storage_image(kind) => self.view_type(kind).map(BindingKind::StorageImage),
            _ => None,
        }
    }

    fn view_type(&self, image: u32) -> Option<vk::ImageViewType> {
        let &(Op::TypeImage, &[_, dim, _, arrayed, 0, ..]) = self.types.get(&image)? else {
            return None;
        };
        match (Dim::from_u32(dim)?, arrayed) {
            (Dim::Dim2D, 0) => Some(vk::ImageViewType::TYPE_2D),
            (Dim::Dim2D, _) => Some(vk::ImageViewType::TYPE_2D_ARRAY),
            (Dim::Dim3D, _) => Some(vk::ImageViewType::TYPE_3D),
            (Dim::DimCube, 0) => Some(vk::ImageViewType::CUBE),
            (Dim::DimCube, _) => Some(vk::ImageViewType::CUBE_ARRAY),
            _ => None,
        }
    }

    /// `None` for any other kind of variable.
    pub(super) fn push_constant_bytes(&self, variable: u32) -> Option<u32> {
        let (class, block) = self.pointee(variable)?;
        (class == StorageClass::PushConstant).then(|| self.size(block, 0, 0).unwrap_or(u32::MAX))
    }

    /// The bytes up to the end of the last member.
    fn size(&self, kind: u32, matrix_stride: u32, depth: u32) -> Option<u32> {
        match *self.types.get(&kind).filter(|_| depth < MAX_DEPTH)? {
            (Op::TypeInt | Op::TypeFloat, &[bits, ..]) => Some(bits / 8),
            (Op::TypeVector, &[part, count]) => self.size(part, 0, depth + 1)?.checked_mul(count),
            (Op::TypeMatrix, &[_, columns]) => matrix_stride.checked_mul(columns),
            (Op::TypeArray, &[_, length]) => {
                self.decoration(kind, Decoration::ArrayStride)?.checked_mul(self.constant(length)?)
            }
            (Op::TypeStruct, members) => {
                let of = |member, decoration| self.of_member(kind, member, decoration).unwrap_or(0);
                let last = (0..members.len() as u32)
                    .max_by_key(|&member| of(member, Decoration::Offset))?;
                let size = self.size(
                    members[last as usize],
                    of(last, Decoration::MatrixStride),
                    depth + 1,
                )?;
                size.checked_add(of(last, Decoration::Offset))
            }
            _ => None,
        }
    }
}
