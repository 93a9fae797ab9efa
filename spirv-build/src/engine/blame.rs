//! Completes the backend's errors with what only the file system knows.

use std::fs;
use std::path::Path;

use spirv_backend::{Diagnostic, Error, Location};

use super::report::from_here;

/// Gives each diagnostic that has no position its line of the front end's source, or else the shader's `name`.
pub(super) fn place(mut error: Error, name: &str) -> Error {
    for diagnostic in error.diagnostics.iter_mut().filter(|diagnostic| diagnostic.location.is_none()) {
        diagnostic.location = source_line(diagnostic);
        if diagnostic.location.is_none() && !diagnostic.message.contains(name) {
            diagnostic.message = format!("{name}: {}", diagnostic.message);
        }
    }
    error
}

/// Debug info has only the start of an expression, so the word there is underlined.
fn source_line(diagnostic: &Diagnostic) -> Option<Location> {
    let frame = diagnostic.own_frame()?;
    let path = Path::new(&frame.directory).join(&frame.file);
    let bytes = fs::read(&path).ok()?;
    let text = spirv_backend::decode_text(&bytes);
    let mut lines = text.split_inclusive('\n');
    let line_start: usize = lines.by_ref().take(frame.line.checked_sub(1)? as usize).map(str::len).sum();
    let line = lines.next()?;
    let indent = line.len() - line.trim_start().len();
    // Compilers count columns in bytes.
    let start = frame.column.checked_sub(1).map_or(indent, |column| column as usize);
    let rest = line.get(start..)?;
    let length = rest.find(|c| !unicode_ident::is_xid_continue(c)).unwrap_or(rest.len());
    Some(Location::new(&from_here(&path), &text, line_start + start..line_start + start + length))
}
