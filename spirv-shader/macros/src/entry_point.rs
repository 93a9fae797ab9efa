//! `#[spirv]` on a function.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Error, GenericParam, LitStr, Result, ReturnType, Type};

use crate::arguments::{self, Argument, Extent};
use crate::function::{Function, is_keyword};
use crate::vocabulary::{self, MODES, STAGES, WITH_WORKGROUPS};
use crate::{library, parameter};

/// rust-gpu's marks for a struct. Its layout says all that they do.
const STRUCT_MARKS: [&str; 2] = ["block", "matrix"];

const GEOMETRY_OUTPUTS: [&str; 3] = ["output_points", "output_line_strip", "output_triangle_strip"];

pub fn expand(library: &TokenStream, arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut function: Function = match syn::parse2(item.clone()) {
        Ok(function) => function,
        Err(_) if STRUCT_MARKS.contains(&arguments.to_string().as_str()) => return item,
        Err(error) => return [error.into_compile_error(), item].into_iter().collect(),
    };
    let other_stages = take_own(&mut function.attributes);
    let marks: Vec<_> = function.parameters.iter_mut().map(|parameter| take_own(&mut parameter.attributes)).collect();
    let wrapper = match other_stages.first() {
        Some(other) => Err(Error::new_spanned(other, "an entry point has one stage")),
        None => wrapper(library, arguments, &function, &marks),
    };
    // The function stays after an error too, so that its callers get none.
    let wrapper = wrapper.unwrap_or_else(Error::into_compile_error);
    quote!(#[allow(clippy::too_many_arguments)] #function #wrapper)
}

/// Removes the attributes that are `#[spirv]`.
fn take_own(attributes: &mut Vec<Attribute>) -> Vec<Attribute> {
    let is_own = |attribute: &mut Attribute| attribute.path().segments.last().is_some_and(|last| last.ident == "spirv");
    attributes.extract_if(.., is_own).collect()
}

fn wrapper(
    library: &TokenStream,
    arguments: TokenStream,
    function: &Function,
    marks: &[Vec<Attribute>],
) -> Result<TokenStream> {
    let stage = stage(arguments)?;
    check_signature(function)?;
    let name = &function.name;
    let own_path = format!("::{}", name.unraw());
    let mut bindings = Vec::new();
    let mut errors = Vec::new();
    for (order, (parameter, marks)) in function.parameters.iter().zip(marks).enumerate() {
        match parameter::expand(library, &own_path, order, parameter, marks) {
            Ok(binding) => bindings.push(binding),
            Err(error) => errors.push(error),
        }
    }
    if let Some(mut first) = errors.first().cloned() {
        first.extend(errors.drain(1..));
        return Err(first);
    }
    let (constants, others): (Vec<_>, Vec<_>) = bindings.iter().partition(|binding| binding.is_spec_constant);
    for size in stage.sizes.iter().chain(bindings.iter().filter_map(|binding| binding.length.as_ref())) {
        if !constants.iter().any(|constant| constant.local == parameter::local_for(size)) {
            return Err(Error::new(size.span(), format!("`{size}` is not a parameter that has `spec_constant`")));
        }
    }
    // Constants come first, as other arguments may have them as lengths.
    let statements = constants.iter().chain(&others).map(|binding| &binding.statement);
    let sizes = stage.sizes.iter().map(parameter::local_for);
    let values = bindings.iter().map(|binding| &binding.argument);
    let before_module = format!("spirv.entry {} path=", stage.model);
    let after_module: String = stage.words.iter().fold(own_path, |symbol, word| symbol + " " + word);
    let library = library::at(library, name.span());
    Ok(quote_spanned! {name.span()=>
        #library::__entry_point! {
            [#before_module, #after_module] { #(#statements)* #(let _: u32 = #sizes;)* #name(#(#values),*) }
        }
    })
}

struct Stage {
    model: &'static str,
    /// What follows the path in the symbol.
    words: Vec<String>,
    /// The parameters that `threads` names.
    sizes: Vec<Ident>,
}

fn stage(arguments: TokenStream) -> Result<Stage> {
    let [stage] = &arguments::parse(arguments)?[..] else {
        return Err(Error::new(Span::call_site(), "expected one stage, as in `#[spirv(fragment(depth_greater))]`"));
    };
    let names: Vec<_> = STAGES.iter().map(|(name, _)| *name).collect();
    let model = vocabulary::find(STAGES, stage);
    let model = model.ok_or_else(|| stage.error(&format!("is not a stage; those are {}", names.join(", "))))?;
    let mut modes = stage.nested()?;
    let name = arguments::take(&mut modes, "entry_point_name");
    let mut words = modes.iter().map(|mode| mode_word(stage, mode)).collect::<Result<Vec<_>>>()?;
    words.extend(implied_vertex_count(&modes)?.map(|count| format!("OutputVertices={count}")));
    let threads = arguments::take(&mut modes, "threads");
    if threads.is_none() && WITH_WORKGROUPS.iter().any(|name| stage.name == name) {
        return Err(stage.error(&format!("needs a workgroup size, as in `{}(threads(64))`", stage.name)));
    }
    let extents = threads.as_ref().map(Argument::sizes).transpose()?.unwrap_or_default();
    let sizes = extents.into_iter().filter_map(|extent| match extent {
        Extent::Fixed(_) => None,
        Extent::Specialised(name) => Some(name),
    });
    if let Some(argument) = name {
        let name = argument.value::<LitStr>("\"main\"")?.value();
        if name.is_empty() || name.contains('\0') {
            return Err(argument.error("must not be empty or hold a NUL"));
        }
        words.push(format!("name={name}"));
    }
    Ok(Stage { model, words, sizes: sizes.collect() })
}

/// Shaders for rust-gpu say `output_points = 6`, and leave out the `output_vertices` that Vulkan needs.
fn implied_vertex_count(modes: &[Argument]) -> Result<Option<u32>> {
    if modes.iter().any(|mode| mode.name == "output_vertices") {
        return Ok(None);
    }
    let primitive = modes.iter().find(|mode| GEOMETRY_OUTPUTS.iter().any(|name| mode.name == name));
    primitive.filter(|mode| !mode.is_bare()).map(Argument::number).transpose()
}

fn mode_word(stage: &Argument, mode: &Argument) -> Result<String> {
    let meaning = vocabulary::find(MODES, mode);
    let (name, operands, stages) = meaning.ok_or_else(|| vocabulary::unknown(mode, "an execution mode"))?;
    if !stages.is_empty() && !stages.iter().any(|name| stage.name == name) {
        return Err(mode.error(&format!("is a mode of {}, not of {}", stages.join(", "), stage.name)));
    }
    // A value after a mode that has none is ignored: rust-gpu's shaders say `triangles = 3`.
    vocabulary::word(name, operands, mode)
}

fn check_signature(function: &Function) -> Result<()> {
    let refuse = |place: &dyn ToTokens, message| Err(Error::new_spanned(place, message));
    if let Some(keyword) = function.qualifiers.iter().find(|token| is_keyword(token, "async")) {
        return refuse(keyword, "an entry point cannot be `async`");
    }
    if let Some(generic) = function.generics.params.iter().find(|it| !matches!(it, GenericParam::Lifetime(_))) {
        return refuse(generic, "an entry point cannot be generic");
    }
    match &function.result {
        ReturnType::Default => Ok(()),
        ReturnType::Type(_, result) => match &**result {
            Type::Never(_) => Ok(()),
            Type::Tuple(tuple) if tuple.elems.is_empty() => Ok(()),
            _ => refuse(result, "an entry point returns nothing; an output is a `&mut` parameter"),
        },
    }
}
