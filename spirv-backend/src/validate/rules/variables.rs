//! Variables: their storage classes, what each may hold, and their initialisers.

use spirv::{Capability, Decoration, LinkageType, Op, StorageClass as Class};

use super::types::is_block;
use crate::validate::Verdict;
use crate::validate::module::{Inst, WHOLE, holds};
use crate::validate::pattern::POINTER;

pub fn check(inst: Inst) -> Verdict {
    if !matches!(inst.op, Op::Variable) {
        return Ok(());
    }
    inst.expect(POINTER, &[])?;
    let module = inst.module;
    let data = inst.ty().pointee();
    let Some(class) = inst.ty().class() else { return Ok(()) };
    ensure!(inst, inst.arg(0) == class as u32, "the storage class must be that of the pointer type");
    ensure!(inst, (class == Class::Function) == (inst.function != 0), "the Function class is for local variables");
    ensure!(inst, !matches!(class, Class::Generic | Class::PhysicalStorageBuffer), "this class has no variables");
    if inst.args.len() > 1 {
        let initialiser = inst.operand(1);
        let known = initialiser.op.is_constant() || initialiser.op == Op::Variable && initialiser.function == 0;
        ensure!(inst, known, "the initialiser must be a constant or a global variable");
        ensure!(inst, initialiser.ty() == data, "the initialiser must have the variable's type");
        ensure!(inst, !is_imported(inst), "an imported variable has no initialiser");
        ensure!(inst, !matches!(class, Class::Input | Class::TaskPayloadWorkgroupEXT), "this class has no initialiser");
    }
    if data.holds & holds::BOOL != 0 {
        let visible = matches!(
            class,
            Class::Uniform
                | Class::StorageBuffer
                | Class::PushConstant
                | Class::UniformConstant
                | Class::ShaderRecordBufferKHR
        ) || matches!(class, Class::Input | Class::Output) && !is_built_in(inst);
        ensure!(inst, !visible, "a boolean has no size, so it cannot be in this storage class");
    }
    if data.holds & holds::POINTER != 0 && module.is_logical() {
        let variable = module.has(Capability::VariablePointersStorageBuffer);
        ensure!(
            inst,
            variable && matches!(class, Class::Function | Class::Private),
            "a logical pointer cannot be stored"
        );
    }
    if data.holds & (holds::COOPERATIVE_MATRIX | holds::RAY_QUERY) != 0 {
        ensure!(
            inst,
            matches!(class, Class::Function | Class::Private),
            "only an invocation's own memory can hold this"
        );
    }
    narrow_storage(inst, class)?;
    if module.is_vulkan() { vulkan(inst, class) } else { Ok(()) }
}

/// Whether a variable, or the members of its block, are built in.
pub fn is_built_in(variable: Inst) -> bool {
    let data = variable.ty().pointee().without_arrays();
    variable.is_decorated(Decoration::BuiltIn) || data.member_decoration(0, Decoration::BuiltIn).is_some()
}

pub fn is_imported(inst: Inst) -> bool {
    let linkage = inst.decorator(WHOLE, Decoration::LinkageAttributes);
    linkage.is_some_and(|linkage| linkage.args.ends_with(&[LinkageType::Import as u32]))
}

/// Narrow numbers that a shader cannot compute with may still lie in the classes that a capability names.
fn narrow_storage(inst: Inst, class: Class) -> Verdict {
    use Capability::*;
    let data = inst.ty().pointee();
    let narrow = data.holds & inst.module.storage_only;
    if narrow == 0 {
        return Ok(());
    }
    let (bytes, halves): (&[_], &[_]) = match class {
        Class::Uniform if !data.without_arrays().is_decorated(Decoration::BufferBlock) => {
            (&[UniformAndStorageBuffer8BitAccess], &[UniformAndStorageBuffer16BitAccess])
        }
        Class::Uniform | Class::StorageBuffer => (&[StorageBuffer8BitAccess], &[StorageBuffer16BitAccess]),
        Class::PushConstant => (&[StoragePushConstant8], &[StoragePushConstant16]),
        Class::Input | Class::Output => (&[], &[StorageInputOutput16]),
        Class::Workgroup => {
            (&[WorkgroupMemoryExplicitLayout8BitAccessKHR], &[WorkgroupMemoryExplicitLayout16BitAccessKHR])
        }
        _ => (&[], &[]),
    };
    let enabled = |bits, capabilities| narrow & bits == 0 || inst.module.has_any(capabilities);
    let storable = enabled(holds::INT8, bytes) && enabled(holds::INT16 | holds::FLOAT16, halves);
    ensure!(inst, storable, "no capability allows this narrow number in this storage class");
    Ok(())
}

fn vulkan(inst: Inst, class: Class) -> Verdict {
    let data = inst.ty().pointee();
    let descriptor = if data.is_array() { data.operand(0) } else { data };
    if matches!(class, Class::Uniform | Class::UniformConstant | Class::StorageBuffer) {
        let bound = inst.is_decorated(Decoration::DescriptorSet) && inst.is_decorated(Decoration::Binding);
        ensure!(inst, bound || is_built_in(inst), "a resource needs a DescriptorSet and a Binding");
    }
    let block = descriptor.is_decorated(Decoration::Block);
    match class {
        Class::UniformConstant => {
            let opaque = descriptor.holds & holds::DESCRIPTOR != 0 && !descriptor.is_array() || descriptor.is_exotic();
            ensure!(inst, opaque, "this class holds a descriptor, or one array of them");
        }
        Class::Uniform => {
            ensure!(inst, is_block(descriptor), "this class holds a Block or a BufferBlock, or one array of them");
            let unsized_block = block && descriptor.holds & holds::RUNTIME_ARRAY != 0;
            ensure!(inst, !unsized_block, "a uniform block cannot end in a runtime array");
        }
        Class::StorageBuffer => {
            ensure!(inst, block, "this class holds a Block, or one array of them");
        }
        Class::ShaderRecordBufferKHR => {}
        _ => {
            ensure!(inst, class != Class::PushConstant || block && data == descriptor, "this class holds a Block");
            ensure!(inst, data.holds & holds::RUNTIME_ARRAY == 0, "this class cannot hold a runtime array");
        }
    }
    if data.op == Op::TypeRuntimeArray {
        ensure!(inst, inst.module.has(Capability::RuntimeDescriptorArray), "this needs RuntimeDescriptorArray");
    }
    if inst.args.len() > 1 {
        let zeroed = class == Class::Workgroup && inst.operand(1).op == Op::ConstantNull;
        let allowed = zeroed || matches!(class, Class::Output | Class::Private | Class::Function);
        ensure!(inst, allowed, "in Vulkan, this class takes no such initialiser");
    }
    Ok(())
}
