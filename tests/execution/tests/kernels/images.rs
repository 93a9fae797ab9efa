//! Images and samplers.

use execution_tests::kernel::{Argument, bytes, compile_c, kernel};
use execution_tests::tools::text;
use opencl3::memory::*;

/// An image whose channels count up from 0.
fn counting(kind: u32, extent: [usize; 3]) -> Argument {
    let channels: Vec<f32> = (0..4 * extent.iter().product::<usize>()).map(|index| index as f32).collect();
    Argument::Image { kind, channel: CL_FLOAT, extent, data: bytes(&channels) }
}

#[test]
fn each_kind_is_read_and_measured() {
    let outcome = kernel(
        "put(read_imagef(line, 2).y); put(get_image_width(line));
        put(read_imagef(lines, (int2)(1, 2)).x); put(get_image_array_size(lines));
        put(read_imagef(plane, (int2)(3, 1)).x); put(get_image_height(plane)); put2(get_image_dim(plane));
        put(read_imagef(planes, (int4)(1, 0, 2, 0)).x); put(get_image_array_size(planes)); put2(get_image_dim(planes));
        put(read_imagef(volume, (int4)(1, 2, 3, 0)).x); put(get_image_depth(volume)); put4(get_image_dim(volume));
        put(get_image_channel_data_type(plane) == CLK_FLOAT); put(get_image_channel_order(plane) == CLK_RGBA);",
    )
    .taking("read_only image1d_t line", counting(CL_MEM_OBJECT_IMAGE1D, [5, 1, 1]))
    .taking("read_only image1d_array_t lines", counting(CL_MEM_OBJECT_IMAGE1D_ARRAY, [2, 3, 1]))
    .taking("read_only image2d_t plane", counting(CL_MEM_OBJECT_IMAGE2D, [4, 2, 1]))
    .taking("read_only image2d_array_t planes", counting(CL_MEM_OBJECT_IMAGE2D_ARRAY, [2, 1, 3]))
    .taking("read_only image3d_t volume", counting(CL_MEM_OBJECT_IMAGE3D, [2, 3, 4]))
    .run();
    assert_eq!(outcome.integers(), [9, 5, 20, 3, 28, 2, 4, 2, 20, 3, 2, 1, 92, 4, 2, 3, 4, 0, 1, 1]);
}

#[test]
fn samplers_are_arguments_or_constants() {
    let outcome = kernel(
        "const sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
        put(read_imagef(image, linear, (float2)(0.5f, 0.25f)).x);
        put(read_imagef(image, edge, (int2)(9, 0)).x);
        put(corner(image, repeat));",
    )
    .after(
        "constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
        float corner(read_only image2d_t image, sampler_t sampler) { return read_imagef(image, sampler, (float2)(1.25f, 1.75f)).x; }",
    )
    .taking("read_only image2d_t image", counting(CL_MEM_OBJECT_IMAGE2D, [2, 2, 1]))
    .taking("sampler_t linear", Argument::LinearSampler)
    .run();
    assert_eq!(outcome.integers(), [2, 4, 8]);
}

#[test]
fn texels_of_each_type_are_written() {
    let image = |channel, data| Argument::Image { kind: CL_MEM_OBJECT_IMAGE2D, channel, extent: [1; 3], data };
    let outcome = kernel(
        "write_imagei(doubled, (int2)0, read_imagei(small, (int2)0) * 2);
        write_imageui(both, (int2)0, read_imageui(both, (int2)0) + 1);
        write_imagef(floats, (int2)0, (float4)(1, 2, 3, 4));",
    )
    .taking("read_only image2d_t small", image(CL_SIGNED_INT8, bytes(&[-1_i8, 2, -3, 4])))
    .taking("write_only image2d_t doubled", image(CL_SIGNED_INT16, vec![0; 8]))
    .taking("read_write image2d_t both", image(CL_UNSIGNED_INT8, vec![1, 2, 3, 200]))
    .taking("write_only image2d_t floats", image(CL_FLOAT, vec![0; 16]))
    .run();
    assert_eq!(outcome.argument::<i16>(1), [-2, 4, -6, 8]);
    assert_eq!(outcome.argument::<u8>(2), [2, 3, 4, 201]);
    assert_eq!(outcome.argument::<f32>(3), [1.0, 2.0, 3.0, 4.0]);
}

/// PoCL has no mipmaps, so this is only validated.
#[test]
fn gradients_of_a_volume_lose_their_padding() {
    let source = "kernel void slopes(read_only image3d_t image, sampler_t sampler, global float4 *data) {
        data[0] = read_imagef(image, sampler, data[0], data[1], data[2]) + read_imagef(image, sampler, data[0], 1.0f);
    }";
    let text = text(&compile_c(source, "spirv64", "-O2"));
    assert!(text.contains(" Grad ") && text.contains(" Lod "), "{text}");
}
