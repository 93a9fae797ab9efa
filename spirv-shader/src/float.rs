//! Floats packed into the bits of a `u32`. The first lane has the lowest bits.

use crate::call::ON_DEVICE;
use crate::glam::{Vec2, Vec4};

/// Rounds two floats to half precision.
#[inline]
pub fn vec2_to_f16x2(vec: Vec2) -> u32 {
    if ON_DEVICE { call!(GLSL_PackHalf2x16(vec => Vec2) -> u32) } else { to_half(vec.x) | to_half(vec.y) << 16 }
}

/// Widens two floats of half precision.
#[inline]
pub fn f16x2_to_vec2(int: u32) -> Vec2 {
    if ON_DEVICE {
        call!(GLSL_UnpackHalf2x16(int => u32) -> Vec2)
    } else {
        Vec2::new(from_half(int & 0xffff), from_half(int >> 16))
    }
}

/// Rounds a float to half precision, in the low 16 bits.
#[inline]
pub fn f32_to_f16(float: f32) -> u32 {
    vec2_to_f16x2(Vec2::new(float, 0.0))
}

/// Widens the float of half precision in the low 16 bits.
#[inline]
pub fn f16_to_f32(packed: u32) -> f32 {
    f16x2_to_vec2(packed).x
}

macro_rules! normalised {
    ($($vector:ident, $lane:ty, $lowest:literal: $pack:ident $packing:ident, $unpack:ident $unpacking:ident;)*) => {$(
        #[doc = concat!("Clamps each lane to `", $lowest, "..=1.0`, and scales it to the nearest `", stringify!($lane), "`.")]
        #[inline]
        pub fn $pack(vec: $vector) -> u32 {
            if ON_DEVICE {
                return call!($packing(vec => $vector) -> u32);
            }
            let scale = |lane: f32| (lane.clamp($lowest, 1.0) * f32::from(<$lane>::MAX)).round_ties_even() as $lane;
            let bytes = vec.to_array().map(|lane| scale(lane).to_le_bytes());
            u32::from_le_bytes(core::array::from_fn(|index| bytes.as_flattened()[index]))
        }

        #[doc = concat!("Scales each `", stringify!($lane), "` to `", $lowest, "..=1.0`.")]
        #[inline]
        pub fn $unpack(int: u32) -> $vector {
            if ON_DEVICE {
                return call!($unpacking(int => u32) -> $vector);
            }
            let lane = |index: usize| (int >> (index as u32 * <$lane>::BITS)) as $lane;
            let scaled = core::array::from_fn(|index| f32::from(lane(index)) / f32::from(<$lane>::MAX));
            $vector::from_array(scaled).max($vector::splat($lowest))
        }
    )*};
}

normalised! {
    Vec4, i8, -1.0: vec4_to_u8x4_snorm GLSL_PackSnorm4x8, u8x4_to_vec4_snorm GLSL_UnpackSnorm4x8;
    Vec4, u8, 0.0: vec4_to_u8x4_unorm GLSL_PackUnorm4x8, u8x4_to_vec4_unorm GLSL_UnpackUnorm4x8;
    Vec2, i16, -1.0: vec2_to_u16x2_snorm GLSL_PackSnorm2x16, u16x2_to_vec2_snorm GLSL_UnpackSnorm2x16;
    Vec2, u16, 0.0: vec2_to_u16x2_unorm GLSL_PackUnorm2x16, u16x2_to_vec2_unorm GLSL_UnpackUnorm2x16;
}

const HALF_SIGN: u32 = 0x8000;
const HALF_INFINITY: u32 = 0x7c00;
const HALF_NAN: u32 = 0x7e00;
const HALF_FRACTION_BITS: i32 = 10;
/// That of the smallest normal half, which the subnormal ones share.
const HALF_MIN_EXPONENT: i32 = -14;

#[inline]
fn to_half(value: f32) -> u32 {
    let sign = value.to_bits() >> 16 & HALF_SIGN;
    if value.is_nan() {
        return sign | HALF_NAN;
    }
    let biased_exponent = value.abs().to_bits() >> 23;
    let exponent = (biased_exponent as i32 - 127).clamp(HALF_MIN_EXPONENT, 16);
    // The leading one, and a carry from rounding, add to the exponent's field.
    let significand = (value.abs() * power_of_two(HALF_FRACTION_BITS - exponent)).round_ties_even() as u32;
    let exponent_field = ((exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) as u32;
    sign | exponent_field.saturating_add(significand).min(HALF_INFINITY)
}

#[inline]
fn from_half(half: u32) -> f32 {
    let magnitude = match half & !HALF_SIGN {
        HALF_INFINITY => f32::INFINITY,
        bits if bits > HALF_INFINITY => f32::NAN,
        // A float with the same fields is too small by the difference of the two biases.
        bits => f32::from_bits(bits << 13) * power_of_two(127 - 15),
    };
    if half & HALF_SIGN == 0 { magnitude } else { -magnitude }
}

#[inline]
fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 127) as u32) << 23)
}
