//! Copies function bodies into one function. A call leaves a job behind, so deep calls need no deep stack.

use rustc_hash::FxHashMap;

use super::call_graph::CallGraph;
use super::locals::{self, Local};
use crate::Options;
use crate::diagnostic::{Fallible, fault};
use crate::intrinsics::{self, Intrinsic};
use crate::ir::{
    Action, BlockId, Builder, Compound, Constant, Context, Edge, Exit, FloatFlags, Function, Hint, IndirectCall,
    Module, NodeId, Op, Procedure, Role, SymbolId, Transfer, Type, Unit, Value,
};

/// What each declared function means, once that has been looked up.
pub type Meanings = FxHashMap<SymbolId, Option<Intrinsic>>;

pub struct Copier<'m> {
    module: &'m Module,
    graph: &'m CallGraph,
    meanings: &'m mut Meanings,
    options: &'m Options,
    jobs: Vec<Job>,
    /// The functions that are still called.
    called: Vec<SymbolId>,
}

/// One body to copy.
struct Job {
    function: SymbolId,
    arguments: Vec<Value>,
    start: BlockId,
    /// Where its returns go. The outermost function really returns.
    resume: Option<BlockId>,
    /// What its entry token stands for.
    token: Value,
    /// Whether it is run only for the handles that it stores to globals.
    handles_only: bool,
    /// Whether it is the copy for a call of the function to itself.
    is_reentered: bool,
}

/// A call that is being copied.
struct Site<'s> {
    job: &'s Job,
    source: &'s Function,
    /// The call in its own function.
    call: Value,
    /// The first block of the copy of the block that holds it.
    block: BlockId,
    callee: Value,
    arguments: &'s [Value],
    token: Value,
    ty: Type,
}

impl<'m> Copier<'m> {
    pub fn new(module: &'m Module, graph: &'m CallGraph, meanings: &'m mut Meanings, options: &'m Options) -> Self {
        Self { module, graph, meanings, options, jobs: Vec::new(), called: Vec::new() }
    }

    /// Fills in the unit's function, and returns the functions that it still calls.
    pub fn build(mut self, cx: &mut Context, unit: &mut Unit, constructors: &[SymbolId]) -> Fallible<Vec<SymbolId>> {
        let b = &mut Builder::new(cx, &mut unit.function).blaming(unit.at);
        let declared = self.module[unit.symbol].procedure().map_or(&[][..], |procedure| &procedure.parameters);
        let mut arguments = Vec::new();
        for (parameter, declared) in unit.parameters.iter().zip(declared) {
            let value = b.f.add_parameter(BlockId::ENTRY, parameter.ty, unit.at);
            arguments.push(if parameter.ty == declared.ty { value } else { b.push(Op::Wrap, declared.ty, &[value]) });
        }
        let mut token = b.undef(Type::TOKEN);
        match unit.role {
            Role::Import => return Ok(Vec::new()),
            Role::Callee => {
                token = b.f.add_parameter(BlockId::ENTRY, Type::TOKEN, unit.at);
                arguments = locals::receive(b, declared, &arguments)?;
            }
            _ => {}
        }
        for &constructor in constructors {
            self.schedule(b, constructor, Vec::new(), token, b.cx.platform.linkage);
        }
        self.jobs.push(Job {
            function: unit.symbol,
            arguments,
            start: b.block,
            resume: None,
            token,
            handles_only: false,
            is_reentered: false,
        });
        while let Some(job) = self.jobs.pop() {
            self.copy(b, &job)?;
            b.at = unit.at;
            b.check_inlined_size(0)?;
        }
        Ok(self.called)
    }

    /// Ends the current block with a jump into a copy that is yet to be made, and carries on where that returns.
    fn schedule(
        &mut self,
        b: &mut Builder,
        function: SymbolId,
        arguments: Vec<Value>,
        token: Value,
        handles_only: bool,
    ) -> Value {
        let start = b.f.add_block();
        let resume = b.f.add_block();
        b.end(Exit::jump(start, Vec::new()));
        b.block = resume;
        self.jobs.push(Job {
            function,
            arguments,
            start,
            resume: Some(resume),
            token,
            handles_only,
            is_reentered: false,
        });
        match self.module[function].procedure().map_or(Type::VOID, |procedure| procedure.result) {
            Type::VOID => b.undef(Type::VOID),
            result => b.f.add_parameter(resume, result, b.at),
        }
    }

    fn copy(&mut self, b: &mut Builder, job: &Job) -> Fallible {
        let Some(source) = self.module[job.function].body() else { return Ok(()) };
        let order = self.graph.order(job.function);
        let mut values = vec![job.token; source.len()];
        let mut blocks = vec![job.start; source.blocks.len()];
        for (parameter, &argument) in source[BlockId::ENTRY].parameters.iter().zip(&job.arguments) {
            values[parameter.index()] = argument;
        }
        for &block in &order[1..] {
            blocks[block.index()] = b.f.add_block();
            for &parameter in &source[block].parameters {
                let inst = &source[parameter];
                values[parameter.index()] = b.f.add_parameter(blocks[block.index()], inst.ty, inst.at);
            }
        }
        let mut operands = Vec::new();
        for &block in order {
            b.block = blocks[block.index()];
            for &value in &source[block].insts {
                operands.clear();
                for &operand in source.operands(value) {
                    operands.push(if operand.is_constant() { operand } else { values[operand.index()] });
                }
                let inst = &source[value];
                b.at = inst.at;
                b.fast_math = if self.options.fast_math { FloatFlags::FAST.into() } else { inst.fast_math };
                let copied = match (inst.op, &operands[..]) {
                    (Op::Call, &[callee, ref arguments @ .., token]) => {
                        let token = if token.is_constant() { job.token } else { token };
                        let block = blocks[block.index()];
                        self.call(b, &Site { job, source, call: value, block, callee, arguments, token, ty: inst.ty })
                    }
                    (Op::Alloca { ty, align_log2 }, &[count]) => {
                        let repeated = locals::may_repeat(source, block);
                        Local { ty, align: 1 << align_log2, pointer: inst.ty, repeated }.allocate(b, count)
                    }
                    (Op::Access(access), &[pointer, stored])
                        if job.handles_only
                            && access.action == Action::Store
                            && is_global(b, pointer)
                            && b.ty(stored).is_number() =>
                    {
                        continue;
                    }
                    (op, _) => intrinsics::instruction(b, op, inst.ty, &operands),
                };
                values[value.index()] = copied.unwrap_or_else(|fault| b.fail(fault, inst.ty));
                b.check_growth(0)?;
            }
            let mut exit = source[block].exit.clone();
            exit.map_values(|value| if value.is_constant() { value } else { values[value.index()] });
            exit.edges.iter_mut().for_each(|edge| edge.target = blocks[edge.target.index()]);
            if let (Transfer::Return, Some(target)) = (&exit.transfer, job.resume) {
                exit.transfer = Transfer::Jump;
                exit.edges = vec![Edge { target, arguments: exit.operand.take().into_iter().collect() }];
            } else if let Hint::Unread(node) = exit.hint {
                exit.hint = self.read_hint(b.cx, node);
            }
            b.f[b.block].exit = exit;
        }
        Ok(())
    }

    fn read_hint(&self, cx: &Context, node: NodeId) -> Hint {
        let items = &self.module.nodes[node.index()].items;
        let options = || items.iter().map(|item| self.module.items(item));
        let option = |name| options().find(|option| option.first().and_then(|first| first.text()) == Some(name));
        let count = option("llvm.loop.unroll.count").and_then(|option| option.get(1)?.number(cx));
        match (items.get(1).and_then(|item| item.number(cx)), count) {
            (Some(1), _) => Hint::DontFlatten,
            (Some(2), _) => Hint::Flatten,
            _ if option("llvm.loop.unroll.disable").is_some() => Hint::DontUnroll,
            (_, Some(1)) => Hint::DontUnroll,
            (_, Some(count @ 2..)) => Hint::UnrollBy(count),
            _ if option("llvm.loop.unroll.enable").or(option("llvm.loop.unroll.full")).is_some() => Hint::Unroll,
            _ => Hint::None,
        }
    }

    fn call(&mut self, b: &mut Builder, site: &Site) -> Fallible<Value> {
        let module = self.module;
        let is_direct = site.source.operands(site.call)[0].is_constant();
        let Some(callee) = module.symbol_of(b.cx, site.callee).filter(|_| is_direct) else {
            return call_through(b, site);
        };
        let symbol = &module[callee];
        if b.cx.is_rust && !self.options.print_panics && intrinsics::is_unreachable_hint(&symbol.name) {
            b.leave(Exit::last(Transfer::Unreachable));
            return Ok(b.undef(site.ty));
        } else if b.cx.is_rust && intrinsics::is_allocation(&symbol.name) {
            let fault = fault!("this allocates, and a shader has no heap");
            return Err(fault.help("use an array of fixed size, or a buffer"));
        } else if !symbol.is_defined()
            && let Some(result) = self.intrinsic(b, callee, site)
        {
            return result;
        } else if !symbol.is_defined() && symbol.name.starts_with("llvm.") {
            return Err(intrinsics::unknown(&symbol.name));
        }
        let procedure = symbol.procedure().ok_or_else(|| fault!("{} is not a function", symbol.label()))?;
        check_signature(b, &symbol.name, procedure, site)?;
        let fixed_arguments = &site.arguments[..procedure.parameters.len()];
        // SPIR-V cannot call an entry point, so even a kernel inlines those.
        let is_inlined = procedure.body.is_some() && (!b.cx.platform.keeps_calls || procedure.attributes.kernel);
        if b.cx.is_rust && callee == site.job.function && !site.job.is_reentered {
            // One level can be all that runs, as in `str::rsplit`, which sets a flag and starts again.
            let arguments = locals::receive(b, &procedure.parameters, fixed_arguments)?;
            let result = self.schedule(b, callee, arguments, site.token, false);
            self.jobs.last_mut().into_iter().for_each(|job| job.is_reentered = true);
            Ok(result)
        } else if self.graph.is_recursive(site.job.function, site.call) {
            let fault = fault!("this call to {} is recursive, and SPIR-V has no call stack", symbol.label());
            Err(fault.help("rewrite it as a loop"))
        } else if self.graph.prepared.contains(&callee) {
            Ok(b.push(Op::Inline(callee), site.ty, &[fixed_arguments, &[site.token]].concat()))
        } else if is_inlined {
            let arguments = locals::receive(b, &procedure.parameters, fixed_arguments)?;
            Ok(self.schedule(b, callee, arguments, site.token, site.job.handles_only))
        } else if procedure.attributes.noreturn && procedure.body.is_none() {
            // A panic or an abort, which can only end the invocation.
            if self.options.print_panics && b.cx.is_rust {
                let pointers: Vec<_> =
                    site.arguments.iter().copied().filter(|&argument| b.ty(argument) == Type::PTR).collect();
                b.push(Op::Panic(callee), Type::VOID, &pointers);
            }
            Ok(intrinsics::trap(b, site.ty))
        } else if b.cx.platform.linkage && !procedure.variadic {
            self.called.push(callee);
            let callee = b.cx.constants.intern(Type::PTR, Constant::Symbol(callee));
            Ok(b.push(Op::Call, site.ty, &[&[callee], site.arguments].concat()))
        } else if b.cx.is_rust {
            Err(fault!("{} is outside Rust, and a shader cannot call it", symbol.label()))
        } else {
            let fault = fault!("{} is called but never defined", symbol.label());
            Err(fault.help("define it here, or in a file that spirv.toml lists under `link`"))
        }
    }

    fn intrinsic(&mut self, b: &mut Builder, callee: SymbolId, site: &Site) -> Option<Fallible<Value>> {
        let name = self.module[callee].name.as_str();
        match name.strip_prefix("llvm.experimental.convergence.").filter(|_| site.ty == Type::TOKEN) {
            Some("entry" | "anchor") => return Some(Ok(site.job.token)),
            // A kernel's control flow stays as it is, so it has no use for tokens.
            Some("loop") if b.cx.platform.allows_any_flow => return Some(Ok(b.undef(site.ty))),
            Some("loop") => return Some(Ok(b.prepend(site.block, |b| b.push(Op::LoopToken, site.ty, &[site.token])))),
            _ => {}
        }
        let intrinsic = (*self.meanings.entry(callee).or_insert_with(|| intrinsics::find(name, b.cx.platform)))?;
        let call =
            intrinsics::Call::new(self.module, callee, site.ty, site.arguments, site.source[site.call].align_log2);
        Some(intrinsic.expand(b, call, site.token))
    }
}

fn call_through(b: &mut Builder, site: &Site) -> Fallible<Value> {
    if !b.cx.platform.inlines_everything() {
        let fault = fault!("SPIR-V has no indirect calls, and a kernel or a library cannot tell where this one leads");
        return Err(fault.help("call each candidate directly, under a `switch`"));
    }
    let parameters = site.arguments.iter().map(|&argument| b.ty(argument)).collect();
    let signature = b.cx.types.intern(Compound::Function { result: site.ty, parameters, variadic: false });
    let slot = vtable_slot(b.cx, site.source, site.source.operands(site.call)[0]);
    b.cx.indirect_calls.push(IndirectCall { signature, slot, callers: Vec::new(), excluded: Vec::new() });
    let op = Op::CallThrough(b.cx.indirect_calls.len() as u32 - 1);
    Ok(b.push(op, site.ty, &[&[site.callee], site.arguments, &[site.token]].concat()))
}

/// rustc marks the load of a method as invariant, and gives it a constant offset from its vtable.
fn vtable_slot(cx: &Context, source: &Function, method: Value) -> Option<u32> {
    if !cx.is_rust || method.is_constant() || !source[method].immutable {
        return None;
    }
    let pointer = source.operands(method)[0];
    match (source.op(pointer)?, source.operands(pointer)) {
        (Op::Gep(element), &[_, index]) => Some((cx.constants.number(index)? * cx.types.size(element)) as u32),
        _ => None,
    }
}

fn check_signature(b: &Builder, name: &str, procedure: &Procedure, site: &Site) -> Fallible {
    let types = &b.cx.types;
    let parameters = &procedure.parameters;
    let counted =
        site.arguments.len() == parameters.len() || procedure.variadic && site.arguments.len() > parameters.len();
    let typed =
        parameters.iter().zip(site.arguments).all(|(parameter, &argument)| types.alike(parameter.ty, b.ty(argument)));
    if counted && typed && types.alike(procedure.result, site.ty) {
        return Ok(());
    }
    let parameters: Vec<_> = parameters.iter().map(|parameter| types.show(parameter.ty)).collect();
    Err(fault!("this call does not fit `{} @{name}({})`", types.show(procedure.result), parameters.join(", ")))
}

fn is_global(b: &Builder, pointer: Value) -> bool {
    pointer.is_constant() && b.cx.constants.root(pointer).is_none()
}
