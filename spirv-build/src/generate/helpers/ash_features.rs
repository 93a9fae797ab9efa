/// One of Vulkan's structs of features.
struct Family {
    tag: vk::StructureType,
    /// The minor versions of Vulkan in which it is used. A version's struct may not be chained with those it gathers.
    versions: Range<u8>,
    /// The name of each flag, and its index.
    members: &'static [(&'static str, usize)],
}

/// Each list starts with the struct's first flag. A struct without a header is `in` one that has.
macro_rules! family {
    ($ty:ident, $versions:expr, $($member:ident)*) => { family!($ty in $ty, $versions, $($member)*) };
    ($flags:ident in $ty:ident, $versions:expr, $first:ident $($member:ident)*) => {
        Family {
            tag: <vk::$ty<'_> as vk::TaggedStructure>::STRUCTURE_TYPE,
            versions: $versions,
            members: &[
                (stringify!($first), 0),
                $((stringify!($member), (offset_of!(vk::$flags, $member) - offset_of!(vk::$flags, $first)) / 4),)*
            ],
        }
    };
}

const ANY: Range<u8> = 0..u8::MAX;

#[rustfmt::skip]
const FAMILIES: &[Family] = &[
    family!(PhysicalDeviceFeatures in PhysicalDeviceFeatures2, ANY, robust_buffer_access full_draw_index_uint32
        image_cube_array independent_blend geometry_shader tessellation_shader sample_rate_shading dual_src_blend
        logic_op multi_draw_indirect draw_indirect_first_instance depth_clamp depth_bias_clamp fill_mode_non_solid
        depth_bounds wide_lines large_points alpha_to_one multi_viewport sampler_anisotropy texture_compression_etc2
        texture_compression_astc_ldr texture_compression_bc occlusion_query_precise pipeline_statistics_query
        vertex_pipeline_stores_and_atomics fragment_stores_and_atomics shader_tessellation_and_geometry_point_size
        shader_image_gather_extended shader_storage_image_extended_formats shader_storage_image_multisample
        shader_storage_image_read_without_format shader_storage_image_write_without_format
        shader_uniform_buffer_array_dynamic_indexing shader_sampled_image_array_dynamic_indexing
        shader_storage_buffer_array_dynamic_indexing shader_storage_image_array_dynamic_indexing shader_clip_distance
        shader_cull_distance shader_float64 shader_int64 shader_int16 shader_resource_residency shader_resource_min_lod
        sparse_binding sparse_residency_buffer sparse_residency_image2_d sparse_residency_image3_d
        sparse_residency2_samples sparse_residency4_samples sparse_residency8_samples sparse_residency16_samples
        sparse_residency_aliased variable_multisample_rate inherited_queries),
    family!(PhysicalDeviceVulkan11Features, 2..u8::MAX, storage_buffer16_bit_access
        uniform_and_storage_buffer16_bit_access storage_push_constant16 storage_input_output16 multiview
        multiview_geometry_shader multiview_tessellation_shader variable_pointers_storage_buffer variable_pointers
        protected_memory sampler_ycbcr_conversion shader_draw_parameters),
    family!(PhysicalDeviceVulkan12Features, 2..u8::MAX, sampler_mirror_clamp_to_edge draw_indirect_count
        storage_buffer8_bit_access uniform_and_storage_buffer8_bit_access storage_push_constant8
        shader_buffer_int64_atomics shader_shared_int64_atomics shader_float16 shader_int8 descriptor_indexing
        shader_input_attachment_array_dynamic_indexing shader_uniform_texel_buffer_array_dynamic_indexing
        shader_storage_texel_buffer_array_dynamic_indexing shader_uniform_buffer_array_non_uniform_indexing
        shader_sampled_image_array_non_uniform_indexing shader_storage_buffer_array_non_uniform_indexing
        shader_storage_image_array_non_uniform_indexing shader_input_attachment_array_non_uniform_indexing
        shader_uniform_texel_buffer_array_non_uniform_indexing shader_storage_texel_buffer_array_non_uniform_indexing
        descriptor_binding_uniform_buffer_update_after_bind descriptor_binding_sampled_image_update_after_bind
        descriptor_binding_storage_image_update_after_bind descriptor_binding_storage_buffer_update_after_bind
        descriptor_binding_uniform_texel_buffer_update_after_bind
        descriptor_binding_storage_texel_buffer_update_after_bind descriptor_binding_update_unused_while_pending
        descriptor_binding_partially_bound descriptor_binding_variable_descriptor_count runtime_descriptor_array
        sampler_filter_minmax scalar_block_layout imageless_framebuffer uniform_buffer_standard_layout
        shader_subgroup_extended_types separate_depth_stencil_layouts host_query_reset timeline_semaphore
        buffer_device_address buffer_device_address_capture_replay buffer_device_address_multi_device
        vulkan_memory_model vulkan_memory_model_device_scope vulkan_memory_model_availability_visibility_chains
        shader_output_viewport_index shader_output_layer subgroup_broadcast_dynamic_id),
    family!(PhysicalDeviceVulkan13Features, 3..u8::MAX, robust_image_access inline_uniform_block
        descriptor_binding_inline_uniform_block_update_after_bind pipeline_creation_cache_control private_data
        shader_demote_to_helper_invocation shader_terminate_invocation subgroup_size_control compute_full_subgroups
        synchronization2 texture_compression_astc_hdr shader_zero_initialize_workgroup_memory dynamic_rendering
        shader_integer_dot_product maintenance4),
    family!(PhysicalDevice16BitStorageFeatures, 0..2, storage_buffer16_bit_access
        uniform_and_storage_buffer16_bit_access storage_push_constant16 storage_input_output16),
    family!(PhysicalDevice8BitStorageFeatures, 0..2, storage_buffer8_bit_access uniform_and_storage_buffer8_bit_access
        storage_push_constant8),
    family!(PhysicalDeviceBufferDeviceAddressFeatures, 0..2, buffer_device_address buffer_device_address_capture_replay
        buffer_device_address_multi_device),
    family!(PhysicalDeviceDescriptorIndexingFeatures, 0..2, shader_input_attachment_array_dynamic_indexing
        shader_uniform_texel_buffer_array_dynamic_indexing shader_storage_texel_buffer_array_dynamic_indexing
        shader_uniform_buffer_array_non_uniform_indexing shader_sampled_image_array_non_uniform_indexing
        shader_storage_buffer_array_non_uniform_indexing shader_storage_image_array_non_uniform_indexing
        shader_input_attachment_array_non_uniform_indexing shader_uniform_texel_buffer_array_non_uniform_indexing
        shader_storage_texel_buffer_array_non_uniform_indexing descriptor_binding_uniform_buffer_update_after_bind
        descriptor_binding_sampled_image_update_after_bind descriptor_binding_storage_image_update_after_bind
        descriptor_binding_storage_buffer_update_after_bind descriptor_binding_uniform_texel_buffer_update_after_bind
        descriptor_binding_storage_texel_buffer_update_after_bind descriptor_binding_update_unused_while_pending
        descriptor_binding_partially_bound descriptor_binding_variable_descriptor_count runtime_descriptor_array),
    family!(PhysicalDeviceMaintenance4Features, 0..3, maintenance4),
    family!(PhysicalDeviceMultiviewFeatures, 0..2, multiview multiview_geometry_shader multiview_tessellation_shader),
    family!(PhysicalDeviceScalarBlockLayoutFeatures, 0..2, scalar_block_layout),
    family!(PhysicalDeviceShaderAtomicInt64Features, 0..2, shader_buffer_int64_atomics shader_shared_int64_atomics),
    family!(PhysicalDeviceShaderDemoteToHelperInvocationFeatures, 0..3, shader_demote_to_helper_invocation),
    family!(PhysicalDeviceShaderDrawParametersFeatures, 0..2, shader_draw_parameters),
    family!(PhysicalDeviceShaderFloat16Int8Features, 0..2, shader_float16 shader_int8),
    family!(PhysicalDeviceShaderIntegerDotProductFeatures, 0..3, shader_integer_dot_product),
    family!(PhysicalDeviceShaderSubgroupExtendedTypesFeatures, 0..2, shader_subgroup_extended_types),
    family!(PhysicalDeviceShaderTerminateInvocationFeatures, 0..3, shader_terminate_invocation),
    family!(PhysicalDeviceUniformBufferStandardLayoutFeatures, 0..2, uniform_buffer_standard_layout),
    family!(PhysicalDeviceVariablePointersFeatures, 0..2, variable_pointers_storage_buffer variable_pointers),
    family!(PhysicalDeviceVulkanMemoryModelFeatures, 0..2, vulkan_memory_model vulkan_memory_model_device_scope
        vulkan_memory_model_availability_visibility_chains),
    family!(PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures, 0..3, shader_zero_initialize_workgroup_memory),
    family!(PhysicalDeviceAccelerationStructureFeaturesKHR, ANY, acceleration_structure
        acceleration_structure_capture_replay acceleration_structure_indirect_build acceleration_structure_host_commands
        descriptor_binding_acceleration_structure_update_after_bind),
    family!(PhysicalDeviceComputeShaderDerivativesFeaturesNV, ANY, compute_derivative_group_quads
        compute_derivative_group_linear),
    family!(PhysicalDeviceCooperativeMatrixFeaturesKHR, ANY, cooperative_matrix
        cooperative_matrix_robust_buffer_access),
    family!(PhysicalDeviceFragmentDensityMapFeaturesEXT, ANY, fragment_density_map),
    family!(PhysicalDeviceFragmentShaderBarycentricFeaturesKHR, ANY, fragment_shader_barycentric),
    family!(PhysicalDeviceFragmentShaderInterlockFeaturesEXT, ANY, fragment_shader_sample_interlock
        fragment_shader_pixel_interlock fragment_shader_shading_rate_interlock),
    family!(PhysicalDeviceMeshShaderFeaturesEXT, ANY, task_shader mesh_shader multiview_mesh_shader
        primitive_fragment_shading_rate_mesh_shader mesh_shader_queries),
    family!(PhysicalDeviceFragmentShadingRateFeaturesKHR, ANY, pipeline_fragment_shading_rate
        primitive_fragment_shading_rate attachment_fragment_shading_rate),
    family!(PhysicalDeviceMutableDescriptorTypeFeaturesEXT, ANY, mutable_descriptor_type),
    family!(PhysicalDeviceRayQueryFeaturesKHR, ANY, ray_query),
    family!(PhysicalDeviceRayTracingMaintenance1FeaturesKHR, ANY, ray_tracing_maintenance1
        ray_tracing_pipeline_trace_rays_indirect2),
    family!(PhysicalDeviceRayTracingPipelineFeaturesKHR, ANY, ray_tracing_pipeline
        ray_tracing_pipeline_shader_group_handle_capture_replay
        ray_tracing_pipeline_shader_group_handle_capture_replay_mixed ray_tracing_pipeline_trace_rays_indirect
        ray_traversal_primitive_culling),
    family!(PhysicalDeviceRayTracingPositionFetchFeaturesKHR, ANY, ray_tracing_position_fetch),
    family!(PhysicalDeviceShaderAtomicFloat2FeaturesEXT, ANY, shader_buffer_float16_atomics
        shader_buffer_float16_atomic_add shader_buffer_float16_atomic_min_max shader_buffer_float32_atomic_min_max
        shader_buffer_float64_atomic_min_max shader_shared_float16_atomics shader_shared_float16_atomic_add
        shader_shared_float16_atomic_min_max shader_shared_float32_atomic_min_max shader_shared_float64_atomic_min_max
        shader_image_float32_atomic_min_max sparse_image_float32_atomic_min_max),
    family!(PhysicalDeviceShaderAtomicFloatFeaturesEXT, ANY, shader_buffer_float32_atomics
        shader_buffer_float32_atomic_add shader_buffer_float64_atomics shader_buffer_float64_atomic_add
        shader_shared_float32_atomics shader_shared_float32_atomic_add shader_shared_float64_atomics
        shader_shared_float64_atomic_add shader_image_float32_atomics shader_image_float32_atomic_add
        sparse_image_float32_atomics sparse_image_float32_atomic_add),
    family!(PhysicalDeviceShaderClockFeaturesKHR, ANY, shader_subgroup_clock shader_device_clock),
    family!(PhysicalDeviceShaderFloatControls2FeaturesKHR, ANY, shader_float_controls2),
    family!(PhysicalDeviceShaderImageAtomicInt64FeaturesEXT, ANY, shader_image_int64_atomics
        sparse_image_int64_atomics),
    family!(PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR, ANY, shader_maximal_reconvergence),
    family!(PhysicalDeviceShaderQuadControlFeaturesKHR, ANY, shader_quad_control),
    family!(PhysicalDeviceShaderSubgroupRotateFeaturesKHR, ANY, shader_subgroup_rotate
        shader_subgroup_rotate_clustered),
    family!(PhysicalDeviceTransformFeedbackFeaturesEXT, ANY, transform_feedback geometry_streams),
];
