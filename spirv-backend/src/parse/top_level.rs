//! The entities of a file: targets, globals and the headers of functions.

use super::attributes::Qualifiers;
use super::keywords;
use super::lexer::{Class, Token};
use super::{Parser, Scope};
use crate::diagnostic::{Fallible, Position, closest, fault};
use crate::ir::{Attributes, Definition, Global, Metadata, Parameter, Procedure, Type};
use crate::limits::MAX_ERRORS;

impl<'a> Parser<'a, '_> {
    pub(super) fn file(&mut self) {
        let mut recovered = false;
        while self.token.class != Class::End && self.faults.len() < MAX_ERRORS {
            let start = self.token.start;
            self.scope.starts.push(start);
            if let Err(fault) = self.entity() {
                self.report(fault);
                self.skip_to_entity(start);
                recovered = true;
            }
        }
        // After a skip, a name that seems undefined may only have been missed.
        if !recovered && self.token.class == Class::End {
            self.report_undefined();
        }
        for symbol in self.scope.symbols.values() {
            if let Definition::Procedure(procedure) = &mut self.module.symbols[symbol.id.index()].definition {
                self.scope.apply_groups(&mut procedure.attributes);
            }
        }
    }

    fn skip_to_entity(&mut self, failed_at: usize) {
        let starts_entity = |token: Token| match token.class {
            Class::Word => keywords::starts_top_level(token.text),
            class => matches!(class, Class::Global | Class::Metadata),
        };
        while self.token.class != Class::End
            && !(self.token.start > failed_at && self.token.starts_line && starts_entity(self.token))
        {
            self.skip();
        }
    }

    fn report_undefined(&mut self) {
        // LLVM declares intrinsics by itself.
        let symbols = self.scope.symbols.iter().filter(|(name, entry)| !entry.defined && !name.starts_with("llvm."));
        let types = self.scope.named_types.iter().filter(|(_, entry)| !entry.defined);
        let nodes = self.scope.nodes.iter().filter(|(_, entry)| !entry.defined);
        let mut undefined: Vec<_> = (symbols.map(|(name, entry)| (entry.first_use, '@', name.to_string())))
            .chain(types.map(|(name, entry)| (entry.first_use, '%', name.to_string())))
            .chain(nodes.map(|(number, entry)| (entry.first_use, '!', number.to_string())))
            .collect();
        undefined.sort_unstable();
        for (at, sigil, name) in undefined.into_iter().take(MAX_ERRORS) {
            let defined = self.scope.symbols.iter().filter(|(_, entry)| entry.defined).map(|(name, _)| &**name);
            let help = match closest(&name, defined) {
                Some(similar) if sigil == '@' => format!("did you mean `@{similar}`?"),
                _ => "define it, or declare it if it is a function of a linked file".into(),
            };
            self.report(fault!("`{sigil}{name}` is not defined").help(help).at(at));
        }
    }

    pub(super) fn entity(&mut self) -> Fallible {
        match self.token.class {
            Class::Local => return self.type_definition(),
            Class::Global => return self.global(),
            Class::Metadata => return self.metadata_definition(),
            _ if keywords::starts_top_level(self.word()) || self.sees(b'^') => {}
            _ => return Err(self.expected("a definition or a declaration")),
        }
        match self.advance().text {
            "define" => self.function(true),
            "declare" => self.function(false),
            "attributes" => self.attribute_group(),
            "target" => self.target(),
            // File names, comdats, summaries, use-list orders and module-level assembly.
            _ => {
                while !self.token.starts_line && self.token.class != Class::End {
                    self.skip_tree()?;
                }
                Ok(())
            }
        }
    }

    fn target(&mut self) -> Fallible {
        let triple = self.eat_word("triple");
        if !triple {
            self.expect_word("datalayout")?;
        }
        self.expect(b'=')?;
        let at = self.here();
        let text = self.string()?;
        *(if triple { &mut self.module.triple } else { &mut self.module.data_layout }) = Some((text, at));
        Ok(())
    }

    fn define(
        &mut self,
        name: Token<'a>,
        qualifiers: &Qualifiers,
        attachments: Vec<(String, Metadata)>,
        definition: Definition,
    ) {
        let at = self.position_of(name);
        let entry = self.symbol(name);
        let id = entry.id;
        if std::mem::replace(&mut entry.defined, true) {
            return self.report(fault!("`@{}` is defined twice", name.text).at(at));
        }
        let symbol = &mut self.module.symbols[id.index()];
        symbol.at = at;
        symbol.attachments = attachments;
        symbol.definition = definition;
        symbol.external = !qualifiers.internal;
        symbol.hidden = qualifiers.hidden;
        symbol.weak = qualifiers.weak;
    }

    fn attachments(&mut self, owner: Position, into: &mut Vec<(String, Metadata)>) -> Fallible {
        while self.token.class == Class::Metadata && self.lexer.peek() != b'=' {
            let (name, node) = self.attachment(owner)?;
            into.push((name.into(), node));
        }
        Ok(())
    }

    fn global(&mut self) -> Fallible {
        let name = self.advance();
        let mut qualifiers = Qualifiers::default();
        self.expect(b'=')?;
        self.qualifiers(&mut qualifiers, |word| {
            matches!(word, "global" | "constant" | "alias" | "ifunc") || keywords::starts_type(word)
        })?;
        let kind = self.word();
        if kind.is_empty() || keywords::starts_type(kind) {
            return Err(self.expected("`global` or `constant`"));
        }
        self.skip();
        let mut definition = if matches!(kind, "alias" | "ifunc") {
            self.ty()?;
            self.expect(b',')?;
            Definition::Alias(self.typed_constant()?)
        } else {
            let ty = self.value_type()?;
            let initializer = if qualifiers.declared_only { None } else { Some(self.constant(ty)?) };
            let space = qualifiers.address_space;
            Definition::Global(Global { ty, space, align: None, constant: kind == "constant", initializer })
        };
        let mut attachments = Vec::new();
        loop {
            self.qualifiers(&mut qualifiers, keywords::starts_top_level)?;
            if !self.eat(b',') {
                break;
            }
            self.attachments(self.position_of(name), &mut attachments)?;
        }
        if let Definition::Global(global) = &mut definition {
            global.align = qualifiers.attributes.align;
        }
        self.define(name, &qualifiers, attachments, definition);
        Ok(())
    }

    fn function(&mut self, has_body: bool) -> Fallible {
        let mut qualifiers = Qualifiers::default();
        let mut attachments = Vec::new();
        self.attachments(self.here(), &mut attachments)?;
        self.qualifiers(&mut qualifiers, keywords::starts_type)?;
        let result = if self.word() == "void" { self.ty()? } else { self.value_type()? };
        let name = self.take(Class::Global, "the function's name")?;
        self.expect(b'(')?;
        let listed = self.list(b')', Self::parameter)?;
        let variadic = listed.iter().any(Option::is_none);
        let (parameters, names): (Vec<_>, Vec<_>) = listed.into_iter().flatten().unzip();
        self.qualifiers(&mut qualifiers, keywords::starts_top_level)?;
        self.attachments(self.position_of(name), &mut attachments)?;
        let mut attributes = std::mem::take(&mut qualifiers.attributes);
        if self.scope.index.is_some() {
            self.scope.apply_groups(&mut attributes);
        }
        let has_body = has_body && !(self.scope.skips_panics && attributes.noreturn);
        let signature: Vec<(Type, _)> = parameters.iter().map(|parameter| parameter.ty).zip(names).collect();
        let body = if has_body { Some(self.function_body(result, &signature)?) } else { None };
        let procedure = Procedure { result, parameters, variadic, attributes, body };
        self.define(name, &qualifiers, attachments, Definition::Procedure(Box::new(procedure)));
        Ok(())
    }

    /// A parameter and its name, or `None` for `...`.
    fn parameter(&mut self) -> Fallible<Option<(Parameter, Option<Token<'a>>)>> {
        if self.eat_word("...") {
            return Ok(None);
        }
        let ty = self.value_type()?;
        let mut qualifiers = Qualifiers::default();
        self.qualifiers(&mut qualifiers, |_| false)?;
        let token = (self.token.class == Class::Local).then(|| self.advance());
        let name = token.filter(|token| token.index().is_none()).map(|token| token.name().into_owned());
        Ok(Some((Parameter { name, ty, attributes: qualifiers.attributes }, token)))
    }
}

impl Scope<'_> {
    fn apply_groups(&self, attributes: &mut Attributes) {
        attributes.groups.sort_unstable();
        attributes.groups.dedup();
        for group in attributes.groups.iter().filter_map(|group| self.attribute_groups.get(group)) {
            attributes.strings.extend(group.strings.iter().cloned());
            attributes.noreturn |= group.noreturn;
        }
    }
}
