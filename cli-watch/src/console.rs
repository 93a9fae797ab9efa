//! What the watcher prints, for people or for editors.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use jzon::{JsonValue, object};
use spirv_backend::Diagnostic;
use spirv_build::engine::{Failure, without_colour};

/// Who reads the output.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "programs", derive(clap::ValueEnum))]
#[allow(missing_docs, reason = "clap would print them")]
pub enum Format {
    #[default]
    Human,
    Json,
}

/// A `source` is a path from the shader folder, and is empty for the folder itself.
#[allow(missing_docs, reason = "the manual lists them")]
pub enum Event<'a> {
    Started {
        folder: &'a Path,
        output: &'a Path,
        once: bool,
    },
    Building {
        manifest: &'a str,
    },
    Compiled {
        source: &'a str,
        module: &'a Path,
        elapsed: Duration,
    },
    Failed(&'a Failure),
    NeedsRebuild {
        source: &'a str,
        message: &'a str,
    },
    Removed {
        source: &'a str,
    },
    Warning(&'a str),
    /// A warning as rustc shows it, in colour.
    RustcWarning(&'a str),
    Finished {
        shaders: usize,
        compiled: usize,
        errors: usize,
    },
}

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const WARY: Style = AnsiColor::Yellow.on_default().bold();
const BUSY: Style = AnsiColor::Cyan.on_default().bold();

/// Reports on one shader folder.
#[derive(Clone)]
pub struct Console {
    format: Format,
    /// Set if it is one of several, which the output must tell apart.
    folder: Option<PathBuf>,
}

impl Console {
    /// `folder` is named with each event.
    pub fn new(format: Format, folder: Option<&PathBuf>) -> Self {
        Self { format, folder: folder.cloned() }
    }

    /// A closed terminal or pipe is no reason to stop serving the app, so errors are dropped.
    pub fn report(&self, event: Event) {
        let _ = match self.format {
            // anstream removes the colours unless this is a terminal that wants them.
            Format::Human => anstream::stderr().write_all((human(&event, self.folder.as_deref()) + "\n").as_bytes()),
            Format::Json => {
                let mut object = json(&event);
                if let Some(folder) = &self.folder {
                    object["dir"] = folder.display().to_string().into();
                }
                io::stdout().write_all((object.dump() + "\n").as_bytes())
            }
        };
    }

    pub(crate) fn progress_bar(&self) -> ProgressBar {
        let is_terminal = io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let first_draw = Instant::now() + Duration::from_millis(300);
        let is_enabled = self.format == Format::Human && is_terminal && self.folder.is_none();
        ProgressBar { is_enabled, state: Mutex::new(Drawing { next: first_draw, columns: 0 }) }
    }
}

fn human(event: &Event, folder: Option<&Path>) -> String {
    let status = |style: Style, word: &str, rest: String| format!("{style}{word:>10}{style:#} {rest}");
    // A file's name must not be able to move the cursor.
    let plain = |source: &str| {
        folder.unwrap_or(Path::new("")).join(source).display().to_string().replace(char::is_control, "\u{fffd}")
    };
    let place = folder.map(|folder| format!(" in {}", folder.display())).unwrap_or_default();
    let count = |number: usize, noun: &str| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    match *event {
        Event::Started { folder, output, once } => status(
            GOOD,
            if once { "Building" } else { "Watching" },
            format!("{} → {}", folder.display(), output.display()),
        ),
        Event::Compiled { source, elapsed, .. } => {
            status(GOOD, "Compiled", format!("{} in {:.1} ms", plain(source), milliseconds(elapsed)))
        }
        Event::Building { manifest } => status(GOOD, "Building", plain(manifest)),
        Event::Failed(failure) => failure.render(true).trim_end().to_owned() + "\n",
        Event::RustcWarning(rendered) => format!("{rendered}\n"),
        Event::NeedsRebuild { message, .. } | Event::Warning(message) => format!("{WARY}warning{WARY:#}: {message}"),
        Event::Removed { source } => status(GOOD, "Removed", plain(source)),
        Event::Finished { shaders, errors: 0, .. } => {
            status(GOOD, "Finished", format!("{} up to date{place}", count(shaders, "shader")))
        }
        Event::Finished { shaders, errors, .. } => status(
            BAD,
            "Failed",
            format!("{} with errors, {} up to date{place}", count(errors, "file"), count(shaders, "shader")),
        ),
    }
}

fn json(event: &Event) -> JsonValue {
    match *event {
        Event::Started { folder, output, .. } => {
            object! { "event": "started", "dir": &*folder.to_string_lossy(), "out_dir": &*output.to_string_lossy() }
        }
        Event::Compiled { source, module, elapsed } => object! {
            "event": "compiled", "source": source, "module": &*module.to_string_lossy(), "ms": milliseconds(elapsed),
        },
        Event::Building { manifest } => object! { "event": "building", "source": manifest },
        Event::Failed(failure @ Failure { source, error, .. }) => {
            let diagnostics: Vec<_> = error.diagnostics.iter().map(diagnostic).collect();
            object! { "event": "failed", "source": &**source, "diagnostics": diagnostics, "rendered": failure.render(false) }
        }
        Event::NeedsRebuild { source, message } => {
            object! { "event": "needs-rebuild", "source": source, "message": message }
        }
        Event::Removed { source } => object! { "event": "removed", "source": source },
        Event::Warning(message) => object! { "event": "warning", "message": message },
        Event::RustcWarning(rendered) => object! { "event": "warning", "message": without_colour(rendered) },
        Event::Finished { shaders, compiled, errors } => {
            object! { "event": "finished", "shaders": shaders, "compiled": compiled, "errors": errors }
        }
    }
}

fn diagnostic(diagnostic: &Diagnostic) -> JsonValue {
    let location = diagnostic.location.as_ref();
    object! {
        "message": &*diagnostic.message,
        "help": diagnostic.help.as_deref(),
        "file": location.map(|at| &*at.file),
        "line": location.map(|at| at.line),
        "column": location.map(|at| at.column),
        "origin": diagnostic.origin.as_deref(),
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

/// Appears only once an update has taken a while, and is erased when dropped.
pub struct ProgressBar {
    is_enabled: bool,
    state: Mutex<Drawing>,
}

struct Drawing {
    next: Instant,
    /// How many are in use.
    columns: usize,
}

impl ProgressBar {
    const WIDTH: usize = 30;

    pub fn show(&self, done: usize, total: usize) {
        let Ok(mut state) = self.state.try_lock() else { return };
        if self.is_enabled && state.next <= Instant::now() {
            let bar = format!("[{:1$}] {done}/{total}", "=".repeat(Self::WIDTH * done / total), Self::WIDTH);
            let _ = write!(anstream::stderr(), "\r{BUSY}{:>10}{BUSY:#} {bar}", "Compiling");
            *state = Drawing { next: Instant::now() + Duration::from_millis(50), columns: 11 + bar.len() };
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        if let Ok(Drawing { columns: columns @ 1.., .. }) = self.state.get_mut() {
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(*columns));
        }
    }
}
