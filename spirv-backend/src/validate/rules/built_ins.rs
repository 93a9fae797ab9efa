//! Vulkan's built-in variables in compute, vertex and fragment shaders.

use rustc_hash::FxHashSet;
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel as Model, StorageClass as Class};

use super::entry_points::EntryPoint;
use crate::validate::Verdict;
use crate::validate::module::Inst;
use crate::validate::pattern::*;

type Place = (Model, Class);

const COMPUTE: Place = (Model::GLCompute, Class::Input);
const VERTEX_IN: Place = (Model::Vertex, Class::Input);
const VERTEX_OUT: Place = (Model::Vertex, Class::Output);
const FRAGMENT_IN: Place = (Model::Fragment, Class::Input);
const FRAGMENT_OUT: Place = (Model::Fragment, Class::Output);

pub fn check(entry: &EntryPoint) -> Verdict {
    if !matches!(entry.model, Model::GLCompute | Model::Vertex | Model::Fragment) {
        return Ok(());
    }
    let mut seen = FxHashSet::default();
    for &variable in &entry.variables {
        let data = variable.ty().pointee();
        let whole = variable.decoration(Decoration::BuiltIn).map(|built_in| (built_in, data));
        let members = (0..data.args.len()).filter_map(|member| {
            Some((data.member_decoration(member as u32, Decoration::BuiltIn)?, data.operand(member)))
        });
        for (built_in, ty) in whole.into_iter().chain(members) {
            let Some(built_in) = BuiltIn::from_u32(built_in) else { continue };
            ensure!(variable, seen.insert((built_in, variable.arg(0))), "the entry point has {built_in:?} twice");
            check_one(variable, built_in, ty, entry)?;
        }
    }
    Ok(())
}

fn check_one(variable: Inst, built_in: BuiltIn, ty: Inst, entry: &EntryPoint) -> Verdict {
    let Some((pattern, places)) = definition(built_in) else { return Ok(()) };
    let arrayed = matches!(built_in, BuiltIn::ClipDistance | BuiltIn::CullDistance | BuiltIn::SampleMask);
    let fits = ty.is_array() == arrayed && pattern.matches(if arrayed { ty.operand(0) } else { ty });
    ensure!(variable, fits, "{built_in:?} must be {}{pattern}", if arrayed { "an array of what is " } else { "" });
    let placed = variable.ty().class().is_some_and(|class| places.contains(&(entry.model, class)));
    ensure!(variable, placed, "{built_in:?} belongs in {places:?}");
    let announced = built_in != BuiltIn::FragDepth || entry.modes.contains(&ExecutionMode::DepthReplacing);
    ensure!(entry.inst, announced, "FragDepth needs the mode DepthReplacing");
    Ok(())
}

fn definition(built_in: BuiltIn) -> Option<(Pattern, &'static [Place])> {
    use BuiltIn::*;
    Some(match built_in {
        GlobalInvocationId | LocalInvocationId | WorkgroupId | NumWorkgroups => (INT32.lanes(3), &[COMPUTE]),
        LocalInvocationIndex | NumSubgroups | SubgroupId => (INT32, &[COMPUTE]),
        SubgroupSize | SubgroupLocalInvocationId | DeviceIndex => (INT32, &[COMPUTE, VERTEX_IN, FRAGMENT_IN]),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
            (INT32.lanes(4), &[COMPUTE, VERTEX_IN, FRAGMENT_IN])
        }
        VertexIndex | InstanceIndex | BaseVertex | BaseInstance | DrawIndex => (INT32, &[VERTEX_IN]),
        ViewIndex => (INT32, &[VERTEX_IN, FRAGMENT_IN]),
        Position => (FLOAT32.lanes(4), &[VERTEX_OUT]),
        PointSize => (FLOAT32, &[VERTEX_OUT]),
        ClipDistance | CullDistance => (FLOAT32, &[VERTEX_OUT, FRAGMENT_IN]),
        Layer | ViewportIndex => (INT32, &[VERTEX_OUT, FRAGMENT_IN]),
        FragCoord => (FLOAT32.lanes(4), &[FRAGMENT_IN]),
        PointCoord | SamplePosition => (FLOAT32.lanes(2), &[FRAGMENT_IN]),
        FrontFacing | HelperInvocation => (BOOL, &[FRAGMENT_IN]),
        PrimitiveId | SampleId => (INT32, &[FRAGMENT_IN]),
        SampleMask => (INT32, &[FRAGMENT_IN, FRAGMENT_OUT]),
        FragDepth => (FLOAT32, &[FRAGMENT_OUT]),
        // Only a constant may be the first, and the others are OpenGL's or other stages'.
        WorkgroupSize | VertexId | InstanceId | InvocationId | TessCoord | PatchVertices => (Pattern::Unchecked, &[]),
        _ => return None,
    })
}
