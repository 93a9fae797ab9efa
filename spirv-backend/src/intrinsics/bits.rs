//! Bit counts, reversals and funnel shifts. Vulkan has them for 32 bits only, so they work a word at a time.

use spirv::{GlslStd450Op as G, Op as S, OpenclStd100Op as Cl};

use super::How::With;
use super::Pattern::*;
use super::{Call, Row, row};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Op, Type, Value};

pub const TABLE: &[Row] = &[
    row("ctpop", &[Int], Int, With(population)),
    row("ctlz", &[Int, Bool], Int, With(leading_zeros)),
    row("cttz", &[Int, Bool], Int, With(trailing_zeros)),
    row("bitreverse", &[Int], Int, With(|b, c| Ok(reverse(b, c[0], 1)))),
    row("bswap", &[Int], Int, With(byte_swap)),
    row("fshl", &[Int, Int, Int], Int, With(|b, c| Ok(funnel(b, c, true)))),
    row("fshr", &[Int, Int, Int], Int, With(|b, c| Ok(funnel(b, c, false)))),
];

/// Each lane's words, least significant first.
fn words(b: &mut Builder, x: Value) -> Vec<Value> {
    let count = b.ty(x).bits().div_ceil(32);
    let word = |index: u32| {
        let shifted = b.lshr(x, 32 * index);
        b.zext(shifted, Type::I32)
    };
    (0..count).map(word).collect()
}

fn population(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let mut total = b.zero(call.ty.of(Type::I32));
    for word in words(b, call[0]) {
        let count = b.spirv(S::BitCount, b.ty(word), &[word]);
        total = b.add(total, count);
    }
    Ok(b.zext(total, call.ty))
}

/// The position of the highest or lowest set bit as an `i32`, or -1 if there is none.
fn find_bit(b: &mut Builder, x: Value, highest: bool) -> Value {
    let ty = b.ty(x).of(Type::I32);
    let mut words: Vec<_> = (0..).step_by(32).zip(words(b, x)).collect();
    if !highest {
        words.reverse();
    }
    let none = b.ones(ty);
    let alone = words.len() == 1;
    words.into_iter().fold(none, |found, (start, word): (u32, _)| {
        let position = if b.cx.platform.has_opencl_maths() {
            let zeros = b.push(Op::OpenCl(if highest { Cl::clz } else { Cl::ctz }), ty, &[word]);
            b.xor(zeros, if highest { 31 } else { 0 })
        } else {
            b.push(Op::Glsl(if highest { G::FindUMsb } else { G::FindILsb }), ty, &[word])
        };
        if alone && !b.cx.platform.has_opencl_maths() {
            return position;
        }
        let present = b.ne(word, 0);
        let position = b.add(position, start);
        b.select(present, position, found)
    })
}

pub fn highest_bit(b: &mut Builder, x: Value) -> Value {
    find_bit(b, x, true)
}

pub fn lowest_bit(b: &mut Builder, x: Value) -> Value {
    find_bit(b, x, false)
}

fn leading_zeros(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let top = b.int(call.ty.of(Type::I32), (call.ty.bits() - 1).into());
    let highest = highest_bit(b, call[0]);
    let count = b.sub(top, highest);
    Ok(b.zext(count, call.ty))
}

fn trailing_zeros(b: &mut Builder, call: &Call) -> Fallible<Value> {
    let lowest = lowest_bit(b, call[0]);
    let count = b.pick(S::ULessThan, lowest, call.ty.bits());
    Ok(b.zext(count, call.ty))
}

fn byte_swap(b: &mut Builder, call: &Call) -> Fallible<Value> {
    if !call.ty.bits().is_multiple_of(16) {
        return Err(fault!("`llvm.bswap` takes an even number of bytes"));
    }
    Ok(reverse(b, call[0], 8))
}

/// Reverses the order of the groups of `unit` bits.
pub fn reverse(b: &mut Builder, x: Value, unit: u32) -> Value {
    let ty = b.ty(x);
    let words = words(b, x);
    let padded = ty.of(Type::int(32 * words.len() as u32));
    let mut result = b.zero(padded);
    for (position, word) in (0u32..).step_by(32).zip(words.into_iter().rev()) {
        let reversed = reverse_word(b, word, unit);
        let widened = b.zext(reversed, padded);
        let placed = b.shl(widened, position);
        result = b.or(result, placed);
    }
    let aligned = b.lshr(result, padded.bits() - ty.bits());
    b.zext(aligned, ty)
}

fn reverse_word(b: &mut Builder, word: Value, unit: u32) -> Value {
    if unit == 1 && !b.cx.platform.has_opencl_maths() {
        return b.spirv(S::BitReverse, b.ty(word), &[word]);
    }
    let swaps = [(16, 0xffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    swaps.into_iter().filter(|&(distance, _)| distance >= unit).fold(word, |word, (distance, low): (u32, u32)| {
        let rising = b.and(word, low);
        let falling = b.lshr(word, distance);
        let risen = b.shl(rising, distance);
        let fallen = b.and(falling, low);
        b.or(risen, fallen)
    })
}

fn funnel(b: &mut Builder, call: &Call, left: bool) -> Value {
    let high = call[0];
    let low = call[1];
    let width = call.ty.bits();
    if width == 1 {
        return if left { high } else { low };
    }
    let amount = if width.is_power_of_two() { b.and(call[2], width - 1) } else { remainder(b, call[2], width) };
    let last = b.int(call.ty, (width - 1).into());
    // The other side moves in two steps, since a shift by the whole width is undefined.
    let rest = b.sub(last, amount);
    let (high, low) = if left { (high, b.lshr(low, 1)) } else { (b.shl(high, 1), low) };
    let high = b.shl(high, if left { amount } else { rest });
    let low = b.lshr(low, if left { rest } else { amount });
    b.or(high, low)
}

/// The remainder by a small constant, from the remainders of the words.
fn remainder(b: &mut Builder, x: Value, divisor: u32) -> Value {
    let mut total = b.zero(b.ty(x).of(Type::I32));
    let mut weight = 1;
    for word in words(b, x) {
        let part = b.binary(S::UMod, word, divisor);
        let weighted = b.mul(part, weight);
        total = b.add(total, weighted);
        weight = ((u64::from(weight) << 32) % u64::from(divisor)) as u32;
    }
    let reduced = b.binary(S::UMod, total, divisor);
    b.zext(reduced, b.ty(x))
}
