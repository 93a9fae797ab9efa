//! A pipeline that draws without vertex buffers.

use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk;

use super::Gpu;
use crate::shaders::AshStages;

pub struct Pipeline {
    gpu: Arc<Gpu>,
    pub handle: vk::Pipeline,
}

impl Pipeline {
    pub fn new(gpu: Arc<Gpu>, layout: vk::PipelineLayout, stages: AshStages) -> VkResult<Self> {
        let infos = stages.infos();
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let attachments =
            [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let formats = [gpu.format.format];
        let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&infos)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout)
            .push_next(&mut rendering);
        let created = unsafe { gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        unsafe { stages.destroy(&gpu.device) };
        Ok(Self { handle: created.map_err(|(_, error)| error)?[0], gpu })
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        unsafe { self.gpu.device.destroy_pipeline(self.handle, None) }
    }
}
