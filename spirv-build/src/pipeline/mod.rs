//! Pipelines: stages that `spirv.toml` says will run together, and that must therefore fit each other.

mod agreement;
mod handover;
pub(crate) mod layout;
mod order;
mod resources;
pub(crate) mod vertices;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::Arc;

use spirv_backend::reflection::{EntryPoint, Reflection, Requirements, Stage};
use spirv_backend::{Diagnostic, Error, Location};

use self::layout::{Layout, User};
use self::vertices::VertexBuffer;
use crate::engine::Shader;

/// The module that holds every pipeline's generated code.
pub(crate) const MODULE: &str = "pipelines";

/// A string in `spirv.toml`.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    pub at: Location,
}

impl Word {
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self.at.clone())
    }
}

/// A `[[pipeline]]` table.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub name: Word,
    pub stages: Vec<Choice>,
    /// The vertex shader's inputs that advance with the instance.
    pub per_instance: Vec<Word>,
}

impl Declaration {
    /// How reports and `spirv-reload` know it.
    pub fn subject(&self) -> String {
        format!("pipeline {:?}", self.name.text)
    }
}

/// One item of `stages`.
#[derive(Debug)]
pub(crate) struct Choice {
    pub shader: Word,
    /// Without one, each of the shader's entry points is a stage.
    pub entry_point: Option<Word>,
}

impl Choice {
    pub fn names(&self, shader: &Shader) -> bool {
        self.shader.text == shader.name || self.shader.text == shader.source
    }

    fn takes(&self, entry: &EntryPoint) -> bool {
        self.entry_point.as_ref().is_none_or(|name| name.text == entry.name)
    }

    /// The stages that this chooses from its shader.
    fn parts(&self, shader: &Shader, reflection: &Arc<Reflection>) -> Result<Vec<Part>, Error> {
        let entries = &reflection.entry_points;
        let chosen = (0..entries.len()).filter(|&index| self.takes(&entries[index]));
        let part =
            |index| Part { shader: shader.clone(), reflection: reflection.clone(), index, word: self.shader.clone() };
        let parts: Vec<_> = chosen.map(part).collect();
        if parts.is_empty() {
            let word = self.entry_point.as_ref().unwrap_or(&self.shader);
            let error = word.error(format!("`{}` has no such entry point", shader.source));
            return Err(error.help(format!("it has {}", listed(entries.iter().map(|entry| &entry.name)))).into());
        }
        Ok(parts)
    }
}

impl Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(entry_point) = &self.entry_point {
            write!(out, "{:?} in ", entry_point.text)?;
        }
        write!(out, "{:?}", self.shader.text)
    }
}

/// The pipelines that name one shader, and how they do.
pub(crate) struct Membership<'a>(Vec<(&'a Declaration, &'a Choice)>);

impl<'a> Membership<'a> {
    pub fn of(shader: &Shader, declarations: &'a [Declaration]) -> Self {
        let choices = declarations.iter().flat_map(|it| it.stages.iter().map(move |choice| (it, choice)));
        Self(choices.filter(|(_, choice)| choice.names(shader)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, entry: &EntryPoint) -> bool {
        self.0.iter().any(|(_, choice)| choice.takes(entry))
    }

    /// The subject of each pipeline, and its stages.
    pub fn pipelines(&self) -> BTreeMap<String, String> {
        let stages = |it: &Declaration| it.stages.iter().map(Choice::to_string).collect::<Vec<_>>().join(", ");
        self.0.iter().map(|(declaration, _)| (declaration.subject(), stages(declaration))).collect()
    }
}

/// One stage of a pipeline.
pub(crate) struct Part {
    pub shader: Shader,
    pub reflection: Arc<Reflection>,
    /// Its place among the module's entry points.
    pub index: usize,
    word: Word,
}

impl Part {
    pub fn entry(&self) -> &EntryPoint {
        &self.reflection.entry_points[self.index]
    }

    fn stage(&self) -> Stage {
        self.entry().stage
    }
}

impl Display for Part {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.reflection.entry_points.len() > 1 {
            write!(out, "`{}` in ", self.entry().name)?;
        }
        write!(out, "`{}`", self.shader.source)
    }
}

/// Stages that have been found to fit.
pub(crate) struct Pipeline {
    pub name: String,
    /// As they were declared, since the shader groups of a ray-tracing pipeline go by index.
    pub parts: Vec<Part>,
    pub layout: Layout,
    pub requirements: Requirements,
    pub vertex_buffers: Vec<VertexBuffer>,
}

impl Pipeline {
    /// `modules` has the shader for each of the declaration's stages.
    pub fn link(declaration: &Declaration, modules: &[(&Shader, Arc<Reflection>)]) -> Result<Self, Error> {
        let mut parts = Vec::new();
        for (choice, (shader, reflection)) in declaration.stages.iter().zip(modules) {
            parts.extend(choice.parts(shader, reflection)?);
        }
        order::check(&declaration.name, &parts)?;
        let users: Vec<_> = parts
            .iter()
            .map(|part| User { reflection: &part.reflection, stages: part.stage().vulkan_flag() })
            .collect();
        let layout = Layout::of(&users);

        let mut diagnostics = handover::mismatches(&parts);
        diagnostics.extend(resources::conflicts(&parts, &layout));
        let vertex_buffers = vertices::buffers(&parts, &declaration.per_instance).unwrap_or_else(|error| {
            diagnostics.extend(error.diagnostics);
            Vec::new()
        });
        if !diagnostics.is_empty() {
            return Err(Error::new(spirv_backend::ErrorKind::Input, diagnostics));
        }
        let requirements = requirements(&parts, &layout);
        Ok(Self { name: declaration.name.text.clone(), parts, layout, requirements, vertex_buffers })
    }
}

fn requirements(parts: &[Part], layout: &Layout) -> Requirements {
    fn add<T: Ord + Clone>(all: &mut Vec<T>, more: &[T]) {
        all.extend_from_slice(more);
        all.sort();
        all.dedup();
    }
    let mut all = Requirements::default();
    for one in parts.iter().map(|part| &part.reflection.requirements) {
        all.spirv_version = all.spirv_version.max(one.spirv_version);
        all.vulkan_version = all.vulkan_version.max(one.vulkan_version);
        all.is_for_wgpu |= one.is_for_wgpu;
        add(&mut all.capabilities, &one.capabilities);
        add(&mut all.spirv_extensions, &one.spirv_extensions);
        add(&mut all.device_features, &one.device_features);
        add(&mut all.device_extensions, &one.device_extensions);
        add(&mut all.device_properties, &one.device_properties);
        add(&mut all.wgpu_features, &one.wgpu_features);
    }
    // Each stage may take one kind from a heap, and the pipeline several.
    if layout.bindings.iter().any(|binding| binding.kind.is_none()) {
        add(&mut all.device_features, &["mutableDescriptorType"]);
        add(&mut all.device_extensions, &["VK_EXT_mutable_descriptor_type"]);
    }
    all
}

/// Names for a message. A long list is cut short.
pub(crate) fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    const MOST: usize = 20;
    let mut names: Vec<_> = names.take(MOST + 1).map(|name| format!("`{name}`")).collect();
    if let Some(last) = names.get_mut(MOST) {
        "and more".clone_into(last);
    }
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}
