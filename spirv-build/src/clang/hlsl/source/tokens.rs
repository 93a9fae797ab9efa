//! Preprocessed source as tokens, which can be replaced one by one. Lines stay where they are.

use std::ops::Range;

/// These start a block of declarations, where others start one of statements.
const SCOPES: [&str; 5] = ["struct", "class", "cbuffer", "tbuffer", "namespace"];

#[rustfmt::skip]
const LANES: [&str; 21] = [
    "bool", "int", "uint", "dword", "half", "float", "double",
    "min10float", "min16float", "min12int", "min16int", "min16uint",
    "int16_t", "int32_t", "int64_t", "uint16_t", "uint32_t", "uint64_t", "float16_t", "float32_t", "float64_t",
];

struct Token<'a> {
    /// A word, a number, a string, or one other character.
    text: &'a str,
    offset: usize,
    replacement: Option<String>,
    /// These stand around it, whatever replaces it.
    prefix: String,
    suffix: String,
}

pub(super) struct Tokens<'a> {
    source: &'a str,
    tokens: Vec<Token<'a>>,
}

/// Such as `vk::location(1)`, within the brackets of a list of attributes.
pub(super) struct Attribute<'a> {
    pub name: &'a str,
    pub arguments: Range<usize>,
    pub whole: Range<usize>,
}

fn is_in_word(c: char) -> bool {
    c == '_' || c.is_ascii_alphanumeric() || !c.is_ascii()
}

/// Such as `uint`, `float3x4` or `min16int2`.
pub(super) fn is_number_type(name: &str) -> bool {
    let is_shape = |rest: &str| matches!(rest.as_bytes(), [] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4']);
    LANES.iter().any(|lane| name.strip_prefix(lane).is_some_and(is_shape))
}

fn token_length(rest: &str) -> usize {
    let mut previous = ' ';
    let end = if let Some(quote) = rest.chars().next().filter(|first| "\"'".contains(*first)) {
        let closes = |c: char| {
            let is_escaped = previous == '\\';
            previous = if is_escaped { ' ' } else { c };
            c == quote && !is_escaped
        };
        rest[1..].find(closes).map(|end| end + 2)
    } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
        rest.find(|c| {
            let follows_exponent = matches!(std::mem::replace(&mut previous, c), 'e' | 'E');
            !(is_in_word(c) || c == '.' || follows_exponent && "+-".contains(c))
        })
    } else {
        rest.find(|c| !is_in_word(c))
    };
    end.unwrap_or(rest.len()).max(1)
}

/// How a token changes the depth of brackets.
fn nesting(token: &str, opening: &str, closing: &str) -> i32 {
    i32::from(token.starts_with(|c| opening.contains(c))) - i32::from(token.starts_with(|c| closing.contains(c)))
}

fn lines_with_offsets(source: &str) -> impl Iterator<Item = (usize, &str)> {
    source.split_inclusive('\n').scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)))
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut tokens = Vec::new();
        for (start, line) in lines_with_offsets(source).filter(|(_, line)| !line.starts_with('#')) {
            let mut rest = line.trim_ascii_start();
            while !rest.is_empty() {
                let (text, after) = rest.split_at(token_length(rest));
                let offset = start + line.len() - rest.len();
                tokens.push(Token { text, offset, replacement: None, prefix: String::new(), suffix: String::new() });
                rest = after.trim_ascii_start();
            }
        }
        Self { source, tokens }
    }

    /// The argument of each pragma of this name, with the position that follows it.
    pub fn pragmas(&self, name: &str) -> Vec<(usize, &'a str)> {
        let read = |(offset, line): (usize, &'a str)| {
            let argument = line.strip_prefix("#pragma ")?.strip_prefix(name)?.trim().trim_matches(['(', ')', ' ']);
            Some((self.tokens.partition_point(|token| token.offset < offset), argument))
        };
        lines_with_offsets(self.source).filter_map(read).collect()
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn positions(&self) -> Range<usize> {
        0..self.len()
    }

    /// As it was written. It is empty past the end.
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    pub fn text_before(&self, at: usize) -> &'a str {
        at.checked_sub(1).map_or("", |before| self.text(before))
    }

    /// A name or a number.
    pub fn is_word(&self, at: usize) -> bool {
        self.text(at).contains(is_in_word) && !self.text(at).starts_with(['"', '\''])
    }

    pub fn is_name(&self, at: usize) -> bool {
        self.text(at).starts_with(|c: char| is_in_word(c) && !c.is_ascii_digit())
    }

    /// Whether it follows a `.` or a `::`.
    pub fn is_qualified(&self, at: usize) -> bool {
        self.text_before(at) == "." || at >= 2 && self.spelling(at - 2, "::").is_some()
    }

    /// Whether this is the keyword `word` in front of a type, and not a variable of that name.
    pub fn is_modifier(&self, at: usize, word: &str) -> bool {
        self.text(at) == word && self.is_name(at + 1)
    }

    pub fn starts_with(&self, at: usize, texts: &[&str]) -> bool {
        texts.iter().zip(at..).all(|(text, position)| self.text(position) == *text)
    }

    /// The tokens from `at` on that make up `text`, with no space between them.
    pub fn spelling(&self, at: usize, text: &str) -> Option<Range<usize>> {
        let first = self.tokens.get(at)?;
        let length = if self.is_word(at) { 1 } else { text.len() };
        let is_whole = !self.is_word(at) || first.text == text;
        (self.source[first.offset..].starts_with(text) && is_whole).then_some(at..at + length)
    }

    /// The position of the bracket that matches the one at `open`. Any other token closes itself.
    pub fn closing(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        (open..self.len()).find(|&at| {
            depth += nesting(self.text(at), "([{", ")]}");
            depth == 0
        })
    }

    /// Splits declarations at their commas.
    pub fn items(&self, list: Range<usize>) -> Vec<Range<usize>> {
        let mut depth = 0;
        let mut start = list.start;
        let ends_item = |&at: &usize| {
            depth += nesting(self.text(at), "([{<", ")]}>");
            depth == 0 && self.text(at) == ","
        };
        let ends = list.clone().filter(ends_item).chain([list.end]);
        ends.map(|end| std::mem::replace(&mut start, end + 1)..end).collect()
    }

    pub fn statement_start(&self, at: usize) -> usize {
        (0..at).rfind(|&before| matches!(self.text(before), ";" | "{" | "}")).map_or(0, |before| before + 1)
    }

    /// The end of the block around `at`, or of the source.
    pub fn block_end(&self, at: usize) -> usize {
        let mut outermost = std::iter::successors(Some(at), |&next| Some(self.closing(next)? + 1));
        outermost.find(|&next| self.text(next) == "}").unwrap_or(self.len())
    }

    /// The position of the name that this statement declares, if it is a `typedef` or a `using`.
    pub fn alias_declared(&self, at: usize) -> Option<usize> {
        let start = self.statement_start(at);
        if self.text(start) == "using" {
            return Some(start + 1);
        }
        self.follows_keyword(at, &["typedef"]).then(|| (at..self.len()).find(|&last| self.text(last + 1) == ";"))?
    }

    /// Whether the statement has one of these before `at`, other than as the kind of a template's parameter.
    pub fn follows_keyword(&self, at: usize, keywords: &[&str]) -> bool {
        let is_keyword = |at| keywords.contains(&self.text(at)) && !matches!(self.text_before(at), "<" | ",");
        (self.statement_start(at)..at).any(is_keyword)
    }

    /// The positions that are in no function's body, and between no parentheses.
    pub fn outside_functions(&self) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| {
            let is_skipped = self.text(at) == "(" || self.text(at) == "{" && !self.follows_keyword(at, &SCOPES);
            Some(if is_skipped { self.closing(at)? } else { at } + 1)
        };
        std::iter::successors(Some(0), next).take_while(|&at| at < self.len())
    }

    pub fn vk_attribute(&self, at: usize) -> Option<Attribute<'a>> {
        if !self.starts_with(at, &["vk", ":", ":"]) || !matches!(self.text_before(at), "[" | ",") {
            return None;
        }
        let name = self.text(at + 3);
        let after_name = at + 4;
        if self.text(after_name) != "(" {
            return Some(Attribute { name, arguments: after_name..after_name, whole: at..after_name });
        }
        let end = self.closing(after_name)?;
        Some(Attribute { name, arguments: after_name + 1..end, whole: at..end + 1 })
    }

    /// The argument of an attribute that takes a number. A macro may have left a sum.
    pub fn number_in(&self, attribute: &Attribute) -> Result<u32, String> {
        let terms =
            attribute.arguments.clone().map(|at| self.text(at)).filter(|text| !matches!(*text, "(" | ")" | "+"));
        let mut numbers = terms.map(|text| text.trim_end_matches(['u', 'U']).parse::<u32>().ok());
        let sum =
            numbers.next().flatten().and_then(|first| numbers.try_fold(first, |sum, term| sum.checked_add(term?)));
        let message = format!("`vk::{}` takes a decimal number, or a sum of them", attribute.name);
        sum.ok_or_else(|| self.error(attribute.whole.start, &message))
    }

    /// The argument of an attribute that takes a string.
    pub fn string_in(&self, attribute: &Attribute) -> &'a str {
        self.text(attribute.arguments.start).trim_matches('"')
    }

    pub fn replace(&mut self, at: usize, text: String) {
        self.tokens[at].replacement = Some(text);
    }

    pub fn prepend(&mut self, at: usize, text: &str) {
        self.tokens[at].prefix.insert_str(0, text);
    }

    pub fn append(&mut self, at: usize, text: &str) {
        self.tokens[at].suffix += text;
    }

    /// Leaves spaces, so that the columns in clang's messages hold.
    pub fn remove(&mut self, positions: Range<usize>) {
        for at in positions {
            self.replace(at, " ".repeat(self.text(at).len()));
        }
    }

    /// These tokens as they are now, on one line.
    pub fn spell(&self, positions: impl Iterator<Item = usize>) -> String {
        let spell = |at: usize| {
            let token = &self.tokens[at];
            let is_spaced = self.source[..token.offset].ends_with(char::is_whitespace);
            [if is_spaced { " " } else { "" }, &token.prefix, token.current(), &token.suffix]
        };
        positions.flat_map(spell).collect()
    }

    pub fn rewritten(&self) -> String {
        let mut text = String::with_capacity(self.source.len());
        let mut copied = 0;
        for token in &self.tokens {
            text.extend([&self.source[copied..token.offset], &token.prefix, token.current(), &token.suffix]);
            copied = token.offset + token.text.len();
        }
        text + &self.source[copied..]
    }

    /// A message that starts with the file and the line.
    pub fn error(&self, at: usize, message: &str) -> String {
        let Line { file, number, text } = self.line(at);
        format!("{file}:{number}: error: {message}\n{number:5} | {}", text.trim_end())
    }

    /// A directive that gives the line after it the place of this token.
    pub fn line_marker(&self, at: usize) -> String {
        let Line { file, number, .. } = self.line(at);
        format!("# {number} \"{file}\"")
    }

    fn line(&self, at: usize) -> Line<'a> {
        let offset = self.tokens.get(at).map_or(self.source.len(), |token| token.offset);
        let mut line = Line { file: "", number: 1, text: "" };
        for (start, text) in lines_with_offsets(self.source) {
            if offset < start + text.len() {
                return Line { text, ..line };
            }
            line = Line::after_marker(text).unwrap_or(Line { number: line.number.saturating_add(1), ..line });
        }
        line
    }
}

impl Token<'_> {
    fn current(&self) -> &str {
        self.replacement.as_deref().unwrap_or(self.text)
    }
}

/// A line, in the place that the line markers give it.
struct Line<'a> {
    file: &'a str,
    number: u64,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn after_marker(marker: &'a str) -> Option<Self> {
        let (number, rest) = marker.strip_prefix("# ")?.split_once(" \"")?;
        Some(Self { file: rest.rsplit_once('"')?.0, number: number.parse().ok()?, text: "" })
    }
}
