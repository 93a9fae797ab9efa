//! The pipeline layout and the descriptor sets of a pass.

use ash::vk::{self, DescriptorType as Kind, ShaderStageFlags as Stage};

use super::Pass;
use super::session::Session;
use super::upload::{Objects, Uploads};

const SETS: u32 = 4;
const PUSH_CONSTANT_BYTES: u32 = 256;

impl Pass<'_> {
    pub(super) unsafe fn descriptors(
        &self,
        session: &Session,
        uploads: &Uploads,
    ) -> (vk::PipelineLayout, Vec<vk::DescriptorSet>) {
        let device = session.device;
        let mut bindings = vec![Vec::new(); SETS as usize];
        let mut sizes = Vec::new();
        for (&(set, binding), array) in &self.bindings {
            let size = vk::DescriptorPoolSize { ty: array[0].kind, descriptor_count: array.len() as u32 };
            let stages = if size.ty == Kind::INPUT_ATTACHMENT { Stage::FRAGMENT } else { Stage::ALL };
            let binding = vk::DescriptorSetLayoutBinding::default().binding(binding).stage_flags(stages);
            bindings[set as usize].push(binding.descriptor_type(size.ty).descriptor_count(size.descriptor_count));
            sizes.push(size);
        }
        unsafe {
            let set_layout = |bindings: &Vec<_>| {
                let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
                session
                    .own(device.create_descriptor_set_layout(&info, None), ash::Device::destroy_descriptor_set_layout)
            };
            let set_layouts: Vec<_> = bindings.iter().map(set_layout).collect();
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS).pool_sizes(&sizes);
            let pool = session.own(device.create_descriptor_pool(&info, None), ash::Device::destroy_descriptor_pool);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
            let sets = session.check(device.allocate_descriptor_sets(&info));
            for (&(set, binding), array) in &self.bindings {
                for (element, &resource) in (0..).zip(array) {
                    let place = vk::WriteDescriptorSet::default().dst_set(sets[set as usize]).dst_binding(binding);
                    write(device, place.dst_array_element(element).descriptor_type(resource.kind), &uploads[resource]);
                }
            }
            let ranges = [vk::PushConstantRange::default().stage_flags(Stage::ALL).size(PUSH_CONSTANT_BYTES)];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(&ranges);
            (session.own(device.create_pipeline_layout(&info, None), ash::Device::destroy_pipeline_layout), sets)
        }
    }
}

unsafe fn write(device: &ash::Device, place: vk::WriteDescriptorSet, objects: &Objects) {
    // The descriptor's type says which of these counts.
    let buffers = [vk::DescriptorBufferInfo::default().buffer(objects.buffer()).range(vk::WHOLE_SIZE)];
    let image = vk::DescriptorImageInfo::default().image_view(objects.view).sampler(objects.sampler);
    let images = [image.image_layout(vk::ImageLayout::GENERAL)];
    let views = [objects.texel_view];
    let scenes = [objects.scene];
    let mut scenes = vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&scenes);
    let mut write = place.buffer_info(&buffers).image_info(&images).texel_buffer_view(&views);
    if write.descriptor_type == Kind::ACCELERATION_STRUCTURE_KHR {
        write = write.push_next(&mut scenes);
    }
    unsafe { device.update_descriptor_sets(&[write], &[]) };
}
