//! LLVM's own instructions, where SPIR-V's nearest opcode is missing or means something else.

use spirv::{GlslStd450Op as G, MemorySemantics, Op as S, Scope};

use super::{casts, float, integer};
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
        (Op::Spirv(opcode @ (S::Ordered | S::Unordered)), &[x, y]) if b.ty(x).is_float() => {
            let either = float::are_unordered(b, x, y);
            if opcode == S::Ordered { b.not(either) } else { either }
        }
        (Op::Spirv(opcode @ (S::ConvertUToF | S::ConvertSToF)), &[x]) if wide(x) && ty.is_float() => {
            casts::float_from_wide(b, x, opcode == S::ConvertSToF, ty)
        }
        (Op::Spirv(opcode @ (S::ConvertFToU | S::ConvertFToS)), &[x]) if b.ty(x).is_float() => {
            casts::to_integer(b, x, ty, opcode == S::ConvertFToS)?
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

/// Long division, one bit of the quotient on each trip.
fn wide_division(b: &mut Builder, opcode: S, x: Value, y: Value) -> Value {
    let ty = b.ty(x);
    let signed = matches!(opcode, S::SDiv | S::SRem);
    let [dividend, divisor] = [x, y].map(|operand| if signed { integer::abs(b, operand) } else { operand });
    let start = [b.word(ty.bits()), dividend, b.zero(ty)];
    let last = b.repeat(&start, &mut |b, state| b.ne(state[0], 0), &mut |b, state| {
        let quotient = state[1];
        let remainder = state[2];
        let carried = b.slt(remainder, 0);
        let incoming = b.lshr(quotient, ty.bits() - 1);
        let doubled = b.shl(remainder, 1);
        let remainder = b.or(doubled, incoming);
        let large = b.compare(S::UGreaterThanEqual, remainder, divisor);
        let fits = b.or(carried, large);
        let shifted = b.shl(quotient, 1);
        let bit = b.zext(fits, ty);
        let reduced = b.sub(remainder, divisor);
        vec![b.sub(state[0], 1), b.or(shifted, bit), b.select(fits, reduced, remainder)]
    });
    let (magnitude, sign) = if matches!(opcode, S::UDiv | S::SDiv) { (last[1], b.xor(x, y)) } else { (last[2], x) };
    let negative = if signed { b.slt(sign, 0) } else { b.zero(Type::BOOL) };
    integer::negate_if(b, negative, magnitude)
}

/// Long division, in which every step is exact. Vulkan's own remainder is only as precise as a quotient.
fn exact_remainder(b: &mut Builder, x: Value, y: Value) -> Value {
    b.fast_math = b.fast_math.exact();
    let ty = b.ty(x);
    let [dividend, divisor] = [x, y].map(|operand| b.push(Op::Glsl(G::FAbs), ty, &[operand]));
    // A subnormal divisor may be flushed to zero, and so would never grow.
    let least_normal = b.int(ty, 1 << crate::float::fraction_bits(ty.bits()));
    let finite = b.flt(dividend, f64::INFINITY);
    let large = b.compare(S::FOrdGreaterThanEqual, divisor, least_normal);
    let ordinary = b.and(finite, large);
    let [dividend, divisor] =
        [(dividend, 0.0), (divisor, 1.0)].map(|(operand, harmless)| b.select(ordinary, operand, harmless));
    let can_double = &mut |b: &mut Builder, state: &[Value]| {
        let room = b.fsub(dividend, state[0]);
        b.compare(S::FOrdLessThanEqual, state[0], room)
    };
    let scaled = b.repeat(&[divisor], can_double, &mut |b, state| vec![b.fadd(state[0], state[0])]);
    let unfinished = &mut |b: &mut Builder, state: &[Value]| b.compare(S::FOrdGreaterThanEqual, state[0], divisor);
    let last = b.repeat(&[dividend, scaled[0]], unfinished, &mut |b, state| {
        let short = b.flt(state[0], state[1]);
        let reduced = b.fsub(state[0], state[1]);
        vec![b.select(short, state[0], reduced), b.fmul(state[1], 0.5)]
    });
    let exact = float::copy_sign(b, last[0], x);
    let native = b.binary(S::FRem, x, y);
    let nonzero = b.compare(S::FOrdNotEqual, y, 0.0);
    let is_defined = b.and(finite, nonzero);
    let otherwise = b.select(is_defined, native, f64::NAN);
    b.select(ordinary, exact, otherwise)
}
