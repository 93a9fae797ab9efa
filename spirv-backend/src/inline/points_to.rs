//! Finds the objects and functions that each value may point to, also by way of memory.
//!
//! This is Andersen's analysis: it ignores the order of instructions, and the fields of an object. A number that is
//! made from a pointer points where that does. A call that is not resolved yet adds nothing, so the result holds only
//! once no call has a function left to go to.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{BlockId, Context, Function, Op, RootId, RootKind, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Object {
    Root(RootId),
    /// All memory that has no root yet, such as a buffer's.
    Outside,
}

/// Something that can hold a pointer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Value(Value),
    Variable(u32),
    Contents(Object),
    /// The functions in a vtable of Rust's, which are loaded only to be called at once. Were they contents, they would
    /// leak through the other half of every pointer to a trait object.
    Methods(Object),
}

/// What follows when a holder points to an object.
#[derive(Clone, Copy)]
enum Rule {
    /// So does the other holder.
    FlowsTo(Holder),
    /// The object's contents flow to the other holder.
    LoadsTo(Holder),
    /// The object's methods flow to the other holder.
    LoadsMethodTo(Holder),
    /// The other holder flows to the object's contents.
    StoresFrom(Holder),
}

#[derive(Default)]
pub struct PointsTo {
    rules: FxHashMap<Holder, Vec<Rule>>,
    objects: FxHashMap<Holder, FxHashSet<Object>>,
    news: Vec<(Holder, Object)>,
}

pub fn is_vtable(cx: &Context, root: RootId) -> bool {
    cx.is_rust && cx[root].name.starts_with("vtable.")
}

impl PointsTo {
    pub fn find(cx: &Context, f: &Function, order: &[BlockId]) -> Self {
        let mut analysis = Self::default();
        analysis.add_sources(cx, f, order);
        for &block in order {
            f[block].insts.iter().for_each(|&value| analysis.add_instruction(f, value));
            for edge in &f[block].exit.edges {
                for (&argument, &parameter) in edge.arguments.iter().zip(&f[edge.target].parameters) {
                    analysis.add(Holder::Value(f.resolve(argument)), Rule::FlowsTo(Holder::Value(parameter)));
                }
            }
        }
        analysis.add_method_loads(f, order);
        analysis.solve(cx);
        analysis
    }

    pub fn roots(&self, value: Value) -> impl Iterator<Item = RootId> {
        let objects = self.objects.get(&Holder::Value(value)).into_iter().flatten();
        objects.filter_map(|&object| if let Object::Root(root) = object { Some(root) } else { None })
    }

    /// The pointers that exist before any instruction runs.
    fn add_sources(&mut self, cx: &Context, f: &Function, order: &[BlockId]) {
        let constants = f.mentions(order, |value| Some((value, cx.constants.root_within(value)?)));
        self.news.extend(constants.iter().map(|&(value, root)| (Holder::Value(value), Object::Root(root))));
        for holder in cx.with_roots_within(constants.iter().map(|&(_, root)| root).collect()) {
            for root in cx.roots_within(holder) {
                let is_method = is_vtable(cx, holder) && matches!(cx[root].kind, RootKind::Function(_));
                let place = if is_method { Holder::Methods } else { Holder::Contents };
                self.news.push((place(Object::Root(holder)), Object::Root(root)));
            }
        }
        let parameters = f[BlockId::ENTRY].parameters.iter().map(|&parameter| Holder::Value(parameter));
        self.news.extend(parameters.map(|parameter| (parameter, Object::Outside)));
    }

    fn add_instruction(&mut self, f: &Function, value: Value) {
        let result = Holder::Value(value);
        let operands: Vec<_> = f.operands(value).iter().map(|&operand| Holder::Value(f.resolve(operand))).collect();
        match (f[value].op, &operands[..]) {
            (Op::Access(_), &[base, _, ref stored @ ..]) => {
                self.add(base, Rule::LoadsTo(result));
                stored.iter().for_each(|&stored| self.add(base, Rule::StoresFrom(stored)));
            }
            // A copy has no result, so that can stand for the bytes on their way.
            (Op::Copy { .. }, &[target, _, source, ..]) => {
                self.add(source, Rule::LoadsTo(result));
                self.add(target, Rule::StoresFrom(result));
            }
            (Op::Read(variable), _) => self.add(Holder::Variable(variable), Rule::FlowsTo(result)),
            (Op::Write(variable), &[written]) => self.add(written, Rule::FlowsTo(Holder::Variable(variable))),
            (Op::Handle(..), _) => self.news.push((result, Object::Outside)),
            (Op::CallThrough(_), _) => {}
            _ if f[value].ty.is_bool() => {}
            _ => operands.iter().for_each(|&operand| self.add(operand, Rule::FlowsTo(result))),
        }
    }

    /// Finds the loads that the pointer of a call is made from.
    fn add_method_loads(&mut self, f: &Function, order: &[BlockId]) {
        let incoming = f.incoming(order);
        let calls = f.insts_in(order).into_iter().filter(|&value| matches!(f[value].op, Op::CallThrough(_)));
        let mut pending: Vec<_> = calls.map(|call| f.resolve(f.operands(call)[0])).collect();
        let mut seen = FxHashSet::default();
        while let Some(value) = pending.pop() {
            match f.op(value).filter(|_| seen.insert(value)) {
                Some(Op::Access(_)) => {
                    let base = f.resolve(f.operands(value)[0]);
                    self.add(Holder::Value(base), Rule::LoadsMethodTo(Holder::Value(value)));
                }
                Some(Op::Parameter) => pending.extend(&incoming[value.index()]),
                Some(_) => pending.extend(f.operands(value).iter().map(|&operand| f.resolve(operand))),
                None => {}
            }
        }
    }

    fn add(&mut self, holder: Holder, rule: Rule) {
        self.rules.entry(holder).or_default().push(rule);
    }

    fn solve(&mut self, cx: &Context) {
        while let Some((holder, object)) = self.news.pop() {
            if !self.objects.entry(holder).or_default().insert(object) {
                continue;
            }
            let is_constant = matches!(object, Object::Root(root) if cx[root].is_private() && cx[root].read_only);
            for rule in self.rules.get(&holder).cloned().unwrap_or_default() {
                match rule {
                    Rule::FlowsTo(other) => self.news.push((other, object)),
                    Rule::LoadsTo(other) => self.connect(Holder::Contents(object), other),
                    Rule::LoadsMethodTo(other) => self.connect(Holder::Methods(object), other),
                    Rule::StoresFrom(_) if is_constant => {}
                    Rule::StoresFrom(other) => self.connect(other, Holder::Contents(object)),
                }
            }
        }
    }

    fn connect(&mut self, from: Holder, to: Holder) {
        self.add(from, Rule::FlowsTo(to));
        self.news.extend(self.objects.get(&from).into_iter().flatten().map(|&object| (to, object)));
    }
}
