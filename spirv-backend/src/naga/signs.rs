//! Afterwards an operation that minds a sign has signed types. SPIR-V takes the sign from the opcode, but naga takes it
//! from the operands, so it would read an arithmetic shift of our unsigned integers as a logical one.

use spirv::{GlslStd450Op as G, Op as S};

use crate::diagnostic::Fallible;
use crate::ir::{Builder, Constant, Op, Rewrite, Value};
use crate::optimise;

struct Signs {
    operands: &'static [usize],
    result: bool,
}

fn signs(op: Op) -> Option<Signs> {
    let (operands, result): (&[_], _) = match (op, op.opcode()) {
        (Op::Glsl(G::SAbs | G::SSign | G::FindSMsb), _) => (&[0], true),
        (Op::Glsl(G::SMin | G::SMax), _) | (_, Some(S::SDiv | S::SRem | S::SMod)) => (&[0, 1], true),
        (Op::Glsl(G::SClamp), _) => (&[0, 1, 2], true),
        (_, Some(S::ShiftRightArithmetic | S::SConvert | S::SNegate | S::BitFieldSExtract)) => (&[0], true),
        (_, Some(S::GroupNonUniformSMin | S::GroupNonUniformSMax)) => (&[2], true),
        (_, Some(S::ConvertSToF)) => (&[0], false),
        (_, Some(S::ConvertFToS)) => (&[], true),
        _ => return None,
    };
    Some(Signs { operands, result })
}

pub fn spell_out(b: &mut Builder) -> Fallible {
    if !b.f.has_had(|inst| signs(inst.op).is_some()) {
        return Ok(());
    }
    b.rewrite(&mut |b, value| {
        let inst = b.f[value];
        let Some(signs) = signs(inst.op).filter(|_| inst.ty.is_number()) else { return Ok(Rewrite::Keep) };
        let mut operands = b.f.operands(value).to_vec();
        for (_, operand) in operands.iter_mut().enumerate().filter(|(place, _)| signs.operands.contains(place)) {
            *operand = signed(b, *operand);
        }
        let ty = if signs.result && inst.ty.is_int() { b.cx.types.signed(inst.ty) } else { inst.ty };
        let result = b.push(inst.op, ty, &operands);
        Ok(Rewrite::Replace(b.bitcast(result, inst.ty)))
    })?;
    optimise::remove_dead_values(b.f);
    Ok(())
}

fn signed(b: &mut Builder, value: Value) -> Value {
    let ty = b.ty(value);
    if !ty.is_int() || ty.is_bool() {
        return value;
    }
    let with_sign = b.cx.types.signed(ty);
    match b.number(value).filter(|_| ty.bits() >= 32) {
        Some(bits) if ty.is_vector() => {
            let lane = b.int(ty.element(), bits);
            let lanes = vec![signed(b, lane); ty.count() as usize];
            b.cx.constants.intern(with_sign, Constant::Aggregate(lanes))
        }
        Some(bits) => b.cx.constants.intern(with_sign, Constant::Bits(bits)),
        None => b.bitcast(value, with_sign),
    }
}
