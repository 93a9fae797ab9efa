//! Carries values across the new control flow in variables, which then become values again.

use crate::ir::{BlockId, Builder, Dominators, Op, Type, Value};

/// Each block reads its parameters at its top, and each predecessor writes them at its end, for all its edges.
pub fn parameters_to_variables(b: &mut Builder, order: &[BlockId]) {
    let mut first_variables = vec![0; b.f.blocks.len()];
    for &block in &order[1..] {
        first_variables[block.index()] = b.f.variables.len() as u32;
        let parameters = std::mem::take(&mut b.f[block].parameters);
        let read = |parameter: Value| {
            let ty = b.f[parameter].ty;
            let at = b.f[parameter].at;
            let variable = b.f.add_variable(ty);
            let read = b.f.create(Op::Read(variable), ty, &[], at);
            b.f.replace(parameter, read);
            read
        };
        let reads: Vec<_> = parameters.into_iter().map(read).collect();
        b.f[block].insts.splice(..0, reads);
    }
    let mut last_writers = vec![None; b.f.blocks.len()];
    for &block in order {
        b.block = block;
        for index in 0..b.f[block].exit.edges.len() {
            let edge = &mut b.f[block].exit.edges[index];
            let target = edge.target.index();
            let arguments = std::mem::take(&mut edge.arguments);
            if last_writers[target].replace(block) != Some(block) {
                for (variable, argument) in (first_variables[target]..).zip(arguments) {
                    b.push(Op::Write(variable), Type::VOID, &[argument]);
                }
            }
        }
    }
    b.f.resolve_uses(order);
}

/// A use that its definition no longer dominates reads a variable that the definition writes.
pub fn restore_dominance(b: &mut Builder) {
    let dominators = Dominators::of(b.f);
    let homes = b.f.homes(&dominators.cfg.order);
    let mut variables: Vec<Option<u32>> = vec![None; b.f.len()];
    let mut reach = |b: &mut Builder, value: Value| {
        if value.is_constant()
            || b.ty(value) == Type::TOKEN
            || homes[value.index()].is_none_or(|home| dominators.dominates(home, b.block))
        {
            return value;
        }
        let ty = b.ty(value);
        let variable = *variables[value.index()].get_or_insert_with(|| b.f.add_variable(ty));
        b.push(Op::Read(variable), ty, &[])
    };
    for &block in &dominators.cfg.order {
        b.block = block;
        for user in std::mem::take(&mut b.f[block].insts) {
            for index in 0..b.f.operands(user).len() {
                b.f.operands_mut(user)[index] = reach(b, b.f.operands(user)[index]);
            }
            b.f[block].insts.push(user);
        }
        b.f[block].exit.operand = b.f[block].exit.operand.map(|operand| reach(b, operand));
    }
    // Nothing in the value's own block reads the variable, so the write can wait until the end.
    for value in b.f.insts_in(&dominators.cfg.order) {
        if let (Some(&Some(variable)), Some(&Some(home))) = (variables.get(value.index()), homes.get(value.index())) {
            b.block = home;
            b.push(Op::Write(variable), Type::VOID, &[value]);
        }
    }
}
