//! What a module uses is enabled by its capabilities, extensions and version, and those suit the environment.

use spirv::{Capability, MemoryModel, Op};

use crate::grammar::{Kind, Row};
use crate::validate::module::{Inst, Module};
use crate::validate::{Environment, Invalid, Verdict, operands};

/// The minor version of SPIR-V that an extension became part of. Our tables of the grammar have no versions.
fn promotion(extension: &str) -> Option<u8> {
    Some(match extension {
        // Only because the grammar lists it for the `Groups` capability.
        "SPV_AMD_shader_ballot" => 0,
        "SPV_KHR_16bit_storage"
        | "SPV_KHR_device_group"
        | "SPV_KHR_multiview"
        | "SPV_KHR_shader_ballot"
        | "SPV_KHR_shader_draw_parameters"
        | "SPV_KHR_storage_buffer_storage_class"
        | "SPV_KHR_variable_pointers" => 3,
        "SPV_GOOGLE_decorate_string"
        | "SPV_GOOGLE_hlsl_functionality1"
        | "SPV_KHR_float_controls"
        | "SPV_KHR_no_integer_wrap_decoration" => 4,
        "SPV_EXT_descriptor_indexing"
        | "SPV_KHR_8bit_storage"
        | "SPV_KHR_physical_storage_buffer"
        | "SPV_KHR_vulkan_memory_model" => 5,
        "SPV_EXT_demote_to_helper_invocation" | "SPV_KHR_integer_dot_product" | "SPV_KHR_terminate_invocation" => 6,
        _ => return None,
    })
}

/// Vulkan lacks these capabilities, and those that imply them.
const NOT_IN_VULKAN: &[Capability] = &[
    Capability::Kernel,
    Capability::Addresses,
    Capability::Linkage,
    Capability::AtomicStorage,
    Capability::ImageRect,
    Capability::SampledRect,
];

pub fn check(module: &Module) -> Verdict {
    let environment = module.environment;
    if module.version > environment.latest_version() {
        return Err(Invalid::new(format!("{environment} does not take SPIR-V 1.{}", module.version)));
    }
    for inst in module.from(1) {
        let grammar = inst.grammar;
        if !grammar.capabilities.is_empty() {
            require_capability(inst, &inst.op, grammar.capabilities)?;
        }
        // A capability of an instruction's own brings the version or the extension with it.
        if let [] | [Capability::Shader] = grammar.capabilities {
            require_version(inst, &inst.op, opcode_version(inst.op), grammar.extensions)?;
        }
        match inst.op {
            Op::MemoryModel => models(inst)?,
            Op::ExtInstImport if operands::string(inst.args).starts_with("NonSemantic.") => {
                let enabled = module.version >= 6 || module.has_extension("SPV_KHR_non_semantic_info");
                ensure!(inst, enabled, "this set needs SPIR-V 1.6 or SPV_KHR_non_semantic_info");
            }
            _ => {}
        }
    }
    for &(index, kind, word) in &module.enumerants {
        kind.split(word).flatten().try_for_each(|row| enumerant(module.at(index), kind, row))?;
    }
    Ok(())
}

fn enumerant(inst: Inst, kind: Kind, row: &Row<u32>) -> Verdict {
    let module = inst.module;
    match (kind, row.name) {
        (Kind::Capability, name) => {
            let refused = match module.environment {
                Environment::Vulkan(_) if name == "Groups" => module.extensions.is_empty(),
                Environment::Vulkan(_) => Capability::from_u32(row.code).is_some_and(is_foreign_to_vulkan),
                Environment::OpenCl => name == "Shader",
                Environment::Universal(_) => false,
            };
            ensure!(inst, !refused, "{} lacks this capability", module.environment);
        }
        // Front ends declare these in every vertex block, so only their use needs the capability.
        (Kind::BuiltIn, "PointSize" | "ClipDistance" | "CullDistance") => {}
        (Kind::GroupOperation, _) if module.has_extension("SPV_AMD_shader_ballot") => {}
        (Kind::Decoration, "BufferBlock") if module.version > 3 => {
            return Err(inst.breaks(format_args!("BufferBlock ended with SPIR-V 1.3")));
        }
        _ => require_capability(inst, &format_args!("{}", row.name), row.capabilities)?,
    }
    require_version(inst, &format_args!("{}", row.name), enumerant_version(kind, row), row.extensions)
}

fn is_foreign_to_vulkan(capability: Capability) -> bool {
    let implied = Kind::Capability.capabilities(capability as u32);
    NOT_IN_VULKAN.contains(&capability) || implied.iter().copied().any(is_foreign_to_vulkan)
}

pub fn require_capability(inst: Inst, what: &dyn std::fmt::Debug, any_of: &[Capability]) -> Verdict {
    ensure!(inst, any_of.is_empty() || inst.module.has_any(any_of), "{what:?} needs a capability among {any_of:?}");
    Ok(())
}

fn require_version(inst: Inst, what: &dyn std::fmt::Debug, version: u8, extensions: &[&str]) -> Verdict {
    let module = inst.module;
    if extensions.is_empty() {
        ensure!(inst, module.version >= version, "{what:?} needs SPIR-V 1.{version}");
    } else {
        let promoted = |name| promotion(name).is_some_and(|since| since <= module.version);
        let enabled = extensions.iter().any(|&name| module.has_extension(name) || promoted(name));
        ensure!(inst, enabled, "{what:?} needs an extension among {extensions:?}");
    }
    Ok(())
}

/// The version that brought an instruction which no capability guards.
fn opcode_version(op: Op) -> u8 {
    match op {
        Op::ModuleProcessed => 1,
        Op::ExecutionModeId => 2,
        Op::CopyLogical | Op::PtrEqual | Op::PtrNotEqual => 4,
        _ => 0,
    }
}

/// The version that brought an enumerant which no extension offers.
fn enumerant_version(kind: Kind, row: &Row<u32>) -> u8 {
    let subgroups = Capability::GroupNonUniform as u32..=Capability::GroupNonUniformQuad as u32;
    match (kind, row.name) {
        (Kind::Capability, "SubgroupDispatch" | "NamedBarrier" | "PipeStorage") => 1,
        (Kind::Capability, _) if subgroups.contains(&row.code) => 3,
        (Kind::Capability, "ShaderLayer" | "ShaderViewportIndex") => 5,
        (Kind::Capability, "UniformDecoration") => 6,
        (Kind::Decoration, "MaxByteOffset") => 1,
        (Kind::Decoration, "AlignmentId" | "MaxByteOffsetId") => 2,
        (Kind::Decoration, "UniformId") => 4,
        (Kind::ExecutionMode, "LocalSizeId" | "LocalSizeHintId") => 2,
        (Kind::ImageOperands, "SignExtend" | "ZeroExtend") => 4,
        (Kind::ImageOperands, "Nontemporal") => 6,
        (Kind::LoopControl, "DependencyInfinite" | "DependencyLength") => 1,
        (Kind::LoopControl, "MinIterations" | "MaxIterations" | "IterationMultiple" | "PeelCount" | "PartialCount") => {
            4
        }
        _ => 0,
    }
}

fn models(inst: Inst) -> Verdict {
    let module = inst.module;
    let vulkan_model = module.memory_model == MemoryModel::Vulkan as u32;
    ensure!(
        inst,
        vulkan_model || !module.has(Capability::VulkanMemoryModel),
        "the capability asks for the Vulkan model"
    );
    if module.environment == Environment::OpenCl {
        let physical = !module.is_logical() && module.memory_model == MemoryModel::OpenCL as u32;
        ensure!(inst, physical, "OpenCL needs physical addressing and its own memory model");
    }
    Ok(())
}
