use spirv_std::arch::{execute_callable_at, ignore_intersection, report_intersection, terminate_ray};
use spirv_std::glam::{UVec3, Vec2, Vec3, Vec4, vec3, vec4};
use spirv_std::matrix::Matrix4x3;
use spirv_std::ray_tracing::{AccelerationStructure, RayFlags};
use spirv_std::spirv;

pub enum Outcome {
    Pending,
    Missed(f32),
    Triangle { distance: f32, weights: Vec2 },
    Shape([f32; 3]),
}

/// The ray of lane `x` starts at `(10 x + 0.25, 0.5, 0)`, and goes along z.
pub(crate) fn origin(lane: u32) -> Vec3 {
    vec3(lane as f32 * 10.0 + 0.25, 0.5, 0.0)
}

#[spirv(ray_generation)]
pub fn generation(
    #[spirv(launch_id)] id: UVec3,
    #[spirv(descriptor_set = 0, binding = 0)] scene: &AccelerationStructure,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [Vec4],
    #[spirv(ray_payload)] outcome: &mut Outcome,
    #[spirv(callable_data)] report: &mut Vec4,
) {
    *outcome = Outcome::Pending;
    unsafe { scene.trace_ray(RayFlags::NONE, 0xff, 0, 0, 0, origin(id.x), 0.0, Vec3::Z, 100.0, outcome) };
    *report = match *outcome {
        Outcome::Pending => Vec4::ZERO,
        Outcome::Missed(sky) => vec4(sky, 0.0, 0.0, 1.0),
        Outcome::Triangle { distance, weights } => vec4(distance, weights.x, weights.y, 2.0),
        Outcome::Shape(facts) => Vec3::from(facts).extend(3.0),
    };
    unsafe { execute_callable_at(0, report) };
    output[id.x as usize] = *report;
}

#[spirv(miss)]
pub fn miss(#[spirv(shader_record_buffer)] sky: &f32, #[spirv(incoming_ray_payload)] outcome: &mut Outcome) {
    *outcome = Outcome::Missed(*sky);
}

#[spirv(any_hit)]
pub fn cut_out(#[spirv(instance_custom_index)] instance: u32) {
    unsafe { if instance == 1 { ignore_intersection() } else { terminate_ray() } }
}

#[spirv(closest_hit)]
pub fn triangle(
    #[spirv(ray_tmax)] distance: f32,
    #[spirv(hit_attribute)] weights: &Vec2,
    #[spirv(incoming_ray_payload)] outcome: &mut Outcome,
) {
    *outcome = Outcome::Triangle { distance, weights: *weights };
}

#[spirv(intersection)]
pub fn plane(#[spirv(object_ray_origin)] origin: Vec3, #[spirv(hit_attribute)] height: &mut f32) {
    *height = origin.y;
    unsafe { report_intersection(0.5 - origin.z, 9) };
}

#[spirv(closest_hit)]
pub fn shape(
    #[spirv(hit_kind)] kind: u32,
    #[spirv(object_to_world)] transform: Matrix4x3,
    #[spirv(hit_attribute)] height: &f32,
    #[spirv(incoming_ray_payload)] outcome: &mut Outcome,
) {
    *outcome = Outcome::Shape([kind as f32, transform.w_axis.x, *height]);
}

#[spirv(callable)]
pub fn callable(#[spirv(incoming_callable_data)] report: &mut Vec4) {
    report.w *= 100.0;
}
