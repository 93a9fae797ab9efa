//! Types, and the definitions of named ones.

use super::lexer::{Class, Lexer, Token};
use super::{Forward, Parser};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Compound, Kind, Type};
use crate::limits::{MAX_INTEGER_BITS, MAX_LANES, MAX_NAME_BYTES};

const EXOTIC: [(&str, u64); 6] =
    [("bfloat", 2), ("fp128", 16), ("x86_fp80", 16), ("ppc_fp128", 16), ("x86_mmx", 8), ("x86_amx", 1024)];

impl<'a> Parser<'a, '_> {
    pub(super) fn ty(&mut self) -> Fallible<Type> {
        let at = self.here();
        let mut ty = self.base_type()?;
        self.cx.types.mention(ty, at);
        loop {
            ty = if self.eat(b'*') {
                Type::PTR
            } else if self.sees(b'(') && !self.token.starts_line {
                self.nested(|parser| parser.function_type(ty))?
            } else if self.token.lead == b'a' && self.word() == "addrspace" {
                let space = self.address_space()?;
                self.expect(b'*')?;
                Type::pointer(space)
            } else {
                return Ok(ty);
            };
        }
    }

    /// A type that values can have.
    pub(super) fn value_type(&mut self) -> Fallible<Type> {
        let at = self.here();
        let ty = self.ty()?;
        if ty.is_void() || ty.kind == Kind::Label || matches!(self.cx.types.get(ty), Some(Compound::Function { .. })) {
            return Err(fault!("no value can have the type `{}`", self.show(ty)).at(at));
        }
        Ok(ty)
    }

    /// An optional `addrspace(N)`.
    pub(super) fn address_space(&mut self) -> Fallible<u32> {
        if !self.eat_word("addrspace") {
            return Ok(0);
        }
        self.expect(b'(')?;
        let space = if self.token.class == Class::String { self.string().map(|_| 0)? } else { self.unsigned()? };
        self.expect(b')')?;
        Ok(space)
    }

    fn base_type(&mut self) -> Fallible<Type> {
        let ty = match self.word().as_bytes() {
            b"i32" => Type::I32,
            b"float" => Type::F32,
            b"half" => Type::F16,
            b"double" => Type::F64,
            b"void" => Type::VOID,
            b"token" => Type::TOKEN,
            b"label" => Type::plain(Kind::Label),
            b"metadata" => Type::plain(Kind::Metadata),
            b"ptr" => {
                self.skip();
                return self.address_space().map(Type::pointer);
            }
            // A byte type holds what an integer of its width holds.
            [b'i' | b'b', b'0'..=b'9', ..] => match self.token.text[1..].parse() {
                Ok(bits @ 1..=MAX_INTEGER_BITS) => Type::int(bits),
                _ => return Err(self.expected(&format!("an integer of 1 to {MAX_INTEGER_BITS} bits"))),
            },
            _ if self.token.class == Class::Local => {
                self.read_type_definition()?;
                self.named_type(self.token).id
            }
            _ => match EXOTIC.iter().find(|row| row.0 == self.word()) {
                Some(&(name, bytes)) => self.cx.types.intern(Compound::Exotic { name, bytes }),
                None => return self.nested(Self::bracketed_type),
            },
        };
        self.skip();
        Ok(ty)
    }

    fn bracketed_type(&mut self) -> Fallible<Type> {
        let compound = if self.eat_word("target") {
            self.target_type()?
        } else if self.eat(b'[') {
            let (count, element) = self.repetition(b']')?;
            Compound::Array { element, count }
        } else if let Some(structure) = self.struct_body(None)? {
            structure
        } else if self.sees(b'<') {
            return self.vector_type();
        } else {
            return Err(self.expected("a type"));
        };
        Ok(self.cx.types.intern(compound))
    }

    /// `N x T` and the closing bracket.
    fn repetition(&mut self, closing: u8) -> Fallible<(u64, Type)> {
        let count = self.unsigned()?;
        self.expect_word("x")?;
        let element = self.value_type()?;
        self.expect(closing)?;
        Ok((count, element))
    }

    fn vector_type(&mut self) -> Fallible<Type> {
        let at = self.here();
        self.skip();
        let scalable = self.eat_word("vscale") && self.eat_word("x");
        let (lanes, element) = self.repetition(b'>')?;
        let exotic = matches!(self.cx.types.get(element), Some(Compound::Exotic { .. }));
        if !(1..=MAX_LANES).contains(&lanes) {
            return Err(fault!("a vector has 1 to {MAX_LANES} lanes").at(at));
        } else if element.is_vector() || !(element.is_number() || element.is_pointer() || exotic) {
            return Err(fault!("a vector cannot hold `{}`", self.show(element)).at(at));
        }
        let element =
            if scalable { self.cx.types.intern(Compound::Exotic { name: "vscale", bytes: 1 }) } else { element };
        Ok(element.with_lanes(lanes as u32))
    }

    fn struct_body(&mut self, name: Option<String>) -> Fallible<Option<Compound>> {
        let packed = self.sees(b'<') && self.lexer.peek() == b'{' && self.eat(b'<');
        if !self.eat(b'{') {
            return Ok(None);
        }
        let fields = self.list(b'}', Self::value_type)?;
        if packed {
            self.expect(b'>')?;
        }
        Ok(Some(Compound::Struct { name, fields, packed }))
    }

    fn target_type(&mut self) -> Fallible<Compound> {
        self.expect(b'(')?;
        let name = self.string()?;
        let mut types = Vec::new();
        let mut numbers = Vec::new();
        while self.eat(b',') {
            if self.token.class == Class::Number { numbers.push(self.unsigned()?) } else { types.push(self.ty()?) }
        }
        self.expect(b')')?;
        Ok(Compound::Target { name, types, numbers })
    }

    fn function_type(&mut self, result: Type) -> Fallible<Type> {
        if let Some(Compound::Function { .. }) = self.cx.types.get(result) {
            return Err(fault!("a function cannot return a function").at(self.here()));
        }
        self.skip();
        let listed = self.list(b')', |parser| if parser.eat_word("...") { Ok(None) } else { parser.ty().map(Some) })?;
        let variadic = listed.contains(&None);
        let parameters = listed.into_iter().flatten().collect();
        Ok(self.cx.types.intern(Compound::Function { result, parameters, variadic }))
    }

    /// Parses the definition of the type at hand, if the file is read on demand and that has not been done.
    fn read_type_definition(&mut self) -> Fallible {
        let Some(index) = self.scope.index else { return Ok(()) };
        let name = self.token.name();
        if self.scope.named_types.contains_key(&name) {
            return Ok(());
        }
        let undefined = || fault!("`%{name}` is not defined").at(self.here());
        let offset = index.type_definition(&name).ok_or_else(undefined)?;
        let token = self.token;
        let lexer = std::mem::replace(&mut self.lexer, Lexer::at(self.scope.text, offset));
        self.skip();
        let outcome = self.nested(Self::type_definition);
        self.lexer = lexer;
        self.token = token;
        outcome
    }

    fn named_type(&mut self, token: Token<'a>) -> &mut Forward<Type> {
        let first_use = self.position_of(token);
        self.scope.named_types.entry(token.name()).or_insert_with_key(|name| Forward {
            id: self.cx.types.declare(Compound::Opaque(name.to_string())),
            first_use,
            defined: false,
        })
    }

    /// `%name = type ...`
    pub(super) fn type_definition(&mut self) -> Fallible {
        let at = self.here();
        let name = self.advance();
        self.expect(b'=')?;
        self.expect_word("type")?;
        let entry = self.named_type(name);
        let Forward { id: declared, first_use, defined } = *entry;
        entry.defined = true;
        if defined {
            return Err(fault!("the type `%{}` is defined twice", name.text).at(at));
        } else if let Some(body) = self.struct_body(Some(name.name().into_owned()))? {
            self.cx.types.define(declared, body, at);
        } else if !self.eat_word("opaque") {
            // Any other definition is a mere alias. Spelling it out bounds how far aliases can nest.
            let aliased = self.ty()?;
            if first_use != at || self.show(aliased).len() > MAX_NAME_BYTES {
                return Err(
                    fault!("a type that is not a struct must be short, and be defined before it is used").at(at)
                );
            }
            self.named_type(name).id = aliased;
        }
        Ok(())
    }
}
