//! Afterwards every instruction and block parameter contributes to an effect, and all uses are resolved.

use crate::ir::{BlockId, Cfg, Effect, Function, Lists, Value};

pub fn remove_dead_values(f: &mut Function) {
    let order = Cfg::of(f).order;
    let live = find_live(f, &order);
    for &block in &order {
        let mut exit = std::mem::take(&mut f[block].exit);
        for edge in exit.edges.iter_mut().filter(|edge| !edge.arguments.is_empty()) {
            let mut parameters = f[edge.target].parameters.iter();
            edge.arguments.retain(|_| parameters.next().is_some_and(|parameter| live[parameter.index()]));
        }
        exit.map_values(|value| f.resolve(value));
        f[block].exit = exit;
    }
    for &block in &order {
        f[block].parameters.retain(|parameter| block == BlockId::ENTRY || live[parameter.index()]);
        f[block].insts.retain(|value| live[value.index()]);
    }
}

/// Walks backwards, which suits the cache. Only what flows round a loop is found later, by search.
fn find_live(f: &mut Function, order: &[BlockId]) -> Vec<bool> {
    let mut live = vec![false; f.len()];
    // The arguments of the parameters that were not known to be live when the walk passed their edge.
    let mut doubtful = Vec::new();
    for &block in order.iter().rev() {
        let exit = &f[block].exit;
        exit.operand.into_iter().for_each(|operand| _ = mark(&mut live, f.resolve(operand)));
        for edge in exit.edges.iter().filter(|edge| !edge.arguments.is_empty()) {
            for (parameter, &argument) in f[edge.target].parameters.iter().zip(&edge.arguments) {
                if live[parameter.index()] {
                    mark(&mut live, f.resolve(argument));
                } else {
                    doubtful.push((parameter.index(), f.resolve(argument)));
                }
            }
        }
        for index in (0..f[block].insts.len()).rev() {
            let value = f[block].insts[index];
            if live[value.index()] || f[value].op.effect() == Effect::Writes {
                live[value.index()] = true;
                f.resolve_operands(value);
                for &operand in f.operands(value) {
                    mark(&mut live, operand);
                }
            }
        }
    }
    let mut wanted: Vec<_> = doubtful.iter().filter(|pair| live[pair.0]).map(|pair| pair.1).collect();
    if wanted.is_empty() {
        return live;
    }
    let arguments = Lists::grouped(f.len(), &doubtful);
    while let Some(value) = wanted.pop() {
        if mark(&mut live, value) {
            f.resolve_operands(value);
            wanted.extend(f.operands(value).iter().chain(&arguments[value.index()]));
        }
    }
    live
}

/// Returns whether the value was not known to be live.
#[inline(always)]
fn mark(live: &mut [bool], value: Value) -> bool {
    !value.is_constant() && !std::mem::replace(&mut live[value.index()], true)
}
