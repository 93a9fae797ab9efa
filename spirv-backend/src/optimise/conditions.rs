//! Afterwards no comparison repeats what the branches on the way to it, or the size of the workgroup, have settled.
//! Most are bounds checks.

use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Op as S};

use crate::ir::{BlockId, Builder, Dominators, EntryPoint, Op, Transfer, Type, Value};

/// How many definitions back a bound is looked for.
const SIGHT: u32 = 5;

/// `left < right`, or `left <= right`, among unsigned numbers.
#[derive(Clone, Copy)]
struct Order {
    left: Value,
    right: Value,
    is_strict: bool,
}

/// Each fact holds in the blocks that its own dominates.
struct Facts<'f> {
    dominators: &'f Dominators,
    conditions: FxHashMap<Value, Vec<(BlockId, bool)>>,
    /// By their left sides.
    orders: FxHashMap<Value, Vec<(BlockId, Order)>>,
}

impl Order {
    fn of(b: &Builder, comparison: Value) -> Option<Self> {
        let (Op::Spirv(opcode), &[x, y]) = (b.f.op(comparison)?, b.f.operands(comparison)) else { return None };
        match opcode {
            _ if b.ty(comparison) != Type::BOOL => None,
            S::ULessThan | S::ULessThanEqual => Some(Self { left: x, right: y, is_strict: opcode == S::ULessThan }),
            S::UGreaterThan | S::UGreaterThanEqual => {
                Some(Self { left: y, right: x, is_strict: opcode == S::UGreaterThan })
            }
            _ => None,
        }
    }

    fn negated(self) -> Self {
        Self { left: self.right, right: self.left, is_strict: !self.is_strict }
    }
}

/// How many values there are of this one, if it is an invocation's place in its workgroup.
fn extent(b: &Builder, entry: &EntryPoint, value: Value) -> Option<u32> {
    let size = entry.workgroup_size.filter(|_| entry.size_constants == [None; 3])?;
    match (b.f[value].op, b.f.operands(value)) {
        (Op::BuiltIn(BuiltIn::LocalInvocationIndex), _) => size.into_iter().try_fold(1, u32::checked_mul),
        (Op::Spirv(S::CompositeExtract), &[id, axis])
            if b.f.op(id) == Some(Op::BuiltIn(BuiltIn::LocalInvocationId)) =>
        {
            size.get(b.cx.constants.literal_word(axis)? as usize).copied()
        }
        _ => None,
    }
}

pub fn fold_known_conditions(b: &mut Builder, entry: Option<&EntryPoint>) {
    let dominators = Dominators::of(b.f);
    b.f.resolve_uses(&dominators.cfg.order);
    let mut facts = Facts { dominators: &dominators, conditions: FxHashMap::default(), orders: FxHashMap::default() };
    for value in b.f.insts_in(&dominators.cfg.order) {
        if let Some(extent) = entry.and_then(|entry| extent(b, entry, value)) {
            let order = Order { left: value, right: b.word(extent), is_strict: true };
            facts.orders.insert(value, vec![(BlockId::ENTRY, order)]);
        }
    }
    for block in dominators.preorder() {
        if let &[(from, edge)] = &dominators.edges_into[block.index()]
            && let (Transfer::Branch, Some(condition)) = (&b.f[from].exit.transfer, b.f[from].exit.operand)
            && b.f[from].exit.edges[1 - edge].target != block
        {
            facts.learn(b, block, condition, edge == 0);
        }
        if let (Transfer::Branch, Some(condition)) = (&b.f[block].exit.transfer, b.f[block].exit.operand)
            && let Some(holds) = facts.decide(b, block, condition)
        {
            b.f[block].exit.operand = Some(b.int(Type::BOOL, holds.into()));
        }
    }
}

/// The facts that hold in a block. Those of other branches of the tree are dropped as they come to light.
fn in_force<'l, T>(
    dominators: &Dominators,
    block: BlockId,
    list: Option<&'l mut Vec<(BlockId, T)>>,
) -> impl Iterator<Item = &'l T> + use<'l, T> {
    let list = list.map_or(&[][..], |list| {
        while list.pop_if(|(home, _)| !dominators.dominates(*home, block)).is_some() {}
        list
    });
    list.iter().rev().take(8).map(|(_, fact)| fact)
}

impl Facts<'_> {
    fn learn(&mut self, b: &Builder, block: BlockId, condition: Value, holds: bool) {
        in_force(self.dominators, block, self.conditions.get_mut(&condition)).next();
        self.conditions.entry(condition).or_default().push((block, holds));
        if let Some(order) = Order::of(b, condition).map(|order| if holds { order } else { order.negated() }) {
            in_force(self.dominators, block, self.orders.get_mut(&order.left)).next();
            self.orders.entry(order.left).or_default().push((block, order));
        }
    }

    fn decide(&mut self, b: &Builder, block: BlockId, condition: Value) -> Option<bool> {
        if let Some(&holds) = in_force(self.dominators, block, self.conditions.get_mut(&condition)).next() {
            return Some(holds);
        }
        let order = Order::of(b, condition)?;
        [(order, true), (order.negated(), false)]
            .into_iter()
            .find(|&(order, _)| self.proves(b, block, order))
            .map(|(_, holds)| holds)
    }

    fn proves(&mut self, b: &Builder, block: BlockId, wanted: Order) -> bool {
        let implies = |known: &Order| known.right == wanted.right && (known.is_strict || !wanted.is_strict);
        in_force(self.dominators, block, self.orders.get_mut(&wanted.left)).any(implies)
            || b.number(wanted.right).is_some_and(|limit| {
                let bound = self.bound(b, block, wanted.left, SIGHT);
                bound < limit || bound == limit && !wanted.is_strict
            })
    }

    /// A number that the value does not exceed in this block.
    fn bound(&mut self, b: &Builder, block: BlockId, value: Value, sight: u32) -> u64 {
        let mut bound = b.upper_bound(value);
        if value.is_constant() || sight == 0 {
            return bound;
        }
        let orders: Vec<Order> =
            in_force(self.dominators, block, self.orders.get_mut(&value)).copied().take(2).collect();
        for order in orders {
            bound = bound.min(self.bound(b, block, order.right, sight - 1).saturating_sub(order.is_strict.into()));
        }
        let combine: fn(u64, u64) -> u64 = match b.f[value].op {
            Op::Spirv(S::IAdd) => u64::saturating_add,
            Op::Spirv(S::IMul) => u64::saturating_mul,
            _ => return bound,
        };
        let [x, y] = [0, 1].map(|operand| self.bound(b, block, b.f.operands(value)[operand], sight - 1));
        bound.min(combine(x, y))
    }
}
