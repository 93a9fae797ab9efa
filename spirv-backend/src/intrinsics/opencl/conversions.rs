//! Conversions with saturation and rounding, such as `convert_uchar4_sat_rte`.

use spirv::{FPRoundingMode as Mode, GlslStd450Op as G, Op as S};

use crate::diagnostic::{Fallible, fault};
use crate::intrinsics::How::With;
use crate::intrinsics::Pattern::*;
use crate::intrinsics::{Call, Intrinsic, casts, float, integer, signature};
use crate::ir::{Builder, Op, Type, Value};

/// Each suffix with its mode, and with the function that rounds a float to a whole number that way.
const ROUNDINGS: [(&str, Mode, G); 4] = [
    ("_rte", Mode::RTE, G::RoundEven),
    ("_rtz", Mode::RTZ, G::Trunc),
    ("_rtp", Mode::RTP, G::Ceil),
    ("_rtn", Mode::RTN, G::Floor),
];

pub fn rounding(name: &str) -> Option<Mode> {
    ROUNDINGS.iter().find(|row| name.ends_with(row.0)).map(|row| row.1)
}

pub fn find(name: &str) -> Option<Intrinsic> {
    let target =
        name.strip_prefix("convert_")?.trim_start_matches('u').split(|c: char| !c.is_ascii_lowercase()).next()?;
    let how = With(|b, c| convert(b, c, !c.mangled.unsigned, !c.name.starts_with("convert_u")));
    ["char", "short", "int", "long", "half", "float", "double"]
        .contains(&target)
        .then_some(Intrinsic { signature: signature(&[Number], AnyNumber), how })
}

/// `__spirv_ConvertFToU_Ruint_sat` and its kin, whose opcodes give the signs.
pub fn raw_convert(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let has = |part| call.name.contains(part);
    convert(b, call, has("_SConvert") || has("ConvertSTo"), has("_SConvert") || has("ToS"))
}

fn convert(b: &mut Builder, call: &Call, signed_source: bool, signed: bool) -> Fallible<Value> {
    let mut x = call[0];
    let from = b.ty(call[0]);
    let ty = call.ty;
    let saturates = call.name.contains("_sat") || call.name.contains("_Sat");
    let rounding = ROUNDINGS.iter().find(|row| call.name.ends_with(row.0));
    if from.lanes != ty.lanes || from.bits().max(ty.bits()) > 64 {
        return Err(fault!("`{}` cannot turn `{}` into `{}`", call.name, b.cx.types.show(from), b.cx.types.show(ty)));
    } else if ty.is_float() {
        let opcode = if from.is_float() {
            S::FConvert
        } else if signed_source {
            S::ConvertSToF
        } else {
            S::ConvertUToF
        };
        let is_exact = from.is_float() && from.bits() <= ty.bits();
        return match rounding {
            Some(&(_, mode, _)) if mode != Mode::RTE && !is_exact && b.cx.platform.is_opencl() => {
                Ok(b.push(Op::Rounded(opcode, mode), ty, &[x]))
            }
            Some(&(_, mode, _)) if mode != Mode::RTE && !is_exact => {
                Err(fault!("Vulkan cannot round one conversion in a mode of its own"))
            }
            _ => Ok(b.spirv(opcode, ty, &[x])),
        };
    } else if from.is_float() {
        x = rounding.map_or(Ok(x), |row| float::unary(b, row.2, x))?;
        return if saturates {
            casts::saturating_to_integer(b, x, ty, signed)
        } else {
            casts::to_integer(b, x, ty, signed)
        };
    } else if saturates {
        x = clamp_to(b, x, signed_source, ty, signed);
    }
    Ok(integer::extend(b, x, ty, signed_source))
}

/// Clamps an integer, in its own type, to the range of another.
fn clamp_to(b: &mut Builder, mut x: Value, signed_source: bool, ty: Type, signed: bool) -> Value {
    let from = b.ty(x);
    let (least, greatest) = integer::limits(b, ty, signed);
    if signed_source && (!signed || ty.bits() < from.bits()) {
        let least = b.sext(least, from);
        x = b.pick(S::SGreaterThan, x, least);
    }
    if ty.bits() - u32::from(signed) < from.bits() - u32::from(signed_source) {
        let greatest = b.zext(greatest, from);
        x = b.pick(if signed_source { S::SLessThan } else { S::ULessThan }, x, greatest);
    }
    x
}
