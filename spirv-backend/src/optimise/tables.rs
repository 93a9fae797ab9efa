//! Afterwards no local is only a copy of a constant. Rust makes such a copy for each `TABLE[index]`.

use std::collections::BTreeMap;

use spirv::StorageClass;

use crate::diagnostic::Fallible;
use crate::ir::{Action, Builder, Cfg, Op, Piece, Rewrite, RootId, RootKind, Value};

/// A larger local may be mostly unwritten, and its initialiser would have to spell out all of it.
const MAX_BYTES: u32 = 4096;

/// What is written to a local.
#[derive(Clone, Default)]
enum Contents {
    #[default]
    Nothing,
    /// Constant scalars, by their offsets.
    Pieces(BTreeMap<u32, Piece>),
    /// All of a constant.
    CopyOf(RootId),
    Varying,
}

/// Returns whether any local has gone.
pub fn share_constants(b: &mut Builder) -> Fallible<bool> {
    let mut constants = BTreeMap::new();
    let mut by_contents = BTreeMap::new();
    for (local, contents) in survey(b) {
        let constant = match contents {
            Contents::CopyOf(constant) => constant,
            Contents::Pieces(pieces) if b.cx[local].size() <= MAX_BYTES && !overlap(&pieces) => {
                let key: Vec<_> = pieces.values().map(|piece| (piece.offset, piece.bytes, piece.value)).collect();
                *by_contents.entry((b.cx[local].size(), key)).or_insert_with(|| constant_like(b, local, pieces))
            }
            _ => continue,
        };
        constants.insert(local, constant);
    }
    if constants.is_empty() {
        return Ok(false);
    }
    b.rewrite(&mut |b, value| {
        let constant_at = |b: &Builder, position: usize| {
            constants.get(&b.cx.constants.root(*b.f.operands(value).get(position)?)?).copied()
        };
        let source = match b.f[value].op {
            Op::Access(access) if !access.writes() => 0,
            Op::Access(_) | Op::Copy { .. } if constant_at(b, 0).is_some() => return Ok(Rewrite::Remove),
            Op::Copy { .. } => 2,
            _ => return Ok(Rewrite::Keep),
        };
        if let Some(constant) = constant_at(b, source) {
            b.f.operands_mut(value)[source] = b.base(constant);
        }
        Ok(Rewrite::Keep)
    })?;
    Ok(true)
}

pub fn is_constant(b: &Builder, root: RootId) -> bool {
    let root = &b.cx[root];
    root.read_only && root.class == StorageClass::Private && root.initial.is_some() && !root.crosses_modules()
}

fn survey(b: &mut Builder) -> BTreeMap<RootId, Contents> {
    let mut locals = BTreeMap::<_, Contents>::new();
    let local = |b: &Builder, value: Value| {
        b.cx.constants.root_within(value).filter(|&root| matches!(b.cx[root].kind, RootKind::Local { .. }))
    };
    for block in Cfg::of(b.f).order {
        for index in 0..b.f[block].insts.len() {
            let value = b.f[block].insts[index];
            for position in 0..b.f.operands(value).len() {
                if let Some(root) = local(b, b.f.operands(value)[position]) {
                    let contents = locals.entry(root).or_default();
                    *contents = after(b, std::mem::take(contents), root, value, position).unwrap_or(Contents::Varying);
                }
            }
        }
        locals
            .extend(b.f[block].exit.values().filter_map(|value| local(b, value)).map(|root| (root, Contents::Varying)));
    }
    locals
}

/// What a local holds, given that it is also this operand of an instruction.
fn after(b: &mut Builder, contents: Contents, local: RootId, inst: Value, position: usize) -> Option<Contents> {
    let size = u64::from(b.cx[local].size());
    match (b.f[inst].op, position, b.f.operands(inst)) {
        (Op::Copy { volatile: false, .. }, 2, _) => Some(contents),
        (Op::Copy { volatile: false, .. }, 0, &[_, offset, source, source_offset, length]) => {
            let source = b.cx.constants.root(source).filter(|&source| is_constant(b, source))?;
            let is_whole = [offset, source_offset, length].map(|value| b.number(value)) == [0, 0, size].map(Some);
            let is_only =
                matches!(contents, Contents::Nothing) || matches!(contents, Contents::CopyOf(same) if same == source);
            (is_whole && is_only).then_some(Contents::CopyOf(source))
        }
        (Op::Access(access), 0, _) if access.volatile || access.ordering.is_some() => None,
        (Op::Access(access), 0, _) if access.action == Action::Load => Some(contents),
        (Op::Access(access), 0, &[_, offset, stored]) if access.action == Action::Store && stored.is_constant() => {
            let mut pieces = match contents {
                Contents::Nothing => BTreeMap::new(),
                Contents::Pieces(pieces) => pieces,
                _ => return None,
            };
            let bytes = u32::from(access.bytes);
            let start = b.number(offset).filter(|start| start + u64::from(bytes * b.ty(stored).count()) <= size)?;
            for (offset, value) in (start as u32..).step_by(bytes as usize).zip(b.lanes(stored)) {
                b.number(value).filter(|_| !b.ty(value).is_bool())?;
                let earlier = pieces.insert(offset, Piece { offset, bytes, value });
                if earlier.is_some_and(|earlier| (earlier.bytes, earlier.value) != (bytes, value)) {
                    return None;
                }
            }
            Some(Contents::Pieces(pieces))
        }
        _ => None,
    }
}

fn overlap(pieces: &BTreeMap<u32, Piece>) -> bool {
    pieces.values().zip(pieces.keys().skip(1)).any(|(piece, &next)| piece.offset + piece.bytes > next)
}

fn constant_like(b: &mut Builder, local: RootId, pieces: BTreeMap<u32, Piece>) -> RootId {
    let initial = pieces.into_values().filter(|piece| b.number(piece.value) != Some(0)).collect();
    let constant = b.cx.clone_root(local);
    let root = &mut b.cx[constant];
    root.kind = RootKind::Global;
    root.class = StorageClass::Private;
    root.read_only = true;
    root.initial = Some(initial);
    constant
}
