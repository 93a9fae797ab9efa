//! Barriers, and the usual choices of their scopes and semantics.

use crate::memory::{Scope, Semantics};

/// Waits until all invocations in the scope `EXECUTION` are here, and then acts as [`memory_barrier`].
///
/// All of them must reach the same call.
pub fn control_barrier<const EXECUTION: u32, const MEMORY: u32, const SEMANTICS: u32>() {
    call!(ControlBarrier(const EXECUTION, const MEMORY, const Semantics::checked(SEMANTICS)));
}

/// Orders this invocation's accesses, as those in the scope `MEMORY` see them. It waits for no one.
pub fn memory_barrier<const MEMORY: u32, const SEMANTICS: u32>() {
    call!(MemoryBarrier(const MEMORY, const Semantics::checked(SEMANTICS)));
}

const BUFFERS: u32 = Semantics::UNIFORM_MEMORY.bits();
const SHARED: u32 = Semantics::WORKGROUP_MEMORY.bits();
const IMAGES: u32 = Semantics::IMAGE_MEMORY.bits();

macro_rules! barriers {
    ($($(#[$documentation:meta])* $name:ident = $barrier:ident<$($scope:ident),*>($memory:expr);)*) => {$(
        $(#[$documentation])*
        #[inline]
        pub fn $name() {
            $barrier::<$({ Scope::$scope as u32 },)* { Semantics::ACQUIRE_RELEASE.bits() | $memory }>();
        }
    )*};
}

barriers! {
    /// Orders accesses to workgroup memory.
    workgroup_memory_barrier = memory_barrier<Workgroup>(SHARED);
    /// Waits for the workgroup, and orders accesses to its memory. This is GLSL's `barrier`.
    workgroup_memory_barrier_with_group_sync = control_barrier<Workgroup, Workgroup>(SHARED);
    /// Orders accesses to buffers and images, for the whole device.
    device_memory_barrier = memory_barrier<Device>(BUFFERS | IMAGES);
    /// Waits for the workgroup, and orders accesses to buffers and images for the whole device.
    device_memory_barrier_with_group_sync = control_barrier<Workgroup, Device>(BUFFERS | IMAGES);
    /// Orders all accesses, for the whole device.
    all_memory_barrier = memory_barrier<Device>(BUFFERS | SHARED | IMAGES);
    /// Waits for the workgroup, and orders all accesses for the whole device.
    all_memory_barrier_with_group_sync = control_barrier<Workgroup, Device>(BUFFERS | SHARED | IMAGES);
    /// Waits for the subgroup, and orders all accesses within it.
    subgroup_barrier = control_barrier<Subgroup, Subgroup>(BUFFERS | SHARED | IMAGES);
    /// Orders all accesses within the subgroup.
    subgroup_memory_barrier = memory_barrier<Subgroup>(BUFFERS | SHARED | IMAGES);
    /// Orders accesses to buffers within the subgroup.
    subgroup_memory_barrier_buffer = memory_barrier<Subgroup>(BUFFERS);
    /// Orders accesses to workgroup memory within the subgroup.
    subgroup_memory_barrier_shared = memory_barrier<Subgroup>(SHARED);
    /// Orders accesses to images within the subgroup.
    subgroup_memory_barrier_image = memory_barrier<Subgroup>(IMAGES);
}
