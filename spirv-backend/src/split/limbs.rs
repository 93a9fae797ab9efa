//! Integers of several words, least significant first. The last word is zero above the width.

use spirv::{Op as S, OpenclStd100Op};

use super::parts::{Split, select};
use crate::ir::{Builder, Op, Type, Value};

struct Ordering {
    opcode: S,
    signed: bool,
    swaps: bool,
    negates: bool,
}

/// Each ordering as a strict "less": whether it is signed, swaps its operands, and negates its result.
const ORDERINGS: [Ordering; 8] = [
    Ordering { opcode: S::ULessThan, signed: false, swaps: false, negates: false },
    Ordering { opcode: S::UGreaterThan, signed: false, swaps: true, negates: false },
    Ordering { opcode: S::UGreaterThanEqual, signed: false, swaps: false, negates: true },
    Ordering { opcode: S::ULessThanEqual, signed: false, swaps: true, negates: true },
    Ordering { opcode: S::SLessThan, signed: true, swaps: false, negates: false },
    Ordering { opcode: S::SGreaterThan, signed: true, swaps: true, negates: false },
    Ordering { opcode: S::SGreaterThanEqual, signed: true, swaps: false, negates: true },
    Ordering { opcode: S::SLessThanEqual, signed: true, swaps: true, negates: true },
];

/// Division and conversions never come here: they are either native or loops by now.
pub fn operation(b: &mut Builder, opcode: S, ty: Type, xs: &[Split]) -> Option<Vec<Value>> {
    let [Split { parts: x, ty: operand }, Split { parts: y, .. }] = xs else { return None };
    if !operand.is_int() || operand.is_vector() || x.len() != y.len() {
        return None;
    }
    let mut words = match opcode {
        S::BitwiseAnd | S::BitwiseOr | S::BitwiseXor => {
            x.iter().zip(y).map(|(&x, &y)| b.binary(opcode, x, y)).collect()
        }
        S::IAdd | S::ISub => add(b, opcode, x, y),
        S::IMul => multiply(b, x, y),
        S::ShiftLeftLogical | S::ShiftRightLogical | S::ShiftRightArithmetic => shift(b, opcode, x, y[0], ty.bits()),
        _ => return compare(b, opcode, x, y, operand.bits()).map(|holds| vec![holds]),
    };
    let last = words.len() - 1;
    words[last] = b.truncate(words[last], ty.bits() - 32 * last as u32);
    Some(words)
}

/// The number in `count` whole words, with its sign copied upwards.
pub fn with_sign(b: &mut Builder, x: &[Value], width: u32, count: usize) -> Vec<Value> {
    let mut words = x.to_vec();
    let last = x.len() - 1;
    words[last] = b.sign_extend(x[last], width - 32 * last as u32);
    let sign = b.ashr(words[last], 31);
    words.resize(count, sign);
    words
}

pub fn equal(b: &mut Builder, x: &[Value], y: &[Value]) -> Value {
    x.iter().zip(y).fold(b.ones(Type::BOOL), |all, (&x, &y)| {
        let same = b.eq(x, y);
        b.and(same, all)
    })
}

pub fn compare(b: &mut Builder, opcode: S, x: &[Value], y: &[Value], width: u32) -> Option<Value> {
    if matches!(opcode, S::IEqual | S::INotEqual) {
        let same = equal(b, x, y);
        return Some(if opcode == S::IEqual { same } else { b.not(same) });
    }
    let &Ordering { signed, swaps, negates, .. } = ORDERINGS.iter().find(|row| row.opcode == opcode)?;
    let [x, y] = (if swaps { [y, x] } else { [x, y] })
        .map(|words| if signed { with_sign(b, words, width, words.len()) } else { words.to_vec() });
    let less = (1..x.len()).fold(b.ult(x[0], y[0]), |below, at| {
        let here = if signed && at + 1 == x.len() { b.slt(x[at], y[at]) } else { b.ult(x[at], y[at]) };
        let same = b.eq(x[at], y[at]);
        b.select(same, below, here)
    });
    Some(if negates { b.not(less) } else { less })
}

/// One word of a sum or a difference, and its carry or borrow as 0 or 1.
fn step(b: &mut Builder, opcode: S, x: Value, y: Value) -> (Value, Value) {
    let result = b.binary(opcode, x, y);
    let wrapped = match opcode {
        _ if b.number(y) == Some(0) => b.zero(Type::BOOL),
        S::IAdd => b.ult(result, x),
        _ => b.ult(x, y),
    };
    (result, b.zext(wrapped, Type::I32))
}

fn add(b: &mut Builder, opcode: S, x: &[Value], y: &[Value]) -> Vec<Value> {
    let mut carry = b.word(0);
    let word = |(&x, &y): (&Value, &Value)| {
        let (partial, first) = step(b, opcode, x, y);
        let (result, second) = step(b, opcode, partial, carry);
        carry = b.or(first, second);
        result
    };
    x.iter().zip(y).map(word).collect()
}

fn high_product(b: &mut Builder, x: Value, y: Value) -> Value {
    if [x, y].iter().any(|&factor| b.number(factor).is_some_and(|number| number <= 1)) {
        return b.word(0);
    } else if let (Some(x), Some(y)) = (b.number(x), b.number(y)) {
        return b.word(((x * y) >> 32) as u32);
    } else if b.cx.platform.has_opencl_maths() {
        return b.push(Op::OpenCl(OpenclStd100Op::u_mul_hi), Type::I32, &[x, y]);
    }
    let pair = b.cx.types.record(vec![Type::I32; 2]);
    let product = b.spirv(S::UMulExtended, pair, &[x, y]);
    b.extract(product, 1)
}

fn multiply(b: &mut Builder, x: &[Value], y: &[Value]) -> Vec<Value> {
    let mut product = vec![b.word(0); x.len()];
    for (row, &factor) in y.iter().enumerate() {
        let mut carry = b.word(0);
        for (column, &word) in x[..x.len() - row].iter().enumerate() {
            let low = b.mul(word, factor);
            let high = high_product(b, word, factor);
            let (partial, first) = step(b, S::IAdd, low, product[row + column]);
            let (sum, second) = step(b, S::IAdd, partial, carry);
            let carries = b.add(first, second);
            product[row + column] = sum;
            carry = b.add(high, carries);
        }
    }
    product
}

/// Moves whole words by each bit of the amount, and then bits between neighbours.
fn shift(b: &mut Builder, opcode: S, x: &[Value], amount: Value, width: u32) -> Vec<Value> {
    let count = x.len();
    let left = opcode == S::ShiftLeftLogical;
    // Ordered so that bits move towards the first word, with the word that follows them in at the end.
    let mut words = match opcode {
        S::ShiftRightArithmetic => with_sign(b, x, width, count + 1),
        _ if left => x.iter().rev().copied().chain([b.word(0)]).collect(),
        _ => x.iter().copied().chain([b.word(0)]).collect(),
    };
    for distance in (0..).map(|bit| 1 << bit).take_while(|&distance| distance < count) {
        let bit = b.and(amount, 32 * distance as u32);
        let moves = b.ne(bit, 0);
        let moved: Vec<_> = (0..=count).map(|at| words[count.min(at + distance)]).collect();
        words = select(b, moves, &moved, &words);
    }
    let bits = b.and(amount, 31);
    let forwards = if left { S::ShiftLeftLogical } else { S::ShiftRightLogical };
    let word = |pair: &[Value]| {
        let shifted = b.binary(forwards, pair[0], bits);
        let entering = b.shifted_out(forwards, pair[1], bits);
        b.or(shifted, entering)
    };
    let mut shifted: Vec<_> = words.windows(2).map(word).collect();
    if left {
        shifted.reverse();
    }
    shifted
}
