//! Prints instructions in the assembler's syntax.

use std::fmt::Write;

use spirv::Op;

use super::module::{Inst, Module};
use super::operands::{self, Operand};

pub fn module(module: &Module) -> String {
    let mut text = format!("; SPIR-V\n; Version: 1.{}\n; Bound: {}\n", module.version, module.definitions.len());
    // Opcodes line up in one column.
    let column = format!("%{} = ", module.definitions.len()).len();
    for inst in module.from(1) {
        let line = instruction(inst);
        let indent = column.saturating_sub(line.find("Op").unwrap_or(0));
        let gap = if inst.op == Op::Function { "\n" } else { "" };
        _ = writeln!(text, "{gap}{:indent$}{line}", "");
    }
    text
}

/// Prints as many operands as fit the grammar.
pub fn instruction(inst: Inst) -> String {
    let mut parts = Vec::new();
    if inst.id != 0 {
        parts.push(format!("%{} =", inst.id));
    }
    parts.push(format!("Op{}", inst.grammar.name));
    if inst.type_id != 0 {
        parts.push(format!("%{}", inst.type_id));
    }
    let mut operands = Vec::new();
    let fits = operands::split(inst, &mut operands).is_ok();
    parts.extend(operands.iter().map(|operand| match *operand {
        Operand::Id(id) => format!("%{id}"),
        Operand::Integer(value) => value.to_string(),
        Operand::Number(words, ty) => number(words, inst.module.def(ty)),
        Operand::Text(words) => format!("\"{}\"", operands::string(words).replace('\\', "\\\\").replace('"', "\\\"")),
        Operand::Enumerant(kind, word) => kind.spelling(word),
        Operand::Operation(name) => name.to_owned(),
        Operand::Raw(word) => format!("!{word}"),
    }));
    if !fits {
        parts.push("...".to_owned());
    }
    parts.join(" ")
}

fn number(words: &[u32], ty: Inst) -> String {
    let bits = words.iter().rev().fold(0, |bits: u64, &word| bits << 32 | u64::from(word));
    match (ty.op, ty.args) {
        (Op::TypeInt, &[..=64, 0]) => bits.to_string(),
        (Op::TypeInt, &[width @ 1..=64, _]) => ((bits as i64) << (64 - width) >> (64 - width)).to_string(),
        (Op::TypeFloat, [32]) if f32::from_bits(words[0]).is_normal() => format!("{:?}", f32::from_bits(words[0])),
        (Op::TypeFloat, [64]) if f64::from_bits(bits).is_normal() => format!("{:?}", f64::from_bits(bits)),
        (Op::TypeFloat, [16]) => hexadecimal_float(bits, 5, 10),
        (Op::TypeFloat, [32]) => hexadecimal_float(bits, 8, 23),
        (Op::TypeFloat, [64]) => hexadecimal_float(bits, 11, 52),
        _ => words.iter().map(|word| format!("!{word}")).collect::<Vec<_>>().join(" "),
    }
}

/// The assembler reads infinities and NaNs as numbers whose exponent is one too large.
fn hexadecimal_float(bits: u64, exponent_bits: u32, fraction_bits: u32) -> String {
    let sign = if bits >> (exponent_bits + fraction_bits) & 1 == 1 { "-" } else { "" };
    let mut exponent = (bits >> fraction_bits) as i32 & ((1 << exponent_bits) - 1);
    let mut fraction = bits << (64 - fraction_bits);
    if exponent == 0 {
        if fraction == 0 {
            return format!("{sign}0.0");
        }
        exponent -= fraction.leading_zeros() as i32;
        fraction = fraction << fraction.leading_zeros() << 1;
    }
    let digits = format!(".{fraction:016x}");
    format!(
        "{sign}0x1{}p{:+}",
        digits.trim_end_matches('0').trim_end_matches('.'),
        exponent + 1 - (1 << (exponent_bits - 1))
    )
}
