//! Refuses what is left that wgpu cannot have, each at its line.

use rustc_hash::FxHashMap;
use spirv::{BuiltIn as B, Capability as C, Decoration, Dim, ExecutionMode as M, GroupOperation, ImageFormat, Op as S};

use super::misreadings;
use crate::diagnostic::{Fallible, Fault, fault};
use crate::ir::{Constant, Context, Family, Function, ImageType, Op, Role, Root, Type, Unit, Value};
use crate::reflection::{DescriptorKind, Stage};

/// Those that naga knows, and that the other backends can write.
pub const CAPABILITIES: &[C] = &[
    C::Shader,
    C::ClipDistance,
    C::SampleRateShading,
    C::DerivativeControl,
    C::ImageQuery,
    C::Sampled1D,
    C::Image1D,
    C::SampledCubeArray,
    C::StorageImageExtendedFormats,
    C::Int64,
    C::Int64Atomics,
    C::Float16,
    C::Float64,
    C::Geometry,
    C::MultiView,
    C::StorageBuffer16BitAccess,
    C::UniformAndStorageBuffer16BitAccess,
    C::GroupNonUniform,
    C::GroupNonUniformVote,
    C::GroupNonUniformArithmetic,
    C::GroupNonUniformBallot,
    C::GroupNonUniformShuffle,
    C::GroupNonUniformShuffleRelative,
    C::FragmentBarycentricKHR,
];

const MODES: &[M] =
    &[M::OriginUpperLeft, M::EarlyFragmentTests, M::DepthReplacing, M::DepthGreater, M::DepthLess, M::DepthUnchanged];

const INPUTS: &[B] = &[
    B::VertexIndex,
    B::InstanceIndex,
    B::ViewIndex,
    B::FragCoord,
    B::FrontFacing,
    B::PrimitiveId,
    B::SampleId,
    B::BaryCoordKHR,
    B::BaryCoordNoPerspKHR,
    B::GlobalInvocationId,
    B::LocalInvocationId,
    B::LocalInvocationIndex,
    B::WorkgroupId,
    B::NumWorkgroups,
    B::NumSubgroups,
    B::SubgroupId,
    B::SubgroupSize,
    B::SubgroupLocalInvocationId,
];
const OUTPUTS: &[B] = &[B::Position, B::ClipDistance, B::FragDepth];

/// The instructions that need no capability, and that naga lacks.
const LACKED: &[S] = &[
    S::ImageTexelPointer,
    S::ImageQueryLod,
    S::QuantizeToF16,
    S::IAddCarry,
    S::ISubBorrow,
    S::UMulExtended,
    S::SMulExtended,
    S::IsInf,
    S::TerminateInvocation,
];

/// More than any device has, and as many as naga counts.
const MAX_LOCATIONS: u32 = 256;

pub fn lacks(what: impl std::fmt::Display) -> Box<Fault> {
    fault!("wgpu cannot have {what}").help("docs/wgpu.md lists what it lacks; a Vulkan target has this")
}

pub fn check(cx: &Context, unit: &Unit) -> Fallible {
    if matches!(unit.role, Role::Kept) {
        return check_code(cx, &unit.function, Stage::Compute);
    }
    let entry = unit.entry_point().ok_or_else(|| lacks("a function that is exported or imported").at(unit.at))?;
    let variables: Vec<_> = unit.variables(cx).into_iter().map(|root| &cx[root]).collect();
    let has_position = variables.iter().any(|root| root.decoration(Decoration::BuiltIn) == Some(B::Position as u32));
    let whole = match (entry.stage, entry.modes.iter().find(|(mode, _)| !MODES.contains(mode))) {
        (Stage::Vertex, _) if !has_position => Some("a vertex shader that writes no position".into()),
        (Stage::Vertex | Stage::Fragment | Stage::Compute, mode) => {
            mode.map(|(mode, _)| format!("the execution mode {mode:?}"))
        }
        (stage, _) => Some(format!("a {} shader", stage.in_words())),
    };
    let specialised = entry.size_constants.iter().flatten().map(|_| "a specialised workgroup size".into());
    whole.into_iter().chain(specialised).try_for_each(|what: String| Err(lacks(what).at(unit.at)))?;
    misreadings::find(cx, unit).map_or(Ok(()), |(what, at)| Err(lacks(what).at(at)))?;
    let mut holders = FxHashMap::default();
    for root in variables {
        in_variable(cx, root).map_or(Ok(()), |what| Err(lacks(what).at(root.at)))?;
        if let Some(other) = root.binding().and_then(|binding| holders.insert((binding.set, binding.binding), root)) {
            let fault = fault!("wgpu cannot have both `{}` and `{}` on one binding", other.name, root.name);
            return Err(fault.help("give each its own; for HLSL's registers, set the binding shifts").at(root.at));
        }
    }
    check_code(cx, &unit.function, entry.stage)
}

fn check_code(cx: &Context, f: &Function, stage: Stage) -> Fallible {
    let mut compares = FxHashMap::default();
    for value in f.live_insts() {
        let verdict =
            in_instruction(cx, f, stage, value).or_else(|| in_sample(cx, f, value, &mut compares).map(String::from));
        verdict.map_or(Ok(()), |what| Err(lacks(what).at(f[value].at)))?;
    }
    Ok(())
}

fn in_variable(cx: &Context, root: &Root) -> Option<String> {
    let builtin = root.decoration(Decoration::BuiltIn).and_then(B::from_u32);
    let is_wide = root.data.as_ref().is_some_and(|data| data.holds_any(|scalar| scalar.size() != 4));
    let what = match cx.types.image(root.ty) {
        _ if builtin.is_some_and(|builtin| !OUTPUTS.contains(&builtin)) => {
            return Some(format!("the built-in {:?}", builtin?));
        }
        _ if root.is_stage_variable() && is_wide => "an input or output of other than 32-bit numbers",
        _ if root.decoration(Decoration::Location) >= Some(MAX_LOCATIONS) => "so many inputs or outputs",
        _ if root.decoration(Decoration::PerVertexKHR).is_some() => "an input for each vertex",
        _ if root.length.is_some() => "an array of specialised length",
        _ if root.binding().is_some_and(|binding| binding.count.is_none()) => "an unbounded array of resources",
        _ if root.wide_view.is_some() => "a 64-bit atomic in a buffer that is also accessed by other types",
        Some(_) if root.decoration(Decoration::Volatile).is_some() => "a volatile texel",
        Some(image) => in_image(&image)?,
        None if root.binding().is_some() && cx.descriptor_kind(root) == DescriptorKind::AccelerationStructure => "rays",
        None => return None,
    };
    Some(what.into())
}

fn in_image(image: &ImageType) -> Option<&'static str> {
    Some(match image.dim {
        Dim::DimBuffer => "a texel buffer",
        Dim::DimSubpassData => "a subpass input",
        Dim::Dim1D | Dim::Dim3D if image.arrayed || image.depth == 1 => "such an image in one or three dimensions",
        _ if image.combined => "an image that is combined with its sampler",
        _ if image.multisampled && (image.arrayed || image.is_storage()) => "such a multisampled image",
        _ if image.channel.bits() == 64 => "an image of 64-bit channels",
        _ if !image.is_storage() => return None,
        Dim::DimCube => "a storage image that is a cube",
        _ if image.format == ImageFormat::Unknown => "a storage image without a format",
        _ if image.depth == 1 => "a storage image of depths",
        _ => return None,
    })
}

fn in_instruction(cx: &Context, f: &Function, stage: Stage, value: Value) -> Option<String> {
    let op = f[value].op;
    let operands = f.operands(value);
    let type_of = |value: Value| if value.is_constant() { cx.constants.ty(value) } else { f[value].ty };
    let is_odd_override = |&operand: &Value| match cx.constants.get(operand) {
        Some(&Constant::Specialised(index)) => cx.spec_constants[index as usize].id > u16::MAX.into(),
        _ => false,
    };
    let is_scan = operands.iter().any(|&operand| {
        cx.constants.literal_word(operand).is_some_and(|extent| extent != GroupOperation::Reduce as u32)
    });
    let what = match (op, op.opcode()) {
        _ if operands.iter().any(is_odd_override) => "a specialisation constant with an id above 65,535",
        (Op::BuiltIn(builtin), _) if !INPUTS.contains(&builtin) => return Some(format!("the built-in {builtin:?}")),
        (Op::Print, _) => "a print",
        _ if matches!(op.family(), Family::TexelRead | Family::TexelWrite)
            && !f.operands(operands[0])[0].is_constant() =>
        {
            "a texel that is read or written through an array of images"
        }
        (_, Some(opcode)) if LACKED.contains(&opcode) => return Some(format!("Op{opcode:?}")),
        (_, Some(S::ImageQuerySize | S::ImageQuerySizeLod)) if cx.types.image(type_of(operands[0]))?.arrayed => {
            "the size of an image that has layers"
        }
        (
            _,
            Some(S::GroupNonUniformIAdd | S::GroupNonUniformFAdd | S::GroupNonUniformIMul | S::GroupNonUniformFMul),
        ) => return None,
        _ if op.family() == Family::SubgroupArithmetic && is_scan => "a scan other than a sum or a product",
        _ if matches!(op.family(), Family::MemoryBarrier | Family::ControlBarrier) && stage != Stage::Compute => {
            "a barrier outside a compute shader"
        }
        _ if op.takes_derivatives() && stage != Stage::Fragment => "a derivative outside a fragment shader",
        _ => return None,
    };
    Some(what.into())
}

/// `compares` holds whether each variable has been sampled with a comparison, which in WGSL is part of its type.
fn in_sample(cx: &Context, f: &Function, value: Value, compares: &mut FxHashMap<Value, bool>) -> Option<&'static str> {
    let op = Some(f[value].op).filter(|op| op.family().takes_sampler())?;
    let is_comparison = format!("{op:?}").contains("Dref");
    let sampled = f.operands(value)[0];
    let image: Type = f[f.operands(sampled)[0]].ty;
    let image = cx.types.image(image)?;
    for &loaded in f.operands(sampled) {
        let pointer = f.operands(loaded)[0];
        if is_comparison && !pointer.is_constant() {
            return Some("a comparison through an array of images or samplers");
        } else if *compares.entry(pointer).or_insert(is_comparison) != is_comparison {
            return Some("an image or a sampler that is used both with and without a comparison");
        }
    }
    (!image.channel.is_float() && op.family() != Family::Gather).then_some("a sample from an image of integers")
}
