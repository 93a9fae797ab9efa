//! A function's control-flow graph: branches, phis and dominance.

use spirv::{Capability, LoopControl, Op};

use super::structure;
use crate::validate::Verdict;
use crate::validate::dominators::{Dominators, Edges};
use crate::validate::module::Inst;
use crate::validate::pattern::{BOOL, INT, Pattern};

/// The blocks of a function, numbered in the order of the module.
pub struct Graph<'m, 'a> {
    pub function: Inst<'m, 'a>,
    /// The index of each block's terminator.
    terminators: Vec<u32>,
    /// The block of each instruction, by its distance from the function's start.
    blocks: Vec<u32>,
    /// In the order of their sources, each at most once.
    pub edges: Vec<(usize, usize)>,
    pub predecessors: Edges,
}

impl<'m, 'a> Graph<'m, 'a> {
    pub fn len(&self) -> usize {
        self.terminators.len()
    }

    pub fn terminator(&self, block: usize) -> Inst<'m, 'a> {
        self.function.module.at(self.terminators[block])
    }

    pub fn label(&self, block: usize) -> Inst<'m, 'a> {
        self.function.module.at(self.terminator(block).block)
    }

    /// The block of an instruction of this function.
    pub fn block_of(&self, inst: Inst) -> usize {
        self.blocks[(inst.index - self.function.index) as usize] as usize
    }

    /// The blocks that a terminator or a merge instruction names.
    pub fn targets(&self, inst: Inst<'m, 'a>) -> impl Iterator<Item = usize> {
        labels(inst).iter().map(move |&id| self.block_of(inst.module.def(id)))
    }
}

pub fn check(function: Inst, reconverges: bool) -> Verdict {
    let module = function.module;
    let body = module.from(function.index).take_while(|inst| !matches!(inst.op, Op::FunctionEnd));
    let mut terminators = Vec::new();
    let mut blocks = Vec::new();
    for inst in body.clone() {
        blocks.push(terminators.len() as u32);
        branch(inst)?;
        if crate::grammar::ends_block(inst.op) {
            terminators.push(inst.index);
        }
    }
    if terminators.is_empty() {
        return Ok(());
    }
    let mut graph =
        Graph { function, terminators, blocks, edges: Vec::new(), predecessors: Edges::new(0, [].into_iter()) };
    let mut edges = Vec::new();
    // For each block, the last instruction to name it. This finds repeats in constant time.
    let mut named_by = vec![0; graph.len()];
    for block in 0..graph.len() {
        let terminator = graph.terminator(block);
        for target in graph.targets(terminator) {
            ensure!(terminator, target != 0, "no branch may lead to a function's first block");
            if std::mem::replace(&mut named_by[target], terminator.index) != terminator.index {
                edges.push((block, target));
            }
        }
    }
    graph.predecessors = Edges::new(graph.len(), edges.iter().map(|&(from, to)| (to, from)));
    graph.edges = edges;

    let dominators = Dominators::new(graph.len(), &graph.edges);
    for inst in body.filter(|inst| inst.block != 0) {
        match inst.op {
            Op::Label => {
                let block = graph.block_of(inst);
                let in_order = dominators.immediate(block).is_none_or(|dominator| dominator < block);
                ensure!(inst, in_order, "a block comes after the blocks that dominate it");
            }
            Op::Phi => phi(inst, &graph, &dominators, &mut named_by)?,
            _ => {
                for &id in inst.uses() {
                    let value = module.def(id);
                    ensure!(
                        inst,
                        is_available(value, graph.block_of(inst), &graph, &dominators),
                        "%{id} does not dominate this use"
                    );
                    let strays = value.op == Op::SampledImage && value.block != inst.block;
                    ensure!(inst, !strays, "a sampled image must be used in the block that makes it");
                }
            }
        }
    }
    if module.has(Capability::Shader) { structure::check(&graph, &dominators, reconverges) } else { Ok(()) }
}

/// The operands of an instruction that must be labels.
fn labels<'m>(inst: Inst<'m, '_>) -> &'m [u32] {
    match inst.op {
        Op::Branch | Op::SelectionMerge | Op::LoopMerge => inst.uses(),
        Op::BranchConditional | Op::Switch => &inst.uses()[1..],
        _ => &[],
    }
}

fn branch(inst: Inst) -> Verdict {
    for &id in labels(inst) {
        ensure!(inst, inst.module.def(id).op == Op::Label, "%{id} must be a label");
    }
    match inst.op {
        Op::BranchConditional => {
            inst.expect(Pattern::Unchecked, &[BOOL])?;
            ensure!(inst, matches!(inst.args.len(), 3 | 5), "branch weights come in a pair");
            ensure!(
                inst,
                inst.module.version < 6 || inst.arg(1) != inst.arg(2),
                "from SPIR-V 1.6, the targets must differ"
            );
        }
        Op::Switch => inst.expect(Pattern::Unchecked, &[INT])?,
        Op::LoopMerge => {
            ensure!(inst, inst.arg(0) != inst.arg(1), "the merge block cannot be the continue target");
            ensure!(inst, inst.operand(0).index != inst.block, "a loop's header cannot be its merge block");
            let control = LoopControl::from_bits_retain(inst.arg(2));
            ensure!(
                inst,
                !control.contains(LoopControl::UNROLL | LoopControl::DONT_UNROLL),
                "the hints contradict each other"
            );
        }
        _ => {}
    }
    Ok(())
}

/// Whether a value can be used in a block. Within one block, the order of ids has settled that.
fn is_available(value: Inst, block: usize, graph: &Graph, dominators: &Dominators) -> bool {
    value.block == 0
        || value.function != graph.function.index
        || value.op == Op::Label
        || !dominators.is_reachable(block)
        || dominators.dominates(graph.block_of(value), block)
}

fn phi(inst: Inst, graph: &Graph, dominators: &Dominators, named_by: &mut [u32]) -> Verdict {
    let module = inst.module;
    let ty = inst.ty();
    let opaque = matches!(ty.op, Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage);
    let opaque = opaque && module.has(Capability::Shader) && !module.has(Capability::BindlessTextureNV);
    ensure!(inst, ty.op != Op::TypeVoid && !opaque, "a phi cannot have this type");
    let predecessors = graph.predecessors.of(graph.block_of(inst));
    ensure!(inst, inst.args.len() == 2 * predecessors.len(), "a phi has one value for each predecessor");
    predecessors.iter().for_each(|&predecessor| named_by[predecessor] = inst.index);
    for pair in inst.args.chunks_exact(2) {
        let value = module.def(pair[0]);
        let parent = module.def(pair[1]);
        ensure!(inst, value.ty() == ty, "%{} must be of the result's type", value.id);
        let awaited = parent.op == Op::Label && std::mem::take(&mut named_by[graph.block_of(parent)]) == inst.index;
        ensure!(inst, awaited, "%{} must be a predecessor, and be named once", parent.id);
        let available = is_available(value, graph.block_of(parent), graph, dominators);
        ensure!(inst, available, "%{} does not dominate the end of %{}", value.id, parent.id);
    }
    Ok(())
}
