//! Inlining.
//!
//! Afterwards no function calls a prepared callee. Each of those is simplified once, after its own callees, so what is
//! copied many times is small.

pub mod indirect;
mod points_to;
mod splice;

use rustc_hash::FxHashMap;

use crate::diagnostic::Fallible;
use crate::ir::{Builder, Context, Op, Rewrite, Role, SymbolId, Unit};
use crate::optimise::{self, Reach};
use splice::Callee;

#[derive(Default)]
pub struct Callees(FxHashMap<SymbolId, Callee>);

impl Callees {
    /// Takes the callees from among the units.
    pub fn inline(&mut self, cx: &mut Context, units: &mut Vec<Unit>) -> Fallible {
        for mut unit in std::mem::take(units) {
            let b = &mut Builder::new(cx, &mut unit.function).blaming(unit.at);
            self.inline_calls(b)?;
            if !matches!(unit.role, Role::Callee) {
                units.push(unit);
                continue;
            }
            optimise::simplify(b)?;
            optimise::promote_locals(b, Reach::Locals)?;
            self.0.insert(unit.symbol, Callee::of(cx, &unit.function));
        }
        Ok(())
    }

    fn inline_calls(&self, b: &mut Builder) -> Fallible {
        if !b.f.has_had(|inst| matches!(inst.op, Op::Inline(_))) {
            return Ok(());
        }
        let callee = |op| if let Op::Inline(symbol) = op { self.0.get(&symbol) } else { None };
        let growth = b.f.live_insts().into_iter().filter_map(|value| callee(b.f[value].op)).map(Callee::size).sum();
        b.check_inlined_size(growth)?;
        b.rewrite(&mut |b, value| {
            let Some(callee) = callee(b.f[value].op) else { return Ok(Rewrite::Keep) };
            let arguments = b.f.operands(value).to_vec();
            Ok(Rewrite::Replace(callee.splice(b, &arguments, b.f[value].ty, &[])))
        })
    }
}
