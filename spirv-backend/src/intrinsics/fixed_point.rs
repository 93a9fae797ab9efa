//! Products and quotients of numbers with a fixed count of fraction bits, computed at twice their width.

use spirv::{GlslStd450Op as G, Op as S};

use super::How::With;
use super::Pattern::*;
use super::instructions::instruction;
use super::{Call, Row, integer, row};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Op, Type, Value};

pub const TABLE: &[Row] = &[
    row("smul.fix", &[Int, Int, Word], Int, With(scaled)),
    row("umul.fix", &[Int, Int, Word], Int, With(scaled)),
    row("sdiv.fix", &[Int, Int, Word], Int, With(scaled)),
    row("udiv.fix", &[Int, Int, Word], Int, With(scaled)),
    row("smul.fix.sat", &[Int, Int, Word], Int, With(scaled)),
    row("umul.fix.sat", &[Int, Int, Word], Int, With(scaled)),
    row("sdiv.fix.sat", &[Int, Int, Word], Int, With(scaled)),
    row("udiv.fix.sat", &[Int, Int, Word], Int, With(scaled)),
];

/// LLVM leaves the direction of rounding open.
fn scaled(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let signed = call.name.starts_with("llvm.s");
    let scale = call.constant(b, 2)? as u32;
    if scale > call.ty.bits() {
        return Err(fault!("the scale of `{}` is more than its width", call.name));
    }
    let wide = call.ty.of(Type::int(2 * call.ty.bits()));
    let [x, y] = [call[0], call[1]].map(|operand| integer::extend(b, operand, wide, signed));
    let mut result = if call.name.contains("mul") {
        let product = b.mul(x, y);
        if signed { b.ashr(product, scale) } else { b.lshr(product, scale) }
    } else {
        let dividend = b.shl(x, scale);
        instruction(b, Op::Spirv(if signed { S::SDiv } else { S::UDiv }), wide, &[dividend, y])?
    };
    if call.name.contains(".sat") {
        let (least, greatest) = integer::limits(b, call.ty, signed);
        let [least, greatest] = [least, greatest].map(|limit| integer::extend(b, limit, wide, signed));
        result = integer::extreme(b, if signed { G::SMax } else { G::UMax }, result, least);
        result = integer::extreme(b, if signed { G::SMin } else { G::UMin }, result, greatest);
    }
    Ok(b.zext(result, call.ty))
}
