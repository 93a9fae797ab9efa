//! Afterwards an invocation that traps still meets its workgroup at each barrier, which would hang without it.
//!
//! A barrier must be one instruction for all. `shortcuts` serves where it is plain which comes next. Elsewhere a
//! trapped invocation cannot know which the others come to, so the barriers become one, in a loop. Each trip runs the
//! stretch of code that `resume` names, as far as the next barrier. An invocation that is done runs nothing, and leaves
//! once a trip has passed in which no one was at work.

use spirv::{MemorySemantics, Op as S, Scope, StorageClass};

use super::{repair, shortcuts};
use crate::diagnostic::{Fallible, excess};
use crate::ir::{
    BlockId, Builder, Cfg, Constant, Edge, EdgeId, Exit, Lists, Op, Representation, RootKind, Transfer, Type, Value,
};
use crate::limits::MAX_ALTERNATIVES;
use crate::optimise::{self, Lifetimes};

/// Planning shortcuts takes time for each pair of a barrier and a block.
const MAX_SHORTCUTS: usize = 256;

fn is_barrier(b: &Builder, value: Value) -> bool {
    let waits_for_workgroup =
        || b.f.operands(value).first().and_then(|&scope| b.number(scope)) == Some(Scope::Workgroup as u64);
    b.f[value].op.opcode() == Some(S::ControlBarrier) && waits_for_workgroup()
}

/// For each block, whether an edge of it starts a way to one of these.
fn leading_to(edges_into: &Lists<EdgeId>, count: usize, mut stack: Vec<BlockId>) -> Vec<bool> {
    let mut leads = vec![false; count];
    while let Some(block) = stack.pop() {
        let sources = edges_into[block.index()].iter().map(|&(from, _)| from);
        stack.extend(sources.filter(|from| !std::mem::replace(&mut leads[from.index()], true)));
    }
    leads
}

/// Whether one invocation can turn towards a trap where another goes on to a barrier.
fn may_desert(b: &Builder, cfg: &Cfg) -> bool {
    let edges_into = cfg.edges_into();
    let blocks_that = |test: &dyn Fn(BlockId) -> bool| cfg.order.iter().copied().filter(|&block| test(block)).collect();
    let finishes = |block: BlockId| matches!(b.f[block].exit.transfer, Transfer::Return | Transfer::Ended);
    let waits = |block: BlockId| b.f[block].insts.iter().any(|&value| is_barrier(b, value));
    let traps = |block: BlockId| b.f[block].exit.transfer == Transfer::Trap;
    let [may_finish, may_wait, may_trap] = [&finishes as &dyn Fn(_) -> _, &waits, &traps]
        .map(|test| leading_to(&edges_into, b.f.blocks.len(), blocks_that(test)));
    let is_doomed = |edge: &Edge| {
        let block = edge.target;
        !finishes(block) && !may_finish[block.index()] && (traps(block) || may_trap[block.index()])
    };
    cfg.order.iter().any(|&block| may_wait[block.index()] && b.f[block].exit.edges.iter().any(is_doomed))
}

pub fn survive_traps(b: &mut Builder) -> Fallible {
    if !b.f.has_had(|inst| inst.op.opcode() == Some(S::ControlBarrier)) {
        return Ok(());
    }
    if !may_desert(b, &Cfg::of(b.f)) {
        return Ok(());
    }
    let barriers = isolate_barriers(b);
    if barriers.len() >= MAX_ALTERNATIVES {
        return Err(excess!("a shader that may trap before a barrier must have fewer than {MAX_ALTERNATIVES} of them"));
    }
    let has_shortcuts = barriers.len() <= MAX_SHORTCUTS && shortcuts::skip_to_barriers(b, &barriers);
    let cfg = Cfg::of(b.f);
    repair::parameters_to_variables(b, &cfg.order);
    if !has_shortcuts {
        merge_barriers(b, &cfg)?;
    }
    repair::restore_dominance(b);
    optimise::variables_to_values(b, Lifetimes::Unknown);
    optimise::simplify(b)
}

/// Gives each barrier a block of its own, and returns those.
fn isolate_barriers(b: &mut Builder) -> Vec<BlockId> {
    let mut barriers = Vec::new();
    for block in Cfg::of(b.f).order {
        while let Some(place) = b.f[block].insts.iter().rposition(|&value| is_barrier(b, value)) {
            let token = b.f[block].insts.get(place + 1).filter(|&&next| b.f[next].op == Op::Converge);
            b.f.split_block(block, place + 1 + usize::from(token.is_some()));
            barriers.push(b.f.split_block(block, place));
        }
    }
    barriers
}

fn merge_barriers(b: &mut Builder, cfg: &Cfg) -> Fallible {
    let mut machine = Machine {
        resume: b.f.add_variable(Type::I32),
        meeting: b.f.add_block(),
        stretches: vec![b.f.split_block(BlockId::ENTRY, 0)],
        endings: Vec::new(),
        scope: Scope::Workgroup,
        semantics: MemorySemantics::WORKGROUP_MEMORY,
    };
    for block in [machine.stretches[0]].iter().chain(&cfg.order[1..]) {
        machine.cut(b, *block);
    }
    machine.assemble(b)
}

/// From this value on, `resume` says that the invocation is done. Those above it name an ending.
const DONE: u32 = 1 << 16;

struct Machine {
    resume: u32,
    /// The block of the one barrier.
    meeting: BlockId,
    stretches: Vec<BlockId>,
    /// The blocks whose one instruction ends the invocation. They wait until the loop is over.
    endings: Vec<BlockId>,
    /// The widest of the barriers' own.
    scope: Scope,
    semantics: MemorySemantics,
}

impl Machine {
    fn pause(&self, b: &mut Builder, block: BlockId, resume: u32) {
        b.block = block;
        let resume = b.word(resume);
        b.push(Op::Write(self.resume), Type::VOID, &[resume]);
        b.end(Exit::jump(self.meeting, Vec::new()));
    }

    fn cut(&mut self, b: &mut Builder, mut block: BlockId) {
        while let Some(place) = b.f[block].insts.iter().position(|&value| is_barrier(b, value)) {
            let barrier = b.f[block].insts.remove(place);
            if let &[_, scope, semantics] = b.f.operands(barrier) {
                self.scope = if b.number(scope).is_some_and(|scope| scope >= Scope::Workgroup as u64) {
                    self.scope
                } else {
                    Scope::Device
                };
                self.semantics |= MemorySemantics::from_bits_truncate(b.number(semantics).unwrap_or(u64::MAX) as u32);
            }
            let rest = b.f.split_block(block, place);
            self.pause(b, block, self.stretches.len() as u32);
            self.stretches.push(rest);
            block = rest;
        }
        if b.f[block].exit.transfer == Transfer::Ended {
            self.endings.push(b.f.split_block(block, b.f[block].insts.len() - 1));
            self.pause(b, block, DONE + self.endings.len() as u32);
        } else if b.f[block].exit.edges.is_empty() {
            self.pause(b, block, DONE);
        }
    }

    fn wait(&self, b: &mut Builder) {
        let memories =
            MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
        let semantics = (self.semantics & memories) | MemorySemantics::ACQUIRE_RELEASE;
        let operands = [Scope::Workgroup as u32, self.scope as u32, semantics.bits()].map(|word| b.word(word));
        b.spirv(S::ControlBarrier, Type::VOID, &operands);
    }

    /// Each arm of the switch has the value of `resume` that follows the one before, from `first` on.
    fn switch(&self, b: &mut Builder, default: BlockId, first: u32, arms: &[BlockId]) {
        let resume = b.push(Op::Read(self.resume), Type::I32, &[]);
        let cases = (first..).take(arms.len()).map(|case| b.word(case)).collect();
        b.end(Exit::new(
            Transfer::Switch(cases),
            Some(resume),
            [default].iter().chain(arms).map(|&arm| Edge::from(arm)).collect(),
        ));
    }

    fn assemble(self, b: &mut Builder) -> Fallible {
        let latest = latest_busy_trip(b)?;
        let trips = b.f.add_variable(Type::I32);
        let [top, after, end] = [(); 3].map(|()| b.f.add_block());
        let relaxed = [b.word(Scope::Workgroup as u32), b.word(0)];
        let zero = b.word(0);
        b.block = BlockId::ENTRY;
        b.spirv(S::AtomicStore, Type::VOID, &[latest, relaxed[0], relaxed[1], zero]);
        self.wait(b);
        b.push(Op::Write(trips), Type::VOID, &[zero]);
        b.push(Op::Write(self.resume), Type::VOID, &[zero]);
        b.end(Exit::jump(top, Vec::new()));

        b.block = top;
        self.switch(b, self.meeting, 0, &self.stretches);

        b.block = self.meeting;
        let earlier = b.push(Op::Read(trips), Type::I32, &[]);
        let trip = b.add(earlier, 1);
        b.push(Op::Write(trips), Type::VOID, &[trip]);
        let resume = b.push(Op::Read(self.resume), Type::I32, &[]);
        let is_busy = b.ult(resume, DONE);
        b.choose(is_busy, Type::VOID, &mut |b, is_busy| {
            Ok(if is_busy {
                b.spirv(S::AtomicStore, Type::VOID, &[latest, relaxed[0], relaxed[1], trip])
            } else {
                zero
            })
        })?;
        self.wait(b);
        // Someone may have stored the next trip's number already, which is only possible if this one was busy too.
        let seen = b.spirv(S::AtomicLoad, Type::I32, &[latest, relaxed[0], relaxed[1]]);
        let is_over = b.ult(seen, trip);
        b.end(Exit::branch(is_over, after, top));

        b.block = after;
        self.switch(b, end, DONE + 1, &self.endings);
        b.f[end].exit = Exit::last(Transfer::Return);
        Ok(())
    }
}

/// The pointer to a word of workgroup memory.
fn latest_busy_trip(b: &mut Builder) -> Fallible<Value> {
    let root = b.cx.add_root(RootKind::Global, StorageClass::Workgroup, Type::I32, b.at)?;
    b.cx[root].name = "latest_busy_trip".into();
    b.cx[root].representation =
        Some(Representation { data: b.cx[root].data.clone(), written: true, ..Representation::default() });
    let pointer = b.cx.typed_pointer(StorageClass::Workgroup, Type::I32);
    Ok(b.cx.constants.intern(pointer, Constant::Variable(root)))
}
