//! Afterwards a vector that is loaded from a matrix in a constant buffer takes its lanes from the matrix's rows.
//!
//! Those rows are padded to 16 bytes, yet clang loads a `float3x3` within a struct as one `<9 x float>`. Lane 4 of that
//! is not at byte 16, but in row 1, column 1, at byte 20.

use spirv::{Op as S, StorageClass};

use super::linear::{Offsets, trusted_alignment};
use crate::diagnostic::Fallible;
use crate::ir::{Access, AccessOperands, Builder, Cfg, Lanes, Op, Rewrite, Type, Value};
use crate::reflection::DataType;

/// How many offsets are tried, to learn whether a load that moves always finds the same shape.
const MAX_TRIED: i64 = 4096;

/// One lane of a vector that the program loads.
#[derive(Clone, Copy)]
struct Lane {
    index: u32,
    count: u32,
    bytes: u32,
}

pub fn skip_padding(b: &mut Builder) -> Fallible {
    if !b.f.has_had(|inst| matches!(inst.op, Op::Access(Access { within: Some(_), .. }))) {
        return Ok(());
    }
    let offsets = Offsets::of(b, &Cfg::of(b.f).order);
    b.rewrite(&mut |b, value| {
        let Some(load @ AccessOperands { access: Access { within: Some(lanes), .. }, value: None, .. }) =
            b.as_access(value)
        else {
            return Ok(Rewrite::Keep);
        };
        let root =
            b.root_of(load.pointer.base).map(|root| &b.cx[root]).filter(|root| root.class == StorageClass::Uniform);
        let first = Lane { index: lanes.first.into(), count: lanes.count.into(), bytes: load.access.bytes.into() };
        let Some(data) = root.and_then(|root| root.data.as_ref()).filter(|data| first.may_lie_in(data)).cloned() else {
            return Ok(Rewrite::Keep);
        };
        Ok(load_lanes(b, &offsets, &data, load, lanes).map_or(Rewrite::Keep, Rewrite::Replace))
    })
}

/// `None` if no lane moves.
fn load_lanes(
    b: &mut Builder,
    offsets: &Offsets,
    data: &DataType,
    load: AccessOperands,
    lanes: Lanes,
) -> Option<Value> {
    let bytes = u32::from(load.access.bytes);
    let start = b.offset_by(load.pointer.offset, -i64::from(bytes * u32::from(lanes.first)));
    let linear = offsets.analyse(b, start, trusted_alignment(load.access, true));
    let step = linear.step().max(1);
    let range = linear.range(i64::from(data.size()) - i64::from(bytes * u32::from(lanes.count)));
    let range = range.filter(|&(first, last)| !data.is_open_ended() && (last - first) / step < MAX_TRIED);
    let mut paddings = Vec::new();
    for lane in 0..load.ty.count() {
        let lane = Lane { index: u32::from(lanes.first) + lane, count: lanes.count.into(), bytes };
        let fixed = range.and_then(|(first, last)| {
            let mut each = (first..=last).step_by(step as usize).map(|start| {
                let start = b.word(start as u32);
                lane.padding(b, data, start)
            });
            each.next().filter(|&padding| each.all(|other| other == padding))
        });
        paddings.push(fixed.unwrap_or_else(|| lane.padding(b, data, start)));
    }
    if paddings.iter().all(|&padding| b.number(padding) == Some(0)) {
        return None;
    }
    let load_lane = |(lane, padding): (u32, Value)| {
        let one = b.word(1);
        let offset = b.push(Op::Offset, Type::I32, &[load.pointer.offset, padding, one]);
        let offset = b.offset_by(offset, (lane * bytes).into());
        let access = Access { within: None, ..load.access.part(bytes.into(), bytes) };
        b.push(Op::Access(access), load.ty.element(), &[load.pointer.base, offset])
    };
    let lanes: Vec<_> = (0..).zip(paddings).map(load_lane).collect();
    Some(b.construct(load.ty, &lanes))
}

impl Lane {
    /// The padding before this lane, if the data is a padded matrix with as many lanes as the vector.
    fn padding_in_matrix(self, data: &DataType) -> Option<u32> {
        let DataType::Array { element, count: Some(rows), stride } = data else { return None };
        let (DataType::Scalar(scalar) | DataType::Vector(scalar, _)) = **element else { return None };
        let columns = element.size() / scalar.size();
        let is_matrix =
            scalar.size() == self.bytes && rows.checked_mul(columns) == Some(self.count) && *stride > element.size();
        is_matrix.then(|| self.index / columns * (stride - element.size()))
    }

    fn may_lie_in(self, data: &DataType) -> bool {
        data.any(&|part| self.padding_in_matrix(part).is_some())
    }

    /// The padding before this lane, when the vector starts `start` bytes into the data. Constants fold.
    fn padding(self, b: &mut Builder, data: &DataType, start: Value) -> Value {
        match (self.padding_in_matrix(data), data) {
            (Some(padding), _) => {
                let is_here = b.eq(start, 0);
                let padding = b.word(padding);
                b.select(is_here, padding, 0)
            }
            (None, DataType::Array { element, stride, .. }) => {
                let within = b.binary(S::UMod, start, *stride);
                self.padding(b, element, within)
            }
            (None, DataType::Struct { members, .. }) => {
                members.iter().filter(|member| self.may_lie_in(&member.data)).fold(b.word(0), |otherwise, member| {
                    let within = b.sub(start, member.offset);
                    let is_inside =
                        b.ult(within, if member.data.is_open_ended() { 1 << 31 } else { member.data.size() });
                    let padding = self.padding(b, &member.data, within);
                    b.select(is_inside, padding, otherwise)
                })
            }
            (None, _) => b.word(0),
        }
    }
}
