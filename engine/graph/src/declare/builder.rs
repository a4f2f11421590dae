//! The methods that compute and raster passes have in common.

/// Expands inside an `impl` of a builder that has a `frame` field.
macro_rules! binding_methods {
    () => {
        /// Binds a resource that the shaders only read. A sampled image gets `LINEAR_CLAMP`.
        ///
        /// `name` is the GLSL instance name, or the block's name where it has none.
        pub fn read(self, name: &'static str, mut resource: impl $crate::Resource) -> Self {
            self.give(name, *resource.handle(), Intent::Read)
        }

        /// Like [`Self::read`], but ignored if no pipeline of the pass uses `name`.
        pub fn offer(self, name: &'static str, mut resource: impl $crate::Resource) -> Self {
            self.give(name, *resource.handle(), Intent::Offer)
        }

        /// Binds an image with a sampler of its own.
        pub fn sample(
            self,
            name: &'static str,
            image: $crate::Image,
            sampler: bunraku_gpu::SamplerDesc,
        ) -> Self {
            self.frame.give(super::Given::new(name, image.handle, Intent::Read, sampler));
            self
        }

        /// Binds a resource that the shaders overwrite. Its old contents are given up, and passes
        /// that made them may be culled: to write only a part and keep the rest, use [`Self::modify`].
        pub fn write(self, name: &'static str, resource: &mut impl $crate::Resource) -> Self {
            let before = self.frame.advance(resource.handle());
            self.give(name, before, Intent::Write)
        }

        /// Binds a resource that the shaders read and write.
        pub fn modify(self, name: &'static str, resource: &mut impl $crate::Resource) -> Self {
            let before = self.frame.advance(resource.handle());
            self.give(name, before, Intent::Modify)
        }

        /// Sets the push constants, until a command sets others.
        pub fn constants(self, constants: impl bytemuck::NoUninit) -> Self {
            self.frame.set_constants(bytemuck::bytes_of(&constants));
            self
        }

        /// Lets commands take arguments or counts from `buffer`.
        pub fn indirect(self, buffer: $crate::Buffer) -> Self {
            self.frame.declare_command_buffer(buffer.handle, bunraku_gpu::Scope::INDIRECT);
            self
        }

        #[inline]
        fn give(self, name: &'static str, handle: $crate::Handle, intent: Intent) -> Self {
            let sampler = bunraku_gpu::SamplerDesc::LINEAR_CLAMP;
            self.frame.give(super::Given::new(name, handle, intent, sampler));
            self
        }
    };
}

pub(super) use binding_methods;
