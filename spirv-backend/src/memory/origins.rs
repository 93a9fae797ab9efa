//! Finds the roots that each base may name, by following bases through selects and block parameters.

use spirv::Op as S;

use crate::diagnostic::{Fallible, fault};
use crate::ir::{BlockId, Builder, Op, RootId, Type, Value};

/// How many roots are listed for one value.
const MAX_LISTED: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Root(RootId),
    /// A base that has been through memory or arithmetic, and so may name any root whose base has.
    Unknown,
    /// Stands for any root that flows anywhere, where a list for each value would be quadratic.
    Many,
    /// The pointer to a texel, which has a coordinate besides.
    Texel,
}

pub struct Origins {
    /// Sorted, for each value that merges or wraps bases.
    of_value: Vec<Vec<Origin>>,
    escaped: Vec<RootId>,
    /// What [`Origin::Many`] stands for.
    flowing: Vec<RootId>,
    /// Each operand that is not used as a base, with its user.
    other_uses: Vec<(Value, Value)>,
}

/// Whether a value passes on the bases that flow into it.
fn carries(b: &Builder, value: Value) -> bool {
    matches!(
        b.f.op(value),
        Some(Op::Parameter | Op::Spirv(S::Select) | Op::Element | Op::Texel | Op::HighWord | Op::BaseOfHighWord)
    ) && b.ty(value) == Type::I32
}

impl Origins {
    pub fn find(b: &Builder, order: &[BlockId]) -> Fallible<Self> {
        let mut origins = Self::flow(b, order);
        let other_uses = std::mem::take(&mut origins.other_uses);
        origins.find_escapes(b, &other_uses, order)?;
        Ok(origins)
    }

    /// Follows only bases that stay values.
    pub fn flow(b: &Builder, order: &[BlockId]) -> Self {
        let mut flows = Vec::new();
        let mut other_uses = Vec::new();
        for &block in order {
            for &value in &b.f[block].insts {
                let op = b.f[value].op;
                let operands = b.f.operands(value);
                match op {
                    Op::Spirv(S::Select) if carries(b, value) => {
                        flows.extend([(operands[1], value), (operands[2], value)])
                    }
                    Op::Element | Op::Texel => flows.push((operands[0], value)),
                    Op::HighWord | Op::BaseOfHighWord => {
                        flows.push((operands[0], value));
                        other_uses.push((operands[0], value));
                    }
                    // A test for null or for a root tells nothing of a texel's coordinate, and needs nothing of it.
                    Op::Spirv(S::IEqual | S::INotEqual) if operands[1].is_constant() => {}
                    Op::Coordinate => {}
                    _ => {
                        let others =
                            operands.iter().enumerate().filter(|(place, _)| !op.base_positions().contains(place));
                        other_uses.extend(others.map(|(_, &operand)| (operand, value)));
                    }
                }
            }
            for edge in &b.f[block].exit.edges {
                let passed = edge.arguments.iter().copied().zip(b.f[edge.target].parameters.iter().copied());
                flows.extend(passed.filter(|&(_, parameter)| carries(b, parameter)));
            }
        }
        let flowing = flows.iter().filter_map(|flow| b.cx.constants.root(flow.0)).collect();
        let mut origins = Self { of_value: vec![Vec::new(); b.f.len()], escaped: Vec::new(), flowing, other_uses };
        origins.propagate(b, flows);
        origins
    }

    /// Another module numbers its roots differently, so no base may get into memory that it can reach.
    pub fn check_private(b: &Builder, order: &[BlockId]) -> Fallible {
        let mentioned = b.f.mentions(order, |value| b.cx.constants.root(value));
        match mentioned.into_iter().find(|&root| b.cx[root].crosses_modules()) {
            Some(root) if !Self::find(b, order)?.escaped.is_empty() => {
                let fault = fault!(
                    "a function that shares memory with another module cannot keep pointers or handles in memory"
                );
                Err(fault
                    .help("make the function `internal`, and share it through `link` in spirv.toml")
                    .at(b.cx[root].at))
            }
            _ => Ok(()),
        }
    }

    fn propagate(&mut self, b: &Builder, mut flows: Vec<(Value, Value)>) {
        flows.sort_unstable();
        let mut news: Vec<_> =
            b.f[BlockId::ENTRY].parameters.iter().map(|&parameter| (Origin::Unknown, parameter)).collect();
        for &(from, to) in &flows {
            news.extend((b.f[to].op == Op::Texel).then_some((Origin::Texel, to)));
            news.extend(self.of(b, from).into_iter().map(|origin| (origin, to)));
        }
        while let Some((origin, value)) = news.pop() {
            let known = &mut self.of_value[value.index()];
            let is_excess = matches!(origin, Origin::Root(_)) && known.len() >= MAX_LISTED && !known.contains(&origin);
            let origin = if is_excess { Origin::Many } else { origin };
            if let Err(place) = known.binary_search(&origin) {
                known.insert(place, origin);
                let onward =
                    flows[flows.partition_point(|flow| flow.0 < value)..].iter().take_while(|flow| flow.0 == value);
                news.extend(onward.map(|flow| (origin, flow.1)));
            }
        }
    }

    fn find_escapes(&mut self, b: &Builder, uses: &[(Value, Value)], order: &[BlockId]) -> Fallible {
        let mut escaping = Vec::new();
        let mut flowing = self.flowing.clone();
        for &(operand, user) in uses.iter().filter(|&&(operand, _)| operand.is_constant() || carries(b, operand)) {
            let is_harmless = b.f[user].ty.is_bool() || carries(b, user);
            for origin in self.of(b, operand) {
                match origin {
                    Origin::Root(root) if !is_harmless => escaping.push(root),
                    Origin::Many if !is_harmless => escaping.append(&mut flowing),
                    // What is left of such addresses only stands for the other roots.
                    Origin::Texel if b.f[user].op == Op::Address && self.is_only_of_device(b, operand) => {}
                    Origin::Texel => {
                        let fault = fault!(
                            "the pointer to a texel or to device memory cannot be compared, cast or kept in memory"
                        );
                        return Err(fault
                            .help("keep the image's handle and the coordinate, or the device address, instead")
                            .at(b.f[user].at));
                    }
                    _ => {}
                }
            }
        }
        // Whatever the code mentions may have addresses in its initialiser.
        let mentioned = b.cx.with_roots_within(b.f.mentions(order, |value| b.cx.constants.root_within(value)));
        escaping.extend(mentioned.into_iter().flat_map(|root| b.cx.roots_within(root)));
        escaping.extend(
            b.f.mentions(order, |value| b.cx.constants.root_within(value).filter(|_| b.as_address(value).is_some())),
        );
        escaping.sort_unstable();
        escaping.dedup();
        self.escaped = escaping;
        Ok(())
    }

    /// Whether no image is among a base's roots.
    fn is_only_of_device(&self, b: &Builder, base: Value) -> bool {
        self.all_roots(b, base).into_iter().all(|root| b.cx.types.image(b.cx[root].ty).is_none())
    }

    fn of(&self, b: &Builder, value: Value) -> Vec<Origin> {
        match b.cx.constants.root(value) {
            // A later value is what a load has become, now that it picks among roots.
            _ if carries(b, value) && value.index() < self.of_value.len() => self.of_value[value.index()].clone(),
            Some(root) => vec![Origin::Root(root)],
            None if value.is_constant() => Vec::new(),
            None => vec![Origin::Unknown],
        }
    }

    pub fn may_be_texel(&self, value: Value) -> bool {
        !value.is_constant()
            && self.of_value.get(value.index()).is_some_and(|origins| origins.last() == Some(&Origin::Texel))
    }

    pub fn may_be_loaded(&self, b: &Builder, base: Value) -> bool {
        self.of(b, base).contains(&Origin::Unknown)
    }

    /// The roots that a base may name. A null or undefined one names none.
    pub fn all_roots(&self, b: &Builder, base: Value) -> Vec<RootId> {
        let mut roots = Vec::new();
        for origin in self.of(b, base) {
            match origin {
                Origin::Root(root) => roots.push(root),
                Origin::Unknown => roots.extend(&self.escaped),
                Origin::Many => roots.extend(&self.flowing),
                Origin::Texel => {}
            }
        }
        roots.sort_unstable();
        roots.dedup();
        roots
    }
}
