//! Places and values. Each expression can stand before a method call.

use super::types::{Type, WORD};
use super::{Generator, Place};

/// In a template, `$0` and `$1` are values of the result's type, `$w` is a word, and `$t` is that type.
const INTEGER_OPERATIONS: &[&str] = &[
    "($0 ^ $1)",
    "($0 & $1)",
    "($0 | $1)",
    "(!$0)",
    "$0.wrapping_add($1)",
    "$0.wrapping_sub($1)",
    "$0.wrapping_mul($1)",
    "$0.wrapping_neg()",
    "$0.saturating_add($1)",
    "$0.saturating_sub($1)",
    "$0.saturating_mul($1)",
    "$0.checked_add($1).unwrap_or(7)",
    "$0.checked_mul($1).unwrap_or(5)",
    "$0.checked_div($1).unwrap_or(3)",
    "$0.wrapping_rem_euclid($1 | 1)",
    "$0.wrapping_shl($w)",
    "$0.wrapping_shr($w)",
    "$0.rotate_left($w)",
    "$0.wrapping_pow($w % 5)",
    "$0.swap_bytes()",
    "$0.reverse_bits()",
    "$0.min($1)",
    "$0.max($1)",
    "$0.midpoint($1)",
    "($0.abs_diff($1) as $t)",
    "($0.count_ones() as $t)",
    "($0.leading_zeros() as $t)",
    "($0.trailing_zeros() as $t)",
    "<$t>::from_be_bytes($0.to_le_bytes())",
    "<$t>::try_from($w).unwrap_or($0)",
    "(($w as i16 as f32 * 0.75) as $t)",
];

const BOOLEAN_OPERATIONS: &[&str] = &["($0 && $1)", "($0 || $1)", "($0 ^ $1)", "(!$0)", "($w % 3 == 0)"];

/// Ways to choose a value of any type.
const CHOICES: &[&str] = &[
    "(if $w % 2 == 0 { $0 } else { $1 })",
    "(*[&$0, &$1][$w as usize % 2])",
    "($w % 3 == 0).then(|| $0).unwrap_or_else(|| $1)",
    "(if $w % 2 == 0 { Ok($0) } else { Err($w) }).unwrap_or($1)",
    "([|a, _| a, |_, b| b] as [fn($t, $t) -> $t; 2])[$w as usize % 2]($0, $1)",
    "[&(|| $0) as &dyn Fn() -> $t, &|| $1][$w as usize % 2]()",
];

/// What follows the iterator of a slice.
const ADAPTORS: &[&str] = &[
    "",
    ".rev()",
    ".skip($w as usize % 3)",
    ".take($w as usize % 4)",
    ".step_by($w as usize % 3 + 1)",
    ".filter(|element| element.digest() % 3 != 0)",
    ".skip_while(|element| element.digest() % 2 == 0)",
];

impl Generator {
    pub(super) fn expression(&mut self, ty: &Type, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        match (self.random.u32(..12), ty) {
            (0 | 1, _) => self.leaf(ty),
            (2, _) => self.fill(CHOICES, ty, depth),
            (3, _) => self.fold(ty, depth),
            (4, Type::Integer(_)) => {
                let other = Type::integer(&mut self.random);
                format!("({} as {ty})", self.expression(&other, depth))
            }
            (5, Type::Integer(_)) => format!("({}.digest() as {ty})", self.trait_object(depth)),
            (_, Type::Integer(_)) => self.fill(INTEGER_OPERATIONS, ty, depth),
            (4..8, Type::Bool) => self.fill(BOOLEAN_OPERATIONS, ty, depth),
            (_, Type::Bool) => {
                let compared = self.some_type();
                self.fill(&["($0 == $1)", "($0 != $1)", "($0 < $1)", "($0 >= $1)"], &compared, depth)
            }
            _ => ty.construct(self.random.usize(..), |part| self.expression(part, depth)),
        }
    }

    /// One of the templates, with its holes filled.
    pub(super) fn fill(&mut self, templates: &[&str], ty: &Type, depth: u32) -> String {
        let mut pieces = self.pick(templates).split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for (hole, rest) in pieces.map(|piece| piece.split_at(1)) {
            text += &match hole {
                "t" => ty.to_string(),
                "w" => self.expression(&WORD, depth.min(1)),
                _ => self.expression(ty, depth),
            };
            text += rest;
        }
        text
    }

    fn leaf(&mut self, ty: &Type) -> String {
        if !self.one_in(4)
            && let Some(place) = self.place(|place| place.ty == *ty)
        {
            return place.text;
        }
        let word = format!("input[{}]", self.random.usize(..8));
        match ty {
            _ if self.one_in(4) => ty.literal(&mut self.random),
            Type::Bool => format!("({word} % 2 == 0)"),
            Type::Integer(integer) if integer.bits > 32 => {
                format!("({word} as {ty}).wrapping_mul({})", ty.literal(&mut self.random))
            }
            Type::Integer(_) => format!("({word} as {ty})"),
            _ => ty.construct(self.random.usize(..), |part| self.leaf(part)),
        }
    }

    /// One of two values of different types, as a `&dyn Digest`.
    fn trait_object(&mut self, depth: u32) -> String {
        let [first, second] = [(); 2].map(|()| {
            let ty = self.some_type();
            self.expression(&ty, depth)
        });
        format!("[&{first} as &dyn Digest, &{second}][{}]", self.index(2))
    }

    fn fold(&mut self, ty: &Type, depth: u32) -> String {
        let Some((array, element, _)) = self.array(false) else { return self.leaf(ty) };
        let adaptor = self.adaptor();
        let start = self.leaf(ty);
        let step = self.scoped(|this| {
            let parameters = format!("{}, &{}", this.declare(ty, false), this.declare(&element, false));
            format!("|{parameters}| {}", this.expression(ty, depth))
        });
        format!("{}.iter(){adaptor}.fold({start}, {step})", array.text)
    }

    pub(super) fn adaptor(&mut self) -> String {
        self.fill(ADAPTORS, &WORD, 0)
    }

    /// An index that depends on the input alone, so that it borrows nothing. Once in a while it can be too large.
    pub(super) fn index(&mut self, length: usize) -> String {
        let word = format!("input[{}] as usize", self.random.usize(..8));
        match self.random.u32(..60) {
            0 => format!("{word} % {}", length + 1),
            1..20 => self.random.usize(..length).to_string(),
            _ => format!("{word} % {length}"),
        }
    }

    pub(super) fn place(&mut self, suits: impl Fn(&Place) -> bool) -> Option<Place> {
        let mut pending = self.scope.clone();
        let mut suitable = Vec::new();
        while let Some(place) = pending.pop() {
            let part = |path: String, ty: &Type| Place { text: place.text.clone() + &path, ty: ty.clone(), ..place };
            match &place.ty {
                Type::Pair(parts) => pending.extend([0, 1].map(|field| part(format!(".{field}"), &parts[field]))),
                Type::Array(element, length) => pending.push(part(format!("[{}]", self.index(*length)), element)),
                _ => {}
            }
            if suits(&place) {
                suitable.push(place);
            }
        }
        self.random.choice(suitable)
    }

    /// An array, with its element and its length.
    pub(super) fn array(&mut self, is_written: bool) -> Option<(Place, Type, usize)> {
        let place = self.place(|place| matches!(place.ty, Type::Array(..)) && (place.is_mutable || !is_written))?;
        let Type::Array(element, length) = place.ty.clone() else { return None };
        Some((place, *element, length))
    }
}
