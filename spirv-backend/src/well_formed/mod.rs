//! LLVM's rules for well-formed IR.
//!
//! Afterwards definitions dominate their uses and aliases end in a definition. The parser applies the rules on types
//! as it goes, so that each fault is reported where it stands.

mod types;

pub use types::{access, case, cast_type, result_type, same_type};

use crate::diagnostic::{Fault, Position, fault};
use crate::ir::{BlockId, Context, Definition, Dominators, Function, Kind, Module, SymbolId, Value};
use crate::limits::{MAX_ERRORS, MAX_NESTING};

pub fn check(module: &Module, cx: &Context, symbols: impl Iterator<Item = SymbolId>) -> Vec<Fault> {
    let mut faults = Vec::new();
    for symbol in symbols.map(|id| &module[id]) {
        let aliased = |definition: &&Definition| match definition {
            Definition::Alias(target) => cx.constants.symbol(*target).map(|target| &module[target].definition),
            _ => None,
        };
        if std::iter::successors(Some(&symbol.definition), aliased).nth(MAX_NESTING as usize).is_some() {
            faults.push(*fault!("the alias `@{}` leads back to itself", symbol.name).at(symbol.at));
        }
        if let Some(body) = symbol.body() {
            check_dominance(body, &mut faults);
        }
    }
    faults
}

fn check_dominance(f: &Function, faults: &mut Vec<Fault>) {
    let tree = Dominators::of(f);
    let mut homes: Vec<Option<BlockId>> = vec![None; f.len()];
    for &block in &tree.cfg.order {
        let mut check = |homes: &[Option<BlockId>], used: Value, at: Position| {
            let available = used.is_constant() || homes[used.index()].is_some_and(|home| tree.dominates(home, block));
            if !available && faults.len() < MAX_ERRORS {
                let fault = fault!("this uses a value that is not defined on every path that leads here");
                faults.push(
                    *fault.help("define the value in a block that dominates this one, or merge it with a phi").at(at),
                );
            }
        };
        for &parameter in &f[block].parameters {
            homes[parameter.index()] = Some(block);
        }
        for &value in &f[block].insts {
            f.operands(value).iter().for_each(|&used| check(&homes, used, f[value].at));
            homes[value.index()] = Some(block);
        }
        let exit = &f[block].exit;
        exit.operand.into_iter().for_each(|used| check(&homes, used, exit.at));
        for edge in &exit.edges {
            edge.arguments
                .iter()
                .zip(&f[edge.target].parameters)
                .for_each(|(&used, &phi)| check(&homes, used, f[phi].at));
        }
        for &parameter in f[block]
            .parameters
            .iter()
            .filter(|&&parameter| matches!(f[parameter].ty.kind, Kind::Token | Kind::Metadata))
        {
            faults.push(*fault!("a token or metadata cannot be a phi or a parameter").at(f[parameter].at));
        }
    }
}
