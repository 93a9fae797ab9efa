//! Images, and what a shader can do with them.

mod abilities;
mod coordinate;
mod format;
mod instructions;
mod methods;
mod parameters;
pub mod sample_with;
mod subpass;
mod with_methods;

use core::marker::PhantomData;

pub use abilities::{HasGather, HasQueryLevels, HasQuerySize, HasQuerySizeLod};
pub use coordinate::{ImageCoordinate, ImageSizeQuery};
pub use format::{ImageFormat, SampleType};
pub use parameters::{AccessQualifier, Arrayed, Dimensionality, ImageDepth, Multisampled, Sampled};
pub use subpass::ImageCoordinateSubpassData;
#[doc(hidden)]
pub use subpass::is_subpass_input;
pub use with_methods::ImageWithMethods;

pub use crate::Image;
use crate::operand::{IMAGE, KIND_BITS, Operand, WIDTH_BITS};
use crate::resource::Handle;

/// The type of an [image](struct@Image), from named arguments.
///
/// ```
/// use spirv_shader::Image;
///
/// type Albedo = Image!(2D, type = f32, sampled);
/// type Cascades = Image!(2D, type = f32, sampled, arrayed, depth);
/// type Counters = Image!(2D, format = r32ui, sampled = false);
/// ```
///
/// | argument | meaning | default |
/// |---|---|---|
/// | `1D`, `2D`, `3D`, `cube`, `rect`, `buffer` or `subpass` | the shape, which comes first | |
/// | `type = f32` | the type of a channel, where the format is left open | |
/// | `components = 1` to `4` | with `type`, the lanes of a texel | 4 |
/// | `format = rgba8` | an [`ImageFormat`] in snake case, in place of those two | |
/// | `sampled` | true for a sampled image, and false for a storage image | unknown |
/// | `arrayed` | it has layers | false |
/// | `multisampled` | a texel has several samples | false |
/// | `depth` | it holds depths | unknown |
///
/// Each of the last four is true when it stands alone, or is followed by `= true` or `= false`.
#[macro_export]
macro_rules! Image {
    ($($arguments:tt)*) => { $crate::__private::image_type!($crate $($arguments)*) };
}

/// A texture, a storage image or a texel buffer. [`Image!`] writes its parameters.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Image<
    SampledType: SampleType<FORMAT, COMPONENTS>,
    const DIM: u32,
    const DEPTH: u32,
    const ARRAYED: u32,
    const MULTISAMPLED: u32,
    const SAMPLED: u32,
    const FORMAT: u32,
    const COMPONENTS: u32,
> {
    handle: u32,
    sampled_type: PhantomData<SampledType>,
}

/// An image and a sampler in one descriptor, as GLSL's `sampler2D` is.
///
/// It has the methods of its image, without their `sampler`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct SampledImage<I> {
    image: I,
}

/// Writes an `impl` with all of an image's parameters, in which `AnyImage!()` is the image.
macro_rules! for_any_image {
    (impl $([$($generics:tt)*])? { $($header:tt)* } { $($items:tt)* }) => {
        impl<
            T: $crate::image::SampleType<FORMAT, COMPONENTS>, $($($generics)*,)?
            const DIM: u32, const DEPTH: u32, const ARRAYED: u32, const MULTISAMPLED: u32, const SAMPLED: u32,
            const FORMAT: u32, const COMPONENTS: u32,
        > $($header)* {
            $($items)*
        }
    };
}

macro_rules! AnyImage {
    () => { $crate::image::Image<T, DIM, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FORMAT, COMPONENTS> };
}
use {AnyImage, for_any_image};

const DIM_SHIFT: u32 = 12;
const COMBINED: u32 = 1 << 27;

for_any_image!(impl { Operand for AnyImage!() } {
    const CODE: u32 = IMAGE
        | T::Vec4::CODE & WIDTH_BITS
        | (T::Vec4::CODE & KIND_BITS) << 8
        | DIM << DIM_SHIFT
        | DEPTH << 15
        | ARRAYED << 17
        | MULTISAMPLED << 18
        | if DIM == subpass::SUBPASS { Sampled::No as u32 } else { SAMPLED } << 19
        | FORMAT << 21;
});
for_any_image!(impl { Operand for SampledImage<AnyImage!()> } {
    const CODE: u32 = <AnyImage!()>::CODE | COMBINED;
});
for_any_image!(impl { Handle for AnyImage!() } {});
for_any_image!(impl { Handle for SampledImage<AnyImage!()> } {});

macro_rules! aliases {
    ($($shape:tt $arguments:tt: $($name:ident $type:ident),*;)*) => {$($(
        aliases!(@ $name $shape $type $arguments);
    )*)*};
    (@ $name:ident $shape:tt $type:ident ($($argument:tt)*)) => {
        #[doc = concat!("`Image!(", stringify!($shape, type = $type, $($argument)*), ")`.")]
        pub type $name = Image!($shape, type = $type, $($argument)*);
    };
}

aliases! {
    1D (sampled): Image1d f32, Image1dU u32, Image1dI i32;
    2D (sampled): Image2d f32, Image2dU u32, Image2dI i32;
    3D (sampled): Image3d f32, Image3dU u32, Image3dI i32;
    1D (sampled, arrayed): Image1dArray f32, Image1dUArray u32, Image1dIArray i32;
    2D (sampled, arrayed): Image2dArray f32, Image2dUArray u32, Image2dIArray i32;
    3D (sampled, arrayed): Image3dArray f32, Image3dUArray u32, Image3dIArray i32;
    1D (sampled = false): StorageImage1d f32, StorageImage1dU u32, StorageImage1dI i32;
    2D (sampled = false): StorageImage2d f32, StorageImage2dU u32, StorageImage2dI i32;
    3D (sampled = false): StorageImage3d f32, StorageImage3dU u32, StorageImage3dI i32;
    cube (sampled): Cubemap f32;
}
