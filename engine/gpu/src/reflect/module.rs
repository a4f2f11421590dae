//! One walk over a SPIR-V module, which finds the resources that its code loads and stores.
//!
//! General reflection crates list what a shader declares. Barriers need what it does.

use std::collections::{BTreeMap, HashMap};

use ash::vk;
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::types::Declarations;
use super::{Binding, BindingKind, Interface, MAX_PUSH_BYTES, SET_COUNT};
use crate::Scope;

pub(super) const HEADER_WORDS: usize = 5;

#[derive(Default, Clone, Copy)]
struct Touch {
    reads: bool,
    writes: bool,
}

#[derive(Default)]
struct Module<'a> {
    declarations: Declarations<'a>,
    /// For each pointer or image derived from a resource, that resource's variable.
    roots: HashMap<u32, u32>,
    touched: BTreeMap<u32, Touch>,
    model: Option<ExecutionModel>,
    local_size: [u32; 3],
    local_size_ids: Option<[u32; 3]>,
    may_discard: bool,
}

pub(super) fn reflect(
    words: &[u32],
    stage: vk::PipelineStageFlags2,
    specialization: &[u32],
) -> Result<Interface, String> {
    const DAMAGED: &str = "the SPIR-V is cut short or damaged: compile it again";
    let mut module = Module::default();
    module.declarations.specialization = specialization;
    let mut rest = words.get(HEADER_WORDS..).ok_or(DAMAGED)?;
    let mut last = None;
    while let Some(first) = rest.first() {
        let length = (first >> 16) as usize;
        let operands = rest.get(1..length).ok_or(DAMAGED)?;
        last = Op::from_u32(first & 0xffff);
        if let Some(op) = last {
            module.declarations.read(op, operands);
            module.read(op, operands);
        }
        rest = &rest[length..];
    }
    if last != Some(Op::FunctionEnd) {
        return Err(DAMAGED.to_owned());
    }
    module.check_stage(stage)?;
    module.interface(stage)
}

impl Module<'_> {
    fn read(&mut self, op: Op, operands: &[u32]) {
        const LOCAL_SIZE: u32 = ExecutionMode::LocalSize as u32;
        const LOCAL_SIZE_ID: u32 = ExecutionMode::LocalSizeId as u32;
        match (op, operands) {
            (Op::EntryPoint, &[model, ..]) => self.model = ExecutionModel::from_u32(model),
            (Op::ExecutionMode, &[_, LOCAL_SIZE, x, y, z]) => self.local_size = [x, y, z],
            (Op::ExecutionModeId, &[_, LOCAL_SIZE_ID, x, y, z]) => {
                self.local_size_ids = Some([x, y, z]);
            }
            (Op::SpecConstantComposite | Op::ConstantComposite, &[_, id, x, y, z])
                if self.declarations.decoration(id, Decoration::BuiltIn)
                    == Some(BuiltIn::WorkgroupSize as u32) =>
            {
                self.local_size_ids = Some([x, y, z]);
            }
            (Op::Variable, &[_, id, class, ..]) if holds_resources(class) => {
                self.roots.insert(id, id);
            }
            (Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation, _) => {
                self.may_discard = true;
            }
            _ => self.read_access(op, operands),
        }
    }

    fn read_access(&mut self, op: Op, operands: &[u32]) {
        match (op, operands) {
            (
                Op::AccessChain | Op::InBoundsAccessChain | Op::ImageTexelPointer | Op::CopyObject,
                &[_, id, base, ..],
            ) => self.derive(id, base),
            (Op::Load, &[kind, id, base, ..]) if self.declarations.is_storage_image(kind) => {
                self.derive(id, base);
            }
            (Op::Load | Op::ImageRead | Op::AtomicLoad, &[_, _, from, ..]) => {
                self.touch(from, true, false);
            }
            (Op::Store | Op::ImageWrite | Op::AtomicStore, &[to, ..]) => {
                self.touch(to, false, true);
            }
            (Op::CopyMemory, &[to, from, ..]) => {
                self.touch(to, false, true);
                self.touch(from, true, false);
            }
            (Op::ArrayLength, &[_, _, block, ..]) => self.touch(block, false, false),
            (_, &[_, _, pointer, ..]) if is_atomic_update(op) => self.touch(pointer, true, true),
            (Op::FunctionCall, [_, _, _, arguments @ ..]) => {
                arguments.iter().for_each(|&argument| self.pass_to_function(argument));
            }
            _ => {}
        }
    }

    fn derive(&mut self, id: u32, base: u32) {
        if let Some(&root) = self.roots.get(&base) {
            self.roots.insert(id, root);
            self.touched.entry(root).or_default();
        }
    }

    fn touch(&mut self, id: u32, reads: bool, writes: bool) {
        if let Some(&root) = self.roots.get(&id) {
            let touch = self.touched.entry(root).or_default();
            touch.reads |= reads;
            touch.writes |= writes;
        }
    }

    /// The callee is taken to do all that the declaration allows.
    fn pass_to_function(&mut self, argument: u32) {
        if let Some(&root) = self.roots.get(&argument) {
            let allows = |ban| self.declarations.decoration(root, ban).is_none();
            self.touch(root, allows(Decoration::NonReadable), allows(Decoration::NonWritable));
        }
    }

    fn check_stage(&self, stage: vk::PipelineStageFlags2) -> Result<(), String> {
        let (model, file) = match stage {
            vk::PipelineStageFlags2::VERTEX_SHADER => (ExecutionModel::Vertex, ".vert"),
            vk::PipelineStageFlags2::FRAGMENT_SHADER => (ExecutionModel::Fragment, ".frag"),
            _ => (ExecutionModel::GLCompute, ".comp"),
        };
        match self.model == Some(model) {
            true => Ok(()),
            false => Err(format!("it is the wrong stage: pass a {file} shader here")),
        }
    }

    fn interface(&self, stage: vk::PipelineStageFlags2) -> Result<Interface, String> {
        let by_id = |ids: [u32; 3]| ids.map(|id| self.declarations.constant(id).unwrap_or(1));
        let mut interface = Interface::new(self.local_size_ids.map_or(self.local_size, by_id));
        interface.may_discard = self.may_discard;
        for (&variable, &touch) in &self.touched {
            match self.declarations.push_constant_bytes(variable) {
                Some(bytes) => interface.push_bytes = bytes,
                None => interface.bindings.push(self.binding(variable, touch, stage)?),
            }
        }
        if interface.push_bytes as usize > MAX_PUSH_BYTES {
            return Err(format!(
                "its push constants take {} bytes: keep them to {MAX_PUSH_BYTES}, and upload the rest",
                interface.push_bytes
            ));
        }
        Ok(interface)
    }

    fn binding(
        &self,
        variable: u32,
        touch: Touch,
        stages: vk::PipelineStageFlags2,
    ) -> Result<Binding, String> {
        let name = self.declarations.resource_name(variable);
        let name = name.ok_or("a resource has no name: compile it with debug names")?;
        let kind = self.declarations.resource_kind(variable).ok_or_else(|| {
            format!(
                "`{name}` cannot be bound: use a single block, combined sampler or storage image"
            )
        })?;
        let number = |decoration| self.declarations.decoration(variable, decoration).unwrap_or(0);
        let (set, index) = (number(Decoration::DescriptorSet), number(Decoration::Binding));
        if set as usize >= SET_COUNT {
            return Err(format!("`{name}` is in set {set}: use sets 0 to {}", SET_COUNT - 1));
        }
        let access = match (kind, touch.reads, touch.writes) {
            (BindingKind::UniformBuffer, ..) => vk::AccessFlags2::UNIFORM_READ,
            (BindingKind::SampledImage(_), ..) => vk::AccessFlags2::SHADER_SAMPLED_READ,
            (_, _, false) => vk::AccessFlags2::SHADER_STORAGE_READ,
            (_, false, true) => vk::AccessFlags2::SHADER_STORAGE_WRITE,
            _ => vk::AccessFlags2::SHADER_STORAGE_READ | vk::AccessFlags2::SHADER_STORAGE_WRITE,
        };
        Ok(Binding::new(name, set, index, kind, Scope::new(stages, access)))
    }
}

fn holds_resources(class: u32) -> bool {
    use StorageClass::{PushConstant, StorageBuffer, Uniform, UniformConstant};
    matches!(
        StorageClass::from_u32(class),
        Some(Uniform | UniformConstant | StorageBuffer | PushConstant)
    )
}

fn is_atomic_update(op: Op) -> bool {
    (Op::AtomicExchange as u32..=Op::AtomicXor as u32).contains(&(op as u32))
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
}
