//! The device's clock.

use crate::glam::UVec2;

/// The ticks of the clock that the [`SCOPE`](crate::memory::Scope) shares, which is the subgroup or the device.
pub fn read_clock_khr<const SCOPE: u32>() -> u64 {
    call!(ReadClockKHR(const SCOPE) -> u64)
}

/// [`read_clock_khr`] without 64-bit integers: the low half is in `x`.
pub fn read_clock_uvec2_khr<const SCOPE: u32>() -> UVec2 {
    call!(ReadClockKHR(const SCOPE) -> UVec2)
}
