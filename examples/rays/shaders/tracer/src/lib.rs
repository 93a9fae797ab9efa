//! Follows rays from each pixel through a scene. The app builds that scene from the types here.

mod light;
mod scene;

use bytemuck::{Pod, Zeroable};
use spirv_shader::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use spirv_shader::spirv;

use scene::Ray;
pub use scene::{Material, Object, Scene, Shape, Triangle};

/// Where the samples of a pixel lie.
const SAMPLES: [Vec2; 4] = [vec2(-0.375, -0.125), vec2(0.125, -0.375), vec2(0.375, 0.125), vec2(-0.125, 0.375)];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    pub scene: Scene,
    pub size: Vec2,
    pub seconds: f32,
    pub exposure: f32,
}

impl Frame {
    fn camera_ray(&self, pixel: Vec2) -> Ray {
        let (sine, cosine) = (self.seconds * 0.15).sin_cos();
        let origin = vec3(8.5 * sine, 2.8, 8.5 * cosine);
        let forward = (vec3(0.0, 0.6, 0.0) - origin).normalize();
        let right = forward.cross(Vec3::Y).normalize();
        let offset = (pixel - self.size / 2.0) / self.size.y;
        Ray { origin, direction: (1.6 * forward + offset.x * right + offset.y * forward.cross(right)).normalize() }
    }
}

/// One triangle that covers the window.
#[spirv(vertex)]
pub fn main_vs(#[spirv(vertex_index)] index: u32, #[spirv(position)] position: &mut Vec4) {
    *position = [vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)][index as usize].extend(0.0).extend(1.0);
}

#[spirv(fragment)]
pub fn main_fs(#[spirv(frag_coord)] pixel: Vec4, #[spirv(push_constant)] frame: &Frame, colour: &mut Vec4) {
    let rays = SAMPLES.iter().map(|offset| frame.camera_ray(vec2(pixel.x, pixel.y) + offset));
    let exposed = rays.map(|ray| 1.0 - (-frame.exposure * light::along(&frame.scene, ray)).exp());
    *colour = (exposed.sum::<Vec3>() / SAMPLES.len() as f32).extend(1.0);
}
