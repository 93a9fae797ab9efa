//! Each function computes what the HLSL file of its name does.

use spirv_shader::arch::workgroup_memory_barrier_with_group_sync as barrier;
use spirv_shader::glam::{UVec3, Vec3, Vec4, vec3};
use spirv_shader::spirv;

/// The side of the pictures.
const SIZE: usize = 512;

#[spirv(compute(threads(16, 16)))]
pub fn matrix_product(
    #[spirv(global_invocation_id)] cell: UVec3,
    #[spirv(local_invocation_id)] local: UVec3,
    #[spirv(workgroup)] left: &mut [[f32; 16]; 16],
    #[spirv(workgroup)] right: &mut [[f32; 16]; 16],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[f32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [f32],
) {
    const ORDER: usize = 384;
    let row = cell.y as usize;
    let column = cell.x as usize;
    let x = local.x as usize;
    let y = local.y as usize;
    let mut sum = 0.0;
    for start in (0..ORDER).step_by(16) {
        left[y][x] = input[row * ORDER + start + x];
        right[y][x] = input[ORDER * ORDER + (start + y) * ORDER + column];
        barrier();
        sum += left[y].iter().zip(right.iter()).map(|(factor, row)| factor * row[x]).sum::<f32>();
        barrier();
    }
    output[row * ORDER + column] = sum;
}

#[spirv(compute(threads(256)))]
pub fn reduction(
    #[spirv(global_invocation_id)] global: UVec3,
    #[spirv(local_invocation_id)] local: UVec3,
    #[spirv(workgroup_id)] group: UVec3,
    #[spirv(workgroup)] sums: &mut [f32; 256],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[f32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [f32],
) {
    let index = local.x as usize;
    sums[index] = input[global.x as usize];
    barrier();
    for count in (0..8).map(|step| 128 >> step) {
        if index < count {
            sums[index] += sums[index + count];
        }
        barrier();
    }
    if index == 0 {
        output[group.x as usize] = sums[0];
    }
}

#[spirv(compute(threads(64)))]
pub fn n_body(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[Vec4],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [Vec4],
) {
    let body = input[id.x as usize];
    let pull_of = |other: &Vec4| {
        let towards = other.truncate() - body.truncate();
        let nearness = (towards.length_squared() + 0.01).sqrt().recip();
        towards * (other.w * nearness * nearness * nearness)
    };
    output[id.x as usize] = input[..4096].iter().map(pull_of).sum::<Vec3>().extend(body.w);
}

#[spirv(compute(threads(8, 8)))]
pub fn blur(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[f32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [f32],
) {
    const WEIGHTS: [f32; 4] = [0.3125, 0.234375, 0.09375, 0.015625];
    let weight = |distance: i32| WEIGHTS[distance.unsigned_abs() as usize];
    let moved = |from: u32, by: i32| (from as i32 + by).clamp(0, SIZE as i32 - 1) as usize;
    let mut sum = 0.0;
    for dy in -3..=3 {
        for dx in -3..=3 {
            sum += input[moved(id.y, dy) * SIZE + moved(id.x, dx)] * weight(dx) * weight(dy);
        }
    }
    output[id.y as usize * SIZE + id.x as usize] = sum;
}

fn clearance(at: Vec3) -> f32 {
    if at.y > 2.0 {
        return at.y - 1.5;
    }
    let repeated = |along: f32| (along * 0.25 - (along * 0.25).floor()) * 4.0 - 2.0;
    (vec3(repeated(at.x), at.y, repeated(at.z)).length() - 1.0).min(at.y + 1.0)
}

/// The distance to a surface.
fn march(from: Vec3, direction: Vec3, steps: u32) -> Option<f32> {
    let mut travelled = 0.05;
    for _ in 0..steps {
        let room = clearance(from + direction * travelled);
        if room < 0.002 {
            return Some(travelled);
        }
        travelled += room;
        if travelled > 40.0 {
            break;
        }
    }
    None
}

#[spirv(compute(threads(8, 8)))]
pub fn ray_march(
    #[spirv(global_invocation_id)] id: UVec3,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 0)] input: &[f32],
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [f32],
) {
    let eye = vec3(input[0], 3.0, input[1]);
    let direction = vec3(id.x as f32 / SIZE as f32 - 0.5, 0.2 - id.y as f32 / SIZE as f32, 0.8).normalize();
    output[id.y as usize * SIZE + id.x as usize] = march(eye, direction, 96).map_or(0.9, |depth| {
        let hit = eye + direction * depth;
        let colour = if hit.y < -0.99 { 0.4 } else { 0.7 };
        let light = if march(hit, vec3(0.48, 0.8, -0.36), 32).is_some() { 0.3 } else { 1.0 };
        colour * light * (-0.02 * depth).exp()
    });
}
