//! The stages, and the facts of each.

use spirv::{Capability as C, ExecutionModel as M};

use crate::reflection::Stage;

pub(crate) struct Facts {
    stage: Stage,
    name: &'static str,
    /// Its bit among `VkShaderStageFlagBits`.
    flag: u32,
    pub model: M,
    pub capability: C,
    /// The device feature that it needs to run at all, beyond that of its capability.
    pub feature: Option<&'static str>,
}

const fn row(stage: Stage, name: &'static str, flag: u32, model: M, capability: C) -> Facts {
    Facts { stage, name, flag, model, capability, feature: None }
}

/// In the order of [`Stage`].
const STAGES: [Facts; 15] = [
    row(Stage::Vertex, "vertex", 0x1, M::Vertex, C::Shader),
    row(Stage::Fragment, "fragment", 0x10, M::Fragment, C::Shader),
    row(Stage::Compute, "compute", 0x20, M::GLCompute, C::Shader),
    row(Stage::Kernel, "kernel", 0, M::Kernel, C::Kernel),
    row(Stage::TessellationControl, "tessellation control", 0x2, M::TessellationControl, C::Tessellation),
    row(Stage::TessellationEvaluation, "tessellation evaluation", 0x4, M::TessellationEvaluation, C::Tessellation),
    row(Stage::Geometry, "geometry", 0x8, M::Geometry, C::Geometry),
    Facts { feature: Some("taskShader"), ..row(Stage::Task, "task", 0x40, M::TaskEXT, C::MeshShadingEXT) },
    row(Stage::Mesh, "mesh", 0x80, M::MeshEXT, C::MeshShadingEXT),
    row(Stage::RayGeneration, "ray generation", 0x100, M::RayGenerationKHR, C::RayTracingKHR),
    row(Stage::AnyHit, "any hit", 0x200, M::AnyHitKHR, C::RayTracingKHR),
    row(Stage::ClosestHit, "closest hit", 0x400, M::ClosestHitKHR, C::RayTracingKHR),
    row(Stage::Miss, "miss", 0x800, M::MissKHR, C::RayTracingKHR),
    row(Stage::Intersection, "intersection", 0x1000, M::IntersectionKHR, C::RayTracingKHR),
    row(Stage::Callable, "callable", 0x2000, M::CallableKHR, C::RayTracingKHR),
];

impl Stage {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        STAGES.iter().map(|facts| facts.stage)
    }

    /// In lower case, such as `closest hit`.
    pub(crate) fn in_words(self) -> &'static str {
        self.facts().name
    }

    /// Its bit among `VkShaderStageFlagBits`. A kernel has none.
    pub fn vulkan_flag(self) -> u32 {
        self.facts().flag
    }

    pub(crate) fn facts(self) -> &'static Facts {
        &STAGES[self as usize]
    }

    /// The device feature that writing a resource needs.
    pub(crate) fn stores_feature(self) -> Option<&'static str> {
        let vertex_pipeline = VERTEX.or(TESSELLATION).or(GEOMETRY);
        let features = [(vertex_pipeline, "vertexPipelineStoresAndAtomics"), (FRAGMENT, "fragmentStoresAndAtomics")];
        features.into_iter().find_map(|(stages, feature)| stages.has(self).then_some(feature))
    }
}

/// A set of stages.
#[derive(Clone, Copy, PartialEq)]
pub struct Stages(u32);

pub const NONE: Stages = Stages(0);
pub const VERTEX: Stages = Stages::of(Stage::Vertex);
pub const FRAGMENT: Stages = Stages::of(Stage::Fragment);
pub const KERNEL: Stages = Stages::of(Stage::Kernel);
pub const CONTROL: Stages = Stages::of(Stage::TessellationControl);
pub const EVALUATION: Stages = Stages::of(Stage::TessellationEvaluation);
pub const GEOMETRY: Stages = Stages::of(Stage::Geometry);
pub const TASK: Stages = Stages::of(Stage::Task);
pub const MESH: Stages = Stages::of(Stage::Mesh);
pub const ANY_HIT: Stages = Stages::of(Stage::AnyHit);
pub const INTERSECTION: Stages = Stages::of(Stage::Intersection);
pub const CALLABLE: Stages = Stages::of(Stage::Callable);

pub const TESSELLATION: Stages = CONTROL.or(EVALUATION);
pub const WITH_WORKGROUPS: Stages = Stages::of(Stage::Compute).or(TASK).or(MESH);
/// Those that read the vertices of an earlier stage.
pub const AFTER_VERTEX: Stages = TESSELLATION.or(GEOMETRY);
/// Those that write vertices.
pub const BEFORE_FRAGMENT: Stages = VERTEX.or(AFTER_VERTEX).or(MESH);
/// Those that run for a ray's hit on a triangle or a box.
pub const ON_HIT: Stages = ANY_HIT.or(Stages::of(Stage::ClosestHit));
pub const ON_PRIMITIVE: Stages = ON_HIT.or(INTERSECTION);
/// Those that run for a ray.
pub const ON_RAY: Stages = ON_PRIMITIVE.or(Stages::of(Stage::Miss));
pub const WITH_PAYLOAD: Stages = ON_HIT.or(Stages::of(Stage::Miss));
pub const TRACING: Stages =
    Stages::of(Stage::RayGeneration).or(Stages::of(Stage::ClosestHit)).or(Stages::of(Stage::Miss));
pub const RAY_TRACING: Stages = ON_RAY.or(TRACING).or(CALLABLE);
pub const ALL: Stages = Stages((1 << STAGES.len()) - 1);

impl Stages {
    pub const fn of(stage: Stage) -> Self {
        Self(1 << stage as u32)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, stage: Stage) -> bool {
        self.0 & Self::of(stage).0 != 0
    }

    /// As in `compute, task or mesh`. Kernels are named only where nothing else is.
    pub fn describe(self) -> String {
        let is_named = |&stage: &Stage| self.has(stage) && (stage != Stage::Kernel || self == KERNEL);
        let names: Vec<_> = Stage::all().filter(is_named).map(Stage::in_words).collect();
        match &names[..] {
            [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
            _ => names.concat(),
        }
    }
}

#[test]
fn rows_are_in_the_order_of_the_stages() {
    assert!(Stage::all().enumerate().all(|(row, stage)| stage as usize == row));
}
