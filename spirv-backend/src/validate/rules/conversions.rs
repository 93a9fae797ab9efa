//! Conversions between numbers, and between pointers.

use spirv::{AddressingModel, Op, StorageClass as Class};

use crate::validate::Verdict;
use crate::validate::module::Inst;
use crate::validate::pattern::*;

pub fn check(inst: Inst) -> Verdict {
    match inst.op {
        Op::ConvertFToU => inst.expect(UINTS, &[FLOATS.per_lane()]),
        Op::ConvertFToS => inst.expect(INTS, &[FLOATS.per_lane()]),
        Op::ConvertSToF | Op::ConvertUToF => inst.expect(FLOATS, &[INTS.per_lane()]),
        Op::UConvert => inst.expect(UINTS, &[INTS.per_lane().with_bits(Size::NotOfResult)]),
        Op::SConvert => inst.expect(INTS, &[INTS.per_lane().with_bits(Size::NotOfResult)]),
        Op::FConvert => {
            ensure!(inst, inst.ty() != inst.type_of(0), "the conversion must change the type");
            inst.expect(FLOATS, &[FLOATS.per_lane()])
        }
        Op::QuantizeToF16 => inst.expect(FLOATS.bits(32), &[Pattern::Same]),
        Op::SatConvertSToU | Op::SatConvertUToS => inst.expect(INTS, &[INTS.per_lane()]),
        Op::ConvertPtrToU if inst.ty().lanes() == 1 => {
            address(inst, inst.ty(), inst.type_of(0)).and(inst.expect(UINT, &[POINTER]))
        }
        Op::ConvertUToPtr if inst.ty().lanes() == 1 => {
            address(inst, inst.type_of(0), inst.ty()).and(inst.expect(POINTER, &[INT]))
        }
        Op::PtrCastToGeneric => generic_cast(inst, inst.ty(), inst.type_of(0)),
        Op::GenericCastToPtr => generic_cast(inst, inst.type_of(0), inst.ty()),
        Op::GenericCastToPtrExplicit => {
            ensure!(inst, inst.ty().arg(0) == inst.arg(1), "the result must be in the storage class that is named");
            generic_cast(inst, inst.type_of(0), inst.ty())
        }
        Op::Bitcast => bitcast(inst),
        _ => Ok(()),
    }
}

fn address(inst: Inst, integer: Inst, pointer: Inst) -> Verdict {
    ensure!(
        inst,
        !inst.module.is_logical() || pointer.class() == Some(Class::PhysicalStorageBuffer),
        "a logical pointer has no address"
    );
    ensure!(inst, inst.module.addressing != AddressingModel::Logical as u32, "logical addressing has no addresses");
    ensure!(inst, integer.width() == 64 || !inst.module.is_vulkan(), "in Vulkan, an address has 64 bits");
    Ok(())
}

fn generic_cast(inst: Inst, generic: Inst, specific: Inst) -> Verdict {
    let castable = matches!(specific.class(), Some(Class::Workgroup | Class::CrossWorkgroup | Class::Function));
    let classes = castable && generic.class() == Some(Class::Generic);
    ensure!(inst, classes, "this casts between Generic and one of Workgroup, CrossWorkgroup and Function");
    ensure!(inst, generic.pointee() == specific.pointee(), "the cast must keep the pointee type");
    Ok(())
}

fn bitcast(inst: Inst) -> Verdict {
    let to = inst.ty();
    let from = inst.type_of(0);
    let is_address = |ty: Inst| INT.matches(ty) || INTS.bits(32).matches(ty);
    match (to.scalar().class(), from.scalar().class()) {
        (Some(_), Some(_)) => {}
        (Some(_), None) | (None, Some(_)) => {
            ensure!(inst, is_address(to) || is_address(from), "a pointer is cast to or from a pointer or an integer");
        }
        (None, None) => {
            inst.expect(NUMBERS, &[NUMBERS])?;
            let bits = |ty: Inst| u64::from(ty.lanes()) * u64::from(ty.width());
            ensure!(inst, bits(to) == bits(from), "the cast must keep the number of bits");
        }
    }
    Ok(())
}
