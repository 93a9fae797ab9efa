use ::core::fmt;
use ::core::num::NonZeroU32;

use ::wgpu;

use super::{Binding, Descriptor, DescriptorKind, ImageView, Layout, Pipeline, Requirements, Scalar, Shader, Stage};

/// Something in an interface that wgpu has no way to state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WgpuUnsupported(String);

impl fmt::Display for WgpuUnsupported {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl ::core::error::Error for WgpuUnsupported {}

impl Requirements {
    /// The `required_features` of a device.
    #[must_use]
    pub fn for_wgpu(&self) -> wgpu::Features {
        let features = self.wgpu_features.iter().filter_map(|name| wgpu::Features::from_name(name));
        features.fold(wgpu::Features::empty(), |all, feature| all | feature)
    }

    /// The names of the features that are not among those `offered`, such as `adapter.features()`.
    #[must_use]
    pub fn wgpu_lacking(&self, offered: wgpu::Features) -> Vec<&'static str> {
        let is_offered = |name| wgpu::Features::from_name(name).is_some_and(|feature| offered.contains(feature));
        self.wgpu_features.iter().copied().filter(|name| !is_offered(name)).collect()
    }
}

impl Shader {
    /// Creates its module.
    #[must_use]
    pub fn wgpu_module(&self, device: &wgpu::Device) -> wgpu::ShaderModule {
        create_module(device, self.name, self.spirv)
    }
}

fn create_module(device: &wgpu::Device, name: &str, words: &[u32]) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::SpirV(words.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source })
}

/// The bind group layouts and the pipeline layout of a [`Layout`].
#[derive(Clone, Debug)]
pub struct WgpuLayout {
    /// One for each set, from set 0 on.
    pub bind_group_layouts: Vec<wgpu::BindGroupLayout>,
    /// It has those that are not empty, and the push constants as immediates.
    pub pipeline_layout: wgpu::PipelineLayout,
}

impl WgpuLayout {
    /// Each unbounded array gets `unbounded` elements.
    ///
    /// # Errors
    /// As [`Binding::for_wgpu`].
    pub fn new(device: &wgpu::Device, layout: &Layout, unbounded: u32) -> Result<Self, WgpuUnsupported> {
        Self::with_entries(device, layout, |binding| binding.for_wgpu(unbounded))
    }

    /// The same with entries of your own, such as for a dynamic offset or a texture that cannot be filtered.
    ///
    /// # Errors
    /// Those of `entry`.
    pub fn with_entries<E>(
        device: &wgpu::Device,
        layout: &Layout,
        mut entry: impl FnMut(&Binding) -> Result<wgpu::BindGroupLayoutEntry, E>,
    ) -> Result<Self, E> {
        let mut bind_group_layouts = Vec::new();
        for set in layout.sets() {
            let entries = &set.iter().map(&mut entry).collect::<Result<Vec<_>, _>>()?;
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries };
            bind_group_layouts.push(device.create_bind_group_layout(&descriptor));
        }
        let used = layout.sets().zip(&bind_group_layouts).map(|(set, group)| (!set.is_empty()).then_some(group));
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &used.collect::<Vec<_>>(),
            immediate_size: layout.push_constant_range.map_or(0, |range| range.offset + range.size),
        });
        Ok(Self { bind_group_layouts, pipeline_layout })
    }
}

/// The modules and the vertex attributes of a [`Pipeline`].
#[derive(Clone, Debug)]
pub struct WgpuStages {
    pipeline: Pipeline,
    modules: Vec<wgpu::ShaderModule>,
    attributes: Vec<Vec<wgpu::VertexAttribute>>,
}

impl WgpuStages {
    /// Creates the embedded modules.
    ///
    /// # Errors
    /// If wgpu has no format for a vertex attribute.
    pub fn new(device: &wgpu::Device, pipeline: &Pipeline) -> Result<Self, WgpuUnsupported> {
        Self::with_words(device, pipeline, |_| None)
    }

    /// The same with any newer words that `newest` has for a shader's name, as `Reloader::words` does.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_words<'a>(
        device: &wgpu::Device,
        pipeline: &Pipeline,
        newest: impl Fn(&str) -> Option<&'a [u32]>,
    ) -> Result<Self, WgpuUnsupported> {
        let attributes = pipeline.vertex_buffers.iter().map(|it| it.attributes.iter().map(attribute).collect());
        let module = |shader: &Shader| create_module(device, shader.name, newest(shader.name).unwrap_or(shader.spirv));
        Ok(Self {
            pipeline: *pipeline,
            attributes: attributes.collect::<Result<_, _>>()?,
            modules: pipeline.stages.iter().map(|stage| module(stage.shader)).collect(),
        })
    }

    /// The module and the entry point of a stage, if the pipeline has it.
    #[must_use]
    pub fn stage(&self, wanted: Stage) -> Option<(&wgpu::ShaderModule, &'static str)> {
        let index = self.pipeline.stages.iter().position(|stage| stage.entry_point.stage == wanted)?;
        Some((&self.modules[index], self.pipeline.stages[index].entry_point.name.to_str().ok()?))
    }

    /// The layouts of the pipeline's `Vertex` and `Instance`.
    #[must_use]
    pub fn vertex_buffers(&self) -> Vec<Option<wgpu::VertexBufferLayout<'_>>> {
        let buffers = self.pipeline.vertex_buffers.iter().zip(&self.attributes);
        let layouts = buffers.map(|(buffer, attributes)| wgpu::VertexBufferLayout {
            array_stride: buffer.stride.into(),
            step_mode: if buffer.per_instance { wgpu::VertexStepMode::Instance } else { wgpu::VertexStepMode::Vertex },
            attributes,
        });
        layouts.map(Some).collect()
    }

    /// The `vertex` of a render pipeline's descriptor, if there is such a stage.
    #[must_use]
    pub fn vertex<'a>(&'a self, buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>]) -> Option<wgpu::VertexState<'a>> {
        let (module, name) = self.stage(Stage::Vertex)?;
        let compilation_options = wgpu::PipelineCompilationOptions::default();
        Some(wgpu::VertexState { module, entry_point: Some(name), compilation_options, buffers })
    }

    /// Its `fragment`.
    #[must_use]
    pub fn fragment<'a>(&'a self, targets: &'a [Option<wgpu::ColorTargetState>]) -> Option<wgpu::FragmentState<'a>> {
        let (module, name) = self.stage(Stage::Fragment)?;
        let compilation_options = wgpu::PipelineCompilationOptions::default();
        Some(wgpu::FragmentState { module, entry_point: Some(name), compilation_options, targets })
    }
}

/// The formats of one to four lanes of each type.
#[rustfmt::skip]
const VERTEX_FORMATS: [(Scalar, [Option<wgpu::VertexFormat>; 4]); 7] = {
    use wgpu::VertexFormat as F;
    [
        (Scalar::Int(16), [Some(F::Uint16), Some(F::Uint16x2), None, Some(F::Uint16x4)]),
        (Scalar::Signed(16), [Some(F::Sint16), Some(F::Sint16x2), None, Some(F::Sint16x4)]),
        (Scalar::Float(16), [Some(F::Float16), Some(F::Float16x2), None, Some(F::Float16x4)]),
        (Scalar::Int(32), [Some(F::Uint32), Some(F::Uint32x2), Some(F::Uint32x3), Some(F::Uint32x4)]),
        (Scalar::Signed(32), [Some(F::Sint32), Some(F::Sint32x2), Some(F::Sint32x3), Some(F::Sint32x4)]),
        (Scalar::Float(32), [Some(F::Float32), Some(F::Float32x2), Some(F::Float32x3), Some(F::Float32x4)]),
        (Scalar::Float(64), [Some(F::Float64), Some(F::Float64x2), Some(F::Float64x3), Some(F::Float64x4)]),
    ]
};

fn attribute(attribute: &super::VertexAttribute) -> Result<wgpu::VertexAttribute, WgpuUnsupported> {
    let &super::VertexAttribute { name, location, offset, components: (scalar, lanes), .. } = attribute;
    let format = look_up(&VERTEX_FORMATS, &scalar).and_then(|formats| formats[lanes as usize - 1]);
    let unsupported = || WgpuUnsupported(format!("wgpu has no format for the vertex input `{name}`"));
    Ok(wgpu::VertexAttribute {
        format: format.ok_or_else(unsupported)?,
        offset: offset.into(),
        shader_location: location,
    })
}

fn look_up<K: PartialEq, V: Copy>(table: &[(K, V)], wanted: &K) -> Option<V> {
    table.iter().find(|(key, _)| key == wanted).map(|(_, value)| *value)
}
