//! Finds recursion, and measures what inlining will produce before any of it is built.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Fallible, fault};
use crate::ir::{BlockId, Cfg, Context, Module, Op, SymbolId, Value};
use crate::limits::MAX_INSTRUCTIONS;

/// What a block or an inlined call costs in memory, counted in instructions.
const BLOCK_WEIGHT: usize = 4;

pub struct CallGraph {
    /// The reachable blocks of each function that is called.
    pub orders: Vec<Vec<BlockId>>,
    /// The calls that close a cycle. Without them the graph has none.
    pub recursive: FxHashSet<(SymbolId, Value)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unseen,
    Open,
    Measured(usize),
}

struct Visit {
    function: SymbolId,
    size: usize,
    calls: Vec<(Value, SymbolId)>,
}

/// SPIR-V cannot call an entry point, so even a kernel inlines those.
pub fn is_inlined(module: &Module, cx: &Context, callee: SymbolId) -> bool {
    module[callee]
        .procedure()
        .is_some_and(|callee| callee.body.is_some() && (!cx.platform.keeps_calls || callee.attributes.kernel))
}

impl CallGraph {
    pub fn measure(module: &Module, cx: &Context, starts: &[SymbolId], constructors: &[SymbolId]) -> Fallible<Self> {
        let mut graph = Self { orders: vec![Vec::new(); module.symbols.len()], recursive: FxHashSet::default() };
        let mut progress = vec![Progress::Unseen; module.symbols.len()];
        let prologue =
            constructors.iter().fold(0usize, |sum, &id| sum.saturating_add(graph.size(module, cx, id, &mut progress)));
        let mut total = 0usize;
        for &start in starts {
            total = total.saturating_add(prologue).saturating_add(graph.size(module, cx, start, &mut progress));
            if total > MAX_INSTRUCTIONS {
                let fault = fault!("inlining grows this past the limit of {MAX_INSTRUCTIONS} instructions");
                return Err(fault.help("every call is inlined: turn repeated calls into a loop").at(module[start].at));
            }
        }
        Ok(graph)
    }

    /// Walks depth first from `start`, and returns its size with all that it inlines.
    fn size(&mut self, module: &Module, cx: &Context, start: SymbolId, progress: &mut [Progress]) -> usize {
        let mut stack = Vec::new();
        if progress[start.index()] == Progress::Unseen {
            stack.push(self.open(module, cx, start, progress));
        }
        while let Some(visit) = stack.last_mut() {
            let Some(&(call, callee)) = visit.calls.last() else {
                progress[visit.function.index()] = Progress::Measured(visit.size);
                stack.pop();
                continue;
            };
            match progress[callee.index()] {
                Progress::Unseen => {
                    stack.push(self.open(module, cx, callee, progress));
                    continue;
                }
                Progress::Open => drop(self.recursive.insert((visit.function, call))),
                Progress::Measured(size) if is_inlined(module, cx, callee) => {
                    visit.size = visit.size.saturating_add(size)
                }
                Progress::Measured(_) => {}
            }
            visit.calls.pop();
        }
        if let Progress::Measured(size) = progress[start.index()] { size } else { 0 }
    }

    fn open(&mut self, module: &Module, cx: &Context, function: SymbolId, progress: &mut [Progress]) -> Visit {
        progress[function.index()] = Progress::Open;
        let mut visit = Visit { function, size: 0, calls: Vec::new() };
        let Some(body) = module[function].body() else { return visit };
        let order = Cfg::of(body).order;
        for value in body.insts_in(&order).into_iter().rev().filter(|&value| body[value].op == Op::Call) {
            let callee =
                module.symbol_of(cx, body.operands(value)[0]).filter(|&callee| module[callee].body().is_some());
            visit.calls.extend(callee.map(|callee| (value, callee)));
        }
        visit.size = body.len() + BLOCK_WEIGHT * (body.blocks.len() + visit.calls.len());
        self.orders[function.index()] = order;
        visit
    }
}
