//! Completes the static link of shaderc on Debian and Ubuntu, whose `libshaderc_combined.a`
//! leaves out glslang and SPIRV-Tools. The Vulkan SDK's archive is whole and needs nothing.

use std::{env, path::PathBuf};

/// In link order. Newer glslang releases merge some of them, so each is optional.
const ARCHIVES: [&str; 8] = [
    "glslang",
    "MachineIndependent",
    "GenericCodeGen",
    "OSDependent",
    "OGLCompiler",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let architecture = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    let folder = PathBuf::from(format!("/usr/lib/{architecture}-linux-gnu"));
    let is_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux");
    if !is_linux || !folder.join("libglslang.a").exists() {
        return;
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    for archive in ARCHIVES {
        if folder.join(format!("lib{archive}.a")).exists() {
            println!("cargo::rustc-link-lib=static:-bundle={archive}");
        }
    }
    println!("cargo::rustc-link-lib=stdc++");
}
