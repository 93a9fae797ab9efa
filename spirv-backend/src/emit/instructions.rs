//! Writes instructions.

use spirv::{Decoration, Op as S};

use super::{Emitter, Id, Section, capabilities, string};
use crate::diagnostic::Fault;
use crate::ir::{Compound, Function, Op, SymbolId, Type, Value};

/// The one instruction of `NonSemantic.DebugPrintf`.
const DEBUG_PRINTF: u32 = 1;

/// The forms of bitwise operations and of equality for booleans.
const LOGICAL: [(S, S); 5] = [
    (S::BitwiseAnd, S::LogicalAnd),
    (S::BitwiseOr, S::LogicalOr),
    (S::BitwiseXor, S::LogicalNotEqual),
    (S::IEqual, S::LogicalEqual),
    (S::INotEqual, S::LogicalNotEqual),
];

impl Emitter<'_> {
    pub(super) fn type_of(&self, f: &Function, value: Value) -> Type {
        if value.is_constant() { self.cx.constants.ty(value) } else { f[value].ty }
    }

    pub(super) fn instruction(&mut self, f: &Function, value: Value) {
        let inst = &f[value];
        let mut operands = f.operands(value);
        let mut words = std::mem::take(&mut self.scratch);
        words.clear();
        if !inst.ty.is_void() || matches!(inst.op, Op::Call | Op::OpenCl(_) | Op::Print) {
            words.push(self.value_type(inst.ty));
            words.push(self.value(value));
        }
        let opcode = match inst.op {
            Op::Spirv(S::Select)
                if inst.ty.lanes != self.type_of(f, operands[0]).lanes && !self.cx.platform.has_spirv(4) =>
            {
                words.push(self.splat(operands[0], inst.ty.of(Type::BOOL)));
                operands = &operands[1..];
                S::Select
            }
            Op::Spirv(opcode) if !operands.is_empty() && self.type_of(f, operands[0]).is_bool() => {
                LOGICAL.iter().find(|row| row.0 == opcode).map_or(opcode, |row| row.1)
            }
            Op::Raw(S::CooperativeMatrixLengthKHR) if operands.len() == 1 => {
                words.push(self.type_id(self.type_of(f, operands[0])));
                operands = &[];
                S::CooperativeMatrixLengthKHR
            }
            Op::Raw(S::CompositeConstruct) => {
                words.push(self.matrix_element(f, inst.ty, operands[0]));
                operands = &[];
                S::CompositeConstruct
            }
            Op::Spirv(opcode) | Op::Raw(opcode) => opcode,
            Op::Rounded(opcode, mode) => {
                self.decorate(words[1], Decoration::FPRoundingMode, &[mode as u32]);
                opcode
            }
            Op::Glsl(function) => self.call_library(&mut words, "GLSL.std.450", function as u32),
            Op::OpenCl(function) => self.call_library(&mut words, "OpenCL.std", function as u32),
            Op::Print => {
                self.require_feature("", capabilities::NON_SEMANTIC);
                self.call_library(&mut words, "NonSemantic.DebugPrintf", DEBUG_PRINTF)
            }
            Op::Advance => S::PtrAccessChain,
            Op::BuiltIn(builtin) => {
                words.push(self.builtin(builtin, inst.ty));
                self.body.summary.interface.push(words[2]);
                S::Load
            }
            Op::Read(variable) | Op::Write(variable) => {
                words.push(self.function_variable(f, variable));
                if operands.is_empty() { S::Load } else { S::Store }
            }
            Op::Call => {
                let callee = self.cx.constants.symbol(operands[0]).unwrap_or_default();
                operands = &operands[1..];
                self.call(&mut words, callee)
            }
            Op::Apply(callee) => self.call(&mut words, callee),
            op => return self.fail(Fault::internal(format_args!("{op:?} was not lowered"))),
        };
        for &operand in operands {
            words.push(self.value(operand));
        }
        if self.cx.has_vulkan_memory_model {
            self.spell_out_coherence(f, value, opcode, &mut words);
        }
        self.code(opcode, &words);
        self.note_usage(f, value, opcode);
        self.scratch = words;
    }

    fn call(&mut self, words: &mut Vec<u32>, callee: SymbolId) -> S {
        words.push(self.functions[&callee]);
        self.body.summary.callees.push(callee);
        S::FunctionCall
    }

    /// Before SPIR-V 1.4, a selection between vectors needs a condition for each lane.
    fn splat(&mut self, scalar: Value, ty: Type) -> Id {
        let mut operands = vec![self.type_id(ty), self.fresh()];
        operands.resize(2 + ty.count() as usize, self.value(scalar));
        self.code(S::CompositeConstruct, &operands);
        operands[1]
    }

    /// An integer goes from its register to the very type that a cooperative matrix holds.
    fn matrix_element(&mut self, f: &Function, matrix: Type, register: Value) -> Id {
        let id = self.value(register);
        match self.cx.types.get(matrix) {
            Some(&Compound::CooperativeMatrix { element, is_signed, .. })
                if is_signed || element != self.type_of(f, register) =>
            {
                let opcode = if element == self.type_of(f, register) {
                    S::Bitcast
                } else if is_signed {
                    S::SConvert
                } else {
                    S::UConvert
                };
                let operands = [self.simple(element, is_signed), self.fresh(), id];
                self.code(opcode, &operands);
                operands[1]
            }
            _ => id,
        }
    }

    fn call_library(&mut self, words: &mut Vec<u32>, name: &'static str, function: u32) -> S {
        let known = self.libraries.iter().find(|(known, _)| *known == name).map(|&(_, id)| id);
        let library = known.unwrap_or_else(|| {
            let id = self.fresh();
            self.write(Section::Preamble, S::ExtInstImport, &[&[id][..], &string(name)].concat());
            self.libraries.push((name, id));
            id
        });
        words.extend([library, function]);
        S::ExtInst
    }
}
