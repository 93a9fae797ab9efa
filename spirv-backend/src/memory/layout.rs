//! Which declared layouts SPIR-V can express, and under which of Vulkan's rules for offsets and strides.

use spirv::{Decoration, StorageClass};

use crate::ir::{Context, Root};
use crate::limits::MAX_ALTERNATIVES;
use crate::reflection::{DataType, Member, Scalar};

/// The declared type without what SPIR-V cannot hold there. An access to what is left out then fits no member.
pub fn expressible(cx: &Context, root: &Root) -> Option<DataType> {
    let mut declared = root.data.clone()?;
    if root.holds_booleans() {
        return Some(DataType::Array {
            element: Box::new(DataType::Scalar(Scalar::Bool)),
            count: declared.tail().count,
            stride: 1,
        });
    } else if root.decoration(Decoration::Location).is_none() {
        // Only attributes, attachments and what lies between them mind a sign.
        declared.set_signed(false);
    }
    let data = prune(cx, root, &declared, root.class == StorageClass::StorageBuffer || root.length.is_some())?;
    let is_block = matches!(&data, DataType::Struct { members, .. }
        if members.iter().all(|member| !member.data.is_open_ended() || matches!(member.data, DataType::Array { .. })));
    match data {
        _ if !root.is_laid_out() || is_block => Some(data),
        DataType::Struct { .. } => None,
        _ => Some(block_of(data)),
    }
}

/// A buffer's type is always a struct.
pub fn block_of(data: DataType) -> DataType {
    DataType::Struct { name: None, size: data.size(), members: vec![Member { name: None, offset: 0, data }] }
}

/// Bytes need capabilities wherever they are, and so do 16-bit integers. Only a buffer of clang's may keep those.
fn prune(cx: &Context, root: &Root, data: &DataType, may_be_open: bool) -> Option<DataType> {
    let is_private = root.is_private();
    match *data {
        DataType::Scalar(scalar) | DataType::Vector(scalar, _)
            if scalar == Scalar::Int(8)
                || scalar == Scalar::Int(16)
                    && (is_private || (cx.is_rust || cx.platform.is_wgpu()) && !root.is_stage_variable())
                || scalar == Scalar::Int(64) && !cx.native_i64 =>
        {
            None
        }
        DataType::Vector(scalar, lanes @ 5..) => Some(DataType::run(scalar, Some(lanes))),
        DataType::Scalar(_) | DataType::Vector(..) => Some(data.clone()),
        DataType::Array { count: None, .. } if !may_be_open => None,
        DataType::Array { ref element, count, stride } => Some(match prune(cx, root, element, false)? {
            // One index needs no proof that an inner one stays in its row.
            DataType::Array { element, count: Some(inner), stride: step }
                if inner * step == stride && (is_private || root.class == StorageClass::Workgroup) =>
            {
                DataType::Array { element, count: Some(inner * count?), stride: step }
            }
            element => DataType::Array { element: Box::new(element), count, stride },
        }),
        DataType::Struct { ref name, size, ref members } => {
            let member = |(index, member): (usize, &Member)| {
                let data = prune(cx, root, &member.data, may_be_open && index + 1 == members.len())?;
                Some(Member { name: member.name.clone(), offset: member.offset, data })
            };
            let members: Vec<_> = members.iter().enumerate().filter_map(member).collect();
            (1..=MAX_ALTERNATIVES).contains(&members.len()).then(|| DataType::Struct {
                name: name.clone(),
                size,
                members,
            })
        }
    }
}

/// The sets of rules in "Offset and Stride Assignment" of the Vulkan specification.
#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    Uniform,
    Storage,
    Scalar,
}

impl Rules {
    fn align(self, data: &DataType) -> u32 {
        let aggregate = |align: u32| if self == Self::Uniform { align.max(16) } else { align };
        match data {
            DataType::Vector(scalar, lanes) if self != Self::Scalar => scalar.size() * lanes.next_power_of_two(),
            DataType::Scalar(scalar) | DataType::Vector(scalar, _) => scalar.size(),
            DataType::Array { element, .. } => aggregate(self.align(element)),
            DataType::Struct { members, .. } => {
                aggregate(members.iter().map(|member| self.align(&member.data)).max().unwrap_or(1))
            }
        }
    }

    /// Whether WGSL, which has no offsets or strides that naga would write, puts every member where it is.
    pub fn are_implied(self, data: &DataType) -> bool {
        self.allow(data, 0) && implied_size(data).is_some()
    }

    /// Whether the data is laid out legally when it starts `start` bytes past a multiple of 16.
    pub fn allow(self, data: &DataType, start: u32) -> bool {
        match data {
            DataType::Scalar(scalar) => start.is_multiple_of(scalar.size()),
            DataType::Vector(scalar, _) => {
                let straddles =
                    if data.size() <= 16 { start % 16 + data.size() > 16 } else { !start.is_multiple_of(16) };
                start.is_multiple_of(scalar.size()) && (self == Self::Scalar || !straddles)
            }
            DataType::Array { element, count, stride } => {
                // The phases of the elements repeat, so the first few show them all.
                let phases = count.unwrap_or(16).min(16 >> stride.trailing_zeros().min(4));
                [start, *stride].iter().all(|bytes| bytes.is_multiple_of(self.align(data)))
                    && (0..phases).all(|index| self.allow(element, start + index * (stride % 16)))
            }
            DataType::Struct { members, .. } => {
                let end = |member: &Member| {
                    let is_aggregate = matches!(member.data, DataType::Array { .. } | DataType::Struct { .. });
                    let align = if is_aggregate && self != Self::Scalar { self.align(&member.data) } else { 1 };
                    (member.offset + member.data.size()).next_multiple_of(align)
                };
                start.is_multiple_of(self.align(data))
                    && members.iter().all(|member| self.allow(&member.data, start + member.offset))
                    && members.windows(2).all(|pair| end(&pair[0]) <= pair[1].offset)
            }
        }
    }
}

/// The size that WGSL gives the data, if it gives it this layout.
fn implied_size(data: &DataType) -> Option<u32> {
    let align = |data| Rules::Storage.align(data);
    match data {
        DataType::Scalar(_) | DataType::Vector(..) => Some(data.size()),
        DataType::Array { element, count, stride } => {
            (implied_size(element)?.next_multiple_of(align(element)) == *stride).then(|| count.unwrap_or(1) * stride)
        }
        DataType::Struct { members, .. } => {
            let place = |end: u32, member: &Member| {
                let size = implied_size(&member.data)?;
                (end.next_multiple_of(Rules::Storage.align(&member.data)) == member.offset)
                    .then_some(member.offset + size)
            };
            Some(members.iter().try_fold(0, place)?.next_multiple_of(align(data)))
        }
    }
}
