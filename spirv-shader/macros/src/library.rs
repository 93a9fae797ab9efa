//! Finds the name under which the crate being compiled knows `spirv-shader`.

use std::path::Path;
use std::sync::OnceLock;
use std::{env, fs};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;

/// The path of the library's root. An attribute has no `$crate`.
pub fn path() -> TokenStream {
    static DEPENDENCY: OnceLock<Option<String>> = OnceLock::new();
    let identifier = |name| Ident::new_raw(name, Span::call_site());
    match DEPENDENCY.get_or_init(|| compiler_arguments().find_map(|argument| dependency_name(&argument))) {
        Some(name) => {
            let name = identifier(name);
            quote!(::#name)
        }
        None => {
            // A relative path, so that `use shared::spirv_std;` serves a crate that has the library at second hand.
            let name = identifier(guess_from_manifest());
            quote!(#name)
        }
    }
}

/// That path as if it were written at `span`. Debug info gives a macro's items the line of the macro's path.
pub fn at(path: &TokenStream, span: Span) -> TokenStream {
    let move_token = |mut token: TokenTree| {
        token.set_span(span);
        token
    };
    path.clone().into_iter().map(move_token).collect()
}

/// A macro runs in the compiler's process, whose `--extern` arguments have every renaming resolved.
fn compiler_arguments() -> impl Iterator<Item = String> {
    env::args_os().flat_map(|argument| {
        let argument = argument.to_string_lossy().into_owned();
        match argument.strip_prefix('@') {
            Some(file) => fs::read_to_string(file).unwrap_or_default().lines().map(String::from).collect(),
            None => vec![argument],
        }
    })
}

/// The name in `[--extern=][options:]name=file`, if the file is the library.
fn dependency_name(argument: &str) -> Option<String> {
    let (name, file) = argument.trim_start_matches("--extern=").split_once('=')?;
    let stem = Path::new(file).file_name()?.to_str()?.split(['-', '.']).next()?;
    let name = name.rsplit(':').next()?;
    (stem == "libspirv_shader").then(|| name.to_owned())
}

/// An editor runs macros outside the compiler, so only the two usual names work there.
fn guess_from_manifest() -> &'static str {
    let folder = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let manifest = fs::read_to_string(Path::new(&folder).join("Cargo.toml")).unwrap_or_default();
    let is_own_name = |line: &str| line.trim_start().starts_with("spirv-shader") || line.contains(".spirv-shader]");
    if manifest.lines().any(is_own_name) { "spirv_shader" } else { "spirv_std" }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_library_s_own_file_gives_a_name() {
        for (argument, name) in [
            ("spirv_std=/deps/libspirv_shader-0a1b.rmeta", Some("spirv_std")),
            ("--extern=priv:gpu=/a=b/libspirv_shader.rlib", Some("gpu")),
            ("spirv_shader_macros=/deps/libspirv_shader_macros-0a1b.so", None),
            ("--edition=2021", None),
        ] {
            assert_eq!(super::dependency_name(argument).as_deref(), name, "{argument}");
        }
    }
}
