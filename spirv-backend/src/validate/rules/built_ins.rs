//! Vulkan's built-in variables: the type of each, and the stages that read and write it.

use std::fmt;

use rustc_hash::FxHashSet;
use spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode as Mode, ExecutionModel as Model, Op, StorageClass as Class,
};

use super::entry_points::EntryPoint;
use super::locations::is_arrayed;
use super::stages::*;
use crate::validate::Verdict;
use crate::validate::module::{Inst, WHOLE};
use crate::validate::pattern::*;

struct Definition {
    shape: Shape,
    read_by: Stages,
    written_by: Stages,
}

#[derive(Clone, Copy)]
enum Shape {
    Plain(Pattern),
    /// With its length, if that is fixed.
    Array(Pattern, Option<u64>),
    /// Four columns of three floats.
    Transform,
}

/// The stages that pass vertices on, and those of them that are given some.
const MAKING_VERTICES: Stages = VERTEX | TESSELLATION | GEOMETRY | MESH;
const TAKING_VERTICES: Stages = TESSELLATION | GEOMETRY;

fn definition(built_in: BuiltIn) -> Option<Definition> {
    use BuiltIn::*;
    use Shape::{Array, Plain, Transform};
    let both = |shape, read_by, written_by| Definition { shape, read_by, written_by };
    let input = |pattern, stages| both(Plain(pattern), stages, NO_STAGE);
    let output = |pattern, stages| both(Plain(pattern), NO_STAGE, stages);
    Some(match built_in {
        GlobalInvocationId | LocalInvocationId | WorkgroupId | NumWorkgroups => input(INT32.lanes(3), WITH_WORKGROUPS),
        LocalInvocationIndex | NumSubgroups | SubgroupId => input(INT32, WITH_WORKGROUPS),
        SubgroupSize | SubgroupLocalInvocationId | DeviceIndex => input(INT32, EVERY_STAGE),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
            input(INT32.lanes(4), EVERY_STAGE)
        }

        VertexIndex | InstanceIndex | BaseVertex | BaseInstance => input(INT32, VERTEX),
        DrawIndex => input(INT32, VERTEX | TASK | MESH),
        ViewIndex => input(INT32, !COMPUTE),
        Position => both(Plain(FLOAT32.lanes(4)), TAKING_VERTICES, MAKING_VERTICES),
        PointSize => both(Plain(FLOAT32), TAKING_VERTICES, MAKING_VERTICES),
        ClipDistance | CullDistance => both(Array(FLOAT32, None), TAKING_VERTICES | FRAGMENT, MAKING_VERTICES),
        Layer | ViewportIndex => both(Plain(INT32), FRAGMENT, MAKING_VERTICES & !CONTROL),
        PrimitiveId => both(Plain(INT32), TAKING_VERTICES | FRAGMENT | HIT_GROUP, GEOMETRY | MESH),
        PrimitiveShadingRateKHR => output(INT32, VERTEX | GEOMETRY | MESH),

        InvocationId => input(INT32, CONTROL | GEOMETRY),
        PatchVertices => input(INT32, TESSELLATION),
        TessCoord => input(FLOAT32.lanes(3), EVALUATION),
        TessLevelOuter => both(Array(FLOAT32, Some(4)), EVALUATION, CONTROL),
        TessLevelInner => both(Array(FLOAT32, Some(2)), EVALUATION, CONTROL),

        PrimitivePointIndicesEXT => both(Array(INT32, None), NO_STAGE, MESH),
        PrimitiveLineIndicesEXT => both(Array(INT32.lanes(2), None), NO_STAGE, MESH),
        PrimitiveTriangleIndicesEXT => both(Array(INT32.lanes(3), None), NO_STAGE, MESH),
        CullPrimitiveEXT => output(BOOL, MESH),

        FragCoord => input(FLOAT32.lanes(4), FRAGMENT),
        PointCoord | SamplePosition => input(FLOAT32.lanes(2), FRAGMENT),
        BaryCoordKHR | BaryCoordNoPerspKHR => input(FLOAT32.lanes(3), FRAGMENT),
        FrontFacing | HelperInvocation | FullyCoveredEXT => input(BOOL, FRAGMENT),
        SampleId | ShadingRateKHR => input(INT32, FRAGMENT),
        SampleMask => both(Array(INT32, None), FRAGMENT, FRAGMENT),
        FragDepth => output(FLOAT32, FRAGMENT),
        FragStencilRefEXT => output(INT, FRAGMENT),

        LaunchIdKHR | LaunchSizeKHR => input(INT32.lanes(3), RAY_TRACING),
        WorldRayOriginKHR | WorldRayDirectionKHR => input(FLOAT32.lanes(3), HIT_GROUP | MISS),
        RayTminKHR | RayTmaxKHR => input(FLOAT32, HIT_GROUP | MISS),
        IncomingRayFlagsKHR | CullMaskKHR => input(INT32, HIT_GROUP | MISS),
        ObjectRayOriginKHR | ObjectRayDirectionKHR => input(FLOAT32.lanes(3), HIT_GROUP),
        InstanceId | InstanceCustomIndexKHR | RayGeometryIndexKHR => input(INT32, HIT_GROUP),
        ObjectToWorldKHR | WorldToObjectKHR => both(Transform, HIT_GROUP, NO_STAGE),
        HitKindKHR => input(INT32, ANY_HIT | CLOSEST_HIT),
        HitTriangleVertexPositionsKHR => both(Array(FLOAT32.lanes(3), Some(3)), ANY_HIT | CLOSEST_HIT, NO_STAGE),

        // Only a constant may be the first, and the other is OpenGL's.
        WorkgroupSize | VertexId => input(Pattern::Unchecked, NO_STAGE),
        _ => return None,
    })
}

impl Shape {
    fn matches(self, ty: Inst) -> bool {
        match self {
            Self::Plain(pattern) => pattern.matches(ty),
            Self::Array(element, length) => {
                let long_enough = length.zip(ty.count()).is_none_or(|(wanted, count)| wanted == count);
                ty.is_array() && element.matches(ty.operand(0)) && long_enough
            }
            Self::Transform => is_transform(ty),
        }
    }
}

pub fn is_transform(ty: Inst) -> bool {
    ty.op == Op::TypeMatrix && ty.arg(1) == 4 && FLOAT32.lanes(3).matches(ty.operand(0))
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Plain(pattern) => pattern.fmt(f),
            Self::Array(element, None) => write!(f, "an array of what is {element}"),
            Self::Array(element, Some(length)) => write!(f, "an array of {length} of what is {element}"),
            Self::Transform => f.write_str("a matrix of four columns of three floats"),
        }
    }
}

/// A variable that is built in, or such a member of its block.
struct Declaration<'m, 'a> {
    built_in: BuiltIn,
    variable: Inst<'m, 'a>,
    ty: Inst<'m, 'a>,
    per_primitive: bool,
}

fn declarations<'m, 'a>(variable: Inst<'m, 'a>) -> impl Iterator<Item = Declaration<'m, 'a>> {
    let declare = move |target: Inst, member, ty| {
        let built_in = BuiltIn::from_u32(target.member_decoration(member, Decoration::BuiltIn)?)?;
        let per_primitive = target.member_decoration(member, Decoration::PerPrimitiveEXT).is_some()
            || variable.is_decorated(Decoration::PerPrimitiveEXT);
        Some(Declaration { built_in, variable, ty, per_primitive })
    };
    let data = variable.ty().pointee();
    let block = data.without_arrays();
    let members = (0..block.args.len()).filter_map(move |member| declare(block, member as u32, block.operand(member)));
    declare(variable, WHOLE, data).into_iter().chain(members)
}

pub fn check(entry: &EntryPoint) -> Verdict {
    let mut seen = FxHashSet::default();
    for declaration in entry.variables.iter().copied().flat_map(declarations) {
        let Declaration { built_in, variable, .. } = declaration;
        ensure!(variable, seen.insert((built_in, variable.arg(0))), "the entry point has {built_in:?} twice");
        let Some(definition) = definition(built_in) else { continue };
        place(&declaration, &definition, entry)?;
        companions(&declaration, entry)?;
    }
    Ok(())
}

fn place(declaration: &Declaration, definition: &Definition, entry: &EntryPoint) -> Verdict {
    let &Declaration { built_in, variable, ty, .. } = declaration;
    let stages = match variable.ty().class() {
        Some(Class::Input) => definition.read_by,
        Some(Class::Output) => definition.written_by,
        _ => NO_STAGE,
    };
    ensure!(variable, entry.is(stages), "a {:?} entry point has no {built_in:?} in this storage class", entry.model);
    // A member has its block's array around it, and so has none of its own.
    let by_vertex = definition.written_by & (CONTROL | MESH) != 0 && variable.is_decorated(Decoration::BuiltIn);
    let wrapped = by_vertex && ty.is_array() && is_arrayed(variable, entry) && definition.shape.matches(ty.operand(0));
    ensure!(variable, wrapped || definition.shape.matches(ty), "{built_in:?} must be {}", definition.shape);
    Ok(())
}

/// The modes, decorations and capabilities that go with a built-in.
fn companions(declaration: &Declaration, entry: &EntryPoint) -> Verdict {
    use BuiltIn::*;
    let &Declaration { built_in, variable, per_primitive, .. } = declaration;
    let mode = match built_in {
        FragDepth => Some(Mode::DepthReplacing),
        PrimitivePointIndicesEXT => Some(Mode::OutputPoints),
        PrimitiveLineIndicesEXT => Some(Mode::OutputLinesEXT),
        PrimitiveTriangleIndicesEXT => Some(Mode::OutputTrianglesEXT),
        _ => None,
    };
    if let Some(mode) = mode {
        ensure!(entry.inst, entry.modes.contains_key(&mode), "{built_in:?} needs the mode {mode:?}");
    }
    if matches!(built_in, TessLevelInner | TessLevelOuter) && variable.is_decorated(Decoration::BuiltIn) {
        ensure!(variable, variable.is_decorated(Decoration::Patch), "{built_in:?} must be Patch");
    }
    if matches!(built_in, Layer | ViewportIndex) && entry.is(VERTEX | EVALUATION) {
        let capability = if built_in == Layer { Capability::ShaderLayer } else { Capability::ShaderViewportIndex };
        let enabled = variable.module.has_any(&[capability, Capability::ShaderViewportIndexLayerEXT]);
        ensure!(variable, enabled, "in this stage, {built_in:?} needs the capability {capability:?}");
    }
    if entry.model == Model::MeshEXT {
        let attribute =
            matches!(built_in, PrimitiveId | Layer | ViewportIndex | CullPrimitiveEXT | PrimitiveShadingRateKHR);
        ensure!(variable, per_primitive || !attribute, "in a mesh, {built_in:?} must be PerPrimitiveEXT");
        let primitives = entry.mode_operand(Mode::OutputPrimitivesEXT).map(u64::from);
        let complete = variable.ty().pointee().count().is_none_or(|count| Some(count) == primitives);
        ensure!(
            variable,
            complete || !(attribute || mode.is_some()),
            "{built_in:?} needs an element for each primitive"
        );
    }
    Ok(())
}
