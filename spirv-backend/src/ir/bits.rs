//! Repacking: reads any stretch of bits out of a row of scalars. Bitcasts, promotion and word access all use it.

use spirv::Op as S;

use super::{Builder, Kind, Piece, Type, Value, mask};

/// Legal scalars at their bit positions, in order. Gaps read as zeros.
#[derive(Default)]
pub struct Bits {
    fields: Vec<Field>,
}

/// An integer's register is zero above its `width`.
#[derive(Clone, Copy)]
struct Field {
    start: u32,
    width: u32,
    value: Value,
}

const WORD_PAIR: Type = Type::I32.with_lanes(2);
const HALF_PAIR: Type = Type::F16.with_lanes(2);

impl Bits {
    /// The lanes of one value, each `width` bits wide.
    pub fn of(b: &mut Builder, value: Value, width: u32) -> Self {
        let mut bits = Self::default();
        bits.put_lanes(b, 0, width, value);
        bits
    }

    pub fn of_pieces(pieces: &[Piece]) -> Self {
        let field = |piece: &Piece| Field { start: 8 * piece.offset, width: 8 * piece.bytes, value: piece.value };
        Self { fields: pieces.iter().map(field).collect() }
    }

    pub fn put(&mut self, start: u32, width: u32, value: Value) {
        self.fields.push(Field { start, width, value });
    }

    pub fn put_lanes(&mut self, b: &mut Builder, start: u32, width: u32, value: Value) {
        for (lane, value) in (0..).zip(b.lanes(value)) {
            self.put(start + lane * width, width, value);
        }
    }

    /// A value of type `ty` whose lanes take `width` bits each, from `start` on.
    pub fn read(&self, b: &mut Builder, start: u32, width: u32, ty: Type) -> Value {
        let lane = |lane| self.read_scalar(b, start + lane * width, width, ty.element());
        let lanes: Vec<_> = (0..ty.count()).map(lane).collect();
        b.construct(ty, &lanes)
    }

    fn overlapping(&self, start: u32, width: u32) -> &[Field] {
        let rest = &self.fields[self.fields.partition_point(|field| field.start + field.width <= start)..];
        &rest[..rest.partition_point(|field| field.start < start + width)]
    }

    fn read_scalar(&self, b: &mut Builder, start: u32, width: u32, ty: Type) -> Value {
        match self.overlapping(start, width) {
            [] => return b.zero(ty),
            fields if fields.iter().all(|field| b.cx.constants.is_undef(field.value)) && width.is_multiple_of(8) => {
                return b.undef(ty);
            }
            &[field] if field.start == start && field.width == width => match b.ty(field.value) {
                from if from == ty => return field.value,
                from if from.is_int() && ty.is_int() => return b.zext(field.value, ty),
                from if from.bits() == ty.bits() && ty.is_number() => return b.bitcast(field.value, ty),
                _ => {}
            },
            _ => {}
        }
        let low = self.read_word(b, start, width.min(32));
        let high = self.read_word(b, start + 32, width.saturating_sub(32));
        from_words(b, low, high, ty)
    }

    /// At most 32 bits, zero-extended.
    fn read_word(&self, b: &mut Builder, start: u32, width: u32) -> Value {
        let mut word = b.word(0);
        let end = start + width;
        for field in self.overlapping(start, width) {
            for half in 0..field.width.div_ceil(32) {
                let from = field.start + 32 * half;
                let to = (from + 32).min(field.start + field.width);
                if from.max(start) >= to.min(end) {
                    continue;
                }
                let mut part = word_of(b, field.value, half);
                part = b.lshr(part, start.saturating_sub(from));
                part = b.shl(part, from.saturating_sub(start));
                if to > end {
                    part = b.and(part, mask(width) as u32);
                }
                word = b.or(word, part);
            }
        }
        word
    }
}

/// The low or the high word of a scalar. Halves pass through pairs, which needs no 16-bit integers.
fn word_of(b: &mut Builder, value: Value, half: u32) -> Value {
    let ty = b.ty(value);
    if let Some(bits) = b.number(value).or(b.cx.constants.is_undef(value).then_some(0)) {
        return b.word((bits >> (32 * half)) as u32);
    }
    match (ty.kind, ty.bits()) {
        (Kind::Pointer, _) => {
            let address = b.convert(S::ConvertPtrToU, value, b.cx.offset_type());
            word_of(b, address, half)
        }
        (_, 64) => {
            let pair = b.bitcast(value, WORD_PAIR);
            b.extract(pair, half)
        }
        (Kind::Float, 16) => {
            let pair = b.resize(value, HALF_PAIR);
            b.bitcast(pair, Type::I32)
        }
        (Kind::Float, _) => b.bitcast(value, Type::I32),
        _ => b.zext(value, Type::I32),
    }
}

fn from_words(b: &mut Builder, low: Value, high: Value, ty: Type) -> Value {
    if let (Some(low), Some(high), true) = (b.number(low), b.number(high), ty.is_number()) {
        return b.int(ty, high << 32 | low);
    }
    match (ty.kind, ty.bits()) {
        (Kind::Pointer, _) => {
            let address = from_words(b, low, high, b.cx.offset_type());
            b.convert(S::ConvertUToPtr, address, ty)
        }
        (_, 64) => {
            let pair = b.construct(WORD_PAIR, &[low, high]);
            b.bitcast(pair, ty)
        }
        (Kind::Float, 16) => {
            let pair = b.bitcast(low, HALF_PAIR);
            b.extract(pair, 0)
        }
        (Kind::Float, _) => b.bitcast(low, ty),
        _ => b.zext(low, ty),
    }
}

impl Builder<'_> {
    /// Clears the bits of a register above `width`.
    pub fn truncate(&mut self, x: Value, width: u32) -> Value {
        let kept = self.int(self.ty(x), mask(width));
        if width < self.ty(x).bits() { self.and(x, kept) } else { x }
    }

    /// Copies bit `width - 1` of a register to those above it.
    pub fn sign_extend(&mut self, x: Value, width: u32) -> Value {
        let spare = self.ty(x).bits().saturating_sub(width);
        let raised = self.shl(x, spare);
        self.ashr(raised, spare)
    }

    /// The bits that a logical shift of a word by 0 to 31 pushes out, where they land in the neighbouring word.
    pub fn shifted_out(&mut self, shift: S, word: Value, amount: Value) -> Value {
        let back = if shift == S::ShiftLeftLogical { S::ShiftRightLogical } else { S::ShiftLeftLogical };
        match self.number(amount) {
            Some(0) => self.word(0),
            Some(amount) => self.binary(back, word, 32 - amount as u32),
            // In two steps, since a shift by 32 is undefined.
            None => {
                let started = self.binary(back, word, 1);
                let rest = self.xor(amount, 31);
                self.binary(back, started, rest)
            }
        }
    }

    /// The same `width` bits of each lane, as another legal type with as many lanes.
    pub fn reinterpret(&mut self, value: Value, width: u32, ty: Type) -> Value {
        match self.ty(value) {
            from if from == ty => value,
            from if from.is_int() && ty.is_int() => self.zext(value, ty),
            from if from.bits() == ty.bits() && ty.is_number() => self.bitcast(value, ty),
            _ => Bits::of(self, value, width).read(self, 0, width, ty),
        }
    }
}
