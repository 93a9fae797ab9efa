//! The bit patterns of floats, which Rust's casts do not carry over for halves or for NaNs.

/// The bits of a double, rounded to nearest even at a width of 16, 32 or 64. A NaN keeps its sign and payload.
pub fn narrow(double: u64, width: u32) -> u64 {
    let (exponent_bits, fraction_bits) = match width {
        16 => (5, 10),
        32 => (8, 23),
        _ => return double,
    };
    let sign = double >> 63 << (width - 1);
    let exponent = (double >> 52 & 0x7ff) as i64;
    let fraction = double & ((1 << 52) - 1);
    let infinity = ((1 << exponent_bits) - 1) << fraction_bits;
    if exponent == 0x7ff {
        return sign | infinity | (fraction >> (52 - fraction_bits)).max(fraction.min(1));
    }
    let biased = exponent - 1023 + (1 << (exponent_bits - 1)) - 1;
    let dropped = (52 - fraction_bits + (1 - biased).max(0)).min(63) as u32;
    let significand = fraction | 1 << 52;
    let kept = significand >> dropped;
    let rest = significand & ((1 << dropped) - 1);
    let half = 1 << (dropped - 1);
    let rounded = kept + u64::from(rest > half || rest == half && kept & 1 == 1);
    // The leading one carries into the exponent, and so does a significand that rounds up past it.
    sign | ((((biased.max(1) - 1) as u64) << fraction_bits) + rounded).min(infinity)
}

pub fn is_finite(bits: u64, width: u32) -> bool {
    let infinity = narrow(f64::INFINITY.to_bits(), width);
    bits & infinity != infinity
}

/// The bits of a significand, the hidden one left out.
pub fn fraction_bits(width: u32) -> u32 {
    match width {
        16 => 10,
        32 => 23,
        _ => 52,
    }
}

/// The exponent of the largest finite number, which is also the bias.
pub fn max_exponent(width: u32) -> u32 {
    (1 << (width - fraction_bits(width) - 2)) - 1
}

#[cfg(test)]
mod tests {
    use super::narrow;

    #[test]
    fn narrowing_to_single_agrees_with_the_cast() {
        for number in [0.0, -0.0, 1.0, 0.1, -3.5e38, 1e39, 1e-45, 7e-46, 1.1754943e-38, 16_777_217.0, f64::INFINITY] {
            assert_eq!(narrow(number.to_bits(), 32), u64::from((number as f32).to_bits()), "{number}");
        }
    }

    #[test]
    fn narrowing_to_half_rounds_to_even() {
        let cases =
            [(1.0, 0x3c00), (65504.0, 0x7bff), (65520.0, 0x7c00), (2049.0, 0x6800), (6e-8, 1), (f64::NAN, 0x7e00)];
        for (number, bits) in cases {
            assert_eq!(narrow(f64::to_bits(number), 16), bits, "{number}");
        }
    }
}
