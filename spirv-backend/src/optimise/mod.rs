//! What unoptimised input and the other passes' expansions need, and no more: the driver has the real optimiser.

mod blocks;
mod common;
mod conditions;
mod copies;
mod dead;
mod flags;
mod fold;
mod parameters;
mod promote;
mod selects;
mod ssa;
mod tables;
mod threading;
mod trips;

pub use common::share_common_values;

pub use copies::MAX_UNROLLED_BYTES;
pub use dead::remove_dead_values;
pub use fold::{Branches, fold};
pub use promote::Reach;
pub use selects::branches_to_selects;
pub use ssa::{Lifetimes, variables_to_values};

use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, EntryPoint, Op, Rewrite};
use copies::Which;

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

/// Afterwards the private memory within reach remains only where its address or its offsets vary.
pub fn promote_locals(b: &mut Builder, reach: Reach) -> Fallible {
    // A callee's parameters will name roots once it is inlined.
    let first = if reach == Reach::Locals && b.cx.is_rust { Which::WithOneLocal } else { Which::BetweenKnownRoots };
    for _ in 0..MAX_ROUNDS {
        let mut has_changed = copies::expand(b, first)?;
        has_changed |= parameters::unpack(b);
        has_changed = has_changed || threading::thread_jumps(b);
        if has_changed && b.cx.is_rust {
            simplify(b)?;
        }
        has_changed |= promote::promote(b, reach)?;
        has_changed = has_changed || !b.cx.platform.has_physical_pointers() && tables::share_constants(b)?;
        if !has_changed && (reach == Reach::Locals || !copies::expand(b, Which::All)?) {
            break;
        }
        simplify(b)?;
    }
    Ok(())
}

/// Afterwards there are no copies, fills or freezes: nothing more will turn out to be a root, or undefined.
pub fn finish_promotion(b: &mut Builder) -> Fallible {
    expand_copies(b)?;
    promote::check_repeated_locals(b)?;
    if !b.f.has_had(|inst| matches!(inst.op, Op::Freeze | Op::Wrap | Op::Unwrap)) {
        return Ok(());
    }
    b.rewrite(&mut |b, value| {
        let object = match (b.f[value].op, b.f.operands(value)) {
            (Op::Freeze, &[x]) => return Ok(Rewrite::Replace(x)),
            (Op::Wrap, &[object]) => object,
            (Op::Unwrap, _) => value,
            _ => return Ok(Rewrite::Keep),
        };
        let fault =
            fault!("SPIR-V cannot keep `{}` in memory, nor take it for a number", b.cx.types.show(b.ty(object)));
        Ok(Rewrite::Replace(b.fail(fault.help("keep it in a plain variable, not in an array"), b.f[value].ty)))
    })
}

/// Afterwards Rust's bounds checks remain only where no earlier test proves them.
pub fn drop_known_branches(b: &mut Builder, entry: Option<&EntryPoint>) -> Fallible {
    if !b.cx.is_rust {
        return Ok(());
    }
    share_common_values(b.f);
    flags::forward_stored_numbers(b)?;
    conditions::fold_known_conditions(b, entry);
    simplify(b)?;
    trips::count_trips(b);
    simplify(b)
}

pub fn expand_copies(b: &mut Builder) -> Fallible {
    copies::expand(b, Which::All).map(|_| ())
}
