//! Accesses through the pointer to a texel. A store to part of a texel reads it, changes it and writes it back.

use spirv::{ImageFormat, Op as S, StorageClass};

use super::atomics::Cell;
use super::images::{self, image_type, texel_type};
use super::place::Place;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, AccessOperands, Action, Bits, Builder, ImageType, Op, Type, Value};

struct Texel {
    place: Place,
    volatile: bool,
    image: ImageType,
    coordinate: Value,
    /// The bits of a channel as the program sees it, and the register that holds them.
    width: u32,
    channel: Type,
}

/// Whether an access at a texel's start has all of its channels.
pub fn is_covered(image: &ImageType, access: Access, ty: Type) -> bool {
    let width = image.channel.bits().next_multiple_of(8);
    let bits = 8 * u32::from(access.bytes) * ty.count();
    bits.is_multiple_of(width) && bits / width >= image.channels()
}

pub fn access(b: &mut Builder, place: Place, operands: AccessOperands, values: &[Value]) -> Fallible<Value> {
    let AccessOperands { access, pointer, ty, .. } = operands;
    let offset = pointer.offset;
    let image = image_type(b, place)?;
    let Some(coordinate) = place.coordinate else { return Ok(b.undef(ty)) };
    let width = image.channel.bits().next_multiple_of(8);
    let channel = if image.channel.is_int() { image.delivered_channel() } else { image.channel };
    let coordinate = b.resize(coordinate, Type::I32.times(image.texel_coordinates()));
    let texel = Texel { place, volatile: access.volatile, image, coordinate, width, channel };
    let lane_width = 8 * u32::from(access.bytes);
    let start = b.number(offset).filter(|&start| start < 64).map(|start| 8 * start as u32);
    match (access.action, start) {
        _ if access.ordering.is_some() => texel.cell(b, place, lane_width, start)?.perform(b, access, ty, values),
        (Action::Load, Some(start)) => {
            let whole = texel.read(b)?;
            Ok(Bits::of(b, whole, width).read(b, start, lane_width, ty))
        }
        (_, Some(start)) if start % width == 0 && (lane_width * ty.count()).is_multiple_of(width) => {
            let first = start / width;
            let count = lane_width * ty.count() / width;
            let covers = first == 0 && is_covered(&image, access, ty);
            let old = if covers { b.zero(channel.with_lanes(4)) } else { texel.read(b)? };
            let bits = Bits::of(b, values[0], lane_width);
            let mut lanes = b.lanes(old);
            for lane in first..(first + count).min(4) {
                lanes[lane as usize] = bits.read(b, (lane - first) * width, width, channel);
            }
            let new = b.gather(&lanes);
            texel.write(b, new)
        }
        _ if lane_width == width => texel.access_lanes(b, ty, offset, operands.value),
        _ => Err(fault!("a texel is accessed by whole channels, which here have {width} bits")),
    }
}

impl Texel {
    fn read(&self, b: &mut Builder) -> Fallible<Value> {
        let level = b.word(0);
        let (opcode, operands) = b.texel_read(&self.image, self.coordinate, level);
        let op = if self.volatile { Op::Raw(opcode) } else { Op::Spirv(opcode) };
        let delivered =
            images::operation(b, op, self.image.delivered_channel().with_lanes(4), self.place, None, &operands)?;
        Ok(if self.channel.is_float() {
            b.convert(S::FConvert, delivered, self.channel)
        } else {
            b.truncate(delivered, self.width)
        })
    }

    fn write(&self, b: &mut Builder, texel: Value) -> Fallible<Value> {
        if self.image.multisampled {
            return Err(fault!("a multisampled image has no pointer to write through"));
        }
        let delivered = match self.image.signed {
            _ if self.channel.is_float() => b.convert(S::FConvert, texel, Type::F32),
            true => b.sign_extend(texel, self.width),
            false => texel,
        };
        images::operation(b, Op::Spirv(S::ImageWrite), Type::VOID, self.place, None, &[self.coordinate, delivered])
    }

    /// An access to channels that are picked at run time.
    fn access_lanes(&self, b: &mut Builder, ty: Type, offset: Value, stored: Option<Value>) -> Fallible<Value> {
        let mut texel = self.read(b)?;
        let first = b.udiv(offset, self.width / 8);
        let mut lanes = Vec::new();
        for lane in 0..ty.count() {
            let index = b.add(first, lane);
            if let Some(stored) = stored {
                let value = b.extract(stored, lane);
                let value = b.reinterpret(value, self.width, self.channel);
                texel = b.spirv(S::VectorInsertDynamic, b.ty(texel), &[texel, value, index]);
            } else {
                let value = b.spirv(S::VectorExtractDynamic, self.channel, &[texel, index]);
                lanes.push(b.reinterpret(value, self.width, ty.element()));
            }
        }
        if stored.is_some() { self.write(b, texel) } else { Ok(b.construct(ty, &lanes)) }
    }

    fn cell(&self, b: &mut Builder, place: Place, width: u32, start: Option<u32>) -> Fallible<Cell> {
        use ImageFormat::{R32i, R32ui, R64i, R64ui};
        if !matches!(self.image.format, R32i | R32ui | R64i | R64ui)
            || width != self.channel.bits()
            || start != Some(0)
            || self.channel.is_float()
        {
            return Err(fault!(
                "an atomic operation on a texel needs a format of one integer channel, of 32 or 64 bits"
            ));
        }
        let ty = texel_type(b, &self.image, self.channel);
        let handle = b.cx[place.root].ty;
        let operands = [place.pointer(b, &[], handle), self.coordinate, b.word(0)];
        let pointer_type = b.cx.typed_pointer(StorageClass::Image, ty);
        let pointer = b.push(Op::Spirv(S::ImageTexelPointer), pointer_type, &operands);
        b.f[pointer].non_uniform = place.non_uniform;
        Ok(Cell { pointer, ty, class: StorageClass::Image })
    }
}
