//! The instructions that end a block, and those that nothing can be made of.

use super::Parser;
use super::keywords::Form;
use crate::diagnostic::{Fallible, Fault, fault};
use crate::ir::{BlockId, Edge, Exit, FloatFlags, Op, Transfer, Type, Value};
use crate::limits::MAX_ALTERNATIVES;
use crate::well_formed;

impl Parser<'_, '_> {
    fn end_block(&mut self, exit: Exit) {
        self.body.f[self.body.block].exit = Exit { at: self.body.at, ..exit };
    }

    fn label(&mut self) -> Fallible<Edge> {
        self.expect_word("label")?;
        match (self.here(), self.block_name()?) {
            (at, BlockId::ENTRY) => Err(fault!("nothing may branch to a function's first block").at(at)),
            (_, target) => Ok(target.into()),
        }
    }

    fn comma_label(&mut self) -> Fallible<Edge> {
        self.expect(b',').and_then(|()| self.label())
    }

    pub(super) fn terminator(&mut self, form: Form) -> Fallible {
        let exit = match form {
            Form::Branch if self.word() == "label" => Exit::new(Transfer::Jump, None, vec![self.label()?]),
            Form::Branch => {
                let condition = self.typed_value()?;
                well_formed::same_type(self.cx, Type::BOOL, self.type_of(condition))?;
                Exit::branch(condition, self.comma_label()?, self.comma_label()?)
            }
            Form::Switch => self.switch()?,
            Form::Return => {
                let ty = self.ty()?;
                well_formed::same_type(self.cx, self.body.result.unwrap_or(ty), ty)?;
                let value = if ty.is_void() { None } else { Some(self.value(ty)?) };
                Exit::new(Transfer::Return, value, Vec::new())
            }
            _ => Exit::default(),
        };
        self.end_block(exit);
        Ok(())
    }

    fn switch(&mut self) -> Fallible<Exit> {
        let selector = self.typed_value()?;
        let ty = self.type_of(selector);
        let mut edges = vec![self.comma_label()?];
        let mut cases = Vec::new();
        self.expect(b'[')?;
        while !self.eat(b']') {
            let at = self.here();
            let case = self.typed_constant()?;
            well_formed::case(self.cx, ty, case).map_err(|fault| fault.at(at))?;
            cases.push(case);
            edges.push(self.comma_label()?);
        }
        let mut sorted = cases.clone();
        sorted.sort_unstable();
        if !ty.is_int() || ty.is_vector() {
            return Err(fault!("a switch takes an integer, not `{}`", self.show(ty)));
        } else if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(fault!("this switch has the same case twice"));
        } else if cases.len() > MAX_ALTERNATIVES {
            return Err(fault!("this switch has more cases than SPIR-V's limit of {MAX_ALTERNATIVES}"));
        }
        Ok(Exit::new(Transfer::Switch(cases), Some(selector), edges))
    }

    /// Nothing on a device throws, so this is a call whose landing pad is never reached.
    pub(super) fn invoke(&mut self) -> Fallible<Value> {
        let result = self.call(FloatFlags::NONE)?;
        let normal = self.expect_word("to").and_then(|()| self.label())?;
        let unwind = self.expect_word("unwind").and_then(|()| self.label())?;
        let always = self.cx.constants.bits(Type::BOOL, 1);
        self.end_block(Exit::branch(always, normal, unwind));
        Ok(result)
    }

    /// Makes the current instruction an error if it is reachable.
    pub(super) fn defer(&mut self, fault: Box<Fault>) {
        self.cx.deferred.push(*fault.at(self.body.at));
        self.emit(Op::Fail(self.cx.deferred.len() as u32 - 1), Type::VOID, &[]);
    }

    /// Skips an instruction. Its edges stay, so that phis still match them.
    pub(super) fn unsupported(&mut self, opcode: &str, feature: &str) -> Fallible {
        self.defer(fault!("`{opcode}` cannot be compiled: SPIR-V has no {feature}"));
        let mut edges = Vec::new();
        self.skip_instruction(&mut |parser| {
            if parser.word() == "label" {
                parser.advance();
                let lexer = parser.lexer.clone();
                let name = parser.token;
                edges.push(parser.block_name()?.into());
                parser.lexer = lexer;
                parser.token = name;
            }
            Ok(())
        })?;
        if !edges.is_empty() {
            let cases = (1..edges.len() as u64).map(|case| self.cx.constants.bits(Type::I32, case)).collect();
            let selector = self.cx.constants.bits(Type::I32, 0);
            self.end_block(Exit::new(Transfer::Switch(cases), Some(selector), edges));
        }
        Ok(())
    }
}
