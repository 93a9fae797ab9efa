use spirv_shader::arch::{self, Derivative};
use spirv_shader::glam::{IVec2, Vec2, Vec4, Vec4Swizzles, vec2, vec4};
use spirv_shader::{Image, spirv};

/// One triangle that covers the target.
#[spirv(vertex)]
pub fn screen(#[spirv(vertex_index)] index: u32, #[spirv(position)] position: &mut Vec4) {
    tagged_screen(index, position, &mut Vec2::default(), &mut 0);
}

#[spirv(vertex)]
pub fn mapped_screen(#[spirv(vertex_index)] index: u32, #[spirv(position)] position: &mut Vec4, uv: &mut Vec2) {
    tagged_screen(index, position, uv, &mut 0);
}

#[spirv(vertex)]
pub fn tagged_screen(
    #[spirv(vertex_index)] index: u32,
    #[spirv(position, invariant)] position: &mut Vec4,
    uv: &mut Vec2,
    #[spirv(flat, location = 3)] tag: &mut i32,
) {
    *uv = vec2((index & 1) as f32, (index >> 1) as f32) * 2.0;
    *position = (*uv * 2.0 - 1.0).extend(0.0).extend(1.0);
    *tag = index as i32 - 7;
}

#[spirv(fragment)]
pub fn varyings(uv: Vec2, #[spirv(flat, location = 3)] tag: i32, colour: &mut Vec4) {
    *colour = vec4(uv.x, uv.dfdy().y, (uv.x * 3.0).fwidth(), tag as f32);
}

#[spirv(fragment)]
pub fn discards(#[spirv(frag_coord)] pixel: Vec4, colour: &mut Vec4) {
    *colour = Vec4::ONE;
    match pixel.xy().as_ivec2() {
        IVec2::X => arch::kill(),
        IVec2::Y => arch::demote_to_helper_invocation(),
        _ => {}
    }
}

#[spirv(fragment(depth_greater))]
pub fn deeper(uv: Vec2, #[spirv(frag_depth)] depth: &mut f32) {
    *depth = uv.x;
}

#[spirv(fragment)]
pub fn subpass(
    #[spirv(descriptor_set = 0, binding = 0, input_attachment_index = 0)] light: &Image!(subpass, type = f32),
    #[spirv(descriptor_set = 0, binding = 1, input_attachment_index = 1)] count: &Image!(subpass, type = u32),
    colour: &mut Vec4,
) {
    *colour = Vec4::splat(light.read_subpass(IVec2::ONE).x * count.read_subpass(IVec2::ZERO).x as f32);
}

#[spirv(fragment)]
pub fn corners(#[spirv(per_vertex)] uv: &[Vec2; 3], #[spirv(bary_coord)] weights: [f32; 3], colour: &mut Vec4) {
    let blended: Vec2 = uv.iter().zip(weights).map(|(corner, weight)| corner * weight).sum();
    *colour = vec4(blended.x, blended.y, uv[1].x, uv[2].y);
}

#[spirv(fragment(pixel_interlock_ordered_ext, early_fragment_tests))]
pub fn interlocked(
    #[spirv(frag_coord)] pixel: Vec4,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] counts: &mut [[u32; 2]; 2],
) {
    unsafe { arch::begin_invocation_interlock() };
    counts[pixel.y as usize % 2][pixel.x as usize % 2] += 1;
    unsafe { arch::end_invocation_interlock() };
}
