//! Afterwards no load from a local reads a number that the only way to it has just stored there.
//!
//! One index that varies keeps a whole struct in memory, and with it the flags that decide its branches.

use crate::diagnostic::Fallible;
use crate::ir::{Action, Builder, Cfg, Effect, Rewrite, RootId, RootKind, Value, mask};

/// How many stores are kept in mind, which keeps the pass linear.
const MAX_REMEMBERED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
struct Field {
    root: RootId,
    offset: u64,
    bytes: u64,
}

impl Field {
    /// What a plain access to one integer of a local reaches.
    fn of(b: &Builder, value: Value) -> Option<(Self, Action)> {
        let found = b.as_access(value).filter(|it| it.ty.is_int() && !it.ty.is_vector() && !it.access.volatile)?;
        let root = b.cx.constants.root(found.pointer.base)?;
        let field = Self { root, offset: b.number(found.pointer.offset)?, bytes: found.access.bytes.into() };
        matches!(b.cx[root].kind, RootKind::Local { .. }).then_some((field, found.access.action))
    }

    fn overlaps(self, other: Self) -> bool {
        self.root == other.root && self.offset < other.offset + other.bytes && other.offset < self.offset + self.bytes
    }
}

pub fn forward_stored_numbers(b: &mut Builder) -> Fallible {
    let cfg = Cfg::of(b.f);
    let edges_into = cfg.edges_into();
    let mut at_end: Vec<Vec<(Field, u64)>> = vec![Vec::new(); b.f.blocks.len()];
    for &block in &cfg.order {
        let mut known = match edges_into[block.index()] {
            [(only, _)] => at_end[only.index()].clone(),
            _ => Vec::new(),
        };
        b.rewrite_block(block, &mut |b, value| {
            match Field::of(b, value) {
                Some((field, Action::Store)) => {
                    known.retain(|(earlier, _)| !earlier.overlaps(field));
                    known.truncate(MAX_REMEMBERED - 1);
                    known.splice(..0, b.number(b.f.operands(value)[2]).map(|number| (field, number)));
                }
                Some((field, Action::Load)) => {
                    if let Some(&(_, number)) = known.iter().find(|(stored, _)| *stored == field) {
                        return Ok(Rewrite::Replace(b.int(b.f[value].ty, number & mask(8 * field.bytes as u32))));
                    }
                }
                _ if b.f[value].op.effect() == Effect::Writes => known.clear(),
                _ => {}
            }
            Ok(Rewrite::Keep)
        })?;
        at_end[block.index()] = known;
    }
    Ok(())
}
