//! What LLVM and its SPIR-V target say of any language: address spaces, `!spirv.*` metadata and constructors.

use spirv::{BuiltIn, Decoration as D, ExecutionMode, StorageClass as C};

use super::{Dialect, Object, Reader, debug_types, workgroup_size};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{
    Constant, Context, Decoration, Definition, EntryPoint, Global, Linkage, Metadata, RootId, RootKind, Symbol,
    SymbolId, Type, space,
};
use crate::stages::{builtin_by_name, builtin_type};

pub const DIALECT: Dialect = Dialect { module, global, entry_point: |_, _| Ok(None) };

/// The decorations that a global may have: those with one literal, and those with none.
const WITH_LITERAL: &[D] =
    &[D::BuiltIn, D::Location, D::Component, D::Index, D::Alignment, D::XfbBuffer, D::XfbStride, D::Offset, D::Stream];
const WITHOUT_LITERAL: &[D] = &[
    D::Flat,
    D::NoPerspective,
    D::Centroid,
    D::Sample,
    D::Invariant,
    D::Patch,
    D::PerPrimitiveEXT,
    D::PerVertexKHR,
    D::RelaxedPrecision,
    D::Restrict,
    D::Aliased,
    D::Volatile,
    D::Coherent,
    D::Constant,
    D::NonWritable,
    D::NonReadable,
];

pub fn is_supported(kind: D, operands: &[u32]) -> bool {
    match operands {
        [] => WITHOUT_LITERAL.contains(&kind),
        [_] => WITH_LITERAL.contains(&kind),
        _ => false,
    }
}

pub fn numbers(cx: &Context, items: &[Metadata]) -> Vec<u32> {
    items.iter().map_while(|item| item.number(cx)).collect()
}

/// Finds the functions that `llvm.global_ctors` lists, in the order of their priorities.
fn module(reader: &mut Reader) -> Fallible {
    let module = &reader.program.module;
    let cx = &*reader.cx;
    let members =
        |value| if let Some(Constant::Aggregate(members)) = cx.constants.get(value) { &members[..] } else { &[] };
    let mut found = Vec::new();
    for symbol in module.symbols.iter().filter(|symbol| symbol.name == "llvm.global_ctors") {
        let Definition::Global(global) = &symbol.definition else { continue };
        for &entry in global.initializer.map_or(&[][..], members) {
            let &[priority, function, ..] = members(entry) else { continue };
            let is_callable = |&id: &SymbolId| match &module[id].definition {
                Definition::Procedure(procedure) => procedure.body.is_some() && procedure.parameters.is_empty(),
                definition => matches!(definition, Definition::Unread(_)),
            };
            let function = module.symbol_of(cx, function).filter(is_callable).filter(|_| !cx.platform.is_opencl());
            let refusal = || fault!("a global constructor must be defined, take no parameters, and be a shader's");
            found.push((cx.constants.number(priority), function.ok_or_else(|| refusal().at(symbol.at))?));
        }
    }
    found.sort_by_key(|&(priority, _)| priority);
    reader.found.constructors = found.into_iter().map(|(_, function)| function).collect();
    Ok(())
}

pub fn add_execution_modes(reader: &Reader, id: SymbolId, entry: &mut EntryPoint) -> Fallible {
    let module = &reader.program.module;
    for items in module.named("spirv.ExecutionMode") {
        if let [function, rest @ ..] = items
            && function.constant().and_then(|function| module.symbol_of(reader.cx, function)) == Some(id)
            && let [mode, literals @ ..] = &numbers(reader.cx, rest)[..]
        {
            match ExecutionMode::from_u32(*mode).ok_or_else(|| fault!("`!spirv.ExecutionMode` names no mode"))? {
                ExecutionMode::LocalSize => entry.workgroup_size = Some(workgroup_size(literals)),
                mode => entry.modes.push((mode, literals.to_vec())),
            }
        }
    }
    Ok(())
}

fn global(reader: &mut Reader, id: SymbolId, global: &Global) -> Fallible<Option<Object>> {
    let symbol = &reader.program.module[id];
    let decorations = decorations(reader, symbol)?;
    let decorated =
        decorations.iter().find(|decoration| decoration.kind == D::BuiltIn && global.space != space::OUTPUT);
    let builtin =
        decorated.and_then(|decoration| BuiltIn::from_u32(decoration.operands[0])).or(builtin_by_name(&symbol.name));
    if let Some(builtin) = builtin.filter(|&builtin| builtin_type(reader.cx, builtin).is_some()) {
        return Ok(Some(Object::BuiltIn { builtin, declared: global.ty }));
    }
    // Vulkan passes no booleans between stages. Clang writes them as words, and yet reads them as `i1`.
    let is_boolean = global.space == space::INPUT && global.ty.is_bool() && global.initializer.is_none();
    let ty = if is_boolean { global.ty.of(Type::I32) } else { global.ty };
    let root = add_variable(reader.cx, symbol, global, class_of(reader.cx, symbol, global)?, ty)?;
    if !decorations.is_empty() {
        reader.cx.unchecked.insert(symbol.at);
    }
    reader.cx[root].decorations = decorations;
    let is_signed = || {
        let described = reader.program.debug_node(symbol.at).and_then(debug_types::type_of_variable);
        *symbol.attachment("spirv.Signed") != Metadata::Nothing || described.is_some_and(debug_types::is_signed)
    };
    if reader.cx[root].is_stage_variable() && is_signed() {
        reader.cx[root].data.iter_mut().for_each(|data| data.set_signed(true));
    }
    Ok(Some(if is_boolean { Object::Booleans { input: root, declared: global.ty } } else { Object::Root(root) }))
}

pub fn add_variable(cx: &mut Context, symbol: &Symbol, global: &Global, class: C, ty: Type) -> Fallible<RootId> {
    let id = cx.add_root(RootKind::Global, class, ty, symbol.at)?;
    let is_linked = is_linked(cx, symbol, global);
    let root = &mut cx[id];
    root.name = readable(&symbol.name);
    root.read_only = global.constant;
    root.align = root.align.max(global.align.unwrap_or(1));
    root.linkage = is_linked.then(|| Linkage { name: symbol.name.clone(), import: global.initializer.is_none() });
    root.initialiser = global.initializer;
    Ok(id)
}

/// The last component of a mangled name such as `_ZL5table` or `_ZN2ns5tableE`. Other names stay as they are.
pub fn readable(name: &str) -> String {
    if let Ok(path) = rustc_demangle::try_demangle(name) {
        return format!("{path:#}").rsplit("::").next().unwrap_or(name).into();
    }
    let mut rest = name.strip_prefix("_Z").unwrap_or_default().trim_start_matches(['L', 'N']);
    let mut last = name;
    while let Some(digits) = rest.find(|c: char| !c.is_ascii_digit())
        && let Some((component, after)) = rest[..digits].parse().ok().and_then(|n| rest[digits..].split_at_checked(n))
    {
        last = component;
        rest = after.trim_start_matches('L');
    }
    if matches!(rest, "" | "E") { last } else { name }.into()
}

fn decorations(reader: &Reader, symbol: &Symbol) -> Fallible<Vec<Decoration>> {
    let module = &reader.program.module;
    let mut found = Vec::new();
    for item in module.items(symbol.attachment("spirv.Decorations")) {
        let numbers = numbers(reader.cx, module.items(item));
        match (numbers.first().and_then(|&kind| D::from_u32(kind)), numbers.get(1..)) {
            (Some(D::UserSemantic | D::UserTypeGOOGLE | D::LinkageAttributes), _) => {}
            (Some(kind), Some(operands)) if is_supported(kind, operands) => {
                found.push(Decoration { kind, operands: operands.to_vec() });
            }
            _ => return Err(fault!("the decoration {numbers:?} of `@{}` is not supported", symbol.name)),
        }
    }
    Ok(found)
}

/// Whether a global is exported or imported. A shader library keeps its handles and its constants to itself.
fn is_linked(cx: &Context, symbol: &Symbol, global: &Global) -> bool {
    let is_shared = match space::storage_class(global.space) {
        class if cx.platform.is_opencl() => !matches!(class, Some(C::Workgroup | C::Function)),
        Some(C::Function | C::Private) => {
            !(symbol.hidden || cx.types.holds_handles(global.ty) || global.constant && global.initializer.is_some())
        }
        _ => false,
    };
    cx.platform.linkage && symbol.external && is_shared
}

fn class_of(cx: &Context, symbol: &Symbol, global: &Global) -> Fallible<C> {
    let is_opencl = cx.platform.is_opencl();
    let is_private = match (space::storage_class(global.space), is_opencl) {
        (Some(class @ (C::CrossWorkgroup | C::UniformConstant | C::Workgroup)), true) => return Ok(class),
        (Some(class @ (C::Workgroup | C::Input | C::Output | C::PushConstant)), false) => return Ok(class),
        (Some(C::Function | C::Private), false) => true,
        _ => !is_opencl && global.constant && global.initializer.is_some(),
    };
    if !is_private {
        let advice = if is_opencl {
            "a kernel's variables are in space 1 (global), 2 (constant) or 3 (local)"
        } else {
            "reach a buffer through a handle, or list a constant buffer's members in `!hlsl.cbs`"
        };
        return Err(fault!("{} cannot be in address space {}", symbol.label(), global.space).help(advice));
    } else if global.initializer.is_none() && !symbol.hidden && !is_linked(cx, symbol, global) {
        let fault = fault!("{} is never defined", symbol.label());
        return Err(fault.help("give it an initialiser, here or in a file that spirv.toml lists under `link`"));
    }
    Ok(C::Private)
}
