//! Any access to a root that is an array of words.
//!
//! A store to part of a shared word is an atomic AND and an atomic OR, which spares what other invocations write to
//! its other bytes.

use spirv::{Decoration, Op as S, Scope, StorageClass};

use super::atomics::Cell;
use super::layout::block_of;
use super::linear::Linear;
use super::place::Place;
use crate::diagnostic::{Fallible, fault};
use crate::ir::{Access, Action, Atomic, Bits, Builder, Ordering, RootKind, Type, Value, mask};
use crate::reflection::{DataType, Scalar};

/// The words that an access touches.
struct Span {
    place: Place,
    /// The last may repeat the one before it, when only the run-time offset decides whether it is touched.
    indices: Vec<Value>,
    /// The bits of the first word that come before the access.
    shift: Value,
    bytes: u32,
    volatile: bool,
}

pub fn access(
    b: &mut Builder,
    place: Place,
    access: Access,
    ty: Type,
    offset: &Linear,
    values: &[Value],
) -> Fallible<Value> {
    let width = 8 * u32::from(access.bytes);
    let class = b.cx[place.root].class;
    if access.ordering.is_some() && width == 64 {
        return wide_atomic(b, place, access, ty, offset, values);
    }
    let span = Span::new(b, place, offset, u32::from(access.bytes) * ty.count(), access.volatile);
    match access.action {
        _ if access.ordering.is_some() && span.indices.len() > 1 => {
            Err(fault!("an atomic access must be aligned to its size"))
        }
        _ if access.ordering.is_some() => {
            let cell = Cell { pointer: span.pointer(b, 0), ty: Type::I32, class };
            if width == 32 {
                cell.perform(b, access, ty, values)
            } else {
                cell.perform_on_field(b, access, ty, values, span.shift)
            }
        }
        Action::Store => span.store(b, values[0], width),
        _ => span.load(b).map(|bits| bits.read(b, 0, width, ty)),
    }
}

pub fn pointer_to_word(b: &mut Builder, place: Place, index: Value) -> Value {
    let root = &b.cx[place.root];
    let indices = match root.class {
        StorageClass::PhysicalStorageBuffer => {
            let offset = b.shl(index, 2);
            return place.device_pointer(b, offset, Type::I32);
        }
        StorageClass::Uniform => vec![b.word(0), b.lshr(index, 2), b.and(index, 3)],
        // Each word is a member, and `push_constants.rs` has left only constant offsets.
        StorageClass::PushConstant if b.cx.platform.is_wgpu() => {
            let last = root.size().saturating_sub(1) / 4;
            vec![b.pick(S::ULessThan, index, last)]
        }
        _ if root.is_laid_out() => vec![b.word(0), index],
        _ => vec![index],
    };
    place.pointer(b, &indices, Type::I32)
}

pub fn word_index(b: &mut Builder, offset: &Linear, word_bytes: u32) -> Value {
    offset.divided(word_bytes.into()).map(|index| index.build(b, None)).unwrap_or_else(|| {
        let offset = offset.build(b, None);
        b.lshr(offset, word_bytes.ilog2())
    })
}

impl Span {
    fn new(b: &mut Builder, place: Place, offset: &Linear, bytes: u32, volatile: bool) -> Self {
        let step = super::linear::gcd(offset.step(), 4);
        let earliest = offset.remainder(step) as u32;
        let first = word_index(b, offset, 4);
        let latest = earliest + 4 - step as u32;
        let mut indices: Vec<_> = (0..(earliest + bytes).div_ceil(4)).map(|word| b.add(first, word)).collect();
        if (latest + bytes).div_ceil(4) as usize > indices.len() {
            indices.push(word_index(b, &offset.moved(i64::from(bytes) - 1), 4));
        }
        let start = if step == 4 { b.word(earliest) } else { offset.build(b, None) };
        let phase = b.and(start, 3);
        Self { place, indices, shift: b.shl(phase, 3), bytes, volatile }
    }

    fn pointer(&self, b: &mut Builder, word: usize) -> Value {
        pointer_to_word(b, self.place, self.indices[word])
    }

    fn relaxed(&self, b: &mut Builder, word: usize, action: Action, values: &[Value]) -> Fallible<Value> {
        let cell = Cell { pointer: self.pointer(b, word), ty: Type::I32, class: b.cx[self.place.root].class };
        cell.perform(b, Access::atomic(action, 4, Ordering::Relaxed, Scope::Device).part(0, 4), Type::I32, values)
    }

    /// For each word, the bits of these values that land in it.
    fn spread(&self, b: &mut Builder, values: &[Value]) -> Vec<Value> {
        let zero = b.word(0);
        let mut carried = b.word(0);
        let word = |word: usize| {
            let value = values.get(word).copied().unwrap_or(zero);
            let shifted = b.shl(value, self.shift);
            let spilt = b.shifted_out(S::ShiftLeftLogical, value, self.shift);
            b.or(shifted, std::mem::replace(&mut carried, spilt))
        };
        (0..self.indices.len()).map(word).collect()
    }

    /// For each word, the mask of the accessed bits, unless they are all of it.
    fn masks(&self, b: &mut Builder) -> Vec<Option<Value>> {
        let whole: Vec<_> = (0..self.bytes).step_by(4).map(|at| b.word(mask(8 * (self.bytes - at)) as u32)).collect();
        let is_inner = |word: u32| word > 0 && 4 * (word + 1) <= self.bytes;
        let masks = (0..).zip(self.spread(b, &whole));
        masks.map(|(word, mask)| (!is_inner(word) && b.number(mask) != Some(u32::MAX.into())).then_some(mask)).collect()
    }

    fn load(&self, b: &mut Builder) -> Fallible<Bits> {
        let contended =
            b.cx[self.place.root].representation.as_ref().is_some_and(|representation| representation.shared_words);
        let mut words = Vec::new();
        for (word, mask) in self.masks(b).into_iter().enumerate() {
            words.push(if contended && mask.is_some() && !b.cx.has_helpers {
                self.relaxed(b, word, Action::Load, &[])?
            } else {
                let pointer = self.pointer(b, word);
                self.place.load(b, pointer, Type::I32, self.volatile)
            });
        }
        words.push(b.word(0));
        let mut bits = Bits::default();
        for (start, pair) in (0..).step_by(32).zip(words.windows(2)) {
            let shifted = b.lshr(pair[0], self.shift);
            let entering = b.shifted_out(S::ShiftRightLogical, pair[1], self.shift);
            bits.put(start, 32, b.or(shifted, entering));
        }
        Ok(bits)
    }

    fn store(&self, b: &mut Builder, value: Value, width: u32) -> Fallible<Value> {
        let bits = Bits::of(b, value, width);
        let values: Vec<_> = (0..self.bytes).step_by(4).map(|at| bits.read(b, 8 * at, 32, Type::I32)).collect();
        for (word, (mut value, mask)) in self.spread(b, &values).into_iter().zip(self.masks(b)).enumerate() {
            let kept = mask.map(|mask| b.not(mask));
            if let Some(kept) = kept.filter(|_| b.cx[self.place.root].is_shared()) {
                self.relaxed(b, word, Action::Update(Atomic::And), &[kept])?;
                self.relaxed(b, word, Action::Update(Atomic::Or), &[value])?;
                continue;
            }
            let pointer = self.pointer(b, word);
            if let Some(kept) = kept {
                let old = self.place.load(b, pointer, Type::I32, self.volatile);
                let others = b.and(old, kept);
                value = b.or(others, value);
            }
            self.place.store(b, pointer, Type::I32, value, self.volatile);
        }
        Ok(b.undef(Type::VOID))
    }
}

/// Goes through a second variable on the same binding, which is an array of 64-bit words.
fn wide_atomic(
    b: &mut Builder,
    mut place: Place,
    access: Access,
    ty: Type,
    offset: &Linear,
    values: &[Value],
) -> Fallible<Value> {
    if b.cx[place.root].kind == RootKind::Device {
        let offset = offset.build(b, None);
        let pointer = place.device_pointer(b, offset, Type::I64);
        return Cell { pointer, ty: Type::I64, class: b.cx[place.root].class }.perform(b, access, ty, values);
    } else if b.cx[place.root].class != StorageClass::StorageBuffer {
        let fault =
            fault!("a 64-bit atomic in workgroup memory needs a variable that is only accessed by its declared type");
        return Err(fault.help("give the atomic an `i64` variable of its own"));
    }
    place.root = b.cx[place.root].wide_view.unwrap_or_else(|| {
        b.cx[place.root].decorate(Decoration::Aliased, &[]);
        let view = b.cx.clone_root(place.root);
        let words = block_of(DataType::run(Scalar::Int(64), None));
        b.cx[view].representation.iter_mut().for_each(|chosen| chosen.data = Some(words.clone()));
        *b.cx[place.root].wide_view.insert(view)
    });
    let indices = [b.word(0), word_index(b, offset, 8)];
    Cell { pointer: place.pointer(b, &indices, Type::I64), ty: Type::I64, class: StorageClass::StorageBuffer }
        .perform(b, access, ty, values)
}
