//! Afterwards each input and output of a shader for wgpu is one number or vector, as WGSL demands.
//!
//! An array or a struct becomes private, and is copied from or to a variable for each of its locations.

use rustc_hash::FxHashMap;
use spirv::{Decoration as D, StorageClass};

use crate::ir::{Access, Action, BlockId, Builder, Cfg, Context, Op, Role, RootId, Transfer, Type, Unit};
use crate::reflection::{DataType, Scalar, Stage};

#[derive(Clone, Copy)]
struct Part {
    variable: RootId,
    offset: u32,
    scalar: Scalar,
    lanes: u32,
}

pub fn split_aggregates(cx: &mut Context, units: &mut [Unit]) {
    let is_aggregate = |root: &RootId| matches!(cx[*root].data, Some(DataType::Array { .. } | DataType::Struct { .. }));
    let located =
        cx.root_ids().filter(|&root| cx[root].is_stage_variable() && cx[root].decoration(D::Location).is_some());
    let aggregates: Vec<_> = located.filter(is_aggregate).collect();
    let parts: FxHashMap<_, _> = aggregates.into_iter().map(|whole| (whole, take_apart(cx, whole))).collect();
    for unit in units {
        let order = Cfg::of(&unit.function).order;
        let Role::Entry(entry) = &mut unit.role else { continue };
        let variables_of = |root: &RootId| {
            parts.get(root).map_or(vec![*root], |parts| parts.iter().map(|part| part.variable).collect())
        };
        entry.declared = entry.declared.iter().flat_map(variables_of).collect();
        let b = &mut Builder::new(cx, &mut unit.function);
        for whole in b.f.mentions(&order, |value| b.cx.constants.root_within(value)) {
            for &part in parts.get(&whole).into_iter().flatten() {
                b.at = b.cx[whole].at;
                if b.cx[part.variable].class == StorageClass::Input {
                    b.prepend(BlockId::ENTRY, |b| copy(b, whole, part));
                    continue;
                }
                for &block in &order {
                    b.block = block;
                    if b.f[block].exit.transfer == Transfer::Return {
                        copy(b, whole, part);
                    }
                }
            }
        }
    }
}

fn take_apart(cx: &mut Context, whole: RootId) -> Vec<Part> {
    let data = cx[whole].data.clone().unwrap_or(DataType::EMPTY);
    let first = cx[whole].decoration(D::Location).unwrap_or(0);
    let mut parts = Vec::new();
    data.each_leaf(0, &(0..data.size().min(MAX_BYTES).into()), &mut |offset, scalar, lanes| {
        let variable = cx.clone_root(whole);
        let root = &mut cx[variable];
        root.name = format!("{}_{}", root.name, parts.len());
        root.ty = scalar.ty().times(lanes);
        root.data = Some(if lanes == 1 { DataType::Scalar(scalar) } else { DataType::Vector(scalar, lanes) });
        root.initialiser = None;
        root.initial = None;
        root.decorations.retain(|decoration| decoration.kind != D::Location);
        root.decorate(D::Location, &[first.saturating_add(parts.len() as u32)]);
        parts.push(Part { variable, offset: offset as u32, scalar, lanes });
    });
    cx[whole].class = StorageClass::Private;
    cx[whole].read_only = false;
    cx[whole].decorations.clear();
    parts
}

/// Far more than the locations of any device hold. `limits` refuses a part that lies so far out.
const MAX_BYTES: u32 = 1 << 16;

fn copy(b: &mut Builder, whole: RootId, part: Part) {
    let register =
        if part.scalar.ty().is_int() { b.cx.register(8 * part.scalar.size()) } else { Some(part.scalar.ty()) };
    let load = Access::new(Action::Load, 1).part(0, part.scalar.size());
    let within = [b.base(whole), b.word(part.offset)];
    let alone = b.start_of(part.variable).operands();
    let [from, to] = if b.cx[part.variable].class == StorageClass::Input { [alone, within] } else { [within, alone] };
    let value = b.push(Op::Access(load), register.unwrap_or(Type::I32).times(part.lanes), &from);
    b.push(Op::Access(load.with(Action::Store)), Type::VOID, &[to[0], to[1], value]);
}

/// WGSL wants both sides to say that an integer is not interpolated.
pub fn mark_flat(cx: &mut Context, unit: &Unit) {
    for root in unit.variables(cx).into_iter().filter(|_| unit.stage() == Some(Stage::Vertex)) {
        let root = &mut cx[root];
        let is_whole = root.data.as_ref().is_some_and(|data| data.holds_any(|scalar| scalar.ty().is_int()));
        if is_whole && root.class == StorageClass::Output && root.decoration(D::Location).is_some() {
            root.decorate(D::Flat, &[]);
        }
    }
}
