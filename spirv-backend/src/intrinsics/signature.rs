//! Checks a call against the types that its intrinsic takes and yields.

use super::Call;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Type};
use Pattern::*;

#[derive(Clone, Copy)]
pub struct Signature {
    parameters: &'static [Pattern],
    result: Pattern,
}

pub const fn signature(parameters: &'static [Pattern], result: Pattern) -> Signature {
    Signature { parameters, result }
}

/// The first `Float`, `Int` or `Number` of a signature settles the type that the call is overloaded on, with any number
/// of lanes. The others of these repeat it, and `Element` and the `…Lanes` are derived from it.
#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Float,
    Int,
    Number,
    Element,
    BoolLanes,
    WordLanes,
    IntLanes,
    Void,
    Bool,
    Word,
    ScalarInt,
    Pointer,
    Handle,
    AnyInt,
    AnyFloat,
    AnyNumber,
    Anything,
    /// Any further arguments.
    More,
}

impl Pattern {
    /// What it asks for, if `ty` is not that.
    fn mismatch(self, b: &Builder, ty: Type, overloaded: Type) -> Option<&'static str> {
        let (fits, wanted) = match self {
            Float => (ty == overloaded && ty.is_float(), "the float type that it is overloaded on"),
            Int => (ty == overloaded && ty.is_int(), "the integer type that it is overloaded on"),
            Number => (ty == overloaded && ty.is_number(), "the number type that it is overloaded on"),
            Element => (ty == overloaded.element(), "one element of the vector"),
            BoolLanes => (ty == overloaded.of(Type::BOOL), "an `i1` for each lane"),
            WordLanes => (ty == overloaded.of(Type::I32), "an `i32` for each lane"),
            IntLanes => (ty.is_int() && ty.lanes == overloaded.lanes, "an integer for each lane"),
            Void => (ty.is_void(), "`void`"),
            Bool => (ty == Type::BOOL, "`i1`"),
            Word => (ty == Type::I32, "`i32`"),
            ScalarInt => (ty.is_int() && !ty.is_vector(), "an integer"),
            Pointer => (ty.is_pointer() && !ty.is_vector(), "a pointer"),
            Handle => (b.cx.types.is_handle(ty) && !ty.is_vector(), "a handle"),
            AnyInt => (ty.is_int(), "an integer or a vector of them"),
            AnyFloat => (ty.is_float(), "a float or a vector of them"),
            AnyNumber => (ty.is_number(), "a number or a vector of them"),
            Anything | More => return None,
        };
        (!fits).then_some(wanted)
    }
}

impl Signature {
    pub fn check(self, b: &Builder, call: &Call) -> Fallible {
        let fixed = self.parameters.strip_suffix(&[More]);
        let parameters = fixed.unwrap_or(self.parameters);
        let given = call.arguments.len();
        if given < parameters.len() || given > parameters.len() && fixed.is_none() {
            return Err(fault!("`{}` takes {} arguments, not {given}", call.name, parameters.len()));
        }
        let settling = parameters.iter().position(|pattern| matches!(pattern, Float | Int | Number));
        let overloaded = settling.map_or(call.ty, |index| b.ty(call[index]));
        let misfit = |what: &str, wanted, ty| {
            Err(fault!("{what} of `{}` must be {wanted}, not `{}`", call.name, b.cx.types.show(ty)))
        };
        for (index, pattern) in parameters.iter().enumerate() {
            let ty = b.ty(call[index]);
            if let Some(wanted) = pattern.mismatch(b, ty, overloaded) {
                return misfit(&format!("argument {}", index + 1), wanted, ty);
            }
        }
        self.result.mismatch(b, call.ty, overloaded).map_or(Ok(()), |wanted| misfit("the result", wanted, call.ty))
    }
}
