//! Tables of single instructions with their results, as in the folder `operations`.
//!
//! ```text
//! srem i32 [-7], [3] => i32 [-1]
//! call <2 x float> @llvm.sqrt.v2f32(<2 x float> [2 9]) ~> <2 x float> [1.41421 3]
//! ```
//!
//! Brackets hold a value's lanes, and `~>` allows the error that Vulkan does. Each line runs twice: on operands from a
//! buffer, and on constants, which the compiler may fold. The lines of a paragraph share a shader.

use std::fmt::Write;

use half::f16;

use crate::shader::compute;
use crate::vulkan::Resource;

/// The bytes that each operand and result has in the buffer.
const SLOT: usize = 128;

/// Runs a table, and reports all the lines that fail.
pub fn check(table: &str) {
    let mut failures = String::new();
    for paragraph in table.split("\n\n") {
        let lines: Vec<_> = paragraph.lines().filter(|line| !line.starts_with(';')).collect();
        match std::panic::catch_unwind(|| run(&lines)) {
            Ok(wrong) => failures += &wrong,
            Err(_) => _ = writeln!(failures, "the paragraph of {} did not run", lines[0]),
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

fn run(lines: &[&str]) -> String {
    let mut program = Program { body: "%data = bind %Bytes, 0\n".into(), data: Vec::new() };
    let mut results = Vec::new();
    for line in lines {
        let exact = line.split_once(" => ").map(|(instruction, result)| (instruction, result, true));
        let (instruction, result, exact) =
            exact.or(line.split_once(" ~> ").map(|(left, right)| (left, right, false))).unwrap();
        let expected = values(result).0.remove(0).1;
        for constant in [false, true] {
            let offset = program.evaluate(instruction, expected.ty, constant);
            results.push((line, expected.clone(), exact, constant, offset));
        }
    }
    let buffer = Resource::storage(&program.data);
    compute("", &program.body).bind(0, &buffer).run();
    let data = buffer.read::<u8>();
    let mut failures = String::new();
    for (line, expected, exact, constant, offset) in results {
        let actual = expected.read_alike(&data[offset..]);
        if !actual.lanes.iter().zip(&expected.lanes).all(|(&got, &want)| expected.agree(got, want, exact)) {
            let operands = if constant { "constants" } else { "run-time operands" };
            _ = writeln!(failures, "{line}\n  gives {} on {operands}", actual.literal());
        }
    }
    failures
}

struct Program {
    body: String,
    data: Vec<u8>,
}

impl Program {
    /// Adds a slot to the buffer, with a pointer `%p<offset>` to it.
    fn slot(&mut self, bytes: [u8; SLOT]) -> usize {
        let offset = self.data.len();
        self.data.extend(bytes);
        _ = writeln!(self.body, "%p{offset} = call ptr addrspace(11) @res.getpointer(%Bytes %data, i32 {offset})");
        offset
    }

    /// Returns the offset at which the result will be.
    fn evaluate(&mut self, instruction: &str, result: &str, constant: bool) -> usize {
        let (operands, tail) = values(instruction);
        let mut text = String::new();
        for (before, value) in operands {
            text += before;
            if constant {
                text += &value.literal();
            } else {
                let offset = self.slot(value.bytes());
                _ = writeln!(self.body, "%v{offset} = load {}, ptr addrspace(11) %p{offset}, align 16", value.ty);
                _ = write!(text, "%v{offset}");
            }
        }
        let offset = self.slot([0xcd; SLOT]);
        _ = writeln!(
            self.body,
            "%v{offset} = {text}{tail}\nstore {result} %v{offset}, ptr addrspace(11) %p{offset}, align 16"
        );
        offset
    }
}

/// The bracketed values in some text, each with the text before it, and the text after the last.
fn values(mut text: &str) -> (Vec<(&str, Value<'_>)>, &str) {
    let mut values: Vec<(&str, Value)> = Vec::new();
    while let Some((before, rest)) = text.split_once('[') {
        let head = before.trim_end();
        let ty = match head.chars().last() {
            Some(',') => values.last().unwrap().1.ty,
            Some('>') => &head[head.rfind('<').unwrap()..],
            _ => head.rsplit([' ', '(']).next().unwrap(),
        };
        let lanes;
        (lanes, text) = rest.split_once(']').unwrap();
        values.push((before, Value::parse(ty, lanes)));
    }
    (values, text)
}

#[derive(Clone)]
struct Value<'t> {
    ty: &'t str,
    scalar: &'t str,
    bits: usize,
    lanes: Vec<u128>,
}

impl<'t> Value<'t> {
    fn parse(ty: &'t str, lanes: &str) -> Self {
        let scalar = ty.trim_end_matches('>').rsplit(' ').next().unwrap();
        let bits = match scalar {
            "half" => 16,
            "float" => 32,
            "double" => 64,
            _ => scalar[1..].parse().unwrap(),
        };
        let lane = |text: &str| match (text.strip_prefix("0x"), scalar) {
            (Some(digits), _) => u128::from_str_radix(digits, 16).unwrap(),
            (_, "half") => f16::from_f64(text.parse().unwrap()).to_bits().into(),
            (_, "float") => text.parse::<f32>().unwrap().to_bits().into(),
            (_, "double") => text.parse::<f64>().unwrap().to_bits().into(),
            _ => text.parse::<i128>().unwrap() as u128 & u128::MAX >> (128 - bits),
        };
        Self { ty, scalar, bits, lanes: lanes.split(' ').map(lane).collect() }
    }

    fn float(&self, lane: u128) -> Option<f64> {
        match self.scalar {
            "half" => Some(f16::from_bits(lane as u16).into()),
            "float" => Some(f32::from_bits(lane as u32).into()),
            "double" => Some(f64::from_bits(lane as u64)),
            _ => None,
        }
    }

    fn literal(&self) -> String {
        let lane = |&lane: &u128| match self.float(lane) {
            Some(_) if self.bits == 16 => format!("0xH{lane:04X}"),
            Some(float) => format!("0x{:016X}", float.to_bits()),
            None => ((lane as i128) << (128 - self.bits) >> (128 - self.bits)).to_string(),
        };
        if self.ty == self.scalar {
            return lane(&self.lanes[0]);
        }
        format!(
            "<{}>",
            self.lanes.iter().map(|it| format!("{} {}", self.scalar, lane(it))).collect::<Vec<_>>().join(", ")
        )
    }

    /// Lanes lie in memory with no bits between them.
    fn bytes(&self) -> [u8; SLOT] {
        let mut bytes = [0; SLOT];
        for bit in 0..self.lanes.len() * self.bits {
            bytes[bit / 8] |= ((self.lanes[bit / self.bits] >> (bit % self.bits)) as u8 & 1) << (bit % 8);
        }
        bytes
    }

    fn read_alike(&self, bytes: &[u8]) -> Self {
        let mut lanes = vec![0; self.lanes.len()];
        for bit in 0..lanes.len() * self.bits {
            lanes[bit / self.bits] |= u128::from(bytes[bit / 8] >> (bit % 8) & 1) << (bit % self.bits);
        }
        Self { lanes, ..*self }
    }

    fn agree(&self, got: u128, want: u128, exact: bool) -> bool {
        let tolerance = if self.bits == 16 { 1e-2 } else { 1e-3 };
        match (self.float(got), self.float(want)) {
            (Some(got), Some(want)) if want.is_nan() => got.is_nan(),
            (Some(got), Some(want)) if !exact => (got - want).abs() <= tolerance * want.abs().max(1.0),
            _ => got == want,
        }
    }
}
