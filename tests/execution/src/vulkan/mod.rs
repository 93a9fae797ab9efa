//! Just enough Vulkan to run one dispatch or draw, and read back what it wrote.
//!
//! The device and the resources live until the process ends. Images stay in the general layout.

#![allow(unsafe_code, reason = "every call into Vulkan is unsafe")]

mod pass;
mod resource;

use std::sync::{LazyLock, Mutex};

pub use ash::vk;
pub use pass::{Pass, Work};
pub use resource::{Image, Resource};

struct Gpu {
    device: ash::Device,
    /// Both need external synchronisation.
    queue: Mutex<(vk::Queue, vk::CommandPool)>,
    _library: ash::Entry,
}

static GPU: LazyLock<Gpu> = LazyLock::new(|| unsafe {
    let library = ash::Entry::load().expect("no Vulkan loader; scripts/test installs one");
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let instance = library.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None);
    let instance = instance.expect("no Vulkan driver; scripts/test installs lavapipe");
    let physical = instance.enumerate_physical_devices().unwrap()[0];

    let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
    let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
    let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
    let mut float_atomics = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::default();
    let mut reconvergence = vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR::default();
    let mut features = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut v11)
        .push_next(&mut v12)
        .push_next(&mut v13)
        .push_next(&mut float_atomics)
        .push_next(&mut reconvergence);
    instance.get_physical_device_features2(physical, &mut features);
    let extensions =
        [ash::ext::shader_atomic_float::NAME.as_ptr(), ash::khr::shader_maximal_reconvergence::NAME.as_ptr()];
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
    let device = instance.create_device(physical, &info.push_next(&mut features), None).unwrap();

    let pool = device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None).unwrap();
    Gpu { queue: Mutex::new((device.get_device_queue(0, 0), pool)), device, _library: library }
});

impl Gpu {
    /// Records commands, runs them after all earlier ones, and waits until the host can see their results.
    unsafe fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) {
        let guard = self.queue.lock().unwrap();
        let (device, (queue, pool)) = (&self.device, *guard);
        let everything = vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE);
        unsafe {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let buffers = device.allocate_command_buffers(&info).unwrap();
            device.begin_command_buffer(buffers[0], &vk::CommandBufferBeginInfo::default()).unwrap();
            record(buffers[0]);
            device.cmd_pipeline_barrier2(buffers[0], &vk::DependencyInfo::default().memory_barriers(&[everything]));
            device.end_command_buffer(buffers[0]).unwrap();
            device
                .queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&buffers)], vk::Fence::null())
                .unwrap();
            device.queue_wait_idle(queue).unwrap();
            device.free_command_buffers(pool, &buffers);
        }
    }

    /// Lavapipe has one type of memory, which the host can see.
    unsafe fn allocate(&self, requirements: vk::MemoryRequirements) -> vk::DeviceMemory {
        unsafe {
            self.device.allocate_memory(&vk::MemoryAllocateInfo::default().allocation_size(requirements.size), None)
        }
        .unwrap()
    }
}
