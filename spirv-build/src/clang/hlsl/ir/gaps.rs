//! Turns the gaps of `vk::offset` into padding, which is no member of the module's structs.

const GAP: &str = "%\"struct.__hlsl::Gap";

/// This comes after the optimiser, which has then removed what points into a gap.
pub(super) fn pad(ir: &str) -> String {
    let paddings: Vec<_> = ir.lines().filter_map(padding).collect();
    let pad_line = |line: &str| {
        let is_struct = line.starts_with('%') && !line.starts_with(GAP);
        paddings.iter().filter(|_| is_struct).fold(line.to_owned(), |line, (gap, padding)| line.replace(gap, padding))
    };
    ir.split_inclusive('\n').map(pad_line).collect()
}

/// The name of the gap that a line defines, and the padding of its size.
fn padding(line: &str) -> Option<(&str, String)> {
    let (name, words) = line.split_once(" = type { [").filter(|(name, _)| name.starts_with(GAP))?;
    let words: u64 = words.split(' ').next()?.parse().ok()?;
    Some((name, format!("target(\"spirv.Padding\", {})", words.checked_mul(4)?)))
}
