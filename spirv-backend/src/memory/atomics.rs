//! Atomic operations on an integer in memory. What SPIR-V has no plain instruction for is a compare-exchange loop.

use spirv::{BuiltIn, MemorySemantics as M, Op as S, Scope, StorageClass};

use crate::diagnostic::Fallible;
use crate::intrinsics::atomic_update;
use crate::ir::{Access, Action, Atomic, Builder, Edge, Exit, Op, Ordering, Type, Value, mask};

const INSTRUCTIONS: [(Action, S); 13] = [
    (Action::Load, S::AtomicLoad),
    (Action::Store, S::AtomicStore),
    (Action::CompareExchange, S::AtomicCompareExchange),
    (Action::Update(Atomic::Exchange), S::AtomicExchange),
    (Action::Update(Atomic::Add), S::AtomicIAdd),
    (Action::Update(Atomic::Sub), S::AtomicISub),
    (Action::Update(Atomic::And), S::AtomicAnd),
    (Action::Update(Atomic::Or), S::AtomicOr),
    (Action::Update(Atomic::Xor), S::AtomicXor),
    (Action::Update(Atomic::SMin), S::AtomicSMin),
    (Action::Update(Atomic::SMax), S::AtomicSMax),
    (Action::Update(Atomic::UMin), S::AtomicUMin),
    (Action::Update(Atomic::UMax), S::AtomicUMax),
];

/// An integer of 32 or 64 bits in memory.
#[derive(Clone, Copy)]
pub struct Cell {
    pub pointer: Value,
    /// What the pointer points to, which in an image may have a sign.
    pub ty: Type,
    pub class: StorageClass,
}

type Update<'a> = &'a dyn Fn(&mut Builder, Value) -> Fallible<Value>;

impl Cell {
    fn integer(self, b: &Builder) -> Type {
        b.cx.types.unsigned(self.ty)
    }

    /// An access to the whole cell, as a `ty`.
    pub fn perform(self, b: &mut Builder, access: Access, ty: Type, values: &[Value]) -> Fallible<Value> {
        let integer = self.integer(b);
        let width = 8 * u32::from(access.bytes);
        // One that fails would only read, and `ordering.rs` says why that is too weak.
        let must_write = access.action == Action::CompareExchange
            && access.ordering == Some(Ordering::Sequential)
            && !b.cx.platform.is_opencl();
        // Naga would take the sign from the memory, which has none.
        let is_signed = matches!(access.action, Action::Update(Atomic::SMin | Atomic::SMax));
        let must_retry = must_write || is_signed && b.cx.platform.is_wgpu();
        let old = match INSTRUCTIONS.iter().find(|row| row.0 == access.action && !must_retry) {
            Some(&(_, opcode)) => {
                let values: Vec<_> = values.iter().map(|&value| b.reinterpret(value, width, integer)).collect();
                self.instruction(b, opcode, access, &values)
            }
            None => self.retry(b, access, &|b, old| {
                let old = b.reinterpret(old, width, ty);
                atomic_update(b, access, old, values).map(|new| b.reinterpret(new, width, integer))
            })?,
        };
        Ok(if access.action == Action::Store { old } else { b.reinterpret(old, width, ty) })
    }

    /// An access to the bytes of a word that start at bit `shift`.
    pub fn perform_on_field(
        self,
        b: &mut Builder,
        access: Access,
        ty: Type,
        values: &[Value],
        shift: Value,
    ) -> Fallible<Value> {
        let width = 8 * u32::from(access.bytes);
        let field = |b: &mut Builder, word| {
            let lowered = b.lshr(word, shift);
            let bits = b.and(lowered, mask(width) as u32);
            b.reinterpret(bits, width, ty)
        };
        let old = match access.action {
            Action::Load => self.instruction(b, S::AtomicLoad, access, &[]),
            _ => self.retry(b, access, &|b, word| {
                let old = field(b, word);
                let new = atomic_update(b, access, old, values)?;
                let [old, new] = [old, new].map(|value| b.reinterpret(value, width, Type::I32));
                let changes = b.xor(old, new);
                let changes = b.shl(changes, shift);
                Ok(b.xor(word, changes))
            })?,
        };
        Ok(field(b, old))
    }

    /// Replaces the cell by a function of it, and yields what it held.
    fn retry(self, b: &mut Builder, access: Access, update: Update) -> Fallible<Value> {
        let peek = Access { ordering: Some(Ordering::Relaxed), ..access.with(Action::Load) };
        let first = self.instruction(b, S::AtomicLoad, peek, &[]);
        let again = b.f.add_block();
        let done = b.f.add_block();
        b.end(Exit::jump(again, vec![first]));
        b.block = again;
        let old = b.f.add_parameter(again, self.integer(b), b.at);
        let new = update(b, old)?;
        let seen = self.instruction(b, S::AtomicCompareExchange, access.with(Action::CompareExchange), &[old, new]);
        let mut replaced = b.eq(seen, old);
        if b.cx.has_helpers {
            let is_helper = b.push(Op::BuiltIn(BuiltIn::HelperInvocation), Type::BOOL, &[]);
            replaced = b.or(replaced, is_helper);
        }
        b.end(Exit::branch(replaced, done, Edge { target: again, arguments: vec![seen] }));
        b.block = done;
        Ok(old)
    }

    fn instruction(self, b: &mut Builder, opcode: S, access: Access, values: &[Value]) -> Value {
        let kernel = b.cx.platform.is_opencl();
        // A wider scope is always right, and these two are the ones that every stage has for such memory.
        let (scope, memory) = match self.class {
            _ if kernel => (access.scope, M::WORKGROUP_MEMORY | M::CROSS_WORKGROUP_MEMORY),
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => {
                (Scope::Workgroup, M::WORKGROUP_MEMORY | M::UNIFORM_MEMORY | M::IMAGE_MEMORY)
            }
            _ => (Scope::Device, M::WORKGROUP_MEMORY | M::UNIFORM_MEMORY | M::IMAGE_MEMORY),
        };
        let semantics =
            |action| access.ordering.unwrap_or(Ordering::Relaxed).semantics(Some(action), memory, kernel).bits();
        let mut operands = vec![self.pointer, b.word(scope as u32), b.word(semantics(access.action))];
        if opcode == S::AtomicCompareExchange {
            operands.push(b.word(semantics(Action::Load)));
        }
        // SPIR-V takes the new value before the expected one.
        operands.extend(values.iter().rev().map(|&value| b.bitcast(value, self.ty)));
        if opcode == S::AtomicStore {
            return b.spirv(opcode, Type::VOID, &operands);
        }
        let old = b.spirv(opcode, self.ty, &operands);
        b.bitcast(old, self.integer(b))
    }
}
