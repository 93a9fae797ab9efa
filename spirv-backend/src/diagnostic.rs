//! Errors as users see them, and the lighter form in which passes report them.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// Why a compilation failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// At least one.
    pub diagnostics: Vec<Diagnostic>,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where it is.
    pub location: Option<Location>,
    /// The position in the front end's source, as `file:line:column`, if the IR has debug info.
    pub origin: Option<String>,
}

/// A stretch of one line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file's name, as its [`Source`](crate::Source) gives it.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    line_text: String,
    span_in_line: Range<usize>,
}

impl Location {
    /// Locates a range of bytes in `text`. A range of several lines is cut to its first.
    pub fn new(file: &str, text: &str, span: Range<usize>) -> Self {
        let boundary = |at: usize| (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let start = boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        Self {
            file: file.to_owned(),
            line: text[..line_start].matches('\n').count() as u32 + 1,
            column: text[line_start..start].chars().count() as u32 + 1,
            line_text: text[line_start..line_end].to_owned(),
            span_in_line: start - line_start..boundary(span.end).clamp(start, line_end) - line_start,
        }
    }
}

impl Diagnostic {
    /// A diagnostic with neither place nor advice.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, location: None, origin: None }
    }

    /// Says where the fault is.
    #[must_use]
    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    /// Says what to do.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn report(&self) -> Group<'_> {
        let snippet = self.location.iter().map(|at| {
            let underline = AnnotationKind::Primary.span(at.span_in_line.clone());
            Snippet::source(&at.line_text).line_start(at.line as usize).path(&at.file).annotation(underline)
        });
        Group::with_title(Level::ERROR.primary_title(&self.message))
            .elements(snippet)
            .elements(self.origin.iter().map(|origin| Level::NOTE.message(format!("compiled from {origin}"))))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)))
    }
}

impl Error {
    /// The diagnostics in rustc's style, with or without terminal colours.
    pub fn render(&self, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let reports: Vec<_> = self.diagnostics.iter().map(|one| renderer.render(&[one.report()])).collect();
        reports.join("\n\n")
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(false))
    }
}

impl std::error::Error for Error {}

/// A byte offset into the linked files, laid end to end.
pub(crate) type Position = u32;

/// A diagnostic whose line and column have not been worked out.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub message: String,
    pub help: Option<String>,
    pub at: Option<Position>,
}

pub(crate) type Fallible<T = ()> = Result<T, Box<Fault>>;

/// Makes a [`Fault`] from a format string.
macro_rules! fault {
    ($($format:tt)*) => {
        Box::new($crate::diagnostic::Fault { message: format!($($format)*), help: None, at: None })
    };
}
pub(crate) use fault;

impl Fault {
    /// Places the fault, unless code closer to it already has.
    pub fn at(mut self: Box<Self>, position: Position) -> Box<Self> {
        self.at.get_or_insert(position);
        self
    }

    pub fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn closest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // A suggestion is not worth a long search.
    let near = candidates.filter(|candidate| word.len() <= 100 && candidate.len().abs_diff(word.len()) <= 3).take(2000);
    let (distance, best) =
        near.map(|candidate| (edit_distance(word.as_bytes(), candidate.as_bytes()), candidate)).min()?;
    // What two names start with, such as `llvm.spv.`, says nothing of how alike they are.
    let own_part = word.rsplit_once('.').map_or(word, |(_, last)| last);
    (distance <= (own_part.len() / 3).clamp(1, 3)).then_some(best)
}

/// How many bytes must be added, dropped, changed or swapped with a neighbour to turn one word into the other.
fn edit_distance(a: &[u8], b: &[u8]) -> usize {
    let mut table = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            table[i][j] = match (&a[..i], &b[..j]) {
                ([], _) | (_, []) => i + j,
                ([.., x], [.., y]) if x == y => table[i - 1][j - 1],
                ([.., w, x], [.., y, z]) if (w, x) == (z, y) => table[i - 2][j - 2] + 1,
                _ => table[i - 1][j - 1].min(table[i - 1][j]).min(table[i][j - 1]) + 1,
            };
        }
    }
    table[a.len()][b.len()]
}
