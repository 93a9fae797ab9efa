//! Writes instructions, and notes what each needs.

use rspirv::grammar::INSTRUCTION_TABLE;
use spirv::{Capability, Decoration, GlslStd450Op, GroupOperation, ImageFormat, ImageOperands, Op as S, StorageClass};

use super::{Emitter, Id, Section, capabilities, string};
use crate::diagnostic::fault;
use crate::ir::{Constant, Family, Function, Op, Type, Value};
use crate::reflect::descriptor_kind;
use crate::reflection::Stage;

/// The forms of bitwise operations and of equality for booleans.
const LOGICAL: [(S, S); 5] = [
    (S::BitwiseAnd, S::LogicalAnd),
    (S::BitwiseOr, S::LogicalOr),
    (S::BitwiseXor, S::LogicalNotEqual),
    (S::IEqual, S::LogicalEqual),
    (S::INotEqual, S::LogicalNotEqual),
];

impl Emitter<'_> {
    fn type_of(&self, f: &Function, value: Value) -> Type {
        if value.is_constant() { self.cx.constants.ty(value) } else { f[value].ty }
    }

    pub(super) fn instruction(&mut self, f: &Function, value: Value) {
        let (inst, mut operands) = (&f[value], f.operands(value));
        let mut words = std::mem::take(&mut self.scratch);
        words.clear();
        if !inst.ty.is_void() || matches!(inst.op, Op::Call | Op::OpenCl(_)) {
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
            Op::Spirv(opcode) | Op::Raw(opcode) => opcode,
            Op::Rounded(opcode, mode) => {
                self.decorate(words[1], Decoration::FPRoundingMode, &[mode as u32]);
                opcode
            }
            Op::Glsl(function) => self.call_library(&mut words, function as u32),
            Op::OpenCl(function) => self.call_library(&mut words, function as u32),
            Op::Advance => S::PtrAccessChain,
            Op::BuiltIn(builtin) => {
                let flat = self.body.stage == Some(Stage::Fragment) && inst.ty.is_int() && !inst.ty.is_bool();
                words.push(self.builtin(builtin, inst.ty, flat));
                self.body.summary.interface.push(words[2]);
                S::Load
            }
            Op::Read(variable) | Op::Write(variable) => {
                words.push(self.function_variable(f, variable));
                if operands.is_empty() { S::Load } else { S::Store }
            }
            Op::Call => {
                let callee = self.cx.constants.symbol(operands[0]).unwrap_or_default();
                words.push(self.functions[callee.index()]);
                self.body.summary.callees.push(callee);
                operands = &operands[1..];
                S::FunctionCall
            }
            op => return self.fail(fault!("internal compiler error: {op:?} was not lowered")),
        };
        for &operand in operands {
            words.push(self.value(operand));
        }
        self.code(opcode, &words);
        self.annotate(f, value, opcode);
        self.scratch = words;
    }

    /// Before SPIR-V 1.4, a selection between vectors needs a condition for each lane.
    fn splat(&mut self, scalar: Value, ty: Type) -> Id {
        let mut operands = vec![self.type_id(ty), self.fresh()];
        operands.resize(2 + ty.count() as usize, self.value(scalar));
        self.code(S::CompositeConstruct, &operands);
        operands[1]
    }

    fn call_library(&mut self, words: &mut Vec<u32>, function: u32) -> S {
        let library = self.library.unwrap_or_else(|| {
            let (id, name) =
                (self.fresh(), if self.cx.platform.has_opencl_maths() { "OpenCL.std" } else { "GLSL.std.450" });
            self.write(Section::Preamble, S::ExtInstImport, &[&[id][..], &string(name)].concat());
            *self.library.insert(id)
        });
        words.extend([library, function]);
        S::ExtInst
    }

    /// Adds the decorations and the capabilities of an instruction that has been written.
    fn annotate(&mut self, f: &Function, value: Value, opcode: S) {
        let (inst, operands) = (&f[value], f.operands(value));
        let fuses = matches!(opcode, S::FAdd | S::FSub | S::FMul | S::FDiv | S::FRem | S::Dot)
            || matches!(inst.op, Op::Glsl(GlslStd450Op::Fma));
        if !inst.fast_math.fuses && fuses && self.cx.platform.is_opencl() {
            self.body.summary.has_exact_arithmetic = true;
        } else if !inst.fast_math.fuses && fuses || inst.non_uniform {
            let id = self.value(value);
            self.decorate(id, if fuses { Decoration::NoContraction } else { Decoration::NonUniform }, &[]);
        }
        match Family::of(opcode) {
            _ if opcode == S::AccessChain => self.note_indexing(operands, inst.non_uniform),
            Family::Atomic => self.note_atomic(f, inst.ty, operands),
            family if family.yields_texel() || family == Family::TexelWrite => self.note_image(f, opcode, operands),
            family if family.is_subgroup() => self.note_subgroup(f, opcode, operands),
            _ => {}
        }
        if !self.needs.opcodes.contains(&opcode) {
            self.needs.opcodes.push(opcode);
            self.require_any(&opcode, INSTRUCTION_TABLE.get(opcode).capabilities);
        }
    }

    fn note_indexing(&mut self, operands: &[Value], non_uniform: bool) {
        let Some(root) =
            self.cx.constants.variable(operands[0]).map(|root| &self.cx[root]).filter(|root| root.is_arrayed())
        else {
            return;
        };
        let [dynamic, divergent] = capabilities::indexing(descriptor_kind(self.cx, root));
        if non_uniform {
            self.require(Capability::ShaderNonUniform);
            self.require(divergent);
        } else if !operands[1].is_constant() {
            self.require(dynamic);
        }
    }

    fn note_image(&mut self, f: &Function, opcode: S, operands: &[Value]) {
        let mask = operands.iter().find_map(|&operand| match self.cx.constants.get(operand)? {
            Constant::Literal(mask) => Some(ImageOperands::from_bits_truncate(*mask)),
            _ => None,
        });
        let image = operands.first().and_then(|&image| self.cx.types.image(self.type_of(f, image)));
        let unformatted =
            !self.cx.platform.is_opencl() && image.is_some_and(|image| image.format == ImageFormat::Unknown);
        let needs = [
            (mask.is_some_and(|mask| mask.contains(ImageOperands::OFFSET)), Capability::ImageGatherExtended),
            (mask.is_some_and(|mask| mask.contains(ImageOperands::MIN_LOD)), Capability::MinLod),
            (unformatted && opcode == S::ImageRead, Capability::StorageImageReadWithoutFormat),
            (unformatted && opcode == S::ImageWrite, Capability::StorageImageWriteWithoutFormat),
        ];
        needs.into_iter().filter(|need| need.0).for_each(|need| self.require(need.1));
    }

    fn note_atomic(&mut self, f: &Function, result: Type, operands: &[Value]) {
        let ty = if result.is_void() { self.type_of(f, operands[operands.len() - 1]) } else { result };
        if ty != Type::I64 && self.cx.types.get(ty) != Some(&crate::ir::Compound::Signed(Type::I64)) {
            return;
        }
        self.require(Capability::Int64Atomics);
        match self.cx.types.pointer_class(self.type_of(f, operands[0])) {
            Some(StorageClass::Workgroup) => {
                self.require_feature("shaderSharedInt64Atomics", capabilities::WIDE_ATOMICS)
            }
            Some(StorageClass::StorageBuffer) => {
                self.require_feature("shaderBufferInt64Atomics", capabilities::WIDE_ATOMICS)
            }
            _ => {}
        }
    }

    fn note_subgroup(&mut self, f: &Function, opcode: S, operands: &[Value]) {
        let extent = operands.get(1).and_then(|&extent| self.cx.constants.get(extent));
        if Family::of(opcode) == Family::SubgroupArithmetic {
            let clustered = extent == Some(&Constant::Literal(GroupOperation::ClusteredReduce as u32));
            self.require(if clustered {
                Capability::GroupNonUniformClustered
            } else {
                Capability::GroupNonUniformArithmetic
            });
        }
        let is_extended = |ty: Type| matches!(ty.bits(), 8 | 16) || ty.element() == Type::I64;
        if operands.iter().any(|&operand| is_extended(self.type_of(f, operand))) {
            self.require_feature("shaderSubgroupExtendedTypes", capabilities::SUBGROUP_TYPES);
        }
    }
}
