//! Each form of sampling, on an image of 4 by 4 texels whose three levels start with the values 0, 16 and 20.

use execution_tests::shader::fragment;
use execution_tests::vulkan::{Image, Resource, vk};

use crate::images::counting;

/// Makes calls in a fragment shader, and checks their results.
///
/// `P` is the centre of the second texel, and `%moving` starts at the first and advances two texels in each pixel, so
/// that it asks for level 1. `Z` is no offset. A depth image holds each value divided by 32.
#[track_caller]
fn check(depth: bool, calls: &[(&str, &str, &[f32])]) {
    let format = if depth { vk::Format::D32_SFLOAT } else { vk::Format::R32_SFLOAT };
    let shape = Image { levels: 3, ..Image::flat(format, 4, 4) };
    let texels: Vec<f32> = counting(shape).iter().map(|texel| if depth { texel / 32.0 } else { *texel }).collect();
    let (image, sampler) = (Resource::sampled(shape, &texels), Resource::sampler(vk::Filter::NEAREST, depth));
    let mut body = "%image = bind %Image, 0
        %sampler = bind %Sampler, 1
        %centre = load <2 x float>, ptr addrspace(7) @coordinates
        %scaled = fmul <2 x float> %centre, splat (float 0.5)
        %moving = fsub <2 x float> %scaled, splat (float 0.125)
        %faster = fmul <2 x float> %moving, splat (float 8.0)
        %one = call i32 @in(i32 0)
        %down = insertelement <2 x i32> zeroinitializer, i32 %one, i32 1\n"
        .to_owned();
    for (name, operands, expected) in calls {
        let ty = if expected.len() == 4 { "<4 x float>" } else { "float" };
        let operands =
            operands.replace('P', "<2 x float> <float 0.375, float 0.125>").replace('Z', "<2 x i32> zeroinitializer");
        body += &format!("put {ty} = call {ty} @res.{name}(%Image %image, %Sampler %sampler, {operands})\n");
    }
    let globals = r#"%Image = type target("spirv.Image", float, 1, 2, 0, 0, 1, 0)"#;
    let mut results =
        fragment(globals, &body).input(&[1]).bind(0, &image).bind(1, &sampler).run().first::<f32>().into_iter();
    for (name, operands, expected) in calls {
        assert_eq!(results.by_ref().take(expected.len()).collect::<Vec<_>>(), *expected, "{name}({operands})");
    }
}

#[test]
fn levels_come_from_derivatives_biases_and_clamps() {
    check(
        false,
        &[
            ("sample", "P, Z", &[1.0, 0.0, 0.0, 1.0]),
            ("sample", "P, <2 x i32> <i32 -1, i32 2>", &[8.0]),
            ("sample", "<2 x float> %moving, Z", &[16.0]),
            ("sample.clamp", "P, Z, float 2.0", &[20.0]),
            ("samplebias", "<2 x float> %moving, float 1.0, Z", &[20.0]),
            ("samplebias", "<2 x float> %moving, float -1.0, <2 x i32> <i32 2, i32 0>", &[2.0]),
            ("samplebias.clamp", "<2 x float> %moving, float -1.0, Z, float 1.0", &[16.0]),
        ],
    );
}

#[test]
fn levels_are_given_or_come_from_gradients() {
    check(
        false,
        &[
            ("samplelevel", "P, float 2.0, Z", &[20.0]),
            ("samplelevel", "P, float 1.0, <2 x i32> <i32 1, i32 1>", &[19.0]),
            ("samplegrad", "P, <2 x float> <float 0.5, float 0.0>, <2 x float> <float 0.0, float 0.5>, Z", &[16.0]),
            (
                "samplegrad",
                "P, <2 x float> zeroinitializer, <2 x float> zeroinitializer, <2 x i32> <i32 0, i32 1>",
                &[5.0],
            ),
            ("samplegrad.clamp", "P, <2 x float> zeroinitializer, <2 x float> zeroinitializer, Z, float 2.0", &[20.0]),
        ],
    );
}

#[test]
fn the_level_is_calculated() {
    check(
        false,
        &[("calculate.lod", "<2 x float> %faster", &[2.0]), ("calculate.lod.unclamped", "<2 x float> %faster", &[4.0])],
    );
}

#[test]
fn gathers_return_the_four_neighbours() {
    check(
        false,
        &[
            ("gather", "<2 x float> splat (float 0.25), i32 0, Z", &[4.0, 5.0, 1.0, 0.0]),
            ("gather", "<2 x float> splat (float 0.25), i32 3, Z", &[1.0; 4]),
            ("gather", "<2 x float> splat (float 0.25), i32 0, <2 x i32> <i32 2, i32 0>", &[6.0, 7.0, 3.0, 2.0]),
            ("gather", "<2 x float> splat (float 0.25), i32 0, <2 x i32> %down", &[8.0, 9.0, 5.0, 4.0]),
        ],
    );
}

#[test]
fn comparisons_pass_where_the_reference_is_less() {
    check(
        true,
        &[
            ("samplecmp", "P, float 0.0, Z", &[1.0]),
            ("samplecmp", "P, float 0.25, Z", &[0.0]),
            ("samplecmp", "P, float 0.25, <2 x i32> <i32 0, i32 2>", &[1.0]),
            ("samplecmp", "<2 x float> %moving, float 0.25, Z", &[1.0]),
            ("samplecmp.clamp", "P, float 0.5625, Z, float 2.0", &[1.0]),
            ("samplecmplevelzero", "<2 x float> %moving, float 0.25, Z", &[0.0]),
            ("gather.cmp", "<2 x float> splat (float 0.25), float 0.0625, Z", &[1.0, 1.0, 0.0, 0.0]),
        ],
    );
}
