//! The operations that take each operand whole: those on resources, variables and other objects.

use super::parts::{Split, is_legal, parts_of, unpack};
use super::pointers;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Op, RootKind, Type, Value};

pub fn operation(b: &mut Builder, op: Op, ty: Type, xs: &[Split]) -> Fallible<Vec<Value>> {
    // Of a shader's pointer, this is the base.
    let mut operands: Vec<_> = xs.iter().filter_map(|x| x.parts.last().copied()).collect();
    if let Some(wide) = xs.iter().find(|x| x.parts.len() != 1 && !x.ty.is_pointer()) {
        return Err(fault!("SPIR-V cannot do this with `{}`", b.cx.types.show(wide.ty)));
    }
    match op {
        Op::Contents => return Ok(vec![b.word(0), operands[0]]),
        Op::Texel if ty.is_pointer() => return Ok(vec![b.word(0), b.push(op, Type::I32, &operands)]),
        Op::OnVariables(_) => {
            let pointer = xs.iter().find(|x| x.ty.is_pointer());
            operands.extend(pointer.map(|pointer| pointers::address(b, pointer).offset));
        }
        Op::Print => operands.insert(1, pointers::address(b, &xs[0]).offset),
        Op::Panic(_) => operands = xs.iter().flat_map(|x| constant_text(b, x)).collect(),
        _ => {}
    }
    let parts: Vec<_> = parts_of(b.cx, ty)?.iter().map(|part| part.ty).collect();
    match (b.cx.types.fields(ty), &parts[..]) {
        (Some(fields), _) if fields.iter().all(|&field| is_legal(b.cx, field)) => {
            let record = b.cx.types.record(parts);
            let result = b.push(op, record, &operands);
            Ok(unpack(b, result))
        }
        (None, &[only]) if only == ty || b.cx.types.is_handle(ty) => Ok(vec![b.push(op, only, &operands)]),
        _ => Err(fault!("SPIR-V cannot do this with `{}`", b.cx.types.show(ty))),
    }
}

/// A local holds no constant text, and must not stay in memory for the sake of a message.
fn constant_text(b: &mut Builder, pointer: &Split) -> [Value; 2] {
    let pointer = pointers::address(b, pointer);
    let is_local = b.root_of(pointer.base).is_some_and(|root| matches!(b.cx[root].kind, RootKind::Local { .. }));
    if is_local { [b.word(0); 2] } else { pointer.operands() }
}
