//! Compiles GLSL for the Bunraku engine from a build script.
