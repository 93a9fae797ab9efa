//! Execution modes: which stages take each, and which of them a stage must choose.

use spirv::ExecutionMode::{self as Mode, *};
use spirv::{ExecutionModel as Model, Op};

use super::entry_points::EntryPoint;
use super::stages::*;
use crate::validate::Verdict;
use crate::validate::module::Inst;

pub const INTERLOCKS: &[Mode] = &[
    PixelInterlockOrderedEXT,
    PixelInterlockUnorderedEXT,
    SampleInterlockOrderedEXT,
    SampleInterlockUnorderedEXT,
    ShadingRateInterlockOrderedEXT,
    ShadingRateInterlockUnorderedEXT,
];

/// Modes that exclude one another.
struct Choice {
    among: &'static [Mode],
    /// The stages that must make it.
    required: Stages,
}

const CHOICES: &[Choice] = &[
    Choice { among: &[OriginUpperLeft, OriginLowerLeft], required: FRAGMENT },
    Choice { among: &[DepthGreater, DepthLess, DepthUnchanged], required: NO_STAGE },
    Choice { among: INTERLOCKS, required: NO_STAGE },
    Choice { among: &[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd], required: NO_STAGE },
    Choice { among: &[VertexOrderCw, VertexOrderCcw], required: NO_STAGE },
    Choice {
        among: &[InputPoints, InputLines, InputLinesAdjacency, Triangles, InputTrianglesAdjacency, Quads, Isolines],
        required: GEOMETRY,
    },
    Choice {
        among: &[OutputPoints, OutputLineStrip, OutputTriangleStrip, OutputLinesEXT, OutputTrianglesEXT],
        required: GEOMETRY | MESH,
    },
    Choice { among: &[OutputVertices], required: MESH },
    Choice { among: &[OutputPrimitivesEXT], required: MESH },
];

fn stages_taking(mode: Mode) -> Stages {
    match mode {
        PixelCenterInteger
        | OriginUpperLeft
        | OriginLowerLeft
        | EarlyFragmentTests
        | DepthReplacing
        | DepthGreater
        | DepthLess
        | DepthUnchanged
        | StencilRefReplacingEXT
        | PostDepthCoverage
        | RequireFullQuadsKHR => FRAGMENT,
        _ if INTERLOCKS.contains(&mode) => FRAGMENT,
        SpacingEqual
        | SpacingFractionalEven
        | SpacingFractionalOdd
        | VertexOrderCw
        | VertexOrderCcw
        | PointMode
        | Quads
        | Isolines => TESSELLATION,
        Invocations
        | InputPoints
        | InputLines
        | InputLinesAdjacency
        | InputTrianglesAdjacency
        | OutputLineStrip
        | OutputTriangleStrip => GEOMETRY,
        Triangles => TESSELLATION | GEOMETRY,
        OutputVertices => TESSELLATION | GEOMETRY | MESH,
        OutputPoints => GEOMETRY | MESH,
        OutputLinesEXT | OutputTrianglesEXT | OutputPrimitivesEXT => MESH,
        LocalSize | LocalSizeId => WITH_WORKGROUPS,
        LocalSizeHint | LocalSizeHintId | VecTypeHint | ContractionOff => KERNEL,
        _ => EVERY_STAGE,
    }
}

/// Checks one mode, and gives it to its entry point.
pub fn add<'m, 'a>(inst: Inst<'m, 'a>, entry: &mut EntryPoint<'m, 'a>) -> Verdict {
    let module = inst.module;
    let Some(mode) = Mode::from_u32(inst.arg(1)) else { return Ok(()) };
    let ids = &inst.uses()[1..];
    ensure!(inst, (inst.op == Op::ExecutionModeId) != ids.is_empty(), "OpExecutionModeId is for modes that take ids");
    let foreign = module.is_vulkan() && matches!(mode, PixelCenterInteger | OriginLowerLeft);
    let suits = entry.is(stages_taking(mode)) && !foreign;
    ensure!(inst, suits, "this mode does not suit a {:?} entry point here", entry.model);
    let values = || ids.iter().map(|&id| module.def(id));
    let empty = match mode {
        LocalSize => inst.args[2..].contains(&0),
        LocalSizeId => {
            ensure!(inst, values().all(|size| size.op.is_constant()), "the sizes must be constants");
            values().all(|size| size.integer().is_some()) && values().any(|size| size.integer() == Some(0))
        }
        _ => false,
    };
    ensure!(inst, !empty || module.has_size_constant, "a workgroup cannot be empty");
    if matches!(mode, OutputVertices | OutputPrimitivesEXT) && entry.model == Model::MeshEXT && module.is_vulkan() {
        ensure!(inst, inst.arg(2) > 0, "a mesh needs room for at least one");
    }
    if let Some(earlier) = entry.modes.insert(mode, inst) {
        // The later modes with an operand come once for each width of float.
        let by_width = mode as u32 >= 4096 && mode != OutputPrimitivesEXT && inst.arg(2) != earlier.arg(2);
        ensure!(inst, by_width, "this mode is given twice");
    }
    Ok(())
}

/// Checks an entry point's modes together.
pub fn check(entry: &EntryPoint) -> Verdict {
    let inst = entry.inst;
    for &Choice { among, required } in CHOICES {
        let count = entry.count(among);
        ensure!(inst, count <= 1, "an entry point takes only one of {among:?}");
        ensure!(
            inst,
            count == 1 || !entry.is(required),
            "a {:?} entry point needs a mode among {among:?}",
            entry.model
        );
    }
    if entry.is(WITH_WORKGROUPS) && inst.module.is_vulkan() {
        let sized = entry.count(&[LocalSize, LocalSizeId, TileShadingRateQCOM]) > 0 || inst.module.has_size_constant;
        ensure!(inst, sized, "a {:?} entry point needs a workgroup size", entry.model);
    }
    Ok(())
}
