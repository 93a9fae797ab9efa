use spirv_std::arch::{emit_vertex, end_primitive, workgroup_memory_barrier_with_group_sync};
use spirv_std::glam::{Vec2, Vec3, Vec4, vec2, vec4};
use spirv_std::spirv;

#[spirv(vertex)]
pub fn point(#[spirv(vertex_index)] index: u32, #[spirv(position)] position: &mut Vec4, weight: &mut f32) {
    *position = vec4(index as f32 - 1.0, -1.0, 0.0, 1.0);
    *weight = index as f32 + 1.0;
}

/// Each invocation writes its own weight, and then the first reads them all.
#[spirv(tessellation_control(output_vertices = 3))]
pub fn control(
    #[spirv(invocation_id)] id: u32,
    weights: &[f32; 3],
    squares: &mut [f32; 3],
    #[spirv(patch)] total: &mut f32,
    #[spirv(tess_level_outer)] outer: &mut [f32; 4],
    #[spirv(tess_level_inner)] inner: &mut [f32; 2],
) {
    squares[id as usize] = weights[id as usize] * weights[id as usize];
    workgroup_memory_barrier_with_group_sync();
    if id == 0 {
        *total = squares.iter().sum();
        outer.fill(2.0);
        inner.fill(2.0);
    }
}

#[spirv(tessellation_evaluation(quads, spacing_equal, vertex_order_ccw))]
pub fn evaluation(
    #[spirv(tess_coord)] place: Vec3,
    squares: [f32; 3],
    #[spirv(patch)] total: f32,
    #[spirv(position)] position: &mut Vec4,
    shade: &mut Vec4,
) {
    *position = (place.truncate() * 2.0 - 1.0).extend(0.0).extend(1.0);
    *shade = vec4(place.x, place.y, squares[2], total);
}

/// Makes a column of pixels of each point.
#[spirv(geometry(input_points, output_triangle_strip, output_vertices = 4, invocations = 2))]
pub fn columns(
    #[spirv(invocation_id)] row: u32,
    #[spirv(primitive_id)] primitive: u32,
    #[spirv(position)] [corner]: [Vec4; 1],
    weight: &[f32; 1],
    #[spirv(position)] position: &mut Vec4,
    shade: &mut Vec4,
) {
    for offset in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
        *position = corner + (offset + vec2(0.0, row as f32)).extend(0.0).extend(0.0);
        *shade = vec4(weight[0], row as f32, primitive as f32, 1.0);
        unsafe { emit_vertex() };
    }
    unsafe { end_primitive() };
}

#[spirv(fragment)]
pub fn paint(shade: Vec4, colour: &mut Vec4) {
    *colour = shade;
}
