//! Finds the entry points, and reads their stages and execution modes from attributes and metadata.

use spirv::ExecutionMode;

use crate::Options;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Context, EntryPoint, Metadata, Module, Procedure, SymbolId};
use crate::limits::MAX_NAME_BYTES;
use crate::reflection::Stage;

const STAGES: [(&str, Stage); 3] = [("compute", Stage::Compute), ("vertex", Stage::Vertex), ("pixel", Stage::Fragment)];

const KERNEL_MODES: [(&str, ExecutionMode); 2] = [
    ("work_group_size_hint", ExecutionMode::LocalSizeHint),
    ("intel_reqd_sub_group_size", ExecutionMode::SubgroupSize),
];

/// The modes that `!spirv.ExecutionMode` may give, with how many literals each takes and the stage that it is for.
const LISTED_MODES: [(ExecutionMode, usize, Option<Stage>); 15] = [
    (ExecutionMode::EarlyFragmentTests, 0, Some(Stage::Fragment)),
    (ExecutionMode::DepthReplacing, 0, Some(Stage::Fragment)),
    (ExecutionMode::DepthGreater, 0, Some(Stage::Fragment)),
    (ExecutionMode::DepthLess, 0, Some(Stage::Fragment)),
    (ExecutionMode::DepthUnchanged, 0, Some(Stage::Fragment)),
    (ExecutionMode::OriginUpperLeft, 0, Some(Stage::Fragment)),
    (ExecutionMode::LocalSizeHint, 3, Some(Stage::Kernel)),
    (ExecutionMode::VecTypeHint, 1, Some(Stage::Kernel)),
    (ExecutionMode::ContractionOff, 0, Some(Stage::Kernel)),
    (ExecutionMode::SubgroupSize, 1, Some(Stage::Kernel)),
    (ExecutionMode::DenormPreserve, 1, None),
    (ExecutionMode::DenormFlushToZero, 1, None),
    (ExecutionMode::SignedZeroInfNanPreserve, 1, None),
    (ExecutionMode::RoundingModeRTE, 1, None),
    (ExecutionMode::RoundingModeRTZ, 1, None),
];

pub fn advice(cx: &Context) -> &'static str {
    if cx.platform.linkage {
        "define a function that is neither `internal` nor `hidden`"
    } else {
        "give a function the attributes \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"64,1,1\", \
         or list this file under `link` in spirv.toml if it is shared code"
    }
}

pub fn entry_point(module: &Module, cx: &Context, id: SymbolId, options: &Options) -> Fallible<Option<EntryPoint>> {
    let symbol = &module[id];
    let Some(procedure) = symbol.procedure() else { return Ok(None) };
    let Some(stage) = stage(cx, procedure)? else { return Ok(None) };
    if symbol.name.contains('\0') || symbol.name.len() > MAX_NAME_BYTES {
        return Err(fault!("an entry point's name holds no NUL, and at most {MAX_NAME_BYTES} bytes"));
    } else if !procedure.result.is_void() || stage != Stage::Kernel && !procedure.parameters.is_empty() {
        let fault = fault!("an entry point returns `void`, and a shader's takes no parameters");
        return Err(fault.help("pass data through resources, or through globals in address spaces 7 and 8"));
    }
    let numbers = |items: &[Metadata]| items.iter().map_while(|item| item.number(cx)).collect::<Vec<_>>();
    let mut size = match procedure.attributes.string("hlsl.numthreads") {
        Some(text) => text.split(',').map(|number| number.trim().parse().unwrap_or(0)).collect(),
        None => numbers(module.items(symbol.attachment("reqd_work_group_size"))),
    };
    let mut modes = Vec::new();
    for items in module.named("spirv.ExecutionMode") {
        if let [function, rest @ ..] = items
            && function.constant().and_then(|function| module.symbol_of(cx, function)) == Some(id)
            && let [mode, literals @ ..] = &numbers(rest)[..]
        {
            match ExecutionMode::from_u32(*mode) {
                Some(ExecutionMode::LocalSize) => size = literals.to_vec(),
                mode => {
                    modes.push((mode.ok_or_else(|| fault!("`!spirv.ExecutionMode` names no mode"))?, literals.to_vec()))
                }
            }
        }
    }
    if stage == Stage::Kernel {
        let given = KERNEL_MODES.iter().map(|&(name, mode)| (mode, numbers(module.items(symbol.attachment(name)))));
        modes.extend(given.filter(|(_, literals)| !literals.is_empty()));
        modes.extend(vector_hint(cx, module.items(symbol.attachment("vec_type_hint"))));
    }
    for (mode, literals) in &modes {
        if !LISTED_MODES
            .iter()
            .any(|row| (row.0, row.1) == (*mode, literals.len()) && row.2.is_none_or(|own| own == stage))
        {
            return Err(fault!("the execution mode {mode:?} with {} operands is not supported here", literals.len()));
        }
    }
    let reconverges =
        options.maximal_reconvergence || procedure.attributes.string("enable-maximal-reconvergence") == Some("true");
    modes.extend((reconverges && stage != Stage::Kernel).then(|| (ExecutionMode::MaximallyReconvergesKHR, Vec::new())));
    modes.extend((stage == Stage::Fragment).then(|| (ExecutionMode::OriginUpperLeft, Vec::new())));
    let workgroup_size = match (stage, &size[..]) {
        (Stage::Vertex | Stage::Fragment, _) | (Stage::Kernel, []) => None,
        (_, &[x, y, z]) if !size.contains(&0) => Some([x, y, z]),
        _ => {
            let fault = fault!("`@{}` needs a workgroup size of three positive numbers", symbol.name);
            return Err(fault.help("give it an attribute such as \"hlsl.numthreads\"=\"64,1,1\""));
        }
    };
    Ok(Some(EntryPoint { stage, workgroup_size, modes }))
}

fn stage(cx: &Context, procedure: &Procedure) -> Fallible<Option<Stage>> {
    match (procedure.attributes.string("hlsl.shader"), procedure.attributes.kernel, cx.platform.is_opencl()) {
        (None, false, _) => Ok(None),
        (_, true, true) => Ok(Some(Stage::Kernel)),
        (None, true, false) => {
            Err(fault!("this is an OpenCL kernel, and the target is Vulkan").help("use the triple `spirv64`"))
        }
        (Some(_), false, true) => {
            Err(fault!("this is a Vulkan shader, and the target is OpenCL").help("use a `vulkan` triple"))
        }
        (Some(name), _, false) => {
            match STAGES.iter().find(|row| row.0 == name) {
                Some(&(_, stage)) => Ok(Some(stage)),
                None => Err(fault!("the stage `{name}` is not supported")
                    .help("the stages are `compute`, `vertex` and `pixel`")),
            }
        }
    }
}

/// The mode's low half codes the element, and its high half counts the lanes.
fn vector_hint(cx: &Context, items: &[Metadata]) -> Option<(ExecutionMode, Vec<u32>)> {
    let ty = cx.constants.ty(items.first()?.constant()?);
    let element = ["i8", "i16", "i32", "i64", "half", "float", "double"]
        .iter()
        .position(|&name| name == cx.types.show(ty.element()))?;
    Some((ExecutionMode::VecTypeHint, vec![u32::from(ty.lanes) << 16 | element as u32]))
}
