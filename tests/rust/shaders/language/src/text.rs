use core::fmt::{self, Write};

use crate::{Row, digest};

const PHRASES: [&str; 5] = ["", "  plain words ", "größe = 12", "光 and 🌙", "a=1,bb=22,ccc=-333"];

fn phrase(key: u32) -> &'static str {
    PHRASES[key as usize % PHRASES.len()]
}

pub fn characters(input: &Row, output: &mut Row) {
    let text = phrase(input[0]);
    let letter = char::from_u32(input[1] >> (11 + input[2] % 16)).unwrap_or('?');
    output[0] = digest(text.chars().rev().map(u32::from));
    output[1] = digest(text.char_indices().map(|(index, _)| index as u32));
    output[2] = digest(text.encode_utf16().map(u32::from));
    output[3] = digest(letter.encode_utf8(&mut [0; 4]).bytes().map(u32::from));
    output[4] = u32::from(letter.is_alphabetic()) + letter.to_digit(36).unwrap_or(100) * 2;
    output[5] = text.get(input[3] as usize % 6..).map_or(99, |rest| rest.len() as u32);
    let bytes = (input[4] & 0x7fbf_df7f).to_le_bytes();
    output[6] = str::from_utf8(&bytes).map_or_else(|error| error.valid_up_to() as u32, |_| 9);
}

pub fn searches(input: &Row, output: &mut Row) {
    let text = phrase(input[0]);
    let place = |found: Option<usize>| found.map_or(99, |index| index as u32);
    output[0] = place(text.find('='));
    output[1] = place(text.rfind(["and", "=2", "words"][input[1] as usize % 3]));
    output[2] = digest(text.split_whitespace().map(|word| word.len() as u32));
    output[3] = text.cmp(phrase(input[2])) as u32;
    output[4] = match text.trim() {
        "" => 1,
        "plain words" => 2,
        other => 3 + u32::from(other.ends_with("12")),
    };
}

pub fn parsing(input: &Row, output: &mut Row) {
    let values = phrase(input[0]).split(',').filter_map(|pair| pair.split_once('=')).map(|(_, value)| value.trim());
    for (value, result) in values.zip(&mut output[..3]) {
        *result = value.parse::<i8>().map_or(1000, |number| number as u32);
    }
    let digits = input.map(|word| b"0123456789abcdefg"[word as usize % 17]);
    output[3] = str::from_utf8(&digits).ok().and_then(|text| u32::from_str_radix(text, 16).ok()).unwrap_or(1);
}

/// `rsplit` calls itself, but only once.
pub fn last_fields(input: &Row, output: &mut Row) {
    let line = ["one,three,", "a,,bc", "", "plain"][input[0] as usize % 4];
    output[0] = digest(line.rsplit(',').map(|field| field.len() as u32));
    output[1] = digest(line.split_terminator(',').rev().map(|field| field.len() as u32));
}

struct Hasher(u32);

impl fmt::Write for Hasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text.bytes().fold(self.0, |hash, byte| digest([hash, byte.into()]));
        Ok(())
    }
}

struct Pair(u32, u32);

impl fmt::Display for Pair {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "({}, {})", self.0, self.1)
    }
}

pub fn formatting(input: &Row, output: &mut Row) {
    let mut hasher = Hasher(0);
    write!(hasher, "at {} is {:>12}", Pair(input[0], input[1]), input[2]).unwrap();
    output[0] = hasher.0;
}
