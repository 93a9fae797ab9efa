//! Expands `memcpy`, `memmove` and `memset`: short ones into an access for each member, and the rest into loops.

use spirv::Op as S;

use super::tables::is_constant;
use crate::diagnostic::Fallible;
use crate::ir::{Access, Action, Bits, Builder, Cfg, Op, Rewrite, RootKind, Type, Value, space};
use crate::reflection::DataType;

/// The longest copy that is written out.
pub const MAX_UNROLLED_BYTES: u64 = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Which {
    /// The others may yet learn their roots from promotion, and with them how to keep to the declared types.
    BetweenKnownRoots,
    /// Those, and any to or from a local. Rust moves nearly every value with such a copy.
    WithOneLocal,
    All,
}

/// A base and an offset.
type Address = [Value; 2];

#[derive(Clone, Copy)]
enum Origin {
    Memory {
        from: Address,
        overlapping: bool,
    },
    /// A byte, repeated to fill a word.
    Pattern(Value),
}

#[derive(Clone, Copy)]
struct Job {
    target: Address,
    origin: Origin,
    volatile: bool,
    align_log2: u8,
}

/// Returns whether it expanded any.
pub fn expand(b: &mut Builder, which: Which) -> Fallible<bool> {
    let is_due = |b: &Builder, value: Value| {
        let base = |operand: usize| b.f.operands(value)[operand];
        let is_known =
            |operand| which == Which::All || matches!(b.f.op(base(operand)), None | Some(Op::Handle(..) | Op::Element));
        let is_local =
            |operand| b.root_of(base(operand)).is_some_and(|root| matches!(b.cx[root].kind, RootKind::Local { .. }));
        // In a callee, a length may yet become a constant.
        let is_settled =
            || which != Which::WithOneLocal || b.f.operands(value).last().is_some_and(|length| length.is_constant());
        // A loop would hide that the target is only a constant's twin.
        let is_long_constant = || {
            b.number(base(4)) > Some(MAX_UNROLLED_BYTES) && b.root_of(base(2)).is_some_and(|root| is_constant(b, root))
        };
        match b.f[value].op {
            Op::Copy { .. } if which != Which::All && is_long_constant() => false,
            Op::Copy { .. } if which == Which::WithOneLocal => (is_local(0) || is_local(2)) && is_settled(),
            Op::Copy { .. } => is_known(0) && is_known(2),
            Op::Fill { .. } => is_known(0) && is_settled(),
            _ => false,
        }
    };
    let has_had_any = b.f.has_had(|inst| matches!(inst.op, Op::Copy { .. } | Op::Fill { .. }));
    if !has_had_any || !b.f.insts_in(&Cfg::of(b.f).order).into_iter().any(|value| is_due(b, value)) {
        return Ok(false);
    }
    b.rewrite(&mut |b, value| {
        let (target, origin, length) = match (b.f[value].op, b.f.operands(value)) {
            _ if !is_due(b, value) => return Ok(Rewrite::Keep),
            (Op::Copy { overlapping, .. }, &[base, offset, from_base, from_offset, length]) => {
                ([base, offset], Origin::Memory { from: [from_base, from_offset], overlapping }, length)
            }
            (_, &[base, offset, byte, length]) => ([base, offset], Origin::Pattern(b.mul(byte, 0x0101_0101)), length),
            _ => return Ok(Rewrite::Keep),
        };
        let (Op::Copy { volatile, align_log2, .. } | Op::Fill { volatile, align_log2 }) = b.f[value].op else {
            return Ok(Rewrite::Keep);
        };
        let job = Job { target, origin, volatile, align_log2 };
        match b.number(length).filter(|&length| length <= MAX_UNROLLED_BYTES) {
            Some(length) => job.unrolled(b, length as u32),
            None => job.looped(b, length),
        }
        Ok(Rewrite::Remove)
    })?;
    Ok(true)
}

/// The declared layout behind a base, and whether it is a local's, which promotion can adapt to any other.
fn declared(b: &Builder, base: Value) -> Option<(bool, DataType)> {
    if let Some(Op::Handle(_, handle)) = b.f.op(base) {
        let (contents, ..) = b.cx.types.buffer(handle).filter(|buffer| b.cx.check_object(buffer.0).is_ok())?;
        return Some((false, b.cx.types.data(contents)));
    }
    let root = &b.cx[b.root_of(base)?];
    Some((matches!(root.kind, RootKind::Local { .. }), root.data.clone()?))
}

/// The part of an offset that is known. The rest most likely steps over whole elements, and any guess is correct.
fn constant_part(b: &Builder, mut offset: Value) -> i64 {
    let mut sum = 0i64;
    while let Some(&[inner, index, stride]) = b.defined_by(offset, Op::Offset) {
        let step = b.signed_number(index).zip(b.signed_number(stride)).map_or(0, |(x, y)| x.wrapping_mul(y));
        offset = inner;
        sum = sum.wrapping_add(step);
    }
    sum.wrapping_add(b.signed_number(offset).unwrap_or(0)).clamp(0, i32::MAX.into())
}

/// Cuts a length into pieces, each an offset, the bytes of a lane and a type, along the members of one side.
fn pieces(b: &Builder, sides: &[Address], length: u32) -> Vec<(u32, u32, Type)> {
    let known = sides.iter().filter_map(|&[base, offset]| Some((declared(b, base)?, constant_part(b, offset))));
    let mut members = Vec::new();
    if let Some(((_, data), start)) = known.min_by_key(|((is_local, _), _)| *is_local) {
        data.each_leaf(0, &(start..start + i64::from(length)), &mut |at, scalar, lanes| {
            let register = if scalar.ty().is_int() { b.cx.register(8 * scalar.size()) } else { Some(scalar.ty()) };
            let at = (at - start) as u32;
            let bytes = scalar.size();
            let lanes = lanes.min((length - at) / bytes);
            members.extend(register.filter(|_| bytes > 1 && lanes > 0).map(|ty| (at, bytes, ty.times(lanes))));
        });
    }
    let mut pieces = Vec::new();
    let mut done = 0;
    for member in members.into_iter().map(Some).chain([None]) {
        let next = member.map_or(length, |member| member.0);
        while done < next {
            let bytes = 1 << (next - done).min(4).ilog2();
            pieces.push((done, bytes, b.cx.register(8 * bytes).unwrap_or(Type::I32)));
            done += bytes;
        }
        pieces.extend(member);
        done += member.map_or(0, |(_, bytes, ty)| bytes * ty.count());
    }
    pieces
}

impl Job {
    /// The access to lanes of `bytes` each, which lie a multiple of `at` from the start.
    fn access(self, action: Action, at: u32, bytes: u32) -> Op {
        Op::Access(Access {
            volatile: self.volatile,
            ..Access::new(action, 1 << self.align_log2).part(at.into(), bytes)
        })
    }

    /// The value to store `step` further on, as `step` moves an offset.
    fn fetch(
        self,
        b: &mut Builder,
        at: u32,
        bytes: u32,
        ty: Type,
        step: &dyn Fn(&mut Builder, Value) -> Value,
    ) -> Value {
        match self.origin {
            Origin::Memory { from: [base, offset], .. } => {
                let offset = step(b, offset);
                b.push(self.access(Action::Load, at, bytes), ty, &[base, offset])
            }
            Origin::Pattern(word) => {
                let mut bits = Bits::default();
                bits.put(0, 32, word);
                bits.put(32, 32, word);
                let lane = bits.read(b, 0, 8 * bytes, ty.element());
                b.splat(lane, ty)
            }
        }
    }

    /// Loads everything first, which also serves an overlap.
    fn unrolled(self, b: &mut Builder, length: u32) {
        let Self { target, origin, .. } = self;
        let sides = if let Origin::Memory { from, .. } = origin { vec![target, from] } else { vec![target] };
        let pieces = pieces(b, &sides, length);
        let fetch = |&(at, bytes, ty): &(u32, u32, Type)| {
            self.fetch(b, at, bytes, ty, &|b, offset| b.offset_by(offset, at.into()))
        };
        let values: Vec<_> = pieces.iter().map(fetch).collect();
        for (&(at, bytes, _), value) in pieces.iter().zip(values) {
            let offset = b.offset_by(target[1], at.into());
            b.push(self.access(Action::Store, at, bytes), Type::VOID, &[target[0], offset, value]);
        }
    }

    /// Moves whole words, and single bytes for what is left over. An overlap decides the direction.
    fn looped(self, b: &mut Builder, length: Value) {
        let Self { target, origin, .. } = self;
        let backwards = match origin {
            Origin::Memory { from, overlapping: true } => lies_before(b, from, target),
            _ => b.zero(Type::BOOL),
        };
        let zero = b.zero(b.ty(length));
        let words = b.lshr(length, 2);
        let tail_start = b.shl(words, 2);
        let tail = if b.trailing_zeros(length) >= 2 { zero } else { b.and(length, 3) };
        let early_tail = b.select(backwards, tail, zero);
        let late_tail = b.select(backwards, zero, tail);
        for (bytes, first, count) in [(1, tail_start, early_tail), (4, zero, words), (1, tail_start, late_tail)] {
            if b.number(count) == Some(0) {
                continue;
            }
            b.repeat(&[zero], &mut |b, state| b.ult(state[0], count), &mut |b, state| {
                let next = b.add(state[0], 1);
                let mirrored = b.sub(count, next);
                let index = b.select(backwards, mirrored, state[0]);
                let index = b.add(first, index);
                let stride = b.int(b.ty(length), bytes.into());
                let step = |b: &mut Builder, offset| b.push(Op::Offset, b.ty(offset), &[offset, index, stride]);
                let value = self.fetch(b, bytes, bytes, b.cx.register(8 * bytes).unwrap_or(Type::I32), &step);
                let offset = step(b, target[1]);
                b.push(self.access(Action::Store, bytes, bytes), Type::VOID, &[target[0], offset, value]);
                vec![next]
            });
        }
    }
}

/// Which of two addresses is lower. Between different objects either answer will do.
fn lies_before(b: &mut Builder, first: Address, second: Address) -> Value {
    if !b.cx.platform.has_physical_pointers() {
        return b.slt(first[1], second[1]);
    }
    let generic = Type::pointer(space::GENERIC);
    let any_generic = b.ty(first[0]) == generic || b.ty(second[0]) == generic;
    let [first, second] = [first, second].map(|[mut base, offset]| {
        if any_generic && !matches!(b.ty(base).address_space(), space::CONSTANT | space::GENERIC) {
            base = b.spirv(S::PtrCastToGeneric, generic, &[base]);
        }
        let address = b.spirv(S::ConvertPtrToU, b.ty(offset), &[base]);
        b.add(address, offset)
    });
    b.ult(first, second)
}
