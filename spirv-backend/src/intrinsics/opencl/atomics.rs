//! Atomics old and C11, fences and barriers.

use spirv::{MemorySemantics as M, Scope};

use super::super::How::With;
use super::super::{Call, Intrinsic, Row, row, wave};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, Atomic, Builder, Op, Ordering, Type, Value};

const FENCES: &[Row] = &[
    ("barrier", "v:w", With(|b, c| Ok(barrier(b, c, Scope::Workgroup)))),
    ("work_group_barrier", "v:w*", With(|b, c| Ok(barrier(b, c, Scope::Workgroup)))),
    ("sub_group_barrier", "v:w*", With(|b, c| Ok(barrier(b, c, Scope::Subgroup)))),
    ("mem_fence", "v:w", With(|b, c| Ok(fence(b, c[0], Ordering::AcquireRelease, Scope::Workgroup)))),
    ("read_mem_fence", "v:w", With(|b, c| Ok(fence(b, c[0], Ordering::Acquire, Scope::Workgroup)))),
    ("write_mem_fence", "v:w", With(|b, c| Ok(fence(b, c[0], Ordering::Release, Scope::Workgroup)))),
    ("atomic_work_item_fence", "v:www", With(|b, c| Ok(fence(b, c[0], ordering(b, c[1]), scope(b, c[2]))))),
];

/// The functions of OpenCL 1, which order nothing.
const OLD: [(&str, Action, usize); 11] = [
    ("add", Action::Update(Atomic::Add), 1),
    ("sub", Action::Update(Atomic::Sub), 1),
    ("inc", Action::Update(Atomic::Add), 0),
    ("dec", Action::Update(Atomic::Sub), 0),
    ("min", Action::Update(Atomic::SMin), 1),
    ("max", Action::Update(Atomic::SMax), 1),
    ("and", Action::Update(Atomic::And), 1),
    ("or", Action::Update(Atomic::Or), 1),
    ("xor", Action::Update(Atomic::Xor), 1),
    ("xchg", Action::Update(Atomic::Exchange), 1),
    ("cmpxchg", Action::CompareExchange, 2),
];

/// The functions of C11 that are not `fetch_` and an old name. Each row ends in how many values the function takes.
const C11: [(&str, Action, usize); 8] = [
    ("load", Action::Load, 0),
    ("store", Action::Store, 1),
    ("init", Action::Store, 1),
    ("exchange", Action::Update(Atomic::Exchange), 1),
    ("compare_exchange_strong", Action::CompareExchange, 2),
    ("compare_exchange_weak", Action::CompareExchange, 2),
    ("flag_test_and_set", Action::Update(Atomic::Exchange), 0),
    ("flag_clear", Action::Store, 0),
];

/// The action, the count of values, and whether the function is C11's.
fn meaning(name: &str) -> Option<(Action, usize, bool)> {
    let name = name.strip_prefix("atomic_").or(name.strip_prefix("atom_"))?.trim_end_matches("_explicit");
    let old =
        OLD.iter().find(|row| row.0 == name.trim_start_matches("fetch_")).map(|row| (row.1, row.2, row.0 != name));
    old.or(C11.iter().find(|row| row.0 == name).map(|row| (row.1, row.2, true)))
}

pub fn find(name: &str) -> Option<Intrinsic> {
    row(FENCES, name).or(meaning(name).map(|_| Intrinsic { signature: "?:p*", how: With(atomic) }))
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
    let (flags, kinds) =
        (b.number(flags).unwrap_or(3), [M::WORKGROUP_MEMORY, M::CROSS_WORKGROUP_MEMORY, M::IMAGE_MEMORY]);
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
    let (operands, access) =
        ([&[pointer], values].concat(), Access { align_log2: (ty.bits() / 8).max(1).ilog2() as u8, ..access });
    crate::well_formed::access(b.cx, access, ty, &operands, &|value| b.ty(value))?;
    Ok(b.push(Op::Access(access), if access.action == Action::Store { Type::VOID } else { ty }, &operands))
}

fn atomic(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let known = meaning(call.name).filter(|&(_, count, _)| count < call.arguments.len());
    let (action, count, is_c11) = known.ok_or_else(|| fault!("`{}` lacks an argument", call.name))?;
    let (mut values, rest) = (call.arguments[1..=count].to_vec(), &call.arguments[count + 1..]);
    let (floats, unsigned) = (values.last().is_some_and(|&value| b.ty(value).is_float()), call.mangled.unsigned);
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
    let (ty, plain) = (Type::int(desired.bits()), Access::new(Action::Load, (desired.bits() / 8).into()));
    let values = [b.push(Op::Access(plain), ty, &[call[1]]), b.bitcast(call[2], ty)];
    let found = atomic_access(b, access, call[0], ty, &values)?;
    b.push(Op::Access(plain.with(Action::Store)), Type::VOID, &[call[1], found]);
    Ok(b.eq(found, values[0]))
}
