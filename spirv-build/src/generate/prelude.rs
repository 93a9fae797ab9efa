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
    /// Ordered by id.
    pub spec_constants: &'static [SpecConstant],
    /// What the device must offer.
    pub requirements: Requirements,
}

/// A function that a pipeline or a command queue can start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    /// The name to pass to the API.
    pub name: &'static ::core::ffi::CStr,
    /// Where in a pipeline it runs.
    pub stage: Stage,
    /// Present for compute shaders, and for kernels that require a size.
    pub workgroup_size: Option<[u32; 3]>,
    /// Inputs other than built-ins, by location.
    pub inputs: &'static [StageVariable],
    /// Outputs other than built-ins, by location.
    pub outputs: &'static [StageVariable],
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
    /// A fragment shader.
    Fragment = 0x10,
    /// A compute shader.
    Compute = 0x20,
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

/// The type of a number. Integers in IR have no sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// Passed as a `VkBool32`.
    Bool,
    /// An integer of this many bits.
    Int(u32),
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
}
