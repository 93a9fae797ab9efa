//! A kernel's accesses. Its pointers are byte pointers, so each access casts its own and nothing is deduced.

use spirv::{MemoryAccess, Op as S, StorageClass};

use super::atomics::Cell;

use crate::diagnostic::{Fallible, fault};
use crate::ir::{AccessOperands, Action, Builder, Op, Rewrite, Type, space};

pub fn lower(b: &mut Builder) -> Fallible {
    b.rewrite(&mut |b, value| {
        let Some(AccessOperands { access, ty, .. }) = b.as_access(value) else { return Ok(Rewrite::Keep) };
        let operands = b.f.operands(value).to_vec();
        let class = space::storage_class(b.ty(operands[0]).address_space()).unwrap_or(StorageClass::Generic);
        if access.writes() && class == StorageClass::UniformConstant {
            return Err(fault!("this writes to constant memory"));
        } else if access.ordering.is_some() && access.bytes < 4 {
            return Err(fault!("OpenCL's atomic operations take 32 or 64 bits"));
        }
        let is_atomic = access.ordering.is_some() && class != StorageClass::UniformConstant;
        let pointee = if is_atomic { Type::int(8 * u32::from(access.bytes)) } else { ty };
        let address = b.push(Op::Advance, b.ty(operands[0]), &operands[..2]);
        let typed = b.cx.typed_pointer(class, pointee);
        let pointer = if pointee == Type::I8 { address } else { b.bitcast(address, typed) };
        let volatility = if access.volatile { MemoryAccess::VOLATILE } else { MemoryAccess::NONE };
        let flags = b.literal((MemoryAccess::ALIGNED | volatility).bits());
        let align = b.literal(access.align());
        Ok(Rewrite::Replace(match access.action {
            _ if is_atomic => Cell { pointer, ty: pointee, class }.perform(b, access, ty, &operands[2..])?,
            Action::Store => b.spirv(S::Store, Type::VOID, &[pointer, operands[2], flags, align]),
            _ => b.push(
                if access.volatile { Op::Raw(S::Load) } else { Op::Spirv(S::Load) },
                ty,
                &[pointer, flags, align],
            ),
        }))
    })
}
