//! Afterwards a stage's inputs and outputs have places that do not overlap, and the decorations that Vulkan asks.

use rustc_hash::FxHashMap;
use spirv::{BuiltIn as B, Decoration as D, ExecutionMode as M, StorageClass};

use super::table::{
    AFTER_VERTEX, BEFORE_FRAGMENT, CONTROL, EVALUATION, FRAGMENT, GEOMETRY, MESH, NONE, Stages, VERTEX,
};
use super::{built_ins, require};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Context, EntryPoint, Root, RootId};
use crate::reflection::{DataType, Scalar, Stage};

/// More locations than any device has, which bounds the search for overlaps.
const MAX_LOCATIONS: u32 = 4096;

/// The stages that may have each of these on an input, and on an output.
const RESTRICTED: [(D, Stages, Stages); 5] = [
    (D::Patch, EVALUATION, CONTROL),
    (D::PerPrimitiveEXT, FRAGMENT, MESH),
    (D::PerVertexKHR, FRAGMENT, NONE),
    (D::XfbBuffer, NONE, VERTEX.or(EVALUATION).or(GEOMETRY)),
    (D::Stream, NONE, GEOMETRY),
];

fn check_decorations(stage: Stage, root: &Root) -> Fallible {
    let is_input = root.class == StorageClass::Input;
    let role = if is_input { "an input" } else { "an output" };
    for (decoration, readers, writers) in RESTRICTED.into_iter().filter(|row| root.decoration(row.0).is_some()) {
        match if is_input { readers } else { writers } {
            NONE => return Err(fault!("{role} cannot be `{decoration:?}`")),
            stages => require(stage, stages, &format!("`{decoration:?}` on {role}"))?,
        }
    }
    Ok(())
}

/// Whether the variable is an array with an element for each vertex or primitive.
pub fn is_arrayed(stage: Stage, root: &Root) -> bool {
    let stages = if root.class == StorageClass::Input { AFTER_VERTEX } else { CONTROL.or(MESH) };
    root.decoration(D::PerVertexKHR).is_some() || stages.has(stage) && root.decoration(D::Patch).is_none()
}

/// What one vertex or primitive has of the variable.
pub fn element(stage: Stage, root: &Root) -> Option<&DataType> {
    match root.data.as_ref()? {
        DataType::Array { element, .. } if is_arrayed(stage, root) => Some(element),
        data => Some(data),
    }
}

pub fn connect(cx: &mut Context, entry: &mut EntryPoint, root: RootId) -> Fallible {
    let root = &mut cx[root];
    let is_input = root.class == StorageClass::Input;
    let builtin = root.decoration(D::BuiltIn).and_then(B::from_u32);
    let stages = if is_input { VERTEX.or(AFTER_VERTEX).or(FRAGMENT) } else { BEFORE_FRAGMENT.or(FRAGMENT) };
    match builtin {
        Some(builtin) => connect_builtin(entry, root, builtin)?,
        None if !stages.has(entry.stage) => {
            let kind = if is_input { "inputs" } else { "outputs" };
            return Err(fault!("a {} shader has no {kind} besides built-ins", entry.stage.in_words()));
        }
        None if root.decoration(D::Location).is_none() => {
            let fault = fault!("`@{}` has neither a location nor a built-in", root.name);
            return Err(fault.help("attach `!spirv.Decorations`, where `!{i32 30, i32 0}` is location 0"));
        }
        None => {}
    }
    check_decorations(entry.stage, root)?;
    if is_arrayed(entry.stage, root) && !matches!(root.data, Some(DataType::Array { .. })) {
        return Err(fault!("`{}` must be an array, with an element for each vertex or primitive", root.name));
    }
    let is_whole = |scalar: Scalar| !matches!(scalar, Scalar::Float(16 | 32));
    let is_flat = root.data.as_ref().is_some_and(|data| data.holds_any(is_whole));
    if is_flat && entry.stage == Stage::Fragment && is_input && root.decoration(D::PerVertexKHR).is_none() {
        root.decorate(D::Flat, &[]);
    }
    if root.decoration(D::XfbBuffer).is_some() {
        entry.add_mode(M::Xfb, &[]);
    }
    Ok(())
}

fn connect_builtin(entry: &mut EntryPoint, root: &mut Root, builtin: B) -> Fallible {
    if let Some(row) = built_ins::row(builtin) {
        let is_input = root.class == StorageClass::Input;
        let stages = if is_input { row.readers } else { row.writers };
        let role = if is_input { "an input" } else { "an output" };
        require(entry.stage, stages, &format!("the built-in {builtin:?}, as {role},"))?;
    }
    match builtin {
        B::FragDepth => entry.add_mode(M::DepthReplacing, &[]),
        B::FragStencilRefEXT => entry.add_mode(M::StencilRefReplacingEXT, &[]),
        B::TessLevelOuter | B::TessLevelInner => root.decorate(D::Patch, &[]),
        B::PrimitiveId | B::Layer | B::ViewportIndex | B::CullPrimitiveEXT | B::PrimitiveShadingRateKHR
            if entry.stage == Stage::Mesh =>
        {
            root.decorate(D::PerPrimitiveEXT, &[]);
        }
        _ => {}
    }
    Ok(())
}

/// Visits the components that each location of the data takes, as a mask.
fn each_location(data: &DataType, first: u32, visit: &mut dyn FnMut(u32) -> bool) -> bool {
    match data {
        DataType::Scalar(scalar) => each_location(&DataType::Vector(*scalar, 1), first, visit),
        DataType::Vector(scalar, lanes) => {
            let components = lanes * scalar.size().div_ceil(4);
            let mask = |taken: u32| ((1 << (components - taken).min(4)) - 1) << first.min(3);
            (0..components).step_by(4).all(|taken| visit(mask(taken)))
        }
        DataType::Array { element, count, .. } => (0..count.unwrap_or(0)).all(|_| each_location(element, first, visit)),
        DataType::Struct { members, .. } => members.iter().all(|member| each_location(&member.data, 0, visit)),
    }
}

pub fn count_locations(data: &DataType) -> u32 {
    let mut count = 0;
    each_location(data, 0, &mut |_| {
        count += 1;
        count < MAX_LOCATIONS
    });
    count
}

pub fn check_overlaps(cx: &Context, stage: Stage, variables: &[RootId]) -> Fallible {
    let mut taken: FxHashMap<_, Vec<(u32, &Root)>> = FxHashMap::default();
    let mut roots: Vec<_> = variables.iter().map(|&root| &cx[root]).collect();
    roots.sort_by_key(|root| root.at);
    for root in roots {
        let (Some(first), Some(data)) = (root.decoration(D::Location), element(stage, root)) else { continue };
        let mut location = first;
        let mut rival = None;
        each_location(data, root.decoration(D::Component).unwrap_or(0), &mut |mask| {
            let index = root.decoration(D::Index).unwrap_or(0);
            let holders = taken.entry((root.class, index, root.decoration(D::Patch), location)).or_default();
            rival = holders.iter().find(|(held, _)| held & mask != 0).map(|&(_, holder)| (holder, location));
            holders.push((mask, root));
            location = location.saturating_add(1);
            rival.is_none() && location - first < MAX_LOCATIONS
        });
        if let Some((rival, location)) = rival {
            let fault = fault!("`{}` and `{}` overlap at location {location}", rival.name, root.name);
            return Err(fault.help("an array or a matrix takes a location for each element").at(root.at));
        }
    }
    Ok(())
}
