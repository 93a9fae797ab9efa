//! Input attachments.

use super::instructions::{self, NO_OPERANDS, of_sample};
use super::{DIM_SHIFT, Dimensionality, Image, SampleType};
use crate::glam::IVec2;
use crate::operand::{IMAGE, KIND_BITS};
use crate::{Integer, Vector};

pub(super) const SUBPASS: u32 = Dimensionality::SubpassData as u32;

/// Whether a type's number is that of an input attachment.
pub const fn is_subpass_input(type_code: u32) -> bool {
    type_code & KIND_BITS == IMAGE && type_code >> DIM_SHIFT & 7 == SUBPASS
}

/// An offset from the fragment's own place in an input attachment: a vector of two integers.
pub trait ImageCoordinateSubpassData<T, const ARRAYED: u32> {}

impl<I: Integer, V: Vector<I, 2>> ImageCoordinateSubpassData<I, 0> for V {}

impl<T, const DEPTH: u32, const SAMPLED: u32, const FORMAT: u32, const COMPONENTS: u32>
    Image<T, SUBPASS, DEPTH, 0, 0, SAMPLED, FORMAT, COMPONENTS>
where
    T: SampleType<FORMAT, COMPONENTS>,
{
    /// What an earlier subpass left at this fragment's place.
    ///
    /// The coordinate is ignored, as Vulkan lets a fragment read no other place.
    pub fn read_subpass<I: Integer>(&self, _coordinate: impl ImageCoordinateSubpassData<I, 0>) -> T::SampleResult {
        Self::texel(instructions::read(*self, IVec2::ZERO, NO_OPERANDS))
    }
}

impl<T, const DEPTH: u32, const SAMPLED: u32, const FORMAT: u32, const COMPONENTS: u32>
    Image<T, SUBPASS, DEPTH, 0, 1, SAMPLED, FORMAT, COMPONENTS>
where
    T: SampleType<FORMAT, COMPONENTS>,
{
    /// What an earlier subpass left in one sample at this fragment's place.
    pub fn read_subpass_sample(&self, sample_index: u32) -> T::SampleResult {
        Self::texel(instructions::read(*self, IVec2::ZERO, of_sample(sample_index)))
    }
}
