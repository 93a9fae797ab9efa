//! The description of one access to memory.

use spirv::{MemorySemantics, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub action: Action,
    /// The bytes of one lane. A narrow integer takes fewer in memory than in its register. Zero until values are split.
    pub bytes: u8,
    /// The logarithm of the address's alignment.
    pub align_log2: u8,
    pub volatile: bool,
    /// Present if the access is atomic.
    pub ordering: Option<Ordering>,
    pub scope: Scope,
    /// Present if the access is to some lanes of a vector that the program loads.
    pub within: Option<Lanes>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lanes {
    pub first: u8,
    /// Of the whole vector.
    pub count: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Load,
    Store,
    /// Yields the old value.
    Update(Atomic),
    /// Takes the expected value and then the new one, and yields the old one.
    CompareExchange,
}

/// The operations of `atomicrmw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    Exchange,
    Add,
    Sub,
    And,
    Nand,
    Or,
    Xor,
    SMax,
    SMin,
    UMax,
    UMin,
    IncrementWrap,
    DecrementWrap,
    SubIfFits,
    SubSaturating,
    FAdd,
    FSub,
    FMax,
    FMin,
    FMaximum,
    FMinimum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ordering {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

impl Access {
    pub const fn new(action: Action, align: u64) -> Self {
        // No lowering gains from knowing more than the size of the widest vector.
        let align_log2 = (align | 128).trailing_zeros() as u8;
        Self { action, bytes: 0, align_log2, volatile: false, ordering: None, scope: Scope::CrossDevice, within: None }
    }

    pub const fn atomic(action: Action, align: u64, ordering: Ordering, scope: Scope) -> Self {
        Self { ordering: Some(ordering), scope, ..Self::new(action, align) }
    }

    pub fn align(self) -> u32 {
        1 << self.align_log2
    }

    /// The access to the lanes of `bytes` each that start `offset` bytes further on.
    pub fn part(self, offset: u64, bytes: u32) -> Self {
        Self { bytes: bytes as u8, align_log2: self.align_log2.min(offset.trailing_zeros() as u8), ..self }
    }

    pub fn with(self, action: Action) -> Self {
        Self { action, ..self }
    }

    pub fn writes(self) -> bool {
        self.action != Action::Load
    }
}

impl Atomic {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMax | Self::FMin | Self::FMaximum | Self::FMinimum)
    }
}

impl Ordering {
    /// The weakest that is as strong as both.
    pub fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Relaxed, only) | (only, Self::Relaxed) => only,
            (Self::Sequential, _) | (_, Self::Sequential) => Self::Sequential,
            _ if self == other => self,
            _ => Self::AcquireRelease,
        }
    }

    /// SPIR-V's bits for ordering accesses to `memory`. Vulkan has no sequential consistency: `memory/ordering.rs`
    /// makes up for that.
    pub fn semantics(self, action: Option<Action>, memory: MemorySemantics, kernel: bool) -> MemorySemantics {
        let order = match (self, action) {
            (Self::Sequential, _) if kernel => MemorySemantics::SEQUENTIALLY_CONSISTENT,
            (Self::Relaxed, _) | (Self::Release, Some(Action::Load)) | (Self::Acquire, Some(Action::Store)) => {
                return MemorySemantics::empty();
            }
            (Self::Acquire, _) | (_, Some(Action::Load)) => MemorySemantics::ACQUIRE,
            (Self::Release, _) | (_, Some(Action::Store)) => MemorySemantics::RELEASE,
            _ => MemorySemantics::ACQUIRE_RELEASE,
        };
        order | memory
    }
}
