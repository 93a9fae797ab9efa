//! A descriptor set with one constant buffer that never changes.

use std::sync::Arc;

use ash::vk;

use crate::renderer::{Gpu, Result};
use crate::shaders::{AshLayout, Descriptor};

pub struct Uniform {
    gpu: Arc<Gpu>,
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    pool: vk::DescriptorPool,
    pub set: vk::DescriptorSet,
}

impl Uniform {
    pub fn new(gpu: Arc<Gpu>, layout: &AshLayout, descriptor: Descriptor, contents: &[u8]) -> Result<Self> {
        let device = &gpu.device;
        let ty = descriptor.kind.for_ash();
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let info =
                vk::BufferCreateInfo::default().size(contents.len() as u64).usage(vk::BufferUsageFlags::UNIFORM_BUFFER);
            let buffer = device.create_buffer(&info, None)?;
            let needs = device.get_buffer_memory_requirements(buffer);
            let types = (0..).zip(gpu.instance.get_physical_device_memory_properties(gpu.physical).memory_types);
            let mut allowed = types.filter(|(index, _)| needs.memory_type_bits >> index & 1 == 1);
            let (index, _) =
                allowed.find(|(_, it)| it.property_flags.contains(visible)).ok_or("no host-visible memory")?;
            let memory = device.allocate_memory(
                &vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index),
                None,
            )?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            device
                .map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?
                .cast::<u8>()
                .copy_from(contents.as_ptr(), contents.len());

            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&layout.pool_sizes),
                None,
            )?;
            let set = device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layout.set_layouts),
            )?[0];

            let write =
                vk::WriteDescriptorSet::default().dst_set(set).dst_binding(descriptor.binding).descriptor_type(ty);
            let range = vk::DescriptorBufferInfo::default().buffer(buffer).range(vk::WHOLE_SIZE);
            device.update_descriptor_sets(&[write.buffer_info(&[range])], &[]);
            Ok(Self { gpu, buffer, memory, pool, set })
        }
    }
}

impl Drop for Uniform {
    fn drop(&mut self) {
        unsafe {
            self.gpu.device.destroy_descriptor_pool(self.pool, None);
            self.gpu.device.destroy_buffer(self.buffer, None);
            self.gpu.device.free_memory(self.memory, None);
        }
    }
}
