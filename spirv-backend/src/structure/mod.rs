//! Structuring.
//!
//! Afterwards control flow is a tree of loops and selections with their merge blocks, and definitions dominate uses.
//! No block is copied. An edge that cannot nest sets the variable `next` and falls out, and its target, which comes
//! after the innermost construct that holds all its edges, runs under a test of `next` if anything else is on its way.

mod barriers;
mod counters;
mod hints;
mod loops;
mod nest;
mod repair;
mod routes;
mod shortcuts;
mod tidy;
mod tokens;

pub use barriers::survive_traps;
pub use hints::mark_loops;

use crate::diagnostic::Fallible;
use crate::ir::{Builder, Dominators};
use crate::optimise::{self, Branches, Lifetimes};

pub fn structure(b: &mut Builder) -> Fallible {
    let growth = tokens::take_tokens(b);
    let dominators = Dominators::of(b.f);
    if dominators.cfg.order.len() == 1 {
        return Ok(());
    }
    let forest = loops::Forest::find(b.f, &dominators, &growth)?;
    // The top of a flattened loop lies between definitions and their uses.
    let lifetimes = if forest.is_flattened() { Lifetimes::Unknown } else { Lifetimes::NestedFrom(b.f.variables.len()) };
    repair::parameters_to_variables(b, &dominators.cfg.order);
    nest::nest(b, &dominators, &routes::Routes::plan(b.f, &dominators.cfg, forest));
    repair::restore_dominance(b);
    optimise::variables_to_values(b, lifetimes);
    optimise::fold(b, Branches::Keep)?;
    optimise::remove_dead_values(b.f);
    counters::move_to_top(b.f);
    tidy::join_chains(b.f);
    Ok(())
}
