//! Look-ups in Khronos' machine-readable grammar of SPIR-V.
//!
//! `rspirv` has the same tables, but would be a sixth of every user's clean build. So `tests/grammar.rs` writes ours from it.

#[rustfmt::skip]
mod tables;

use spirv::{Capability, Op};

pub use tables::{GLSL_STD_450, INSTRUCTIONS, Kind, OPENCL_STD};

/// An instruction or an enumerant. Tables of these are sorted by their codes.
pub struct Row<Code> {
    pub code: Code,
    pub name: &'static str,
    /// Any one of them enables it, and so does any one of the extensions.
    pub capabilities: &'static [Capability],
    pub extensions: &'static [&'static str],
    /// Those of an instruction start with its result type and its result, if it has them.
    pub operands: &'static [Operand],
}

pub type Instruction = Row<Op>;
pub type Table = &'static [Row<u32>];

#[derive(Clone, Copy)]
pub enum Operand {
    One(Kind),
    Optional(Kind),
    /// Any number of them.
    Many(Kind),
}

impl Operand {
    pub fn kind(self) -> Kind {
        let (Self::One(kind) | Self::Optional(kind) | Self::Many(kind)) = self;
        kind
    }
}

const fn row<Code>(
    code: Code,
    name: &'static str,
    operands: &'static [Operand],
    capabilities: &'static [Capability],
    extensions: &'static [&'static str],
) -> Row<Code> {
    Row { code, name, capabilities, extensions, operands }
}

pub fn instruction(opcode: u32) -> Option<&'static Instruction> {
    INSTRUCTIONS.binary_search_by_key(&opcode, |row| row.code as u32).ok().map(|index| &INSTRUCTIONS[index])
}

pub fn of(op: Op) -> &'static Instruction {
    &INSTRUCTIONS[INSTRUCTIONS.partition_point(|row| (row.code as u32) < op as u32)]
}

/// Remembers look-ups, as a module repeats a few dozen opcodes.
pub struct Memo([Option<&'static Instruction>; Self::SLOTS]);

impl Memo {
    const SLOTS: usize = 256;

    pub fn new() -> Self {
        Self([None; Self::SLOTS])
    }

    pub fn instruction(&mut self, opcode: u32) -> Option<&'static Instruction> {
        let slot = &mut self.0[opcode as usize % Self::SLOTS];
        if !matches!(slot, Some(row) if row.code as u32 == opcode) {
            *slot = instruction(opcode);
        }
        *slot
    }
}

/// Whether an opcode came with an extension. Such instructions may take operands in ways that the core never does.
pub fn is_extension(op: Op) -> bool {
    op as u32 >= 4096
}

pub fn ends_block(op: Op) -> bool {
    use Op::*;
    matches!(op, Branch | BranchConditional | Switch | Return | ReturnValue | Unreachable)
        || matches!(op, Kill | TerminateInvocation | TerminateRayKHR | IgnoreIntersectionKHR | EmitMeshTasksEXT)
}

pub fn find(table: Table, code: u32) -> Option<&'static Row<u32>> {
    table.binary_search_by_key(&code, |row| row.code).ok().map(|index| &table[index])
}

/// An extended instruction set that has semantics.
pub struct InstructionSet {
    pub name: &'static str,
    pub instructions: Table,
}

impl InstructionSet {
    pub fn named(name: &str) -> Option<&'static Self> {
        tables::INSTRUCTION_SETS.iter().find(|set| set.name == name)
    }

    /// Such a set has kinds of operand of its own, so its instructions list none.
    pub fn is_debug_info(&self) -> bool {
        self.name.contains("DebugInfo")
    }
}

impl Kind {
    /// The enumerants that an operand holds: itself, or each bit of a mask from the lowest. One that is unknown is `None`.
    pub fn split(self, word: u32) -> impl Iterator<Item = Option<&'static Row<u32>>> {
        let mut rest = (!self.is_mask() || word != 0).then_some(word);
        std::iter::from_fn(move || {
            let bits = rest?;
            let part = if self.is_mask() { 1 << bits.trailing_zeros() } else { bits };
            rest = (part != bits).then_some(bits - part);
            Some(find(self.enumerants(), part))
        })
    }

    /// Any one of these enables an enumerant. Those of a capability are the ones that it implies.
    pub fn capabilities(self, enumerant: u32) -> &'static [Capability] {
        find(self.enumerants(), enumerant).map_or(&[], |row| row.capabilities)
    }

    /// As the assembler has it.
    pub fn spelling(self, word: u32) -> String {
        let names: Vec<_> = self.split(word).flatten().map(|row| row.name).collect();
        if names.is_empty() { "None".to_owned() } else { names.join("|") }
    }
}
