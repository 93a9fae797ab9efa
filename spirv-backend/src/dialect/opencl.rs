//! Kernels: their calling convention, their `!kernel_arg_*` metadata, and the older forms that some languages write.

use spirv::{ExecutionMode, StorageClass};

use super::llvm::{add_variable, numbers};
use super::{Dialect, Object, Reader, workgroup_size};
use crate::diagnostic::Fallible;
use crate::intrinsics::opaque_type;
use crate::ir::{Context, Definition, EntryPoint, Global, Metadata, Parameter, Symbol, SymbolId, Type, Unit, space};
use crate::reflection::{ArgumentKind, KernelArgument, Stage};

pub const DIALECT: Dialect = Dialect { module, global, entry_point };

const MODES: [(&str, ExecutionMode); 2] = [
    ("work_group_size_hint", ExecutionMode::LocalSizeHint),
    ("intel_reqd_sub_group_size", ExecutionMode::SubgroupSize),
];

fn module(reader: &mut Reader) -> Fallible {
    let module = &reader.program.module;
    let cx = &mut *reader.cx;
    if !cx.platform.is_opencl() {
        return Ok(());
    }
    let versions = module.named("opencl.ocl.version").filter_map(|items| match numbers(cx, items)[..] {
        [major, minor] => Some((major.min(9), minor.min(9))),
        _ => None,
    });
    // Runtimes pick their library by the version. IR that names none may use any function, so it gets the newest.
    cx.opencl_version = versions.max().unwrap_or((3, 0));
    cx.platform.keeps_calls = !module.symbols.iter().any(|symbol| needs_one_function(cx, symbol));
    Ok(())
}

/// A private constant lives in a kernel's own frame, and a handle in disguise must be traced to where it comes from.
fn needs_one_function(cx: &Context, symbol: &Symbol) -> bool {
    match &symbol.definition {
        Definition::Global(global) => is_private_constant(global) && !symbol.name.starts_with("llvm."),
        Definition::Procedure(procedure) if procedure.body.is_none() => {
            let handles = procedure.parameters.iter().filter(|parameter| cx.types.is_handle(parameter.ty)).count();
            handles < symbol.name.matches("ocl_image").count() + symbol.name.matches("ocl_sampler").count()
        }
        _ => false,
    }
}

fn is_private_constant(global: &Global) -> bool {
    global.space == space::FUNCTION && global.constant && global.initializer.is_some()
}

fn global(reader: &mut Reader, id: SymbolId, global: &Global) -> Fallible<Option<Object>> {
    if !reader.cx.platform.is_opencl() || !is_private_constant(global) {
        return Ok(None);
    }
    let symbol = &reader.program.module[id];
    let root = add_variable(reader.cx, symbol, global, StorageClass::UniformConstant, global.ty)?;
    Ok(Some(Object::Copied(root)))
}

fn entry_point(reader: &mut Reader, unit: &mut Unit) -> Fallible<Option<EntryPoint>> {
    let module = &reader.program.module;
    let cx = &mut *reader.cx;
    let symbol = &module[unit.symbol];
    if !symbol.procedure().is_some_and(|procedure| procedure.attributes.kernel) {
        return Ok(None);
    }
    let list = |name: &str| module.items(symbol.attachment(name));
    let mut entry = EntryPoint::new(Stage::Kernel, &symbol.name);
    let size = numbers(cx, list("reqd_work_group_size"));
    entry.workgroup_size = (!size.is_empty()).then(|| workgroup_size(&size));
    let given = MODES.iter().map(|&(name, mode)| (mode, numbers(cx, list(name))));
    entry.modes.extend(given.filter(|(_, literals)| !literals.is_empty()));
    entry.modes.extend(vector_hint(cx, list("vec_type_hint")));
    for (index, parameter) in unit.parameters.iter_mut().enumerate() {
        let listed = |name: &str| list(name).get(index).and_then(Metadata::text);
        let qualifiers = listed("kernel_arg_type_qual").unwrap_or_default();
        parameter.attributes.noalias |= qualifiers.contains("restrict");
        parameter.attributes.volatile = qualifiers.contains("volatile");
        let type_name = listed("kernel_arg_base_type").or(listed("kernel_arg_type"));
        if let Some(name) =
            type_name.and_then(|name| name.strip_suffix("_t")).filter(|_| !cx.types.is_handle(parameter.ty))
        {
            let access = listed("kernel_arg_access_qual").unwrap_or_default();
            parameter.ty = opaque_type(cx, name, access).unwrap_or(parameter.ty);
        }
        let unnumbered = parameter.name.clone().filter(|name| !name.bytes().all(|byte| byte.is_ascii_digit()));
        entry.arguments.push(KernelArgument {
            name: listed("kernel_arg_name").map(String::from).or(unnumbered),
            type_name: listed("kernel_arg_type").map(String::from),
            kind: argument_kind(cx, parameter)?,
        });
    }
    Ok(Some(entry))
}

fn argument_kind(cx: &Context, parameter: &Parameter) -> Fallible<ArgumentKind> {
    let value = |ty: Type| {
        cx.check_object(ty)?;
        Ok(ArgumentKind::Value { size: cx.types.size(ty) as u32, data: cx.types.data(ty) })
    };
    Ok(match (parameter.attributes.byval, parameter.ty) {
        (Some(pointee), _) => return value(pointee),
        (_, ty) if ty == Type::pointer(space::CONSTANT) => ArgumentKind::Constant,
        (_, ty) if ty == Type::pointer(space::WORKGROUP) => ArgumentKind::Local,
        (_, ty) if ty.is_pointer() => ArgumentKind::Global,
        (_, ty) if cx.types.image(ty).is_some() => ArgumentKind::Image,
        (_, ty) if cx.types.is_target(ty, "Sampler") => ArgumentKind::Sampler,
        (_, ty) => return value(ty),
    })
}

/// The mode's low half codes the element, and its high half counts the lanes.
fn vector_hint(cx: &Context, items: &[Metadata]) -> Option<(ExecutionMode, Vec<u32>)> {
    let ty = cx.constants.ty(items.first()?.constant()?);
    let elements = [Type::I8, Type::int(16), Type::I32, Type::I64, Type::F16, Type::F32, Type::F64];
    let element = elements.iter().position(|&element| element == ty.element())?;
    Some((ExecutionMode::VecTypeHint, vec![u32::from(ty.lanes) << 16 | element as u32]))
}
