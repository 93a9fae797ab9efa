//! Runs `shaders/scale.ll` through vulkano, which derives the layout from the module itself.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::sync::Arc;

use shaders::scale;
use vulkano::VulkanLibrary;
use vulkano::buffer::{Buffer, BufferCreateInfo, BufferUsage};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{AutoCommandBufferBuilder, CommandBufferUsage, PrimaryCommandBufferAbstract};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::device::{Device, DeviceCreateInfo, Queue, QueueCreateInfo, QueueFlags};
use vulkano::instance::{Instance, InstanceCreateFlags, InstanceCreateInfo};
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
use vulkano::pipeline::{ComputePipeline, Pipeline, PipelineBindPoint, PipelineLayout, PipelineShaderStageCreateInfo};
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo};
use vulkano::sync::GpuFuture;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let queue = open_queue()?;
    let device = queue.device();
    let pipeline = create_pipeline(device)?;
    let layout = pipeline.layout().clone();

    let values = Buffer::from_iter(
        Arc::new(StandardMemoryAllocator::new_default(device.clone())),
        BufferCreateInfo { usage: BufferUsage::STORAGE_BUFFER, ..Default::default() },
        AllocationCreateInfo { memory_type_filter: MemoryTypeFilter::HOST_RANDOM_ACCESS, ..Default::default() },
        [1.0_f32, 2.0, 3.0, 4.0],
    )?;
    let writes = [WriteDescriptorSet::buffer(scale::descriptors::VALUES.binding, values.clone())];
    let allocator = Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default()));
    let set = DescriptorSet::new(allocator, layout.set_layouts()[0].clone(), writes, [])?;

    let allocator = Arc::new(StandardCommandBufferAllocator::new(device.clone(), Default::default()));
    let mut commands =
        AutoCommandBufferBuilder::primary(allocator, queue.queue_family_index(), CommandBufferUsage::OneTimeSubmit)?;
    commands.bind_pipeline_compute(pipeline)?;
    commands.bind_descriptor_sets(PipelineBindPoint::Compute, layout.clone(), 0, set)?;
    commands.push_constants(layout, 0, scale::PushConstants { field0: 2.5, field1: 4 })?;
    // SAFETY: the shader stays within the count that it is given.
    unsafe { commands.dispatch([1, 1, 1])? };
    commands.build()?.execute(queue.clone())?.then_signal_fence_and_flush()?.wait(None)?;
    println!("{:?}", &*values.read()?);
    Ok(())
}

fn create_pipeline(device: &Arc<Device>) -> Result<Arc<ComputePipeline>> {
    // SAFETY: the build has validated the module.
    let module = unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(scale::SPIRV))? };
    let entry_point = module.entry_point(scale::entry_points::MAIN.name.to_str()?).ok_or("no entry point")?;
    let stage = PipelineShaderStageCreateInfo::new(entry_point);
    let info = PipelineDescriptorSetLayoutCreateInfo::from_stages([&stage]);
    let layout = PipelineLayout::new(device.clone(), info.into_pipeline_layout_create_info(device.clone())?)?;
    Ok(ComputePipeline::new(device.clone(), None, ComputePipelineCreateInfo::stage_layout(stage, layout))?)
}

fn open_queue() -> Result<Arc<Queue>> {
    let info = InstanceCreateInfo { flags: InstanceCreateFlags::ENUMERATE_PORTABILITY, ..Default::default() };
    let instance = Instance::new(VulkanLibrary::new()?, info)?;
    let physical = instance.enumerate_physical_devices()?.next().ok_or("there is no Vulkan device")?;
    let mut families = physical.queue_family_properties().iter();
    let family = families.position(|it| it.queue_flags.contains(QueueFlags::COMPUTE)).ok_or("it cannot compute")?;
    let info = DeviceCreateInfo {
        queue_create_infos: vec![QueueCreateInfo { queue_family_index: family as u32, ..Default::default() }],
        enabled_extensions: scale::REQUIREMENTS.device_extensions.iter().flat_map(|name| name.to_str()).collect(),
        ..Default::default()
    };
    let (_, mut queues) = Device::new(physical, info)?;
    Ok(queues.next().ok_or("the device has no queue")?)
}
