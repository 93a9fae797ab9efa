//! One dispatch or draw.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::time::{Duration, Instant};

use ash::vk;
use spirv_backend::Compiled;

use super::{GPU, Resource};

const SETS: u32 = 4;
const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL;

/// What a pass starts.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "Vulkan's own terms")]
pub enum Work {
    Dispatch([u32; 3]),
    Draw { vertices: u32, instances: u32 },
}

/// Everything about a pass but its shaders.
pub struct Pass<'r> {
    work: Work,
    /// By set and binding. The layout comes from these, and reflection is checked against them.
    pub bindings: BTreeMap<(u32, u32), Vec<&'r Resource>>,
    /// The name of each stage's entry point.
    pub entry_points: [&'static CStr; 2],
    /// From offset 0.
    pub push_constants: Vec<u32>,
    /// Ids, with their values.
    pub spec_constants: Vec<(u32, u32)>,
    /// For each location, a buffer with its format and stride.
    pub attributes: Vec<(&'r Resource, vk::Format, u32)>,
    /// For each location, an image. Without any, 2 by 2 pixels are drawn.
    pub targets: Vec<&'r Resource>,
}

impl Pass<'_> {
    /// A pass with no resources, whose entry points are named `main`.
    pub fn new(work: Work) -> Self {
        Self {
            work,
            bindings: BTreeMap::new(),
            entry_points: [c"main"; 2],
            push_constants: Vec::new(),
            spec_constants: Vec::new(),
            attributes: Vec::new(),
            targets: Vec::new(),
        }
    }

    /// Runs a compute shader, or a vertex and a fragment shader, on the resources' initial data. Returns all the words
    /// that they hold afterwards.
    pub fn run(&self, stages: &[Compiled]) -> Vec<u32> {
        for descriptor in stages.iter().flat_map(|stage| &stage.reflection.descriptors) {
            let bound = self.bindings.get(&(descriptor.set, descriptor.binding));
            assert_eq!(bound.map(|array| array[0].kind.as_raw()), Some(descriptor.kind as i32), "{descriptor:?}");
        }
        let attributes = self.attributes.iter().map(|(buffer, ..)| buffer);
        let resources = || self.bindings.values().flatten().chain(&self.targets).chain(attributes.clone());
        resources().for_each(|resource| resource.reset());
        self.time(stages, 1);
        resources().flat_map(|resource| resource.read::<u32>()).collect()
    }

    /// Runs the pass so many times with one pipeline, and returns the shortest time.
    pub fn time(&self, stages: &[Compiled], runs: usize) -> Duration {
        let device = &GPU.device;
        unsafe {
            let (set_layouts, pool, sets) = self.descriptor_sets();
            let ranges = [vk::PushConstantRange::default().stage_flags(STAGES).size(128)];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(&ranges);
            let layout = device.create_pipeline_layout(&info, None).unwrap();
            let (bind_point, pipeline) = self.pipeline(stages, layout);
            let record = |commands| {
                device.cmd_bind_pipeline(commands, bind_point, pipeline);
                device.cmd_bind_descriptor_sets(commands, bind_point, layout, 0, &sets, &[]);
                if !self.push_constants.is_empty() {
                    device.cmd_push_constants(commands, layout, STAGES, 0, bytemuck::cast_slice(&self.push_constants));
                }
                match self.work {
                    Work::Dispatch([x, y, z]) => device.cmd_dispatch(commands, x, y, z),
                    Work::Draw { vertices, instances } => self.draw(commands, vertices, instances),
                }
            };
            let timed = |_| {
                let start = Instant::now();
                GPU.submit(record);
                start.elapsed()
            };
            let shortest = (0..runs).map(timed).min().unwrap_or_default();
            device.destroy_pipeline(pipeline, None);
            device.destroy_pipeline_layout(layout, None);
            device.destroy_descriptor_pool(pool, None);
            set_layouts.into_iter().for_each(|layout| device.destroy_descriptor_set_layout(layout, None));
            shortest
        }
    }

    unsafe fn descriptor_sets(&self) -> (Vec<vk::DescriptorSetLayout>, vk::DescriptorPool, Vec<vk::DescriptorSet>) {
        let device = &GPU.device;
        let (mut bindings, mut sizes) = (vec![Vec::new(); SETS as usize], Vec::new());
        for (&(set, binding), array) in &self.bindings {
            let (ty, descriptor_count) = (array[0].kind, array.len() as u32);
            let binding = vk::DescriptorSetLayoutBinding::default().binding(binding).stage_flags(STAGES);
            bindings[set as usize].push(binding.descriptor_type(ty).descriptor_count(descriptor_count));
            sizes.push(vk::DescriptorPoolSize { ty, descriptor_count });
        }
        unsafe {
            let layout = |bindings| {
                device.create_descriptor_set_layout(
                    &vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings),
                    None,
                )
            };
            let layouts: Vec<_> = bindings.iter().map(|bindings| layout(bindings).unwrap()).collect();
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None).unwrap();
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let sets = device.allocate_descriptor_sets(&info).unwrap();
            for (&(set, binding), array) in &self.bindings {
                for (element, resource) in (0..).zip(array) {
                    // The descriptor's type says which of the three counts.
                    let buffers = [vk::DescriptorBufferInfo::default().buffer(resource.buffer()).range(vk::WHOLE_SIZE)];
                    let (images, views) = ([resource.descriptor], [resource.texel_view]);
                    let write = vk::WriteDescriptorSet::default().dst_set(sets[set as usize]).dst_binding(binding);
                    let write = write.dst_array_element(element).descriptor_type(resource.kind);
                    device.update_descriptor_sets(
                        &[write.buffer_info(&buffers).image_info(&images).texel_buffer_view(&views)],
                        &[],
                    );
                }
            }
            (layouts, pool, sets)
        }
    }

    unsafe fn pipeline(
        &self,
        stages: &[Compiled],
        layout: vk::PipelineLayout,
    ) -> (vk::PipelineBindPoint, vk::Pipeline) {
        let device = &GPU.device;
        let (ids, values): (Vec<u32>, Vec<u32>) = self.spec_constants.iter().copied().unzip();
        let entry = |(constant_id, offset)| vk::SpecializationMapEntry { constant_id, offset, size: 4 };
        let entries: Vec<_> = ids.into_iter().zip((0..).step_by(4)).map(entry).collect();
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&values));
        unsafe {
            let module = |stage: &Compiled| {
                device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&stage.words), None)
            };
            let modules: Vec<_> = stages.iter().map(|stage| module(stage).unwrap()).collect();
            let stage = |index: usize, stage| {
                let info = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(modules[index]);
                info.name(self.entry_points[index]).specialization_info(&constants)
            };
            let pipeline = if let Work::Dispatch(_) = self.work {
                let info = vk::ComputePipelineCreateInfo::default()
                    .stage(stage(0, vk::ShaderStageFlags::COMPUTE))
                    .layout(layout);
                (
                    vk::PipelineBindPoint::COMPUTE,
                    device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None).unwrap()[0],
                )
            } else {
                let stages = [stage(0, vk::ShaderStageFlags::VERTEX), stage(1, vk::ShaderStageFlags::FRAGMENT)];
                (vk::PipelineBindPoint::GRAPHICS, self.graphics_pipeline(&stages, layout))
            };
            modules.into_iter().for_each(|module| device.destroy_shader_module(module, None));
            pipeline
        }
    }

    /// The area and the samples of the targets.
    fn frame(&self) -> (vk::Rect2D, vk::SampleCountFlags) {
        let shape = self.targets.first().and_then(|target| target.image);
        let ([width, height, _], samples) = shape.map_or(([2; 3], 1), |(_, shape)| (shape.extent, shape.samples));
        (vk::Extent2D { width, height }.into(), vk::SampleCountFlags::from_raw(samples))
    }

    unsafe fn graphics_pipeline(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
    ) -> vk::Pipeline {
        let (mut buffers, mut attributes) = (Vec::new(), Vec::new());
        for (binding, &(_, format, stride)) in (0..).zip(&self.attributes) {
            buffers.push(vk::VertexInputBindingDescription::default().binding(binding).stride(stride));
            attributes.push(vk::VertexInputAttributeDescription { location: binding, binding, format, offset: 0 });
        }
        let input = vk::PipelineVertexInputStateCreateInfo::default().vertex_binding_descriptions(&buffers);
        let input = input.vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let (area, samples) = self.frame();
        let viewport =
            vk::Viewport::default().width(area.extent.width as f32).height(area.extent.height as f32).max_depth(1.0);
        let (viewports, scissors) = ([viewport], [area]);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
        let write = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        let writes = vec![write; self.targets.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let formats: Vec<_> = self.targets.iter().map(|target| target.image.unwrap().1.format).collect();
        let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut rendering);
        unsafe { GPU.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) }.unwrap()[0]
    }

    unsafe fn draw(&self, commands: vk::CommandBuffer, vertices: u32, instances: u32) {
        let device = &GPU.device;
        // By default an attachment is loaded and stored.
        let attachment = vk::RenderingAttachmentInfo::default().image_layout(vk::ImageLayout::GENERAL);
        let attachments: Vec<_> =
            self.targets.iter().map(|target| attachment.image_view(target.descriptor.image_view)).collect();
        let info =
            vk::RenderingInfo::default().render_area(self.frame().0).layer_count(1).color_attachments(&attachments);
        unsafe {
            for (binding, (resource, ..)) in (0..).zip(&self.attributes) {
                device.cmd_bind_vertex_buffers(commands, binding, &[resource.buffer()], &[0]);
            }
            device.cmd_begin_rendering(commands, &info);
            device.cmd_draw(commands, vertices, instances, 0, 0);
            device.cmd_end_rendering(commands);
        }
    }
}
