//! The types of generated programs. All are `Copy`, so that only references can upset the borrow checker.

use std::fmt;

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub struct Integer {
    pub is_signed: bool,
    pub bits: u32,
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Bool,
    Integer(Integer),
    Option(Box<Type>),
    Pair(Box<[Type; 2]>),
    Choice(Box<[Type; 2]>),
    Array(Box<Type>, usize),
}

pub const WORD: Type = Type::Integer(Integer { is_signed: false, bits: 32 });

impl Type {
    pub fn integer(random: &mut Rng) -> Self {
        let bits = random.choice([8, 8, 16, 16, 32, 32, 32, 32, 32, 64, 64, 128]).unwrap();
        Self::Integer(Integer { is_signed: random.bool(), bits })
    }

    pub fn any(random: &mut Rng, depth: u32) -> Self {
        let mut part = || Self::any(&mut random.fork(), depth.saturating_sub(1));
        if depth == 0 {
            return if random.u32(..8) == 0 { Self::Bool } else { Self::integer(random) };
        }
        let parts = [part(), part()];
        match random.u32(..7) {
            0 => Self::Option(Box::new(parts[0].clone())),
            1 => Self::Pair(Box::new(parts)),
            2 => Self::Choice(Box::new(parts)),
            3 | 4 => Self::Array(Box::new(parts[0].clone()), random.usize(2..6)),
            _ => Self::any(random, 0),
        }
    }

    /// A constant expression. Integers are often small or extreme.
    pub fn literal(&self, random: &mut Rng) -> String {
        match self {
            Self::Bool => random.bool().to_string(),
            Self::Integer(integer) => match random.u32(..6) {
                0 => format!("{self}::MAX"),
                1 => format!("{self}::MIN"),
                2 | 3 => format!("{}_{self}", random.u32(..10)),
                _ => format!("({:#x}_u128 as {self})", random.u128(..) >> (128 - integer.bits)),
            },
            _ => self.construct(random.usize(..), |part| part.literal(random)),
        }
    }

    /// A compound value of that variant, from an expression for each part.
    pub fn construct(&self, variant: usize, mut part: impl FnMut(&Type) -> String) -> String {
        match self {
            Self::Bool | Self::Integer(_) => unreachable!("a scalar has no parts"),
            Self::Option(value) if variant.is_multiple_of(4) => format!("None::<{value}>"),
            Self::Option(value) => format!("Some({})", part(value)),
            Self::Pair(parts) => format!("({}, {})", part(&parts[0]), part(&parts[1])),
            Self::Choice(parts) => match variant % 4 {
                0 => format!("<{self}>::Neither"),
                1 => format!("<{self}>::Left({})", part(&parts[0])),
                2 => format!("<{self}>::Right({})", part(&parts[1])),
                _ => format!("<{self}>::Both({}, {})", part(&parts[0]), part(&parts[1])),
            },
            Self::Array(element, length) if variant.is_multiple_of(3) => format!("[{}; {length}]", part(element)),
            Self::Array(element, length) => {
                format!("[{}]", Vec::from_iter((0..*length).map(|_| part(element))).join(", "))
            }
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool => write!(formatter, "bool"),
            Self::Integer(Integer { is_signed: true, bits }) => write!(formatter, "i{bits}"),
            Self::Integer(Integer { is_signed: false, bits }) => write!(formatter, "u{bits}"),
            Self::Option(value) => write!(formatter, "Option<{value}>"),
            Self::Pair(parts) => write!(formatter, "({}, {})", parts[0], parts[1]),
            Self::Choice(parts) => write!(formatter, "Choice<{}, {}>", parts[0], parts[1]),
            Self::Array(element, length) => write!(formatter, "[{element}; {length}]"),
        }
    }
}
