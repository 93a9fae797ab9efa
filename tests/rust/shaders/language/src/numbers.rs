use spirv_shader::glam::{IVec3, Mat4, Quat, Vec3};

use crate::{Row, digest};

pub fn narrow_integers(input: &Row, output: &mut Row) {
    let bytes = input[0].to_le_bytes();
    let short = input[1] as i16;
    *output = [
        u32::from_be_bytes(bytes.map(|byte| byte.saturating_mul(2).rotate_right(3))),
        (bytes[0] as i8).wrapping_abs() as u32,
        short.saturating_sub(input[2] as i16) as u32,
        short.rem_euclid(i16::from(bytes[1]) + 1) as u32,
        short.swap_bytes().leading_zeros(),
        bytes[2].isqrt().into(),
        bytes[3].midpoint(bytes[0]).into(),
        short.wrapping_pow(input[3] % 9) as u32,
    ];
}

pub fn wide_integers(input: &Row, output: &mut Row) {
    let join = |words: &[u32]| words.iter().fold(0, |number, &word| number << 32 | u128::from(word));
    let split = |number: u128| digest([0, 32, 64, 96].map(|shift| (number >> shift) as u32));
    let left = join(&input[..4]);
    let right = join(&input[4..]) >> (input[0] % 120) | 1;
    *output = [
        left.wrapping_mul(right),
        left / right,
        (left as i128).wrapping_rem(right as i128) as u128,
        left.rotate_left(input[1]),
        left.checked_mul(right >> 100).unwrap_or(1),
        (left as i128).saturating_add(right as i128) as u128,
        (left as u64 / (right as u64 >> 20 | 1)).into(),
        right.ilog2().into(),
    ]
    .map(split);
}

pub fn checked_arithmetic(input: &Row, output: &mut Row) {
    let [left, right] = [input[0] >> (input[2] % 32), input[1] >> (input[3] % 32)];
    *output = [
        left.checked_add(right),
        left.checked_sub(right),
        left.checked_mul(right),
        left.checked_div(right % 3),
        left.checked_pow(right % 5),
        left.checked_shl(right % 64),
        left.checked_next_power_of_two(),
        left.checked_ilog10(),
    ]
    .map(|result| result.unwrap_or(0xdead));
}

pub fn casts(input: &Row, output: &mut Row) {
    let edges = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.75, 255.5, 3e9, -3e9, input[1] as i16 as f32 / 8.0];
    let float = edges[input[0] as usize % 8];
    *output = [
        float as u32,
        float as i32 as u32,
        float as u8 as u32,
        float as i16 as u32,
        (float as i64 >> 8) as u32,
        float.max(1.0).to_bits(),
        float.total_cmp(&-0.75) as u32,
        float.classify() as u32,
    ];
}

/// Exact results, and others that are exact once they are rounded.
pub fn float_methods(input: &Row, output: &mut Row) {
    let quarter = input[0] as i8 as f32 / 4.0;
    let whole = (input[1] % 9 + 1) as f32;
    let near = |float: f32| (float * 16.0).round();
    *output = [
        quarter.round() + quarter.floor() * 128.0,
        quarter.round_ties_even() + quarter.fract(),
        near(quarter.rem_euclid(whole)),
        near(whole.powi(3).cbrt()),
        near((3.0 * whole).hypot(4.0 * whole)),
        near(whole.ln().exp()),
        near((whole / 16.0).sin().atan2((whole / 16.0).cos())),
        quarter.clamp(-whole, whole).copysign(-1.0),
    ]
    .map(|float| (float * 4.0) as i32 as u32);
}

pub fn vectors(input: &Row, output: &mut Row) {
    let point = IVec3::from_array([0, 1, 2].map(|lane| input[lane] as i8 as i32));
    let turn = Quat::from_axis_angle(Vec3::AXES[input[3] as usize % 3], core::f32::consts::FRAC_PI_2);
    let transform = Mat4::from_scale_rotation_translation(Vec3::splat(2.0), turn, Vec3::X);
    let moved = transform.transform_point3(point.as_vec3());
    let back = transform.inverse().transform_point3(moved);
    moved.round().as_ivec3().as_uvec3().write_to_slice(&mut output[..3]);
    back.round().as_ivec3().cross(IVec3::ONE).as_uvec3().write_to_slice(&mut output[3..6]);
    output[6] = point.cmpgt(IVec3::ZERO).bitmask();
}
