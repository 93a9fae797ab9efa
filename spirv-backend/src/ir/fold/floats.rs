//! Float arithmetic on constants, which rustc leaves to LLVM's optimiser.
//!
//! Only operations that IEEE 754 fixes to the bit are folded, and only among zeros and normal numbers.

use std::ops::{Add, Div, Mul, Sub};

use spirv::Op as S;

use crate::ir::{Builder, Type, Value};

fn arithmetic<T>(opcode: S, x: T, y: T) -> Option<T>
where
    T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>,
{
    match opcode {
        S::FAdd => Some(x + y),
        S::FSub => Some(x - y),
        S::FMul => Some(x * y),
        S::FDiv => Some(x / y),
        _ => None,
    }
}

fn comparison(opcode: S, x: f64, y: f64) -> Option<bool> {
    match opcode {
        S::FOrdEqual | S::FUnordEqual => Some(x == y),
        S::FOrdNotEqual | S::FUnordNotEqual => Some(x != y),
        S::FOrdLessThan | S::FUnordLessThan => Some(x < y),
        S::FOrdLessThanEqual | S::FUnordLessThanEqual => Some(x <= y),
        S::FOrdGreaterThan | S::FUnordGreaterThan => Some(x > y),
        S::FOrdGreaterThanEqual | S::FUnordGreaterThanEqual => Some(x >= y),
        _ => None,
    }
}

fn is_ordinary(number: f64, ty: Type) -> bool {
    number == 0.0 || if ty.bits() == 32 { (number as f32).is_normal() } else { number.is_normal() }
}

impl Builder<'_> {
    fn ordinary_float(&self, value: Value) -> Option<f64> {
        let bits = self.number(value).filter(|_| self.cx.is_rust)?;
        let number = match self.ty(value).element() {
            Type::F32 => f32::from_bits(bits as u32).into(),
            Type::F64 => f64::from_bits(bits),
            _ => return None,
        };
        is_ordinary(number, self.ty(value)).then_some(number)
    }

    pub(super) fn fold_float_unary(&mut self, opcode: S, ty: Type, x: Value) -> Option<Value> {
        let result = match opcode {
            S::FNegate => -self.ordinary_float(x)?,
            // A double holds these exactly, so there is one rounding.
            S::ConvertUToF if self.cx.is_rust && self.ty(x).bits() == 32 => self.number(x)? as f64,
            S::ConvertSToF if self.cx.is_rust && self.ty(x).bits() == 32 => self.signed_number(x)? as f64,
            _ => return None,
        };
        Some(self.float(ty, result))
    }

    pub(super) fn fold_float_binary(&mut self, opcode: S, ty: Type, x: Value, y: Value) -> Option<Value> {
        let (left, right) = match (opcode, self.ordinary_float(x), self.ordinary_float(y)) {
            (_, Some(left), Some(right)) => (left, right),
            (S::FMul, Some(1.0), None) => return Some(y),
            (S::FMul | S::FDiv, None, Some(1.0)) => return Some(x),
            _ => return None,
        };
        if let Some(holds) = comparison(opcode, left, right) {
            return Some(self.int(ty, holds.into()));
        }
        let result = match ty.bits() {
            32 => arithmetic(opcode, left as f32, right as f32)?.into(),
            _ => arithmetic(opcode, left, right)?,
        };
        is_ordinary(result, ty).then(|| self.float(ty, result))
    }
}
