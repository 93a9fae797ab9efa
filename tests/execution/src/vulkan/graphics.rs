//! The render pass and the pipeline of a draw.

use ash::vk;

use super::pass::Prepared;
use super::session::Session;
use super::upload::Uploads;
use super::{Image, Pass, Resource};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

impl Pass<'_> {
    pub(super) unsafe fn prepare_drawing<'s>(
        &'s self,
        session: &'s Session,
        uploads: &'s Uploads,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
        draw: impl Fn(vk::CommandBuffer) + 's,
    ) -> Prepared<'s> {
        let device = session.device;
        let views: Vec<_> = self.attachments().into_iter().map(|image| uploads[image].view).collect();
        let area = self.area();
        unsafe {
            let render_pass = self.render_pass(session);
            let info = vk::FramebufferCreateInfo::default().render_pass(render_pass).attachments(&views);
            let info = info.width(area.extent.width).height(area.extent.height).layers(self.frame().layers);
            let framebuffer = session.own(device.create_framebuffer(&info, None), ash::Device::destroy_framebuffer);
            let begin =
                vk::RenderPassBeginInfo::default().render_pass(render_pass).framebuffer(framebuffer).render_area(area);
            let start = move |commands| {
                for (binding, &(resource, ..)) in (0..).zip(&self.attributes) {
                    device.cmd_bind_vertex_buffers(commands, binding, &[uploads[resource].buffer()], &[0]);
                }
                device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
                draw(commands);
                device.cmd_end_render_pass(commands);
            };
            Prepared {
                bind_point: vk::PipelineBindPoint::GRAPHICS,
                pipeline: self.graphics_pipeline(session, stages, layout, render_pass),
                start: Box::new(start),
            }
        }
    }

    /// The targets, the depth buffer, and then the subpass inputs.
    fn attachments(&self) -> Vec<&Resource> {
        let inputs =
            self.bindings.values().flatten().filter(|bound| bound.kind == vk::DescriptorType::INPUT_ATTACHMENT);
        self.targets.iter().chain(&self.depth).chain(inputs).copied().collect()
    }

    fn frame(&self) -> Image {
        self.attachments().first().and_then(|first| first.image).unwrap_or(Image::flat(vk::Format::UNDEFINED, 2, 2))
    }

    fn area(&self) -> vk::Rect2D {
        let [width, height, _] = self.frame().extent;
        vk::Extent2D { width, height }.into()
    }

    unsafe fn render_pass(&self, session: &Session) -> vk::RenderPass {
        // By default an attachment is loaded and stored.
        let describe = |resource: &Resource| {
            let shape = resource.image.unwrap();
            let attachment = vk::AttachmentDescription::default().initial_layout(GENERAL).final_layout(GENERAL);
            attachment.format(shape.format).samples(vk::SampleCountFlags::from_raw(shape.samples))
        };
        let attachments: Vec<_> = self.attachments().into_iter().map(describe).collect();
        let references: Vec<_> = (0..attachments.len() as u32)
            .map(|attachment| vk::AttachmentReference { attachment, layout: GENERAL })
            .collect();
        let (targets, rest) = references.split_at(self.targets.len());
        let (depth, inputs) = rest.split_at(self.depth.iter().len());
        let mut subpass = vk::SubpassDescription::default().color_attachments(targets).input_attachments(inputs);
        if let [depth] = depth {
            subpass = subpass.depth_stencil_attachment(depth);
        }
        let info =
            vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(std::slice::from_ref(&subpass));
        unsafe { session.own(session.device.create_render_pass(&info, None), ash::Device::destroy_render_pass) }
    }

    unsafe fn graphics_pipeline(
        &self,
        session: &Session,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
        render_pass: vk::RenderPass,
    ) -> vk::Pipeline {
        let mut buffers = Vec::new();
        let mut attributes = Vec::new();
        for (binding, &(_, format, stride)) in (0..).zip(&self.attributes) {
            buffers.push(vk::VertexInputBindingDescription::default().binding(binding).stride(stride));
            attributes.push(vk::VertexInputAttributeDescription { location: binding, binding, format, offset: 0 });
        }
        let input = vk::PipelineVertexInputStateCreateInfo::default().vertex_binding_descriptions(&buffers);
        let input = input.vertex_attribute_descriptions(&attributes);
        let tessellates = stages.iter().any(|stage| stage.stage == vk::ShaderStageFlags::TESSELLATION_CONTROL);
        let topology = if tessellates { vk::PrimitiveTopology::PATCH_LIST } else { self.topology };
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(self.patch_vertices);
        let scissors = [self.area()];
        let vk::Extent2D { width, height } = self.area().extent;
        let viewports = [vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::SampleCountFlags::from_raw(self.frame().samples);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_compare_op(vk::CompareOp::LESS);
        let depth = depth.depth_test_enable(self.depth.is_some()).depth_write_enable(self.depth.is_some());
        let write = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        let writes = vec![write; self.targets.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(layout)
            .render_pass(render_pass);
        unsafe {
            session.own_pipeline(session.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None))
        }
    }
}
