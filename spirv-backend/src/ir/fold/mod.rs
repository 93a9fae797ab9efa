//! Constant folding and local identities: enough to clean up unoptimised input and the passes' own expansions.
//!
//! No flag such as `nsw` or `nnan` is exploited.

mod accesses;
mod composites;
mod floats;
mod pointers;

use spirv::Op as S;

use super::{Builder, Constant, Exit, Family, Op, Pointer, Transfer, Type, Value, sign_extend};

/// An operation on integers of `bits` bits. The result may have more.
pub fn evaluate(opcode: S, x: u64, y: u64, bits: u32) -> Option<u64> {
    let signed_x = sign_extend(x, bits);
    let signed_y = sign_extend(y, bits);
    let shift = y.min(63) as u32;
    Some(match opcode {
        S::IAdd => x.wrapping_add(y),
        S::ISub => x.wrapping_sub(y),
        S::IMul => x.wrapping_mul(y),
        S::UDiv => x.checked_div(y)?,
        S::UMod => x.checked_rem(y)?,
        S::SDiv => signed_x.checked_div(signed_y)? as u64,
        S::BitwiseAnd => x & y,
        S::BitwiseOr => x | y,
        S::BitwiseXor => x ^ y,
        S::ShiftLeftLogical => x << shift,
        S::ShiftRightLogical => x >> shift,
        S::ShiftRightArithmetic => (signed_x >> shift) as u64,
        S::IEqual => (x == y).into(),
        S::INotEqual => (x != y).into(),
        S::ULessThan => (x < y).into(),
        S::ULessThanEqual => (x <= y).into(),
        S::UGreaterThan => (x > y).into(),
        S::UGreaterThanEqual => (x >= y).into(),
        S::SLessThan => (signed_x < signed_y).into(),
        S::SLessThanEqual => (signed_x <= signed_y).into(),
        S::SGreaterThan => (signed_x > signed_y).into(),
        S::SGreaterThanEqual => (signed_x >= signed_y).into(),
        _ => return None,
    })
}

impl Builder<'_> {
    /// A simpler value equal to this instruction's, if there is one.
    pub fn fold(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        match (op, operands) {
            (Op::Spirv(S::CompositeConstruct), _) => self.fold_construct(ty, operands),
            (Op::Spirv(S::VectorShuffle), &[x, y, ref picks @ ..]) => self.fold_shuffle(ty, x, y, picks),
            (Op::Spirv(S::CompositeExtract), &[x, index]) => self.fold_extract(ty, x, self.number(index)? as usize),
            (Op::Spirv(S::CompositeInsert), &[lane, x, index]) => {
                self.fold_insert(lane, x, self.number(index)? as usize)
            }
            (Op::Spirv(S::VectorExtractDynamic), &[x, index]) => match self.number(index)? {
                lane if lane < self.ty(x).count().into() => Some(self.extract(x, lane as u32)),
                _ => Some(self.undef(ty)),
            },
            (Op::Spirv(S::VectorInsertDynamic), &[x, lane, index]) => match self.number(index)? {
                index if index < ty.count().into() => {
                    let index = self.literal(index as u32);
                    Some(self.spirv(S::CompositeInsert, ty, &[lane, x, index]))
                }
                _ => Some(x),
            },
            (Op::Spirv(S::Select), &[condition, then, otherwise]) => match self.number(condition) {
                Some(holds) => Some(if holds != 0 { then } else { otherwise }),
                None if ty == self.ty(condition)
                    && self.number(then) == Some(1)
                    && self.number(otherwise) == Some(0) =>
                {
                    Some(condition)
                }
                None if then == otherwise => Some(then),
                None => self.fold_choice_of_addresses(condition, [then, otherwise]),
            },
            (Op::Spirv(opcode), &[x]) => self.fold_cast(opcode, ty, x),
            (Op::Spirv(opcode), &[x, y]) => self.fold_binary(opcode, ty, x, y),
            (Op::Offset, &[offset, index, stride]) => self.fold_offset(ty, offset, index, stride),
            (Op::Advance, &[pointer, bytes]) => self.fold_advance(ty, pointer, bytes),
            (Op::Freeze, &[x]) => self.fold_freeze(ty, x),
            (Op::Address, &[base, offset]) => self.fold_address(base, offset),
            (Op::BaseOf | Op::OffsetOf, &[word]) => self.fold_part_of_address(op, word),
            (Op::Unwrap, &[stand_in]) => self.fold_unwrap(ty, stand_in),
            (Op::HighWord | Op::BaseOfHighWord, &[base, offset]) => self.fold_high_word(op, base, offset),
            (Op::NonUniform, &[index]) => index.is_constant().then_some(index),
            (Op::Access(access), &[base, offset, ref values @ ..]) if access.bytes != 0 => {
                self.fold_access(access, ty, Pointer { base, offset }, values)
            }
            _ => None,
        }
    }

    /// The edge that an exit takes when it has this operand, if that is known.
    pub fn taken_edge(&self, exit: &Exit, operand: Option<Value>) -> Option<usize> {
        let operand = operand.filter(|_| !exit.edges.is_empty())?;
        match &exit.transfer {
            _ if self.cx.constants.is_undef(operand) => Some(exit.edges.len() - 1),
            Transfer::Branch => Some(usize::from(self.number(operand)? == 0)),
            Transfer::Switch(cases) if self.number(operand).is_some() || self.cx.constants.root(operand).is_some() => {
                Some(cases.iter().position(|&case| case == operand).map_or(0, |case| case + 1))
            }
            _ => None,
        }
    }

    fn fold_unwrap(&mut self, ty: Type, stand_in: Value) -> Option<Value> {
        match self.number(stand_in) {
            Some(bits) if self.cx.types.is_target(ty, "Sampler") => Some(self.constant_sampler(ty, bits as u32)),
            _ if self.cx.constants.is_undef(stand_in) => Some(self.undef(ty)),
            _ => Some(self.defined_by(stand_in, Op::Wrap)?[0]),
        }
    }

    /// The bits of a `sampler_t` are its normalisation, its addressing mode and its filter, from the lowest up.
    pub fn constant_sampler(&mut self, ty: Type, bits: u32) -> Value {
        let fields = [(bits >> 1 & 7).min(4), bits & 1, bits >> 5 & 1].map(|field| self.literal(field));
        self.cx.constants.intern(ty, Constant::Expression(Op::Spirv(S::ConstantSampler), fields.into()))
    }

    fn fold_freeze(&mut self, ty: Type, x: Value) -> Option<Value> {
        match (self.cx.constants.get(x), self.f.op(x)) {
            (Some(Constant::Undef), _) => Some(self.zero(ty)),
            (Some(Constant::Aggregate(_)), _) | (_, Some(Op::Spirv(S::CompositeConstruct))) => {
                ty.is_vector().then(|| self.each_lane(ty, &[x], &mut |b, lane| b.freeze(lane[0])))
            }
            (Some(_), _) | (_, Some(Op::Freeze | Op::BuiltIn(_))) => Some(x),
            _ => None,
        }
    }

    fn fold_cast(&mut self, opcode: S, ty: Type, x: Value) -> Option<Value> {
        let from = self.ty(x);
        if !matches!(opcode, S::UConvert | S::SConvert | S::FConvert | S::Bitcast) {
            return self.fold_float_unary(opcode, ty, x);
        } else if from == ty {
            return Some(x);
        } else if self.cx.constants.is_undef(x) && (opcode == S::Bitcast || self.cx.is_rust) {
            // The bits that an extension adds are not free to be anything.
            return Some(if opcode != S::Bitcast && ty.bits() > from.bits() { self.zero(ty) } else { self.undef(ty) });
        }
        let plain = from.is_number() && ty.is_number() && from.lanes == ty.lanes && ty.bits() <= 64;
        match (opcode, self.number(x), self.f.op(x)) {
            (S::UConvert | S::Bitcast, Some(bits), _) if plain => Some(self.int(ty, bits)),
            (S::SConvert, Some(bits), _) if plain => Some(self.int(ty, sign_extend(bits, from.bits()) as u64)),
            (S::Bitcast, _, Some(Op::Spirv(S::Bitcast))) => {
                Some(self.f.operands(x)[0]).filter(|&inner| self.ty(inner) == ty)
            }
            (S::FConvert, _, Some(Op::Spirv(S::FConvert))) if ty.bits() < from.bits() && !self.fast_math.is_strict => {
                Some(self.f.operands(x)[0]).filter(|&inner| self.ty(inner) == ty)
            }
            (S::UConvert, _, Some(Op::Spirv(S::UConvert | S::SConvert))) if ty.bits() < from.bits() => {
                Some(self.f.operands(x)[0]).filter(|&inner| self.ty(inner) == ty)
            }
            _ => None,
        }
    }

    fn fold_binary(&mut self, opcode: S, ty: Type, x: Value, y: Value) -> Option<Value> {
        let operand = self.ty(x);
        if operand.is_float() {
            return self.fold_float_binary(opcode, ty, x, y);
        } else if !operand.is_int() || operand.bits() > 64 {
            return None;
        } else if let Some(folded) = self.fold_on_address(opcode, ty, x, y) {
            return Some(folded);
        }
        let constant = match (self.number(x), self.number(y)) {
            (Some(x), Some(y)) => return evaluate(opcode, x, y, operand.bits()).map(|bits| self.int(ty, bits)),
            (Some(_), None)
                if matches!(
                    opcode,
                    S::IAdd | S::IMul | S::BitwiseAnd | S::BitwiseOr | S::BitwiseXor | S::IEqual | S::INotEqual
                ) =>
            {
                return self.fold_binary(opcode, ty, y, x);
            }
            _ if matches!(opcode, S::IEqual | S::INotEqual) && self.are_distinct_bases(x, y) => {
                return Some(self.int(ty, (opcode == S::INotEqual).into()));
            }
            (Some(0), None) if matches!(opcode, S::ShiftLeftLogical | S::ShiftRightLogical) => return Some(x),
            (None, None) if x == y && matches!(opcode, S::IEqual | S::INotEqual | S::ULessThan | S::ISub) => {
                return Some(self.int(ty, (opcode == S::IEqual).into()));
            }
            (None, None) if opcode == S::ISub => {
                let &[start, distance] = self.defined_by(x, Op::Spirv(S::IAdd))? else { return None };
                return (start == y).then_some(distance);
            }
            (None, Some(constant)) => constant,
            _ => return None,
        };
        match (opcode, constant) {
            (S::IAdd | S::ISub | S::BitwiseOr | S::BitwiseXor, 0) | (S::IMul | S::UDiv | S::SDiv, 1) => Some(x),
            (S::ShiftLeftLogical | S::ShiftRightLogical | S::ShiftRightArithmetic, 0) => Some(x),
            (S::IMul | S::BitwiseAnd, 0) => Some(y),
            (S::BitwiseAnd, _) if constant >> self.trailing_zeros(x) == 0 => Some(self.zero(ty)),
            (S::ULessThan, 0) => Some(self.zero(ty)),
            (S::BitwiseOr, 1) if ty.is_bool() => Some(y),
            (S::BitwiseXor, _) => {
                let &[inner, earlier] = self.defined_by(x, Op::Spirv(S::BitwiseXor))? else { return None };
                (earlier == y).then_some(inner)
            }
            (S::ULessThan | S::UGreaterThanEqual, _) if self.upper_bound(x) < constant => {
                Some(self.int(ty, (opcode == S::ULessThan).into()))
            }
            (S::ULessThanEqual | S::UGreaterThan, _) if self.upper_bound(x) <= constant => {
                Some(self.int(ty, (opcode == S::ULessThanEqual).into()))
            }
            (S::BitwiseAnd, _) if constant & constant.wrapping_add(1) == 0 && self.upper_bound(x) <= constant => {
                Some(x)
            }
            _ if Family::of(opcode) == Family::IntegerComparison => self.fold_test_of_choice(opcode, ty, x, constant),
            _ => None,
        }
    }

    /// A boolean that went through an integer, as one in memory or an enum's discriminant does.
    fn fold_test_of_choice(&mut self, opcode: S, ty: Type, choice: Value, constant: u64) -> Option<Value> {
        let &[condition, then, otherwise] = self.defined_by(choice, Op::Spirv(S::Select))? else { return None };
        let outcome = |side| evaluate(opcode, self.number(side)?, constant, self.ty(choice).bits());
        match (outcome(then)?, outcome(otherwise)?) {
            _ if self.ty(condition) != ty => None,
            (1, 0) => Some(condition),
            (0, 1) => Some(self.not(condition)),
            (always, _) => Some(self.int(ty, always)),
        }
    }
}
