//! The methods of images, with a sampler of their own or without.
#![allow(unsafe_code, reason = "a write through `&self` can race")]
#![allow(unused_parens, clippy::double_parens, reason = "`($($sampler)?)` is the sampler, or `()` to leave it out")]

use super::abilities::{HasFetch, HasProjection, HasQuerySamples, HasReadAndWrite, HasSample};
use super::instructions::{self, Listed, NO_OPERANDS, at_level, with_gradients};
use super::{
    AnyImage, Dimensionality, HasGather, HasQueryLevels, HasQuerySize, HasQuerySizeLod, ImageCoordinate,
    ImageSizeQuery, SampledImage, for_any_image,
};
use crate::glam::Vec2;
use crate::{Float, Integer, Sampler, VectorTruncateInto};

/// Methods that take a coordinate of floats, after a sampler if the image has none of its own.
macro_rules! sampling_methods {
    ($sampler:tt $(
        $(#[$documentation:meta])*
        $name:ident<$ability:ident, $extra_lane:tt> $parameters:tt -> $result:ty = $instruction:ident $operands:tt
            $(.$finish:ident())?;
    )*) => {$(
        sampling_methods! {
            @ $sampler $(#[$documentation])* $name $ability $extra_lane $parameters $result, $instruction $operands
            $($finish)?
        }
    )*};
    (
        @ [$($sampler:ident)?] $(#[$documentation:meta])* $name:ident $ability:ident $extra_lane:tt
        ($($parameter:tt)*) $result:ty, $instruction:ident ($($operand:expr),*) $($finish:ident)?
    ) => {
        $(#[$documentation])*
        pub fn $name<F: Float>(
            &self,
            $($sampler: Sampler,)?
            coordinate: impl ImageCoordinate<F, DIM, $extra_lane>,
            $($parameter)*
        ) -> $result
        where
            Self: $ability,
        {
            $(Self::$finish)?(instructions::$instruction(*self, ($($sampler)?), coordinate, $($operand),*))
        }
    };
}

macro_rules! common_methods {
    ($($sampler:ident)?) => {
        /// Drops the channels that the format lacks.
        pub(super) fn texel(channels: T::Vec4) -> T::SampleResult {
            channels.truncate_into()
        }

        fn resident_texel(channels: Option<T::Vec4>) -> Option<T::SampleResult> {
            channels.map(Self::texel)
        }

        sampling_methods! {
            [$($sampler)?]

            /// The filtered texel, at the level that suits the coordinate's derivatives.
            sample<HasSample, ARRAYED>() -> T::SampleResult = sample(NO_OPERANDS).texel();

            /// [`sample`](Self::sample), with `bias` added to the level.
            sample_bias<HasSample, ARRAYED>(bias: f32) -> T::SampleResult =
                sample(Listed(bias, (), (), (), ())).texel();

            /// The filtered texel at the level `lod`. It needs no derivatives, so any stage can use it.
            sample_by_lod<HasSample, ARRAYED>(lod: f32) -> T::SampleResult = sample(at_level(lod)).texel();

            /// The filtered texel, at the level that suits the given derivatives.
            sample_by_gradient<HasSample, ARRAYED>(
                dx: impl ImageCoordinate<F, DIM, 0>, dy: impl ImageCoordinate<F, DIM, 0>
            ) -> T::SampleResult = sample(with_gradients(dx, dy)).texel();

            /// The filtered result of the sampler's comparison of `reference` with the depths around the coordinate.
            sample_depth_reference<HasSample, ARRAYED>(reference: f32) -> T = compare(reference, NO_OPERANDS);

            /// [`sample_depth_reference`](Self::sample_depth_reference) at the level `lod`.
            sample_depth_reference_by_lod<HasSample, ARRAYED>(reference: f32, lod: f32) -> T =
                compare(reference, at_level(lod));

            /// [`sample_depth_reference`](Self::sample_depth_reference) with the given derivatives.
            sample_depth_reference_by_gradient<HasSample, ARRAYED>(
                reference: f32, dx: impl ImageCoordinate<F, DIM, 0>, dy: impl ImageCoordinate<F, DIM, 0>
            ) -> T = compare(reference, with_gradients(dx, dy));

            /// [`sample`](Self::sample), after the coordinate is divided by its extra last lane.
            sample_with_project_coordinate<HasProjection, 1>() -> T::SampleResult = project(NO_OPERANDS).texel();

            /// A [projected sample](Self::sample_with_project_coordinate) at the level `lod`.
            sample_with_project_coordinate_by_lod<HasProjection, 1>(lod: f32) -> T::Vec4 = project(at_level(lod));

            /// A [projected sample](Self::sample_with_project_coordinate) with the given derivatives.
            sample_with_project_coordinate_by_gradient<HasProjection, 1>(
                dx: impl ImageCoordinate<F, DIM, 0>, dy: impl ImageCoordinate<F, DIM, 0>
            ) -> T::Vec4 = project(with_gradients(dx, dy));

            /// A [comparison](Self::sample_depth_reference), after the coordinate and `reference` are divided by the
            /// coordinate's extra last lane.
            sample_depth_reference_with_project_coordinate<HasProjection, 1>(reference: f32) -> T =
                project_and_compare(reference, NO_OPERANDS);

            /// A [projected comparison](Self::sample_depth_reference_with_project_coordinate) at the level `lod`.
            sample_depth_reference_with_project_coordinate_by_lod<HasProjection, 1>(reference: f32, lod: f32) -> T =
                project_and_compare(reference, at_level(lod));

            /// A [projected comparison](Self::sample_depth_reference_with_project_coordinate) with the given
            /// derivatives.
            sample_depth_reference_with_project_coordinate_by_gradient<HasProjection, 1>(
                reference: f32, dx: impl ImageCoordinate<F, DIM, 0>, dy: impl ImageCoordinate<F, DIM, 0>
            ) -> T = project_and_compare(reference, with_gradients(dx, dy));

            /// The channel `component` of each of the four texels that a linear filter would blend.
            gather<HasGather, ARRAYED>(component: u32) -> T::Vec4 = gather(component, NO_OPERANDS);

            /// [`sample`](Self::sample) of a sparse image: `None` if a texel that it needs has no memory.
            sample_sparse<HasSample, ARRAYED>() -> Option<T::SampleResult> =
                sample_sparse(NO_OPERANDS).resident_texel();

            /// A [sparse sample](Self::sample_sparse), with `bias` added to the level.
            sample_sparse_bias<HasSample, ARRAYED>(bias: f32) -> Option<T::SampleResult> =
                sample_sparse(Listed(bias, (), (), (), ())).resident_texel();

            /// A [sparse sample](Self::sample_sparse) at the level `lod`.
            sample_sparse_by_lod<HasSample, ARRAYED>(lod: f32) -> Option<T::SampleResult> =
                sample_sparse(at_level(lod)).resident_texel();

            /// A [sparse sample](Self::sample_sparse) with the given derivatives.
            sample_sparse_by_gradient<HasSample, ARRAYED>(
                dx: impl ImageCoordinate<F, DIM, 0>, dy: impl ImageCoordinate<F, DIM, 0>
            ) -> Option<T::SampleResult> = sample_sparse(with_gradients(dx, dy)).resident_texel();

            /// A [comparison](Self::sample_depth_reference) in a [sparse](Self::sample_sparse) image.
            sample_sparse_depth_reference<HasSample, ARRAYED>(reference: f32) -> Option<T> =
                compare_sparse(reference, NO_OPERANDS);

            /// A [sparse comparison](Self::sample_sparse_depth_reference) at the level `lod`.
            sample_sparse_depth_reference_by_lod<HasSample, ARRAYED>(reference: f32, lod: f32) -> Option<T> =
                compare_sparse(reference, at_level(lod));

            /// [`gather`](Self::gather) from a [sparse](Self::sample_sparse) image.
            gather_sparse<HasGather, ARRAYED>(component: u32) -> Option<T::Vec4> =
                gather_sparse(component, NO_OPERANDS);
        }

        /// The level that a sample would use in `x`, and in `y` that level before it is clamped.
        pub fn query_lod(&self, $($sampler: Sampler,)? coordinate: impl ImageCoordinate<f32, DIM, 0>) -> Vec2
        where
            Self: HasQueryLevels,
        {
            instructions::query_lod(*self, ($($sampler)?), coordinate)
        }

        /// One texel of the first level, unfiltered.
        pub fn fetch<I: Integer>(&self, coordinate: impl ImageCoordinate<I, DIM, ARRAYED>) -> T::SampleResult
        where
            Self: HasFetch,
        {
            // A level is optional in SPIR-V, but not in the languages that wgpu translates it to.
            if const { DIM <= Dimensionality::Cube as u32 && MULTISAMPLED == 0 } {
                self.fetch_with_lod(coordinate, 0)
            } else {
                Self::texel(instructions::fetch(*self, coordinate, NO_OPERANDS))
            }
        }

        /// One texel of the level `lod`, unfiltered.
        pub fn fetch_with_lod<I: Integer>(
            &self,
            coordinate: impl ImageCoordinate<I, DIM, ARRAYED>,
            lod: u32,
        ) -> T::SampleResult
        where
            Self: HasFetch,
        {
            Self::texel(instructions::fetch(*self, coordinate, at_level(lod)))
        }

        /// [`fetch_with_lod`](Self::fetch_with_lod) from a [sparse](Self::sample_sparse) image.
        pub fn fetch_sparse<I: Integer>(
            &self,
            coordinate: impl ImageCoordinate<I, DIM, ARRAYED>,
            lod: u32,
        ) -> Option<T::SampleResult>
        where
            Self: HasFetch,
        {
            Self::resident_texel(instructions::fetch_sparse(*self, coordinate, at_level(lod)))
        }

        /// The number of levels.
        pub fn query_levels(&self) -> u32
        where
            Self: HasQueryLevels,
        {
            instructions::query_levels(*self)
        }

        /// The number of samples in a texel.
        pub fn query_samples(&self) -> u32
        where
            Self: HasQuerySamples,
        {
            instructions::query_samples(*self)
        }

        /// The size of an image that has no levels.
        pub fn query_size<Size: ImageSizeQuery<u32, DIM, ARRAYED>>(&self) -> Size
        where
            Self: HasQuerySize,
        {
            instructions::query_size(*self)
        }

        /// The size of the level `lod`.
        pub fn query_size_lod<Size: ImageSizeQuery<u32, DIM, ARRAYED>>(&self, lod: u32) -> Size
        where
            Self: HasQuerySizeLod,
        {
            instructions::query_size_lod(*self, lod)
        }
    };
}

for_any_image!(impl { SampledImage<AnyImage!()> } {
    common_methods!();
});

for_any_image!(impl { AnyImage!() } {
    common_methods!(sampler);

    /// One texel of a storage image.
    pub fn read<I: Integer>(&self, coordinate: impl ImageCoordinate<I, DIM, ARRAYED>) -> T::SampleResult
    where
        Self: HasReadAndWrite,
    {
        Self::texel(instructions::read(*self, coordinate, NO_OPERANDS))
    }

    /// [`read`](Self::read) from a [sparse](Self::sample_sparse) image.
    pub fn read_sparse<I: Integer>(&self, coordinate: impl ImageCoordinate<I, DIM, ARRAYED>) -> Option<T::SampleResult>
    where
        Self: HasReadAndWrite,
    {
        Self::resident_texel(instructions::read_sparse(*self, coordinate, NO_OPERANDS))
    }

    /// Stores one texel of a storage image.
    ///
    /// # Safety
    /// No other invocation accesses that texel without a barrier between.
    pub unsafe fn write<I: Integer>(&self, coordinate: impl ImageCoordinate<I, DIM, ARRAYED>, texels: T::SampleResult)
    where
        Self: HasReadAndWrite,
    {
        instructions::write(*self, coordinate, texels)
    }
});
