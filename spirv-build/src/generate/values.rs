//! Rust expressions for the types of the prelude. `Debug` spells strings, options and arrays as Rust does.

use spirv_backend::reflection::{
    ArgumentKind, DataType, Descriptor, EntryPoint, ImageView, KernelArgument, Requirements, Scalar, SpecConstant,
    StageBlock, StageVariable,
};

use crate::pipeline::layout::{Binding, Layout, PushRange, Resource};
use crate::pipeline::vertices::{Attribute, VertexBuffer};

pub(super) fn quote(text: &str) -> String {
    format!("{text:?}")
}

pub(super) fn slice<T>(items: &[T], spell: impl Fn(&T) -> String) -> String {
    format!("&[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", "))
}

fn option<T>(item: Option<T>, spell: impl Fn(T) -> String) -> String {
    item.map_or_else(|| "None".to_owned(), |item| format!("Some({})", spell(item)))
}

#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    /// The path to the prelude, such as `super::`.
    pub root: &'a str,
}

impl Values<'_> {
    pub fn entry_point(self, entry: &EntryPoint) -> String {
        let Self { root } = self;
        let EntryPoint { name, workgroup_size, workgroup_size_ids, .. } = entry;
        let stage = entry.stage.name();
        let inputs = slice(&entry.inputs, |input| self.stage_variable(input));
        let unused_inputs = slice(&entry.unused_inputs, |input| self.stage_variable(input));
        let outputs = slice(&entry.outputs, |output| self.stage_variable(output));
        let blocks = slice(&entry.blocks, |block| self.block(block));
        let arguments = slice(&entry.arguments, |argument| self.kernel_argument(argument));
        format!(
            "{root}EntryPoint {{ name: c{name:?}, stage: {root}Stage::{stage}, workgroup_size: {workgroup_size:?}, \
            workgroup_size_ids: {workgroup_size_ids:?}, inputs: {inputs}, unused_inputs: {unused_inputs}, \
            outputs: {outputs}, blocks: {blocks}, arguments: {arguments} }}"
        )
    }

    fn stage_variable(self, variable: &StageVariable) -> String {
        let Self { root } = self;
        let StageVariable { name, location, component, arrayed, .. } = variable;
        let components = match *variable.element() {
            DataType::Scalar(scalar) => Some((scalar, 1)),
            DataType::Vector(scalar, lanes) => Some((scalar, lanes)),
            DataType::Array { .. } | DataType::Struct { .. } => None,
        };
        let components = option(components, |(scalar, lanes)| format!("({}, {lanes})", self.scalar(scalar)));
        let size = variable.element().size();
        let rate = variable.rate.name();
        format!(
            "{root}StageVariable {{ name: {name:?}, location: {location}, component: {component}, \
            components: {components}, size: {size}, rate: {root}Rate::{rate}, arrayed: {arrayed} }}"
        )
    }

    fn block(self, StageBlock { name, kind, data, .. }: &StageBlock) -> String {
        let Self { root } = self;
        format!("{root}StageBlock {{ name: {name:?}, kind: {root}BlockKind::{}, size: {} }}", kind.name(), data.size())
    }

    fn kernel_argument(self, KernelArgument { name, type_name, kind, .. }: &KernelArgument) -> String {
        let Self { root } = self;
        let kind = match kind {
            ArgumentKind::Value { size, .. } => format!("Value {{ size: {size} }}"),
            other => other.name().to_owned(),
        };
        format!("{root}KernelArgument {{ name: {name:?}, type_name: {type_name:?}, kind: {root}ArgumentKind::{kind} }}")
    }

    pub fn descriptor(self, descriptor: &Descriptor) -> String {
        let Self { root } = self;
        let Descriptor { name, set, binding, count, input_attachment, .. } = descriptor;
        let Descriptor { read, written, sampled, compared, whole_words, .. } = descriptor;
        let kind = descriptor.kind.name();
        let image = option(descriptor.image.as_ref(), |view| self.image_view(view));
        format!(
            "{root}Descriptor {{ name: {name:?}, set: {set}, binding: {binding}, kind: {root}DescriptorKind::{kind}, \
            count: {count:?}, input_attachment: {input_attachment:?}, image: {image}, read: {read}, \
            written: {written}, sampled: {sampled}, compared: {compared}, \
            whole_words: {whole_words} }}"
        )
    }

    fn image_view(self, view: &ImageView) -> String {
        let Self { root } = self;
        let ImageView { dimension, arrayed, multisampled, depth, format, .. } = view;
        let channel = self.scalar(match view.channel {
            Scalar::Int(bits) if view.signed => Scalar::Signed(bits),
            channel => channel,
        });
        format!(
            "{root}ImageView {{ dimension: {dimension:?}, arrayed: {arrayed}, multisampled: {multisampled}, \
            depth: {depth}, channel: {channel}, format: {format:?} }}"
        )
    }

    pub fn spec_constant(self, SpecConstant { id, name, scalar, default, .. }: &SpecConstant) -> String {
        let Self { root } = self;
        let size = scalar.size();
        let scalar = self.scalar(*scalar);
        format!(
            "{root}SpecConstant {{ id: {id}, name: {name:?}, scalar: {scalar}, size: {size}, default: {default:#x} }}"
        )
    }

    /// `resource` gives the path to a `Descriptor`.
    pub fn layout(self, layout: &Layout, resource: impl Fn(&Resource) -> String) -> String {
        let Self { root } = self;
        let bindings = slice(&layout.bindings, |Binding { set, binding, kind, count, stages, resources }| {
            let kind = kind.map_or("Mutable", |kind| kind.name());
            let descriptors = slice(resources, &resource);
            format!(
                "{root}Binding {{ set: {set}, binding: {binding}, kind: {root}DescriptorKind::{kind}, \
                count: {count:?}, stages: {stages:#x}, descriptors: {descriptors} }}"
            )
        });
        let range = option(layout.push_range, |PushRange { stages, size }| {
            format!("{root}PushConstantRange {{ stages: {stages:#x}, offset: 0, size: {size} }}")
        });
        format!("{root}Layout {{ bindings: {bindings}, push_constant_range: {range} }}")
    }

    pub fn vertex_buffer(self, VertexBuffer { is_per_instance, element, attributes }: &VertexBuffer) -> String {
        let Self { root } = self;
        let attributes = slice(attributes, |Attribute { name, location, offset, scalar, lanes, format }| {
            let scalar = self.scalar(*scalar);
            format!(
                "{root}VertexAttribute {{ name: {name:?}, location: {location}, offset: {offset}, format: {format}, \
                components: ({scalar}, {lanes}) }}"
            )
        });
        let stride = element.size();
        format!("{root}VertexBuffer {{ stride: {stride}, per_instance: {is_per_instance}, attributes: {attributes} }}")
    }

    fn scalar(self, scalar: Scalar) -> String {
        let Self { root } = self;
        match scalar {
            Scalar::Bool => format!("{root}Scalar::Bool"),
            Scalar::Int(bits) => format!("{root}Scalar::Int({bits})"),
            Scalar::Signed(bits) => format!("{root}Scalar::Signed({bits})"),
            Scalar::Float(bits) => format!("{root}Scalar::Float({bits})"),
        }
    }

    pub fn requirements(self, requirements: &Requirements) -> String {
        let Self { root } = self;
        let Requirements { spirv_version, vulkan_version, capabilities, .. } = requirements;
        let Requirements { device_features, device_properties, wgpu_features, .. } = requirements;
        let extensions = slice(&requirements.device_extensions, |name| format!("c{name:?}"));
        format!(
            "{root}Requirements {{ spirv_version: {spirv_version:?}, vulkan_version: {vulkan_version:?}, \
            capabilities: &{capabilities:?}, device_features: &{device_features:?}, device_extensions: {extensions}, \
            device_properties: &{device_properties:?}, wgpu_features: &{wgpu_features:?} }}"
        )
    }
}
