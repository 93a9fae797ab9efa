//! Mends the loads of matrices in constant buffers.
//!
//! There each column of a `float3x3` is padded to 16 bytes. If the matrix is a member of a struct, clang lays it out so,
//! but loads nine floats in a row.

use std::collections::HashMap;
use std::fmt::Write;

use super::text::{global_name, split_list};

const POINTER: &str = "ptr addrspace(12) ";
const PADDING: &str = "target(\"spirv.Padding\", ";

/// The outermost level of a type's text. The structs of constant buffers are packed.
enum Type<'a> {
    Struct(Vec<&'a str>),
    Array { length: u64, element: &'a str },
    Vector { lanes: u64, lane: &'a str },
    Bytes(u64),
}

/// A byte offset into an object of some type.
#[derive(Clone, Copy)]
struct Place<'a> {
    ty: &'a str,
    offset: u64,
}

/// The columns of a padded matrix, or its rows if it is `row_major`.
struct Columns {
    lanes: u64,
    stride: u64,
}

#[derive(Default)]
struct Definitions<'a> {
    types: HashMap<&'a str, &'a str>,
    /// The type of each global in a constant buffer.
    globals: HashMap<&'a str, &'a str>,
    /// The operands of each `getelementptr` in the current function.
    addresses: HashMap<&'a str, &'a str>,
}

pub(super) fn skip_padding(ir: &str) -> Result<String, String> {
    let mut definitions = Definitions::default();
    let mut text = String::with_capacity(ir.len());
    for line in ir.split_inclusive('\n') {
        definitions.note(line.trim());
        match definitions.mended_load(line.trim())? {
            Some(loads) => text += &loads,
            None => text += line,
        }
    }
    Ok(text)
}

impl<'a> Definitions<'a> {
    fn note(&mut self, line: &'a str) {
        if line.starts_with("define ") {
            self.addresses.clear();
        } else if let Some((name, ty)) = line.split_once(" = type ") {
            self.types.insert(name, ty);
        } else if let Some((name, operands)) = line.split_once(" = getelementptr ") {
            self.addresses.insert(name, operands);
        } else if let Some((name, (_, rest))) = global_name(line).zip(line.split_once(" addrspace(12) global ")) {
            self.globals.insert(name, split_list(rest)[0]);
        }
    }

    fn mended_load(&self, line: &'a str) -> Result<Option<String>, String> {
        let Some((result, operands)) = line.split_once(" = load ") else { return Ok(None) };
        let operands = split_list(operands);
        let pointer = operands.get(1).and_then(|operand| operand.strip_prefix(POINTER));
        let (Some(Type::Vector { lanes, lane }), Some(pointer)) = (self.parse(operands[0]), pointer) else {
            return Ok(None);
        };
        let columns = match self.place(pointer) {
            Some(place) => self.padded_columns(place, lanes),
            None if lanes > 4 => return Err("error: a matrix in a constant buffer is read in an unknown way".into()),
            None => None,
        };
        let (Some(columns), Some(lane_size)) = (columns, self.size(lane)) else { return Ok(None) };

        let vector = operands[0];
        let name = format!("%matrix.{}", result.trim_start_matches('%'));
        let mut text = String::new();
        let mut so_far = "poison".to_owned();
        for index in 0..lanes {
            let offset = index / columns.lanes * columns.stride + index % columns.lanes * lane_size;
            let next = if index + 1 == lanes { result.to_owned() } else { format!("{name}.{index}") };
            let _ = writeln!(text, "  {name}.at{index} = getelementptr i8, {POINTER}{pointer}, i64 {offset}");
            let _ = writeln!(text, "  {name}.lane{index} = load {lane}, {POINTER}{name}.at{index}, align {lane_size}");
            let _ =
                writeln!(text, "  {next} = insertelement {vector} {so_far}, {lane} {name}.lane{index}, i32 {index}");
            so_far = next;
        }
        Ok(Some(text))
    }

    fn parse(&self, ty: &'a str) -> Option<Type<'a>> {
        let ty = self.types.get(ty).copied().unwrap_or(ty);
        let between = |start: &str, end: &str| ty.strip_prefix(start)?.strip_suffix(end);
        let counted = |text: &'a str| text.split_once(" x ").and_then(|(count, of)| Some((count.parse().ok()?, of)));
        Some(if let Some(members) = between("<{", "}>") {
            Type::Struct(split_list(members).into_iter().filter(|member| !member.is_empty()).collect())
        } else if let Some((length, element)) = between("[", "]").and_then(counted) {
            Type::Array { length, element }
        } else if let Some((lanes, lane)) = between("<", ">").and_then(counted) {
            Type::Vector { lanes, lane }
        } else {
            Type::Bytes(match ty {
                "i8" => 1,
                "half" | "i16" => 2,
                "float" | "i32" => 4,
                "double" | "i64" => 8,
                _ => between(PADDING, ")")?.parse().ok()?,
            })
        })
    }

    fn size(&self, ty: &'a str) -> Option<u64> {
        match self.parse(ty)? {
            Type::Struct(members) => self.total_size(&members),
            Type::Array { length: count, element: of } | Type::Vector { lanes: count, lane: of } => {
                self.size(of)?.checked_mul(count)
            }
            Type::Bytes(size) => Some(size),
        }
    }

    fn total_size(&self, members: &[&'a str]) -> Option<u64> {
        members.iter().try_fold(0_u64, |sum, member| sum.checked_add(self.size(member)?))
    }

    /// Where a pointer leads. Elements are all alike, so an index that is no constant counts as 0.
    fn place(&self, pointer: &'a str) -> Option<Place<'a>> {
        if let Some(name) = global_name(pointer) {
            return Some(Place { ty: self.globals.get(name)?, offset: 0 });
        }
        let mut operands = pointer.strip_prefix("getelementptr ").or_else(|| self.addresses.get(pointer).copied())?;
        for flag in ["inbounds ", "nusw ", "nuw "] {
            operands = operands.strip_prefix(flag).unwrap_or(operands);
        }
        let operands = split_list(operands.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(operands));
        let [ty, base, first, rest @ ..] = &operands[..] else { return None };
        let constant = |index: &str| index.split_once(' ')?.1.parse::<u64>().ok();
        if *ty == "i8" {
            let base = self.place(base.strip_prefix(POINTER)?)?;
            return Some(Place { offset: base.offset.checked_add(constant(first)?)?, ..base });
        }
        let mut inner = *ty;
        for index in rest.iter().take_while(|operand| !operand.starts_with('!')) {
            inner = match self.parse(inner)? {
                Type::Struct(members) => members.get(usize::try_from(constant(index)?).ok()?)?,
                Type::Array { element, .. } => element,
                _ => return None,
            };
        }
        Some(Place { ty: inner, offset: 0 })
    }

    /// Those of the matrix of `count` lanes that starts at this place, if there is padding between them.
    fn padded_columns(&self, Place { ty, mut offset }: Place<'a>, count: u64) -> Option<Columns> {
        let members = match self.parse(ty)? {
            Type::Struct(members) => members,
            Type::Array { element, .. } => {
                let offset = offset.checked_rem(self.size(element)?)?;
                return self.padded_columns(Place { ty: element, offset }, count);
            }
            _ => return None,
        };
        // The last column has no padding, and so stands apart: `<{ [2 x <{ column, padding }>], column }>`.
        if let (0, &[padded, last]) = (offset, &members[..])
            && let Some(Type::Array { length, element }) = self.parse(padded)
            && let Some(Type::Vector { lanes, .. }) = self.parse(last)
            && matches!(self.parse(element), Some(Type::Struct(pair)) if pair.first() == Some(&last))
            && (length + 1) * lanes == count
        {
            return Some(Columns { lanes, stride: self.size(element)? });
        }
        for member in members {
            match offset.checked_sub(self.size(member)?) {
                Some(rest) => offset = rest,
                None => return self.padded_columns(Place { ty: member, offset }, count),
            }
        }
        None
    }
}
