//! Constant folding and local identities: enough to clean up unoptimised input and the passes' own expansions.
//!
//! Float arithmetic is never folded, and no flag such as `nsw` or `nnan` is exploited.

use spirv::Op as S;

use super::{Access, Action, Builder, Constant, Op, Type, Value, mask, sign_extend};

/// How many definitions back a fold may look, which keeps each one constant in time.
const SIGHT: u32 = 6;

fn evaluate(opcode: S, x: u64, y: u64, bits: u32) -> Option<u64> {
    let (signed_x, signed_y, shift) = (sign_extend(x, bits), sign_extend(y, bits), y.min(63) as u32);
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
                None => (then == otherwise).then_some(then),
            },
            (Op::Spirv(opcode), &[x]) => self.fold_cast(opcode, ty, x),
            (Op::Spirv(opcode), &[x, y]) => self.fold_binary(opcode, ty, x, y),
            (Op::Offset, &[offset, index, stride]) => self.fold_offset(ty, offset, index, stride),
            (Op::Advance, &[pointer, bytes]) => self.fold_advance(ty, pointer, bytes),
            (Op::Freeze, &[x]) => self.fold_freeze(ty, x),
            (Op::HighWord | Op::BaseOfHighWord, &[base, offset]) => self.fold_high_word(op, base, offset),
            (Op::NonUniform, &[index]) => index.is_constant().then_some(index),
            (Op::Access(access), &[base, offset, ref values @ ..]) if access.bytes != 0 => {
                self.fold_access(access, ty, base, offset, values)
            }
            _ => None,
        }
    }

    fn fold_access(&mut self, access: Access, ty: Type, base: Value, offset: Value, values: &[Value]) -> Option<Value> {
        if access.action == Action::Store && !access.volatile && self.cx.constants.is_undef(values[0]) {
            return Some(values[0]);
        }
        // A kernel's constant steps move into the offset, where promotion sees them.
        let &[pointer, bytes] = self.defined_by(base, Op::Advance)? else { return None };
        let offset = self.offset_by(offset, self.signed_number(bytes)?);
        Some(self.push(Op::Access(access), ty, &[&[pointer, offset], values].concat()))
    }

    fn fold_freeze(&mut self, ty: Type, x: Value) -> Option<Value> {
        match (self.cx.constants.get(x), self.f.op(x)) {
            (Some(Constant::Undef), _) => Some(self.zero(ty)),
            (Some(Constant::Aggregate(_)), _) | (_, Some(Op::Spirv(S::CompositeConstruct))) => {
                ty.is_vector().then(|| self.each_lane(ty, &[x], &mut |b, lane| b.freeze(lane[0])))
            }
            (Some(_), _) | (_, Some(Op::Freeze)) => Some(x),
            _ => None,
        }
    }

    fn fold_high_word(&mut self, op: Op, base: Value, offset: Value) -> Option<Value> {
        let inverse = if op == Op::HighWord { Op::BaseOfHighWord } else { Op::HighWord };
        match (self.defined_by(base, inverse), self.number(base)) {
            (Some(&[inner, earlier]), _) if earlier == offset => Some(inner),
            _ if self.cx.constants.is_undef(offset) || self.signed_number(offset)? >= 0 => Some(base),
            (_, number) => {
                Some(self.int(Type::I32, number?.wrapping_add_signed(if op == Op::HighWord { -1 } else { 1 })))
            }
        }
    }

    /// Joins constant steps, so that no chain of them forms.
    fn fold_advance(&mut self, ty: Type, pointer: Value, bytes: Value) -> Option<Value> {
        if self.number(bytes)? == 0 {
            return Some(pointer);
        }
        let &[start, earlier] = self.defined_by(pointer, Op::Advance)? else { return None };
        let sum = self.int(self.ty(bytes), self.number(earlier)?.wrapping_add(self.number(bytes)?));
        Some(self.push(Op::Advance, ty, &[start, sum]))
    }

    /// Keeps an offset's constant part in one place, outermost.
    fn fold_offset(&mut self, ty: Type, offset: Value, index: Value, stride: Value) -> Option<Value> {
        let step = self.signed_number(index)?.wrapping_mul(self.signed_number(stride)?);
        if step == 0 {
            return Some(offset);
        } else if let Some(start) = self.number(offset) {
            return Some(self.int(ty, start.wrapping_add(step as u64)));
        }
        let &[inner, index, stride] = self.defined_by(offset, Op::Offset)? else { return None };
        let earlier = self.signed_number(index)?.wrapping_mul(self.signed_number(stride)?);
        Some(self.offset_by(inner, step.wrapping_add(earlier)))
    }

    fn fold_cast(&mut self, opcode: S, ty: Type, x: Value) -> Option<Value> {
        let from = self.ty(x);
        if !matches!(opcode, S::UConvert | S::SConvert | S::FConvert | S::Bitcast) {
            return None;
        } else if from == ty {
            return Some(x);
        } else if self.cx.constants.is_undef(x) && opcode == S::Bitcast {
            return Some(self.undef(ty));
        }
        let plain = from.is_number() && ty.is_number() && from.lanes == ty.lanes && ty.bits() <= 64;
        match (opcode, self.number(x), self.f.op(x)) {
            (S::UConvert | S::Bitcast, Some(bits), _) if plain => Some(self.int(ty, bits)),
            (S::SConvert, Some(bits), _) if plain => Some(self.int(ty, sign_extend(bits, from.bits()) as u64)),
            (S::Bitcast, _, Some(Op::Spirv(S::Bitcast))) => {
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
        if !operand.is_int() || operand.bits() > 64 {
            return None;
        }
        let constant = match (self.number(x), self.number(y)) {
            (Some(x), Some(y)) => return evaluate(opcode, x, y, operand.bits()).map(|bits| self.int(ty, bits)),
            (Some(_), None) if matches!(opcode, S::IAdd | S::IMul | S::BitwiseAnd | S::BitwiseOr | S::BitwiseXor) => {
                return self.fold_binary(opcode, ty, y, x);
            }
            // Distinct roots have distinct bases, and none is null.
            _ if matches!(opcode, S::IEqual | S::INotEqual) && x != y && self.are_bases(x, y) => {
                return Some(self.int(ty, (opcode == S::INotEqual).into()));
            }
            (Some(0), None) if matches!(opcode, S::ShiftLeftLogical | S::ShiftRightLogical) => return Some(x),
            (None, None) if x == y && matches!(opcode, S::IEqual | S::INotEqual | S::ULessThan | S::ISub) => {
                return Some(self.int(ty, (opcode == S::IEqual).into()));
            }
            (None, Some(constant)) => constant,
            _ => return None,
        };
        match (opcode, constant) {
            (S::IAdd | S::ISub | S::BitwiseOr | S::BitwiseXor, 0) | (S::IMul | S::UDiv | S::SDiv, 1) => Some(x),
            (S::ShiftLeftLogical | S::ShiftRightLogical | S::ShiftRightArithmetic, 0) => Some(x),
            (S::IMul | S::BitwiseAnd, 0) => Some(y),
            (S::ULessThan, 0) => Some(self.zero(ty)),
            (S::BitwiseAnd, _) if constant & constant.wrapping_add(1) == 0 && self.upper_bound(x) <= constant => {
                Some(x)
            }
            // A boolean that went through memory as an integer.
            (S::INotEqual, 0) => match *self.defined_by(x, Op::Spirv(S::Select))? {
                [condition, then, otherwise] if self.number(then)? != 0 && self.number(otherwise)? == 0 => {
                    (self.ty(condition) == ty).then_some(condition)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn are_bases(&self, x: Value, y: Value) -> bool {
        [x, y].iter().all(|&base| self.cx.constants.root(base).is_some() || self.number(base) == Some(0))
    }

    /// How many low bits of an integer are known to be zero.
    pub fn trailing_zeros(&self, value: Value) -> u32 {
        self.zeros_within(value, SIGHT).min(31)
    }

    fn zeros_within(&self, value: Value, sight: u32) -> u32 {
        let Some(Op::Spirv(opcode)) = self.f.op(value).filter(|_| sight > 0) else {
            return self.number(value).map_or(0, u64::trailing_zeros);
        };
        let zeros = |value| self.zeros_within(value, sight - 1);
        match (opcode, self.f.operands(value)) {
            (S::IAdd | S::ISub | S::BitwiseOr, &[x, y]) | (S::Select, &[_, x, y]) => zeros(x).min(zeros(y)),
            (S::BitwiseAnd, &[x, y]) => zeros(x).max(zeros(y)),
            (S::IMul, &[x, y]) => zeros(x) + zeros(y),
            (S::ShiftLeftLogical, &[x, y]) => zeros(x) + self.number(y).unwrap_or(0).min(64) as u32,
            (S::UConvert | S::SConvert, &[x]) => zeros(x),
            _ => 0,
        }
    }

    /// A number that no lane of an integer of at most 64 bits exceeds, taken as unsigned.
    pub fn upper_bound(&self, value: Value) -> u64 {
        self.bound_within(value, SIGHT / 2 + 1)
    }

    fn bound_within(&self, value: Value, sight: u32) -> u64 {
        let all = mask(self.ty(value).bits());
        let Some(op) = self.f.op(value).filter(|_| sight > 0) else { return self.number(value).unwrap_or(all) };
        let bound = |value| self.bound_within(value, sight - 1);
        let bound = match (op, self.f.operands(value)) {
            (Op::Spirv(S::BitwiseAnd), &[x, y]) => bound(x).min(bound(y)),
            (Op::Spirv(S::IAdd), &[x, y]) => bound(x).saturating_add(bound(y)),
            (Op::Spirv(S::IMul), &[x, y]) => bound(x).saturating_mul(bound(y)),
            (Op::Spirv(S::UMod), &[_, y]) => bound(y).wrapping_sub(1),
            (Op::Spirv(S::ShiftRightLogical), &[x, y]) => bound(x) >> self.number(y).unwrap_or(0).min(63),
            (Op::Spirv(S::Select), &[_, x, y]) => bound(x).max(bound(y)),
            (Op::Spirv(S::UConvert), &[x]) if self.ty(x).bits() <= 64 => bound(x),
            (Op::Access(Access { bytes: bytes @ 1..=2, action: Action::Load, .. }), _) => mask(u32::from(bytes) * 8),
            _ => all,
        };
        bound.min(all)
    }

    fn fold_extract(&mut self, ty: Type, mut x: Value, mut index: usize) -> Option<Value> {
        let start = x;
        for _ in 0..SIGHT {
            match self.cx.constants.get(x) {
                Some(Constant::Aggregate(members)) => return members.get(index).copied(),
                Some(uniform @ (Constant::Bits(_) | Constant::Undef)) => {
                    let uniform = uniform.clone();
                    return Some(self.cx.constants.intern(ty, uniform));
                }
                Some(_) => break,
                None => {}
            }
            match (self.f[x].op, self.f.operands(x)) {
                (Op::Spirv(S::CompositeConstruct), members) => return members.get(index).copied(),
                (Op::Spirv(S::CompositeInsert), &[member, _, at]) if self.number(at)? == index as u64 => {
                    return Some(member);
                }
                (Op::Spirv(S::CompositeInsert), &[_, rest, _]) => x = rest,
                (Op::Spirv(S::VectorShuffle), &[first, second, ref picks @ ..]) => {
                    let (pick, count) = (self.number(picks[index])? as usize, self.ty(first).count() as usize);
                    (x, index) = if pick < count { (first, pick) } else { (second, pick - count) };
                }
                _ => break,
            }
        }
        // Folding again would walk a long chain to its end, for each of its links.
        let index = self.literal(index as u32);
        (x != start).then(|| self.push_unfolded(Op::Spirv(S::CompositeExtract), ty, &[x, index]))
    }

    /// A short vector that is filled lane by lane becomes one construction.
    fn fold_insert(&mut self, lane: Value, x: Value, index: usize) -> Option<Value> {
        let ty = self.ty(x);
        let known_lanes = x.is_constant() || self.f[x].op == Op::Spirv(S::CompositeConstruct);
        (known_lanes && matches!(ty.lanes, 1..=4)).then(|| {
            let mut lanes = self.lanes(x);
            lanes[index] = lane;
            self.construct(ty, &lanes)
        })
    }

    fn fold_shuffle(&mut self, ty: Type, x: Value, y: Value, picks: &[Value]) -> Option<Value> {
        let picks: Vec<u32> = picks.iter().map(|&pick| self.number(pick).unwrap_or(0) as u32).collect();
        if self.ty(x) == ty && picks.iter().copied().eq(0..ty.count()) {
            return Some(x);
        }
        let known_lanes = |value: Value| value.is_constant() || self.f[value].op == Op::Spirv(S::CompositeConstruct);
        (known_lanes(x) && known_lanes(y)).then(|| {
            let count = self.ty(x).count();
            let lane = |&pick: &u32| if pick < count { self.extract(x, pick) } else { self.extract(y, pick - count) };
            let lanes: Vec<_> = picks.iter().map(lane).collect();
            self.construct(ty, &lanes)
        })
    }

    fn fold_construct(&mut self, ty: Type, members: &[Value]) -> Option<Value> {
        let is_plain =
            |&member: &Value| matches!(self.cx.constants.get(member), Some(Constant::Bits(_) | Constant::Undef));
        if !ty.is_vector() {
            return None;
        } else if members.iter().all(is_plain) {
            return Some(self.cx.constants.aggregate(ty, members.to_vec()));
        }
        // The lanes of one vector, in their order.
        let source = *self.defined_by(members[0], Op::Spirv(S::CompositeExtract))?.first()?;
        let in_place = |(lane, &member): (u64, &Value)| {
            matches!(self.defined_by(member, Op::Spirv(S::CompositeExtract)), Some(&[from, index])
                if from == source && self.number(index) == Some(lane))
        };
        (self.ty(source) == ty && (0..).zip(members).all(in_place)).then_some(source)
    }
}
