//! Promotion: a private root whose address goes nowhere, and whose offsets are constant, becomes values.
//!
//! Its bytes are cut into cells wherever a lane of an access starts or ends, so punned types need no special case.

use std::collections::BTreeMap;

use spirv::StorageClass;

use super::{Lifetimes, variables_to_values};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{
    AccessOperands, Action, Bits, BlockId, Builder, Cfg, Kind, Op, Rewrite, RootId, RootKind, Type, Value,
};

/// Some bytes of a root, and a type whose lanes fill them.
#[derive(Clone, Copy, PartialEq)]
struct Extent {
    start: u32,
    lane_bytes: u32,
    ty: Type,
}

impl Extent {
    fn end(self) -> u32 {
        self.start + self.lane_bytes * self.ty.count()
    }

    fn has_shape_of(self, other: Self) -> bool {
        (self.start, self.lane_bytes, self.ty.lanes) == (other.start, other.lane_bytes, other.ty.lanes)
    }
}

#[derive(Default)]
struct Usage {
    extents: Vec<Extent>,
    escapes: bool,
    /// Whether it is read, or accessed in a way that must stay.
    is_observed: bool,
    varies: bool,
}

/// What becomes of a root that does not stay.
enum Fate {
    /// Nothing reads it.
    Vanishes,
    /// Each cell with its variable, in order.
    Cells(Vec<(Extent, u32)>),
}

/// The memory that no other function sees.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// The function is a callee, and will be part of others.
    Locals,
    /// Also the private globals that never change.
    Constants,
    /// All private memory: the function is all that an invocation runs.
    Everything,
}

/// Returns whether any root has gone.
pub fn promote(b: &mut Builder, reach: Reach) -> Fallible<bool> {
    let mut fates = BTreeMap::new();
    for (root, usage) in find_usages(b) {
        let variable = &b.cx[root];
        // Constructors store handles again at the start of each export.
        let unshared = (reach == Reach::Everything || variable.read_only) && !variable.crosses_modules()
            || b.cx.types.holds_handles(variable.ty);
        let is_within_reach =
            variable.class == StorageClass::Private && reach != Reach::Locals && unshared && variable.length.is_none();
        let private = matches!(variable.kind, RootKind::Local { .. }) || is_within_reach;
        let fate = match usage {
            _ if !private || usage.escapes => None,
            Usage { is_observed: false, .. } => Some(Fate::Vanishes),
            Usage { varies: true, .. } => None,
            Usage { extents, .. } => cut(b, extents).map(|cells| Fate::Cells(initialise(b, root, cells))),
        };
        fates.extend(fate.map(|fate| (root, fate)));
    }
    if fates.is_empty() {
        return Ok(false);
    }
    b.rewrite(&mut |b, value| {
        let Some(access) = b.as_access(value) else { return Ok(Rewrite::Keep) };
        let Some(root) = b.cx.constants.root(access.pointer.base) else { return Ok(Rewrite::Keep) };
        Ok(match (fates.get(&root), extent_of(b, access, root)) {
            (Some(Fate::Cells(cells)), Some(extent)) => access_cells(b, cells, extent, access.value),
            (Some(Fate::Vanishes), _) => Rewrite::Remove,
            _ => Rewrite::Keep,
        })
    })?;
    variables_to_values(b, Lifetimes::Unknown);
    Ok(true)
}

/// One variable stands for all that an `alloca` in a loop makes, which is right only if no two are alive at once.
pub fn check_repeated_locals(b: &Builder) -> Fallible {
    let usages = if b.cx.has_repeated_locals { find_usages(b) } else { BTreeMap::new() };
    match usages.iter().find(|(root, usage)| b.cx[**root].kind == RootKind::Local { repeated: true } && usage.escapes) {
        Some((root, _)) => Err(fault!("this `alloca` is in a loop and its address is kept, but SPIR-V has no stack")
            .help("move it to the function's first block")
            .at(b.cx[*root].at)),
        None => Ok(()),
    }
}

/// The bytes that a plain load or store at a constant offset within its root touches.
fn extent_of(b: &Builder, AccessOperands { access, pointer, ty, .. }: AccessOperands, root: RootId) -> Option<Extent> {
    let start = b.number(pointer.offset)?;
    let inside =
        start.saturating_add(u64::from(access.bytes) * u64::from(ty.count())) <= b.cx.types.size(b.cx[root].ty);
    (inside && !access.volatile && access.ordering.is_none()).then_some(Extent {
        start: start as u32,
        lane_bytes: access.bytes.into(),
        ty,
    })
}

/// Lists only the roots that this function touches, since a file may have many functions.
fn find_usages(b: &Builder) -> BTreeMap<RootId, Usage> {
    let mut usages = BTreeMap::<_, Usage>::new();
    let mut escaping = Vec::new();
    for block in Cfg::of(b.f).order {
        for &value in &b.f[block].insts {
            let mut operands = b.f.operands(value);
            if let Some(whole @ AccessOperands { access, pointer, .. }) = b.as_access(value)
                && let Some(root) = b.cx.constants.root(pointer.base)
            {
                let usage = usages.entry(root).or_default();
                let extent = extent_of(b, whole, root);
                usage.extents.extend(extent.filter(|extent| usage.extents.last() != Some(extent)));
                usage.varies |= extent.is_none();
                usage.is_observed |= access.action != Action::Store || access.volatile;
                operands = &operands[1..];
            }
            for &operand in operands {
                if let Some(root) = b.cx.constants.root_within(operand) {
                    escaping.push(root);
                }
            }
        }
        escaping.extend(b.f[block].exit.values().filter_map(|value| b.cx.constants.root_within(value)));
    }
    let used = usages.iter().filter(|(_, usage)| usage.is_observed).map(|(&root, _)| root);
    escaping.extend(used.flat_map(|root| b.cx.roots_within(root)));
    while let Some(root) = escaping.pop() {
        if !std::mem::replace(&mut usages.entry(root).or_default().escapes, true) {
            escaping.extend(b.cx.roots_within(root));
        }
    }
    usages
}

/// The cells that these accesses need, unless they pun a kernel's handle, which has no bits.
fn cut(b: &Builder, mut extents: Vec<Extent>) -> Option<Vec<Extent>> {
    extents.sort_by_key(|extent| extent.start);
    let mut cells = Vec::new();
    let mut rest = &extents[..];
    while let Some(&first) = rest.first() {
        let mut end = first.end();
        let overlaps = |extent: &&Extent| (extent.start < end).then(|| end = end.max(extent.end())).is_some();
        let cluster;
        (cluster, rest) = rest.split_at(rest.iter().take_while(overlaps).count());
        if cluster.iter().any(|extent| extent.ty.kind == Kind::Compound) && cluster.iter().any(|&other| other != first)
        {
            return None;
        } else if cluster.iter().all(|extent| extent.has_shape_of(first)) {
            cells.push(first);
        } else {
            cut_cluster(b, cluster, &mut cells);
        }
    }
    Some(cells)
}

fn cut_cluster(b: &Builder, cluster: &[Extent], cells: &mut Vec<Extent>) {
    let lanes = |&extent: &Extent| {
        let starts = (extent.start..extent.end()).step_by(extent.lane_bytes as usize);
        starts.map(move |start| Extent { start, ty: extent.ty.element(), ..extent })
    };
    let mut lanes: Vec<_> = cluster.iter().flat_map(lanes).collect();
    lanes.sort_by_key(|lane| (lane.start, lane.lane_bytes));
    let mut cuts: Vec<_> = lanes.iter().flat_map(|lane| [lane.start, lane.end()]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    for pair in cuts.windows(2) {
        match lanes.binary_search_by_key(&(pair[0], pair[1] - pair[0]), |lane| (lane.start, lane.lane_bytes)) {
            Ok(exact) => cells.push(lanes[exact]),
            Err(_) => cells.extend((pair[0]..pair[1]).step_by(4).map(|start| {
                let lane_bytes = (pair[1] - start).min(4);
                Extent { start, lane_bytes, ty: b.cx.register(8 * lane_bytes).unwrap_or(Type::I32) }
            })),
        }
    }
}

/// Gives each cell a variable, and a global's cells their initial values.
fn initialise(b: &mut Builder, root: RootId, cells: Vec<Extent>) -> Vec<(Extent, u32)> {
    let cells: Vec<_> = cells.into_iter().map(|cell| (cell, b.f.add_variable(cell.ty))).collect();
    if let Some(bits) = b.cx[root].initial.as_deref().map(Bits::of_pieces) {
        b.prepend(BlockId::ENTRY, |b| {
            for &(cell, variable) in &cells {
                let initial = bits.read(b, 8 * cell.start, 8 * cell.lane_bytes, cell.ty);
                b.push(Op::Write(variable), Type::VOID, &[initial]);
            }
        });
    }
    cells
}

fn access_cells(b: &mut Builder, cells: &[(Extent, u32)], extent: Extent, stored: Option<Value>) -> Rewrite {
    let cells = &cells[cells.partition_point(|(cell, _)| cell.start < extent.start)..];
    let cells = &cells[..cells.partition_point(|(cell, _)| cell.start < extent.end())];
    let width = 8 * extent.lane_bytes;
    let whole = cells[0].0.has_shape_of(extent);
    let position = |cell: Extent| 8 * (cell.start - extent.start);
    let Some(stored) = stored else {
        let mut bits = Bits::default();
        for &(cell, variable) in cells {
            let value = b.push(Op::Read(variable), cell.ty, &[]);
            if whole {
                return Rewrite::Replace(b.reinterpret(value, width, extent.ty));
            }
            bits.put(position(cell), 8 * cell.lane_bytes, value);
        }
        return Rewrite::Replace(bits.read(b, 0, width, extent.ty));
    };
    let bits = if whole { Bits::default() } else { Bits::of(b, stored, width) };
    for &(cell, variable) in cells {
        let value = if whole {
            b.reinterpret(stored, width, cell.ty)
        } else {
            bits.read(b, position(cell), 8 * cell.lane_bytes, cell.ty)
        };
        b.push(Op::Write(variable), Type::VOID, &[value]);
    }
    Rewrite::Remove
}
