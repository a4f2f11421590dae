//! All that one stage declares to the code around it, in a form that can be compared.

use std::collections::{BTreeMap, BTreeSet};

use spirv::{Decoration, Op, StorageClass};

use super::module::HEADER_WORDS;
use super::types::{Declarations, MAX_DEPTH};

/// An input or an output.
#[derive(PartialEq)]
pub(crate) struct Varying {
    pub(crate) name: String,
    pub(crate) layout: String,
    /// At least as many locations as it takes.
    pub(crate) span: u32,
}

/// Types are spelt out as text, with their offsets and strides and without their names.
#[derive(Default)]
pub(crate) struct Signature {
    /// By set and name, used or not.
    pub(crate) resources: BTreeMap<(u32, String), String>,
    pub(crate) push_constants: Option<String>,
    /// By location and component.
    pub(crate) inputs: BTreeMap<(u32, u32), Varying>,
    pub(crate) outputs: BTreeMap<(u32, u32), Varying>,
    pub(crate) capabilities: BTreeSet<u32>,
    pub(crate) shared_bytes: u32,
    /// The instructions that discard a fragment.
    pub(crate) discards: usize,
}

impl Signature {
    /// It stops at the first damaged instruction, which building a pipeline reports.
    pub(crate) fn of(words: &[u32], specialization: &[u32]) -> Self {
        let (mut signature, mut declarations) = (Self::default(), Declarations::default());
        declarations.specialization = specialization;
        let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
        while let Some(operands) = rest.first().and_then(|it| rest.get(1..(it >> 16) as usize)) {
            if let Some(op) = Op::from_u32(rest[0] & 0xffff) {
                declarations.read(op, operands);
                match (op, operands) {
                    (Op::Capability, &[capability]) => {
                        signature.capabilities.insert(capability);
                    }
                    (Op::Variable, &[_, id, ..]) => _ = signature.add(&declarations, id),
                    (Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation, _) => {
                        signature.discards += 1;
                    }
                    _ => {}
                }
            }
            rest = &rest[operands.len() + 1..];
        }
        signature
    }

    fn add(&mut self, declarations: &Declarations<'_>, variable: u32) -> Option<()> {
        use StorageClass as Class;
        let (class, kind) = declarations.pointee(variable)?;
        let name = || declarations.resource_name(variable).unwrap_or_default().to_owned();
        let decoration = |which| declarations.decoration(variable, which);
        match class {
            Class::Uniform | Class::UniformConstant | Class::StorageBuffer => {
                let layout = format!("{class:?} {}", declarations.spell(kind, 0));
                let set = decoration(Decoration::DescriptorSet).unwrap_or(0);
                self.resources.insert((set, name()), layout);
            }
            Class::PushConstant => self.push_constants = Some(declarations.spell(kind, 0)),
            Class::Workgroup => {
                let bytes = declarations.measure(kind, [4, 16], 0);
                self.shared_bytes = self.shared_bytes.saturating_add(bytes);
            }
            Class::Input | Class::Output => {
                let location = decoration(Decoration::Location)
                    .or_else(|| declarations.of_member(kind, 0, Decoration::Location))?;
                let (layout, span) =
                    (declarations.spell(kind, 0), declarations.measure(kind, [1, 1], 0));
                let side = if class == Class::Input { &mut self.inputs } else { &mut self.outputs };
                let place = (location, decoration(Decoration::Component).unwrap_or(0));
                side.insert(place, Varying { name: name(), layout, span });
            }
            _ => {}
        }
        Some(())
    }
}

impl Declarations<'_> {
    fn spell(&self, kind: u32, depth: u32) -> String {
        let inner = |part| self.spell(part, depth + 1);
        let stride = self.decoration(kind, Decoration::ArrayStride);
        let Some(&(op, operands)) = self.types.get(&kind).filter(|_| depth < MAX_DEPTH) else {
            return String::new();
        };
        match (op, operands) {
            (Op::TypeArray, &[part, length]) => {
                format!("[{}; {:?} by {stride:?}]", inner(part), self.constant(length))
            }
            (Op::TypeRuntimeArray, &[part]) => format!("[{} by {stride:?}]", inner(part)),
            (Op::TypeStruct, members) => {
                use Decoration::{Location, MatrixStride, Offset, RowMajor};
                let spelt = (0..).zip(members).map(|(index, &member)| {
                    let place = [Offset, MatrixStride, RowMajor, Location];
                    (place.map(|it| self.of_member(kind, index, it)), inner(member))
                });
                let spelt = spelt.map(|(place, member)| format!("{member} at {place:?};"));
                format!("{{{}}}", spelt.collect::<String>())
            }
            (
                Op::TypeVector | Op::TypeMatrix | Op::TypeImage | Op::TypeSampledImage,
                [part, rest @ ..],
            ) => format!("{op:?}<{}>{rest:?}", inner(*part)),
            _ => format!("{op:?}{operands:?}"),
        }
    }

    /// Its size, given that of a scalar and that of a vector of more than two.
    fn measure(&self, kind: u32, units: [u32; 2], depth: u32) -> u32 {
        let inner = |part| self.measure(part, units, depth + 1);
        match self.types.get(&kind).filter(|_| depth < MAX_DEPTH) {
            Some(&(Op::TypeVector, &[_, count])) => {
                units[1].min(units[0].saturating_mul(count.saturating_add(count % 2)))
            }
            Some(&(Op::TypeMatrix, &[column, count])) => inner(column).saturating_mul(count),
            Some(&(Op::TypeArray, &[part, length])) => {
                inner(part).saturating_mul(self.constant(length).unwrap_or(1))
            }
            Some(&(Op::TypeStruct, members)) => {
                members.iter().map(|member| inner(*member)).fold(0, u32::saturating_add)
            }
            _ => units[0],
        }
    }
}
