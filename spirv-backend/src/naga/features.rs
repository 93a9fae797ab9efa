//! The `wgpu::Features` that a module needs.

use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Capability as C, Decoration, ExecutionMode as M, ImageFormat, StorageClass};

use crate::ir::{Context, Op, Root, Unit, Value};
use crate::reflection::Stage;

const OF_CAPABILITIES: [(C, &str); 14] = [
    (C::Float16, "SHADER_F16"),
    (C::Float64, "SHADER_F64"),
    (C::Int64, "SHADER_INT64"),
    (C::Int64Atomics, "SHADER_INT64_ATOMIC_ALL_OPS"),
    (C::ClipDistance, "CLIP_DISTANCES"),
    (C::Geometry, "PRIMITIVE_INDEX"),
    (C::MultiView, "MULTIVIEW"),
    (C::FragmentBarycentricKHR, "SHADER_BARYCENTRICS"),
    (C::GroupNonUniform, "SUBGROUP"),
    (C::GroupNonUniformVote, "SUBGROUP"),
    (C::GroupNonUniformArithmetic, "SUBGROUP"),
    (C::GroupNonUniformBallot, "SUBGROUP"),
    (C::GroupNonUniformShuffle, "SUBGROUP"),
    (C::GroupNonUniformShuffleRelative, "SUBGROUP"),
];

/// Sorted, and each once.
pub fn needed(cx: &Context, units: &[Unit], capabilities: &[String]) -> Vec<&'static str> {
    let is_declared = |capability: &C| capabilities.contains(&format!("{capability:?}"));
    let mut features: Vec<_> =
        OF_CAPABILITIES.iter().filter(|(capability, _)| is_declared(capability)).map(|&(_, feature)| feature).collect();
    for unit in units {
        let Some(entry) = unit.entry_point() else { continue };
        let f = &unit.function;
        let insts = f.live_insts();
        let is_of_subgroup = |op: Op| {
            op.family().is_subgroup()
                || matches!(op, Op::BuiltIn(BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId))
        };
        let has_subgroups = insts.iter().any(|&value| is_of_subgroup(f[value].op));
        features.extend((has_subgroups && entry.stage == Stage::Vertex).then_some("SUBGROUP_VERTEX"));
        let early = [M::EarlyFragmentTests, M::DepthGreater, M::DepthLess, M::DepthUnchanged];
        features.extend(early.into_iter().any(|mode| entry.has_mode(mode)).then_some("SHADER_EARLY_DEPTH_TEST"));
        let indexed_root = |&value: &Value| match *f.operands(value) {
            [array, index, ..] if !index.is_constant() => cx.constants.variable(array),
            _ => None,
        };
        let indexed: FxHashSet<_> = insts.iter().filter_map(indexed_root).collect();
        for root in unit.variables(cx) {
            features.extend(of_variable(cx, &cx[root], entry.stage, indexed.contains(&root)));
        }
    }
    features.sort_unstable();
    features.dedup();
    features
}

/// Naga decides for itself which indices may differ between invocations, so any that varies may need the feature.
fn of_variable(
    cx: &Context,
    root: &Root,
    stage: Stage,
    has_variable_index: bool,
) -> impl Iterator<Item = &'static str> {
    let usage = root.representation.clone().unwrap_or_default();
    let storage = cx.types.image(root.ty).filter(|image| image.is_storage());
    let is_one_word = |format| matches!(format, ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui);
    let is_indexed = root.is_arrayed() && has_variable_index;
    let features = [
        (root.class == StorageClass::PushConstant, "IMMEDIATES"),
        (root.decoration(Decoration::Index).is_some(), "DUAL_SOURCE_BLENDING"),
        (root.binding().is_some() && usage.written && stage == Stage::Vertex, "VERTEX_WRITABLE_STORAGE"),
        (root.is_arrayed(), "TEXTURE_BINDING_ARRAY"),
        (root.is_arrayed() && storage.is_some(), "STORAGE_RESOURCE_BINDING_ARRAY"),
        (is_indexed && storage.is_none(), "SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING"),
        (is_indexed && storage.is_some(), "STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING"),
        (
            storage.is_some_and(|image| usage.read && usage.written && !is_one_word(image.format)),
            "TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES",
        ),
    ];
    features.into_iter().filter(|&(applies, _)| applies).map(|(_, feature)| feature)
}
