//! A stage's input or output must keep its type. Where accesses do not fit that, they go to a private copy.

use spirv::StorageClass;

use super::layout::expressible;
use crate::diagnostic::Fallible;
use crate::ir::{Access, Action, BlockId, Builder, Cfg, Op, RootId, RootKind, Transfer, Type};

pub fn shadow(b: &mut Builder, roots: &[RootId]) -> Fallible {
    let order = Cfg::of(b.f).order;
    for &root in roots {
        let base = b.base(root);
        let mut accesses = b.f.insts_in(&order);
        accesses.retain(|&value| matches!(b.f[value].op, Op::Access(_)) && b.f.operands(value)[0] == base);
        if accesses.is_empty() {
            continue;
        }
        b.at = b.cx[root].at;
        let copy = b.cx.add_root(RootKind::Local { repeated: false }, StorageClass::Function, b.cx[root].ty, b.at)?;
        for access in accesses {
            b.f.operands_mut(access)[0] = b.base(copy);
        }
        b.prepend(BlockId::ENTRY, |b| transfer(b, root, root, copy));
        for &block in &order {
            if b.cx[root].class == StorageClass::Output && b.f[block].exit.transfer == Transfer::Return {
                b.block = block;
                transfer(b, root, copy, root);
            }
        }
    }
    Ok(())
}

fn transfer(b: &mut Builder, declared: RootId, from: RootId, to: RootId) {
    let Some(data) = expressible(b.cx, &b.cx[declared]) else { return };
    data.each_leaf(0, &(0..data.size().into()), &mut |offset, scalar, lanes| {
        let ty = if scalar.ty().is_int() { b.cx.register(8 * scalar.size()).unwrap_or(Type::I32) } else { scalar.ty() };
        let (access, offset) = (Access::new(Action::Load, 1).part(0, scalar.size()), b.word(offset as u32));
        let (from, to) = (b.base(from), b.base(to));
        let value = b.push(Op::Access(access), ty.times(lanes), &[from, offset]);
        b.push(Op::Access(access.with(Action::Store)), Type::VOID, &[to, offset, value]);
    });
}
