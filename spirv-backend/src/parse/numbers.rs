//! Integer and float literals in each of their spellings.

use super::Parser;
use crate::diagnostic::{Fallible, fault};
use crate::float;
use crate::ir::{Constant, Type, Value, mask};

impl Parser<'_, '_> {
    pub(super) fn number(&mut self, ty: Type) -> Fallible<Value> {
        let token = self.advance();
        let constant = match token.index() {
            _ if ty.is_vector() => None,
            Some(small) if ty.is_int() => Some(Constant::Bits(small as u64 & mask(ty.bits()))),
            _ if ty.is_int() => integer(token.text, ty.bits()),
            _ if ty.is_float() => {
                let payload = self.nan_payload()?;
                real(token.text, payload, ty.bits()).map(Constant::Bits)
            }
            _ if self.is_exotic(ty) => self.nan_payload().map(|_| Some(Constant::Undef))?,
            _ => None,
        };
        let misfit =
            || fault!("`{:.60}` is not a constant of type `{}`", token.text, self.show(ty)).at(self.position_of(token));
        let constant = constant.ok_or_else(misfit)?;
        Ok(self.cx.constants.intern(ty, constant))
    }

    fn nan_payload(&mut self) -> Fallible<u64> {
        if !self.eat(b'(') {
            return Ok(0);
        }
        let digits = self.token.text.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
        let payload = digits.ok_or_else(|| self.expected("a hexadecimal payload"))?;
        self.skip();
        self.expect(b')')?;
        Ok(payload)
    }
}

/// Like LLVM, this keeps the low bits of a literal that is too large.
fn integer(text: &str, width: u32) -> Option<Constant> {
    let (digits, radix) = match text.as_bytes() {
        [b'u' | b's', b'0', b'x', ..] => (&text[3..], 16),
        _ => (text.strip_prefix('-').unwrap_or(text), 10),
    };
    let mut words = vec![0u32; width.div_ceil(32).max(2) as usize];
    let mut scale = |factor: u32, addend: u32| {
        words.iter_mut().fold(u64::from(addend), |carry, word| {
            let sum = u64::from(*word) * u64::from(factor) + carry;
            *word = sum as u32;
            sum >> 32
        });
    };
    digits.chars().next()?;
    digits.chars().try_for_each(|digit| digit.to_digit(radix).map(|digit| scale(radix, digit)))?;
    if text.starts_with('-') {
        words.iter_mut().fold(true, |carry, word| {
            let (sum, overflowed) = (!*word).overflowing_add(carry.into());
            *word = sum;
            overflowed
        });
    } else if let Some(top) = words.iter().rposition(|&word| word != 0).filter(|_| text.starts_with('s')) {
        // The highest set bit of an `s0x` literal is its sign.
        words[top] |= u32::MAX << words[top].ilog2();
        words[top + 1..].fill(u32::MAX);
    }
    for (index, word) in (0..).zip(&mut words) {
        *word &= mask(width.saturating_sub(32 * index)) as u32;
    }
    let fits = words[2..].iter().all(|&word| word == 0);
    Some(if fits { Constant::Bits(u64::from(words[1]) << 32 | u64::from(words[0])) } else { Constant::Wide(words) })
}

fn real(text: &str, payload: u64, width: u32) -> Option<u64> {
    let hexadecimal = |digits| u64::from_str_radix(digits, 16).ok();
    if let Some(digits) = text.strip_prefix("f0x").or(text.strip_prefix("0xH").filter(|_| width == 16)) {
        return hexadecimal(digits).filter(|&bits| bits <= mask(width));
    } else if let Some(double) = text.strip_prefix("0x").and_then(hexadecimal) {
        return Some(float::narrow(double, width));
    }
    let magnitude = text.trim_start_matches(['+', '-']);
    let sign = u64::from(text.starts_with('-')) << (width - 1);
    let infinity = float::narrow(f64::INFINITY.to_bits(), width);
    let quiet = 1 << (float::fraction_bits(width) - 1);
    let bits = match magnitude {
        "inf" => infinity,
        "qnan" | "nan" => infinity | quiet | payload & (quiet - 1),
        "snan" => infinity | (payload & (quiet - 1)).max(1),
        _ if magnitude.starts_with("0x") => float::narrow(hexadecimal_float(&magnitude[2..])?.to_bits(), width),
        _ if !magnitude.starts_with(|first: char| first.is_ascii_digit()) || !magnitude.contains('.') => return None,
        // Rounding by way of a double could round twice.
        _ if width == 32 => magnitude.parse::<f32>().ok()?.to_bits().into(),
        _ => float::narrow(magnitude.parse::<f64>().ok()?.to_bits(), width),
    };
    Some(sign | bits)
}

/// C's form, such as `1.8p+3`.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (significand, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * i32::from(u16::try_from(fraction.len()).ok()?);
    Some(digits as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_wrap_to_their_width() {
        assert_eq!(integer("-1", 24), Some(Constant::Bits(0xff_ffff)));
        assert_eq!(integer("u0x1F", 32), Some(Constant::Bits(31)));
        assert_eq!(integer("s0xFF", 32), Some(Constant::Bits(0xffff_ffff)));
        assert_eq!(integer("-2", 72), Some(Constant::Wide(vec![0xffff_fffe, u32::MAX, 0xff])));
        assert_eq!(integer("18446744073709551616", 128), Some(Constant::Wide(vec![0, 0, 1, 0])));
        assert_eq!(integer("1.5", 32), None);
    }

    #[test]
    fn every_spelling_of_a_float_gives_its_bits() {
        let singles = [
            ("1.500000e+00", 0x3fc0_0000),
            ("-0.0", 0x8000_0000),
            ("0x3FF8000000000000", 0x3fc0_0000),
            ("0x7FF4000000000000", 0x7fa0_0000),
            ("f0x7FC00001", 0x7fc0_0001),
            ("-inf", 0xff80_0000),
            ("+qnan", 0x7fc0_0000),
            ("0x1.8p+1", 0x4040_0000),
        ];
        for (text, bits) in singles {
            assert_eq!(real(text, 0, 32), Some(bits), "{text}");
        }
        assert_eq!(real("0xH3C00", 0, 16), Some(0x3c00));
        assert_eq!(real("-nan", 5, 32), Some(0xffc0_0005));
        assert_eq!(real("1", 0, 32), None);
    }
}
