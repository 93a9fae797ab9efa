//! The procedural macros of `spirv-shader`, which exports and documents them.
//!
//! They parse and check. What they write is a call of one of the library's declarative macros, because only those can
//! know whether the code is compiled for a device, and can hold `unsafe` without tripping the user's lints.

mod arguments;
mod composite;
mod entry_point;
mod function;
mod image;
mod library;
mod parameter;
mod printf;
mod vocabulary;

use proc_macro::TokenStream;
use quote::quote;
use syn::Error;

use function::Function;

#[allow(missing_docs, reason = "the library documents it, where examples can run")]
#[proc_macro_attribute]
pub fn spirv(arguments: TokenStream, item: TokenStream) -> TokenStream {
    entry_point::expand(&library::path(), arguments.into(), item.into()).into()
}

/// Makes a function panic when it is called on the host.
#[proc_macro_attribute]
pub fn gpu_only(_arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut function = syn::parse_macro_input!(item as Function);
    let library = library::path();
    let name = function.name.to_string();
    function.prepend(quote!(#library::__private::require_device(#name);));
    quote!(#function).into()
}

/// Derives `ScalarComposite` for a struct whose fields have it, or for an enum that converts to and from its `repr`.
#[proc_macro_derive(ScalarComposite)]
pub fn scalar_composite(item: TokenStream) -> TokenStream {
    let item = syn::parse_macro_input!(item);
    composite::expand(&library::path(), item).unwrap_or_else(Error::into_compile_error).into()
}

/// `Image!`, after the library's path.
#[doc(hidden)]
#[proc_macro]
pub fn image_type(input: TokenStream) -> TokenStream {
    syn::parse_macro_input!(input with image::expand).into()
}

/// `debug_printf!`, after the library's path and the text that ends the line.
#[doc(hidden)]
#[proc_macro]
pub fn printf(input: TokenStream) -> TokenStream {
    syn::parse_macro_input!(input with printf::expand).into()
}
