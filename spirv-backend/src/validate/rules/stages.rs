//! Instructions that only some stages may run.

use spirv::{ExecutionMode as Mode, ExecutionModel as Model, Op, Scope};

use super::entry_points::EntryPoint;
use crate::validate::Verdict;
use crate::validate::module::Inst;

/// What an instruction needs of its stage.
pub enum Restriction {
    Fragments,
    Derivatives,
    Workgroups,
}

pub fn restriction(inst: Inst) -> Option<Restriction> {
    use Op::*;
    let workgroup =
        |position| inst.module.is_vulkan() && inst.operand(position).integer() == Some(Scope::Workgroup as u64);
    match inst.op {
        Kill | TerminateInvocation | DemoteToHelperInvocation | IsHelperInvocationEXT => Some(Restriction::Fragments),
        DPdx
        | DPdy
        | Fwidth
        | DPdxFine
        | DPdyFine
        | FwidthFine
        | DPdxCoarse
        | DPdyCoarse
        | FwidthCoarse
        | ImageQueryLod
        | ImageSampleImplicitLod
        | ImageSampleDrefImplicitLod
        | ImageSampleProjImplicitLod
        | ImageSampleProjDrefImplicitLod => Some(Restriction::Derivatives),
        ControlBarrier | MemoryBarrier if workgroup(0) => Some(Restriction::Workgroups),
        ControlBarrier
        | AtomicLoad
        | AtomicStore
        | AtomicExchange
        | AtomicCompareExchange
        | AtomicIIncrement
        | AtomicIDecrement
        | AtomicIAdd
        | AtomicISub
        | AtomicSMin
        | AtomicUMin
        | AtomicSMax
        | AtomicUMax
        | AtomicAnd
        | AtomicOr
        | AtomicXor
            if workgroup(1) =>
        {
            Some(Restriction::Workgroups)
        }
        _ => None,
    }
}

pub fn has_workgroups(model: Model) -> bool {
    matches!(model, Model::GLCompute | Model::Kernel | Model::TaskNV | Model::MeshNV | Model::TaskEXT | Model::MeshEXT)
}

pub fn check(inst: Inst, entry: &EntryPoint) -> Verdict {
    let model = entry.model;
    let grouped = |mode: &Mode| matches!(mode, Mode::DerivativeGroupQuadsKHR | Mode::DerivativeGroupLinearKHR);
    let (allowed, what) = match restriction(inst) {
        None => return Ok(()),
        Some(Restriction::Fragments) => (model == Model::Fragment, "fragments"),
        Some(Restriction::Derivatives) => (model == Model::Fragment || entry.modes.iter().any(grouped), "derivatives"),
        Some(Restriction::Workgroups) => (has_workgroups(model) || model == Model::TessellationControl, "workgroups"),
    };
    ensure!(inst, allowed, "this needs {what}, which its {model:?} entry point lacks");
    Ok(())
}
