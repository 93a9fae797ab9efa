//! The functions that clang calls in a shader and leaves to the target.

use spirv::BuiltIn;

use super::How::{Input, Nothing, With};
use super::{Call, Row};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, Builder, Op, Type, Value};

pub const TABLE: &[Row] = &[
    ("__hlsl_wave_get_lane_index", "w:", Input(BuiltIn::SubgroupLocalInvocationId)),
    ("__cxa_guard_acquire", "w:p", With(is_uninitialised)),
    ("__cxa_guard_release", "v:p", With(mark_initialised)),
    ("__cxa_guard_abort", "v:p", Nothing),
];

/// The first byte of a guard says whether its static local has been initialised. Each invocation has its own, so there
/// is nothing to lock.
fn guard(b: &Builder, call: &Call) -> Fallible<Value> {
    if ![0, 10].map(Type::pointer).contains(&b.ty(call[0])) {
        return Err(fault!("the guard of a static local must be private to the invocation"));
    }
    Ok(call[0])
}

fn is_uninitialised(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let guard = guard(b, call)?;
    let state = b.push(Op::Access(Access::new(Action::Load, 1)), Type::I8, &[guard]);
    let is_clear = b.eq(state, 0);
    Ok(b.zext(is_clear, call.ty))
}

fn mark_initialised(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let operands = [guard(b, call)?, b.int(Type::I8, 1)];
    Ok(b.push(Op::Access(Access::new(Action::Store, 1)), Type::VOID, &operands))
}
