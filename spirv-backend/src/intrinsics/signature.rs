//! Checks a call against a signature such as `F:FFw`: the result, a colon, and a letter for each argument.
//!
//! `F`, `I` and `T` are the overloaded type, which is a float, an integer or either, with any number of lanes.
//! [`LETTERS`] has the rest. A final `*` stands for any further arguments.

use super::Call;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Builder, Type};

/// A letter, its description, and its test of a type against the overloaded one.
type Letter = (u8, &'static str, fn(Type, Type) -> bool);

const LETTERS: [Letter; 17] = [
    (b'F', "the float type that it is overloaded on", |ty, main| ty == main && ty.is_float()),
    (b'I', "the integer type that it is overloaded on", |ty, main| ty == main && ty.is_int()),
    (b'T', "the number type that it is overloaded on", |ty, main| ty == main && ty.is_number()),
    (b'w', "`i32`", |ty, _| ty == Type::I32),
    (b'h', "a handle", |ty, _| !ty.is_vector()),
    (b'p', "a pointer", |ty, _| ty.is_pointer() && !ty.is_vector()),
    (b'v', "`void`", |ty, _| ty.is_void()),
    (b'n', "an integer", |ty, _| ty.is_int() && !ty.is_vector()),
    (b'b', "`i1`", |ty, _| ty == Type::BOOL),
    (b'e', "one element of the vector", |ty, main| ty == main.element()),
    (b'B', "an `i1` for each lane", |ty, main| ty == main.of(Type::BOOL)),
    (b'W', "an `i32` for each lane", |ty, main| ty == main.of(Type::I32)),
    (b'J', "an integer for each lane", |ty, main| ty.is_int() && ty.lanes == main.lanes),
    (b'j', "an integer or a vector of them", |ty, _| ty.is_int()),
    (b'x', "a float or a vector of them", |ty, _| ty.is_float()),
    (b't', "a number or a vector of them", |ty, _| ty.is_number()),
    (b'?', "anything", |_, _| true),
];

pub fn check(b: &Builder, signature: &str, call: &Call) -> Fallible {
    let (result, letters) = (signature.as_bytes()[0], signature[2..].trim_end_matches('*').as_bytes());
    let given = call.arguments.len();
    if given < letters.len() || given > letters.len() && !signature.ends_with('*') {
        return Err(fault!("`{}` takes {} arguments, not {given}", call.name, letters.len()));
    }
    let overloaded = letters.iter().position(|letter| b"FIT".contains(letter));
    let main = overloaded.map_or(call.ty, |index| b.ty(call[index]));
    for index in 0..=letters.len() {
        let (letter, ty) = if index < letters.len() { (letters[index], b.ty(call[index])) } else { (result, call.ty) };
        let fails =
            |row: &&Letter| row.0 == letter && !(row.2(ty, main) && (letter != b'h' || b.cx.types.is_handle(ty)));
        if let Some((_, wanted, _)) = LETTERS.iter().find(fails) {
            let what = if index < letters.len() { format!("argument {}", index + 1) } else { "the result".into() };
            return Err(fault!("{what} of `{}` must be {wanted}, not `{}`", call.name, b.cx.types.show(ty)));
        }
    }
    Ok(())
}
