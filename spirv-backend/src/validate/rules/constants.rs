//! Constants, and the limits on numbers that a module can store but not compute with.

use spirv::Op;

use super::capabilities::require_capability;
use super::{arithmetic, composites, conversions};
use crate::grammar;
use crate::validate::Verdict;
use crate::validate::module::{Inst, Record, holds};
use crate::validate::pattern::{BOOL, Pattern};

pub fn check(inst: Inst) -> Verdict {
    let ty = inst.ty();
    match inst.op {
        Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse => {
            inst.expect(BOOL, &[])?
        }
        Op::Constant | Op::SpecConstant if ty.width() < 32 => {
            let value = inst.arg(0);
            let spare = 32 - ty.width();
            let signed = ty.op == Op::TypeInt && ty.arg(1) == 1;
            let extended = if signed { ((value << spare) as i32 >> spare) as u32 } else { value << spare >> spare };
            ensure!(inst, value == extended, "a narrow literal is extended to its word as its type's sign says");
        }
        Op::ConstantComposite | Op::SpecConstantComposite => {
            ensure!(inst, ty.part(0).is_some() || ty.op == Op::TypeStruct, "the result must be a composite");
            // Khronos' validator does not read a 64-bit length here.
            let count = ty.count().filter(|_| !(ty.is_array() && ty.type_of(1).width() == 64));
            ensure!(inst, count.is_none_or(|count| count == inst.args.len() as u64), "the count of parts is wrong");
            for (position, id) in inst.args.iter().enumerate() {
                let part = inst.operand(position);
                let constant = part.is_constant_or_undef() || part.op == Op::Variable && !inst.module.is_logical();
                ensure!(inst, constant, "%{id} must be a constant");
                ensure!(inst, ty.part(position as u64) == Some(part.ty()), "%{id} must have the type of its part");
            }
        }
        Op::ConstantNull => {
            let has_none = matches!(ty.op, Op::TypeVoid | Op::TypeFunction | Op::TypeOpaque)
                || ty.holds & (holds::RUNTIME_ARRAY | holds::DESCRIPTOR | holds::ADDRESS) != 0;
            ensure!(inst, !has_none, "this type has no null value");
        }
        Op::ConstantSampler => inst.expect(Pattern::Declared(Op::TypeSampler), &[])?,
        Op::Undef => {
            ensure!(inst, ty.op != Op::TypeVoid, "void has no values");
        }
        Op::SpecConstantOp => operation(inst)?,
        _ => {}
    }
    if inst.module.storage_only == 0 { Ok(()) } else { narrow_numbers(inst) }
}

fn narrow_numbers(inst: Inst) -> Verdict {
    let ty = inst.ty();
    let narrow = inst.module.storage_only;
    if ty.holds & narrow != 0 {
        let moves = matches!(inst.op, Op::Load | Op::CopyObject | Op::FConvert | Op::UConvert | Op::SConvert);
        let converts = (Op::ConvertFToU..=Op::ConvertUToF).contains(&inst.op);
        let made = inst.is_constant_or_undef() || converts || ty.part(0).is_some() && !moves;
        ensure!(inst, !made || inst.op == Op::Function, "without its capability, a narrow number can only be stored");
    }
    if inst.block != 0 && !matches!(inst.op, Op::Store | Op::CopyObject | Op::FConvert | Op::UConvert | Op::SConvert) {
        for &id in inst.uses() {
            let limited = inst.module.def(id).ty().holds & narrow != 0;
            ensure!(inst, !limited, "without its capability, %{id} can only be stored or converted");
        }
    }
    Ok(())
}

fn operation(inst: Inst) -> Verdict {
    use Op::*;
    let Some(op) = Op::from_u32(inst.arg(0)) else { return Ok(()) };
    let needed: &[_] = match op {
        UConvert if inst.module.version >= 4 => &[],
        SConvert
        | FConvert
        | SNegate
        | Not
        | IAdd
        | ISub
        | IMul
        | UDiv
        | SDiv
        | UMod
        | SRem
        | SMod
        | VectorShuffle
        | CompositeExtract
        | CompositeInsert
        | CooperativeMatrixLengthKHR
        | CooperativeMatrixLengthNV => &[],
        _ if (LogicalEqual..=SLessThanEqual).contains(&op) || (ShiftRightLogical..=BitwiseAnd).contains(&op) => &[],
        QuantizeToF16 => &[spirv::Capability::Shader],
        ConvertFToU
        | ConvertFToS
        | ConvertSToF
        | ConvertUToF
        | UConvert
        | ConvertPtrToU
        | ConvertUToPtr
        | GenericCastToPtr
        | PtrCastToGeneric
        | Bitcast
        | FNegate
        | FAdd
        | FSub
        | FMul
        | FDiv
        | FRem
        | FMod
        | AccessChain
        | InBoundsAccessChain
        | PtrAccessChain
        | InBoundsPtrAccessChain => &[spirv::Capability::Kernel],
        _ if grammar::is_extension(op) => &[],
        _ => return Err(inst.breaks(format_args!("this is no operation on constants"))),
    };
    require_capability(inst, &op, needed)?;
    // The operation is typed as the instruction of the same name is.
    let typed = |plain: Inst| arithmetic::check(plain).and(conversions::check(plain)).and(composites::check(plain));
    inst.check_as(Record { op, args: &inst.args[1..], ..*inst }, typed)
}
