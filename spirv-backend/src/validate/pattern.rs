//! A small language for what a result or an operand may be, in which most typing rules are one line.

use std::fmt;

use spirv::{Op, StorageClass};

use super::Verdict;
use super::module::Inst;

#[derive(Clone, Copy)]
pub enum Pattern {
    /// Left to another rule. The operand need not be an id.
    Unchecked,
    /// The result's type.
    Same,
    /// The first operand's type.
    First,
    /// The type of one lane of the result.
    Lane,
    /// A scalar or a vector, with its lanes and their width.
    Value(Kind, Size, Size),
    /// A type that this instruction declares.
    Declared(Op),
    PointerTo(&'static Pattern),
}

#[derive(Clone, Copy)]
pub enum Kind {
    Bool,
    Int,
    Unsigned,
    Float,
    Number,
    Any,
}

/// A count of lanes or of bits.
#[derive(Clone, Copy)]
pub enum Size {
    Any,
    Is(u32),
    AtLeast(u32),
    AtMost(u32),
    OfResult,
    OfFirst,
    NotOfResult,
}

pub const BOOLS: Pattern = Pattern::Value(Kind::Bool, Size::Any, Size::Any);
pub const INTS: Pattern = Pattern::Value(Kind::Int, Size::Any, Size::Any);
pub const UINTS: Pattern = Pattern::Value(Kind::Unsigned, Size::Any, Size::Any);
pub const FLOATS: Pattern = Pattern::Value(Kind::Float, Size::Any, Size::Any);
pub const NUMBERS: Pattern = Pattern::Value(Kind::Number, Size::Any, Size::Any);
pub const VALUES: Pattern = Pattern::Value(Kind::Any, Size::Any, Size::Any);
pub const BOOL: Pattern = BOOLS.lanes(1);
pub const INT: Pattern = INTS.lanes(1);
pub const UINT: Pattern = UINTS.lanes(1);
pub const FLOAT: Pattern = FLOATS.lanes(1);
pub const INT32: Pattern = INT.bits(32);
pub const UINT32: Pattern = UINT.bits(32);
pub const FLOAT32: Pattern = FLOAT.bits(32);
pub const POINTER: Pattern = Pattern::PointerTo(&Pattern::Unchecked);

impl Pattern {
    pub const fn with_lanes(self, lanes: Size) -> Self {
        if let Self::Value(kind, _, bits) = self { Self::Value(kind, lanes, bits) } else { self }
    }

    pub const fn with_bits(self, bits: Size) -> Self {
        if let Self::Value(kind, lanes, _) = self { Self::Value(kind, lanes, bits) } else { self }
    }

    pub const fn lanes(self, lanes: u32) -> Self {
        self.with_lanes(Size::Is(lanes))
    }

    pub const fn bits(self, bits: u32) -> Self {
        self.with_bits(Size::Is(bits))
    }

    pub const fn vector(self) -> Self {
        self.with_lanes(Size::AtLeast(2))
    }

    /// With as many lanes as the result.
    pub const fn per_lane(self) -> Self {
        self.with_lanes(Size::OfResult)
    }

    /// With the result's lanes and width. Integers may still differ in sign.
    pub const fn like_result(self) -> Self {
        self.per_lane().with_bits(Size::OfResult)
    }

    /// Whether a type fits, given the types of the result and the first operand.
    fn fits(self, ty: Inst, result: Inst, first: Inst) -> bool {
        match self {
            Self::Unchecked => true,
            Self::Same => ty == result,
            Self::First => ty == first,
            Self::Lane => ty == result.scalar(),
            Self::Declared(op) => ty.op == op,
            Self::PointerTo(pointee) => ty.op == Op::TypePointer && pointee.fits(ty.pointee(), result, first),
            Self::Value(kind, lanes, bits) => {
                let size_fits = |size, measure: fn(Inst) -> u32| match size {
                    Size::Any => true,
                    Size::Is(size) => measure(ty) == size,
                    Size::AtLeast(size) => measure(ty) >= size,
                    Size::AtMost(size) => measure(ty) <= size,
                    Size::OfResult => measure(ty) == measure(result),
                    Size::OfFirst => measure(ty) == measure(first),
                    Size::NotOfResult => measure(ty) != measure(result),
                };
                kind.includes(ty.scalar()) && size_fits(lanes, |ty| ty.lanes()) && size_fits(bits, |ty| ty.width())
            }
        }
    }

    /// Whether a type fits a pattern that refers to no other type.
    pub fn matches(self, ty: Inst) -> bool {
        self.fits(ty, ty, ty)
    }
}

impl Kind {
    fn includes(self, scalar: Inst) -> bool {
        match (self, scalar.op) {
            (Self::Unsigned, Op::TypeInt) => scalar.arg(1) == 0,
            (Self::Bool | Self::Any, Op::TypeBool)
            | (Self::Int | Self::Number | Self::Any, Op::TypeInt)
            | (Self::Float | Self::Number | Self::Any, Op::TypeFloat) => true,
            _ => false,
        }
    }
}

impl Inst<'_, '_> {
    /// Checks the result, and the operands from position `start` on. Absent operands pass.
    pub fn expect_from(self, start: usize, result: Pattern, operands: &[Pattern]) -> Verdict {
        let ty = self.ty();
        let first = self.type_of(start);
        ensure!(self, result.fits(ty, ty, first), "the result must be {result}");
        for (pattern, &id) in operands.iter().zip(self.args.get(start..).unwrap_or_default()) {
            ensure!(self, pattern.fits(self.module.def(id).ty(), ty, first), "%{id} must be {pattern}");
        }
        Ok(())
    }

    pub fn expect(self, result: Pattern, operands: &[Pattern]) -> Verdict {
        self.expect_from(0, result, operands)
    }

    pub fn expect_operand(self, position: usize, pattern: Pattern) -> Verdict {
        self.expect_from(position, Pattern::Unchecked, &[pattern])
    }

    /// Checks that an operand is a whole variable, in one of these storage classes.
    pub fn expect_variable(self, position: usize, classes: &[StorageClass]) -> Verdict {
        let variable = self.operand(position);
        let fits = variable.op == Op::Variable && variable.ty().class().is_some_and(|class| classes.contains(&class));
        ensure!(self, fits, "%{} must be a variable in a class among {classes:?}", variable.id);
        Ok(())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Unchecked => f.write_str("anything"),
            Self::Same => f.write_str("of the result's type"),
            Self::First => f.write_str("of the first operand's type"),
            Self::Lane => f.write_str("of the type of the result's lanes"),
            Self::Declared(op) => write!(f, "of an Op{op:?}"),
            Self::PointerTo(Self::Unchecked) => f.write_str("a pointer"),
            Self::PointerTo(pointee) => write!(f, "a pointer to what is {pointee}"),
            Self::Value(kind, lanes, bits) => {
                let kind = match kind {
                    Kind::Bool => "boolean",
                    Kind::Int => "integer",
                    Kind::Unsigned => "unsigned integer",
                    Kind::Float => "float",
                    Kind::Number => "integer or float",
                    Kind::Any => "boolean, integer or float",
                };
                match lanes {
                    Size::Is(1) => write!(f, "a scalar {kind}")?,
                    _ => write!(f, "{kind}{}", lanes.describe("lanes"))?,
                }
                f.write_str(&bits.describe("bits"))
            }
        }
    }
}

impl Size {
    fn describe(self, unit: &str) -> String {
        match self {
            Self::Any => String::new(),
            Self::Is(size) => format!(", with {size} {unit}"),
            Self::AtLeast(size) => format!(", with at least {size} {unit}"),
            Self::AtMost(size) => format!(", with at most {size} {unit}"),
            Self::OfResult => format!(", with as many {unit} as the result"),
            Self::OfFirst => format!(", with as many {unit} as the first operand"),
            Self::NotOfResult => format!(", with more or fewer {unit} than the result"),
        }
    }
}
