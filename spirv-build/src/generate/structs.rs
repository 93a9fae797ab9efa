//! `#[repr(C)]` types with the layout of a shader's buffers, push constants, shader records and kernel arguments.
//!
//! Every byte belongs to a field, so the types can derive `bytemuck::Pod`, and each offset is asserted.
//!
//! Equal structs are one type. A shader's code is generated and cached alone, so it has each of its structs between
//! marks, and [`Shared`] turns all but the first of each into an alias when the file is put together.

use std::collections::HashMap;

use spirv_backend::reflection::{ArgumentKind, BlockKind, DataType, DescriptorKind, Member, Reflection, Scalar};

use super::{Code, emit};
use crate::engine::sha256;
use crate::names::{Scope, camel_case, code_span, snake_case};

/// A derived `PartialEq` nests one expression in the next for each field, and thousands overflow rustc's stack.
const MOST_DERIVED_COMPARISONS: usize = 512;

/// A struct is `MARK identity MARK name MARK declaration MARK`. Users' text is escaped, and so holds none.
const MARK: char = '\0';

/// The path to each struct so far, by its identity.
#[derive(Default)]
pub(super) struct Shared(HashMap<String, String>);

impl Shared {
    /// Appends `marked`, which is the code of the module at `path`.
    pub fn append(&mut self, code: &mut Code, path: &[String], marked: &str) {
        let pieces: Vec<_> = marked.split(MARK).collect();
        let (structs, rest) = pieces.as_chunks();
        for &[before, identity, name, declaration] in structs {
            code.text += before;
            if let Some(first) = self.0.get(identity) {
                let mut alias = Code { text: String::new(), depth: path.len() };
                emit!(alias, "/// The same struct as `{first}`.");
                emit!(alias, "pub type {name} = {}{first};", "super::".repeat(path.len()));
                code.text += &alias.text;
            } else {
                self.0.insert(identity.to_owned(), format!("{}::{name}", path.join("::")));
                code.text += declaration;
            }
        }
        code.text.extend(rest.iter().copied());
    }
}

/// Declares structs that have names.
pub(super) fn declare_each<'a>(code: &mut Code, structs: impl Iterator<Item = &'a DataType>, derives: &str) {
    let mut types = Types::new(code, derives);
    structs.for_each(|data| drop(types.exactly(data, data.size(), "")));
}

/// Declares the structs, and an alias for each use that has a name.
pub(super) fn declare(code: &mut Code, reflection: &Reflection, derives: &str) {
    let mut types = Types::new(code, derives);
    if let Some(block) = &reflection.push_constants {
        types.alias("PushConstants", "The push constants.", &block.data, block.size);
    }
    for descriptor in &reflection.descriptors {
        let name = &descriptor.name;
        let quoted = code_span(&descriptor.name);
        match &descriptor.contents {
            Some(DataType::Array { element, count: None, stride }) => {
                types.alias(&format!("{name} element"), &format!("One element of {quoted}."), element, *stride);
            }
            Some(data) => {
                // Nothing follows a constant buffer, so an array at its end may keep its last padding.
                let size =
                    if descriptor.kind == DescriptorKind::UniformBuffer { padded_size(data) } else { data.size() };
                types.alias(&format!("{name} data"), &format!("The contents of {quoted}."), data, size);
            }
            None => {}
        }
    }
    for entry in &reflection.entry_points {
        for block in entry.blocks.iter().filter(|block| block.kind == BlockKind::ShaderRecord) {
            let doc = format!("The shader record of {}.", code_span(&entry.name));
            types.alias("ShaderRecord", &doc, &block.data, block.data.size());
        }
        for (index, argument) in entry.arguments.iter().enumerate() {
            if let ArgumentKind::Value { size, data: data @ DataType::Struct { .. } } = &argument.kind {
                let name = argument.name.clone().unwrap_or_else(|| format!("argument {index}"));
                let doc = format!("Argument {index} of {}.", code_span(&entry.name));
                types.alias(&format!("{} {name}", entry.name), &doc, data, *size);
            }
        }
    }
}

/// The size with the padding after the last element of a final array.
fn padded_size(data: &DataType) -> u32 {
    match data {
        DataType::Array { count, stride, .. } => count.unwrap_or(0).saturating_mul(*stride),
        DataType::Struct { size, members, .. } => match members.last() {
            Some(Member { offset, data: array @ DataType::Array { .. }, .. }) => {
                offset.saturating_add(padded_size(array)).max(*size)
            }
            _ => *size,
        },
        other => other.size(),
    }
}

#[derive(Clone)]
struct Type {
    spelling: String,
    /// The same in every module that has this type, whatever it is called there.
    identity: String,
    zero: String,
    size: u32,
    align: u32,
}

impl Type {
    /// Rust has no stable `f16`, so halves are their bits.
    fn scalar(scalar: Scalar) -> Self {
        let size = scalar.size();
        let (letter, zero) = match scalar {
            Scalar::Float(32 | 64) => ('f', "0.0"),
            Scalar::Signed(_) => ('i', "0"),
            Scalar::Float(_) | Scalar::Int(_) | Scalar::Bool => ('u', "0"),
        };
        let spelling = format!("{letter}{}", size * 8);
        Self { identity: spelling.clone(), spelling, zero: zero.to_owned(), size, align: size.max(1) }
    }

    fn array(&self, count: u32) -> Self {
        let repeat = |item: &str| format!("[{item}; {count}]");
        let size = self.size.saturating_mul(count);
        Self {
            spelling: repeat(&self.spelling),
            identity: repeat(&self.identity),
            zero: repeat(&self.zero),
            size,
            align: self.align,
        }
    }
}

struct Field {
    name: String,
    offset: u32,
    ty: Type,
}

struct Types<'a> {
    code: &'a mut Code,
    derives: &'a str,
    scope: Scope,
    /// Each struct so far, by its data and its size in Rust.
    declared: HashMap<(DataType, u32), Type>,
    /// The same by identity, since different data may be the same in Rust.
    distinct: HashMap<String, Type>,
}

impl<'a> Types<'a> {
    fn new(code: &'a mut Code, derives: &'a str) -> Self {
        Self { code, derives, scope: Scope::default(), declared: HashMap::new(), distinct: HashMap::new() }
    }

    fn alias(&mut self, name: &str, doc: &str, data: &DataType, size: u32) {
        let ty = self.exactly(data, size, name);
        if ty.spelling != camel_case(name) {
            emit!(self.code, "/// {doc}");
            emit!(self.code, "pub type {} = {};", self.scope.claim(camel_case(name)), ty.spelling);
        }
    }

    /// A type of `size` bytes that starts with `data`. A new struct with no name, or a taken one, is called `hint`.
    fn exactly(&mut self, data: &DataType, size: u32, hint: &str) -> Type {
        match data {
            DataType::Scalar(scalar) if data.size() == size => return Type::scalar(*scalar),
            DataType::Vector(scalar, lanes) if data.size() == size => return Type::scalar(*scalar).array(*lanes),
            DataType::Array { element, count, stride } if padded_size(data) == size => {
                return self.exactly(element, *stride, &format!("{hint} element")).array(count.unwrap_or(0));
            }
            _ => {}
        }
        let key = (data.clone(), size);
        if let Some(ty) = self.declared.get(&key) {
            return ty.clone();
        }
        let ty = match data {
            DataType::Struct { name, members, .. } => {
                let name = name.as_deref().map(|name| name.trim_start_matches("__cblayout_"));
                self.structure(name, hint, members, size)
            }
            _ => self.structure(
                None,
                hint,
                &[Member { name: Some("value".into()), offset: 0, data: data.clone() }],
                size,
            ),
        };
        self.declared.insert(key, ty.clone());
        ty
    }

    fn structure(&mut self, name: Option<&str>, hint: &str, members: &[Member], size: u32) -> Type {
        let mut fields = Vec::new();
        for (index, member) in members.iter().enumerate() {
            let field = member.name.clone().unwrap_or_else(|| format!("field{index}"));
            let end = members.get(index + 1).map_or(size, |next| next.offset);
            self.place(&mut fields, name.unwrap_or(hint), field, &member.data, member.offset..end);
        }
        let fields = with_padding(fields, size);
        let name = name.map(camel_case);
        let parts: Vec<_> = fields.iter().map(|field| (&field.name, &field.ty.identity)).collect();
        let identity = sha256(format!("{name:?} {parts:?}"));
        if let Some(ty) = self.distinct.get(&identity) {
            return ty.clone();
        }
        // The members came first, so in `cbuffer ubo { UBO ubo; }` it is the user's struct that keeps the name.
        let name = name.filter(|name| !self.scope.has(name)).unwrap_or_else(|| camel_case(hint));
        let spelling = self.scope.claim(name);
        let natural = fields.iter().map(|field| field.ty.align).max().unwrap_or(1);
        let is_aligned = |field: &Field| field.offset.is_multiple_of(field.ty.align);
        let is_packed = !size.is_multiple_of(natural) || !fields.iter().all(is_aligned);
        self.code.text += &format!("{MARK}{identity}{MARK}{spelling}{MARK}");
        self.write(&spelling, &fields, size, is_packed);
        self.code.text.push(MARK);
        let align = if is_packed { 1 } else { natural };
        let ty = Type { zero: format!("{spelling}::ZERO"), spelling, identity: identity.clone(), size, align };
        self.distinct.insert(identity, ty.clone());
        ty
    }

    /// Adds the fields for one member, which may use the bytes in `room`.
    fn place(
        &mut self,
        fields: &mut Vec<Field>,
        owner: &str,
        name: String,
        data: &DataType,
        room: std::ops::Range<u32>,
    ) {
        let hint = format!("{owner} {name}");
        let offset = room.start;
        match data {
            // Something lies in the last element's padding, so that element has to be a field of its own.
            DataType::Array { element, count: Some(count @ 1..), stride }
                if padded_size(data) as usize > room.len() =>
            {
                let ty = self.exactly(element, *stride, &format!("{hint} element")).array(count - 1);
                let last = format!("{name}_last");
                let rest = offset + ty.size..room.end;
                fields.push(Field { name, offset, ty });
                self.place(fields, owner, last, element, rest);
            }
            DataType::Array { .. } => {
                fields.push(Field { ty: self.exactly(data, padded_size(data), &hint), name, offset })
            }
            _ => fields.push(Field { ty: self.exactly(data, data.size(), &hint), name, offset }),
        }
    }

    fn write(&mut self, name: &str, fields: &[Field], size: u32, is_packed: bool) {
        let code = &mut *self.code;
        emit!(code, "/// {size} bytes, laid out as the shader has them.");
        emit!(code, "#[repr(C{})]", if is_packed { ", packed" } else { "" });
        let is_wide = fields.len() > MOST_DERIVED_COMPARISONS;
        let derives: Vec<_> = self.derives.split(", ").filter(|path| !is_wide || *path != "PartialEq").collect();
        emit!(code, "#[derive({})]", derives.join(", "));
        if is_wide {
            emit!(code, "#[allow(clippy::derived_hash_with_manual_eq)]");
        }
        code.open(&format!("pub struct {name}"));
        for Field { name, offset, ty } in fields {
            emit!(code, "/// At offset {offset}.");
            emit!(code, "pub {name}: {},", ty.spelling);
        }
        code.close();
        if is_wide {
            compare_in_turn(code, name, fields);
        }
        let zeros: Vec<_> = fields.iter().map(|field| format!("{}: {}", field.name, field.ty.zero)).collect();
        code.open(&format!("impl {name}"));
        emit!(code, "/// All bytes zero.");
        emit!(code, "pub const ZERO: Self = Self {{ {} }};", zeros.join(", "));
        code.close();
        emit!(code, "impl ::core::default::Default for {name} {{ fn default() -> Self {{ Self::ZERO }} }}");
        emit!(code, "const _: () = assert!(::core::mem::size_of::<{name}>() == {size});");
        for Field { name: field, offset, .. } in fields {
            emit!(code, "const _: () = assert!(::core::mem::offset_of!({name}, {field}) == {offset});");
        }
    }
}

/// Implements `PartialEq` with a statement for each field. The braces copy it, since it may be unaligned.
fn compare_in_turn(code: &mut Code, name: &str, fields: &[Field]) {
    emit!(code, "#[allow(unused_braces, clippy::too_many_lines, clippy::float_cmp)]");
    code.open(&format!("impl ::core::cmp::PartialEq for {name}"));
    code.open("fn eq(&self, other: &Self) -> bool");
    emit!(code, "let mut is_equal = true;");
    for Field { name, .. } in fields {
        emit!(code, "is_equal &= {{ self.{name} }} == {{ other.{name} }};");
    }
    emit!(code, "is_equal");
    code.close();
    code.close();
}

/// Makes the names identifiers, and fills the gaps with bytes.
fn with_padding(mut members: Vec<Field>, size: u32) -> Vec<Field> {
    let mut scope = Scope::default();
    members.iter_mut().for_each(|member| member.name = scope.claim(snake_case(&member.name)));
    let mut fields = Vec::new();
    let mut end = 0;
    for member in members.into_iter().map(Some).chain([None]) {
        let start = member.as_ref().map_or(size, |member| member.offset);
        if start > end {
            let ty = Type::scalar(Scalar::Int(8)).array(start - end);
            fields.push(Field { name: scope.claim(format!("_pad{end}")), offset: end, ty });
        }
        end = start + member.as_ref().map_or(0, |member| member.ty.size);
        fields.extend(member);
    }
    fields
}
