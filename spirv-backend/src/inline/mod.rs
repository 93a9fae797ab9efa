//! Inlining.
//!
//! Afterwards each entry point and each export is a function of its own, in which intrinsics are instructions and
//! allocas are roots. A shader calls nothing but imports. A kernel keeps its calls, except those to other kernels.

mod call_graph;
mod copy;
mod entry_points;

use crate::diagnostic::{Fallible, fault};
use crate::ir::{BlockId, Builder, Constant, Context, Definition, Function, Module, Role, SymbolId, Unit};
use crate::{Options, Target};
use call_graph::CallGraph;
use copy::Inliner;

/// Builds the functions of the output. Only the first `own_symbols` symbols can be entry points or exports.
pub fn inline(module: &Module, own_symbols: usize, cx: &mut Context, options: &Options) -> Fallible<Vec<Unit>> {
    let defined = || module.symbol_ids().take(own_symbols).filter(|&id| module[id].body().is_some());
    // Under a triple that the caller gives, a file without entry points is a library, as it is to llc.
    let as_llc = options.target.as_ref().is_some_and(Target::is_triple);
    let mut procedures = defined().filter_map(|id| module[id].procedure());
    cx.platform.linkage |= as_llc && procedures.all(|procedure| procedure.attributes.string("hlsl.shader").is_none());
    let mut wanted = Vec::new();
    for id in defined() {
        let exported = cx.platform.linkage && module[id].external && !module[id].hidden;
        let entry = entry_points::entry_point(module, cx, id, options).map_err(|fault| fault.at(module[id].at))?;
        wanted.extend(entry.map(Role::Entry).or(exported.then_some(Role::Export)).map(|role| (id, role)));
    }
    if wanted.is_empty() && as_llc {
        wanted.extend(defined().map(|id| (id, Role::Internal)));
    } else if wanted.is_empty() {
        return Err(fault!("there is no entry point").help(entry_points::advice(cx)));
    }
    wanted.sort_by_key(|&(id, _)| module[id].at);

    let constructors = constructors(module, cx)?;
    let starts: Vec<_> = wanted.iter().map(|&(id, _)| id).collect();
    let mut inliner = Inliner::new(module, CallGraph::measure(module, cx, &starts, &constructors)?);
    let mut known = vec![false; module.symbols.len()];
    starts.iter().for_each(|id| known[id.index()] = true);
    let (mut units, mut queue) = (Vec::new(), std::collections::VecDeque::from(wanted));
    while let Some((symbol, role)) = queue.pop_front() {
        let Some(procedure) = module[symbol].procedure() else { continue };
        let mut function = Function::default();
        for parameter in &procedure.parameters {
            function.add_parameter(BlockId::ENTRY, parameter.ty, module[symbol].at);
        }
        // In a library, clang has each entry point call the constructors. An export needs only their handles.
        let constructors = if cx.platform.linkage && matches!(role, Role::Entry(_)) { &[][..] } else { &constructors };
        if procedure.body.is_some() {
            let mut b = Builder::new(cx, &mut function).blaming(module[symbol].at);
            for callee in inliner.build(&mut b, symbol, constructors)? {
                if !std::mem::replace(&mut known[callee.index()], true) {
                    queue.push_back((callee, if module[callee].is_defined() { Role::Internal } else { Role::Import }));
                }
            }
        }
        units.push(Unit { symbol, role, result: procedure.result, function });
    }
    Ok(units)
}

/// The functions that `llvm.global_ctors` lists, in the order of their priorities.
fn constructors(module: &Module, cx: &Context) -> Fallible<Vec<SymbolId>> {
    let members =
        |value| if let Some(Constant::Aggregate(members)) = cx.constants.get(value) { &members[..] } else { &[] };
    let mut found = Vec::new();
    for symbol in module.symbols.iter().filter(|symbol| symbol.name == "llvm.global_ctors") {
        let Definition::Global(global) = &symbol.definition else { continue };
        for &entry in global.initializer.map_or(&[][..], members) {
            let &[priority, function, ..] = members(entry) else { continue };
            let callable =
                |&id: &SymbolId| module[id].body().is_some_and(|body| body[BlockId::ENTRY].parameters.is_empty());
            let function = module.symbol_of(cx, function).filter(callable).filter(|_| !cx.platform.is_opencl());
            let refusal =
                || fault!("a global constructor must be defined, take no parameters, and be a shader's").at(symbol.at);
            found.push((cx.constants.number(priority), function.ok_or_else(refusal)?));
        }
    }
    found.sort_by_key(|&(priority, _)| priority);
    Ok(found.into_iter().map(|(_, function)| function).collect())
}
