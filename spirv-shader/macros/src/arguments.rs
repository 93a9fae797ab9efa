//! The grammar of arguments, which `#[spirv]` and `Image!` share: `name`, `name = value` and `name(tokens)`.

use std::fmt;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, LitInt, Result, Token};

pub struct Argument {
    pub name: Ident,
    value: Option<TokenStream>,
    list: Option<TokenStream>,
}

impl Parse for Argument {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut argument = Self { name: Ident::parse_any(input)?, value: None, list: None };
        if input.parse::<Option<Token![=]>>()?.is_some() {
            argument.value = Some(input.parse::<Expr>()?.into_token_stream());
        } else if input.peek(syn::token::Paren) {
            let list;
            syn::parenthesized!(list in input);
            argument.list = Some(list.parse()?);
        }
        Ok(argument)
    }
}

/// One side of a workgroup.
#[derive(Clone, PartialEq)]
pub enum Extent {
    Fixed(u32),
    /// The value of the parameter of that name, which is a specialisation constant.
    Specialised(Ident),
}

impl Parse for Extent {
    fn parse(input: ParseStream) -> Result<Self> {
        match input.parse()? {
            Some(name) => Ok(Self::Specialised(name)),
            None => input.parse::<LitInt>()?.base10_parse().map(Self::Fixed),
        }
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fixed(size) => size.fmt(formatter),
            Self::Specialised(name) => name.unraw().fmt(formatter),
        }
    }
}

/// Parses arguments between commas.
pub fn parse(tokens: TokenStream) -> Result<Vec<Argument>> {
    distinct(Punctuated::<Argument, Token![,]>::parse_terminated.parse2(tokens)?)
}

/// Refuses a name that comes twice.
pub fn distinct(all: impl IntoIterator<Item = Argument>) -> Result<Vec<Argument>> {
    let mut arguments: Vec<Argument> = Vec::new();
    for argument in all {
        if arguments.iter().any(|earlier| earlier.name == argument.name) {
            return Err(argument.error("is given twice"));
        }
        arguments.push(argument);
    }
    Ok(arguments)
}

/// Removes the argument of that name.
pub fn take(arguments: &mut Vec<Argument>, name: &str) -> Option<Argument> {
    let position = arguments.iter().position(|argument| argument.name == name)?;
    Some(arguments.remove(position))
}

impl Argument {
    /// An error at the name, which `complaint` follows in the message.
    pub fn error(&self, complaint: &str) -> Error {
        Error::new(self.name.span(), format!("`{}` {complaint}", self.name))
    }

    pub fn is_bare(&self) -> bool {
        self.value.is_none() && self.list.is_none()
    }

    pub fn require_bare(&self) -> Result<()> {
        if self.is_bare() { Ok(()) } else { Err(self.error("takes no value")) }
    }

    /// What follows `=`. `form` shows the user what is expected there.
    pub fn value<T: Parse>(&self, form: &str) -> Result<T> {
        let value = self.value.clone().and_then(|value| syn::parse2(value).ok());
        value.ok_or_else(|| self.error(&format!("is written `{} = {form}`", self.name)))
    }

    pub fn number(&self) -> Result<u32> {
        self.value::<LitInt>("<integer literal>")?.base10_parse()
    }

    /// The sizes between the parentheses.
    pub fn sizes(&self) -> Result<Vec<Extent>> {
        let list = self.list.clone().unwrap_or_default();
        Ok(Punctuated::<Extent, Token![,]>::parse_terminated.parse2(list)?.into_iter().collect())
    }

    /// The arguments between the parentheses, which may be absent.
    pub fn nested(&self) -> Result<Vec<Argument>> {
        if self.value.is_some() {
            return Err(self.error("takes its arguments in parentheses"));
        }
        parse(self.list.clone().unwrap_or_default())
    }
}
