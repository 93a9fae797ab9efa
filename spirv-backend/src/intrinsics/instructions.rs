//! LLVM's own instructions, where SPIR-V's nearest opcode is missing or means something else.

use spirv::{GlslStd450Op as G, MemorySemantics, Op as S, Scope};

use super::{bits, float, integer};
use crate::diagnostic::Fallible;
use crate::ir::{Builder, Op, Ordering, Type, Value};

pub fn instruction(b: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Fallible<Value> {
    let shader = !b.cx.platform.is_opencl();
    let wide = |value: Value| b.ty(value).bits() > 64;
    Ok(match (op, operands) {
        (Op::Fence(ordering, scope), _) => fence(b, ordering, scope),
        (Op::Spirv(opcode @ (S::UDiv | S::UMod | S::SDiv | S::SRem)), &[x, _]) if wide(x) => {
            b.each_lane(ty, operands, &mut |b, lanes| wide_division(b, opcode, lanes[0], lanes[1]))
        }
        // Vulkan leaves the remainder of a negative number undefined.
        (Op::Spirv(S::SRem), &[x, y]) if shader => {
            let quotient = b.binary(S::SDiv, x, y);
            let product = b.mul(quotient, y);
            b.sub(x, product)
        }
        (Op::Spirv(S::FRem), _) if shader && !b.fast_math.approximates && ty.is_float() => {
            b.each_lane(ty, operands, &mut |b, lanes| exact_remainder(b, lanes[0], lanes[1]))
        }
        (Op::Spirv(opcode @ (S::Ordered | S::Unordered)), &[x, y]) => {
            let [x, y] = [x, y].map(|operand| b.spirv(S::IsNan, ty, &[operand]));
            let either = b.or(x, y);
            if opcode == S::Ordered { b.not(either) } else { either }
        }
        (Op::Spirv(opcode @ (S::ConvertUToF | S::ConvertSToF)), &[x]) if wide(x) && ty.is_float() => {
            float_from_wide(b, x, opcode == S::ConvertSToF, ty)
        }
        (Op::Spirv(S::ConvertFToU | S::ConvertFToS), &[x]) if ty.bits() > 64 && b.ty(x).is_float() => {
            wide_from_float(b, x, ty)?
        }
        _ => b.push(op, ty, operands),
    })
}

pub fn fence(b: &mut Builder, ordering: Ordering, scope: Scope) -> Value {
    let kernel = b.cx.platform.is_opencl();
    let global = if kernel { MemorySemantics::CROSS_WORKGROUP_MEMORY } else { MemorySemantics::UNIFORM_MEMORY };
    let semantics =
        ordering.semantics(None, global | MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::IMAGE_MEMORY, kernel);
    if semantics.is_empty() || scope == Scope::Invocation {
        return b.undef(Type::VOID);
    }
    let operands = [b.word(b.cx.platform.memory_scope(scope) as u32), b.word(semantics.bits())];
    b.spirv(S::MemoryBarrier, Type::VOID, &operands)
}

fn negate_if(b: &mut Builder, condition: Value, x: Value) -> Value {
    let negated = b.negate(x);
    b.select(condition, negated, x)
}

/// Long division, one bit of the quotient on each trip.
fn wide_division(b: &mut Builder, opcode: S, x: Value, y: Value) -> Value {
    let (ty, signed) = (b.ty(x), matches!(opcode, S::SDiv | S::SRem));
    let [dividend, divisor] = [x, y].map(|operand| if signed { integer::abs(b, operand) } else { operand });
    let start = [b.word(ty.bits()), dividend, b.zero(ty)];
    let last = b.repeat(&start, &mut |b, state| b.ne(state[0], 0), &mut |b, state| {
        let (quotient, remainder) = (state[1], state[2]);
        let (carried, incoming, doubled) = (b.slt(remainder, 0), b.lshr(quotient, ty.bits() - 1), b.shl(remainder, 1));
        let remainder = b.or(doubled, incoming);
        let large = b.compare(S::UGreaterThanEqual, remainder, divisor);
        let fits = b.or(carried, large);
        let (shifted, bit, reduced) = (b.shl(quotient, 1), b.zext(fits, ty), b.sub(remainder, divisor));
        vec![b.sub(state[0], 1), b.or(shifted, bit), b.select(fits, reduced, remainder)]
    });
    let (magnitude, sign) = if matches!(opcode, S::UDiv | S::SDiv) { (last[1], b.xor(x, y)) } else { (last[2], x) };
    let negative = if signed { b.slt(sign, 0) } else { b.zero(Type::BOOL) };
    negate_if(b, negative, magnitude)
}

/// Long division, in which every step is exact. Vulkan's own remainder is only as precise as a quotient.
fn exact_remainder(b: &mut Builder, x: Value, y: Value) -> Value {
    b.fast_math.fuses = false;
    let ty = b.ty(x);
    let [dividend, divisor] = [x, y].map(|operand| b.push(Op::Glsl(G::FAbs), ty, &[operand]));
    // A subnormal divisor may be flushed to zero, and so would never grow.
    let least_normal = b.int(ty, 1 << crate::float::fraction_bits(ty.bits()));
    let (finite, large) = (b.flt(dividend, f64::INFINITY), b.compare(S::FOrdGreaterThanEqual, divisor, least_normal));
    let ordinary = b.and(finite, large);
    let [dividend, divisor] =
        [(dividend, 0.0), (divisor, 1.0)].map(|(own, harmless)| b.select(ordinary, own, harmless));
    let can_double = &mut |b: &mut Builder, state: &[Value]| {
        let room = b.fsub(dividend, state[0]);
        b.compare(S::FOrdLessThanEqual, state[0], room)
    };
    let scaled = b.repeat(&[divisor], can_double, &mut |b, state| vec![b.fadd(state[0], state[0])]);
    let unfinished = &mut |b: &mut Builder, state: &[Value]| b.compare(S::FOrdGreaterThanEqual, state[0], divisor);
    let last = b.repeat(&[dividend, scaled[0]], unfinished, &mut |b, state| {
        let (short, reduced) = (b.flt(state[0], state[1]), b.fsub(state[0], state[1]));
        vec![b.select(short, state[0], reduced), b.fmul(state[1], 0.5)]
    });
    let (exact, native) = (float::copy_sign(b, last[0], x), b.binary(S::FRem, x, y));
    let nonzero = b.compare(S::FOrdNotEqual, y, 0.0);
    let is_defined = b.and(finite, nonzero);
    let otherwise = b.select(is_defined, native, f64::NAN);
    b.select(ordinary, exact, otherwise)
}

/// Converts the top 64 bits, with any lower ones folded into the last so that they still decide the rounding.
fn float_from_wide(b: &mut Builder, x: Value, signed: bool, ty: Type) -> Value {
    let magnitude = if signed { integer::abs(b, x) } else { x };
    let highest = bits::highest_bit(b, magnitude);
    let excess = b.sub(highest, 63);
    let excess = b.pick(S::SGreaterThan, excess, 0);
    let shift = b.zext(excess, b.ty(x));
    let top = b.lshr(magnitude, shift);
    let restored = b.shl(top, shift);
    let inexact = b.ne(restored, magnitude);
    let (top, sticky) = (b.zext(top, Type::I64), b.zext(inexact, Type::I64));
    let top = b.or(top, sticky);
    let rounded = b.convert(S::ConvertUToF, top, ty);
    let scaled = float::scale(b, rounded, excess);
    let negative = if signed { b.slt(x, 0) } else { b.zero(Type::BOOL) };
    let negated = b.spirv(S::FNegate, ty, &[scaled]);
    b.select(negative, negated, scaled)
}

/// Shifts the significand into place.
fn wide_from_float(b: &mut Builder, x: Value, ty: Type) -> Fallible<Value> {
    let (whole, width) = (float::maths(b, G::Trunc, b.ty(x), &[x])?, b.ty(x).bits());
    let fraction_bits = crate::float::fraction_bits(width);
    let (magnitude, exponent) = (float::magnitude_bits(b, whole), float::biased_exponent(b, whole));
    let (magnitude, exponent) = (b.zext(magnitude, ty), b.zext(exponent, ty));
    let hidden = b.int(ty, 1 << fraction_bits);
    let fraction_mask = b.sub(hidden, 1);
    let fraction = b.and(magnitude, fraction_mask);
    let significand = b.or(fraction, hidden);
    let left = b.sub(exponent, crate::float::max_exponent(width) + fraction_bits);
    let right = b.negate(left);
    let (raised, lowered, small) = (b.shl(significand, left), b.lshr(significand, right), b.slt(left, 0));
    let (shifted, nonzero, negative) = (b.select(small, lowered, raised), b.ne(magnitude, 0), b.flt(x, 0.0));
    let result = b.select(nonzero, shifted, 0);
    Ok(negate_if(b, negative, result))
}
