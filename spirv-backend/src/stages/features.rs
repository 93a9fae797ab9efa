//! The instructions, kinds of memory and execution modes that only some stages have.

use spirv::{ExecutionMode as M, Op as S, StorageClass as C};

use super::table::*;

/// What only some stages have, with the words that an error has for it.
pub struct Feature<T: 'static> {
    members: &'static [T],
    pub what: &'static str,
    pub stages: Stages,
}

const fn feature<T>(members: &'static [T], what: &'static str, stages: Stages) -> Feature<T> {
    Feature { members, what, stages }
}

pub fn find<T: PartialEq>(table: &'static [Feature<T>], member: T) -> Option<&'static Feature<T>> {
    table.iter().find(|feature| feature.members.contains(&member))
}

pub const INSTRUCTIONS: &[Feature<S>] = &[
    feature(&[S::Kill, S::TerminateInvocation, S::DemoteToHelperInvocation], "a discard", FRAGMENT),
    feature(&[S::IsHelperInvocationEXT], "a test for a helper invocation", FRAGMENT),
    feature(&[S::BeginInvocationInterlockEXT, S::EndInvocationInterlockEXT], "an interlock", FRAGMENT),
    feature(&[S::EmitVertex, S::EndPrimitive, S::EmitStreamVertex, S::EndStreamPrimitive], "emitting", GEOMETRY),
    feature(&[S::EmitMeshTasksEXT], "starting mesh shaders", TASK),
    feature(&[S::SetMeshOutputsEXT], "setting the size of a mesh", MESH),
    feature(&[S::TraceRayKHR], "tracing a ray", TRACING),
    feature(&[S::ExecuteCallableKHR], "calling a callable shader", TRACING.or(CALLABLE)),
    feature(&[S::ReportIntersectionKHR], "reporting an intersection", INTERSECTION),
    feature(&[S::IgnoreIntersectionKHR, S::TerminateRayKHR], "deciding on a hit", ANY_HIT),
];

pub const CLASSES: &[Feature<C>] = &[
    feature(&[C::Workgroup], "workgroup memory", WITH_WORKGROUPS),
    feature(&[C::TaskPayloadWorkgroupEXT], "a task's payload", TASK.or(MESH)),
    feature(&[C::RayPayloadKHR], "an outgoing ray payload", TRACING),
    feature(&[C::IncomingRayPayloadKHR], "an incoming ray payload", WITH_PAYLOAD),
    feature(&[C::HitAttributeKHR], "a hit attribute", ON_PRIMITIVE),
    feature(&[C::CallableDataKHR], "outgoing callable data", TRACING.or(CALLABLE)),
    feature(&[C::IncomingCallableDataKHR], "incoming callable data", CALLABLE),
    feature(&[C::ShaderRecordBufferKHR], "a shader record", RAY_TRACING),
];

pub const WRITES: &[Feature<C>] = &[
    feature(&[C::TaskPayloadWorkgroupEXT], "writing a task's payload", TASK),
    feature(&[C::HitAttributeKHR], "writing a hit attribute", INTERSECTION),
];

/// The classes of which an entry point has at most one variable.
pub const SINGLE: &[Feature<C>] = &[
    feature(&[C::PushConstant], "block of push constants", ALL),
    feature(&[C::TaskPayloadWorkgroupEXT], "task payload", ALL),
    feature(&[C::IncomingRayPayloadKHR], "incoming ray payload", ALL),
    feature(&[C::HitAttributeKHR], "hit attribute", ALL),
    feature(&[C::IncomingCallableDataKHR], "block of incoming callable data", ALL),
    feature(&[C::ShaderRecordBufferKHR], "shader record", ALL),
];

pub struct Modes {
    modes: &'static [M],
    pub literals: usize,
    pub stages: Stages,
}

const fn modes(modes: &'static [M], literals: usize, stages: Stages) -> Modes {
    Modes { modes, literals, stages }
}

const MODES: &[Modes] = &[
    modes(&[M::EarlyFragmentTests, M::PostDepthCoverage, M::OriginUpperLeft, M::StencilRefReplacingEXT], 0, FRAGMENT),
    modes(&[M::DepthReplacing, M::DepthGreater, M::DepthLess, M::DepthUnchanged], 0, FRAGMENT),
    modes(&[M::PixelInterlockOrderedEXT, M::PixelInterlockUnorderedEXT], 0, FRAGMENT),
    modes(&[M::SampleInterlockOrderedEXT, M::SampleInterlockUnorderedEXT], 0, FRAGMENT),
    modes(&[M::ShadingRateInterlockOrderedEXT, M::ShadingRateInterlockUnorderedEXT], 0, FRAGMENT),
    modes(&[M::DerivativeGroupQuadsKHR, M::DerivativeGroupLinearKHR], 0, WITH_WORKGROUPS),
    modes(&[M::SpacingEqual, M::SpacingFractionalEven, M::SpacingFractionalOdd], 0, TESSELLATION),
    modes(&[M::VertexOrderCw, M::VertexOrderCcw, M::PointMode, M::Quads, M::Isolines], 0, TESSELLATION),
    modes(&[M::Triangles], 0, AFTER_VERTEX),
    modes(&[M::OutputVertices], 1, AFTER_VERTEX.or(MESH)),
    modes(&[M::InputPoints, M::InputLines, M::InputLinesAdjacency, M::InputTrianglesAdjacency], 0, GEOMETRY),
    modes(&[M::OutputLineStrip, M::OutputTriangleStrip], 0, GEOMETRY),
    modes(&[M::Invocations], 1, GEOMETRY),
    modes(&[M::OutputPoints], 0, GEOMETRY.or(MESH)),
    modes(&[M::OutputLinesEXT, M::OutputTrianglesEXT], 0, MESH),
    modes(&[M::OutputPrimitivesEXT], 1, MESH),
    modes(&[M::Xfb], 0, VERTEX.or(EVALUATION).or(GEOMETRY)),
    modes(&[M::LocalSizeHint], 3, KERNEL),
    modes(&[M::VecTypeHint, M::SubgroupSize], 1, KERNEL),
    modes(&[M::ContractionOff], 0, KERNEL),
    modes(&[M::MaximallyReconvergesKHR], 0, ALL),
    modes(&[M::DenormPreserve, M::DenormFlushToZero, M::SignedZeroInfNanPreserve], 1, ALL),
    modes(&[M::RoundingModeRTE, M::RoundingModeRTZ], 1, ALL),
];

pub fn of_mode(mode: M) -> Option<&'static Modes> {
    MODES.iter().find(|row| row.modes.contains(&mode))
}

/// Each of these stages needs exactly one of the modes.
pub const DEMANDED_MODES: &[Feature<M>] = &[
    feature(
        &[M::InputPoints, M::InputLines, M::InputLinesAdjacency, M::Triangles, M::InputTrianglesAdjacency],
        "kind of input primitive",
        GEOMETRY,
    ),
    feature(&[M::OutputPoints, M::OutputLineStrip, M::OutputTriangleStrip], "kind of output primitive", GEOMETRY),
    feature(&[M::OutputPoints, M::OutputLinesEXT, M::OutputTrianglesEXT], "kind of output primitive", MESH),
    feature(&[M::OutputVertices], "count of output vertices", GEOMETRY.or(MESH)),
    feature(&[M::OutputPrimitivesEXT], "count of output primitives", MESH),
];

impl<T: PartialEq> Feature<T> {
    pub fn has(&self, member: &T) -> bool {
        self.members.contains(member)
    }
}
