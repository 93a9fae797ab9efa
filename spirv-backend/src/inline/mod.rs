//! Inlining.
//!
//! Afterwards no function calls a prepared callee. Each of those is simplified once, after its own callees, so what is
//! copied many times is small. One that is still large, and only computes numbers, stays a function.

pub mod indirect;
mod kept;
mod outline;
mod points_to;
mod splice;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Fallible, Fault};
use crate::ir::{Builder, Context, Function, Op, Rewrite, Role, SymbolId, Unit, Value};
use crate::optimise::{self, Reach};
use kept::Kept;
use splice::Callee;

/// A smaller function is hardly longer than a call with its arguments and results.
const MIN_KEPT_SIZE: usize = 24;
/// The instructions that keeping a function must save. Small shaders stay in one piece.
const MIN_SAVING: usize = 128;

/// How often a function is simplified in the hope that more of its calls can be kept.
const PATIENT_LEVELS: usize = 4;

#[derive(Default)]
pub struct Callees {
    prepared: FxHashMap<SymbolId, Callee>,
    kept: FxHashMap<SymbolId, Kept>,
}

/// Which calls to replace. One that could be kept waits until it is known where its pointers lead.
#[derive(Clone, Copy, PartialEq)]
enum Patience {
    Wait,
    Force,
}

impl Callees {
    /// Takes the callees from among the units, and adds those that stay. `sites` counts the calls of a function.
    pub fn inline(&mut self, cx: &mut Context, units: &mut Vec<Unit>, sites: &dyn Fn(SymbolId) -> usize) -> Fallible {
        let mut kept_units = Vec::new();
        for mut unit in std::mem::take(units) {
            let b = &mut Builder::new(cx, &mut unit.function).blaming(unit.at);
            if !matches!(unit.role, Role::Callee) {
                self.finish_calls(b)?;
                units.push(unit);
                continue;
            }
            self.replace_calls(b, Patience::Wait)?;
            self.simplify_and_keep_calls(b)?;
            let callee = Callee::of(cx, &unit.function);
            let saving = callee.size().saturating_mul(sites(unit.symbol).saturating_sub(1));
            if callee.size() >= MIN_KEPT_SIZE
                && saving >= MIN_SAVING
                && outline::may_only_compute(&unit.function)
                && let Some((kept, outlined)) = outline::outline(cx, &unit, &callee, self)?
            {
                self.kept.insert(unit.symbol, kept);
                kept_units.push(outlined);
            }
            self.prepared.insert(unit.symbol, callee);
        }
        units.append(&mut kept_units);
        Ok(())
    }

    /// Leaves no call of a prepared callee.
    pub fn finish_calls(&self, b: &mut Builder) -> Fallible {
        self.replace_calls(b, Patience::Wait)?;
        let mut level = 0;
        while !calls(b).is_empty() {
            if level < PATIENT_LEVELS {
                self.simplify_and_keep_calls(b)?;
            }
            self.replace_calls(b, Patience::Force)?;
            level += 1;
        }
        match self.size_of_kept_calls(b.f) {
            0 => Ok(()),
            size => b.check_inlined_size(size),
        }
    }

    /// Promotion shows where pointers lead, and a call that is then kept frees more locals for promotion.
    fn simplify_and_keep_calls(&self, b: &mut Builder) -> Fallible {
        for _ in 0..PATIENT_LEVELS {
            optimise::simplify(b)?;
            optimise::promote_locals(b, Reach::Locals)?;
            if !self.replace_calls(b, Patience::Wait)? {
                break;
            }
        }
        Ok(())
    }

    /// A driver inlines these too, so they count towards the limit.
    fn size_of_kept_calls(&self, f: &Function) -> usize {
        let insts = if self.kept.is_empty() { Vec::new() } else { f.live_insts() };
        let callee = |value: Value| if let Op::Apply(symbol) = f[value].op { self.kept.get(&symbol) } else { None };
        insts.into_iter().filter_map(callee).map(|kept| kept.whole_size).sum()
    }

    /// Returns whether it replaced any.
    fn replace_calls(&self, b: &mut Builder, patience: Patience) -> Fallible<bool> {
        let is_copied = |symbol: &SymbolId| patience == Patience::Force || !self.kept.contains_key(symbol);
        let called = calls(b);
        if called.is_empty() {
            return Ok(false);
        }
        let copied = called.into_iter().filter(is_copied);
        b.check_inlined_size(copied.filter_map(|symbol| self.prepared.get(&symbol)).map(Callee::size).sum())?;
        let mut has_replaced = false;
        b.rewrite(&mut |b, value| {
            let Op::Inline(symbol) = b.f[value].op else { return Ok(Rewrite::Keep) };
            let arguments = b.f.operands(value).to_vec();
            let result = match (self.kept.get(&symbol), self.prepared.get(&symbol)) {
                (Some(kept), Some(callee)) if kept.has_only_constants(&arguments) => {
                    callee.splice(b, &arguments, b.f[value].ty, &[])
                }
                (Some(kept), _) if kept.fits(b, &arguments) => kept.call(b, &arguments, b.f[value].ty),
                (_, Some(callee)) if is_copied(&symbol) => callee.splice(b, &arguments, b.f[value].ty, &[]),
                (_, Some(_)) => return Ok(Rewrite::Keep),
                (_, None) => return Err(Fault::internal(format_args!("a callee was not prepared"))),
            };
            has_replaced = true;
            Ok(Rewrite::Replace(result))
        })?;
        Ok(has_replaced)
    }
}

fn calls(b: &Builder) -> Vec<SymbolId> {
    let insts = if b.f.has_had(|inst| matches!(inst.op, Op::Inline(_))) { b.f.live_insts() } else { Vec::new() };
    let call = |value: Value| if let Op::Inline(symbol) = b.f[value].op { Some(symbol) } else { None };
    insts.into_iter().filter_map(call).collect()
}

/// Drops the kept functions whose calls have all gone. Each comes after those that it calls.
pub fn drop_uncalled(units: &mut Vec<Unit>) {
    let is_kept = |unit: &Unit| matches!(unit.role, Role::Kept);
    if !units.iter().any(is_kept) {
        return;
    }
    let mut called = FxHashSet::default();
    for unit in units.iter().filter(|unit| !is_kept(unit)).chain(units.iter().rev().filter(|unit| is_kept(unit))) {
        if !is_kept(unit) || called.contains(&unit.symbol) {
            let f = &unit.function;
            let ops = f.live_insts().into_iter().map(|value| f[value].op);
            called.extend(ops.filter_map(|op| if let Op::Apply(symbol) = op { Some(symbol) } else { None }));
        }
    }
    units.retain(|unit| !is_kept(unit) || called.contains(&unit.symbol));
}
