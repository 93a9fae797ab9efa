//! Who an atomic or a barrier concerns, and what it orders.
//!
//! These are const parameters of type `u32`, written as `{ Scope::Workgroup as u32 }` and `{ Semantics::NONE.bits() }`.

/// A set of invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Scope {
    /// Those of several devices. Vulkan does not allow it.
    CrossDevice = 0,
    /// All on the device.
    Device = 1,
    /// Those of the workgroup.
    Workgroup = 2,
    /// Those of the subgroup.
    Subgroup = 3,
    /// This one alone.
    Invocation = 4,
    /// All that the queues of one family run.
    QueueFamily = 5,
}

/// At most one ordering, and the kinds of memory that it applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[repr(transparent)]
pub struct Semantics(u32);

bitflags::bitflags! {
    impl Semantics: u32 {
        /// Relaxed: nothing else is ordered.
        const NONE = 0;
        /// Later accesses stay after this.
        const ACQUIRE = 1 << 1;
        /// Earlier accesses stay before this.
        const RELEASE = 1 << 2;
        /// Both of those.
        const ACQUIRE_RELEASE = 1 << 3;
        /// Both, in one order that all invocations see. Vulkan's memory model lacks it.
        const SEQUENTIALLY_CONST = 1 << 4;
        /// Applies to buffers.
        const UNIFORM_MEMORY = 1 << 6;
        /// Applies to a subgroup's memory. Vulkan has none.
        const SUBGROUP_MEMORY = 1 << 7;
        /// Applies to `workgroup` variables.
        const WORKGROUP_MEMORY = 1 << 8;
        /// Applies to OpenCL's global memory.
        const CROSS_WORKGROUP_MEMORY = 1 << 9;
        /// Applies to OpenGL's atomic counters.
        const ATOMIC_COUNTER_MEMORY = 1 << 10;
        /// Applies to storage images.
        const IMAGE_MEMORY = 1 << 11;
        /// Applies to outputs.
        const OUTPUT_MEMORY = 1 << 12;
        /// A release also publishes earlier writes to the scope.
        const MAKE_AVAILABLE = 1 << 13;
        /// An acquire also takes in the writes that were published to the scope.
        const MAKE_VISIBLE = 1 << 14;
        /// The atomic is neither removed nor merged with another.
        const VOLATILE = 1 << 15;
    }
}

impl Semantics {
    /// # Panics
    /// If there is more than one ordering.
    pub const fn assert_valid(self) {
        let orderings = Self::ACQUIRE.0 | Self::RELEASE.0 | Self::ACQUIRE_RELEASE.0 | Self::SEQUENTIALLY_CONST.0;
        assert!((self.0 & orderings).count_ones() <= 1, "memory semantics have at most one ordering");
    }

    /// The same bits, once they are known to be valid.
    pub(crate) const fn checked(bits: u32) -> u32 {
        Self(bits).assert_valid();
        bits
    }
}
