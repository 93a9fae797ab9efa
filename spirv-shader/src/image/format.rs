//! Formats, and the types of their texels.

use crate::glam::{DVec2, DVec3, DVec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
use crate::operand::Operand;
use crate::{Scalar, VectorTruncateInto};

/// A type for the channels of an image with that format and that many components.
///
/// Narrow integers are widened to 32 bits. Several channels of 64-bit integers are an array.
pub trait SampleType<const FORMAT: u32, const COMPONENTS: u32>: Scalar {
    /// A texel: as many channels as there are components.
    type SampleResult: Default + Operand;
    /// Two channels.
    type Vec2: Default;
    /// Three channels.
    type Vec3: Default;
    /// Four channels.
    type Vec4: Default + Operand + VectorTruncateInto<Self::SampleResult>;
}

/// The type of that many channels.
#[rustfmt::skip]
macro_rules! channels {
    (f32 $count:tt) => { channels!($count: f32, Vec2, Vec3, Vec4) };
    (f64 $count:tt) => { channels!($count: f64, DVec2, DVec3, DVec4) };
    (u32 $count:tt) => { channels!($count: u32, UVec2, UVec3, UVec4) };
    (i32 $count:tt) => { channels!($count: i32, IVec2, IVec3, IVec4) };
    ($wide:ident $count:tt) => { channels!($count: $wide, [$wide; 2], [$wide; 3], [$wide; 4]) };
    (1: $one:ty, $two:ty, $three:ty, $four:ty) => { $one };
    (2: $one:ty, $two:ty, $three:ty, $four:ty) => { $two };
    (3: $one:ty, $two:ty, $three:ty, $four:ty) => { $three };
    (4: $one:ty, $two:ty, $three:ty, $four:ty) => { $four };
}

macro_rules! sample_types {
    ($format:ident, $type:ident as $channel:ident, $($components:tt)*) => {$(
        impl SampleType<{ ImageFormat::$format as u32 }, $components> for $type {
            type SampleResult = channels!($channel $components);
            type Vec2 = channels!($channel 2);
            type Vec3 = channels!($channel 3);
            type Vec4 = channels!($channel 4);
        }
    )*};
}

macro_rules! formats {
    (Unknown: $($open:ident as $widened:ident),*; $($channel:ident: $($format:ident $components:tt),*;)*) => {
        /// How texels are stored.
        ///
        /// A name lists the channels and their bits. It ends in `f` for floats, `i` and `ui` for integers, `Snorm` for
        /// `-1.0..=1.0` in fixed point, and nothing for `0.0..=1.0`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        pub enum ImageFormat {
            /// That of the image which the app binds.
            Unknown,
            $($(
                #[doc = concat!("A texel is ", $components, " × `", stringify!($channel), "` to the shader.")]
                $format,
            )*)*
        }

        $(sample_types!(Unknown, $open as $widened, 1 2 3 4);)*
        $($(sample_types!($format, $channel as $channel, $components);)*)*
    };
}

// In the order of SPIR-V's `Image Format`.
formats! {
    Unknown: f32 as f32, f64 as f64, u8 as u32, u16 as u32, u32 as u32, u64 as u64,
        i8 as i32, i16 as i32, i32 as i32, i64 as i64;
    f32: Rgba32f 4, Rgba16f 4, R32f 1, Rgba8 4, Rgba8Snorm 4, Rg32f 2, Rg16f 2, R11fG11fB10f 3, R16f 1, Rgba16 4,
        Rgb10A2 4, Rg16 2, Rg8 2, R16 1, R8 1, Rgba16Snorm 4, Rg16Snorm 2, Rg8Snorm 2, R16Snorm 1, R8Snorm 1;
    i32: Rgba32i 4, Rgba16i 4, Rgba8i 4, R32i 1, Rg32i 2, Rg16i 2, Rg8i 2, R16i 1, R8i 1;
    u32: Rgba32ui 4, Rgba16ui 4, Rgba8ui 4, R32ui 1, Rgb10A2ui 4, Rg32ui 2, Rg16ui 2, Rg8ui 2, R16ui 1, R8ui 1;
    u64: R64ui 1;
    i64: R64i 1;
}
