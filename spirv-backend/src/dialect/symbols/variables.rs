//! The globals whose names start with `spirv.variable`.

use spirv::{BuiltIn, Decoration as D, StorageClass as C};

use super::type_codes::{STORAGE_BUFFER, UNIFORM_BUFFER, field, value_type};
use super::words::Words;
use crate::diagnostic::{Fallible, fault};
use crate::dialect::{Object, Reader, debug_types, llvm};
use crate::ir::{Binding, Compound, Constant, Context, Decoration, Global, Root, RootKind, SymbolId, Type, Value};
use crate::parse::debug_info::DebugNode;
use crate::reflection::{DataType, Scalar, SpecConstant};
use crate::stages::builtin_type;

const CLASSES: [C; 12] = [
    C::Input,
    C::Output,
    C::Workgroup,
    C::Private,
    C::PushConstant,
    C::TaskPayloadWorkgroupEXT,
    C::RayPayloadKHR,
    C::IncomingRayPayloadKHR,
    C::HitAttributeKHR,
    C::CallableDataKHR,
    C::IncomingCallableDataKHR,
    C::ShaderRecordBufferKHR,
];

struct Symbol<'r> {
    id: SymbolId,
    words: Words<'r>,
    global: &'r Global,
    described: Option<DebugNode<'r>>,
}

pub fn global(reader: &mut Reader, id: SymbolId, global: &Global) -> Fallible<Option<Object>> {
    let program = reader.program;
    let at = program.module[id].at;
    let Some(words) = Words::of(&program.module[id].name, "spirv.variable") else { return Ok(None) };
    if reader.cx.platform.is_opencl() {
        return Err(
            fault!("this is a Vulkan shader's variable, and the target is OpenCL").help("use a `vulkan` triple")
        );
    }
    reader.cx.check_object(global.ty)?;
    reader.cx.unchecked.insert(at);
    let symbol =
        Symbol { id, words, global, described: program.debug_node(at).and_then(debug_types::type_of_variable) };
    let object = match words.kind {
        "Descriptor" => descriptor(reader, &symbol),
        "SpecConstant" => spec_constants(reader.cx, &symbol),
        _ => variable(reader, &symbol),
    };
    object.map(Some)
}

impl Symbol<'_> {
    fn name(&self) -> String {
        self.words.get("name").unwrap_or_default().into()
    }

    fn data(&self, cx: &Context) -> Fallible<DataType> {
        match self.described {
            Some(node) => Ok(debug_types::layout(node)?.unwrap_or(DataType::EMPTY)),
            None => Ok(cx.types.data(self.global.ty)),
        }
    }

    fn decorations(&self) -> Fallible<Vec<Decoration>> {
        let mut found = Vec::new();
        for word in self.words.others(&["of", "order", "name", "length", "DescriptorSet", "Binding"]) {
            let unsupported = || fault!("the decoration `{}` is not supported in this form", word.key);
            let kind = word.key.parse().map_err(|()| unsupported())?;
            let operands = match kind {
                D::BuiltIn => {
                    vec![word.value.parse::<BuiltIn>().map_err(|()| fault!("`{}` is no built-in", word.value))? as u32]
                }
                _ => word.numbers()?,
            };
            if !llvm::is_supported(kind, &operands) && (kind, operands.len()) != (D::InputAttachmentIndex, 1) {
                return Err(unsupported());
            }
            found.push(Decoration { kind, operands });
        }
        Ok(found)
    }

    /// The bytes of the initialiser, as far as they are numbers.
    fn initial_bytes(&self, cx: &Context) -> Vec<u8> {
        fn write(cx: &Context, value: Value, bytes: &mut [u8]) {
            let ty = cx.constants.ty(value);
            match cx.constants.get(value) {
                Some(Constant::Bytes(source)) => {
                    bytes.iter_mut().zip(source).for_each(|(byte, source)| *byte = *source)
                }
                Some(Constant::Bits(bits)) if ty.is_number() => {
                    let lane = &bits.to_le_bytes()[..cx.types.store_size(ty.element()).min(8) as usize];
                    let lanes = lane.iter().cycle().take(cx.types.store_size(ty) as usize);
                    bytes.iter_mut().zip(lanes).for_each(|(byte, source)| *byte = *source);
                }
                Some(Constant::Aggregate(members)) => {
                    for (index, &member) in (0..).zip(members) {
                        write(cx, member, bytes.get_mut(cx.types.offset(ty, index) as usize..).unwrap_or_default());
                    }
                }
                _ => {}
            }
        }
        let mut bytes = vec![0; (cx.types.size(self.global.ty) as usize).clamp(8, MAX_CONSTANT_BYTES)];
        self.global.initializer.into_iter().for_each(|value| write(cx, value, &mut bytes));
        bytes
    }
}

const MAX_CONSTANT_BYTES: usize = 4096;

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn variable(reader: &mut Reader, symbol: &Symbol) -> Fallible<Object> {
    let cx = &mut *reader.cx;
    let class = symbol.words.kind.parse().ok().filter(|class| CLASSES.contains(class));
    let class = class.ok_or_else(|| fault!("`{}` is not a class of variable", symbol.words.kind))?;
    let decorations = symbol.decorations()?;
    let data = symbol.data(cx)?;
    let declared = symbol.global.ty;
    let builtin = decorations
        .iter()
        .find(|decoration| decoration.kind == D::BuiltIn)
        .and_then(|decoration| BuiltIn::from_u32(decoration.operands[0]));
    if let Some(builtin) = builtin.filter(|_| class == C::Input)
        && let Some(ty) = builtin_type(cx, builtin)
    {
        check_builtin(cx, builtin, ty, &data)?;
        return Ok(Object::BuiltIn { builtin, declared });
    }
    let id = cx.add_root(RootKind::Global, class, declared, reader.program.module[symbol.id].at)?;
    let root = &mut cx[id];
    root.name = symbol.name();
    root.align = root.align.max(symbol.global.align.unwrap_or(1));
    root.decorations = decorations;
    root.data = Some(if root.is_stage_variable() { between_stages(data) } else { data });
    Ok(Object::Root(id))
}

fn check_builtin(cx: &Context, builtin: BuiltIn, ty: Type, data: &DataType) -> Fallible {
    let (element, bytes) = match cx.types.get(ty) {
        Some(&Compound::Columns { column, count, .. }) => (column.element(), 4 * column.count() * count),
        _ => (ty.element(), ty.count() * ty.bits().div_ceil(8)),
    };
    let differs = |scalar: Scalar| scalar.ty() != element && !(element.is_bool() && scalar.size() == 1);
    if data.holds_any(differs) || data.size() > bytes || !ty.is_vector() && data.size() != bytes {
        let wanted = if ty.is_number() { format!("`{}`", cx.types.show(ty)) } else { "4 columns of 3 floats".into() };
        return Err(fault!("the built-in {builtin:?} is {wanted}, and this variable is not"));
    }
    Ok(())
}

/// Attributes and attachments cannot be structs, so a newtype is what it holds, and a matrix an array of its columns.
fn between_stages(data: DataType) -> DataType {
    match data {
        DataType::Array { element, count, stride } => {
            DataType::Array { element: Box::new(between_stages(*element)), count, stride }
        }
        DataType::Struct { name, size, mut members } => {
            let stride = size / members.len().max(1) as u32;
            let is_regular = (0..)
                .zip(&members)
                .all(|(index, member)| member.offset == index * stride && member.data == members[0].data);
            let is_matrix = is_regular
                && members.iter().all(|member| member.name.as_ref().is_some_and(|name| name.ends_with("_axis")));
            match members.len() {
                1 if is_regular => between_stages(members.remove(0).data),
                count @ 2.. if is_matrix => {
                    DataType::Array { element: Box::new(members.remove(0).data), count: Some(count as u32), stride }
                }
                _ => DataType::Struct { name, size, members },
            }
        }
        other => other,
    }
}

pub fn set_length(root: &mut Root, length: Value) -> Fallible {
    match &mut root.data {
        Some(DataType::Array { count, stride, .. })
            if matches!(root.class, C::Workgroup | C::Private) && *stride % 4 == 0 =>
        {
            *count = None;
            root.length = Some(length);
            Ok(())
        }
        _ => Err(fault!("only a workgroup or private array of whole words can have a constant's length").at(root.at)),
    }
}

fn spec_constants(cx: &mut Context, symbol: &Symbol) -> Fallible<Object> {
    let data = symbol.data(cx)?;
    let (stored, _) =
        data.innermost_lanes().ok_or_else(|| fault!("a specialisation constant is a number, or an array of them"))?;
    let is_boolean = match symbol.described {
        Some(node) => debug_types::is_boolean(node),
        None => symbol.global.ty.is_bool(),
    };
    if data.size() as usize > MAX_CONSTANT_BYTES {
        return Err(fault!("an array of specialisation constants holds at most {MAX_CONSTANT_BYTES} bytes"));
    }
    let scalar = if is_boolean { Scalar::Bool } else { stored };
    let first = symbol.words.number("SpecId")?;
    let count = data.size() / stored.size();
    let mut values = Vec::new();
    for (index, bytes) in (0..count).zip(symbol.initial_bytes(cx).chunks(stored.size() as usize)) {
        let name = if count == 1 { symbol.name() } else { format!("{}_{index}", symbol.name()) };
        let constant =
            SpecConstant { id: first.wrapping_add(index), name: Some(name), scalar, default: little_endian(bytes) };
        values.push(cx.spec_constant(constant)?);
    }
    Ok(Object::Constants { values, bytes: stored.size(), declared: symbol.global.ty })
}

/// The object is the array of the resource's handles.
fn descriptor(reader: &mut Reader, symbol: &Symbol) -> Fallible<Object> {
    let cx = &mut *reader.cx;
    let at = reader.program.module[symbol.id].at;
    let bytes = symbol.initial_bytes(cx);
    let code = little_endian(&bytes[..4]) as u32;
    let count = Some(little_endian(&bytes[4..8]) as u32).filter(|&count| count > 0);
    let set = symbol.words.number("DescriptorSet")?;
    let binding = Binding { set, binding: symbol.words.number("Binding")?, implicit: false, count };
    let resource = match field(code, 0, 4) {
        kind @ (STORAGE_BUFFER | UNIFORM_BUFFER) => {
            let class = if kind == STORAGE_BUFFER { C::StorageBuffer } else { C::Uniform };
            let (element, stride) = contents(cx, symbol)?;
            let resource = cx.add_root(RootKind::Descriptor(Some(binding)), class, Type::VOID, at)?;
            let is_array = field(code, 4, 1) == 1;
            cx[resource].data = Some(if is_array {
                DataType::Array { element: Box::new(element), count: None, stride }
            } else {
                element
            });
            resource
        }
        _ => {
            let ty = value_type(cx, code)?;
            cx.add_root(RootKind::Descriptor(Some(binding)), cx.resource_class(ty)?, ty, at)?
        }
    };
    cx[resource].name = symbol.name();
    cx[resource].decorations = symbol.decorations()?;
    cx[resource].align = cx[resource].align.max(symbol.global.align.unwrap_or(1));
    let table = cx.add_root(RootKind::Handles { of: resource }, C::UniformConstant, Type::I32, at)?;
    cx[table].name = symbol.name();
    cx[table].data = Some(DataType::run(Scalar::Int(32), count));
    Ok(Object::Root(table))
}

/// The element of a descriptor's empty array `contents`, and its size.
fn contents(cx: &Context, symbol: &Symbol) -> Fallible<(DataType, u32)> {
    let member =
        symbol.described.and_then(|node| debug_types::members(node).find(|member| member.text("name") == "contents"));
    let found = match member.and_then(|member| member.node("baseType")?.node("baseType")) {
        Some(element) => debug_types::layout(element)?.map(|data| (data, debug_types::size(element))),
        None => {
            let element = cx.types.member(symbol.global.ty, 2).filter(|_| cx.types.fields(symbol.global.ty).is_some());
            let element = element.and_then(|array| cx.types.member(array, 0));
            element.map(|element| (cx.types.data(element), cx.types.size(element) as u32))
        }
    };
    found.filter(|&(_, size)| size > 0).ok_or_else(|| {
        fault!("the buffer `{}` holds a type that is empty, or that nothing describes", symbol.name())
            .help("give its descriptor a member `contents`, and in Rust compile with debug info")
    })
}
