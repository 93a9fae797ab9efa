//! Afterwards no branch only chooses between values that cost next to nothing: a select does.

use spirv::Op as S;

use super::simplify;
use crate::diagnostic::Fallible;
use crate::ir::{BlockId, Builder, Cfg, Edge, Exit, Family, Hint, Op, Transfer};

/// The instructions of an arm that may run although it is not chosen.
const MAX_SPECULATED: usize = 2;

pub fn branches_to_selects(b: &mut Builder) -> Fallible {
    let cfg = Cfg::of(b.f);
    let is_header = cfg.headers();
    let edges_into = cfg.edges_into();
    let mut has_changed = false;
    for &block in cfg.order.iter().rev() {
        let exit = &b.f[block].exit;
        let (Transfer::Branch, Some(condition), Hint::None) = (&exit.transfer, exit.operand, exit.hint) else {
            continue;
        };
        let is_arm = |via: BlockId| {
            !is_header[via.index()]
                && is_cheap(b, via)
                && (b.f[via].insts.is_empty() || edges_into[via.index()].len() == 1)
        };
        let arms = [0, 1].map(|side| Some(exit.edges[side].target).filter(|&via| is_arm(via)));
        let onward =
            |side: usize| -> Edge { arms[side].map_or(&exit.edges[side], |arm| &b.f[arm].exit.edges[0]).clone() };
        let [then, otherwise] = [0, 1].map(onward);
        if then.target != otherwise.target || !then.arguments.iter().all(|&value| b.ty(value).is_number()) {
            continue;
        }
        b.at = exit.at;
        b.block = block;
        for arm in arms.into_iter().flatten() {
            let speculated = std::mem::take(&mut b.f[arm].insts);
            b.f[block].insts.extend(speculated);
        }
        let pairs = then.arguments.into_iter().zip(otherwise.arguments);
        let chosen = pairs.map(|(then, otherwise)| b.select(condition, then, otherwise)).collect();
        b.end(Exit::jump(then.target, chosen));
        has_changed = true;
    }
    if has_changed { simplify(b) } else { Ok(()) }
}

/// Whether a block only computes a little, with operations that are defined for any operands, and jumps on.
fn is_cheap(b: &Builder, block: BlockId) -> bool {
    let block = &b.f[block];
    let is_harmless = |op: Op| {
        matches!(op, Op::Spirv(S::IAdd | S::ISub | S::Select | S::FNegate))
            || matches!(op, Op::Spirv(_)) && matches!(op.family(), Family::IntegerComparison | Family::FloatComparison)
    };
    (&block.exit.transfer, block.exit.hint) == (&Transfer::Jump, Hint::None)
        && block.parameters.is_empty()
        && block.insts.len() <= MAX_SPECULATED
        && block.insts.iter().all(|&value| is_harmless(b.f[value].op))
}
