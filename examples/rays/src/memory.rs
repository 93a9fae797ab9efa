//! One buffer that holds the whole scene. The `unsafe` blocks here and in `structures` are Vulkan calls.

use std::sync::Arc;

use ash::khr::acceleration_structure;
use ash::vk::{self, BufferUsageFlags as Usage};
use spirv_shader::DevicePtr;

use crate::renderer::{Gpu, Result};

const CAPACITY: u64 = 4 << 20;
/// The most that Vulkan asks for anything that is put here.
const ALIGNMENT: u64 = 256;

pub struct Memory {
    pub gpu: Arc<Gpu>,
    pub buffer: vk::Buffer,
    pub address: vk::DeviceAddress,
    pub extension: acceleration_structure::Device,
    /// Those that lie in the buffer.
    pub structures: Vec<vk::AccelerationStructureKHR>,
    allocation: vk::DeviceMemory,
    mapped: *mut u8,
    used: u64,
}

impl Memory {
    pub fn new(gpu: Arc<Gpu>) -> Result<Self> {
        let device = &gpu.device;
        let usage = Usage::SHADER_DEVICE_ADDRESS
            | Usage::STORAGE_BUFFER
            | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
            | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let buffer = device.create_buffer(&vk::BufferCreateInfo::default().size(CAPACITY).usage(usage), None)?;
            let needs = device.get_buffer_memory_requirements(buffer);
            let types = (0..).zip(gpu.instance.get_physical_device_memory_properties(gpu.physical).memory_types);
            let (index, _) = types
                .filter(|(index, it)| needs.memory_type_bits >> index & 1 == 1 && it.property_flags.contains(visible))
                .max_by_key(|(_, it)| it.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL))
                .ok_or("no host-visible memory")?;
            let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            let allocation = device.allocate_memory(&info.push_next(&mut flags), None)?;
            device.bind_buffer_memory(buffer, allocation, 0)?;
            let mapped = device.map_memory(allocation, 0, vk::WHOLE_SIZE, Default::default())?.cast();
            let address = device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer));
            let extension = acceleration_structure::Device::new(&gpu.instance, device);
            Ok(Self { gpu, buffer, address, extension, structures: Vec::new(), allocation, mapped, used: 0 })
        }
    }

    /// The offset of so many free bytes.
    pub fn reserve(&mut self, size: u64) -> Result<u64> {
        let offset = self.used.next_multiple_of(ALIGNMENT);
        self.used = offset + size;
        if self.used > CAPACITY { Err("the scene does not fit its buffer".into()) } else { Ok(offset) }
    }

    /// The shader sees the values just as they are here, enums included.
    pub fn upload<T: Copy>(&mut self, values: &[T]) -> Result<DevicePtr<T>> {
        let offset = self.reserve(size_of_val(values) as u64)?;
        unsafe { self.mapped.add(offset as usize).copy_from(values.as_ptr().cast(), size_of_val(values)) };
        Ok(DevicePtr::new(self.address + offset))
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        unsafe {
            self.structures.iter().for_each(|&it| self.extension.destroy_acceleration_structure(it, None));
            self.gpu.device.destroy_buffer(self.buffer, None);
            self.gpu.device.free_memory(self.allocation, None);
        }
    }
}
