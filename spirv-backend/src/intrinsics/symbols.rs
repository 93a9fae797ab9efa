//! The functions of the symbol dialect, for languages that lack SPIR-V's types. docs/symbols.md describes them.

use super::How::{Identity, With};
use super::Pattern::*;
use super::{Call, Intrinsic, Row, look_up, row, signature};
use crate::diagnostic::{Fallible, fault};
use crate::dialect::value_type;
use crate::ir::{Access, Action, Builder, Op, Type, Value};

const TABLE: &[Row] = &[
    // A descriptor's object is the array of its handles.
    row("descriptors", &[Pointer], Pointer, Identity),
    row("contents", &[Word], Pointer, With(|b, c| Ok(b.push(Op::Contents, c.ty, c.arguments)))),
    row("length", &[Word], Word, With(|b, c| Ok(b.push(Op::Length(Type::VOID), c.ty, c.arguments)))),
];

const CALL: &str = "spirv.call ";

pub fn find(name: &str) -> Option<Intrinsic> {
    if name.starts_with(CALL) {
        return Some(Intrinsic { signature: signature(&[Word, Pointer, More], Void), how: With(typed_call) });
    }
    look_up(TABLE, name.strip_prefix("spirv.")?)
}

fn typed_call(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let name = &call.name[CALL.len()..];
    let intrinsic =
        super::find(name, b.cx.platform).filter(|_| !name.starts_with(CALL)).ok_or_else(|| super::unknown(name))?;
    if !call.arguments.len().is_multiple_of(2) {
        return Err(fault!("`spirv.call` takes a type before each operand"));
    }
    let type_at = |b: &mut Builder, index| value_type(b.cx, call.constant(b, index)? as u32);
    let mut arguments = Vec::new();
    for index in (2..call.arguments.len()).step_by(2) {
        match type_at(b, index)? {
            Type::VOID => {}
            ty => arguments.push(operand(b, ty, call[index + 1])?),
        }
    }
    let ty = type_at(b, 0)?;
    let result = intrinsic.evaluate(b, &Call { name, ty, arguments: &arguments, ..*call })?;
    let stored = match ty {
        Type::VOID => return Ok(result),
        _ if ty.is_bool() => b.zext(result, Type::I8),
        _ if b.cx.types.is_cooperative(ty) => b.push(Op::Wrap, Type::I32, &[result]),
        _ => result,
    };
    Ok(b.push(access(b, Action::Store, b.ty(stored)), Type::VOID, &[call[1], stored]))
}

fn access(b: &Builder, action: Action, ty: Type) -> Op {
    Op::Access(Access::new(action, if ty.is_number() { b.cx.types.align(ty.element()) } else { 4 }))
}

fn operand(b: &mut Builder, ty: Type, argument: Value) -> Fallible<Value> {
    let in_memory = match ty {
        _ if ty.is_bool() => ty.of(Type::I8),
        _ if ty.is_number() || ty.is_pointer() => ty,
        _ => Type::I32,
    };
    let is_indirect = b.ty(argument).is_pointer() && !ty.is_pointer();
    let given = if is_indirect { b.push(access(b, Action::Load, in_memory), in_memory, &[argument]) } else { argument };
    match b.ty(given) {
        found if found == ty || found.is_pointer() && ty.is_pointer() => Ok(given),
        found if found.is_int() && ty.is_bool() => Ok(b.ne(given, 0)),
        // C's variadic calls widen what is narrow.
        found if found.is_int() && ty.is_int() && found.lanes == ty.lanes => Ok(b.zext(given, ty)),
        Type::F64 if ty.is_float() && !ty.is_vector() => Ok(b.convert(spirv::Op::FConvert, given, ty)),
        Type::I32 if b.cx.types.is_cooperative(ty) => Ok(b.push(Op::Unwrap, ty, &[given])),
        Type::I32 if b.cx.types.is_handle(ty) => Ok(b.bitcast(given, ty)),
        found => {
            Err(fault!("this operand is `{}`, and its code says `{}`", b.cx.types.show(found), b.cx.types.show(ty)))
        }
    }
}
