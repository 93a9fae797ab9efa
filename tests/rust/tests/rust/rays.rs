//! The ray-tracing pipeline and ray queries, in one scene. Each ray has a lane of its own, ten wide.

use execution_tests::vulkan::{Geometry, Instance, Resource, Work};

use crate::{ONE_TRIANGLE, SCREEN, dispatch, draw, pass, run};

const TRIANGLE: [[f32; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

/// The first lane has a triangle behind one that is cut out, the second is empty, and the third has a box.
fn scene() -> Resource {
    let triangle = Instance { opaque: false, ..Instance::new(Geometry::Triangles(vec![TRIANGLE])) };
    let cube = Instance::new(Geometry::Boxes(vec![[[0.0; 3], [1.0; 3]]]));
    Resource::scene(&[
        Instance { translation: [0.0, 0.0, 2.0], custom_index: 1, ..triangle.clone() },
        Instance { translation: [0.0, 0.0, 4.0], custom_index: 2, ..triangle },
        Instance { translation: [20.0, 0.0, 6.0], hit_group: 1, ..cube },
    ])
}

const QUERIED: [[f32; 4]; 3] = [[4.0, 0.25, 0.5, 2.0], [10.25, 0.5, 0.0, 1.0], [20.0, 0.0, 6.0, 3.0]];

#[test]
fn all_six_stages_pass_their_data() {
    let scene = scene();
    let output = Resource::storage(&[[0.0_f32; 4]; 3]);
    let mut pass = pass(Work::Trace([3, 1, 1]), &[&scene, &output]);
    pass.shader_record = vec![0.75_f32.to_bits()];
    let stages = ["generation", "miss", "cut_out", "triangle", "plane", "shape", "callable"];
    run(&pass, &stages.map(|stage| format!("stages/rays/{stage}")).each_ref().map(String::as_str));
    assert_eq!(output.read::<[f32; 4]>(), [[4.0, 0.25, 0.5, 200.0], [0.75, 0.0, 0.0, 100.0], [9.0, 20.0, 0.5, 300.0]]);
}

#[test]
fn a_query_goes_through_calls_and_loops() {
    let output = Resource::storage(&[[0.0_f32; 4]; 3]);
    dispatch("stages/queries/in_a_loop", &[&scene(), &output]);
    assert_eq!(output.read::<[f32; 4]>(), QUERIED);
}

#[test]
fn a_fragment_makes_a_query() {
    let pixels = draw(pass(ONE_TRIANGLE, &[&scene()]), &[SCREEN, "stages/queries/in_a_fragment"]);
    assert_eq!(pixels, [QUERIED[0], QUERIED[1], QUERIED[0], QUERIED[1]]);
}

#[test]
fn two_queries_stay_apart() {
    let output = Resource::storage(&[[0.0_f32; 3]; 4]);
    dispatch("stages/queries/interleaved", &[&scene(), &output]);
    assert_eq!(output.read::<[f32; 3]>(), [TRIANGLE[0], TRIANGLE[1], TRIANGLE[2], [20.0, 0.0, 6.0]]);
}
