//! Look-ups in Khronos' machine-readable grammar, which `rspirv` holds as tables.

use rspirv::dr::Operand;
use rspirv::grammar::{INSTRUCTION_TABLE, Instruction, OperandKind};

/// The grammar of an opcode. The table is sorted, but its own look-up is linear.
pub fn instruction(opcode: u32) -> Option<&'static Instruction<'static>> {
    let mut low = 0;
    let mut high = INSTRUCTION_TABLE.iter().size_hint().0;
    while low < high {
        let middle = (low + high) / 2;
        let entry = INSTRUCTION_TABLE.iter().nth(middle)?;
        match entry.opcode as u32 {
            found if found < opcode => low = middle + 1,
            found if found > opcode => high = middle,
            _ => return Some(entry),
        }
    }
    None
}

/// Remembers look-ups, as a module repeats a few dozen opcodes.
pub struct Memo([Option<&'static Instruction<'static>>; Self::SLOTS]);

impl Memo {
    const SLOTS: usize = 256;

    pub fn new() -> Self {
        Self([None; Self::SLOTS])
    }

    pub fn instruction(&mut self, opcode: u32) -> Option<&'static Instruction<'static>> {
        let slot = &mut self.0[opcode as usize % Self::SLOTS];
        if !matches!(slot, Some(entry) if entry.opcode as u32 == opcode) {
            *slot = instruction(opcode);
        }
        *slot
    }
}

/// Whether an opcode came with an extension. Such instructions may take operands in ways that the core never does.
pub fn is_extension(op: spirv::Op) -> bool {
    op as u32 >= 4096
}

macro_rules! enumerations {
    (masks: $($mask:ident)*; values: $($value:ident)*;) => {
        /// What `word` means as an operand of this kind, if anything.
        pub fn enumerant(kind: OperandKind, word: u32) -> Option<Operand> {
            Some(match kind {
                $(OperandKind::$mask => Operand::$mask(spirv::$mask::from_bits(word)?),)*
                $(OperandKind::$value => Operand::$value(spirv::$value::from_u32(word)?),)*
                _ => return None,
            })
        }

        /// Whether each bit of an operand of this kind is an enumerant, with parameters of its own.
        pub fn is_mask(kind: OperandKind) -> bool {
            matches!(kind, $(OperandKind::$mask)|*)
        }

        /// The assembler's spelling of an enumerant, or of a whole mask.
        pub fn spelling(enumerant: &Operand) -> String {
            match enumerant {
                $(Operand::$mask(mask) => rspirv::binary::Disassemble::disassemble(mask),)*
                _ => enumerant.to_string(),
            }
        }
    };
}

enumerations! {
    masks: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemoryAccess
        RawAccessChainOperands CooperativeMatrixOperands CooperativeMatrixReduce TensorAddressingOperands
        MatrixMultiplyAccumulateOperands TensorOperands;
    values: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
        SamplerAddressingMode SamplerFilterMode ImageFormat FPRoundingMode FPDenormMode FPOperationMode LinkageType
        AccessQualifier HostAccessQualifier FunctionParameterAttribute Decoration BuiltIn GroupOperation Capability
        PackedVectorFormat InitializationModeQualifier LoadCacheControl StoreCacheControl
        NamedMaximumNumberOfRegisters FPEncoding;
}

#[test]
fn every_opcode_is_found() {
    for entry in INSTRUCTION_TABLE.iter() {
        assert_eq!(instruction(entry.opcode as u32), Some(entry));
    }
    assert_eq!(instruction(9), None);
}
