//! Finds the objects and functions that each value may point to, also by way of memory.
//!
//! This is Andersen's analysis, which ignores the order of instructions. Of an object's fields it tells only the even
//! words from the odd ones, as Rust keeps data and the code for it in pairs. A number that is made from a pointer points
//! where that does. A call that is not resolved yet adds nothing, so the result holds only once no call has a function
//! left to go to.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{BlockId, Builder, Context, Op, RootId, RootKind, Value};

/// The bytes of a pair of words.
const PAIR: u32 = 8;

/// An index among the roots that the function can reach. After them comes all memory that has no root yet.
type Object = usize;
/// The index of a [`Holder`].
type Node = usize;

/// Something that can hold a pointer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Value(Value),
    Variable(u32),
    Memory(Object, Part),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    EvenWords,
    OddWords,
    /// The functions in a vtable of Rust's, which are loaded only to be called at once. Among the words they would leak
    /// through the other half of every pointer to a trait object.
    Methods,
}

const WORDS: &[Part] = &[Part::EvenWords, Part::OddWords];

/// What is done through a pointer, to each object that it leads to.
#[derive(Clone, Copy)]
enum Use {
    Load(Part, Node),
    Store(Part, Node),
}

/// Bits, one for each object.
#[derive(Clone, Default)]
struct Objects(Vec<u64>);

impl Objects {
    fn only(object: Object) -> Self {
        let mut words = vec![0; object / 64 + 1];
        words[object / 64] = 1 << (object % 64);
        Self(words)
    }

    /// Adds those of `more` that `known` lacks, and returns whether there are any.
    fn add(&mut self, more: &Self, known: &Self) -> bool {
        self.0.resize(self.0.len().max(more.0.len()), 0);
        let mut has_grown = false;
        for (index, (own, more)) in self.0.iter_mut().zip(&more.0).enumerate() {
            let new = more & !known.0.get(index).unwrap_or(&0);
            has_grown |= new != 0;
            *own |= new;
        }
        has_grown
    }

    fn iter(&self) -> impl Iterator<Item = Object> {
        let words = self.0.iter().enumerate().filter(|&(_, &word)| word != 0);
        words
            .flat_map(|(index, &word)| (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| 64 * index + bit))
    }
}

#[derive(Default)]
struct Facts {
    known: Objects,
    /// Those that are yet to be passed on.
    new: Objects,
    is_queued: bool,
    flows_to: Vec<Node>,
    uses: Vec<Use>,
}

#[derive(Default)]
pub struct PointsTo {
    /// Sorted.
    roots: Vec<RootId>,
    nodes: FxHashMap<Holder, Node>,
    facts: Vec<Facts>,
    queue: VecDeque<Node>,
}

pub fn is_vtable(cx: &Context, root: RootId) -> bool {
    cx.is_rust && cx[root].name.starts_with("vtable.")
}

/// The words that so many bytes lie in, at an offset from a root's start.
fn words_at(within_pair: Option<u32>, bytes: u32) -> &'static [Part] {
    match within_pair {
        Some(start) if start + bytes <= PAIR / 2 => &[Part::EvenWords],
        Some(start) if start >= PAIR / 2 && start + bytes <= PAIR => &[Part::OddWords],
        _ => WORDS,
    }
}

/// An offset modulo the size of a pair, if that is known.
fn place_in_pair(b: &Builder, mut offset: Value) -> Option<u32> {
    let mut sum = 0;
    while let Some(&[inner, index, stride]) = b.defined_by(offset, Op::Offset) {
        let stride = b.number(stride)? as u32 % PAIR;
        let index = b.number(index).or((stride == 0).then_some(0))?;
        sum += index as u32 % PAIR * stride;
        offset = inner;
    }
    Some((sum + b.number(offset)? as u32 % PAIR) % PAIR)
}

impl PointsTo {
    pub fn find(b: &Builder, order: &[BlockId]) -> Self {
        let mut analysis = Self::default();
        analysis.add_sources(b, order);
        for &block in order {
            b.f[block].insts.iter().for_each(|&value| analysis.add_instruction(b, value));
            for edge in &b.f[block].exit.edges {
                for (&argument, &parameter) in edge.arguments.iter().zip(&b.f[edge.target].parameters) {
                    let [from, to] = [argument, parameter].map(|value| analysis.value(b, value));
                    analysis.connect(from, to);
                }
            }
        }
        analysis.add_method_loads(b, order);
        analysis.solve(b);
        analysis
    }

    pub fn roots(&self, value: Value) -> impl Iterator<Item = RootId> {
        self.objects(Holder::Value(value)).filter_map(|object| self.roots.get(object).copied())
    }

    /// How many objects these values lead to, in any number of steps.
    pub fn reach(&self, values: &[Value]) -> usize {
        let mut pending: Vec<_> = values.iter().map(|&value| Holder::Value(value)).collect();
        let mut seen = FxHashSet::default();
        while let Some(holder) = pending.pop() {
            for object in self.objects(holder).filter(|&object| seen.insert(object)) {
                pending.extend(WORDS.iter().map(|&part| Holder::Memory(object, part)));
            }
        }
        seen.len()
    }

    fn objects(&self, holder: Holder) -> impl Iterator<Item = Object> {
        self.nodes.get(&holder).into_iter().flat_map(|&node| self.facts[node].known.iter())
    }

    fn node(&mut self, holder: Holder) -> Node {
        *self.nodes.entry(holder).or_insert_with(|| {
            self.facts.push(Facts::default());
            self.facts.len() - 1
        })
    }

    fn value(&mut self, b: &Builder, value: Value) -> Node {
        self.node(Holder::Value(b.f.resolve(value)))
    }

    fn object(&self, root: Option<RootId>) -> Object {
        root.and_then(|root| self.roots.binary_search(&root).ok()).unwrap_or(self.roots.len())
    }

    fn seed(&mut self, holder: Holder, root: Option<RootId>) {
        let node = self.node(holder);
        self.offer(node, &Objects::only(self.object(root)));
    }

    /// The pointers that exist before any instruction runs.
    fn add_sources(&mut self, b: &Builder, order: &[BlockId]) {
        let constants = b.f.mentions(order, |value| Some((value, b.cx.constants.root_within(value)?)));
        self.roots = b.cx.with_roots_within(constants.iter().map(|&(_, root)| root).collect());
        constants.into_iter().for_each(|(value, root)| self.seed(Holder::Value(value), Some(root)));
        b.f[BlockId::ENTRY].parameters.iter().for_each(|&parameter| self.seed(Holder::Value(parameter), None));
        for (object, holder) in self.roots.clone().into_iter().enumerate() {
            for piece in b.cx[holder].initial.iter().flatten() {
                let Some(root) = b.cx.constants.root_within(piece.value) else { continue };
                let is_method = is_vtable(b.cx, holder) && matches!(b.cx[root].kind, RootKind::Function(_));
                let parts = if is_method { &[Part::Methods] } else { words_at(Some(piece.offset % PAIR), piece.bytes) };
                parts.iter().for_each(|&part| self.seed(Holder::Memory(object, part), Some(root)));
            }
            if let RootKind::Handles { of } = b.cx[holder].kind {
                WORDS.iter().for_each(|&part| self.seed(Holder::Memory(object, part), Some(of)));
            }
        }
    }

    fn add_instruction(&mut self, b: &Builder, value: Value) {
        let result = self.value(b, value);
        let operands: Vec<_> = b.f.operands(value).iter().map(|&operand| self.value(b, operand)).collect();
        match (b.f[value].op, &operands[..]) {
            (Op::Access(access), &[base, _, ref stored @ ..]) => {
                let lanes = b.as_access(value).map_or(1, |operands| operands.ty.count());
                for &part in words_at(place_in_pair(b, b.f.operands(value)[1]), lanes * u32::from(access.bytes)) {
                    self.facts[base].uses.push(Use::Load(part, result));
                    self.facts[base].uses.extend(stored.iter().map(|&stored| Use::Store(part, stored)));
                }
            }
            // A copy has no result, so that can stand for the bytes on their way.
            (Op::Copy { .. }, &[target, _, source, ..]) => {
                self.facts[source].uses.extend(WORDS.iter().map(|&part| Use::Load(part, result)));
                self.facts[target].uses.extend(WORDS.iter().map(|&part| Use::Store(part, result)));
            }
            (Op::Read(variable), _) => {
                let variable = self.node(Holder::Variable(variable));
                self.connect(variable, result);
            }
            (Op::Write(variable), &[written]) => {
                let variable = self.node(Holder::Variable(variable));
                self.connect(written, variable);
            }
            (Op::Handle(..), _) => self.seed(Holder::Value(value), None),
            (Op::Address, &[base, _]) => self.connect(base, result),
            (Op::CallThrough(_) | Op::Offset | Op::OffsetOf, _) => {}
            _ if b.f[value].ty.is_bool() => {}
            _ => operands.iter().for_each(|&operand| self.connect(operand, result)),
        }
    }

    /// Finds the loads that the pointer of a call is made from.
    fn add_method_loads(&mut self, b: &Builder, order: &[BlockId]) {
        let f = &*b.f;
        let incoming = f.incoming(order);
        let calls = f.insts_in(order).into_iter().filter(|&value| matches!(f[value].op, Op::CallThrough(_)));
        let mut pending: Vec<_> = calls.map(|call| f.resolve(f.operands(call)[0])).collect();
        let mut seen = FxHashSet::default();
        while let Some(value) = pending.pop() {
            match f.op(value).filter(|_| seen.insert(value)) {
                Some(Op::Access(_)) => {
                    let [base, result] = [f.operands(value)[0], value].map(|value| self.value(b, value));
                    self.facts[base].uses.push(Use::Load(Part::Methods, result));
                }
                Some(Op::Parameter) => pending.extend(&incoming[value.index()]),
                Some(_) => pending.extend(f.operands(value).iter().map(|&operand| f.resolve(operand))),
                None => {}
            }
        }
    }

    fn offer(&mut self, node: Node, objects: &Objects) {
        let facts = &mut self.facts[node];
        if facts.new.add(objects, &facts.known) && !std::mem::replace(&mut facts.is_queued, true) {
            self.queue.push_back(node);
        }
    }

    fn connect(&mut self, from: Node, to: Node) {
        self.facts[from].flows_to.push(to);
        self.offer(to, &self.facts[from].known.clone());
    }

    fn solve(&mut self, b: &Builder) {
        while let Some(node) = self.queue.pop_front() {
            let facts = &mut self.facts[node];
            let new = std::mem::take(&mut facts.new);
            facts.known.add(&new, &Objects::default());
            facts.is_queued = false;
            let uses = facts.uses.clone();
            for next in facts.flows_to.clone() {
                self.offer(next, &new);
            }
            for used in uses {
                new.iter().for_each(|object| self.apply(b, object, used));
            }
        }
    }

    fn apply(&mut self, b: &Builder, object: Object, used: Use) {
        let root = self.roots.get(object).map(|&root| &b.cx[root]);
        let (Use::Load(part, _) | Use::Store(part, _)) = used;
        // An offset into device memory counts from no fixed start.
        let is_device = root.is_some_and(|root| root.kind == RootKind::Device);
        let memory = self.node(Holder::Memory(object, if is_device { Part::EvenWords } else { part }));
        match used {
            _ if root.is_some_and(|root| matches!(root.kind, RootKind::Function(_))) => {}
            Use::Load(_, result) => self.connect(memory, result),
            Use::Store(..) if root.is_some_and(|root| root.is_private() && root.read_only) => {}
            Use::Store(_, stored) => self.connect(stored, memory),
        }
    }
}
