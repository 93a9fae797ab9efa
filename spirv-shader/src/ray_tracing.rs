//! Rays: traced by a pipeline's shaders, or followed step by step with a [`RayQuery`].
#![allow(unsafe_code, reason = "a ray has conditions that no type can check")]

mod query;

pub use query::{CandidateIntersection, CommittedIntersection, RayQuery};

use crate::glam::{UVec2, Vec3};
use crate::operand::{ACCELERATION_STRUCTURE, Operand};
use crate::resource::Handle;

/// The top level of a scene.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct AccelerationStructure {
    handle: u32,
}

impl Operand for AccelerationStructure {
    const CODE: u32 = ACCELERATION_STRUCTURE;
}

impl Handle for AccelerationStructure {}

impl AccelerationStructure {
    /// The structure at a device address.
    ///
    /// # Safety
    /// The address is that of a top-level structure.
    #[inline]
    pub unsafe fn from_u64(address: u64) -> Self {
        call!(ConvertUToAccelerationStructureKHR(address => u64) -> Self)
    }

    /// [`from_u64`](Self::from_u64) without 64-bit integers: the low half is in `x`.
    ///
    /// # Safety
    /// The address is that of a top-level structure.
    #[inline]
    pub unsafe fn from_vec(address: UVec2) -> Self {
        call!(ConvertUToAccelerationStructureKHR(address => UVec2) -> Self)
    }

    /// Traces a ray, and returns once its hit or miss shaders have run.
    ///
    /// It sees the instances whose masks share a bit with `cull_mask`. The hit group is the instance's own offset, plus
    /// `sbt_offset`, plus `sbt_stride` times the geometry's index.
    ///
    /// # Safety
    /// `payload` is the whole of a parameter that has `ray_payload` or `incoming_ray_payload`, and those shaders' has
    /// the same type. The ray is finite, and `0 <= ray_tmin <= ray_tmax`.
    #[allow(clippy::too_many_arguments, reason = "they are the instruction's")]
    pub unsafe fn trace_ray<T>(
        &self,
        ray_flags: RayFlags,
        cull_mask: i32,
        sbt_offset: i32,
        sbt_stride: i32,
        miss_index: i32,
        ray_origin: Vec3,
        ray_tmin: f32,
        ray_direction: Vec3,
        ray_tmax: f32,
        payload: &mut T,
    ) {
        call!(TraceRayKHR(
            *self => Self, ray_flags.0 => u32, cull_mask => i32, sbt_offset => i32, sbt_stride => i32, miss_index => i32,
            ray_origin => Vec3, ray_tmin => f32, ray_direction => Vec3, ray_tmax => f32, ptr &raw mut *payload
        ));
    }
}

/// What a ray can hit, and which shaders it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(transparent)]
pub struct RayFlags(u32);

bitflags::bitflags! {
    impl RayFlags: u32 {
        /// The geometry's own flags decide.
        const NONE = 0;
        /// Everything is opaque, so no any-hit shader runs.
        const OPAQUE = 1;
        /// Nothing is opaque.
        const NO_OPAQUE = 1 << 1;
        /// The first hit that is accepted counts as the closest.
        const TERMINATE_ON_FIRST_HIT = 1 << 2;
        /// No closest-hit shader runs.
        const SKIP_CLOSEST_HIT_SHADER = 1 << 3;
        /// The backs of triangles are not hit.
        const CULL_BACK_FACING_TRIANGLES = 1 << 4;
        /// The fronts of triangles are not hit.
        const CULL_FRONT_FACING_TRIANGLES = 1 << 5;
        /// What is opaque is not hit.
        const CULL_OPAQUE = 1 << 6;
        /// Only what is opaque is hit.
        const CULL_NO_OPAQUE = 1 << 7;
        /// No triangle is hit.
        const SKIP_TRIANGLES = 1 << 8;
        /// No box is hit.
        const SKIP_AABBS = 1 << 9;
    }
}
