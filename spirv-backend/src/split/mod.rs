//! Splitting.
//!
//! Afterwards every value is a scalar or a short vector that SPIR-V has. Aggregates and other vectors are their
//! members, narrow integers lie zero-extended in a register, and wide ones are words. Globals are roots. In a shader
//! a pointer is an offset and a base, and a handle is a base.

mod access;
mod calls;
mod composites;
mod globals;
mod integers;
mod limbs;
mod native_i64;
mod parts;
mod pointers;

use rustc_hash::FxHashMap;
use spirv::Op as S;

use crate::diagnostic::Fallible;
use crate::ir::{BlockId, Builder, Cfg, Constant, Context, Module, Op, Rewrite, Transfer, Type, Unit, Value};

use globals::Globals;
use parts::{Split, is_legal, parts_of};

pub fn split(module: &Module, cx: &mut Context, units: &mut [Unit]) -> Fallible {
    cx.native_i64 = native_i64::is_needed(module, cx, units);
    let mut splitter = Splitter { module, globals: Globals::new(module, cx)?, splits: FxHashMap::default(), spent: 0 };
    for unit in units {
        splitter.function(cx, unit)?;
    }
    splitter.initialise_globals(cx)
}

struct Splitter<'m> {
    module: &'m Module,
    globals: Globals,
    /// The parts of each value of the function at hand whose type is not legal.
    splits: FxHashMap<Value, Vec<Value>>,
    /// The instructions and parts made so far.
    spent: usize,
}

impl Splitter<'_> {
    fn function(&mut self, cx: &mut Context, unit: &mut Unit) -> Fallible {
        let order = Cfg::of(&unit.function).order;
        self.splits.clear();
        let b = &mut Builder::new(cx, &mut unit.function).blaming(self.module[unit.symbol].at);
        let body = std::mem::take(&mut b.f[BlockId::ENTRY].insts);
        unit.result = self.signature(b, unit.symbol).map_err(|fault| fault.at(b.at))?;
        let prologue = std::mem::replace(&mut b.f[BlockId::ENTRY].insts, body);
        for &block in &order[1..] {
            self.parameters(b, block)?;
        }
        for &block in &order {
            b.rewrite_block(block, &mut |b, value| self.instruction(b, value))?;
            self.exit(b)?;
        }
        b.f[BlockId::ENTRY].insts.splice(..0, prologue);
        self.spent += b.f.len();
        Ok(())
    }

    fn parameters(&mut self, b: &mut Builder, block: BlockId) -> Fallible {
        for parameter in std::mem::take(&mut b.f[block].parameters) {
            let (ty, at) = (b.f[parameter].ty, b.f[parameter].at);
            if is_legal(b.cx, ty) {
                b.f[block].parameters.push(parameter);
                continue;
            }
            let parts = parts_of(b.cx, ty).unwrap_or_default();
            self.splits.insert(parameter, parts.iter().map(|part| b.f.add_parameter(block, part.ty, at)).collect());
            b.at = at;
            self.spend(b, 0)?;
        }
        Ok(())
    }

    /// Parts cost less than instructions, but one chain of `insertvalue` can make very many.
    fn spend(&mut self, b: &Builder, parts: usize) -> Fallible {
        self.spent += parts / 16;
        b.check_growth(self.spent)
    }

    fn instruction(&mut self, b: &mut Builder, value: Value) -> Fallible<Rewrite> {
        let (op, ty) = (b.f[value].op, b.f[value].ty);
        if stands(b, value) {
            return Ok(Rewrite::Keep);
        }
        let operands = b.f.operands(value).to_vec();
        let parts = self.operation(b, op, ty, &operands).unwrap_or_else(|fault| {
            b.fail(fault, Type::VOID);
            parts::undefined(b, ty)
        });
        self.spend(b, parts.len())?;
        Ok(self.define(b, value, parts))
    }

    fn define(&mut self, b: &Builder, value: Value, parts: Vec<Value>) -> Rewrite {
        match parts[..] {
            _ if b.ty(value).is_void() => {}
            [only] if is_legal(b.cx, b.ty(value)) => return Rewrite::Replace(only),
            _ => drop(self.splits.insert(value, parts)),
        }
        Rewrite::Remove
    }

    fn get(&mut self, b: &mut Builder, value: Value) -> Fallible<Split> {
        let ty = b.ty(value);
        let parts = match value.is_constant() {
            true => self.constant(b, value)?,
            false if is_legal(b.cx, ty) => vec![value],
            false => match self.splits.get(&value).filter(|parts| !parts.is_empty()) {
                Some(parts) => parts.clone(),
                None => parts_of(b.cx, ty).map(|_| Vec::new())?,
            },
        };
        Ok(Split { ty, parts })
    }

    fn operation(&mut self, b: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Fallible<Vec<Value>> {
        if op == Op::Call {
            return self.call(b, ty, operands);
        }
        // A type that an operand has too has passed this check.
        if !is_legal(b.cx, ty) && operands.iter().all(|&operand| b.ty(operand) != ty) {
            parts_of(b.cx, ty)?;
        }
        let mut xs = Vec::with_capacity(operands.len());
        for &operand in operands {
            xs.push(self.get(b, operand)?);
        }
        match op {
            Op::Access(access) => {
                self.name_constant_buffer(b, operands[0], xs.get(1));
                access::access(b, access, ty, &xs)
            }
            Op::Copy { .. } | Op::Fill { .. } => access::bulk(b, op, &xs),
            Op::Contents | Op::Texel | Op::Handle(..) | Op::Image(..) | Op::Length(_) => {
                pointers::on_handles(b, op, ty, &xs)
            }
            _ => composites::operation(b, op, ty, &xs),
        }
    }

    fn exit(&mut self, b: &mut Builder) -> Fallible {
        let mut exit = std::mem::take(&mut b.f[b.block].exit);
        b.at = exit.at;
        for edge in &mut exit.edges {
            if !edge.arguments.iter().all(|&argument| is_plain(b, argument)) {
                edge.arguments = edge.arguments.iter().flat_map(|&value| self.get_or_fail(b, value).parts).collect();
                self.spend(b, 16 * edge.arguments.len())?;
            }
        }
        if let Some(operand) = exit.operand {
            let x = self.get_or_fail(b, operand);
            exit.operand = Some(match &mut exit.transfer {
                Transfer::Switch(cases) => self.selector(b, &x, cases)?,
                _ => calls::pack(b, &x.parts),
            });
        }
        b.f[b.block].exit = exit;
        Ok(())
    }

    fn get_or_fail(&mut self, b: &mut Builder, value: Value) -> Split {
        self.get(b, value).unwrap_or_else(|fault| {
            b.fail(fault, Type::VOID);
            Split { ty: b.ty(value), parts: parts::undefined(b, b.ty(value)) }
        })
    }

    /// A selector of several words becomes the number of the case that it equals.
    fn selector(&mut self, b: &mut Builder, x: &Split, cases: &mut [Value]) -> Fallible<Value> {
        let in_register = |b: &mut Builder, part| if x.ty.is_bool() { b.zext(part, Type::I32) } else { part };
        let mut selector = if let [only] = x.parts[..] { in_register(b, only) } else { b.word(0) };
        for (number, case) in (1..).zip(cases) {
            let parts = self.constant(b, *case)?;
            if let [only] = parts[..] {
                *case = in_register(b, only);
            } else {
                let matches = limbs::equal(b, &x.parts, &parts);
                *case = b.word(number);
                selector = b.select(matches, *case, selector);
            }
        }
        Ok(selector)
    }
}

/// Whether a value is its own only part.
fn is_plain(b: &Builder, value: Value) -> bool {
    is_legal(b.cx, b.ty(value))
        && match b.cx.constants.get(value) {
            Some(Constant::Aggregate(lanes)) => lanes.iter().all(|&lane| is_plain(b, lane)),
            Some(Constant::Symbol(_) | Constant::Expression(..)) => false,
            _ => true,
        }
}

/// Whether an instruction is legal as it is, which most are.
fn stands(b: &Builder, value: Value) -> bool {
    let (inst, operands) = (&b.f[value], b.f.operands(value));
    for &operand in operands {
        if !is_plain(b, operand) || b.ty(operand).is_pointer() {
            return false;
        }
    }
    let on_booleans = || inst.ty.is_bool() && !inst.op.compares_integers() || b.ty(operands[0]).is_bool();
    is_legal(b.cx, inst.ty)
        && match inst.op {
            Op::Spirv(S::ConvertUToPtr | S::VectorExtractDynamic | S::VectorInsertDynamic) | Op::Call => false,
            Op::Spirv(opcode) if opcode == S::Bitcast || integers::needs_numbers(opcode) => !on_booleans(),
            _ => true,
        }
}
