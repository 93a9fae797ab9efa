//! Turns the names of device features into the chain of structs that enables them.

use std::collections::BTreeSet;
use std::ffi::c_void;
use std::fmt::Debug;

use ash::vk::{self, TaggedStructure};

/// Any of Vulkan's structs of features: a header, and then booleans alone.
#[repr(C)]
struct Features {
    tag: vk::StructureType,
    next: *const c_void,
    enabled: [vk::Bool32; 64],
}

struct Declaration {
    tag: vk::StructureType,
    members: Vec<String>,
    /// The first minor version of Vulkan in which we use it.
    since: u8,
}

/// ash knows a struct's members only in its `Debug`, where a feature that is off reads `name: 0,`.
fn declare<T: TaggedStructure + Default + Debug>(since: u8) -> Declaration {
    let text = format!("{:#?}", T::default());
    let members = text.lines().filter_map(|line| line.trim().strip_suffix(": 0,"));
    Declaration { tag: T::STRUCTURE_TYPE, members: members.map(|name| name.replace('_', "")).collect(), since }
}

/// A version's struct may not be chained with the older ones that it gathers, so it comes first.
fn declarations() -> Vec<Declaration> {
    use vk::*;
    vec![
        declare::<PhysicalDeviceFeatures2>(1),
        declare::<PhysicalDeviceVulkan11Features>(2),
        declare::<PhysicalDeviceVulkan12Features>(2),
        declare::<PhysicalDeviceVulkan13Features>(3),
        declare::<PhysicalDevice16BitStorageFeatures>(1),
        declare::<PhysicalDevice8BitStorageFeatures>(1),
        declare::<PhysicalDeviceAccelerationStructureFeaturesKHR>(1),
        declare::<PhysicalDeviceBufferDeviceAddressFeatures>(1),
        declare::<PhysicalDeviceComputeShaderDerivativesFeaturesNV>(1),
        declare::<PhysicalDeviceCooperativeMatrixFeaturesKHR>(1),
        declare::<PhysicalDeviceDescriptorIndexingFeatures>(1),
        declare::<PhysicalDeviceFragmentShaderBarycentricFeaturesKHR>(1),
        declare::<PhysicalDeviceFragmentShaderInterlockFeaturesEXT>(1),
        declare::<PhysicalDeviceMaintenance4Features>(1),
        declare::<PhysicalDeviceMeshShaderFeaturesEXT>(1),
        declare::<PhysicalDeviceMultiviewFeatures>(1),
        declare::<PhysicalDeviceFragmentShadingRateFeaturesKHR>(1),
        declare::<PhysicalDeviceMutableDescriptorTypeFeaturesEXT>(1),
        declare::<PhysicalDeviceRayQueryFeaturesKHR>(1),
        declare::<PhysicalDeviceRayTracingMaintenance1FeaturesKHR>(1),
        declare::<PhysicalDeviceRayTracingPipelineFeaturesKHR>(1),
        declare::<PhysicalDeviceRayTracingPositionFetchFeaturesKHR>(1),
        declare::<PhysicalDeviceScalarBlockLayoutFeatures>(1),
        declare::<PhysicalDeviceShaderAtomicFloat2FeaturesEXT>(1),
        declare::<PhysicalDeviceShaderAtomicFloatFeaturesEXT>(1),
        declare::<PhysicalDeviceShaderAtomicInt64Features>(1),
        declare::<PhysicalDeviceShaderClockFeaturesKHR>(1),
        declare::<PhysicalDeviceShaderDemoteToHelperInvocationFeatures>(1),
        declare::<PhysicalDeviceShaderDrawParametersFeatures>(1),
        declare::<PhysicalDeviceShaderFloat16Int8Features>(1),
        declare::<PhysicalDeviceShaderFloatControls2FeaturesKHR>(1),
        declare::<PhysicalDeviceShaderImageAtomicInt64FeaturesEXT>(1),
        declare::<PhysicalDeviceShaderIntegerDotProductFeatures>(1),
        declare::<PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR>(1),
        declare::<PhysicalDeviceShaderQuadControlFeaturesKHR>(1),
        declare::<PhysicalDeviceShaderSubgroupExtendedTypesFeatures>(1),
        declare::<PhysicalDeviceShaderSubgroupRotateFeaturesKHR>(1),
        declare::<PhysicalDeviceShaderTerminateInvocationFeatures>(1),
        declare::<PhysicalDeviceUniformBufferStandardLayoutFeatures>(1),
        declare::<PhysicalDeviceVariablePointersFeatures>(1),
        declare::<PhysicalDeviceVulkanMemoryModelFeatures>(1),
        declare::<PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures>(1),
    ]
}

pub struct Chain(Vec<Features>);

impl Chain {
    pub fn new(names: &BTreeSet<String>, vulkan_minor: u8) -> Self {
        let mut declarations = declarations();
        declarations.retain(|declaration| declaration.since <= vulkan_minor);
        let mut chain: Vec<_> = declarations
            .iter()
            .map(|known| Features { tag: known.tag, next: std::ptr::null(), enabled: [0; 64] })
            .collect();
        for name in names {
            let place = declarations.iter().enumerate().find_map(|(index, declaration)| {
                Some((index, declaration.members.iter().position(|member| member.eq_ignore_ascii_case(name))?))
            });
            let (index, member) = place.unwrap_or_else(|| panic!("Vulkan 1.{vulkan_minor} has no feature {name}"));
            chain[index].enabled[member] = vk::TRUE;
        }
        chain.retain(|features| features.enabled.contains(&vk::TRUE));
        Self(chain)
    }

    /// The `pNext` of a `VkDeviceCreateInfo`.
    pub fn link(&mut self) -> *const c_void {
        self.0.iter_mut().fold(std::ptr::null(), |next, features| {
            features.next = next;
            std::ptr::from_ref(features).cast()
        })
    }
}
