//! The functions that front ends and optimisers call in a shader, and leave to the target.

use spirv::BuiltIn;

use super::How::{Input, Nothing, With};
use super::Pattern::*;
use super::{Call, Row, raw, row};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, Builder, Op, Type, Value, space};

pub const TABLE: &[Row] = &[
    row("__hlsl_wave_get_lane_index", &[], Word, Input(BuiltIn::SubgroupLocalInvocationId)),
    row("__cxa_guard_acquire", &[Pointer], Word, With(is_uninitialised)),
    row("__cxa_guard_release", &[Pointer], Void, With(mark_initialised)),
    row("__cxa_guard_abort", &[Pointer], Void, Nothing),
    row("printf", &[Pointer, More], Anything, With(raw::print)),
    row("memcmp", &[Pointer, Pointer, ScalarInt], Word, With(compare_bytes)),
    row("bcmp", &[Pointer, Pointer, ScalarInt], Word, With(compare_bytes)),
    row("strlen", &[Pointer], ScalarInt, With(string_length)),
];

/// Whether a symbol is one of the ways into Rust's allocator.
pub fn is_allocation(name: &str) -> bool {
    name.contains("__rust_") && name.contains("alloc")
}

fn byte_at(b: &mut Builder, pointer: Value, index: Value) -> Value {
    let address = b.push(Op::Gep(Type::I8), b.ty(pointer), &[pointer, index]);
    let byte = b.push(Op::Access(Access::new(Action::Load, 1)), Type::I8, &[address]);
    b.zext(byte, Type::I32)
}

/// The difference of the first bytes that differ.
fn compare_bytes(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let zero = b.word(0);
    let length = b.zext(call[2], Type::I32);
    let undecided = &mut |b: &mut Builder, state: &[Value]| {
        let within = b.ult(state[0], length);
        let equal = b.eq(state[1], 0);
        b.and(within, equal)
    };
    let last = b.repeat(&[zero, zero], undecided, &mut |b, state| {
        let left = byte_at(b, call[0], state[0]);
        let right = byte_at(b, call[1], state[0]);
        vec![b.add(state[0], 1), b.sub(left, right)]
    });
    Ok(last[1])
}

fn string_length(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let zero = b.word(0);
    let goes_on = &mut |b: &mut Builder, state: &[Value]| {
        let byte = byte_at(b, call[0], state[0]);
        b.ne(byte, 0)
    };
    let last = b.repeat(&[zero], goes_on, &mut |b, state| vec![b.add(state[0], 1)]);
    Ok(b.zext(last[0], call.ty))
}

/// The first byte of a guard says whether its static local has been initialised. Each invocation has its own, so there
/// is nothing to lock.
fn guard(b: &Builder, call: &Call) -> Fallible<Value> {
    if !space::PER_INVOCATION.map(Type::pointer).contains(&b.ty(call[0])) {
        return Err(fault!("the guard of a static local must be private to the invocation"));
    }
    Ok(call[0])
}

fn is_uninitialised(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let guard = guard(b, call)?;
    let first = b.word(0);
    let state = byte_at(b, guard, first);
    let is_clear = b.eq(state, 0);
    Ok(b.zext(is_clear, call.ty))
}

fn mark_initialised(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let operands = [guard(b, call)?, b.int(Type::I8, 1)];
    Ok(b.push(Op::Access(Access::new(Action::Store, 1)), Type::VOID, &operands))
}

/// `core` is built with a check in `unreachable_unchecked`, and its panic would stay in each loop over signed integers.
pub fn is_unreachable_hint(symbol: &str) -> bool {
    symbol.contains("4core4hint21unreachable_unchecked18precondition_check")
}
