//! Turns compile errors into triangles, which are drawn over the frame.

use spirv_reload::Problem;
use spirv_reload::overlay::{Rectangle, layers};

use crate::shaders::pipelines::overlay::Vertex;

pub fn vertices(problems: &[Problem], width: u32, height: u32) -> Vec<Vertex> {
    let to_clip_space = |[x, y]: [u32; 2]| [2.0 * x as f32 / width as f32 - 1.0, 1.0 - 2.0 * y as f32 / height as f32];
    let mut vertices = Vec::new();
    for layer in layers(problems, width, height) {
        let corners = layer.rectangles.iter().flat_map(two_triangles).map(to_clip_space);
        vertices.extend(corners.map(|corner| Vertex { corner, colour: layer.colour }));
    }
    vertices
}

fn two_triangles(&Rectangle { x: left, y: top, width, height }: &Rectangle) -> [[u32; 2]; 6] {
    let right = left + width;
    let bottom = top + height;
    [[left, top], [left, bottom], [right, top], [right, top], [left, bottom], [right, bottom]]
}
