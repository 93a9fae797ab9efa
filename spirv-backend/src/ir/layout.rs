//! Sizes, alignments and offsets, as LLVM computes them from a data layout string.

use super::{Compound, Kind, Type, Types};
use crate::diagnostic::{Fallible, Fault, fault};
use crate::limits::{MAX_ELEMENTS, MAX_NESTING};
use crate::target::Pointers;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pub pointer_bytes: u64,
    pointer_align: u64,
    /// Rows of a letter (`i`, `f` or `v`), a width in bits and an alignment in bytes. Later rows win.
    alignments: Vec<(u8, u32, u64)>,
    aggregate_align: u64,
    element_aligned_vectors: bool,
}

impl Default for DataLayout {
    fn default() -> Self {
        Self {
            pointer_bytes: 8,
            pointer_align: 8,
            alignments: vec![(b'i', 8, 1), (b'i', 16, 2), (b'i', 32, 4), (b'i', 64, 4)],
            aggregate_align: 1,
            element_aligned_vectors: false,
        }
    }
}

impl DataLayout {
    /// The layout that LLVM gives a file that has none.
    pub fn of(pointers: Pointers) -> Fallible<Self> {
        Self::parse(match pointers {
            Pointers::Logical => "e-ve-i64:64",
            Pointers::Physical { bits: 32 } => "e-p:32:32-i64:64",
            Pointers::Physical { .. } => "e-i64:64",
        })
    }

    pub fn parse(text: &str) -> Fallible<Self> {
        let mut layout = Self::default();
        for item in text.split('-') {
            let number = |field: usize| -> Fallible<u32> {
                let digits = item[1..].split(':').nth(field).and_then(|digits| digits.parse().ok());
                digits.ok_or_else(|| fault!("`{item}` in the data layout lacks a number"))
            };
            let bytes = |field: usize| match u64::from(number(field)? / 8).max(1) {
                bytes if bytes.is_power_of_two() && bytes <= 1 << 16 => Ok(bytes),
                _ => Err(fault!("`{item}` in the data layout needs a power of two")),
            };
            match item.as_bytes() {
                b"E" => return Err(fault!("the data layout is big-endian, and SPIR-V devices are little-endian")),
                b"ve" => layout.element_aligned_vectors = true,
                [b'p', b':', ..] | [b'p', b'0', b':', ..] => {
                    (layout.pointer_bytes, layout.pointer_align) = (bytes(1)?, bytes(2)?)
                }
                [b'a', ..] => layout.aggregate_align = bytes(1)?,
                [letter @ (b'i' | b'f' | b'v'), ..] => layout.alignments.push((*letter, number(0)?, bytes(1)?)),
                _ => {}
            }
        }
        Ok(layout)
    }

    /// Whether `float3` takes 16 bytes, as it does up to clang 22.
    pub fn pads_vectors(&self) -> bool {
        !self.element_aligned_vectors
    }

    fn listed(&self, letter: u8, bits: u64) -> Option<u64> {
        self.alignments.iter().rfind(|row| row.0 == letter && u64::from(row.1) == bits).map(|row| row.2)
    }

    /// An unlisted integer aligns like the next wider one, or else like the widest.
    fn integer_align(&self, bits: u32) -> u64 {
        let widths = || self.alignments.iter().filter(|row| row.0 == b'i').map(|row| row.1);
        let width = widths().filter(|&width| width >= bits).min().or(widths().max());
        width.and_then(|width| self.listed(b'i', width.into())).unwrap_or(1)
    }
}

/// The layout of a compound type. Figures saturate.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    size: u64,
    align: u64,
    offsets: Vec<u64>,
    /// The scalars in a value of the type.
    leaves: u64,
    /// The size of the type written out as a tree, in which an array's element counts once.
    pub nodes: u64,
    depth: u32,
}

impl Types {
    pub(super) fn layout(&self, ty: Type) -> Option<&Layout> {
        self.layouts[ty.compound_index()?].as_ref()
    }

    /// Works out the layout of every type that has one, once all are defined.
    pub fn lay_out(&mut self) -> Fallible {
        (0..self.compounds.len()).try_for_each(|index| {
            self.lay_out_one(index, 0).map_err(|fault| Box::new(Fault { at: self.positions[index], ..*fault }))
        })
    }

    /// Works out the layout of a type that was made after the rest.
    pub fn lay_out_new(&mut self, ty: Type) -> Fallible {
        ty.compound_index().map_or(Ok(()), |index| self.lay_out_one(index, 0))
    }

    fn lay_out_one(&mut self, index: usize, nesting: u32) -> Fallible {
        let members = match &self.compounds[index] {
            _ if self.layouts[index].is_some() => return Ok(()),
            Compound::Array { element, .. } => vec![*element],
            Compound::Struct { fields: types, .. } | Compound::Target { types, .. } => types.clone(),
            Compound::Exotic { .. } => Vec::new(),
            _ => return Ok(()),
        };
        let too_deep = || fault!("a type contains itself, or nests deeper than the limit of {MAX_NESTING}");
        let mut layout = Layout { nodes: 1, align: 1, leaves: 1, ..Layout::default() };
        for &member in &members {
            if let Some(inner) = member.compound_index() {
                if nesting >= MAX_NESTING {
                    return Err(too_deep());
                }
                self.lay_out_one(inner, nesting + 1)?;
            }
            let (nodes, depth) = self.layout(member).map_or((1, 0), |inner| (inner.nodes, inner.depth));
            layout.nodes += nodes;
            layout.depth = layout.depth.max(depth + 1);
        }
        if layout.depth > MAX_NESTING {
            return Err(too_deep());
        } else if layout.nodes > MAX_ELEMENTS {
            return Err(fault!("a type has more members than the limit of {MAX_ELEMENTS}, counting nested ones"));
        }
        // An unsized type is marked by an alignment of zero, so that it is not visited again.
        let sized = members.iter().all(|&member| self.is_sized(member));
        self.measure(index, &mut layout, sized)?;
        self.layouts[index] = Some(layout);
        Ok(())
    }

    fn measure(&self, index: usize, layout: &mut Layout, sized: bool) -> Fallible {
        let leaves = |fields: &[Type]| fields.iter().fold(0u64, |sum, &field| sum.saturating_add(self.leaves(field)));
        let round_up = |size: u64, align| size.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        match &self.compounds[index] {
            Compound::Target { name, numbers, .. } if name == "spirv.Padding" => {
                layout.size = numbers.first().map_or(0, |&bytes| bytes.into());
                layout.leaves = 0;
            }
            Compound::Target { name, types, numbers } if name == "spirv.Layout" => {
                let fields = types.first().and_then(|&inner| self.get(inner));
                let Some(Compound::Struct { fields, .. }) = fields.filter(|_| sized && types.len() == 1) else {
                    return Err(fault!("`spirv.Layout` needs a struct as its one type"));
                };
                if numbers.len() != fields.len() + 1 {
                    return Err(fault!("`spirv.Layout` needs a size, and an offset for each member"));
                }
                layout.offsets = numbers[1..].iter().map(|&offset| offset.into()).collect();
                layout.size = numbers[0].into();
                layout.leaves = leaves(fields);
            }
            // No value may have an inline SPIR-V type, but it decides where its neighbours lie.
            Compound::Target { name, numbers, .. } if name == "spirv.Type" => {
                (layout.size, layout.align) = match numbers[..] {
                    [_, size, align] if size > 0 && align.is_power_of_two() => (size.into(), align.into()),
                    _ => (4, 4),
                }
            }
            Compound::Target { .. } => {
                (layout.size, layout.align) = (self.data_layout.pointer_bytes, self.data_layout.pointer_align)
            }
            _ if !sized => layout.align = 0,
            Compound::Array { element, count } => {
                layout.size = self.size(*element).saturating_mul(*count);
                layout.align = self.align(*element);
                layout.leaves = self.leaves(*element).saturating_mul(*count);
            }
            Compound::Struct { fields, packed, .. } => {
                for &field in fields {
                    let align = if *packed { 1 } else { self.align(field) };
                    layout.offsets.push(round_up(layout.size, align));
                    layout.size = round_up(layout.size, align).saturating_add(self.size(field));
                    layout.align = layout.align.max(align);
                }
                layout.align = layout.align.max(if *packed { 1 } else { self.data_layout.aggregate_align });
                layout.size = round_up(layout.size, layout.align);
                layout.leaves = leaves(fields);
            }
            Compound::Exotic { bytes, .. } => (layout.size, layout.align) = (*bytes, *bytes),
            _ => {}
        }
        Ok(())
    }

    pub fn is_sized(&self, ty: Type) -> bool {
        ty.is_number() || ty.is_pointer() || self.layout(ty).is_some_and(|layout| layout.align != 0)
    }

    /// The width of one element of a scalar or vector.
    pub fn element_bits(&self, ty: Type) -> u32 {
        match ty.kind {
            Kind::Pointer => self.data_layout.pointer_bytes as u32 * 8,
            Kind::Compound => self.layout(ty).map_or(0, |layout| layout.size.saturating_mul(8) as u32),
            _ => ty.bits(),
        }
    }

    /// The bytes that a store writes.
    pub fn store_size(&self, ty: Type) -> u64 {
        match self.layout(ty) {
            Some(layout) if !ty.is_vector() => layout.size,
            _ => (u64::from(self.element_bits(ty)) * u64::from(ty.count())).div_ceil(8),
        }
    }

    /// The bytes from one array element to the next.
    pub fn size(&self, ty: Type) -> u64 {
        match self.layout(ty) {
            Some(layout) if !ty.is_vector() => layout.size,
            _ => self.store_size(ty).next_multiple_of(self.align(ty)),
        }
    }

    pub fn align(&self, ty: Type) -> u64 {
        let rules = &self.data_layout;
        let natural = |letter| {
            let bits = u64::from(self.element_bits(ty)) * u64::from(ty.count());
            rules.listed(letter, bits).unwrap_or(bits.div_ceil(8).next_power_of_two())
        };
        match ty.kind {
            _ if ty.is_vector() && !rules.element_aligned_vectors => natural(b'v'),
            _ if ty.is_vector() => self.align(ty.element()),
            Kind::Int => rules.integer_align(ty.bits()),
            Kind::Float => natural(b'f'),
            Kind::Pointer => rules.pointer_align,
            _ => self.layout(ty).map_or(1, |layout| layout.align.max(1)),
        }
    }

    /// Where a member of a struct or an array starts.
    pub fn offset(&self, ty: Type, index: u64) -> u64 {
        match self.layout(ty).and_then(|layout| layout.offsets.get(index as usize)) {
            Some(&offset) => offset,
            None => self.member(ty, index).map_or(0, |element| self.size(element).wrapping_mul(index)),
        }
    }

    /// The scalars in a value of the type.
    pub fn leaves(&self, ty: Type) -> u64 {
        self.layout(ty).map_or(1, |layout| layout.leaves).saturating_mul(ty.count().into())
    }
}
