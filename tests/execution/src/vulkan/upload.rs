//! Puts a pass's resources on its device, and fetches what they hold afterwards.

use std::ops::Index;

use ash::vk::{self, BufferUsageFlags, DescriptorType as Kind, ImageUsageFlags};

use super::resource::{Image, Resource, Sampler, address};
use super::session::{Buffer, Session};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// The objects that stand for one resource. Those that it does not need are null.
#[derive(Default)]
pub struct Objects {
    /// The contents of a buffer, or a copy of an image's.
    buffer: Option<Buffer>,
    image: vk::Image,
    /// The memory of a multisampled image, which no command can copy to a buffer.
    samples: Option<*mut [u8]>,
    pub view: vk::ImageView,
    pub texel_view: vk::BufferView,
    pub sampler: vk::Sampler,
    pub scene: vk::AccelerationStructureKHR,
}

impl Objects {
    pub fn buffer(&self) -> vk::Buffer {
        self.buffer.map_or(vk::Buffer::null(), |buffer| buffer.handle)
    }
}

pub struct Uploads<'r> {
    resources: Vec<(&'r Resource, Objects)>,
    /// The memory that each [`address`] stands for.
    addressed: Vec<Buffer>,
}

impl Index<&Resource> for Uploads<'_> {
    type Output = Objects;

    fn index(&self, resource: &Resource) -> &Objects {
        self.find(resource).unwrap()
    }
}

impl<'r> Uploads<'r> {
    pub unsafe fn new(session: &Session, resources: &[&'r Resource], addressed: &[&Resource]) -> Self {
        let mut uploads = Self { resources: Vec::new(), addressed: Vec::new() };
        for &resource in resources {
            if uploads.find(resource).is_none() {
                uploads.resources.push((resource, unsafe { session.upload(resource) }));
            }
        }
        uploads.addressed = addressed.iter().map(|&resource| uploads[resource].buffer.unwrap()).collect();
        for buffer in uploads.resources.iter().filter_map(|(_, objects)| objects.buffer) {
            uploads.resolve_addresses(unsafe { &mut *buffer.bytes });
        }
        uploads
    }

    fn find(&self, resource: &Resource) -> Option<&Objects> {
        self.resources.iter().find(|(known, _)| std::ptr::eq(*known, resource)).map(|(_, objects)| objects)
    }

    pub fn resolve_addresses(&self, bytes: &mut [u8]) {
        for (index, buffer) in self.addressed.iter().enumerate() {
            relocate(bytes, address(index), buffer.address, buffer.bytes.len());
        }
    }

    pub unsafe fn download(&self, session: &Session) {
        for (resource, objects) in &self.resources {
            if let Some(shape) = resource.image
                && let Some(buffer) = objects.buffer
            {
                let regions = shape.regions(buffer.bytes.len());
                unsafe {
                    session.submit(|commands| {
                        session.device.cmd_copy_image_to_buffer(
                            commands,
                            objects.image,
                            GENERAL,
                            buffer.handle,
                            &regions,
                        )
                    });
                }
            }
            let Some(bytes) = objects.samples.or(objects.buffer.map(|buffer| buffer.bytes)) else { continue };
            let mut bytes = unsafe { &*bytes }.to_vec();
            for (index, buffer) in self.addressed.iter().enumerate() {
                relocate(&mut bytes, buffer.address, address(index), buffer.bytes.len());
            }
            resource.latest.replace(bytes);
        }
    }
}

/// Moves every pointer into a range, or just past it, to the same place in another.
fn relocate(bytes: &mut [u8], from: u64, to: u64, size: usize) {
    for start in (0..bytes.len().saturating_sub(7)).step_by(4) {
        let pointer = &mut bytes[start..start + 8];
        let offset = bytemuck::pod_read_unaligned::<u64>(pointer).wrapping_sub(from);
        if offset <= size as u64 {
            pointer.copy_from_slice(&(to + offset).to_le_bytes());
        }
    }
}

impl Session {
    unsafe fn upload(&self, resource: &Resource) -> Objects {
        let usage = BufferUsageFlags::TRANSFER_SRC
            | BufferUsageFlags::TRANSFER_DST
            | BufferUsageFlags::VERTEX_BUFFER
            | BufferUsageFlags::UNIFORM_BUFFER
            | BufferUsageFlags::STORAGE_BUFFER
            | BufferUsageFlags::UNIFORM_TEXEL_BUFFER
            | BufferUsageFlags::STORAGE_TEXEL_BUFFER;
        let mut objects = Objects::default();
        unsafe {
            if !resource.initial.is_empty() {
                objects.buffer = Some(self.buffer(&resource.initial, usage));
            }
            if let Some(format) = resource.texel_format {
                let info =
                    vk::BufferViewCreateInfo::default().buffer(objects.buffer()).format(format).range(vk::WHOLE_SIZE);
                objects.texel_view =
                    self.own(self.device.create_buffer_view(&info, None), ash::Device::destroy_buffer_view);
            }
            if let Some(shape) = resource.image {
                objects.image = self.image(resource, shape);
                self.fill_image(resource, shape, &mut objects);
            }
            if let Some(sampler) = resource.sampler {
                objects.sampler = self.sampler(sampler);
            }
            if resource.kind == Kind::ACCELERATION_STRUCTURE_KHR {
                objects.scene = self.scene(&resource.scene);
            }
        }
        objects
    }

    unsafe fn sampler(&self, Sampler { filter, compare }: Sampler) -> vk::Sampler {
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let info = vk::SamplerCreateInfo::default().min_filter(filter).mag_filter(filter).max_lod(vk::LOD_CLAMP_NONE);
        let info = info.address_mode_u(clamp).address_mode_v(clamp).address_mode_w(clamp);
        let info = info.compare_enable(compare).compare_op(vk::CompareOp::LESS);
        unsafe { self.own(self.device.create_sampler(&info, None), ash::Device::destroy_sampler) }
    }

    unsafe fn image(&self, resource: &Resource, shape: Image) -> vk::Image {
        use vk::{ImageCreateFlags as Flags, ImageViewType as View};
        let (image_type, mut flags) = match shape.view {
            View::TYPE_1D | View::TYPE_1D_ARRAY => (vk::ImageType::TYPE_1D, Flags::empty()),
            View::TYPE_3D => (vk::ImageType::TYPE_3D, Flags::empty()),
            View::CUBE | View::CUBE_ARRAY => (vk::ImageType::TYPE_2D, Flags::CUBE_COMPATIBLE),
            _ => (vk::ImageType::TYPE_2D, Flags::empty()),
        };
        if resource.sparse {
            flags |= Flags::SPARSE_BINDING | Flags::SPARSE_RESIDENCY;
        }
        let target = match shape.aspect() {
            vk::ImageAspectFlags::COLOR => ImageUsageFlags::COLOR_ATTACHMENT,
            _ => ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
        };
        let usage = match resource.kind {
            Kind::STORAGE_IMAGE => ImageUsageFlags::STORAGE,
            Kind::INPUT_ATTACHMENT => ImageUsageFlags::INPUT_ATTACHMENT | target,
            _ => ImageUsageFlags::SAMPLED | target,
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
            .usage(usage | ImageUsageFlags::TRANSFER_SRC | ImageUsageFlags::TRANSFER_DST);
        unsafe { self.own(self.device.create_image(&info, None), ash::Device::destroy_image) }
    }

    /// Gives an image its memory, its layout, its contents and a view.
    unsafe fn fill_image(&self, resource: &Resource, shape: Image, objects: &mut Objects) {
        let device = self.device;
        let image = objects.image;
        let range = vk::ImageSubresourceRange::default().aspect_mask(shape.aspect());
        let range = range.level_count(shape.levels).layer_count(shape.layers);
        let barrier = vk::ImageMemoryBarrier::default().image(image).new_layout(GENERAL).subresource_range(range);
        let barriers = [barrier.dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)];
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        unsafe {
            let size = device.get_image_memory_requirements(image).size;
            let (memory, mapped) = self.allocate(size);
            if !resource.sparse {
                self.check(device.bind_image_memory(image, memory, 0));
            } else if objects.buffer.is_some() {
                let whole = [vk::SparseMemoryBind::default().memory(memory).size(size)];
                let binds = [vk::SparseImageOpaqueMemoryBindInfo::default().image(image).binds(&whole)];
                let info = vk::BindSparseInfo::default().image_opaque_binds(&binds);
                self.check(device.queue_bind_sparse(device.get_device_queue(0, 0), &[info], vk::Fence::null()));
                self.check(device.device_wait_idle());
            }
            if shape.samples > 1 {
                let latest = resource.latest.borrow();
                mapped.copy_from(latest.as_ptr(), latest.len().min(size as usize));
                objects.samples = Some(std::ptr::slice_from_raw_parts_mut(mapped, size as usize));
            }
            self.submit(|commands| {
                device.cmd_pipeline_barrier(commands, all, all, Default::default(), &[], &[], &barriers);
                if let Some(buffer) = objects.buffer {
                    let regions = shape.regions(buffer.bytes.len());
                    device.cmd_copy_buffer_to_image(commands, buffer.handle, image, GENERAL, &regions);
                }
            });
            let info = vk::ImageViewCreateInfo::default().image(image).view_type(shape.view).format(shape.format);
            let view = device.create_image_view(&info.subresource_range(range), None);
            objects.view = self.own(view, ash::Device::destroy_image_view);
        }
    }
}
