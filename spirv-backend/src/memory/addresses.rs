//! Afterwards a pointer that is one word in memory is a plain number, in a space of 32 bits that this pass lays out.
//!
//! Few pointers ever become numbers. Each root that such a pointer can lead into gets a range: functions first, then
//! all of fixed size, and last the buffers, whose starts are summed from their lengths at run time. If numbers also turn
//! back into pointers, small locals share one array and small constants another, so that few choices are left.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use spirv::{Op as S, StorageClass};

use super::origins::Origins;
use crate::diagnostic::{Fallible, excess, fault};
use crate::ir::{
    BlockId, Builder, Cfg, Constant, Context, Op, Piece, Pointer, Rewrite, Role, Root, RootId, RootKind, Type, Unit,
    Value,
};
use crate::optimise;
use crate::reflection::{DataType, Scalar};

/// Below this lie null, and the dangling pointers that Rust makes of alignments.
const FIRST_ADDRESS: u32 = 4096;
/// The bytes of the largest root that joins an arena.
const MAX_MEMBER_BYTES: u32 = 4096;
/// The room for the handles of an unbounded array.
const UNBOUNDED_BYTES: u32 = 1 << 24;
const GRANULE: u32 = 16;

#[derive(Default)]
struct Space {
    starts: BTreeMap<RootId, u32>,
    /// The roots that an address can turn into, from the lowest up. A function or a member of an arena is none.
    regions: Vec<RootId>,
    /// The regions whose sizes only the device knows.
    open_ended: Vec<RootId>,
    end: u32,
}

pub fn assign(cx: &mut Context, units: &mut [Unit]) -> Fallible {
    if !cx.has_narrow_pointers() {
        return Ok(());
    }
    let mut addressed = Vec::new();
    let mut origins = Vec::new();
    for unit in units.iter_mut() {
        origins.push(find_addressed(&Builder::new(cx, &mut unit.function), &mut addressed)?);
    }
    addressed.sort_unstable();
    addressed.dedup();
    let turns_back =
        |unit: &Unit| unit.function.live_insts().iter().any(|&value| unit.function[value].op == Op::BaseOf);
    let with_memory: Vec<_> = units.iter().filter(|unit| !matches!(unit.role, Role::Kept)).collect();
    let space = Space::lay_out(cx, &addressed, matches!(with_memory[..], [only] if turns_back(only)))?;
    for root in cx.root_ids() {
        space.fill_initialiser(cx, root);
    }
    for (unit, origins) in units.iter_mut().zip(origins) {
        let b = &mut Builder::new(cx, &mut unit.function).blaming(unit.at);
        if let Some(origins) = origins {
            space.rewrite(b, &origins)?;
            optimise::simplify(b)?;
        }
    }
    Ok(())
}

/// Adds the roots whose addresses a function uses. `None` if it has no addresses to work out.
fn find_addressed(b: &Builder, addressed: &mut Vec<RootId>) -> Fallible<Option<Origins>> {
    let order = Cfg::of(b.f).order;
    let mentioned = b.cx.with_roots_within(b.f.mentions(&order, |value| b.cx.constants.root_within(value)));
    let address_in = |value| b.as_address(value).and_then(|pointer| b.cx.constants.root(pointer.base));
    let held = mentioned.iter().flat_map(|&root| b.cx[root].initial.iter().flatten());
    addressed.extend(held.filter_map(|piece| address_in(piece.value)));
    let constant = b.f.mentions(&order, |value| address_in(value).filter(|_| value.is_constant()));
    let mut insts = b.f.insts_in(&order);
    insts.retain(|&value| matches!(b.f[value].op, Op::Address | Op::BaseOf | Op::OffsetOf));
    if insts.is_empty() && constant.is_empty() {
        return Ok(None);
    }
    addressed.extend(constant);
    let origins = Origins::find(b, &order)?;
    for (value, pointer) in insts.into_iter().filter_map(|value| Some((value, b.as_address(value)?))) {
        let roots = origins.all_roots(b, pointer.base).into_iter();
        for root in roots.filter(|&root| b.cx[root].data.is_some() || matches!(b.cx[root].kind, RootKind::Function(_)))
        {
            if b.cx[root].is_arrayed() {
                let fault =
                    fault!("a pointer into one of the buffers of `{}` cannot be kept in memory", b.cx[root].name);
                return Err(fault.help("keep the buffer's index instead").at(b.f[value].at));
            }
            addressed.push(root);
        }
    }
    Ok(Some(origins))
}

/// The arena that a root can join, by its storage class.
fn arena_class(root: &Root) -> Option<StorageClass> {
    let is_local = matches!(root.kind, RootKind::Local { .. });
    let is_constant = root.class == StorageClass::Private && root.read_only && !root.crosses_modules();
    ((is_local || is_constant) && root.size() <= MAX_MEMBER_BYTES).then_some(root.class)
}

/// One byte lies between any two objects, so that the end of one is not the start of the next.
fn place_after(end: u32, root: &Root, size: u32, granule: u32) -> Fallible<(u32, u32)> {
    let start = u64::from(end).next_multiple_of(root.align.max(granule.into()));
    let end = u32::try_from(start + u64::from(size) + 1).ok().filter(|&end| end < 1 << 31);
    end.map(|end| (start as u32, end))
        .ok_or_else(|| excess!("the objects that pointers lead into are larger than the limit of 2 GiB").at(root.at))
}

/// Makes one root of several, which become its members.
fn gather(cx: &mut Context, class: StorageClass, members: &[RootId]) -> Fallible<RootId> {
    let arena = cx.add_root(RootKind::Arena, class, Type::I32, cx[members[0]].at)?;
    let mut end = 0;
    let mut pieces = Vec::new();
    for &member in members {
        let offset;
        (offset, end) = place_after(end, &cx[member], cx[member].size(), 4)?;
        let moved = cx[member]
            .initial
            .take()
            .into_iter()
            .flatten()
            .map(|piece| Piece { offset: piece.offset + offset, ..piece });
        pieces.extend(moved);
        cx[member].kind = RootKind::Member { of: arena, offset };
        cx[arena].align = cx[arena].align.max(cx[member].align);
    }
    let root = &mut cx[arena];
    root.read_only = class == StorageClass::Private;
    root.name = if root.read_only { "constants" } else { "locals" }.into();
    root.initial = root.read_only.then_some(pieces);
    root.data = Some(DataType::run(Scalar::Int(32), Some(end.div_ceil(4))));
    Ok(arena)
}

impl Space {
    fn lay_out(cx: &mut Context, addressed: &[RootId], has_arenas: bool) -> Fallible<Self> {
        let is_function = |root: &&RootId| matches!(cx[**root].kind, RootKind::Function(_));
        let (functions, mut objects): (Vec<_>, Vec<_>) = addressed.iter().partition(is_function);
        let mut members = Vec::new();
        for class in [StorageClass::Function, StorageClass::Private] {
            let joins = |root: &RootId| has_arenas && arena_class(&cx[*root]) == Some(class);
            if objects.iter().copied().filter(joins).count() > 1 {
                let joining: Vec<_> = objects.extract_if(.., |root| joins(root)).collect();
                objects.push(gather(cx, class, &joining)?);
                members.extend(joining);
            }
        }
        let is_open = |root: &Root| root.data.as_ref().is_some_and(DataType::is_open_ended);
        let is_unbounded_table = |root: &Root| is_open(root) && matches!(root.kind, RootKind::Handles { .. });
        let open_ended =
            objects.extract_if(.., |&mut root| is_open(&cx[root]) && !is_unbounded_table(&cx[root])).collect();
        let mut space = Self { end: FIRST_ADDRESS, open_ended, ..Self::default() };
        for &root in functions.iter().chain(&objects) {
            let size = if is_unbounded_table(&cx[root]) { UNBOUNDED_BYTES } else { cx[root].size() };
            let start;
            (start, space.end) = place_after(space.end, &cx[root], size, GRANULE)?;
            space.starts.insert(root, start);
        }
        for member in members {
            if let RootKind::Member { of, offset } = cx[member].kind {
                space.starts.insert(member, space.starts[&of] + offset);
            }
        }
        space.regions = objects;
        Ok(space)
    }

    /// The number that a constant address is.
    fn constant(&self, cx: &mut Context, value: Value) -> Option<Value> {
        let Constant::Expression(Op::Address, operands) = cx.constants.get(value)? else { return None };
        let start = *self.starts.get(&cx.constants.root(operands[0])?)?;
        let offset = cx.constants.number(operands[1])?;
        Some(cx.constants.bits(Type::I32, u64::from(start) + offset))
    }

    fn fill_initialiser(&self, cx: &mut Context, root: RootId) {
        let mut initial = cx[root].initial.take();
        for piece in initial.iter_mut().flatten() {
            piece.value = self.constant(cx, piece.value).unwrap_or(piece.value);
        }
        cx[root].initial = initial;
    }

    /// The start of every root, built where the function begins.
    fn starts_in(&self, b: &mut Builder) -> FxHashMap<RootId, Value> {
        let mut starts: FxHashMap<_, _> = self.starts.iter().map(|(&root, &start)| (root, b.word(start))).collect();
        let mut end = b.word(self.end);
        for &root in &self.open_ended {
            let granule = (b.cx[root].align as u32).max(GRANULE);
            let raised = b.add(end, granule);
            let start = b.and(raised, !(granule - 1));
            let base = b.base(root);
            let count = b.cx[root].length.unwrap_or_else(|| b.push(Op::Length(Type::VOID), Type::I32, &[base]));
            let tail = b.cx[root].data.as_ref().unwrap_or(&DataType::EMPTY).tail();
            let bytes = b.mul(count, tail.stride);
            let size = b.add(bytes, tail.offset);
            end = b.add(start, size);
            starts.insert(root, start);
        }
        starts
    }

    fn rewrite(&self, b: &mut Builder, origins: &Origins) -> Fallible {
        let starts = b.prepend(BlockId::ENTRY, |b| self.starts_in(b));
        let regions: Vec<_> = self.regions.iter().chain(&self.open_ended).copied().collect();
        // The bases that addresses turn into are new values, of which the origins know nothing.
        let candidates_of = |value: Value| {
            let base = b.as_address(value)?.base;
            let mut roots = origins.all_roots(b, base);
            roots.extend(regions.iter().filter(|_| origins.may_be_loaded(b, base)));
            roots.sort_unstable();
            roots.dedup();
            Some((value, roots))
        };
        let candidates: FxHashMap<_, _> = b.f.live_insts().into_iter().filter_map(candidates_of).collect();
        let address = |b: &mut Builder, pointer: Pointer, roots: &[RootId]| {
            let start = roots.iter().filter_map(|root| starts.get_key_value(root)).fold(
                b.word(0),
                |otherwise, (&root, &start)| {
                    let base = b.base(root);
                    let is_it = b.eq(pointer.base, base);
                    b.select(is_it, start, otherwise)
                },
            );
            b.add(start, pointer.offset)
        };
        let worked_out = |b: &mut Builder, value: Value| match b.as_address(value).filter(|_| value.is_constant()) {
            Some(pointer) => address(b, pointer, b.root_of(pointer.base).as_slice()),
            None => value,
        };
        for block in Cfg::of(b.f).order {
            b.rewrite_block(block, &mut |b, value| {
                for index in 0..b.f.operands(value).len() {
                    b.f.operands_mut(value)[index] = worked_out(b, b.f.operands(value)[index]);
                }
                Ok(Rewrite::Replace(match (b.f[value].op, b.f.operands(value)) {
                    (Op::Address, &[base, offset]) => address(b, Pointer { base, offset }, &candidates[&value]),
                    (Op::BaseOf, &[word]) => by_region(b, word, &regions, &starts, &|b, region| b.base(region)),
                    (Op::OffsetOf, &[word]) => {
                        let start = by_region(b, word, &regions, &starts, &|_, region| starts[&region]);
                        b.sub(word, start)
                    }
                    _ => return Ok(Rewrite::Keep),
                }))
            })?;
            // Edges to one block must keep equal arguments.
            let mut known = FxHashMap::default();
            let mut exit = std::mem::take(&mut b.f[block].exit);
            exit.map_values(|value| *known.entry(value).or_insert_with(|| worked_out(b, value)));
            b.f[block].exit = exit;
        }
        Ok(())
    }
}

/// What `pick` has for the last region that starts at or before an address, or else zero.
fn by_region(
    b: &mut Builder,
    address: Value,
    regions: &[RootId],
    starts: &FxHashMap<RootId, Value>,
    pick: &dyn Fn(&mut Builder, RootId) -> Value,
) -> Value {
    regions.iter().fold(b.word(0), |lower, &region| {
        let is_reached = b.compare(S::UGreaterThanEqual, address, starts[&region]);
        let picked = pick(b, region);
        b.select(is_reached, picked, lower)
    })
}
