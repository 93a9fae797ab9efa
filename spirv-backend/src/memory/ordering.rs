//! Afterwards each sequentially consistent access both reads and writes.
//!
//! Vulkan has only acquire and release, under which two invocations can each store and then miss the other's store.
//! Operations that do both always see the latest value and synchronise with its writer, which puts them in one order.

use crate::diagnostic::Fallible;
use crate::ir::{Action, Atomic, Builder, Op, Ordering, Rewrite};

pub fn strengthen(b: &mut Builder) -> Fallible {
    if !b.f.has_had(|inst| matches!(inst.op, Op::Access(access) if access.ordering == Some(Ordering::Sequential))) {
        return Ok(());
    }
    b.rewrite(&mut |b, value| {
        let Some(old) = b.as_access(value).filter(|old| old.access.ordering == Some(Ordering::Sequential)) else {
            return Ok(Rewrite::Keep);
        };
        let is_writable = b.root_of(old.pointer.base).is_some_and(|root| !b.cx[root].read_only);
        let (operation, operand) = match (old.access.action, old.value) {
            (Action::Load, _) if is_writable => (Atomic::Or, b.zero(old.ty)),
            (Action::Store, Some(stored)) => (Atomic::Exchange, stored),
            _ => return Ok(Rewrite::Keep),
        };
        let width = 8 * u32::from(old.access.bytes);
        let integer = b.cx.register(width).unwrap_or(old.ty);
        let operands = [old.pointer.base, old.pointer.offset, b.reinterpret(operand, width, integer)];
        let found = b.push(Op::Access(old.access.with(Action::Update(operation))), integer, &operands);
        Ok(if old.value.is_some() { Rewrite::Remove } else { Rewrite::Replace(b.reinterpret(found, width, old.ty)) })
    })
}
