//! Votes, ballots, and values that move between the invocations of a subgroup.

use crate::glam::UVec4;
use crate::memory::Scope;
use crate::{ScalarComposite, ScalarOrVector, ScalarOrVectorTransform};

pub(super) const SUBGROUP: u32 = Scope::Subgroup as u32;

/// A bit for each invocation of a subgroup. The first has the lowest bit of `x`.
pub type SubgroupMask = UVec4;

/// Whose values a subgroup operation combines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GroupOperation {
    /// Those of all active invocations.
    Reduce = 0,
    /// Those up to this one's.
    InclusiveScan = 1,
    /// Those before this one's.
    ExclusiveScan = 2,
    /// Those of this one's cluster.
    ClusteredReduce = 3,
    /// Those of this one's partition.
    PartitionedReduceNV = 6,
    /// Those of the partition up to this one's.
    PartitionedInclusiveScanNV = 7,
    /// Those of the partition before this one's.
    PartitionedExclusiveScanNV = 8,
}

/// The partner in [`subgroup_quad_swap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuadDirection {
    /// The other in the same row.
    Horizontal = 0,
    /// The other in the same column.
    Vertical = 1,
    /// The one in the opposite corner.
    Diagonal = 2,
}

macro_rules! votes {
    ($(
        $(#[$documentation:meta])*
        $name:ident($($parameter:ident: $type:ty),*) -> $result:ty = $instruction:ident $(, $operation:ident)?;
    )*) => {$(
        $(#[$documentation])*
        #[inline]
        pub fn $name($($parameter: $type),*) -> $result {
            call!(
                $instruction(const SUBGROUP $(, const GroupOperation::$operation as u32)? $(, $parameter => $type)*)
                -> $result
            )
        }
    )*};
}

votes! {
    /// Whether this is the first active invocation.
    subgroup_elect() -> bool = GroupNonUniformElect;
    /// Whether `predicate` holds in all active invocations.
    subgroup_all(predicate: bool) -> bool = GroupNonUniformAll;
    /// Whether `predicate` holds in some active invocation.
    subgroup_any(predicate: bool) -> bool = GroupNonUniformAny;
    /// The active invocations in which `predicate` holds.
    subgroup_ballot(predicate: bool) -> SubgroupMask = GroupNonUniformBallot;
    /// The bit of the invocation `index`.
    subgroup_ballot_bit_extract(value: SubgroupMask, index: u32) -> bool = GroupNonUniformBallotBitExtract;
    /// How many of the subgroup's bits are set.
    subgroup_ballot_bit_count(value: SubgroupMask) -> u32 = GroupNonUniformBallotBitCount, Reduce;
    /// How many bits are set, up to this invocation's own.
    subgroup_ballot_inclusive_bit_count(value: SubgroupMask) -> u32 = GroupNonUniformBallotBitCount, InclusiveScan;
    /// How many bits are set before this invocation's own.
    subgroup_ballot_exclusive_bit_count(value: SubgroupMask) -> u32 = GroupNonUniformBallotBitCount, ExclusiveScan;
    /// The first invocation whose bit is set. It is undefined if there is none.
    subgroup_ballot_find_lsb(value: SubgroupMask) -> u32 = GroupNonUniformBallotFindLSB;
    /// The last invocation whose bit is set. It is undefined if there is none.
    subgroup_ballot_find_msb(value: SubgroupMask) -> u32 = GroupNonUniformBallotFindMSB;
}

/// This invocation's own bit.
///
/// # Safety
/// `value` is the same in all active invocations.
#[inline]
pub unsafe fn subgroup_inverse_ballot(value: SubgroupMask) -> bool {
    call!(GroupNonUniformInverseBallot(const SUBGROUP, value => SubgroupMask) -> bool)
}

/// Whether `value` is the same in all active invocations. Floats compare as they do with `==`.
pub fn subgroup_all_equal<T: ScalarComposite>(value: T) -> bool {
    struct AllEqual(bool);
    impl ScalarOrVectorTransform for AllEqual {
        fn transform<T: ScalarOrVector>(&mut self, piece: T) -> T {
            self.0 &= call!(GroupNonUniformAllEqual(const SUBGROUP, piece => T) -> bool);
            piece
        }
    }
    let mut all_equal = AllEqual(true);
    value.transform(&mut all_equal);
    all_equal.0
}

/// Applies the instruction to each piece of `$value`. Its last operand is a variable, a const parameter, or absent.
macro_rules! move_pieces {
    ($instruction:ident($value:ident $(, $source:ident)? $(; const $constant:ident)?)) => {{
        struct Move<$(const $constant: u32)?> {
            $($source: u32)?
        }
        impl<$(const $constant: u32)?> ScalarOrVectorTransform for Move<$($constant)?> {
            fn transform<T: ScalarOrVector>(&mut self, piece: T) -> T {
                call!($instruction(const SUBGROUP, piece => T $(, self.$source => u32)? $(, const $constant)?) -> T)
            }
        }
        $value.transform(&mut Move::<$($constant)?> { $($source)? })
    }};
}

macro_rules! shuffles {
    ($($name:ident($source:ident) = $instruction:ident, $whose:literal;)*) => {$(
        #[doc = concat!("The `value` of ", $whose, ". It is undefined if that one is inactive or does not exist.")]
        pub fn $name<T: ScalarComposite>(value: T, $source: u32) -> T {
            move_pieces!($instruction(value, $source))
        }
    )*};
}

shuffles! {
    subgroup_shuffle(id) = GroupNonUniformShuffle, "the invocation `id`";
    subgroup_shuffle_xor(mask) = GroupNonUniformShuffleXor, "the invocation whose id differs by the bits of `mask`";
    subgroup_shuffle_up(delta) = GroupNonUniformShuffleUp, "the invocation whose id is less by `delta`";
    subgroup_shuffle_down(delta) = GroupNonUniformShuffleDown, "the invocation whose id is greater by `delta`";
    subgroup_quad_broadcast(index) = GroupNonUniformQuadBroadcast, "the quad's member `index`, which all must agree on";
}

/// The `value` of the invocation `id`.
///
/// # Safety
/// `id` is the same in all active invocations, and is one of them.
pub unsafe fn subgroup_broadcast<T: ScalarComposite>(value: T, id: u32) -> T {
    move_pieces!(GroupNonUniformBroadcast(value, id))
}

/// [`subgroup_broadcast`] from a constant, which is all that SPIR-V has before version 1.5.
///
/// # Safety
/// The invocation `ID` is active.
pub unsafe fn subgroup_broadcast_const<T: ScalarOrVector, const ID: u32>(value: T) -> T {
    call!(GroupNonUniformBroadcast(const SUBGROUP, value => T, const ID) -> T)
}

/// The `value` of the first active invocation.
pub fn subgroup_broadcast_first<T: ScalarComposite>(value: T) -> T {
    move_pieces!(GroupNonUniformBroadcastFirst(value))
}

/// The `value` of a partner in the quad. `DIRECTION` is a [`QuadDirection`].
pub fn subgroup_quad_swap<const DIRECTION: u32, T: ScalarComposite>(value: T) -> T {
    const { assert!(DIRECTION <= QuadDirection::Diagonal as u32, "the direction is not a `QuadDirection`") };
    move_pieces!(GroupNonUniformQuadSwap(value; const DIRECTION))
}
