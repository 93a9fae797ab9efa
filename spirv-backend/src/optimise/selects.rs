//! Afterwards no branch only chooses between values that are there already: a select does.

use super::simplify;
use crate::diagnostic::Fallible;
use crate::ir::{Builder, Cfg, Edge, Exit, Function, Hint, Transfer};

pub fn branches_to_selects(b: &mut Builder) -> Fallible {
    let cfg = Cfg::of(b.f);
    let is_header = cfg.headers();
    let mut has_changed = false;
    for &block in cfg.order.iter().rev() {
        let exit = &b.f[block].exit;
        let (Transfer::Branch, Some(condition), Hint::None) = (&exit.transfer, exit.operand, exit.hint) else {
            continue;
        };
        let [then, otherwise] = [0, 1].map(|side| onward(b.f, &is_header, &exit.edges[side]).clone());
        if then.target != otherwise.target || !then.arguments.iter().all(|&value| b.ty(value).is_number()) {
            continue;
        }
        b.at = exit.at;
        b.block = block;
        let pairs = then.arguments.into_iter().zip(otherwise.arguments);
        let chosen = pairs.map(|(then, otherwise)| b.select(condition, then, otherwise)).collect();
        b.end(Exit::jump(then.target, chosen));
        has_changed = true;
    }
    if has_changed { simplify(b) } else { Ok(()) }
}

/// The edge itself, or the one that leaves its target if that does nothing.
fn onward<'f>(f: &'f Function, is_header: &[bool], edge: &'f Edge) -> &'f Edge {
    let via = &f[edge.target];
    let is_empty = via.insts.is_empty() && via.parameters.is_empty() && via.exit.hint == Hint::None;
    match &via.exit.edges[..] {
        [next] if is_empty && via.exit.transfer == Transfer::Jump && !is_header[edge.target.index()] => next,
        _ => edge,
    }
}
