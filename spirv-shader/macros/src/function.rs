//! Splits a function into its parameters and the tokens around them.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Generics, Result, ReturnType, Token, Type};

pub struct Function {
    pub attributes: Vec<Attribute>,
    /// The visibility and the qualifiers, up to and with `fn`.
    pub qualifiers: Vec<TokenTree>,
    pub name: Ident,
    pub generics: Generics,
    parentheses: syn::token::Paren,
    pub parameters: Punctuated<Parameter, Token![,]>,
    pub result: ReturnType,
    /// The `where` clause and the body.
    rest: Vec<TokenTree>,
}

pub struct Parameter {
    pub attributes: Vec<Attribute>,
    pattern: Vec<TokenTree>,
    /// `self` has none.
    pub annotation: Option<(Token![:], Type)>,
}

impl Parse for Function {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = Attribute::parse_outer(input)?;
        let mut qualifiers = Vec::new();
        while !qualifiers.last().is_some_and(|token| is_keyword(token, "fn")) {
            let token = input.parse().map_err(|_| syn::Error::new(Span::call_site(), "this belongs on a function"))?;
            qualifiers.push(token);
        }
        let parameters;
        Ok(Self {
            attributes,
            qualifiers,
            name: input.parse()?,
            generics: input.parse()?,
            parentheses: syn::parenthesized!(parameters in input),
            parameters: Punctuated::parse_terminated(&parameters)?,
            result: input.parse()?,
            rest: input.parse::<TokenStream>()?.into_iter().collect(),
        })
    }
}

impl Parse for Parameter {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = Attribute::parse_outer(input)?;
        let mut pattern = Vec::new();
        let mut is_in_path = false;
        while !input.is_empty() && !input.peek(Token![,]) {
            if input.peek(Token![:]) && !input.peek(Token![::]) && !is_in_path {
                return Ok(Self { attributes, pattern, annotation: Some((input.parse()?, input.parse()?)) });
            }
            let token = input.parse()?;
            is_in_path = matches!(&token, TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint);
            pattern.push(token);
        }
        Ok(Self { attributes, pattern, annotation: None })
    }
}

pub fn is_keyword(token: &TokenTree, keyword: &str) -> bool {
    matches!(token, TokenTree::Ident(word) if word == keyword)
}

impl Function {
    /// Puts a statement at the start of the body.
    pub fn prepend(&mut self, statement: TokenStream) {
        if let Some(TokenTree::Group(body)) = self.rest.last_mut() {
            let statements = body.stream();
            let mut longer = Group::new(Delimiter::Brace, quote!(#statement #statements));
            longer.set_span(body.span());
            *body = longer;
        }
    }
}

impl Parameter {
    /// The variable that the pattern binds, if it is as simple as that.
    pub fn name(&self) -> Option<Ident> {
        let words = self.pattern.iter().filter(|token| !is_keyword(token, "mut") && !is_keyword(token, "ref"));
        syn::parse2(quote!(#(#words)*)).ok()
    }

    pub fn span(&self) -> Span {
        self.pattern.last().map_or_else(Span::call_site, TokenTree::span)
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { attributes, qualifiers, name, generics, parentheses, parameters, result, rest } = self;
        tokens.extend(quote!(#(#attributes)* #(#qualifiers)* #name #generics));
        parentheses.surround(tokens, |tokens| parameters.to_tokens(tokens));
        tokens.extend(quote!(#result #(#rest)*));
    }
}

impl ToTokens for Parameter {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { attributes, pattern, annotation } = self;
        tokens.extend(quote!(#(#attributes)* #(#pattern)*));
        tokens.extend(annotation.iter().map(|(colon, declared)| quote!(#colon #declared)));
    }
}
