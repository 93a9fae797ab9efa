//! Loads, stores and copies. Each access that remains has lanes of 1, 2, 4 or 8 bytes.

use super::parts::{Part, Split, each_leaf, parts_of, repack};
use super::{integers, pointers};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, Builder, Lanes, Op, Type, Value, space};

/// The lanes of HLSL's largest matrix.
const MAX_MATRIX_LANES: u32 = 16;

/// A scalar or vector within a value: its parts, and the pieces of memory that it fills.
pub struct Leaf {
    pub offset: u64,
    pub parts: Vec<Part>,
    pub pieces: Vec<Part>,
    /// Whether it holds a shader's pointers, which lie in memory as their addresses.
    is_pointer: bool,
}

impl Leaf {
    pub fn to_pieces(&self, b: &mut Builder, parts: &[Value]) -> Vec<Value> {
        if self.is_pointer { pointers::to_words(b, parts) } else { repack(b, parts, &self.parts, &self.pieces) }
    }

    fn to_parts(&self, b: &mut Builder, pieces: &[Value]) -> Vec<Value> {
        if self.is_pointer { pointers::from_words(b, pieces) } else { repack(b, pieces, &self.pieces, &self.parts) }
    }
}

pub fn leaves(b: &Builder, ty: Type) -> Fallible<Vec<Leaf>> {
    let mut leaves = Vec::new();
    each_leaf(b.cx, ty, 0, &mut |offset, leaf| {
        let parts = parts_of(b.cx, leaf)?;
        let in_bytes = parts.iter().all(|part| part.start % 8 == 0 && matches!(part.width, 8 | 16 | 32 | 64));
        // The last word of a wide integer may be narrower in a kernel's memory than in its register.
        let stored = |&part: &Part| match b.cx.register(part.width) {
            Some(register) if part.ty.is_int() => Part { ty: part.ty.of(register), ..part },
            _ => part,
        };
        let in_bytes = in_bytes && !(leaf.is_pointer() && b.cx.has_narrow_pointers());
        let mut pieces = if in_bytes { parts.iter().map(stored).collect() } else { Vec::new() };
        let mut start = 0;
        let end = if in_bytes { 0 } else { b.cx.types.store_size(leaf) as u32 * 8 };
        while start < end {
            let width = 1 << (end - start).min(32).ilog2();
            pieces.push(Part { ty: b.cx.register(width).unwrap_or(Type::I32), start, width });
            start += width;
        }
        leaves.push(Leaf {
            offset,
            parts,
            pieces,
            is_pointer: leaf.is_pointer() && !b.cx.platform.has_physical_pointers(),
        });
        Ok(())
    })?;
    Ok(leaves)
}

pub fn access(b: &mut Builder, access: Access, ty: Type, xs: &[Split]) -> Fallible<Vec<Value>> {
    let start = pointers::address(b, &xs[0]);
    let ty = xs.get(1).map_or(ty, |value| value.ty);
    let may_be_matrix = xs[0].ty == Type::pointer(space::UNIFORM) && (2..=MAX_MATRIX_LANES).contains(&ty.count());
    let mut loaded = Vec::new();
    let mut done = 0;
    for leaf in leaves(b, ty)? {
        if access.ordering.is_some() && (leaf.pieces.len() > 1 || leaf.pieces[0].ty.is_vector()) {
            return Err(fault!("SPIR-V has no atomic operations on `{}`", b.cx.types.show(ty)));
        }
        let pieces_of = |x: &Split| leaf.to_pieces(b, &x.parts[done..done + leaf.parts.len()]);
        let stored: Vec<_> = xs[1..].iter().map(pieces_of).collect();
        let mut results = Vec::with_capacity(leaf.pieces.len());
        for (index, piece) in leaf.pieces.iter().enumerate() {
            let offset = leaf.offset + u64::from(piece.start / 8);
            let mut operands = vec![start.base, b.offset_by(start.offset, offset as i64)];
            operands.extend(stored.iter().map(|pieces| pieces[index]));
            let result = if access.action == Action::Store { Type::VOID } else { piece.ty };
            let within =
                may_be_matrix.then(|| Lanes { first: (piece.start / piece.width) as u8, count: ty.count() as u8 });
            let access = Access { within, ..access.part(offset, piece.width / 8) };
            results.push(b.push(Op::Access(access), result, &operands));
        }
        if access.action != Action::Store {
            loaded.extend(leaf.to_parts(b, &results));
        }
        done += leaf.parts.len();
    }
    Ok(loaded)
}

/// A copy or a fill.
pub fn bulk(b: &mut Builder, op: Op, xs: &[Split]) -> Fallible<Vec<Value>> {
    let mut operands = pointers::address(b, &xs[0]).operands().to_vec();
    match op {
        Op::Fill { .. } => operands.extend(integers::resize(b, &xs[1], Type::I32, false)?),
        _ => operands.extend(pointers::address(b, &xs[1]).operands()),
    }
    operands.extend(integers::resize(b, &xs[2], b.cx.offset_type(), false)?);
    b.push(op, Type::VOID, &operands);
    Ok(Vec::new())
}

/// The store of a `blank` that is zero or undefined, as a fill.
pub fn clear(b: &mut Builder, store: Access, pointer: &Split, blank: Value) -> Vec<Value> {
    let pointer = pointers::address(b, pointer);
    let length = b.int(b.cx.offset_type(), b.cx.types.store_size(b.ty(blank)));
    let operands = [pointer.base, pointer.offset, b.word(0), length];
    b.push(Op::Fill { volatile: store.volatile, align_log2: store.align_log2 }, Type::VOID, &operands);
    Vec::new()
}
