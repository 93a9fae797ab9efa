//! The stages that make primitives.

use execution_tests::vulkan::{Work, vk};

use crate::{BLANK, ONE_TRIANGLE, draw, pass};

#[test]
fn tessellation_hands_on_values_of_vertices_and_of_patches() {
    let stages = ["point", "control", "evaluation", "paint"].map(|stage| format!("stages/primitives/{stage}"));
    let pixels = draw(pass(ONE_TRIANGLE, &[]), &stages.each_ref().map(String::as_str));
    assert_eq!(pixels, [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]].map(|[u, v]| [u, v, 9.0, 14.0]));
}

#[test]
fn geometry_makes_strips_of_points() {
    let mut pass = pass(Work::Draw { vertices: 2, instances: 1 }, &[]);
    pass.topology = vk::PrimitiveTopology::POINT_LIST;
    let pixels = draw(pass, &["stages/primitives/point", "stages/primitives/columns", "stages/primitives/paint"]);
    assert_eq!(pixels, [[1.0, 0.0, 0.0, 1.0], [2.0, 0.0, 1.0, 1.0], [1.0, 1.0, 0.0, 1.0], [2.0, 1.0, 1.0, 1.0]]);
}

#[test]
fn a_task_hands_enums_to_its_meshes() {
    let mut pass = pass(Work::DrawMeshes([1; 3]), &[]);
    pass.push_constants = vec![0.5_f32.to_bits()];
    let pixels = draw(pass, &["stages/meshes/task", "stages/meshes/mesh", "stages/meshes/paint"]);
    assert_eq!(pixels, [BLANK, [0.5, 10.0, 0.0, 1.0], BLANK, [0.5, 11.0, 0.0, 1.0]]);
}
