//! Intrinsics on memory, and the many that only inform optimisers.

use spirv::{GlslStd450Op as G, Op as S, Scope, StorageClass};

use super::How::{Identity, Nothing, With};
use super::Pattern::*;
use super::{Call, Row, float, integer, row, trap};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, Atomic, Builder, Edge, Exit, Op, Ordering, Type, Value, space};

pub const TABLE: &[Row] = &[
    row("experimental.noalias.scope.decl", &[More], Void, Nothing),
    row("lifetime.start", &[More], Void, Nothing),
    row("lifetime.end", &[More], Void, Nothing),
    row("assume", &[More], Void, Nothing),
    row("memcpy", &[Pointer, Pointer, ScalarInt, Bool], Void, With(|b, c| Ok(copy(b, c, false)))),
    row("memcpy.inline", &[Pointer, Pointer, ScalarInt, Bool], Void, With(|b, c| Ok(copy(b, c, false)))),
    row("memmove", &[Pointer, Pointer, ScalarInt, Bool], Void, With(|b, c| Ok(copy(b, c, true)))),
    row("memset", &[Pointer, ScalarInt, ScalarInt, Bool], Void, With(fill)),
    row("memset.inline", &[Pointer, ScalarInt, ScalarInt, Bool], Void, With(fill)),
    row("masked.load", &[Pointer, More], Number, With(|b, c| masked(b, c, None))),
    row("masked.gather", &[Anything, More], Number, With(|b, c| masked(b, c, None))),
    row("masked.store", &[Number, Pointer, More], Void, With(|b, c| masked(b, c, Some(c[0])))),
    row("masked.scatter", &[Number, Anything, More], Void, With(|b, c| masked(b, c, Some(c[0])))),
    row("ptrmask", &[Pointer, ScalarInt], Pointer, With(mask_pointer)),
    row(
        "objectsize",
        &[Pointer, Bool, More],
        ScalarInt,
        With(|b, c| Ok(if b.number(c[1]) == Some(0) { b.ones(c.ty) } else { b.zero(c.ty) })),
    ),
    row("is.constant", &[Anything], Bool, With(|b, c| Ok(b.zero(c.ty)))),
    row("allow.runtime.check", &[More], Bool, With(|b, c| Ok(b.ones(c.ty)))),
    row("allow.ubsan.check", &[More], Bool, With(|b, c| Ok(b.ones(c.ty)))),
    row("trap", &[], Void, With(|b, c| Ok(trap(b, c.ty)))),
    row("ubsantrap", &[More], Void, With(|b, c| Ok(trap(b, c.ty)))),
    row("spv.abort", &[More], Void, With(|b, c| Ok(trap(b, c.ty)))),
    row("debugtrap", &[], Void, Nothing),
    row("dbg.declare", &[More], Void, Nothing),
    row("dbg.value", &[More], Void, Nothing),
    row("dbg.assign", &[More], Void, Nothing),
    row("dbg.label", &[More], Void, Nothing),
    row("dbg.addr", &[More], Void, Nothing),
    row("donothing", &[], Void, Nothing),
    row("sideeffect", &[], Void, Nothing),
    row("pseudoprobe", &[More], Void, Nothing),
    row("instrprof.increment", &[More], Void, Nothing),
    row("instrprof.increment.step", &[More], Void, Nothing),
    row("instrprof.cover", &[More], Void, Nothing),
    row("instrprof.timestamp", &[More], Void, Nothing),
    row("instrprof.callsite", &[More], Void, Nothing),
    row("instrprof.value.profile", &[More], Void, Nothing),
    row("instrprof.mcdc.parameters", &[More], Void, Nothing),
    row("instrprof.mcdc.tvbitmap.update", &[More], Void, Nothing),
    row("fake.use", &[More], Void, Nothing),
    row("prefetch", &[More], Void, Nothing),
    row("var.annotation", &[More], Void, Nothing),
    row("invariant.start", &[More], Pointer, Nothing),
    row("invariant.end", &[More], Void, Nothing),
    row("stacksave", &[], Pointer, Nothing),
    row("stackrestore", &[Pointer], Void, Nothing),
    row("spv.assume", &[Bool], Void, Nothing),
    row("spv.expect", &[Int, Int], Int, Identity),
    row("expect", &[Anything, More], Anything, Identity),
    row("expect.with.probability", &[Anything, More], Anything, Identity),
    row("annotation", &[Anything, More], Anything, Identity),
    row("ptr.annotation", &[Anything, More], Anything, Identity),
    row("ssa.copy", &[Anything], Anything, Identity),
    row("launder.invariant.group", &[Pointer], Pointer, Identity),
    row("strip.invariant.group", &[Pointer], Pointer, Identity),
    row("threadlocal.address", &[Pointer], Pointer, Identity),
    row("spv.generic.cast.to.ptr.explicit", &[Pointer, More], Pointer, With(explicit_cast)),
    row("spv.interlocked.add", &[Pointer, Int], Int, With(|b, c| Ok(interlocked(b, c, Atomic::Add)))),
    row("spv.interlocked.and", &[Pointer, Int], Int, With(|b, c| Ok(interlocked(b, c, Atomic::And)))),
    row("spv.interlocked.or", &[Pointer, Int], Int, With(|b, c| Ok(interlocked(b, c, Atomic::Or)))),
    row("spv.interlocked.xor", &[Pointer, Int], Int, With(|b, c| Ok(interlocked(b, c, Atomic::Xor)))),
];

fn copy(b: &mut Builder, call: &Call, overlapping: bool) -> Value {
    b.push(
        Op::Copy { overlapping, volatile: b.number(call[3]) != Some(0), align_log2: call.align_log2 },
        Type::VOID,
        &call.arguments[..3],
    )
}

fn fill(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let byte = b.zext(call[1], Type::I8);
    Ok(b.push(
        Op::Fill { volatile: b.number(call[3]) != Some(0), align_log2: call.align_log2 },
        Type::VOID,
        &[call[0], byte, call[2]],
    ))
}

fn interlocked(b: &mut Builder, call: &Call, operation: Atomic) -> Value {
    let access =
        Access::atomic(Action::Update(operation), (call.ty.bits() / 8).into(), Ordering::Relaxed, Scope::Device);
    b.push(Op::Access(access), call.ty, call.arguments)
}

/// Moves the pointer by the difference, so that it keeps its root.
fn mask_pointer(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let address = b.convert(S::ConvertPtrToU, call[0], b.ty(call[1]));
    let masked = b.and(address, call[1]);
    let step = b.sub(masked, address);
    Ok(b.push(Op::Gep(Type::I8), b.ty(call[0]), &[call[0], step]))
}

/// Loads or stores the lanes that a mask picks, through one pointer or through one for each lane.
fn masked(b: &mut Builder, call: &Call, stored: Option<Value>) -> Fallible<Value> {
    let ty = stored.map_or(call.ty, |value| b.ty(value));
    let last = call.arguments.len() - 1;
    let pointers = call[usize::from(stored.is_some())];
    let mask = call[last - usize::from(stored.is_none() && last > 0)];
    let pointer = b.ty(pointers);
    if !pointer.is_pointer()
        || pointer.is_vector() && pointer.lanes != ty.lanes
        || b.ty(mask) != ty.of(Type::BOOL)
        || stored.is_none() && b.ty(call[last]) != ty
    {
        return Err(fault!("the vectors of `{}` do not fit one another", call.name));
    }
    // A vector's lanes lie closer than an array's elements.
    let stride = if pointer.is_vector() { 0 } else { b.cx.types.element_bits(ty) };
    if stride % 8 != 0 {
        return Err(fault!("the lanes of `{}` must be whole bytes", call.name).help("widen them, or use a select"));
    }
    let mut lanes = Vec::new();
    for lane in 0..ty.count() {
        let active = b.extract(mask, lane);
        let index = b.word(lane * stride / 8);
        let start = b.extract(pointers, lane);
        let address = b.push(Op::Gep(Type::I8), pointer.element(), &[start, index]);
        let value = b.extract(stored.unwrap_or(call[last]), lane);
        let taken = b.f.add_block();
        let after = b.f.add_block();
        b.end(Exit::branch(active, taken, Edge { target: after, arguments: vec![value] }));
        b.block = taken;
        let outcome = match stored {
            Some(_) => (b.push(Op::Access(Access::new(Action::Store, 1)), Type::VOID, &[address, value]), value).1,
            None => b.push(Op::Access(Access::new(Action::Load, 1)), ty.element(), &[address]),
        };
        b.end(Exit::jump(after, vec![outcome]));
        b.block = after;
        lanes.push(b.f.add_parameter(after, ty.element(), b.at));
    }
    Ok(b.construct(ty, &lanes))
}

pub fn explicit_cast(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let class = space::storage_class(call.ty.address_space());
    match class.filter(|class| {
        matches!(class, StorageClass::Function | StorageClass::CrossWorkgroup | StorageClass::Workgroup)
    }) {
        _ if !b.cx.platform.has_physical_pointers() => {
            Err(fault!("Vulkan has no generic pointers").help("this cast needs the triple `spirv64` or `spirv32`"))
        }
        _ if b.ty(call[0]) != Type::pointer(space::GENERIC) => {
            Err(fault!("this cast takes a generic pointer, `ptr addrspace(4)`"))
        }
        Some(class) => {
            let class = b.literal(class as u32);
            Ok(b.spirv(S::GenericCastToPtrExplicit, call.ty, &[call[0], class]))
        }
        None => {
            let class = class.map_or("no storage class".into(), |class| format!("{class:?}"));
            let fault =
                fault!("a generic pointer cannot be cast to address space {} ({class})", call.ty.address_space());
            Err(fault.help("it can point into space 0 (Function), 1 (CrossWorkgroup) or 3 (Workgroup)"))
        }
    }
}

/// What an atomic access that writes leaves in memory. Its values are legal, so a narrow one lies in a wider register.
pub fn atomic_update(b: &mut Builder, access: Access, old: Value, values: &[Value]) -> Fallible<Value> {
    let width = 8 * u32::from(access.bytes);
    let new = match access.action {
        Action::Update(operation @ (Atomic::SMin | Atomic::SMax)) => {
            let old = b.sign_extend(old, width);
            let operand = b.sign_extend(values[0], width);
            combine(b, operation, old, operand)?
        }
        Action::Update(operation) => combine(b, operation, old, values[0])?,
        Action::CompareExchange => {
            let expected = b.eq(old, values[0]);
            b.select(expected, values[1], old)
        }
        Action::Load | Action::Store => values[0],
    };
    Ok(b.truncate(new, width))
}

fn combine(b: &mut Builder, operation: Atomic, old: Value, operand: Value) -> Fallible<Value> {
    Ok(match operation {
        Atomic::Exchange => operand,
        Atomic::Add => b.add(old, operand),
        Atomic::Sub => b.sub(old, operand),
        Atomic::And => b.and(old, operand),
        Atomic::Or => b.or(old, operand),
        Atomic::Xor => b.xor(old, operand),
        Atomic::Nand => {
            let both = b.and(old, operand);
            b.not(both)
        }
        Atomic::SMax => integer::extreme(b, G::SMax, old, operand),
        Atomic::SMin => integer::extreme(b, G::SMin, old, operand),
        Atomic::UMax => integer::extreme(b, G::UMax, old, operand),
        Atomic::UMin => integer::extreme(b, G::UMin, old, operand),
        Atomic::IncrementWrap => {
            let below = b.ult(old, operand);
            let next = b.add(old, 1);
            b.select(below, next, 0)
        }
        Atomic::DecrementWrap => {
            let previous = b.sub(old, 1);
            b.pick(S::ULessThan, previous, operand)
        }
        Atomic::SubIfFits => {
            let short = b.ult(old, operand);
            let difference = b.sub(old, operand);
            b.select(short, old, difference)
        }
        Atomic::SubSaturating => integer::saturating(b, S::ISub, false, old, operand),
        Atomic::FAdd => b.fadd(old, operand),
        Atomic::FSub => b.fsub(old, operand),
        Atomic::FMax => float::maths(b, G::NMax, b.ty(old), &[old, operand])?,
        Atomic::FMin => float::maths(b, G::NMin, b.ty(old), &[old, operand])?,
        Atomic::FMaximum | Atomic::FMinimum => {
            let function = if operation == Atomic::FMaximum { G::NMax } else { G::NMin };
            float::strict_extreme(b, function, old, operand)?
        }
    })
}
