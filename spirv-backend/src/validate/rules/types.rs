//! Type declarations.

use rustc_hash::FxHashSet;
use spirv::{Capability, Decoration, Dim, Op, StorageClass};

use super::capabilities::require_capability;
use super::images::integer_signedness;
use crate::validate::Verdict;
use crate::validate::module::{Inst, Module, holds};
use crate::validate::pattern::{FLOAT32, FLOATS, INT, NUMBERS, VALUES};

const STORES_8_BITS: &[Capability] = &[
    Capability::Int8,
    Capability::StorageBuffer8BitAccess,
    Capability::StoragePushConstant8,
    Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
];
const STORES_16_BITS: &[Capability] = &[
    Capability::StorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
    Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

pub fn check(inst: Inst) -> Verdict {
    let module = inst.module;
    match inst.op {
        Op::TypeInt if inst.arg(0) == 32 => {
            ensure!(inst, inst.arg(1) <= 1, "signedness is 0 or 1");
            ensure!(inst, inst.arg(1) == 0 || !module.has(Capability::Kernel), "kernels have no signed types");
        }
        Op::TypeInt => number(inst)?,
        // With an encoding, the encoding's capability covers the width.
        Op::TypeFloat if inst.args.len() == 1 => number(inst)?,
        Op::TypeVector => {
            let component = inst.operand(0);
            let gathers = component.class().is_some() && module.has(Capability::MaskedGatherScatterINTEL);
            ensure!(inst, VALUES.lanes(1).matches(component) || gathers, "lanes are scalars");
            let legal = match inst.arg(1) {
                2..=4 => true,
                8 | 16 => module.has(Capability::Vector16),
                _ => false,
            };
            let any_length = module.has_any(&[Capability::LongVectorEXT, Capability::VectorAnyINTEL]);
            ensure!(inst, legal || any_length, "a vector has 2, 3 or 4 lanes, or with Vector16 also 8 or 16");
        }
        Op::TypeMatrix => {
            ensure!(inst, FLOATS.vector().matches(inst.operand(0)), "columns are vectors of floats");
            ensure!(inst, (2..=4).contains(&inst.arg(1)), "a matrix has 2, 3 or 4 columns");
        }
        Op::TypeImage => image(inst)?,
        Op::TypeSampledImage => {
            let image = inst.operand(0);
            ensure!(inst, image.op == Op::TypeImage && image.arg(5) != 2, "this needs an image that can be sampled");
            ensure!(inst, module.version < 6 || image.arg(1) != Dim::DimBuffer as u32, "a buffer takes no sampler");
        }
        Op::TypeArray | Op::TypeRuntimeArray => array(inst)?,
        Op::TypeStruct => structure(inst)?,
        Op::TypePointer => {
            use StorageClass::{AtomicCounter, CrossWorkgroup, Generic};
            let to_code = inst.pointee().op == Op::TypeFunction && !module.has(Capability::FunctionPointersINTEL);
            ensure!(inst, inst.pointee().op.is_type() && !to_code, "a pointer points to a type of data");
            let foreign = matches!(inst.class(), Some(CrossWorkgroup | Generic | AtomicCounter));
            ensure!(inst, !(foreign && module.is_vulkan()), "Vulkan lacks this storage class");
        }
        Op::TypeForwardPointer => {
            let pointer = inst.operand(0);
            ensure!(
                inst,
                pointer.class().is_some() && pointer.arg(0) == inst.arg(1),
                "this needs a pointer of its class"
            );
            let linked =
                pointer.class() == Some(StorageClass::PhysicalStorageBuffer) && pointer.pointee().op == Op::TypeStruct;
            ensure!(
                inst,
                linked || !module.is_vulkan(),
                "in Vulkan, this is for a struct in a physical storage buffer"
            );
        }
        Op::TypeFunction => {
            ensure!(inst, inst.operand(0).op.is_type(), "a function returns a type");
            ensure!(inst, inst.args.len() <= 256, "a function has at most 255 parameters");
            (1..inst.args.len()).try_for_each(|position| data(inst, position))?;
        }
        _ => {}
    }
    Ok(())
}

/// Only aggregates and pointers may be declared twice, so that they can be decorated differently.
pub fn check_uniqueness(module: &Module) -> Verdict {
    let mut seen = FxHashSet::default();
    for ty in module.globals().filter(|inst| inst.op.is_type()) {
        let may_repeat = ty.is_array() || ty.op == Op::TypeStruct || ty.class().is_some() || ty.is_exotic();
        ensure!(ty, may_repeat || seen.insert((ty.op, ty.args)), "this type is declared twice");
    }
    Ok(())
}

fn number(ty: Inst) -> Verdict {
    use Capability::*;
    let module = ty.module;
    let needed: &[Capability] = match (ty.op, ty.arg(0)) {
        (_, 32) => &[],
        (_, 16) if module.has_any(STORES_16_BITS) => &[],
        (_, 16) if module.extensions.iter().any(|name| name.starts_with("SPV_AMD_gpu_shader_")) => &[],
        (_, 0) => return Err(ty.breaks(format_args!("a number has at least one bit"))),
        (Op::TypeInt, 4) => &[Int4TypeINTEL, ArbitraryPrecisionIntegersALTERA],
        (Op::TypeInt, 8) => STORES_8_BITS,
        (Op::TypeInt, 16) => &[Int16],
        (Op::TypeInt, 64) => &[Int64],
        (Op::TypeInt, _) => &[ArbitraryPrecisionIntegersALTERA],
        (_, 16) => &[Float16, Float16Buffer],
        (_, 64) => &[Float64],
        _ => return Err(ty.breaks(format_args!("a float has 16, 32 or 64 bits"))),
    };
    require_capability(ty, &format_args!("this width"), needed)
}

/// Checks that an operand is a type of which there can be values.
fn data(inst: Inst, position: usize) -> Verdict {
    let ty = inst.operand(position);
    ensure!(
        inst,
        ty.op.is_type() && !matches!(ty.op, Op::TypeVoid | Op::TypeFunction),
        "%{} must be a type of data",
        ty.id
    );
    Ok(())
}

fn array(inst: Inst) -> Verdict {
    data(inst, 0)?;
    let nested = inst.operand(0).op == Op::TypeRuntimeArray;
    ensure!(inst, !(nested && inst.module.is_vulkan()), "Vulkan has no arrays of runtime arrays");
    if inst.op == Op::TypeArray {
        let length = inst.operand(1);
        ensure!(inst, length.op.is_constant() && INT.matches(length.ty()), "the length must be an integer constant");
        let negative = |value: u64| {
            length.ty().arg(1) == 1 && value.checked_shr(length.ty().width() - 1).is_some_and(|sign| sign & 1 == 1)
        };
        ensure!(
            inst,
            length.integer().is_none_or(|value| value != 0 && !negative(value)),
            "the length must be positive"
        );
    }
    Ok(())
}

fn structure(inst: Inst) -> Verdict {
    let module = inst.module;
    ensure!(inst, inst.args.len() <= 16_383, "a struct has at most 16,383 members");
    for position in 0..inst.args.len() {
        data(inst, position)?;
        let member = inst.operand(position);
        if module.is_vulkan() && member.op == Op::TypeRuntimeArray {
            let last = position + 1 == inst.args.len();
            ensure!(inst, last && is_block(inst), "a runtime array must be the last member of a block");
        }
        let nested = member.without_arrays();
        let block_in_block = nested.op == Op::TypeStruct && is_block(nested) && is_block(inst);
        ensure!(inst, !block_in_block, "a block cannot contain another");
    }
    let built_in = |&member: &u32| inst.member_decoration(member, Decoration::BuiltIn).is_some();
    let built_ins = (0..inst.args.len() as u32).filter(built_in).count();
    ensure!(inst, built_ins == 0 || built_ins == inst.args.len(), "either all members are built in, or none is");
    let opaque = inst.holds & holds::DESCRIPTOR != 0
        && !module.has_any(&[Capability::BindlessTextureNV, Capability::DescriptorHeapEXT]);
    ensure!(inst, !(opaque && module.is_vulkan()), "in Vulkan, a struct cannot hold a descriptor");
    Ok(())
}

pub fn is_block(ty: Inst) -> bool {
    ty.is_decorated(Decoration::Block) || ty.is_decorated(Decoration::BufferBlock)
}

fn image(inst: Inst) -> Verdict {
    let module = inst.module;
    let texel = inst.operand(0);
    let dim = inst.arg(1);
    let sampled = inst.arg(5);
    ensure!(inst, texel.op == Op::TypeVoid || NUMBERS.lanes(1).matches(texel), "the sampled type is void or a number");
    let in_range = inst.arg(2) <= 2 && inst.arg(3) <= 1 && inst.arg(4) <= 1 && sampled <= 2;
    ensure!(inst, in_range, "Depth and Sampled are at most 2, and Arrayed and MS at most 1");
    if INT.bits(64).matches(texel) {
        require_capability(inst, &format_args!("a 64-bit texel"), &[Capability::Int64ImageEXT])?;
    }
    if dim == Dim::DimSubpassData as u32 {
        ensure!(inst, sampled == 2 && inst.arg(6) == 0, "subpass data has Sampled 2 and no format");
        ensure!(inst, inst.arg(3) == 0 || !module.is_vulkan(), "in Vulkan, subpass data has no layers");
    } else if inst.arg(4) == 1 && sampled == 2 && dim != Dim::DimTileImageDataEXT as u32 {
        require_capability(inst, &format_args!("this image"), &[Capability::StorageImageMultisample])?;
    }
    if module.is_vulkan() {
        let legal = FLOAT32.matches(texel) || texel.op == Op::TypeInt && matches!(texel.width(), 32 | 64);
        ensure!(inst, legal, "in Vulkan, the sampled type is a 32-bit number or a 64-bit integer");
        let integers = integer_signedness(inst.arg(6)).is_some();
        ensure!(
            inst,
            inst.arg(6) == 0 || integers == (texel.op == Op::TypeInt),
            "the sampled type must suit the format"
        );
        ensure!(inst, sampled != 0, "in Vulkan, Sampled is 1 or 2");
    }
    Ok(())
}
