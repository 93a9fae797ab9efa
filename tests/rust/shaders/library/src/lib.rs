//! Shaders that use spirv-shader's API, in the stages that every renderer has.

pub mod addresses;
pub mod buffers;
pub mod constants;
pub mod fragments;
pub mod groups;
pub mod images;
pub mod matrices;
pub mod printing;
