//! Just enough Vulkan to run one dispatch, draw or trace, and read back what it wrote.
//!
//! A pass runs under Khronos' validation layer, on a device that has only the version, the features and the extensions
//! that its modules ask for. Any warning or error from the layer fails the test.
//!
//! Resources are plain data, which each pass uploads afresh. Images stay in the general layout.

#![allow(unsafe_code, reason = "every call into Vulkan is unsafe")]

mod descriptors;
mod device;
mod features;
mod graphics;
mod module;
mod pass;
mod rays;
mod resource;
mod session;
mod upload;

pub use ash::vk;
pub use module::Module;
pub use pass::{Pass, Work};
pub use resource::{Geometry, Image, Instance, Resource, address};
pub use spirv::Op;
