//! The arguments of Vulkan's indirect commands, for a shader to write. Each has the layout of its `Vk` namesake.

use crate::glam::UVec3;

/// `VkDeviceSize`: a count of bytes.
pub type DeviceSize = u64;
/// `VkDeviceAddress`: a place in a buffer.
pub type DeviceAddress = u64;

macro_rules! commands {
    ($($command:literal $name:ident: $($cast:ident),* { $($field:ident: $type:ty = $meaning:literal,)* })*) => {$(
        #[doc = concat!("What `", $command, "` reads.")]
        #[derive(Clone, Copy, Debug, Default)]
        #[cfg_attr(feature = "bytemuck", derive($(bytemuck::$cast),*))]
        #[repr(C)]
        pub struct $name {
            $(#[doc = $meaning] pub $field: $type,)*
        }
    )*};
}

commands! {
    "vkCmdDrawIndirect" DrawIndirectCommand: Pod, Zeroable {
        vertex_count: u32 = "The vertices of each instance.",
        instance_count: u32 = "How many instances.",
        first_vertex: u32 = "Where the vertex index starts.",
        first_instance: u32 = "Where the instance index starts.",
    }
    "vkCmdDrawIndexedIndirect" DrawIndexedIndirectCommand: Pod, Zeroable {
        index_count: u32 = "The indices of each instance.",
        instance_count: u32 = "How many instances.",
        first_index: u32 = "Where they start in the index buffer.",
        vertex_offset: i32 = "What is added to each index.",
        first_instance: u32 = "Where the instance index starts.",
    }
    "vkCmdTraceRaysIndirect2KHR" TraceRaysIndirectCommand2KHR: AnyBitPattern {
        raygen_shader_record_address: DeviceAddress = "The start of the ray generation shader's record.",
        raygen_shader_record_size: DeviceSize = "Its bytes.",
        miss_shader_binding_table_address: DeviceAddress = "The start of the miss shaders' table.",
        miss_shader_binding_table_size: DeviceSize = "Its bytes.",
        miss_shader_binding_table_stride: DeviceSize = "The bytes from one of its records to the next.",
        hit_shader_binding_table_address: DeviceAddress = "The start of the hit groups' table.",
        hit_shader_binding_table_size: DeviceSize = "Its bytes.",
        hit_shader_binding_table_stride: DeviceSize = "The bytes from one of its records to the next.",
        callable_shader_binding_table_address: DeviceAddress = "The start of the callable shaders' table.",
        callable_shader_binding_table_size: DeviceSize = "Its bytes.",
        callable_shader_binding_table_stride: DeviceSize = "The bytes from one of its records to the next.",
        width: u32 = "The count along x.",
        height: u32 = "The count along y.",
        depth: u32 = "The count along z.",
    }
}

/// Commands that are three counts, and so convert to and from a vector.
macro_rules! grids {
    ($($command:literal $name:ident { $x:ident, $y:ident, $z:ident })*) => {$(
        commands! {
            $command $name: Pod, Zeroable {
                $x: u32 = "The count along x.",
                $y: u32 = "The count along y.",
                $z: u32 = "The count along z.",
            }
        }

        impl From<UVec3> for $name {
            #[inline]
            fn from(counts: UVec3) -> Self {
                Self { $x: counts.x, $y: counts.y, $z: counts.z }
            }
        }

        impl From<$name> for UVec3 {
            #[inline]
            fn from(command: $name) -> Self {
                Self::new(command.$x, command.$y, command.$z)
            }
        }
    )*};
}

grids! {
    "vkCmdDispatchIndirect" DispatchIndirectCommand { x, y, z }
    "vkCmdDrawMeshTasksIndirectEXT" DrawMeshTasksIndirectCommandEXT { group_count_x, group_count_y, group_count_z }
    "vkCmdTraceRaysIndirectKHR" TraceRaysIndirectCommandKHR { width, height, depth }
}
