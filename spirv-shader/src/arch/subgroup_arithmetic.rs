//! Reductions and scans over a subgroup. A vector's lanes are combined each on its own.

use super::subgroup::{GroupOperation, SUBGROUP};
use crate::{Float, Integer, ScalarOrVector, SignedInteger, UnsignedInteger};

macro_rules! arithmetic {
    ($(
        $instruction:ident, $bound:path, $what:literal:
        $reduce:ident $inclusive:ident $exclusive:ident $clustered:ident;
    )*) => {$(
        arithmetic! {
            @ $instruction, $bound, $what,
            $reduce Reduce "all active invocations.",
            $inclusive InclusiveScan "the active invocations up to this one.",
            $exclusive ExclusiveScan "the active invocations before this one. The first gets the identity."
        }

        #[doc = concat!("The ", $what, " of `value` over the active invocations of this one's cluster.")]
        ///
        /// # Safety
        /// `CLUSTER_SIZE`, a power of two, is at most the size of the subgroup.
        pub unsafe fn $clustered<const CLUSTER_SIZE: u32, I: $bound>(value: I) -> I {
            const { assert!(CLUSTER_SIZE.is_power_of_two(), "the size of a cluster is a power of two") };
            call!($instruction(
                const SUBGROUP, const GroupOperation::ClusteredReduce as u32, value => I, const CLUSTER_SIZE
            ) -> I)
        }
    )*};
    (@ $instruction:ident, $bound:path, $what:literal, $($name:ident $operation:ident $whose:literal),*) => {$(
        #[doc = concat!("The ", $what, " of `value` over ", $whose)]
        pub fn $name<I: $bound>(value: I) -> I {
            call!($instruction(const SUBGROUP, const GroupOperation::$operation as u32, value => I) -> I)
        }
    )*};
}

arithmetic! {
    GroupNonUniformIAdd, ScalarOrVector<Scalar: Integer>, "wrapping sum":
        subgroup_i_add subgroup_inclusive_i_add subgroup_exclusive_i_add subgroup_clustered_i_add;
    GroupNonUniformFAdd, ScalarOrVector<Scalar: Float>, "sum":
        subgroup_f_add subgroup_inclusive_f_add subgroup_exclusive_f_add subgroup_clustered_f_add;
    GroupNonUniformIMul, ScalarOrVector<Scalar: Integer>, "wrapping product":
        subgroup_i_mul subgroup_inclusive_i_mul subgroup_exclusive_i_mul subgroup_clustered_i_mul;
    GroupNonUniformFMul, ScalarOrVector<Scalar: Float>, "product":
        subgroup_f_mul subgroup_inclusive_f_mul subgroup_exclusive_f_mul subgroup_clustered_f_mul;
    GroupNonUniformSMin, ScalarOrVector<Scalar: SignedInteger>, "minimum":
        subgroup_s_min subgroup_inclusive_s_min subgroup_exclusive_s_min subgroup_clustered_s_min;
    GroupNonUniformUMin, ScalarOrVector<Scalar: UnsignedInteger>, "minimum":
        subgroup_u_min subgroup_inclusive_u_min subgroup_exclusive_u_min subgroup_clustered_u_min;
    GroupNonUniformFMin, ScalarOrVector<Scalar: Float>, "minimum":
        subgroup_f_min subgroup_inclusive_f_min subgroup_exclusive_f_min subgroup_clustered_f_min;
    GroupNonUniformSMax, ScalarOrVector<Scalar: SignedInteger>, "maximum":
        subgroup_s_max subgroup_inclusive_s_max subgroup_exclusive_s_max subgroup_clustered_s_max;
    GroupNonUniformUMax, ScalarOrVector<Scalar: UnsignedInteger>, "maximum":
        subgroup_u_max subgroup_inclusive_u_max subgroup_exclusive_u_max subgroup_clustered_u_max;
    GroupNonUniformFMax, ScalarOrVector<Scalar: Float>, "maximum":
        subgroup_f_max subgroup_inclusive_f_max subgroup_exclusive_f_max subgroup_clustered_f_max;
    GroupNonUniformBitwiseAnd, ScalarOrVector<Scalar: Integer>, "bitwise `&`":
        subgroup_and subgroup_inclusive_and subgroup_exclusive_and subgroup_clustered_and;
    GroupNonUniformBitwiseOr, ScalarOrVector<Scalar: Integer>, "bitwise `|`":
        subgroup_or subgroup_inclusive_or subgroup_exclusive_or subgroup_clustered_or;
    GroupNonUniformBitwiseXor, ScalarOrVector<Scalar: Integer>, "bitwise `^`":
        subgroup_xor subgroup_inclusive_xor subgroup_exclusive_xor subgroup_clustered_xor;
    GroupNonUniformLogicalAnd, ScalarOrVector<Scalar = bool>, "logical `&`":
        subgroup_logical_and subgroup_inclusive_logical_and subgroup_exclusive_logical_and subgroup_clustered_logical_and;
    GroupNonUniformLogicalOr, ScalarOrVector<Scalar = bool>, "logical `|`":
        subgroup_logical_or subgroup_inclusive_logical_or subgroup_exclusive_logical_or subgroup_clustered_logical_or;
    GroupNonUniformLogicalXor, ScalarOrVector<Scalar = bool>, "logical `^`":
        subgroup_logical_xor subgroup_inclusive_logical_xor subgroup_exclusive_logical_xor subgroup_clustered_logical_xor;
}
