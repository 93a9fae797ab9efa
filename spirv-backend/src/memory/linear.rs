//! What is known of an offset: it is `constant + Σ value × stride`, and each term has a step and perhaps a bound.

use spirv::Op as S;

use crate::ir::{Access, BlockId, Builder, Lists, Op, Value};

/// How many merged offsets are examined for a common step.
const MAX_MERGED: usize = 64;
/// How many steps of an offset are told apart. Each access sums them anew.
const MAX_TERMS: usize = 16;

#[derive(Clone, Copy)]
pub struct Term {
    /// `None` stands for what the last division left over.
    pub value: Option<Value>,
    pub stride: i64,
    /// The values that the term can take lie multiples of this apart.
    pub step: i64,
    /// If present, the term lies between zero and this.
    pub most: Option<i64>,
}

#[derive(Clone, Default)]
pub struct Linear {
    pub constant: i64,
    pub terms: Vec<Term>,
    /// The sum of the terms, modulo their steps.
    pub phase: i64,
}

pub fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// Front ends claim a vector's or a `double`'s whole alignment for byte-addressed buffers, which only promise a word's.
pub fn trusted_alignment(access: Access, typed: bool) -> u32 {
    access.align().min(if typed { access.bytes.into() } else { 4 })
}

/// Analyses the offsets of one function.
pub struct Offsets {
    incoming: Lists<Value>,
}

impl Offsets {
    pub fn of(b: &Builder, order: &[BlockId]) -> Self {
        Self { incoming: b.f.incoming(order) }
    }

    /// The offset of an access, which promises to be a multiple of `align`.
    pub fn analyse(&self, b: &Builder, offset: Value, align: u32) -> Linear {
        let mut linear = Linear::default();
        let mut rest = offset;
        for _ in 0..MAX_TERMS {
            let Some(&[inner, index, stride]) = b.defined_by(rest, Op::Offset) else { break };
            linear.add(b, index, b.signed_number(stride).unwrap_or(0));
            rest = inner;
        }
        if rest.is_constant() {
            linear.add(b, rest, 1);
        } else {
            let (step, phase) = self.congruence(b, rest);
            linear.terms.push(Term { value: Some(rest), stride: 1, step, most: None });
            linear.phase = phase;
        }
        // Steps that cancel out may have wrapped on the way.
        linear.constant = (linear.constant as i32).into();
        if linear.step() % i64::from(align) == 0 {
            return linear;
        }
        Linear {
            terms: vec![Term { value: Some(offset), stride: 1, step: align.into(), most: None }],
            ..Linear::default()
        }
    }

    /// A modulus and a remainder that hold on every way to a merged offset.
    fn congruence(&self, b: &Builder, offset: Value) -> (i64, i64) {
        let mut seen = vec![offset];
        let mut next = 0;
        let mut step = 0;
        let mut start = None;
        while let Some(&value) = seen.get(next) {
            next += 1;
            let sources = match b.f.op(value).map(|op| (op, b.f.operands(value))) {
                Some((Op::Offset, operands)) => {
                    let factor = b.signed_number(operands[1]).unwrap_or(1 << b.trailing_zeros(operands[1]));
                    step = gcd(step, factor * b.signed_number(operands[2]).unwrap_or(0));
                    &operands[..1]
                }
                Some((Op::Spirv(S::Select), operands)) => &operands[1..],
                Some((Op::Parameter, _)) if !self.incoming[value.index()].is_empty() => &self.incoming[value.index()],
                None if b.cx.constants.is_undef(value) => &[],
                _ => {
                    let number = b.signed_number(value);
                    let spread = if number.is_some() { 0 } else { 1 << b.trailing_zeros(value) };
                    step = gcd(gcd(step, spread), *start.get_or_insert(number.unwrap_or(0)) - number.unwrap_or(0));
                    &[]
                }
            };
            for source in sources.iter().map(|&source| b.f.resolve(source)) {
                if seen.len() > MAX_MERGED {
                    return (1, 0);
                } else if !seen.contains(&source) {
                    seen.push(source);
                }
            }
        }
        (step.max(1), start.unwrap_or(0))
    }
}

impl Linear {
    fn add(&mut self, b: &Builder, index: Value, stride: i64) {
        if let Some(number) = b.signed_number(index) {
            self.constant = self.constant.wrapping_add(number * stride);
        } else if stride != 0 {
            let bound = i32::try_from(b.upper_bound(index)).ok().filter(|_| stride > 0);
            let step = stride.abs() << b.trailing_zeros(index);
            let most = bound.map(|bound| i64::from(bound) * stride);
            self.terms.push(Term { value: Some(index), stride, step, most });
        }
    }

    pub fn moved(&self, bytes: i64) -> Self {
        Self { constant: self.constant + bytes, ..self.clone() }
    }

    /// The values lie multiples of this apart. A constant has a step of zero.
    pub fn step(&self) -> i64 {
        self.terms.iter().fold(0, |step, term| gcd(step, term.step))
    }

    /// The remainder by a divisor of the step.
    pub fn remainder(&self, divisor: i64) -> i64 {
        (self.constant + self.phase).rem_euclid(divisor)
    }

    /// The greatest sum of the terms, if they are all bounded.
    pub fn reach(&self) -> Option<i64> {
        self.terms.iter().try_fold(0i64, |sum, term| sum.checked_add(term.most?))
    }

    /// The least and the greatest value between zero and `limit`.
    pub fn range(&self, limit: i64) -> Option<(i64, i64)> {
        let (low, high) = match self.reach() {
            Some(reach) => (self.constant.max(0), limit.min(self.constant.saturating_add(reach))),
            None => (0, limit),
        };
        let step = self.step().max(1);
        let remainder = self.remainder(step);
        let first = low + (remainder - low).rem_euclid(step);
        let last = high - (high - remainder).rem_euclid(step);
        (first <= last).then_some((first, last))
    }

    /// The quotient, if every stride is a multiple of the divisor.
    pub fn divided(&self, divisor: i64) -> Option<Self> {
        let term = |term: &Term| (term.stride % divisor == 0).then(|| Term { stride: term.stride / divisor, ..*term });
        Some(Self {
            constant: self.constant.div_euclid(divisor),
            terms: self.terms.iter().map(term).collect::<Option<_>>()?,
            phase: 0,
        })
    }

    pub fn build(&self, b: &mut Builder, left_over: Option<Value>) -> Value {
        let mut sum = b.word(0);
        for term in self.terms.iter().rev() {
            if let Some(value) = term.value.or(left_over) {
                let product = b.mul(value, term.stride as u32);
                sum = b.add(sum, product);
            }
        }
        b.add(sum, self.constant as u32)
    }
}
