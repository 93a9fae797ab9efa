//! The objects, and where they stand.

use std::f32::consts::TAU;

use spirv_shader::glam::{Affine3A, Quat, Vec3, vec3};
use tracer::{Material, Object, Scene, Shape, Triangle};

use crate::memory::Memory;
use crate::renderer::Result;
use crate::structures::{self, Structure};

const FLOOR: [Triangle; 1] = [[vec3(-500.0, 0.0, 300.0), vec3(500.0, 0.0, 300.0), vec3(0.0, 0.0, -600.0)]];
const RING: u32 = 12;

fn octahedron() -> [Triangle; 8] {
    std::array::from_fn(|octant| {
        let [x, y, z] = [0, 1, 2].map(|axis| Vec3::AXES[axis] * if octant >> axis & 1 == 0 { 1.0 } else { -1.0 });
        if octant.count_ones() % 2 == 0 { [x, y, z] } else { [z, y, x] }
    })
}

/// A shape as the shader and as the device's traversal know it.
#[derive(Clone, Copy)]
struct Model {
    shape: Shape,
    structure: Structure,
}

impl Model {
    fn mesh(memory: &mut Memory, triangles: &[Triangle]) -> Result<Self> {
        let uploaded = memory.upload(triangles)?;
        Ok(Self { shape: Shape::Mesh(uploaded), structure: structures::triangles(memory, uploaded, triangles.len())? })
    }
}

pub fn build(memory: &mut Memory) -> Result<Scene> {
    let floor = Model::mesh(memory, &FLOOR)?;
    let gem = Model::mesh(memory, &octahedron())?;
    let sphere = Model { shape: Shape::Sphere, structure: structures::unit_box(memory)? };

    let mut objects = Vec::new();
    let mut instances = Vec::new();
    let mut add = |model: Model, size: Vec3, place: Vec3, material| {
        let turn = Quat::from_rotation_y(place.x);
        instances.push(model.structure.at(Affine3A::from_scale_rotation_translation(size, turn, place)));
        objects.push(Object { shape: model.shape, material });
    };
    add(floor, Vec3::ONE, Vec3::ZERO, Material::Tiles { colours: [Vec3::splat(0.55), vec3(0.06, 0.07, 0.1)] });
    add(sphere, Vec3::splat(1.2), vec3(-1.3, 1.2, -0.3), Material::Metal { tint: Vec3::splat(0.8) });
    add(sphere, Vec3::ONE, vec3(1.2, 1.0, 0.5), Material::Glass { tint: vec3(0.9, 1.0, 0.97), refractive_index: 1.5 });
    for step in 0..RING {
        let angle = TAU * (step as f32 + 0.5) / RING as f32;
        let place = 3.6 * vec3(angle.sin(), 0.0, angle.cos());
        let hue = (vec3(0.0, 2.1, 4.2) + 2.0 * angle).map(|phase| (0.55 + 0.4 * phase.cos()).powi(3));
        match step % 2 {
            0 => add(sphere, Vec3::splat(0.4), place.with_y(0.4), Material::Paint { colour: hue }),
            _ => add(gem, vec3(0.45, 0.6, 0.45), place.with_y(0.6), Material::Metal { tint: vec3(0.95, 0.6, 0.2) }),
        }
    }
    let acceleration_structure = structures::instances(memory, &instances)?.address;
    Ok(Scene { acceleration_structure, objects: memory.upload(&objects)? })
}
