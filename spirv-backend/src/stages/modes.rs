//! Afterwards an entry point has only modes that its stage has, and every mode that Vulkan demands of it.

use spirv::ExecutionMode as M;

use super::features::{self, DEMANDED_MODES};
use super::require;
use super::table::WITH_WORKGROUPS;
use crate::diagnostic::{Fallible, fault};
use crate::ir::EntryPoint;
use crate::reflection::Stage;

pub fn complete(entry: &mut EntryPoint) -> Fallible {
    for (mode, literals) in &entry.modes {
        let unsupported = || fault!("the execution mode {mode:?} with {} operands is not supported", literals.len());
        let row = features::of_mode(*mode).filter(|row| row.literals == literals.len()).ok_or_else(unsupported)?;
        require(entry.stage, row.stages, &format!("the execution mode {mode:?}"))?;
    }
    for demand in DEMANDED_MODES.iter().filter(|demand| demand.stages.has(entry.stage)) {
        if entry.modes.iter().filter(|(mode, _)| demand.has(mode)).count() != 1 {
            return Err(fault!("a {} shader needs one execution mode for its {}", entry.stage.in_words(), demand.what));
        }
    }
    match entry.stage {
        Stage::Fragment => entry.add_mode(M::OriginUpperLeft, &[]),
        Stage::Geometry => entry.add_mode(M::Invocations, &[1]),
        _ => {}
    }
    let is_valid = entry.workgroup_size.is_some_and(|size| !size.contains(&0));
    if WITH_WORKGROUPS.has(entry.stage) || entry.stage == Stage::Kernel && entry.workgroup_size.is_some() {
        let fault = || fault!("`@{}` needs a workgroup size of three positive numbers", entry.name);
        let advice = "give it an attribute such as \"hlsl.numthreads\"=\"64,1,1\"";
        return if is_valid { Ok(()) } else { Err(fault().help(advice)) };
    }
    entry.workgroup_size = None;
    Ok(())
}

/// HLSL's rule: a workgroup of one row forms quads from runs of four, and any other from squares.
pub fn group_for_derivatives(entry: &mut EntryPoint) -> Fallible {
    let mode = match entry.workgroup_size {
        _ if entry.has_mode(M::DerivativeGroupLinearKHR) || entry.has_mode(M::DerivativeGroupQuadsKHR) => return Ok(()),
        Some([x, 1, 1]) if x % 4 == 0 => M::DerivativeGroupLinearKHR,
        Some([x, y, _]) if x % 2 == 0 && y % 2 == 0 => M::DerivativeGroupQuadsKHR,
        _ => {
            let fault = fault!("derivatives need a workgroup that divides into quads");
            return Err(fault.help("make its width and height even, or give it one row of a multiple of four"));
        }
    };
    entry.add_mode(mode, &[]);
    Ok(())
}
