//! Folds of offsets and addresses.

use spirv::Op as S;

use crate::ir::{Builder, Constant, Op, Type, Value};

impl Builder<'_> {
    pub(super) fn fold_high_word(&mut self, op: Op, base: Value, offset: Value) -> Option<Value> {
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
    pub(super) fn fold_advance(&mut self, ty: Type, pointer: Value, bytes: Value) -> Option<Value> {
        if self.number(bytes)? == 0 {
            return Some(pointer);
        }
        let &[start, earlier] = self.defined_by(pointer, Op::Advance)? else { return None };
        let sum = self.int(self.ty(bytes), self.number(earlier)?.wrapping_add(self.number(bytes)?));
        Some(self.push(Op::Advance, ty, &[start, sum]))
    }

    /// Keeps an offset's constant part in one place, outermost.
    pub(super) fn fold_offset(&mut self, ty: Type, offset: Value, index: Value, stride: Value) -> Option<Value> {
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

    pub(super) fn fold_address(&mut self, base: Value, offset: Value) -> Option<Value> {
        if self.number(base) == Some(0) || self.cx.constants.is_undef(base) {
            return Some(offset);
        } else if self.cx.constants.root(base).is_some() && self.number(offset).is_some() {
            return Some(self.cx.constants.intern(Type::I32, Constant::Expression(Op::Address, vec![base, offset])));
        }
        let word = self.defined_by(base, Op::BaseOf)?[0];
        (self.defined_by(offset, Op::OffsetOf)? == [word]).then_some(word)
    }

    /// `op` is [`Op::BaseOf`] or [`Op::OffsetOf`].
    pub(super) fn fold_part_of_address(&mut self, op: Op, word: Value) -> Option<Value> {
        if let Some(pointer) = self.as_address(word) {
            return Some(if op == Op::BaseOf { pointer.base } else { pointer.offset });
        } else if self.cx.constants.is_undef(word) {
            return Some(word);
        } else if self.number(word).is_some() {
            return Some(if op == Op::BaseOf { self.word(0) } else { word });
        }
        let &[condition, then, otherwise] = self.defined_by(word, Op::Spirv(S::Select))? else { return None };
        self.as_address(then).or(self.as_address(otherwise))?;
        let [then, otherwise] = [then, otherwise].map(|word| self.push(op, Type::I32, &[word]));
        Some(self.select(condition, then, otherwise))
    }

    /// Keeps the parts of a pointer in sight.
    pub(super) fn fold_choice_of_addresses(&mut self, condition: Value, words: [Value; 2]) -> Option<Value> {
        let is_address = |word: &Value| self.f.op(*word) == Some(Op::Address);
        if !words.iter().any(is_address) || !words.iter().all(|word| is_address(word) || word.is_constant()) {
            return None;
        }
        let parts = [Op::BaseOf, Op::OffsetOf].map(|op| {
            let [then, otherwise] = words.map(|word| self.push(op, Type::I32, &[word]));
            self.select(condition, then, otherwise)
        });
        Some(self.push(Op::Address, Type::I32, &parts))
    }

    /// Arithmetic on an address, where the place of its object does not matter.
    pub(super) fn fold_on_address(&mut self, opcode: S, ty: Type, x: Value, y: Value) -> Option<Value> {
        let left = self.as_address(x)?;
        let is_equality = matches!(opcode, S::IEqual | S::INotEqual);
        let Some(right) = self.as_address(y) else {
            if !is_equality || self.number(y)? != 0 {
                return None;
            }
            // No pointer into an object is null, whatever its offset.
            let lacks_object = self.eq(left.base, 0);
            let lacks_offset = self.eq(left.offset, 0);
            let is_null = self.and(lacks_object, lacks_offset);
            return Some(if opcode == S::IEqual { is_null } else { self.not(is_null) });
        };
        if left.base == right.base && (is_equality || opcode == S::ISub) {
            return Some(self.spirv(opcode, ty, &[left.offset, right.offset]));
        }
        // Offsets are signed.
        let on_offsets = [
            (S::ULessThan, S::SLessThan),
            (S::ULessThanEqual, S::SLessThanEqual),
            (S::UGreaterThan, S::SGreaterThan),
            (S::UGreaterThanEqual, S::SGreaterThanEqual),
        ];
        let left_root = self.root_of(left.base)?;
        if left.base == right.base {
            let (_, signed) = on_offsets.into_iter().find(|&(unsigned, _)| unsigned == opcode)?;
            return Some(self.compare(signed, left.offset, right.offset));
        }
        (is_equality && left_root != self.root_of(right.base)?).then(|| self.int(ty, (opcode == S::INotEqual).into()))
    }

    /// Distinct roots have distinct bases, and none is null.
    pub(super) fn are_distinct_bases(&self, x: Value, y: Value) -> bool {
        match (self.root_of(x), self.root_of(y)) {
            (Some(x), Some(y)) => x != y,
            (Some(_), None) => self.number(y) == Some(0),
            (None, Some(_)) => self.number(x) == Some(0),
            (None, None) => false,
        }
    }
}
