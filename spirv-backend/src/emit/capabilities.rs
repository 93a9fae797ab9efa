//! What each capability asks of SPIR-V and of a Vulkan device, from the "SPIR-V Environment" appendix of Vulkan.

use spirv::Capability::{self, *};

use crate::reflection::DescriptorKind;

/// An extension, and the minor version of SPIR-V or Vulkan that has it without asking.
pub type Extension = (&'static str, u8);

const NEVER: u8 = u8::MAX;
const CORE: Extension = ("", 0);

/// A SPIR-V extension with the Vulkan extension that accepts it.
pub type Extensions = (Extension, Extension);

pub const NONE: Extensions = (CORE, CORE);
const SUBGROUPS: Extensions = (("", 3), CORE);
const INDEXING: Extensions = (("SPV_EXT_descriptor_indexing", 5), ("VK_EXT_descriptor_indexing", 2));
const FLOAT_CONTROLS: Extensions = (("SPV_KHR_float_controls", 4), ("VK_KHR_shader_float_controls", 2));
const DERIVATIVES: Extensions =
    (("SPV_KHR_compute_shader_derivatives", NEVER), ("VK_KHR_compute_shader_derivatives", NEVER));
const SMALL_TYPES: Extensions = (CORE, ("VK_KHR_shader_float16_int8", 2));
pub const RECONVERGENCE: Extensions =
    (("SPV_KHR_maximal_reconvergence", NEVER), ("VK_KHR_shader_maximal_reconvergence", NEVER));
pub const SCALAR_LAYOUT: Extensions = (CORE, ("VK_EXT_scalar_block_layout", 2));
pub const ZEROED_WORKGROUP: Extensions = (CORE, ("VK_KHR_zero_initialize_workgroup_memory", 3));
pub const SUBGROUP_TYPES: Extensions = (CORE, ("VK_KHR_shader_subgroup_extended_types", 2));
pub const WIDE_ATOMICS: Extensions = (CORE, ("VK_KHR_shader_atomic_int64", 2));

pub const SIZE_BY_ID: Extensions = (CORE, ("VK_KHR_maintenance4", 3));
pub const MUTABLE_DESCRIPTORS: Extensions = (CORE, ("VK_EXT_mutable_descriptor_type", NEVER));
pub const NON_SEMANTIC: Extensions = (("SPV_KHR_non_semantic_info", 6), ("VK_KHR_shader_non_semantic_info", 3));
const MEMORY_MODEL: Extensions = (("SPV_KHR_vulkan_memory_model", 5), ("VK_KHR_vulkan_memory_model", 2));
const INTERLOCK: Extensions = optional("SPV_EXT_fragment_shader_interlock", "VK_EXT_fragment_shader_interlock");
const POSITION_FETCH: Extensions = optional("SPV_KHR_ray_tracing_position_fetch", "VK_KHR_ray_tracing_position_fetch");
const FEEDBACK: Extensions = (CORE, ("VK_EXT_transform_feedback", NEVER));
const RAY_TRACING: Extensions = optional("SPV_KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline");

/// A pair that no version has taken in.
const fn optional(spirv: &'static str, vulkan: &'static str) -> Extensions {
    ((spirv, NEVER), (vulkan, NEVER))
}

const fn device_extension(name: &'static str, since: u8) -> (&'static str, Extensions) {
    ("", (CORE, (name, since)))
}

const STRUCTURES: (&str, Extensions) = ("accelerationStructure", (CORE, ("VK_KHR_acceleration_structure", NEVER)));
const SPIRV_1_4: (&str, Extensions) = device_extension("VK_KHR_spirv_1_4", 2);

/// What must be enabled beside a device extension. A row comes before those of the extensions that it names.
pub const DEPENDENCIES: &[(&str, &[(&str, Extensions)])] = &[
    ("VK_KHR_ray_tracing_position_fetch", &[STRUCTURES]),
    ("VK_KHR_ray_tracing_maintenance1", &[STRUCTURES]),
    ("VK_KHR_ray_tracing_pipeline", &[STRUCTURES, SPIRV_1_4]),
    ("VK_KHR_ray_query", &[STRUCTURES, SPIRV_1_4]),
    ("VK_EXT_mesh_shader", &[SPIRV_1_4]),
    ("VK_KHR_spirv_1_4", &[device_extension("VK_KHR_shader_float_controls", 2)]),
    ("VK_KHR_fragment_shading_rate", &[device_extension("VK_KHR_create_renderpass2", 2)]),
    (
        "VK_KHR_acceleration_structure",
        &[
            device_extension("VK_KHR_deferred_host_operations", NEVER),
            device_extension("VK_EXT_descriptor_indexing", 2),
            device_extension("VK_KHR_buffer_device_address", 2),
        ],
    ),
];

/// The bit of `subgroupSupportedOperations` that each capability needs.
pub const SUBGROUP_OPERATIONS: [(Capability, &str); 7] = [
    (GroupNonUniformVote, "VOTE"),
    (GroupNonUniformArithmetic, "ARITHMETIC"),
    (GroupNonUniformBallot, "BALLOT"),
    (GroupNonUniformShuffle, "SHUFFLE"),
    (GroupNonUniformShuffleRelative, "SHUFFLE_RELATIVE"),
    (GroupNonUniformClustered, "CLUSTERED"),
    (GroupNonUniformQuad, "QUAD"),
];

/// The capabilities that every Vulkan 1.1 device, or every OpenCL one, has.
pub const UNIVERSAL: &[Capability] = &[
    Shader,
    Matrix,
    InputAttachment,
    Sampled1D,
    Image1D,
    SampledBuffer,
    ImageBuffer,
    ImageQuery,
    DerivativeControl,
    StorageImageExtendedFormats,
    DeviceGroup,
    GroupNonUniform,
    Kernel,
    Addresses,
    Linkage,
    Vector16,
    Float16Buffer,
];

/// The other capabilities that the compiler declares, with the device feature that each needs, if there is one.
pub const OPTIONAL: &[(Capability, &str, Extensions)] = &[
    (Float16, "shaderFloat16", SMALL_TYPES),
    (Float64, "shaderFloat64", NONE),
    (Int8, "shaderInt8", SMALL_TYPES),
    (Int16, "shaderInt16", NONE),
    (Int64, "shaderInt64", NONE),
    (Int64Atomics, "", NONE),
    (
        Int64ImageEXT,
        "shaderImageInt64Atomics",
        (("SPV_EXT_shader_image_int64", NEVER), ("VK_EXT_shader_image_atomic_int64", NEVER)),
    ),
    (StorageBuffer16BitAccess, "storageBuffer16BitAccess", NONE),
    (UniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess", NONE),
    (StoragePushConstant16, "storagePushConstant16", NONE),
    (StorageInputOutput16, "storageInputOutput16", NONE),
    (GroupNonUniform, "", SUBGROUPS),
    (GroupNonUniformVote, "", SUBGROUPS),
    (GroupNonUniformArithmetic, "", SUBGROUPS),
    (GroupNonUniformBallot, "", SUBGROUPS),
    (GroupNonUniformShuffle, "", SUBGROUPS),
    (GroupNonUniformShuffleRelative, "", SUBGROUPS),
    (GroupNonUniformClustered, "", SUBGROUPS),
    (GroupNonUniformQuad, "", SUBGROUPS),
    (SubgroupDispatch, "", (("", 1), CORE)),
    (Geometry, "geometryShader", NONE),
    (Tessellation, "tessellationShader", NONE),
    (GeometryPointSize, "shaderTessellationAndGeometryPointSize", NONE),
    (TessellationPointSize, "shaderTessellationAndGeometryPointSize", NONE),
    (TransformFeedback, "transformFeedback", FEEDBACK),
    (GeometryStreams, "geometryStreams", FEEDBACK),
    (MeshShadingEXT, "meshShader", optional("SPV_EXT_mesh_shader", "VK_EXT_mesh_shader")),
    (RayTracingKHR, "rayTracingPipeline", RAY_TRACING),
    (RayQueryKHR, "rayQuery", optional("SPV_KHR_ray_query", "VK_KHR_ray_query")),
    (RayTraversalPrimitiveCullingKHR, "", NONE),
    (RayTracingPositionFetchKHR, "rayTracingPositionFetch", POSITION_FETCH),
    (RayQueryPositionFetchKHR, "rayTracingPositionFetch", POSITION_FETCH),
    (RayCullMaskKHR, "rayTracingMaintenance1", optional("SPV_KHR_ray_cull_mask", "VK_KHR_ray_tracing_maintenance1")),
    (
        PhysicalStorageBufferAddresses,
        "bufferDeviceAddress",
        (("SPV_KHR_physical_storage_buffer", 5), ("VK_KHR_buffer_device_address", 2)),
    ),
    (CooperativeMatrixKHR, "cooperativeMatrix", optional("SPV_KHR_cooperative_matrix", "VK_KHR_cooperative_matrix")),
    (VulkanMemoryModel, "vulkanMemoryModel", MEMORY_MODEL),
    (VulkanMemoryModelDeviceScope, "vulkanMemoryModelDeviceScope", MEMORY_MODEL),
    (SparseResidency, "shaderResourceResidency", NONE),
    (ShaderClockKHR, "", optional("SPV_KHR_shader_clock", "VK_KHR_shader_clock")),
    (FragmentShaderPixelInterlockEXT, "fragmentShaderPixelInterlock", INTERLOCK),
    (FragmentShaderSampleInterlockEXT, "fragmentShaderSampleInterlock", INTERLOCK),
    (FragmentShaderShadingRateInterlockEXT, "fragmentShaderShadingRateInterlock", INTERLOCK),
    (SampleMaskPostDepthCoverage, "", optional("SPV_KHR_post_depth_coverage", "VK_EXT_post_depth_coverage")),
    (
        FragmentDensityEXT,
        "fragmentDensityMap",
        optional("SPV_EXT_fragment_invocation_density", "VK_EXT_fragment_density_map"),
    ),
    (InputAttachmentArrayDynamicIndexing, "shaderInputAttachmentArrayDynamicIndexing", INDEXING),
    (InputAttachmentArrayNonUniformIndexing, "shaderInputAttachmentArrayNonUniformIndexing", INDEXING),
    (ClipDistance, "shaderClipDistance", NONE),
    (CullDistance, "shaderCullDistance", NONE),
    (SampleRateShading, "sampleRateShading", NONE),
    (MultiViewport, "multiViewport", NONE),
    (MultiView, "multiview", NONE),
    (DrawParameters, "shaderDrawParameters", NONE),
    (
        ShaderViewportIndexLayerEXT,
        "",
        (("SPV_EXT_shader_viewport_index_layer", NEVER), ("VK_EXT_shader_viewport_index_layer", NEVER)),
    ),
    (
        FragmentFullyCoveredEXT,
        "",
        (("SPV_EXT_fragment_fully_covered", NEVER), ("VK_EXT_conservative_rasterization", NEVER)),
    ),
    (
        FragmentBarycentricKHR,
        "fragmentShaderBarycentric",
        (("SPV_KHR_fragment_shader_barycentric", NEVER), ("VK_KHR_fragment_shader_barycentric", NEVER)),
    ),
    (
        FragmentShadingRateKHR,
        "primitiveFragmentShadingRate",
        (("SPV_KHR_fragment_shading_rate", NEVER), ("VK_KHR_fragment_shading_rate", NEVER)),
    ),
    (StencilExportEXT, "", (("SPV_EXT_shader_stencil_export", NEVER), ("VK_EXT_shader_stencil_export", NEVER))),
    (
        DemoteToHelperInvocation,
        "shaderDemoteToHelperInvocation",
        (("SPV_EXT_demote_to_helper_invocation", 6), ("VK_EXT_shader_demote_to_helper_invocation", 3)),
    ),
    (ComputeDerivativeGroupQuadsKHR, "computeDerivativeGroupQuads", DERIVATIVES),
    (ComputeDerivativeGroupLinearKHR, "computeDerivativeGroupLinear", DERIVATIVES),
    (ImageGatherExtended, "shaderImageGatherExtended", NONE),
    (MinLod, "shaderResourceMinLod", NONE),
    (SampledCubeArray, "imageCubeArray", NONE),
    (ImageCubeArray, "imageCubeArray", NONE),
    (StorageImageMultisample, "shaderStorageImageMultisample", NONE),
    (ImageMSArray, "shaderStorageImageMultisample", NONE),
    (StorageImageReadWithoutFormat, "shaderStorageImageReadWithoutFormat", NONE),
    (StorageImageWriteWithoutFormat, "shaderStorageImageWriteWithoutFormat", NONE),
    (UniformBufferArrayDynamicIndexing, "shaderUniformBufferArrayDynamicIndexing", NONE),
    (StorageBufferArrayDynamicIndexing, "shaderStorageBufferArrayDynamicIndexing", NONE),
    (SampledImageArrayDynamicIndexing, "shaderSampledImageArrayDynamicIndexing", NONE),
    (StorageImageArrayDynamicIndexing, "shaderStorageImageArrayDynamicIndexing", NONE),
    (UniformTexelBufferArrayDynamicIndexing, "shaderUniformTexelBufferArrayDynamicIndexing", INDEXING),
    (StorageTexelBufferArrayDynamicIndexing, "shaderStorageTexelBufferArrayDynamicIndexing", INDEXING),
    (UniformBufferArrayNonUniformIndexing, "shaderUniformBufferArrayNonUniformIndexing", INDEXING),
    (StorageBufferArrayNonUniformIndexing, "shaderStorageBufferArrayNonUniformIndexing", INDEXING),
    (SampledImageArrayNonUniformIndexing, "shaderSampledImageArrayNonUniformIndexing", INDEXING),
    (StorageImageArrayNonUniformIndexing, "shaderStorageImageArrayNonUniformIndexing", INDEXING),
    (UniformTexelBufferArrayNonUniformIndexing, "shaderUniformTexelBufferArrayNonUniformIndexing", INDEXING),
    (StorageTexelBufferArrayNonUniformIndexing, "shaderStorageTexelBufferArrayNonUniformIndexing", INDEXING),
    (ShaderNonUniform, "", INDEXING),
    (RuntimeDescriptorArray, "runtimeDescriptorArray", INDEXING),
    (DenormPreserve, "", FLOAT_CONTROLS),
    (DenormFlushToZero, "", FLOAT_CONTROLS),
    (SignedZeroInfNanPreserve, "", FLOAT_CONTROLS),
    (RoundingModeRTE, "", FLOAT_CONTROLS),
    (RoundingModeRTZ, "", FLOAT_CONTROLS),
];

/// What indexing an array of descriptors needs: with a run-time index, and with one that differs between invocations.
pub fn indexing(kind: DescriptorKind) -> [Capability; 2] {
    match kind {
        DescriptorKind::UniformBuffer => [UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing],
        DescriptorKind::StorageBuffer => [StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing],
        DescriptorKind::StorageImage => [StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing],
        DescriptorKind::UniformTexelBuffer => {
            [UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing]
        }
        DescriptorKind::StorageTexelBuffer => {
            [StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing]
        }
        DescriptorKind::InputAttachment => {
            [InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing]
        }
        DescriptorKind::AccelerationStructure => [Shader, Shader],
        _ => [SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing],
    }
}
