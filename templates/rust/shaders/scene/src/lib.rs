//! The shaders. The app depends on this crate too, for `Frame`.

use bytemuck::{Pod, Zeroable};
use spirv_shader::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use spirv_shader::spirv;

const BACKGROUND: Vec3 = vec3(0.0, 0.0, 0.0);

/// What the app pushes for each frame.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    pub seconds: f32,
    /// The window's width over its height.
    pub aspect: f32,
}

enum Shape {
    Ring { radius: f32 },
    Square { side: f32 },
}

impl Shape {
    fn distance(&self, point: Vec2) -> f32 {
        match self {
            Self::Ring { radius } => (point.length() - radius).abs(),
            Self::Square { side } => (point.abs().max_element() - side / 2.0).abs(),
        }
    }
}

/// One triangle that covers the window.
#[spirv(vertex)]
pub fn main_vs(#[spirv(vertex_index)] index: u32, #[spirv(position)] position: &mut Vec4, point: &mut Vec2) {
    *point = [vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)][index as usize];
    *position = point.extend(0.0).extend(1.0);
}

#[spirv(fragment)]
pub fn main_fs(point: Vec2, #[spirv(push_constant)] frame: &Frame, colour: &mut Vec4) {
    let point = Vec2::from_angle(frame.seconds / 2.0).rotate(point * vec2(frame.aspect, 1.0));
    let lights =
        [(Shape::Ring { radius: 0.7 }, vec3(1.0, 0.2, 0.0)), (Shape::Square { side: 0.7 }, vec3(0.0, 0.5, 1.0))];
    let glow: Vec3 = lights.iter().map(|(shape, tint)| tint * (-20.0 * shape.distance(point)).exp()).sum();
    *colour = (BACKGROUND + glow).extend(1.0);
}

/// Shader code runs on the host too: `cargo test -p scene`.
#[test]
fn the_ring_is_orange() {
    let mut colour = Vec4::ZERO;
    main_fs(vec2(0.7, 0.0), &Frame { seconds: 0.0, aspect: 1.0 }, &mut colour);
    assert!(colour.abs_diff_eq(Vec4::new(1.0, 0.2, 0.0, 1.0), 0.01));
}
