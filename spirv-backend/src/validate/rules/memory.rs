//! Loads, stores, copies and access chains.

use spirv::{Capability, Decoration, MemoryAccess, Op, StorageClass as Class};

use super::synchronization::memory_scope;
use crate::validate::Verdict;
use crate::validate::module::{Inst, holds};
use crate::validate::pattern::Pattern::{First, PointerTo, Same, Unchecked};
use crate::validate::pattern::*;

pub fn check(inst: Inst) -> Verdict {
    match inst.op {
        Op::Load => {
            inst.expect(Unchecked, &[PointerTo(&Same)])?;
            let sized = inst.ty().holds & holds::RUNTIME_ARRAY == 0 && inst.ty().op != Op::TypeVoid;
            ensure!(inst, sized, "what is loaded must have a size");
            access(inst, 1, MemoryAccess::MAKE_POINTER_AVAILABLE)
        }
        Op::Store => {
            inst.expect(Unchecked, &[POINTER])?;
            let ty = inst.type_of(1);
            ensure!(inst, inst.type_of(0).pointee() == ty, "the pointer must point to the object's type");
            let descriptor = ty.holds & holds::DESCRIPTOR != 0 && !inst.module.has(Capability::BindlessTextureNV);
            ensure!(inst, !(descriptor && inst.module.is_vulkan()), "in Vulkan, a descriptor cannot be stored");
            writable(inst)?;
            access(inst, 2, MemoryAccess::MAKE_POINTER_VISIBLE)
        }
        Op::CopyMemory => {
            inst.expect(Unchecked, &[POINTER, POINTER])?;
            ensure!(inst, inst.type_of(0).pointee() == inst.type_of(1).pointee(), "both must point to one type");
            access(inst, 2, MemoryAccess::NONE)
        }
        Op::CopyMemorySized => {
            inst.expect(Unchecked, &[POINTER, POINTER, INT])?;
            ensure!(inst, inst.operand(2).integer() != Some(0), "the size cannot be a constant 0");
            access(inst, 3, MemoryAccess::NONE)
        }
        Op::AccessChain | Op::InBoundsAccessChain => chain(inst, 1),
        Op::PtrAccessChain => {
            let base = inst.type_of(0);
            let explicit = matches!(base.class(), Some(Class::StorageBuffer | Class::PhysicalStorageBuffer));
            ensure!(
                inst,
                !explicit || base.is_decorated(Decoration::ArrayStride),
                "the base's type needs an ArrayStride"
            );
            inst.expect_operand(1, INT)?;
            chain(inst, 2)
        }
        Op::InBoundsPtrAccessChain => chain(inst, 2),
        Op::ArrayLength => {
            let block = inst.type_of(0).pointee();
            let member = inst.arg(1) as usize;
            let last = block.op == Op::TypeStruct && member + 1 == block.args.len();
            ensure!(
                inst,
                last && block.operand(member).op == Op::TypeRuntimeArray,
                "this needs a struct's runtime array"
            );
            inst.expect(UINT.with_bits(Size::AtLeast(32)), &[])
        }
        Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff if inst.type_of(0).holds & holds::ADDRESS != 0 => {
            Err(inst.breaks(format_args!("addresses in physical storage buffers are compared as integers")))
        }
        Op::PtrEqual | Op::PtrNotEqual => inst.expect(BOOL, &[POINTER, First]),
        Op::PtrDiff => inst.expect(INT, &[POINTER, First]),
        Op::LifetimeStart | Op::LifetimeStop => {
            ensure!(inst, inst.type_of(0).class() == Some(Class::Function), "this needs a pointer to a local variable");
            Ok(())
        }
        _ => Ok(()),
    }
}

fn writable(inst: Inst) -> Verdict {
    let class = inst.type_of(0).class();
    let read_only = match class {
        Some(Class::UniformConstant | Class::Input | Class::PushConstant | Class::ShaderRecordBufferKHR) => true,
        Some(Class::Uniform) if inst.module.is_vulkan() => {
            let base = inst.operand(0).root();
            base.op == Op::Variable && base.ty().pointee().without_arrays().is_decorated(Decoration::Block)
        }
        _ => false,
    };
    ensure!(inst, !read_only, "this memory is read-only");
    Ok(())
}

/// Checks the memory operands at a position.
pub fn access(inst: Inst, position: usize, forbidden: MemoryAccess) -> Verdict {
    let mask = MemoryAccess::from_bits_retain(inst.arg(position));
    ensure!(inst, !mask.intersects(forbidden), "only stores make available, and only loads make visible");
    let pointer = inst.type_of(0);
    let physical = pointer.class() == Some(Class::PhysicalStorageBuffer);
    if mask.contains(MemoryAccess::ALIGNED) {
        let alignment = inst.arg(position + 1);
        ensure!(inst, alignment.is_power_of_two(), "an alignment is a power of two");
        let enough = !physical || alignment >= largest_scalar(pointer.pointee());
        ensure!(inst, enough, "an access to a physical storage buffer is aligned for its largest scalar");
    } else {
        ensure!(inst, !physical, "an access to a physical storage buffer must be Aligned");
    }
    if mask.contains(MemoryAccess::NON_PRIVATE_POINTER) {
        use Class::{CrossWorkgroup, Generic, Image, StorageBuffer, TaskPayloadWorkgroupEXT, Uniform, Workgroup};
        let shared = matches!(
            pointer.class(),
            Some(Uniform | Workgroup | CrossWorkgroup | Generic | Image | StorageBuffer | TaskPayloadWorkgroupEXT)
        );
        ensure!(inst, shared || physical, "NonPrivatePointer is for memory that invocations share");
    }
    if mask.intersects(MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE) {
        ensure!(inst, mask.contains(MemoryAccess::NON_PRIVATE_POINTER), "this access also needs NonPrivatePointer");
        memory_scope(inst, position + 1 + usize::from(mask.contains(MemoryAccess::ALIGNED)))?;
    }
    Ok(())
}

/// In bytes.
fn largest_scalar(ty: Inst) -> u32 {
    match ty.holds {
        all if all & (holds::NUMBER64 | holds::ADDRESS) != 0 => 8,
        all if all & holds::NUMBER32 != 0 => 4,
        all if all & (holds::INT16 | holds::FLOAT16) != 0 => 2,
        _ => 1,
    }
}

fn chain(inst: Inst, first_index: usize) -> Verdict {
    inst.expect(POINTER, &[POINTER])?;
    let result = inst.ty();
    let base = inst.type_of(0);
    ensure!(inst, result.arg(0) == base.arg(0), "the result must be in the base's storage class");
    ensure!(inst, inst.args.len() - first_index <= 255, "this takes at most 255 indices");
    let mut ty = base.pointee();
    for position in first_index..inst.args.len() {
        let index = inst.operand(position);
        ensure!(inst, index.ty().op == Op::TypeInt, "%{} must be an integer", index.id);
        let member = if ty.op == Op::TypeStruct { index.integer() } else { Some(0) };
        let Some(part) = member.and_then(|member| ty.part(member)) else {
            return Err(inst.breaks(format_args!("%{} selects no part of type %{}", index.id, ty.id)));
        };
        let signed = index.ty().arg(1) == 1;
        let negative =
            index.integer().is_some_and(|value| signed && value >> (index.ty().width().min(64) - 1) & 1 == 1);
        ensure!(inst, !(negative && inst.module.is_logical()), "an index cannot be a negative constant");
        ty = part;
    }
    ensure!(inst, result.pointee() == ty, "the result must point to type %{}, where the indices lead", ty.id);
    Ok(())
}
