//! People with bodies, faces and clothes.
#![forbid(unsafe_code)]
