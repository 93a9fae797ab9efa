//! Describes a finished module's interface, from the declared types of its roots.

use rustc_hash::FxHashSet;
use spirv::{Decoration, StorageClass as C};

use crate::ir::{self, Constant, Context, Root, RootId, Unit, Value};
use crate::reflection::{
    BlockKind, Descriptor, EntryPoint, ImageView, PushConstants, Rate, Reflection, Requirements, Scalar, Stage,
    StageBlock, StageVariable,
};
use crate::stages::interface;

const BLOCKS: [(C, BlockKind); 7] = [
    (C::TaskPayloadWorkgroupEXT, BlockKind::TaskPayload),
    (C::RayPayloadKHR, BlockKind::RayPayload),
    (C::IncomingRayPayloadKHR, BlockKind::IncomingRayPayload),
    (C::HitAttributeKHR, BlockKind::HitAttribute),
    (C::CallableDataKHR, BlockKind::CallableData),
    (C::IncomingCallableDataKHR, BlockKind::IncomingCallableData),
    (C::ShaderRecordBufferKHR, BlockKind::ShaderRecord),
];

pub fn describe(cx: &Context, units: &[Unit], requirements: Requirements) -> Reflection {
    let views: FxHashSet<_> = cx.roots.iter().filter_map(|root| root.wide_view).collect();
    let used = cx.root_ids().filter(|id| !views.contains(id)).map(|id| &cx[id]);
    let used: Vec<_> = used.filter(|root| root.representation.is_some() && root.is_bound()).collect();
    let mut descriptors: Vec<_> = used.iter().filter_map(|root| descriptor(cx, root)).collect();
    descriptors.sort_by_key(|descriptor| (descriptor.set, descriptor.binding));
    let mut spec_constants = cx.spec_constants.clone();
    spec_constants.sort_by_key(|constant| constant.id);
    // Entry points share one range, so the largest block describes it.
    let pushed = used.iter().filter(|root| root.class == C::PushConstant).max_by_key(|root| root.size());
    let push_constants = pushed.and_then(|root| {
        Some(PushConstants { name: root.name.clone(), size: root.size().next_multiple_of(4), data: root.data.clone()? })
    });
    let entry_points = units.iter().filter_map(|unit| entry_point(cx, unit)).collect();
    let mut reflection = Reflection { entry_points, descriptors, push_constants, spec_constants, requirements };
    reflection.combine_samplers();
    reflection
}

fn descriptor(cx: &Context, root: &Root) -> Option<Descriptor> {
    let ir::Binding { set, binding, implicit, count } = root.binding()?;
    let representation = root.representation.as_ref()?;
    let image = cx.types.image(root.ty).map(|image| ImageView {
        dimension: ["1D", "2D", "3D", "Cube", "Rect", "Buffer", "SubpassData"][image.dim as usize],
        arrayed: image.arrayed,
        multisampled: image.multisampled,
        depth: image.depth == 1,
        channel: Scalar::of(image.channel).unwrap_or(Scalar::Int(32)),
        signed: image.signed,
        format: format!("{:?}", image.format),
    });
    let may_end_within_word = root.data.as_ref().is_some_and(|data| {
        let tail = data.tail();
        !if tail.count.is_some() { data.size() } else { tail.offset | tail.stride }.is_multiple_of(4)
    });
    Some(Descriptor {
        name: root.name.clone(),
        set,
        binding,
        implicit,
        kind: cx.descriptor_kind(root),
        count,
        contents: root.data.clone(),
        image,
        samplers: Vec::new(),
        input_attachment: root.decoration(Decoration::InputAttachmentIndex),
        read: representation.read || !representation.written,
        written: representation.written,
        sampled: representation.sampled,
        compared: representation.compared,
        whole_words: representation.words && may_end_within_word,
    })
}

fn stage_variables<'a>(stage: Stage, class: C, roots: impl Iterator<Item = &'a Root>) -> Vec<StageVariable> {
    let variable = |root: &Root| {
        let rates = [(Decoration::Patch, Rate::Patch), (Decoration::PerPrimitiveEXT, Rate::Primitive)];
        Some(StageVariable {
            name: root.name.clone(),
            location: root.decoration(Decoration::Location)?,
            component: root.decoration(Decoration::Component).unwrap_or(0),
            data: root.data.clone()?,
            rate: rates
                .into_iter()
                .find(|&(decoration, _)| root.decoration(decoration).is_some())
                .map_or(Rate::Vertex, |(_, rate)| rate),
            arrayed: interface::is_arrayed(stage, root),
        })
    };
    let mut found: Vec<_> = roots.filter(|root| root.class == class).filter_map(variable).collect();
    found.sort_by_key(|variable| (variable.location, variable.component));
    found
}

fn entry_point(cx: &Context, unit: &Unit) -> Option<EntryPoint> {
    let entry = unit.entry_point()?;
    let variables = unit.variables(cx);
    let used = || variables.iter().map(|&root| &cx[root]);
    let unused = entry.declared.iter().filter(|root| !variables.contains(root)).map(|&root: &RootId| &cx[root]);
    let block = |root: &Root| {
        let &(_, kind) = BLOCKS.iter().find(|(class, _)| *class == root.class)?;
        Some(StageBlock { name: root.name.clone(), kind, data: root.data.clone()? })
    };
    let id_of = |constant: Option<Value>| match cx.constants.get(constant?)? {
        Constant::Specialised(index) => Some(cx.spec_constants[*index as usize].id),
        _ => None,
    };
    Some(EntryPoint {
        name: entry.name.clone(),
        stage: entry.stage,
        workgroup_size: entry.workgroup_size,
        workgroup_size_ids: entry.size_constants.map(id_of),
        inputs: stage_variables(entry.stage, C::Input, used()),
        unused_inputs: stage_variables(entry.stage, C::Input, unused),
        outputs: stage_variables(entry.stage, C::Output, used()),
        blocks: used().filter_map(block).collect(),
        arguments: entry.arguments.clone(),
    })
}
