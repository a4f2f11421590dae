//! A safe layer over Vulkan for the Bunraku engine.
