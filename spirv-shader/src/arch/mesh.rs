//! Task and mesh shaders.

/// Says how many vertices and primitives the workgroup's mesh has.
///
/// # Safety
/// All invocations make the same call, once, before any writes an output. The counts are within the stage's modes.
#[inline]
pub unsafe fn set_mesh_outputs_ext(vertex_count: u32, primitive_count: u32) {
    call!(SetMeshOutputsEXT(vertex_count => u32, primitive_count => u32));
}

/// Ends the task, and starts a grid of mesh workgroups.
///
/// # Safety
/// All invocations make the same call, and the counts are within the device's limits.
#[inline]
pub unsafe fn emit_mesh_tasks_ext(group_count_x: u32, group_count_y: u32, group_count_z: u32) -> ! {
    terminate!(EmitMeshTasksEXT(group_count_x => u32, group_count_y => u32, group_count_z => u32))
}

/// [`emit_mesh_tasks_ext`] with data for the meshes.
///
/// # Safety
/// As for that. `payload` is the whole of the parameter that has `task_payload_workgroup_ext`.
pub unsafe fn emit_mesh_tasks_ext_payload<T>(
    group_count_x: u32,
    group_count_y: u32,
    group_count_z: u32,
    payload: &mut T,
) -> ! {
    terminate!(EmitMeshTasksEXT(group_count_x => u32, group_count_y => u32, group_count_z => u32, ptr &raw mut *payload))
}
