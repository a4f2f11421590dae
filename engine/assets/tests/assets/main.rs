//! Tests of the importers through the public API. Only `packs` and `exporters` need files from
//! outside.

mod accessors;
mod brute_force;
mod building;
mod bvh;
mod clips;
mod exporters;
mod faults;
mod fbx;
mod fbx_file;
mod fbx_materials;
mod gltf_file;
mod graphs;
mod level_cache;
mod levels;
mod materials;
mod meshes;
mod mutation;
mod obj;
mod packs;
mod pictures;
mod posing;
mod scenes;
mod skins;
mod texts;
