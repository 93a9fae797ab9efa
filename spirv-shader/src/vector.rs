//! The traits of glam's vectors.
#![allow(unsafe_code, reason = "instructions rely on the layout that the trait promises")]

use core::num::NonZeroUsize;

use crate::glam::{
    BVec2, BVec3, BVec4, DVec2, DVec3, DVec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4,
};
use crate::{Scalar, ScalarComposite, ScalarOrVector, ScalarOrVectorTransform};

/// A vector of `N` lanes of `T`, such as [`Vec3`].
///
/// # Safety
/// `N` is 2, 3 or 4, and equals [`ScalarOrVector::N`].
pub unsafe trait Vector<T: Scalar, const N: usize>: ScalarOrVector<Scalar = T> {}

/// The lanes, in order.
pub fn lanes<T: Scalar, const N: usize>(vector: impl Vector<T, N>) -> [T; N] {
    // `ScalarOrVector` promises this layout.
    unsafe { *(&raw const vector as *const [T; N]) }
}

macro_rules! vectors {
    ($($lane:ty: $($vector:ident $lanes:literal),*;)*) => {$($(
        impl ScalarComposite for $vector {
            fn transform<F: ScalarOrVectorTransform>(self, transform: &mut F) -> Self {
                transform.transform_vector(self)
            }
        }

        unsafe impl ScalarOrVector for $vector {
            type Scalar = $lane;
            const N: NonZeroUsize = NonZeroUsize::new($lanes).unwrap();
        }

        unsafe impl Vector<$lane, $lanes> for $vector {}
    )*)*};
}

vectors! {
    f32: Vec2 2, Vec3 3, Vec4 4;
    f64: DVec2 2, DVec3 3, DVec4 4;
    u32: UVec2 2, UVec3 3, UVec4 4;
    i32: IVec2 2, IVec3 3, IVec4 4;
    bool: BVec2 2, BVec3 3, BVec4 4;
}

/// Drops a vector's last lanes, until it is a `T`.
pub trait VectorTruncateInto<T> {
    /// The first lanes.
    fn truncate_into(self) -> T;
}

macro_rules! truncations {
    ($($one:ty, $two:ty, $three:ty, $four:ty;)*) => {$(
        truncations!(@ |value| value, $one => $one, $two => $two, $three => $three, $four => $four);
        truncations!(@ |value| value[0], $two => $one, $three => $one, $four => $one);
        truncations!(@ |value| [value[0], value[1]], $three => $two, $four => $two);
        truncations!(@ |value| [value[0], value[1], value[2]], $four => $three);
    )*};
    (@ |$value:ident| $first_lanes:expr, $($from:ty => $to:ty),*) => {$(
        impl VectorTruncateInto<$to> for $from {
            #[inline]
            fn truncate_into(self) -> $to {
                let $value = self;
                $first_lanes.into()
            }
        }
    )*};
}

truncations! {
    f32, Vec2, Vec3, Vec4;
    f64, DVec2, DVec3, DVec4;
    u32, UVec2, UVec3, UVec4;
    i32, IVec2, IVec3, IVec4;
    u64, [u64; 2], [u64; 3], [u64; 4];
    i64, [i64; 2], [i64; 3], [i64; 4];
}
