//! Logical addressing: a pointer has no address, so few instructions may make or take one.

use spirv::{Capability, Op, StorageClass as Class};

use crate::grammar;
use crate::validate::Verdict;
use crate::validate::module::{Inst, holds};

pub fn check(inst: Inst) -> Verdict {
    let module = inst.module;
    if !module.is_logical() || grammar::is_extension(inst.op) || inst.op == Op::SpecConstantOp {
        return Ok(());
    }
    let ty = inst.ty();
    if is_logical_pointer(ty) {
        let allowed = match inst.op {
            Op::Variable
            | Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::FunctionParameter
            | Op::ImageTexelPointer
            | Op::CopyObject
            | Op::Undef => true,
            Op::Select
            | Op::Phi
            | Op::Function
            | Op::FunctionCall
            | Op::PtrAccessChain
            | Op::Load
            | Op::ConstantNull => is_variable_pointer(ty),
            _ => false,
        };
        ensure!(inst, allowed, "under logical addressing and these capabilities, this cannot yield a pointer");
    }
    if inst.block == 0 {
        return Ok(());
    }
    for (position, &id) in inst.uses().iter().enumerate() {
        let operand = module.def(id);
        if is_logical_pointer(operand.ty()) && operand.op != Op::Function {
            ensure!(inst, takes(inst, position, operand), "under logical addressing, this cannot take pointer %{id}");
        }
    }
    Ok(())
}

fn is_logical_pointer(ty: Inst) -> bool {
    ty.holds & holds::POINTER != 0 && ty.op == Op::TypePointer
}

/// Whether a capability lets pointers of this type be chosen at run time.
fn is_variable_pointer(ty: Inst) -> bool {
    match ty.class() {
        Some(Class::StorageBuffer) => ty.module.has(Capability::VariablePointersStorageBuffer),
        Some(Class::Workgroup) => ty.module.has(Capability::VariablePointers),
        _ => false,
    }
}

fn takes(inst: Inst, position: usize, pointer: Inst) -> bool {
    let ty = pointer.ty();
    match inst.op {
        Op::Store if position == 0 => true,
        Op::Load
        | Op::AccessChain
        | Op::InBoundsAccessChain
        | Op::ImageTexelPointer
        | Op::CopyMemory
        | Op::CopyMemorySized
        | Op::CopyObject
        | Op::ArrayLength
        | Op::ExtInst => true,
        Op::Store
        | Op::Variable
        | Op::Select
        | Op::Phi
        | Op::ReturnValue
        | Op::PtrAccessChain
        | Op::PtrEqual
        | Op::PtrNotEqual
        | Op::PtrDiff => is_variable_pointer(ty),
        Op::FunctionCall => {
            let whole = matches!(pointer.op, Op::Variable | Op::FunctionParameter);
            match ty.class() {
                Some(Class::UniformConstant) => true,
                Some(Class::Function | Class::Private | Class::Workgroup | Class::AtomicCounter) if whole => true,
                _ => is_variable_pointer(ty),
            }
        }
        op => (Op::AtomicLoad..=Op::AtomicXor).contains(&op),
    }
}
