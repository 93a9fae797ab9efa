//! What a host program must know of a module in order to run it.
//!
//! Data types are those that the IR declares, even where the module itself falls back to an array of words.

mod combine;
mod names;
mod stored;

/// The interface of one module.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reflection {
    /// In the order of their definitions.
    pub entry_points: Vec<EntryPoint>,
    /// The descriptors that the code uses, ordered by set and binding.
    pub descriptors: Vec<Descriptor>,
    /// The push constants, if the code reads any.
    pub push_constants: Option<PushConstants>,
    /// Ordered by id. Constants with different types or defaults may share one.
    pub spec_constants: Vec<SpecConstant>,
    /// What the device must offer.
    pub requirements: Requirements,
}

/// A function that a pipeline or a command queue can start.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name to pass to the API. It holds no NUL.
    pub name: String,
    /// Where in a pipeline it runs.
    pub stage: Stage,
    /// Present for compute shaders, and for kernels that require a size.
    pub workgroup_size: Option<[u32; 3]>,
    /// For each axis, the id of the specialisation constant that replaces that size.
    pub workgroup_size_ids: [Option<u32>; 3],
    /// Inputs other than built-ins, ordered by location.
    pub inputs: Vec<StageVariable>,
    /// Those that the source declares and the module leaves out, since the code does not read them.
    pub unused_inputs: Vec<StageVariable>,
    /// Outputs other than built-ins, ordered by location.
    pub outputs: Vec<StageVariable>,
    /// The payloads, hit attributes, callable data and shader record that the code uses.
    pub blocks: Vec<StageBlock>,
    /// A kernel's arguments.
    pub arguments: Vec<KernelArgument>,
}

/// The kinds of entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// A Vulkan vertex shader.
    Vertex,
    /// A Vulkan fragment shader.
    Fragment,
    /// A Vulkan compute shader.
    Compute,
    /// An OpenCL kernel.
    Kernel,
    /// Decides how finely a patch is divided.
    TessellationControl,
    /// Places each vertex of a divided patch.
    TessellationEvaluation,
    /// Turns a primitive into others.
    Geometry,
    /// Starts mesh shaders.
    Task,
    /// Makes a small mesh.
    Mesh,
    /// Traces the first rays.
    RayGeneration,
    /// Decides whether a hit counts.
    AnyHit,
    /// Shades the nearest hit.
    ClosestHit,
    /// Shades a ray that hits nothing.
    Miss,
    /// Tests a ray against the shape in a box.
    Intersection,
    /// Is called by other ray-tracing shaders.
    Callable,
}

/// A value that passes into or out of a graphics stage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StageVariable {
    /// The name of its global.
    pub name: String,
    /// Its first location.
    pub location: u32,
    /// Its first component within that location.
    pub component: u32,
    /// What it holds.
    pub data: DataType,
    /// What there is one of it for.
    pub rate: Rate,
    /// Whether `data` is an array with an element for each vertex or primitive, which share its locations.
    pub arrayed: bool,
}

impl StageVariable {
    /// What it holds for one vertex, primitive or patch.
    pub fn element(&self) -> &DataType {
        match &self.data {
            DataType::Array { element, .. } if self.arrayed => element,
            data => data,
        }
    }
}

/// What a stage has one of a variable for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rate {
    /// Each vertex, or each fragment.
    Vertex,
    /// Each patch of a tessellation.
    Patch,
    /// Each primitive of a mesh.
    Primitive,
}

/// Memory that a stage shares with another one, or that the host puts beside it in a shader binding table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StageBlock {
    /// The name of its global.
    pub name: String,
    /// What it is for.
    pub kind: BlockKind,
    /// What it holds.
    pub data: DataType,
}

/// The storage class of a [`StageBlock`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "SPIR-V's own names")]
#[non_exhaustive]
pub enum BlockKind {
    TaskPayload,
    RayPayload,
    IncomingRayPayload,
    HitAttribute,
    CallableData,
    IncomingCallableData,
    ShaderRecord,
}

/// One argument of an OpenCL kernel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KernelArgument {
    /// From `!kernel_arg_name`, or else the parameter's own name unless that is a number.
    pub name: Option<String>,
    /// The OpenCL C spelling of its type, from `!kernel_arg_type`.
    pub type_name: Option<String>,
    /// What `clSetKernelArg` takes for it.
    pub kind: ArgumentKind,
}

/// What the host passes for a kernel argument.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
    /// A value of `size` bytes.
    Value {
        /// Includes trailing padding, as `sizeof` does.
        size: u32,
        /// What the bytes hold.
        data: DataType,
    },
}

/// A resource in a descriptor set. Heaps put several on one binding.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Descriptor {
    /// The name that its handle was created with. It may be empty.
    pub name: String,
    /// The names of the samplers that share a texture's binding, which makes it a `CombinedImageSampler`.
    pub samplers: Vec<String>,
    /// The descriptor set.
    pub set: u32,
    /// The binding within the set.
    pub binding: u32,
    /// Whether the compiler chose the binding.
    pub implicit: bool,
    /// The descriptor type.
    pub kind: DescriptorKind,
    /// How many descriptors the binding holds. `None` is an unbounded array.
    pub count: Option<u32>,
    /// A buffer's contents. A structured buffer is an array without a count.
    pub contents: Option<DataType>,
    /// The view that an image or texel buffer needs.
    pub image: Option<ImageView>,
    /// The attachment that a subpass input reads.
    pub input_attachment: Option<u32>,
    /// Whether the code does anything with it but write it.
    pub read: bool,
    /// Whether the code may write it.
    pub written: bool,
    /// Whether the code samples this texture, or with this sampler.
    pub sampled: bool,
    /// Whether any such sampling compares depths.
    pub compared: bool,
    /// Whether the bound range must be a whole number of 32-bit words, since the code reaches its bytes through those.
    pub whole_words: bool,
}

/// A descriptor type. The discriminants are those of `VkDescriptorType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "Vulkan's own names")]
#[non_exhaustive]
pub enum DescriptorKind {
    Sampler = 0,
    CombinedImageSampler = 1,
    SampledImage = 2,
    StorageImage = 3,
    UniformTexelBuffer = 4,
    StorageTexelBuffer = 5,
    UniformBuffer = 6,
    StorageBuffer = 7,
    InputAttachment = 10,
    AccelerationStructure = 1_000_150_000,
}

/// What the view behind an image descriptor must match.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
    /// Whether integer channels are signed.
    pub signed: bool,
    /// SPIR-V's name for the format, such as `Rgba32f` or `Unknown`.
    pub format: String,
}

/// The block of push constants. Its range starts at offset 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PushConstants {
    /// The name of its global.
    pub name: String,
    /// The size of the range, a multiple of four.
    pub size: u32,
    /// What the range holds.
    pub data: DataType,
}

/// A constant that the host may replace when it creates a pipeline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpecConstant {
    /// The id in `VkSpecializationMapEntry`.
    pub id: u32,
    /// Its name, where the IR gives one.
    pub name: Option<String>,
    /// Its type.
    pub scalar: Scalar,
    /// The bits of its default value.
    pub default: u64,
}

/// A number in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// A specialisation constant that the host passes as a `VkBool32`.
    Bool,
    /// An integer of 8, 16, 32 or 64 bits that is unsigned, or whose sign the IR does not give.
    Int(u32),
    /// A signed integer of 8, 16, 32 or 64 bits.
    Signed(u32),
    /// A float of 16, 32 or 64 bits.
    Float(u32),
}

impl Scalar {
    /// The size in bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::Bool => 4,
            Self::Int(bits) | Self::Signed(bits) | Self::Float(bits) => bits / 8,
        }
    }
}

/// The layout of some data. Packed structs may leave a member misaligned.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DataType {
    /// One number.
    Scalar(Scalar),
    /// This many numbers with no gaps between them.
    Vector(Scalar, u32),
    /// Equal elements. The padding after the last one is no part of the array, and another member may occupy it.
    Array {
        /// The type of each.
        element: Box<DataType>,
        /// `None` if the buffer's size decides.
        count: Option<u32>,
        /// The bytes from one element to the next.
        stride: u32,
    },
    /// Members in the order of their offsets. Padding is not listed.
    Struct {
        /// The IR's name, less a prefix such as `struct.`.
        name: Option<String>,
        /// Includes trailing padding.
        size: u32,
        /// They do not overlap.
        members: Vec<Member>,
    },
}

impl DataType {
    /// The size in bytes. An array without a count has none.
    pub fn size(&self) -> u32 {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Vector(scalar, lanes) => scalar.size() * lanes,
            Self::Array { element, count: Some(count @ 1..), stride } => (count - 1) * stride + element.size(),
            Self::Array { .. } => 0,
            Self::Struct { size, .. } => *size,
        }
    }
}

/// One member of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// From a constant buffer's globals or from debug info, where there are any.
    pub name: Option<String>,
    /// In bytes from the start of the struct.
    pub offset: u32,
    /// What it holds.
    pub data: DataType,
}

/// What a module needs of a device. Each list is sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Requirements {
    /// The SPIR-V version, as major and minor.
    pub spirv_version: (u8, u8),
    /// The Vulkan version, as major and minor. Kernels have none.
    pub vulkan_version: Option<(u8, u8)>,
    /// The declared SPIR-V capabilities, such as `Float64`.
    pub capabilities: Vec<String>,
    /// The declared SPIR-V extensions, such as `SPV_KHR_maximal_reconvergence`.
    pub spirv_extensions: Vec<&'static str>,
    /// Vulkan features to enable, named as the members of their structs are, such as `shaderFloat64`.
    pub device_features: Vec<&'static str>,
    /// Vulkan device extensions to enable, such as `VK_KHR_shader_maximal_reconvergence`.
    pub device_extensions: Vec<&'static str>,
    /// Vulkan properties that must hold, named as the members of their structs are. A name alone is a flag that must
    /// be true, and `name:BIT` is a bit that a mask must have, as in `subgroupSupportedStages:VERTEX`.
    pub device_properties: Vec<String>,
    /// Whether the target is `wgpu`, whose layouts must say exactly how each resource is accessed.
    pub is_for_wgpu: bool,
    /// The names of the `wgpu::Features` to enable, such as `SHADER_F16`, if the target is `wgpu`.
    pub wgpu_features: Vec<&'static str>,
}
