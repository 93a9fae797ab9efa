//! Edits that tend to leave IR well formed. Few random bytes get past the parser.

use std::ops::Range;

use fastrand::Rng;

/// Words that can stand for one another.
const FAMILIES: [&str; 14] = [
    "i1 i3 i8 i16 i24 i32 i33 i64 i65 i128",
    "half float double",
    "i32 float ptr i64 double",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor",
    "fadd fsub fmul fdiv frem",
    "eq ne ult ule sgt sge",
    "oeq one olt ueq une uge ord uno",
    "zext sext trunc bitcast ptrtoint inttoptr fptoui sitofp",
    "0 1 2 3 4 5 7 8 10 11 12 16 17 33 64 255 -1 -4 65536 2147483647 4294967296",
    "undef poison zeroinitializer null true false",
    "monotonic acquire release seq_cst",
    "internal private external weak hidden",
    "global constant",
    "compute vertex pixel library",
];

/// Makes one edit, or declines and leaves the turn to libFuzzer's own mutations.
pub fn mutate(text: &str, rng: &mut Rng) -> Option<String> {
    match rng.u8(..10) {
        0 => None,
        1 | 2 => edit_lines(text, rng),
        _ => edit_words(text, rng),
    }
}

/// Drops an instruction, or moves it.
fn edit_lines(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<_> = text.lines().collect();
    let instructions: Vec<_> = (0..lines.len()).filter(|&index| lines[index].starts_with("  ")).collect();
    let line = lines.remove(*rng.choice(&instructions)?);
    if rng.bool() {
        lines.insert(*rng.choice(&instructions)?, line);
    }
    Some(lines.join("\n"))
}

/// Replaces a word with one of its kind: once, or wherever it stands.
fn edit_words(text: &str, rng: &mut Rng) -> Option<String> {
    let words = words(text);
    let (index, kin) = (0..20).find_map(|_| {
        let index = rng.choice(0..words.len())?;
        let kin = kin(text, &words, index, rng);
        (!kin.is_empty()).then_some((index, kin))
    })?;
    let old = &text[words[index].clone()];
    let new = *rng.choice(&kin)?;
    let everywhere = !old.starts_with(['%', '@']) && rng.bool();
    let mut edited = text.to_owned();
    for word in words.iter().rev().filter(|&word| *word == words[index] || everywhere && text[word.clone()] == *old) {
        edited.replace_range(word.clone(), new);
    }
    Some(edited)
}

/// What could replace a word. For a name that is any other that follows the same word, which is mostly its type.
fn kin<'a>(text: &'a str, words: &[Range<usize>], index: usize, rng: &mut Rng) -> Vec<&'a str> {
    let word = |index: usize| &text[words[index].clone()];
    if let Some(sigil @ ('%' | '@')) = word(index).chars().next().filter(|_| index > 0) {
        let alike =
            (1..words.len()).filter(|&other| word(other).starts_with(sigil) && word(other - 1) == word(index - 1));
        return alike.map(word).chain(["undef", "zeroinitializer"]).collect();
    }
    let families: Vec<_> = FAMILIES.iter().filter(|family| family.split(' ').any(|it| it == word(index))).collect();
    rng.choice(families).map_or(Vec::new(), |family| family.split(' ').collect())
}

fn words(text: &str) -> Vec<Range<usize>> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"%@._-".contains(byte);
    let mut words = Vec::new();
    let mut at = 0;
    for run in text.as_bytes().chunk_by(|a, b| in_word(a) == in_word(b)) {
        words.extend(in_word(&run[0]).then_some(at..at + run.len()));
        at += run.len();
    }
    words
}
