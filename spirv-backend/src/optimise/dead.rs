//! Afterwards every instruction and block parameter contributes to an effect, and all uses are resolved.

use crate::ir::{BlockId, Cfg, Effect, Function, Op, Value};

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

fn find_live(f: &mut Function, order: &[BlockId]) -> Vec<bool> {
    let (mut live, mut wanted): (_, Vec<Value>) = (vec![false; f.len()], Vec::new());
    let mut incoming = None;
    for &block in order {
        for &value in &f[block].insts {
            if f[value].op.effect() == Effect::Writes {
                wanted.push(value);
            }
        }
        wanted.extend(f[block].exit.operand.map(|operand| f.resolve(operand)));
    }
    while let Some(value) = wanted.pop() {
        if value.is_constant() || std::mem::replace(&mut live[value.index()], true) {
            continue;
        } else if matches!(f[value].op, Op::Parameter) {
            wanted.extend_from_slice(&incoming.get_or_insert_with(|| f.incoming(order))[value.index()]);
        } else {
            f.resolve_operands(value);
            wanted.extend_from_slice(f.operands(value));
        }
    }
    live
}
