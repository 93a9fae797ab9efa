//! The traits of single numbers and of `bool`.
#![allow(unsafe_code, reason = "instructions rely on what these traits say of a type")]

use core::num::NonZeroUsize;

use num_traits::{PrimInt, Signed, Unsigned, WrappingAdd, WrappingSub};

use crate::operand::{BOOLEAN, FLOAT, SIGNED, UNSIGNED, scalar_code};
use crate::{ScalarComposite, ScalarOrVector, ScalarOrVectorTransform};

/// Keeps other crates from adding scalars.
pub trait Sealed {
    const LANE_CODE: u32;
}

/// `bool`, or a number of up to 64 bits.
///
/// # Safety
/// SPIR-V has the same type.
pub unsafe trait Scalar: ScalarOrVector<Scalar = Self> + Sealed {}

/// An integer or a float.
///
/// # Safety
/// SPIR-V has the same type.
pub unsafe trait Number: Scalar {}

/// An integer of 8 to 64 bits.
///
/// # Safety
/// The constants describe the type.
pub unsafe trait Integer: PrimInt + WrappingAdd + WrappingSub + Number {
    /// The number of bits.
    const WIDTH: usize;
    /// Whether it can be negative.
    const SIGNED: bool;
}

/// `i8`, `i16`, `i32` or `i64`.
///
/// # Safety
/// The type is in two's complement.
pub unsafe trait SignedInteger: Signed + Integer {}

/// `u8`, `u16`, `u32` or `u64`.
///
/// # Safety
/// The type has no sign.
pub unsafe trait UnsignedInteger: Unsigned + Integer {}

/// `f32` or `f64`.
///
/// # Safety
/// The type is IEEE 754's of that width.
pub unsafe trait Float: num_traits::Float + Number {
    /// The number of bits.
    const WIDTH: usize;
}

/// Compiles only if `T` is an integer.
pub fn assert_is_integer<T: Integer>() {}

macro_rules! scalars {
    ($($type:ty),*: $kind:ident) => {$(
        impl Sealed for $type {
            const LANE_CODE: u32 = scalar_code($kind, size_of::<$type>());
        }

        impl ScalarComposite for $type {
            fn transform<F: ScalarOrVectorTransform>(self, transform: &mut F) -> Self {
                transform.transform_scalar(self)
            }
        }

        unsafe impl ScalarOrVector for $type {
            type Scalar = Self;
            const N: NonZeroUsize = NonZeroUsize::MIN;
        }

        unsafe impl Scalar for $type {}
    )*};
}

macro_rules! integers {
    ($($type:ty),*: $kind:ident, $signedness:ident) => {$(
        scalars!($type: $kind);
        unsafe impl Number for $type {}
        unsafe impl $signedness for $type {}
        unsafe impl Integer for $type {
            const WIDTH: usize = <$type>::BITS as usize;
            const SIGNED: bool = <$type>::MIN != 0;
        }
    )*};
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        scalars!($type: FLOAT);
        unsafe impl Number for $type {}
        unsafe impl Float for $type {
            const WIDTH: usize = size_of::<$type>() * 8;
        }
    )*};
}

scalars!(bool: BOOLEAN);
integers!(u8, u16, u32, u64: UNSIGNED, UnsignedInteger);
integers!(i8, i16, i32, i64: SIGNED, SignedInteger);
floats!(f32, f64);
