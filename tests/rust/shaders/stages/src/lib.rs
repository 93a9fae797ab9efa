//! Shaders of the other stages. The crate is written as one for rust-gpu is.
#![no_std]

pub mod meshes;
pub mod primitives;
pub mod queries;
pub mod rays;
