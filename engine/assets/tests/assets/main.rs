//! Tests of the importers through the public API. Only `packs` needs files from outside.

mod accessors;
mod brute_force;
mod building;
mod clips;
mod faults;
mod gltf_file;
mod levels;
mod materials;
mod meshes;
mod mutation;
mod packs;
mod pictures;
mod posing;
mod scenes;
mod skins;
