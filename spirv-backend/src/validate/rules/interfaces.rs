//! The variables of an entry point: its interface list and locations.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, Decoration, ExecutionModel as Model, Op, StorageClass as Class};

use super::entry_points::EntryPoint;
use super::variables::is_built_in;
use super::{built_ins, stages};
use crate::validate::Verdict;
use crate::validate::module::{Inst, holds};

/// Locations beyond this, which no device has, are not checked for overlap.
const MAX_LOCATION: u32 = 4096;

pub fn check(entry: &EntryPoint) -> Verdict {
    let (inst, module) = (entry.inst, entry.inst.module);
    // Before SPIR-V 1.4, the list holds inputs and outputs alone.
    let belongs =
        |variable: Inst| module.version >= 4 || matches!(variable.ty().class(), Some(Class::Input | Class::Output));
    let mut listed = FxHashSet::default();
    let mut locations = Locations::default();
    for &id in &inst.uses()[1..] {
        let variable = module.def(id);
        let global = matches!(variable.op, Op::Variable | Op::UntypedVariableKHR) && variable.function == 0;
        ensure!(inst, global && belongs(variable), "%{id} cannot be in the interface");
        if !listed.insert(id) {
            ensure!(inst, module.version < 4, "%{id} is listed twice");
        } else if module.is_vulkan() && matches!(variable.ty().class(), Some(Class::Input | Class::Output)) {
            stage_variable(variable, entry, &mut locations)?;
        }
    }
    for &variable in &entry.variables {
        ensure!(inst, !belongs(variable) || listed.contains(&variable.id), "%{} is used but not listed", variable.id);
    }
    if module.is_vulkan() {
        entry.variables.iter().try_for_each(|&variable| used_variable(variable, entry))?;
        let push_constants =
            entry.variables.iter().filter(|variable| variable.ty().class() == Some(Class::PushConstant));
        let within_limit = push_constants.count() <= 1 || module.has(Capability::PushConstantBanksNV);
        ensure!(inst, within_limit, "an entry point uses at most one block of push constants");
        built_ins::check(entry)?;
    }
    Ok(())
}

fn used_variable(variable: Inst, entry: &EntryPoint) -> Verdict {
    let Some(class) = variable.ty().class() else { return Ok(()) };
    let (holds, rule) = match class {
        Class::Workgroup => (stages::has_workgroups(entry.model), "its entry point has no workgroup"),
        Class::Output => (entry.model != Model::GLCompute, "a compute shader has no outputs"),
        _ => return Ok(()),
    };
    ensure!(variable, holds, "{rule}");
    Ok(())
}

/// The components that are taken, by storage class, blend index and location.
type Locations = FxHashMap<(u32, u32, u32), u8>;

fn stage_variable(variable: Inst, entry: &EntryPoint, taken: &mut Locations) -> Verdict {
    let (data, input) = (variable.ty().pointee(), variable.ty().class() == Some(Class::Input));
    let interpolations = [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample];
    match (entry.model, input) {
        (Model::Fragment, true) => {
            let steady = variable.is_decorated(Decoration::Flat) || variable.is_decorated(Decoration::PerVertexKHR);
            let needs_flat = data.holds & holds::UNINTERPOLATED != 0 && data.width() != 0;
            ensure!(variable, steady || !needs_flat, "a fragment shader's integer or double input must be Flat");
        }
        (Model::Fragment, false) | (Model::Vertex, true) => {
            ensure!(
                variable,
                !interpolations.into_iter().any(|it| variable.is_decorated(it)),
                "this is never interpolated"
            );
        }
        _ => {}
    }
    let blends = entry.model == Model::Fragment || !variable.is_decorated(Decoration::Index);
    ensure!(variable, blends, "only a fragment shader's output has an Index");
    if is_built_in(variable) {
        return Ok(());
    }
    // The other stages wrap their variables in an array of vertices.
    if !matches!(entry.model, Model::Vertex | Model::Fragment) || variable.is_decorated(Decoration::PerVertexKHR) {
        return Ok(());
    }
    let Some(first) = variable.decoration(Decoration::Location) else {
        let located = |member| data.member_decoration(member, Decoration::Location).is_some();
        ensure!(
            variable,
            data.op == Op::TypeStruct && (0..data.args.len() as u32).all(located),
            "this needs a Location"
        );
        return Ok(());
    };

    // A struct takes at least its first location, and anything else is a number of equal vectors.
    let (mut count, mut leaf) = (1_u64, data);
    while matches!(leaf.op, Op::TypeArray | Op::TypeMatrix) {
        (count, leaf) = (count.saturating_mul(leaf.count().unwrap_or(1)), leaf.operand(0));
    }
    let components = if leaf.width() == 0 { 4 } else { leaf.lanes().min(4) * leaf.width().div_ceil(32).min(2) };
    let component = variable.decoration(Decoration::Component).unwrap_or(0);
    ensure!(
        variable,
        component == 0 || component.saturating_add(components) <= 4,
        "the components overflow their location"
    );
    let mask = ((1_u32 << components) - 1) << component;
    let masks = [mask as u8 & 15, (mask >> 4) as u8];
    let masks = masks[..components.div_ceil(4).max(1) as usize].repeat(count.min(MAX_LOCATION.into()) as usize);
    let index = variable.decoration(Decoration::Index).unwrap_or(0);
    for (location, mask) in (first..MAX_LOCATION).zip(masks) {
        let used = taken.entry((variable.arg(0), index, location)).or_default();
        ensure!(variable, *used & mask == 0, "location {location} is taken");
        *used |= mask;
    }
    Ok(())
}
