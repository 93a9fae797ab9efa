//! Shaders in Rust, on lavapipe.

mod errors;
mod fragments;
mod images;
mod language;
mod memory;
mod modules;
mod random;
mod rays;
mod stages;
mod workgroups;

use crate::modules::module;
use execution_tests::vulkan::{Image, Pass, Resource, Work, vk};

const ONE_GROUP: Work = Work::Dispatch([1; 3]);
const ONE_TRIANGLE: Work = Work::Draw { vertices: 3, instances: 1 };
const SCREEN: &str = "library/fragments/screen";
/// It also gives coordinates at location 0.
const MAPPED_SCREEN: &str = "library/fragments/mapped_screen";

/// What a pixel holds until something is drawn there.
const BLANK: [f32; 4] = [-9.0; 4];

/// A pass with these resources in set 0, from binding 0 on.
fn pass<'r>(work: Work, resources: &[&'r Resource]) -> Pass<'r> {
    let mut pass = Pass::new(work);
    pass.bindings.extend((0..).zip(resources).map(|(binding, &resource)| ((0, binding), vec![resource])));
    pass
}

fn run(pass: &Pass, stages: &[&str]) {
    pass.run(&stages.iter().map(|name| module(name)).collect::<Vec<_>>());
}

fn dispatch(shader: &str, resources: &[&Resource]) {
    run(&pass(ONE_GROUP, resources), &[shader]);
}

/// The rows of a target of 2 by 2 pixels.
fn draw(pass: Pass, stages: &[&str]) -> Vec<[f32; 4]> {
    let target = Resource::sampled(Image::flat(vk::Format::R32G32B32A32_SFLOAT, 2, 2), &[BLANK; 4]);
    let mut pass = pass;
    pass.targets.push(&target);
    run(&pass, stages);
    target.read()
}

/// An image of single floats.
fn grey(width: u32, height: u32) -> Image {
    Image::flat(vk::Format::R32_SFLOAT, width, height)
}
