//! Runs a compute shader once. Its layouts, bindings and workgroup size all come from the generated interface.
//!
//! The `unsafe` blocks are Vulkan calls, and copies to and from mapped memory.

use std::slice;

use ash::{khr, vk};

use crate::shaders::{AshLayout, AshNeeds, Descriptor, Shader};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs at least `invocations` of `shader` along x. Each buffer is copied to the device before, and back after.
pub fn dispatch(shader: &Shader, buffers: &mut [(Descriptor, &mut [u8])], push: &[u8], invocations: u32) -> Result<()> {
    let mut gpu = Gpu::new(shader)?;
    let layouts = unsafe { AshLayout::new(&gpu.device, &shader.layout, 1)? };
    let layout = layouts.pipeline_layout;
    let pipeline = gpu.pipeline(shader, layout)?;
    let sets = gpu.descriptor_sets(&layouts)?;
    gpu.destructors.push(Box::new(move |device| unsafe { layouts.destroy(device) }));
    let mut mappings = Vec::new();
    for (descriptor, bytes) in buffers.iter() {
        mappings.push(gpu.bind_buffer(sets[descriptor.set as usize], descriptor, bytes)?);
    }
    let [width, ..] = shader.entry_points[0].workgroup_size.ok_or("this is not a compute shader")?;
    gpu.submit(|device, commands| unsafe {
        device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
        device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::COMPUTE, layout, 0, &sets, &[]);
        if !push.is_empty() {
            device.cmd_push_constants(commands, layout, vk::ShaderStageFlags::COMPUTE, 0, push);
        }
        device.cmd_dispatch(commands, invocations.div_ceil(width), 1, 1);
    })?;
    for ((_, bytes), mapped) in buffers.iter_mut().zip(mappings) {
        bytes.copy_from_slice(unsafe { slice::from_raw_parts(mapped, bytes.len()) });
    }
    Ok(())
}

type Destructor = Box<dyn FnOnce(&ash::Device)>;

struct Gpu {
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    device: ash::Device,
    family: u32,
    /// One for each object, in the order of their creation.
    destructors: Vec<Destructor>,
    _library: ash::Entry,
}

impl Gpu {
    fn new(shader: &Shader) -> Result<Self> {
        let needs = AshNeeds::new(&[shader.requirements]);
        unsafe {
            let library = ash::Entry::load().map_err(|error| format!("cannot load Vulkan: {error}"))?;
            let application = vk::ApplicationInfo::default().api_version(needs.api_version());
            let mut info = vk::InstanceCreateInfo::default().application_info(&application);
            // The loader hides MoltenVK, the driver on macOS, from apps that do not ask for it.
            let portability = [khr::portability_enumeration::NAME.as_ptr()];
            let offered = library.enumerate_instance_extension_properties(None)?;
            if offered.iter().any(|it| it.extension_name_as_c_str().ok() == Some(khr::portability_enumeration::NAME)) {
                info = info
                    .flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR)
                    .enabled_extension_names(&portability);
            }
            let instance = library.create_instance(&info, None)?;
            let (physical, family) = choose_device(&instance, &needs)?;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let device = needs.create_device(&instance, physical, &queues)?;
            Ok(Self { instance, physical, device, family, destructors: Vec::new(), _library: library })
        }
    }

    /// Keeps `object` until the device goes.
    fn own<T: Copy + 'static>(
        &mut self,
        object: T,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>),
    ) -> T {
        self.destructors.push(Box::new(move |device| unsafe { destroy(device, object, None) }));
        object
    }

    fn pipeline(&mut self, shader: &Shader, layout: vk::PipelineLayout) -> Result<vk::Pipeline> {
        unsafe {
            let module = self.own(shader.ash_module(&self.device)?, ash::Device::destroy_shader_module);
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(module)
                .name(shader.entry_points[0].name);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let created = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            Ok(self.own(created.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
        }
    }

    fn descriptor_sets(&mut self, layout: &AshLayout) -> Result<Vec<vk::DescriptorSet>> {
        let count = layout.set_layouts.len() as u32;
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(count).pool_sizes(&layout.pool_sizes);
        unsafe {
            let pool = self.own(self.device.create_descriptor_pool(&info, None)?, ash::Device::destroy_descriptor_pool);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layout.set_layouts);
            Ok(self.device.allocate_descriptor_sets(&info)?)
        }
    }

    /// Returns the buffer's memory, which stays mapped.
    fn bind_buffer(&mut self, set: vk::DescriptorSet, descriptor: &Descriptor, bytes: &[u8]) -> Result<*mut u8> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::UNIFORM_BUFFER;
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
            let buffer = self.own(self.device.create_buffer(&info, None)?, ash::Device::destroy_buffer);
            let needs = self.device.get_buffer_memory_requirements(buffer);
            let types = self.instance.get_physical_device_memory_properties(self.physical).memory_types;
            let suits = |&index: &u32| {
                needs.memory_type_bits >> index & 1 == 1 && types[index as usize].property_flags.contains(visible)
            };
            let index = (0..32).find(suits).ok_or("the device has no memory that the host can see")?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            let memory = self.own(self.device.allocate_memory(&info, None)?, ash::Device::free_memory);
            self.device.bind_buffer_memory(buffer, memory, 0)?;

            let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(descriptor.binding)
                .descriptor_type(descriptor.kind.for_ash())
                .buffer_info(&whole);
            self.device.update_descriptor_sets(&[write], &[]);
            let mapped = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast::<u8>();
            mapped.copy_from(bytes.as_ptr(), bytes.len());
            Ok(mapped)
        }
    }

    /// Runs what `record` records, and waits until the host can read the results.
    fn submit(&mut self, record: impl FnOnce(&ash::Device, vk::CommandBuffer)) -> Result<()> {
        let written = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let from = vk::PipelineStageFlags::COMPUTE_SHADER;
        let to = vk::PipelineStageFlags::HOST;
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
            let pool = self.own(self.device.create_command_pool(&info, None)?, ash::Device::destroy_command_pool);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = self.device.allocate_command_buffers(&info)?;
            self.device.begin_command_buffer(commands[0], &Default::default())?;
            record(&self.device, commands[0]);
            self.device.cmd_pipeline_barrier(commands[0], from, to, Default::default(), &[written], &[], &[]);
            self.device.end_command_buffer(commands[0])?;
            let queue = self.device.get_device_queue(self.family, 0);
            self.device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            Ok(self.device.queue_wait_idle(queue)?)
        }
    }
}

/// The first device that will do, and its queue family for compute.
fn choose_device(instance: &ash::Instance, needs: &AshNeeds) -> Result<(vk::PhysicalDevice, u32)> {
    let mut refusal = "no Vulkan device will do".to_owned();
    for physical in unsafe { instance.enumerate_physical_devices()? } {
        let lacking = unsafe { needs.lacking(instance, physical)? };
        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        match families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE)) {
            Some(family) if lacking.is_empty() => return Ok((physical, family as u32)),
            Some(_) => refusal += &format!("; one lacks {}", lacking.join(", ")),
            None => refusal += "; one cannot compute",
        }
    }
    Err(refusal.into())
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.destructors.drain(..).rev().for_each(|destroy| destroy(&self.device));
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
