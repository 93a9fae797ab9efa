//! `#[derive(ScalarComposite)]`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Data, DeriveInput, Error, Result};

pub fn expand(library: &TokenStream, mut item: DeriveInput) -> Result<TokenStream> {
    let composite = quote!(#library::ScalarComposite);
    let body = match &item.data {
        Data::Struct(data) => {
            let members = data.fields.members();
            quote!(Self { #(#members: #composite::transform(self.#members, transform)),* })
        }
        Data::Enum(_) => {
            let integer = representation(&item)?;
            quote! {
                let number: #integer = ::core::convert::Into::into(self);
                ::core::convert::From::from(#composite::transform(number, transform))
            }
        }
        Data::Union(_) => return Err(Error::new(item.ident.span(), "a union cannot be a `ScalarComposite`")),
    };
    for parameter in item.generics.type_params_mut() {
        parameter.bounds.push(syn::parse2(composite.clone())?);
    }
    let name = &item.ident;
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        impl #parameters #composite for #name #arguments #bounds {
            #[inline]
            fn transform<__Transform: #library::ScalarOrVectorTransform>(self, transform: &mut __Transform) -> Self {
                #body
            }
        }
    })
}

fn representation(item: &DeriveInput) -> Result<Ident> {
    let representations = item.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
    let integer = representations.filter_map(|attribute| attribute.parse_args().ok()).find(|name: &Ident| name != "C");
    integer.ok_or_else(|| Error::new(item.ident.span(), "this enum needs an integer `repr`, such as `#[repr(u32)]`"))
}
