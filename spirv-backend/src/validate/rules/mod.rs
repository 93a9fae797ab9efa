//! The rules, one family to a file.

mod arithmetic;
mod built_ins;
mod calls;
mod capabilities;
mod composites;
mod constants;
mod conversions;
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
mod memory;
mod pointers;
mod sections;
mod stages;
mod structure;
mod synchronization;
mod types;
mod variables;

use spirv::Op;

use super::Verdict;
use super::module::{Inst, Module};

/// The families that judge one instruction at a time. Each passes the instructions that it does not know.
const FAMILIES: [fn(Inst) -> Verdict; 14] = [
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
    for inst in module.from(1) {
        if !(has_exotic_types && involves_exotic_type(inst)) {
            for family in &FAMILIES {
                family(inst)?;
            }
        }
    }
    layout::check(module)?;
    let functions = entry_points::check(module)?;
    for function in module.from(1).filter(|inst| matches!(inst.op, Op::Function)) {
        flow::check(function, functions.reconverges(function))?;
    }
    Ok(())
}

/// Cooperative matrices, untyped pointers and their like give core instructions forms that no family knows.
fn involves_exotic_type(inst: Inst) -> bool {
    let mut operands = inst.uses().iter().map(|&id| inst.module.def(id));
    inst.ty().is_exotic() || operands.any(|operand| operand.is_exotic() || operand.ty().is_exotic())
}
