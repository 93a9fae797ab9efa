//! Turns the initialiser of each global that the code refers to into its scalars.

use spirv::Op as S;

use super::access;
use super::constants::Constants;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Constant, Context, Function, Op, Piece, RootKind, Value};

pub fn read_all(cx: &mut Context, constants: &mut Constants) -> Fallible {
    let mut scratch = Function::default();
    let b = &mut Builder::new(cx, &mut scratch);
    while let Some((root, value)) = constants.uninitialised.pop() {
        if !b.cx.constants.is_undef(value) {
            let mut pieces = Vec::new();
            add_pieces(b, constants, value, 0, &mut pieces).map_err(|fault| fault.at(b.cx[root].at))?;
            pieces.sort_by_key(|piece| piece.offset);
            b.cx[root].initial = Some(pieces);
        }
    }
    Ok(())
}

fn add_pieces(
    b: &mut Builder,
    constants: &mut Constants,
    value: Value,
    offset: u32,
    pieces: &mut Vec<Piece>,
) -> Fallible {
    let ty = b.ty(value);
    match b.cx.constants.get(value).cloned() {
        Some(Constant::Bits(0) | Constant::Undef) => {}
        Some(Constant::Aggregate(members)) if !ty.is_vector() => {
            for (index, member) in (0..).zip(members) {
                add_pieces(b, constants, member, offset + b.cx.types.offset(ty, index) as u32, pieces)?;
            }
        }
        Some(Constant::Bytes(bytes)) => {
            for (offset, byte) in (offset..).zip(bytes).filter(|&(_, byte)| byte != 0) {
                pieces.push(Piece { offset, bytes: 1, value: b.word(byte.into()) });
            }
        }
        _ => {
            let parts = constants.parts(b, value)?;
            for leaf in &access::leaves(b, ty)? {
                for (piece, value) in leaf.pieces.iter().zip(leaf.to_pieces(b, &parts)) {
                    for (lane, value) in (0..).zip(b.lanes(value)) {
                        let offset = offset + (piece.start + lane * piece.width) / 8;
                        pieces.push(Piece { offset, bytes: piece.width / 8, value: as_constant(b, value)? });
                    }
                }
            }
        }
    }
    Ok(())
}

/// What folding left of an initialiser. Only addresses can be worked out later.
fn as_constant(b: &mut Builder, value: Value) -> Fallible<Value> {
    let is_local =
        b.cx.constants.root_within(value).is_some_and(|root| matches!(b.cx[root].kind, RootKind::Local { .. }));
    let op = match b.f.op(value) {
        None if !is_local => return Ok(value),
        Some(op @ (Op::Advance | Op::Spirv(S::PtrCastToGeneric | S::GenericCastToPtr | S::ConvertUToPtr))) => op,
        Some(op @ Op::Spirv(S::ConvertPtrToU | S::IAdd | S::ISub | S::UConvert))
            if b.cx.platform.has_physical_pointers() =>
        {
            op
        }
        _ => return Err(fault!("SPIR-V cannot compute this initialiser").help("store the value when the code starts")),
    };
    let operands = b.f.operands(value).to_vec().into_iter().map(|x| as_constant(b, x)).collect::<Fallible<_>>()?;
    Ok(b.cx.constants.intern(b.ty(value), Constant::Expression(op, operands)))
}
