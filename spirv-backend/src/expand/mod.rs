//! Expansion.
//!
//! Afterwards each entry point and each export is a function of its own, in which intrinsics are instructions and
//! allocas are roots. A callee that is small or called once has been copied into its caller. Any other is a function
//! too, which `inline` will simplify once and then copy. A kernel keeps its calls, except those to other kernels.

mod bodies;
mod call_graph;
mod locals;
mod stand_ins;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::Options;
use crate::diagnostic::Fallible;
use crate::dialect::Declarations;
use crate::ir::{Role, SymbolId, Unit};
use crate::link::Program;
use bodies::{Copier, Meanings};
use call_graph::CallGraph;

#[derive(Default)]
pub struct Expander {
    graph: CallGraph,
    meanings: Meanings,
}

impl Expander {
    /// The callees that are to be prepared, each after its own, and then the functions of the output.
    pub fn module(
        &mut self,
        program: &mut Program,
        declarations: &mut Declarations,
        options: &Options,
    ) -> Fallible<Vec<Unit>> {
        let mut queue = VecDeque::from(std::mem::take(&mut declarations.units));
        let starts: Vec<_> =
            declarations.constructors.iter().copied().chain(queue.iter().map(|unit| unit.symbol)).collect();
        let mut units = self.callees(program, declarations, options, &starts)?;
        let mut known: FxHashSet<_> = queue.iter().map(|unit| unit.symbol).collect();
        while let Some(mut unit) = queue.pop_front() {
            // In a library, clang has each entry point call the constructors. An export needs only their handles.
            let calls_them_itself = program.cx.platform.linkage && unit.entry_point().is_some();
            let constructors = if calls_them_itself { &[][..] } else { &declarations.constructors };
            let called = self.build(program, options, &mut unit, constructors)?;
            for callee in called.into_iter().filter(|&callee| known.insert(callee)) {
                let role = if program.module[callee].is_defined() { Role::Internal } else { Role::Import };
                queue.push_back(Unit::of(&program.module, callee, role));
            }
            units.push(unit);
        }
        Ok(units)
    }

    /// How many calls of a function the source has.
    pub fn sites(&self, function: SymbolId) -> usize {
        self.graph.sites(function)
    }

    /// Callees for the targets of indirect calls, after those that they need.
    pub fn targets(
        &mut self,
        program: &mut Program,
        declarations: &mut Declarations,
        options: &Options,
        targets: &[SymbolId],
    ) -> Fallible<Vec<Unit>> {
        let mut units = self.callees(program, declarations, options, targets)?;
        for &target in targets {
            if !self.graph.prepared.contains(&target) {
                let mut unit = Unit::of(&program.module, target, Role::Callee);
                self.build(program, options, &mut unit, &[])?;
                self.graph.prepared.insert(target);
                units.push(unit);
            }
        }
        Ok(units)
    }

    fn callees(
        &mut self,
        program: &mut Program,
        declarations: &mut Declarations,
        options: &Options,
        starts: &[SymbolId],
    ) -> Fallible<Vec<Unit>> {
        let mut found = Vec::new();
        starts.iter().try_for_each(|&start| self.graph.explore(program, start, &mut found))?;
        declarations.catch_up(program);
        let mut units = Vec::new();
        for function in found {
            if !program.cx.platform.inlines_everything() || !self.graph.is_worth_preparing(function) {
                continue;
            }
            let mut unit = Unit::of(&program.module, function, Role::Callee);
            let known_faults = program.cx.deferred.len();
            self.build(program, options, &mut unit, &[])?;
            // What fails alone may only lack a constant that each caller has. The symbol dialect never does.
            if program.cx.is_rust || program.cx.deferred.len() == known_faults {
                self.graph.prepared.insert(function);
                units.push(unit);
            }
        }
        Ok(units)
    }

    /// Returns the functions that the unit still calls.
    fn build(
        &mut self,
        program: &mut Program,
        options: &Options,
        unit: &mut Unit,
        constructors: &[SymbolId],
    ) -> Fallible<Vec<SymbolId>> {
        let at = unit.at;
        let copier = Copier::new(&program.module, &self.graph, &mut self.meanings, options);
        copier.build(&mut program.cx, unit, constructors).map_err(|fault| fault.at(at))
    }
}
