impl Binding {
    /// The same for wgpu. An unbounded array gets `unbounded` elements. A texture of floats is filterable if the code
    /// samples it.
    ///
    /// # Errors
    /// If wgpu has no such binding, or the stages use it in ways that no one entry allows.
    pub fn for_wgpu(&self, unbounded: u32) -> Result<wgpu::BindGroupLayoutEntry, WgpuUnsupported> {
        let unsupported = |reason: &str| {
            let Self { set, binding, descriptors, .. } = self;
            WgpuUnsupported(format!(
                "wgpu cannot bind `{}` at set {set} binding {binding}: {reason}",
                descriptors[0].name
            ))
        };
        let is_sampled = self.descriptors.iter().any(|descriptor| descriptor.sampled);
        let type_of = |descriptor| binding_type(descriptor, is_sampled).map_err(unsupported);
        let ty = type_of(&self.descriptors[0])?;
        for other in self.descriptors {
            if type_of(other)? != ty {
                return Err(unsupported("every stage must access it in the same way"));
            }
        }
        let stages = STAGES.iter().filter(|(stage, _)| self.stages & *stage as u32 != 0);
        let visibility = stages.fold(wgpu::ShaderStages::NONE, |all, (_, flag)| all | *flag);
        let count = if self.count == Some(1) { None } else { NonZeroU32::new(self.count.unwrap_or(unbounded)) };
        Ok(wgpu::BindGroupLayoutEntry { binding: self.binding, visibility, ty, count })
    }
}

const STAGES: [(Stage, wgpu::ShaderStages); 5] = [
    (Stage::Vertex, wgpu::ShaderStages::VERTEX),
    (Stage::Fragment, wgpu::ShaderStages::FRAGMENT),
    (Stage::Compute, wgpu::ShaderStages::COMPUTE),
    (Stage::Task, wgpu::ShaderStages::TASK),
    (Stage::Mesh, wgpu::ShaderStages::MESH),
];

fn binding_type(descriptor: &Descriptor, is_sampled: bool) -> Result<wgpu::BindingType, &'static str> {
    use wgpu::{BindingType as Type, BufferBindingType as Buffer, SamplerBindingType as Sampler};
    let buffer = |ty| Type::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    Ok(match (descriptor.kind, &descriptor.image) {
        (DescriptorKind::UniformBuffer, _) => buffer(Buffer::Uniform),
        (DescriptorKind::StorageBuffer, _) => buffer(Buffer::Storage { read_only: !descriptor.written }),
        (DescriptorKind::Sampler, _) if descriptor.compared => Type::Sampler(Sampler::Comparison),
        (DescriptorKind::Sampler, _) => Type::Sampler(Sampler::Filtering),
        (DescriptorKind::SampledImage, Some(view)) => Type::Texture {
            sample_type: match view.channel {
                _ if view.depth || descriptor.compared => wgpu::TextureSampleType::Depth,
                Scalar::Float(_) => wgpu::TextureSampleType::Float { filterable: is_sampled },
                Scalar::Signed(_) => wgpu::TextureSampleType::Sint,
                Scalar::Int(_) | Scalar::Bool => wgpu::TextureSampleType::Uint,
            },
            view_dimension: view_dimension(view)?,
            multisampled: view.multisampled,
        },
        (DescriptorKind::StorageImage, Some(view)) => Type::StorageTexture {
            access: match descriptor {
                Descriptor { written: false, .. } => wgpu::StorageTextureAccess::ReadOnly,
                Descriptor { read: false, .. } => wgpu::StorageTextureAccess::WriteOnly,
                _ => wgpu::StorageTextureAccess::ReadWrite,
            },
            format: look_up(STORAGE_FORMATS, &view.format).ok_or("a storage image needs a format that wgpu has")?,
            view_dimension: view_dimension(view)?,
        },
        (DescriptorKind::AccelerationStructure, _) => Type::AccelerationStructure { vertex_return: false },
        (DescriptorKind::CombinedImageSampler, _) => return Err("a texture and its sampler need a binding each"),
        _ => return Err("it has no such kind of resource"),
    })
}

fn view_dimension(view: &ImageView) -> Result<wgpu::TextureViewDimension, &'static str> {
    use wgpu::TextureViewDimension as View;
    match (view.dimension, view.arrayed) {
        ("1D", false) => Ok(View::D1),
        ("2D", false) => Ok(View::D2),
        ("2D", true) => Ok(View::D2Array),
        ("3D", false) => Ok(View::D3),
        ("Cube", false) => Ok(View::Cube),
        ("Cube", true) => Ok(View::CubeArray),
        _ => Err("it has no such view"),
    }
}

/// By SPIR-V's names.
#[rustfmt::skip]
const STORAGE_FORMATS: &[(&str, wgpu::TextureFormat)] = {
    use wgpu::TextureFormat as F;
    &[
        ("R8", F::R8Unorm), ("R8Snorm", F::R8Snorm), ("R8ui", F::R8Uint), ("R8i", F::R8Sint), ("R16", F::R16Unorm),
        ("R16Snorm", F::R16Snorm), ("R16ui", F::R16Uint), ("R16i", F::R16Sint), ("R16f", F::R16Float),
        ("R32ui", F::R32Uint), ("R32i", F::R32Sint), ("R32f", F::R32Float), ("R64ui", F::R64Uint), ("Rg8", F::Rg8Unorm),
        ("Rg8Snorm", F::Rg8Snorm), ("Rg8ui", F::Rg8Uint), ("Rg8i", F::Rg8Sint), ("Rg16", F::Rg16Unorm),
        ("Rg16Snorm", F::Rg16Snorm), ("Rg16ui", F::Rg16Uint), ("Rg16i", F::Rg16Sint), ("Rg16f", F::Rg16Float),
        ("Rg32ui", F::Rg32Uint), ("Rg32i", F::Rg32Sint), ("Rg32f", F::Rg32Float), ("Rgba8", F::Rgba8Unorm),
        ("Rgba8Snorm", F::Rgba8Snorm), ("Rgba8ui", F::Rgba8Uint), ("Rgba8i", F::Rgba8Sint), ("Rgba16", F::Rgba16Unorm),
        ("Rgba16Snorm", F::Rgba16Snorm), ("Rgba16ui", F::Rgba16Uint), ("Rgba16i", F::Rgba16Sint),
        ("Rgba16f", F::Rgba16Float), ("Rgba32ui", F::Rgba32Uint), ("Rgba32i", F::Rgba32Sint),
        ("Rgba32f", F::Rgba32Float), ("Rgb10A2", F::Rgb10a2Unorm), ("Rgb10a2ui", F::Rgb10a2Uint),
        ("R11fG11fB10f", F::Rg11b10Ufloat),
    ]
};
