//! Buffers, images, samplers and scenes, as a test describes them.

use std::cell::RefCell;

use ash::vk::{self, DescriptorType as Kind};
use bytemuck::Pod;

/// Something that a descriptor, a vertex binding, a render target or an address refers to.
pub struct Resource {
    pub(super) kind: Kind,
    pub(super) initial: Vec<u8>,
    /// What the last pass left. For a multisampled image these are the driver's own bytes.
    pub(super) latest: RefCell<Vec<u8>>,
    pub(super) texel_format: Option<vk::Format>,
    pub(super) image: Option<Image>,
    pub(super) sparse: bool,
    pub(super) sampler: Option<Sampler>,
    pub(super) scene: Vec<Instance>,
}

#[derive(Clone, Copy)]
pub(super) struct Sampler {
    pub filter: vk::Filter,
    pub compare: bool,
}

/// Stands for the device address of `pass.addressed[index]`, plus any offset that is added to it. A pass swaps in the
/// true address wherever this lies in its buffers and push constants, and swaps it back afterwards.
pub const fn address(index: usize) -> u64 {
    0xadd4_e500_0000_0000 + ((index as u64) << 32)
}

/// What rays can hit.
#[derive(Clone)]
pub enum Geometry {
    /// The three corners of each.
    Triangles(Vec<[[f32; 3]; 3]>),
    /// The least and the greatest corner of each.
    Boxes(Vec<[[f32; 3]; 2]>),
}

/// One object of a scene.
#[derive(Clone)]
#[allow(missing_docs, reason = "Vulkan's own terms")]
pub struct Instance {
    pub geometry: Geometry,
    pub translation: [f32; 3],
    pub custom_index: u32,
    pub mask: u8,
    pub hit_group: u32,
    pub opaque: bool,
}

impl Instance {
    /// Opaque, in place, seen by every ray, and with the first hit group.
    pub fn new(geometry: Geometry) -> Self {
        Self { geometry, translation: [0.0; 3], custom_index: 0, mask: 0xff, hit_group: 0, opaque: true }
    }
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

    pub(super) fn aspect(&self) -> vk::ImageAspectFlags {
        if self.format == vk::Format::D32_SFLOAT { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }

    pub(super) fn regions(&self, bytes: usize) -> Vec<vk::BufferImageCopy> {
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

impl Resource {
    fn new<T: Pod>(kind: Kind, data: &[T]) -> Self {
        let initial = bytemuck::cast_slice(data).to_vec();
        Self {
            kind,
            latest: RefCell::new(initial.clone()),
            initial,
            texel_format: None,
            image: None,
            sparse: false,
            sampler: None,
            scene: Vec::new(),
        }
    }

    /// A storage buffer, a vertex buffer, or memory behind an [`address`].
    pub fn storage<T: Pod>(data: &[T]) -> Self {
        Self::new(Kind::STORAGE_BUFFER, data)
    }

    /// A uniform buffer.
    pub fn uniform<T: Pod>(data: &[T]) -> Self {
        Self::new(Kind::UNIFORM_BUFFER, data)
    }

    /// A uniform or storage texel buffer.
    pub fn texels<T: Pod>(kind: Kind, format: vk::Format, data: &[T]) -> Self {
        Self { texel_format: Some(format), ..Self::new(kind, data) }
    }

    /// A sampler that clamps to the edge, and takes the nearest level. With `compare`, it passes a lesser reference.
    pub fn sampler(filter: vk::Filter, compare: bool) -> Self {
        Self { sampler: Some(Sampler { filter, compare }), ..Self::new::<u8>(Kind::SAMPLER, &[]) }
    }

    /// A sampled image, or a render target. A multisampled one takes no data, and keeps what a pass leaves in it.
    pub fn sampled<T: Pod>(shape: Image, data: &[T]) -> Self {
        Self { image: Some(shape), ..Self::new(Kind::SAMPLED_IMAGE, data) }
    }

    /// A sparse sampled image, which is resident if it has data. Lavapipe crashes on a sparse read of any other image.
    pub fn sparse<T: Pod>(shape: Image, data: &[T]) -> Self {
        Self { sparse: true, ..Self::sampled(shape, data) }
    }

    /// A storage image.
    pub fn storage_image<T: Pod>(shape: Image, data: &[T]) -> Self {
        Self { image: Some(shape), ..Self::new(Kind::STORAGE_IMAGE, data) }
    }

    /// A subpass input. They take their attachment indices in the order of their bindings.
    pub fn subpass_input<T: Pod>(shape: Image, data: &[T]) -> Self {
        Self { image: Some(shape), ..Self::new(Kind::INPUT_ATTACHMENT, data) }
    }

    /// An acceleration structure.
    pub fn scene(instances: &[Instance]) -> Self {
        Self { scene: instances.to_vec(), ..Self::new::<u8>(Kind::ACCELERATION_STRUCTURE_KHR, &[]) }
    }

    /// This image and a sampler, in one descriptor.
    pub fn combined(self, sampler: &Self) -> Self {
        Self { kind: Kind::COMBINED_IMAGE_SAMPLER, sampler: sampler.sampler, ..self }
    }

    /// What the last pass left in it.
    pub fn read<T: Pod>(&self) -> Vec<T> {
        if self.initial.is_empty() { Vec::new() } else { bytemuck::pod_collect_to_vec(&self.latest.borrow()) }
    }

    /// The features that making it takes, whatever the shaders do.
    pub(super) fn features(&self) -> &'static [&'static str] {
        match self.image {
            Some(_) if self.sparse => &["sparseBinding", "sparseResidencyImage2D"],
            None if self.kind == Kind::ACCELERATION_STRUCTURE_KHR => &["accelerationStructure", "bufferDeviceAddress"],
            _ => &[],
        }
    }
}
