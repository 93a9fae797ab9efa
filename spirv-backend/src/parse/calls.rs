//! Calls. The last operand of each is its convergence token, which is undefined if it has none.

use super::Parser;
use super::attributes::Qualifiers;
use super::keywords;
use super::lexer::Class;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Compound, Constant, FloatFlags, Kind, Metadata, Op, Type, Value};
use crate::well_formed;

impl Parser<'_, '_> {
    pub(super) fn call(&mut self, fast_math: FloatFlags) -> Fallible<Value> {
        let mut qualifiers = Qualifiers::default();
        self.qualifiers(&mut qualifiers, keywords::starts_type)?;
        let written = self.ty()?;
        let result = match self.cx.types.get(written) {
            Some(Compound::Function { result, .. }) => *result,
            _ => written,
        };
        let callee_name = self.token.text;
        let assembly = self.eat_word("asm");
        let mut is_blank = false;
        let callee = if assembly {
            self.qualifiers(&mut qualifiers, |_| false)?;
            is_blank = qualifiers.attributes.strings.last().is_some_and(|template| template[0].is_empty());
            self.expect(b',').and_then(|()| self.string())?;
            self.cx.constants.intern(Type::PTR, Constant::Undef)
        } else {
            self.value(Type::pointer(qualifiers.address_space))?
        };
        self.expect(b'(')?;
        let mut operands = vec![callee];
        let mut least_align = u64::MAX;
        operands.extend(self.list(b')', |parser| {
            qualifiers.attributes.align = None;
            let argument = parser.argument(&mut qualifiers)?;
            if parser.type_of(argument).is_pointer() {
                least_align = least_align.min(qualifiers.attributes.align.unwrap_or(1));
            }
            Ok(argument)
        })?);
        self.qualifiers(&mut qualifiers, |word| word == "to" || keywords::instruction(word).is_some())?;
        let token = self.bundles()?;
        if assembly {
            // An empty template, as Rust's `black_box` has, only keeps an optimiser from looking.
            if !(is_blank && result.is_void()) {
                self.defer(fault!("SPIR-V has no inline assembly").help("use an `llvm.spv.*` intrinsic"));
            }
            return Ok(self.cx.constants.intern(result, Constant::Undef));
        } else if let Some(element) = qualifiers.element_type.filter(|_| callee_name.starts_with("llvm.structured.")) {
            return self.structured(element, result, &operands[1..]);
        }
        operands.push(token);
        let call = self.emit(Op::Call, result, &operands);
        self.body.f[call].fast_math = fast_math.into();
        self.body.f[call].align_log2 = least_align.trailing_zeros() as u8;
        Ok(call)
    }

    fn argument(&mut self, qualifiers: &mut Qualifiers) -> Fallible<Value> {
        let ty = self.value_type()?;
        if ty.kind == Kind::Metadata {
            let node = match self.metadata()? {
                Metadata::Node(node) => Constant::Metadata(node),
                Metadata::Text(text) => Constant::Bytes(text.into_bytes()),
                _ => Constant::Undef,
            };
            return Ok(self.cx.constants.intern(ty, node));
        }
        self.qualifiers(qualifiers, keywords::starts_value)?;
        self.value(ty)
    }

    /// Returns the token of the `convergencectrl` bundle.
    fn bundles(&mut self) -> Fallible<Value> {
        let mut token = self.cx.constants.intern(Type::TOKEN, Constant::Undef);
        if self.eat(b'[') {
            self.list(b']', |parser| {
                if parser.take(Class::String, "the name of an operand bundle")?.text != "convergencectrl" {
                    return parser.skip_tree();
                }
                parser.expect(b'(').and_then(|()| parser.expect_word("token"))?;
                token = parser.value(Type::TOKEN)?;
                parser.expect(b')')
            })?;
        }
        Ok(token)
    }

    /// `llvm.structured.alloca` and `llvm.structured.gep` are the plain instructions under other names.
    fn structured(&mut self, element: Type, result: Type, arguments: &[Value]) -> Fallible<Value> {
        let Some((&base, indices)) = arguments.split_first() else {
            well_formed::same_type(self.cx, Type::pointer(result.address_space()), result)?;
            let one = self.cx.constants.bits(Type::I32, 1);
            return Ok(self.emit(Op::Alloca { ty: element, align_log2: 0 }, result, &[one]));
        };
        let mut operands = vec![base, self.cx.constants.bits(Type::I32, 0)];
        // A vector among the indices holds their flags.
        operands.extend(indices.iter().filter(|&&index| !self.type_of(index).is_vector()));
        let pointer = well_formed::result_type(self.cx, Op::Gep(element), &operands, &|value| self.type_of(value))?;
        well_formed::same_type(self.cx, pointer, result)?;
        Ok(self.emit(Op::Gep(element), result, &operands))
    }
}
