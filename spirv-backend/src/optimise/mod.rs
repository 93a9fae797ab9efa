//! What unoptimised input and the other passes' expansions need, and no more: the driver has the real optimiser.

mod blocks;
mod common;
mod copies;
mod dead;
mod fold;
mod promote;
mod ssa;

pub use common::share_common_values;
pub use dead::remove_dead_values;
pub use fold::{Branches, fold};
pub use ssa::{Lifetimes, variables_to_values};

use crate::diagnostic::Fallible;
use crate::ir::{Builder, Op, Rewrite};

/// A local can be promoted once the locals that held its address are. Real code needs a few rounds.
const MAX_ROUNDS: usize = 24;

/// Afterwards constants are folded, and no value or block is unused.
pub fn simplify(b: &mut Builder) -> Fallible {
    fold(b, Branches::Fold)?;
    remove_dead_values(b.f);
    if blocks::shorten_paths(b.f) {
        remove_dead_values(b.f);
    }
    Ok(())
}

/// Afterwards there are no copies or fills, and private memory remains only where its address or its offsets vary.
/// `alone` says that no other function sees the private globals.
pub fn promote_locals(b: &mut Builder, alone: bool) -> Fallible {
    for _ in 0..MAX_ROUNDS {
        let expanded = copies::expand(b, copies::Which::BetweenKnownRoots)?;
        if !promote::promote(b, alone)? && !expanded && !copies::expand(b, copies::Which::All)? {
            break;
        }
        simplify(b)?;
    }
    copies::expand(b, copies::Which::All)?;
    remove_freezes(b)?;
    promote::check_repeated_locals(b)
}

/// Nothing more will turn out to be undefined.
fn remove_freezes(b: &mut Builder) -> Fallible {
    if !b.f.has_had(|inst| matches!(inst.op, Op::Freeze)) {
        return Ok(());
    }
    b.rewrite(&mut |b, value| Ok(b.defined_by(value, Op::Freeze).map_or(Rewrite::Keep, |x| Rewrite::Replace(x[0]))))
}
