//! [`Sampler`].

use crate::operand::{self, Operand};
use crate::resource::Handle;

/// How an [image](struct@crate::image::Image) is filtered, and what lies beyond its edges.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Sampler {
    handle: u32,
}

impl Operand for Sampler {
    const CODE: u32 = operand::SAMPLER;
}

impl Handle for Sampler {}
