//! What a host program must know of a module in order to run it.
//!
//! Data types are those that the IR declares, even where the module itself falls back to an array of words.

/// The interface of one module.
#[derive(Clone, Debug, Default, PartialEq)]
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
pub struct EntryPoint {
    /// The name to pass to the API. It holds no NUL.
    pub name: String,
    /// Where in a pipeline it runs.
    pub stage: Stage,
    /// Present for compute shaders, and for kernels that require a size.
    pub workgroup_size: Option<[u32; 3]>,
    /// Inputs other than built-ins, ordered by location.
    pub inputs: Vec<StageVariable>,
    /// Outputs other than built-ins, ordered by location.
    pub outputs: Vec<StageVariable>,
    /// A kernel's arguments.
    pub arguments: Vec<KernelArgument>,
}

/// The kinds of entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// A Vulkan vertex shader.
    Vertex,
    /// A Vulkan fragment shader.
    Fragment,
    /// A Vulkan compute shader.
    Compute,
    /// An OpenCL kernel.
    Kernel,
}

/// A value that passes into or out of a graphics stage.
#[derive(Clone, Debug, PartialEq)]
pub struct StageVariable {
    /// The name of its global.
    pub name: String,
    /// Its first location.
    pub location: u32,
    /// Its first component within that location.
    pub component: u32,
    /// What it holds.
    pub data: DataType,
}

/// One argument of an OpenCL kernel.
#[derive(Clone, Debug, PartialEq)]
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
pub struct Descriptor {
    /// The name that its handle was created with. It may be empty.
    pub name: String,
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
}

/// A descriptor type. The discriminants are those of `VkDescriptorType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "Vulkan's own names")]
pub enum DescriptorKind {
    Sampler = 0,
    CombinedImageSampler = 1,
    SampledImage = 2,
    StorageImage = 3,
    UniformTexelBuffer = 4,
    StorageTexelBuffer = 5,
    UniformBuffer = 6,
    StorageBuffer = 7,
}

/// What the view behind an image descriptor must match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageView {
    /// `1D`, `2D`, `3D`, `Cube`, `Buffer` or `SubpassData`.
    pub dimension: &'static str,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples for each texel.
    pub multisampled: bool,
    /// The type of one channel.
    pub channel: Scalar,
    /// Whether integer channels are signed.
    pub signed: bool,
    /// SPIR-V's name for the format, such as `Rgba32f` or `Unknown`.
    pub format: String,
}

/// The block of push constants. Its range starts at offset 0.
#[derive(Clone, Debug, PartialEq)]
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

/// A number in memory. LLVM's integers have no sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// A specialisation constant that the host passes as a `VkBool32`.
    Bool,
    /// An integer of 8, 16, 32 or 64 bits.
    Int(u32),
    /// A float of 16, 32 or 64 bits.
    Float(u32),
}

impl Scalar {
    /// The size in bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::Bool => 4,
            Self::Int(bits) | Self::Float(bits) => bits / 8,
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
}
