use ::core::ffi::{CStr, c_void};
use ::core::mem::offset_of;
use ::core::ops::Range;
use ::core::ptr;
use ::std::collections::BTreeSet;

use ::ash::prelude::VkResult;
use ::ash::{Device, Instance, vk};

use super::{Binding, DescriptorKind, Layout, Pipeline, PipelineStage, Requirements, Shader};

/// The set layouts and the pipeline layout of a [`Layout`].
#[derive(Debug, Default)]
pub struct AshLayout {
    /// From set 0 on.
    pub set_layouts: Vec<vk::DescriptorSetLayout>,
    /// It has those, and the range of push constants.
    pub pipeline_layout: vk::PipelineLayout,
    /// The stages to name in `cmd_push_constants`. There are none if no stage reads any.
    pub push_constant_stages: vk::ShaderStageFlags,
    /// What a descriptor pool needs for one of each set.
    pub pool_sizes: Vec<vk::DescriptorPoolSize>,
}

impl AshLayout {
    /// Each unbounded array gets `unbounded` descriptors.
    ///
    /// # Errors
    /// As Vulkan's own functions. Nothing is then left to destroy.
    ///
    /// # Safety
    /// `device` meets the shaders' requirements, and its limits allow the layout.
    pub unsafe fn new(device: &Device, layout: &Layout, unbounded: u32) -> VkResult<Self> {
        let mut created = Self::default();
        unsafe { created.fill(device, layout, unbounded).inspect_err(|_| created.destroy(device))? };
        Ok(created)
    }

    unsafe fn fill(&mut self, device: &Device, layout: &Layout, unbounded: u32) -> VkResult<()> {
        for set in layout.sets() {
            let bindings: Vec<_> = set.iter().map(|binding| binding.for_ash(unbounded)).collect();
            let kinds: Vec<_> = set.iter().map(Binding::mutable_kinds).collect();
            let list = |kinds| vk::MutableDescriptorTypeListEXT::default().descriptor_types(kinds);
            let lists: Vec<_> = kinds.iter().map(Vec::as_slice).map(list).collect();
            let mut mutable = vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(&lists);
            let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            if kinds.iter().any(|kinds| !kinds.is_empty()) {
                info = info.push_next(&mut mutable);
            }
            self.set_layouts.push(unsafe { device.create_descriptor_set_layout(&info, None)? });
            let sizes = bindings.iter().map(|binding| vk::DescriptorPoolSize {
                ty: binding.descriptor_type,
                descriptor_count: binding.descriptor_count,
            });
            self.pool_sizes.extend(sizes.filter(|size| size.descriptor_count > 0));
        }
        let range = layout.push_constant_range.map(|range| vk::PushConstantRange {
            stage_flags: vk::ShaderStageFlags::from_raw(range.stages),
            offset: range.offset,
            size: range.size,
        });
        self.push_constant_stages = range.unwrap_or_default().stage_flags;
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&self.set_layouts)
            .push_constant_ranges(range.as_slice());
        self.pipeline_layout = unsafe { device.create_pipeline_layout(&info, None)? };
        Ok(())
    }

    /// # Safety
    /// It was made with `device`, nothing is using it, and it is not used again.
    pub unsafe fn destroy(&self, device: &Device) {
        unsafe { device.destroy_pipeline_layout(self.pipeline_layout, None) };
        for &layout in &self.set_layouts {
            unsafe { device.destroy_descriptor_set_layout(layout, None) };
        }
    }
}

impl Binding {
    /// The same for ash. An unbounded array gets `unbounded` descriptors.
    pub fn for_ash(&self, unbounded: u32) -> vk::DescriptorSetLayoutBinding<'static> {
        vk::DescriptorSetLayoutBinding::default()
            .binding(self.binding)
            .descriptor_type(self.kind.for_ash())
            .descriptor_count(self.count.unwrap_or(unbounded))
            .stage_flags(vk::ShaderStageFlags::from_raw(self.stages))
    }

    fn mutable_kinds(&self) -> Vec<vk::DescriptorType> {
        let descriptors = self.descriptors.iter().filter(|_| self.kind == DescriptorKind::Mutable);
        descriptors.map(|descriptor| descriptor.kind.for_ash()).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

impl DescriptorKind {
    /// The same for ash.
    #[must_use]
    pub fn for_ash(self) -> vk::DescriptorType {
        vk::DescriptorType::from_raw(self as i32)
    }
}

/// The modules of a [`Pipeline`]. They can be destroyed once the pipeline is created.
#[derive(Debug)]
pub struct AshStages(Vec<(PipelineStage, vk::ShaderModule)>);

impl AshStages {
    /// Creates the embedded modules.
    ///
    /// # Errors
    /// As `vkCreateShaderModule`. Nothing is then left to destroy.
    ///
    /// # Safety
    /// `device` meets the pipeline's requirements.
    pub unsafe fn new(device: &Device, pipeline: &Pipeline) -> VkResult<Self> {
        unsafe { Self::with_words(device, pipeline, |_| None) }
    }

    /// The same with any newer words that `newest` has for a shader's name, as `Reloader::words` does.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    ///
    /// # Safety
    /// As [`new`](Self::new), and the words are valid modules that fit the pipeline.
    pub unsafe fn with_words<'a>(
        device: &Device,
        pipeline: &Pipeline,
        newest: impl Fn(&str) -> Option<&'a [u32]>,
    ) -> VkResult<Self> {
        let mut created = Self(Vec::new());
        for stage in pipeline.stages {
            let info =
                vk::ShaderModuleCreateInfo::default().code(newest(stage.shader.name).unwrap_or(stage.shader.spirv));
            let module = unsafe { device.create_shader_module(&info, None).inspect_err(|_| created.destroy(device))? };
            created.0.push((*stage, module));
        }
        Ok(created)
    }

    /// The `stages` of the pipeline's create info.
    #[must_use]
    pub fn infos(&self) -> Vec<vk::PipelineShaderStageCreateInfo<'static>> {
        let info = |&(PipelineStage { entry_point, .. }, module)| {
            let stage = vk::ShaderStageFlags::from_raw(entry_point.stage as u32);
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(entry_point.name)
        };
        self.0.iter().map(info).collect()
    }

    /// # Safety
    /// It was made with `device`, and is not used again.
    pub unsafe fn destroy(&self, device: &Device) {
        for &(_, module) in &self.0 {
            unsafe { device.destroy_shader_module(module, None) };
        }
    }
}

impl Shader {
    /// Creates its module.
    ///
    /// # Errors
    /// As `vkCreateShaderModule`.
    ///
    /// # Safety
    /// `device` meets its requirements.
    pub unsafe fn ash_module(&self, device: &Device) -> VkResult<vk::ShaderModule> {
        unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(self.spirv), None) }
    }
}

/// What a [`Pipeline`] takes from vertex buffers.
#[derive(Clone, Debug, Default)]
pub struct AshVertexInput {
    /// One for each of its `vertex_buffers`.
    pub bindings: Vec<vk::VertexInputBindingDescription>,
    /// Those of all the buffers.
    pub attributes: Vec<vk::VertexInputAttributeDescription>,
}

impl AshVertexInput {
    /// Describes the pipeline's `Vertex` and `Instance`.
    #[must_use]
    pub fn new(pipeline: &Pipeline) -> Self {
        let mut input = Self::default();
        for (binding, buffer) in (0..).zip(pipeline.vertex_buffers) {
            let input_rate =
                if buffer.per_instance { vk::VertexInputRate::INSTANCE } else { vk::VertexInputRate::VERTEX };
            input.bindings.push(vk::VertexInputBindingDescription { binding, stride: buffer.stride, input_rate });
            input.attributes.extend(buffer.attributes.iter().map(|attribute| vk::VertexInputAttributeDescription {
                location: attribute.location,
                binding,
                format: vk::Format::from_raw(attribute.format),
                offset: attribute.offset,
            }));
        }
        input
    }

    /// The `vertex_input_state` of the pipeline's create info.
    pub fn state(&self) -> vk::PipelineVertexInputStateCreateInfo<'_> {
        vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&self.bindings)
            .vertex_attribute_descriptions(&self.attributes)
    }
}
