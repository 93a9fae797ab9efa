//! One source may give several modules, each with settings of its own.
//!
//! A variant counts as a source, whose path is `lit.frag//shadows`. No file's path has two slashes in a row.

const SEPARATOR: &str = "//";

/// The path of the file or the entry point, and the variant of it.
pub(crate) fn split(source: &str) -> (&str, Option<&str>) {
    source.split_once(SEPARATOR).map_or((source, None), |(file, variant)| (file, Some(variant)))
}

pub(crate) fn file_of(source: &str) -> &str {
    split(source).0
}

pub(crate) fn join(file: &str, variant: Option<&str>) -> String {
    variant.map_or_else(|| file.to_owned(), |variant| format!("{file}{SEPARATOR}{variant}"))
}

/// A variant's name is part of paths and of identifiers.
pub(crate) fn check_name(name: &str) -> Result<(), String> {
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_') {
        return Err("a variant's name is made of ASCII letters, digits, `-` and `_`".to_owned());
    }
    Ok(())
}
