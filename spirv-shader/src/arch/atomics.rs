//! Atomics. On the host a `&mut` is exclusive, so plain accesses are atomic enough.

use core::mem::replace;

use crate::call::ON_DEVICE;
use crate::memory::Semantics;
use crate::{Float, Integer, Number, SignedInteger, UnsignedInteger};

macro_rules! atomics {
    ($(
        $(#[$documentation:meta])*
        $name:ident<$bound:ident>($($value:ident)?) = $instruction:ident, |$old:ident| $new:expr;
    )*) => {$(
        $(#[$documentation])*
        /// Returns what was there before.
        ///
        /// # Safety
        /// `ptr` is in a storage buffer or in workgroup memory. Every access that may race with this one is atomic,
        /// and is made by an invocation within the [`SCOPE`](crate::memory::Scope).
        pub unsafe fn $name<T: $bound, const SCOPE: u32, const SEMANTICS: u32>(ptr: &mut T $(, $value: T)?) -> T {
            if ON_DEVICE {
                return call!(
                    $instruction(ptr &raw mut *ptr, const SCOPE, const Semantics::checked(SEMANTICS) $(, $value => T)?) -> T
                );
            }
            let $old = *ptr;
            replace(ptr, $new)
        }
    )*};
}

atomics! {
    /// Stores `value`.
    atomic_exchange<Number>(value) = AtomicExchange, |_old| value;
    /// Adds one, and wraps.
    atomic_i_increment<Integer>() = AtomicIIncrement, |old| old.wrapping_add(&T::one());
    /// Subtracts one, and wraps.
    atomic_i_decrement<Integer>() = AtomicIDecrement, |old| old.wrapping_sub(&T::one());
    /// Adds `value`, and wraps.
    atomic_i_add<Integer>(value) = AtomicIAdd, |old| old.wrapping_add(&value);
    /// Subtracts `value`, and wraps.
    atomic_i_sub<Integer>(value) = AtomicISub, |old| old.wrapping_sub(&value);
    /// Stores `value` if it is less.
    atomic_s_min<SignedInteger>(value) = AtomicSMin, |old| old.min(value);
    /// Stores `value` if it is less.
    atomic_u_min<UnsignedInteger>(value) = AtomicUMin, |old| old.min(value);
    /// Stores `value` if it is greater.
    atomic_s_max<SignedInteger>(value) = AtomicSMax, |old| old.max(value);
    /// Stores `value` if it is greater.
    atomic_u_max<UnsignedInteger>(value) = AtomicUMax, |old| old.max(value);
    /// Clears the bits that `value` lacks.
    atomic_and<Integer>(value) = AtomicAnd, |old| old & value;
    /// Sets the bits of `value`.
    atomic_or<Integer>(value) = AtomicOr, |old| old | value;
    /// Flips the bits of `value`.
    atomic_xor<Integer>(value) = AtomicXor, |old| old ^ value;
    /// Stores `value` if it is less.
    atomic_f_min<Float>(value) = AtomicFMinEXT, |old| old.min(value);
    /// Stores `value` if it is greater.
    atomic_f_max<Float>(value) = AtomicFMaxEXT, |old| old.max(value);
    /// Adds `value`.
    atomic_f_add<Float>(value) = AtomicFAddEXT, |old| old + value;
}

/// Loads a number that other invocations may be writing.
///
/// # Safety
/// As for [`atomic_exchange`].
pub unsafe fn atomic_load<N: Number, const SCOPE: u32, const SEMANTICS: u32>(ptr: &N) -> N {
    if ON_DEVICE {
        return call!(AtomicLoad(ptr &raw const *ptr, const SCOPE, const Semantics::checked(SEMANTICS)) -> N);
    }
    *ptr
}

/// Stores a number that other invocations may be using.
///
/// # Safety
/// As for [`atomic_exchange`].
pub unsafe fn atomic_store<N: Number, const SCOPE: u32, const SEMANTICS: u32>(ptr: &mut N, value: N) {
    if ON_DEVICE {
        return call!(AtomicStore(ptr &raw mut *ptr, const SCOPE, const Semantics::checked(SEMANTICS), value => N));
    }
    *ptr = value;
}

/// Stores `value` if `comparator` is there, and returns what was there before. `EQUAL` and `UNEQUAL` are the semantics
/// of the two outcomes.
///
/// # Safety
/// As for [`atomic_exchange`].
pub unsafe fn atomic_compare_exchange<I: Integer, const SCOPE: u32, const EQUAL: u32, const UNEQUAL: u32>(
    ptr: &mut I,
    value: I,
    comparator: I,
) -> I {
    if ON_DEVICE {
        return call!(AtomicCompareExchange(
            ptr &raw mut *ptr, const SCOPE, const Semantics::checked(EQUAL), const Semantics::checked(UNEQUAL),
            value => I, comparator => I
        ) -> I);
    }
    if *ptr == comparator { replace(ptr, value) } else { *ptr }
}
