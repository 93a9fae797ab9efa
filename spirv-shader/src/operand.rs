//! The numbers that stand for types in a call or a descriptor, as `docs/symbols.md` lists them.
#![allow(missing_docs, reason = "only macros use it")]

use crate::scalar::Sealed;
use crate::{Scalar, ScalarOrVector};

pub const BOOLEAN: u32 = 1;
pub const UNSIGNED: u32 = 2;
pub const SIGNED: u32 = 3;
pub const FLOAT: u32 = 4;
pub const POINTER: u32 = 5;
pub const IMAGE: u32 = 6;
pub const SAMPLER: u32 = 7;
pub const ACCELERATION_STRUCTURE: u32 = 8;
pub const STORAGE_BUFFER: u32 = 9;
pub const UNIFORM_BUFFER: u32 = 10;
pub const RAY_QUERY: u32 = 11;
pub const COOPERATIVE_MATRIX: u32 = 12;

pub const KIND_BITS: u32 = 0xf;
pub const WIDTH_BITS: u32 = 0x30;
pub const LITERAL: u32 = u32::CODE;

/// A type that an instruction can take or yield.
pub trait Operand: Copy {
    const CODE: u32;
}

pub const fn scalar_code(kind: u32, bytes: usize) -> u32 {
    kind | bytes.ilog2() << 4
}

const fn vector_code<T: Scalar>(lanes: usize) -> u32 {
    assert!(matches!(lanes, 1..=4), "a vector has at most four lanes");
    <T as Sealed>::LANE_CODE | (lanes as u32 - 1) << 6
}

/// No result, or an operand that is left out.
impl Operand for () {
    const CODE: u32 = 0;
}

impl<T> Operand for *mut T {
    const CODE: u32 = POINTER;
}

impl<T: ScalarOrVector> Operand for T {
    const CODE: u32 = vector_code::<T::Scalar>(T::N.get());
}

/// A vector that glam has no type for, or whose type has no name here.
impl<T: Scalar, const N: usize> Operand for [T; N] {
    const CODE: u32 = vector_code::<T>(N);
}
