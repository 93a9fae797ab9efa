//! Holds `src/grammar/tables.rs` to the grammar that `rspirv` has. `BLESS=1` rewrites it.

use std::collections::BTreeSet;
use std::{env, fs};

use rspirv::binary::Disassemble;
use rspirv::dr::Operand;
use rspirv::grammar::{INSTRUCTION_TABLE, LogicalOperand, OperandQuantifier, ext_inst_table};
use spirv::Capability;

const HEAD: &str =
    "//! Written by `tests/grammar.rs`, from the grammar in the Khronos Group's SPIRV-Headers (MIT licence).

use spirv::{Capability as C, Op};

use super::Operand::{Many, One, Optional};
use super::{Instruction, InstructionSet, Row, Table, row};
use Kind::*;
";

/// The name of each in a module, and in Rust.
const INSTRUCTION_SETS: [(&str, &str); 10] = [
    ("GLSL.std.450", "GLSL_STD_450"),
    ("OpenCL.std", "OPENCL_STD"),
    ("DebugInfo", "DEBUG_INFO"),
    ("OpenCL.DebugInfo.100", "OPENCL_DEBUG_INFO"),
    ("SPV_AMD_gcn_shader", "AMD_GCN"),
    ("SPV_AMD_shader_ballot", "AMD_BALLOT"),
    ("SPV_AMD_shader_explicit_vertex_parameter", "AMD_VERTEX_PARAMETER"),
    ("SPV_AMD_shader_trinary_minmax", "AMD_TRINARY_MINMAX"),
    ("Arm.MotionEngine.100", "ARM_MOTION_ENGINE"),
    ("TOSA.001000.1", "TOSA"),
];

struct Enumeration {
    name: &'static str,
    is_mask: bool,
    /// The enumerant of a value or of a bit, and its name.
    enumerant: fn(u32) -> Option<(Operand, String)>,
}

macro_rules! enumerations {
    (masks: $($mask:ident)*; values: $($value:ident)*;) => {[
        $(Enumeration {
            name: stringify!($mask),
            is_mask: true,
            enumerant: |bit| spirv::$mask::from_bits(bit).map(|mask| (Operand::$mask(mask), mask.disassemble())),
        },)*
        $(Enumeration {
            name: stringify!($value),
            is_mask: false,
            enumerant: |word| spirv::$value::from_u32(word).map(Operand::$value).map(|it| (it.clone(), it.to_string())),
        },)*
    ]};
}

const ENUMERATIONS: &[Enumeration] = &enumerations! {
    masks: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemoryAccess
        RawAccessChainOperands CooperativeMatrixOperands CooperativeMatrixReduce TensorAddressingOperands
        MatrixMultiplyAccumulateOperands TensorOperands;
    values: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
        SamplerAddressingMode SamplerFilterMode ImageFormat FPRoundingMode FPDenormMode FPOperationMode LinkageType
        AccessQualifier HostAccessQualifier FunctionParameterAttribute Decoration BuiltIn GroupOperation Capability
        PackedVectorFormat InitializationModeQualifier LoadCacheControl StoreCacheControl
        NamedMaximumNumberOfRegisters FPEncoding;
};

#[derive(Default)]
struct Writer {
    text: String,
    /// Those of the operands so far.
    kinds: BTreeSet<String>,
}

impl Writer {
    fn line(&mut self, line: &str) {
        self.text += line;
        self.text += "\n";
    }

    fn row(&mut self, code: &str, name: &str, operands: &[LogicalOperand], needs: (&[Capability], &[&str])) {
        self.kinds.extend(operands.iter().map(|operand| format!("{:?}", operand.kind)));
        let operand = |LogicalOperand { kind, quantifier }: &LogicalOperand| match quantifier {
            OperandQuantifier::One => format!("One({kind:?})"),
            OperandQuantifier::ZeroOrOne => format!("Optional({kind:?})"),
            OperandQuantifier::ZeroOrMore => format!("Many({kind:?})"),
        };
        let operands = operands.iter().map(operand).collect::<Vec<_>>().join(", ");
        let capabilities = needs.0.iter().map(|capability| format!("C::{capability:?}")).collect::<Vec<_>>().join(", ");
        self.line(&format!("    row({code}, {name:?}, &[{operands}], &[{capabilities}], &{:?}),", needs.1));
    }

    fn instructions(&mut self) {
        self.line("pub static INSTRUCTIONS: &[Instruction] = &[");
        assert!(INSTRUCTION_TABLE.iter().is_sorted_by_key(|row| row.opcode as u32));
        for row in INSTRUCTION_TABLE.iter() {
            self.row(&format!("Op::{:?}", row.opcode), row.opname, row.operands, (row.capabilities, row.extensions));
        }
        self.line("];\n");
    }

    fn instruction_sets(&mut self) {
        for (set, table) in INSTRUCTION_SETS {
            self.line(&format!("pub static {table}: Table = &["));
            let mut rows: Vec<_> =
                ext_inst_table(set).unwrap().iter().map(|row| (u32::from(row.opcode), row)).collect();
            rows.sort_by_key(|&(code, _)| code);
            for (code, row) in rows {
                let operands = if set.contains("DebugInfo") { &[] } else { row.operands };
                self.row(&code.to_string(), row.opname, operands, (row.capabilities, row.extensions));
            }
            self.line("];\n");
        }
        self.line("pub static INSTRUCTION_SETS: &[InstructionSet] = &[");
        for (set, table) in INSTRUCTION_SETS {
            self.line(&format!("    InstructionSet {{ name: {set:?}, instructions: {table} }},"));
        }
        self.line("];\n");
    }

    fn enumerations(&mut self) {
        for &Enumeration { name, is_mask, enumerant } in ENUMERATIONS {
            self.line(&format!("static {}: &[Row<u32>] = &[", name.to_uppercase()));
            let codes: Vec<u32> = if is_mask { (0..32).map(|bit| 1 << bit).collect() } else { (0..=0xffff).collect() };
            for (code, (operand, name)) in codes.into_iter().filter_map(|code| Some((code, enumerant(code)?))) {
                let needs = (&operand.required_capabilities()[..], &operand.required_extensions()[..]);
                self.row(&code.to_string(), &name, &operand.additional_operands(), needs);
            }
            self.line("];\n");
        }
    }

    fn kinds(&mut self) {
        self.line("#[derive(Clone, Copy, Debug, PartialEq, Eq)]\npub enum Kind {");
        std::mem::take(&mut self.kinds).iter().for_each(|kind| self.line(&format!("    {kind},")));
        self.line("}\n\nimpl Kind {\n    pub fn enumerants(self) -> Table {\n        match self {");
        for Enumeration { name, .. } in ENUMERATIONS {
            self.line(&format!("            {name} => {},", name.to_uppercase()));
        }
        self.line("            _ => &[],\n        }\n    }\n\n    pub fn is_mask(self) -> bool {");
        let masks: Vec<_> = ENUMERATIONS.iter().filter(|it| it.is_mask).map(|it| it.name).collect();
        self.line(&format!("        matches!(self, {})\n    }}\n}}", masks.join(" | ")));
    }
}

#[test]
fn the_tables_are_those_of_the_grammar() {
    let mut writer = Writer::default();
    writer.line(HEAD);
    writer.instructions();
    writer.instruction_sets();
    writer.enumerations();
    writer.kinds();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/grammar/tables.rs");
    if env::var_os("BLESS").is_some() {
        fs::write(path, &writer.text).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == writer.text, "the tables are out of date: run this with BLESS=1");
}
