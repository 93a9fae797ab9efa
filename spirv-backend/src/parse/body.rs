//! Function bodies: blocks, local names and phis.

use super::Parser;
use super::keywords::{self, Form};
use super::lexer::{Class, Token};
use super::names::Names;
use crate::diagnostic::{Fallible, Position, closest, fault};
use crate::ir::{BlockId, Constant, Function, Lists, Op, Type, Value};
use crate::limits::{MAX_ERRORS, MAX_INSTRUCTIONS};

/// The state of the function being parsed.
#[derive(Default)]
pub struct Body<'a> {
    pub f: Function,
    pub block: BlockId,
    pub result: Option<Type>,
    /// Where the current instruction starts.
    pub at: Position,
    numbered: Vec<Slot>,
    named: Names<'a, Slot>,
    next_number: u32,
    phis: Vec<Phi>,
    /// The names that were used before they were defined.
    forward: Vec<Token<'a>>,
    /// Whether an instruction was skipped, so that further complaints could be echoes.
    damaged: bool,
}

/// What a local name stands for.
#[derive(Clone, Copy, Default)]
enum Slot {
    #[default]
    Unused,
    Value(Value),
    /// A placeholder, with the type that its first use expects.
    Promised(Value),
    Block {
        id: BlockId,
        defined: bool,
    },
    /// The result of an instruction that was skipped. It passes for any type.
    Unknown,
}

struct Phi {
    block: BlockId,
    parameter: Value,
    incoming: Vec<(Value, BlockId)>,
}

impl<'a> Body<'a> {
    fn numbered(&mut self, number: u32) -> &mut Slot {
        let number = number as usize;
        if number >= self.numbered.len() {
            self.numbered.resize(number + 1, Slot::Unused);
        }
        &mut self.numbered[number]
    }

    fn slot(&mut self, name: Token<'a>) -> &mut Slot {
        match name.index() {
            Some(number) if (number as usize) < self.numbered.len() + MAX_INSTRUCTIONS / 16 => self.numbered(number),
            _ => self.named.meaning(name.name()),
        }
    }

    /// The slot that a definition fills. One without a name takes the next number.
    fn slot_to_define(&mut self, name: Option<Token<'a>>) -> &mut Slot {
        match name.map(|name| (name, name.index())) {
            Some((name, number)) => {
                self.next_number =
                    number.filter(|&number| (number as usize) < MAX_INSTRUCTIONS).map_or(self.next_number, |n| n + 1);
                self.slot(name)
            }
            None => {
                self.next_number += 1;
                self.numbered(self.next_number - 1)
            }
        }
    }
}

impl<'a> Parser<'a, '_> {
    pub(super) fn function_body(
        &mut self,
        result: Type,
        parameters: &[(Type, Option<Token<'a>>)],
    ) -> Fallible<Function> {
        self.body = Body { result: Some(result), at: self.here(), ..Body::default() };
        for &(ty, name) in parameters {
            let at = name.map_or(self.body.at, |name| self.position_of(name));
            let parameter = self.body.f.add_parameter(BlockId::ENTRY, ty, at);
            self.define_local(name, Some(parameter));
        }
        self.expect(b'{')?;
        self.basic_block(Some(BlockId::ENTRY))?;
        while !self.eat(b'}') {
            if self.word() == "uselistorder" {
                self.skip_instruction(&mut |_| Ok(()))?
            } else {
                self.basic_block(None)?
            }
        }
        if !self.body.damaged && self.check_names() {
            self.phis_to_arguments();
        }
        let mut function = std::mem::take(&mut self.body).f;
        function.resolve_uses(&(0..function.blocks.len() as u32).map(BlockId).collect::<Vec<_>>());
        Ok(function)
    }

    fn basic_block(&mut self, id: Option<BlockId>) -> Fallible {
        let at = self.here();
        let label = (self.token.class == Class::Label).then(|| self.advance());
        let fresh = id.unwrap_or(BlockId(self.body.f.blocks.len() as u32));
        let slot = self.body.slot_to_define(label);
        let (block, twice) = match *slot {
            Slot::Block { id, defined: false } => (id, false),
            earlier => (fresh, !matches!(earlier, Slot::Unused)),
        };
        *slot = Slot::Block { id: block, defined: true };
        if twice {
            self.body.damaged = true;
            self.report(fault!("this label's name is defined twice").at(at));
        }
        self.body.block = if block.index() == self.body.f.blocks.len() { self.body.f.add_block() } else { block };
        loop {
            if self.faults.len() >= MAX_ERRORS || self.body.f.len() > MAX_INSTRUCTIONS {
                return Err(
                    fault!("the function is longer than the limit of {MAX_INSTRUCTIONS} instructions").at(self.here())
                );
            } else if matches!(self.token.class, Class::Label | Class::End) || self.sees(b'}') {
                let unfinished = self
                    .expected("an instruction")
                    .help("every block ends with `br`, `switch`, `ret` or `unreachable`");
                return if self.body.damaged && self.token.class != Class::End { Ok(()) } else { Err(unfinished) };
            } else if self.statement() {
                return Ok(());
            }
        }
    }

    /// Parses an instruction or a debug record, or reports it and skips it. Returns whether the block has ended.
    fn statement(&mut self) -> bool {
        let first = self.token;
        let name = (first.class == Class::Local).then(|| self.advance());
        let outcome = match name {
            None if first.class == Class::Hash && self.scope.index.is_some_and(|index| index.is_generated) => {
                self.skip_line();
                Ok(false)
            }
            None if first.class == Class::Hash => self.skip_tree().and_then(|()| self.skip_tree()).map(|()| false),
            None => self.named_instruction(None),
            Some(_) => self.expect(b'=').and_then(|()| self.named_instruction(name)),
        };
        outcome.unwrap_or_else(|fault| {
            self.report(fault.at(self.body.at));
            self.body.damaged = true;
            if let Some(name) = name {
                *self.body.slot(name) = Slot::Unknown;
            }
            while self.token.class != Class::End && (self.token.start == first.start || !self.starts_statement()) {
                self.skip();
            }
            false
        })
    }

    fn starts_statement(&self) -> bool {
        let opens = matches!(self.token.class, Class::Local | Class::Label | Class::Hash) || self.sees(b'}');
        self.token.starts_line && (opens || keywords::instruction(self.word()).is_some())
    }

    /// Skips the rest of an instruction, and lets `visit` parse what it likes of it.
    pub(super) fn skip_instruction(&mut self, visit: &mut dyn FnMut(&mut Self) -> Fallible) -> Fallible {
        loop {
            visit(self)?;
            if self.token.class == Class::End {
                return Err(self.expected("`}`"));
            }
            self.skip();
            if self.starts_statement() {
                return Ok(());
            }
        }
    }

    fn named_instruction(&mut self, name: Option<Token<'a>>) -> Fallible<bool> {
        self.body.at = self.here();
        let Some(form) = keywords::instruction(self.word()) else {
            let known = keywords::INSTRUCTIONS.iter().filter_map(|word| str::from_utf8(word).ok());
            let fault = self.expected("an instruction");
            return Err(match closest(self.word(), known) {
                Some(similar) => fault.help(format!("did you mean `{similar}`?")),
                None => fault,
            });
        };
        let result = self.instruction(form)?;
        match (name, result) {
            (Some(_), _) if matches!(form, Form::Unsupported(..)) => self.define_local(name, None),
            (_, Some(value)) if !self.type_of(value).is_void() => self.define_local(name, Some(value)),
            (Some(name), _) => return Err(fault!("`%{}` names an instruction that has no result", name.text)),
            (None, _) => {}
        }
        self.instruction_attachments()?;
        Ok(matches!(
            form,
            Form::Invoke | Form::Branch | Form::Switch | Form::Return | Form::Unreachable | Form::Unsupported(_, true)
        ))
    }

    fn define_local(&mut self, name: Option<Token<'a>>, value: Option<Value>) {
        let at = name.map_or(self.body.at, |name| self.position_of(name));
        let text = name.map_or("", |name| name.text);
        match std::mem::replace(self.body.slot_to_define(name), value.map_or(Slot::Unknown, Slot::Value)) {
            Slot::Unused | Slot::Unknown => {}
            Slot::Promised(placeholder) => {
                let wanted = self.body.f[placeholder].ty;
                let used_at = self.body.f[placeholder].at;
                let value = value.unwrap_or_else(|| self.cx.constants.intern(wanted, Constant::Undef));
                match self.check_use(text, value, wanted) {
                    Ok(_) => self.body.f.replace(placeholder, value),
                    Err(fault) => self.report(fault.at(used_at)),
                }
            }
            _ => {
                self.body.damaged = true;
                self.report(fault!("`%{text}` is defined twice").help("each value needs a name of its own").at(at));
            }
        }
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        if value.is_constant() { self.cx.constants.ty(value) } else { self.body.f[value].ty }
    }

    fn check_use(&self, name: &str, value: Value, wanted: Type) -> Fallible<Value> {
        match self.type_of(value) {
            ty if ty == wanted => Ok(value),
            ty => Err(fault!("`%{name}` has the type `{}`, but is used as `{}`", self.show(ty), self.show(wanted))),
        }
    }

    /// A local name or a constant.
    pub(super) fn value(&mut self, ty: Type) -> Fallible<Value> {
        if self.token.class != Class::Local {
            return self.constant(ty);
        }
        let at = self.here();
        let name = self.advance();
        match *self.body.slot(name) {
            Slot::Value(value) | Slot::Promised(value) => {
                self.check_use(name.text, value, ty).map_err(|fault| fault.at(at))
            }
            Slot::Unknown => Ok(self.cx.constants.intern(ty, Constant::Undef)),
            Slot::Block { .. } => Err(fault!("`%{}` is a label, not a value", name.text).at(at)),
            Slot::Unused => {
                let placeholder = self.body.f.create(Op::Parameter, ty, &[], at);
                *self.body.slot(name) = Slot::Promised(placeholder);
                self.body.forward.push(name);
                Ok(placeholder)
            }
        }
    }

    pub(super) fn typed_value(&mut self) -> Fallible<Value> {
        let ty = self.value_type()?;
        self.value(ty)
    }

    /// `%name`, as a block.
    pub(super) fn block_name(&mut self) -> Fallible<BlockId> {
        let at = self.here();
        let name = self.take(Class::Local, "a label such as `%entry`")?;
        match *self.body.slot(name) {
            Slot::Block { id, .. } => Ok(id),
            Slot::Unused => {
                let id = self.body.f.add_block();
                *self.body.slot(name) = Slot::Block { id, defined: false };
                self.body.forward.push(name);
                Ok(id)
            }
            _ => Err(fault!("`%{}` is a value, not a label", name.text).at(at)),
        }
    }

    pub(super) fn phi(&mut self) -> Fallible<Value> {
        let block = self.body.block;
        let ty = self.value_type()?;
        let mut incoming = Vec::new();
        while self.eat(b'[') {
            let value = self.value(ty)?;
            self.expect(b',')?;
            incoming.push((value, self.block_name()?));
            self.expect(b']')?;
            if self.sees(b',') && self.lexer.peek() == b'[' {
                self.skip();
            }
        }
        if !self.body.f[block].insts.is_empty() || block == BlockId::ENTRY {
            return Err(fault!("a phi must come first in its block, which cannot be the entry block"));
        }
        let parameter = self.body.f.add_parameter(block, ty, self.body.at);
        self.body.phis.push(Phi { block, parameter, incoming });
        Ok(parameter)
    }

    /// Returns whether every name that is used is defined.
    fn check_names(&mut self) -> bool {
        let before = self.faults.len();
        for name in std::mem::take(&mut self.body.forward) {
            if self.faults.len() < MAX_ERRORS
                && matches!(self.body.slot(name), Slot::Promised(_) | Slot::Block { defined: false, .. })
            {
                let defined = self
                    .body
                    .named
                    .iter()
                    .filter(|(_, slot)| matches!(slot, Slot::Value(_) | Slot::Block { defined: true, .. }));
                let help = closest(name.text, defined.map(|(name, _)| name))
                    .map(|similar| format!("did you mean `%{similar}`?"));
                let fault = fault!("`%{}` is not defined in this function", name.text).at(self.position_of(name));
                self.report(if let Some(help) = help { fault.help(help) } else { fault });
            }
        }
        self.faults.len() == before
    }

    fn phis_to_arguments(&mut self) {
        let f = &mut self.body.f;
        let mut edges = Vec::new();
        for (source, block) in f.blocks.iter().enumerate() {
            for (index, edge) in block.exit.edges.iter().enumerate() {
                edges.push((edge.target.index(), (BlockId(source as u32), index)));
            }
        }
        let edges_into = Lists::grouped(f.blocks.len(), &edges);
        for Phi { block, parameter, mut incoming } in std::mem::take(&mut self.body.phis) {
            let edges = &edges_into[block.index()];
            incoming.sort_by_key(|&(_, source)| source);
            incoming.dedup_by_key(|&mut (value, source)| (f.resolve(value), source));
            let sources = edges.chunk_by(|a, b| a.0 == b.0);
            if !sources.clone().map(|same| same[0].0).eq(incoming.iter().map(|&(_, source)| source)) {
                let fault = fault!("this phi does not match the predecessors of its block");
                self.faults
                    .push(*fault.help("give it one value for each block that branches here").at(f[parameter].at));
                continue;
            }
            for (same, (value, source)) in sources.zip(incoming) {
                same.iter().for_each(|&(_, index)| f[source].exit.edges[index].arguments.push(value));
            }
        }
    }
}
