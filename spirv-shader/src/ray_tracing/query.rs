//! Ray queries.

use super::{AccelerationStructure, RayFlags};
use crate::glam::{Vec2, Vec3};
use crate::matrix::Matrix4x3;
use crate::operand::{Operand, RAY_QUERY};

/// Declares a `&mut` [`RayQuery`](crate::ray_tracing::RayQuery), as in `ray_query!(let mut query)`.
#[macro_export]
macro_rules! ray_query {
    (let mut $name:ident) => {
        $crate::ray_query!(let $name)
    };
    (let $name:ident) => {
        let $name = &mut $crate::ray_tracing::RayQuery::__variable();
    };
}

/// A ray that any stage can follow through a scene, one candidate at a time. [`ray_query!`] declares one.
///
/// ```
/// use spirv_shader::glam::Vec3;
/// use spirv_shader::ray_query;
/// use spirv_shader::ray_tracing::{AccelerationStructure, CommittedIntersection, RayFlags};
///
/// fn is_in_shadow(scene: &AccelerationStructure, point: Vec3, sun: Vec3) -> bool {
///     ray_query!(let mut query);
///     unsafe {
///         query.initialize(scene, RayFlags::OPAQUE | RayFlags::TERMINATE_ON_FIRST_HIT, 0xff, point, 0.01, sun, 1e4);
///         while query.proceed() {}
///         query.get_committed_intersection_type() != CommittedIntersection::None
///     }
/// }
/// ```
#[repr(transparent)]
pub struct RayQuery(Variable);

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Variable(u32);

impl Operand for Variable {
    const CODE: u32 = RAY_QUERY;
}

/// What the shader is asked to judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u32)]
pub enum CandidateIntersection {
    /// A triangle that is not opaque.
    Triangle = 0,
    /// The box around a shape that the shader intersects itself.
    AABB = 1,
}

/// The closest hit so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u32)]
pub enum CommittedIntersection {
    /// There is none.
    None = 0,
    /// A triangle.
    Triangle = 1,
    /// One from [`RayQuery::generate_intersection`].
    Generated = 2,
}

const CANDIDATE: u32 = 0;
const COMMITTED: u32 = 1;

/// What a query yields: one value, or a column at a time.
macro_rules! read {
    ($query:ident $instruction:ident $($which:ident)? -> Matrix4x3) => {
        Matrix4x3 {
            x_axis: call!($instruction($query.0 => Variable, $(const $which,)? const 0) -> Vec3),
            y_axis: call!($instruction($query.0 => Variable, $(const $which,)? const 1) -> Vec3),
            z_axis: call!($instruction($query.0 => Variable, $(const $which,)? const 2) -> Vec3),
            w_axis: call!($instruction($query.0 => Variable, $(const $which,)? const 3) -> Vec3),
        }
    };
    ($query:ident $instruction:ident $which:ident -> [Vec3; 3]) => {
        [
            call!($instruction($query.0 => Variable, const $which, const 0) -> Vec3),
            call!($instruction($query.0 => Variable, const $which, const 1) -> Vec3),
            call!($instruction($query.0 => Variable, const $which, const 2) -> Vec3),
        ]
    };
    ($query:ident $instruction:ident $($which:ident)? -> $result:ident) => {
        call!($instruction($query.0 => Variable $(, const $which)?) -> $result)
    };
}

/// Pairs of methods, for the candidate and for the committed hit.
macro_rules! hit_properties {
    ($($what:literal $candidate:ident $committed:ident -> $result:tt = $instruction:ident;)*) => {$(
        #[doc = concat!("The candidate's ", $what, ".")]
        ///
        /// # Safety
        /// [`proceed`](Self::proceed) has just returned true, and that kind of candidate has this property.
        #[inline]
        pub unsafe fn $candidate(&self) -> $result {
            read!(self $instruction CANDIDATE -> $result)
        }

        #[doc = concat!("The committed hit's ", $what, ".")]
        ///
        /// # Safety
        /// There is such a hit, and its kind has this property.
        #[inline]
        pub unsafe fn $committed(&self) -> $result {
            read!(self $instruction COMMITTED -> $result)
        }
    )*};
}

macro_rules! ray_properties {
    ($($what:literal $name:ident -> $result:ident = $instruction:ident;)*) => {$(
        #[doc = concat!("The ray's ", $what, ".")]
        ///
        /// # Safety
        /// The query is initialised.
        #[inline]
        pub unsafe fn $name(&self) -> $result {
            read!(self $instruction -> $result)
        }
    )*};
}

impl RayQuery {
    /// Each call in the code is one variable, however often it runs. The macro keeps a query from outliving its scope.
    #[doc(hidden)]
    #[inline]
    pub fn __variable() -> Self {
        Self(call!(RayQueryVariable() -> Variable))
    }

    /// Starts a ray, which sees the instances whose masks share a bit with `cull_mask`.
    ///
    /// # Safety
    /// The ray is finite, and `0 <= ray_tmin <= ray_tmax`.
    #[allow(clippy::too_many_arguments, reason = "they are the instruction's")]
    #[inline]
    pub unsafe fn initialize(
        &mut self,
        acceleration_structure: &AccelerationStructure,
        ray_flags: RayFlags,
        cull_mask: u32,
        ray_origin: Vec3,
        ray_tmin: f32,
        ray_direction: Vec3,
        ray_tmax: f32,
    ) {
        call!(RayQueryInitializeKHR(
            self.0 => Variable, *acceleration_structure => AccelerationStructure, ray_flags.0 => u32, cull_mask => u32,
            ray_origin => Vec3, ray_tmin => f32, ray_direction => Vec3, ray_tmax => f32
        ));
    }

    /// Goes on to the next candidate. Returns false when there is none, and the committed hit is then the closest.
    ///
    /// # Safety
    /// The query is initialised, and has not yet returned false.
    #[inline]
    pub unsafe fn proceed(&self) -> bool {
        read!(self RayQueryProceedKHR -> bool)
    }

    /// Looks for no more candidates.
    ///
    /// # Safety
    /// [`proceed`](Self::proceed) has just returned true.
    #[inline]
    pub unsafe fn terminate(&self) {
        call!(RayQueryTerminateKHR(self.0 => Variable));
    }

    /// Commits the candidate.
    ///
    /// # Safety
    /// The candidate is a triangle.
    #[inline]
    pub unsafe fn confirm_intersection(&self) {
        call!(RayQueryConfirmIntersectionKHR(self.0 => Variable));
    }

    /// Commits a hit at the distance `hit`.
    ///
    /// # Safety
    /// The candidate is a box. `hit` is within the ray, and no further than the committed hit.
    #[inline]
    pub unsafe fn generate_intersection(&self, hit: f32) {
        call!(RayQueryGenerateIntersectionKHR(self.0 => Variable, hit => f32));
    }

    /// The kind of the candidate.
    ///
    /// # Safety
    /// [`proceed`](Self::proceed) has just returned true.
    #[inline]
    pub unsafe fn get_candidate_intersection_type(&self) -> CandidateIntersection {
        match read!(self RayQueryGetIntersectionTypeKHR CANDIDATE -> u32) {
            0 => CandidateIntersection::Triangle,
            _ => CandidateIntersection::AABB,
        }
    }

    /// The kind of the committed hit.
    ///
    /// # Safety
    /// [`proceed`](Self::proceed) has been called.
    #[inline]
    pub unsafe fn get_committed_intersection_type(&self) -> CommittedIntersection {
        match read!(self RayQueryGetIntersectionTypeKHR COMMITTED -> u32) {
            0 => CommittedIntersection::None,
            1 => CommittedIntersection::Triangle,
            _ => CommittedIntersection::Generated,
        }
    }

    /// Whether the candidate is opaque.
    ///
    /// # Safety
    /// The candidate is a box.
    #[inline]
    pub unsafe fn get_intersection_candidate_aabb_opaque(&self) -> bool {
        read!(self RayQueryGetIntersectionCandidateAABBOpaqueKHR -> bool)
    }

    /// rust-gpu's name for [`get_candidate_intersection_vertices`](Self::get_candidate_intersection_vertices).
    ///
    /// # Safety
    /// As for that.
    #[inline]
    pub unsafe fn get_intersection_triangle_vertex_positions(&self) -> [Vec3; 3] {
        unsafe { self.get_candidate_intersection_vertices() }
    }

    /// The ray's flags.
    ///
    /// # Safety
    /// The query is initialised.
    #[inline]
    pub unsafe fn get_ray_flags(&self) -> RayFlags {
        RayFlags(read!(self RayQueryGetRayFlagsKHR -> u32))
    }

    ray_properties! {
        "least distance" get_ray_t_min -> f32 = RayQueryGetRayTMinKHR;
        "origin" get_world_ray_origin -> Vec3 = RayQueryGetWorldRayOriginKHR;
        "direction" get_world_ray_direction -> Vec3 = RayQueryGetWorldRayDirectionKHR;
    }

    hit_properties! {
        "distance, in lengths of the ray's direction"
        get_candidate_intersection_t get_committed_intersection_t -> f32 = RayQueryGetIntersectionTKHR;

        "instance, by the number that the app gave it"
        get_candidate_intersection_instance_custom_index get_committed_intersection_instance_custom_index
            -> u32 = RayQueryGetIntersectionInstanceCustomIndexKHR;

        "instance, by its place in the scene"
        get_candidate_intersection_instance_id get_committed_intersection_instance_id
            -> u32 = RayQueryGetIntersectionInstanceIdKHR;

        "instance's offset in the table of hit groups"
        get_candidate_intersection_shader_binding_table_record_offset
        get_committed_intersection_shader_binding_table_record_offset
            -> u32 = RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR;

        "geometry, by its place in the instance"
        get_candidate_intersection_geometry_index get_committed_intersection_geometry_index
            -> u32 = RayQueryGetIntersectionGeometryIndexKHR;

        "triangle or box, by its place in the geometry"
        get_candidate_intersection_primitive_index get_committed_intersection_primitive_index
            -> u32 = RayQueryGetIntersectionPrimitiveIndexKHR;

        "weights of its triangle's second and third corners"
        get_candidate_intersection_barycentrics get_committed_intersection_barycentrics
            -> Vec2 = RayQueryGetIntersectionBarycentricsKHR;

        "triangle in its object's space, if that was built to allow access to its data"
        get_candidate_intersection_vertices get_committed_intersection_vertices
            -> [Vec3; 3] = RayQueryGetIntersectionTriangleVertexPositionsKHR;

        "side of its triangle: true for the front"
        get_candidate_intersection_front_face get_committed_intersection_front_face
            -> bool = RayQueryGetIntersectionFrontFaceKHR;

        "view of the ray's origin, in its object's space"
        get_candidate_intersection_object_ray_origin get_committed_intersection_object_ray_origin
            -> Vec3 = RayQueryGetIntersectionObjectRayOriginKHR;

        "view of the ray's direction, in its object's space"
        get_candidate_intersection_object_ray_direction get_committed_intersection_object_ray_direction
            -> Vec3 = RayQueryGetIntersectionObjectRayDirectionKHR;

        "transform from its object's space to the world's"
        get_candidate_intersection_object_to_world get_committed_intersection_object_to_world
            -> Matrix4x3 = RayQueryGetIntersectionObjectToWorldKHR;

        "transform from the world's space to its object's"
        get_candidate_intersection_world_to_object get_committed_intersection_world_to_object
            -> Matrix4x3 = RayQueryGetIntersectionWorldToObjectKHR;
    }
}
