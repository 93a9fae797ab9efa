//! Integers that are narrower than their registers, where they lie zero-extended, and casts between any two widths.

use spirv::Op as S;

use super::limbs;
use super::parts::{Part, Split, is_legal, parts_of, repack};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Family, Op, Type, Value};

/// What an operation in a wider register needs.
#[derive(Clone, Copy)]
struct Needs {
    /// How many of its first operands are sign-extended.
    signed: usize,
    /// Whether its result can have bits above the width.
    overflows: bool,
}

fn needs(opcode: S) -> Option<Needs> {
    let (signed, overflows) = match opcode {
        S::IAdd | S::ISub | S::IMul | S::ShiftLeftLogical | S::ConvertFToU | S::ConvertFToS => (0, true),
        S::UDiv | S::UMod | S::ShiftRightLogical | S::ConvertUToF | S::UConvert | S::SConvert => (0, false),
        S::ULessThan | S::ULessThanEqual | S::UGreaterThan | S::UGreaterThanEqual => (0, false),
        S::SLessThan | S::SLessThanEqual | S::SGreaterThan | S::SGreaterThanEqual | S::ConvertSToF => (2, false),
        S::SDiv | S::SRem => (2, true),
        S::ShiftRightArithmetic => (1, true),
        _ => return None,
    };
    Some(Needs { signed, overflows })
}

/// Whether booleans must become numbers for this.
pub fn needs_numbers(opcode: S) -> bool {
    needs(opcode).is_some()
}

/// Whether zeros above the width are all that an operation needs, and all that it leaves there.
fn ignores_width(opcode: S) -> bool {
    Family::of(opcode) == Family::SubgroupExchange
        || matches!(opcode, S::BitwiseAnd | S::BitwiseOr | S::BitwiseXor | S::IEqual | S::INotEqual)
        || matches!(opcode, S::CompositeExtract | S::CompositeInsert | S::VectorShuffle)
}

/// An operation on scalars, or on vectors that stay whole.
pub fn operation(b: &mut Builder, op: Op, ty: Type, xs: &[Split]) -> Fallible<Vec<Value>> {
    if let (Op::Spirv(opcode @ (S::UConvert | S::SConvert)), [x]) = (op, xs) {
        return resize(b, x, ty, opcode == S::SConvert);
    }
    let results = parts_of(b.cx, ty)?;
    let in_registers = results.len() == 1 && xs.iter().all(|x| x.parts.len() == 1);
    let mut operands: Vec<_> = xs.iter().flat_map(|x| x.parts.iter().copied()).collect();
    let awkward = xs.iter().map(|x| x.ty).chain([ty]).find(|&ty| !is_legal(b.cx, ty.element()));
    let refusal = |b: &Builder| {
        let culprit = awkward.or(xs.iter().map(|x| x.ty).find(|&ty| !is_legal(b.cx, ty))).unwrap_or(ty);
        fault!("SPIR-V cannot do this with `{}`", b.cx.types.show(culprit))
    };
    let result = match op {
        Op::Spirv(opcode) if !in_registers => return limbs::operation(b, opcode, ty, xs).ok_or_else(|| refusal(b)),
        Op::Spirv(opcode) if needs_numbers(opcode) => {
            let needs = needs(opcode).unwrap_or(Needs { signed: 0, overflows: true });
            for (index, (operand, x)) in operands.iter_mut().zip(xs).enumerate() {
                *operand = if x.ty.is_bool() { b.zext(*operand, Type::I32) } else { *operand };
                *operand = if index < needs.signed { b.sign_extend(*operand, x.ty.bits()) } else { *operand };
            }
            if ty.is_bool() && !op.compares_integers() {
                let number = b.push(op, ty.of(Type::I32), &operands);
                b.zext(number, ty)
            } else {
                let result = b.push(op, results[0].ty, &operands);
                if needs.overflows { b.truncate(result, ty.bits()) } else { result }
            }
        }
        Op::Spirv(opcode) if ignores_width(opcode) => b.push(op, results[0].ty, &operands),
        _ if in_registers && awkward.is_none() => b.push(op, results[0].ty, &operands),
        _ => return Err(refusal(b)),
    };
    Ok(vec![result])
}

/// Extends or truncates an integer.
pub fn resize(b: &mut Builder, x: &Split, ty: Type, signed: bool) -> Fallible<Vec<Value>> {
    let mut from = parts_of(b.cx, x.ty)?;
    let to = parts_of(b.cx, ty)?;
    let grows = ty.bits() > x.ty.bits();
    // An undefined value may be taken for any number, but not its extension.
    let mut values: Vec<_> =
        x.parts.iter().map(|&part| if grows && !signed && !b.cx.is_rust { b.freeze(part) } else { part }).collect();
    if let (&[only], [part]) = (&values[..], &to[..]) {
        let extended = if signed && grows { b.sign_extend(only, x.ty.bits()) } else { only };
        let moved = if signed && grows { b.sext(extended, part.ty) } else { b.zext(extended, part.ty) };
        return Ok(vec![if signed || !grows { b.truncate(moved, ty.bits()) } else { moved }]);
    } else if signed && grows {
        let words = |bits: u32| (0..bits).step_by(32).map(|start| Part { ty: Type::I32, start, width: 32 });
        values = repack(b, &values, &from, &words(x.ty.bits()).collect::<Vec<_>>());
        from = words(ty.bits()).collect();
        values = limbs::with_sign(b, &values, x.ty.bits(), from.len());
    }
    Ok(repack(b, &values, &from, &to))
}
