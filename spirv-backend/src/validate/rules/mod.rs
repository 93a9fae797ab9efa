//! The rules, one family to a file.

mod arithmetic;
mod built_ins;
mod calls;
mod capabilities;
mod composites;
mod constants;
mod conversions;
mod cooperative;
mod decorations;
mod entry_points;
mod extended;
mod flow;
mod groups;
mod ids;
mod image_operands;
mod images;
mod interfaces;
mod layout;
mod locations;
mod memory;
mod modes;
mod pointers;
mod primitives;
mod rays;
mod sections;
mod stages;
mod structure;
mod synchronization;
mod types;
mod variables;

use spirv::{Capability, Op};

use super::Verdict;
use super::module::{Inst, Module};

/// The families that judge one instruction at a time. Each passes the instructions that it does not know.
const FAMILIES: [fn(Inst) -> Verdict; 17] = [
    types::check,
    constants::check,
    variables::check,
    arithmetic::check,
    conversions::check,
    composites::check,
    extended::check,
    memory::check,
    pointers::check,
    images::check,
    synchronization::check,
    groups::check,
    rays::check,
    primitives::check,
    cooperative::check,
    calls::check,
    decorations::check,
];

pub fn check(module: &Module) -> Verdict {
    // The later rules rely on these two: blocks are well formed, and no type is its own part.
    sections::check(module)?;
    ids::check(module)?;
    capabilities::check(module)?;
    types::check_uniqueness(module)?;

    let has_exotic_types = module.globals().any(Inst::is_exotic);
    let has_matrices = module.has(Capability::CooperativeMatrixKHR);
    for inst in module.from(1).filter(|&inst| !(has_exotic_types && involves_exotic_type(inst))) {
        if has_matrices && let Some(verdict) = cooperative::elementwise(inst) {
            verdict?;
            continue;
        }
        for family in &FAMILIES {
            family(inst)?;
        }
    }
    layout::check(module)?;
    let functions = entry_points::check(module)?;
    for function in module.from(1).filter(|inst| matches!(inst.op, Op::Function)) {
        flow::check(function, functions.reconverges(function))?;
    }
    Ok(())
}

/// Untyped pointers, tensors and their like give core instructions forms that no family knows.
fn involves_exotic_type(inst: Inst) -> bool {
    let mut operands = inst.uses().iter().map(|&id| inst.module.def(id));
    inst.ty().is_exotic() || operands.any(|operand| operand.is_exotic() || operand.ty().is_exotic())
}
