//! `#[spirv]` on a parameter of an entry point.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Error, Result, Type};

use crate::arguments::{self, Argument};
use crate::function::Parameter;
use crate::library;
use crate::vocabulary::{self, Bearers, CLASSES, Class, DECORATIONS, INPUT, OUTPUT, PRIVATE, VARYINGS, WORKGROUP};

#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Value,
    Shared,
    Mutable,
}

/// What the entry point's wrapper does for one parameter.
pub struct Binding {
    pub local: Ident,
    /// Declares the parameter's symbol, and puts the argument in `local`.
    pub statement: TokenStream,
    pub argument: TokenStream,
    pub is_spec_constant: bool,
    /// The parameter that is this one's length.
    pub length: Option<Ident>,
}

/// The wrapper's variable for a parameter. The prefix keeps it from hiding the function.
pub fn local_for(name: &Ident) -> Ident {
    Ident::new(&format!("__spirv_{}", name.unraw()), name.span().resolved_at(Span::mixed_site()))
}

pub fn expand(
    library: &TokenStream,
    entry_path: &str,
    order: usize,
    parameter: &Parameter,
    marks: &[Attribute],
) -> Result<Binding> {
    let span = parameter.span();
    let Some((_, declared)) = &parameter.annotation else {
        return Err(Error::new(span, "an entry point cannot be a method"));
    };
    let (passing, referent) = split_reference(declared);
    let mut arguments = merge(marks)?;
    let (class, class_argument) = take_class(&mut arguments, passing)?;
    let length = take_length(&mut arguments, class, referent)?;
    if length.is_none() {
        check_slice(class, referent)?;
    }
    check_type(class, passing, declared, referent)?;
    let mut words = decorations(class, &arguments)?;
    let has = |name| arguments.iter().any(|argument| argument.name == name);
    if class.is_descriptor() && !(has("descriptor_set") && has("binding")) {
        return Err(Error::new(span, "a resource needs both `descriptor_set` and `binding`"));
    }
    let (class_word, storage) = match class {
        Class::Variable(class) => match &length {
            Some(length) => {
                words.push(format!("length={}", length.unraw()));
                let length = local_for(length);
                (class, quote!(slice(#length)))
            }
            None => (class, quote!(variable())),
        },
        Class::StorageBuffer => ("Descriptor", quote!(buffer(STORAGE_BUFFER))),
        Class::UniformBuffer => ("Descriptor", quote!(buffer(UNIFORM_BUFFER))),
        Class::Handle => {
            let has_attachment = has("input_attachment_index");
            ("Descriptor", quote!(handles(#has_attachment)))
        }
        Class::SpecConstant => {
            let (id, default) = spec_constant(&class_argument.expect("this class is never inferred"))?;
            words.push(format!("SpecId={id}"));
            ("SpecConstant", quote!(spec_constant(#default)))
        }
    };
    let name = parameter.name().unwrap_or_else(|| format_ident!("parameter{order}", span = span));
    words.push(format!("name={}", name.unraw()));
    let before_module = format!("spirv.variable {class_word} of=");
    let after_module = format!("{entry_path} order={order} {}", words.join(" "));
    let passing = Ident::new(["value", "shared", "mutable"][passing as usize], span);
    let conditions = parameter.attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let conditions = quote!(#(#conditions)*);
    let library = library::at(library, span);
    let local = local_for(&name);
    let statement = quote_spanned! {span=>
        #conditions let #local = #library::__parameter!([#before_module, #after_module] #passing #storage #referent);
    };
    let argument = quote!(#conditions #local);
    Ok(Binding { local, statement, argument, is_spec_constant: class == Class::SpecConstant, length })
}

fn take_length(arguments: &mut Vec<Argument>, class: Class, referent: &Type) -> Result<Option<Ident>> {
    let Some(argument) = arguments::take(arguments, "length") else { return Ok(None) };
    if ![WORKGROUP, PRIVATE].contains(&class) || !matches!(bare(referent), Type::Slice(_)) {
        return Err(argument.error("is only for a slice that is `workgroup` or `private`"));
    }
    argument.value("<a parameter that has `spec_constant`>").map(Some)
}

fn check_slice(class: Class, referent: &Type) -> Result<()> {
    let message = match bare(referent) {
        Type::Slice(_) if [WORKGROUP, PRIVATE].contains(&class) => "this slice needs a `length`, or else use an array",
        Type::Slice(_) if !class.is_buffer() => "this cannot be a slice; use an array",
        _ => return Ok(()),
    };
    Err(Error::new_spanned(referent, message))
}

fn merge(marks: &[Attribute]) -> Result<Vec<Argument>> {
    let mut lists = Vec::new();
    for mark in marks {
        lists.push(arguments::parse(mark.meta.require_list()?.tokens.clone())?);
    }
    arguments::distinct(lists.into_iter().flatten())
}

fn split_reference(declared: &Type) -> (Passing, &Type) {
    match bare(declared) {
        Type::Reference(reference) if reference.mutability.is_some() => (Passing::Mutable, &reference.elem),
        Type::Reference(reference) => (Passing::Shared, &reference.elem),
        _ => (Passing::Value, declared),
    }
}

/// The type within parentheses, or within the invisible ones around a macro's `$type`.
fn bare(declared: &Type) -> &Type {
    match declared {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(parenthesised) => bare(&parenthesised.elem),
        _ => declared,
    }
}

/// Removes the argument that names a class, or else infers one.
fn take_class(arguments: &mut Vec<Argument>, passing: Passing) -> Result<(Class, Option<Argument>)> {
    let mut named = CLASSES.iter().filter_map(|(name, class)| Some((*class, arguments::take(arguments, name)?)));
    if let Some((class, argument)) = named.next() {
        if let Some((_, second)) = named.next() {
            return Err(second.error(&format!("and `{}` exclude each other", argument.name)));
        }
        if class != Class::SpecConstant {
            argument.require_bare()?;
        }
        return Ok((class, Some(argument)));
    }
    let is_bound = arguments.iter().any(|argument| argument.name == "descriptor_set" || argument.name == "binding");
    let varying = if passing == Passing::Mutable { OUTPUT } else { INPUT };
    Ok((if is_bound { Class::Handle } else { varying }, None))
}

fn check_type(class: Class, passing: Passing, declared: &Type, referent: &Type) -> Result<()> {
    let message = match bare(referent) {
        Type::Reference(_) | Type::Ptr(_) => "a shader's interface cannot hold a pointer",
        Type::ImplTrait(_) => "an entry point cannot be generic",
        _ if passing == Passing::Mutable && class == Class::Handle => {
            "an image or a sampler is passed as `&`, and a buffer needs `storage_buffer`"
        }
        _ if passing == Passing::Mutable && class.is_read_only() => {
            "a shader cannot write this, so it cannot be `&mut`"
        }
        _ if passing == Passing::Value && !class.is_read_only() => "this is memory, so it must be a reference",
        _ => return Ok(()),
    };
    Err(Error::new_spanned(declared, message))
}

fn decorations(class: Class, arguments: &[Argument]) -> Result<Vec<String>> {
    let mut words = Vec::new();
    let mut place: Option<&Argument> = None;
    for argument in arguments {
        let (word, (bearers, is_bearer)) = decoration(argument)?;
        if !is_bearer(class) {
            return Err(argument.error(&format!("is only for {bearers}")));
        }
        let gives_place = word.starts_with("BuiltIn=") || word.starts_with("Location=");
        if gives_place && let Some(earlier) = place.replace(argument) {
            return Err(argument.error(&format!("and `{}` exclude each other", earlier.name)));
        }
        words.push(word);
    }
    Ok(words)
}

fn decoration(argument: &Argument) -> Result<(String, Bearers)> {
    if let Some((name, operands, bearers)) = vocabulary::find(DECORATIONS, argument) {
        if matches!(operands, vocabulary::Operands::Nothing) {
            argument.require_bare()?;
        }
        return Ok((vocabulary::word(name, operands, argument)?, bearers));
    }
    let built_in = vocabulary::built_in(argument);
    let built_in = built_in.ok_or_else(|| vocabulary::unknown(argument, "a storage class, built-in or decoration"))?;
    argument.require_bare()?;
    Ok((format!("BuiltIn={built_in}"), VARYINGS))
}

/// The id, and the expression of the default if there is one.
fn spec_constant(argument: &Argument) -> Result<(u32, Option<TokenStream>)> {
    let mut nested = argument.nested()?;
    let id = arguments::take(&mut nested, "id");
    let default = arguments::take(&mut nested, "default");
    if let Some(other) = nested.first() {
        return Err(other.error("is neither `id` nor `default`"));
    }
    let id = id.ok_or_else(|| argument.error("needs an id, as in `spec_constant(id = 0)`"))?;
    Ok((id.number()?, default.map(|default| default.value("<constant>")).transpose()?))
}
