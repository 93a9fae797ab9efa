//! Afterwards a block's parameter holds a pointer's parts or an object itself, and not the word that stood for it.
//!
//! A promoted variable merges such words. The operation that takes the word apart moves up to where each was made.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Builder, Cfg, Op, Type, Value};

/// What takes a word apart, and the type that it yields.
type Projection = (Op, Type);

/// Returns whether it moved any.
pub fn unpack(b: &mut Builder) -> bool {
    let is_projection = |op| matches!(op, Op::BaseOf | Op::OffsetOf | Op::Unwrap);
    if !b.f.has_had(|inst| is_projection(inst.op)) {
        return false;
    }
    let cfg = Cfg::of(b.f);
    let mut users = b.f.insts_in(&cfg.order);
    users.retain(|&user| is_projection(b.f[user].op) && b.f.op(b.f.operands(user)[0]) == Some(Op::Parameter));
    if users.is_empty() {
        return false;
    }
    let is_packed = find_packed(b, &cfg.order);
    users.retain(|&user| is_packed[b.f.operands(user)[0].index()]);
    let mut unpacker =
        Unpacker { homes: b.f.homes(&cfg.order), is_packed, projected: FxHashMap::default(), pending: Vec::new() };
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
    for &block in &cfg.order {
        let mut insts = std::mem::take(&mut b.f[block].insts);
        insts.retain(|&value| b.f.resolve(value) == value);
        b.f[block].insts = insts;
    }
    b.f.resolve_uses(&cfg.order);
    !users.is_empty()
}

/// For each parameter, whether an address or a stand-in flows into it.
fn find_packed(b: &Builder, order: &[BlockId]) -> Vec<bool> {
    let mut flows = Vec::new();
    let mut news = Vec::new();
    for edge in order.iter().flat_map(|&block| &b.f[block].exit.edges) {
        for (&parameter, &argument) in b.f[edge.target].parameters.iter().zip(&edge.arguments) {
            match b.f.op(argument) {
                Some(Op::Parameter) => flows.push((argument, parameter)),
                Some(Op::Wrap) => news.push(parameter),
                _ => news.extend(b.as_address(argument).map(|_| parameter)),
            }
        }
    }
    flows.sort_unstable();
    let mut is_packed = vec![false; b.f.len()];
    while let Some(parameter) = news.pop() {
        if !std::mem::replace(&mut is_packed[parameter.index()], true) {
            let onward = &flows[flows.partition_point(|&(from, _)| from < parameter)..];
            news.extend(onward.iter().take_while(|&&(from, _)| from == parameter).map(|&(_, to)| to));
        }
    }
    is_packed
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
