//! What is in the scene, and where a ray meets it.

use bytemuck::{Pod, Zeroable};
use spirv_shader::glam::Vec3;
use spirv_shader::ray_tracing::{AccelerationStructure, CommittedIntersection, RayFlags, RayQuery};
use spirv_shader::{DevicePtr, ray_query};

/// Keeps a ray from hitting the surface that it leaves.
const NEAREST: f32 = 0.002;
const FURTHEST: f32 = 1000.0;

pub type Triangle = [Vec3; 3];

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Shape {
    /// Of radius 1, in a box of the acceleration structure.
    Sphere,
    Mesh(DevicePtr<Triangle>),
}

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Material {
    Paint { colour: Vec3 },
    Tiles { colours: [Vec3; 2] },
    Metal { tint: Vec3 },
    Glass { tint: Vec3, refractive_index: f32 },
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Object {
    pub shape: Shape,
    pub material: Material,
}

/// All is reached through addresses, so the shader needs no descriptors.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scene {
    pub acceleration_structure: u64,
    /// One for each instance.
    pub objects: DevicePtr<Object>,
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

pub struct Hit<'a> {
    pub point: Vec3,
    /// It points out of the object.
    pub normal: Vec3,
    pub distance: f32,
    pub material: &'a Material,
}

impl Scene {
    pub fn closest_hit(&self, ray: Ray) -> Option<Hit<'_>> {
        ray_query!(let mut query);
        if !self.follow(query, ray, RayFlags::NONE) {
            return None;
        }
        unsafe {
            let object = self.objects.add(query.get_committed_intersection_instance_id() as usize).as_ref()?;
            let distance = query.get_committed_intersection_t();
            let point = ray.origin + distance * ray.direction;
            let to_object = query.get_committed_intersection_world_to_object();
            let normal = match object.shape {
                Shape::Sphere => to_object.to_mat3() * point + to_object.w_axis,
                Shape::Mesh(triangles) => {
                    let [a, b, c] = triangles.add(query.get_committed_intersection_primitive_index() as usize).read();
                    (b - a).cross(c - a)
                }
            };
            let normal = (to_object.to_mat3().transpose() * normal).normalize();
            Some(Hit { point, normal, distance, material: &object.material })
        }
    }

    pub fn blocks(&self, ray: Ray) -> bool {
        ray_query!(let mut query);
        self.follow(query, ray, RayFlags::TERMINATE_ON_FIRST_HIT)
    }

    /// Whether the ray hits anything. The device intersects triangles, and leaves the spheres to us.
    fn follow(&self, query: &mut RayQuery, ray: Ray, flags: RayFlags) -> bool {
        unsafe {
            let structure = AccelerationStructure::from_u64(self.acceleration_structure);
            query.initialize(&structure, flags, 0xff, ray.origin, NEAREST, ray.direction, FURTHEST);
            while query.proceed() {
                let origin = query.get_candidate_intersection_object_ray_origin();
                let direction = query.get_candidate_intersection_object_ray_direction();
                let limit = match query.get_committed_intersection_type() {
                    CommittedIntersection::None => FURTHEST,
                    _ => query.get_committed_intersection_t(),
                };
                if let Some(distance) = distance_to_sphere(Ray { origin, direction }).filter(|&it| it < limit) {
                    query.generate_intersection(distance);
                }
            }
            query.get_committed_intersection_type() != CommittedIntersection::None
        }
    }
}

fn distance_to_sphere(Ray { origin, direction }: Ray) -> Option<f32> {
    let middle = -origin.dot(direction) / direction.length_squared();
    let inside = 1.0 - (origin + middle * direction).length_squared();
    let half_chord = (inside > 0.0).then(|| (inside / direction.length_squared()).sqrt())?;
    [middle - half_chord, middle + half_chord].into_iter().find(|&distance| distance > NEAREST)
}
