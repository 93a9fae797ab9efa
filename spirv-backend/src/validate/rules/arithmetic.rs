//! Arithmetic, bitwise, relational and logical instructions.

use spirv::{Capability, Op};

use super::capabilities::require_capability;
use crate::validate::Verdict;
use crate::validate::module::Inst;
use crate::validate::pattern::Pattern::{Declared, First, Lane, Same, Unchecked};
use crate::validate::pattern::*;

const INTS_LIKE_RESULT: Pattern = INTS.like_result();
const COMPARED_INTS: Pattern = INTS.per_lane().with_bits(Size::OfFirst);
const MATRIX: Pattern = Declared(Op::TypeMatrix);

pub fn check(inst: Inst) -> Verdict {
    use Op::*;
    match inst.op {
        FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod | FmaKHR => inst.expect(FLOATS, &[Same, Same, Same]),
        UDiv | UMod => inst.expect(UINTS, &[Same, Same]),
        SNegate | IAdd | ISub | IMul | SDiv | SRem | SMod | BitwiseOr | BitwiseXor | BitwiseAnd | Not => {
            inst.expect(INTS, &[INTS_LIKE_RESULT, INTS_LIKE_RESULT])
        }
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => {
            inst.expect(INTS, &[INTS_LIKE_RESULT, INTS.per_lane()])
        }
        BitFieldInsert => bit_field(inst, &[Same, Same, INT, INT]),
        BitFieldSExtract | BitFieldUExtract | BitReverse => bit_field(inst, &[Same, INT, INT]),
        BitCount => bit_field(inst, &[INTS.per_lane()]),
        IAddCarry | ISubBorrow | UMulExtended => pair(inst, UINTS),
        SMulExtended => pair(inst, INTS),

        VectorTimesScalar => inst.expect(FLOATS.vector(), &[Same, Lane]),
        Dot => inst.expect(FLOAT, &[FLOATS.vector().with_bits(Size::OfResult), First]),
        MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct | Transpose => {
            matrix(inst)
        }
        SDot | UDot | SUDot => integer_dot(inst, 2),
        SDotAccSat | UDotAccSat | SUDotAccSat => inst.expect_operand(2, Same).and_then(|()| integer_dot(inst, 3)),
        DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => {
            let halves = inst.module.has_extension("SPV_AMD_gpu_shader_half_float");
            inst.expect(if halves { FLOATS } else { FLOATS.bits(32) }, &[Same])
        }

        Any | All => inst.expect(BOOL, &[BOOLS.vector()]),
        LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot => inst.expect(BOOLS, &[Same, Same]),
        IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual | ULessThan
        | SLessThan | ULessThanEqual | SLessThanEqual => inst.expect(BOOLS, &[COMPARED_INTS, COMPARED_INTS]),
        IsNan
        | IsInf
        | IsFinite
        | IsNormal
        | SignBitSet
        | LessOrGreater
        | Ordered
        | Unordered
        | FOrdEqual
        | FUnordEqual
        | FOrdNotEqual
        | FUnordNotEqual
        | FOrdLessThan
        | FUnordLessThan
        | FOrdGreaterThan
        | FUnordGreaterThan
        | FOrdLessThanEqual
        | FUnordLessThanEqual
        | FOrdGreaterThanEqual
        | FUnordGreaterThanEqual => inst.expect(BOOLS, &[FLOATS.per_lane(), First]),
        Select => select(inst),
        IsHelperInvocationEXT => inst.expect(BOOL, &[]),
        AssumeTrueKHR => inst.expect(Unchecked, &[BOOL]),
        ExpectKHR => inst.expect(VALUES, &[Same, Same]),
        _ => Ok(()),
    }
}

fn bit_field(inst: Inst, operands: &[Pattern]) -> Verdict {
    ensure!(inst, !inst.module.is_vulkan() || inst.type_of(0).width() == 32, "in Vulkan, the base has 32 bits");
    inst.expect(INTS, operands)
}

/// An instruction that returns the low and the high half of its result.
fn pair(inst: Inst, half: Pattern) -> Verdict {
    let ty = inst.ty();
    let operand = inst.type_of(0);
    ensure!(
        inst,
        ty.op == Op::TypeStruct && ty.args == [operand.id; 2],
        "the result must be a pair of the operands' type"
    );
    inst.expect(Unchecked, &[half, First])
}

/// The columns and rows of a matrix, and its scalar type. A vector is one column.
fn shape<'m, 'a>(ty: Inst<'m, 'a>) -> (u32, u32, Inst<'m, 'a>) {
    let (columns, column) = if ty.op == Op::TypeMatrix { (ty.arg(1), ty.operand(0)) } else { (1, ty) };
    (columns, column.lanes(), column.scalar())
}

fn matrix(inst: Inst) -> Verdict {
    const VECTOR: Pattern = FLOATS.vector();
    let (columns, rows, scalar) = shape(inst.ty());
    let (left_columns, left_rows, left_scalar) = shape(inst.type_of(0));
    let (right_columns, right_rows, right_scalar) = shape(inst.type_of(1));
    let (result, operands, agree) = match inst.op {
        Op::MatrixTimesScalar => (MATRIX, [Same, FLOAT], true),
        Op::VectorTimesMatrix => (VECTOR, [VECTOR, MATRIX], (rows, left_rows) == (right_columns, right_rows)),
        Op::MatrixTimesVector => (VECTOR, [MATRIX, VECTOR], (rows, left_columns) == (left_rows, right_rows)),
        Op::MatrixTimesMatrix => {
            (MATRIX, [MATRIX; 2], (columns, rows, left_columns) == (right_columns, left_rows, right_rows))
        }
        Op::OuterProduct => (MATRIX, [VECTOR; 2], (columns, rows) == (right_rows, left_rows)),
        _ => (MATRIX, [MATRIX; 2], (columns, rows) == (left_rows, left_columns)),
    };
    inst.expect(result, &operands)?;
    ensure!(inst, agree, "the rows and columns of the operands and the result must agree");
    let alike = left_scalar == scalar && (inst.op == Op::Transpose || right_scalar == scalar);
    ensure!(inst, alike, "the operands and the result must have one scalar type");
    Ok(())
}

fn integer_dot(inst: Inst, ids: usize) -> Verdict {
    let result = if matches!(inst.op, Op::UDot | Op::UDotAccSat) { UINT } else { INT };
    inst.expect(result, &[INTS, INTS.with_lanes(Size::OfFirst).with_bits(Size::OfFirst)])?;
    let factor = inst.type_of(0);
    if factor.lanes() == 1 {
        ensure!(inst, factor.width() == 32 && inst.args.len() > ids, "packed operands have 32 bits and a format");
    }
    let needed: &[_] = match (factor.lanes(), factor.width()) {
        (1, _) => &[Capability::DotProductInput4x8BitPacked],
        (4, 8) => &[Capability::DotProductInput4x8Bit, Capability::DotProductInputAll],
        _ => &[Capability::DotProductInputAll],
    };
    require_capability(inst, &format_args!("a dot product of this type"), needed)
}

fn select(inst: Inst) -> Verdict {
    let module = inst.module;
    let ty = inst.ty();
    let composites = module.version >= 4;
    let selectable = VALUES.matches(ty)
        || ty.class().is_some()
        || composites && matches!(ty.op, Op::TypeStruct | Op::TypeArray | Op::TypeMatrix)
        || module.has(Capability::BindlessTextureNV);
    ensure!(inst, selectable, "values of this type cannot be selected in SPIR-V 1.{}", module.version);
    let condition = if composites && inst.type_of(0).lanes() == 1 { BOOL } else { BOOLS.per_lane() };
    inst.expect(Unchecked, &[condition, Same, Same])
}
