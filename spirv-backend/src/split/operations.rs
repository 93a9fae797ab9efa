//! Hands each operation on split values to the file that knows it.

use super::parts::{Split, parts_of};
use super::{access, composites, handles, native_i64};
use crate::diagnostic::Fallible;
use crate::ir::{Builder, Op, Type, Value};

pub fn operation(b: &mut Builder, op: Op, ty: Type, xs: &[Split]) -> Fallible<Vec<Value>> {
    if native_i64::is_missed_by(b.cx, op, ty, xs) {
        return Ok(native_i64::stand_in(b, op, &parts_of(b.cx, ty)?));
    }
    match op {
        Op::Access(access) => access::access(b, access, ty, xs),
        Op::Copy { .. } | Op::Fill { .. } => access::bulk(b, op, xs),
        Op::Contents
        | Op::Texel
        | Op::Handle(..)
        | Op::Image(..)
        | Op::Length(_)
        | Op::OnVariables(_)
        | Op::Print
        | Op::Panic(_)
        | Op::Wrap
        | Op::Unwrap => handles::operation(b, op, ty, xs),
        Op::Raw(_) if b.cx.types.fields(ty).is_some() => handles::operation(b, op, ty, xs),
        _ => composites::operation(b, op, ty, xs),
    }
}
