//! The built-in variables: the type of each input that is a plain value, and the stages that have each.

use spirv::BuiltIn as B;

use super::table::*;
use crate::ir::{Compound, Context, Type};

#[derive(Clone, Copy)]
enum Shape {
    Fixed(Type),
    /// Lanes as wide as an address in a kernel, and words in a shader.
    Size {
        lanes: u32,
    },
    /// Four columns of three floats.
    Transform,
    /// An array or an output, which the program declares.
    Declared,
}

pub struct Row {
    names: &'static [B],
    shape: Shape,
    pub readers: Stages,
    pub writers: Stages,
}

const fn input(names: &'static [B], shape: Shape, readers: Stages) -> Row {
    Row { names, shape, readers, writers: NONE }
}

const fn output(names: &'static [B], writers: Stages) -> Row {
    Row { names, shape: Shape::Declared, readers: NONE, writers }
}

const WORD: Shape = Shape::Fixed(Type::I32);
const FLOAT: Shape = Shape::Fixed(Type::F32);
const FLOAT3: Shape = Shape::Fixed(Type::F32.with_lanes(3));
const SIZE3: Shape = Shape::Size { lanes: 3 };
const GROUPED: Stages = WITH_WORKGROUPS.or(KERNEL);

const TABLE: &[Row] = &[
    input(&[B::GlobalInvocationId, B::LocalInvocationId, B::WorkgroupId], SIZE3, GROUPED),
    input(&[B::NumWorkgroups, B::WorkgroupSize], SIZE3, GROUPED),
    input(&[B::LocalInvocationIndex], Shape::Size { lanes: 0 }, GROUPED),
    input(&[B::SubgroupId, B::NumSubgroups], WORD, GROUPED),
    input(&[B::GlobalSize, B::GlobalOffset, B::EnqueuedWorkgroupSize], SIZE3, KERNEL),
    input(&[B::GlobalLinearId], Shape::Size { lanes: 0 }, KERNEL),
    input(&[B::WorkDim, B::NumEnqueuedSubgroups], WORD, KERNEL),
    input(&[B::SubgroupSize, B::SubgroupMaxSize, B::SubgroupLocalInvocationId, B::DeviceIndex], WORD, ALL),
    input(
        &[B::SubgroupEqMask, B::SubgroupGeMask, B::SubgroupGtMask, B::SubgroupLeMask, B::SubgroupLtMask],
        Shape::Fixed(Type::I32.with_lanes(4)),
        ALL,
    ),
    input(&[B::ViewIndex], WORD, BEFORE_FRAGMENT.or(FRAGMENT).or(TASK)),
    input(&[B::VertexIndex, B::InstanceIndex, B::BaseVertex, B::BaseInstance], WORD, VERTEX),
    input(&[B::DrawIndex], WORD, VERTEX.or(TASK).or(MESH)),
    Row { readers: AFTER_VERTEX, ..output(&[B::Position, B::PointSize], BEFORE_FRAGMENT) },
    Row { readers: AFTER_VERTEX.or(FRAGMENT), ..output(&[B::ClipDistance, B::CullDistance], BEFORE_FRAGMENT) },
    Row { writers: GEOMETRY.or(MESH), ..input(&[B::PrimitiveId], WORD, AFTER_VERTEX.or(FRAGMENT).or(ON_PRIMITIVE)) },
    Row {
        writers: VERTEX.or(EVALUATION).or(GEOMETRY).or(MESH),
        ..input(&[B::Layer, B::ViewportIndex], WORD, FRAGMENT)
    },
    output(&[B::PrimitiveShadingRateKHR], VERTEX.or(GEOMETRY).or(MESH)),
    input(&[B::InvocationId], WORD, CONTROL.or(GEOMETRY)),
    input(&[B::PatchVertices], WORD, TESSELLATION),
    input(&[B::TessCoord], FLOAT3, EVALUATION),
    Row { readers: EVALUATION, ..output(&[B::TessLevelOuter, B::TessLevelInner], CONTROL) },
    output(&[B::PrimitivePointIndicesEXT, B::PrimitiveLineIndicesEXT, B::PrimitiveTriangleIndicesEXT], MESH),
    output(&[B::CullPrimitiveEXT], MESH),
    input(&[B::FragCoord], Shape::Fixed(Type::F32.with_lanes(4)), FRAGMENT),
    input(&[B::PointCoord, B::SamplePosition], Shape::Fixed(Type::F32.with_lanes(2)), FRAGMENT),
    input(&[B::FrontFacing, B::HelperInvocation, B::FullyCoveredEXT], Shape::Fixed(Type::BOOL), FRAGMENT),
    input(&[B::SampleId, B::ShadingRateKHR, B::FragInvocationCountEXT], WORD, FRAGMENT),
    input(&[B::FragSizeEXT], Shape::Fixed(Type::I32.with_lanes(2)), FRAGMENT),
    input(&[B::BaryCoordKHR, B::BaryCoordNoPerspKHR], FLOAT3, FRAGMENT),
    Row { readers: FRAGMENT, ..output(&[B::SampleMask], FRAGMENT) },
    output(&[B::FragDepth, B::FragStencilRefEXT], FRAGMENT),
    input(&[B::LaunchIdKHR, B::LaunchSizeKHR], SIZE3, RAY_TRACING),
    input(&[B::WorldRayOriginKHR, B::WorldRayDirectionKHR], FLOAT3, ON_RAY),
    input(&[B::RayTminKHR, B::RayTmaxKHR], FLOAT, ON_RAY),
    input(&[B::IncomingRayFlagsKHR, B::CullMaskKHR], WORD, ON_RAY),
    input(&[B::ObjectRayOriginKHR, B::ObjectRayDirectionKHR], FLOAT3, ON_PRIMITIVE),
    input(&[B::InstanceId, B::InstanceCustomIndexKHR, B::RayGeometryIndexKHR], WORD, ON_PRIMITIVE),
    input(&[B::ObjectToWorldKHR, B::WorldToObjectKHR], Shape::Transform, ON_PRIMITIVE),
    input(&[B::HitKindKHR], WORD, ON_HIT),
    input(&[B::HitTriangleVertexPositionsKHR], Shape::Declared, ON_HIT),
];

pub fn row(builtin: B) -> Option<&'static Row> {
    TABLE.iter().find(|row| row.names.contains(&builtin))
}

/// The type of a built-in input that is read as a value.
pub fn builtin_type(cx: &mut Context, builtin: B) -> Option<Type> {
    match row(builtin)?.shape {
        Shape::Fixed(ty) => Some(ty),
        Shape::Size { lanes } => Some(cx.offset_type().with_lanes(lanes)),
        Shape::Transform => Some(cx.types.intern(Compound::TRANSFORM)),
        Shape::Declared => None,
    }
}

/// The built-in behind a name such as `__spirv_BuiltInGlobalInvocationId`.
pub fn builtin_by_name(name: &str) -> Option<B> {
    name.strip_prefix("__spirv_BuiltIn")?.parse().ok()
}
