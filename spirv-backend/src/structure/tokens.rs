//! Reads the convergence tokens, and removes them.
//!
//! A wave operation before a `break` lies outside its natural loop, yet must run inside it. So each use of a loop's
//! token counts as an edge back to that loop's header, and the loop grows to hold it.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Builder, Dominators, Op, Value};

/// Returns the edges that are not there, each from a user to a header.
pub fn take_tokens(b: &mut Builder) -> Vec<(BlockId, BlockId)> {
    let is_token = |op| matches!(op, Op::LoopToken | Op::Converge);
    if !b.f.has_had(|inst| is_token(inst.op)) {
        return Vec::new();
    }
    let dominators = Dominators::of(b.f);
    let mut headers: FxHashMap<Value, BlockId> = FxHashMap::default();
    let mut growth = Vec::new();
    for &block in &dominators.cfg.order {
        // An optimiser may have unrolled the loop and left its token, which then gathers what its parent does.
        let heads_a_loop =
            dominators.edges_into[block.index()].iter().any(|&(latch, _)| dominators.dominates(block, latch));
        let insts = std::mem::take(&mut b.f[block].insts);
        let mut piece = block;
        let mut last_use = None;
        for value in insts {
            if !is_token(b.f[value].op) {
                b.f[piece].insts.push(value);
                continue;
            }
            let header = headers.get(&b.f.operands(value)[0]).copied();
            if b.f[value].op == Op::LoopToken {
                headers.extend(if heads_a_loop { Some(block) } else { header }.map(|header| (value, header)));
                growth.extend(header.filter(|&outer| heads_a_loop && outer != block).map(|outer| (block, outer)));
                continue;
            }
            if let Some((_, end)) = last_use.filter(|&(earlier, _)| earlier != header) {
                piece = b.f.split_block(piece, end);
            }
            growth.extend(header.map(|header| (piece, header)));
            last_use = Some((header, b.f[piece].insts.len()));
        }
    }
    growth
}
