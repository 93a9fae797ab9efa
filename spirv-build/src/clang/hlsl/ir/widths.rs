//! Mends the places where clang takes memory for another width than it has.

pub(super) fn mend(ir: &str) -> String {
    let mut text = String::with_capacity(ir.len());
    let mut is_in_get_dimensions = false;
    for line in ir.split_inclusive('\n') {
        if line.starts_with("define ") {
            is_in_get_dimensions = line.contains("StructuredBuffer") && line.contains("13GetDimensions");
        }
        if is_in_get_dimensions {
            // The stride is a `uint`.
            text += &line.replace("  store i64 ", "  store i32 ");
        } else {
            let mended = room_for_booleans(line).or_else(|| test_of_word(line)).or_else(|| load_of_any_word(line));
            text += mended.as_deref().unwrap_or(line);
        }
    }
    text
}

/// The type of as many words as this one has bits, if it is `i1` or a vector of that.
fn words_for(bits: &str) -> Option<String> {
    (bits == "i1" || bits.starts_with('<') && bits.ends_with(" x i1>")).then(|| bits.replace("i1", "i32"))
}

/// The copy of an `out` or `inout` boolean gets one bit for each lane, and is then accessed as words.
fn room_for_booleans(line: &str) -> Option<String> {
    let (name, rest) = line.strip_prefix("  %")?.split_once(" = alloca ")?;
    let (ty, _) = rest.split_once(", align ")?;
    Some(format!("  %{name} = alloca {}, align 4\n", words_for(ty)?))
}

/// A boolean in a buffer is true unless its word is zero. clang would look at the lowest bit.
fn test_of_word(line: &str) -> Option<String> {
    let (name, rest) = line.strip_prefix("  %")?.split_once(" = trunc ")?;
    let (word, rest) = rest.split_once(" to ")?;
    let (ty, attachments) = rest.split_at(rest.find([',', '\n'])?);
    word.starts_with(&words_for(ty)?).then(|| format!("  %{name} = icmp ne {word}, zeroinitializer{attachments}"))
}

/// The optimiser must not count on that word being 0 or 1 either.
fn load_of_any_word(line: &str) -> Option<String> {
    let (load, rest) = line.split_once(", !range !").filter(|_| line.starts_with("  %"))?;
    Some(format!("{load}{}", rest.trim_start_matches(|c: char| c.is_ascii_digit())))
}
