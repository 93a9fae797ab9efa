//! Atomics old and C11, fences and barriers.

use spirv::{MemorySemantics as M, Scope};

use crate::diagnostic::{Fallible, fault};
use crate::intrinsics::How::With;
use crate::intrinsics::Pattern::*;
use crate::intrinsics::{Call, Intrinsic, Row, look_up, row, signature, wave};
use crate::ir::{Access, Action, Atomic, Builder, Op, Ordering, Type, Value};

const FENCES: &[Row] = &[
    row("barrier", &[Word], Void, With(|b, c| Ok(barrier(b, c, Scope::Workgroup)))),
    row("work_group_barrier", &[Word, More], Void, With(|b, c| Ok(barrier(b, c, Scope::Workgroup)))),
    row("sub_group_barrier", &[Word, More], Void, With(|b, c| Ok(barrier(b, c, Scope::Subgroup)))),
    row("mem_fence", &[Word], Void, With(|b, c| Ok(fence(b, c[0], Ordering::AcquireRelease, Scope::Workgroup)))),
    row("read_mem_fence", &[Word], Void, With(|b, c| Ok(fence(b, c[0], Ordering::Acquire, Scope::Workgroup)))),
    row("write_mem_fence", &[Word], Void, With(|b, c| Ok(fence(b, c[0], Ordering::Release, Scope::Workgroup)))),
    row(
        "atomic_work_item_fence",
        &[Word, Word, Word],
        Void,
        With(|b, c| Ok(fence(b, c[0], ordering(b, c[1]), scope(b, c[2])))),
    ),
];

struct Function {
    name: &'static str,
    action: Action,
    values: usize,
}

/// The functions of OpenCL 1, which order nothing.
const OLD: [Function; 11] = [
    Function { name: "add", action: Action::Update(Atomic::Add), values: 1 },
    Function { name: "sub", action: Action::Update(Atomic::Sub), values: 1 },
    Function { name: "inc", action: Action::Update(Atomic::Add), values: 0 },
    Function { name: "dec", action: Action::Update(Atomic::Sub), values: 0 },
    Function { name: "min", action: Action::Update(Atomic::SMin), values: 1 },
    Function { name: "max", action: Action::Update(Atomic::SMax), values: 1 },
    Function { name: "and", action: Action::Update(Atomic::And), values: 1 },
    Function { name: "or", action: Action::Update(Atomic::Or), values: 1 },
    Function { name: "xor", action: Action::Update(Atomic::Xor), values: 1 },
    Function { name: "xchg", action: Action::Update(Atomic::Exchange), values: 1 },
    Function { name: "cmpxchg", action: Action::CompareExchange, values: 2 },
];

/// The functions of C11 that are not `fetch_` and an old name.
const C11: [Function; 8] = [
    Function { name: "load", action: Action::Load, values: 0 },
    Function { name: "store", action: Action::Store, values: 1 },
    Function { name: "init", action: Action::Store, values: 1 },
    Function { name: "exchange", action: Action::Update(Atomic::Exchange), values: 1 },
    Function { name: "compare_exchange_strong", action: Action::CompareExchange, values: 2 },
    Function { name: "compare_exchange_weak", action: Action::CompareExchange, values: 2 },
    Function { name: "flag_test_and_set", action: Action::Update(Atomic::Exchange), values: 0 },
    Function { name: "flag_clear", action: Action::Store, values: 0 },
];

/// The action, the count of values, and whether the function is C11's.
fn meaning(name: &str) -> Option<(Action, usize, bool)> {
    let name = name.strip_prefix("atomic_").or(name.strip_prefix("atom_"))?.trim_end_matches("_explicit");
    let old = OLD
        .iter()
        .find(|row| row.name == name.trim_start_matches("fetch_"))
        .map(|row| (row.action, row.values, row.name != name));
    old.or(C11.iter().find(|row| row.name == name).map(|row| (row.action, row.values, true)))
}

pub fn find(name: &str) -> Option<Intrinsic> {
    look_up(FENCES, name)
        .or(meaning(name).map(|_| Intrinsic { signature: signature(&[Pointer, More], Anything), how: With(atomic) }))
}

/// An order that is not a constant becomes the strongest, which is always allowed.
fn ordering(b: &Builder, order: Value) -> Ordering {
    match b.number(order) {
        Some(0) => Ordering::Relaxed,
        Some(2) => Ordering::Acquire,
        Some(3) => Ordering::Release,
        Some(4) => Ordering::AcquireRelease,
        _ => Ordering::Sequential,
    }
}

fn scope(b: &Builder, scope: Value) -> Scope {
    let scopes = [Scope::Invocation, Scope::Workgroup, Scope::Device, Scope::CrossDevice, Scope::Subgroup];
    b.number(scope).and_then(|index| scopes.get(index as usize).copied()).unwrap_or(Scope::CrossDevice)
}

fn memories(b: &Builder, flags: Value) -> M {
    let flags = b.number(flags).unwrap_or(3);
    let kinds = [M::WORKGROUP_MEMORY, M::CROSS_WORKGROUP_MEMORY, M::IMAGE_MEMORY];
    (0..).zip(kinds).filter(|(bit, _)| flags >> bit & 1 == 1).map(|(_, kind)| kind).collect()
}

fn barrier(b: &mut Builder, call: &Call, group: Scope) -> Value {
    let memory = call.arguments.get(1).map_or(group, |&given| scope(b, given));
    wave::barrier(b, Some(group), memory, M::SEQUENTIALLY_CONSISTENT | memories(b, call[0]))
}

fn fence(b: &mut Builder, flags: Value, ordering: Ordering, scope: Scope) -> Value {
    wave::barrier(b, None, scope, ordering.semantics(None, memories(b, flags), true))
}

/// Checks the types of an atomic access that a call asks for, and adds it.
pub fn atomic_access(
    b: &mut Builder,
    access: Access,
    pointer: Value,
    result: Type,
    values: &[Value],
) -> Fallible<Value> {
    let ty = values.first().map_or(result, |&value| b.ty(value));
    let wanted = [(Action::Load, 0), (Action::CompareExchange, 2)]
        .iter()
        .find(|row| row.0 == access.action)
        .map_or(1, |row| row.1);
    if values.len() != wanted {
        return Err(fault!("this atomic operation takes {wanted} values, not {}", values.len()));
    }
    let operands = [&[pointer], values].concat();
    let access = Access { align_log2: (ty.bits() / 8).max(1).ilog2() as u8, ..access };
    crate::well_formed::access(b.cx, access, ty, &operands, &|value| b.ty(value))?;
    Ok(b.push(Op::Access(access), if access.action == Action::Store { Type::VOID } else { ty }, &operands))
}

fn atomic(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let known = meaning(call.name).filter(|&(_, count, _)| count < call.arguments.len());
    let (action, count, is_c11) = known.ok_or_else(|| fault!("`{}` lacks an argument", call.name))?;
    let mut values = call.arguments[1..=count].to_vec();
    let rest = &call.arguments[count + 1..];
    let floats = values.last().is_some_and(|&value| b.ty(value).is_float());
    let unsigned = call.mangled.unsigned;
    let action = match action {
        Action::Update(Atomic::Add) if floats => Action::Update(Atomic::FAdd),
        Action::Update(Atomic::Sub) if floats => Action::Update(Atomic::FSub),
        Action::Update(Atomic::SMin) => Action::Update(if floats {
            Atomic::FMin
        } else if unsigned {
            Atomic::UMin
        } else {
            Atomic::SMin
        }),
        Action::Update(Atomic::SMax) => Action::Update(if floats {
            Atomic::FMax
        } else if unsigned {
            Atomic::UMax
        } else {
            Atomic::SMax
        }),
        action => action,
    };
    let unstated = if is_c11 && call.name != "atomic_init" { Ordering::Sequential } else { Ordering::Relaxed };
    let order = rest.first().map_or(unstated, |&order| ordering(b, order));
    let reach =
        rest.get(1 + usize::from(action == Action::CompareExchange)).map_or(Scope::Device, |&given| scope(b, given));
    let access = Access::atomic(action, 4, order, reach);
    if action == Action::CompareExchange && is_c11 {
        return compare_exchange(b, access, call);
    }
    let is_flag = call.name.contains("_flag_");
    if count == 0 && action != Action::Load {
        values.push(b.int(if is_flag { Type::I32 } else { call.ty }, (action != Action::Store).into()));
    }
    let old = atomic_access(b, access, call[0], call.ty, &values)?;
    Ok(if is_flag && action != Action::Store { b.ne(old, 0) } else { old })
}

/// C11's form compares bits, and keeps the expected value behind a pointer, where it leaves the one that it found.
fn compare_exchange(b: &mut Builder, access: Access, call: &Call) -> Fallible<Value> {
    let desired = b.ty(call[2]);
    if !desired.is_number() || desired.is_vector() || b.ty(call[1]) != Type::pointer(b.ty(call[1]).address_space()) {
        return Err(fault!("`{}` takes two pointers and a number", call.name));
    }
    let ty = Type::int(desired.bits());
    let plain = Access::new(Action::Load, (desired.bits() / 8).into());
    let values = [b.push(Op::Access(plain), ty, &[call[1]]), b.bitcast(call[2], ty)];
    let found = atomic_access(b, access, call[0], ty, &values)?;
    b.push(Op::Access(plain.with(Action::Store)), Type::VOID, &[call[1], found]);
    Ok(b.eq(found, values[0]))
}
