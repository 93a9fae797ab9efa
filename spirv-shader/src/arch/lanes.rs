//! Operations on lanes and elements that are instructions in rust-gpu, and are plain Rust here.

use crate::vector::lanes;
use crate::{Scalar, SignedInteger, UnsignedInteger, Vector};

/// Whether some lane is true.
pub fn any<V: Vector<bool, N>, const N: usize>(vector: V) -> bool {
    let lanes = lanes(vector);
    // Not a loop, which the compiler would have to unroll.
    lanes[0] | lanes[1] | lanes[N / 2] | lanes[N - 1]
}

/// Whether every lane is true.
pub fn all<V: Vector<bool, N>, const N: usize>(vector: V) -> bool {
    let lanes = lanes(vector);
    lanes[0] & lanes[1] & lanes[N / 2] & lanes[N - 1]
}

/// The lane at `index`.
///
/// # Safety
/// `index` is less than `N`.
pub unsafe fn vector_extract_dynamic<T: Scalar, const N: usize>(vector: impl Vector<T, N>, index: usize) -> T {
    unsafe { *lanes(vector).index_unchecked(index) }
}

/// The vector with `element` in the lane at `index`.
///
/// # Safety
/// `index` is less than `N`.
pub unsafe fn vector_insert_dynamic<T: Scalar, V: Vector<T, N>, const N: usize>(
    mut vector: V,
    index: usize,
    element: T,
) -> V {
    unsafe { *(&raw mut vector as *mut T).add(index) = element };
    vector
}

macro_rules! extremes {
    ($($name:ident<$bound:ident> = $method:ident, $documentation:literal;)*) => {$(
        #[doc = $documentation]
        pub fn $name<T: $bound>(a: T, b: T) -> T {
            a.$method(b)
        }
    )*};
}

extremes! {
    unsigned_min<UnsignedInteger> = min, "The lesser of two unsigned integers.";
    unsigned_max<UnsignedInteger> = max, "The greater of two unsigned integers.";
    signed_min<SignedInteger> = min, "The lesser of two signed integers.";
    signed_max<SignedInteger> = max, "The greater of two signed integers.";
}

/// Indexing without a bounds check.
pub trait IndexUnchecked<T> {
    /// The element at `index`.
    ///
    /// # Safety
    /// `index` is less than the length.
    unsafe fn index_unchecked(&self, index: usize) -> &T;

    /// The element at `index`, to be written.
    ///
    /// # Safety
    /// `index` is less than the length.
    unsafe fn index_unchecked_mut(&mut self, index: usize) -> &mut T;
}

macro_rules! index_unchecked {
    ($([$($generics:tt)*] $elements:ty),*) => {$(
        impl<T, $($generics)*> IndexUnchecked<T> for $elements {
            unsafe fn index_unchecked(&self, index: usize) -> &T {
                unsafe { self.get_unchecked(index) }
            }

            unsafe fn index_unchecked_mut(&mut self, index: usize) -> &mut T {
                unsafe { self.get_unchecked_mut(index) }
            }
        }
    )*};
}

index_unchecked!([] [T], [const N: usize] [T; N]);
