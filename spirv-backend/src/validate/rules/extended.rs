//! The extended instruction sets GLSL.std.450 and OpenCL.std, and those without semantics.

use spirv::{GlslStd450Op as Glsl, Op, OpenclStd100Op as OpenCl, StorageClass as Class};

use super::capabilities::require_capability;
use crate::grammar;
use crate::validate::module::{Inst, InstructionSet};
use crate::validate::pattern::Pattern::{Declared, First, Lane, PointerTo, Same, Unchecked};
use crate::validate::pattern::*;
use crate::validate::{Verdict, operands};

/// The set and the number come before the operands.
const START: usize = 2;

pub fn check(inst: Inst) -> Verdict {
    if !matches!(inst.op, Op::ExtInst) {
        return Ok(());
    }
    if matches!(inst.instruction_set(), Some(InstructionSet::NonSemantic)) {
        return non_semantic(inst);
    }
    let Some(InstructionSet::Known(set)) = inst.instruction_set() else { return Ok(()) };
    let Some(entry) = grammar::find(set.instructions, inst.arg(1)) else { return Ok(()) };
    require_capability(inst, &entry.name, entry.capabilities)?;
    match set.name {
        "GLSL.std.450" => Glsl::from_u32(entry.code).map_or(Ok(()), |op| glsl(inst, op)),
        "OpenCL.std" => OpenCl::from_u32(entry.code).map_or(Ok(()), |op| opencl(inst, op)),
        _ => Ok(()),
    }
}

fn non_semantic(inst: Inst) -> Verdict {
    if operands::string(inst.operand(0).args) == "NonSemantic.DebugPrintf" {
        ensure!(inst, inst.operand(START).op == Op::String, "a debug print starts with its format, an OpString");
        inst.expect(Declared(Op::TypeVoid), &[])?;
    }
    Ok(())
}

fn glsl(inst: Inst, op: Glsl) -> Verdict {
    use Glsl::*;
    let expect = |result, operands: &[Pattern]| inst.expect_from(START, result, operands);
    match op {
        Round | RoundEven | Trunc | FAbs | FSign | Floor | Ceil | Fract | Sqrt | InverseSqrt | FMin | FMax | FClamp
        | FMix | Step | SmoothStep | Fma | Normalize | FaceForward | Reflect | NMin | NMax | NClamp => {
            expect(FLOATS, &[Same; 3])
        }
        Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh
        | Atan2 | Pow | Exp | Log | Exp2 | Log2 => expect(FLOATS.with_bits(Size::AtMost(32)), &[Same; 2]),
        SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb => expect(INTS, &[INTS.like_result(); 3]),
        FindSMsb | FindUMsb => expect(INTS.bits(32), &[INTS.like_result()]),
        Determinant => expect(FLOAT, &[Declared(Op::TypeMatrix)]),
        MatrixInverse => expect(Declared(Op::TypeMatrix), &[Same]),
        Modf => expect(FLOATS, &[Same, PointerTo(&Same)]),
        Frexp => expect(FLOATS, &[Same, PointerTo(&const { INTS.per_lane() })]),
        Ldexp => expect(FLOATS, &[Same, INTS.per_lane()]),
        ModfStruct | FrexpStruct => {
            let ty = inst.ty();
            let value = inst.type_of(START);
            let second = if op == ModfStruct {
                ty.operand(1) == value
            } else {
                INTS.lanes(value.lanes()).matches(ty.operand(1))
            };
            ensure!(inst, ty.args.len() == 2 && ty.operand(0) == value && second, "the result must pair the two parts");
            expect(Declared(Op::TypeStruct), &[FLOATS])
        }
        PackSnorm4x8 | PackUnorm4x8 => expect(INT32, &[FLOAT32.lanes(4)]),
        PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => expect(INT32, &[FLOAT32.lanes(2)]),
        PackDouble2x32 => expect(FLOAT.bits(64), &[INT32.lanes(2)]),
        UnpackSnorm4x8 | UnpackUnorm4x8 => expect(FLOAT32.lanes(4), &[INT32]),
        UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => expect(FLOAT32.lanes(2), &[INT32]),
        UnpackDouble2x32 => expect(INT32.lanes(2), &[FLOAT.bits(64)]),
        Length | Distance => expect(FLOAT, &[FLOATS.with_bits(Size::OfResult), First]),
        Cross => expect(FLOATS.lanes(3), &[Same; 2]),
        Refract => expect(FLOATS, &[Same, Same, FLOAT]),
        InterpolateAtCentroid | InterpolateAtSample => expect(FLOATS, &[PointerTo(&Same), INT32]),
        InterpolateAtOffset => expect(FLOATS, &[PointerTo(&Same), FLOAT32.lanes(2)]),
        IMix => Err(inst.breaks(format_args!("IMix is reserved"))),
    }
}

fn opencl(inst: Inst, op: OpenCl) -> Verdict {
    use OpenCl::*;
    const EXPONENTS: Pattern = INT32.per_lane();
    const HALVES: Pattern = PointerTo(&FLOAT.bits(16));
    const SHORT: Pattern = FLOATS.with_lanes(Size::AtMost(4));
    const WIDE: Pattern = FLOATS.with_bits(Size::AtLeast(32));
    let expect = |result, operands: &[Pattern]| inst.expect_from(START, result, operands);
    let size = INT.bits(if inst.module.addressing == spirv::AddressingModel::Physical32 as u32 { 32 } else { 64 });
    if matches!(op, vloadn | vload_halfn | vloada_halfn) {
        ensure!(inst, inst.arg(START + 2) == inst.ty().lanes(), "the literal must be the result's number of lanes");
    }
    match op {
        fract | modf | sincos => expect(FLOATS, &[Same, PointerTo(&Same)]),
        frexp | lgamma_r => expect(FLOATS, &[Same, PointerTo(&EXPONENTS)]),
        remquo => expect(FLOATS, &[Same, Same, PointerTo(&EXPONENTS)]),
        ilogb => expect(INTS.bits(32), &[FLOATS.per_lane()]),
        ldexp | pown | rootn => expect(FLOATS, &[Same, EXPONENTS]),
        nan => expect(FLOATS, &[INTS.like_result()]),
        cross => expect(SHORT.with_lanes(Size::AtLeast(3)), &[Same; 2]),
        distance | length | fast_distance | fast_length => expect(FLOAT, &[SHORT.with_bits(Size::OfResult), First]),
        normalize | fast_normalize => expect(SHORT, &[Same]),
        u_upsample | s_upsample => expect(INTS, &[INTS.per_lane().bits(inst.ty().width() / 2), First]),
        s_mad24 | u_mad24 | s_mul24 | u_mul24 => expect(INTS.bits(32), &[Same; 3]),
        bitselect => expect(NUMBERS, &[Same; 3]),
        select => expect(NUMBERS, &[Same, Same, INTS.like_result()]),
        shuffle => expect(NUMBERS.vector(), &[NUMBERS.vector().with_bits(Size::OfResult), INTS.like_result()]),
        shuffle2 => expect(NUMBERS.vector(), &[NUMBERS.vector().with_bits(Size::OfResult), First, INTS.like_result()]),
        vloadn => expect(NUMBERS.vector(), &[size, PointerTo(&Lane)]),
        vload_half => expect(FLOAT, &[size, HALVES]),
        vload_halfn | vloada_halfn => expect(FLOATS.vector(), &[size, HALVES]),
        vstoren => {
            let lanes = inst.type_of(START + 2).pointee() == inst.type_of(START).scalar();
            ensure!(inst, lanes, "the pointer must point to the type of the data's lanes");
            expect(Declared(Op::TypeVoid), &[NUMBERS.vector(), size])
        }
        vstore_half | vstore_half_r => expect(Declared(Op::TypeVoid), &[WIDE.lanes(1), size, HALVES]),
        vstore_halfn | vstore_halfn_r | vstorea_halfn | vstorea_halfn_r => {
            expect(Declared(Op::TypeVoid), &[WIDE.vector(), size, HALVES])
        }
        prefetch => expect(Declared(Op::TypeVoid), &[PointerTo(&NUMBERS), size]),
        printf => {
            let format = inst.type_of(START);
            let relaxed = inst.module.has_extension("SPV_EXT_relaxed_printf_string_address_space");
            let placed = relaxed || format.class() == Some(Class::UniformConstant);
            ensure!(
                inst,
                placed && INT.bits(8).matches(format.pointee().without_arrays()),
                "the format is constant bytes"
            );
            expect(INT32, &[Unchecked])
        }
        _ if (s_abs..=popcount).contains(&op) || op >= u_abs => expect(INTS, &[Same; 3]),
        _ => expect(FLOATS, &[Same; 3]),
    }
}
