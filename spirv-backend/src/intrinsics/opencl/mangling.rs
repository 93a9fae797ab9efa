//! As much of Itanium's name mangling as built-ins need: the name, signs and pointees.

use crate::ir::Type;

/// What a mangled name says of the parameters that their IR types do not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mangled {
    /// Whether the first parameter is, or points to, an unsigned integer.
    pub unsigned: bool,
    /// The same of a second number or vector.
    pub second_unsigned: bool,
    /// What the first pointer points to.
    pub pointee: Option<Type>,
}

struct Number {
    code: &'static str,
    element: Type,
    unsigned: bool,
}

const NUMBERS: [Number; 14] = [
    Number { code: "c", element: Type::I8, unsigned: false },
    Number { code: "a", element: Type::I8, unsigned: false },
    Number { code: "h", element: Type::I8, unsigned: true },
    Number { code: "s", element: Type::int(16), unsigned: false },
    Number { code: "t", element: Type::int(16), unsigned: true },
    Number { code: "i", element: Type::I32, unsigned: false },
    Number { code: "j", element: Type::I32, unsigned: true },
    Number { code: "l", element: Type::I64, unsigned: false },
    Number { code: "m", element: Type::I64, unsigned: true },
    Number { code: "x", element: Type::I64, unsigned: false },
    Number { code: "y", element: Type::I64, unsigned: true },
    Number { code: "Dh", element: Type::F16, unsigned: false },
    Number { code: "f", element: Type::F32, unsigned: false },
    Number { code: "d", element: Type::F64, unsigned: false },
];

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    Some((digits.parse().ok()?, rest))
}

/// Splits off a name that its length precedes.
fn counted_name(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = leading_number(text)?;
    rest.split_at_checked(length)
}

/// A name that is not mangled stays as it is.
pub fn demangle(symbol: &str) -> (&str, Mangled) {
    match symbol.strip_prefix("_Z").and_then(counted_name) {
        Some((name, parameters)) => {
            let pointee = parameters.find('P').and_then(|start| number_type(&parameters[start..])).map(|(ty, ..)| ty);
            let (unsigned, rest) = number_type(parameters).map_or((false, ""), |(_, unsigned, rest)| (unsigned, rest));
            // A type that repeats is spelt as a reference to the first.
            let second_unsigned = number_type(rest).map_or(unsigned, |(_, unsigned, _)| unsigned);
            (name, Mangled { unsigned, second_unsigned, pointee })
        }
        None => (symbol, Mangled::default()),
    }
}

/// The number type that `text` starts with, seen through pointers and qualifiers, whether it is unsigned, and the
/// text after it.
fn number_type(mut text: &str) -> Option<(Type, bool, &str)> {
    let mut lanes = 0;
    loop {
        text = text.trim_start_matches(['P', 'K', 'V', 'R', 'r']);
        if let Some(qualified) = text.strip_prefix('U') {
            text = counted_name(qualified)?.1;
        } else if let Some(vector) = text.strip_prefix("Dv") {
            let (count, rest) = leading_number(vector).filter(|(count, _)| [2, 3, 4, 8, 16].contains(count))?;
            lanes = count as u32;
            text = rest.strip_prefix('_')?;
        } else {
            let &Number { code, element, unsigned } = NUMBERS.iter().find(|row| text.starts_with(row.code))?;
            return Some((element.with_lanes(lanes), unsigned, &text[code.len()..]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_are_seen_through_pointers_and_qualifiers() {
        assert_eq!(
            demangle("_Z3maxDv4_jS_"),
            ("max", Mangled { unsigned: true, second_unsigned: true, pointee: None })
        );
        assert_eq!(demangle("_Z3dotDv4_cDv4_h").1, Mangled { second_unsigned: true, ..Mangled::default() });
        assert_eq!(
            demangle("_Z16atomic_fetch_minPU3AS1VU7_Atomicll"),
            ("atomic_fetch_min", Mangled { pointee: Some(Type::I64), ..Mangled::default() })
        );
        assert_eq!(demangle("_Z11read_imagef14ocl_image2d_ro"), ("read_imagef", Mangled::default()));
        assert_eq!(demangle("_Z99short").0, "_Z99short");
    }
}
