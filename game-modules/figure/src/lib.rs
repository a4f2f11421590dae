//! The built-in humanoid of the Bunraku engine, made by code.
