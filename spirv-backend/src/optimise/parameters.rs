//! Afterwards a block's parameter holds a pointer's parts or an object itself, and not the word that stood for it.
//!
//! A promoted variable merges such words. The operation that takes the word apart moves up to where each was made.
//! Where only addresses merge, the word is made anew from the merged parts, so that comparisons of it fold too.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Builder, Cfg, Op, Type, Value};

/// What takes a word apart, and the type that it yields.
type Projection = (Op, Type);

/// Returns whether it moved any.
pub fn unpack(b: &mut Builder) -> bool {
    if !b.f.has_had(|inst| is_projection(inst.op) || inst.op == Op::Address) {
        return false;
    }
    let cfg = Cfg::of(b.f);
    let flows = Flows::of(b, &cfg.order);
    if flows.packed.is_empty() {
        return false;
    }
    let is_packed = flows.reach(b, &flows.packed);
    let is_mixed = flows.reach(b, &flows.other);
    let mut users = b.f.insts_in(&cfg.order);
    users.retain(|&user| is_projection(b.f[user].op) && b.f.op(b.f.operands(user)[0]) == Some(Op::Parameter));
    users.retain(|&user| is_packed[b.f.operands(user)[0].index()]);
    let parameters = cfg.order.iter().flat_map(|&block| b.f[block].parameters.iter().map(move |&word| (block, word)));
    let addresses: Vec<_> = parameters.filter(|(_, word)| is_packed[word.index()] && !is_mixed[word.index()]).collect();
    let mut unpacker =
        Unpacker { homes: b.f.homes(&cfg.order), is_packed, projected: FxHashMap::default(), pending: Vec::new() };
    let mut remade = Vec::new();
    for &(block, word) in &addresses {
        b.at = b.f[word].at;
        let parts = [Op::BaseOf, Op::OffsetOf].map(|op| unpacker.project(b, (op, Type::I32), word));
        remade.push(b.prepend(block, |b| b.push(Op::Address, Type::I32, &parts)));
    }
    for &user in &users {
        b.at = b.f[user].at;
        let projected = unpacker.project(b, (b.f[user].op, b.f[user].ty), b.f.operands(user)[0]);
        b.f.replace(user, projected);
    }
    let edges_into = cfg.edges_into();
    // In the order in which the parameters were added, as their arguments must be.
    let mut done = 0;
    while let Some(&(projection, parameter, block)) = unpacker.pending.get(done) {
        done += 1;
        let place = b.f[block].parameters.iter().position(|&other| other == parameter).unwrap_or(0);
        for &(from, edge) in &edges_into[block.index()] {
            b.block = from;
            let argument = unpacker.project(b, projection, b.f.resolve(b.f[from].exit.edges[edge].arguments[place]));
            let edges = b.f[from].exit.edges.iter_mut().filter(|edge| edge.target == block);
            edges.for_each(|edge| edge.arguments.push(argument));
        }
    }
    for (&(_, word), address) in addresses.iter().zip(remade) {
        b.f.replace(word, address);
    }
    for &block in &cfg.order {
        let mut insts = std::mem::take(&mut b.f[block].insts);
        insts.retain(|&value| b.f.resolve(value) == value);
        b.f[block].insts = insts;
    }
    b.f.resolve_uses(&cfg.order);
    !users.is_empty() || !addresses.is_empty()
}

fn is_projection(op: Op) -> bool {
    matches!(op, Op::BaseOf | Op::OffsetOf | Op::Unwrap)
}

/// What flows into a function's parameters.
#[derive(Default)]
struct Flows {
    /// From one parameter to another, sorted.
    between: Vec<(Value, Value)>,
    /// The parameters that get an address or a stand-in.
    packed: Vec<Value>,
    /// Those that get anything but an address or a constant.
    other: Vec<Value>,
}

impl Flows {
    fn of(b: &Builder, order: &[BlockId]) -> Self {
        let mut flows = Self { other: b.f[BlockId::ENTRY].parameters.clone(), ..Self::default() };
        for edge in order.iter().flat_map(|&block| &b.f[block].exit.edges) {
            let passed = b.f[edge.target].parameters.iter().zip(&edge.arguments);
            for (&parameter, &argument) in passed.filter(|&(&parameter, _)| b.f.resolve(parameter) == parameter) {
                let argument = b.f.resolve(argument);
                match b.f.op(argument) {
                    Some(Op::Parameter) => flows.between.push((argument, parameter)),
                    _ if b.as_address(argument).is_some() => flows.packed.push(parameter),
                    Some(op) => {
                        flows.other.push(parameter);
                        flows.packed.extend((op == Op::Wrap).then_some(parameter));
                    }
                    None => {}
                }
            }
        }
        flows.between.sort_unstable();
        flows
    }

    /// For each value, whether it is one of these parameters or gets what they hold.
    fn reach(&self, b: &Builder, parameters: &[Value]) -> Vec<bool> {
        let mut is_reached = vec![false; b.f.len()];
        let mut news = parameters.to_vec();
        while let Some(parameter) = news.pop() {
            if !std::mem::replace(&mut is_reached[parameter.index()], true) {
                let onward = &self.between[self.between.partition_point(|&(from, _)| from < parameter)..];
                news.extend(onward.iter().take_while(|&&(from, _)| from == parameter).map(|&(_, to)| to));
            }
        }
        is_reached
    }
}

struct Unpacker {
    homes: Vec<Option<BlockId>>,
    is_packed: Vec<bool>,
    projected: FxHashMap<(Projection, Value), Value>,
    /// The old parameters whose new ones have no arguments yet, with their blocks.
    pending: Vec<(Projection, Value, BlockId)>,
}

impl Unpacker {
    fn project(&mut self, b: &mut Builder, projection: Projection, word: Value) -> Value {
        let (op, ty) = projection;
        let is_packed = !word.is_constant() && self.is_packed.get(word.index()) == Some(&true);
        let Some(block) = is_packed.then(|| self.homes[word.index()]).flatten() else { return b.push(op, ty, &[word]) };
        *self.projected.entry((projection, word)).or_insert_with(|| {
            self.pending.push((projection, word, block));
            b.f.add_parameter(block, ty, b.at)
        })
    }
}
