use spirv_std::glam::{Vec3, Vec4, vec4};
use spirv_std::ray_tracing::{AccelerationStructure, CandidateIntersection, CommittedIntersection, RayFlags, RayQuery};
use spirv_std::{ray_query, spirv};

use crate::rays::origin;

/// Does what the any-hit and intersection shaders of the pipeline do.
unsafe fn finish(query: &RayQuery) {
    unsafe {
        while query.proceed() {
            if query.get_candidate_intersection_type() == CandidateIntersection::AABB {
                query.generate_intersection(0.5 - query.get_candidate_intersection_object_ray_origin().z);
            } else if query.get_candidate_intersection_instance_custom_index() != 1 {
                query.confirm_intersection();
            }
        }
    }
}

fn follow(scene: &AccelerationStructure, lane: u32) -> Vec4 {
    ray_query!(let mut query);
    unsafe {
        query.initialize(scene, RayFlags::NONE, 0xff, origin(lane), 0.0, Vec3::Z, 100.0);
        finish(query);
        match query.get_committed_intersection_type() {
            CommittedIntersection::None => query.get_world_ray_origin().extend(1.0),
            CommittedIntersection::Triangle => {
                let weights = query.get_committed_intersection_barycentrics();
                vec4(query.get_committed_intersection_t(), weights.x, weights.y, 2.0)
            }
            CommittedIntersection::Generated => query.get_committed_intersection_object_to_world().w_axis.extend(3.0),
        }
    }
}

#[spirv(compute(threads(1)))]
pub fn in_a_loop(
    #[spirv(descriptor_set = 0, binding = 0)] scene: &AccelerationStructure,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [Vec4],
) {
    for (lane, result) in (0..).zip(output) {
        *result = follow(scene, lane);
    }
}

#[spirv(fragment)]
pub fn in_a_fragment(
    #[spirv(frag_coord)] pixel: Vec4,
    #[spirv(descriptor_set = 0, binding = 0)] scene: &AccelerationStructure,
    colour: &mut Vec4,
) {
    *colour = follow(scene, pixel.x as u32);
}

/// Two queries are under way at once.
#[spirv(compute(threads(1)))]
pub fn interleaved(
    #[spirv(descriptor_set = 0, binding = 0)] scene: &AccelerationStructure,
    #[spirv(storage_buffer, descriptor_set = 0, binding = 1)] output: &mut [Vec3; 4],
) {
    ray_query!(let mut first);
    unsafe {
        first.initialize(scene, RayFlags::NONE, 0xff, origin(0), 0.0, Vec3::Z, 100.0);
        output[3] = follow(scene, 2).truncate();
        finish(first);
        output[..3].copy_from_slice(&first.get_committed_intersection_vertices());
    }
}
