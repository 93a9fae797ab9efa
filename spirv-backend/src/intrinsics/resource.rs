//! Handles and buffers.

use spirv::Scope;

use super::How::With;
use super::Pattern::*;
use super::{Call, Row, image, row};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, Atomic, Builder, CounterOperands, HandleSource, Op, Ordering, Type, Value, space};

pub const TABLE: &[Row] = &[
    row("getpointer", &[Handle, AnyInt], Pointer, With(element_pointer)),
    row(
        "handlefrombinding",
        &[Word, Word, Word, Word, More],
        Handle,
        With(|b, c| handle(b, c, HandleSource::Explicit)),
    ),
    row(
        "handlefromimplicitbinding",
        &[Word, Word, Word, Word, More],
        Handle,
        With(|b, c| handle(b, c, HandleSource::Implicit)),
    ),
    row("handlefromheap", &[Word, More], Handle, With(|b, c| create(b, c, HandleSource::Heap, &[c[0]]))),
    row(
        "counterhandlefromimplicitbinding",
        &[Handle, Word, Word],
        Handle,
        With(|b, c| create(b, c, HandleSource::ImplicitCounter, c.arguments)),
    ),
    row("counterhandlefrombinding", &[Handle, Word, Word], Handle, With(explicit_counter)),
    row(
        "counterhandlefromheap",
        &[Handle, More],
        Handle,
        With(|b, c| create(b, c, HandleSource::HeapCounter, &[c[0]])),
    ),
    row("nonuniformindex", &[Word], Word, With(|b, c| Ok(b.push(Op::NonUniform, c.ty, c.arguments)))),
    row("getbasepointer", &[Handle], Pointer, With(|b, c| contents(b, c[0], c.ty).map(|(pointer, _)| pointer))),
    row("updatecounter", &[Handle, ScalarInt], Word, With(update_counter)),
    row("load.rawbuffer", &[Handle, Word, More], Anything, With(|b, c| raw_access(b, c, None))),
    row("store.rawbuffer", &[Handle, Word, Anything, More], Void, With(|b, c| raw_access(b, c, Some(c[2])))),
];

const BUFFER_POINTER: Type = Type::pointer(space::STORAGE_BUFFER);

fn create(b: &mut Builder, call: &Call, source: HandleSource, operands: &[Value]) -> Fallible<Value> {
    if b.cx.platform.is_opencl() {
        return Err(
            fault!("a kernel has no descriptors").help("pass the resource as an argument, or use a `vulkan` triple")
        );
    }
    Ok(b.push(Op::Handle(source, call.ty), call.ty, operands))
}

/// Older dialects have a flag for a non-uniform index, in front of the name or in its place.
fn handle(b: &mut Builder, call: &Call, source: HandleSource) -> Fallible<Value> {
    let rest = &call.arguments[4..];
    let unnamed = b.zero(Type::PTR);
    let flagged = rest.iter().any(|&flag| b.ty(flag) == Type::BOOL && b.number(flag) != Some(0));
    let index = if flagged { b.push(Op::NonUniform, Type::I32, &[call[3]]) } else { call[3] };
    let name = rest.iter().copied().find(|&name| b.ty(name).is_pointer() && !b.ty(name).is_vector());
    create(b, call, source, &[call[0], call[1], call[2], index, name.unwrap_or(unnamed)])
}

/// Up to clang 22 the binding comes before the set.
fn explicit_counter(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let (set, binding) = match b.cx.counter_operands {
        CounterOperands::BindingFirst => (call[2], call[1]),
        CounterOperands::Unknown if call[1] != call[2] => {
            let fault = fault!("nothing tells whether the set or the binding comes first here: clang 23 swapped them");
            return Err(fault.help("keep the `!llvm.ident` that names the compiler, or use clang 23's data layout"));
        }
        _ => (call[1], call[2]),
    };
    create(b, call, HandleSource::ExplicitCounter, &[call[0], set, binding])
}

/// The pointer to a buffer's contents, and their type.
fn contents(b: &mut Builder, handle: Value, pointer: Type) -> Fallible<(Value, Type)> {
    let buffer = b.cx.types.buffer(b.ty(handle)).filter(|_| !b.cx.platform.is_opencl());
    let (contents, ..) = buffer.ok_or_else(|| fault!("`{}` is not a Vulkan buffer", b.cx.types.show(b.ty(handle))))?;
    Ok((b.push(Op::Contents, pointer, &[handle]), contents))
}

fn element_pointer(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if b.cx.types.image(b.ty(call[0])).is_some() {
        return image::texel_pointer(b, call);
    }
    let (base, ty) = contents(b, call[0], call.ty)?;
    if b.ty(call[1]).is_vector() {
        return Err(fault!("a buffer takes one index"));
    }
    let zero = b.word(0);
    let index = b.zext(call[1], Type::I32);
    let Some(fields) = b.cx.types.fields(ty).map(<[_]>::len) else {
        let element = b.cx.types.member(ty, 0).unwrap_or(ty);
        return Ok(b.push(Op::Gep(element), call.ty, &[base, index]));
    };
    if b.number(index).is_none_or(|member| member >= fields as u64) {
        return Err(fault!("this index names no member of `{}`", b.cx.types.show(ty)));
    }
    Ok(b.push(Op::Gep(ty), call.ty, &[base, zero, index]))
}

/// An increment yields the old value and a decrement the new one, as appending and consuming need.
fn update_counter(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let (counter, _) = contents(b, call[0], BUFFER_POINTER)?;
    let step = b.sext(call[1], Type::I32);
    let access = Access::atomic(Action::Update(Atomic::Add), 4, Ordering::Relaxed, Scope::Device);
    let old = b.push(Op::Access(access), Type::I32, &[counter, step]);
    let decrements = b.slt(step, 0);
    let taken = b.select(decrements, step, 0);
    Ok(b.add(old, taken))
}

fn raw_access(b: &mut Builder, call: &Call, stored: Option<Value>) -> Fallible<Value> {
    let (base, _) = contents(b, call[0], BUFFER_POINTER)?;
    let address = b.push(Op::Gep(Type::I8), BUFFER_POINTER, &[base, call[1]]);
    let align = call.arguments.get(2 + usize::from(stored.is_some())).and_then(|&align| b.number(align));
    let access = Access::new(if stored.is_some() { Action::Store } else { Action::Load }, align.unwrap_or(1).max(1));
    Ok(b.push(Op::Access(access), call.ty, &[address].into_iter().chain(stored).collect::<Vec<_>>()))
}
