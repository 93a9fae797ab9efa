//! Errors as users see them, and the lighter form in which passes report them.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// Why a compilation failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// What sort of failure it is.
    pub kind: ErrorKind,
    /// At least one.
    pub diagnostics: Vec<Diagnostic>,
}

/// The sorts of failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is not well-formed, or its files do not link.
    Input,
    /// The program is well-formed, and the target cannot run it.
    #[default]
    Unsupported,
    /// The input lies past one of the documented limits.
    Limit,
    /// A bug in the compiler.
    Internal,
}

impl ErrorKind {
    /// Until the program is loaded, what is refused is the input itself.
    pub(crate) fn before_compiling(self) -> Self {
        if self == Self::Unsupported { Self::Input } else { self }
    }
}

/// A place in a front end's source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The function around it, or nothing.
    pub function: String,
    /// What `file` is relative to, unless it is absolute.
    pub directory: String,
    /// As the front end was given it.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, or 0 if it is not known.
    pub column: u32,
}

impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)?;
        if self.column == 0 { Ok(()) } else { write!(out, ":{}", self.column) }
    }
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where it is.
    pub location: Option<Location>,
    /// The position in the front end's source, as `file:line:column`, if the IR has debug info.
    pub origin: Option<String>,
    /// The place in that source, and then the calls that lead there. One of them is the `origin`.
    pub frames: Vec<Frame>,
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
        Self { message: message.into(), help: None, location: None, origin: None, frames: Vec::new() }
    }

    /// The innermost frame in the user's own code, as against that of a library or a header that came with a tool.
    pub fn own_frame(&self) -> Option<&Frame> {
        let outermost = &self.frames.last()?.file;
        let is_separator = |c| c == '/' || c == '\\';
        let folder = outermost.rfind("src/").or(outermost.rfind("src\\")).or(outermost.rfind(is_separator));
        let project = &outermost[..folder.unwrap_or(0)];
        let is_relative = |frame: &Frame| std::path::Path::new(&frame.file).is_relative();
        let directory = &self.frames.last()?.directory;
        let is_own = |frame: &&Frame| match project {
            "" => is_relative(frame) && frame.directory == *directory || frame.file == *outermost,
            _ => frame.file.starts_with(project) && frame.directory == *directory,
        };
        self.frames.iter().find(is_own)
    }

    pub(crate) fn set_frames(&mut self, frames: Vec<Frame>) {
        self.frames = frames;
        // The user knows the function that is wrapped around an entry point only as its attribute.
        if let Some(wrapper) = self.frames.last_mut().filter(|outermost| outermost.function == "__spirv_entry") {
            wrapper.function = "#[spirv]".into();
        }
        self.frames.dedup_by(|outer, inner| (&outer.file, outer.line) == (&inner.file, inner.line));
        self.origin = self.own_frame().map(Frame::to_string);
    }

    /// What the lines alone do not show of where the fault is.
    fn notes(&self) -> Vec<String> {
        let frame = self.own_frame();
        let is_shown = self
            .location
            .as_ref()
            .is_none_or(|at| frame.is_some_and(|frame| at.line == frame.line && at.file.ends_with(&frame.file)));
        let origin = self.origin.iter().filter(|_| !is_shown).map(|origin| format!("compiled from {origin}"));
        let call = |(depth, frame): (usize, &Frame)| {
            let relation = if depth == 0 { "in" } else { "called from" };
            format!("{relation} `{}` at {frame}", frame.function)
        };
        let calls = self.frames.iter().enumerate().filter(|_| self.frames.len() > 1).map(call);
        origin.chain(calls).collect()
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
        let unseen = self.own_frame().filter(|_| self.location.is_none());
        let origin = unseen.map(|at| Origin::path(at.to_string()));
        Group::with_title(Level::ERROR.primary_title(&self.message))
            .elements(snippet)
            .elements(origin)
            .elements(self.notes().into_iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)))
    }
}

impl Error {
    /// An error with at least one diagnostic.
    pub fn new(kind: ErrorKind, diagnostics: Vec<Diagnostic>) -> Self {
        Self { kind, diagnostics }
    }
    /// The diagnostics in rustc's style, with or without terminal colours.
    pub fn render(&self, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let reports: Vec<_> = self.diagnostics.iter().map(|one| renderer.render(&[one.report()])).collect();
        reports.join("\n\n")
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(ErrorKind::Input, vec![diagnostic])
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
    pub kind: ErrorKind,
    pub message: String,
    pub help: Option<String>,
    pub at: Option<Position>,
}

pub(crate) type Fallible<T = ()> = Result<T, Box<Fault>>;

/// Makes a [`Fault`] from a format string.
macro_rules! fault {
    ($($format:tt)*) => {
        $crate::diagnostic::Fault::new($crate::ErrorKind::Unsupported, format!($($format)*))
    };
}
pub(crate) use fault;

/// The same, for input that lies past a limit.
macro_rules! excess {
    ($($format:tt)*) => {
        $crate::diagnostic::Fault::new($crate::ErrorKind::Limit, format!($($format)*))
    };
}
pub(crate) use excess;

impl Fault {
    pub fn new(kind: ErrorKind, message: String) -> Box<Self> {
        Box::new(Self { kind, message, help: None, at: None })
    }

    pub fn internal(what: impl fmt::Display) -> Box<Self> {
        Self::new(ErrorKind::Internal, format!("internal compiler error: {what}"))
            .help("this is a bug in spirv-backend: please report it, with this file")
    }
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
