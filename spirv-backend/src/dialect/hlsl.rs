//! What clang writes for HLSL: `"hlsl.*"` attributes and the constant buffers of `!hlsl.cbs`.

use spirv::{Decoration, ExecutionMode, StorageClass};

use super::llvm::readable;
use super::{Dialect, Object, Reader, debug_types, workgroup_size};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{CounterOperands, Definition, EntryPoint, Global, RootId, RootKind, Symbol, SymbolId, Unit};
use crate::reflection::{DataType, Scalar, Stage};

pub const DIALECT: Dialect = Dialect { module, global: |_, _, _| Ok(None), entry_point };

const STAGES: [(&str, Stage); 3] = [("compute", Stage::Compute), ("vertex", Stage::Vertex), ("pixel", Stage::Fragment)];

pub fn stage_name(symbol: &Symbol) -> Option<&str> {
    symbol.procedure()?.attributes.string("hlsl.shader")
}

fn module(reader: &mut Reader) -> Fallible {
    let module = &reader.program.module;
    let producer = module.named("llvm.ident").find_map(|items| items.first()?.text()?.split_once("clang version "));
    let version = producer.and_then(|(_, version)| version.split('.').next()?.parse::<u32>().ok());
    reader.cx.counter_operands = match version {
        Some(..=22) => CounterOperands::BindingFirst,
        Some(_) => CounterOperands::SetFirst,
        // Only clang 22 and older pad vectors, but a person may have copied their layout.
        None if reader.cx.types.data_layout.pads_vectors() => CounterOperands::Unknown,
        None => CounterOperands::SetFirst,
    };
    for items in module.named("hlsl.cbs") {
        let symbols: Vec<_> = items.iter().map(|item| module.symbol_of(reader.cx, item.constant()?)).collect();
        if let [Some(handle), members @ ..] = &symbols[..] {
            add_constant_buffer(reader, *handle, members).map_err(|fault| fault.at(module[*handle].at))?;
        }
    }
    Ok(())
}

/// The members of a constant buffer are globals of their own.
fn add_constant_buffer(reader: &mut Reader, handle: SymbolId, members: &[Option<SymbolId>]) -> Fallible {
    let module = &reader.program.module;
    let cx = &mut *reader.cx;
    let malformed = || fault!("`!hlsl.cbs` lists the handle of a buffer, and then a global for each of its members");
    let Definition::Global(Global { ty, .. }) = module[handle].definition else { return Err(malformed()) };
    let (layout, class, _) = cx.types.buffer(ty).ok_or_else(malformed)?;
    let buffer = cx.add_root(RootKind::Descriptor(None), class, ty, module[handle].at)?;
    let fields = (0..).zip(cx.types.fields(layout).ok_or_else(malformed)?.to_vec());
    let fields: Vec<_> = fields.filter(|&(_, field)| !cx.types.is_padding(field)).collect();
    for (slot, member) in members.iter().enumerate().filter_map(|(slot, member)| Some((slot, (*member)?))) {
        let &(index, field) = fields.get(slot).ok_or_else(malformed)?;
        let offset = cx.types.offset(layout, index) as u32;
        let symbol = &module[member];
        let root = cx.add_root(RootKind::Member { of: buffer, offset }, class, field, symbol.at)?;
        cx[root].name = readable(&symbol.name);
        reader.found.objects.insert(member, Ok(Object::Root(root)));
        if let Some(DataType::Struct { members, .. }) = &mut cx[buffer].data
            && let Some(named) = members.iter_mut().find(|member| member.offset == offset)
        {
            named.name = Some(readable(&symbol.name));
        }
    }
    reader.found.constant_buffers.insert(handle, buffer);
    Ok(())
}

fn entry_point(reader: &mut Reader, unit: &mut Unit) -> Fallible<Option<EntryPoint>> {
    let module = &reader.program.module;
    let symbol = &module[unit.symbol];
    let (Some(name), Some(procedure)) = (stage_name(symbol), symbol.procedure()) else { return Ok(None) };
    if procedure.attributes.kernel && reader.cx.platform.is_opencl() {
        return Ok(None);
    }
    let Some(&(_, stage)) = STAGES.iter().find(|(known, _)| *known == name) else {
        let fault = fault!("the stage `{name}` is not supported as an attribute");
        return Err(fault.help("the attribute takes `compute`, `vertex` or `pixel`; docs/symbols.md has every stage"));
    };
    let mut entry = EntryPoint::new(stage, &symbol.name);
    let size: Vec<_> = match procedure.attributes.string("hlsl.numthreads") {
        Some(text) => text.split(',').map(|number| number.trim().parse().unwrap_or(0)).collect(),
        None => super::llvm::numbers(reader.cx, module.items(symbol.attachment("reqd_work_group_size"))),
    };
    entry.workgroup_size = Some(workgroup_size(&size));
    if procedure.attributes.string("enable-maximal-reconvergence") == Some("true") {
        entry.add_mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
    }
    // No global says which entry point it belongs to, so that is known only where there is one.
    if stage != Stage::Compute && reader.own_functions().filter(|&id| reader.is_shader(id)).nth(1).is_none() {
        let roots = (0..reader.cx.roots.len() as u32).map(RootId);
        let mut variables: Vec<_> = roots.filter(|&root| reader.cx[root].is_stage_variable()).collect();
        variables.sort_by_key(|&root| reader.cx[root].at);
        sign_host_facing(reader, &entry, &variables)?;
        let is_attribute = |&root: &RootId| stage == Stage::Vertex && reader.cx[root].class == StorageClass::Input;
        entry.declared = variables.into_iter().filter(is_attribute).collect();
    }
    Ok(Some(entry))
}

/// Gives attributes and attachments the signs that debug info has for the entry point's parameters or result. It does
/// not say which of those became which global, so they are matched by shape, and then by order.
fn sign_host_facing(reader: &mut Reader, entry: &EntryPoint, variables: &[RootId]) -> Fallible {
    let class = if entry.stage == Stage::Vertex { StorageClass::Input } else { StorageClass::Output };
    let shape = |data: &DataType| data.innermost_lanes().filter(|(scalar, _)| !matches!(scalar, Scalar::Float(_)));
    let shape_of = |root: RootId| {
        let root = &reader.cx[root];
        root.data.as_ref().filter(|_| root.class == class).and_then(shape).map(|(scalar, lanes)| (scalar.size(), lanes))
    };
    let integers: Vec<_> = variables.iter().filter_map(|&root| Some((root, shape_of(root)?))).collect();
    if integers.is_empty() {
        return Ok(());
    }
    let described = debug_types::signature_leaves(reader.program, &entry.name, class == StorageClass::Output);
    for &(root, wanted) in integers
        .iter()
        .filter(|(root, _)| reader.cx[*root].decoration(Decoration::BuiltIn).is_none())
        .collect::<Vec<_>>()
    {
        let alike = described.iter().filter_map(shape).filter(|(scalar, lanes)| (scalar.size(), *lanes) == wanted);
        let signs: Vec<_> = alike.map(|(scalar, _)| matches!(scalar, Scalar::Signed(_))).collect();
        let peers: Vec<_> = integers.iter().filter(|(_, shape)| *shape == wanted).map(|&(peer, _)| peer).collect();
        let is_signed = match peers.iter().position(|&peer| peer == root) {
            _ if !signs.contains(&true) => continue,
            _ if !signs.contains(&false) => true,
            Some(place) if peers.len() == signs.len() => signs[place],
            _ => {
                let fault = fault!("debug info leaves it open whether `{}` is signed", reader.cx[root].name);
                return Err(fault.help("remove the integer inputs or outputs that are unused").at(reader.cx[root].at));
            }
        };
        reader.cx[root].data.iter_mut().for_each(|data| data.set_signed(is_signed));
    }
    Ok(())
}
