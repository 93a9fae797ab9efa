//! Folds of what only moves lanes and members.

use spirv::Op as S;

use crate::ir::known_bits::SIGHT;
use crate::ir::{Builder, Constant, Op, Type, Value};

impl Builder<'_> {
    pub(super) fn fold_extract(&mut self, ty: Type, mut x: Value, mut index: usize) -> Option<Value> {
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
                    let pick = self.number(picks[index])? as usize;
                    let count = self.ty(first).count() as usize;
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
    pub(super) fn fold_insert(&mut self, lane: Value, x: Value, index: usize) -> Option<Value> {
        let ty = self.ty(x);
        let known_lanes = x.is_constant() || self.f[x].op == Op::Spirv(S::CompositeConstruct);
        (known_lanes && matches!(ty.lanes, 1..=4)).then(|| {
            let mut lanes = self.lanes(x);
            lanes[index] = lane;
            self.construct(ty, &lanes)
        })
    }

    pub(super) fn fold_shuffle(&mut self, ty: Type, x: Value, y: Value, picks: &[Value]) -> Option<Value> {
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

    pub(super) fn fold_construct(&mut self, ty: Type, members: &[Value]) -> Option<Value> {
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
