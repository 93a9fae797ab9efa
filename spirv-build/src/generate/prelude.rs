/// One shader and its interface.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    /// Its path from the shader folder, without the extension.
    pub name: &'static str,
    /// The module.
    pub spirv: &'static [u32],
    /// In the order of their definitions.
    pub entry_points: &'static [EntryPoint],
    /// Those that the code uses, by set and binding.
    pub descriptors: &'static [Descriptor],
    /// The range of push constants, if the code reads any.
    pub push_constant_range: Option<PushConstantRange>,
    /// The layout of a pipeline that holds this module alone.
    pub layout: Layout,
    /// Ordered by id.
    pub spec_constants: &'static [SpecConstant],
    /// What the device must offer.
    pub requirements: Requirements,
}

/// Stages that `spirv.toml` declares together, and that the build has found to fit.
#[derive(Clone, Copy, Debug)]
pub struct Pipeline {
    /// Its name in `spirv.toml`.
    pub name: &'static str,
    /// In the order of their declaration.
    pub stages: &'static [PipelineStage],
    /// The bindings and push constants of all stages.
    pub layout: Layout,
    /// What the device must offer.
    pub requirements: Requirements,
    /// The vertex shader's inputs. An index here is a binding.
    pub vertex_buffers: &'static [VertexBuffer],
}

/// One stage of a [`Pipeline`].
#[derive(Clone, Copy, Debug)]
pub struct PipelineStage {
    /// The module that holds it.
    pub shader: &'static Shader,
    /// Where it starts.
    pub entry_point: EntryPoint,
}

/// What a pipeline layout holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Each one once, by set and binding.
    pub bindings: &'static [Binding],
    /// One range for all the stages that read any.
    pub push_constant_range: Option<PushConstantRange>,
}

impl Layout {
    /// The bindings of each set, from set 0 to the last that has any.
    pub fn sets(&self) -> impl Iterator<Item = &'static [Binding]> {
        let all = self.bindings;
        let sets = all.last().into_iter().flat_map(|last| 0..=last.set);
        sets.map(move |set| &all[all.partition_point(|it| it.set < set)..all.partition_point(|it| it.set <= set)])
    }
}

/// One binding of a set layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::struct_field_names)]
pub struct Binding {
    /// The descriptor set.
    pub set: u32,
    /// The binding within the set.
    pub binding: u32,
    /// The descriptor type that serves all its `descriptors`.
    pub kind: DescriptorKind,
    /// How many descriptors it holds. `None` is an unbounded array.
    pub count: Option<u32>,
    /// The stages that use it, as `VkShaderStageFlags`.
    pub stages: u32,
    /// How the stages declare it. There is at least one.
    pub descriptors: &'static [Descriptor],
}

/// A buffer that a vertex shader's inputs come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexBuffer {
    /// The size of the pipeline's struct `Vertex` or `Instance`.
    pub stride: u32,
    /// Whether it has an element for each instance, and not for each vertex.
    pub per_instance: bool,
    /// By location.
    pub attributes: &'static [VertexAttribute],
}

/// What a [`VertexBuffer`] gives one location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexAttribute {
    /// The name of the input.
    pub name: &'static str,
    /// Its location.
    pub location: u32,
    /// In bytes from the start of an element.
    pub offset: u32,
    /// Its `VkFormat`.
    pub format: i32,
    /// The type and number of its components.
    pub components: (Scalar, u32),
}

/// A function that a pipeline or a command queue can start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    /// The name to pass to the API.
    pub name: &'static ::core::ffi::CStr,
    /// Where in a pipeline it runs.
    pub stage: Stage,
    /// Present for compute, task and mesh shaders, and for kernels that require a size.
    pub workgroup_size: Option<[u32; 3]>,
    /// For each axis, the id of the specialisation constant that replaces that size.
    pub workgroup_size_ids: [Option<u32>; 3],
    /// Inputs other than built-ins, by location.
    pub inputs: &'static [StageVariable],
    /// Those that the source declares and the module leaves out, since the code does not read them.
    pub unused_inputs: &'static [StageVariable],
    /// Outputs other than built-ins, by location.
    pub outputs: &'static [StageVariable],
    /// The payloads, hit attributes, callable data and shader record that the code uses.
    pub blocks: &'static [StageBlock],
    /// The arguments of a kernel.
    pub arguments: &'static [KernelArgument],
}

/// A kind of entry point. `stage as u32` is its `VkShaderStageFlagBits`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Stage {
    /// An `OpenCL` kernel, which has no Vulkan stage.
    Kernel = 0,
    /// A vertex shader.
    Vertex = 0x01,
    /// Decides how finely a patch is divided.
    TessellationControl = 0x02,
    /// Places each vertex of a divided patch.
    TessellationEvaluation = 0x04,
    /// Turns a primitive into others.
    Geometry = 0x08,
    /// A fragment shader.
    Fragment = 0x10,
    /// A compute shader.
    Compute = 0x20,
    /// Starts mesh shaders.
    Task = 0x40,
    /// Makes a small mesh.
    Mesh = 0x80,
    /// Traces the first rays.
    RayGeneration = 0x100,
    /// Decides whether a hit counts.
    AnyHit = 0x200,
    /// Shades the nearest hit.
    ClosestHit = 0x400,
    /// Shades a ray that hits nothing.
    Miss = 0x800,
    /// Tests a ray against the shape in a box.
    Intersection = 0x1000,
    /// Is called by other ray-tracing shaders.
    Callable = 0x2000,
}

/// A value that passes into or out of a graphics stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StageVariable {
    /// The name of its global.
    pub name: &'static str,
    /// Its first location.
    pub location: u32,
    /// Its first component within that location.
    pub component: u32,
    /// The type and number of the components, for a scalar or a vector.
    pub components: Option<(Scalar, u32)>,
    /// Its size in bytes.
    pub size: u32,
    /// What there is one of it for.
    pub rate: Rate,
    /// Whether the stage has one for each of several vertices or primitives. The fields above describe one.
    pub arrayed: bool,
}

/// What a stage has one of a variable for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rate {
    /// Each vertex, or each fragment.
    Vertex,
    /// Each patch of a tessellation.
    Patch,
    /// Each primitive of a mesh.
    Primitive,
}

/// Memory that a stage shares with another one, or that the host puts beside it in a shader binding table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StageBlock {
    /// The name of its global.
    pub name: &'static str,
    /// What it is for.
    pub kind: BlockKind,
    /// In bytes.
    pub size: u32,
}

/// The storage class of a [`StageBlock`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlockKind {
    /// What a task shader hands its mesh shaders.
    TaskPayload,
    /// What goes with a ray that the stage traces.
    RayPayload,
    /// What came with the ray that started the stage.
    IncomingRayPayload,
    /// What an intersection reports.
    HitAttribute,
    /// What goes to a shader that the stage calls.
    CallableData,
    /// What came from the caller.
    IncomingCallableData,
    /// What follows the stage's handle in the shader binding table.
    ShaderRecord,
}

/// One argument of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelArgument {
    /// Its name, where the IR has one.
    pub name: Option<&'static str>,
    /// Its type as the source spells it, where the IR has that.
    pub type_name: Option<&'static str>,
    /// What `clSetKernelArg` takes for it.
    pub kind: ArgumentKind,
}

/// What the host passes for a kernel argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    /// A buffer in global memory.
    Global,
    /// A buffer in constant memory.
    Constant,
    /// The size of an allocation in local memory.
    Local,
    /// An image.
    Image,
    /// A sampler.
    Sampler,
    /// A value.
    Value {
        /// In bytes.
        size: u32,
    },
}

/// A resource in a descriptor set. Heaps put several on one binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::struct_excessive_bools)]
pub struct Descriptor {
    /// The resource's name. It may be empty.
    pub name: &'static str,
    /// The descriptor set.
    pub set: u32,
    /// The binding within the set.
    pub binding: u32,
    /// The descriptor type.
    pub kind: DescriptorKind,
    /// How many descriptors the binding holds. `None` is an unbounded array.
    pub count: Option<u32>,
    /// The attachment that a subpass input reads.
    pub input_attachment: Option<u32>,
    /// The view that an image or a texel buffer needs.
    pub image: Option<ImageView>,
    /// Whether the code does anything with it but write it.
    pub read: bool,
    /// Whether the code may write it.
    pub written: bool,
    /// Whether the code samples this texture, or with this sampler.
    pub sampled: bool,
    /// Whether any such sampling compares depths.
    pub compared: bool,
    /// Whether the bound range must be a whole number of 32-bit words.
    pub whole_words: bool,
}

/// What the view behind an image descriptor must match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageView {
    /// `1D`, `2D`, `3D`, `Cube`, `Buffer` or `SubpassData`.
    pub dimension: &'static str,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples for each texel.
    pub multisampled: bool,
    /// Whether it is declared to hold depths.
    pub depth: bool,
    /// The type of one channel.
    pub channel: Scalar,
    /// SPIR-V's name for the format, such as `Rgba32f` or `Unknown`.
    pub format: &'static str,
}

/// A descriptor type. `kind as i32` is its `VkDescriptorType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(i32)]
pub enum DescriptorKind {
    /// A sampler.
    Sampler = 0,
    /// An image with its sampler.
    CombinedImageSampler = 1,
    /// A texture.
    SampledImage = 2,
    /// A writable image.
    StorageImage = 3,
    /// A buffer of formatted elements.
    UniformTexelBuffer = 4,
    /// A writable buffer of formatted elements.
    StorageTexelBuffer = 5,
    /// A constant buffer.
    UniformBuffer = 6,
    /// A structured or byte-address buffer, or a counter.
    StorageBuffer = 7,
    /// A subpass input.
    InputAttachment = 10,
    /// A scene that rays are traced through.
    AccelerationStructure = 1_000_150_000,
    /// The type of a [`Binding`] whose descriptors are of several kinds, as a heap's may be.
    Mutable = 1_000_351_000,
}

/// The fields of a `VkPushConstantRange`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PushConstantRange {
    /// The stages of the module's entry points, as `VkShaderStageFlags`.
    pub stages: u32,
    /// In bytes.
    pub offset: u32,
    /// In bytes.
    pub size: u32,
}

/// A constant that the host may replace when it creates a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpecConstant {
    /// The id in `VkSpecializationMapEntry`.
    pub id: u32,
    /// Its name, where the IR has one.
    pub name: Option<&'static str>,
    /// Its type.
    pub scalar: Scalar,
    /// The bytes that the host passes for it.
    pub size: usize,
    /// The bits of its default value.
    pub default: u64,
}

/// The type of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// Passed as a `VkBool32`.
    Bool,
    /// An integer of this many bits that is unsigned, or whose sign the IR does not give.
    Int(u32),
    /// A signed integer of this many bits.
    Signed(u32),
    /// A float of this many bits.
    Float(u32),
}

/// What a module needs of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirements {
    /// The SPIR-V version, as major and minor.
    pub spirv_version: (u8, u8),
    /// The Vulkan version, as major and minor. Kernels have none.
    pub vulkan_version: Option<(u8, u8)>,
    /// The SPIR-V capabilities that it declares, such as `Float64`.
    pub capabilities: &'static [&'static str],
    /// The Vulkan features to enable, such as `shaderFloat64`.
    pub device_features: &'static [&'static str],
    /// The Vulkan device extensions to enable.
    pub device_extensions: &'static [&'static ::core::ffi::CStr],
    /// The Vulkan properties that must hold: a flag by its name, or a bit of a mask, as `subgroupSupportedStages:VERTEX`.
    pub device_properties: &'static [&'static str],
    /// The names of the `wgpu::Features` to enable, such as `SHADER_F16`, if the target is `wgpu`.
    pub wgpu_features: &'static [&'static str],
}

impl Requirements {
    /// Nothing. An app that has needs of its own can state them as `Requirements { …, ..Requirements::NONE }`.
    pub const NONE: Self = Self {
        spirv_version: (1, 0),
        vulkan_version: None,
        capabilities: &[],
        device_features: &[],
        device_extensions: &[],
        device_properties: &[],
        wgpu_features: &[],
    };
}
