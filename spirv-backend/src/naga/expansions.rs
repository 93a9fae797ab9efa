//! Afterwards a shader for wgpu has no instruction or constant that naga lacks and that others can stand for.

use rustc_hash::FxHashMap;
use spirv::{GlslStd450Op as G, MemorySemantics, Op as S};

use super::misreadings::cancelled_operand;
use super::subgroups;
use crate::diagnostic::Fallible;
use crate::intrinsics;
use crate::ir::{Bits, BlockId, Builder, Cfg, Constant, Effect, Family, Op, Rewrite, Transfer, Type, Value};

const WORD_PAIR: Type = Type::I32.with_lanes(2);

/// Each comparison that a NaN passes, with the one that it fails. Naga takes them for the same.
const UNORDERED: [(S, S); 6] = [
    (S::FUnordEqual, S::FOrdEqual),
    (S::FUnordNotEqual, S::FOrdNotEqual),
    (S::FUnordLessThan, S::FOrdLessThan),
    (S::FUnordLessThanEqual, S::FOrdLessThanEqual),
    (S::FUnordGreaterThan, S::FOrdGreaterThan),
    (S::FUnordGreaterThanEqual, S::FOrdGreaterThanEqual),
];

pub fn expand(b: &mut Builder) -> Fallible {
    b.rewrite(&mut |b, value| {
        let inst = b.f[value];
        let operands = b.f.operands(value).to_vec();
        let expansion = match inst.op {
            op if op.family().is_subgroup() || matches!(op, Op::BuiltIn(_)) => {
                subgroups::expand(b, op, inst.ty, &operands)
            }
            Op::Glsl(function) => function_of_glsl(b, function, inst.ty, &operands),
            op => op.opcode().and_then(|opcode| instruction(b, opcode, inst.ty, &operands)),
        };
        Ok(expansion.map_or(Rewrite::Keep, Rewrite::Replace))
    })?;
    for block in Cfg::of(b.f).order {
        narrow_switch(b, block);
    }
    Ok(())
}

/// A half is widened, since no integer is as narrow once splitting is over.
fn is_nan(b: &mut Builder, x: Value) -> Value {
    let wide = if b.ty(x).bits() == 16 { b.convert(S::FConvert, x, Type::F32) } else { x };
    intrinsics::is_nan(b, wide)
}

fn instruction(b: &mut Builder, opcode: S, ty: Type, operands: &[Value]) -> Option<Value> {
    let unordered = UNORDERED.iter().find(|&&(unordered, _)| unordered == opcode);
    Some(match (opcode, operands) {
        (_, &[x, y]) if Family::of(opcode) == Family::FloatComparison && b.fast_math.is_strict => {
            let holds = b.spirv(unordered.map_or(opcode, |&(_, ordered)| ordered), ty, &[x, y]);
            let either_is_nan = [x, y].map(|operand| is_nan(b, operand));
            either_is_nan.into_iter().fold(holds, |holds, is_nan| {
                let outcome = b.int(ty, unordered.is_some().into());
                b.select(is_nan, outcome, holds)
            })
        }
        (S::IsNan, &[x]) => is_nan(b, x),
        (S::UMulExtended, &[x, y]) if b.ty(x).bits() == 32 => {
            let halves = [b.mul(x, y), high_product(b, x, y)];
            b.construct(ty, &halves)
        }
        // Naga cannot write these casts for Direct3D.
        (S::Bitcast, &[pair]) if ty == Type::I64 && b.ty(pair) == WORD_PAIR => {
            let [low, high] = [0, 1].map(|lane| b.extract(pair, lane));
            let [low, high] = [low, high].map(|word| b.zext(word, Type::I64));
            let distance = b.word(32);
            let raised = b.spirv(S::ShiftLeftLogical, ty, &[high, distance]);
            b.or(low, raised)
        }
        (S::Bitcast, &[whole]) if ty == WORD_PAIR && b.ty(whole) == Type::I64 => {
            let distance = b.word(32);
            let lowered = b.spirv(S::ShiftRightLogical, Type::I64, &[whole, distance]);
            let words = [whole, lowered].map(|half| b.zext(half, Type::I32));
            b.construct(ty, &words)
        }
        (S::Bitcast, &[x]) if is_long_vector_cast(ty, b.ty(x)) => {
            let lanes = b.lanes(x);
            let (from, to) = if ty.bits() == 64 { (WORD_PAIR, Type::I64) } else { (Type::I64, WORD_PAIR) };
            let mut cast = Vec::new();
            for group in lanes.chunks(from.count() as usize) {
                let group = b.construct(from, group);
                let group = instruction(b, opcode, to, &[group])?;
                cast.extend(b.lanes(group));
            }
            b.construct(ty, &cast)
        }
        // WGSL's `&&` and `||` take no vectors.
        (S::BitwiseAnd | S::LogicalAnd, &[x, y]) if ty.is_bool() && ty.is_vector() => b.select(x, y, x),
        (S::BitwiseOr | S::LogicalOr, &[x, y]) if ty.is_bool() && ty.is_vector() => b.select(x, x, y),
        (S::ShiftLeftLogical | S::ShiftRightLogical | S::ShiftRightArithmetic, &[x, amount]) => {
            // WGSL refuses a constant that is too large, even where the result is not used.
            let amount = if amount.is_constant() {
                b.each_lane(b.ty(amount), &[amount], &mut |b, lane| b.and(lane[0], ty.bits() - 1))
            } else {
                amount
            };
            let narrow = b.each_lane(ty.of(Type::I32), &[amount], &mut |b, lane| b.zext(lane[0], Type::I32));
            let amount = if b.ty(amount).bits() == 32 { amount } else { narrow };
            b.spirv(opcode, ty, &[x, amount])
        }
        (S::UDiv | S::UMod | S::SDiv | S::SRem, &[x, divisor]) if divisor.is_constant() => {
            let is_zero = |b: &Builder, lane| b.number(lane) == Some(0) || b.cx.constants.is_undef(lane);
            let divisor = b.each_lane(ty, &[divisor], &mut |b, lane| {
                if is_zero(b, lane[0]) { b.int(ty.element(), 1) } else { lane[0] }
            });
            b.spirv(opcode, ty, &[x, divisor])
        }
        // WGSL has a barrier only for each kind of memory.
        (S::ControlBarrier, &[execution, memory, semantics]) => {
            let semantics =
                b.or(semantics, (MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::ACQUIRE_RELEASE).bits());
            let semantics = b.and(semantics, !(MemorySemantics::ACQUIRE | MemorySemantics::RELEASE).bits());
            b.spirv(opcode, ty, &[execution, memory, semantics])
        }
        _ => return None,
    })
}

/// Between four words and two 64-bit integers.
fn is_long_vector_cast(to: Type, from: Type) -> bool {
    let ends = [Type::I32.with_lanes(4), Type::I64.with_lanes(2)];
    to != from && ends.contains(&to) && ends.contains(&from)
}

/// From the products of the halves of two words.
fn high_product(b: &mut Builder, x: Value, y: Value) -> Value {
    let [x_low, y_low] = [x, y].map(|factor| b.and(factor, 0xffff));
    let [x_high, y_high] = [x, y].map(|factor| b.lshr(factor, 16));
    let [low, first, second, high] =
        [(x_low, y_low), (x_high, y_low), (x_low, y_high), (x_high, y_high)].map(|(x, y)| b.mul(x, y));
    let carried = b.lshr(low, 16);
    let first = b.add(first, carried);
    let overlap = b.and(first, 0xffff);
    let second = b.add(second, overlap);
    [first, second].into_iter().fold(high, |sum, middle| {
        let carried = b.lshr(middle, 16);
        b.add(sum, carried)
    })
}

fn function_of_glsl(b: &mut Builder, function: G, ty: Type, operands: &[Value]) -> Option<Value> {
    Some(match (function, operands) {
        (G::Normalize, &[x]) if !ty.is_vector() => b.push(Op::Glsl(G::FSign), ty, &[x]),
        // WGSL's `min` and `max` may yield either operand where one is a NaN.
        (G::NMin | G::NMax, &[x, y]) if b.fast_math.is_strict => {
            let extreme = b.push(Op::Glsl(function), ty, operands);
            [(x, y), (y, x)].into_iter().fold(extreme, |extreme, (operand, other)| {
                let is_nan = is_nan(b, operand);
                b.select(is_nan, other, extreme)
            })
        }
        // WGSL refuses constant bounds that are the wrong way round.
        (G::NClamp, &[x, low, high]) => {
            let raised =
                function_of_glsl(b, G::NMax, ty, &[x, low]).unwrap_or_else(|| b.push(Op::Glsl(G::NMax), ty, &[x, low]));
            function_of_glsl(b, G::NMin, ty, &[raised, high])
                .unwrap_or_else(|| b.push(Op::Glsl(G::NMin), ty, &[raised, high]))
        }
        _ => return None,
    })
}

/// A selector of 64 bits becomes the number of the case that it equals.
fn narrow_switch(b: &mut Builder, block: BlockId) {
    let mut exit = std::mem::take(&mut b.f[block].exit);
    if let (Transfer::Switch(cases), Some(wide)) =
        (&mut exit.transfer, exit.operand.filter(|&selector| b.ty(selector) == Type::I64))
    {
        b.block = block;
        exit.operand = Some((1..).zip(cases).fold(b.word(0), |selector, (number, case)| {
            let is_it = b.eq(wide, *case);
            *case = b.word(number);
            b.select(is_it, *case, selector)
        }));
    }
    b.f[block].exit = exit;
}

fn is_finite(b: &Builder, constant: Value) -> bool {
    let ty = b.ty(constant);
    match b.cx.constants.get(constant) {
        Some(&Constant::Bits(bits)) if ty.is_float() => crate::float::is_finite(bits, ty.bits()),
        Some(Constant::Aggregate(lanes)) => lanes.iter().all(|&lane| is_finite(b, lane)),
        _ => true,
    }
}

/// Afterwards no driver can see that a sum takes a term from an earlier one.
pub fn hide_cancellations(b: &mut Builder) -> Fallible {
    b.rewrite(&mut |b, sum| {
        if let Some(position) = cancelled_operand(b.cx, b.f, sum) {
            let earlier = b.f.operands(sum)[position];
            let narrow = b.convert(S::FConvert, earlier, Type::F32);
            let number = b.bitcast(narrow, b.ty(earlier).of(Type::I32));
            // The product of two neighbours is even, which no optimiser knows.
            let neighbour = b.add(number, 1);
            let product = b.mul(number, neighbour);
            let parity = b.and(product, 1);
            let always = b.eq(parity, 0);
            b.f.operands_mut(sum)[position] = b.select(always, earlier, 0.0);
        }
        Ok(Rewrite::Keep)
    })
}

/// Afterwards no constant is a NaN or infinite, and no float operation has only constants, which WGSL would evaluate
/// and refuse if the result were. A variable that is never written gives a zero that is not a constant.
pub fn hide_constants(b: &mut Builder) -> Fallible {
    let order = Cfg::of(b.f).order;
    let mut hidden = FxHashMap::default();
    let mut hide = |b: &mut Builder, constant: Value| *hidden.entry(constant).or_insert_with(|| disguised(b, constant));
    let mut prologue = Vec::new();
    for &block in &order {
        let insts = std::mem::take(&mut b.f[block].insts);
        b.block = block;
        for &value in &insts {
            let inst = b.f[value];
            let is_computed = inst.ty.is_float() && !matches!(inst.op.family(), Family::Composite)
                || inst.op.opcode() == Some(S::ConvertFToU);
            let is_evaluated = is_computed
                && inst.op.effect() == Effect::None
                && b.f.operands(value).iter().all(|operand| operand.is_constant());
            for place in 0..b.f.operands(value).len() {
                let operand = b.f.operands(value)[place];
                if !is_finite(b, operand)
                    || is_evaluated && place == 0 && b.ty(operand).is_number() && !b.ty(operand).is_bool()
                {
                    b.f.operands_mut(value)[place] = hide(b, operand);
                }
            }
        }
        let mut exit = std::mem::take(&mut b.f[block].exit);
        exit.map_values(|value| if is_finite(b, value) { value } else { hide(b, value) });
        b.f[block].exit = exit;
        prologue.append(&mut b.f[block].insts);
        for value in insts {
            localise_operand(b, value);
            b.f[block].insts.push(value);
        }
    }
    b.f[BlockId::ENTRY].insts.splice(..0, prologue);
    Ok(())
}

fn disguised(b: &mut Builder, constant: Value) -> Value {
    let ty = b.ty(constant);
    b.each_lane(ty, &[constant], &mut |b, lane| {
        let variable = b.f.add_variable(Type::I32);
        let zero = b.push(Op::Read(variable), Type::I32, &[]);
        let mut bits = Bits::default();
        let words = Bits::of(b, lane[0], ty.bits()).read(b, 0, 32, Type::I32.with_lanes(2));
        for (start, word) in (0..ty.bits()).step_by(32).zip(b.lanes(words)) {
            bits.put(start, (ty.bits() - start).min(32), b.or(zero, word));
        }
        bits.read(b, 0, ty.bits(), ty.element())
    })
}

/// Naga cannot take an atomic's value, or the number of a sample, from a branch that has ended.
fn localise_operand(b: &mut Builder, value: Value) {
    let op = b.f[value].op;
    let place = b.f.operands(value).len().saturating_sub(1);
    if op.family() == Family::Atomic || op.family() == Family::TexelRead {
        let operand = b.f.operands(value)[place];
        if !operand.is_constant() && b.ty(operand).is_number() {
            b.f.operands_mut(value)[place] = b.push(Op::Raw(S::CopyObject), b.ty(operand), &[operand]);
        }
    }
}
