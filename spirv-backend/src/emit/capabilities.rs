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

/// The capabilities that every Vulkan 1.1 device, or every OpenCL one, has.
pub const UNIVERSAL: &[Capability] = &[
    Shader,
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
        _ => [SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing],
    }
}
