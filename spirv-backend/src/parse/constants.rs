//! Constants, constant expressions, and references to global names.

use spirv::Op as S;

use super::keywords::{self, Form};
use super::lexer::{Class, Token};
use super::{Forward, Parser};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Compound, Constant, Kind, Op, SymbolId, Type, Value};

impl<'a> Parser<'a, '_> {
    pub(super) fn symbol(&mut self, token: Token<'a>) -> &mut Forward<SymbolId> {
        let at = self.position_of(token);
        self.scope.entry(token.name(), at, self.module)
    }

    pub(super) fn is_exotic(&self, ty: Type) -> bool {
        matches!(self.cx.types.get(ty), Some(Compound::Exotic { .. }))
    }

    pub(super) fn typed_constant(&mut self) -> Fallible<Value> {
        let ty = self.value_type()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Fallible<Value> {
        let scalar_pointer = ty.is_pointer() && !ty.is_vector();
        let constant = match (self.token.class, self.word().as_bytes()) {
            (Class::Number, _) | (_, [b'f' | b'u' | b's', b'0', b'x', ..]) => return self.number(ty),
            (Class::Global, _) if scalar_pointer => Constant::Symbol(self.symbol(self.token).id),
            (_, b"undef" | b"poison") => Constant::Undef,
            (_, b"zeroinitializer") => Constant::Bits(0),
            (_, b"null") if scalar_pointer => Constant::Bits(0),
            (_, b"none") if ty.kind == Kind::Token => Constant::Undef,
            (_, b"true") if ty == Type::BOOL => Constant::Bits(1),
            (_, b"false") if ty == Type::BOOL => Constant::Bits(0),
            _ => return self.nested(|parser| parser.composite_constant(ty)),
        };
        self.skip();
        Ok(self.cx.constants.intern(ty, constant))
    }

    fn composite_constant(&mut self, ty: Type) -> Fallible<Value> {
        let at = self.here();
        let members = match (self.word(), self.token.lead) {
            ("c", _) => return self.string_constant(ty),
            ("dso_local_equivalent" | "no_cfi", _) => {
                self.skip();
                return self.constant(ty);
            }
            // Only a computed jump or an indirect call could use these, and each is refused.
            ("blockaddress" | "ptrauth", _) => {
                self.skip();
                self.skip_tree()?;
                return Ok(self.cx.constants.intern(ty, Constant::Undef));
            }
            ("splat", _) if ty.is_vector() => {
                self.skip();
                self.expect(b'(')?;
                let lane = self.typed_constant()?;
                self.expect(b')')?;
                vec![lane; ty.count() as usize]
            }
            ("", b'<') if self.lexer.peek() == b'{' && !ty.is_vector() => {
                self.skip();
                let members = self.constant_list(b'}')?;
                self.expect(b'>')?;
                members
            }
            ("", b'<') if ty.is_vector() => self.constant_list(b'>')?,
            ("", b'[') if !ty.is_vector() => self.constant_list(b']')?,
            ("", b'{') if !ty.is_vector() => self.constant_list(b'}')?,
            _ => return self.constant_expression(ty),
        };
        let count = if ty.is_vector() { Some(ty.count().into()) } else { self.cx.types.member_count(ty) };
        let fits = |(index, &member): (u64, &Value)| {
            self.cx.types.member(ty, index) == Some(self.cx.constants.ty(member)) || self.is_exotic(ty)
        };
        if count != Some(members.len() as u64) || !(0..).zip(&members).all(fits) {
            return Err(fault!("the members of this constant do not fit the type `{}`", self.show(ty)).at(at));
        }
        Ok(self.cx.constants.aggregate(ty, members))
    }

    fn constant_list(&mut self, closing: u8) -> Fallible<Vec<Value>> {
        self.skip();
        self.list(closing, Self::typed_constant)
    }

    fn string_constant(&mut self, ty: Type) -> Fallible<Value> {
        let at = self.here();
        self.skip();
        let bytes = self.take(Class::String, "a string")?.bytes();
        if self.cx.types.get(ty) != Some(&Compound::Array { element: Type::I8, count: bytes.len() as u64 }) {
            return Err(fault!("this string is `[{} x i8]`, not `{}`", bytes.len(), self.show(ty)).at(at));
        }
        Ok(self.cx.constants.intern(ty, Constant::Bytes(bytes)))
    }

    fn constant_expression(&mut self, ty: Type) -> Fallible<Value> {
        let at = self.here();
        let form = keywords::instruction(self.word());
        let Some(
            form @ (Form::Binary(_)
            | Form::Cast(..)
            | Form::Unary(Op::Spirv(_))
            | Form::IntegerCompare
            | Form::FloatCompare
            | Form::Plain(_)
            | Form::Gep),
        ) = form
        else {
            return Err(self.expected(&format!("a value of type `{}`", self.show(ty))));
        };
        self.skip();
        self.flags()?;
        let (op, result, operands) = self.operation(form, true).map_err(|fault| fault.at(at))?;
        if result != ty {
            return Err(fault!("this expression is `{}`, not `{}`", self.show(result), self.show(ty)).at(at));
        }
        Ok(match op {
            Op::Spirv(S::CopyObject) => operands[0],
            _ => self.cx.constants.intern(ty, Constant::Expression(op, operands)),
        })
    }
}
