//! Copies function bodies into one function. A call leaves a job behind, so deep calls need no deep stack.

use spirv::StorageClass;

use super::call_graph::{CallGraph, is_inlined};
use crate::diagnostic::{Fallible, fault};
use crate::intrinsics::{self, Intrinsic};
use crate::ir::{
    Action, BlockId, Builder, Compound, Constant, Edge, Exit, Function, Hint, Module, NodeId, Op, Procedure, RootKind,
    SymbolId, Transfer, Type, Value,
};

pub struct Inliner<'m> {
    module: &'m Module,
    graph: CallGraph,
    /// What each declared function means, once that has been looked up.
    meanings: Vec<Option<Option<Intrinsic>>>,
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
}

impl<'m> Inliner<'m> {
    pub fn new(module: &'m Module, graph: CallGraph) -> Self {
        Self { module, graph, meanings: vec![None; module.symbols.len()], jobs: Vec::new(), called: Vec::new() }
    }

    /// Fills in the builder's function, which has its parameters. Returns the functions that it still calls.
    pub fn build(&mut self, b: &mut Builder, function: SymbolId, constructors: &[SymbolId]) -> Fallible<Vec<SymbolId>> {
        let token = b.undef(Type::TOKEN);
        for &constructor in constructors {
            self.schedule(b, constructor, Vec::new(), token, b.cx.platform.linkage);
        }
        let arguments = b.f[BlockId::ENTRY].parameters.clone();
        self.jobs.push(Job { function, arguments, start: b.block, resume: None, token, handles_only: false });
        while let Some(job) = self.jobs.pop() {
            self.copy(b, &job)?;
        }
        Ok(std::mem::take(&mut self.called))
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
        let (start, resume) = (b.f.add_block(), b.f.add_block());
        b.end(Exit::jump(start, Vec::new()));
        b.block = resume;
        self.jobs.push(Job { function, arguments, start, resume: Some(resume), token, handles_only });
        match self.module[function].procedure().map_or(Type::VOID, |procedure| procedure.result) {
            Type::VOID => b.undef(Type::VOID),
            result => b.f.add_parameter(resume, result, b.at),
        }
    }

    fn copy(&mut self, b: &mut Builder, job: &Job) -> Fallible {
        let Some(source) = self.module[job.function].body() else { return Ok(()) };
        let order = std::mem::take(&mut self.graph.orders[job.function.index()]);
        let (mut values, mut blocks) = (vec![job.token; source.len()], vec![job.start; source.blocks.len()]);
        for (parameter, &argument) in source[BlockId::ENTRY].parameters.iter().zip(&job.arguments) {
            values[parameter.index()] = argument;
        }
        for &block in &order[1..] {
            blocks[block.index()] = b.f.add_block();
            for &parameter in &source[block].parameters {
                values[parameter.index()] =
                    b.f.add_parameter(blocks[block.index()], source[parameter].ty, source[parameter].at);
            }
        }
        let mut operands = Vec::new();
        for &block in &order {
            b.block = blocks[block.index()];
            for &value in &source[block].insts {
                operands.clear();
                for &operand in source.operands(value) {
                    operands.push(if operand.is_constant() { operand } else { values[operand.index()] });
                }
                let inst = &source[value];
                (b.at, b.fast_math) = (inst.at, inst.fast_math);
                let copied = match inst.op {
                    Op::Call => self.call(b, job, (value, blocks[block.index()]), inst.ty, &operands),
                    Op::Alloca { ty, align_log2 } => {
                        allocate(b, source, block, (ty, 1 << align_log2), inst.ty, operands[0])
                    }
                    Op::Access(access)
                        if job.handles_only
                            && access.action == Action::Store
                            && is_plain_global_store(b, &operands) =>
                    {
                        continue;
                    }
                    op => intrinsics::instruction(b, op, inst.ty, &operands),
                };
                values[value.index()] = copied.unwrap_or_else(|fault| b.fail(fault, inst.ty));
                b.check_growth(0)?;
            }
            let mut exit = source[block].exit.clone();
            exit.map_values(|value| if value.is_constant() { value } else { values[value.index()] });
            exit.edges.iter_mut().for_each(|edge| edge.target = blocks[edge.target.index()]);
            if let (Transfer::Return, Some(target)) = (&exit.transfer, job.resume) {
                (exit.transfer, exit.edges) =
                    (Transfer::Jump, vec![Edge { target, arguments: exit.operand.take().into_iter().collect() }]);
            } else if let Hint::Unread(node) = exit.hint {
                exit.hint = self.read_hint(b, node);
            }
            b.f[b.block].exit = exit;
        }
        self.graph.orders[job.function.index()] = order;
        Ok(())
    }

    fn read_hint(&self, b: &Builder, node: NodeId) -> Hint {
        let items = &self.module.nodes[node.index()].items;
        let has = |option| {
            items.iter().any(|item| self.module.items(item).first().and_then(|name| name.text()) == Some(option))
        };
        match items.get(1).and_then(|item| item.number(b.cx)) {
            Some(1) => Hint::DontFlatten,
            Some(2) => Hint::Flatten,
            _ if has("llvm.loop.unroll.disable") => Hint::DontUnroll,
            _ if has("llvm.loop.unroll.enable") || has("llvm.loop.unroll.full") => Hint::Unroll,
            _ => Hint::None,
        }
    }

    /// The `site` is the call in its own function, and the first block of the copy of the block that holds it.
    fn call(
        &mut self,
        b: &mut Builder,
        job: &Job,
        site: (Value, BlockId),
        ty: Type,
        operands: &[Value],
    ) -> Fallible<Value> {
        let (module, arguments, token) = (self.module, &operands[1..operands.len() - 1], operands[operands.len() - 1]);
        let token = if token.is_constant() { job.token } else { token };
        let callee = module
            .symbol_of(b.cx, operands[0])
            .filter(|_| module[job.function].body().is_some_and(|f| f.operands(site.0)[0].is_constant()));
        let callee = callee.ok_or_else(|| {
            fault!("SPIR-V has no indirect calls").help("call each candidate directly, under a `switch`")
        })?;
        let name = module[callee].name.as_str();
        if !module[callee].is_defined() {
            match name {
                "llvm.experimental.convergence.entry" | "llvm.experimental.convergence.anchor" if ty == Type::TOKEN => {
                    return Ok(job.token);
                }
                // A kernel's control flow stays as it is, so it has no use for tokens.
                "llvm.experimental.convergence.loop" if b.cx.platform.allows_any_flow => return Ok(b.undef(ty)),
                "llvm.experimental.convergence.loop" if ty == Type::TOKEN => {
                    return Ok(b.prepend(site.1, |b| b.push(Op::LoopToken, ty, &[token])));
                }
                _ => {}
            }
            if let Some(intrinsic) =
                self.meanings[callee.index()].get_or_insert_with(|| intrinsics::find(name, b.cx.platform))
            {
                return intrinsic.expand(b, module, name, ty, arguments, token);
            }
        }
        let Some(procedure) =
            module[callee].procedure().filter(|_| !name.starts_with("llvm.") || module[callee].is_defined())
        else {
            return Err(if name.starts_with("llvm.") {
                intrinsics::unknown(name)
            } else {
                fault!("`@{name}` is not a function")
            });
        };
        check_signature(b, name, procedure, ty, arguments)?;
        if self.graph.recursive.contains(&(job.function, site.0)) {
            Err(fault!("this call to `@{name}` is recursive, and SPIR-V has no call stack")
                .help("rewrite it as a loop"))
        } else if is_inlined(module, b.cx, callee) {
            let by_value = |(parameter, &argument): (&crate::ir::Parameter, &Value)| match parameter.attributes.byval {
                Some(pointee) => private_copy(b, argument, pointee, parameter.attributes.align.unwrap_or(1)),
                None => Ok(argument),
            };
            let arguments = procedure.parameters.iter().zip(arguments).map(by_value).collect::<Fallible<_>>()?;
            Ok(self.schedule(b, callee, arguments, token, job.handles_only))
        } else if procedure.attributes.noreturn && procedure.body.is_none() {
            // A panic or an abort, which can only end the invocation.
            Ok(intrinsics::stop(b, ty))
        } else if b.cx.platform.linkage && !procedure.variadic {
            self.called.push(callee);
            let callee = b.cx.constants.intern(Type::PTR, Constant::Symbol(callee));
            Ok(b.push(Op::Call, ty, &[&[callee], arguments].concat()))
        } else {
            let fault = fault!("`@{name}` is called but never defined");
            Err(fault.help("define it here, or in a file that spirv.toml lists under `link`"))
        }
    }
}

fn check_signature(b: &Builder, name: &str, procedure: &Procedure, result: Type, arguments: &[Value]) -> Fallible {
    let (types, parameters) = (&b.cx.types, &procedure.parameters);
    let counted = arguments.len() == parameters.len() || procedure.variadic && arguments.len() > parameters.len();
    let typed =
        parameters.iter().zip(arguments).all(|(parameter, &argument)| types.alike(parameter.ty, b.ty(argument)));
    if counted && typed && types.alike(procedure.result, result) {
        return Ok(());
    }
    let parameters: Vec<_> = parameters.iter().map(|parameter| types.show(parameter.ty)).collect();
    Err(fault!("this call does not fit `{} @{name}({})`", types.show(procedure.result), parameters.join(", ")))
}

fn is_plain_global_store(b: &Builder, operands: &[Value]) -> bool {
    operands[0].is_constant() && b.cx.constants.root(operands[0]).is_none() && b.ty(operands[1]).is_number()
}

fn local(b: &mut Builder, ty: Type, align: u64, pointer: Type, repeated: bool) -> Fallible<Value> {
    let root = b.cx.add_root(RootKind::Local { repeated }, StorageClass::Function, ty, b.at)?;
    b.cx[root].align = b.cx[root].align.max(align);
    b.cx.has_repeated_locals |= repeated;
    let address = b.cx.constants.intern(Type::PTR, Constant::Root(root));
    Ok(if pointer == Type::PTR { address } else { b.push(Op::SpaceCast, pointer, &[address]) })
}

fn allocate(
    b: &mut Builder,
    source: &Function,
    block: BlockId,
    (ty, align): (Type, u64),
    pointer: Type,
    count: Value,
) -> Fallible<Value> {
    let ty = match b.number(count) {
        Some(1) => ty,
        Some(count) => b.cx.types.intern(Compound::Array { element: ty, count }),
        None => {
            return Err(fault!("the size of an `alloca` must be a constant").help("allocate the most that it can need"));
        }
    };
    b.cx.types.lay_out_new(ty)?;
    local(b, ty, align, pointer, block != BlockId::ENTRY && may_repeat(source, block))
}

/// Whether a block lies on a cycle. A long search gives up and says that it may.
fn may_repeat(f: &Function, block: BlockId) -> bool {
    let (mut seen, mut stack) = (rustc_hash::FxHashSet::default(), vec![block]);
    while let Some(next) = stack.pop() {
        stack.extend(f[next].exit.edges.iter().map(|edge| edge.target).filter(|&target| seen.insert(target)));
        if seen.contains(&block) || seen.len() > 256 {
            return true;
        }
    }
    false
}

/// A `byval` parameter points to a copy of what its argument points to.
fn private_copy(b: &mut Builder, argument: Value, ty: Type, align: u64) -> Fallible<Value> {
    if b.ty(argument) != Type::pointer(b.ty(argument).address_space()) {
        return Err(fault!("only a pointer can be passed `byval`"));
    }
    let copy = local(b, ty, align, b.ty(argument), false)?;
    let length = b.int(b.cx.offset_type(), b.cx.types.size(ty));
    b.push(Op::Copy { overlapping: false, volatile: false }, Type::VOID, &[copy, argument, length]);
    Ok(copy)
}
