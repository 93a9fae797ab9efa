//! Every id is defined, in time, and as the kind of thing that its user takes.

use rustc_hash::FxHashSet;
use spirv::Op;

use crate::grammar;
use crate::validate::Verdict;
use crate::validate::module::{Inst, InstructionSet, Module};

pub fn check(module: &Module) -> Verdict {
    let mut forward_pointers = FxHashSet::default();
    for inst in module.from(1) {
        if inst.type_id != 0 {
            let ty = inst.ty();
            ensure!(inst, ty.op.is_type() && ty.index < inst.index, "%{} must be an earlier type", inst.type_id);
        }
        if matches!(inst.op, Op::TypeForwardPointer) {
            forward_pointers.insert(inst.arg(0));
        }
        for &id in inst.uses() {
            let def = module.def(id);
            ensure!(inst, def.index != 0, "%{id} is not defined");
            if def.index >= inst.index {
                let declared = def.class().is_some() && inst.op.is_type() && forward_pointers.contains(&id);
                let allowed = declared || matches!(def.op, Op::Label | Op::Function) || inst.op == Op::Phi;
                let looks_ahead = only_mentions(inst) && inst.op != Op::ExtInst;
                ensure!(inst, allowed || looks_ahead, "%{id} is used before it is defined");
            }
            if def.type_id == 0 || matches!(def.op, Op::Function) {
                ensure!(inst, takes(inst, def), "%{id} is an Op{:?}, which is no value", def.op);
            }
            if def.op == Op::ExtInst && only_mentions(def) {
                ensure!(inst, only_mentions(inst), "%{id} has no semantics, so nothing computes with it");
            }
            if def.function != inst.function && def.function != 0 && def.op != Op::Function {
                ensure!(inst, only_mentions(inst), "%{id} belongs to another function");
            }
        }
    }
    Ok(())
}

/// Whether an instruction says something about ids, and does not compute with them.
pub fn only_mentions(inst: Inst) -> bool {
    match inst.op {
        Op::Name | Op::MemberName | Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId => true,
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
            matches!(inst.instruction_set(), Some(InstructionSet::NonSemantic))
        }
        op => op.is_annotation(),
    }
}

/// Whether `user` may name `def`, which is no value.
fn takes(user: Inst, def: Inst) -> bool {
    let user_op = user.op;
    let expected = match def.op {
        Op::Label => user_op.is_control_flow(),
        Op::Function if user_op == Op::FunctionCall => !user.args[1..].contains(&def.id),
        // Kernels enqueue other kernels, and ask about them.
        Op::Function => user.grammar.name.contains("Kernel"),
        Op::ExtInstImport => user_op == Op::ExtInst,
        Op::String => user_op == Op::Line,
        op => op.is_type() && (user_op.is_type() || user_op == Op::Function),
    };
    let extends_constants =
        user_op == Op::SpecConstantOp && Op::from_u32(user.arg(0)).is_some_and(grammar::is_extension);
    expected || user_op == Op::Source || only_mentions(user) || grammar::is_extension(user_op) || extends_constants
}
