//! Splits LLVM's assembly language into tokens.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A keyword or a type's name.
    Word,
    /// A word, number or string with a colon after it.
    Label,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `!name` or `!0`
    Metadata,
    /// `#0` or `#dbg_value`
    Hash,
    Number,
    String,
    Punctuation,
    /// A string without its closing quote.
    Unterminated,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    /// Without a sigil, a colon or quotes.
    pub text: &'a str,
    /// The first byte, or zero at the end.
    pub lead: u8,
    pub quoted: bool,
    pub starts_line: bool,
    pub start: usize,
}

impl<'a> Token<'a> {
    /// The text with its `\5C` escapes decoded.
    pub fn bytes(&self) -> Vec<u8> {
        let mut rest = self.text.as_bytes();
        let mut bytes = Vec::new();
        let digit = |byte: &u8| char::from(*byte).to_digit(16);
        while let [first, after @ ..] = rest {
            let escaped = after.first().and_then(digit).zip(after.get(1).and_then(digit));
            let (byte, length) = match (first, escaped) {
                (b'\\', Some((high, low))) => ((high * 16 + low) as u8, 3),
                (b'\\', _) if after.first() == Some(&b'\\') => (b'\\', 2),
                _ => (*first, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
        bytes
    }

    /// The decoded text. Bytes that are not UTF-8 keep their escapes, so that distinct names stay distinct.
    pub fn name(&self) -> Cow<'a, str> {
        if self.quoted && self.text.contains('\\') {
            return String::from_utf8(self.bytes()).map_or(self.text.into(), Cow::Owned);
        }
        Cow::Borrowed(self.text)
    }

    /// The number of a numbered name.
    pub fn index(&self) -> Option<u32> {
        let digits = self.text.as_bytes();
        let mut index = 0;
        let mut at = 0;
        if self.quoted || digits.is_empty() || digits.len() > 9 {
            return None;
        }
        while at < digits.len() {
            let digit @ b'0'..=b'9' = digits[at] else { return None };
            index = index * 10 + (digit - b'0') as u32;
            at += 1;
        }
        Some(index)
    }
}

/// For each byte, whether it can be part of a name or a number.
static IN_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-' | b'+' | b'$' | b'\\');
        byte += 1;
    }
    table
};

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::at(text, 0)
    }

    pub fn at(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    pub fn skip_line(&mut self) {
        self.at = self.text[self.at..].find('\n').map_or(self.text.len(), |length| self.at + length);
    }

    // The loops here index bytes, since iterators are several times slower in an unoptimised build script.
    #[inline(always)]
    pub fn next(&mut self) -> Token<'a> {
        let starts_line = self.skip_trivia();
        let bytes = self.text.as_bytes();
        let start = self.at;
        let lead = if start < bytes.len() { bytes[start] } else { 0 };
        let (mut class, mut from) = match lead {
            _ if start == bytes.len() => (Class::End, start),
            b'%' => (Class::Local, start + 1),
            b'@' => (Class::Global, start + 1),
            b'#' => (Class::Hash, start + 1),
            b'!' if self.end_of_name(start + 1) > start + 1 => (Class::Metadata, start + 1),
            b'"' => (Class::String, start),
            b'0'..=b'9' | b'-' | b'+' => (Class::Number, start),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.' | b'$' => (Class::Word, start),
            _ => (Class::Punctuation, start),
        };
        let opening = from + (lead == b'$') as usize;
        let quoted = opening < bytes.len() && bytes[opening] == b'"';
        let to;
        if quoted {
            to = self.end_of(opening + 1, b'"');
            // A comdat keeps its `$`, which alone tells it from a keyword.
            from = if lead == b'$' { start } else { opening + 1 };
            class = if to == bytes.len() { Class::Unterminated } else { class };
            self.at = bytes.len().min(to + 1);
        } else {
            to = match class {
                Class::Punctuation if lead < 0x80 => from + 1,
                Class::Punctuation => from + self.text[from..].chars().next().map_or(1, char::len_utf8),
                _ => self.end_of_name(from),
            };
            self.at = to;
        }
        if self.at < bytes.len()
            && bytes[self.at] == b':'
            && matches!(class, Class::Word | Class::Number | Class::String)
        {
            class = Class::Label;
            self.at += 1;
        }
        Token { class, text: &self.text[from..to], lead, quoted, starts_line, start }
    }

    /// The first byte of the next token, or zero at the end.
    pub fn peek(&self) -> u8 {
        let mut ahead = self.clone();
        ahead.skip_trivia();
        if ahead.at < self.text.len() { self.text.as_bytes()[ahead.at] } else { 0 }
    }

    /// Where the last token ended.
    pub fn position(&self) -> usize {
        self.at
    }

    fn end_of_name(&self, mut at: usize) -> usize {
        let bytes = self.text.as_bytes();
        let length = bytes.len();
        while at < length && IN_NAME[bytes[at] as usize] {
            at += 1;
        }
        at
    }

    fn end_of(&self, mut at: usize, closing: u8) -> usize {
        let bytes = self.text.as_bytes();
        let length = bytes.len();
        while at < length && bytes[at] != closing && (closing != b'\n' || bytes[at] != b'\r') {
            at += 1;
        }
        at
    }

    /// Returns whether it passed the end of a line.
    #[inline(always)]
    fn skip_trivia(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        let mut new_line = self.at == 0;
        let length = bytes.len();
        while at < length {
            match bytes[at] {
                b' ' | b'\t' => at += 1,
                b'\n' | b'\r' => (at, new_line) = (at + 1, true),
                b';' => at = self.end_of(at, b'\n'),
                b'/' if bytes[at..].starts_with(b"/*") => {
                    at = self.text[at + 2..].find("*/").map_or(length, |end| at + end + 4);
                }
                0xef if bytes[at..].starts_with("\u{feff}".as_bytes()) => at += 3,
                _ => break,
            }
        }
        self.at = at;
        new_line
    }
}
