use spirv_shader::glam::vec2;
use spirv_shader::{debug_printf, spirv};

#[spirv(compute(threads(1)))]
pub fn values(#[spirv(push_constant)] number: &u32) {
    debug_printf!("%u is %x, 100%% {sure}", *number, *number);
    debug_printf!("%d at %1.1v2f", -(*number as i32), vec2(0.5, *number as f32));
}

#[spirv(compute(threads(1)))]
pub fn panics(#[spirv(push_constant)] number: &u32) {
    assert!(*number != 0, "100% empty");
    assert!(*number != 1, "{number} is too few");
    let rest = number.checked_sub(3).expect("at least three");
    let factor = [2, 3][rest as usize];
    debug_printf!("%u", factor);
}
