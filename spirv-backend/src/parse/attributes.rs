//! Attributes, linkage and calling conventions: the words that may stand between the parts of a declaration.

use std::rc::Rc;

use super::Parser;
use super::keywords;
use super::lexer::Class;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Attributes, FloatFlags, Type};

/// What the words around a type say.
#[derive(Default)]
pub struct Qualifiers {
    pub attributes: Attributes,
    pub element_type: Option<Type>,
    pub internal: bool,
    pub declared_only: bool,
    pub hidden: bool,
    pub weak: bool,
    pub address_space: u32,
}

impl Parser<'_, '_> {
    /// Reads qualifiers up to the first word that `ends` them. Unknown ones are skipped with their arguments.
    pub(super) fn qualifiers(&mut self, into: &mut Qualifiers, ends: fn(&str) -> bool) -> Fallible {
        loop {
            match self.token.class {
                Class::Word if !ends(self.token.text) => self.qualifier(into)?,
                Class::Hash if self.token.index().is_some() => {
                    into.attributes.groups.extend(self.advance().index().map(u64::from))
                }
                Class::String => {
                    let key = self.string()?;
                    let value = if self.eat(b'=') { self.string()? } else { String::new() };
                    into.attributes.strings.push(Rc::new([key, value]));
                }
                _ => return Ok(()),
            }
        }
    }

    fn qualifier(&mut self, into: &mut Qualifiers) -> Fallible {
        if self.token.text == "addrspace" {
            return self.address_space().map(|space| into.address_space = space);
        }
        match self.advance().text.as_bytes() {
            b"align" => into.attributes.align = Some(self.alignment()?),
            b"byval" => into.attributes.byval = Some(self.type_argument()?),
            b"sret" => into.attributes.sret = Some(self.type_argument()?),
            b"elementtype" => into.element_type = Some(self.type_argument()?),
            b"dereferenceable" => {
                self.expect(b'(')?;
                into.attributes.dereferenceable = self.unsigned()?;
                self.expect(b')')?;
            }
            b"noalias" => into.attributes.noalias = true,
            b"noreturn" => into.attributes.noreturn = true,
            b"spir_kernel" => into.attributes.kernel = true,
            b"cc" => into.attributes.kernel = self.unsigned::<u32>()? == 76,
            b"private" | b"internal" | b"appending" => into.internal = true,
            b"external" | b"extern_weak" => into.declared_only = true,
            b"hidden" => into.hidden = true,
            b"linkonce" | b"linkonce_odr" | b"available_externally" => (into.hidden, into.weak) = (true, true),
            b"weak" | b"weak_odr" | b"common" => into.weak = true,
            b"prefix" | b"prologue" | b"personality" => drop(self.typed_constant()?),
            _ if self.eat(b'=') || self.sees(b'(') => self.skip_tree()?,
            _ => {}
        }
        Ok(())
    }

    /// The number after `align`, which may have brackets or an equals sign.
    pub(super) fn alignment(&mut self) -> Fallible<u64> {
        let bracketed = !self.eat(b'=') && self.eat(b'(');
        let at = self.here();
        let align: u64 = self.unsigned()?;
        if bracketed {
            self.expect(b')')?;
        }
        if !align.is_power_of_two() || align > 1 << 32 {
            return Err(fault!("an alignment is a power of two up to 2^32").at(at));
        }
        Ok(align)
    }

    fn type_argument(&mut self) -> Fallible<Type> {
        self.expect(b'(')?;
        let ty = self.value_type()?;
        self.expect(b')')?;
        Ok(ty)
    }

    /// Reads an instruction's flags, of which only a few bear on the result.
    pub(super) fn flags(&mut self) -> Fallible<FloatFlags> {
        let mut all = FloatFlags::NONE;
        while let Some(flag) = keywords::flag(self.word()) {
            all = all.with(flag);
            if self.advance().text == "inrange" && self.sees(b'(') {
                self.skip_tree()?;
            }
        }
        Ok(all)
    }

    /// `attributes #0 = { ... }`
    pub(super) fn attribute_group(&mut self) -> Fallible {
        let number = self.token.index().filter(|_| self.token.class == Class::Hash);
        let number = number.ok_or_else(|| self.expected("a group such as `#0`"))?;
        self.skip();
        self.expect(b'=')?;
        self.expect(b'{')?;
        let mut qualifiers = Qualifiers::default();
        self.qualifiers(&mut qualifiers, |_| false)?;
        self.scope.attribute_groups.insert(number.into(), qualifiers.attributes);
        self.expect(b'}')
    }
}
