//! Describes a finished module's interface, from the declared types of its roots.

use rustc_hash::FxHashSet;
use spirv::{Decoration, Dim, StorageClass};

use crate::ir::{self, Context, Module, Root, RootId, Type, Unit, space};
use crate::reflection::{
    ArgumentKind, DataType, Descriptor, DescriptorKind, EntryPoint, ImageView, KernelArgument, PushConstants, Rate,
    Reflection, Requirements, Scalar, StageVariable,
};

pub fn reflect(module: &Module, cx: &Context, units: &[Unit], requirements: Requirements) -> Reflection {
    let views: FxHashSet<_> = cx.roots.iter().filter_map(|root| root.wide_view).collect();
    let used = (0..)
        .map(RootId)
        .zip(&cx.roots)
        .filter(|&(id, root)| root.representation.is_some() && root.is_bound() && !views.contains(&id));
    let used: Vec<_> = used.map(|(_, root)| root).collect();
    let mut descriptors: Vec<_> = used.iter().filter_map(|root| descriptor(cx, root)).collect();
    descriptors.sort_by_key(|descriptor| (descriptor.set, descriptor.binding));
    let mut spec_constants = cx.spec_constants.clone();
    spec_constants.sort_by_key(|constant| constant.id);
    // Entry points share one range, so the largest block describes it.
    let pushed = used.iter().filter(|root| root.class == StorageClass::PushConstant).max_by_key(|root| root.size());
    let mut reflection = Reflection {
        entry_points: units.iter().filter_map(|unit| entry_point(module, cx, unit)).collect(),
        descriptors,
        push_constants: pushed.and_then(|root| {
            Some(PushConstants {
                name: root.name.clone(),
                size: root.size().next_multiple_of(4),
                data: root.data.clone()?,
            })
        }),
        spec_constants,
        requirements,
    };
    reflection.combine_samplers();
    reflection
}

/// Gives the members of structs the names that debug info has for them.
pub fn name_members(module: &Module, cx: &mut Context) {
    fn visit(module: &Module, cx: &Context, data: &mut DataType) {
        match data {
            DataType::Array { element, .. } => visit(module, cx, element),
            DataType::Struct { name, members, .. } => {
                let names = name.as_ref().map(|name| module.member_names(cx, name)).unwrap_or_default();
                for member in members {
                    let described = names.iter().find(|(offset, _)| *offset == member.offset);
                    member.name = member.name.take().or(described.map(|(_, name)| name.to_string()));
                    visit(module, cx, &mut member.data);
                }
            }
            _ => {}
        }
    }
    for index in (0..cx.roots.len()).filter(|_| !module.debug_locations.is_empty()) {
        if cx.roots[index].is_bound()
            && let Some(mut data) = cx.roots[index].data.take()
        {
            visit(module, cx, &mut data);
            cx.roots[index].data = Some(data);
        }
    }
}

pub fn descriptor_kind(cx: &Context, root: &Root) -> DescriptorKind {
    match (root.class, cx.types.image(root.ty)) {
        (StorageClass::Uniform, _) => DescriptorKind::UniformBuffer,
        (StorageClass::StorageBuffer, _) => DescriptorKind::StorageBuffer,
        (_, None) => DescriptorKind::Sampler,
        (_, Some(image)) => match (image.dim == Dim::DimBuffer, image.is_storage()) {
            (true, true) => DescriptorKind::StorageTexelBuffer,
            (true, false) => DescriptorKind::UniformTexelBuffer,
            (false, true) => DescriptorKind::StorageImage,
            (false, false) if image.combined => DescriptorKind::CombinedImageSampler,
            (false, false) => DescriptorKind::SampledImage,
        },
    }
}

fn descriptor(cx: &Context, root: &Root) -> Option<Descriptor> {
    let ir::Binding { set, binding, implicit, count } = root.binding()?;
    let image = cx.types.image(root.ty).map(|image| ImageView {
        dimension: ["1D", "2D", "3D", "Cube", "Rect", "Buffer", "SubpassData"][image.dim as usize],
        arrayed: image.arrayed,
        multisampled: image.multisampled,
        channel: Scalar::of(image.channel).unwrap_or(Scalar::Int(32)),
        signed: image.signed,
        format: format!("{:?}", image.format),
    });
    let kind = descriptor_kind(cx, root);
    Some(Descriptor {
        name: root.name.clone(),
        samplers: Vec::new(),
        set,
        binding,
        implicit,
        kind,
        count,
        contents: root.data.clone(),
        image,
        input_attachment: None,
        // No variable is `NonWritable`, so Vulkan takes each that can be written to be so.
        written: matches!(
            kind,
            DescriptorKind::StorageBuffer | DescriptorKind::StorageImage | DescriptorKind::StorageTexelBuffer
        ),
        whole_words: false,
    })
}

fn entry_point(module: &Module, cx: &Context, unit: &Unit) -> Option<EntryPoint> {
    let (entry, symbol, variables) = (unit.entry_point()?, &module[unit.symbol], unit.variables(cx));
    let located = |class| {
        let variable = |root: &Root| {
            let (location, component) =
                (root.decoration(Decoration::Location)?, root.decoration(Decoration::Component).unwrap_or(0));
            Some(StageVariable {
                name: root.name.clone(),
                location,
                component,
                data: root.data.clone()?,
                rate: Rate::Vertex,
                arrayed: false,
            })
        };
        let mut found: Vec<_> =
            variables.iter().map(|&root| &cx[root]).filter(|root| root.class == class).filter_map(variable).collect();
        found.sort_by_key(|variable| (variable.location, variable.component));
        found
    };
    let argument = |(index, parameter): (usize, &ir::Parameter)| {
        let listed = |list| Some(module.items(symbol.attachment(list)).get(index)?.text()?.to_owned());
        let own = parameter.name.clone().filter(|name| !name.bytes().all(|byte| byte.is_ascii_digit()));
        KernelArgument {
            name: listed("kernel_arg_name").or(own),
            type_name: listed("kernel_arg_type"),
            kind: argument_kind(cx, parameter),
        }
    };
    Some(EntryPoint {
        name: symbol.name.clone(),
        stage: entry.stage,
        workgroup_size: entry.workgroup_size,
        workgroup_size_ids: [None; 3],
        inputs: located(StorageClass::Input),
        unused_inputs: Vec::new(),
        outputs: located(StorageClass::Output),
        blocks: Vec::new(),
        arguments: symbol.procedure()?.parameters.iter().enumerate().map(argument).collect(),
    })
}

fn argument_kind(cx: &Context, parameter: &ir::Parameter) -> ArgumentKind {
    let value = |ty: Type| ArgumentKind::Value { size: cx.types.size(ty) as u32, data: cx.types.data(ty) };
    match (parameter.attributes.byval, parameter.ty) {
        (Some(pointee), _) => value(pointee),
        (_, ty) if ty == Type::pointer(space::CONSTANT) => ArgumentKind::Constant,
        (_, ty) if ty == Type::pointer(space::WORKGROUP) => ArgumentKind::Local,
        (_, ty) if ty.is_pointer() => ArgumentKind::Global,
        (_, ty) if cx.types.image(ty).is_some() => ArgumentKind::Image,
        (_, ty) if matches!(cx.types.target(ty), Some(("Sampler", ..))) => ArgumentKind::Sampler,
        (_, ty) => value(ty),
    }
}
