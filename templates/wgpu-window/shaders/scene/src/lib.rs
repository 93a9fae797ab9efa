//! The shaders. The app's structs for their vertices and their uniforms are generated from these.

pub mod overlay;

use spirv_shader::glam::{Vec2, Vec3, Vec4, vec2};
use spirv_shader::spirv;

#[repr(C)]
pub struct Frame {
    pub seconds: f32,
    /// The window's width over its height.
    pub aspect: f32,
}

#[spirv(vertex)]
pub fn place(
    corner: Vec2,
    colour: Vec3,
    #[spirv(uniform, descriptor_set = 0, binding = 0)] frame: &Frame,
    #[spirv(position)] position: &mut Vec4,
    shade: &mut Vec3,
) {
    let turned = Vec2::from_angle(frame.seconds).rotate(corner);
    *position = (turned / vec2(frame.aspect, 1.0)).extend(0.0).extend(1.0);
    *shade = colour;
}

#[spirv(fragment)]
pub fn paint(shade: Vec3, pixel: &mut Vec4) {
    *pixel = shade.extend(1.0);
}
