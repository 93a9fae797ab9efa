//! Buffers, images and samplers.

use ash::vk::{self, DescriptorType as Kind};
use bytemuck::Pod;

use super::GPU;

/// Something that a descriptor, a vertex binding or a render target refers to.
pub struct Resource {
    pub(super) kind: Kind,
    /// The contents of a buffer, or a copy of an image's. Multisampled images and samplers have none.
    host: Option<HostBuffer>,
    pub(super) texel_view: vk::BufferView,
    pub(super) image: Option<(vk::Image, Image)>,
    pub(super) descriptor: vk::DescriptorImageInfo,
}

/// The shape of an image. Its data runs through x, y, z, layers and then levels.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "Vulkan's own terms")]
pub struct Image {
    pub view: vk::ImageViewType,
    pub format: vk::Format,
    pub extent: [u32; 3],
    pub layers: u32,
    pub levels: u32,
    pub samples: u32,
}

impl Image {
    /// One layer and one level of single floats.
    pub fn new(view: vk::ImageViewType, extent: [u32; 3]) -> Self {
        Self { view, format: vk::Format::R32_SFLOAT, extent, layers: 1, levels: 1, samples: 1 }
    }

    /// A plain 2D image.
    pub fn flat(format: vk::Format, width: u32, height: u32) -> Self {
        Self { format, ..Self::new(vk::ImageViewType::TYPE_2D, [width, height, 1]) }
    }

    /// The number of texels in the levels below the given one.
    pub fn texels(&self, levels: u32) -> u32 {
        (0..levels).map(|level| self.extent_at(level).iter().product::<u32>() * self.layers).sum()
    }

    fn extent_at(&self, level: u32) -> [u32; 3] {
        self.extent.map(|size| (size >> level).max(1))
    }

    fn aspect(&self) -> vk::ImageAspectFlags {
        if self.format == vk::Format::D32_SFLOAT { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }

    fn regions(&self, bytes: usize) -> Vec<vk::BufferImageCopy> {
        let texel_size = bytes as u64 / u64::from(self.texels(self.levels));
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.aspect()).layer_count(self.layers);
        let region = |level| {
            let [width, height, depth] = self.extent_at(level);
            vk::BufferImageCopy::default()
                .buffer_offset(u64::from(self.texels(level)) * texel_size)
                .image_subresource(layers.mip_level(level))
                .image_extent(vk::Extent3D { width, height, depth })
        };
        (0..self.levels).map(region).collect()
    }
}

struct HostBuffer {
    buffer: vk::Buffer,
    mapped: *mut u8,
    initial: Vec<u8>,
}

impl HostBuffer {
    fn new(initial: &[u8]) -> Self {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::VERTEX_BUFFER;
        let usage = usage
            | Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::STORAGE_TEXEL_BUFFER;
        let device = &GPU.device;
        unsafe {
            let buffer = device
                .create_buffer(&vk::BufferCreateInfo::default().size(initial.len() as u64).usage(usage), None)
                .unwrap();
            let memory = GPU.allocate(device.get_buffer_memory_requirements(buffer));
            device.bind_buffer_memory(buffer, memory, 0).unwrap();
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty()).unwrap().cast();
            Self { buffer, mapped, initial: initial.to_vec() }
        }
    }
}

impl Resource {
    fn new<T: Pod>(kind: Kind, data: &[T]) -> Self {
        let host = (!data.is_empty()).then(|| HostBuffer::new(bytemuck::cast_slice(data)));
        Self {
            kind,
            host,
            texel_view: vk::BufferView::null(),
            image: None,
            descriptor: vk::DescriptorImageInfo::default(),
        }
    }

    /// A storage buffer, or a vertex buffer.
    pub fn storage<T: Pod>(data: &[T]) -> Self {
        Self::new(Kind::STORAGE_BUFFER, data)
    }

    /// A uniform buffer.
    pub fn uniform<T: Pod>(data: &[T]) -> Self {
        Self::new(Kind::UNIFORM_BUFFER, data)
    }

    /// A uniform or storage texel buffer.
    pub fn texels<T: Pod>(kind: Kind, format: vk::Format, data: &[T]) -> Self {
        let resource = Self::new(kind, data);
        let info = vk::BufferViewCreateInfo::default().buffer(resource.buffer()).format(format).range(vk::WHOLE_SIZE);
        Self { texel_view: unsafe { GPU.device.create_buffer_view(&info, None) }.unwrap(), ..resource }
    }

    /// A sampler that clamps to the edge, and takes the nearest level. With `compare`, it passes a lesser reference.
    pub fn sampler(filter: vk::Filter, compare: bool) -> Self {
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let info = vk::SamplerCreateInfo::default().min_filter(filter).mag_filter(filter).max_lod(vk::LOD_CLAMP_NONE);
        let info = info.address_mode_u(clamp).address_mode_v(clamp).address_mode_w(clamp);
        let sampler =
            unsafe { GPU.device.create_sampler(&info.compare_enable(compare).compare_op(vk::CompareOp::LESS), None) };
        Self {
            descriptor: vk::DescriptorImageInfo::default().sampler(sampler.unwrap()),
            ..Self::new::<u8>(Kind::SAMPLER, &[])
        }
    }

    /// A sampled image, or a render target. A multisampled one takes no data, and keeps what a pass leaves in it.
    pub fn sampled<T: Pod>(shape: Image, data: &[T]) -> Self {
        let colour = shape.aspect() == vk::ImageAspectFlags::COLOR;
        let target = if colour { vk::ImageUsageFlags::COLOR_ATTACHMENT } else { vk::ImageUsageFlags::empty() };
        Self::new(Kind::SAMPLED_IMAGE, data).with_image(shape, vk::ImageUsageFlags::SAMPLED | target)
    }

    /// A storage image.
    pub fn storage_image<T: Pod>(shape: Image, data: &[T]) -> Self {
        Self::new(Kind::STORAGE_IMAGE, data).with_image(shape, vk::ImageUsageFlags::STORAGE)
    }

    fn with_image(self, shape: Image, usage: vk::ImageUsageFlags) -> Self {
        use vk::ImageViewType as View;
        let (image_type, flags) = match shape.view {
            View::TYPE_1D | View::TYPE_1D_ARRAY => (vk::ImageType::TYPE_1D, vk::ImageCreateFlags::empty()),
            View::TYPE_3D => (vk::ImageType::TYPE_3D, vk::ImageCreateFlags::empty()),
            View::CUBE | View::CUBE_ARRAY => (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::CUBE_COMPATIBLE),
            _ => (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::empty()),
        };
        let [width, height, depth] = shape.extent;
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(image_type)
            .format(shape.format)
            .extent(vk::Extent3D { width, height, depth })
            .mip_levels(shape.levels)
            .array_layers(shape.layers)
            .samples(vk::SampleCountFlags::from_raw(shape.samples))
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let range = vk::ImageSubresourceRange::default().aspect_mask(shape.aspect());
        let range = range.level_count(shape.levels).layer_count(shape.layers);
        let (device, general) = (&GPU.device, vk::ImageLayout::GENERAL);
        unsafe {
            let image = device.create_image(&info, None).unwrap();
            device.bind_image_memory(image, GPU.allocate(device.get_image_memory_requirements(image)), 0).unwrap();
            let barriers =
                [vk::ImageMemoryBarrier2::default().image(image).new_layout(general).subresource_range(range)];
            GPU.submit(|commands| {
                device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&barriers))
            });
            let info = vk::ImageViewCreateInfo::default().image(image).view_type(shape.view).format(shape.format);
            let view = device.create_image_view(&info.subresource_range(range), None).unwrap();
            let descriptor = vk::DescriptorImageInfo::default().image_view(view).image_layout(general);
            Self { image: Some((image, shape)), descriptor, ..self }
        }
    }

    pub(super) fn buffer(&self) -> vk::Buffer {
        self.host.as_ref().map_or(vk::Buffer::null(), |host| host.buffer)
    }

    /// Restores the data that it was made with.
    pub(super) fn reset(&self) {
        let Some(host) = &self.host else { return };
        unsafe {
            host.mapped.copy_from(host.initial.as_ptr(), host.initial.len());
            if let Some((image, shape)) = self.image {
                let (regions, general) = (shape.regions(host.initial.len()), vk::ImageLayout::GENERAL);
                GPU.submit(|commands| {
                    GPU.device.cmd_copy_buffer_to_image(commands, host.buffer, image, general, &regions)
                });
            }
        }
    }

    /// What the last pass left in it.
    pub fn read<T: Pod>(&self) -> Vec<T> {
        let Some(host) = &self.host else { return Vec::new() };
        unsafe {
            if let Some((image, shape)) = self.image {
                let (regions, general) = (shape.regions(host.initial.len()), vk::ImageLayout::GENERAL);
                GPU.submit(|commands| {
                    GPU.device.cmd_copy_image_to_buffer(commands, image, general, host.buffer, &regions)
                });
            }
            bytemuck::pod_collect_to_vec(std::slice::from_raw_parts(host.mapped, host.initial.len()))
        }
    }
}
