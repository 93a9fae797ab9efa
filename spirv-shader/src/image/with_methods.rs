//! The methods of images that take any set of optional operands.

use super::instructions::{self, Params};
use super::{AnyImage, HasGather, ImageCoordinate, SampleType, for_any_image};
use crate::{Float, Integer, Sampler};

/// Declares the trait and implements it, from one list of methods.
macro_rules! with_methods {
    ($(
        $(#[$documentation:meta])*
        fn $name:ident<$lane:ident: $kind:ident>($($parameter:ident: $type:ty),*) -> $result:ty
            $(where $ability:ident)? = $instruction:ident $(.$finish:ident())?;
    )*) => {
        /// An image's methods, with operands from [`sample_with`](super::sample_with) as their last argument.
        pub trait ImageWithMethods<
            T: SampleType<FORMAT, COMPONENTS>,
            const DIM: u32, const DEPTH: u32, const ARRAYED: u32, const MULTISAMPLED: u32, const SAMPLED: u32,
            const FORMAT: u32, const COMPONENTS: u32,
            P,
        > {$(
            $(#[$documentation])*
            fn $name<$lane: $kind>(&self, $($parameter: $type,)* params: P) -> $result $(where Self: $ability)?;
        )*}

        for_any_image!(impl [P: Params] {
            ImageWithMethods<T, DIM, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FORMAT, COMPONENTS, P> for AnyImage!()
        } {$(
            fn $name<$lane: $kind>(&self, $($parameter: $type,)* params: P) -> $result {
                let result = instructions::$instruction(*self, $($parameter,)* params.list());
                $(let result = Self::$finish(result);)?
                result
            }
        )*});
    };
}

with_methods! {
    /// One texel, unfiltered, from a level or from a sample.
    fn fetch_with<I: Integer>(coordinate: impl ImageCoordinate<I, DIM, ARRAYED>) -> T::SampleResult = fetch.texel();

    /// One channel of each of the four texels that a linear filter would blend.
    fn gather_with<F: Float>(sampler: Sampler, coordinate: impl ImageCoordinate<F, DIM, ARRAYED>, component: u32)
        -> T::Vec4 where HasGather = gather;

    /// The filtered texel.
    fn sample_with<F: Float>(sampler: Sampler, coordinate: impl ImageCoordinate<F, DIM, ARRAYED>)
        -> T::SampleResult = sample.texel();

    /// The filtered result of comparing `reference` with the depths around the coordinate.
    fn sample_depth_reference_with<F: Float>(
        sampler: Sampler, coordinate: impl ImageCoordinate<F, DIM, ARRAYED>, reference: f32
    ) -> T = compare;

    /// The filtered texel, after the coordinate is divided by its extra last lane.
    fn sample_with_project_coordinate_with<F: Float>(sampler: Sampler, coordinate: impl ImageCoordinate<F, DIM, 1>)
        -> T::SampleResult = project.texel();

    /// The filtered comparison, after the coordinate and `reference` are divided by the coordinate's extra last lane.
    fn sample_depth_reference_with_project_coordinate_with<F: Float>(
        sampler: Sampler, coordinate: impl ImageCoordinate<F, DIM, 1>, reference: f32
    ) -> T = project_and_compare;
}
