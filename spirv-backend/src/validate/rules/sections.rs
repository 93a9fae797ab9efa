//! The order of a module's sections, and of the instructions in a function.

use spirv::{Capability, Op};

use crate::grammar;
use crate::validate::module::{Inst, InstructionSet, Module};
use crate::validate::{Invalid, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Annotations,
    Globals,
    Functions,
}

pub fn check(module: &Module) -> Verdict {
    let count = |op| module.globals().filter(|inst| inst.op == op).count();
    if count(Op::MemoryModel) != 1 {
        return Err(Invalid::new("a module needs exactly one OpMemoryModel"));
    }
    if count(Op::EntryPoint) == 0 && !module.has(Capability::Linkage) {
        return Err(Invalid::new("a module needs an entry point, or the Linkage capability"));
    }
    let mut current = Section::Capabilities;
    let mut body = Body::default();
    for inst in module.from(1) {
        if inst.function != 0 {
            current = Section::Functions;
            body.check(inst)?;
        } else if is_anywhere(inst) {
            current = if current < Section::Globals { Section::Globals } else { current };
        } else {
            let section = section(inst);
            ensure!(inst, section != Section::Functions, "this instruction belongs in a function");
            ensure!(inst, section >= current, "the section of {section:?} comes before that of {current:?}");
            current = section;
        }
    }
    let last = module.last();
    ensure!(last, last.function == 0 || last.op == Op::FunctionEnd, "the last function lacks its OpFunctionEnd");
    Ok(())
}

/// The earliest section in which an instruction may stand.
fn section(inst: Inst) -> Section {
    match inst.op {
        Op::Capability => Section::Capabilities,
        Op::Extension => Section::Extensions,
        Op::ExtInstImport => Section::Imports,
        Op::MemoryModel | Op::SamplerImageAddressingModeNV => Section::MemoryModel,
        Op::EntryPoint => Section::EntryPoints,
        Op::ExecutionMode | Op::ExecutionModeId => Section::ExecutionModes,
        Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Section::Sources,
        Op::Name | Op::MemberName => Section::Names,
        Op::ModuleProcessed => Section::Processes,
        Op::Variable | Op::Undef => Section::Globals,
        op if op.is_annotation() => Section::Annotations,
        op if op.is_type() || op.is_constant() => Section::Globals,
        // Vendors' extensions declare things of their own among the globals. Khronos' declare only this.
        op if op != Op::UntypedVariableKHR && inst.grammar.name.ends_with("KHR") => Section::Functions,
        op if grammar::is_extension(op) && inst.id != 0 && inst.function == 0 => Section::Globals,
        _ => Section::Functions,
    }
}

/// Debug information may stand among the globals, between functions, and before phis and variables.
fn is_anywhere(inst: Inst) -> bool {
    match inst.op {
        Op::Line | Op::NoLine => true,
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => match inst.instruction_set() {
            Some(InstructionSet::Known(set)) => set.is_debug_info(),
            _ => true,
        },
        _ => false,
    }
}

/// How far a function has got.
#[derive(Default)]
struct Body {
    place: Place,
    seen_definition: bool,
}

#[derive(Clone, Copy, Default)]
enum Place {
    #[default]
    Outside,
    Parameters,
    Variables,
    Phis,
    Code,
    BetweenBlocks,
}

impl Body {
    fn check(&mut self, inst: Inst) -> Verdict {
        use Place::*;
        let next = inst.module.at(inst.index + 1).op;
        self.place = match (inst.op, self.place) {
            (Op::Function, Outside) | (Op::FunctionParameter, Parameters) => Parameters,
            (Op::Label, Parameters) | (Op::Variable | Op::UntypedVariableKHR, Variables) => Variables,
            (Op::Label, BetweenBlocks) | (Op::Phi, Phis) => Phis,
            (Op::FunctionEnd, Parameters) => {
                ensure!(inst, !self.seen_definition, "functions without a body come before those with one");
                Outside
            }
            (Op::FunctionEnd, BetweenBlocks) => {
                self.seen_definition = true;
                Outside
            }
            (_, place) if is_anywhere(inst) => place,
            (op, place) => {
                let misplaced = match (op, place) {
                    (Op::Function, _) => "a function cannot start within another",
                    (Op::FunctionParameter, _) => "parameters come straight after their OpFunction",
                    (Op::Label | Op::FunctionEnd, _) => "the block before this lacks its terminator",
                    (_, Outside | Parameters | BetweenBlocks) => "this instruction belongs in a block",
                    (Op::Variable, _) => "variables come first in a function's first block",
                    (Op::Phi, _) => "phis come first in a block, which cannot be the function's first",
                    (Op::SelectionMerge, _) if !matches!(next, Op::BranchConditional | Op::Switch) => {
                        "OpSelectionMerge comes straight before a conditional branch or a switch"
                    }
                    (Op::LoopMerge, _) if !matches!(next, Op::Branch | Op::BranchConditional) => {
                        "OpLoopMerge comes straight before a branch"
                    }
                    _ if op != Op::Undef && section(inst) != Section::Functions => {
                        "this instruction belongs in no function"
                    }
                    _ => "",
                };
                ensure!(inst, misplaced.is_empty(), "{misplaced}");
                if grammar::ends_block(op) { BetweenBlocks } else { Code }
            }
        };
        Ok(())
    }
}
