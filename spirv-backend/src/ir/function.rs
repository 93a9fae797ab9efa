//! Functions: an arena of instructions, and blocks that list them.

use std::ops::{Index, IndexMut};

use super::{Cfg, FastMath, Lists, NodeId, Op, Type, index_type};
use crate::diagnostic::Position;

/// An instruction or parameter of the function at hand, or a constant of the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

impl Value {
    const CONSTANT: u32 = 1 << 31;

    pub(super) fn constant(index: usize) -> Self {
        Self(index as u32 | Self::CONSTANT)
    }

    #[inline(always)]
    pub fn is_constant(self) -> bool {
        self.0 >= Self::CONSTANT
    }

    /// The index among the constants, or among the function's instructions.
    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & !Self::CONSTANT) as usize
    }
}

index_type!(
    /// A block of the function at hand.
    BlockId
);

impl BlockId {
    pub const ENTRY: Self = Self(0);
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: Type,
    pub at: Position,
    pub fast_math: FastMath,
    /// A descriptor, or a pointer into one, that may differ between invocations.
    pub non_uniform: bool,
    /// A load from memory that nothing writes.
    pub immutable: bool,
    /// The logarithm of the least alignment that a call promises of its pointers.
    pub align_log2: u8,
    operands: (u32, u32),
    replacement: Option<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Those of the entry block are the function's.
    pub parameters: Vec<Value>,
    pub insts: Vec<Value>,
    pub exit: Exit,
}

/// How a block ends.
#[derive(Clone, Debug, Default)]
pub struct Exit {
    pub transfer: Transfer,
    /// The condition, the selector or the returned value.
    pub operand: Option<Value>,
    /// Edges to the same block carry the same arguments.
    pub edges: Vec<Edge>,
    pub hint: Hint,
    /// Present on the headers of structured constructs.
    pub merge: Option<Merge>,
    pub at: Position,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Transfer {
    /// No execution comes here.
    #[default]
    Unreachable,
    /// Ends the invocation, as a panic does.
    Trap,
    Return,
    /// The block's last instruction ends the invocation itself, as `OpKill` does.
    Ended,
    Jump,
    /// Takes the first edge if the condition holds.
    Branch,
    /// The first edge is the default, and each case has one of the rest.
    Switch(Vec<Value>),
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub target: BlockId,
    pub arguments: Vec<Value>,
}

/// Advice to the driver on a branch or a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hint {
    #[default]
    None,
    /// The metadata that holds the advice, until expansion reads it.
    Unread(NodeId),
    Flatten,
    DontFlatten,
    Unroll,
    /// Unroll this many trips at a time.
    UnrollBy(u32),
    DontUnroll,
}

#[derive(Clone, Copy, Debug)]
pub enum Merge {
    Selection(BlockId),
    Loop { merge: BlockId, continuing: BlockId },
}

impl From<BlockId> for Edge {
    fn from(target: BlockId) -> Self {
        Self { target, arguments: Vec::new() }
    }
}

impl Hint {
    pub fn is_for_loop(self) -> bool {
        matches!(self, Self::Unroll | Self::UnrollBy(_) | Self::DontUnroll)
    }
}

impl Exit {
    /// An exit that leads nowhere.
    pub fn last(transfer: Transfer) -> Self {
        Self::new(transfer, None, Vec::new())
    }
    pub fn new(transfer: Transfer, operand: Option<Value>, edges: Vec<Edge>) -> Self {
        Self { transfer, operand, edges, ..Self::default() }
    }

    pub fn jump(target: BlockId, arguments: Vec<Value>) -> Self {
        Self::new(Transfer::Jump, None, vec![Edge { target, arguments }])
    }

    pub fn branch(condition: Value, then: impl Into<Edge>, otherwise: impl Into<Edge>) -> Self {
        Self::new(Transfer::Branch, Some(condition), vec![then.into(), otherwise.into()])
    }

    /// Becomes a jump along one of its edges.
    pub fn keep_only(&mut self, edge: usize) {
        *self = Self { at: self.at, ..Self::new(Transfer::Jump, None, vec![self.edges.swap_remove(edge)]) };
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.operand.into_iter().chain(self.edges.iter().flat_map(|edge| edge.arguments.iter().copied()))
    }

    pub fn map_values(&mut self, mut map: impl FnMut(Value) -> Value) {
        self.operand = self.operand.map(&mut map);
        for edge in &mut self.edges {
            for argument in &mut edge.arguments {
                *argument = map(*argument);
            }
        }
    }
}

/// Blocks that the entry does not reach are ignored, and may hold anything.
#[derive(Clone, Debug)]
pub struct Function {
    insts: Vec<Inst>,
    operands: Vec<Value>,
    pub blocks: Vec<Block>,
    /// The types of the variables that [`Op::Read`] and [`Op::Write`] name.
    pub variables: Vec<Type>,
}

impl Default for Function {
    fn default() -> Self {
        Self { insts: Vec::new(), operands: Vec::new(), blocks: vec![Block::default()], variables: Vec::new() }
    }
}

impl Function {
    /// One more than the highest index of a value.
    pub fn len(&self) -> usize {
        self.insts.len()
    }

    /// Creates an instruction that no block lists yet.
    pub fn create(&mut self, op: Op, ty: Type, operands: &[Value], at: Position) -> Value {
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        let operands = (start, self.operands.len() as u32);
        self.insts.push(Inst {
            op,
            ty,
            at,
            fast_math: FastMath::default(),
            non_uniform: false,
            immutable: false,
            align_log2: 0,
            operands,
            replacement: None,
        });
        Value(self.insts.len() as u32 - 1)
    }

    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub fn add_parameter(&mut self, block: BlockId, ty: Type, at: Position) -> Value {
        let parameter = self.create(Op::Parameter, ty, &[], at);
        self[block].parameters.push(parameter);
        parameter
    }

    pub fn add_variable(&mut self, ty: Type) -> u32 {
        self.variables.push(ty);
        self.variables.len() as u32 - 1
    }

    #[inline(always)]
    pub fn operands(&self, value: Value) -> &[Value] {
        let (start, end) = self[value].operands;
        &self.operands[start as usize..end as usize]
    }

    pub fn operands_mut(&mut self, value: Value) -> &mut [Value] {
        let (start, end) = self[value].operands;
        &mut self.operands[start as usize..end as usize]
    }

    /// The operation that defines a value, unless it is a constant.
    #[inline(always)]
    pub fn op(&self, value: Value) -> Option<Op> {
        if value.is_constant() { None } else { Some(self[value].op) }
    }

    /// Makes every use of `old` a use of `new`, as each is next resolved.
    pub fn replace(&mut self, old: Value, new: Value) {
        self[old].replacement = Some(new);
    }

    /// What a value has been replaced by, or else itself.
    pub fn resolve(&self, mut value: Value) -> Value {
        while !value.is_constant()
            && let Some(replacement) = self[value].replacement
        {
            value = replacement;
        }
        value
    }

    pub fn resolve_operands(&mut self, value: Value) {
        let (mut at, end) = self[value].operands;
        while at < end {
            self.operands[at as usize] = self.resolve(self.operands[at as usize]);
            at += 1;
        }
    }

    /// Resolves every use in these blocks.
    pub fn resolve_uses(&mut self, blocks: &[BlockId]) {
        for &block in blocks {
            let mut taken = std::mem::take(&mut self[block]);
            for &value in &taken.insts {
                self.resolve_operands(value);
            }
            taken.exit.map_values(|value| self.resolve(value));
            self[block] = taken;
        }
    }

    /// The instructions of these blocks, in order.
    pub fn insts_in(&self, blocks: &[BlockId]) -> Vec<Value> {
        let mut insts = Vec::new();
        for &block in blocks {
            insts.extend_from_slice(&self[block].insts);
        }
        insts
    }

    /// The instructions that the entry reaches, each after those that it uses.
    pub fn live_insts(&self) -> Vec<Value> {
        self.insts_in(&Cfg::of(self).order)
    }

    /// Moves a block's instructions from `at` on, and its exit, to a new block that it jumps to.
    pub fn split_block(&mut self, block: BlockId, at: usize) -> BlockId {
        let rest = self.add_block();
        self[rest].insts = self[block].insts.split_off(at);
        self[rest].exit = std::mem::replace(&mut self[block].exit, Exit::jump(rest, Vec::new()));
        rest
    }

    /// What `pick` finds among the constants that these blocks use, sorted and each once.
    pub fn mentions<T: Ord>(&self, blocks: &[BlockId], pick: impl Fn(Value) -> Option<T>) -> Vec<T> {
        let mut found = Vec::new();
        for &block in blocks {
            for &value in &self[block].insts {
                for &operand in self.operands(value) {
                    found.extend(if operand.is_constant() { pick(operand) } else { None });
                }
            }
            found.extend(self[block].exit.values().filter_map(&pick));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// For each value, how often these blocks use it.
    pub fn use_counts(&self, blocks: &[BlockId]) -> Vec<u32> {
        let mut counts = vec![0; self.len()];
        for &block in blocks {
            let operands = self[block].insts.iter().flat_map(|&value| self.operands(value)).copied();
            for used in operands.chain(self[block].exit.values()).filter(|used| !used.is_constant()) {
                counts[used.index()] += 1;
            }
        }
        counts
    }

    /// For each parameter of these blocks, the arguments that they pass to it.
    pub fn incoming(&self, blocks: &[BlockId]) -> Lists<Value> {
        let mut pairs = Vec::new();
        for edge in blocks.iter().flat_map(|&block| &self[block].exit.edges).filter(|edge| !edge.arguments.is_empty()) {
            for (parameter, &argument) in self[edge.target].parameters.iter().zip(&edge.arguments) {
                pairs.push((parameter.index(), self.resolve(argument)));
            }
        }
        if pairs.is_empty() { Lists::build(0, |_, _| {}) } else { Lists::grouped(self.len(), &pairs) }
    }

    /// Whether an instruction that passes the test was ever created. Far cheaper than looking for one that is live.
    pub fn has_had(&self, test: impl Fn(&Inst) -> bool) -> bool {
        self.insts.iter().any(test)
    }

    /// For each value, the block among these that defines it.
    pub fn homes(&self, blocks: &[BlockId]) -> Vec<Option<BlockId>> {
        let mut homes = vec![None; self.len()];
        for &block in blocks {
            for value in self[block].parameters.iter().chain(&self[block].insts) {
                homes[value.index()] = Some(block);
            }
        }
        homes
    }
}

macro_rules! index_function {
    ($index:ty, $field:ident, $output:ty) => {
        impl Index<$index> for Function {
            type Output = $output;

            #[inline(always)]
            fn index(&self, index: $index) -> &$output {
                &self.$field.as_slice()[index.0 as usize]
            }
        }

        impl IndexMut<$index> for Function {
            #[inline(always)]
            fn index_mut(&mut self, index: $index) -> &mut $output {
                &mut self.$field.as_mut_slice()[index.0 as usize]
            }
        }
    };
}
index_function!(Value, insts, Inst);
index_function!(BlockId, blocks, Block);
