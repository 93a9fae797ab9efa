//! A module's interface as a flat list of facts, which `spirv-reload` compares without knowing what they mean.
//!
//! A fact is one line: a rule, a subject and a value, between tabs. Subjects and values are worded for people, who
//! read them when a module is refused.

use std::fmt::{Display, Write};

use spirv_backend::reflection::{
    ArgumentKind, BlockKind, DataType, Descriptor, DescriptorKind, EntryPoint, ImageView, Rate, Reflection,
    Requirements, Scalar, Stage, StageVariable,
};

use crate::pipeline::Membership;
use crate::settings::Settings;

/// The fact holds of the old module and of the new one, or of neither.
const EXACT: &str = "exact";
/// The app must have provided for it. A new module may drop it.
const NEEDS: &str = "needs";
/// It may come and go, but not change. Names use this rule: renaming is harmless, exchanging two names is not.
const STABLE: &str = "stable";
/// It is exact, and the modules that have it are handed over together.
const GROUP: &str = "group";

pub(crate) fn facts(reflection: &Reflection, in_code: &Settings, membership: &Membership) -> String {
    let mut facts = Facts::default();
    facts.add(EXACT, "the settings made in build.rs", in_code.describe());
    membership.pipelines().iter().for_each(|(subject, stages)| facts.add(GROUP, subject, stages));
    let feeds_back = reflection.requirements.capabilities.iter().any(|name| name == "TransformFeedback");
    for entry in &reflection.entry_points {
        facts.entry_point(entry);
        facts.handover(entry, membership.has(entry) && !feeds_back);
    }
    for descriptor in &reflection.descriptors {
        facts.descriptor(descriptor);
        facts.access(descriptor, reflection.requirements.is_for_wgpu);
    }
    if let Some(block) = &reflection.push_constants {
        facts.add(NEEDS, "the push constants", format_args!("{} bytes", block.size));
        facts.layout("the push constants", &block.data);
    }
    for constant in &reflection.spec_constants {
        facts.add(NEEDS, format_args!("specialisation constant {}", constant.id), scalar(constant.scalar));
        if let Some(name) = &constant.name {
            facts.add(STABLE, format_args!("specialisation constant {name:?}"), format_args!("id {}", constant.id));
        }
    }
    facts.requirements(&reflection.requirements);
    facts.0
}

#[derive(Default)]
struct Facts(String);

impl Facts {
    fn add(&mut self, rule: &str, subject: impl Display, value: impl Display) {
        let _ = writeln!(self.0, "{rule}\t{subject}\t{value}");
    }

    fn entry_point(&mut self, entry: &EntryPoint) {
        let name = &entry.name;
        self.add(EXACT, format_args!("entry point {name:?}"), entry.stage.name());
        if let Some(size) = entry.workgroup_size {
            self.add(EXACT, format_args!("the workgroup size of {name:?}"), format_args!("{size:?}"));
        }
        for (axis, id) in ["x", "y", "z"].iter().zip(entry.workgroup_size_ids) {
            if let Some(id) = id {
                let subject = format_args!("the workgroup size of {name:?} along {axis}");
                self.add(EXACT, subject, format_args!("specialisation constant {id}"));
            }
        }
        for (index, argument) in entry.arguments.iter().enumerate() {
            let subject = format!("argument {index} of {name:?}");
            match &argument.kind {
                ArgumentKind::Value { size, data } => {
                    self.add(EXACT, &subject, format_args!("{size} bytes"));
                    self.layout(&subject, data);
                }
                kind => self.add(EXACT, &subject, kind.name()),
            }
            if let Some(type_name) = &argument.type_name {
                self.add(STABLE, format_args!("the type of {subject}"), format_args!("{type_name:?}"));
            }
            if let Some(argument) = &argument.name {
                self.add(STABLE, format_args!("argument {argument:?} of {name:?}"), format_args!("number {index}"));
            }
        }
    }

    /// What passes between the stages of a pipeline is left out: that they fit is checked, and no app depends on it.
    fn handover(&mut self, entry: &EntryPoint, is_in_pipeline: bool) {
        let name = &entry.name;
        if !is_in_pipeline || entry.stage == Stage::Vertex {
            entry.inputs.iter().for_each(|input| self.stage_variable(NEEDS, "input", name, input));
        }
        if is_in_pipeline && entry.stage == Stage::Vertex {
            // Its vertex buffers have room for these.
            entry.unused_inputs.iter().for_each(|input| self.stage_variable(NEEDS, "input", name, input));
        }
        if !is_in_pipeline || entry.stage == Stage::Fragment {
            entry.outputs.iter().for_each(|output| self.stage_variable(EXACT, "output", name, output));
        }
        for block in &entry.blocks {
            let rule = match block.kind {
                BlockKind::ShaderRecord => NEEDS,
                _ if is_in_pipeline => continue,
                _ => EXACT,
            };
            let subject = format!("the {} of {name:?}", block.kind.name());
            self.add(rule, &subject, shape(&block.data));
            self.parts(&subject, "", &block.data);
        }
    }

    fn stage_variable(&mut self, rule: &str, direction: &str, entry: &str, variable: &StageVariable) {
        let place = place_of(variable);
        let subject = format!("the {direction} of {entry:?} at {place}");
        self.add(rule, &subject, shape(&variable.data) + &rate_of(variable));
        self.parts(&subject, "", &variable.data);
        self.add(STABLE, format_args!("{direction} {:?} of {entry:?}", variable.name), place);
    }

    fn descriptor(&mut self, descriptor: &Descriptor) {
        let place = format!("set {} binding {}", descriptor.set, descriptor.binding);
        let count = match descriptor.count {
            Some(1) => String::new(),
            Some(count) => format!("[{count}]"),
            None => "[]".to_owned(),
        };
        let view = descriptor.image.as_ref().map(|image| format!(" ({})", view(image))).unwrap_or_default();
        self.add(NEEDS, &place, format_args!("{}{count}{view}", descriptor.kind.name()));
        if descriptor.kind == DescriptorKind::CombinedImageSampler {
            // A new module may use either half alone.
            self.add(NEEDS, &place, format_args!("{}{count}{view}", DescriptorKind::SampledImage.name()));
            self.add(NEEDS, &place, format_args!("{}{count}", DescriptorKind::Sampler.name()));
        }
        // Only its name says which resource an implicit binding was given to.
        let rule = if descriptor.implicit { NEEDS } else { STABLE };
        for name in [&descriptor.name].into_iter().chain(&descriptor.samplers) {
            self.add(rule, format_args!("resource {name:?}"), &place);
        }
        if let Some(index) = descriptor.input_attachment {
            self.add(NEEDS, format_args!("the attachment of {place}"), format_args!("number {index}"));
        }
        if descriptor.whole_words {
            self.add(NEEDS, format_args!("the range of {place}"), "whole 32-bit words");
        }
        if let Some(contents) = &descriptor.contents {
            self.layout(&place, contents);
        }
    }

    fn access(&mut self, descriptor: &Descriptor, is_for_wgpu: bool) {
        let place = format!("set {} binding {}", descriptor.set, descriptor.binding);
        if is_for_wgpu {
            self.add(NEEDS, format_args!("the access to {place}"), wgpu_access(descriptor));
        } else if descriptor.written {
            self.add(NEEDS, format_args!("the access to {place}"), "writing");
        }
        if is_for_wgpu && descriptor.sampled {
            self.add(NEEDS, format_args!("the filtering of {place}"), "required");
        }
    }

    fn layout(&mut self, owner: &str, data: &DataType) {
        self.add(NEEDS, format_args!("the data of {owner}"), shape(data));
        self.parts(owner, "", data);
    }

    /// `path` leads to `data` by byte offsets, such as `[]+16` for a member of an array's elements.
    fn parts(&mut self, owner: &str, path: &str, data: &DataType) {
        match data {
            DataType::Scalar(_) | DataType::Vector(..) => {}
            DataType::Array { element, .. } => self.parts(owner, &format!("{path}[]"), element),
            DataType::Struct { members, .. } => {
                for member in members {
                    let inner = format!("{path}+{}", member.offset);
                    self.add(NEEDS, format_args!("the member at {inner} of {owner}"), shape(&member.data));
                    if let Some(name) = &member.name {
                        let subject = format_args!("member {name:?} of {owner}{path}");
                        self.add(STABLE, subject, format_args!("offset {}", member.offset));
                    }
                    self.parts(owner, &inner, &member.data);
                }
            }
        }
    }

    fn requirements(&mut self, requirements: &Requirements) {
        self.add(NEEDS, "the SPIR-V version", format_args!("{:?}", requirements.spirv_version));
        if let Some(version) = requirements.vulkan_version {
            self.add(NEEDS, "the Vulkan version", format_args!("{version:?}"));
        }
        // Other Vulkan capabilities are either always there, or follow from a feature or an extension.
        let is_optional = |name: &&String| requirements.vulkan_version.is_none() || name.starts_with("GroupNonUniform");
        for name in requirements.capabilities.iter().filter(is_optional) {
            self.add(NEEDS, format_args!("capability {name}"), "required");
        }
        for name in &requirements.device_features {
            self.add(NEEDS, format_args!("device feature {name}"), "required");
        }
        for name in &requirements.device_extensions {
            self.add(NEEDS, format_args!("device extension {name}"), "required");
        }
        for name in &requirements.device_properties {
            self.add(NEEDS, format_args!("device property {name}"), "required");
        }
        for name in &requirements.wgpu_features {
            self.add(NEEDS, format_args!("wgpu feature {name}"), "required");
        }
    }
}

pub(crate) fn place_of(variable: &StageVariable) -> String {
    match variable.component {
        0 => format!("location {}", variable.location),
        component => format!("location {} component {component}", variable.location),
    }
}

/// What follows the variable's type.
pub(crate) fn rate_of(variable: &StageVariable) -> String {
    match variable.rate {
        Rate::Vertex => String::new(),
        other => format!(" for each {}", other.name().to_lowercase()),
    }
}

pub(crate) fn scalar(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Int(bits) => format!("u{bits}"),
        Scalar::Signed(bits) => format!("i{bits}"),
        Scalar::Float(bits) => format!("f{bits}"),
    }
}

/// What an entry of wgpu's layout says of a resource, besides its kind and its view.
pub(crate) fn wgpu_access(descriptor: &Descriptor) -> &'static str {
    match descriptor {
        Descriptor { image: Some(ImageView { depth: true, .. }), .. } | Descriptor { compared: true, .. } => "depths",
        Descriptor { written: false, .. } => "reading",
        Descriptor { image: Some(_), read: false, .. } => "writing",
        _ => "reading and writing",
    }
}

pub(crate) fn view(view: &ImageView) -> String {
    let traits = [(view.arrayed, " arrayed"), (view.multisampled, " multisampled"), (view.signed, " signed")];
    let traits: String = traits.iter().filter(|(has, _)| *has).map(|(_, word)| *word).collect();
    format!("{}{traits} {}, format {}", view.dimension, scalar(view.channel), view.format)
}

/// Describes a type without its members.
fn shape(data: &DataType) -> String {
    match data {
        DataType::Scalar(one) => scalar(*one),
        DataType::Vector(lane, lanes) => format!("{}x{lanes}", scalar(*lane)),
        DataType::Array { element, count, stride } => {
            let count = count.map(|count| format!("; {count}")).unwrap_or_default();
            format!("[{}{count}] with stride {stride}", shape(element))
        }
        DataType::Struct { size, .. } => format!("a struct of {size} bytes"),
    }
}
