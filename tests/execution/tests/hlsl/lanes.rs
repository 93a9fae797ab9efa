//! Each intrinsic that works lane by lane, over its scalar, vector, matrix and mixed forms.

use crate::support::Checks;

/// An argument, with enough lanes for a matrix of two rows and three columns.
#[derive(Clone, Copy)]
struct Operand {
    lane: &'static str,
    values: [f64; 6],
}

const fn floats(values: [f64; 6]) -> Operand {
    Operand { lane: "float", values }
}

const ANY: Operand = floats([-2.5, 0.75, 3.5, 0.0, -0.25, 1.5]);
const OTHER: Operand = floats([1.25, -2.0, 3.5, 0.5, -0.75, 4.0]);
const POSITIVE: Operand = floats([4.5, 0.5, 6.0, 7.25, 5.0, 9.0]);
const HIGH: Operand = floats([4.5, 4.25, 6.0, 7.25, 5.0, 9.0]);
const UNIT: Operand = floats([-0.5, 0.25, 0.875, 0.0, -0.75, 0.5]);
const INTS: Operand = Operand { lane: "int", values: [-7.0, 0.0, 12.0, -1.0, 5.0, 40.0] };
const OTHER_INTS: Operand = Operand { lane: "int", values: [3.0, -2.0, 12.0, 8.0, -9.0, 1.0] };
const COUNTS: Operand = Operand { lane: "uint", values: [13.0, 14.0, 50.0, 16.0, 20.0, 41.0] };
const WORDS: Operand = Operand { lane: "uint", values: [4_026_531_840.0, 0.0, 1.0, 96.0, 2_147_483_648.0, 255.0] };
const BOOLS: Operand = Operand { lane: "bool", values: [1.0, 0.0, 1.0, 0.0, 0.0, 1.0] };
const OTHER_BOOLS: Operand = Operand { lane: "bool", values: [0.0, 0.0, 1.0, 1.0, 0.0, 1.0] };

impl Operand {
    const fn of(self, lane: &'static str) -> Self {
        Self { lane, ..self }
    }

    fn text(self, lanes: usize) -> String {
        let suffix = if self.lane == "uint" { "u" } else { "" };
        let values: Vec<_> = self.values[..lanes].iter().map(|value| format!("{value}{suffix} + Z")).collect();
        let shape = ["", "", "2", "3", "4", "", "2x3"][lanes];
        let lane = if self.lane == "bool" && lanes == 6 { "int" } else { self.lane };
        format!("{lane}{shape}({})", values.join(", "))
    }
}

impl Checks<'_> {
    /// Calls `name` with all arguments of each shape, and then with each in turn a scalar, or alone in being none.
    fn each_form<const N: usize>(&mut self, name: &str, operands: [Operand; N], meaning: fn([f64; N]) -> f64) {
        let mut forms = vec![[1; N], [3; N], [6; N]];
        for odd in (0..N).filter(|_| N > 1) {
            forms.push(std::array::from_fn(|index| if index == odd { 1 } else { 4 }));
            forms.push(std::array::from_fn(|index| if index == odd { 6 } else { 1 }));
        }
        for form in forms {
            let arguments: Vec<_> = operands.iter().zip(form).map(|(operand, lanes)| operand.text(lanes)).collect();
            let lane = |lane| meaning(std::array::from_fn(|index| operands[index].values[lane % form[index]]));
            self.expect(&format!("{name}({})", arguments.join(", ")), (0..form.into_iter().max().unwrap()).map(lane));
        }
    }
}

fn truth(holds: bool) -> f64 {
    holds.into()
}

/// The 32 bits of an `int` or a `uint`.
fn bits(x: f64) -> u32 {
    x as i64 as u32
}

#[test]
fn choices() {
    let mut checks = Checks::new("");
    checks.each_form("select", [BOOLS, ANY, OTHER], |[c, a, b]| if c == 1.0 { a } else { b });
    checks.each_form("select", [ANY, INTS, OTHER], |[c, a, b]| if c == 0.0 { b } else { a });
    checks.each_form("and", [BOOLS, OTHER_BOOLS], |[a, b]| a * b);
    checks.each_form("or", [BOOLS, INTS], |[a, b]| truth(a != 0.0 || b != 0.0));
    checks.each_form("step", [ANY, OTHER], |[edge, x]| truth(x >= edge));
    checks.compute();
}

#[test]
fn extremes() {
    for [a, b] in [[ANY, OTHER], [INTS, OTHER_INTS], [WORDS, COUNTS], [INTS, OTHER], [ANY.of("double"), OTHER]] {
        let mut checks = Checks::new("");
        checks.each_form("min", [a, b], |[a, b]| a.min(b));
        checks.each_form("max", [a, b], |[a, b]| a.max(b));
        checks.each_form("abs", [a], |[x]| x.abs());
        checks.each_form("sign", [a], |[x]| truth(x > 0.0) - truth(x < 0.0));
        checks.compute();
    }
}

#[test]
fn ranges() {
    let mut checks = Checks::new("");
    checks.each_form("clamp", [ANY, OTHER, HIGH], |[x, low, high]| x.clamp(low, high));
    checks.each_form("clamp", [INTS, OTHER_INTS, COUNTS.of("int")], |[x, low, high]| x.clamp(low, high));
    checks.each_form("saturate", [ANY], |[x]| x.clamp(0.0, 1.0));
    checks.each_form("lerp", [INTS, OTHER, UNIT], |[a, b, t]| a + t * (b - a));
    for [low, high] in [[UNIT, HIGH], [HIGH, UNIT]] {
        checks.each_form("smoothstep", [low, high, OTHER], |[low, high, x]| {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        });
    }
    checks.compute();
}

#[test]
fn arithmetic() {
    let mut checks = Checks::new("");
    checks.each_form("mad", [ANY, OTHER, INTS], |[a, b, c]| a * b + c);
    checks.each_form("mad", [INTS, OTHER_INTS, INTS], |[a, b, c]| a * b + c);
    checks.each_form("fma", [ANY.of("double"), OTHER.of("double"), UNIT], |[a, b, c]| a * b + c);
    checks.each_form("rcp", [OTHER_INTS], |[x]| 1.0 / x);
    checks.each_form("fmod", [ANY, OTHER], |[a, b]| a % b);
    checks.each_form("ceil", [ANY], |[x]| x.ceil());
    checks.each_form("floor", [ANY], |[x]| x.floor());
    checks.each_form("floor", [INTS], |[x]| x);
    checks.each_form("round", [ANY], |[x]| x.round_ties_even());
    checks.each_form("trunc", [ANY], |[x]| x.trunc());
    checks.each_form("frac", [ANY], |[x]| x - x.floor());
    checks.compute();
}

#[test]
fn powers() {
    for positive in [POSITIVE, COUNTS, POSITIVE.of("half")] {
        let mut checks = Checks::new("");
        checks.each_form("sqrt", [positive], |[x]| x.sqrt());
        checks.each_form("rsqrt", [positive], |[x]| 1.0 / x.sqrt());
        checks.each_form("pow", [positive, OTHER], |[x, y]| x.powf(y));
        checks.each_form("exp", [positive], |[x]| x.exp());
        checks.each_form("exp2", [positive], |[x]| x.exp2());
        checks.each_form("log", [positive], |[x]| x.ln());
        checks.each_form("log2", [positive], |[x]| x.log2());
        checks.each_form("log10", [positive], |[x]| x.log10());
        checks.each_form("ldexp", [positive, ANY], |[x, y]| x * y.exp2());
        checks.compute();
    }
}

#[test]
fn angles() {
    let mut checks = Checks::new("");
    checks.each_form("degrees", [ANY], |[x]| x.to_degrees());
    checks.each_form("radians", [INTS], |[x]| x.to_radians());
    checks.each_form("sin", [OTHER_INTS], |[x]| x.sin());
    checks.each_form("cos", [ANY], |[x]| x.cos());
    checks.each_form("tan", [UNIT], |[x]| x.tan());
    checks.each_form("asin", [UNIT], |[x]| x.asin());
    checks.each_form("acos", [UNIT], |[x]| x.acos());
    checks.each_form("atan", [ANY], |[x]| x.atan());
    checks.each_form("atan2", [ANY, OTHER], |[y, x]| y.atan2(x));
    checks.each_form("sinh", [ANY], |[x]| x.sinh());
    checks.each_form("cosh", [ANY], |[x]| x.cosh());
    checks.each_form("tanh", [ANY], |[x]| x.tanh());
    checks.compute();
}

#[test]
fn bit_patterns() {
    const NONE: f64 = u32::MAX as f64;
    const HALVES: Operand = Operand { lane: "uint", values: [15360.0, 49152.0, 0.0, 14336.0, 16896.0, 80896.0] };
    let mut checks = Checks::new("");
    for operand in [WORDS, INTS] {
        checks.each_form("countbits", [operand], |[x]| bits(x).count_ones().into());
        checks.each_form("firstbitlow", [operand], |[x]| if x == 0.0 { NONE } else { bits(x).trailing_zeros().into() });
        checks.each_form("firstbithigh", [operand], |[x]| {
            (if x < 0.0 { !bits(x) } else { bits(x) }).checked_ilog2().map_or(NONE, f64::from)
        });
        checks.each_form("asuint", [operand], |[x]| bits(x).into());
        checks.each_form("asint", [operand], |[x]| bits(x).cast_signed().into());
    }
    checks.each_form("reversebits", [WORDS], |[x]| bits(x).reverse_bits().into());
    checks.each_form("reversebits", [INTS], |[x]| bits(x).reverse_bits().cast_signed().into());
    checks.each_form("asuint", [ANY], |[x]| (x as f32).to_bits().into());
    checks.each_form("asfloat", [WORDS], |[x]| f32::from_bits(bits(x)).into());
    checks.each_form("f32tof16", [ANY], |[x]| half::f16::from_f64(x).to_bits().into());
    checks.each_form("f16tof32", [HALVES], |[x]| half::f16::from_bits(bits(x) as u16).into());
    checks.compute();
}

#[test]
fn types_of_16_bits() {
    let mut checks = Checks::new("");
    checks.settings("16-bit-types = true");
    checks.each_form("min", [ANY.of("half"), OTHER.of("half")], |[a, b]| a.min(b));
    checks.each_form("floor", [ANY.of("float16_t")], |[x]| x.floor());
    checks.expect("(int)sizeof(lerp((half)Z, (half)1, (half)1))", [2]);
    checks.expect("(int)asint16((half)(Z + 1))", [0x3c00]);
    checks.expect("asfloat16((uint16_t2)(Z + 0xc000))", [-2, -2]);
    checks.compute();
}
