//! Splitting.
//!
//! Afterwards every value is a scalar or a short vector that SPIR-V has. Aggregates and other vectors are their
//! members, narrow integers lie zero-extended in a register, and wide ones are words. Globals are roots. In a shader
//! a pointer is an offset and a base, and a handle is a base.

mod access;
mod calls;
mod composites;
mod constants;
mod copies;
mod handles;
mod initialisers;
mod integers;
pub mod limbs;
pub mod native_i64;
mod operations;
mod parts;
mod pointers;

use rustc_hash::FxHashMap;
use spirv::Op as S;

use crate::diagnostic::Fallible;
use crate::dialect::Declarations;
use crate::ir::{
    Action, BlockId, Builder, Cfg, Constant, Context, Module, Op, Rewrite, Role, Transfer, Type, Unit, Value,
};
use crate::limits::MAX_ELEMENTS;
use constants::Constants;
use parts::Split;
pub use parts::{is_legal, pack, packed_type, parts_of, unpack};

/// What a part costs, as a fraction of an instruction.
const PARTS_PER_INSTRUCTION: usize = 16;

pub fn split(module: &Module, declarations: &Declarations, cx: &mut Context, units: &mut [Unit]) -> Fallible {
    let constants = Constants::new(module, declarations);
    let mut splitter =
        Splitter { module, declarations, constants, splits: FxHashMap::default(), uses: Vec::new(), spent: 0 };
    for unit in units {
        splitter.function(cx, unit)?;
    }
    initialisers::read_all(cx, &mut splitter.constants)
}

struct Splitter<'m> {
    module: &'m Module,
    declarations: &'m Declarations,
    constants: Constants<'m>,
    /// The parts of each value of the function at hand whose type is not legal.
    splits: FxHashMap<Value, Vec<Value>>,
    /// How often each of its values is used, if it builds aggregates member by member.
    uses: Vec<u32>,
    /// The instructions and parts made so far.
    spent: usize,
}

impl Splitter<'_> {
    fn function(&mut self, cx: &mut Context, unit: &mut Unit) -> Fallible {
        let order = Cfg::of(&unit.function).order;
        self.splits.clear();
        self.constants.start_function();
        let has_insertions = unit.function.has_had(|inst| inst.op == Op::Spirv(S::CompositeInsert));
        self.uses = if has_insertions { unit.function.use_counts(&order) } else { Vec::new() };
        let b = &mut Builder::new(cx, &mut unit.function).blaming(unit.at);
        let body = std::mem::take(&mut b.f[BlockId::ENTRY].insts);
        if matches!(unit.role, Role::Callee) {
            self.parameters(b, BlockId::ENTRY)?;
        } else {
            let is_kernel = matches!(unit.role, Role::Entry(_));
            for (old, parts) in calls::receive(b, &unit.parameters, is_kernel).map_err(|fault| fault.at(unit.at))? {
                if let Rewrite::Replace(only) = self.define(b, old, parts) {
                    b.f.replace(old, only);
                }
            }
            unit.result = calls::exported_type(b.cx, unit.result).map_err(|fault| fault.at(unit.at))?;
        }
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
            let ty = b.f[parameter].ty;
            if is_legal(b.cx, ty) {
                b.f[block].parameters.push(parameter);
                continue;
            }
            b.at = b.f[parameter].at;
            let parts = parts_of(b.cx, ty).unwrap_or_default();
            self.splits.insert(parameter, parts.iter().map(|part| b.f.add_parameter(block, part.ty, b.at)).collect());
            self.spend(b, 0)?;
        }
        Ok(())
    }

    fn spend(&mut self, b: &Builder, parts: usize) -> Fallible {
        self.spent += parts / PARTS_PER_INSTRUCTION;
        b.check_growth(self.spent)
    }

    fn instruction(&mut self, b: &mut Builder, value: Value) -> Fallible<Rewrite> {
        if stands(b, value) {
            return Ok(Rewrite::Keep);
        } else if let Some(parts) = self.insert_in_place(b, value) {
            return Ok(self.define(b, value, parts));
        }
        let ty = b.f[value].ty;
        let operands = b.f.operands(value).to_vec();
        let parts = self.operation(b, b.f[value].op, ty, &operands).unwrap_or_else(|fault| {
            b.fail(fault, Type::VOID);
            parts::undefined(b, ty)
        });
        self.spend(b, parts.len())?;
        Ok(self.define(b, value, parts))
    }

    /// An `insertvalue` takes over the parts of an aggregate that nothing else uses, so a chain takes linear time.
    fn insert_in_place(&mut self, b: &mut Builder, value: Value) -> Option<Vec<Value>> {
        let &[member, whole, index] = b.defined_by(value, Op::Spirv(S::CompositeInsert))? else { return None };
        if whole.is_constant() || b.ty(whole).is_vector() || self.uses.get(whole.index()) != Some(&1) {
            return None;
        }
        let count = self.splits.get(&whole).map(Vec::len).filter(|&count| count > 0)?;
        let span = composites::span(b, b.ty(whole), count, b.number(index)? as u32).ok()?;
        let member = self.get(b, member).ok()?;
        let mut parts = self.splits.remove(&whole)?;
        parts[span].copy_from_slice(&member.parts);
        Some(parts)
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
            true => self.constants.parts(b, value)?,
            false if is_legal(b.cx, ty) => vec![value],
            false => match self.splits.get(&value).filter(|parts| !parts.is_empty()) {
                Some(parts) => parts.clone(),
                None => parts_of(b.cx, ty).map(|_| Vec::new())?,
            },
        };
        Ok(Split { ty, parts })
    }

    fn operation(&mut self, b: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Fallible<Vec<Value>> {
        match (op, operands) {
            (Op::Call, &[callee, ref arguments @ ..]) => {
                let arguments = self.get_all(b, arguments)?;
                let declared = b.cx.constants.symbol(callee).and_then(|callee| self.module[callee].procedure());
                return calls::call(b, callee, declared.map_or(&[], |declared| &declared.parameters), ty, &arguments);
            }
            (Op::Access(access), &[pointer, stored]) if access.action == Action::Store && is_vast_blank(b, stored) => {
                let pointer = self.get(b, pointer)?;
                return Ok(access::clear(b, access, &pointer, stored));
            }
            _ => {}
        }
        // A type that an operand has too has passed this check.
        if !is_legal(b.cx, ty) && operands.iter().all(|&operand| b.ty(operand) != ty) {
            parts_of(b.cx, ty)?;
        }
        let xs = self.get_all(b, operands)?;
        match (op, &xs[..]) {
            (Op::Inline(_) | Op::CallThrough(_), _) => return calls::inlined(b, op, ty, &xs),
            (Op::Access(_), [_, stored]) => self.name_constant_buffer(b, operands[0], stored),
            _ => {}
        }
        operations::operation(b, op, ty, &xs)
    }

    fn get_all(&mut self, b: &mut Builder, values: &[Value]) -> Fallible<Vec<Split>> {
        values.iter().map(|&value| self.get(b, value)).collect()
    }

    /// A store to a constant buffer's handle global is what binds its members.
    fn name_constant_buffer(&self, b: &mut Builder, pointer: Value, stored: &Split) {
        let buffer =
            self.module.symbol_of(b.cx, pointer).and_then(|symbol| self.declarations.constant_buffers.get(&symbol));
        if let Some(&buffer) = buffer.filter(|&&buffer| b.cx[buffer].ty == stored.ty) {
            b.push(Op::NameBuffer(buffer), Type::VOID, &stored.parts);
        }
    }

    fn exit(&mut self, b: &mut Builder) -> Fallible {
        let mut exit = std::mem::take(&mut b.f[b.block].exit);
        b.at = exit.at;
        for edge in &mut exit.edges {
            if !edge.arguments.iter().all(|&argument| is_plain(b, argument)) {
                edge.arguments = edge.arguments.iter().flat_map(|&value| self.get_or_fail(b, value).parts).collect();
                self.spend(b, PARTS_PER_INSTRUCTION * edge.arguments.len())?;
            }
        }
        if let Some(operand) = exit.operand {
            let x = self.get_or_fail(b, operand);
            exit.operand = Some(match &mut exit.transfer {
                Transfer::Switch(cases) => self.selector(b, &x, cases)?,
                _ => parts::pack(b, &x.parts),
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
            let parts = self.constants.parts(b, *case)?;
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

/// Whether a value is zero or undefined, and too large to be split.
fn is_vast_blank(b: &Builder, value: Value) -> bool {
    let is_blank = matches!(b.cx.constants.get(value), Some(Constant::Bits(0) | Constant::Undef));
    is_blank && b.cx.types.leaves(b.ty(value)) > MAX_ELEMENTS && b.cx.check_object(b.ty(value)).is_ok()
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
    let inst = &b.f[value];
    let operands = b.f.operands(value);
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
