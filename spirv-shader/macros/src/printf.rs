//! `debug_printf!`, which gives each value the type that its place in the format asks for.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::ParseStream;
use syn::{Error, LitStr, Result, Token};

struct Conversion {
    letters: &'static str,
    lane_type: &'static str,
    /// What follows the colon in Rust's format, for the host.
    host_style: &'static str,
}

const fn conversion(letters: &'static str, lane_type: &'static str, host_style: &'static str) -> Conversion {
    Conversion { letters, lane_type, host_style }
}

/// Those of the validation layer. Longer spellings come first.
const CONVERSIONS: [Conversion; 6] = [
    conversion("ul lu", "u64", "?"),
    conversion("lx", "u64", "x?"),
    conversion("d i", "i32", "?"),
    conversion("u o", "u32", "?"),
    conversion("x X", "u32", "x?"),
    conversion("a A e E f F g G", "f32", "?"),
];

struct Placeholder {
    conversion: &'static Conversion,
    lanes: Option<usize>,
}

/// The input is the library's path, the line's end, the format, and the values, each as one token tree.
pub fn expand(input: ParseStream) -> Result<TokenStream> {
    let library: TokenTree = input.parse()?;
    let end: LitStr = input.parse()?;
    let literal: LitStr = input.parse()?;
    let mut values = Vec::new();
    while input.parse::<Option<Token![,]>>()?.is_some() {
        values.push(input.parse::<TokenTree>()?);
    }
    let format = literal.value() + &end.value();
    let (placeholders, host_format) = parse(&format).map_err(|message| Error::new(literal.span(), message))?;
    if placeholders.len() != values.len() {
        let message = format!("the format takes {} values, and is given {}", placeholders.len(), values.len());
        return Err(Error::new(literal.span(), message));
    }
    let operands = placeholders.iter().zip(&values).enumerate().map(|(index, (placeholder, value))| {
        let local = format_ident!("value{index}", span = Span::mixed_site());
        let lane = format_ident!("{}", placeholder.conversion.lane_type);
        match placeholder.lanes {
            Some(lanes) => quote!(#local: [#lane; #lanes] = #library::__private::lanes::<#lane, #lanes>(#value);),
            None => quote!(#local: #lane = #value;),
        }
    });
    let device_format = format + "\0";
    Ok(quote!(#library::__printf!(#device_format #host_format #(#operands)*)))
}

/// The placeholders, and the same format in Rust's notation.
fn parse(format: &str) -> std::result::Result<(Vec<Placeholder>, String), String> {
    if format.contains('\0') {
        return Err("a format cannot hold a NUL".to_owned());
    }
    let escape = |text: &str| text.replace('{', "{{").replace('}', "}}");
    let mut placeholders = Vec::new();
    let mut host_format = String::new();
    let mut rest = format;
    while let Some((text, specifier)) = rest.split_once('%') {
        host_format += &escape(text);
        if let Some(after) = specifier.strip_prefix('%') {
            host_format.push('%');
            rest = after;
            continue;
        }
        let (placeholder, after) = placeholder(specifier).ok_or_else(|| {
            let word = specifier.split(' ').next().unwrap_or_default().trim_end();
            format!("`%{word}` is not a conversion, such as `%d`, `%u`, `%x`, `%lu`, `%1.2f` or `%v3f`")
        })?;
        host_format += &format!("{{:{}}}", placeholder.conversion.host_style);
        placeholders.push(placeholder);
        rest = after;
    }
    Ok((placeholders, host_format + &escape(rest)))
}

/// Parses what follows a `%`, and returns the rest too.
fn placeholder(specifier: &str) -> Option<(Placeholder, &str)> {
    let after_precision = specifier.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let vector = (2..=4).find_map(|lanes| Some((Some(lanes), after_precision.strip_prefix(&format!("v{lanes}"))?)));
    let (lanes, letters) = vector.unwrap_or((None, after_precision));
    CONVERSIONS.iter().find_map(|conversion| {
        let rest = conversion.letters.split(' ').find_map(|spelling| letters.strip_prefix(spelling))?;
        Some((Placeholder { conversion, lanes }, rest))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_format_gives_types_and_the_host_s_format() {
        let (placeholders, host_format) = super::parse("{%d} 100%% %1.2v3f %lx%ul %us").unwrap();
        let types: Vec<_> = placeholders.iter().map(|it| (it.conversion.lane_type, it.lanes)).collect();
        assert_eq!(types, [("i32", None), ("f32", Some(3)), ("u64", None), ("u64", None), ("u32", None)]);
        assert_eq!(host_format, "{{{:?}}} 100% {:?} {:x?}{:?} {:?}s");
    }
}
