use spirv_std::arch::{emit_mesh_tasks_ext_payload, set_mesh_outputs_ext};
use spirv_std::glam::{UVec3, Vec4, uvec3, vec4};
use spirv_std::spirv;

pub enum Column {
    Hidden,
    Shaded(f32),
}

#[spirv(task_ext(threads(1)))]
pub fn task(#[spirv(push_constant)] shade: &f32, #[spirv(task_payload_workgroup_ext)] columns: &mut [Column; 2]) {
    *columns = [Column::Hidden, Column::Shaded(*shade)];
    unsafe { emit_mesh_tasks_ext_payload(2, 1, 1, columns) }
}

/// A column of pixels, of which each invocation makes one corner.
#[spirv(mesh_ext(threads(4), output_vertices = 4, output_primitives_ext = 2, output_triangles_ext))]
pub fn mesh(
    #[spirv(workgroup_id)] group: UVec3,
    #[spirv(local_invocation_index)] index: u32,
    #[spirv(task_payload_workgroup_ext)] columns: &[Column; 2],
    #[spirv(position)] positions: &mut [Vec4; 4],
    #[spirv(primitive_triangle_indices_ext)] triangles: &mut [UVec3; 2],
    #[spirv(cull_primitive_ext)] culled: &mut [bool; 2],
    shades: &mut [f32; 4],
    #[spirv(per_primitive_ext)] tags: &mut [u32; 2],
) {
    unsafe { set_mesh_outputs_ext(4, 2) };
    let column = &columns[group.x as usize];
    let corner = index as usize;
    positions[corner] = vec4((group.x + index % 2) as f32 - 1.0, (index / 2 * 2) as f32 - 1.0, 0.0, 1.0);
    shades[corner] = if let Column::Shaded(shade) = column { *shade } else { 0.0 };
    if let Some(triangle) = triangles.get_mut(corner) {
        *triangle = uvec3(0, 1, 2) + index;
        culled[corner] = matches!(column, Column::Hidden);
        tags[corner] = 10 + index;
    }
}

#[spirv(fragment)]
pub fn paint(shade: f32, #[spirv(per_primitive_ext, flat)] tag: u32, colour: &mut Vec4) {
    *colour = vec4(shade, tag as f32, 0.0, 1.0);
}
