//! What only a fragment shader has.

use execution_tests::vulkan::{Image, Resource, Work, vk};

use crate::modules::module;
use crate::{BLANK, MAPPED_SCREEN, ONE_TRIANGLE, SCREEN, draw, grey, pass, run};

#[test]
fn varyings_are_interpolated_and_have_derivatives() {
    let pixels = draw(pass(ONE_TRIANGLE, &[]), &["library/fragments/tagged_screen", "library/fragments/varyings"]);
    assert_eq!(pixels, [0.25, 0.75, 0.25, 0.75].map(|across| [across, 0.5, 1.5, -7.0]));
}

#[test]
fn killed_and_demoted_fragments_leave_nothing() {
    let pixels = draw(pass(ONE_TRIANGLE, &[]), &[SCREEN, "library/fragments/discards"]);
    assert_eq!(pixels, [[1.0; 4], BLANK, BLANK, [1.0; 4]]);
}

#[test]
fn a_fragment_replaces_its_depth() {
    let depths = Resource::sampled(Image::flat(vk::Format::D32_SFLOAT, 2, 1), &[0.5_f32; 2]);
    let mut pass = pass(ONE_TRIANGLE, &[]);
    pass.depth = Some(&depths);
    run(&pass, &[MAPPED_SCREEN, "library/fragments/deeper"]);
    assert_eq!(depths.read::<f32>(), [0.25, 0.5]);
}

#[test]
fn subpass_inputs_are_read_in_place() {
    let light = Resource::subpass_input(grey(2, 2), &[0.5_f32, 1.5, 2.5, 3.5]);
    let count = Resource::subpass_input(Image::flat(vk::Format::R32_UINT, 2, 2), &[2_u32, 4, 6, 8]);
    let pixels = draw(pass(ONE_TRIANGLE, &[&light, &count]), &[SCREEN, "library/fragments/subpass"]);
    assert_eq!(pixels, [[1.0; 4], [6.0; 4], [15.0; 4], [28.0; 4]]);
}

/// Lavapipe lacks the extension, so the module is only validated.
#[test]
fn a_fragment_that_sees_each_of_its_vertices_asks_for_barycentrics() {
    assert_eq!(module("library/fragments/corners").features, ["fragmentShaderBarycentric"]);
}

#[test]
fn an_interlock_keeps_overlapping_fragments_apart() {
    let counts = Resource::storage(&[0_u32; 4]);
    run(&pass(Work::Draw { vertices: 3, instances: 50 }, &[&counts]), &[SCREEN, "library/fragments/interlocked"]);
    assert_eq!(counts.read::<u32>(), [50; 4]);
}
