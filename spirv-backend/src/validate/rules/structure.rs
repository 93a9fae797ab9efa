//! Structured control flow, which shaders must have.
//!
//! The specification defines each construct as a set of blocks, by dominance in the graph that also has an edge from
//! each header to its merge block and continue target. Here one walk of that dominator tree gives each block its
//! innermost construct. Then no edge can enter a construct but at its top, and each exit is judged on its own.

use rustc_hash::FxHashMap;
use spirv::Op;

use super::flow::Graph;
use crate::validate::dominators::Dominators;
use crate::validate::module::Inst;
use crate::validate::{Invalid, Verdict};

const MAX_DEPTH: u32 = 1023;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Function,
    Selection,
    Switch,
    Case,
    Loop,
    Continue,
}

#[derive(Clone, Copy)]
struct Construct {
    kind: Kind,
    /// Its first block.
    top: usize,
    /// The header of the loop that a branch from here may break or continue.
    in_loop: Option<usize>,
    /// The header of the switch that a branch from here may break.
    in_switch: Option<usize>,
    depth: u32,
}

/// What a block is to the constructs around it.
#[derive(Clone, Copy, Default)]
struct Block {
    /// Set for a header.
    merge: Option<usize>,
    /// Set for a loop header.
    continue_target: Option<usize>,
    is_merge: bool,
    is_continue_target: bool,
    /// Whether any switch leads here.
    is_case: bool,
    /// The innermost construct that holds the label.
    outer: usize,
    /// The innermost construct that holds the terminator. They differ for a header.
    inner: usize,
    back_edges: u32,
}

struct Structure<'g, 'm, 'a> {
    graph: &'g Graph<'m, 'a>,
    /// Of the graph with the headers' edges.
    dominators: Dominators,
    /// Of the graph without them.
    executable: &'g Dominators,
    blocks: Vec<Block>,
    constructs: Vec<Construct>,
    /// From the top of a case to the top of the case that it falls into.
    fallthroughs: FxHashMap<usize, usize>,
}

pub fn check(graph: &Graph, executable: &Dominators, reconverges: bool) -> Verdict {
    let mut structure = Structure::new(graph, executable)?;
    structure.nest()?;
    for &(from, to) in &graph.edges {
        if structure.dominators.is_reachable(from) {
            structure.edge(from, to)?;
        }
    }
    let mut is_exit = vec![false; graph.len()];
    for &block in &structure.dominators.reverse_postorder {
        structure.block(block, &mut is_exit)?;
    }
    if reconverges { structure.reconvergence() } else { Ok(()) }
}

/// The merge instruction of a block, if it is a header.
fn merge_instruction<'m, 'a>(terminator: Inst<'m, 'a>) -> Option<Inst<'m, 'a>> {
    Some(terminator.module.at(terminator.index - 1))
        .filter(|inst| matches!(inst.op, Op::SelectionMerge | Op::LoopMerge))
}

impl<'g, 'm, 'a> Structure<'g, 'm, 'a> {
    fn new(graph: &'g Graph<'m, 'a>, executable: &'g Dominators) -> Result<Self, Invalid> {
        let mut blocks = vec![Block::default(); graph.len()];
        let mut edges = Vec::new();
        for header in 0..graph.len() {
            let terminator = graph.terminator(header);
            let Some(inst) = merge_instruction(terminator) else { continue };
            let mut targets = graph.targets(inst);
            let merge = targets.next();
            let continue_target = targets.next();
            blocks[header].merge = merge;
            blocks[header].continue_target = continue_target;
            if let Some(merge) = merge {
                ensure!(inst, !std::mem::replace(&mut blocks[merge].is_merge, true), "two headers share a merge block");
            }
            continue_target.inspect(|&target| blocks[target].is_continue_target = true);
            if terminator.op == Op::Switch {
                graph.targets(terminator).for_each(|case| blocks[case].is_case = true);
            }
            edges.extend(graph.targets(inst).map(|target| (header, target)));
        }
        edges.extend(&graph.edges);
        let constructs = vec![Construct { kind: Kind::Function, top: 0, in_loop: None, in_switch: None, depth: 0 }];
        let dominators = Dominators::new(graph.len(), &edges);
        Ok(Self { graph, dominators, executable, blocks, constructs, fallthroughs: FxHashMap::default() })
    }

    fn nest(&mut self) -> Verdict {
        for position in 0..self.dominators.reverse_postorder.len() {
            let block = self.dominators.reverse_postorder[position];
            let outer = match self.dominators.immediate(block).map(|header| (header, self.blocks[header])) {
                None => 0,
                Some((_, above)) if above.merge == Some(block) => above.outer,
                Some((_, above)) if above.continue_target == Some(block) => {
                    self.open(Kind::Continue, block, above.inner)
                }
                Some((header, above)) if self.switches_to(header, block) => self.open(Kind::Case, block, above.inner),
                Some((_, above)) => above.inner,
            };
            let terminator = self.graph.terminator(block);
            let inner = match self.blocks[block] {
                Block { merge: None, .. } => outer,
                Block { continue_target: Some(_), .. } => self.open(Kind::Loop, block, outer),
                _ if terminator.op == Op::Switch => self.open(Kind::Switch, block, outer),
                _ => self.open(Kind::Selection, block, outer),
            };
            self.blocks[block].outer = outer;
            self.blocks[block].inner = inner;

            let Some(inst) = merge_instruction(terminator) else { continue };
            ensure!(inst, self.constructs[inner].depth <= MAX_DEPTH, "constructs nest at most {MAX_DEPTH} deep");
            for (role, target) in ["merge block", "continue target"].into_iter().zip(self.graph.targets(inst)) {
                let continues_itself = target == block && self.blocks[block].continue_target == Some(block);
                ensure!(
                    inst,
                    continues_itself || self.dominators.immediate(target) == Some(block),
                    "a header must dominate its {role}"
                );
            }
        }
        Ok(())
    }

    fn switches_to(&self, header: usize, block: usize) -> bool {
        self.constructs[self.blocks[header].inner].kind == Kind::Switch
            && self.blocks[header].merge.is_some()
            && self.graph.predecessors.of(block).binary_search(&header).is_ok()
    }

    fn open(&mut self, kind: Kind, top: usize, parent: usize) -> usize {
        let mut construct = Construct { kind, top, ..self.constructs[parent] };
        match kind {
            Kind::Loop => (construct.in_loop, construct.in_switch) = (Some(top), None),
            Kind::Switch => construct.in_switch = Some(top),
            _ => {}
        }
        construct.depth += u32::from(!matches!(kind, Kind::Case | Kind::Continue));
        self.constructs.push(construct);
        self.constructs.len() - 1
    }

    fn edge(&mut self, from: usize, to: usize) -> Verdict {
        let inst = self.graph.terminator(from);
        let label = self.graph.label(to).id;
        let source = self.blocks[from];
        let target = self.blocks[to];
        let construct = self.constructs[source.inner];
        if self.dominators.dominates(to, from) {
            ensure!(inst, target.continue_target.is_some(), "a back edge must lead to a loop header, unlike %{label}");
            let continues = construct.kind == Kind::Continue && construct.in_loop == Some(to);
            let alone = from == to && target.continue_target == Some(to);
            ensure!(inst, continues || alone, "a back edge must come from its loop's continue construct");
            self.blocks[to].back_edges += 1;
            return Ok(());
        }
        ensure!(inst, self.dominators.precedes(from, to), "the branch to %{label} closes a cycle that is no loop");

        let merges = |header: Option<usize>| header.is_some_and(|header| self.blocks[header].merge == Some(to));
        let continues = construct.in_loop.is_some_and(|header| self.blocks[header].continue_target == Some(to));
        let leaves = merges(construct.in_switch) || merges(construct.in_loop) || continues;
        let entered = self.constructs[target.outer];
        let enters_case = entered.kind == Kind::Case && entered.top == to && entered.in_switch == construct.in_switch;
        let legal = match construct.kind {
            Kind::Switch => merges(Some(from)) || enters_case,
            Kind::Case if enters_case && !self.executable.is_reachable(from) => true,
            Kind::Case if enters_case => {
                let earlier = self.fallthroughs.insert(construct.top, to);
                ensure!(inst, earlier.is_none_or(|earlier| earlier == to), "a case falls into at most one other");
                true
            }
            _ if target.outer == source.inner => true,
            Kind::Selection if merges(Some(construct.top)) => true,
            // Only the block with the back edge may leave a continue construct.
            _ if self.is_continuing(source.inner) => {
                let loops = self.graph.targets(inst).any(|other| Some(other) == construct.in_loop);
                merges(construct.in_switch) || merges(construct.in_loop) && loops
            }
            _ => leaves,
        };
        ensure!(inst, legal, "the branch to %{label} leaves its construct by no structured exit");
        Ok(())
    }

    /// Whether a construct lies in the continue construct of its innermost loop.
    fn is_continuing(&self, construct: usize) -> bool {
        let Construct { top, in_loop, .. } = self.constructs[construct];
        let target = in_loop.and_then(|header| self.blocks[header].continue_target.filter(|&target| target != header));
        target.is_some_and(|target| self.dominators.dominates(target, top))
    }

    /// `is_exit` marks the blocks that a branch may choose without starting a selection.
    fn block(&self, block: usize, is_exit: &mut [bool]) -> Verdict {
        let inst = self.graph.terminator(block);
        let this = self.blocks[block];
        for exit in [this.merge, this.continue_target].into_iter().flatten() {
            is_exit[exit] = true;
        }
        if this.continue_target == Some(block) {
            let alone = self.graph.targets(inst).all(|target| target == block || Some(target) == this.merge);
            ensure!(inst, alone, "a header that is its own continue target is the whole of its loop");
        }
        if this.continue_target.is_some() {
            ensure!(self.graph.label(block), this.back_edges == 1, "a loop has exactly one back edge");
            is_exit[block] = true;
        }
        match inst.op {
            Op::Branch => {}
            Op::BranchConditional => {
                let onward =
                    self.graph.targets(inst).filter(|&target| !std::mem::replace(&mut is_exit[target], true)).count();
                let selects = self.constructs[this.inner].kind == Kind::Selection && this.merge.is_some();
                ensure!(inst, selects || onward < 2, "a branch between two paths needs an OpSelectionMerge");
            }
            Op::Switch => {
                ensure!(inst, this.merge.is_some(), "a switch needs an OpSelectionMerge");
                self.graph.targets(inst).for_each(|case| is_exit[case] = true);
                self.case_order(inst)?;
            }
            _ => {
                ensure!(inst, !self.is_continuing(this.inner), "a continue construct must reach its back edge");
            }
        }
        Ok(())
    }

    /// A case falls only into the next of the list. The default has no place in it, unless it shares a case's.
    fn case_order(&self, switch: Inst<'m, 'a>) -> Verdict {
        let mut cases: Vec<usize> = self.graph.targets(switch).collect();
        let default = cases.remove(0);
        cases.dedup();
        let unlisted = !cases.contains(&default);
        let falls_into = |case| self.fallthroughs.get(&case).copied();
        let mut sources = FxHashMap::default();
        for (position, case) in cases.iter().copied().chain([default]).enumerate() {
            let Some(mut next) = falls_into(case) else { continue };
            ensure!(switch, *sources.entry(next).or_insert(case) == case, "two cases fall into the same one");
            if next == default && unlisted {
                let Some(beyond) = falls_into(default) else { continue };
                next = beyond;
            }
            ensure!(
                switch,
                position == cases.len() || cases.get(position + 1) == Some(&next),
                "a case falls only into the next"
            );
        }
        Ok(())
    }

    /// Under `MaximallyReconvergesKHR`, paths meet only where a construct says so.
    fn reconvergence(&self) -> Verdict {
        for (block, this) in self.blocks.iter().enumerate() {
            let may_join = this.is_merge || this.is_continue_target || this.continue_target.is_some() || this.is_case;
            let joins = self.graph.predecessors.of(block).len() > 1;
            ensure!(self.graph.label(block), may_join || !joins, "under maximal reconvergence, paths cannot meet here");
            let inst = self.graph.terminator(block);
            let repeats = inst.op == Op::BranchConditional && inst.arg(1) == inst.arg(2);
            ensure!(inst, !repeats, "under maximal reconvergence, the targets must differ");
        }
        Ok(())
    }
}
