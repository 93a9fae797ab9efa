//! What each pass promises, as tests of single instructions. Tests and fuzzing check them after every pass.

use spirv::ImageOperands;

use super::passes::{Compilation, LEGALISING, LOWERING, Pass};
use crate::diagnostic::{Fallible, Fault};
use crate::ir::{Action, Builder, Dominators, Family, Function, Op, Ordering, RootKind, Type, Value};
use crate::split::is_legal;

#[derive(Clone, Copy)]
pub struct Invariant {
    holds: fn(&Builder, Value) -> bool,
    /// Whether later passes keep it too.
    lasts: bool,
}

const fn lasting(holds: fn(&Builder, Value) -> bool) -> Invariant {
    Invariant { holds, lasts: true }
}

const fn passing(holds: fn(&Builder, Value) -> bool) -> Invariant {
    Invariant { holds, lasts: false }
}

macro_rules! without {
    ($operations:pat) => {
        lasting(|b, value| !matches!(b.f[value].op, $operations))
    };
}

pub const NOTHING_NEW: Invariant = passing(|_, _| true);
pub const EXPANDED: Invariant = without!(Op::Alloca { .. } | Op::Fence(..));
pub const INLINED: Invariant = without!(Op::Inline(_));
pub const DIRECT: Invariant = without!(Op::CallThrough(_));
pub const SETTLED: Invariant = without!(Op::Copy { .. } | Op::Fill { .. } | Op::Freeze | Op::Wrap | Op::Unwrap);
pub const TEXTS_READ: Invariant = without!(Op::Panic(_));
pub const BOUND: Invariant = without!(Op::Handle(..) | Op::NameBuffer(_));
pub const ADDRESSED: Invariant = without!(Op::Address | Op::BaseOf | Op::OffsetOf);
pub const LOWERED: Invariant =
    without!(Op::Access(_) | Op::Coordinate | Op::Image(..) | Op::Length(_) | Op::OnVariables(_));
pub const PLAIN_POINTERS: Invariant =
    without!(Op::Offset | Op::Element | Op::Texel | Op::NonUniform | Op::HighWord | Op::BaseOfHighWord);
pub const STRUCTURED: Invariant = without!(Op::LoopToken | Op::Converge);

/// Only a record of legal parts is left of aggregates. Lowering brings in the types that memory has.
pub const SPLIT: Invariant = passing(|b, value| {
    let is_split = |ty: Type| b.cx.types.fields(ty).unwrap_or(&[ty]).iter().all(|&part| is_legal(b.cx, part));
    let mut values = b.f.operands(value).iter().skip(usize::from(b.f[value].op == Op::Call)).chain([&value]);
    !matches!(b.f[value].op, Op::Gep(_) | Op::SpaceCast | Op::Contents)
        && values.all(|&value| value.is_constant() || is_split(b.ty(value)))
});

pub const CONSTANT_OFFSETS: Invariant = lasting(|b, value| {
    let op = b.f[value].op;
    let mask = b.f.operands(value).iter().find_map(|&operand| b.cx.constants.literal_word(operand));
    !matches!(op, Op::Image(..))
        || op.family() == Family::Gather
        || mask.unwrap_or(0) & ImageOperands::OFFSET.bits() == 0
});

pub const RESOLVED: Invariant = lasting(|b, value| roots(b, value).all(|root| root.is_some()));

pub const ORDERED: Invariant = lasting(|b, value| {
    b.as_access(value).is_none_or(|operands| {
        operands.access.ordering != Some(Ordering::Sequential) || operands.access.action != Action::Store
    })
});

pub const SHAPED: Invariant = lasting(|b, value| {
    roots(b, value)
        .flatten()
        .all(|root| b.cx[root].representation.is_some() || matches!(b.cx[root].kind, RootKind::Member { .. }))
});

fn roots(b: &Builder, value: Value) -> impl Iterator<Item = Option<crate::ir::RootId>> {
    b.f[value].op.base_positions().iter().map(move |&position| b.root_of(b.f.resolve(b.f.operands(value)[position])))
}

/// Checks what a pass has just established, and all that the earlier ones have.
pub fn check(compilation: &mut Compilation, latest: &Pass) -> Fallible {
    let cx = &mut compilation.program.cx;
    let earlier = LEGALISING.iter().chain(LOWERING).take_while(|pass| pass.name != latest.name);
    let promises: Vec<_> =
        earlier.filter(|pass| pass.establishes.lasts && (pass.applies)(cx.platform)).chain([latest]).collect();
    for unit in &mut compilation.units {
        let broken = |what: &str| Fault::internal(format_args!("after the pass `{}`, {what}", latest.name));
        let b = &Builder::new(cx, &mut unit.function);
        check_graph(b).map_err(|what| broken(what).at(unit.at))?;
        for value in b.f.live_insts() {
            if let Some(pass) = promises.iter().find(|pass| !(pass.establishes.holds)(b, value)) {
                return Err(
                    broken(&format!("{:?} breaks the promise of `{}`", b.f[value].op, pass.name)).at(b.f[value].at)
                );
            }
        }
    }
    Ok(())
}

/// Definitions dominate their uses, and edges fit their targets.
fn check_graph(b: &Builder) -> Result<(), &'static str> {
    let f: &Function = b.f;
    let dominators = Dominators::of(f);
    let mut homes = vec![None; f.len()];
    for &block in &dominators.cfg.order {
        // A token only names a loop, which may have been taken apart.
        let is_defined = |homes: &[Option<_>], used: Value| match f.resolve(used) {
            used if used.is_constant() || f[used].ty == Type::TOKEN => true,
            used => homes[used.index()].is_some_and(|home| dominators.dominates(home, block)),
        };
        for &value in f[block].parameters.iter().chain(&f[block].insts) {
            if !f.operands(value).iter().all(|&used| is_defined(&homes, used)) {
                return Err("an instruction uses a value that does not dominate it");
            }
            homes[value.index()] = Some(block);
        }
        if !f[block].exit.values().all(|used| is_defined(&homes, used)) {
            return Err("an exit uses a value that does not dominate it");
        } else if f[block].exit.edges.iter().any(|edge| edge.arguments.len() != f[edge.target].parameters.len()) {
            return Err("an edge does not fit the parameters of its target");
        }
    }
    Ok(())
}
