//! Reflection as JSON. The keys are spelt out here because other programs depend on them.

use serde_json::{Value, json};
use spirv_backend::reflection::{
    ArgumentKind, DataType, Descriptor, EntryPoint, KernelArgument, Reflection, Scalar, SpecConstant, StageBlock,
    StageVariable,
};

pub fn reflection(reflection: &Reflection) -> Value {
    let needs = &reflection.requirements;
    let version = |(major, minor): (u8, u8)| format!("{major}.{minor}");
    json!({
        "entry_points": list(&reflection.entry_points, entry_point),
        "descriptors": list(&reflection.descriptors, descriptor),
        "push_constants": reflection.push_constants.as_ref().map(|block| {
            json!({ "name": block.name, "size": block.size, "type": data_type(&block.data) })
        }),
        "spec_constants": list(&reflection.spec_constants, spec_constant),
        "requirements": {
            "spirv_version": version(needs.spirv_version),
            "vulkan_version": needs.vulkan_version.map(version),
            "capabilities": needs.capabilities,
            "spirv_extensions": needs.spirv_extensions,
            "device_features": needs.device_features,
            "device_extensions": needs.device_extensions,
            "device_properties": needs.device_properties,
            "wgpu_features": needs.wgpu_features,
        },
    })
}

fn list<T>(items: &[T], convert: impl Fn(&T) -> Value) -> Value {
    items.iter().map(convert).collect()
}

fn entry_point(entry: &EntryPoint) -> Value {
    json!({
        "name": entry.name,
        "stage": entry.stage.name(),
        "workgroup_size": entry.workgroup_size,
        "workgroup_size_ids": entry.workgroup_size_ids,
        "inputs": list(&entry.inputs, stage_variable),
        "unused_inputs": list(&entry.unused_inputs, stage_variable),
        "outputs": list(&entry.outputs, stage_variable),
        "blocks": list(&entry.blocks, block),
        "arguments": list(&entry.arguments, argument),
    })
}

fn stage_variable(variable: &StageVariable) -> Value {
    json!({
        "name": variable.name,
        "location": variable.location,
        "component": variable.component,
        "rate": variable.rate.name(),
        "arrayed": variable.arrayed,
        "type": data_type(&variable.data),
    })
}

fn block(block: &StageBlock) -> Value {
    json!({ "name": block.name, "kind": block.kind.name(), "type": data_type(&block.data) })
}

fn argument(KernelArgument { name, type_name, kind, .. }: &KernelArgument) -> Value {
    let (size, data) = match kind {
        ArgumentKind::Value { size, data } => (Some(size), Some(data_type(data))),
        _ => (None, None),
    };
    json!({ "name": name, "type_name": type_name, "kind": kind.name(), "size": size, "type": data })
}

fn descriptor(descriptor: &Descriptor) -> Value {
    json!({
        "name": descriptor.name,
        "samplers": descriptor.samplers,
        "set": descriptor.set,
        "binding": descriptor.binding,
        "implicit": descriptor.implicit,
        "kind": descriptor.kind.name(),
        "count": descriptor.count,
        "input_attachment": descriptor.input_attachment,
        "read": descriptor.read,
        "written": descriptor.written,
        "sampled": descriptor.sampled,
        "compared": descriptor.compared,
        "whole_words": descriptor.whole_words,
        "type": descriptor.contents.as_ref().map(data_type),
        "image": descriptor.image.as_ref().map(|view| json!({
            "dimension": view.dimension,
            "arrayed": view.arrayed,
            "multisampled": view.multisampled,
            "depth": view.depth,
            "channel": scalar(view.channel),
            "signed": view.signed,
            "format": view.format,
        })),
    })
}

/// The default is given as bits in a string, since JSON has no NaN and many readers round large integers.
fn spec_constant(constant: &SpecConstant) -> Value {
    json!({
        "id": constant.id,
        "name": constant.name,
        "scalar": scalar(constant.scalar),
        "signed": is_signed(constant.scalar),
        "default_bits": format!("{:#x}", constant.default),
    })
}

fn is_signed(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::Signed(_))
}

/// LLVM's name for the type, which has no sign.
fn scalar(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Int(bits) | Scalar::Signed(bits) => format!("i{bits}"),
        Scalar::Float(bits) => format!("f{bits}"),
    }
}

fn data_type(data: &DataType) -> Value {
    match data {
        DataType::Scalar(one) => json!({ "scalar": scalar(*one), "signed": is_signed(*one) }),
        DataType::Vector(lane, lanes) => json!({ "scalar": scalar(*lane), "signed": is_signed(*lane), "lanes": lanes }),
        DataType::Array { element, count, stride } => {
            json!({ "element": data_type(element), "count": count, "stride": stride })
        }
        DataType::Struct { name, size, members } => {
            let members =
                list(members, |it| json!({ "name": it.name, "offset": it.offset, "type": data_type(&it.data) }));
            json!({ "name": name, "size": size, "members": members })
        }
    }
}
