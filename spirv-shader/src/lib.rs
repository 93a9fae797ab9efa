//! What a Vulkan shader in stable Rust needs: entry points, resources, and the operations that only a device has.
//!
//! ```
//! use spirv_shader::glam::UVec3;
//! use spirv_shader::spirv;
//!
//! #[spirv(compute(threads(64)))]
//! pub fn double(
//!     #[spirv(global_invocation_id)] id: UVec3,
//!     #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] numbers: &mut [u32],
//! ) {
//!     numbers[id.x as usize] *= 2;
//! }
//!
//! // On the host it is an ordinary function.
//! let mut numbers = [3, 4];
//! double(UVec3::X, &mut numbers);
//! assert_eq!(numbers, [3, 8]);
//! ```
//!
//! `spirv-build` compiles such a crate to SPIR-V. The API is that of rust-gpu's `spirv-std` 0.11, and the crate works
//! under any name, so `spirv-std = { package = "spirv-shader", version = "0.1" }` moves a rust-gpu crate over.
//!
//! # On the host
//!
//! Everything compiles for the host too. [`float`], [`ByteAddressableBuffer`], the atomics and all else that one
//! invocation can compute alone give the device's results there. Images, barriers, derivatives and subgroups panic.
//!
//! # Features
//!
//! | feature | effect |
//! |---|---|
//! | `glam_0_30` to `glam_0_34` | the version of [`glam`]. The default is `glam_0_34`, and the newest enabled wins |
//! | `bytemuck` | `Pod` and `Zeroable` for glam's types and for the plain data here |

#[macro_use]
mod call;

pub mod arch;
pub mod byte_addressable_buffer;
pub mod cooperative_matrix;
pub mod debug_printf;
mod device_ptr;
mod entry_point;
pub mod float;
pub mod image;
pub mod indirect_command;
pub mod matrix;
pub mod memory;
mod operand;
pub mod ray_tracing;
mod resource;
mod runtime_array;
mod sampler;
mod scalar;
mod scalar_or_vector;
mod typed_buffer;
mod vector;

pub use byte_addressable_buffer::ByteAddressableBuffer;
pub use device_ptr::DevicePtr;
pub use num_traits;
pub use runtime_array::RuntimeArray;
pub use sampler::Sampler;
pub use scalar::{Float, Integer, Number, Scalar, SignedInteger, UnsignedInteger, assert_is_integer};
pub use scalar_or_vector::{ScalarComposite, ScalarOrVector, ScalarOrVectorTransform};
pub use spirv_shader_macros::ScalarComposite;
#[doc = include_str!("spirv.md")]
pub use spirv_shader_macros::spirv;
pub use typed_buffer::TypedBuffer;
pub use vector::{Vector, VectorTruncateInto};

/// Exports the first of these versions whose feature is enabled.
macro_rules! export_glam {
    ([$($newer:literal)*] $feature:literal $version:ident $($older:tt)*) => {
        #[cfg(all(feature = $feature, not(any($(feature = $newer),*))))]
        pub use $version as glam;
        export_glam!([$($newer)* $feature] $($older)*);
    };
    ([$($feature:literal)*]) => {
        #[cfg(not(any($(feature = $feature),*)))]
        compile_error!("spirv-shader needs a version of glam: enable a feature such as `glam_0_34`");
    };
}
export_glam! {
    [] "glam_0_34" glam_0_34 "glam_0_33" glam_0_33 "glam_0_32" glam_0_32 "glam_0_31" glam_0_31 "glam_0_30" glam_0_30
}

/// All the macros, at the paths where rust-gpu has them.
pub mod macros {
    pub use spirv_shader_macros::{ScalarComposite, gpu_only, spirv};

    pub use crate::{Image, debug_printf, debug_printfln};
}

/// What the expansions of macros use. It is no part of the API.
#[doc(hidden)]
pub mod __private {
    pub use spirv_shader_macros::{image_type, printf};

    pub use crate::call::*;
    pub use crate::entry_point::*;
    pub use crate::image::is_subpass_input;
    pub use crate::operand::*;
    pub use crate::resource::*;
    pub use crate::vector::lanes;
}
