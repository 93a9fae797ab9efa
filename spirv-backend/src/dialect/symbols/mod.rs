//! Entry points and variables that say what they are in their names, as docs/symbols.md describes.

mod type_codes;
mod variables;
mod words;

pub use type_codes::value_type;

use spirv::{Decoration, ExecutionMode, StorageClass};

use super::{Dialect, Object, Reader, workgroup_size};
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Constant, EntryPoint, RootId, SymbolId, Type, Unit, Value};
use crate::reflection::Stage;
use crate::stages::interface;
use words::Words;

pub const DIALECT: Dialect = Dialect { module, global: variables::global, entry_point };

/// The `path=` of an entry point's symbol.
pub fn entry_path(symbol: &str) -> Option<&str> {
    Words::of(symbol, "spirv.entry")?.get("path")
}

fn module(reader: &mut Reader) -> Fallible {
    let mut producers = reader.program.module.named("llvm.ident").filter_map(|items| items.first()?.text());
    reader.cx.is_rust = producers.any(|producer| producer.starts_with("rustc "));
    Ok(())
}

fn entry_point(reader: &mut Reader, unit: &mut Unit) -> Fallible<Option<EntryPoint>> {
    let Some(words) = Words::of(&reader.program.module[unit.symbol].name, "spirv.entry") else { return Ok(None) };
    let model = words.kind.parse().ok();
    let stage = Stage::all().find(|&stage| stage != Stage::Kernel && Some(stage.facts().model) == model);
    let stage = stage.ok_or_else(|| fault!("`{}` is not an execution model of Vulkan", words.kind))?;
    let path = words.get("path").ok_or_else(|| fault!("an entry point's symbol needs a `path=`"))?;
    let unqualified = path.split_once("::").map_or(path, |(_, rest)| rest);
    let mut entry = EntryPoint::new(stage, words.get("name").unwrap_or(unqualified));
    let variables = variables_of(reader, path)?;
    for word in words.others(&["path", "name"]) {
        match word.key.parse().map_err(|()| fault!("`{}` is not an execution mode", word.key))? {
            ExecutionMode::LocalSize => local_size(reader, &mut entry, &variables, word.value)?,
            mode => entry.modes.push((mode, word.numbers()?)),
        }
    }
    let mut next_input = 0;
    let mut next_output = 0;
    for variable in &variables {
        let Object::Root(root) = variable.object else { continue };
        if let Some(length) = variable.words.get("length") {
            let (length, _) = constant_named(reader, &variables, length)?;
            variables::set_length(&mut reader.cx[root], length)?;
        } else if reader.cx[root].is_stage_variable() {
            let next = if reader.cx[root].class == StorageClass::Input { &mut next_input } else { &mut next_output };
            place(reader, stage, root, next);
            entry.declared.push(root);
        }
    }
    Ok(Some(entry))
}

struct Variable<'r> {
    words: Words<'r>,
    object: Object,
}

/// The variables of an entry point, in their order.
fn variables_of<'r>(reader: &Reader<'r>, path: &str) -> Fallible<Vec<Variable<'r>>> {
    let module = &reader.program.module;
    let words_of =
        |id: SymbolId| Words::of(&module[id].name, "spirv.variable").filter(|words| words.get("of") == Some(path));
    let mut declared: Vec<_> =
        module.symbol_ids().filter_map(|id| Some((words_of(id)?, reader.found.objects.get(&id)?))).collect();
    declared.sort_by_key(|(words, _)| words.get("order").and_then(|order| order.parse::<u32>().ok()));
    declared.into_iter().map(|(words, object)| Ok(Variable { words, object: object.clone()? })).collect()
}

/// A specialisation constant of 32 bits, with its default.
fn constant_named(reader: &Reader, variables: &[Variable], name: &str) -> Fallible<(Value, u32)> {
    let named = variables.iter().find(|variable| variable.words.get("name") == Some(name));
    if let Some(Object::Constants { values, .. }) = named.map(|variable| &variable.object)
        && let [value] = values[..]
        && let Some(&Constant::Specialised(index)) = reader.cx.constants.get(value)
        && reader.cx.constants.ty(value) == Type::I32
    {
        return Ok((value, reader.cx.spec_constants[index as usize].default as u32));
    }
    Err(fault!("`{name}` is neither a number nor one of the entry point's 32-bit specialisation constants"))
}

fn local_size(reader: &Reader, entry: &mut EntryPoint, variables: &[Variable], list: &str) -> Fallible {
    let mut size = Vec::new();
    for (axis, extent) in list.split(',').enumerate() {
        size.push(match extent.parse() {
            Err(_) if axis < 3 => {
                let (constant, default) = constant_named(reader, variables, extent)?;
                entry.size_constants[axis] = Some(constant);
                default
            }
            number => number.unwrap_or(0),
        });
    }
    entry.workgroup_size = Some(workgroup_size(&size));
    Ok(())
}

/// Gives an input or an output the `next` location if it has no place, and moves that past it.
fn place(reader: &mut Reader, stage: Stage, root: RootId, next: &mut u32) {
    let root = &mut reader.cx[root];
    if root.decoration(Decoration::BuiltIn).is_none() {
        root.decorate(Decoration::Location, &[*next]);
        let taken = interface::element(stage, root).map_or(0, interface::count_locations);
        *next = root.decoration(Decoration::Location).unwrap_or(0).saturating_add(taken);
    }
}
