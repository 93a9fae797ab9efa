//! Afterwards no call goes through a pointer: each is a test of the functions that can arrive, with a copy of each.
//!
//! Inlining one call can make the target of another known, or bring in more functions whose addresses are taken. So
//! this goes in rounds. Known targets come first, and a test ends in the same call again until no function is left.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Callees;
use super::points_to::{PointsTo, is_vtable};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{
    Builder, Caller, Cfg, Compound, Context, Exit, IndirectCall, Module, Op, Rewrite, RootId, RootKind, SymbolId,
    Transfer, Type, Value,
};
use crate::limits::MAX_REENTRIES;

/// What one round does.
pub struct Round {
    calls: FxHashMap<Value, Targets>,
}

struct Targets {
    call: IndirectCall,
    functions: Vec<(RootId, SymbolId)>,
    /// Whether the pointer is a constant.
    is_certain: bool,
    /// As in [`Caller`].
    reach: Option<usize>,
}

fn function_at(cx: &Context, pointer: Value) -> Option<(RootId, SymbolId)> {
    function_of(cx, cx.constants.root_within(pointer)?)
}

fn function_of(cx: &Context, root: RootId) -> Option<(RootId, SymbolId)> {
    if let RootKind::Function(symbol) = cx[root].kind { Some((root, symbol)) } else { None }
}

/// The functions that a call can mean, to judge by its place in a vtable. `mentioned` are the roots that the code names.
fn plausible(cx: &Context, mentioned: &[RootId], slot: Option<u32>) -> FxHashSet<RootId> {
    let mut found: FxHashSet<_> = mentioned.iter().copied().collect();
    for holder in cx.with_roots_within(mentioned.to_vec()) {
        // Stable Rust cannot take a plain pointer out of a vtable.
        let is_vtable = is_vtable(cx, holder);
        let pieces = cx[holder].initial.iter().flatten();
        let pieces = pieces.filter(|piece| slot.map_or(!is_vtable, |slot| piece.offset == slot));
        found.extend(pieces.filter_map(|piece| cx.constants.root_within(piece.value)));
    }
    found
}

fn fits(module: &Module, cx: &Context, function: SymbolId, signature: Type) -> bool {
    let (Some(procedure), Some(Compound::Function { result, parameters, .. })) =
        (module[function].procedure(), cx.types.get(signature))
    else {
        return false;
    };
    cx.types.alike(procedure.result, *result)
        && procedure.parameters.len() == parameters.len()
        && procedure.parameters.iter().zip(parameters).all(|(declared, &given)| cx.types.alike(declared.ty, given))
}

impl Round {
    /// `None` if the function has no indirect call left.
    pub fn plan(b: &Builder) -> Option<Self> {
        let cx = &*b.cx;
        let f = &*b.f;
        let order = Some(f).filter(|_| !cx.indirect_calls.is_empty()).map(Cfg::of)?.order;
        let call_at = |value: Value| if let Op::CallThrough(call) = f[value].op { Some((value, call)) } else { None };
        let mut sites: Vec<_> = f.insts_in(&order).into_iter().filter_map(call_at).collect();
        let is_certain = |&(value, _): &(Value, u32)| f.operands(value)[0].is_constant();
        if sites.iter().any(is_certain) {
            sites.retain(is_certain);
        }
        let points_to = LazyCell::new(|| PointsTo::find(b, &order));
        let mentioned = f.mentions(&order, |value| cx.constants.root_within(value));
        let targets = |site: &(Value, u32)| {
            let call = cx.indirect_calls[site.1 as usize].clone();
            let pointer = f.operands(site.0)[0];
            let mut functions = Vec::from_iter(function_at(cx, pointer));
            if !is_certain(site) {
                let plausible = plausible(cx, &mentioned, call.slot);
                let arriving = points_to.roots(pointer).filter(|root| plausible.contains(root));
                functions.extend(arriving.filter_map(|root| function_of(cx, root)));
            }
            functions.retain(|(root, _)| !call.excluded.contains(root));
            functions.sort_unstable();
            let is_certain = is_certain(site);
            let reach = (!is_certain && !functions.is_empty()).then(|| points_to.reach(&f.operands(site.0)[1..]));
            (site.0, Targets { call, functions, is_certain, reach })
        };
        (!sites.is_empty()).then(|| Self { calls: sites.iter().map(targets).collect() })
    }

    /// The functions that the round may call, sorted.
    pub fn functions(&self) -> Vec<SymbolId> {
        let all = self.calls.values().flat_map(|targets| &targets.functions);
        let mut symbols: Vec<_> = all.map(|&(_, symbol)| symbol).collect();
        symbols.sort_unstable();
        symbols.dedup();
        symbols
    }

    /// A function of another type cannot be what a call means. They must have been read.
    pub fn drop_misfits(&mut self, module: &Module, cx: &Context) {
        for targets in self.calls.values_mut() {
            targets.functions.retain(|&(_, function)| fits(module, cx, function, targets.call.signature));
        }
    }

    pub fn apply(self, b: &mut Builder, module: &Module, callees: &Callees) -> Fallible {
        let is_last = self.calls.values().all(|targets| targets.functions.is_empty());
        b.rewrite(&mut |b, value| {
            let Some(targets) = self.calls.get(&value) else { return Ok(Rewrite::Keep) };
            let ty = b.f[value].ty;
            let operands = b.f.operands(value).to_vec();
            let site = Site { module, callees, targets, ty, operands: &operands };
            Ok(Rewrite::Replace(match targets.functions[..] {
                [(_, function)] if targets.is_certain => site.call(b, function)?,
                [] if targets.is_certain
                    && function_at(b.cx, operands[0]).is_some()
                    && targets.call.excluded.is_empty() =>
                {
                    b.fail(fault!("this call does not fit the function that its pointer leads to"), ty)
                }
                // In Rust such a call is guarded, as that of an `Option` that is always `None`.
                [] if is_last && !b.cx.is_rust && !targets.is_certain && targets.call.excluded.is_empty() => {
                    let fault =
                        fault!("this call goes through a pointer, and no function of its type has its address taken");
                    b.fail(
                        fault.help("SPIR-V has no indirect calls, so each must lead to functions of this shader"),
                        ty,
                    )
                }
                [] if is_last || targets.is_certain => {
                    b.leave(Exit::last(Transfer::Unreachable));
                    b.undef(ty)
                }
                [] => return Ok(Rewrite::Keep),
                _ => site.test_each(b)?,
            }))
        })
    }
}

struct Site<'s> {
    module: &'s Module,
    callees: &'s Callees,
    targets: &'s Targets,
    ty: Type,
    operands: &'s [Value],
}

impl Site<'_> {
    fn test_each(&self, b: &mut Builder) -> Fallible<Value> {
        let functions = &self.targets.functions;
        let mut arms = Vec::new();
        for &(root, _) in functions {
            let start = b.start_of(root);
            let identity =
                if b.cx.has_narrow_pointers() { b.push(Op::Address, Type::I32, &start.operands()) } else { start.base };
            let is_meant = b.eq(self.operands[0], identity);
            let [arm, rest] = [(); 2].map(|()| b.f.add_block());
            b.end(Exit::branch(is_meant, arm, rest));
            b.block = rest;
            arms.push(arm);
        }
        arms.push(b.block);
        b.join(&arms, self.ty, &mut |b, arm| match functions.get(arm) {
            Some(&(_, function)) => self.call(b, function),
            None => {
                let mut call = self.targets.call.clone();
                call.excluded.extend(functions.iter().map(|&(root, _)| root));
                b.cx.indirect_calls.push(call);
                Ok(b.push(Op::CallThrough(b.cx.indirect_calls.len() as u32 - 1), self.ty, self.operands))
            }
        })
    }

    fn call(&self, b: &mut Builder, function: SymbolId) -> Fallible<Value> {
        let callers = &self.targets.call.callers;
        let symbol = &self.module[function];
        // A chain of wrappers around one trait comes to an end, if each is known or leads to less than the one before.
        let reach = self.targets.reach;
        let earlier: Vec<_> = callers.iter().filter(|caller| caller.function == function).collect();
        let is_no_nearer = |caller: &&Caller| caller.reach.zip(reach).is_some_and(|(before, now)| now >= before);
        if earlier.len() >= MAX_REENTRIES || earlier.iter().any(is_no_nearer) {
            let fault = fault!(
                "this call may lead back to {}, which is recursive, and SPIR-V has no call stack",
                symbol.label()
            );
            return Ok(b.fail(fault.help("rewrite it as a loop, or give the inner call a concrete type"), self.ty));
        } else if symbol.body().is_none() && symbol.procedure().is_some_and(|procedure| procedure.attributes.noreturn) {
            return Ok(crate::intrinsics::trap(b, self.ty));
        }
        let Some(callee) = self.callees.prepared.get(&function) else {
            return Ok(b.fail(fault!("{} is called through a pointer, but never defined", symbol.label()), self.ty));
        };
        b.check_inlined_size(callee.size())?;
        Ok(callee.splice(b, &self.operands[1..], self.ty, &[callers, &[Caller { function, reach }][..]].concat()))
    }
}
