//! The variables of an entry point: its interface list, and what its stage allows of them.

use rustc_hash::FxHashSet;
use spirv::{Capability, Decoration, ExecutionModel as Model, Op, StorageClass as Class};

use super::entry_points::EntryPoint;
use super::locations::{self, Locations};
use super::variables::is_built_in;
use super::{built_ins, stages};
use crate::validate::Verdict;
use crate::validate::module::{Inst, holds};

/// An entry point has at most one variable in each of these.
const SINGLE: [Class; 5] = [
    Class::PushConstant,
    Class::IncomingRayPayloadKHR,
    Class::HitAttributeKHR,
    Class::IncomingCallableDataKHR,
    Class::TaskPayloadWorkgroupEXT,
];

pub fn check(entry: &EntryPoint) -> Verdict {
    let inst = entry.inst;
    let module = inst.module;
    let passes = |variable: Inst| matches!(variable.ty().class(), Some(Class::Input | Class::Output));
    // Before SPIR-V 1.4, the list holds inputs and outputs alone.
    let belongs = |variable: Inst| module.version >= 4 || passes(variable);
    let mut listed = FxHashSet::default();
    let mut locations = Locations::default();
    for &id in &inst.uses()[1..] {
        let variable = module.def(id);
        let global = matches!(variable.op, Op::Variable | Op::UntypedVariableKHR) && variable.function == 0;
        ensure!(inst, global && belongs(variable), "%{id} cannot be in the interface");
        if !listed.insert(id) {
            ensure!(inst, module.version < 4, "%{id} is listed twice");
        } else if module.is_vulkan() && passes(variable) {
            stage_variable(variable, entry, &mut locations)?;
        }
    }
    for &variable in &entry.variables {
        ensure!(inst, !belongs(variable) || listed.contains(&variable.id), "%{} is used but not listed", variable.id);
    }
    if module.is_vulkan() {
        listed.extend(entry.variables.iter().map(|variable| variable.id));
        for class in SINGLE {
            let count = listed.iter().filter(|&&id| module.def(id).ty().class() == Some(class)).count();
            let banked = class == Class::PushConstant && module.has(Capability::PushConstantBanksNV);
            ensure!(inst, count <= 1 || banked, "an entry point has at most one {class:?} variable");
        }
        for &variable in &entry.variables {
            let Some(class) = variable.ty().class() else { continue };
            ensure!(variable, entry.is(stages::using(class)), "a {:?} entry point has no {class:?} class", entry.model);
        }
        built_ins::check(entry)?;
    }
    Ok(())
}

fn stage_variable(variable: Inst, entry: &EntryPoint, locations: &mut Locations) -> Verdict {
    use Decoration::*;
    let data = variable.ty().pointee();
    let input = variable.ty().class() == Some(Class::Input);
    let interpolated = input && entry.model == Model::Fragment;
    if interpolated {
        let steady = variable.is_decorated(Flat) || variable.is_decorated(PerVertexKHR);
        let needs_flat = data.holds & holds::UNINTERPOLATED != 0 && data.width() != 0;
        ensure!(variable, steady || !needs_flat, "a fragment shader's integer or double input must be Flat");
    } else if entry.model == Model::Fragment || input && entry.model == Model::Vertex {
        let decorated = [Flat, NoPerspective, Centroid, Sample].into_iter().any(|it| variable.is_decorated(it));
        ensure!(variable, !decorated, "this is never interpolated");
    }
    let blends = entry.model == Model::Fragment || !variable.is_decorated(Index);
    ensure!(variable, blends, "only a fragment shader's output has an Index");
    ensure!(variable, interpolated || !variable.is_decorated(PerVertexKHR), "only a fragment's input is PerVertexKHR");
    let has_primitives = interpolated || !input && entry.is(stages::MESH);
    let per_primitive = variable.is_decorated(PerPrimitiveEXT);
    ensure!(
        variable,
        has_primitives || !per_primitive,
        "only a mesh's output or a fragment's input is PerPrimitiveEXT"
    );
    ensure!(variable, data.holds & holds::ADDRESS == 0, "an address passes between stages as an integer");
    if variable.is_decorated(PassthroughNV) {
        return Ok(());
    }
    if is_built_in(variable) {
        let by_member = !variable.is_decorated(BuiltIn) && locations::is_arrayed(variable, entry);
        ensure!(
            variable,
            data.is_array() || !by_member,
            "in this stage, this must be an array of vertices or primitives"
        );
        return Ok(());
    }
    // NVIDIA's older task and mesh stages have outputs of other shapes.
    let located = !entry.is(stages::TASK | stages::COMPUTE | stages::RAY_TRACING) && entry.model != Model::MeshNV;
    if located { locations.add(variable, entry) } else { Ok(()) }
}
