//! Copies a prepared function to the place of a call, folding as it goes.

use crate::ir::{
    BlockId, Builder, Caller, Cfg, Constant, Context, Exit, Function, Op, RootId, RootKind, Transfer, Type, Value,
};

pub struct Callee {
    function: Function,
    /// Sorted. Each copy gets its own.
    locals: Vec<RootId>,
}

struct Splice<'s> {
    source: &'s Function,
    /// Each local of the source with the one that stands for it, sorted.
    locals: Vec<(RootId, RootId)>,
    /// The functions that were called through pointers on the way to the copy.
    callers: &'s [Caller],
    first_variable: u32,
    values: Vec<Value>,
    blocks: Vec<Option<BlockId>>,
    /// The blocks that an edge of the copy leads to, and that have no code yet. A constant argument spares the rest.
    pending: Vec<BlockId>,
    /// The blocks of the copy that end in a return.
    returns: Vec<BlockId>,
}

impl Callee {
    /// Leaves behind all the instructions and blocks that the function no longer uses.
    pub fn of(cx: &mut Context, source: &Function) -> Self {
        let mut function = Function::default();
        let b = &mut Builder::new(cx, &mut function);
        let add = |&parameter: &Value| b.f.add_parameter(BlockId::ENTRY, source[parameter].ty, source[parameter].at);
        let parameters: Vec<_> = source[BlockId::ENTRY].parameters.iter().map(add).collect();
        Splice::run(b, source, &parameters, Vec::new(), &[]);
        let local =
            |value| cx.constants.root_within(value).filter(|&root| matches!(cx[root].kind, RootKind::Local { .. }));
        Self { locals: function.mentions(&Cfg::of(&function).order, local), function }
    }

    pub fn size(&self) -> usize {
        self.function.len() + self.function.blocks.len() - 1 - self.function[BlockId::ENTRY].parameters.len()
    }

    /// Yields the result, which has the type `ty`.
    pub fn splice(&self, b: &mut Builder, arguments: &[Value], ty: Type, callers: &[Caller]) -> Value {
        let at = b.at;
        let locals = self.locals.iter().map(|&local| (local, b.cx.clone_root(local))).collect();
        let returns = Splice::run(b, &self.function, arguments, locals, callers);
        b.at = at;
        let take_result =
            |b: &mut Builder| std::mem::take(&mut b.f[b.block].exit).operand.unwrap_or_else(|| b.undef(ty));
        if let [only] = returns[..] {
            b.block = only;
            return take_result(b);
        }
        b.join(&returns, ty, &mut |b, _| Ok(take_result(b))).unwrap_or_else(|fault| b.fail(fault, ty))
    }
}

impl Splice<'_> {
    /// Starts in the builder's block, and returns the blocks that return.
    fn run(
        b: &mut Builder,
        source: &Function,
        arguments: &[Value],
        locals: Vec<(RootId, RootId)>,
        callers: &[Caller],
    ) -> Vec<BlockId> {
        let mut splice = Splice {
            source,
            locals,
            callers,
            first_variable: b.f.variables.len() as u32,
            values: vec![b.undef(Type::VOID); source.len()],
            blocks: vec![None; source.blocks.len()],
            pending: vec![BlockId::ENTRY],
            returns: Vec::new(),
        };
        b.f.variables.extend(&source.variables);
        splice.blocks[0] = Some(b.block);
        for (parameter, &argument) in source[BlockId::ENTRY].parameters.iter().zip(arguments) {
            splice.values[parameter.index()] = argument;
        }
        // A block is pending only once one of its predecessors is done, and so all that dominate it.
        while let Some(block) = splice.pending.pop() {
            b.block = splice.target(b, block);
            splice.instructions(b, block);
            splice.exit(b, block);
        }
        splice.returns
    }

    fn value(&self, b: &mut Builder, value: Value) -> Value {
        let value = self.source.resolve(value);
        if !value.is_constant() {
            return self.values[value.index()];
        }
        let place = |root| self.locals.binary_search_by_key(&root, |&(local, _)| local).ok();
        let Some(place) = b.cx.constants.root_within(value).and_then(place) else { return value };
        let base = b.base(self.locals[place].1);
        match b.cx.constants.get(value) {
            Some(Constant::Expression(_, operands)) => b.push(Op::Address, Type::I32, &[base, operands[1]]),
            _ => base,
        }
    }

    fn target(&mut self, b: &mut Builder, block: BlockId) -> BlockId {
        *self.blocks[block.index()].get_or_insert_with(|| {
            let copy = b.f.add_block();
            for &parameter in &self.source[block].parameters {
                let inst = &self.source[parameter];
                self.values[parameter.index()] = b.f.add_parameter(copy, inst.ty, inst.at);
            }
            self.pending.push(block);
            copy
        })
    }

    fn instructions(&mut self, b: &mut Builder, block: BlockId) {
        let mut operands = Vec::new();
        for &value in &self.source[block].insts {
            operands.clear();
            for &operand in self.source.operands(value) {
                operands.push(self.value(b, operand));
            }
            let inst = &self.source[value];
            let op = match inst.op {
                Op::Read(variable) => Op::Read(self.first_variable + variable),
                Op::Write(variable) => Op::Write(self.first_variable + variable),
                Op::CallThrough(call) if !self.callers.is_empty() => {
                    let mut call = b.cx.indirect_calls[call as usize].clone();
                    call.callers.extend(self.callers);
                    b.cx.indirect_calls.push(call);
                    Op::CallThrough(b.cx.indirect_calls.len() as u32 - 1)
                }
                op => op,
            };
            b.at = inst.at;
            b.fast_math = inst.fast_math;
            self.values[value.index()] = b.push(op, inst.ty, &operands);
        }
    }

    fn exit(&mut self, b: &mut Builder, block: BlockId) {
        let mut exit: Exit = self.source[block].exit.clone();
        exit.map_values(|value| self.value(b, value));
        if let Some(taken) = b.taken_edge(&exit, exit.operand) {
            exit.keep_only(taken);
        }
        for edge in &mut exit.edges {
            edge.target = self.target(b, edge.target);
        }
        if exit.transfer == Transfer::Return {
            self.returns.push(b.block);
        }
        b.f[b.block].exit = exit;
    }
}
