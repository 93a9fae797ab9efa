//! Gives operators HLSL's meaning, where clang has that of its own vector and matrix extensions.

use super::text::{error_at, split_list};

/// How the symbols of the header's `mul` start.
const MUL: &str = "@_ZN4hlsl3mulI";
const MATRIX_PRODUCT: &str = "@llvm.matrix.multiply.";

pub(super) fn mend(ir: &str) -> Result<String, String> {
    let mut text = String::with_capacity(ir.len());
    let mut is_in_mul = false;
    let mut previous = "";
    for line in ir.split_inclusive('\n') {
        if line.starts_with("define ") {
            is_in_mul = line.contains(MUL);
        }
        let mended = if line.starts_with("  ") && !is_in_mul { mended(line, previous) } else { Ok(None) };
        text += mended.map_err(|message| error_at(ir, line, message))?.as_deref().unwrap_or(line);
        previous = line;
    }
    Ok(text)
}

fn mended(line: &str, previous: &str) -> Result<Option<String>, &'static str> {
    if line.starts_with("  br i1 %cast.vtrunc") && is_on_booleans(previous, "extractelement") {
        Err("clang would test only the first lane of this condition\nhelp: use `select`, `any` or `all`")
    } else if ["add", "sub", "shl"].iter().any(|opcode| is_in_one_bit(line, opcode)) {
        Err("clang would compute this in one bit\nhelp: cast each `bool` to `int`")
    } else if line.starts_with("  %splat.splatinsert") && line.contains(" x <") {
        Err("an operator cannot take a matrix and a vector\nhelp: `mul` is their product")
    } else if line.contains(MATRIX_PRODUCT) {
        product_of_lanes(line).map(Some).ok_or("`*` on matrices of different sizes\nhelp: `mul` is the matrix product")
    } else if is_on_booleans(line, "sext") {
        // The lanes of a comparison are -1 where it holds.
        Ok(Some(line.replace(" = sext ", " = zext ")))
    } else {
        // `?:` tests the sign of each lane.
        Ok(line.starts_with("  %vector_cond").then(|| line.replace(" = icmp slt ", " = icmp ne ")))
    }
}

/// What follows the opcode, if this is that instruction.
fn operands_of<'a>(line: &'a str, opcode: &str) -> Option<&'a str> {
    line.split_once(" = ")?.1.strip_prefix(opcode)
}

fn is_in_one_bit(line: &str, opcode: &str) -> bool {
    is_on_booleans(line, opcode) || operands_of(line, opcode).is_some_and(|operands| operands.starts_with(" i1 "))
}

/// Whether this is that instruction, on a vector of `i1`.
fn is_on_booleans(line: &str, opcode: &str) -> bool {
    let ty = operands_of(line, opcode).and_then(|operands| operands.strip_prefix(" <")?.split_once('>'));
    ty.is_some_and(|(ty, _)| ty.ends_with(" x i1") && (opcode != "extractelement" || ty != "1 x i1"))
}

/// clang takes `a * b` for `mul(a, b)`.
fn product_of_lanes(call: &str) -> Option<String> {
    let (head, rest) = call.split_once(MATRIX_PRODUCT)?;
    let (result, _) = head.split_once(" = ")?;
    let (operands, attachments) = rest.split_once('(')?.1.rsplit_once(')')?;
    let [left, right, rows, inner, columns] = split_list(operands)[..] else { return None };
    let (ty, right) = right.split_once("> ")?;
    let opcode = if ty.contains(" x i") { "mul" } else { "fmul fast" };
    (rows == inner && inner == columns).then(|| format!("{result} = {opcode} {left}, {right}{attachments}"))
}
