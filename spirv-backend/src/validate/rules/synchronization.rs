//! Atomics and barriers, with their scopes and memory semantics.

use spirv::{Capability, MemorySemantics as Semantics, Op, Scope, StorageClass as Class};

use super::capabilities::require_capability;
use crate::validate::module::Inst;
use crate::validate::pattern::Pattern::{PointerTo, Same, Unchecked};
use crate::validate::pattern::*;
use crate::validate::{Invalid, Verdict};

const ORDERS: Semantics = Semantics::ACQUIRE
    .union(Semantics::RELEASE)
    .union(Semantics::ACQUIRE_RELEASE)
    .union(Semantics::SEQUENTIALLY_CONSISTENT);
const VULKAN_CLASSES: Semantics = Semantics::UNIFORM_MEMORY
    .union(Semantics::WORKGROUP_MEMORY)
    .union(Semantics::IMAGE_MEMORY)
    .union(Semantics::OUTPUT_MEMORY);
const VULKAN_MODEL_ONLY: Semantics =
    Semantics::OUTPUT_MEMORY.union(Semantics::MAKE_AVAILABLE).union(Semantics::MAKE_VISIBLE).union(Semantics::VOLATILE);

pub fn check(inst: Inst) -> Verdict {
    use Op::*;
    const TARGET: Pattern = PointerTo(&Same);
    match inst.op {
        ControlBarrier => execution_scope(inst, 0).and_then(|()| ordering(inst, 1, 2)),
        MemoryBarrier => ordering(inst, 0, 1),
        AtomicLoad | AtomicExchange => atomic(inst, NUMBERS, &[TARGET, INT32, INT32, Same]),
        AtomicStore => {
            ensure!(inst, inst.type_of(0).pointee() == inst.type_of(3), "the pointer must point to the value's type");
            atomic(inst, Unchecked, &[POINTER, INT32, INT32, NUMBERS.lanes(1)])
        }
        AtomicCompareExchange | AtomicCompareExchangeWeak => {
            atomic(inst, INT, &[TARGET, INT32, INT32, INT32, Same, Same]).and_then(|()| failure(inst))
        }
        AtomicIIncrement | AtomicIDecrement | AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin | AtomicSMax
        | AtomicUMax | AtomicAnd | AtomicOr | AtomicXor => atomic(inst, INT, &[TARGET, INT32, INT32, Same]),
        AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => atomic(inst, FLOATS, &[TARGET, INT32, INT32, Same]),
        AtomicFlagTestAndSet => atomic(inst, BOOL, &[PointerTo(&INT32)]),
        AtomicFlagClear => atomic(inst, Unchecked, &[PointerTo(&INT32)]),
        _ => Ok(()),
    }
}

fn atomic(inst: Inst, result: Pattern, operands: &[Pattern]) -> Verdict {
    use Capability::*;
    inst.expect(result, operands)?;
    let module = inst.module;
    let pointer = inst.type_of(0);
    let data = pointer.pointee();
    let needed: &[_] = match (inst.op, data.op, data.width()) {
        (_, Op::TypeVector, _) => &[AtomicFloat16VectorNV],
        (_, Op::TypeInt, 64) => &[Int64Atomics],
        (Op::AtomicFAddEXT, _, 16) => &[AtomicFloat16AddEXT],
        (Op::AtomicFAddEXT, _, 32) => &[AtomicFloat32AddEXT],
        (Op::AtomicFAddEXT, _, _) => &[AtomicFloat64AddEXT],
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _, 16) => &[AtomicFloat16MinMaxEXT],
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _, 32) => &[AtomicFloat32MinMaxEXT],
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _, _) => &[AtomicFloat64MinMaxEXT],
        _ => &[],
    };
    require_capability(inst, &format_args!("an atomic of this type"), needed)?;
    let shared = match pointer.class() {
        Some(Class::Function) => !module.has(Shader),
        Some(Class::UniformConstant | Class::Input | Class::Output | Class::Private | Class::PushConstant) => false,
        _ => true,
    };
    ensure!(inst, shared, "this storage class has no atomics");
    ensure!(inst, !(module.is_vulkan() && data.op == Op::TypeInt && data.width() < 32), "Vulkan has no narrow atomics");
    ordering(inst, 1, 2)
}

/// Checks the semantics with which a comparison fails.
fn failure(inst: Inst) -> Verdict {
    ordering(inst, 1, 3)?;
    let Some(equal) = known(inst, 2)?.map(Semantics::from_bits_retain) else { return Ok(()) };
    let Some(unequal) = known(inst, 3)?.map(Semantics::from_bits_retain) else { return Ok(()) };
    let acquires = equal.intersects(ORDERS - Semantics::RELEASE);
    let weaker = equal.contains(unequal & VULKAN_CLASSES) && (acquires || !unequal.contains(Semantics::ACQUIRE));
    ensure!(inst, weaker || !inst.module.is_vulkan(), "in Vulkan, failure cannot order more than success does");
    Ok(())
}

/// The value of a scope or of memory semantics. Kernels may leave them to run time.
fn known(inst: Inst, position: usize) -> Result<Option<u32>, Invalid> {
    inst.expect_operand(position, INT32)?;
    let module = inst.module;
    let operand = inst.operand(position);
    let specialised = operand.op.is_constant()
        && module.has_any(&[Capability::CooperativeMatrixKHR, Capability::CooperativeMatrixNV]);
    let value = operand.integer().map(|value| value as u32);
    ensure!(
        inst,
        value.is_some() || specialised || !module.has(Capability::Shader),
        "%{} must be a constant",
        operand.id
    );
    Ok(value)
}

fn scope(inst: Inst, position: usize) -> Result<Option<Scope>, Invalid> {
    let scope = |value| Scope::from_u32(value).ok_or_else(|| inst.breaks(format_args!("{value} is no scope")));
    known(inst, position)?.map(scope).transpose()
}

pub fn execution_scope(inst: Inst, position: usize) -> Verdict {
    let Some(scope) = scope(inst, position)? else { return Ok(()) };
    let non_uniform = inst.grammar.name.starts_with("GroupNonUniform");
    let allowed = match (scope, inst.module.is_vulkan()) {
        (Scope::Subgroup, _) => true,
        (Scope::Workgroup, vulkan) => !(vulkan && non_uniform),
        (_, vulkan) => !vulkan && !non_uniform,
    };
    ensure!(inst, allowed, "{scope:?} cannot be this instruction's execution scope");
    Ok(())
}

pub fn memory_scope(inst: Inst, position: usize) -> Result<Option<Scope>, Invalid> {
    let module = inst.module;
    let vulkan_model = module.has(Capability::VulkanMemoryModel);
    let scope = scope(inst, position)?;
    let allowed = match scope {
        Some(Scope::QueueFamily) => vulkan_model,
        Some(Scope::Device) => !vulkan_model || module.has(Capability::VulkanMemoryModelDeviceScope),
        Some(Scope::CrossDevice) => !module.is_vulkan(),
        _ => true,
    };
    ensure!(inst, allowed, "this memory scope needs another environment or capability");
    Ok(scope)
}

/// Checks a memory scope, and the semantics that go with it.
fn ordering(inst: Inst, scope_position: usize, position: usize) -> Verdict {
    let module = inst.module;
    let vulkan_model = module.has(Capability::VulkanMemoryModel);
    let scope = memory_scope(inst, scope_position)?;
    let Some(semantics) = known(inst, position)?.map(Semantics::from_bits_retain) else { return Ok(()) };
    let order = semantics & ORDERS;
    ensure!(inst, order.bits().count_ones() <= 1, "memory semantics name at most one order");
    ensure!(inst, vulkan_model || !semantics.intersects(VULKAN_MODEL_ONLY), "these semantics need VulkanMemoryModel");
    let uniform = semantics.contains(Semantics::UNIFORM_MEMORY);
    ensure!(inst, !uniform || module.has(Capability::Shader), "UniformMemory needs the Shader capability");
    // Position 3 is a comparison's failure, which only loads.
    let impossible = match (inst.op, position) {
        (Op::AtomicLoad, _) | (_, 3) => Semantics::RELEASE | Semantics::ACQUIRE_RELEASE,
        (Op::AtomicStore | Op::AtomicFlagClear, _) => Semantics::ACQUIRE | Semantics::ACQUIRE_RELEASE,
        _ => Semantics::empty(),
    };
    ensure!(inst, !order.intersects(impossible), "a load cannot release, and a store cannot acquire");
    if module.is_vulkan() {
        let relaxed = order.is_empty();
        ensure!(inst, order != Semantics::SEQUENTIALLY_CONSISTENT, "Vulkan has no sequential consistency");
        ensure!(inst, relaxed != semantics.intersects(VULKAN_CLASSES), "in Vulkan, an order goes with a storage class");
        ensure!(inst, !relaxed || inst.op != Op::MemoryBarrier, "in Vulkan, a memory barrier needs an order");
        ensure!(inst, relaxed || scope != Some(Scope::Invocation), "in Vulkan, the Invocation scope takes no order");
    }
    Ok(())
}
