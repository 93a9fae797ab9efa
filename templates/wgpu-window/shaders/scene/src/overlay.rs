//! The rectangles that show a compile error.

use spirv_shader::glam::{Vec2, Vec4};
use spirv_shader::spirv;

#[spirv(vertex)]
pub fn place(corner: Vec2, colour: Vec4, #[spirv(position)] position: &mut Vec4, shade: &mut Vec4) {
    *position = corner.extend(0.0).extend(1.0);
    *shade = colour;
}

#[spirv(fragment)]
pub fn paint(shade: Vec4, pixel: &mut Vec4) {
    *pixel = shade;
}
