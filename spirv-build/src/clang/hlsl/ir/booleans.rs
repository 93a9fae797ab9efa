//! clang gives the copy of an `out` or `inout` boolean one bit for each lane, and then accesses words there.

/// Makes room for those words.
pub(super) fn widen_copies(ir: &str) -> String {
    let widen = |line: &str| {
        let (name, rest) = line.strip_prefix("  %")?.split_once(" = alloca ")?;
        let (ty, _) = rest.split_once(", align ")?;
        let lanes = ty.strip_suffix("i1").or_else(|| ty.strip_suffix("i1>"))?;
        Some(format!("  %{name} = alloca {lanes}i32{}, align 4\n", &ty[lanes.len() + 2..]))
    };
    ir.split_inclusive('\n').map(|line| widen(line).unwrap_or_else(|| line.to_owned())).collect()
}
