//! Ownership of Vulkan objects: names, counts and deferred destruction.

use std::ffi::CString;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use ash::vk::{self, Handle};
use gpu_allocator::vulkan::Allocation;

use super::Context;
use crate::error::Result;

/// The sole owner of a Vulkan object. Dropping it destroys the object once the device is done
/// with everything submitted so far.
pub(crate) struct Owned<T: Handle + Copy> {
    pub(crate) raw: T,
    pub(crate) context: Arc<Context>,
}

pub(crate) enum Garbage {
    Object(vk::ObjectType, u64),
    Memory(Allocation),
}

impl<T: Handle + Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        self.context.discard(Garbage::Object(T::TYPE, self.raw.as_raw()));
    }
}

impl Context {
    /// Takes over what a `vkCreate*` call has just returned, and names it for debuggers.
    pub(crate) fn own<T: Handle + Copy>(
        self: &Arc<Self>,
        name: &str,
        created: Result<T, vk::Result>,
    ) -> Result<Owned<T>> {
        let failure = |result| self.error(result, &format!("creating `{name}`"));
        let raw = created.map_err(failure)?;
        self.instance.counters.created(T::TYPE);
        if let (Some(debug_utils), Ok(name)) = (&self.debug_utils, CString::new(name)) {
            let info =
                vk::DebugUtilsObjectNameInfoEXT::default().object_handle(raw).object_name(&name);
            // SAFETY: the object is new, so no other thread has it. A name is only a help.
            _ = unsafe { debug_utils.set_debug_utils_object_name(&info) };
        }
        let owned = Owned { raw, context: self.clone() };
        match self.faults.objects.fails() {
            true => Err(failure(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)),
            false => Ok(owned),
        }
    }

    /// An encoder borrows what it uses until it submits, so no later submission can use `garbage`.
    pub(crate) fn discard(&self, garbage: Garbage) {
        let mut waiting = self.garbage.lock();
        let last_use = self.submitted();
        if waiting.is_empty() && self.finished.load(SeqCst) >= last_use {
            self.destroy(garbage);
        } else {
            waiting.push_back((last_use, garbage));
        }
    }

    pub(crate) fn collect_garbage(&self) {
        let mut waiting = self.garbage.lock();
        if waiting.is_empty() {
            return;
        }
        let finished = self.finished();
        while let Some((_, garbage)) = waiting.pop_front_if(|(last_use, _)| *last_use <= finished) {
            self.destroy(garbage);
        }
    }

    pub(super) fn destroy(&self, garbage: Garbage) {
        match garbage {
            Garbage::Object(kind, raw) => self.destroy_object(kind, raw),
            Garbage::Memory(allocation) => {
                let bytes = allocation.size();
                match self.allocator.lock().as_mut().map(|allocator| allocator.free(allocation)) {
                    Some(Ok(())) => self.instance.counters.freed(bytes),
                    failure => log::error!("cannot free {bytes} bytes: {failure:?}"),
                }
            }
        }
    }

    fn destroy_object(&self, kind: vk::ObjectType, raw: u64) {
        use vk::ObjectType as Kind;
        fn handle<T: Handle>(raw: u64) -> T {
            T::from_raw(raw)
        }
        let device = &self.raw;
        // SAFETY: the only owner has dropped the object, and the device has finished with it.
        unsafe {
            match kind {
                Kind::BUFFER => device.destroy_buffer(handle(raw), None),
                Kind::IMAGE => device.destroy_image(handle(raw), None),
                Kind::IMAGE_VIEW => device.destroy_image_view(handle(raw), None),
                Kind::SAMPLER => device.destroy_sampler(handle(raw), None),
                Kind::SHADER_MODULE => device.destroy_shader_module(handle(raw), None),
                Kind::PIPELINE => device.destroy_pipeline(handle(raw), None),
                Kind::PIPELINE_CACHE => device.destroy_pipeline_cache(handle(raw), None),
                Kind::PIPELINE_LAYOUT => device.destroy_pipeline_layout(handle(raw), None),
                Kind::DESCRIPTOR_SET_LAYOUT => {
                    device.destroy_descriptor_set_layout(handle(raw), None);
                }
                Kind::DESCRIPTOR_POOL => device.destroy_descriptor_pool(handle(raw), None),
                Kind::COMMAND_POOL => device.destroy_command_pool(handle(raw), None),
                Kind::QUERY_POOL => device.destroy_query_pool(handle(raw), None),
                Kind::SEMAPHORE => device.destroy_semaphore(handle(raw), None),
                _ => unreachable!("{kind:?} is never owned"),
            }
        }
        self.instance.counters.destroyed(kind);
    }
}
