//! Every stage, and what modern renderers use, from IR in the form of docs/symbols.md.

mod addresses;
mod constants;
mod fragments;
mod matrices;
mod meshes;
mod misuse;
mod primitives;
mod printing;
mod queries;
mod rays;

use execution_tests::shader::Test;
use execution_tests::symbols::entry;
use execution_tests::vulkan::{Image, Resource, Work, vk};

const ONE_TRIANGLE: Work = Work::Draw { vertices: 3, instances: 1 };
/// A pixel that nothing was drawn on.
const BLANK: [f32; 4] = [-1.0; 4];
/// The centres of the four pixels, from 0 to 1.
const CENTRES: [[f32; 2]; 4] = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]];

/// A fragment shader that stores its input.
fn paint() -> String {
    entry(
        "Fragment",
        "@shade = variable Input: <4 x float>
        @colour = variable Output: <4 x float>",
        "%shade = load <4 x float>, ptr @shade
        store <4 x float> %shade, ptr @colour",
    )
}

fn canvas() -> Resource {
    Resource::sampled(Image::flat(vk::Format::R32G32B32A32_SFLOAT, 2, 2), &[BLANK; 4])
}

/// Runs the test on the canvas, and returns its pixels.
#[track_caller]
fn draw_on<'r>(canvas: &'r Resource, test: Test<'r>) -> Vec<[f32; 4]> {
    test.with(|pass| pass.targets = vec![canvas]).run();
    canvas.read()
}
