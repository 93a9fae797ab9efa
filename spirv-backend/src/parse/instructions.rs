//! Instructions other than calls and terminators. Constant expressions share the rules for operations.

use spirv::{Op as S, Scope};

use super::Parser;
use super::keywords::{self, Form};

use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, Constant, Hint, Metadata, Op, Ordering, Type, Value};
use crate::well_formed;

impl Parser<'_, '_> {
    pub(super) fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.body.f.create(op, ty, operands, self.body.at);
        self.body.f[self.body.block].insts.push(value);
        value
    }

    /// Parses from the opcode on, and returns the result if there is one.
    pub(super) fn instruction(&mut self, form: Form) -> Fallible<Option<Value>> {
        let opcode = self.advance().text;
        let fast_math = self.flags()?;
        let value = match form {
            Form::CallPrefix => {
                return self
                    .expect_word("call")
                    .and_then(|()| self.flags())
                    .and_then(|fast_math| self.call(fast_math))
                    .map(Some);
            }
            Form::Call => self.call(fast_math)?,
            Form::Invoke => self.invoke()?,
            Form::Phi => self.phi()?,
            Form::Alloca => self.alloca()?,
            Form::Load | Form::Store | Form::Update | Form::CompareExchange => self.access(form)?,
            Form::Fence => {
                let (scope, ordering) = self.ordering()?;
                self.emit(Op::Fence(ordering, scope), Type::VOID, &[])
            }
            Form::ExtractValue | Form::InsertValue => self.member_access(form == Form::InsertValue)?,
            Form::Branch | Form::Switch | Form::Return | Form::Unreachable => {
                return self.terminator(form).map(|()| None);
            }
            Form::UseListOrder => return self.skip_instruction(&mut |_| Ok(())).map(|()| None),
            Form::Unsupported(feature, _) => return self.unsupported(opcode, feature).map(|()| None),
            _ => match self.operation(form, false)? {
                (Op::Spirv(S::CopyObject), _, operands) => operands[0],
                (op, ty, operands) => {
                    let value = self.emit(op, ty, &operands);
                    self.body.f[value].fast_math = fast_math.into();
                    value
                }
            },
        };
        Ok(Some(value))
    }

    pub(super) fn instruction_attachments(&mut self) -> Fallible {
        while self.eat(b',') {
            let block = self.body.block;
            match self.attachment(self.body.at)? {
                ("llvm.loop" | "hlsl.controlflow.hint", Metadata::Node(node)) => {
                    self.body.f[block].exit.hint = Hint::Unread(node)
                }
                ("invariant.load", _) => {
                    if let Some(&load) = self.body.f[block].insts.last() {
                        self.body.f[load].immutable = true;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Eats a comma unless attachments follow it.
    fn more_operands(&mut self) -> bool {
        self.sees(b',') && self.lexer.peek() != b'!' && self.eat(b',')
    }

    fn keyword<T>(&mut self, meaning: fn(&str) -> Option<T>, all: &[&[u8]]) -> Fallible<T> {
        let choices = || String::from_utf8_lossy(&all.join(&b", "[..])).into_owned();
        let meaning = meaning(self.word()).ok_or_else(|| self.expected(&format!("one of {}", choices())))?;
        self.skip();
        Ok(meaning)
    }

    /// Parses what follows the flags of an operation without effects. A `constant` one has brackets, and a type on
    /// every operand. One with a known result is a `CopyObject` of that.
    pub(super) fn operation(&mut self, form: Form, constant: bool) -> Fallible<(Op, Type, Vec<Value>)> {
        let mut op = match form {
            Form::Binary(opcode) | Form::Plain(opcode) => Op::Spirv(opcode),
            Form::Cast(op, _) | Form::Unary(op) => op,
            Form::IntegerCompare => Op::Spirv(self.keyword(keywords::integer_predicate, keywords::INTEGER_PREDICATES)?),
            Form::FloatCompare => Op::Spirv(self.keyword(keywords::float_predicate, keywords::FLOAT_PREDICATES)?),
            _ => Op::Gep(Type::VOID),
        };
        if constant {
            self.expect(b'(')?;
        }
        if form == Form::Gep {
            op = Op::Gep(self.value_type()?);
            self.expect(b',')?;
        }
        let typed = if constant { Self::typed_constant } else { Self::typed_value };
        let mut operands = Vec::with_capacity(3);
        operands.push(typed(self)?);
        while self.more_operands() {
            self.eat_word("inrange");
            let bare = !constant && matches!(form, Form::Binary(_) | Form::IntegerCompare | Form::FloatCompare);
            operands.push(if bare { self.value(self.type_of(operands[0]))? } else { typed(self)? });
        }
        let result = match form {
            Form::Cast(_, widths) => {
                self.expect_word("to")?;
                let to = self.value_type()?;
                well_formed::cast_type(self.cx, op, widths, self.type_of(operands[0]), to, operands.len())?
            }
            _ => well_formed::result_type(self.cx, op, &operands, &|value| self.type_of(value))?,
        };
        if constant {
            self.expect(b')')?;
        }
        match op {
            Op::Spirv(truth @ (S::ConstantTrue | S::ConstantFalse)) => {
                let known = self.cx.constants.bits(result, (truth == S::ConstantTrue).into());
                return Ok((Op::Spirv(S::CopyObject), result, vec![known]));
            }
            Op::Spirv(S::VectorShuffle) => self.shuffle_mask(&mut operands)?,
            _ => {}
        }
        Ok((op, result, operands))
    }

    /// Spells the mask out as literals. An undefined lane takes whichever keeps a shuffle closest to doing nothing.
    fn shuffle_mask(&mut self, operands: &mut Vec<Value>) -> Fallible {
        let mask = operands[2];
        let available = self.type_of(operands[0]).count();
        operands.truncate(2);
        for lane in 0..self.type_of(mask).count() {
            let pick = match self.cx.constants.get(mask) {
                Some(Constant::Aggregate(picks)) => picks[lane as usize],
                _ => mask,
            };
            let pick = if self.cx.constants.is_undef(pick) {
                Some((lane % available).into())
            } else {
                self.cx.constants.number(pick)
            };
            let pick = pick.filter(|&pick| pick < u64::from(2 * available));
            let pick = pick.ok_or_else(|| fault!("a shuffle's mask holds constants below {}", 2 * available))?;
            operands.push(self.cx.constants.literal(pick as u32));
        }
        Ok(())
    }

    /// `extractvalue` and `insertvalue`, one level to an instruction.
    fn member_access(&mut self, inserts: bool) -> Fallible<Value> {
        let mut current = self.typed_value()?;
        let inserted = if inserts { Some(self.expect(b',').and_then(|()| self.typed_value())?) } else { None };
        let mut path = Vec::new();
        self.expect(b',')?;
        let inserted = loop {
            let ty = self.type_of(current);
            let index: u32 = self.unsigned()?;
            let member =
                self.cx.types.member(ty, index.into()).filter(|_| self.cx.types.member_count(ty) > Some(index.into()));
            let member = member.ok_or_else(|| fault!("`{}` has no member {index}", self.show(ty)))?;
            let index = self.cx.constants.literal(index);
            path.push((current, index));
            let is_last = !self.more_operands();
            if let Some(inserted) = inserted.filter(|_| is_last) {
                // Reading the old member would be a second use of the whole, which could then not be changed in place.
                well_formed::same_type(self.cx, member, self.type_of(inserted))?;
                break inserted;
            }
            current = self.emit(Op::Spirv(S::CompositeExtract), member, &[current, index]);
            if is_last {
                return Ok(current);
            }
        };
        Ok(path.into_iter().rev().fold(inserted, |member, (whole, index)| {
            self.emit(Op::Spirv(S::CompositeInsert), self.type_of(whole), &[member, whole, index])
        }))
    }

    fn alloca(&mut self) -> Fallible<Value> {
        let _ = self.eat_word("inalloca") || self.eat_word("swifterror");
        let ty = self.value_type()?;
        let mut count = self.cx.constants.bits(Type::I32, 1);
        let mut align = 1;
        let mut space = 0;
        while self.more_operands() {
            match self.word() {
                "align" => align = self.expect_word("align").and_then(|()| self.alignment())?,
                "addrspace" => space = self.address_space()?,
                _ => count = self.typed_value()?,
            }
        }
        Ok(self.emit(Op::Alloca { ty, align_log2: align.trailing_zeros() as u8 }, Type::pointer(space), &[count]))
    }

    fn ordering(&mut self) -> Fallible<(Scope, Ordering)> {
        let mut scope = Scope::CrossDevice;
        if self.eat_word("syncscope") {
            self.expect(b'(')?;
            scope = keywords::scope(&self.string()?);
            self.expect(b')')?;
        }
        Ok((scope, self.keyword(keywords::ordering, keywords::ORDERINGS)?))
    }

    fn access(&mut self, form: Form) -> Fallible<Value> {
        let atomic = self.eat_word("atomic") || matches!(form, Form::Update | Form::CompareExchange);
        self.eat_word("weak");
        let volatile = self.eat_word("volatile");
        let action = match form {
            Form::Load => Action::Load,
            Form::Store => Action::Store,
            Form::Update => Action::Update(self.keyword(keywords::atomic_operation, keywords::ATOMIC_OPERATIONS)?),
            _ => Action::CompareExchange,
        };
        let loaded = if action == Action::Load { Some(self.value_type()?) } else { None };
        let mut operands = Vec::with_capacity(3);
        for index in 0..[(Action::Load, 1), (Action::CompareExchange, 3)]
            .iter()
            .find(|row| row.0 == action)
            .map_or(2, |row| row.1)
        {
            if index > 0 || loaded.is_some() {
                self.expect(b',')?;
            }
            operands.push(self.typed_value()?);
        }
        if action == Action::Store {
            operands.reverse();
        }
        let ty = loaded.unwrap_or_else(|| self.type_of(operands[1]));
        let (scope, mut ordering) = if atomic {
            self.ordering().map(|(scope, ordering)| (scope, Some(ordering)))?
        } else {
            (Scope::Device, None)
        };
        if action == Action::CompareExchange {
            let (_, on_failure) = self.ordering()?;
            ordering = ordering.map(|on_success| on_success.with(on_failure));
        }
        // Without an alignment, a value has at least that of its element.
        let element_bytes = if ty.is_number() { u64::from(ty.bits() / 8).clamp(1, 4) } else { 1 };
        let align = if self.more_operands() {
            self.expect_word("align").and_then(|()| self.alignment())?
        } else {
            element_bytes
        };
        let access = Access { volatile, ordering, scope, ..Access::new(action, align) };
        well_formed::access(self.cx, access, ty, &operands, &|value| self.type_of(value))?;
        let result = self.emit(Op::Access(access), if action == Action::Store { Type::VOID } else { ty }, &operands);
        if action != Action::CompareExchange {
            return Ok(result);
        }
        let exchanged = self.emit(Op::Spirv(S::IEqual), Type::BOOL, &[result, operands[1]]);
        let pair = self.cx.types.record(vec![ty, Type::BOOL]);
        Ok(self.emit(Op::Spirv(S::CompositeConstruct), pair, &[result, exchanged]))
    }
}
