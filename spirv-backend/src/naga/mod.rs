//! What it takes for naga, through which wgpu reads SPIR-V, to understand a module.
//!
//! For every Vulkan target, naga either rejects the module or takes it to mean what it does. For `wgpu` it accepts it.

pub mod expansions;
pub mod features;
pub mod interface;
pub mod limits;
pub mod misreadings;
pub mod signs;
mod subgroups;
