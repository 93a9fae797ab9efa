use spirv_shader::glam::vec2;
use spirv_shader::{debug_printf, spirv};

#[spirv(compute(threads(1)))]
pub fn values(#[spirv(push_constant)] number: &u32) {
    debug_printf!("%u is %x, 100%% {sure}", *number, *number);
    debug_printf!("%d at %1.1v2f", -(*number as i32), vec2(0.5, *number as f32));
}
