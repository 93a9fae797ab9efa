//! Values that one instruction takes whole, and values that are made of those.
#![allow(unsafe_code, reason = "instructions rely on the layout that the trait promises")]

use core::num::NonZeroUsize;

use crate::glam::{Vec3, Vec3A};
use crate::{Scalar, Vector};

/// A [`Scalar`] or a [`Vector`].
///
/// # Safety
/// The type starts with its `N` lanes, in order and without gaps, and holds nothing else.
pub unsafe trait ScalarOrVector: ScalarComposite + Default {
    /// The type of a lane.
    type Scalar: Scalar;
    /// The number of lanes, which for a scalar is 1.
    const N: NonZeroUsize;
}

/// A value made of scalars and vectors, which subgroup operations can therefore move piece by piece.
///
/// It can be derived for a struct. It can also be derived for an enum that has an integer `repr` and converts to and
/// from that integer. That `From` should accept any number, as a shuffle from an inactive invocation may yield any.
///
/// ```
/// use spirv_shader::{ScalarComposite, arch, glam::Vec3};
///
/// #[derive(Clone, Copy, ScalarComposite)]
/// struct Hit {
///     normal: Vec3,
///     material: u32,
/// }
///
/// fn neighbour(hit: Hit) -> Hit {
///     arch::subgroup_shuffle_xor(hit, 1)
/// }
/// ```
pub trait ScalarComposite: Copy + Send + Sync + 'static {
    /// Passes each piece through `transform`, and puts the results together again.
    fn transform<F: ScalarOrVectorTransform>(self, transform: &mut F) -> Self;
}

/// What [`ScalarComposite::transform`] does to each piece.
pub trait ScalarOrVectorTransform {
    /// Maps a piece.
    fn transform<T: ScalarOrVector>(&mut self, value: T) -> T;

    /// Maps a scalar, by default as any other piece.
    fn transform_scalar<T: Scalar>(&mut self, value: T) -> T {
        self.transform(value)
    }

    /// Maps a vector, by default as any other piece.
    fn transform_vector<V: Vector<S, N>, S: Scalar, const N: usize>(&mut self, value: V) -> V {
        self.transform(value)
    }
}

impl<T: ScalarComposite, const N: usize> ScalarComposite for [T; N] {
    fn transform<F: ScalarOrVectorTransform>(mut self, transform: &mut F) -> Self {
        for element in &mut self {
            *element = element.transform(transform);
        }
        self
    }
}

impl ScalarComposite for Vec3A {
    fn transform<F: ScalarOrVectorTransform>(self, transform: &mut F) -> Self {
        Vec3::from(self).transform(transform).into()
    }
}
