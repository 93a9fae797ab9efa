//! Sets of stages, and the instructions and storage classes that only some stages have.

use spirv::{ExecutionMode as Mode, ExecutionModel as Model, MemoryModel, Op, Scope, StorageClass as Class};

use super::entry_points::EntryPoint;
use super::{images, modes};
use crate::validate::Verdict;
use crate::validate::module::Inst;

/// A union of the bits below.
pub type Stages = u16;

pub const NO_STAGE: Stages = 0;
pub const VERTEX: Stages = 1;
pub const CONTROL: Stages = 1 << 1;
pub const EVALUATION: Stages = 1 << 2;
pub const GEOMETRY: Stages = 1 << 3;
pub const FRAGMENT: Stages = 1 << 4;
pub const COMPUTE: Stages = 1 << 5;
pub const KERNEL: Stages = 1 << 6;
pub const TASK: Stages = 1 << 7;
pub const MESH: Stages = 1 << 8;
pub const RAY_GENERATION: Stages = 1 << 9;
pub const INTERSECTION: Stages = 1 << 10;
pub const ANY_HIT: Stages = 1 << 11;
pub const CLOSEST_HIT: Stages = 1 << 12;
pub const MISS: Stages = 1 << 13;
pub const CALLABLE: Stages = 1 << 14;
pub const EVERY_STAGE: Stages = Stages::MAX;

pub const TESSELLATION: Stages = CONTROL | EVALUATION;
pub const WITH_WORKGROUPS: Stages = COMPUTE | KERNEL | TASK | MESH;
pub const HIT_GROUP: Stages = INTERSECTION | ANY_HIT | CLOSEST_HIT;
pub const RAY_TRACING: Stages = RAY_GENERATION | HIT_GROUP | MISS | CALLABLE;
const TRACING: Stages = RAY_GENERATION | CLOSEST_HIT | MISS;

pub fn of(model: Model) -> Stages {
    match model {
        Model::Vertex => VERTEX,
        Model::TessellationControl => CONTROL,
        Model::TessellationEvaluation => EVALUATION,
        Model::Geometry => GEOMETRY,
        Model::Fragment => FRAGMENT,
        Model::GLCompute => COMPUTE,
        Model::Kernel => KERNEL,
        Model::TaskEXT | Model::TaskNV => TASK,
        Model::MeshEXT | Model::MeshNV => MESH,
        Model::RayGenerationKHR => RAY_GENERATION,
        Model::IntersectionKHR => INTERSECTION,
        Model::AnyHitKHR => ANY_HIT,
        Model::ClosestHitKHR => CLOSEST_HIT,
        Model::MissKHR => MISS,
        Model::CallableKHR => CALLABLE,
    }
}

/// The stages that may use a variable of a storage class.
pub fn using(class: Class) -> Stages {
    match class {
        Class::Workgroup => WITH_WORKGROUPS,
        Class::Output => !(COMPUTE | RAY_TRACING),
        Class::TaskPayloadWorkgroupEXT => TASK | MESH,
        Class::RayPayloadKHR => TRACING,
        Class::IncomingRayPayloadKHR => ANY_HIT | CLOSEST_HIT | MISS,
        Class::HitAttributeKHR => HIT_GROUP,
        Class::CallableDataKHR => TRACING | CALLABLE,
        Class::IncomingCallableDataKHR => CALLABLE,
        Class::ShaderRecordBufferKHR => RAY_TRACING,
        _ => EVERY_STAGE,
    }
}

/// What an instruction needs of its entry point.
pub enum Restriction {
    Stages(Stages),
    Derivatives,
    Interlock,
    /// A scope of a workgroup, for execution or for memory alone.
    Workgroups {
        for_memory: bool,
    },
}

pub fn restriction(inst: Inst) -> Option<Restriction> {
    use Op::*;
    let stages = match inst.op {
        Kill | TerminateInvocation | DemoteToHelperInvocation | IsHelperInvocationEXT => FRAGMENT,
        ImageRead if images::is_subpass_input(inst.type_of(0)) => FRAGMENT,
        EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive => GEOMETRY,
        EmitMeshTasksEXT => TASK,
        SetMeshOutputsEXT => MESH,
        TraceRayKHR => TRACING,
        ExecuteCallableKHR => TRACING | CALLABLE,
        ReportIntersectionKHR => INTERSECTION,
        IgnoreIntersectionKHR | TerminateRayKHR => ANY_HIT,
        Store if inst.type_of(0).class() == Some(Class::HitAttributeKHR) => INTERSECTION,
        BeginInvocationInterlockEXT | EndInvocationInterlockEXT => return Some(Restriction::Interlock),
        ImageQueryLod
        | ImageSampleImplicitLod
        | ImageSampleDrefImplicitLod
        | ImageSampleProjImplicitLod
        | ImageSampleProjDrefImplicitLod
        | ImageSparseSampleImplicitLod
        | ImageSparseSampleDrefImplicitLod => return Some(Restriction::Derivatives),
        op if (DPdx..=FwidthCoarse).contains(&op) => return Some(Restriction::Derivatives),
        ControlBarrier => return memory_scope(inst, 1).or_else(|| execution_scope(inst)),
        MemoryBarrier => return memory_scope(inst, 0),
        op if (AtomicLoad..=AtomicXor).contains(&op) => return memory_scope(inst, 1),
        _ => return None,
    };
    Some(Restriction::Stages(stages))
}

fn is_scope(inst: Inst, position: usize, scope: Scope) -> bool {
    inst.module.is_vulkan() && inst.operand(position).integer() == Some(scope as u64)
}

fn execution_scope(inst: Inst) -> Option<Restriction> {
    is_scope(inst, 0, Scope::Workgroup).then_some(Restriction::Workgroups { for_memory: false })
}

fn memory_scope(inst: Inst, position: usize) -> Option<Restriction> {
    if is_scope(inst, position, Scope::ShaderCallKHR) {
        return Some(Restriction::Stages(RAY_TRACING));
    }
    is_scope(inst, position, Scope::Workgroup).then_some(Restriction::Workgroups { for_memory: true })
}

pub fn check(inst: Inst, entry: &EntryPoint) -> Verdict {
    let model = entry.model;
    match restriction(inst) {
        None => {}
        Some(Restriction::Stages(stages)) => {
            ensure!(inst, entry.is(stages), "a {model:?} entry point cannot run this");
        }
        Some(Restriction::Derivatives) => {
            let grouped = entry.count(&[Mode::DerivativeGroupQuadsKHR, Mode::DerivativeGroupLinearKHR]) > 0;
            ensure!(
                inst,
                entry.is(FRAGMENT) || grouped,
                "this needs derivatives, which its {model:?} entry point lacks"
            );
        }
        Some(Restriction::Interlock) => {
            ensure!(inst, entry.count(modes::INTERLOCKS) > 0, "this needs an entry point with an interlock mode");
        }
        Some(Restriction::Workgroups { for_memory }) => {
            // A patch is a workgroup, but only Vulkan's memory model gives it a scope of memory.
            let by_patch = entry.is(CONTROL) && (!for_memory || inst.module.memory_model == MemoryModel::Vulkan as u32);
            let allowed = entry.is(WITH_WORKGROUPS) || by_patch;
            ensure!(inst, allowed, "this needs workgroups, which its {model:?} entry point lacks");
        }
    }
    if inst.op == Op::SetMeshOutputsEXT {
        for (position, mode) in [Mode::OutputVertices, Mode::OutputPrimitivesEXT].into_iter().enumerate() {
            let most = entry.mode_operand(mode).map(u64::from);
            ensure!(inst, inst.operand(position).integer() <= most, "this is more than {mode:?} allows");
        }
    }
    Ok(())
}
