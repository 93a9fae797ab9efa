//! Differences between neighbouring fragments.

use crate::ScalarOrVector;
use crate::glam::{Vec2, Vec3, Vec4};

macro_rules! derivatives {
    ($($name:ident = $instruction:ident, $documentation:literal;)*) => {$(
        #[doc = $documentation]
        #[inline]
        fn $name(self) -> Self {
            call!($instruction(self => Self) -> Self)
        }
    )*};
}

/// How a value changes from one fragment to the next. All four fragments of a quad must reach the same call.
///
/// # Safety
/// The type is `f32` or a vector of it.
pub unsafe trait Derivative: ScalarOrVector<Scalar = f32> {
    derivatives! {
        dfdx = DPdx, "The change along x, fine or coarse as the device likes.";
        dfdx_fine = DPdxFine, "The change along x, in this fragment's own row.";
        dfdx_coarse = DPdxCoarse, "The change along x, which the whole quad may share.";
        dfdy = DPdy, "The change along y, fine or coarse as the device likes.";
        dfdy_fine = DPdyFine, "The change along y, in this fragment's own column.";
        dfdy_coarse = DPdyCoarse, "The change along y, which the whole quad may share.";
        fwidth = Fwidth, "`dfdx().abs() + dfdy().abs()`.";
        fwidth_fine = FwidthFine, "`dfdx_fine().abs() + dfdy_fine().abs()`.";
        fwidth_coarse = FwidthCoarse, "`dfdx_coarse().abs() + dfdy_coarse().abs()`.";
    }
}

unsafe impl Derivative for f32 {}
unsafe impl Derivative for Vec2 {}
unsafe impl Derivative for Vec3 {}
unsafe impl Derivative for Vec4 {}
