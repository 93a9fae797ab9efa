//! `Image!`, which turns named arguments into the parameters of `image::Image`.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::ParseStream;
use syn::{Error, LitBool, Result, Token};

use crate::arguments::{self, Argument};
use crate::vocabulary::is_spelling_of;

/// In the order of SPIR-V's `Dim`.
const DIMENSIONS: [&str; 7] = ["1D", "2D", "3D", "cube", "rect", "buffer", "subpass"];

const TYPES: [&str; 10] = ["f32", "f64", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"];

const FORMATS: &str = "
    Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm Rg32f Rg16f R11fG11fB10f R16f Rgba16 Rgb10A2 Rg16 Rg8 R16 R8
    Rgba16Snorm Rg16Snorm Rg8Snorm R16Snorm R8Snorm Rgba32i Rgba16i Rgba8i R32i Rg32i Rg16i Rg8i R16i R8i
    Rgba32ui Rgba16ui Rgba8ui R32ui Rgb10A2ui Rg32ui Rg16ui Rg8ui R16ui R8ui R64ui R64i
";

/// The type of a format's channels, by the first of these ends that its name has.
const CHANNEL_TYPES: [(&str, &str); 4] = [("64ui", "u64"), ("64i", "i64"), ("ui", "u32"), ("i", "i32")];

struct Texel {
    channel_type: Ident,
    format: Ident,
    components: u32,
}

pub fn expand(input: ParseStream) -> Result<TokenStream> {
    let library: TokenTree = input.parse()?;
    let dimension = dimension(input)?;
    if !input.is_empty() {
        input.parse::<Token![,]>()?;
    }
    let mut arguments = arguments::parse(input.parse()?)?;
    let mut flag = |name| arguments::take(&mut arguments, name).as_ref().map(truth).transpose();
    let depth = flag("depth")?.map_or(2, u32::from);
    let arrayed = flag("arrayed")?.map_or(0, u32::from);
    let multisampled = flag("multisampled")?.map_or(0, u32::from);
    let sampled = flag("sampled")?.map_or(0_u32, |sampled| if sampled { 1 } else { 2 });
    let Texel { channel_type, format, components } = texel(arguments)?;
    Ok(quote! {
        #library::image::Image<
            ::core::primitive::#channel_type, #dimension, #depth, #arrayed, #multisampled, #sampled,
            { #library::image::ImageFormat::#format as u32 }, #components
        >
    })
}

fn dimension(input: ParseStream) -> Result<u32> {
    let span = input.span();
    let written = input.parse::<Option<TokenTree>>()?.map(|token| token.to_string()).unwrap_or_default();
    let found = (0..).zip(DIMENSIONS).find(|(_, name)| name.eq_ignore_ascii_case(&written));
    let message = || format!("an image starts with one of {}", DIMENSIONS.join(", "));
    found.map(|(dimension, _)| dimension).ok_or_else(|| Error::new(span, message()))
}

fn truth(flag: &Argument) -> Result<bool> {
    Ok(flag.is_bare() || flag.value::<LitBool>("<true or false>")?.value)
}

fn texel(mut arguments: Vec<Argument>) -> Result<Texel> {
    let [channel_type, format, components] =
        ["type", "format", "components"].map(|name| arguments::take(&mut arguments, name));
    if let Some(other) = arguments.first() {
        return Err(other.error("is none of type, format, components, sampled, arrayed, multisampled and depth"));
    }
    match (format, channel_type, components) {
        (Some(format), None, None) => texel_of_format(&format.value("rgba8")?),
        (Some(_), Some(other), _) | (Some(_), _, Some(other)) => Err(other.error("follows from `format`: give one")),
        (None, Some(channel_type), components) => texel_of_type(channel_type.value("f32")?, components),
        (None, None, _) => Err(Error::new(Span::call_site(), "an image needs a `type` or a `format`")),
    }
}

fn texel_of_format(written: &Ident) -> Result<Texel> {
    let format = FORMATS.split_whitespace().find(|format| is_spelling_of(&written.to_string(), format));
    let format = format.ok_or_else(|| Error::new(written.span(), format!("`{written}` is not an image format")))?;
    let channel_type = CHANNEL_TYPES.iter().find(|(end, _)| format.ends_with(end)).map_or("f32", |(_, name)| name);
    let channels = format.trim_end_matches("Snorm").chars().filter(|letter| "RGBAgba".contains(*letter));
    Ok(Texel {
        channel_type: format_ident!("{channel_type}"),
        format: format_ident!("{format}"),
        components: channels.count() as u32,
    })
}

fn texel_of_type(channel_type: Ident, components: Option<Argument>) -> Result<Texel> {
    if !TYPES.iter().any(|name| channel_type == name) {
        return Err(Error::new(channel_type.span(), format!("an image's type is one of {}", TYPES.join(", "))));
    }
    let components = match components {
        Some(argument) if !(1..=4).contains(&argument.number()?) => return Err(argument.error("is 1, 2, 3 or 4")),
        Some(argument) => argument.number()?,
        None => 4,
    };
    Ok(Texel { channel_type, format: format_ident!("Unknown"), components })
}
