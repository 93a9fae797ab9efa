//! Creates all that the helpers can, and prints what the pipeline `copy` saw of one vertex.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use ash::vk;
use shaders::pipelines::{copy, scene};
use shaders::{AshLayout, AshNeeds, AshStages, AshVertexInput, DescriptorKind as Kind, Requirements};

const OWN: Requirements =
    Requirements { vulkan_version: Some((1, 3)), device_features: &["dynamicRendering"], ..Requirements::NONE };

fn main() -> Result<(), Box<dyn std::error::Error>> {
    check_merged_layout();
    let needs = AshNeeds::new(&[OWN, scene::REQUIREMENTS, copy::REQUIREMENTS]);
    unsafe {
        let library = ash::Entry::load()?;
        let application = vk::ApplicationInfo::default().api_version(needs.api_version());
        let instance =
            library.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let physical = instance.enumerate_physical_devices()?[0];
        assert_eq!(needs.lacking(&instance, physical)?, [""; 0]);
        check_what_is_lacking(&instance, physical);

        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let device = needs.create_device(&instance, physical, &queues)?;
        create_pipeline(&device, &scene::PIPELINE, false)?;
        println!("saw {:?}", draw(&device)?);

        // Before Vulkan 1.2, a feature has a struct of its own.
        let old = Requirements {
            device_features: &["shaderFloat16", "multiview", "shaderInt64"],
            device_extensions: &[ash::khr::shader_float16_int8::NAME],
            ..Requirements::NONE
        };
        AshNeeds::new(&[old]).create_device(&instance, physical, &queues)?.destroy_device(None);
    }
    Ok(())
}

fn check_merged_layout() {
    let describe = |set: &[shaders::Binding]| set.iter().map(|it| (it.binding, it.kind, it.stages)).collect::<Vec<_>>();
    let sets: Vec<_> = scene::LAYOUT.sets().map(describe).collect();
    assert_eq!(sets[0], [(29, Kind::Mutable, 0x11)]);
    assert_eq!(sets[1], [(0, Kind::StorageBuffer, 0x11), (1, Kind::CombinedImageSampler, 0x11), (2, Kind::Sampler, 1)]);
    assert_eq!(scene::LAYOUT.push_constant_range.map(|range| (range.stages, range.size)), Some((0x11, 16)));
    assert_eq!(copy::LAYOUT.sets().map(<[_]>::len).collect::<Vec<_>>(), [0, 0, 1]);
    assert_eq!(shaders::PIPELINES.iter().map(|it| it.name).collect::<Vec<_>>(), ["scene", "copy"]);
}

unsafe fn check_what_is_lacking(instance: &ash::Instance, physical: vk::PhysicalDevice) {
    let lacking = |requirements| unsafe { AshNeeds::new(&[requirements]).lacking(instance, physical).unwrap() };
    assert_eq!(lacking(Requirements { vulkan_version: Some((1, 9)), ..OWN }), ["Vulkan 1.9"]);
    let greedy = Requirements {
        device_extensions: &[c"VK_KHR_maintenance4", c"VK_NV_cuda_kernel_launch"],
        device_features: &["shaderInt64", "protectedMemory", "textureCompressionASTC_LDR", "timeTravel"],
        device_properties: &[
            "shaderSignedZeroInfNanPreserveFloat32",
            "subgroupSupportedOperations:SHUFFLE_RELATIVE",
            "subgroupSupportedStages:MESH",
            "subgroupSupportedStages:VERTEX",
        ],
        ..OWN
    };
    assert_eq!(
        lacking(greedy),
        [
            "the extension VK_NV_cuda_kernel_launch",
            "the feature protectedMemory",
            "the feature textureCompressionASTC_LDR",
            "the feature timeTravel, which these helpers cannot enable",
            "the property subgroupSupportedStages:VERTEX",
        ]
    );
}

unsafe fn create_pipeline(
    device: &ash::Device,
    declared: &shaders::Pipeline,
    discards: bool,
) -> Result<(AshLayout, vk::Pipeline), vk::Result> {
    unsafe {
        let layout = AshLayout::new(device, &declared.layout, 4)?;
        let stages = AshStages::new(device, declared)?;
        let infos = stages.infos();
        let input = AshVertexInput::new(declared);
        let input = input.state();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::LINE_LIST);
        let raster =
            vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0).rasterizer_discard_enable(discards);
        let viewports = [vk::Viewport::default().width(1.0).height(1.0)];
        let scissors = [vk::Rect2D::default()];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&infos)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .rasterization_state(&raster)
            .viewport_state(&viewport)
            .multisample_state(&samples)
            .layout(layout.pipeline_layout);
        let created = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        stages.destroy(device);
        Ok((layout, created.map_err(|(_, error)| error)?[0]))
    }
}

/// On lavapipe all memory is visible and coherent.
unsafe fn create_buffer(device: &ash::Device, bytes: &[u8]) -> Result<(vk::Buffer, *mut u8), vk::Result> {
    let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::STORAGE_BUFFER;
    unsafe {
        let buffer =
            device.create_buffer(&vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage), None)?;
        let size = device.get_buffer_memory_requirements(buffer).size;
        let memory = device.allocate_memory(&vk::MemoryAllocateInfo::default().allocation_size(size), None)?;
        device.bind_buffer_memory(buffer, memory, 0)?;
        let mapped = device.map_memory(memory, 0, size, Default::default())?.cast::<u8>();
        mapped.copy_from(bytes.as_ptr(), bytes.len());
        Ok((buffer, mapped))
    }
}

unsafe fn draw(device: &ash::Device) -> Result<[f32; 5], vk::Result> {
    let vertex = copy::Vertex { position: [1.0, 2.0, 3.0], id: 4, uv: [5.0, 6.0], weight: 7.0, ..Default::default() };
    let instance = copy::Instance { model: [[0.0; 4], [0.0, 0.0, 0.0, 8.0]] };
    // Only the last two vertices and the last instance are drawn, which shows the strides and the rates.
    let vertices = [copy::Vertex::ZERO, vertex, vertex];
    let instances = [copy::Instance::ZERO, copy::Instance::ZERO, copy::Instance::ZERO, instance];
    let graphics = vk::PipelineBindPoint::GRAPHICS;
    unsafe {
        let (layout, pipeline) = create_pipeline(device, &copy::PIPELINE, true)?;
        let (vertices, _) = create_buffer(device, bytemuck::bytes_of(&vertices))?;
        let (instances, _) = create_buffer(device, bytemuck::bytes_of(&instances))?;
        let (buffer, seen) = create_buffer(device, &[0; 20])?;

        let info = vk::DescriptorPoolCreateInfo::default().max_sets(3).pool_sizes(&layout.pool_sizes);
        let pool = device.create_descriptor_pool(&info, None)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layout.set_layouts);
        let sets = device.allocate_descriptor_sets(&info)?;
        let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        let kind = shaders::copy::descriptors::SEEN.kind.for_ash();
        let write = vk::WriteDescriptorSet::default().dst_set(sets[2]).descriptor_type(kind).buffer_info(&whole);
        device.update_descriptor_sets(&[write], &[]);

        let pool = device.create_command_pool(&Default::default(), None)?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let commands = device.allocate_command_buffers(&info)?;
        let area = vk::Extent2D { width: 1, height: 1 };
        device.begin_command_buffer(commands[0], &Default::default())?;
        device.cmd_begin_rendering(commands[0], &vk::RenderingInfo::default().render_area(area.into()).layer_count(1));
        device.cmd_bind_pipeline(commands[0], graphics, pipeline);
        device.cmd_bind_descriptor_sets(commands[0], graphics, layout.pipeline_layout, 0, &sets, &[]);
        device.cmd_bind_vertex_buffers(commands[0], 0, &[vertices, instances], &[0, 0]);
        device.cmd_draw(commands[0], 2, 1, 1, 3);
        device.cmd_end_rendering(commands[0]);
        device.end_command_buffer(commands[0])?;
        let submit = vk::SubmitInfo::default().command_buffers(&commands);
        device.queue_submit(device.get_device_queue(0, 0), &[submit], vk::Fence::null())?;
        device.device_wait_idle()?;
        Ok(seen.cast::<[f32; 5]>().read())
    }
}
