//! A Vulkan game engine for games full of characters.
