//! What the library does on the host.
#![allow(unsafe_code, reason = "much of the API is unsafe")]

use half::f16;
use spirv_shader::glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use spirv_shader::matrix::Matrix4x3;
use spirv_shader::{ByteAddressableBuffer, DevicePtr, arch, debug_printfln, float, spirv};

#[test]
fn every_half_widens_and_rounds_as_ieee_754_says() {
    for bits in (0..=u16::MAX).filter(|&bits| !f16::from_bits(bits).is_nan()) {
        let exact = f16::from_bits(bits).to_f32();
        assert_eq!(float::f16_to_f32(bits.into()).to_bits(), exact.to_bits());
        let middle = (exact + f16::from_bits(bits + 1).to_f32()) / 2.0;
        for value in [exact, middle.next_down(), middle, middle.next_up()].into_iter().filter(|value| !value.is_nan()) {
            assert_eq!(float::f32_to_f16(value), f16::from_f32(value).to_bits().into(), "{value:e}");
        }
    }
    assert_eq!([65519.0, 65520.0, f32::MAX].map(float::f32_to_f16), [0x7bff, 0x7c00, 0x7c00]);
    assert!(float::f16_to_f32(float::f32_to_f16(f32::NAN)).is_nan());
}

#[test]
fn normalised_lanes_clamp_and_start_at_the_low_bits() {
    assert_eq!(float::vec4_to_u8x4_unorm(vec4(-1.0, 0.2, 1.0, 7.0)), 0xffff_3300);
    assert_eq!(float::vec4_to_u8x4_snorm(vec4(-2.0, 0.0, 1.0, -0.25)), 0xe07f_0081);
    assert_eq!(float::u8x4_to_vec4_snorm(0x7f00_8180), vec4(-1.0, -1.0, 0.0, 1.0));
    assert_eq!(float::vec2_to_u16x2_snorm(vec2(1.0, -1.0)), 0x8001_7fff);
    assert_eq!(float::u16x2_to_vec2_unorm(0xffff_0000), Vec2::Y);
}

#[test]
fn atomics_return_what_was_there() {
    let mut word = u32::MAX;
    unsafe {
        assert_eq!(arch::atomic_i_add::<_, 1, 0>(&mut word, 3), u32::MAX);
        assert_eq!(arch::atomic_compare_exchange::<_, 1, 0, 0>(&mut word, 9, 1), 2);
        assert_eq!(arch::atomic_compare_exchange::<_, 1, 0, 0>(&mut word, 9, 2), 2);
        assert_eq!(arch::atomic_u_min::<_, 1, 0>(&mut word, 4), 9);
    }
    assert_eq!(word, 4);
}

#[test]
#[should_panic = "does not end within the buffer"]
fn a_byte_buffer_checks_the_end_of_a_value() {
    unsafe { ByteAddressableBuffer::from_slice(&[0; 4]).load::<Vec3>(8) };
}

#[test]
#[should_panic = "`OpControlBarrier` works only in a shader on a device"]
fn what_needs_a_device_says_so() {
    arch::workgroup_memory_barrier_with_group_sync();
}

#[test]
fn a_device_pointer_has_64_bits_and_counts_in_elements() {
    assert_eq!([size_of::<DevicePtr<u8>>(), align_of::<DevicePtr<u8>>()], [8, 8]);
    let start = DevicePtr::<Vec4>::new(0xffff_fff0);
    assert_eq!(
        [start.add(2), start.sub(1), start.offset(-2)].map(DevicePtr::addr),
        [0x1_0000_0010, 0xffff_ffe0, 0xffff_ffd0]
    );
    assert_eq!(start.offset_from(start.add(3)), -3);
    assert!(unsafe { DevicePtr::<u32>::default().as_ref() }.is_none());

    let mut numbers = [1, 2, 3];
    unsafe { DevicePtr::on_host(numbers.as_mut_ptr()).add(1).as_mut_slice(2).reverse() };
    assert_eq!(numbers, [1, 3, 2]);
}

#[test]
fn a_matrix_of_three_rows_is_the_same_transform() {
    let transform = Mat4::from_rotation_translation(Quat::from_rotation_y(1.0), vec3(1.0, 2.0, 3.0));
    let matrix = Matrix4x3::from_mat4(transform);
    assert_eq!(matrix.w_axis, vec3(1.0, 2.0, 3.0));
    assert_eq!(matrix.to_mat4(), transform);
}

#[test]
fn printing_evaluates_each_value_once() {
    let mut counter = 1..;
    debug_printfln!("%u %x %v2f", counter.next().unwrap(), counter.next().unwrap(), Vec2::ONE);
    assert_eq!(counter.next(), Some(3));
}

/// Parameters may be named as the function is, be patterns, be raw, or be configured away.
#[spirv(compute(threads(r#type)))]
fn fill(
    #[spirv(workgroup, length = r#type)] fill: &mut [u32],
    #[cfg(false)]
    #[spirv(push_constant)]
    absent: &u32,
    #[spirv(spec_constant(id = 0, default = 2))] r#type: u32,
    #[spirv(local_invocation_id)] [x, _, _]: [u32; 3],
) {
    fill[x as usize] = r#type;
}

#[test]
fn an_entry_point_stays_a_function() {
    let mut shared = [0; 2];
    fill(&mut shared, 2, [1, 0, 0]);
    assert_eq!(shared, [0, 2]);
}
