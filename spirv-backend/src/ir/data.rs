//! Declared types as layouts of plain numbers: the form that memory lowering, emission and reflection share.

use super::{Compound, Kind, Type, Types};
use crate::reflection::{DataType, Member, Scalar};

/// What is no array counts as an array of one.
#[derive(Clone, Copy, PartialEq)]
pub struct Tail {
    pub offset: u32,
    pub count: Option<u32>,
    pub stride: u32,
}

impl Scalar {
    pub(crate) fn ty(self) -> Type {
        match self {
            Self::Bool => Type::BOOL,
            Self::Int(bits) | Self::Signed(bits) => Type::int(bits),
            Self::Float(bits) => Type::float(bits),
        }
    }

    pub(crate) fn of(ty: Type) -> Option<Self> {
        match (ty.kind, ty.bits()) {
            (Kind::Int, bits @ (8 | 16 | 32 | 64)) => Some(Self::Int(bits)),
            (Kind::Float, bits) => Some(Self::Float(bits)),
            _ => None,
        }
    }
}

impl DataType {
    pub(crate) const EMPTY: Self = Self::Struct { name: None, size: 0, members: Vec::new() };
    /// Numbers with no gaps between them.
    pub(crate) fn run(scalar: Scalar, count: Option<u32>) -> Self {
        Self::Array { element: Box::new(Self::Scalar(scalar)), count, stride: scalar.size() }
    }

    /// Whether any part of the type, itself included, passes the test.
    pub(crate) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Array { element, .. } => element.any(test),
                Self::Struct { members, .. } => members.iter().any(|member| member.data.any(test)),
                _ => false,
            }
    }

    pub(crate) fn holds_any(&self, test: impl Fn(Scalar) -> bool) -> bool {
        self.any(&|part| matches!(part, Self::Scalar(scalar) | Self::Vector(scalar, _) if test(*scalar)))
    }

    /// Whether it holds numbers of this type, with a sign or without.
    pub(crate) fn holds(&self, ty: Type) -> bool {
        self.holds_any(|scalar| scalar.ty() == ty)
    }

    /// The scalar or vector that the type is, or that it is an array of.
    pub(crate) fn innermost_lanes(&self) -> Option<(Scalar, u32)> {
        match self {
            Self::Scalar(scalar) => Some((*scalar, 1)),
            Self::Vector(scalar, lanes) => Some((*scalar, *lanes)),
            Self::Array { element, .. } => element.innermost_lanes(),
            Self::Struct { .. } => None,
        }
    }

    /// Gives all its integers a sign, or takes theirs away.
    pub(crate) fn set_signed(&mut self, is_signed: bool) {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) => {
                if let Scalar::Int(bits) | Scalar::Signed(bits) = *scalar {
                    *scalar = if is_signed { Scalar::Signed(bits) } else { Scalar::Int(bits) };
                }
            }
            Self::Array { element, .. } => element.set_signed(is_signed),
            Self::Struct { members, .. } => members.iter_mut().for_each(|member| member.data.set_signed(is_signed)),
        }
    }

    /// The array that the type ends in: its offset, its count and its stride.
    pub(crate) fn tail(&self) -> Tail {
        match self {
            &Self::Array { count, stride, .. } => Tail { offset: 0, count, stride },
            Self::Struct { members, .. } if self.is_open_ended() => {
                let last = &members[members.len() - 1];
                let inner = last.data.tail();
                Tail { offset: last.offset + inner.offset, ..inner }
            }
            _ => Tail { offset: 0, count: Some(1), stride: self.size() },
        }
    }

    /// Whether the buffer's size decides where the data ends.
    pub(crate) fn is_open_ended(&self) -> bool {
        match self {
            Self::Array { count, .. } => count.is_none(),
            Self::Struct { members, .. } => members.last().is_some_and(|last| last.data.is_open_ended()),
            _ => false,
        }
    }

    /// Visits, in order, each scalar or short vector that starts within `window` when the type starts at `start`.
    pub(crate) fn each_leaf(
        &self,
        start: i64,
        window: &std::ops::Range<i64>,
        visit: &mut impl FnMut(i64, Scalar, u32),
    ) {
        let mut repeat = |element: &Self, count: Option<u32>, stride: u32| {
            let stride = i64::from(stride.max(1));
            let end = count.map_or(window.end, |count| window.end.min(start + stride * i64::from(count)));
            let first = start + (window.start - start).max(0) / stride * stride;
            (first..end).step_by(stride as usize).for_each(|at| element.each_leaf(at, window, visit));
        };
        match self {
            Self::Vector(scalar, lanes @ 5..) => repeat(&Self::Scalar(*scalar), Some(*lanes), scalar.size()),
            Self::Array { element, count, stride } => repeat(element, *count, *stride),
            Self::Struct { members, .. } => {
                members
                    .iter()
                    .for_each(|member| member.data.each_leaf(start + i64::from(member.offset), window, visit));
            }
            _ if !window.contains(&start) => {}
            Self::Scalar(scalar) => visit(start, *scalar, 1),
            Self::Vector(scalar, lanes) => visit(start, *scalar, *lanes),
        }
    }
}

impl Types {
    /// The layout of a type no larger than the limit on objects. A trailing `[0 x T]` has no count.
    pub fn data(&self, ty: Type) -> DataType {
        let size = self.store_size(ty) as u32;
        match (Scalar::of(ty), self.get(ty)) {
            (Some(scalar), _) if ty.count() == 1 => DataType::Scalar(scalar),
            (Some(scalar), _) => DataType::Vector(scalar, ty.count()),
            (_, Some(&Compound::Array { element, count })) => self.array(element, count),
            _ if self.fields(ty).is_some() => self.padded_array(ty).unwrap_or_else(|| self.structure(ty)),
            _ if size == 1 => DataType::Scalar(Scalar::Int(8)),
            _ if size.is_multiple_of(4) => DataType::run(Scalar::Int(32), Some(size / 4)),
            _ => DataType::run(Scalar::Int(8), Some(size)),
        }
    }

    pub fn is_padding(&self, ty: Type) -> bool {
        matches!(self.target(ty), Some(("Padding", ..)))
    }

    /// The `T` of `<{ T, Padding }>`, which pads the elements of a constant buffer's array.
    fn unpadded(&self, ty: Type) -> Option<Type> {
        match self.get(ty)? {
            Compound::Struct { name: None, fields, .. } if fields.len() == 2 && self.is_padding(fields[1]) => {
                Some(fields[0])
            }
            _ => None,
        }
    }

    fn array(&self, element: Type, count: u64) -> DataType {
        DataType::Array {
            element: Box::new(self.data(self.unpadded(element).unwrap_or(element))),
            count: (count > 0).then_some(count as u32),
            stride: self.size(element) as u32,
        }
    }

    /// `<{ [N x <{ T, Padding }>], T }>` is an array of N + 1 whose last element has no padding.
    fn padded_array(&self, ty: Type) -> Option<DataType> {
        let &[rows, last] = self.fields(ty)? else { return None };
        let &Compound::Array { element, count } = self.get(rows)? else { return None };
        let adjacent = self.offset(ty, 0) == 0 && self.offset(ty, 1) == self.size(rows);
        (adjacent && self.unpadded(element) == Some(last)).then(|| self.array(element, count + 1))
    }

    fn structure(&self, ty: Type) -> DataType {
        let fields = self.fields(ty).unwrap_or_default();
        let mut members = Vec::new();
        for (index, &field) in fields.iter().enumerate() {
            let open_ended =
                index + 1 == fields.len() && matches!(self.get(field), Some(Compound::Array { count: 0, .. }));
            if self.leaves(field) > 0 || open_ended {
                members.push(Member {
                    name: None,
                    offset: self.offset(ty, index as u64) as u32,
                    data: self.data(field),
                });
            }
        }
        members.sort_by_key(|member| member.offset);
        let named = self.target(ty).map_or(ty, |(_, types, _)| types[0]);
        let name = match self.get(named) {
            Some(Compound::Struct { name: Some(name), .. }) => {
                let prefixes = ["struct.", "class.", "union.", "__cblayout_"];
                Some(
                    prefixes
                        .iter()
                        .fold(name.as_str(), |name, prefix| name.strip_prefix(prefix).unwrap_or(name))
                        .into(),
                )
            }
            _ => None,
        };
        DataType::Struct { name, size: self.size(ty) as u32, members }
    }
}
